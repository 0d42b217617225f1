//! Seeded random shots and patterns, and what the model tests compare them with.

use bytemuck::cast_slice;
use fastrand::Rng;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tweenswarm::glam::DVec3;
use tweenswarm::reference::Scene;
use tweenswarm::{
    Anchor, Backend, Event, Motion, Pattern, Pool, Shot, Shots, Spatial, TICKS_PER_SECOND, Vec2,
    Vec3,
};

pub const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// Runs `case` with the same seeds every time. `PROPTEST_CASES` sets how many.
pub fn each_seed(cases: u32, case: impl Fn(&mut Rng)) {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(2), None);
    let config =
        Config { cases, rng_seed, failure_persistence, max_shrink_iters: 0, ..Config::default() };
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        case(&mut Rng::with_seed(seed));
        Ok(())
    });
    outcome.unwrap();
}

/// What differs between 2D and 3D.
pub trait Space: Spatial {
    fn tilted(shot: Shot<Self>, rng: &mut Rng) -> Shot<Self>;
    fn figure<M: Motion<Value = Self>>(count: u32, rng: &mut Rng) -> Pattern<M>;
    fn check_angles(_: &Shots<Self>) {}
}

fn flat_figure<M: Motion<Value: Spatial>>(count: u32, rng: &mut Rng) -> Pattern<M> {
    if rng.bool() { Pattern::ring(count) } else { Pattern::fan(count, within(rng, 3.0)) }
}

impl Space for Vec2 {
    fn tilted(shot: Shot<Self>, _: &mut Rng) -> Shot<Self> {
        shot
    }

    fn figure<M: Motion<Value = Self>>(count: u32, rng: &mut Rng) -> Pattern<M> {
        flat_figure(count, rng)
    }

    fn check_angles(pool: &Shots<Self>) {
        let (mut angles, mut handles) = (Vec::<f32>::new(), Vec::new());
        pool.sample().angles(&mut angles).handles(&mut handles).write().unwrap();
        for (angle, handle) in angles.into_iter().zip(handles) {
            assert_eq!(pool.angle(handle).map(f32::to_bits), Some(angle.to_bits()));
            let (sin, cos) = f64::from(angle).sin_cos();
            let direction = wide(pool.direction(handle).unwrap()).normalize();
            assert_near("angle", direction, DVec3::new(cos, sin, 0.0), 1e-6);
        }
    }
}

impl Space for Vec3 {
    fn tilted(shot: Shot<Self>, rng: &mut Rng) -> Shot<Self> {
        maybe(rng, 2, shot, |shot, rng| shot.axis(point::<Self>(rng, 5.0)))
    }

    fn figure<M: Motion<Value = Self>>(count: u32, rng: &mut Rng) -> Pattern<M> {
        let figure = match rng.u8(..4) {
            0 => Pattern::cone(count, between(rng, 0.0, 3.0)),
            1 => Pattern::sphere(count),
            _ => flat_figure(count, rng),
        };
        maybe(rng, 2, figure, |figure, rng| figure.axis(point::<Self>(rng, 5.0)))
    }
}

pub fn wide<V: Spatial>(value: V) -> DVec3 {
    let coordinate =
        |axis: usize| cast_slice::<V, f32>(&[value]).get(axis).map_or(0.0, |&x| x.into());
    DVec3::from_array([0, 1, 2].map(coordinate))
}

