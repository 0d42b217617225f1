//! A follower's base speed, its slows, and setting off backwards or frozen.

use tweenswarm::EventKind::{Arrived, Finished, Passed, Started};
use tweenswarm::limits::MAX_SLOWS;
use tweenswarm::{Ease, Follower, Followers, Path, Repeat, Snapshot, Target, Vec2};

use crate::followers::{kinds, road, square};
use crate::{assert_near, pool_of, step};

fn walker() -> Follower<Vec2> {
    Follower::new(&road()).speed(10.0)
}

#[test]
fn a_rate_multiplies_the_base_speed_whichever_is_set_first() {
    let (mut pool, creep) = pool_of(walker().speed(60.0));
    pool.set_base_speed(creep, 90.0).unwrap();
    pool.set_rate(creep, 0.5).unwrap();
    assert_eq!((pool.speed(creep), pool.base_speed(creep)), (Some(45.0), Some(90.0)));
    step(&mut pool, 1.0);
    pool.set_base_speed(creep, 20.0).unwrap();
    assert_eq!((pool.speed(creep), pool.rate(creep)), (Some(10.0), Some(0.5)));
    step(&mut pool, 1.0);
    assert_near(pool.distance(creep).unwrap(), 55.0, 1e-4);
}

#[test]
fn a_new_base_speed_leaves_a_delay_and_the_age_alone() {
    let (mut pool, creep) = pool_of(walker().delay(2.0));
    step(&mut pool, 1.0);
    pool.set_base_speed(creep, 40.0).unwrap();
    step(&mut pool, 2.0);
    pool.set_base_speed(creep, 5.0).unwrap();
    let mut ages = Vec::<f32>::new();
    pool.sample().ages(&mut ages).write().unwrap();
    assert_near(pool.distance(creep).unwrap(), 40.0, 1e-4);
    assert_near(ages[0], 1.0, 1e-5);
}

#[test]
fn a_base_speed_starts_one_that_had_no_speed() {
    let (mut pool, creep) = pool_of(walker().speed(0.0));
    assert_eq!(pool.base_speed(creep), Some(0.0));
    pool.set_base_speed(creep, 30.0).unwrap();
    assert_eq!((pool.speed(creep), pool.rate(creep)), (Some(30.0), Some(1.0)));
    for speed in [0.0, -1.0, f32::NAN] {
        assert!(pool.set_base_speed(creep, speed).is_err());
    }
}

#[test]
fn one_that_is_spawned_frozen_serves_its_delay_once_it_thaws() {
    let (mut pool, creep) = pool_of(walker().rate(0.0).delay(2.0).report_start());
    assert_eq!(step(&mut pool, 10.0), []);
    pool.set_rate(creep, 1.0).unwrap();
    let events = step(&mut pool, 3.0);
    assert_eq!((kinds(&events), events[0].left_over()), (vec![Started], 1.0));
    assert_near(pool.distance(creep).unwrap(), 10.0, 1e-4);
    let refusal = pool.spawn(walker().rate(-1.0)).unwrap_err().to_string();
    assert!(refusal.contains("`backwards`"), "{refusal}");
}

#[test]
fn slows_stack_and_end_on_time_whatever_the_steps() {
    for steps in [1, 3, 7, 240] {
        let (mut pool, creep) = pool_of(walker());
        for (factor, seconds) in [(0.5, 2.0), (0.0, 0.5), (0.5, 1.0), (3.0, 3.0)] {
            pool.slow(creep, factor, seconds).unwrap();
        }
        // At 0, 7.5, 15, 30 and then 10.
        assert_near(pool.predict(creep, 4.0).unwrap().unwrap().x, 58.75, 1e-4);
        (0..steps).for_each(|_| drop(step(&mut pool, 4.0 / f64::from(steps))));
        assert_near(pool.distance(creep).unwrap(), 58.75, 1e-4);
        assert_eq!((pool.speed(creep), pool.rate(creep)), (Some(10.0), Some(1.0)));
    }
}

