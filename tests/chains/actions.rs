//! What each action does.

use tweenswarm::chain::{Chain, MAX_ACTIONS_PER_STEP, tween};
use tweenswarm::{Ease, Path, Quat, Transform, Vec2, Vec3};

use crate::{PLACE, POSE, Stage, TURN, X, Y, Z, say};

#[test]
fn leftover_time_crosses_from_one_action_to_the_next() {
    assert_eq!(Stage::playing(tween(0).to(1.0, X, 1000.0).to(1.0, X, 2000.0)).step(1.5).x, 1500.0);
}

#[test]
fn a_repeated_by_keeps_going_and_a_repeated_to_moves_once() {
    let mut stage = Stage::playing(tween(0).by(1.0, X, 100.0).repeat(4));
    assert_eq!(stage.xs(0.5), [50.0, 100.0, 150.0, 200.0, 250.0, 300.0, 350.0, 400.0]);
    assert!(stage.tweens.is_empty());
    assert_eq!(
        Stage::playing(tween(0).to(1.0, X, 100.0).repeat(2)).xs(0.5),
        [50.0, 100.0, 100.0, 100.0]
    );
}

#[test]
fn a_repeat_counts_all_its_runs_and_takes_only_the_action_before() {
    let mut stage =
        Stage::playing(tween(0).call(say("a")).call(say("b")).repeat(3).call(say("c")).repeat(0));
    stage.step(0.0);
    assert_eq!(stage.log(), "a b b b");
    let mut stage = Stage::playing(tween(0).call(say("a")).call(say("b")).union().repeat(2));
    stage.step(0.0);
    assert_eq!(stage.log(), "a b a b");
}

#[test]
fn an_endless_repeat_loops_inside_a_parallel_and_when_cloned() {
    let chain = tween(0)
        .parallel([Chain::new().by(1.0, X, 10.0).repeat_forever(), Chain::new().to(1.0, Y, 5.0)]);
    let mut stage = Stage::playing(chain.clone());
    chain.target(1).start(&mut stage.tweens).unwrap();
    stage.step(7.5);
    for node in stage.scene.nodes[..2].iter().flatten() {
        assert_eq!((node.x, node.y), (75.0, 5.0));
    }
}

#[test]
fn start_values_are_read_when_the_action_begins() {
    let mut stage = Stage::playing(tween(0).delay(1.0).by(1.0, X, 10.0));
    stage.step(0.5);
    stage.scene.node(0).unwrap().x = 100.0;
    assert_eq!(stage.step(1.0).x, 105.0);
}

#[test]
fn one_action_moves_several_properties_with_one_ease() {
    let mut stage = Stage::playing(
        tween(0)
            .set(X, 1.0)
            .and(Z, 2.0)
            .by(1.0, X, 4.0)
            .and(Z, 8.0)
            .ease(Ease::from_fn(|t| t * t).unwrap())
            .and(PLACE, [4.0, -4.0]),
    );
    let node = stage.step(0.5);
    assert_eq!((node.x, node.z, node.place), (2.0, 4.0, Vec2::new(1.0, -1.0)));
}

#[test]
fn a_ping_pong_comes_back_the_way_that_it_went() {
    let out = Chain::new()
        .to(1.0, X, 100.0)
        .ease(Ease::QUAD_IN)
        .call(say("mid"))
        .set(X, 7.0)
        .by(1.0, X, 2.0);
    let mut stage = Stage::playing(tween(0).set(X, 0.0).then(out).ping_pong());
    assert_eq!(stage.xs(0.5), [25.0, 7.0, 8.0, 9.0, 8.0, 100.0, 25.0, 0.0]);
    assert_eq!(stage.log(), "mid mid");
}

#[test]
fn a_ping_pong_is_its_own_reversal() {
    let chain = tween(0).by(1.0, X, 10.0).to(1.0, X, 50.0).ping_pong().union().reverse();
    assert_eq!(Stage::playing(chain).xs(1.0), [50.0, 0.0, -10.0]);
}