#[track_caller]
pub fn assert_near(what: &str, got: DVec3, wanted: DVec3, tolerance: f64) {
    let error = got.distance(wanted);
    assert!(error <= tolerance, "{what}: {got} is {error:e} from {wanted}, over {tolerance:e}");
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn within(rng: &mut Rng, reach: f32) -> f32 {
    between(rng, -reach, reach)
}

pub fn point<V: Spatial>(rng: &mut Rng, reach: f32) -> V {
    let numbers = [(); 3].map(|()| within(rng, reach));
    bytemuck::pod_read_unaligned(&cast_slice(&numbers)[..size_of::<V>()])
}

/// A multiple of 8 ticks, so that it is whole ticks at every rate that the tests set. Half are multiples of
/// 1/60 s too, so that legs often end just as a step does.
pub fn seconds(rng: &mut Rng, low: f32, high: f32) -> f64 {
    let unit = if rng.bool() { 8.0 * TICK } else { 1.0 / 60.0 };
    (f64::from(between(rng, low, high)) / unit).round() * unit
}

/// `value`, changed one time in `count`.
pub fn maybe<T>(rng: &mut Rng, count: u8, value: T, change: impl FnOnce(T, &mut Rng) -> T) -> T {
    if rng.u8(..count) == 0 { change(value, rng) } else { value }
}

/// A pool on each backend, with the same anchors as a reference scene.
pub struct Stage<M: Motion> {
    pub pools: Vec<Pool<M>>,
    pub scene: Scene,
    pub cast: Cast,
}

/// Shots aim at and home on `targets`, and fly from and to `base`. They are kept apart since the aim of a shot
/// that is on its target is all rounding.
#[derive(Clone, Copy)]
pub struct Cast {
    pub targets: [Anchor; 2],
    pub base: Anchor,
}

impl<V: Spatial, M: Motion<Value = V>> Stage<M> {
    pub fn new(rng: &mut Rng) -> Self {
        let (mut first, mut scene) = (Pool::<M>::new(), Scene::new());
        let [one, other, base] = [(); 3].map(|()| {
            let at = point::<V>(rng, 200.0);
            let anchor = first.add_anchor(at).unwrap();
            scene.put_anchor(anchor, at);
            anchor
        });
        let on = |backend| {
            let mut pool = first.clone();
            pool.set_backend(backend).unwrap();
            pool
        };
        Self {
            pools: Backend::available().map(on).collect(),
            scene,
            cast: Cast { targets: [one, other], base },
        }
    }

    /// Makes a call on every backend, and all must answer alike.
    #[track_caller]
    pub fn all<T: PartialEq + std::fmt::Debug>(
        &mut self,
        mut call: impl FnMut(&mut Pool<M>) -> T,
    ) -> T {
        let mut answers: Vec<T> = self.pools.iter_mut().map(&mut call).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");
        answers.swap_remove(0)
    }

    pub fn step(&mut self, dt: f64) -> Vec<Event<V>> {
        self.scene.step(dt).unwrap();
        let (events, _) = self.all(|pool| {
            let mut events = Vec::new();
            pool.step(dt, &mut events).unwrap();
            (events, pool.checksum())
        });
        events
    }

    /// Mostly moves an anchor. The base is never removed.
    pub fn disturb_anchor(&mut self, rng: &mut Rng) {
        let Cast { targets: [one, other], base } = self.cast;
        let anchor = [one, other, base][rng.usize(..3)];
        let Some(at) = self.pools[0].anchor(anchor) else { return };
        let to = at + point::<V>(rng, 30.0);
        match rng.u8(..24) {
            0 if anchor != base => {
                assert!(self.all(|pool| pool.remove_anchor(anchor)));
                self.scene.remove_anchor(anchor);
            }
            1..4 => {
                assert_eq!(self.all(|pool| pool.teleport_anchor(anchor, to)), Ok(true));
                self.scene.put_anchor(anchor, to);
            }
            _ => {
                assert_eq!(self.all(|pool| pool.move_anchor(anchor, to)), Ok(true));
                self.scene.move_anchor(anchor, to);
            }
        }
    }
}

impl Cast {
    pub fn target(&self, rng: &mut Rng) -> Anchor {
        self.targets[rng.usize(..2)]
    }

    /// Up to four legs, of which any may home on the first target if `homes`. The first lasts over 0.2 s, and
    /// has no heading.
    pub fn plan<V: Space>(&self, rng: &mut Rng, homes: bool, ends: bool) -> Shot<V> {
        let (count, mut rests, mut plan) = (rng.usize(1..=4), false, None::<Shot<V>>);
        for index in 0..count {
            let mut leg = V::tilted(Shot::new(), rng);
            if rests {
                leg = leg.heading(point::<V>(rng, 5.0));
            } else if index > 0 {
                leg = self.aimed(leg, rng);
            }
            if rng.u8(..8) < if index == 0 { 7 } else { 4 } {
                leg = leg.speed(between(rng, -50.0, 200.0));
            }
            leg = maybe(rng, 5, leg, |leg, rng| leg.veer(within(rng, 4.0)));
            leg = maybe(rng, 3, leg, |leg, rng| leg.tag(rng.u64(..4)));
            leg = maybe(rng, 3, leg, |leg, _| leg.report_start());
            let (kind, is_endless) = (rng.u8(..8), !ends && index == count - 1 && rng.bool());
            let duration = seconds(rng, 0.25, 1.2);
            if kind == 0 && !rests {
                rests = rng.u8(..3) == 0;
                leg = if rng.bool() {
                    leg.fly_to(self.base)
                } else {
                    leg.fly_to(point::<V>(rng, 200.0))
                };
                if rests || rng.bool() {
                    leg = leg.arriving(point::<V>(rng, 150.0) * f32::from(!rests));
                }
                leg = leg.lasting(duration);
            } else {
                rests = false;
                leg = match kind {
                    1 => leg,
                    2 => leg.accelerate(within(rng, 200.0)).turn(within(rng, 4.0)),
                    3..6 if homes => {
                        let leg = leg.homing(self.targets[0], between(rng, 0.0, 6.0));
                        maybe(rng, 2, leg, driven)
                    }
                    _ => bent(driven(leg, rng), rng),
                };
                if !is_endless {
                    leg = leg.lasting(if index > 0 && rng.u8(..8) == 0 { 0.0 } else { duration });
                }
            }
            plan = Some(match plan {
                Some(plan) => plan.then(leg).into(),
                None => leg,
            });
        }
        plan.unwrap()
    }

    pub fn aimed<V: Space>(&self, shot: Shot<V>, rng: &mut Rng) -> Shot<V> {
        match rng.u8(..6) {
            0 => shot.heading(point::<V>(rng, 5.0)),
            1 => shot.aimed_at(point::<V>(rng, 200.0)),
            2 => shot.aimed_at(self.target(rng)),
            _ => shot,
        }
    }

    /// With no muzzle, nothing to fire, and up to `size` directions and bursts.
    pub fn pattern<V: Space, M: Motion<Value = V>>(&self, rng: &mut Rng, size: u32) -> Pattern<M> {
        let pattern = V::figure(rng.u32(1..=size), rng);
        let pattern = match rng.u8(..4) {
            0 => pattern.heading(point::<V>(rng, 5.0)),
            1 => pattern.aimed_at(point::<V>(rng, 200.0)),
            2 => pattern.aimed_at(self.target(rng)),
            _ => pattern,
        };
        let pattern =
            maybe(rng, 3, pattern, |all, rng| all.stack(rng.u32(1..=3), between(rng, 0.5, 2.0)));
        let pattern = maybe(rng, 2, pattern, |all, rng| all.radius(within(rng, 30.0)));
        let pattern = maybe(rng, 2, pattern, |all, rng| all.spin(within(rng, 3.0)));
        let pattern = maybe(rng, 3, pattern, |all, rng| all.delay(seconds(rng, 0.0, 0.3)));
        let interval =
            if rng.bool() { seconds(rng, 0.02, 0.2) } else { between(rng, 0.001, 0.2).into() };
        pattern.every(interval).bursts(rng.u32(1..=size))
    }
}

/// With what changes its speed.
fn driven<V: Space>(leg: Shot<V>, rng: &mut Rng) -> Shot<V> {
    let leg = maybe(rng, 2, leg, |leg, rng| leg.accelerate(within(rng, 250.0)));
    let leg = maybe(rng, 3, leg, |leg, rng| leg.drag(between(rng, 0.0, 1.7).powi(2)));
    let least = if rng.bool() { 0.0 } else { within(rng, 60.0) };
    let leg = maybe(rng, 3, leg, |leg, _| leg.min_speed(least));
    maybe(rng, 3, leg, |leg, rng| leg.max_speed(between(rng, 60.0, 200.0)))
}

/// With what takes it off a straight line.
fn bent<V: Space>(leg: Shot<V>, rng: &mut Rng) -> Shot<V> {
    let leg = maybe(rng, 2, leg, |leg, rng| leg.turn(within(rng, 1.6).powi(3)));
    let leg = maybe(rng, 4, leg, |leg, rng| leg.gravity(point::<V>(rng, 100.0)));
    let leg = maybe(rng, 5, leg, |leg, rng| leg.drift(point::<V>(rng, 60.0)));
    maybe(rng, 4, leg, |leg, rng| {
        let leg = leg.wave(between(rng, 0.0, 2.0), within(rng, 10.0));
        maybe(rng, 2, leg, |leg, rng| leg.wave_phase(within(rng, 7.0)))
    })
}

/// How far a pool's shot may be from the reference's, in velocity and in position, once it has flown for `age`
/// seconds at up to `speed`.
///
/// An `f32` is within 6e-8 of its size. An angle of some radians, and then each leg, renewal and turn in a step,
/// adds a few of those to the heading. Aiming divides the error in position by the distance to the target.
pub fn tolerances(speed: f64, age: f64) -> [f64; 2] {
    let (speed, age) = (speed.max(200.0), age.max(0.0));
    [4e-6 * speed * (1.0 + age), 4e-6 * speed * (0.25 + age)]
}
