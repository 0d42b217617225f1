//! Numbers at the edges of what is accepted give finite output, whatever the order of calls.

use fastrand::Rng;
use tweenswarm::limits::MAX_SWINGS;
use tweenswarm::{
    Blend, Curve, Ease, EaseMode, Effect, Follower, Handle, Keyframe, Motion, Path, Pool, Quat,
    Repeat, Smoothing, Transform, Tween, Value, Vec3, Wave,
};

use crate::backends::Backends;

fn size(rng: &mut Rng) -> f32 {
    [0.0, 1e-44, 1e-30, 1e-12, 2e-6, 0.3, 1.0, 7.0, 1e3, 1e6, 1e9, 1e18][rng.usize(..12)]
}

fn number(rng: &mut Rng) -> f32 {
    size(rng) * if rng.bool() { 1.0 } else { -1.0 }
}

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| number(rng)))
}

fn ease(rng: &mut Rng) -> Ease {
    let eases = [
        Ease::LINEAR,
        Ease::CONSTANT,
        Ease::back(EaseMode::InOut, 1e3).unwrap(),
        Ease::BOUNCE_IN,
        "steps(3, start)".parse().unwrap(),
        Ease::spring(size(rng).clamp(1e-3, 1e4), number(rng).clamp(-0.999, 0.999)).unwrap(),
    ];
    rng.choice(eases).unwrap()
}

/// Refused calls are part of the exercise, so results are only compared between backends.
fn shake<M: Motion<Value = Vec3>>(
    make: impl Fn(&mut Rng) -> M,
    steer: impl Fn(&mut Pool<M>, Handle, &mut Rng) -> bool,
) {
    for seed in 0..400 {
        let (mut pools, mut handles, mut rng) =
            (Backends::<M>::new(), vec![Handle::NULL], Rng::with_seed(seed));
        for _ in 0..40 {
            let (handle, op, x, seed) = (
                handles[handles.len() - 1 - rng.usize(..handles.len().min(2))],
                rng.u8(..10),
                number(&mut rng),
                rng.u64(..),
            );
            match op {
                0 | 1 => handles
                    .extend(pools.all(|pool| pool.spawn(make(&mut Rng::with_seed(seed))).ok())),
                2 | 3 => {
                    let events = pools.all(|pool| {
                        let mut events = Vec::new();
                        pool.step(x.abs(), &mut events).map_or(Vec::new(), |()| events)
                    });
                    assert!(events.iter().all(|event| event.value().is_finite() && event.left_over().is_finite()), "{events:?}");
                }
                4 => drop(pools.all(|pool| pool.set_rate(handle, x))),
                5 => drop(pools.all(|pool| pool.seek(handle, x))),
                _ => drop(pools.all(|pool| steer(pool, handle, &mut Rng::with_seed(seed)))),
            }
            for row in pools.rows() {
                assert!(
                    row.value.is_finite() && row.direction.is_normalized(),
                    "{} {}",
                    row.value,
                    row.direction
                );
                let (pool, progress) = (pools.first(), pools.first().progress(row.handle).unwrap());
                assert!(
                    progress.elapsed().is_finite() && pool.rate(row.handle).unwrap().is_finite()
                );
            }
        }
    }
}

#[test]
fn followers_stay_finite() {
    let mut rng = Rng::with_seed(1);
    let paths: Vec<Path<Vec3>> = (0..60)
        .map(|_| {
            let scale = size(&mut rng);
            let points = [(); 4].map(|()| {
                if rng.u8(..8) == 0 {
                    point(&mut rng)
                } else {
                    crate::point::<Vec3>(&mut rng) / 101.0 * scale
                }
            });
            let builder =
                [Path::polyline, Path::catmull_rom, Path::bezier][rng.usize(..3)](&points);
            let path = if rng.bool() { builder.closed() } else { builder }.build().unwrap();
            path.with_marks(&[0.0, path.length() / 3.0, path.length()]).unwrap()
        })
        .collect();
    let make = |rng: &mut Rng| {
        let follow = Follower::new(rng.choice(&paths).unwrap())
            .ease(ease(rng))
            .start_at(number(rng))
            .delay(number(rng).min(7.0));
        let follow = if rng.bool() { follow.speed(size(rng)) } else { follow.duration(size(rng)) };
        let follow = if rng.bool() {
            follow.offset(number(rng)).scale(size(rng)).translate(point(rng))
        } else {
            follow
        };
        let follow =
            if rng.bool() { follow.report_start().report_laps().report_marks() } else { follow };
        let repeat = if rng.bool() { Repeat::Restart } else { Repeat::PingPong };
        let follow =
            match rng.choice([Some(1), Some(1), Some(2), Some(u32::MAX), None, None]).unwrap() {
                Some(laps) => follow.laps(laps, repeat),
                None => follow.endless(repeat),
            };
        if rng.u8(..3) == 0 { follow.hold() } else { follow }
    };
    shake(make, |pool, handle, rng| {
        let done = match rng.u8(..4) {
            3 => pool.set_speed(handle, number(rng)),
            0 => pool.knock_back(handle, number(rng)),
            1 => pool.set_distance(handle, number(rng)),
            _ => pool.set_path(handle, rng.choice(&paths).unwrap(), number(rng)),
        };
        assert!(
            [pool.distance(handle), pool.remaining(handle), pool.speed(handle)]
                .into_iter()
                .flatten()
                .all(f32::is_finite)
        );
        assert!(pool.rotation(handle).is_none_or(|rotation| rotation.is_normalized()));
        done.unwrap()
    });
}

