//! Legs and splits.

use tweenswarm::{EventKind, Pattern, Shots, Vec2};

use crate::{assert_at, kinds, pool_of, shot, step, values};

#[test]
fn legs_lose_no_time_however_the_steps_fall() {
    let plan = (shot().speed(100.0).accelerate(-100.0 / 0.3).lasting(0.3))
        .then(shot().lasting(0.0))
        .then(shot().lasting(0.45))
        .then(shot().speed(8.0).lasting(0.25))
        .then(shot().veer(std::f32::consts::FRAC_PI_2).lasting(0.5).tag(9).report_start());
    for steps in [1, 3, 60, 997] {
        let (mut pool, handle) = pool_of(plan.from([1.0, 0.0]).tag(2));
        assert_at(pool.predict(handle, 99.0).unwrap(), [18.0, 4.0], 1e-5);
        assert_eq!(pool.progress(handle).unwrap().total(), Some(1.5));
        let mut seen = Vec::new();
        for _ in 0..steps {
            for event in step(&mut pool, 2.0 / f64::from(steps)) {
                assert_eq!((event.handle(), event.tag()), (handle, 9));
                seen.push((
                    event.kind(),
                    ((pool.time() - event.left_over()) * 1e6).round(),
                    event.value(),
                ));
            }
        }
        assert_eq!(
            seen.iter().map(|seen| (seen.0, seen.1)).collect::<Vec<_>>(),
            [(EventKind::Started, 1e6), (EventKind::Finished, 1.5e6)]
        );
        assert_at(seen[1].2, [18.0, 4.0], 1e-5);
    }
}

#[test]
fn a_leg_carries_on_with_the_velocity_that_gravity_gave() {
    let (mut pool, handle) =
        pool_of(shot().speed(3.0).gravity([0.0, 4.0]).lasting(1.0).then(shot()).from([0.0; 2]));
    step(&mut pool, 2.0);
    assert_at(pool.value(handle), [6.0, 6.0], 1e-5);
}

#[test]
fn a_flight_to_a_point_is_the_bezier_that_its_velocities_give() {
    let leg = || shot().velocity([0.0, 90.0]).fly_to([100.0, 0.0]).lasting(2.0);
    // Half-way along (0, 0), (0, 90), (100, 0), and along (0, 0), (0, 60), (100, 0), (100, 0).
    for (leg, middle) in [(leg(), [25.0, 45.0]), (leg().arriving([0.0, 0.0]), [50.0, 22.5])] {
        let (mut pool, handle) = pool_of(leg);
        step(&mut pool, 1.0);
        assert_at(pool.value(handle), middle, 1e-4);
        assert_at(step(&mut pool, 1.0)[0].value(), [100.0, 0.0], 1e-4);
    }
    let (mut pool, handle) = pool_of(
        shot().fly_to([-7.0, 0.0]).arriving([0.0; 2]).lasting(0.7).then(shot()).from([0.0; 2]),
    );
    step(&mut pool, 100.0);
    assert_at(pool.value(handle), [-7.0, 0.0], 1e-5);
    assert_eq!(pool.direction(handle), Some(-Vec2::X));
}

#[test]
fn a_split_hands_on_the_place_the_facing_the_speed_the_tag_and_the_payload() {
    let plan = shot()
        .velocity([0.0, 10.0])
        .lasting(1.0)
        .tag(4)
        .split(Pattern::fan(3, std::f32::consts::PI).of(shot()));
    let (mut pool, mut events) = (Shots::<Vec2, u32>::with_payload(), Vec::new());
    pool.spawn_with(plan.from([5.0, 0.0]), 77).unwrap();
    pool.step(1.5, &mut events).unwrap();
    assert_eq!(
        (events.len(), events[0].kind(), events[0].left_over(), pool.len()),
        (1, EventKind::Finished, 0.5, 3)
    );
    pool.for_each_batch(|batch| {
        assert_eq!((batch.tags(), batch.payloads()), (&[4; 3][..], &[77; 3][..]));
        for (&at, expected) in batch.values().iter().zip([[10.0, 10.0], [5.0, 15.0], [0.0, 10.0]]) {
            assert_at(at, expected, 1e-5);
        }
    });
}

