//! A frame of rotations, curves, transforms and springs, beside the loops that a host would write.
//!
//! Both sides advance time, look for the end and write every value to a packed buffer.

mod harness;

use std::hint::black_box;

use criterion::Criterion;
use fastrand::Rng;
use harness::{compare, on_threads};
use tweenswarm::glam::Mat4;
use tweenswarm::{
    Blend, ColorSpace, Curve, Ease, Keyframe, Quat, Smoothing, Transform, Tween, Tweens, Value,
    Vec3, Vec4,
};

const COUNT: usize = 100_000;
const DURATION: f32 = 600.0;
/// So short that nothing finishes while it is measured.
const DT: f32 = 1e-4;

fn pool<V: Value>(mut make: impl FnMut(&mut Rng) -> Tween<V>) -> Tweens<V> {
    let (mut pool, mut rng) = (Tweens::new(), Rng::with_seed(1));
    for _ in 0..COUNT {
        pool.spawn(make(&mut rng).duration(DURATION).delay(-head_start(&mut rng))).unwrap();
    }
    pool
}

fn head_start(rng: &mut Rng) -> f32 {
    0.99 * DURATION * rng.f32()
}

fn frames<V: Value>(mut pool: Tweens<V>) -> impl FnMut() {
    let (mut events, mut values) = (Vec::new(), vec![V::zeroed(); COUNT]);
    move || {
        pool.step(DT, &mut events).unwrap();
        assert_eq!(pool.write_values(black_box(&mut values)), Ok(COUNT));
    }
}

/// A `Vec` of entities, each with its elapsed time, its duration and whatever `make` gives it.
fn plain_loop<E, V: Value>(
    mut make: impl FnMut(&mut Rng) -> E,
    value: impl Fn(&E, f32) -> V,
) -> impl FnMut() {
    let mut rng = Rng::with_seed(1);
    let mut entities: Vec<_> =
        (0..COUNT).map(|_| (make(&mut rng), head_start(&mut rng), DURATION)).collect();
    let mut values = vec![V::zeroed(); COUNT];
    move || {
        let mut finished = 0;
        for ((entity, elapsed, duration), out) in entities.iter_mut().zip(black_box(&mut values)) {
            *elapsed += DT;
            finished += usize::from(*elapsed >= *duration);
            *out = value(entity, *elapsed / *duration);
        }
        assert_eq!(finished, 0);
    }
}

fn rotations(rng: &mut Rng) -> [Quat; 2] {
    [(); 2].map(|()| Quat::from_array([(); 4].map(|()| rng.f32() - 0.5)).normalize())
}

fn transform(rng: &mut Rng) -> Transform {
    let point = Vec3::new(rng.f32(), rng.f32(), rng.f32());
    Transform::new(point * 100.0, rotations(rng)[0], point + 1.0)
}

/// Time, value, in tangent and out tangent.
type Key = [f32; 4];

/// Eight unevenly spaced keys from time 0 to 1.
fn keys(rng: &mut Rng) -> Vec<Key> {
    let time = |key: u8, rng: &mut Rng| {
        (f32::from(key) + if key.is_multiple_of(7) { 0.0 } else { 0.8 * (rng.f32() - 0.5) }) / 7.0
    };
    (0..8).map(|key| [time(key, rng), rng.f32(), rng.f32(), rng.f32()]).collect()
}

fn hermite(keys: &[Key], time: f32) -> f32 {
    let right = keys.partition_point(|key| key[0] <= time).clamp(1, keys.len() - 1);
    let ([start, a, _, leaving], [end, b, arriving, _]) = (keys[right - 1], keys[right]);
    let (width, u) = (end - start, (time - start) / (end - start));
    let v = 1.0 - u;
    (1.0 + 2.0 * u) * v * v * a
        + (3.0 - 2.0 * u) * u * u * b
        + width * u * v * (v * leaving - u * arriving)
}

