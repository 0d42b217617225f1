//! Pausing, seeking, speed, finishing and retargeting.

use tweenswarm::{Ease, EventKind, Repeat, Tween, Vec2};

use crate::{assert_near, final_value, percent, pool_of, step};

#[test]
fn a_pause_holds_the_value_and_the_delay() {
    let (mut pool, handle) = pool_of(percent().delay(1.0));
    for expected in [0.0, 25.0] {
        step(&mut pool, 0.625);
        assert!(pool.pause(handle) && pool.pause(handle));
        assert!(step(&mut pool, 1e5).is_empty());
        assert!(pool.progress(handle).unwrap().is_paused());
        assert_eq!(pool.value(handle), Some(expected));
        assert!(pool.resume(handle));
    }
    assert_eq!(step(&mut pool, 1.0)[0].left_over(), 0.25);
}

#[test]
fn pausing_and_changing_speed_keep_the_bits() {
    let (mut pool, handle) =
        pool_of(Tween::cubic(0.3, 9.1, -4.4, 7.7).duration(101.3).ease(Ease::ELASTIC_IN));
    for _ in 0..200 {
        step(&mut pool, 0.3711);
        let before = pool.value(handle);
        for speed in [0.3, -2.0, 1.0] {
            pool.set_rate(handle, speed).unwrap();
            assert_eq!((pool.value(handle), pool.rate(handle)), (before, Some(speed)));
        }
    }
}

#[test]
fn progress_tells_the_lap_and_the_time() {
    let (mut pool, handle) =
        pool_of(percent().delay(0.5).duration(2.0).laps(3, Repeat::Restart).gap(1.0));
    let waiting = pool.progress(handle).unwrap();
    assert_eq!((waiting.has_started(), waiting.fraction(), waiting.elapsed()), (false, 0.0, -0.5));
    step(&mut pool, 4.0);
    let going = pool.progress(handle).unwrap();
    assert_eq!((going.has_started(), going.lap(), going.fraction()), (true, 1, 0.25));
    assert_eq!((going.elapsed(), going.total(), going.is_heading_back()), (3.5, Some(8.0), false));

    let endless = pool.spawn(percent().endless(Repeat::Restart)).unwrap();
    assert_eq!(pool.progress(endless).unwrap().total(), None);
}

#[test]
fn seeking_reports_no_laps_and_stops_at_the_end() {
    let (mut pool, handle) = pool_of(percent().laps(5, Repeat::Restart).report_laps());
    pool.seek(handle, 3.5).unwrap();
    assert!(step(&mut pool, 0.25).is_empty());
    pool.seek(handle, -1.0).unwrap();
    assert!(!pool.progress(handle).unwrap().has_started());
    pool.seek(handle, 99.0).unwrap();
    assert_eq!(pool.value(handle), Some(100.0));
    assert_eq!(step(&mut pool, 0.5)[0].left_over(), 0.5);
}

#[test]
fn a_negative_speed_plays_back_to_the_start_and_finishes() {
    let (mut pool, handle) = pool_of(percent().delay(0.25));
    step(&mut pool, 1.0);
    pool.set_rate(handle, -2.0).unwrap();
    step(&mut pool, 0.25);
    assert_eq!((pool.value(handle), pool.direction(handle)), (Some(25.0), Some(-1.0)));
    let events = step(&mut pool, 0.25);
    assert_eq!((final_value(&events), events[0].left_over()), (0.0, 0.125));
}

#[test]
fn an_endless_loop_runs_backwards_for_ever() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::Accumulate).report_laps());
    step(&mut pool, 0.25);
    pool.set_rate(handle, -1.0).unwrap();
    assert_eq!(step(&mut pool, 3.0)[0].kind(), EventKind::Looped { times: 3 });
    assert_eq!((pool.value(handle), pool.progress(handle).unwrap().lap()), (Some(-275.0), -3));
}

#[test]
fn a_decimal_speed_finishes_on_the_expected_step() {
    for tenths in 1..=30_u8 {
        let (mut pool, handle) = pool_of(percent().duration(f64::from(tenths) / 10.0));
        pool.set_rate(handle, f32::from(tenths) / 10.0).unwrap();
        assert_eq!((1..99).find(|_| !step(&mut pool, 1.0 / 60.0).is_empty()), Some(60));
    }
}

