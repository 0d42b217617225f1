//! Followers, with known values.

use tweenswarm::EventKind::{Arrived, Finished, Looped, Passed, Started};
use tweenswarm::{Ease, Event, EventKind, Follower, Followers, Path, Quat, Repeat, Vec2, Vec3};

use crate::paths::ROUTE;
use crate::{assert_near, final_value, pool_of, step, value_after};

/// From 0 to 100 along X.
pub fn road() -> Path<Vec2> {
    Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap()
}

pub fn square() -> Path<Vec2> {
    Path::polyline(&[[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]]).closed().build().unwrap()
}

pub fn kinds(events: &[Event<Vec2>]) -> Vec<EventKind> {
    events.iter().map(Event::kind).collect()
}

pub fn looping(follower: Follower<Vec2>) -> Follower<Vec2> {
    follower.endless(Repeat::Restart)
}

pub fn turning(follower: Follower<Vec2>) -> Follower<Vec2> {
    follower.endless(Repeat::PingPong)
}

#[test]
fn a_walker_is_where_the_route_says_after_two_seconds() {
    let (mut pool, walker) =
        pool_of(Follower::new(&Path::catmull_rom(&ROUTE).build().unwrap()).speed(160.0));
    (0..120).for_each(|_| drop(step(&mut pool, 1.0 / 60.0)));
    assert!(pool.value(walker).unwrap().abs_diff_eq(Vec2::new(385.844, 103.428), 0.019));
    assert_near(pool.distance(walker).unwrap(), 320.0, 1e-3);
    assert_near(pool.remaining(walker).unwrap(), 1577.185, 1e-3);
    assert_eq!(pool.speed(walker), Some(160.0));
    assert_eq!(final_value(&step(&mut pool, 10.0)).to_array(), ROUTE[4]);
}

#[test]
fn a_whole_number_of_frames_arrives_on_that_frame() {
    for speed in [10.0, 50.0, 100.0, 300.0, 1000.0, 6000.0_f32] {
        let (mut pool, _) = pool_of(Follower::new(&road()).speed(speed));
        assert_eq!(
            (1..999).find(|_| !step(&mut pool, 1.0 / 60.0).is_empty()),
            Some((6000.0 / speed) as u32)
        );
    }
}

#[test]
fn a_loop_has_the_same_pose_after_thousands_of_laps() {
    for speed in [7.0, 40.0, 13_000.0] {
        for laps in [0.55, 1.55, 5000.55] {
            let at = value_after(
                Follower::new(&square()).speed(speed).endless(Repeat::Restart),
                laps * 40.0 / f64::from(speed),
            );
            assert!(
                at.abs_diff_eq(Vec2::new(8.0, 10.0), 1e-3 + speed * 1e-6),
                "{speed}, {laps}: {at}"
            );
        }
    }
}

#[test]
fn a_path_of_no_length_is_a_place_to_stand() {
    let spot = Path::polyline(&[[3.0, 4.0], [3.0, 4.0]])
        .closed()
        .build()
        .unwrap()
        .with_marks(&[0.0])
        .unwrap();
    let (mut pool, handle) = pool_of(Follower::new(&spot).speed(5.0).endless(Repeat::Restart));
    pool.knock_back(handle, 2.0).unwrap();
    assert!(step(&mut pool, 1.13).is_empty());
    assert_eq!(
        (pool.value(handle), pool.direction(handle), pool.distance(handle)),
        (Some(Vec2::new(3.0, 4.0)), Some(Vec2::X), Some(0.0))
    );
    assert_eq!(
        final_value(&step(&mut pool_of(Follower::new(&spot).speed(5.0)).0, 0.0)),
        Vec2::new(3.0, 4.0)
    );
}

#[test]
fn overshoot_clamps_on_an_open_path_and_wraps_on_a_closed_one() {
    assert_eq!(
        value_after(Follower::new(&road()).ease(Ease::BACK_OUT), 0.6),
        Vec2::new(100.0, 0.0)
    );
    assert_eq!(value_after(Follower::new(&road()).ease(Ease::BACK_IN), 0.4), Vec2::ZERO);
    let past = (Ease::BACK_OUT.sample(0.6) - 1.0) * 40.0;
    assert!(
        value_after(Follower::new(&square()).ease(Ease::BACK_OUT), 0.6)
            .abs_diff_eq(Vec2::new(past, 0.0), 1e-4)
    );
}

