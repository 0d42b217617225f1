//! Steps, delays and laps.

use std::time::Duration;

use tweenswarm::{Ease, EventKind, Jump, Repeat, Seconds, Tween};

use crate::{assert_near, final_value, percent, pool_of, step, value_after};

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;

/// How many steps of `dt` the tween lasts, in a pool that has already taken `head_start` of them.
fn steps_to_finish(tween: Tween<f32>, dt: impl Seconds, head_start: u32) -> u32 {
    let (mut pool, _) = pool_of(percent().endless(Repeat::Restart));
    (0..head_start).for_each(|_| drop(step(&mut pool, dt)));
    pool.spawn(tween).unwrap();
    let count = (1..100_000).find(|_| step(&mut pool, dt).len() == 1).unwrap();
    assert!(step(&mut pool, dt).is_empty());
    count
}

#[test]
fn leftover_time_is_carried_into_the_next_lap() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::Restart));
    step(&mut pool, 0.75);
    step(&mut pool, 0.75);
    assert_eq!(pool.value(handle), Some(50.0));
}

#[test]
fn a_second_takes_exactly_n_steps_of_one_nth() {
    for n in [7_u32, 24, 30, 50, 60, 90, 120, 144, 165, 240] {
        for head_start in (0..5000).step_by(97) {
            assert_eq!(steps_to_finish(percent(), 1.0 / f64::from(n), head_start), n);
        }
    }
    for n in [24_u32, 30, 50, 60, 90, 120, 144, 240] {
        let narrow = 1.0 / n as f32;
        for head_start in (0..5000).step_by(97) {
            assert_eq!(steps_to_finish(percent(), narrow, head_start), n);
            assert_eq!(steps_to_finish(percent(), f64::from(narrow), head_start), n);
            assert_eq!(steps_to_finish(percent(), Duration::from_secs(1) / n, head_start), n);
            assert_eq!(steps_to_finish(percent(), Duration::from_secs_f32(narrow), head_start), n);
        }
    }
}

#[test]
fn decimal_times_add_up_as_written() {
    assert_eq!(steps_to_finish(percent().delay(0.7).duration(0.1), 0.1, 0), 8);
    assert_eq!(steps_to_finish(percent().delay(0.7_f32).duration(0.1_f32), 0.1_f32, 0), 8);
    assert_eq!(steps_to_finish(percent().duration(100.3_f32), 0.1_f32, 0), 1003);
}

#[test]
fn steps_shorter_than_a_tick_add_up() {
    let (mut pool, handle) = pool_of(percent().duration(0.01));
    (0..50_000).for_each(|_| drop(step(&mut pool, 1e-7)));
    assert_eq!(pool.value(handle), Some(50.0));
}

#[test]
fn the_value_does_not_depend_on_how_time_is_cut() {
    let mut rng = fastrand::Rng::with_seed(3);
    let tween = percent()
        .duration(0.37)
        .gap(0.11)
        .delay(0.2)
        .ease(Ease::BOUNCE_OUT)
        .endless(Repeat::PingPong);
    for _ in 0..200 {
        let cuts: Vec<f64> = (0..rng.usize(1..300)).map(|_| rng.f64() * 0.05).collect();
        let (mut pool, handle) = pool_of(tween.clone());
        let total = cuts.iter().sum::<f64>().ceil() + 1.0;
        cuts.iter().for_each(|&dt| drop(step(&mut pool, dt)));
        step(&mut pool, total - cuts.iter().sum::<f64>());
        assert_eq!(pool.value(handle), Some(value_after(tween.clone(), total)));
    }
}

#[test]
fn a_loop_stays_smooth_and_in_phase_for_a_long_time() {
    for age in [73.0 * HOUR, 400.0 * DAY, 10_000.0 * DAY] {
        let (mut pool, handle) = pool_of(percent().endless(Repeat::Restart));
        step(&mut pool, age);
        let young = pool.spawn(percent()).unwrap();
        for frame in 1..=50 {
            step(&mut pool, 0.016);
            assert_near(pool.value(handle).unwrap(), 1.6 * f64::from(frame), 1e-4);
            assert_eq!(pool.value(young), pool.value(handle));
        }
    }
}

