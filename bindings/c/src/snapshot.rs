//! Saving, restoring and comparing pools.

use std::any::Any;

use tweenswarm::{Motion, Pool, Snapshot};

use crate::object::{Mut, Object, create};
use crate::payload::Carried;
use crate::pointer::{In, Out};
use crate::pool::{Kind, TwsPool, with};
use crate::status::{Refusal, Result, TwsStatus, call, incompatible};

/// A pool's state at one moment, in memory: for rollback, replays and undo.
pub struct TwsSnapshot {
    kind: Kind,
    id: u8,
    /// The core's snapshot for that kind of pool.
    state: Box<dyn Any + Send + Sync>,
}

impl Object for TwsSnapshot {
    const NAME: &str = "TwsSnapshot";
    const LABEL: [u8; 8] = *b"TwsSnap ";
}

fn mismatch(kind: Kind) -> Refusal {
    incompatible("this snapshot", format_args!("a pool of {kind}"))
}

fn first_save<M: Motion, P: Carried>(pool: &Pool<M, P>) -> Result<Box<Snapshot<M, P>>> {
    let mut state = Box::default();
    pool.save(&mut state)?;
    Ok(state)
}

/// A new snapshot of the pool's entities, handles, clock, anchors, emitters, bounds and hitboxes.
#[unsafe(no_mangle)]
pub extern "C" fn tws_snapshot_create(
    pool: In<TwsPool>,
    snapshot: Out<*mut TwsSnapshot>,
) -> TwsStatus {
    call(|| {
        let (pool, snapshot) = (pool.object("pool")?, snapshot.required("snapshot")?);
        let state: Box<dyn Any + Send + Sync> = with!(any, pool, |core| first_save(core)?);
        snapshot.put(create(TwsSnapshot { kind: pool.kind, id: pool.id, state }))
    })
}

/// Pools that were restored from it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_snapshot_destroy(snapshot: Mut<TwsSnapshot>) -> TwsStatus {
    call(|| snapshot.destroy("snapshot"))
}

/// Overwrites a snapshot of the same kind of pool, and reuses its memory.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_save(pool: In<TwsPool>, mut snapshot: Mut<TwsSnapshot>) -> TwsStatus {
    call(|| {
        let TwsSnapshot { kind, id, state } = snapshot.object("snapshot")?;
        let pool = pool.object("pool")?;
        with!(any, pool, |core| core.save(state.downcast_mut().ok_or_else(|| mismatch(*kind))?))?;
        *id = pool.id;
        Ok(())
    })
}

/// Goes back to a snapshot of this pool, or of another of its kind. Drop any handles from after the
/// save: new spawns give them out again.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_restore(mut pool: Mut<TwsPool>, snapshot: In<TwsSnapshot>) -> TwsStatus {
    call(|| {
        let TwsSnapshot { kind, id, state } = snapshot.object("snapshot")?;
        let pool = pool.object("pool")?;
        with!(any, &mut *pool, |core| {
            core.restore(state.downcast_ref().ok_or_else(|| mismatch(*kind))?)
        })?;
        pool.id = *id;
        Ok(())
    })
}

/// A hash of all that later results depend on. Within one version of the library it is the same on
/// every platform and backend.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_checksum(pool: In<TwsPool>, checksum: Out<u64>) -> TwsStatus {
    call(|| {
        checksum.required("checksum")?.put(with!(any, pool.object("pool")?, |core| core.checksum()))
    })
}