#[test]
fn generations_of_splits_happen_within_one_step_and_the_parent_can_fly_on() {
    let twins = |child| Pattern::ring(2).of(child);
    let child = shot().lasting(0.1).split(Pattern::ring(3).of(shot()).every(0.1).bursts(2));
    let (mut pool, parent) =
        pool_of(shot().speed(1.0).lasting(0.1).split(twins(child)).then(shot()).from([0.0; 2]));
    assert_eq!(kinds(&step(&mut pool, 1.0)), [EventKind::Finished; 2]);
    assert_eq!(values(&pool).len(), 13);
    assert_at(pool.value(parent), [1.0, 0.0], 1e-6);
}

#[test]
fn one_that_ends_on_a_split_can_be_drawn_as_it_ends() {
    let (mut pool, _) =
        pool_of(shot().speed(2.0).lasting(1.0).split(Pattern::ring(0).of(shot())).from([0.0; 2]));
    pool.keep_finished(true);
    step(&mut pool, 1.5);
    let mut drawn = Vec::<Vec2>::new();
    pool.sample().with_finished().values(&mut drawn).write().unwrap();
    assert_eq!((drawn, pool.len()), (vec![Vec2::new(2.0, 0.0)], 0));
}

#[test]
fn a_split_from_before_the_clock_began_loses_no_time() {
    let plan = shot().speed(100.0).lasting(1.0).split(Pattern::ring(1).of(shot()));
    let (mut pool, _) = pool_of(plan.from([0.0; 2]).delay(-3.0));
    assert!((step(&mut pool, 0.1)[0].left_over() - 2.1).abs() < 1e-6);
    assert_at(values(&pool)[0], [310.0, 0.0], 1e-3);
}

#[test]
fn a_shot_that_is_spawned_on_a_later_leg_is_steered_from_there() {
    let plan = shot().speed(100.0).lasting(1.0).then(shot().velocity([0.0, 10.0]));
    let changes: [fn(&mut tweenswarm::Shots<tweenswarm::Vec2>, _) -> _; 2] = [
        |pool, handle| pool.set_velocity(handle, [5.0, 0.0]),
        |pool, handle| pool.set_motion(handle, shot().velocity([5.0, 0.0])),
    ];
    for change in changes {
        let (mut pool, handle) = pool_of(plan.from([0.0; 2]).delay(-3.0));
        assert_eq!(change(&mut pool, handle), Ok(true));
        step(&mut pool, 1.0);
        assert_at(pool.value(handle), [105.0, 20.0], 1e-3);
    }
}

#[test]
fn a_plan_that_is_spawned_past_its_first_leg_is_steered_and_ended_on_the_leg_that_it_is_in() {
    let corner = shot().speed(10.0).lasting(1.0).then(shot().heading([0.0, 1.0]));
    let late = || pool_of(corner.from([0.0; 2]).delay(-1.5));

    let (mut pool, bullet) = late();
    assert_at(pool.stop(bullet), [10.0, 5.0], 1e-5);
    assert_eq!(step(&mut pool, 0.0)[0].kind(), EventKind::Stopped);
    let (mut pool, bullet) = late();
    assert_at(pool.finish(bullet), [10.0, 5.0], 1e-5);

    let (mut pool, bullet) = late();
    assert!(pool.pause(bullet));
    step(&mut pool, 1.0);
    assert_at(pool.value(bullet), [10.0, 5.0], 1e-5);
    let (mut pool, bullet) = late();
    assert_eq!(pool.set_rate(bullet, 2.0), Ok(true));
    step(&mut pool, 1.0);
    assert_at(pool.value(bullet), [10.0, 25.0], 1e-5);

    let (mut pool, bullet) = late();
    pool.set_bounds([-20.0; 2], [20.0, 2.0]).unwrap();
    assert_at(pool.stop(bullet), [10.0, 2.0], 1e-4);
    assert!(pool.is_empty());
}

#[test]
fn a_late_shot_that_is_steered_reports_its_start_unless_it_is_then_removed() {
    let plan = shot().lasting(1.0).report_start().then(shot());
    let mut pool = Shots::new();
    let handles = [(); 3].map(|()| pool.spawn(plan.from([0.0; 2]).delay(-1.5)).unwrap());
    assert!(handles.iter().all(|&handle| pool.pause(handle)));
    pool.remove(handles[0]);
    pool.stop(handles[1]);
    let events = step(&mut pool, 0.1);
    let told: Vec<_> = events.iter().map(|event| (event.handle(), event.kind())).collect();
    let [_, stopped, kept] = handles;
    assert_eq!(
        told,
        [(stopped, EventKind::Started), (kept, EventKind::Started), (stopped, EventKind::Stopped)]
    );
}
