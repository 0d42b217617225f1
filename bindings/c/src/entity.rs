//! Reading and steering one entity by its handle.

use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{Handle, Motion, Pool};

use crate::choice::flag;
use crate::growth::Growable;
use crate::object::Mut;
use crate::payload::Carried;
use crate::pointer::{In, Out};
use crate::pool::{Entities, TwsPool, with};
use crate::status::{Result, TwsStatus, call, forbid, incompatible};
use crate::value::TwsValue;

/// Names an entity in the pool that spawned it, and never a later one. 0 is null. It is stale in a
/// pool of another kind or type of value, but in one of the same it may name an unrelated entity.
pub type TwsHandle = u64;

/// What the core found for `handle`, or else why it found nothing.
#[inline]
pub fn found<T>(handle: TwsHandle, answer: Option<T>) -> Result<T> {
    answer.ok_or_else(|| match handle {
        0 => TwsStatus::StaleHandle.because("the handle is null"),
        _ => TwsStatus::StaleHandle.because(format_args!(
            "the handle {handle:#x} is stale: its entity is not in the pool"
        )),
    })
}

/// As [`was_there`], for an anchor or an emitter, which is `what`.
pub fn was_kept(what: &str, name: u64, there: bool) -> Result {
    let stale = || format!("the {what} {name:#x} is null or stale: it is not in the pool");
    if there { Ok(()) } else { Err(TwsStatus::StaleHandle.because(stale())) }
}

#[inline]
pub fn was_there(handle: TwsHandle, there: bool) -> Result {
    found(handle, there.then_some(()))
}

/// TwsEntityInfo.flags: its delay is over.
pub const TWS_ENTITY_STARTED: u32 = 1;
/// TwsEntityInfo.flags: it is paused.
pub const TWS_ENTITY_PAUSED: u32 = 2;
/// TwsEntityInfo.flags: it is moving towards its start, on a lap back or at a negative rate.
pub const TWS_ENTITY_HEADING_BACK: u32 = 4;

/// What tws_entity_info() tells.
#[repr(C)]
pub struct TwsEntityInfo {
    pub tag: u64,
    /// Its own seconds since its first lap began, as tws_entity_seek() takes them. For a follower
    /// they are the time from the start of its path, at its base speed.
    pub elapsed: f64,
    /// What `elapsed` is at the end of the last lap. Infinite if the laps are endless.
    pub total: f64,
    /// From 0.
    pub lap: i64,
    /// How much of this lap's time has gone, from 0 to 1.
    pub fraction: f32,
    /// As tws_entity_rate() gives it.
    pub rate: f32,
    pub flags: u32,
    pub reserved: u32,
}

// SAFETY: It is `repr(C)` numbers, with no padding.
unsafe impl Growable for TwsEntityInfo {
    const NAME: &str = "TwsEntityInfo";
    const FIRST_SIZE: usize = 48;
}

fn describe<M: Motion, P: Carried>(pool: &Pool<M, P>, handle: Handle) -> Option<TwsEntityInfo> {
    let progress = pool.progress(handle)?;
    Some(TwsEntityInfo {
        tag: pool.tag(handle)?,
        elapsed: progress.elapsed(),
        total: progress.total().unwrap_or(f64::INFINITY),
        lap: progress.lap(),
        fraction: progress.fraction(),
        rate: pool.rate(handle)?,
        flags: flag(TWS_ENTITY_STARTED, progress.has_started())
            | flag(TWS_ENTITY_PAUSED, progress.is_paused())
            | flag(TWS_ENTITY_HEADING_BACK, progress.is_heading_back()),
        ..TwsEntityInfo::zeroed()
    })
}

/// `size` is sizeof(TwsEntityInfo).
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_entity_info(
    pool: In<TwsPool>,
    handle: TwsHandle,
    info: Out<TwsEntityInfo>,
    size: usize,
) -> TwsStatus {
    call(|| {
        let described = with!(any, pool.object("pool")?, |core| describe(core, handle.into()));
        let described = found(handle, described)?;
        // SAFETY: The size came with the pointer.
        unsafe { info.fill("info", size, &described) }
    })
}

/// Its value now: the bits of a sample, at many times the cost for each entity.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_value(
    pool: In<TwsPool>,
    handle: TwsHandle,
    value: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        value.required("value")?.put(with!(any, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.value(handle.into()))?)
        }))
    })
}

/// Its value in `seconds`, if it is left alone. A negative time looks back.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_predict(
    pool: In<TwsPool>,
    handle: TwsHandle,
    seconds: f64,
    value: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        value.required("value")?.put(with!(any, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.predict(handle.into(), seconds)?)?)
        }))
    })
}

