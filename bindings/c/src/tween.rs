//! What only a pool of tweens can do.

use tweenswarm::limits::MAX_ENTITIES;

use crate::entity::{TwsHandle, was_there};
use crate::object::Mut;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::spawn;
use crate::status::{TwsStatus, call, incompatible};
use crate::tween_def::TwsTweenDef;
use crate::value::TwsValue;

/// Writes the defaults. `size` is sizeof(TwsTweenDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_tween_def_init(def: Out<TwsTweenDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Adds a tween, whose delay counts from now. `handle` may be null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_tween_spawn(
    mut pool: Mut<TwsPool>,
    def: In<TwsTweenDef>,
    handle: Out<TwsHandle>,
) -> TwsStatus {
    call(|| with!(tweens, pool.object("pool")?, |core| spawn::one(core, &def, &handle)))
}

/// Adds all `count` tweens or none. `handles` has room for as many, or is null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_tween_spawn_batch(
    mut pool: Mut<TwsPool>,
    defs: In<TwsTweenDef>,
    count: usize,
    handles: Out<TwsHandle>,
) -> TwsStatus {
    call(|| {
        with!(tweens, pool.object("pool")?, |core| {
            // SAFETY: The count came with the pointers.
            unsafe { spawn::batch(core, &defs, count, &handles) }
        })
    })
}

/// Makes room for `additional` more tweens that have the shape and kind of ease of `like`, and repeat
/// and hold as it does.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_tween_reserve(
    mut pool: Mut<TwsPool>,
    additional: usize,
    like: In<TwsTweenDef>,
) -> TwsStatus {
    call(|| with!(tweens, pool.object("pool")?, |core| spawn::reserve(core, additional, &like)))
}

/// Starts the tween again from where it is, to reach `to` in `duration` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn tws_tween_retarget(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    to: In<TwsValue>,
    duration: f64,
) -> TwsStatus {
    call(|| {
        with!(tweens, pool.object("pool")?, |core| {
            was_there(handle, core.retarget(handle.into(), to.value_for(core, "to")?, duration)?)
        })
    })
}

/// Homing: moves the tween's end with no jump, and it arrives when it would have. A spring starts
/// again from where it is, and keeps its velocity. `to` is the end of the first lap, so to aim a
/// tween whose laps accumulate, retarget it.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_tween_set_end(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    to: In<TwsValue>,
) -> TwsStatus {
    call(|| {
        with!(tweens, pool.object("pool")?, |core| {
            was_there(handle, core.set_end(handle.into(), to.value_for(core, "to")?)?)
        })
    })
}

/// tws_tween_set_end() for many tweens. Stale handles are skipped, and `moved` counts the rest. It
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_tween_set_end_batch(
    mut pool: Mut<TwsPool>,
    handles: In<TwsHandle>,
    count: usize,
    to: In<TwsValue>,
    moved: Out<usize>,
) -> TwsStatus {
    call(|| {
        // SAFETY: The count came with the pointer.
        let handles = unsafe { handles.array("handles", count, MAX_ENTITIES) }?;
        moved.optional("moved")?.put(with!(tweens, pool.object("pool")?, |core| {
            core.set_end_batch(handles, to.value_for(core, "to")?)?
        }))
    })
}

/// The velocity of a scalar or vector tween whose ease is a spring, per second.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_tween_spring_velocity(
    pool: In<TwsPool>,
    handle: TwsHandle,
    velocity: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        let velocity = velocity.required("velocity")?;
        let sprung = with!([Scalars Vec2s Vec3s Vec4s LadenVec2s LadenVec3s] "scalar or vector tweens",
            pool.object("pool")?, |core| {
            was_there(handle, core.contains(handle.into()))?;
            core.spring_velocity(handle.into()).map(TwsValue::new)
        });
        velocity.put(sprung.ok_or_else(|| incompatible("a velocity", "an ease that is a spring"))?)
    })
}