#[test]
fn waves_effects_constant_speed_and_homing_stay_finite() {
    let make = |rng: &mut Rng| {
        let tween = Tween::cubic(point(rng), point(rng), point(rng), point(rng))
            .ease(ease(rng))
            .duration(size(rng));
        let tween = if rng.bool() { tween.constant_speed() } else { tween };
        let tween = if rng.bool() {
            tween.wave(Wave::new(size(rng), number(rng)).phase(number(rng)))
        } else {
            tween
        };
        let (strength, swings) = (point(rng), rng.choice([1, 7, MAX_SWINGS]).unwrap());
        let effects = [Effect::shake(strength), Effect::punch(strength), Effect::jump(strength)];
        let effect = rng.choice(effects).unwrap().swings(swings);
        let tween = if rng.bool() { tween.effect(effect) } else { tween };
        if rng.bool() {
            tween.endless(rng.choice([Repeat::Accumulate, Repeat::PingPong]).unwrap())
        } else {
            tween
        }
    };
    shake(make, |pool, handle, rng| {
        if rng.u8(..4) == 0 {
            pool.retarget(handle, point(rng), size(rng))
        } else {
            pool.set_end(handle, point(rng))
        }
        .is_ok()
    });
}

/// As [`shake`], for values that need not have a direction.
fn shake_values<V: Value>(
    make: impl Fn(&mut Rng) -> Tween<V>,
    value: impl Fn(&mut Rng) -> V,
    is_sound: impl Fn(V) -> bool,
) {
    for seed in 0..500 {
        let (mut pools, mut handle, mut rng) =
            (Backends::<Tween<V>>::new(), Handle::NULL, Rng::with_seed(seed));
        for _ in 0..30 {
            let (x, to) = (number(&mut rng), value(&mut rng));
            let smoothing = rng
                .choice([
                    Smoothing::interp_speed(number(&mut rng.clone())),
                    Smoothing::half_life(x.abs()),
                ])
                .unwrap();
            let smoothing = if rng.bool() { smoothing.settle(size(&mut rng)) } else { smoothing };
            let tween = make(&mut rng).smooth(smoothing).shown_from(to);
            let tween = if rng.bool() { tween.duration(size(&mut rng)) } else { tween };
            let tween = if rng.bool() {
                tween.endless(rng.choice([Repeat::Accumulate, Repeat::PingPongSwapped]).unwrap())
            } else {
                tween
            };
            match rng.u8(..11) {
                0..3 => handle = pools.all(|pool| pool.spawn(tween.clone())).unwrap_or(handle),
                3..6 => {
                    let events = pools.all(|pool| crate::step(pool, x.abs().min(1e7)));
                    assert!(events.iter().all(|event| is_sound(event.value())), "{events:?}");
                }
                6 => drop(pools.all(|pool| pool.set_rate(handle, x))),
                7 => drop(pools.all(|pool| pool.set_end(handle, to))),
                8 => drop(pools.all(|pool| pool.retarget(handle, to, x))),
                9 => drop(pools.all(|pool| pool.set_curve_time(handle, x))),
                _ => drop(pools.all(|pool| pool.restart(handle))),
            }
            for value in [0.0, x.clamp(-600.0, 600.0)]
                .into_iter()
                .flat_map(|offset| pools.values_at(offset.into()))
            {
                assert!(is_sound(value), "{value:?} with seed {seed}");
            }
            assert!(pools.first().curve_time(handle).is_none_or(f64::is_finite));
        }
    }
}

#[test]
fn transforms_stay_finite_and_of_unit_rotation() {
    let transform = |rng: &mut Rng| {
        Transform::new(
            point(rng),
            Quat::from_vec4(point(rng).extend(1.0).clamp_length_max(1e5)),
            point(rng),
        )
    };
    let make = |rng: &mut Rng| {
        Tween::line(transform(rng), transform(rng))
            .ease(ease(rng))
            .blend(rng.choice([Blend::Slerp, Blend::Nlerp, Blend::DualQuat]).unwrap())
    };
    shake_values(make, transform, |t| t.to_matrix().is_finite() && t.rotation().is_normalized());
}

#[test]
fn tracks_angles_and_thrown_springs_stay_finite() {
    let make = |rng: &mut Rng| {
        let keys = [0.0, 2e-9 + size(rng).min(1e9)]
            .map(|time| Keyframe::cubic(time, number(rng)).tangents(number(rng), number(rng)));
        match (rng.u8(..3), Curve::through(&keys).build()) {
            (0, Ok(curve)) => Tween::track(&curve),
            (1, _) => Tween::radians(number(rng), number(rng)).ease(ease(rng)),
            _ => Tween::line(number(rng), number(rng))
                .ease(Ease::spring(size(rng).clamp(1e-3, 1e4), 0.5).unwrap())
                .spring_velocity(number(rng)),
        }
    };
    shake_values(make, number, f32::is_finite);
}