fn curves(c: &mut Criterion) {
    for (name, count) in [("one_curve", 1), ("1000_curves", 1000), ("10000_curves", 10_000)] {
        let mut rng = Rng::with_seed(2);
        let all: Vec<Vec<Key>> = (0..count).map(|_| keys(&mut rng)).collect();
        let curve = |keys: &Vec<Key>| {
            let frames: Vec<_> = keys
                .iter()
                .map(|&[time, value, a, b]| Keyframe::cubic(time, value).tangents(a, b))
                .collect();
            let curve = Curve::through(&frames).build().unwrap();
            assert!((curve.sample(0.4) - hermite(keys, 0.4)).abs() < 1e-5);
            curve
        };
        let curves: Vec<Curve> = all.iter().map(curve).collect();
        let ours = || frames(pool(|rng| Tween::track(&curves[rng.usize(..count)])));
        let theirs = || plain_loop(|rng| &all[rng.usize(..count)][..], |keys, t| hermite(keys, t));
        compare(c, (name, COUNT), ours, ("a binary search and Hermite", theirs));
    }
}

fn blends(c: &mut Criterion) {
    let turns = |blend| {
        frames(pool(|rng| {
            let [a, b] = rotations(rng);
            Tween::line(a, b).blend(blend)
        }))
    };
    let slerp = || plain_loop(rotations, |&[a, b], t| a.slerp(b, t));
    let lerp = || plain_loop(rotations, |&[a, b], t| a.lerp(b, t));
    compare(c, ("slerp", COUNT), || turns(Blend::Slerp), ("glam's slerp", slerp));
    compare(c, ("nlerp", COUNT), || turns(Blend::Nlerp), ("glam's lerp", lerp));

    let moves = |blend, speed| {
        pool(|rng| {
            Tween::line(transform(rng), transform(rng))
                .blend(blend)
                .smooth(Smoothing::interp_speed(speed))
        })
    };
    let parts = |[a, b]: &[Transform; 2], t| {
        Transform::new(
            a.translation().lerp(b.translation(), t),
            a.rotation().slerp(b.rotation(), t),
            a.scale().lerp(b.scale(), t),
        )
    };
    let glam = ("glam, part by part", || plain_loop(|rng| [transform(rng), transform(rng)], parts));
    compare(c, ("transform", COUNT), || frames(moves(Blend::Slerp, 0.0)), glam);
    compare(c, ("dual_quat", COUNT), || frames(moves(Blend::DualQuat, 0.0)), glam);
    compare(c, ("dual_quat_smoothed", COUNT), || frames(moves(Blend::DualQuat, 20.0)), glam);
    let matrices = || {
        let (mut pool, mut events, mut out) =
            (moves(Blend::Slerp, 0.0), Vec::new(), vec![Mat4::ZERO; COUNT]);
        move || {
            pool.step(DT, &mut events).unwrap();
            pool.sample().matrices(black_box(&mut out)).write().unwrap();
        }
    };
    compare(c, ("matrices", COUNT), matrices, glam);
}

fn vectors(c: &mut Criterion) {
    let lines = |change: &dyn Fn(Tween<Vec3>) -> Tween<Vec3>| {
        frames(pool(|rng| {
            change(Tween::line(transform(rng).translation(), Vec3::ZERO).ease(Ease::QUAD_OUT))
        }))
    };
    let (plain, spring) =
        (("a plain Vec3", || lines(&|line| line)), Ease::spring(0.5, 0.3).unwrap());
    compare(c, ("spring", COUNT), || lines(&|line| line.ease(spring.clone())), plain);
    compare(
        c,
        ("thrown_spring", COUNT),
        || lines(&|line| line.ease(spring.clone()).spring_velocity(Vec3::X)),
        plain,
    );
    compare(
        c,
        ("smoothed", COUNT),
        || lines(&|line| line.smooth(Smoothing::interp_speed(20.0))),
        plain,
    );
    compare(
        c,
        ("half_life", COUNT),
        || lines(&|line| line.smooth(Smoothing::half_life(0.1))),
        plain,
    );
    let colors = || {
        let mut colors = vec![Vec4::ZERO; COUNT];
        move || {
            colors.fill(Vec4::new(0.6, 0.1, -0.05, 1.0));
            ColorSpace::Oklab.convert_batch(black_box(&mut colors), ColorSpace::Srgb);
        }
    };
    compare(c, ("oklab_to_srgb", COUNT), colors, plain);
}

fn main() {
    on_threads(1, |c| [curves, blends, vectors].into_iter().for_each(|benches| benches(c)));
}
