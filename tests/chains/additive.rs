//! Moves that add, effects, and springs that keep a velocity.

use tweenswarm::chain::{At, Chain, Select, Timeline, timeline, tween};
use tweenswarm::{Ease, Effect, Quat, Vec2};

use crate::{PLACE, Scene, Stage, TURN, X};

fn nudge() -> Chain<Scene> {
    tween(0).by(0.5, X, 100.0)
}

#[test]
fn five_additive_moves_add_up_and_plain_ones_do_not() {
    for (chain, total) in [(nudge().additive(), 500.0), (nudge(), 180.0)] {
        for dt in [0.1, 1.0 / 60.0, 2.0] {
            let mut stage = Stage::new();
            chain.stagger([0; 5], 0.1, &mut stage.tweens).unwrap();
            let x = (0..60).map(|_| stage.step(dt).x).last().unwrap();
            assert!((x - total).abs() < 1e-3, "{x} at {dt}");
        }
    }
}

#[test]
fn overlapping_punches_leave_a_value_exactly_as_it_was() {
    let punch = tween(0).effect(0.37, PLACE, Effect::punch([0.3, 0.7]));
    let twist = tween(0).effect(0.37, TURN, Effect::shake(Quat::from_rotation_z(0.3)));
    let turn = Quat::from_rotation_x(0.7);
    for as_timeline in [false, true] {
        let mut stage = Stage::new();
        (stage.scene.node(0).unwrap().place, stage.scene.node(0).unwrap().turn) = (Vec2::ONE, turn);
        for chain in [&punch, &twist].repeat(5) {
            let started = match as_timeline {
                true => Timeline::from(chain.clone()).start(&mut stage.tweens),
                false => chain.start(&mut stage.tweens),
            };
            started.unwrap();
            assert_ne!(stage.step(0.03).place, Vec2::ONE);
        }
        assert_ne!(stage.step(0.03).turn, turn);
        let node = (0..30).map(|_| stage.step(0.03)).last().unwrap();
        assert_eq!((node.place, node.turn), (Vec2::ONE, turn));
    }
}

#[test]
fn a_shake_lies_on_top_of_a_move_and_of_the_host() {
    let shake = tween(0).delay(0.2).effect(0.5, X, Effect::shake(5.0));
    let slide = tween(0).to(0.4, X, 40.0).to(0.6, X, 100.0);
    let (mut alone, mut on_chain, mut on_timeline, mut on_host) = (
        Stage::playing(shake.clone()),
        Stage::playing(shake.clone()),
        Stage::playing(shake.clone()),
        Stage::playing(shake),
    );
    slide.start(&mut on_chain.tweens).unwrap();
    Timeline::from(slide).start(&mut on_timeline.tweens).unwrap();
    let mut most = 0.0_f32;
    for frame in 1..=100 {
        on_host.scene.node(0).unwrap().x += 1.0;
        let offset = alone.step(0.01).x;
        for stage in [&mut on_chain, &mut on_timeline, &mut on_host] {
            assert!((stage.step(0.01).x - offset - frame as f32).abs() < 1e-3, "in frame {frame}");
        }
        most = most.max(offset.abs());
    }
    assert!(most > 1.0);
}

#[test]
fn what_has_been_added_stays_on_a_running_move_and_the_next_starts_from_the_sum() {
    let both =
        tween(0).parallel([Chain::new().to(1.0, X, 8.0).to(1.0, X, 0.0), nudge().additive()]);
    let (mut chain, mut placed) = (Stage::playing(both.clone()), Stage::new());
    Timeline::from(both).start(&mut placed.tweens).unwrap();
    let expected = [52.0, 104.0, 106.0, 108.0, 81.0, 54.0, 27.0, 0.0, 0.0];
    assert_eq!((chain.xs(0.25), placed.xs(0.25)), (expected, expected));
}

