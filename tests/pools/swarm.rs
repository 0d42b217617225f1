//! Waves, constant speed and homing.

use std::f32::consts::{FRAC_PI_2, TAU};

use tweenswarm::{Ease, Repeat, Tween, Vec2, Vec3, Wave, reference};

use crate::backends::Backends;
use crate::paths::in_space;
use crate::{assert_near, final_value, point, pool_of, step, value_after};

#[test]
fn a_wave_swings_left_first_with_a_changing_amplitude() {
    let shot = Tween::line([0.0, 0.0], [1200.0, 0.0]);
    let crests = |wave| {
        [1.0, 3.0, 11.0]
            .map(|twelfths| value_after(shot.clone().wave(wave), twelfths / 12.0).y.round())
    };
    assert_eq!(crests(Wave::new(3.0, 150.0)), [150.0, -150.0, -150.0]);
    assert_eq!(crests(Wave::new(3.0, 350.0).end_amplitude(50.0)), [325.0, -275.0, -75.0]);
    assert_eq!(
        value_after(shot.clone().wave(Wave::new(3.0, 150.0).phase(FRAC_PI_2)), 0.0),
        Vec2::new(0.0, 150.0)
    );
    for cycles in [3.0, 2.5] {
        assert_eq!(
            final_value(&step(&mut pool_of(shot.clone().wave(Wave::new(cycles, 150.0))).0, 1.0)),
            Vec2::new(1200.0, 0.0)
        );
    }
}

#[test]
fn a_wave_is_perpendicular_to_any_line() {
    let wave = Wave::new(0.5, 10.0);
    for to in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y, Vec2::ZERO] {
        assert_eq!(
            value_after(Tween::line(-to, to).wave(wave), 0.5),
            to.normalize_or(Vec2::X).perp() * 10.0
        );
    }
    for to in
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::new(1e-5, 0.0, 1.0), Vec3::ONE, Vec3::ZERO]
    {
        for axis in [Vec3::X, Vec3::Y * 7.0, Vec3::Z] {
            let swing = value_after(Tween::line(-to, to).wave(wave.axis(axis)), 0.5);
            assert_near(swing.length(), 10.0, 1e-5);
            assert_near(swing.dot(to), 0.0, 1e-5);
            assert_near(swing.dot(axis), 0.0, 1e-3);
        }
    }
    for bad in [
        Wave::new(-1.0, 1.0),
        Wave::new(1.0, f32::NAN),
        wave.phase(f32::INFINITY),
        wave.axis(Vec3::ZERO),
    ] {
        assert!(
            tweenswarm::Tweens::new().spawn(Tween::line(Vec3::ZERO, Vec3::X).wave(bad)).is_err()
        );
    }
}

/// The largest distance from where a constant speed would have it, as a share of the length.
fn unevenness(points: &[Vec3]) -> f64 {
    let tween = match *points {
        [a, b, c] => Tween::quadratic(a, b, c),
        _ => Tween::cubic(points[0], points[1], points[2], points[3]),
    };
    let truth = reference::Path::new(&tweenswarm::Path::bezier(points)).unwrap();
    let (pool, handle) = pool_of(tween.constant_speed());
    assert_eq!(
        [0.0, 1.0].map(|at| pool.predict(handle, at).unwrap().unwrap()),
        [points[0], points[points.len() - 1]]
    );
    let error = |at: f64| {
        in_space(pool.predict(handle, at).unwrap().unwrap())
            .distance(truth.pose(at * truth.length()).position)
    };
    (0..=200).map(|i| error(f64::from(i) / 200.0)).fold(0.0, f64::max) / truth.length()
}

