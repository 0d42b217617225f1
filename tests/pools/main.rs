//! The public API, one topic a module.

mod backends;
mod colors;
mod control;
mod corners;
mod crossings;
mod crowds;
mod curves;
mod drawing;
mod eases;
mod effects;
mod ends;
mod events;
mod extremes;
mod follower_model;
mod followers;
mod gsap_eases;
mod handles;
mod holding;
mod identity;
mod large_eases;
mod linear_eases;
mod model;
mod names;
mod output;
mod paces;
mod paths;
mod payloads;
mod queries;
mod refusals;
mod reversals;
mod rotations;
mod shapes;
mod smoothing;
mod springs;
#[cfg(feature = "svg")]
mod svg_text;
mod swarm;
mod tangents;
mod time;
mod upright;
mod value_model;
mod velocities;

use proptest::test_runner::{Config, RngSeed};
use tweenswarm::{Event, EventKind, Handle, Motion, Pool, Seconds, Tween};

/// Property tests run the same cases every time.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

/// Random coordinates are within ± this.
const EXTENT: f32 = 100.0;

fn point<V: tweenswarm::Value>(rng: &mut fastrand::Rng) -> V {
    let numbers = [(); 4].map(|()| (rng.f32() * 2.0 - 1.0) * EXTENT);
    bytemuck::pod_read_unaligned(&bytemuck::cast_slice(&numbers)[..size_of::<V>()])
}

fn numbers<V: tweenswarm::Value>(value: V) -> Vec<f64> {
    bytemuck::cast_slice::<V, f32>(&[value]).iter().map(|&x| x.into()).collect()
}

/// A pool with one entity in it.
fn pool_of<M: Motion>(motion: M) -> (Pool<M>, Handle) {
    let mut pool = Pool::new();
    let handle = pool.spawn(motion).unwrap();
    (pool, handle)
}

/// From 0 to 100 in a second.
fn percent() -> Tween<f32> {
    Tween::line(0.0, 100.0)
}

fn step<M: Motion>(pool: &mut Pool<M>, dt: impl Seconds) -> Vec<Event<M::Value>> {
    let mut events = Vec::new();
    pool.step(dt, &mut events).unwrap();
    events
}

/// The value after one step.
fn value_after<M: Motion>(motion: M, dt: f64) -> M::Value {
    let (mut pool, handle) = pool_of(motion);
    step(&mut pool, dt);
    pool.value(handle).unwrap()
}

/// The value of the one event, which must be a finish.
#[track_caller]
fn final_value<V: tweenswarm::Value>(events: &[Event<V>]) -> V {
    assert_eq!(events.iter().map(Event::kind).collect::<Vec<_>>(), [EventKind::Finished]);
    events[0].value()
}

#[track_caller]
fn assert_near(got: impl Into<f64>, expected: f64, tolerance: f64) {
    let got = got.into();
    assert!((got - expected).abs() <= tolerance, "{got} is not within {tolerance} of {expected}");
}
