//! Numbers at the edges of what is accepted give finite output, whatever the order of calls.

use fastrand::Rng;
use tweenswarm::{
    AtEnd, Ease, EaseMode, Follow, Handle, Motion, Path, Pool, Repeat, Tween, Vec3, Wave,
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
                4 => drop(pools.all(|pool| pool.set_speed(handle, x))),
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
                    progress.elapsed().is_finite() && pool.speed(row.handle).unwrap().is_finite()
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
        let follow = Follow::new(rng.choice(&paths).unwrap())
            .ease(ease(rng))
            .start_at(number(rng))
            .delay(number(rng).min(7.0));
        let follow = if rng.bool() { follow.speed(size(rng)) } else { follow.duration(size(rng)) };
        let follow = if rng.bool() {
            follow.offset(number(rng)).scale(size(rng)).translation(point(rng))
        } else {
            follow
        };
        let follow =
            if rng.bool() { follow.report_start().report_laps().report_marks() } else { follow };
        follow
            .at_end(rng.choice([AtEnd::Finish, AtEnd::Hold, AtEnd::Loop, AtEnd::TurnBack]).unwrap())
    };
    shake(make, |pool, handle, rng| {
        let done = match rng.u8(..3) {
            0 => pool.knock_back(handle, number(rng)),
            1 => pool.set_distance(handle, number(rng)),
            _ => pool.set_path(handle, rng.choice(&paths).unwrap(), number(rng)),
        };
        assert!(
            [pool.distance(handle), pool.remaining(handle)]
                .into_iter()
                .flatten()
                .all(f32::is_finite)
        );
        assert!(pool.rotation(handle).is_none_or(|rotation| rotation.is_normalized()));
        done.unwrap()
    });
}

#[test]
fn waves_constant_speed_and_homing_stay_finite() {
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
