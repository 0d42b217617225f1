//! What is crossed, and when, in later laps, backwards and on very short paths.

use tweenswarm::EventKind::{Finished, Looped, Passed, Started};
use tweenswarm::{Curve, Event, Follower, Keyframe, Path, Repeat, Tween, Vec2};

use crate::followers::{looping, turning};
use crate::{assert_near, percent, pool_of, step};

fn road(length: f32) -> Path<Vec2> {
    Path::polyline(&[[0.0, 0.0], [length, 0.0]]).build().unwrap()
}

/// The second in which each mark is passed, by a follower that covers its road of 100 in ten.
fn passes(
    ending: fn(Follower<Vec2>) -> Follower<Vec2>,
    start: f32,
    speed: f32,
    seconds: u32,
) -> Vec<(u32, u32)> {
    let path = road(100.0).with_marks(&[20.0, 55.0]).unwrap();
    let follow = ending(Follower::new(&path)).speed(10.0).start_at(start).report_marks();
    let (mut pool, handle) = pool_of(follow);
    pool.set_speed(handle, speed).unwrap();
    let mut seen = Vec::new();
    for second in 1..=seconds {
        for event in step(&mut pool, 1.0) {
            if let Passed { mark, times: 1 } = event.kind() {
                assert_near(event.left_over(), [0.0, 0.5][mark as usize], 1e-9);
                assert_near(event.value().x, [20.0, 55.0][mark as usize], 1e-4);
                seen.push((second, mark));
            }
        }
    }
    seen
}

#[test]
fn a_mark_is_passed_once_in_the_step_that_reaches_it_on_every_lap() {
    assert_eq!(passes(looping, 0.0, 10.0, 25), [(2, 0), (6, 1), (12, 0), (16, 1), (22, 0)]);
    assert_eq!(passes(turning, 0.0, 10.0, 25), [(2, 0), (6, 1), (15, 1), (18, 0), (22, 0)]);
    assert_eq!(passes(Follower::hold, 0.0, 10.0, 25), [(2, 0), (6, 1)]);
}

#[test]
fn marks_are_passed_backwards_too_and_on_the_laps_before_the_first() {
    assert_eq!(passes(Follower::hold, 70.0, -10.0, 25), [(2, 1), (5, 0)]);
    assert_eq!(
        passes(looping, 70.0, -10.0, 25),
        [(2, 1), (5, 0), (12, 1), (15, 0), (22, 1), (25, 0)]
    );
    assert_eq!(passes(looping, 20.0, -10.0, 10), [(7, 1), (10, 0)]);
}

#[test]
fn a_loop_played_backwards_reports_each_lap_as_it_leaves_it() {
    let (mut pool, handle) =
        pool_of(percent().duration(2.0).endless(Repeat::Restart).report_laps());
    pool.seek(handle, 4.5).unwrap();
    pool.set_rate(handle, -1.0).unwrap();
    for _ in 0..4 {
        let events = step(&mut pool, 0.75);
        let seen = events.iter().map(|event| (event.kind(), event.value(), event.left_over()));
        assert_eq!(seen.collect::<Vec<_>>(), [(Looped { times: 1 }, 100.0, 0.25)]);
        assert_eq!(step(&mut pool, 1.25), []);
    }
    pool.seek(handle, -0.5).unwrap();
    let progress = pool.progress(handle).unwrap();
    assert_eq!(
        (pool.value(handle), progress.lap(), progress.has_started()),
        (Some(75.0), -1, true)
    );
}

#[test]
fn finishing_and_stopping_tell_which_way_it_was_heading() {
    for (laps, speed, finishing, stopping) in
        [(1, 1.0, false, false), (1, -1.0, true, true), (2, 1.0, true, false)]
    {
        let (mut pool, handle) = pool_of(percent().laps(laps, Repeat::PingPong).delay(-0.5));
        pool.set_rate(handle, speed).unwrap();
        let mut other = pool.clone();
        assert!(pool.finish(handle).and(other.stop(handle)).is_some());
        assert_eq!(step(&mut pool, 0.0)[0].is_heading_back(), finishing);
        assert_eq!(step(&mut other, 0.0)[0].is_heading_back(), stopping);
    }
}

#[test]
fn a_follower_that_ends_in_its_delay_starts_only_if_it_was_going_forwards() {
    let waiting = Follower::new(&road(100.0)).speed(10.0).start_at(25.0).delay(1.0).report_start();
    let ending = |speed, delay| {
        let (mut pool, handle) = pool_of(waiting.clone().delay(delay));
        assert_eq!(pool.value(handle).unwrap().x, 25.0);
        pool.set_speed(handle, speed).unwrap();
        pool.finish(handle);
        let place = |event: &Event<Vec2>| (event.kind(), event.value().x);
        step(&mut pool, 0.0).iter().map(place).collect::<Vec<_>>()
    };
    assert_eq!(ending(10.0, 1.0), [(Started, 25.0), (Finished, 100.0)]);
    assert_eq!(ending(-10.0, 1.0), [(Finished, 25.0)]);
    assert_eq!(ending(-10.0, 0.0), [(Started, 25.0), (Finished, 0.0)]);
}

