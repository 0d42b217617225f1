//! Springs, against a numerical integration of their equation.

use std::f64::consts::TAU;

use proptest::prelude::*;
use tweenswarm::{Ease, Effect, Error, Handle, Quat, Repeat, Tween, Tweens, Vec2, Wave};

use crate::rotations::{about_z, degrees};
use crate::{assert_near, final_value, percent, pool_of, seeded, step};

/// A unit mass, moved by the classic Runge-Kutta method.
struct Mass {
    stiffness: f64,
    damping: f64,
    target: f64,
    /// Position and velocity.
    state: [f64; 2],
}

impl Mass {
    fn step(&mut self, dt: f64) {
        let steps = (dt * (self.stiffness.sqrt() + self.damping) * 20.0).ceil();
        let slope = |[x, v]: [f64; 2]| [v, self.stiffness * (self.target - x) - self.damping * v];
        let (h, mut y) = (dt / steps, self.state);
        for _ in 0..steps as u32 {
            let along = |k: [f64; 2], by: f64| slope([y[0] + k[0] * by, y[1] + k[1] * by]);
            let k1 = slope(y);
            let k2 = along(k1, h / 2.0);
            let k3 = along(k2, h / 2.0);
            let k4 = along(k3, h);
            y = [0, 1].map(|i| y[i] + h / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]));
        }
        self.state = y;
    }
}

/// Throws a spring, moves its target twice, and follows it until it finishes.
fn follow(ease: Ease, stiffness: f64, damping: f64, velocity: f32) {
    let frequency = stiffness.sqrt();
    let velocity = velocity * frequency as f32;
    let mut mass = Mass { stiffness, damping, target: 100.0, state: [0.0, velocity.into()] };
    let dt = (ease.duration().unwrap() / 300.0 * 720_000.0).ceil() / 720_000.0;
    let (mut pool, handle) = pool_of(percent().ease(ease).spring_velocity(velocity));
    for frame in 0..400 {
        assert_near(pool.value(handle).unwrap(), mass.state[0], 1e-3);
        assert_near(pool.spring_velocity(handle).unwrap(), mass.state[1], 1e-3 * frequency);
        if let Some(target) =
            [(7, -30.0), (40, 0.1)].iter().find(|(at, _)| *at == frame).map(|&(_, target)| target)
        {
            pool.set_end(handle, target).unwrap();
            mass.target = target.into();
        }
        mass.step(dt);
        if let [end] = step(&mut pool, dt)[..] {
            assert_eq!(end.value(), 0.1);
            assert!(
                (mass.state[0] - 0.1).abs() < 0.03 && mass.state[1].abs() < 0.03 * frequency,
                "not at rest"
            );
            return;
        }
    }
    panic!("it never came to rest");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_spring_is_where_integration_puts_it(
        frequency in 1..200_u8,
        ratio in prop_oneof![0.03..1.0_f32, Just(1.0), (-9..9_i8).prop_map(|bits| 1.0 + f32::from(bits) * f32::EPSILON), 1.0..12.0_f32],
        velocity in -100.0..100.0_f32,
    ) {
        let (stiffness, damping) = (f32::from(frequency).powi(2), 2.0 * f32::from(frequency) * ratio);
        follow(Ease::damped_spring(stiffness, damping).unwrap(), stiffness.into(), damping.into(), velocity);
    }
}

#[test]
fn duration_and_bounce_are_a_period_and_a_damping_ratio() {
    for (bounce, ratio) in [(0.75, 0.25), (0.0, 1.0), (-0.5, 2.0)] {
        follow(
            Ease::spring(0.5, bounce).unwrap(),
            (TAU / 0.5).powi(2),
            2.0 * ratio * TAU / 0.5,
            0.0,
        );
    }
}