#[test]
fn laps_and_delays_of_any_length_work() {
    assert_eq!(value_after(percent().duration(30.0 * DAY), 15.0 * DAY), 50.0);
    // Around the lengths where 32 bits of ticks run out.
    for seconds in [700.0, 745.0, 746.0, 1491.0, 1492.0, 2982.0, 2984.0, 5965.0, 5966.0, 1e6] {
        let (mut pool, handle) = pool_of(percent().delay(seconds).duration(seconds));
        for expected in [0.0, 0.0, 50.0] {
            assert!(step(&mut pool, seconds / 2.0).is_empty());
            let mut values = [-1.0];
            pool.write_values(&mut values).unwrap();
            assert_eq!((pool.value(handle), values[0]), (Some(expected), expected));
        }
        let events = step(&mut pool, seconds / 2.0 + 1e7);
        assert_eq!((final_value(&events), events[0].left_over()), (100.0, 1e7));
    }
}

#[test]
fn a_long_step_over_a_short_loop_is_one_event() {
    let (mut pool, _) = pool_of(percent().duration(0.001).endless(Repeat::Restart).report_laps());
    let kinds: Vec<_> = step(&mut pool, HOUR).iter().map(|event| event.kind()).collect();
    assert_eq!(kinds, [EventKind::Looped { times: 3_600_000 }]);
}

#[test]
fn a_tween_of_no_duration_waits_and_then_ends() {
    for (laps, end) in [(1, 100.0), (2, 0.0), (3, 100.0)] {
        let (mut pool, handle) =
            pool_of(percent().duration(0.0).delay(1.0).laps(laps, Repeat::PingPong));
        assert!(step(&mut pool, 0.999).is_empty());
        assert_eq!(pool.value(handle), Some(0.0));
        assert_eq!(final_value(&step(&mut pool, 0.001)), end);
        assert!(step(&mut pool, 1.0).is_empty());
    }
}

#[test]
fn a_negative_delay_starts_part_way() {
    let (mut pool, handle) = pool_of(percent().duration(2.0).delay(-1.0));
    assert_eq!(pool.value(handle), Some(50.0));
    assert!(step(&mut pool, 0.999).is_empty());
    assert_eq!(final_value(&step(&mut pool, 0.001)), 100.0);

    let (mut pool, _) = pool_of(percent().delay(-3.0));
    assert_eq!(step(&mut pool, 0.0)[0].left_over(), 2.0);
}

#[test]
fn a_step_of_zero_moves_nothing() {
    let (mut pool, handle) = pool_of(percent());
    step(&mut pool, 0.25);
    assert!(step(&mut pool, 0.0).is_empty());
    assert_eq!((pool.value(handle), pool.time()), (Some(25.0), 0.25));
}

#[test]
fn a_gap_holds_the_end_of_the_lap_and_does_not_follow_the_last() {
    let tween = percent().laps(2, Repeat::Restart).gap(0.5);
    assert_eq!(
        [1.0, 1.25, 1.5, 1.75].map(|at| value_after(tween.clone(), at)),
        [100.0, 100.0, 0.0, 25.0]
    );
    assert_eq!(steps_to_finish(tween, 0.25, 0), 10);
}

#[test]
fn a_frame_on_the_edge_of_a_step_shows_the_later_step() {
    for frames in 1..=100 {
        let ease = Ease::steps(frames, Jump::End).unwrap();
        let flipbook =
            Tween::line(0.0, frames as f32).duration(f64::from(frames) / 60.0).ease(ease);
        let (mut pool, handle) = pool_of(flipbook.endless(Repeat::PingPong));
        for frame in (1..=frames).chain((0..frames).rev()) {
            step(&mut pool, 1.0 / 60.0);
            assert_near(pool.value(handle).unwrap(), frame.into(), 1e-3);
        }
    }
}

#[test]
fn the_time_scale_and_the_pause_of_the_clock_apply_to_all() {
    let (mut pool, handle) = pool_of(percent());
    pool.set_time_scale(0.5).unwrap();
    step(&mut pool, 0.5);
    pool.pause_clock();
    pool.spawn(percent().duration(0.0)).unwrap();
    assert!(step(&mut pool, 9.0).is_empty());
    assert_eq!(
        (pool.value(handle), pool.is_clock_paused(), pool.time_scale()),
        (Some(25.0), true, 0.5)
    );
    pool.resume_clock();
    assert_eq!(step(&mut pool, 0.5).len(), 1);
    assert_eq!((pool.value(handle), pool.time()), (Some(50.0), 0.5));
}
