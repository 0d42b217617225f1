//! Tweens that are played backwards at awkward moments: as they home, in a delay, or with no duration.

use tweenswarm::EventKind::Arrived;
use tweenswarm::{Ease, Tween, Vec2, Wave};

use crate::{assert_near, final_value, percent, pool_of, step};

#[test]
fn one_that_is_given_a_new_end_while_reversed_still_heads_for_its_start() {
    let (mut pool, handle) = pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]));
    step(&mut pool, 0.5);
    pool.set_rate(handle, -1.0).unwrap();
    pool.set_end(handle, [50.0, 100.0]).unwrap();
    assert_eq!(pool.direction(handle), Some(-Vec2::X));
    assert_eq!(pool.velocity(handle), Some(Vec2::new(-100.0, 0.0)));
    pool.set_rate(handle, 1.0).unwrap();
    assert_eq!(pool.direction(handle), Some(Vec2::Y));
}

#[test]
fn a_wave_does_not_jump_on_the_way_back_past_a_new_end() {
    for later in [0.0, 0.1] {
        let (mut pool, handle) =
            pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).wave(Wave::new(0.5, 20.0)));
        step(&mut pool, 0.5);
        pool.set_end(handle, [50.0, 100.0]).unwrap();
        step(&mut pool, later);
        let mut before = pool.value(handle).unwrap();
        pool.set_rate(handle, -1.0).unwrap();
        for _ in 0..300 {
            step(&mut pool, 0.001);
            let now = pool.value(handle).unwrap();
            assert!(now.distance(before) < 0.4, "from {before} to {now}");
            before = now;
        }
    }
}

#[test]
fn one_of_no_duration_rests_on_its_start_until_it_is_turned_round() {
    let (mut pool, handle) = pool_of(percent().duration(0.0).hold());
    for (rate, end) in [(1.0, 100.0), (-1.0, 0.0), (1.0, 100.0), (-0.5, 0.0)] {
        pool.set_rate(handle, rate).unwrap();
        let events = step(&mut pool, 0.0);
        assert_eq!((events.len(), events[0].kind(), events[0].value()), (1, Arrived, end));
        assert_eq!(pool.value(handle), Some(end));
    }
    pool.seek(handle, 0.0).unwrap();
    assert_eq!((step(&mut pool, 1.0), pool.value(handle)), (vec![], Some(0.0)));
    let progress = pool.progress(handle).unwrap();
    assert_eq!((progress.elapsed(), progress.has_started()), (0.0, true));
    pool.seek(handle, 5.0).unwrap();
    assert_eq!(pool.value(handle), Some(100.0));
    assert_eq!(step(&mut pool, 0.0)[0].value(), 0.0);
}

#[test]
fn one_that_is_reversed_in_its_delay_ends_on_what_it_shows() {
    let stairs = percent().delay(1.0).ease("steps(4, start)".parse::<Ease>().unwrap());
    let (mut pool, handle) = pool_of(stairs);
    step(&mut pool, 0.5);
    pool.set_rate(handle, -1.0).unwrap();
    assert_eq!((pool.value(handle), pool.predict(handle, 1.0)), (Some(0.0), Ok(Some(0.0))));
    assert_eq!(pool.clone().finish(handle), Some(0.0));
    assert_near(final_value(&step(&mut pool, 1.0)), 0.0, 0.0);
}
