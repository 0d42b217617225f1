//! Random sequences of operations, through the reference and through every backend.

use std::collections::HashMap;

use bytemuck::cast_slice;
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use tweenswarm::reference::{self, Phase};
use tweenswarm::{
    Ease, Event, EventKind, Handle, Repeat, TICKS_PER_SECOND, Tween, Tweens, Vec2, Vec3, Vec4,
    Vector, Wave,
};

use crate::backends::Backends;
use crate::{EXTENT, assert_near, point, seeded};

const SECOND: f64 = TICKS_PER_SECOND as f64;

/// An entity is picked by a number that is reduced to an index among all that were ever spawned.
#[derive(Clone, Debug)]
enum Op {
    Spawn {
        seed: u64,
        count: usize,
        kinds: u64,
    },
    Step(f64),
    Remove(Vec<usize>),
    RemoveTagged(u64),
    Pause(usize, bool),
    Seek(usize, f64),
    Speed(usize, f32),
    Finish(usize),
    /// Without a duration it is homing.
    Retarget(usize, u64, Option<f64>),
    TimeScale(f32),
    PauseClock(bool),
    Shrink,
    Clear,
}

/// Often round, so that steps land exactly on the ends of laps and delays.
fn seconds() -> impl Strategy<Value = f64> {
    prop_oneof![
        8 => (0..12).prop_map(|n| f64::from(n) * 0.05),
        8 => (0..300_000).prop_map(|ticks| f64::from(ticks) / SECOND),
        2 => (0..9).prop_map(|quarters| f64::from(quarters) / 4.0 / 65_536.0),
        1 => (0..4000).prop_map(f64::from),
    ]
}

fn op() -> impl Strategy<Value = Op> {
    let pick = || 0..usize::MAX;
    let speed = prop_oneof![(-8..=8_i8).prop_map(|n| f32::from(n) / 4.0), Just(1.0), -3.0..3.0_f32];
    let count = prop_oneof![6 => 1..6_usize, 2 => 14..35_usize, 1 => 500..540_usize];
    prop_oneof![
        12 => (any::<u64>(), count, 1..9_u64).prop_map(|(seed, count, kinds)| Op::Spawn { seed, count, kinds }),
        20 => seconds().prop_map(Op::Step),
        4 => prop::collection::vec(pick(), 1..6).prop_map(Op::Remove),
        1 => (0..TAGS).prop_map(Op::RemoveTagged),
        8 => (pick(), any::<bool>()).prop_map(|(pick, paused)| Op::Pause(pick, paused)),
        6 => (pick(), seconds()).prop_map(|(pick, time)| Op::Seek(pick, time * 3.0 - 0.2)),
        14 => (pick(), speed).prop_map(|(pick, speed)| Op::Speed(pick, speed)),
        4 => pick().prop_map(Op::Finish),
        10 => (pick(), any::<u64>(), prop::option::of(seconds())).prop_map(|(pick, seed, time)| Op::Retarget(pick, seed, time)),
        1 => (0..=8_u8).prop_map(|n| Op::TimeScale(f32::from(n) / 4.0)),
        1 => prop::bool::weighted(0.3).prop_map(Op::PauseClock),
        1 => prop_oneof![4 => Just(Op::Shrink), 1 => Just(Op::Clear)],
    ]
}

const TAGS: u64 = 16;

/// `kind` decides which rows share a group, and `rng` the rest. It returns the tween's ease too.
fn tween<V: Vector>(kind: &mut Rng, rng: &mut Rng, eases: &[Ease]) -> (Tween<V>, Ease) {
    let [a, b, c, d] = [(); 4].map(|()| point::<V>(rng));
    let mut time = || match rng.u8(..20) {
        0 => 0.0,
        1 => f64::from(rng.u32(..3000)),
        2..12 => f64::from(rng.u8(1..20)) * 0.05,
        _ => rng.f64(),
    };
    let (duration, delay, gap) = (time(), time(), time());
    let ease = match kind.u8(..10) {
        0 => eases[eases.len() - 1 - rng.usize(..3)].clone(),
        1 => Ease::cubic_bezier(
            0.1 + 0.8 * rng.f32(),
            rng.f32() * 2.0,
            0.1 + 0.8 * rng.f32(),
            -rng.f32(),
        )
        .unwrap(),
        _ => eases[kind.usize(..eases.len())].clone(),
    };
    let shapes = [Tween::line(a, d), Tween::quadratic(a, b, d), Tween::cubic(a, b, c, d)];
    let mut tween =
        kind.choice(shapes).unwrap().ease(ease.clone()).duration(duration).tag(rng.u64(..TAGS));
    tween = tween.delay(delay * [0.0, 1.0, -1.0][rng.usize(..3)]).gap(if rng.bool() {
        gap
    } else {
        0.0
    });
    if kind.bool() {
        let repeats =
            [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];
        let repeat = kind.choice(repeats).unwrap();
        let endless = duration > 1e-3 && rng.u8(..3) == 0;
        tween = if endless { tween.endless(repeat) } else { tween.laps(rng.u32(2..5), repeat) };
    }
    tween = if kind.u8(..5) == 0 { tween.hold() } else { tween };
    if kind.u8(..4) == 0 {
        let strength = point::<V>(rng) * 0.2;
        tween = tween.effect(crate::effects::any_effect(kind, rng, strength));
    }
    tween = if rng.bool() { tween.report_start() } else { tween };
    (if rng.bool() { tween.report_laps() } else { tween }, ease)
}

