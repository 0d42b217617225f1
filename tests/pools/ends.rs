//! Final values, ping-pong and accumulation.

use tweenswarm::{Ease, Repeat, Tween};

use crate::eases::builtin;
use crate::{assert_near, final_value, percent, pool_of, step, value_after};

#[test]
fn ends_are_exact_for_every_ease_and_shape() {
    let shapes = [
        Tween::line(100.0, 0.1),
        Tween::quadratic(100.0, -7.7, 0.1),
        Tween::cubic(100.0, 3e4, 0.3, 0.1),
    ];
    for ease in builtin().into_iter().filter(|ease| *ease != Ease::CONSTANT) {
        for shape in &shapes {
            let tween = shape.clone().ease(ease.clone());
            let end = |tween| final_value(&step(&mut pool_of(tween).0, 9.0));
            assert_eq!(value_after(tween.clone().delay(1.0), 0.5), 100.0, "{ease:?}");
            assert_eq!(end(tween.clone()), 0.1, "{ease:?}");
            assert_eq!(end(tween.clone().laps(3, Repeat::PingPong)), 0.1, "{ease:?}");
            assert_eq!(end(tween.clone().laps(2, Repeat::PingPongSwapped)), 100.0, "{ease:?}");
            let mut ahead = [0.0];
            pool_of(tween).0.sample().at(2.0).values(&mut ahead).write().unwrap();
            assert_eq!(ahead, [0.1], "{ease:?}");
        }
    }
}

#[test]
fn the_final_value_is_the_ease_at_one() {
    for ease in [Ease::from_fn(|t| 4.0 * t * (1.0 - t)).unwrap(), Ease::CONSTANT] {
        assert_eq!(final_value(&step(&mut pool_of(percent().ease(ease)).0, 1.0)), 0.0);
    }
}

#[test]
fn ping_pong_turns_round_within_a_step() {
    let tween = percent().duration(0.1).endless(Repeat::PingPong);
    assert_near(value_after(tween.clone(), 0.12), 80.0, 1e-4);
    assert_near(value_after(tween, 0.23), 30.0, 1e-4);
}

#[test]
fn the_way_back_is_mirrored_or_has_its_ends_swapped() {
    let quarter_back = |repeat| value_after(percent().ease(Ease::QUAD_IN).laps(2, repeat), 1.25);
    assert_eq!(quarter_back(Repeat::PingPong), 56.25);
    assert_eq!(quarter_back(Repeat::PingPongSwapped), 93.75);
}

#[test]
fn seeking_into_the_second_lap_heads_back() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::PingPong));
    assert_eq!(pool.seek(handle, 1.25), Ok(true));
    assert_eq!((pool.value(handle), pool.direction(handle)), (Some(75.0), Some(-1.0)));
    assert!(pool.progress(handle).unwrap().is_heading_back());
    step(&mut pool, 0.25);
    assert_eq!(pool.value(handle), Some(50.0));
}

#[test]
fn an_endless_loop_told_to_finish_ends_with_its_lap() {
    for (at, end) in [(0.3, 0.7), (1.3, 1.0), (1002.9, 0.7)] {
        let (mut pool, handle) = pool_of(Tween::line(1.0, 0.7).endless(Repeat::PingPong));
        step(&mut pool, at);
        assert_eq!(pool.finish(handle), Some(end));
        assert_eq!(final_value(&step(&mut pool, 0.0)), end);
    }
}

#[test]
fn accumulating_laps_carry_on_from_the_end() {
    let spin = Tween::line(0.0, 180.0).duration(0.3);
    assert_eq!(value_after(spin.clone().endless(Repeat::Accumulate), 0.45), 270.0);
    assert_eq!(final_value(&step(&mut pool_of(spin.laps(4, Repeat::Accumulate)).0, 5.0)), 720.0);
}
