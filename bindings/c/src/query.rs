//! Finding entities by where they are.

use tweenswarm::Handle;

use crate::entity::TwsHandle;
use crate::pointer::{In, Out, check_room};
use crate::pool::{TwsPool, with};
use crate::status::{Result, TwsStatus, call};
use crate::value::TwsValue;

/// # Safety
/// `capacity` is the one that the host gave with `handles`.
unsafe fn deliver(
    found: Vec<Handle>,
    handles: &Out<TwsHandle>,
    capacity: usize,
    count: &Out<usize>,
) -> Result {
    let (count, needed) = (count.required("count")?, found.len());
    let room =
        if capacity == 0 { handles.optional("handles") } else { handles.required("handles") }?;
    check_room("handles", handles.raw().addr(), size_of::<TwsHandle>(), capacity, needed)?;
    // SAFETY: They are no more than the capacity, which the caller vouches for.
    unsafe { room.put_all(found.into_iter().map(u64::from)) }?;
    count.put(needed)
}

/// Lists the 2D or 3D entities that have started and are within `radius` of `center`. A capacity of
/// tws_pool_count() is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_pool_find_within(
    pool: In<TwsPool>,
    center: In<TwsValue>,
    radius: f32,
    handles: Out<TwsHandle>,
    capacity: usize,
    count: Out<usize>,
) -> TwsStatus {
    call(|| {
        let mut found = Vec::new();
        with!(places, pool.object("pool")?, |core| {
            core.find_within(center.value_for(core, "center")?, radius, &mut found)
        })?;
        // SAFETY: The capacity came with the pointer.
        unsafe { deliver(found, &handles, capacity, &count) }
    })
}

/// As tws_pool_find_within(), for those outside the box from `low` to `high`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_pool_find_outside(
    pool: In<TwsPool>,
    low: In<TwsValue>,
    high: In<TwsValue>,
    handles: Out<TwsHandle>,
    capacity: usize,
    count: Out<usize>,
) -> TwsStatus {
    call(|| {
        let mut outside = Vec::new();
        with!(places, pool.object("pool")?, |core| {
            let (low, high) = (low.value_for(core, "low")?, high.value_for(core, "high")?);
            core.find_outside(low, high, &mut outside)
        })?;
        // SAFETY: The capacity came with the pointer.
        unsafe { deliver(outside, &handles, capacity, &count) }
    })
}

/// The follower that has started and has the least remaining, or 0 if there is none.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_nearest_end(pool: In<TwsPool>, handle: Out<TwsHandle>) -> TwsStatus {
    call(|| {
        let leader = with!(followers, pool.object("pool")?, |core| core.nearest_end());
        handle.required("handle")?.put(leader.unwrap_or_default().into())
    })
}

/// As tws_pool_nearest_end(), among those within `radius` of `center`.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_nearest_end_within(
    pool: In<TwsPool>,
    center: In<TwsValue>,
    radius: f32,
    handle: Out<TwsHandle>,
) -> TwsStatus {
    call(|| {
        let leader = with!(followers, pool.object("pool")?, |core| {
            core.nearest_end_within(center.value_for(core, "center")?, radius)
        })?;
        handle.required("handle")?.put(leader.unwrap_or_default().into())
    })
}