#[test]
fn it_waits_out_its_delay_at_its_starting_distance() {
    let (mut pool, handle) =
        pool_of(Follower::new(&road()).speed(10.0).start_at(30.0).delay(1.0).report_start());
    assert!(step(&mut pool, 0.5).is_empty());
    assert_eq!((pool.distance(handle), pool.nearest_end()), (Some(30.0), None));
    pool.knock_back(handle, 5.0).unwrap();
    let events = step(&mut pool, 1.0);
    assert_eq!(
        (kinds(&events), events[0].value().x, events[0].left_over()),
        (vec![Started], 25.0, 0.5)
    );
    assert_eq!((pool.distance(handle), pool.nearest_end()), (Some(30.0), Some(handle)));
}

#[test]
fn it_can_be_frozen_slowed_and_sent_home() {
    let (mut pool, handle) = pool_of(Follower::new(&road()).speed(0.0).start_at(50.0));
    for (speed, distance) in [(0.0, 50.0), (20.0, 70.0), (0.5, 70.5), (-60.5, 10.0)] {
        let before = pool.value(handle);
        pool.set_speed(handle, speed).unwrap();
        assert_eq!(pool.value(handle), before);
        step(&mut pool, 1.0);
        assert_near(pool.distance(handle).unwrap(), distance, 1e-4);
    }
    let events = step(&mut pool, 1.0);
    assert_eq!((final_value(&events), events[0].is_heading_back()), (Vec2::ZERO, true));
}

#[test]
fn one_that_holds_arrives_once_and_can_set_off_again() {
    let (mut pool, handle) = pool_of(Follower::new(&road()).speed(100.0).hold());
    let events = step(&mut pool, 1.25);
    assert_eq!(
        (kinds(&events), events[0].left_over(), events[0].is_heading_back()),
        (vec![Arrived], 0.25, false)
    );
    pool.set_speed(handle, 50.0).unwrap();
    pool.knock_back(handle, -5.0).unwrap();
    assert!(step(&mut pool, 100.0).is_empty());
    pool.knock_back(handle, 25.0).unwrap();
    assert_eq!(step(&mut pool, 1.0)[0].left_over(), 0.5);
    pool.set_speed(handle, -100.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 9.0)), [Arrived]);
    assert!(step(&mut pool, 9.0).is_empty() && pool.progress(handle).unwrap().has_started());
    assert_eq!(pool.finish(handle), Some(Vec2::ZERO));
}

#[test]
fn a_knock_stops_at_the_start_unless_it_is_circling() {
    for (path, distance) in [(road(), 0.0), (square(), 32.0)] {
        let (mut pool, handle) = pool_of(Follower::new(&path).speed(2.0).endless(Repeat::Restart));
        step(&mut pool, 1.0);
        pool.knock_back(handle, 10.0).unwrap();
        assert_eq!(pool.distance(handle), Some(distance));
    }
}

#[test]
fn a_long_step_loses_no_mark() {
    let path = road().with_marks(&[75.0, 25.0, 100.0, 0.0]).unwrap();
    let passed = |mark, times| Passed { mark, times };
    let after = |ending: fn(_) -> Follower<Vec2>, dt: f64| {
        step(&mut pool_of(ending(Follower::new(&path)).speed(100.0).report_marks()).0, dt)
    };

    let events = after(|once| once, 9.0);
    assert_eq!(kinds(&events), [passed(1, 1), passed(0, 1), passed(2, 1), Finished]);
    assert_eq!((events[1].value().x, events[1].left_over()), (75.0, 8.25));
    let n = 1_000_000;
    assert_eq!(
        kinds(&after(looping, 1e6 + 0.5)),
        [passed(0, n), passed(2, n), passed(3, n), passed(1, n + 1)]
    );
    // Each end is passed once as it turns there.
    let there_and_back =
        [passed(1, 1), passed(0, 1), passed(2, 1), passed(0, 1), passed(1, 1), passed(3, 1)];
    assert_eq!(kinds(&after(turning, 2.0)), there_and_back);
}

#[test]
fn a_mark_is_passed_again_after_a_knock_but_not_by_a_jump() {
    let path = road().with_marks(&[25.0]).unwrap();
    let (mut pool, handle) = pool_of(
        Follower::new(&path)
            .ease(Ease::QUAD_IN)
            .endless(Repeat::Restart)
            .report_marks()
            .report_laps(),
    );
    assert_eq!(step(&mut pool, 0.75)[0].left_over(), 0.25);
    pool.knock_back(handle, 50.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 0.8)), [Passed { mark: 0, times: 1 }, Looped { times: 1 }]);
    pool.set_distance(handle, 30.0).unwrap();
    assert!(step(&mut pool, 0.1).is_empty());
}

