//! Rotations, transforms, angles, curves, springs and smoothing under random operations, through
//! the reference and through every backend.

use std::collections::HashMap;

use fastrand::Rng;
use proptest::prelude::*;
use tweenswarm::reference::{self, Smoothed};
use tweenswarm::{
    Blend, Curve, Ease, EventKind, Handle, Oriented, Quat, Repeat, Smoothing, Transform, Tween,
    Value, Vec2, Vec3, Vec4, Vector,
};

use crate::backends::Backends;
use crate::effects::{any_effect, swinging};
use crate::{numbers, point, seeded};

/// What a type of value adds to the exercise.
trait Kind: Value {
    fn random(rng: &mut Rng) -> Self;
    /// `group` decides what rows share a group by. Returns whether its laps can accumulate.
    fn tween(group: &mut Rng, rng: &mut Rng, ease: Ease, curve: &Curve) -> (Tween<Self>, bool);
}

fn vector<V: Kind + Vector>(group: &mut Rng, rng: &mut Rng, ease: Ease) -> (Tween<V>, bool) {
    let [a, b, c, d] = [(); 4].map(|()| V::random(rng));
    let tween =
        group.choice([Tween::line(a, d), Tween::line(d, a), Tween::cubic(a, b, c, d)]).unwrap();
    let tween = if group.u8(..4) == 0 { tween.effect(any_effect(group, rng, c)) } else { tween };
    let thrown = tween.clone().ease(ease.clone()).spring_velocity(b);
    (
        if group.bool() && reference::Tween::new(&thrown).is_ok() {
            thrown
        } else {
            tween.ease(ease)
        },
        true,
    )
}

fn oriented<V: Kind + Oriented>(group: &mut Rng, rng: &mut Rng, ease: Ease) -> (Tween<V>, bool) {
    let blend = group.choice([Blend::Slerp, Blend::Nlerp, Blend::DualQuat]).unwrap();
    (Tween::line(V::random(rng), V::random(rng)).blend(blend).ease(ease), blend == Blend::Slerp)
}

impl Kind for f32 {
    fn random(rng: &mut Rng) -> Self {
        point::<f32>(rng) / 10.0
    }
    fn tween(group: &mut Rng, rng: &mut Rng, ease: Ease, curve: &Curve) -> (Tween<Self>, bool) {
        match group.u8(..3) {
            0 => (Tween::track(curve), true),
            1 => (Tween::radians(Self::random(rng), Self::random(rng)).ease(ease), true),
            _ => vector(group, rng, ease),
        }
    }
}

macro_rules! kinds {
    ($($value:ty: $tween:ident, $random:expr;)*) => {$(
        impl Kind for $value {
            fn random(rng: &mut Rng) -> Self {
                $random(rng)
            }
            fn tween(group: &mut Rng, rng: &mut Rng, ease: Ease, _: &Curve) -> (Tween<Self>, bool) {
                $tween(group, rng, ease)
            }
        }
    )*};
}
kinds! {
    Vec2: vector, |rng| point::<Vec2>(rng) / 100.0;
    Vec3: vector, |rng| point::<Vec3>(rng) / 100.0;
    Vec4: vector, |rng| point::<Vec4>(rng) / 100.0;
    Quat: oriented, |rng| Quat::from_vec4(point(rng));
    Transform: oriented, |rng: &mut Rng| Transform::new(Vec3::random(rng), Quat::random(rng), Vec3::random(rng));
}

#[derive(Clone, Debug)]
enum Model {
    Plain(reference::Tween),
    Smoothed(Smoothed),
}

#[derive(Clone, Debug)]
struct Entity {
    model: Model,
    /// The largest coordinate that it has had, from 1 up.
    size: f64,
    /// Whether it carries rounding from earlier steps or from being sent elsewhere.
    inherits: bool,
    tolerance: Option<f64>,
}

impl Entity {
    fn tween(&mut self) -> &mut reference::Tween {
        match &mut self.model {
            Model::Plain(tween) | Model::Smoothed(Smoothed { tween, .. }) => tween,
        }
    }

    fn value(&self) -> Vec<f64> {
        match &self.model {
            Model::Plain(tween) => tween.value(),
            Model::Smoothed(smoothed) => smoothed.value().to_vec(),
        }
    }