#[test]
fn constant_speed_is_as_even_as_stated() {
    let targets = [
        Vec3::new(1100.0, 250.0, -60.0),
        Vec3::new(1350.0, -10.0, 0.0),
        Vec3::new(1000.0, -260.0, 80.0),
    ];
    let bends = (0..40)
        .map(|i| Vec2::from_angle(i as f32 / 40.0 * TAU) * 500.0)
        .map(|at| Vec3::new(300.0, at.x, at.y));
    let swarm = bends
        .flat_map(|bend| targets.map(|target| unevenness(&[Vec3::ZERO, bend, target])))
        .fold(0.0, f64::max);

    let (mut rng, mut mild, mut sharp) = (fastrand::Rng::with_seed(9), 0.0_f64, 0.0_f64);
    for round in 0..1500 {
        let mut points: Vec<Vec3> = (0..3 + round % 2)
            .map(|_| {
                point::<Vec3>(&mut rng) * [Vec3::ONE, Vec3::new(1.0, 1.0, 0.0), Vec3::X][round % 3]
            })
            .collect();
        if round % 7 == 0 {
            points[1] = points[0];
        }
        let legs: Vec<Vec3> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let speed = |u: f32| {
            legs[0]
                .lerp(legs[1], u)
                .lerp(legs[legs.len() - 2].lerp(legs[legs.len() - 1], u), u)
                .length()
        };
        let speeds = || (0..=100).map(|i| speed(i as f32 / 100.0));
        let worst = if speeds().fold(0.0, f32::max) <= 2.0 * speeds().fold(f32::MAX, f32::min) {
            &mut mild
        } else {
            &mut sharp
        };
        *worst = worst.max(unevenness(&points));
    }
    println!("largest unevenness: swarm {swarm:.4}, mild {mild:.4}, sharp {sharp:.4}");
    assert!(swarm <= 0.005 && mild <= 0.005 && sharp <= 0.04);
    assert_eq!(value_after(Tween::cubic(2.0, 2.0, 2.0, 2.0).constant_speed(), 0.3), 2.0);
}

#[test]
fn constant_speed_with_waves_and_homing_follows_the_reference_on_every_backend() {
    let (mut rng, mut pools, mut models) =
        (fastrand::Rng::with_seed(10), Backends::new(), std::collections::HashMap::new());
    for i in 0..300 {
        let [b, c] = [300.0, 700.0].map(|x| point::<Vec3>(&mut rng) + Vec3::X * x);
        let tween = Tween::cubic(Vec3::ZERO, b, c, Vec3::X * 1000.0)
            .constant_speed()
            .laps(2, Repeat::PingPong);
        let tween =
            if i % 2 == 0 { tween.wave(Wave::new(2.0, 30.0)).ease(Ease::SINE_IN) } else { tween };
        models.insert(
            pools.all(|pool| pool.spawn(tween.clone()).unwrap()),
            reference::Tween::new(&tween).unwrap(),
        );
    }
    for round in 0..6 {
        pools.all(|pool| step(pool, 0.3));
        for row in pools.rows() {
            let model = models.get_mut(&row.handle).unwrap();
            model.playhead.step(0.3).unwrap();
            let direction = model.direction_at(model.playhead.phase());
            (0..3).for_each(|axis| assert_near(row.value[axis], model.value()[axis], 1.0));
            (0..3).for_each(|axis| assert_near(row.direction[axis], direction[axis], 0.01));
            if round == 1 {
                let to = point::<Vec3>(&mut rng) + Vec3::X * 1000.0;
                pools.all(|pool| pool.set_end(row.handle, to).unwrap());
                model.set_end(to).unwrap();
            }
        }
    }
}

#[test]
fn homing_every_frame_never_jumps_and_lands_on_time() {
    let [a, b, c, d] = [[0.0, 0.0], [300.0, 500.0], [600.0, -200.0], [1000.0, 0.0]];
    let curves = [
        Tween::line(a, d),
        Tween::quadratic(a, b, d).constant_speed(),
        Tween::cubic(a, b, c, d).wave(Wave::new(3.0, 50.0)),
    ];
    for curve in curves {
        for ease in [Ease::LINEAR, Ease::QUINT_OUT, Ease::ELASTIC_OUT, Ease::BACK_IN_OUT] {
            let (mut pool, handle) = pool_of(curve.clone().ease(ease));
            let (mut events, mut target) = (Vec::new(), Vec2::from(d));
            for _ in 0..60 {
                let before = pool.value(handle).unwrap();
                target += Vec2::new(-3.1, 7.3);
                assert_eq!(pool.set_end_batch(&[tweenswarm::Handle::NULL, handle], target), Ok(1));
                assert!(
                    pool.value(handle).unwrap().abs_diff_eq(before, 1e-3)
                        && before.length() < 6000.0
                );
                events = step(&mut pool, 1.0 / 60.0);
            }
            assert_eq!(final_value(&events), target);
        }
    }
}

