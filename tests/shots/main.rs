//! Shots, plans, anchors and emitters, one topic a module.

mod anchor_model;
mod anchors;
mod bounds;
mod emitters;
mod flight;
mod leaving;
mod looking_back;
mod model;
mod pattern_model;
mod plans;
mod random;
mod refusals;
mod scatter;

use tweenswarm::{Event, EventKind, Handle, Motion, Pool, Seconds, Shot, Vec2};

fn shot() -> Shot<Vec2> {
    Shot::new()
}

/// A pool with one entity in it.
fn pool_of<M: Motion>(motion: M) -> (Pool<M>, Handle) {
    let mut pool = Pool::new();
    let handle = pool.spawn(motion).unwrap();
    (pool, handle)
}

fn step<M: Motion>(pool: &mut Pool<M>, dt: impl Seconds) -> Vec<Event<M::Value>> {
    let mut events = Vec::new();
    pool.step(dt, &mut events).unwrap();
    events
}

fn kinds<V: tweenswarm::Value>(events: &[Event<V>]) -> Vec<EventKind> {
    events.iter().map(Event::kind).collect()
}

fn values<M: Motion>(pool: &Pool<M>) -> Vec<M::Value> {
    let mut values = Vec::new();
    pool.for_each_batch(|batch| values.extend(batch.values()));
    values
}

#[track_caller]
fn assert_at(got: impl Into<Option<Vec2>>, expected: [f32; 2], tolerance: f32) {
    let got = got.into().expect("it has gone");
    assert!(
        got.abs_diff_eq(expected.into(), tolerance),
        "{got} is not within {tolerance} of {expected:?}"
    );
}