#[test]
fn a_spring_rests_no_later_than_it_needs_to() {
    for bounce in [-0.9, -0.3, 0.0, 0.3, 0.9] {
        let ease = Ease::spring(1.0, bounce).unwrap();
        let left = |from: u16| {
            (from..1000)
                .map(|i| (1.0 - ease.sample(f32::from(i) / 1000.0)).abs())
                .fold(0.0, f32::max)
        };
        assert!(left(999) <= 1.1e-4 && left(750) > 1e-4, "{bounce}");
    }
}

#[test]
fn a_rotation_keeps_its_angular_velocity() {
    let (mut pool, handle) =
        pool_of(Tween::line(Quat::IDENTITY, about_z(120.0)).ease(Ease::spring(1.0, 0.2).unwrap()));
    step(&mut pool, 0.2);
    let soon = |pool: &Tweens<Quat>| {
        [0.0, 0.001].map(|ahead| degrees(pool.predict(handle, ahead).unwrap().unwrap()))
    };
    let before = soon(&pool);
    pool.set_end(handle, about_z(-40.0)).unwrap();
    let after = soon(&pool);
    assert_eq!(before[0], after[0]);
    assert!(before[1] - before[0] > 0.25);
    assert_near(after[1], before[1].into(), 0.005);
    assert!(final_value(&step(&mut pool, 9.0)).abs_diff_eq(about_z(-40.0), 0.0));
}

#[test]
fn retargeting_keeps_the_velocity_at_any_speed_lap_or_duration() {
    let spring = Tween::quadratic([0.0, 0.0], [9.0, 40.0], [50.0, 0.0])
        .ease(Ease::spring(0.5, 0.4).unwrap())
        .duration(1.0);
    for (repeat, time, speed) in [
        (Repeat::Restart, 0.1, 2.0),
        (Repeat::PingPong, 1.9, 1.0),
        (Repeat::PingPongSwapped, 1.1, -0.5),
    ] {
        let (mut pool, handle) =
            pool_of(spring.clone().spring_velocity([30.0, 0.0]).endless(repeat));
        step(&mut pool, time);
        pool.set_rate(handle, speed).unwrap();
        let (place, velocity) =
            (pool.value(handle).unwrap(), pool.spring_velocity(handle).unwrap());
        let moved = (pool.predict(handle, 0.0005).unwrap().unwrap() - place) / 0.0005;
        assert!(moved.distance(velocity) < 0.03 * velocity.length(), "{moved} {velocity}");
        pool.pause(handle);
        assert_eq!(pool.spring_velocity(handle), Some(Vec2::ZERO));
        pool.retarget(handle, [-20.0, 5.0], 3.0).unwrap();
        pool.resume(handle);
        assert_eq!(pool.value(handle), Some(place));
        assert!(
            pool.spring_velocity(handle).unwrap().distance(velocity) < 1e-4 * velocity.length()
        );
    }
}

#[test]
fn a_spring_that_is_given_the_same_target_every_frame_still_finishes() {
    let (mut pool, handle) = pool_of(percent().ease(Ease::spring(0.3, 0.0).unwrap()));
    let frames = (0..99)
        .take_while(|_| pool.set_end(handle, 7.0).unwrap() && step(&mut pool, 0.1).is_empty());
    assert_eq!(frames.count(), 5);
}

#[test]
fn what_would_never_rest_or_is_no_spring_is_refused() {
    let eases = [
        Ease::damped_spring(100.0, 0.0),
        Ease::damped_spring(0.0, 1.0),
        Ease::damped_spring(1.0, f32::NAN),
        Ease::spring(0.5, 1.0),
        Ease::spring(0.0, 0.0),
    ];
    assert!(eases.iter().all(|ease| matches!(ease, Err(Error::OutOfRange { .. }))));
    let (mut pool, plain) = pool_of(percent());
    assert!(matches!(pool.spawn(percent().spring_velocity(1.0)), Err(Error::Incompatible { .. })));
    assert_eq!(pool.spring_velocity(plain), None);
}

