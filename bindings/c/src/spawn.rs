//! Spawning from definitions, in the ways that every kind of entity shares.

use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{Handle, Motion, Pool};

use crate::entity::TwsHandle;
use crate::growth::Definition;
use crate::payload::{Carried, TwsPayload};
use crate::pointer::{In, Out};
use crate::status::{Result, list};

/// A motion that a definition can describe.
pub trait Described: Motion + Clone {
    type Def: Definition;

    fn from_def(def: &Self::Def) -> Result<Self>;

    fn payload(def: &Self::Def) -> TwsPayload;

    #[inline(always)]
    fn with_payload<P: Carried>(def: &Self::Def) -> Result<(Self, P)> {
        Ok((Self::from_def(def)?, P::new(Self::payload(def))?))
    }

    /// The same, changed so that the core will refuse it.
    fn spoiled(self) -> Self;
}

#[inline]
pub fn one<M: Described, P: Carried>(
    pool: &mut Pool<M, P>,
    def: &In<M::Def>,
    handle: &Out<TwsHandle>,
) -> Result {
    let handle = handle.optional("handle")?;
    let (motion, payload) = M::with_payload(&def.definition("def")?)?;
    handle.put(pool.spawn_with(motion, payload)?.into())
}

/// # Safety
/// `count` is the one that the host gave with `defs` and `handles`.
pub unsafe fn batch<M: Described, P: Carried>(
    pool: &mut Pool<M, P>,
    defs: &In<M::Def>,
    count: usize,
    handles: &Out<TwsHandle>,
) -> Result {
    let handles = handles.optional("handles")?;
    if count == 0 {
        return Ok(());
    }
    // SAFETY: The caller vouches for the count, and it is not 0.
    let defs = unsafe { defs.definitions("defs", count, MAX_ENTITIES) }?;
    let spawned = all(pool, count, |index| {
        (defs.get(index).and_then(|def| M::with_payload(&def)))
            .map_err(|cause| cause.within(format_args!("batch item {index}")))
    })?;
    // SAFETY: There are `count` of them, which the host has room for.
    unsafe { handles.put_all(spawned.into_iter().map(u64::from)) }
}

/// Spawns all or none of `count` entities, which `motion` describes by their index.
#[inline]
pub fn all<M: Described, P: Carried>(
    pool: &mut Pool<M, P>,
    count: usize,
    mut motion: impl FnMut(usize) -> Result<(M, P)>,
) -> Result<Vec<Handle>> {
    // The core takes a batch back only for a motion that it refuses itself. Handing it a spoiled copy
    // of the first in place of a bad definition saves reading every definition twice.
    let (mut spoiled, mut refusal, mut spawned) = (None, None, list(count)?);
    let motions = (0..count).map_while(
        #[inline(always)]
        |index| match motion(index) {
            Ok(item) => {
                if index == 0 {
                    spoiled = Some(item.0.clone().spoiled());
                }
                Some(item)
            }
            Err(cause) => {
                refusal = Some(cause);
                spoiled.take().map(|motion| (motion, P::zeroed()))
            }
        },
    );
    let outcome = pool.spawn_batch_with(motions, &mut spawned);
    refusal.map_or(outcome.map(|()| spawned).map_err(Into::into), Err)
}

pub fn reserve<M: Described, P: Carried>(
    pool: &mut Pool<M, P>,
    additional: usize,
    like: &In<M::Def>,
) -> Result {
    Ok(pool.reserve(additional, &M::from_def(&like.definition("like")?)?)?)
}
