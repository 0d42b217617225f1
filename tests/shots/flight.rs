//! One leg, against values worked out by hand.

use std::f32::consts::{E, FRAC_PI_2, PI, TAU};

use tweenswarm::{EventKind, Shot, Vec2, Vec3};

use crate::{assert_at, kinds, pool_of, shot, step};

/// The position and the direction after one step.
fn after(shot: Shot<Vec2>, seconds: f64) -> (Vec2, Vec2) {
    let (mut pool, handle) = pool_of(shot);
    step(&mut pool, seconds);
    (pool.value(handle).unwrap(), pool.direction(handle).unwrap())
}

#[test]
fn a_slow_shot_far_from_the_origin_is_right_after_an_hour() {
    let slow = shot().from([1e5, 0.0]).velocity([0.003, 0.0]);
    for shot in [slow.clone(), slow.clone().lasting(4000.0), slow.turn(0.0).wave(1.0, 0.0)] {
        for steps in [1, 7, 3600] {
            let (mut pool, handle) = pool_of(shot.clone());
            (0..steps).for_each(|_| assert!(step(&mut pool, 3600.0 / f64::from(steps)).is_empty()));
            assert_eq!(pool.value(handle), Some(Vec2::new(100_010.8, 0.0)));
            assert!((pool.progress(handle).unwrap().elapsed() - 3600.0).abs() < 1e-2);
        }
    }
}

#[test]
fn acceleration_stops_at_a_limit() {
    assert_at(after(shot().speed(10.0).accelerate(20.0).max_speed(50.0), 3.0).0, [110.0, 0.0], 0.0);
    assert_at(after(shot().speed(90.0).max_speed(50.0), 1.0).0, [50.0, 0.0], 0.0);
}

#[test]
fn a_shot_at_rest_keeps_its_facing_and_can_be_hit() {
    for (speed, limit, y) in
        [(100.0, shot().min_speed(0.0), 1.0), (-100.0, shot().max_speed(0.0), -1.0)]
    {
        let (mut pool, handle) = pool_of(limit.heading([0.0, 1.0]).speed(speed).accelerate(-speed));
        step(&mut pool, 5.0);
        let mut found = Vec::new();
        pool.find_within([0.0, 50.0 * y], 0.01, &mut found).unwrap();
        assert_eq!((found, pool.direction(handle)), (vec![handle], Some(Vec2::Y * y)));
        assert_eq!(pool.velocity(handle), Some(Vec2::ZERO));
    }
}

#[test]
fn with_no_least_speed_it_comes_back_facing_the_way_that_it_goes() {
    assert_eq!(after(shot().speed(100.0).accelerate(-100.0), 2.0), (Vec2::ZERO, -Vec2::X));
}

#[test]
fn a_turn_is_a_circle_or_with_acceleration_an_involute() {
    let (at, direction) = after(shot().speed(100.0).turn(FRAC_PI_2), 1.0);
    assert_at(at, [200.0 / PI; 2], 1e-4);
    assert_at(direction, [0.0, 1.0], 1e-6);
    // (cos t + t sin t - 1, sin t - t cos t) at t = π.
    assert_at(after(shot().accelerate(1.0).turn(1.0), PI.into()).0, [-2.0, PI], 1e-5);
    // The offset to the left is speed * turn * t² / 2, which the plain formula loses.
    assert!((after(shot().speed(100.0).turn(1e-6), 2.0).0.y - 2e-4).abs() < 1e-10);
}

#[test]
fn an_orbit_is_smooth_after_a_week() {
    let (mut pool, handle) = pool_of(shot().speed(100.0).turn(TAU));
    step(&mut pool, 7.0 * 86_400.0);
    for _ in 0..10 {
        let before = pool.value(handle).unwrap();
        step(&mut pool, 0.001);
        assert!((pool.value(handle).unwrap().distance(before) - 0.1).abs() < 1e-3);
    }
}

#[test]
fn gravity_and_drag_follow_the_textbook() {
    let (at, direction) = after(shot().velocity([30.0, 0.0]).gravity([0.0, -20.0]), 2.0);
    assert_at(at, [60.0, -40.0], 0.0);
    assert_at(direction, [0.6, -0.8], 1e-7);
    assert_at(after(shot().speed(100.0).drag(2.0), 0.5).0, [50.0 * (1.0 - 1.0 / E), 0.0], 1e-5);
    assert_eq!(after(shot().speed(100.0).drag(2.0), 500.0), (Vec2::new(50.0, 0.0), Vec2::X));

    let (mut pool, handle) = pool_of(shot().gravity([0.0, -20.0]).drag(4.0));
    step(&mut pool, 30.0);
    assert_at(pool.velocity(handle), [0.0, -5.0], 1e-6);
}