#[test]
fn a_homing_line_flies_straight_at_its_new_end() {
    let (mut pool, handle) =
        pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).laps(2, Repeat::Restart));
    step(&mut pool, 0.5);
    assert!(pool.set_end(handle, Vec2::NAN).is_err());
    pool.set_end(handle, [50.0, 80.0]).unwrap();
    step(&mut pool, 0.25);
    assert_eq!(
        (pool.value(handle), pool.direction(handle)),
        (Some(Vec2::new(50.0, 40.0)), Some(Vec2::Y))
    );
    step(&mut pool, 0.75);
    assert_eq!(pool.value(handle), Some(Vec2::new(25.0, 40.0)));
}

#[test]
fn a_wave_swings_across_the_homed_course() {
    let (mut pool, handle) =
        pool_of(Tween::line([0.0, 0.0], [1000.0, 0.0]).wave(Wave::new(3.0, 150.0)));
    step(&mut pool, 0.5);
    pool.set_end(handle, [500.0, 600.0]).unwrap();
    step(&mut pool, 1.0 / 12.0);
    assert!(pool.value(handle).unwrap().abs_diff_eq(Vec2::new(650.0, 100.0), 1e-2));
}

#[test]
fn one_that_is_homed_at_its_end_plays_back_from_the_new_end() {
    let (mut pool, handle) = pool_of(Tween::line(0.0, 100.0).delay(-1.0));
    pool.set_end(handle, 200.0).unwrap();
    pool.set_rate(handle, -1.0).unwrap();
    step(&mut pool, 0.25);
    assert_eq!(pool.value(handle), Some(150.0));
}

#[test]
fn homing_many_at_once_gives_the_bits_of_homing_each_and_leaves_the_rest_alone() {
    let (mut rng, mut pools) = (fastrand::Rng::with_seed(11), Backends::new());
    for _ in 0..1500 {
        let [a, b, c, d] = [(); 4].map(|()| point::<Vec2>(&mut rng));
        let tween = match rng.u8(..5) {
            0 => Tween::line(a, d).ease(Ease::spring(2.0, 0.3).unwrap()),
            1 => Tween::cubic(a, b, c, d).wave(Wave::new(2.0, 9.0)).constant_speed(),
            2 => Tween::line(a, d).duration(0.3).endless(Repeat::PingPong),
            _ => Tween::quadratic(a, b, d).delay(rng.f64() - 0.5).hold(),
        };
        pools.all(|pool| pool.spawn(tween.clone()).unwrap());
    }
    let (mut singly, untouched) = (pools.first().clone(), pools.first().clone());
    let mut handles = pools.handles();
    rng.shuffle(&mut handles);
    let (left_alone, homed) = handles.split_at(300);
    for round in 1..=3 {
        let (some, to) = (&homed[..homed.len() / round], point::<Vec2>(&mut rng));
        assert_eq!(pools.all(|pool| pool.set_end_batch(some, to)), Ok(some.len()));
        some.iter().for_each(|&handle| assert_eq!(singly.set_end(handle, to), Ok(true)));
        pools.all(|pool| step(pool, 0.25).len());
        step(&mut singly, 0.25);
        assert!(pools.rows().iter().all(|row| singly.value(row.handle) == Some(row.value)));
    }
    for &handle in left_alone {
        assert_eq!(Ok(pools.first().value(handle)), untouched.predict(handle, 0.75));
    }
}
