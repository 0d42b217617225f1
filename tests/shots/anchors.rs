//! Aiming at anchors, homing on them and ending on them.

use tweenswarm::{Ease, Pattern, Shot, Shots, Tween, Tweens, Vec2, Vec3};

use crate::{assert_at, shot, step, values};

#[test]
fn a_leg_aims_at_where_the_anchor_is_at_that_instant() {
    let mut pool = Shots::new();
    let player = pool.add_anchor([30.0, 0.0]).unwrap();
    let handle = pool
        .spawn(shot().lasting(0.5).then(shot().aimed_at(player).speed(10.0)).from([0.0; 2]))
        .unwrap();
    pool.move_anchor(player, [30.0, 80.0]).unwrap();
    let at_once = pool.spawn(shot().from([0.0, 80.0]).aimed_at(player)).unwrap();
    step(&mut pool, 1.0);
    assert_at(pool.value(handle), [3.0, 4.0], 1e-6);
    assert_eq!(pool.direction(at_once), Some(Vec2::X));
}

#[test]
fn homing_turns_no_faster_than_its_limit_and_only_while_its_leg_lasts() {
    let mut pool = Shots::new();
    let behind = pool.add_anchor([-1e4, 100.0]).unwrap();
    let missile = shot().speed(100.0).homing(behind, 0.5).lasting(1.0).then(shot());
    let handle = pool.spawn(missile.from([0.0; 2])).unwrap();
    for frame in 1..=120_u8 {
        step(&mut pool, 1.0 / 60.0);
        let expected = 0.5 * f32::from(frame.min(60)) / 60.0;
        assert!((pool.angle(handle).unwrap() - expected).abs() < 1e-5, "in frame {frame}");
    }
}

#[test]
fn with_no_turn_limit_a_shot_heads_straight_for_its_anchor() {
    let mut pool = Shots::new();
    let behind = pool.add_anchor([-300.0, 400.0]).unwrap();
    let handle = pool.spawn(shot().speed(500.0).homing(behind, f32::INFINITY)).unwrap();
    step(&mut pool, 0.01);
    assert!(pool.value(handle).unwrap().abs_diff_eq(Vec2::new(-3.0, 4.0), 1e-4));
    for bad in [f32::NEG_INFINITY, f32::NAN] {
        assert!(pool.spawn(shot().homing(behind, bad)).is_err());
    }
}

#[test]
fn the_default_anchor_and_emitter_name_nothing() {
    let mut pool = Shots::<Vec2>::new();
    pool.add_anchor([0.0; 2]).unwrap();
    pool.emit(Pattern::ring(1).of(shot())).unwrap();
    assert_eq!(pool.anchor(Default::default()), None);
    assert_eq!(pool.move_anchor(Default::default(), [1.0; 2]), Ok(false));
    assert!(!pool.remove_anchor(Default::default()) && !pool.has_emitter(Default::default()));
}

#[test]
fn a_missile_hits_what_stands_still_and_misses_what_outturns_it() {
    let nearest = |dodge: f32| {
        let mut pool = Shots::new();
        let player = pool.add_anchor([300.0, 0.0]).unwrap();
        let missile = pool.spawn(shot().angle(0.3).speed(200.0).homing(player, 1.0)).unwrap();
        let gap = |frame: u8| {
            let at = Vec2::new(300.0, dodge * f32::from(frame.saturating_sub(70)));
            pool.move_anchor(player, at).unwrap();
            step(&mut pool, 1.0 / 60.0);
            pool.value(missile).unwrap().distance(at)
        };
        (0..150).map(gap).fold(f32::INFINITY, f32::min)
    };
    assert!(nearest(0.0) < 2.0 && nearest(3.0) > 25.0);
}

#[test]
fn in_3d_a_missile_turns_round_to_a_target_right_behind_it() {
    let mut pool = Shots::new();
    let target = pool.add_anchor([0.0, 0.0, -1e5]).unwrap();
    let handle = pool.spawn(Shot::new().velocity([0.0, 0.0, 1.0]).homing(target, 4.0)).unwrap();
    (0..60).for_each(|_| _ = step(&mut pool, 1.0 / 60.0));
    assert!(pool.direction(handle).unwrap().abs_diff_eq(-Vec3::Z, 1e-4));
}

#[test]
fn a_removed_anchor_lets_go_and_is_never_confused_with_a_new_one() {
    let mut pool = Shots::new();
    let enemy = pool.add_anchor([0.0, 50.0]).unwrap();
    let handle = pool.spawn(shot().speed(1.0).homing(enemy, 9.0)).unwrap();
    let emitter = pool.emit(Pattern::ring(1).of(shot()).from(enemy)).unwrap();
    assert!(pool.remove_anchor(enemy) && !pool.remove_anchor(enemy) && !pool.has_emitter(emitter));
    pool.add_anchor([0.0, -50.0]).unwrap();
    let late = pool.spawn(shot().speed(1.0).aimed_at(enemy).homing(enemy, 9.0)).unwrap();
    step(&mut pool, 1.0);
    assert_eq!([handle, late].map(|handle| pool.value(handle)), [Some(Vec2::X); 2]);
    assert_eq!((pool.move_anchor(enemy, [1.0; 2]), pool.anchor(enemy)), (Ok(false), None));
}

#[test]
fn tweens_end_exactly_on_their_anchors() {
    let mut pool = Tweens::new();
    let anchors = [[0.1, 7.7], [-300.3, 1.0]].map(|at| pool.add_anchor(at).unwrap());
    for index in 0..100_u8 {
        let from = Vec2::splat(index.into());
        let item =
            Tween::quadratic(from, [5.0, 90.0], from).end_on(anchors[usize::from(index % 2)]);
        pool.spawn(item.ease(Ease::BACK_IN).tag(index.into())).unwrap();
    }
    assert_eq!(values(&pool)[9], Vec2::splat(9.0));
    pool.move_anchor(anchors[0], [33.3, -0.7]).unwrap();
    pool.remove_anchor(anchors[1]);
    let events = step(&mut pool, 1.0);
    assert_eq!(events.len(), 100);
    for event in events {
        assert_at(event.value(), [[33.3, -0.7], [-300.3, 1.0]][event.tag() as usize % 2], 0.0);
    }
}

#[test]
fn a_tween_sees_its_anchor_where_that_was_at_each_moment() {
    let mut pool = Tweens::new();
    let player = pool.add_anchor([100.0, 0.0]).unwrap();
    let [quick, slow] = [0.5, 2.0]
        .map(|seconds| pool.spawn(Tween::line_to([0.0; 2], player).duration(seconds)).unwrap());
    pool.move_anchor(player, [100.0, 80.0]).unwrap();
    let events = step(&mut pool, 1.0);
    assert_eq!((events[0].handle(), events[0].value()), (quick, Vec2::new(100.0, 40.0)));
    assert_at(pool.predict(slow, -0.5).unwrap(), [25.0, 10.0], 0.0);
    assert_at(pool.direction(slow), Vec2::new(100.0, 80.0).normalize().into(), 1e-6);

    pool.set_end(slow, [0.0, 0.0]).unwrap();
    assert_at(pool.value(slow), [50.0, 40.0], 1e-5);
    assert_at(step(&mut pool, 1.0)[0].value(), [0.0, 0.0], 0.0);
}
