//! Spawning from definitions, in the ways that tweens and followers share.

use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{Motion, Pool};

use crate::entity::TwsHandle;
use crate::growth::Definition;
use crate::pointer::{In, Out};
use crate::status::{Result, list};

/// A motion that a `D` can describe.
pub trait Described<D: Definition>: Motion + Clone {
    fn from_def(def: &D) -> Result<Self>;

    /// The same, changed so that the core will refuse it.
    fn spoiled(self) -> Self;
}

#[inline]
pub fn one<D: Definition, M: Described<D>>(
    pool: &mut Pool<M>,
    def: &In<D>,
    handle: &Out<TwsHandle>,
) -> Result {
    handle.optional("handle")?.put(pool.spawn(M::from_def(&def.definition("def")?)?)?.into())
}

/// # Safety
/// `count` is the one that the host gave with `defs` and `handles`.
pub unsafe fn batch<D: Definition, M: Described<D>>(
    pool: &mut Pool<M>,
    defs: &In<D>,
    count: usize,
    handles: &Out<TwsHandle>,
) -> Result {
    let handles = handles.optional("handles")?;
    if count == 0 {
        return Ok(());
    }
    // SAFETY: The caller vouches for the count, and it is not 0.
    let defs = unsafe { defs.definitions("defs", count, MAX_ENTITIES) }?;
    let motion = |index| {
        (defs.get(index).and_then(|def| M::from_def(&def)))
            .map_err(|cause| cause.within(format_args!("batch item {index}")))
    };

    // The core takes a batch back only for a motion that it refuses itself. Handing it one in place
    // of a bad definition saves reading every definition twice.
    let (spoiled, mut refusal, mut spawned) = (motion(0)?.spoiled(), None, list(count)?);
    let motions = (0..count).map(|index| {
        motion(index).unwrap_or_else(|cause| {
            refusal = Some(cause);
            spoiled.clone()
        })
    });
    pool.spawn_batch(motions, &mut spawned).map_err(|cause| refusal.unwrap_or(cause.into()))?;
    // SAFETY: There are `count` of them, which the host has room for.
    unsafe { handles.put_all(spawned.into_iter().map(u64::from)) }
}

pub fn reserve<D: Definition, M: Described<D>>(
    pool: &mut Pool<M>,
    additional: usize,
    like: &In<D>,
) -> Result {
    Ok(pool.reserve(additional, &M::from_def(&like.definition("like")?)?)?)
}