#[test]
fn an_endless_ping_pong_does_not_drift() {
    let mut stage =
        Stage::playing(tween(0).set(X, 0.1).by(0.5, X, 1e5).ping_pong().repeat_forever());
    assert_eq!(stage.xs(50.0), [0.1; 3]);
}

#[test]
fn a_reversal_plays_parts_in_the_opposite_order_and_branches_end_together() {
    let both = [Chain::new().by(1.0, X, 100.0).ease(Ease::QUAD_IN), Chain::new().by(2.0, Y, 8.0)];
    let mut stage = Stage::playing(
        tween(0).call(say("first")).parallel(both).call(say("last")).union().reverse(),
    );
    let places = [1.0, 0.25, 0.75].map(|dt| stage.step(dt)).map(|node| (node.x, node.y));
    assert_eq!(places, [(0.0, -4.0), (-43.75, -5.0), (-100.0, -8.0)]);
    assert_eq!(stage.log(), "last first");
    let hop =
        tween(0).by(1.0, X, 10.0).ease(Ease::from_fn(|t| 4.0 * t * (1.0 - t)).unwrap()).reverse();
    assert_eq!(Stage::playing(hop).xs(0.5), [10.0, 0.0]);
}

#[test]
fn a_bezier_starts_where_the_property_is() {
    let arch = [[10.0, 20.0], [20.0, 0.0]];
    let mut stage = Stage::playing(tween(0).bezier_by(1.0, PLACE, &arch).repeat(2).bezier_to(
        1.0,
        PLACE,
        &[[40.0, 8.0], [0.0, 8.0], [0.0, 0.0]],
    ));
    assert_eq!(
        [0.5, 1.0, 1.0].map(|dt| stage.step(dt).place.to_array()),
        [[10.0, 10.0], [30.0, 10.0], [20.0, 6.0]]
    );
}

#[test]
fn a_path_is_followed_by_distance_both_ways_and_at_any_time_scale() {
    let path = Path::polyline(&[[0.0, 0.0], [30.0, 0.0], [30.0, 10.0]]).build().unwrap();
    let mut stage = Stage::new();
    let chain = tween(0)
        .follow(0.8, PLACE, &path)
        .ping_pong()
        .repeat_forever()
        .start(&mut stage.tweens)
        .unwrap();
    for (dt, scale, expected) in [
        (0.4, 1.0, [20.0, 0.0]),
        (0.5, 1.0, [30.0, 5.0]),
        (1.0, 0.5, [10.0, 0.0]),
        (400.15, 2.0, [5.0, 0.0]),
    ] {
        stage.tweens.set_rate(chain, scale).unwrap();
        let place = stage.step(dt).place;
        assert!(place.abs_diff_eq(expected.into(), 1e-3), "{place}");
    }
}