#[test]
fn events_have_their_true_times_in_a_step_that_outlasts_a_slow() {
    let marked = road().with_marks(&[5.0]).unwrap();
    let (mut pool, creep) = pool_of(Follower::new(&marked).speed(10.0).report_marks());
    pool.slow(creep, 0.25, 4.0).unwrap();
    let events = step(&mut pool, 20.0);
    assert_eq!(kinds(&events), [Passed { mark: 0, times: 1 }, Finished]);
    assert_near(events[0].left_over(), 18.0, 1e-5);
    assert_near(events[1].left_over(), 7.0, 1e-5);
}

#[test]
fn a_slow_outlasts_other_changes_of_pace_until_it_is_cleared() {
    let (mut pool, creep) = pool_of(walker().start_at(50.0));
    pool.slow(creep, 0.0, 1.0).unwrap();
    pool.slow(creep, 0.5, 9.0).unwrap();
    pool.set_rate(creep, -2.0).unwrap();
    pool.set_base_speed(creep, 20.0).unwrap();
    assert_eq!((pool.speed(creep), pool.rate(creep)), (Some(0.0), Some(-2.0)));
    step(&mut pool, 2.0);
    assert_near(pool.distance(creep).unwrap(), 30.0, 1e-4);
    pool.set_motion(creep, walker()).unwrap();
    assert_eq!(pool.speed(creep), Some(5.0));
    assert!(pool.clear_slows(creep));
    assert_eq!(pool.speed(creep), Some(10.0));
}

#[test]
fn slows_roll_back_and_do_not_pass_to_the_next_in_a_slot() {
    let (mut pool, creep) = pool_of(walker());
    let (plain, mut saved) = (pool.checksum(), Snapshot::new());
    pool.slow(creep, 1.0, 1.0).unwrap();
    assert_ne!(pool.checksum(), plain);
    pool.slow(creep, 0.5, 1.0).unwrap();
    pool.save(&mut saved).unwrap();

    pool.remove(creep);
    assert_eq!(pool.slow(creep, 0.5, 1.0), Ok(false));
    let next = pool.spawn(walker()).unwrap();
    assert_eq!(pool.speed(next), Some(10.0));
    pool.slow(next, 0.1, 5.0).unwrap();
    step(&mut pool, 2.0);
    assert_near(pool.distance(next).unwrap(), 2.0, 1e-4);

    pool.restore(&saved).unwrap();
    step(&mut pool, 2.0);
    assert_near(pool.distance(creep).unwrap(), 15.0, 1e-4);
}

#[test]
fn bad_slows_are_refused_and_change_nothing() {
    let (mut pool, creep) = pool_of(walker());
    (0..MAX_SLOWS).for_each(|_| assert_eq!(pool.slow(creep, 1e6, 1.0), Ok(true)));
    let before = pool.checksum();
    for (factor, seconds) in [(0.5, 1.0), (-1.0, 1.0), (f32::NAN, 1.0), (0.5, -1.0)] {
        assert!(pool.slow(creep, factor, seconds).is_err());
    }
    assert_eq!((pool.checksum(), pool.speed(creep)), (before, Some(1e7)));
}

#[test]
fn one_whose_stun_ends_in_a_step_is_hit_and_drawn_on_its_way() {
    let (mut pool, creep) = pool_of(walker().speed(100.0));
    pool.slow(creep, 0.0, 0.5).unwrap();
    let (mut ghost, mut hits) = (pool.clone(), Vec::new());
    pool.step_against(1.0, &[Target::circle(1, [30.0, 0.0], 1.0)], &mut Vec::new(), &mut hits)
        .unwrap();
    assert_near(hits[0].point().x, 29.0, 1e-3);
    step(&mut ghost, 1.0);
    assert_near(ghost.predict(creep, -1.0).unwrap().unwrap().x, 0.0, 1e-4);
}