#[test]
fn setting_the_speed_every_frame_does_not_drift() {
    let (mut pool, handle) = pool_of(percent());
    for _ in 0..6000 {
        // Each step is 1.2 ticks of the tween's time.
        pool.set_rate(handle, 1e-4).unwrap();
        step(&mut pool, 1.0 / 60.0);
    }
    assert_near(pool.value(handle).unwrap(), 1.0, 1e-6);
}

#[test]
fn finishing_now_skips_to_the_end_of_the_last_lap_and_reports_once() {
    let (mut pool, handle) = pool_of(percent().laps(u32::MAX - 1, Repeat::PingPong).delay(5.0));
    pool.pause(handle);
    assert_eq!([pool.finish(handle), pool.finish(handle)], [Some(0.0), None]);
    assert!(pool.is_empty());
    pool.pause_clock();
    assert_eq!(final_value(&step(&mut pool, 0.0)), 0.0);
    assert!(step(&mut pool, 9.0).is_empty());
}

#[test]
fn retargeting_starts_from_where_it_is() {
    let (mut pool, handle) = pool_of(percent().tag(4));
    step(&mut pool, 0.5);
    assert_eq!(pool.retarget(handle, -0.1, 2.0), Ok(true));
    assert_eq!(pool.value(handle), Some(50.0));
    step(&mut pool, 1.0);
    assert_near(pool.value(handle).unwrap(), 24.95, 1e-5);
    let events = step(&mut pool, 1.0);
    assert_eq!((final_value(&events), events[0].tag(), events[0].handle()), (-0.1, 4, handle));
}

#[test]
fn a_retargeted_curve_keeps_its_bend_and_its_delay() {
    let (mut pool, handle) =
        pool_of(Tween::quadratic([0.0, 0.0], [5.0, 8.0], [10.0, 0.0]).delay(1.0));
    pool.retarget(handle, [30.0, 0.0], 1.0).unwrap();
    step(&mut pool, 1.5);
    assert_eq!(pool.value(handle), Some(Vec2::new(15.0, 4.0)));
}

#[test]
fn retargeting_to_the_same_end_and_time_changes_nothing() {
    let [a, b, c, d] = [[0.0, 0.0], [300.0, 500.0], [600.0, -200.0], [1000.0, 0.0]];
    for curve in [Tween::quadratic(a, b, d), Tween::cubic(a, b, c, d)] {
        let (mut pool, handle) = pool_of(curve.clone());
        let untouched = pool.spawn(curve).unwrap();
        for frames_left in (1..60).rev() {
            step(&mut pool, 1.0 / 60.0);
            assert!(pool.value(handle).unwrap().abs_diff_eq(pool.value(untouched).unwrap(), 0.01));
            pool.retarget(handle, d, f64::from(frames_left) / 60.0).unwrap();
        }
    }
}

#[test]
fn a_loop_that_is_going_forwards_again_can_be_put_back_in_its_delay() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::Accumulate));
    pool.set_rate(handle, -1.0).unwrap();
    pool.set_rate(handle, 1.0).unwrap();
    pool.seek(handle, -0.25).unwrap();
    assert_eq!(
        (pool.value(handle), pool.progress(handle).unwrap().has_started()),
        (Some(0.0), false)
    );
}

#[test]
fn stopping_is_told_apart_from_finishing() {
    let (mut pool, stopped) = pool_of(percent().tag(7));
    let finished = pool.spawn(percent()).unwrap();
    step(&mut pool, 0.25);
    assert_eq!((pool.stop(stopped), pool.stop(stopped), pool.len()), (Some(25.0), None, 1));
    let events: Vec<_> = step(&mut pool, 1.0)
        .iter()
        .map(|event| (event.kind(), event.handle(), event.tag(), event.value()))
        .collect();
    assert_eq!(
        events,
        [
            (tweenswarm::EventKind::Stopped, stopped, 7, 25.0),
            (tweenswarm::EventKind::Finished, finished, 0, 100.0)
        ]
    );
    assert!(!pool.restart(stopped));
}

#[test]
fn restarting_plays_every_lap_again_forwards() {
    let (mut pool, handle) = pool_of(percent().delay(0.5).laps(2, Repeat::Accumulate));
    step(&mut pool, 2.0);
    pool.set_rate(handle, -2.0).unwrap();
    assert!(pool.restart(handle));
    assert_eq!(pool.value(handle), Some(0.0));
    assert!(step(&mut pool, 0.75).is_empty());
    assert_eq!(final_value(&step(&mut pool, 0.25)), 200.0);
}