#[test]
fn a_bezier_spring_whose_target_wobbles_flies_the_same_at_any_frame_rate() {
    let fly = |frames: u16| {
        let bent = Tween::quadratic([0.0, 0.0], [50.0, 100.0], [100.0, 0.0]);
        let (mut pool, handle) = pool_of(bent.ease(Ease::spring(0.5, 0.0).unwrap()));
        step(&mut pool, 0.05);
        for frame in 0..frames {
            pool.set_end(handle, [100.001 + f32::from(frame % 2) * 0.001, 0.0]).unwrap();
            step(&mut pool, 0.2 / f64::from(frames));
        }
        pool.value(handle).unwrap()
    };
    assert!(fly(1).distance(fly(48)) < 0.02, "{} {}", fly(1), fly(48));
}

/// The distance from a target that moves 1 a second, in each frame of a chase.
fn chase(tween: Tween<Vec2>, home: fn(&mut Tweens<Vec2>, Handle, Vec2)) -> Vec<f32> {
    let (mut pool, handle) = pool_of(tween.hold());
    let frame = |frame: u16| {
        let target = Vec2::new(100.0 + f32::from(frame) / 60.0, 0.0);
        home(&mut pool, handle, target);
        step(&mut pool, 1.0 / 60.0);
        pool.value(handle).unwrap().distance(target)
    };
    (1..1200).map(frame).collect()
}

#[test]
fn a_wave_or_an_effect_does_not_add_up_when_it_is_homed_in_every_frame() {
    let line = Tween::line([0.0, 0.0], [100.0, 0.0]);
    let (spring, wave) =
        (line.clone().ease(Ease::spring(0.5, 0.3).unwrap()), Wave::new(10.0, 50.0));
    for tween in [spring.clone().wave(wave), spring.effect(Effect::punch([0.0, 50.0]))] {
        let gaps = chase(tween, |pool, handle, to| drop(pool.set_end(handle, to)));
        assert!(gaps[60..].iter().all(|&gap| gap <= 50.0), "{gaps:?}");
        assert!(gaps[900..].iter().all(|&gap| gap < 0.2), "{gaps:?}");
    }
    // The curve itself stays 1 behind.
    let gaps = chase(line.wave(wave), |pool, handle, to| drop(pool.retarget(handle, to, 1.0)));
    assert!(gaps[900..].iter().all(|&gap| gap <= 50.02), "{gaps:?}");
}

#[test]
fn a_spring_that_is_sent_far_has_its_whole_wave_again() {
    let spring = Tween::line([0.0, 0.0], [100.0, 0.0]).ease(Ease::spring(0.5, 0.0).unwrap());
    let (mut pool, handle) = pool_of(spring.wave(Wave::new(0.5, 50.0)));
    step(&mut pool, 0.8);
    pool.set_end(handle, [200.0, 0.0]).unwrap();
    let heights = (0..400).map(|ms| pool.predict(handle, f64::from(ms) / 1e3).unwrap().unwrap().y);
    assert_near(heights.fold(0.0, f32::max), 50.0, 0.01);
}

#[test]
fn a_rotation_that_is_thrown_hard_keeps_its_velocity() {
    let spring = Tween::line(Quat::IDENTITY, about_z(170.0)).ease(Ease::spring(0.2, 0.5).unwrap());
    let (mut pool, handle) = pool_of(spring.clone());
    let mut model = tweenswarm::reference::Tween::new(&spring).unwrap();
    // The first retarget slackens the spring, whose velocity is then far more than its pull would give it.
    for (to, dt) in [
        (Quat::from_rotation_x(1.0), 0.02),
        (Quat::from_rotation_y(1.0), 0.002),
        (Quat::IDENTITY, 0.02),
    ] {
        step(&mut pool, dt);
        model.playhead.step(dt).unwrap();
        for (got, expected) in
            crate::numbers(pool.value(handle).unwrap()).into_iter().zip(model.value())
        {
            assert_near(got, expected, 2e-4);
        }
        pool.retarget(handle, to, 10.0).unwrap();
        model.retarget(to, 10.0).unwrap();
    }
}