#[test]
fn placements_and_offsets_move_the_path_for_one_follower() {
    let placed = Follower::new(&road())
        .offset(5.0)
        .scale(2.0)
        .rotate(std::f32::consts::FRAC_PI_2)
        .translate([1.0, 2.0]);
    let (mut pool, handle) = pool_of(placed.delay(-0.5));
    assert!(pool.value(handle).unwrap().abs_diff_eq(Vec2::new(-9.0, 102.0), 1e-4));
    pool.set_offset(handle, -5.0).unwrap();
    pool.set_speed(handle, -1.0).unwrap();
    assert!(pool.value(handle).unwrap().abs_diff_eq(Vec2::new(11.0, 102.0), 1e-4));
    assert_near(pool.angle(handle).unwrap(), -std::f64::consts::FRAC_PI_2, 1e-6);

    let rail = Path::polyline(&[Vec3::ZERO, Vec3::X]).build().unwrap();
    let (mut pool, handle) = pool_of(Follower::new(&rail).endless(Repeat::PingPong));
    assert_eq!(pool.rotation(handle), Some(Quat::IDENTITY));
    pool.set_offset(handle, 2.0).unwrap();
    step(&mut pool, 1.25);
    assert_eq!(
        (pool.value(handle), pool.remaining(handle)),
        (Some(Vec3::new(0.75, 0.0, -2.0)), Some(0.75))
    );
    assert_eq!(pool.rotation(handle), Some(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)));
}

#[test]
fn it_changes_path_with_its_speed_and_outlives_the_hosts_copy() {
    let (mut pool, handle) = pool_of(Follower::new(&square()).speed(4.0).tag(9));
    assert_eq!(pool.set_path(handle, &road(), 10.0), Ok(true));
    assert_eq!(pool.predict(handle, 5.0), Ok(Some(Vec2::new(30.0, 0.0))));
    assert_eq!(pool.predict(handle, 1e6), Ok(Some(Vec2::new(100.0, 0.0))));
    let events = step(&mut pool, 23.0);
    assert_eq!((events[0].tag(), events[0].left_over()), (9, 0.5));
    assert_eq!(
        (pool.set_path(handle, &road(), 0.0), pool.knock_back(handle, 1.0), pool.distance(handle)),
        (Ok(false), Ok(false), None)
    );
}

#[test]
fn bad_numbers_are_refused() {
    let ((mut pool, handle), follow) = (pool_of(Follower::new(&road())), Follower::new(&road()));
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let spawns = [
            follow.clone().speed(bad),
            follow.clone().start_at(bad),
            follow.clone().offset(bad),
            follow.clone().scale(bad),
            follow.clone().translate([bad, 0.0]),
        ];
        assert!(spawns.into_iter().all(|follow| pool.spawn(follow).is_err()));
        let calls = [
            pool.set_speed(handle, bad),
            pool.set_distance(handle, bad),
            pool.knock_back(handle, bad),
            pool.set_offset(handle, bad),
            pool.set_path(handle, &square(), bad),
        ];
        assert!(calls.iter().all(Result::is_err) && pool.predict(handle, bad).is_err());
    }
    assert!(pool.spawn(follow.rotate(f32::NAN)).unwrap_err().to_string().contains("rotation"));
    let rail = Path::polyline(&[Vec3::ZERO, Vec3::X]).build().unwrap();
    assert!(
        Followers::new().spawn(Follower::new(&rail).rotate(Quat::from_array([0.0; 4]))).is_err()
    );
    step(&mut pool, 0.5);
    assert_eq!((pool.len(), pool.distance(handle)), (1, Some(50.0)));
}

#[test]
fn a_jump_to_the_end_of_a_lap_stays_in_it_and_then_loops() {
    for repeat in [Repeat::Restart, Repeat::PingPong] {
        let (mut pool, handle) =
            pool_of(Follower::new(&road()).speed(10.0).endless(repeat).report_laps());
        pool.knock_back(handle, -500.0).unwrap();
        assert_near(pool.distance(handle).unwrap(), 100.0, 1e-4);
        assert_eq!(kinds(&step(&mut pool, 0.1)), [Looped { times: 1 }]);
    }
    let (mut pool, handle) = pool_of(Follower::new(&square()));
    pool.set_distance(handle, 40.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 0.0)), [Finished]);
}

