//! Hits and the index, one topic a module.

mod corners;
mod effects;
mod hitboxes;
mod index;
mod judge;
mod model;
mod pool_against_pool;
#[allow(dead_code)]
#[path = "../shots/random.rs"]
mod random;
mod refusals;
mod sameness;
mod shapes;
mod timing;

use tweenswarm::{
    Event, EventKind, Handle, Hit, IntoMotion, Motion, Pool, Seconds, Shot, Spatial, Target, Vec2,
};

/// From the origin along +X.
fn shot(speed: f32) -> Shot<Vec2> {
    Shot::new().speed(speed)
}

/// A circle on the X axis.
fn post(id: u64, x: f32, radius: f32) -> Target<Vec2> {
    Target::circle(id, [x, 0.0], radius)
}

/// A pool with one entity in it.
fn pool_of<M: Motion>(motion: impl IntoMotion<Motion = M>) -> (Pool<M>, Handle) {
    let mut pool = Pool::new();
    let handle = pool.spawn(motion.into_motion()).unwrap();
    (pool, handle)
}

#[track_caller]
fn step<V: Spatial, M: Motion<Value = V>>(
    pool: &mut Pool<M>,
    dt: impl Seconds,
    targets: &[Target<V>],
) -> (Vec<Hit<V>>, Vec<Event<V>>) {
    let (mut hits, mut events) = (Vec::new(), Vec::new());
    pool.step_against(dt, targets, &mut events, &mut hits).unwrap();
    (hits, events)
}

fn ids<V: Spatial>(hits: &[Hit<V>]) -> Vec<u64> {
    hits.iter().map(Hit::target).collect()
}

fn kinds<V: Spatial>(events: &[Event<V>]) -> Vec<EventKind> {
    events.iter().map(Event::kind).collect()
}

/// Its time is right to a few ticks.
#[track_caller]
fn assert_hit(hit: &Hit<Vec2>, time: f64, point: [f32; 2], normal: [f32; 2]) {
    assert!(
        (hit.time() - time).abs() < 3e-6
            && hit.point().abs_diff_eq(point.into(), 1e-3)
            && hit.normal().abs_diff_eq(normal.into(), 1e-4),
        "{hit:?} is not at {time} s and {point:?}, facing {normal:?}"
    );
}