#[derive(Clone)]
struct Entity {
    model: reference::Tween,
    tag: u64,
    /// The largest coordinate that it has been given.
    size: f64,
    ease: Ease,
    waves: bool,
    /// When its end was last moved, unless it has been retargeted since.
    homed_at: Option<Phase>,
    was_retargeted: bool,
}

impl Entity {
    /// The phase is an `f32` in the pools, which matters where an ease is steep or jumps.
    fn around(phase: Phase, reach: f64) -> [Phase; 3] {
        [0.0, -reach, reach].map(|nudge| {
            let mut near = phase;
            if 0.0 < phase.fraction && phase.fraction < 1.0 {
                near.fraction = (phase.fraction + nudge).clamp(0.0, 1.0);
            }
            near
        })
    }

    /// Whether its ease is next to `end`, within its lap.
    fn is_near(&self, end: f64, Phase { fraction, .. }: Phase) -> bool {
        0.0 < fraction
            && fraction < 1.0
            && (reference::ease(&self.ease, fraction) - end).abs() < 1e-4
    }

    /// One that was homed when it had barely moved has an offset that is hardly more than the rounding of its place.
    /// Where its ease is as near an end, that offset decides the direction, and so the side that a wave swings to.
    fn has_no_direction(&self, phase: Phase) -> bool {
        self.homed_at.is_some_and(|then| {
            then.lap == phase.lap
                && self.is_near(0.0, then)
                && (phase.fraction <= then.fraction && self.is_near(0.0, phase)
                    || self.is_near(1.0, phase))
        })
    }

    #[track_caller]
    fn check_value<V: Vector>(&self, got: V, phase: Phase) {
        if self.waves && self.has_no_direction(phase) {
            return;
        }
        let near = Self::around(phase, 4e-7).map(|phase| self.model.value_at(phase));
        // A retargeted tween starts from an `f32`, and each lap that accumulates adds that rounding again.
        let mut later = phase;
        later.lap += 2;
        let drifts = self.was_retargeted && self.model.value_at(later) != near[0];
        let drift = if drifts { 1e-7 * self.size * phase.lap.abs() as f64 } else { 0.0 };
        for (axis, &got) in cast_slice::<V, f32>(&[got]).iter().enumerate() {
            let low = near.iter().map(|value| value[axis]).fold(f64::INFINITY, f64::min);
            let high = near.iter().map(|value| value[axis]).fold(f64::NEG_INFINITY, f64::max);
            let tolerance = 5e-6 * (2.0 * self.size + high.abs()) + drift;
            let within = low - tolerance..=high + tolerance;
            assert!(
                within.contains(&got.into()),
                "{got} is not in {within:?} at {phase:?}: {:?}",
                self.model
            );
        }
    }

    #[track_caller]
    fn check_direction<V: Vector>(&self, got: V, phase: Phase) {
        if self.has_no_direction(phase) {
            return;
        }
        let [here, before, after] =
            Self::around(phase, 1e-4).map(|phase| self.model.direction_at(phase));
        let swing =
            (0..here.len()).map(|axis| (before[axis] - after[axis]).abs()).fold(0.0, f64::max);
        for (&got, expected) in cast_slice::<V, f32>(&[got]).iter().zip(here) {
            assert_near(got, expected, 1e-3 + swing);
        }
    }