#[test]
fn stopping_keeps_what_a_by_has_added_and_nothing_of_an_effect() {
    let both =
        tween(0).parallel([nudge().additive(), Chain::new().effect(0.5, X, Effect::jump(9.0))]);
    let (chain, mut placed) = (Stage::playing(both.clone()), Stage::new());
    Timeline::from(both).start(&mut placed.tweens).unwrap();
    for mut stage in [chain, placed] {
        assert_eq!(stage.step(0.25).x, 59.0);
        stage.tweens.pause(Select::All);
        assert_eq!(stage.step(9.0).x, 59.0);
        stage.tweens.stop(Select::All);
        assert_eq!(stage.xs(1.0), [50.0; 2]);
    }
}

#[test]
fn a_timeline_takes_its_additive_moves_back_when_it_is_sought() {
    let mut stage = Stage::new();
    let five = (1..5).fold(timeline(0).then(nudge().additive()), |all, _| {
        all.then(nudge().additive()).at(At::WITH_LAST.plus(0.125))
    });
    let handle = five.hold().start(&mut stage.tweens).unwrap();
    for (time, x) in [(9.0, 500.0), (0.25, 75.0), (0.0, 0.0), (0.5, 250.0), (1.0, 500.0)] {
        stage.tweens.seek(handle, time, &mut stage.scene).unwrap();
        assert_eq!(stage.scene.node(0).unwrap().x, x);
    }
}

#[test]
fn replacing_leaves_moves_of_the_other_kind() {
    let mut stage = Stage::playing(tween(0).effect(1.0, X, Effect::jump(8.0)));
    tween(0).to(1.0, X, 2.0).replacing().start(&mut stage.tweens).unwrap();
    assert_eq!(stage.step(0.5).x, 9.0);
}

#[test]
fn a_spring_can_set_off_at_the_velocity_that_it_takes_over() {
    let spring = || tween(0).to(1.0, X, 100.0).ease(Ease::spring(0.8, 0.2).unwrap());
    let slide = || tween(0).to(2.0, X, 200.0);
    let speed = |stage: &mut Stage| (stage.step(1e-3).x - 100.0) / 1e-3;
    for kept in [spring().keep_velocity(), spring().keep_velocity().replacing()] {
        let mut stage = Stage::playing(slide());
        stage.step(1.0);
        kept.start(&mut stage.tweens).unwrap();
        assert!((speed(&mut stage) - 100.0).abs() < 3.0);
        assert_eq!(stage.step(0.999).x, 100.0);
    }
    let (mut after, mut placed) =
        (Stage::playing(tween(0).to(1.0, X, 100.0).then(spring().keep_velocity())), Stage::new());
    timeline(0)
        .then(slide())
        .then(spring().keep_velocity())
        .at(1.0)
        .start(&mut placed.tweens)
        .unwrap();
    let mut plain = Stage::playing(tween(0).to(1.0, X, 100.0).then(spring()));
    for (stage, expected) in [(&mut after, 100.0), (&mut placed, 100.0), (&mut plain, 0.0)] {
        stage.step(1.0);
        assert!((speed(stage) - expected).abs() < 3.0);
    }
    let error = nudge().keep_velocity().start(&mut plain.tweens).unwrap_err();
    assert!(error.to_string().contains("spring"));
}

#[test]
fn what_has_been_added_outlasts_a_pause() {
    let mut stage = Stage::playing(tween(0).to(2.0, X, 8.0));
    nudge().additive().start(&mut stage.tweens).unwrap();
    stage.step(1.0);
    stage.tweens.pause(Select::All);
    assert_eq!(stage.xs(1.0), [104.0; 3]);
    stage.tweens.resume(Select::All);
    assert_eq!(stage.xs(0.5), [106.0, 108.0, 108.0]);
}

#[test]
fn the_host_can_stop_an_effect_and_put_the_property_back() {
    let mut stage = Stage::playing(tween(0).effect(1.0, X, Effect::jump(9.0)));
    stage.step(0.5);
    stage.tweens.stop(Select::All);
    stage.scene.node(0).unwrap().x = 0.0;
    assert_eq!(stage.xs(0.5), [0.0; 2]);
}