/// A path this short is timed in finer ticks than the clock's.
#[test]
fn delays_and_speeds_hold_on_and_between_very_short_paths() {
    let short = Follower::new(&road(1.0)).delay(0.5);
    for follow in [short.clone().speed(100.0), short.duration(0.01)] {
        let (mut pool, handle) = pool_of(follow);
        assert_near(pool.speed(handle).unwrap(), 100.0, 1e-3);
        assert_near(pool.progress(handle).unwrap().total().unwrap(), 0.01, 1e-7);
        assert_near(pool.predict(handle, 0.5025).unwrap().unwrap().x, 0.25, 1e-4);
        step(&mut pool, 0.25);
        pool.set_path(handle, &road(4.0), 1.0).unwrap();
        assert_near(pool.speed(handle).unwrap(), 100.0, 1e-3);
        assert_near(pool.predict(handle, 0.26).unwrap().unwrap().x, 2.0, 1e-3);
    }
}

#[test]
fn the_end_of_a_curve_is_within_its_lap() {
    let curve = Curve::through(&[Keyframe::linear(0.0, 0.0), Keyframe::linear(1.0, 720.0)]);
    let track = Tween::track(&curve.build().unwrap());
    // With no gap, the very end of a lap would be the start of the next.
    for (laps, gap, end) in [(1, 0.0, 720.0), (2, 0.5, 720.0), (2, 0.0, 719.999)] {
        let (mut pool, handle) = pool_of(track.clone().laps(laps, Repeat::Restart).gap(gap));
        pool.set_curve_time(handle, 1.0).unwrap();
        assert_near(pool.value(handle).unwrap(), end, 2e-4);
    }
}

#[test]
fn a_loop_has_the_same_bits_whether_or_not_its_period_fits_a_short_form() {
    // An `f32` can hold the ticks of the first period, and not those of the second.
    for duration in [1.5, 30.0 + 1.0 / 720_000.0] {
        let looping = percent().duration(duration).gap(duration).endless(Repeat::PingPong);
        let (mut pool, handle) = pool_of(looping.delay(0.25));
        for (dt, expected) in
            [(0.125, 0.0), (0.125 + 4e5 * duration + duration / 4.0, 25.0), (2.0 * duration, 75.0)]
        {
            step(&mut pool, dt);
            let mut sampled = [0.0];
            pool.write_values(&mut sampled).unwrap();
            assert_eq!(pool.value(handle), Some(sampled[0]));
            assert_near(sampled[0], expected, 1e-4);
        }
    }
}

#[test]
fn a_loop_that_has_played_for_ages_has_the_same_bits_however_it_is_read() {
    let endless = |repeat, duration| Tween::line(-1e18, 1e18).duration(duration).endless(repeat);
    for (tween, speed, steps) in [
        (endless(Repeat::Accumulate, 1.0 / 720_000.0), 524_288.0, &[536_870_912.0][..]),
        (endless(Repeat::Restart, 1.0), 1e6, &[3600.0]),
        (endless(Repeat::Restart, 1.0).delay(-1e9), 1.0, &[1e9, 1e9, 2e8]),
    ] {
        let (mut pool, handle) = pool_of(tween);
        pool.set_rate(handle, speed).unwrap();
        steps.iter().for_each(|&dt| assert_eq!(step(&mut pool, dt), []));
        pool.set_rate(handle, 1.0).unwrap();
        step(&mut pool, 1.0 / 128.0);
        let mut sampled = [0.0_f32];
        pool.write_values(&mut sampled).unwrap();
        assert!(sampled[0].is_finite() && pool.value(handle) == Some(sampled[0]), "{sampled:?}");
    }
}

#[test]
fn a_follower_with_a_very_short_duration_loops_on_time() {
    let (mut pool, handle) =
        pool_of(Follower::new(&road(8.0)).duration(0.01).endless(Repeat::Restart));
    step(&mut pool, 0.0325);
    assert_eq!((pool.distance(handle), pool.progress(handle).unwrap().lap()), (Some(2.0), 3));
}

#[test]
fn a_speed_replaces_even_a_duration_that_would_be_refused() {
    let (pool, handle) = pool_of(Follower::new(&road(8.0)).duration(-1.0).speed(4.0));
    assert_eq!(pool.predict(handle, 1.0), Ok(Some(Vec2::new(4.0, 0.0))));
}

#[test]
fn a_loop_that_is_restarted_after_playing_backwards_has_no_earlier_laps() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::Restart));
    pool.set_rate(handle, -1.0).unwrap();
    step(&mut pool, 2.5);
    pool.restart(handle);
    // Until the next step, looking back shows where it really was.
    assert_eq!(pool.predict(handle, -0.25), Ok(Some(75.0)));
    step(&mut pool, 0.0);
    let mut earlier = [9.0];
    pool.sample().at(-0.25).values(&mut earlier).write().unwrap();
    assert_eq!((earlier, pool.predict(handle, 0.25)), ([0.0], Ok(Some(25.0))));
}