    /// It must lie among the slopes of the reference's values, on each side of the places that it could be at.
    #[track_caller]
    fn check_velocity<V: Vector>(&self, got: V, phase: Phase) {
        let pace = self.model.playhead.laps_per_second();
        if pace == 0.0 {
            return assert_eq!(got, V::zeroed(), "{:?}", self.model);
        }
        // The side that a homed wave swings to turns with the way that is left, which at the very end is rounding.
        let is_homed = self.homed_at.is_some_and(|then| then.lap == phase.lap);
        if self.waves && (self.has_no_direction(phase) || is_homed && self.is_near(1.0, phase)) {
            return;
        }
        let value = |nudge: f64| {
            let mut near = phase;
            near.fraction = (phase.fraction + nudge).clamp(0.0, 1.0);
            (near.fraction, self.model.value_at(near))
        };
        let near = [-1e-5, -9.9e-6, -1e-7, 0.0, 1e-7, 9.9e-6, 1e-5].map(value);
        let slopes = |axis: usize| {
            let pairs = near.windows(2).filter(|pair| pair[0].0 < pair[1].0);
            let slopes =
                pairs.map(|pair| (pair[1].1[axis] - pair[0].1[axis]) / (pair[1].0 - pair[0].0));
            slopes.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
        };
        // Where the slope halves in so short a time, it may be vertical, and then any will do. At the ends and the
        // middle that can be the ease, which an effect may hide on some axes.
        let halves = |[low, high]: [f64; 2]| high - low > 0.5 * low.abs().max(high.abs());
        let has_vertical_ease = (phase.fraction * 2.0).fract() == 0.0
            && (0..near[0].1.len()).map(slopes).any(|[low, high]| high - low > 10.0 * self.size);
        for (axis, &got) in cast_slice::<V, f32>(&[got]).iter().enumerate() {
            let [low, high] = slopes(axis);
            let tolerance = 1e-3 * (self.size + low.abs().max(high.abs())) + (high - low);
            let within = low - tolerance..=high + tolerance;
            assert!(
                within.contains(&(f64::from(got) / pace))
                    || halves([low, high])
                    || has_vertical_ease,
                "{got} / {pace} is not in {within:?} at {phase:?}: {:?}",
                self.model
            );
        }
    }
}

struct World<V: Vector> {
    pools: Backends<Tween<V>>,
    /// Adds a wave, for the types that can have one.
    wave: fn(Tween<V>, Wave) -> Tween<V>,
    entities: HashMap<Handle, Entity>,
    /// Every handle given out, live or stale.
    handles: Vec<Handle>,
    expected: Vec<(Handle, Entity, reference::Event)>,
    /// The sum of the scaled steps, in ticks.
    time: f64,
    time_scale: f32,
    is_clock_paused: bool,
    eases: Vec<Ease>,
}

impl<V: Vector> World<V> {
    fn new(wave: fn(Tween<V>, Wave) -> Tween<V>) -> Self {
        let custom: [fn(f64) -> f64; 3] = [f64::sqrt, |t| 4.0 * t * (1.0 - t), |t| (t - 0.3).abs()];
        let mut eases = crate::eases::builtin();
        eases.push("linear(0, 0.5 0%, 1.2 40%, 0.3 60% 70%, 1)".parse().unwrap());
        eases.extend(custom.map(|function| Ease::from_fn(function).unwrap()));
        Self {
            pools: Backends::new(),
            wave,
            entities: HashMap::new(),
            handles: vec![Handle::NULL],
            expected: Vec::new(),
            time: 0.0,
            time_scale: 1.0,
            is_clock_paused: false,
            eases,
        }
    }

    /// Mostly one of the latest few, so that operations pile up on one entity.
    fn pick(&self, number: usize) -> Handle {
        let among =
            if number.is_multiple_of(4) { self.handles.len() } else { self.handles.len().min(3) };
        self.handles[self.handles.len() - 1 - number / 4 % among]
    }

    fn steer(
        &mut self,
        pick: usize,
        real: impl Fn(&mut Tweens<V>, Handle) -> bool,
        model: impl FnOnce(&mut reference::Playhead),
    ) {
        let handle = self.pick(pick);
        let live = self
            .entities
            .get_mut(&handle)
            .map(|entity| model(&mut entity.model.playhead))
            .is_some();
        assert_eq!(self.pools.all(|pool| real(pool, handle)), live);
    }