#[test]
fn rotations_compose_and_scales_multiply() {
    let (tilt, quarter) =
        (Quat::from_rotation_x(0.5), Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let change = Transform::new([1.0, 0.0, 0.0], quarter, Vec3::splat(2.0));
    let there = tween(0).set(TURN, tilt).by(1.0, TURN, quarter).and(POSE, change).repeat(3);
    let mut stage = Stage::playing(there.by(1.0, TURN, quarter).and(POSE, change).reverse());
    for (dt, turns) in [(3.0, 3.0), (1.0, 2.0)] {
        let (node, turn) =
            (stage.step(dt), Quat::from_rotation_z(turns * std::f32::consts::FRAC_PI_2));
        assert!(
            node.turn.abs_diff_eq(turn * tilt, 1e-6)
                && node.pose.rotation().abs_diff_eq(turn, 1e-6)
        );
        assert_eq!((node.pose.translation().x, node.pose.scale().y), (turns, 2_f32.powf(turns)));
    }
}

#[test]
fn a_stagger_starts_each_target_later() {
    let mut stage = Stage::new();
    let handles = Chain::new().to(1.0, X, 8.0).stagger([3, 1, 0], 0.25, &mut stage.tweens).unwrap();
    stage.step(0.75);
    assert_eq!(
        stage.scene.nodes.iter().flatten().map(|node| node.x).collect::<Vec<_>>(),
        [2.0, 4.0, 0.0, 6.0]
    );
    assert_eq!(handles.into_iter().map(|handle| stage.tweens.stop(handle)).sum::<usize>(), 3);
}

#[test]
fn a_chain_keeps_time_over_many_laps_of_frames() {
    let mut stage = Stage::playing(tween(0).by(0.07, X, 1.0).delay(0.03).union().repeat(600));
    let frames = (1..).find(|_| stage.step(1.0 / 60.0).x == 600.0 && stage.tweens.is_empty());
    assert_eq!(frames, Some(3600));
}

#[test]
fn a_step_does_bounded_work_and_loses_no_time() {
    let mut stage = Stage::playing(tween(0).by(0.001, X, 1.0).repeat_forever());
    assert_eq!(stage.step(25.0).x, MAX_ACTIONS_PER_STEP as f32);
    assert_eq!(stage.xs(0.0005), [20_000.0, 25_001.0, 25_001.5]);
    let nothing =
        Chain::new().parallel([Chain::new(), Chain::new()]).repeat(u32::MAX).repeat(u32::MAX);
    assert_eq!(Stage::playing(tween(0).then(nothing).set(X, 1.0)).step(0.0).x, 1.0);
}

#[test]
fn at_the_bound_on_work_every_branch_waits() {
    let count = || Chain::new().by(0.001, X, 1.0).repeat(15_000);
    let mut stage = Stage::playing(tween(0).parallel([count(), Chain::new().to(18.0, X, -7.0)]));
    assert_eq!([20.0, 0.0].map(|dt| stage.step(dt).x), [9999.0, -7.0]);
    let last = |cx: tweenswarm::chain::Context<crate::Scene>| {
        let node = cx.host.node(0).unwrap();
        node.y = node.x * cx.fraction;
    };
    let mut stage = Stage::playing(count().on_update(last).target(0));
    assert_eq!([20.0, 0.0].map(|dt| stage.step(dt).y), [0.0, 15_000.0]);
}

#[test]
fn going_backwards_ends_exactly_whatever_the_ease() {
    let jumpy = || tween(0).set(X, 1.0).by(1.0, X, 8.0).ease("steps(2, start)".parse().unwrap());
    assert_eq!(Stage::playing(jumpy().ping_pong().repeat(3)).step(9.0).x, 1.0);
    assert_eq!(Stage::playing(jumpy().reverse()).step(9.0).x, -7.0);
    assert_eq!(
        Stage::playing(tween(0).set(X, 0.1).by(1.0, X, 1000.0).reverse().ping_pong()).xs(1.0),
        [-999.9, 0.1]
    );
}

#[test]
fn properties_that_one_closure_makes_are_still_different() {
    use tweenswarm::chain::{Chains, Property};
    fn slot(index: usize) -> Property<Vec<f32>, f32> {
        fn typed<F: Fn(&mut Vec<f32>, usize) -> Option<&mut f32>>(borrow: F) -> F {
            borrow
        }
        Property::field(Box::leak(Box::new(typed(move |slots, _| slots.get_mut(index)))))
    }
    let (mut slots, mut tweens) = (vec![0.0; 2], Chains::new());
    tween(0).to(1.0, slot(0), 10.0).and(slot(1), 20.0).start(&mut tweens).unwrap();
    tweens.step(0.5, &mut slots).unwrap();
    assert_eq!(slots, [5.0, 10.0]);
}

#[test]
fn a_ping_pong_undoes_the_jump_to_the_start_of_a_path() {
    let path = Path::polyline(&[[10.0, 0.0], [30.0, 0.0]]).build().unwrap();
    let mut stage = Stage::playing(tween(0).follow(1.0, PLACE, &path).ping_pong());
    assert_eq!([0.0, 1.5, 0.5].map(|dt| stage.step(dt).place.x), [10.0, 20.0, 0.0]);
}