    /// The final value, if it finishes.
    fn step(&mut self, dt: f64) -> Option<Vec<f64>> {
        match &mut self.model {
            Model::Plain(tween) => {
                let end = tween.playhead.step(dt).unwrap().pop();
                end.filter(|end| end.kind == EventKind::Finished)
                    .map(|end| tween.value_at(end.phase))
            }
            Model::Smoothed(smoothed) => smoothed.step(dt).unwrap(),
        }
    }

    #[track_caller]
    fn check<V: Value>(&mut self, got: V, expected: &[f64]) {
        let laps = self.tween().playhead.phase().lap.abs() as f64;
        self.size = expected.iter().fold(self.size, |size, x| size.max(x.abs()));
        let tolerance = self.size * (1.0 + laps / 8.0) * if self.inherits { 2e-4 } else { 1e-5 };
        let near = numbers(got).iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
        assert!(near, "{got:?} is not within {tolerance} of {expected:?}: {self:?}");
    }
}

fn spawn<V: Kind>(group: &mut Rng, rng: &mut Rng, curves: &[Curve]) -> (Tween<V>, Entity) {
    let curve = if group.bool() { &curves[0] } else { rng.choice(curves).unwrap() };
    let ease = match group.u8(..6) {
        0 => Ease::LINEAR,
        1 => Ease::BACK_IN_OUT,
        2 => Ease::curve(curve).unwrap(),
        3 => Ease::spring(0.2 + rng.f32(), 0.7 * rng.f32()).unwrap(),
        4 => Ease::spring(0.2 + rng.f32(), -0.7 * rng.f32()).unwrap(),
        _ => Ease::spring(0.2 + rng.f32(), 0.0).unwrap(),
    };
    let (mut tween, accumulates) = V::tween(group, rng, ease, curve);
    let mut time = || f64::from(rng.u16(50..1000)) / 1000.0;
    tween = if group.bool() { tween.duration(time()) } else { tween };
    tween = tween.delay(group.choice([0.0, time(), -time() / 4.0]).unwrap());
    let repeats = [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];
    if group.u8(..3) == 0 {
        tween = tween.laps(rng.u32(2..4), repeats[group.usize(..3 + usize::from(accumulates))]);
    }
    if size_of::<V>() < size_of::<Transform>() && group.u8(..4) == 0 {
        let strength = V::random(rng);
        tween = tween.effect(swinging(group, rng, strength));
    }
    let holds = group.u8(..4) == 0;
    tween = if holds { tween.hold() } else { tween };
    let (mut model, mut tolerance) = (Model::Plain(reference::Tween::new(&tween).unwrap()), None);
    if group.u8(..3) == 0 {
        let (speed, life) = (
            Smoothing::interp_speed(1.0 + 30.0 * rng.f32()),
            Smoothing::half_life(0.01 + 0.2 * rng.f32()),
        );
        let smoothing = group.choice([speed, life]).unwrap();
        tolerance = (group.bool() && !holds).then_some(0.01);
        tween = tween.smooth(if tolerance.is_some() { smoothing.settle(0.01) } else { smoothing });
        tween = if rng.bool() { tween.shown_from(V::random(rng)) } else { tween };
        model = Model::Smoothed(Smoothed::new(&tween).unwrap());
    }
    let inherits = matches!(model, Model::Smoothed(_));
    (
        tween,
        Entity { model, size: if size_of::<V>() == 4 { 10.0 } else { 1.0 }, inherits, tolerance },
    )
}