/// Its unit direction of travel. Rotations and transforms have none.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_direction(
    pool: In<TwsPool>,
    handle: TwsHandle,
    direction: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        let (pool, direction) = (pool.object("pool")?, direction.required("direction")?);
        with!(vectors, pool, |core| {
            direction.put(TwsValue::new(found(handle, core.direction(handle.into()))?))
        })
    })
}

/// How fast its value is changing, per second, with all that moves it. Rotations and transforms have
/// no velocity.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_velocity(
    pool: In<TwsPool>,
    handle: TwsHandle,
    velocity: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        velocity.required("velocity")?.put(with!(vectors, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.velocity(handle.into()))?)
        }))
    })
}

/// In 2D, its direction in radians from +X towards +Y.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_angle(
    pool: In<TwsPool>,
    handle: TwsHandle,
    angle: Out<f32>,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        let radians = with!([Vec2s Followers2 Shots2 LadenVec2s LadenFollowers2 LadenShots2] "vec2",
            pool, |core| core.angle(handle.into()));
        angle.required("angle")?.put(found(handle, radians)?)
    })
}

/// The time on its curve that it is at, if it is a track or its ease is a curve.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_curve_time(
    pool: In<TwsPool>,
    handle: TwsHandle,
    time: Out<f64>,
) -> TwsStatus {
    call(|| {
        let on_curve = with!(any, pool.object("pool")?, |core| {
            was_there(handle, core.contains(handle.into()))?;
            core.curve_time(handle.into())
        });
        let no_curve = || incompatible("a curve time", "a track, or an ease that is a curve");
        time.required("time")?.put(on_curve.ok_or_else(no_curve)?)
    })
}

/// Jumps to a time on its curve, within the present lap.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_set_curve_time(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    time: f64,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_there(handle, with!(any, pool, |core| core.set_curve_time(handle.into(), time))?)
    })
}

/// Changes the tag that its rows and events carry.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_set_tag(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    tag: u64,
) -> TwsStatus {
    call(|| {
        was_there(handle, with!(any, pool.object("pool")?, |core| core.set_tag(handle.into(), tag)))
    })
}

/// How many times as fast as it was spawned it plays, when it is not paused. It starts at 1, except
/// for a follower that was spawned with a speed of 0, whose rate is its speed.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_rate(
    pool: In<TwsPool>,
    handle: TwsHandle,
    rate: Out<f32>,
) -> TwsStatus {
    call(|| {
        let factor = with!(any, pool.object("pool")?, |core| core.rate(handle.into()));
        rate.required("rate")?.put(found(handle, factor)?)
    })
}

/// Changes its rate with no jump. 0 freezes it, and a negative rate plays it backwards, to finish at
/// its start. A shot cannot play backwards.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_set_rate(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    rate: f32,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_there(handle, with!(any, pool, |core| core.set_rate(handle.into(), rate))?)
    })
}

/// Jumps to `elapsed` seconds after its first lap began, and reports no laps in between. A negative
/// time is a delay. A shot cannot seek.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_seek(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    elapsed: f64,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_there(handle, with!(any, pool, |core| core.seek(handle.into(), elapsed))?)
    })
}

/// Keeps it still, delay included. It has no events until it is resumed.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_pause(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| was_there(handle, with!(any, pool.object("pool")?, |core| core.pause(handle.into()))))
}

/// Undoes tws_entity_pause().
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_resume(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| was_there(handle, with!(any, pool.object("pool")?, |core| core.resume(handle.into()))))
}

/// Plays it again from the start of its first lap, forwards. For a follower that is the start of its
/// path, wherever it was spawned. A shot cannot restart.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_restart(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        let needs = "a tween or a follower: fire a shot again with tws_shot_set_motion";
        forbid(pool.kind.entities == Entities::Shots, "restarting", needs)?;
        was_there(handle, with!(any, pool, |core| core.restart(handle.into())))
    })
}

/// Ends it now on its final value, or if it is endless, on that of its present lap. The next step has
/// the event. A shot ends where it is. `value` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_finish(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    value: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        value.optional("value")?.put(with!(any, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.finish(handle.into()))?)
        }))
    })
}

/// Ends it where it is. The next step has the event. `value` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_stop(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    value: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        value.optional("value")?.put(with!(any, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.stop(handle.into()))?)
        }))
    })
}

/// Removes it, with no event.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_remove(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| was_there(handle, with!(any, pool.object("pool")?, |core| core.remove(handle.into()))))
}

/// Removes many, with no events. Stale handles are skipped, and `removed` counts the rest. It may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_entity_remove_batch(
    mut pool: Mut<TwsPool>,
    handles: In<TwsHandle>,
    count: usize,
    removed: Out<usize>,
) -> TwsStatus {
    call(|| {
        // SAFETY: The count came with the pointer.
        let handles = unsafe { handles.array("handles", count, MAX_ENTITIES) }?;
        let removed = removed.optional("removed")?;
        removed.put(with!(any, pool.object("pool")?, |core| core.remove_batch(handles)))
    })
}