#[test]
fn a_knock_across_the_seam_keeps_count_of_the_laps() {
    let (mut pool, handle) = pool_of(Follower::new(&square()).speed(10.0).endless(Repeat::Restart));
    for (knock, lap) in [(10.0, -1), (-45.0, 0), (-10.0, 1)] {
        pool.knock_back(handle, knock).unwrap();
        assert_eq!(pool.progress(handle).unwrap().lap(), lap);
    }
}

#[test]
fn an_eased_follower_is_knocked_from_where_it_is_seen() {
    let (mut pool, handle) = pool_of(Follower::new(&road()).ease(Ease::BACK_OUT).hold());
    step(&mut pool, 0.6);
    pool.knock_back(handle, 5.0).unwrap();
    assert_near(pool.distance(handle).unwrap(), 95.0, 1e-3);
    assert_eq!(kinds(&step(&mut pool, 1.0)), [Arrived]);
    pool.knock_back(handle, 0.0).unwrap();
    pool.set_distance(handle, 100.0).unwrap();
    assert!(step(&mut pool, 1.0).is_empty());

    let (mut pool, handle) =
        pool_of(Follower::new(&square()).ease(Ease::BACK_IN).endless(Repeat::Restart));
    step(&mut pool, 0.3);
    pool.knock_back(handle, 1.0).unwrap();
    assert_eq!(pool.progress(handle).unwrap().elapsed() as f32, 0.3);
}

#[test]
fn the_shortest_durations_keep_their_places_and_marks() {
    for duration in [0.0, 1e-6, 1e-3] {
        let follow =
            Follower::new(&road().with_marks(&[50.0]).unwrap()).duration(duration).report_marks();
        let (mut pool, handle) = pool_of(follow.start_at(33.37).delay(1.0));
        assert_near(pool.distance(handle).unwrap(), 33.37, 1e-3);
        assert_eq!(
            kinds(&step(&mut pool, 1.0 + duration)),
            [Passed { mark: 0, times: 1 }, Finished]
        );
    }
    assert!(Followers::new().spawn(Follower::new(&road()).speed(0.0).delay(1.0)).is_err());
}

#[test]
fn the_highest_speeds_give_unit_directions() {
    for speed in [1e16, 1e17, 9e17] {
        let (mut pool, handle) =
            pool_of(Follower::new(&road()).speed(speed).endless(Repeat::PingPong).report_marks());
        for _ in 0..100 {
            step(&mut pool, 1.01);
            assert_eq!(pool.direction(handle).unwrap().abs(), Vec2::X);
            assert!((0.0..=100.0).contains(&pool.value(handle).unwrap().x));
        }
    }
}

#[test]
fn one_that_is_moved_before_its_first_step_starts_where_it_was_put() {
    let (mut pool, handle) =
        pool_of(Follower::new(&square()).endless(Repeat::Restart).report_start());
    pool.knock_back(handle, 20.0).unwrap();
    let events = step(&mut pool, 0.25);
    assert_eq!(
        (kinds(&events), events[0].value(), events[0].left_over()),
        (vec![Started], Vec2::splat(10.0), 0.25)
    );
}

#[test]
fn a_follower_restarts_from_the_start_of_its_path_and_keeps_its_delay() {
    let path = Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap();
    for (time, expected) in [(0.5, 5.0), (2.0, 10.0), (99.0, 10.0)] {
        let follow = Follower::new(&path).speed(10.0).start_at(40.0).delay(1.0).hold();
        let (mut pool, handle) = pool_of(follow);
        step(&mut pool, time);
        assert!(pool.restart(handle));
        step(&mut pool, 1.0);
        assert_near(pool.stop(handle).unwrap().x, expected, 1e-4);
    }
}

#[test]
fn a_race_of_three_laps_is_led_by_the_one_on_the_latest_lap() {
    let racer = Follower::new(&square()).laps(3, Repeat::Restart).report_laps();
    let (mut pool, fast) = pool_of(racer.clone().speed(45.0));
    let slow = pool.spawn(racer.speed(35.0)).unwrap();
    assert_eq!(kinds(&step(&mut pool, 1.0)), [Looped { times: 1 }]);
    assert_near(pool.remaining(fast).unwrap(), 75.0, 1e-3);
    assert_near(pool.remaining(slow).unwrap(), 85.0, 1e-3);
    assert_eq!(pool.nearest_end(), Some(fast));

    // Over the seam into the lap before, and no further than the start or the finish.
    for (knock, remaining) in [(15.0, 90.0), (500.0, 120.0), (-100.0, 20.0), (-500.0, 0.0)] {
        pool.knock_back(fast, knock).unwrap();
        assert_near(pool.remaining(fast).unwrap(), remaining, 1e-3);
    }
    assert_eq!(final_value(&step(&mut pool, 0.0)), Vec2::ZERO);
}

