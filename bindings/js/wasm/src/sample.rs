//! Reading a pool: all its rows, one entity, or those in a region.

use tweenswarm::{Buffer, Motion, Pool, Sample, Spatial, Vector};

use crate::column::Column;
use crate::host::{Outcome, Reply, call};
use crate::pool::{AnyPool, with_pool};

// The reply that each output goes to, and its bit in a request.
const VALUES: usize = 0;
const DIRECTIONS: usize = 1;
const FRACTIONS: usize = 2;
const TAGS: usize = 3;
const ANGLES: usize = 4;
const HANDLES: usize = 5;

fn packed<T>(reply: &mut Reply, rows: usize) -> Outcome<Buffer<'_, T>> {
    Ok(Buffer::strided(reply.bytes(rows * size_of::<T>())?, 0, size_of::<T>()))
}

/// Cuts each `u64` down to its low half.
fn narrow_tags(tags: &mut Reply, rows: usize) -> Outcome<()> {
    let bytes = tags.bytes(rows * 8)?;
    (0..rows).for_each(|row| bytes.copy_within(row * 8..row * 8 + 4, row * 4));
    tags.bytes(rows * 4).map(drop)
}

fn write<M: Motion<Value: Vector>>(
    pool: &Pool<M>,
    wanted: u32,
    offset: f64,
    replies: &mut [Reply; 8],
    add_angles: impl for<'a> FnOnce(Sample<'a, M>, Buffer<'a, f32>) -> Sample<'a, M>,
) -> Outcome {
    let [values, directions, fractions, tags, angles, handles, ..] = replies;
    let wants = |output: usize| wanted & (1 << output) != 0;
    let (rows, mut sample) = (pool.len(), pool.sample().at(offset));
    if wants(VALUES) {
        sample = sample.values(packed(values, rows)?);
    }
    if wants(DIRECTIONS) {
        sample = sample.directions(packed(directions, rows)?);
    }
    if wants(FRACTIONS) {
        sample = sample.fractions(packed(fractions, rows)?);
    }
    if wants(TAGS) {
        sample = sample.tags(packed(tags, rows)?);
    }
    if wants(ANGLES) {
        sample = add_angles(sample, packed(angles, rows)?);
    }
    if wants(HANDLES) {
        sample = sample.handles(packed(handles, rows)?);
    }
    sample.write()?;
    if wants(TAGS) {
        narrow_tags(tags, rows)?;
    }
    Ok(rows as f64)
}

/// Only a 2D pool is asked for angles.
#[unsafe(no_mangle)]
extern "C" fn pool_sample(id: usize, wanted: u32, offset: f64) -> f64 {
    call(|host| {
        let replies = &mut host.replies;
        match host.objects.get(id)? {
            AnyPool::Tweens2(pool) => write(pool, wanted, offset, replies, |s, to| s.angles(to)),
            AnyPool::Followers2(pool) => write(pool, wanted, offset, replies, |s, to| s.angles(to)),
            other => with_pool!(other, |pool| write(pool, wanted, offset, replies, |s, _| s)),
        }
    })
}

/// The value `seconds` from now. The reply is empty for a stale handle.
#[unsafe(no_mangle)]
extern "C" fn pool_predict(id: usize, handle: u64, seconds: f64) -> f64 {
    call(|host| {
        with_pool!(host.objects.get(id)?, |pool| {
            host.replies[0].fill(pool.predict(handle.into(), seconds)?.into_iter())
        })?;
        Ok(0.0)
    })
}

/// The reply is empty for a stale handle.
#[unsafe(no_mangle)]
extern "C" fn pool_distance(id: usize, handle: u64) -> f64 {
    call(|host| {
        with_pool!(host.objects.get(id)?, Followers2 | Followers3 else "a distance needs followers", |pool| {
            host.replies[0].fill(pool.distance(handle.into()).into_iter())
        })?;
        Ok(0.0)
    })
}

const NOT_SPATIAL: &str = "a region needs a pool with 2 or 3 dimensions";

#[unsafe(no_mangle)]
extern "C" fn pool_find_within(id: usize, radius: f32) -> f64 {
    fn find<M: Motion<Value: Spatial>>(
        pool: &Pool<M>,
        center: &Column,
        radius: f32,
        reply: &mut Reply,
    ) -> Outcome {
        let mut found = Vec::new();
        pool.find_within(center.point::<M::Value>(0), radius, &mut found)?;
        reply.handles(&found)
    }

    call(|host| {
        let [center] = host.columns();
        with_pool!(host.objects.get(id)?, Tweens2 | Tweens3 | Followers2 | Followers3 else NOT_SPATIAL, |pool| {
            find(pool, &center, radius, &mut host.replies[0])
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_find_outside(id: usize) -> f64 {
    fn find<M: Motion<Value: Spatial>>(
        pool: &Pool<M>,
        corners: &[Column; 2],
        reply: &mut Reply,
    ) -> Outcome {
        let mut found = Vec::new();
        let [low, high] = corners.each_ref().map(|corner| corner.point::<M::Value>(0));
        pool.find_outside(low, high, &mut found)?;
        reply.handles(&found)
    }

    call(|host| {
        let corners = host.columns();
        with_pool!(host.objects.get(id)?, Tweens2 | Tweens3 | Followers2 | Followers3 else NOT_SPATIAL, |pool| {
            find(pool, &corners, &mut host.replies[0])
        })
    })
}