    fn apply(&mut self, op: Op) {
        match op {
            Op::Spawn { seed, count, kinds } => self.spawn(seed, count, kinds),
            Op::Step(dt) => self.step(dt),
            Op::Remove(picks) => {
                let handles: Vec<Handle> = picks.into_iter().map(|pick| self.pick(pick)).collect();
                let live = handles.iter().filter_map(|handle| self.entities.remove(handle)).count();
                assert_eq!(self.pools.all(|pool| pool.remove_batch(&handles)), live);
            }
            Op::RemoveTagged(tag) => {
                let live = self.entities.extract_if(|_, entity| entity.tag == tag).count();
                assert_eq!(self.pools.all(|pool| pool.remove_tagged(tag)), live);
            }
            Op::Pause(pick, true) => {
                self.steer(pick, Tweens::pause, |model| model.set_paused(true))
            }
            Op::Pause(pick, false) => {
                self.steer(pick, Tweens::resume, |model| model.set_paused(false))
            }
            Op::Seek(pick, to) => {
                self.steer(
                    pick,
                    |pool, handle| pool.seek(handle, to).unwrap(),
                    |model| model.seek(to).unwrap(),
                );
            }
            Op::Speed(pick, to) => {
                self.steer(
                    pick,
                    |pool, handle| pool.set_rate(handle, to).unwrap(),
                    |model| model.set_rate(to).unwrap(),
                );
            }
            Op::Finish(pick) => {
                let handle = self.pick(pick);
                let (value, entity) =
                    (self.pools.all(|pool| pool.finish(handle)), self.entities.remove(&handle));
                assert_eq!(value.is_some(), entity.is_some());
                if let Some(mut entity) = entity {
                    let moments = entity.model.playhead.finish();
                    entity.check_value(value.unwrap(), moments.last().unwrap().phase);
                    self.expected
                        .extend(moments.into_iter().map(|moment| (handle, entity.clone(), moment)));
                }
            }
            Op::Retarget(pick, seed, duration) => {
                self.retarget(self.pick(pick), point(&mut Rng::with_seed(seed)), duration)
            }
            Op::TimeScale(scale) => {
                self.time_scale = scale;
                self.pools.all(|pool| pool.set_time_scale(scale).unwrap());
            }
            Op::PauseClock(paused) => {
                self.is_clock_paused = paused;
                self.pools.all(if paused { Tweens::pause_clock } else { Tweens::resume_clock });
            }
            Op::Shrink => self.pools.all(Tweens::shrink_to_fit),
            Op::Clear => {
                self.entities.clear();
                self.expected.clear();
                self.pools.all(Tweens::clear);
            }
        }
    }

    fn spawn(&mut self, seed: u64, count: usize, kinds: u64) {
        let mut rng = Rng::with_seed(seed);
        let kinds = if kinds > 4 { 1 } else { kinds };
        let (tweens, eases): (Vec<Tween<V>>, Vec<Ease>) = (0..count)
            .map(|_| tween(&mut Rng::with_seed(!seed ^ rng.u64(..kinds)), &mut rng, &self.eases))
            .collect();
        let waves = seed.is_multiple_of(5);
        let mut wave = || {
            Wave::new(rng.f32() * 2.0, rng.f32() * 9.0)
                .end_amplitude(rng.f32() * 9.0)
                .phase(rng.f32() * 9.0)
                .axis(point::<Vec3>(&mut rng))
        };
        let tweens: Vec<Tween<V>> = tweens
            .into_iter()
            .map(|tween| if waves { (self.wave)(tween, wave()) } else { tween })
            .collect();
        let handles = self.pools.all(|pool| {
            let first = pool.spawn(tweens[0].clone()).unwrap();
            let mut handles = vec![first];
            pool.spawn_batch(tweens[1..].iter().cloned(), &mut handles).unwrap();
            [vec![first], handles].concat()
        });
        assert_eq!(handles.len(), count);
        for ((tween, ease), handle) in tweens.iter().zip(eases).zip(handles) {
            let (model, tag) =
                (reference::Tween::new(tween).unwrap(), self.pools.first().tag(handle).unwrap());
            assert_eq!(*tween, tween.clone().tag(tag));

            self.handles.push(handle);
            let entity = Entity {
                model,
                tag,
                size: EXTENT.into(),
                ease,
                waves,
                homed_at: None,
                was_retargeted: false,
            };
            assert!(self.entities.insert(handle, entity).is_none());
        }
    }

    fn retarget(&mut self, handle: Handle, to: V, duration: Option<f64>) {
        let result = self.pools.all(|pool| match duration {
            Some(duration) => pool.retarget(handle, to, duration),
            None => pool.set_end(handle, to),
        });
        let Some(entity) = self.entities.get_mut(&handle) else {
            return assert_eq!(result, Ok(false));
        };
        entity.size = entity.model.value().iter().fold(entity.size, |size, x| size.max(x.abs()));
        entity.homed_at = duration.is_none().then(|| entity.model.playhead.phase());
        entity.was_retargeted |= duration.is_some();
        let expected = match duration {
            Some(duration) => entity.model.retarget(to, duration),
            None => entity.model.set_end(to),
        };
        assert_eq!(result, expected.map(|()| true));
    }

