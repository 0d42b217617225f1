//! What only a pool of shots can do.

use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{Handle, Shot, Shots};

use crate::entity::{TwsHandle, found, was_there};
use crate::object::Mut;
use crate::payload::Carried;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::shot_def::TwsShotDef;
use crate::space::Space;
use crate::spawn::{self, Described};
use crate::status::{Result, TwsStatus, call, forbid};
use crate::value::TwsValue;

/// Writes the defaults. `size` is sizeof(TwsShotDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_shot_def_init(def: Out<TwsShotDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Fires one shot, whose delay counts from now. `handle` may be null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_spawn(
    mut pool: Mut<TwsPool>,
    def: In<TwsShotDef>,
    handle: Out<TwsHandle>,
) -> TwsStatus {
    call(|| with!(shots, pool.object("pool")?, |core| spawn::one(core, &def, &handle)))
}

/// Fires all `count` shots or none. `handles` has room for as many, or is null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_shot_spawn_batch(
    mut pool: Mut<TwsPool>,
    defs: In<TwsShotDef>,
    count: usize,
    handles: Out<TwsHandle>,
) -> TwsStatus {
    call(|| {
        with!(shots, pool.object("pool")?, |core| {
            // SAFETY: The count came with the pointers.
            unsafe { spawn::batch(core, &defs, count, &handles) }
        })
    })
}

/// Makes room for `additional` more shots that have the options of `like`.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_reserve(
    mut pool: Mut<TwsPool>,
    additional: usize,
    like: In<TwsShotDef>,
) -> TwsStatus {
    call(|| with!(shots, pool.object("pool")?, |core| spawn::reserve(core, additional, &like)))
}

/// Ends each shot, with TWS_EVENT_KIND_LEFT_BOUNDS, once it is beyond a face of the box from `low` to
/// `high` and heading away. An infinite coordinate leaves that side open. New bounds cost about as
/// much as spawning every live shot.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_bounds(
    mut pool: Mut<TwsPool>,
    low: In<TwsValue>,
    high: In<TwsValue>,
) -> TwsStatus {
    call(|| {
        with!(shots, pool.object("pool")?, |core| {
            Ok(core.set_bounds(low.value_for(core, "low")?, high.value_for(core, "high")?)?)
        })
    })
}

/// Replaces the shot's whole plan. With no `from` it carries on as a later leg would. It keeps its tag
/// and its hitbox if those of `def` are zeros. It always keeps its payload, so `def` must have none.
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_set_motion(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    def: In<TwsShotDef>,
) -> TwsStatus {
    call(|| {
        let (pool, def) = (pool.object("pool")?, def.definition("def")?);
        let needs = "a spawn: to change a shot's, call tws_entity_set_payload";
        forbid(def.payload.is_given(), "`payload`", needs)?;
        with!(shots, pool, |core| {
            was_there(handle, core.set_motion(handle.into(), Shot::from_def(&def)?)?)
        })
    })
}

/// What tws_shot_set_velocity() sets: its velocity without any wave, whatever its rate or pause.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_own_velocity(
    pool: In<TwsPool>,
    handle: TwsHandle,
    velocity: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        velocity.required("velocity")?.put(with!(shots, pool.object("pool")?, |core| {
            TwsValue::new(found(handle, core.own_velocity(handle.into()))?)
        }))
    })
}

/// Changes the shot's own velocity with no jump. The rest of its leg and its plan go on.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_set_velocity(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    velocity: In<TwsValue>,
) -> TwsStatus {
    call(|| {
        with!(shots, pool.object("pool")?, |core| {
            let velocity = velocity.value_for(core, "velocity")?;
            was_there(handle, core.set_velocity(handle.into(), velocity)?)
        })
    })
}

/// # Safety
/// The host gave `velocities` with as many as there are `handles`.
unsafe fn set_velocities<V: Space, P: Carried>(
    pool: &mut Shots<V, P>,
    handles: &[Handle],
    velocities: &In<f32>,
) -> Result<usize> {
    // SAFETY: The caller vouches for the count, and the pool's type says that each is a `V`.
    let velocities: &[V] = unsafe { velocities.array("velocities", handles.len(), MAX_ENTITIES) }?;
    Ok(pool.set_velocity_batch(handles, velocities)?)
}

/// tws_shot_set_velocity() for many shots. `velocities` has two or three floats for each, packed.
/// Stale handles are skipped, and `changed` counts the rest. It may be null. If memory runs out
/// part-way, the shots before that have been changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_shot_set_velocity_batch(
    mut pool: Mut<TwsPool>,
    handles: In<TwsHandle>,
    count: usize,
    velocities: In<f32>,
    changed: Out<usize>,
) -> TwsStatus {
    call(|| {
        // SAFETY: The count came with the pointer.
        let handles = unsafe { handles.array("handles", count, MAX_ENTITIES) }?;
        changed.optional("changed")?.put(with!(shots, pool.object("pool")?, |core| {
            // SAFETY: The same count came with this pointer.
            unsafe { set_velocities(core, handles, &velocities) }?
        }))
    })
}

/// Bounces the shot off a surface that faces along `normal`, unless it is already moving away. It
/// leaves with `restitution` times its speed into the surface.
#[unsafe(no_mangle)]
pub extern "C" fn tws_shot_bounce(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    normal: In<TwsValue>,
    restitution: f32,
) -> TwsStatus {
    call(|| {
        with!(shots, pool.object("pool")?, |core| {
            let normal = normal.value_for(core, "normal")?;
            was_there(handle, core.bounce(handle.into(), normal, restitution)?)
        })
    })
}