#[test]
fn one_that_goes_backwards_waits_eases_and_finishes_as_any_other() {
    let marked = road().with_marks(&[19.0, 84.0]).unwrap();
    let follower = Follower::new(&marked).duration(1.0).ease(Ease::QUAD_IN).backwards();
    let (mut pool, creep) = pool_of(follower.delay(1.0).offset(2.0).report_marks());
    assert_eq!(
        (pool.value(creep), pool.direction(creep)),
        (Some(Vec2::new(100.0, 2.0)), Some(-Vec2::X))
    );
    assert_eq!(kinds(&step(&mut pool, 1.5)), [Passed { mark: 1, times: 1 }]);
    assert_eq!((pool.distance(creep), pool.remaining(creep)), (Some(75.0), Some(75.0)));
    let (mut distances, mut remaining) = (Vec::<f32>::new(), Vec::<f32>::new());
    pool.sample().distances(&mut distances).remaining(&mut remaining).write().unwrap();
    assert_eq!((distances, remaining), (vec![75.0], vec![75.0]));
    assert!(pool.progress(creep).unwrap().is_heading_back());

    let events = step(&mut pool, 1.0);
    assert_eq!(kinds(&events), [Passed { mark: 0, times: 1 }, Finished]);
    assert_near(events[0].left_over(), 0.6, 1e-5);
    assert_eq!((events[1].value(), events[1].is_heading_back()), (Vec2::new(0.0, 2.0), true));
}

#[test]
fn one_that_goes_backwards_circles_a_closed_path_from_its_seam() {
    let (mut pool, creep) = pool_of(
        Follower::new(&square()).speed(10.0).backwards().start_at(0.0).laps(2, Repeat::Restart),
    );
    step(&mut pool, 3.5);
    assert_near(pool.distance(creep).unwrap(), 5.0, 1e-4);
    pool.knock_towards_start(creep, 10.0).unwrap();
    assert_near(pool.remaining(creep).unwrap(), 35.0, 1e-4);
}

#[test]
fn a_knock_towards_the_start_ignores_the_heading() {
    for (follower, rate) in [(walker(), 1.0), (walker(), -1.0), (walker().backwards(), 1.0)] {
        let (mut pool, creep) = pool_of(follower.start_at(50.0));
        pool.set_rate(creep, rate).unwrap();
        pool.knock_towards_start(creep, 20.0).unwrap();
        assert_near(pool.distance(creep).unwrap(), 30.0, 1e-4);
        pool.knock_towards_start(creep, 500.0).unwrap();
        assert_eq!(pool.distance(creep), Some(0.0));
    }
}

fn point() -> Path<Vec2> {
    Path::polyline(&[[3.0, 4.0], [3.0, 4.0]]).build().unwrap()
}

#[test]
fn a_path_of_no_length_is_covered_once_the_delay_is_over() {
    let slow = || walker().speed(0.1).laps(3, Repeat::Restart);
    let (mut pool, creep) = pool_of(slow().delay(2.0));
    pool.set_path(creep, &point(), 0.0).unwrap();
    let events = step(&mut pool, 30.0);
    assert_eq!(kinds(&events), [Finished]);
    assert_near(events[0].left_over(), 28.0, 1e-5);

    let (mut pool, creep) = pool_of(slow().start_at(50.0));
    pool.set_rate(creep, -1.0).unwrap();
    pool.set_path(creep, &point(), 0.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 0.0)), [Finished]);
}