    fn step(&mut self, dt: f64) {
        let before = (self.time + 0.5).floor();
        if !self.is_clock_paused {
            // Every step here is a whole number of 2^-11 ticks, so the sum is exact.
            self.time += (dt * SECOND * 2048.0).round() / 2048.0 * f64::from(self.time_scale);
            let ticks = (self.time + 0.5).floor() - before;
            for handle in self.pools.handles() {
                let entity = self.entities.get_mut(&handle).unwrap();
                let moments = entity.model.playhead.step(ticks / SECOND).unwrap();
                self.expected
                    .extend(moments.into_iter().map(|moment| (handle, entity.clone(), moment)));
            }
            self.entities.retain(|_, entity| !entity.model.playhead.is_finished());
        }
        let mut ahead: Vec<(Handle, V)> = Vec::new();
        let looked = self.pools.first().for_each_batch_at(dt, |batch| {
            ahead.extend(batch.handles().iter().copied().zip(batch.values().iter().copied()))
        });
        assert!(looked.is_ok() || dt > 100.0);
        let events: Vec<Event<V>> = self.pools.all(|pool| crate::step(pool, dt));
        // A lap of no time is played even by a step of no ticks, while looking no ticks ahead shows the present.
        let arrives_at_once = |handle| {
            (self.time + 0.5).floor() == before
                && events.iter().any(|it| it.handle() == handle && it.kind() == EventKind::Arrived)
        };
        for (handle, value) in ahead {
            let now = self.pools.first().value(handle).filter(|_| !arrives_at_once(handle));
            assert!(
                now.is_none_or(|now| now == value),
                "{value:?} {now:?} {dt} {:?}",
                self.entities[&handle].model
            );
        }
        assert_eq!(
            events
                .iter()
                .map(|event| (event.handle(), event.tag(), event.kind()))
                .collect::<Vec<_>>(),
            self.expected
                .iter()
                .map(|(handle, entity, moment)| (*handle, entity.tag, moment.kind))
                .collect::<Vec<_>>(),
        );
        for (event, (_, entity, moment)) in events.iter().zip(self.expected.drain(..)) {
            assert_near(event.left_over(), moment.left_over, 1e-9);
            entity.check_value(event.value(), moment.phase);
        }
    }

    fn check(&self) {
        let rows = self.pools.rows();
        assert_eq!(rows.len(), self.entities.len());
        for row in rows {
            let entity = &self.entities[&row.handle];
            let phase = entity.model.playhead.phase();
            assert_eq!(
                (row.tag, self.pools.first().progress(row.handle).unwrap().lap()),
                (entity.tag, phase.lap)
            );
            assert_near(row.progress, phase.fraction, 2e-7);
            entity.check_value(row.value, phase);
            entity.check_direction(row.direction, phase);
        }
        let latest = &self.handles[self.handles.len().saturating_sub(8)..];
        for (handle, velocity) in
            self.pools.velocities().into_iter().filter(|it| latest.contains(&it.0))
        {
            let entity = &self.entities[&handle];
            entity.check_velocity(velocity, entity.model.playhead.phase());
        }
    }
}

fn run<V: Vector>(ops: Vec<Op>, wave: fn(Tween<V>, Wave) -> Tween<V>) {
    let mut world = World::new(wave);
    for op in ops {
        world.apply(op);
        world.check();
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_backend_does_what_the_reference_does(dims in 1..=4, ops in prop::collection::vec(op(), 1..70)) {
        match dims {
            1 => run::<f32>(ops, |tween, _| tween),
            2 => run::<Vec2>(ops, Tween::wave),
            3 => run::<Vec3>(ops, Tween::wave),
            _ => run::<Vec4>(ops, |tween, _| tween),
        }
    }
}

/// Not under `proptest!`, where `PROPTEST_CASES` would multiply its seconds.
#[test]
fn a_pool_that_is_split_into_chunks_does_so_too() {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let outcome = TestRunner::new(Config { cases: 2, max_shrink_iters: 0, ..seeded() }).run(
        &(any::<u64>(), prop::collection::vec(op(), 8)),
        |(seed, ops)| {
            threads.install(|| {
                let mut world = World::<Vec2>::new(Tween::wave);
                world.spawn(seed, 200_000, 3);
                world.step(0.02);
                assert!(world.entities.len() > 131_072);
                world.check();
                ops.into_iter().for_each(|op| world.apply(op));
                world.check();
            });
            Ok(())
        },
    );
    outcome.unwrap();
}
