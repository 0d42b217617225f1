//! Velocities, against formulas and against differences of values. The model tests have more.

use tweenswarm::{
    Curve, Ease, Effect, Follower, Handle, Keyframe, Motion, Path, Pool, Quat, Repeat, Shot,
    Smoothing, Tween, Tweens, Vec2, Vector, Wave,
};

use crate::{assert_near, numbers, percent, pool_of, step};

/// Plays for two seconds. The velocities, added up over each short step, must give the way that it went.
#[track_caller]
fn assert_derivative<M: Motion<Value: Vector>>(
    motion: M,
    mut steer: impl FnMut(&mut Pool<M>, Handle, u32),
) {
    const DT: f64 = 0.002;
    let (mut pool, handle) = pool_of(motion);
    let (mut compared, mut wrong) = (0, Vec::new());
    for frame in 0..1000 {
        steer(&mut pool, handle, frame);
        let Some(before) = pool.value(handle) else { break };
        step(&mut pool, DT / 2.0);
        let velocity = pool.velocity(handle);
        step(&mut pool, DT / 2.0);
        let Some((velocity, after)) = velocity.zip(pool.value(handle)) else { break };
        let [before, after, velocity] = [before, after, velocity].map(numbers);
        let speed = velocity.iter().map(|x| x * x).sum::<f64>().sqrt();
        let error = |axis: usize| ((after[axis] - before[axis]) / DT - velocity[axis]).abs();
        if (0..before.len()).any(|axis| error(axis) > 0.05 + 0.005 * speed) {
            wrong.push((frame, before, after, velocity));
        }
        compared += usize::from(speed > 0.0);
    }
    // A step across a corner has no one velocity.
    assert!(
        compared > 200 && wrong.len() <= 4,
        "{} of {compared}: {:?}",
        wrong.len(),
        wrong.get(..3)
    );
}

fn arc() -> Tween<Vec2> {
    Tween::cubic([0.0, 0.0], [10.0, 60.0], [70.0, 80.0], [100.0, 0.0]).duration(2.0)
}

#[test]
fn a_wave_turns_the_velocity_though_not_the_direction() {
    let (pool, handle) = pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).wave(Wave::new(2.0, 50.0)));
    let velocity = pool.velocity(handle).unwrap();
    assert_eq!((velocity.x, pool.direction(handle)), (100.0, Some(Vec2::X)));
    assert_near(velocity.y, 200.0 * std::f64::consts::PI, 1e-3);
}

#[test]
fn it_follows_the_rate_and_is_zero_while_nothing_moves() {
    let (mut pool, handle) =
        pool_of(percent().delay(1.0).laps(2, Repeat::PingPong).gap(1.0).hold());
    for expected in [0.0, 100.0, 0.0, -100.0, 0.0] {
        assert_eq!(pool.velocity(handle), Some(expected));
        step(&mut pool, 1.0);
    }
    pool.set_rate(handle, -0.5).unwrap();
    assert_eq!(pool.velocity(handle), Some(50.0));
    pool.pause(handle);
    assert_eq!(pool.velocity(handle), Some(0.0));
}

#[test]
fn it_keeps_its_digits_far_from_the_origin() {
    let (mut pool, handle) = pool_of(Tween::line(1e7, 1e7 + 3.0).duration(1000.0));
    step(&mut pool, 123.0);
    assert_near(pool.velocity(handle).unwrap(), 0.003, 1e-9);
}

#[test]
fn springs_and_their_effects_give_their_derivatives() {
    for bounce in [0.5, 0.0, -0.4] {
        let spring = arc().ease(Ease::spring(0.8, bounce).unwrap()).spring_velocity([-90.0, 40.0]);
        let shaken =
            spring.clone().effect(Effect::shake([3.0, 5.0]).swings(6)).wave(Wave::new(1.0, 5.0));
        for tween in [spring, shaken] {
            assert_derivative(tween, |pool, handle, frame| {
                if frame == 30 {
                    pool.set_end(handle, [110.0, 20.0]).unwrap();
                }
            });
        }
    }
}

#[test]
fn a_wave_along_an_even_curve_that_homes_gives_its_derivative() {
    let wave = Wave::new(1.5, 12.0).end_amplitude(30.0);
    assert_derivative(
        arc().constant_speed().ease(Ease::SINE_IN_OUT).wave(wave),
        |pool, handle, frame| match frame {
            300 => drop(pool.set_end(handle, [40.0, 150.0])),
            700 => drop(pool.set_rate(handle, -2.0)),
            _ => {}
        },
    );
}

#[test]
fn a_tween_that_ends_on_an_anchor_moves_with_it() {
    let mut pool = Tweens::<Vec2>::new();
    let player = pool.add_anchor([100.0, 0.0]).unwrap();
    let item = pool.spawn(Tween::line([0.0, 0.0], [0.0, 0.0]).end_on(player)).unwrap();
    pool.move_anchor(player, [100.0, 20.0]).unwrap();
    step(&mut pool, 0.25);
    // It is at t (100, 80 t).
    assert_eq!(pool.velocity(item), Some(Vec2::new(100.0, 40.0)));
}