#[test]
fn one_that_goes_there_and_back_passes_each_mark_twice_and_ends_at_its_start() {
    let path = road().with_marks(&[25.0, 100.0]).unwrap();
    let errand = Follower::new(&path).laps(2, Repeat::PingPong).report_marks();
    let events = step(&mut pool_of(errand).0, 5.0);
    let [near, far] = [0, 1].map(|mark| Passed { mark, times: 1 });
    assert_eq!(kinds(&events), [near, far, near, Finished]);
    assert_eq!((events[3].value(), events[3].left_over()), (Vec2::ZERO, 3.0));
}

#[test]
fn laps_that_take_no_time_are_over_at_once() {
    let spot = Path::polyline(&[[3.0, 4.0]; 2]).build().unwrap();
    for (follower, end) in [
        (Follower::new(&road()).duration(0.0).laps(3, Repeat::PingPong), Vec2::new(100.0, 0.0)),
        (Follower::new(&road()).duration(0.0).laps(4, Repeat::PingPong), Vec2::ZERO),
        (Follower::new(&spot).speed(1.0).laps(4, Repeat::Restart), Vec2::new(3.0, 4.0)),
    ] {
        assert_eq!(final_value(&step(&mut pool_of(follower).0, 0.0)), end);
    }
}

#[test]
fn laps_that_take_no_time_wait_out_their_delay() {
    let blur = Follower::new(&road()).duration(0.0).laps(u32::MAX, Repeat::PingPong).delay(1.0);
    let (mut pool, handle) = pool_of(blur);
    assert_eq!((step(&mut pool, 0.999), pool.distance(handle)), (vec![], Some(0.0)));
    assert_eq!(final_value(&step(&mut pool, 0.001)), Vec2::new(100.0, 0.0));
}

#[test]
fn laps_that_a_path_cannot_have_are_refused() {
    for (count, repeat, words) in [
        (0, Repeat::Restart, "number of laps"),
        (2, Repeat::Accumulate, "restart or ping-pong"),
        (2, Repeat::PingPongSwapped, "restart or ping-pong"),
    ] {
        let refusal =
            Followers::new().spawn(Follower::new(&road()).laps(count, repeat)).unwrap_err();
        assert!(refusal.to_string().contains(words), "{refusal}");
    }
}

#[test]
fn a_rate_is_a_factor_on_the_speed_that_it_was_spawned_with() {
    for seconds in (1..200).map(|n| f64::from(n) * 0.37) {
        let (mut pool, handle) = pool_of(Follower::new(&road()).duration(seconds));
        assert_eq!(pool.rate(handle), Some(1.0));
        pool.set_rate(handle, 0.5).unwrap();
        assert_near(pool.speed(handle).unwrap(), 50.0 / seconds, 1e-4);
        step(&mut pool, seconds);
        assert_near(pool.distance(handle).unwrap(), 50.0, 1e-3);
        pool.set_speed(handle, (-300.0 / seconds) as f32).unwrap();
        assert_near(pool.rate(handle).unwrap(), -3.0, 1e-6);
        assert!(pool.progress(handle).unwrap().is_heading_back());
    }
    let (mut pool, frozen) = pool_of(Follower::new(&road()).speed(0.0));
    pool.set_rate(frozen, 7.0).unwrap();
    assert_eq!(pool.speed(frozen), Some(7.0));
}

#[test]
fn followers_are_equal_if_their_paths_and_options_are() {
    assert_eq!(Follower::new(&road()).hold(), Follower::new(&road()).hold());
    assert_ne!(Follower::new(&road()).hold(), Follower::new(&road()));
    assert_ne!(road(), square());
    assert_ne!(road(), road().with_marks(&[1.0]).unwrap());
}

#[test]
fn one_that_was_sent_home_in_its_delay_arrives_only_once_however_it_is_moved() {
    let (mut pool, handle) = pool_of(Follower::new(&road()).delay(1.0).hold());
    pool.set_rate(handle, -1.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 0.1)), [Arrived]);
    pool.set_distance(handle, 40.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 0.1)), []);
    assert_near(pool.distance(handle).unwrap(), 40.0, 1e-3);
}