#[test]
fn a_wave_starts_on_the_muzzle_and_turns_the_direction() {
    let wavy = || shot().from([5.0, 5.0]).speed(TAU * 10.0).wave(1.0, 10.0);
    assert_at(after(wavy(), 0.0).1, [0.5_f32.sqrt(); 2], 1e-6);
    assert_at(after(wavy(), 0.25).0, [5.0 + TAU * 2.5, 15.0], 1e-5);
    assert_at(after(wavy().wave_phase(1.0), 0.0).0, [5.0, 5.0], 0.0);
}

#[test]
fn in_3d_a_heading_along_the_axis_makes_a_helix() {
    let (mut pool, handle) =
        pool_of(Shot::new().velocity([1.0, 2.0, 0.0]).axis([0.0, 3.0, 0.0]).turn(PI));
    step(&mut pool, 1.0);
    assert!(pool.value(handle).unwrap().abs_diff_eq(Vec3::new(0.0, 2.0, -2.0 / PI), 1e-6));
}

#[test]
fn a_new_velocity_causes_no_jump_and_keeps_the_lifetime() {
    let (mut pool, handle) = pool_of(shot().speed(50.0).turn(1.0).wave(0.7, 9.0).lasting(3.0));
    step(&mut pool, 1.1);
    let before = pool.value(handle);
    assert_eq!(pool.set_velocity_batch(&[handle, 0.into()], &[[0.0, -8.0]; 2]), Ok(1));
    assert_eq!(
        (pool.value(handle), pool.own_velocity(handle)),
        (before, Some(Vec2::new(0.0, -8.0)))
    );
    let mut velocities = Vec::<Vec2>::new();
    pool.sample().velocities(&mut velocities).write().unwrap();
    assert_at(Some(velocities[0].normalize()), pool.direction(handle).unwrap().to_array(), 1e-6);
    let events = step(&mut pool, 2.0);
    assert_eq!((kinds(&events), events[0].left_over()), (vec![EventKind::Finished], 0.1));
}

#[test]
fn a_bounce_happens_once_and_a_reflection_each_time() {
    let (mut pool, handle) = pool_of(shot().velocity([3.0, -4.0]));
    for _ in 0..2 {
        assert_eq!(pool.bounce(handle, [0.0, 9.0], 0.5), Ok(true));
        assert_at(pool.velocity(handle), [3.0, 2.0], 1e-6);
    }
    pool.reflect(handle, [0.0, 9.0]).unwrap();
    assert_at(pool.velocity(handle), [3.0, -2.0], 1e-6);
    pool.set_velocity(handle, [0.0, 0.0]).unwrap();
    assert_at(pool.direction(handle), Vec2::new(3.0, -2.0).normalize().into(), 1e-6);
}

#[test]
fn a_pause_a_rate_and_a_delay_apply_as_to_any_entity() {
    let (mut pool, handle) = pool_of(shot().speed(10.0).delay(1.0).lasting(4.0).report_start());
    pool.set_velocity(handle, [0.0, 10.0]).unwrap();
    pool.set_rate(handle, 2.0).unwrap();
    assert_eq!(kinds(&step(&mut pool, 1.0)), [EventKind::Started]);
    pool.pause(handle);
    step(&mut pool, 9.0);
    let (mut fractions, mut ages) = (Vec::new(), Vec::new());
    pool.sample().fractions(&mut fractions).ages(&mut ages).write().unwrap();
    assert_eq!((fractions, ages), (vec![0.25], vec![1.0]));
    assert_eq!(pool.finish(handle), Some(Vec2::new(0.0, 10.0)));
}

#[test]
fn a_new_motion_carries_on_from_the_old_unless_it_says_where_to_start() {
    let (mut pool, handle) = pool_of(shot().from([5.0, 5.0]).velocity([0.0, 10.0]));
    step(&mut pool, 1.0);
    pool.set_motion(handle, shot().accelerate(2.0)).unwrap();
    step(&mut pool, 1.0);
    assert_at(pool.value(handle), [5.0, 26.0], 0.0);
    pool.set_motion(handle, shot().from([1.0, 1.0])).unwrap();
    step(&mut pool, 1.0);
    assert_at(pool.value(handle), [1.0, 1.0], 0.0);
}

#[test]
fn a_bounce_keeps_the_speed_of_a_fall_past_the_limit() {
    let (mut pool, ball) = pool_of(shot().speed(10.0).max_speed(10.0).gravity([0.0, -100.0]));
    step(&mut pool, 1.0);
    pool.bounce(ball, [0.0, 1.0], 1.0).unwrap();
    assert_at(pool.velocity(ball), [10.0, 100.0], 1e-3);
    step(&mut pool, 1.0);
    assert_at(pool.value(ball), [20.0, 0.0], 1e-3);
}