#[test]
fn a_track_gives_the_slope_of_its_curve_on_the_side_that_it_is_heading() {
    let keys =
        [(0.0, 0.0), (1.0, 10.0), (3.0, 4.0)].map(|(time, value)| Keyframe::linear(time, value));
    let curve = Curve::through(&keys).build().unwrap();
    let (mut pool, handle) = pool_of(Tween::track(&curve).endless(Repeat::PingPong));
    for expected in [10.0, -3.0, -3.0, 3.0, 3.0] {
        assert_near(pool.velocity(handle).unwrap(), expected, 1e-5);
        step(&mut pool, 1.0);
    }
}

#[test]
fn a_smoothed_tween_gives_that_of_its_shown_value() {
    assert_derivative(arc().delay(0.2).smooth(Smoothing::half_life(0.1)), |_, _, _| {});
    let (mut pool, handle) = pool_of(percent().smooth(Smoothing::half_life(0.25)));
    step(&mut pool, 0.5);
    assert_near(pool.velocity(handle).unwrap(), 75.0, 1e-3);
    let mut later = Vec::<f32>::new();
    pool.sample().at(1.0).velocities(&mut later).write().unwrap();
    assert_eq!(later, [0.0]);
}

#[test]
fn followers_in_lanes_give_their_derivatives() {
    let flat =
        Path::bezier(&[[0.0, 0.0], [60.0, 10.0], [70.0, 60.0], [10.0, 70.0]]).build().unwrap();
    let lane = Follower::new(&flat).duration(1.0).offset(9.0).rotate(1.0).scale(1.5);
    assert_derivative(lane.clone().ease(Ease::BACK_OUT).endless(Repeat::PingPong), |_, _, _| {});
    assert_derivative(lane.backwards(), |pool, handle, frame| {
        if frame == 100 {
            pool.slow(handle, 0.5, 0.5).unwrap();
        }
    });

    let corners = [[0.0, 0.0, 0.0], [60.0, 30.0, 0.0], [60.0, -10.0, 60.0], [0.0, 40.0, 50.0]];
    let knot = Path::catmull_rom(&corners).closed().build().unwrap();
    let lane = Follower::new(&knot).speed(40.0).offset(5.0).rotate(Quat::from_rotation_x(0.7));
    assert_derivative(lane, |_, _, _| {});
}

#[test]
fn shots_give_their_derivatives() {
    let shot = Shot::<Vec2>::new().speed(60.0).turn(1.0).wave(1.5, 8.0).gravity([0.0, -30.0]);
    assert_derivative(shot.delay(0.2), |pool, handle, frame| match frame {
        400 => drop(pool.set_rate(handle, 0.5)),
        800 => drop(pool.pause(handle)),
        _ => {}
    });
}

#[test]
fn an_interpolation_speed_gives_that_of_its_step() {
    for speed in [5.0, 20.0, 60.0, 200.0] {
        let line = Tween::line(0.0, 1000.0).duration(10.0);
        let (mut pool, handle) = pool_of(line.smooth(Smoothing::interp_speed(speed)));
        (0..180).for_each(|_| drop(step(&mut pool, 1.0 / 60.0)));
        assert_near(pool.velocity(handle).unwrap(), 100.0, 0.01);
        for offset in [-0.01, 1.0 / 60.0] {
            let mut then = Vec::<f32>::new();
            pool.sample().at(offset).velocities(&mut then).write().unwrap();
            assert_near(then[0], 100.0, 0.01);
        }
        pool.pause(handle);
        assert_eq!(pool.velocity(handle), Some(0.0));
    }
}

#[test]
fn a_loop_that_is_reversed_on_its_seam_has_the_slope_inside_its_lap() {
    let jumps_at_once = percent().ease("linear(0, 0.5 0%, 1)".parse().unwrap());
    let (mut pool, handle) = pool_of(jumps_at_once.endless(Repeat::Accumulate));
    step(&mut pool, 1.0);
    pool.set_rate(handle, -1.0).unwrap();
    assert_near(pool.velocity(handle).unwrap(), -50.0, 1e-3);
}

#[test]
fn a_wave_that_homing_holds_at_its_amplitude_gives_its_derivative_at_the_next_homing() {
    let flight = Tween::line([0.0, 0.0], [100.0, 0.0]).duration(4.0).wave(Wave::new(6.0, 10.0));
    let (mut pool, handle) = pool_of(flight);
    for frame in 0..120 {
        step(&mut pool, 1.0 / 60.0);
        pool.set_end(handle, Vec2::from_angle(frame as f32 / 10.0) * 100.0).unwrap();
        let ahead = pool.predict(handle, 1e-4).unwrap().unwrap() - pool.value(handle).unwrap();
        let velocity = pool.velocity(handle).unwrap();
        assert!(velocity.distance(ahead / 1e-4) < 2.0, "{velocity} and {ahead} in frame {frame}");
    }
}