#[test]
fn no_call_gives_a_path_of_no_length_a_way_to_go() {
    let (mut pool, creep) = pool_of(Follower::new(&point()).speed(0.1).hold());
    assert_eq!(kinds(&step(&mut pool, 0.0)), [Arrived]);
    for rate in [-1.0, 1.0] {
        pool.set_rate(creep, rate).unwrap();
        assert_eq!(kinds(&step(&mut pool, 0.0)), [Arrived]);
    }
    let calls: [fn(&mut Followers<Vec2>, _) -> bool; 3] = [
        |pool, creep| pool.restart(creep),
        |pool, creep| pool.seek(creep, 1.0).unwrap(),
        |pool, creep| pool.set_distance(creep, 0.0).unwrap(),
    ];
    for call in calls {
        let (mut pool, creep) = pool_of(Follower::new(&point()).speed(0.1));
        assert!(call(&mut pool, creep));
        assert_eq!(kinds(&step(&mut pool, 0.0)), [Finished]);
    }
    // It has all of a real path to go, and one with a duration still takes that.
    let (mut pool, creep) = pool_of(Follower::new(&point()).speed(10.0));
    pool.set_path(creep, &road(), 0.0).unwrap();
    let timer = pool.spawn(Follower::new(&point()).duration(3.0)).unwrap();
    pool.set_rate(timer, 0.5).unwrap();
    assert_eq!(step(&mut pool, 5.0), []);
}

#[test]
fn an_aura_that_renews_its_slow_is_the_same_at_any_pace_of_the_clock() {
    for scale in [0.0, 0.1, 1.0, 2.0] {
        let (mut pool, creep) = pool_of(walker());
        pool.set_time_scale(scale).unwrap();
        for _ in 0..=MAX_SLOWS {
            pool.renew_slow(creep, 7, 0.5, 0.2).unwrap();
            step(&mut pool, 0.001);
            assert_eq!(pool.speed(creep), Some(5.0));
        }
        assert_near(pool.distance(creep).unwrap(), 5.125 * f64::from(scale), 1e-3);
    }
}

#[test]
fn a_renewed_slow_replaces_only_that_from_its_source() {
    let (mut pool, creep) = pool_of(walker().speed(16.0));
    pool.renew_slow(creep, 0, 0.0, 1.0).unwrap();
    pool.slow(creep, 0.5, 2.0).unwrap();
    pool.renew_slow(creep, 1, 0.0, 9.0).unwrap();
    pool.renew_slow(creep, 0, 0.25, 3.0).unwrap();
    pool.renew_slow(creep, 1, 0.5, 1.0).unwrap();
    pool.renew_slow(creep, 2, 0.0, 5.0).unwrap();
    pool.renew_slow(creep, 2, 0.0, 0.0).unwrap();
    step(&mut pool, 4.0);
    assert_near(pool.distance(creep).unwrap(), 1.0 + 2.0 + 4.0 + 16.0, 1e-4);
}

#[test]
fn a_slow_that_is_only_renewed_ends_at_its_new_time_before_or_after_the_others() {
    for (duration, distance) in [(0.5, 2.0 + 8.0 + 24.0), (2.0, 6.0 + 4.0 + 16.0)] {
        let (mut pool, creep) = pool_of(walker().speed(16.0));
        pool.renew_slow(creep, 0, 0.5, 2.5 - duration).unwrap();
        pool.slow(creep, 0.5, 1.5).unwrap();
        pool.renew_slow(creep, 0, 0.5, duration).unwrap();
        step(&mut pool, 3.0);
        assert_near(pool.distance(creep).unwrap(), distance, 1e-4);
    }
    let (mut pool, creep) = pool_of(walker());
    assert_eq!(pool.renew_slow(creep, 0, 0.5, 0.5), Ok(true));
    assert_eq!(pool.renew_slow(creep, 0, 0.5, 2.0), Ok(true));
    step(&mut pool, 3.0);
    assert_near(pool.distance(creep).unwrap(), 10.0 + 10.0, 1e-4);
    pool.renew_slow(creep, 0, 0.5, 1.0).unwrap();
    pool.remove(creep);
    assert_eq!(pool.renew_slow(creep, 0, 0.5, 1.0), Ok(false));
}