fn run<V: Kind>(seed: u64) {
    let (mut rng, mut pools) = (Rng::with_seed(seed), Backends::<Tween<V>>::new());
    let curves: Vec<Curve> = (0..5).map(|_| crate::curves::smooth_curve(&mut rng)).collect();
    let (mut entities, mut handles) = (HashMap::<Handle, Entity>::new(), vec![Handle::NULL]);
    let mut stopped = Vec::new();
    for _ in 0..60 {
        let handle = handles[handles.len() - 1 - rng.usize(..handles.len().min(4))];
        let (to, time) = (V::random(&mut rng), f64::from(rng.u32(20_000..400_000)) / 720_000.0);
        let (op, mut entity) = (rng.u8(..20), entities.get_mut(&handle));
        let live = entity.is_some();
        match op {
            0..3 => {
                let (group, count) = (rng.u64(..), rng.choice([1, 2, 3, 20, 40]).unwrap());
                for _ in 0..count {
                    let (tween, entity) = spawn(&mut Rng::with_seed(group), &mut rng, &curves);
                    handles.push(pools.all(|pool| pool.spawn(tween.clone()).unwrap()));
                    entities.insert(handles[handles.len() - 1], entity);
                }
            }
            3..11 => {
                let dt = if op == 3 { time * 4.0 } else { (time * 180_000.0).round() / 720_000.0 };
                let (order, ahead) = (pools.handles(), pools.values_at(dt));
                let events = pools.all(|pool| crate::step(pool, dt));
                let (first, events) = events.split_at(stopped.len());
                assert!(first.iter().all(|event| event.kind() == EventKind::Stopped));
                assert!(
                    first.iter().map(|event| (event.handle(), event.value())).eq(stopped.drain(..))
                );
                let mut events =
                    events.iter().filter(|event| event.kind() != EventKind::Arrived).peekable();
                for (handle, ahead) in order.into_iter().zip(ahead) {
                    assert!(pools.first().value(handle).is_none_or(|now| now == ahead));
                    let entity = entities.get_mut(&handle).unwrap();
                    let (end, event) =
                        (entity.step(dt), events.next_if(|event| event.handle() == handle));
                    match (&entity.model, end, event) {
                        (_, Some(end), Some(event)) => entity.check(event.value(), &end),
                        (_, None, None) => continue,
                        // A gap this near the tolerance may fall on either side of it.
                        (Model::Smoothed(smoothed), ..)
                            if entity
                                .tolerance
                                .is_some_and(|most| (smoothed.gap() / most - 1.0).abs() < 0.02) =>
                        {
                            pools.all(|pool| pool.remove(handle));
                        }
                        (_, end, event) => panic!("{event:?}, not {end:?}: {entity:?}"),
                    }
                    entities.remove(&handle);
                }
                assert_eq!(events.next(), None);
            }
            11..15 => {
                let got = pools.all(|pool| {
                    if op < 13 {
                        pool.set_end(handle, to)
                    } else {
                        pool.retarget(handle, to, time + 0.3)
                    }
                });
                let expected = entity.map_or(Ok(false), |entity| {
                    entity.inherits = true;
                    if op < 13 {
                        entity.tween().set_end(to)
                    } else {
                        entity.tween().retarget(to, time + 0.3)
                    }
                    .map(|()| true)
                });
                assert_eq!(got, expected);
            }
            15 => {
                let paused = rng.bool();
                assert_eq!(
                    pools.all(|pool| if paused { pool.pause(handle) } else { pool.resume(handle) }),
                    live
                );
                entity.iter_mut().for_each(|entity| entity.tween().playhead.set_paused(paused));
            }
            16 => {
                assert_eq!(pools.all(|pool| pool.seek(handle, time)), Ok(live));
                entity.iter_mut().for_each(|entity| entity.tween().playhead.seek(time).unwrap());
            }
            17 => {
                let settles = entity.as_ref().is_some_and(|entity| entity.tolerance.is_some());
                let speed = [0.0, 0.5, 2.0, -1.0][rng.usize(..4 - usize::from(settles))];
                let speed = if settles && speed == 0.0 { 1.0 } else { speed };
                assert_eq!(pools.all(|pool| pool.set_rate(handle, speed)), Ok(live));
                entity
                    .iter_mut()
                    .for_each(|entity| entity.tween().playhead.set_rate(speed).unwrap());
            }
            18 => {
                assert_eq!(pools.all(|pool| pool.restart(handle)), live);
                entity.iter_mut().for_each(|entity| entity.tween().restart());
            }
            _ => {
                let before = pools.first().value(handle);
                assert_eq!(pools.all(|pool| pool.stop(handle)), before);
                stopped.extend(entities.remove(&handle).map(|_| (handle, before.unwrap())));
            }
        }
        assert_eq!(pools.first().len(), entities.len());
        pools.values_at(-0.01);
        for (handle, value) in pools.handles().into_iter().zip(pools.values_at(0.0)) {
            assert_eq!(pools.first().value(handle), Some(value));
            let entity = entities.get_mut(&handle).unwrap();
            entity.check(value, &entity.value());
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_backend_does_what_the_reference_does(kind in 0..9, seed: u64) {
        match kind {
            0 | 1 => run::<f32>(seed),
            2 => run::<Vec2>(seed),
            3 => run::<Vec3>(seed),
            4 => run::<Vec4>(seed),
            5 | 6 => run::<Quat>(seed),
            _ => run::<Transform>(seed),
        }
    }
}
