//! Steps against targets, and their hits.

use tweenswarm::limits::MAX_TARGETS;
use tweenswarm::{Error, Hit, Motion, Pool, Value};

use crate::choice::flag;
use crate::entity::TwsHandle;
use crate::event::{Directed, TwsEvent};
use crate::growth::{Growable, Loan};
use crate::object::Mut;
use crate::payload::{Carried, TwsPayload};
use crate::pointer::{In, Out};
use crate::pool::{Lists, TwsPool, with};
use crate::space::Space;
use crate::status::{Result, TwsStatus, call};
use crate::target::TwsTargetDef;
use crate::value::TwsValue;

/// TwsHit.flags: it only came within the target's `graze`. If it goes on to touch the target itself,
/// that is another hit.
pub const TWS_HIT_GRAZE: u32 = 1;
/// TwsHit.flags: the hit ended the entity. The step has a TWS_EVENT_KIND_HIT for it, and those are in
/// the same order as such hits.
pub const TWS_HIT_LAST: u32 = 2;

/// An entity's touch of a target during a step.
#[repr(C)]
pub struct TwsHit {
    pub flags: u32,
    pub reserved: u32,
    /// Stale if the entity has left the pool.
    pub handle: TwsHandle,
    pub tag: u64,
    /// The target's id.
    pub target: u64,
    /// Seconds on the pool's clock from the start of the step to the touch.
    pub time: f64,
    /// Where they touched, on the target's surface.
    pub point: TwsValue,
    /// The unit vector out of the target there.
    pub normal: TwsValue,
    /// Zeros in a pool without payloads.
    pub payload: TwsPayload,
}

// SAFETY: It is `repr(C)` numbers, with no padding.
unsafe impl Growable for TwsHit {
    const NAME: &str = "TwsHit";
    const FIRST_SIZE: usize = 136;
}

#[inline]
fn translate<V: Value, P: Carried>(hit: &Hit<V, P>) -> Result<TwsHit> {
    Ok(TwsHit {
        flags: flag(TWS_HIT_GRAZE, hit.is_graze()) | flag(TWS_HIT_LAST, hit.is_last()),
        handle: hit.handle().into(),
        tag: hit.tag(),
        target: hit.target(),
        time: hit.time(),
        point: TwsValue::new(hit.point()),
        normal: TwsValue::new(hit.normal()),
        payload: hit.payload().shown(),
        ..TwsHit::zeroed()
    })
}

/// Steps `pool` against the targets that are in `lists`.
fn sweep<M: Motion<Value: Space + Directed>, P: Carried>(
    pool: &mut Pool<M, P>,
    lists: &mut Lists<M::Value, P>,
    dt: f64,
    (event_loan, hit_loan): (Option<Loan<TwsEvent>>, Option<Loan<TwsHit>>),
) -> Result {
    let (Lists { targets, events, hits, .. }, before) = (&mut *lists, pool.time());
    events.clear();
    hits.clear();
    let stepped = pool.step_against(dt, &targets.all, events, hits);
    // Memory can run out before the step, or part-way through it.
    let has_stepped = pool.time() != before || !events.is_empty() || !hits.is_empty();
    let outcome = match stepped {
        Ok(()) => Ok(()),
        Err(error) if has_stepped || error == Error::TooManyHits => {
            Err(TwsStatus::TooManyHits.because(error))
        }
        Err(error) => return Err(targets.refusal(error)),
    };
    lists.lend_events(event_loan)?;
    if let Some(loan) = hit_loan {
        loan.lend(lists.hits.iter().map(translate), &mut lists.lent_hits)?;
    }
    outcome
}

/// tws_pool_step() for a 2D or 3D pool, which also follows each entity along its true curve and tells
/// what it touched. Move your own objects first.
///
/// `hit_size` is sizeof(TwsHit). The hits are in row order, and are the pool's, as the events are. To
/// ignore either, pass null for both the array and its count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_pool_step_against(
    mut pool: Mut<TwsPool>,
    dt: f64,
    targets: In<TwsTargetDef>,
    target_count: usize,
    events: Out<*const TwsEvent>,
    event_count: Out<usize>,
    event_size: usize,
    hits: Out<*const TwsHit>,
    hit_count: Out<usize>,
    hit_size: usize,
) -> TwsStatus {
    call(|| {
        let (address, pool) = (pool.address(), pool.object("pool")?);
        let loans = (
            Loan::new(("events", &events), ("event_count", &event_count), event_size)?,
            Loan::new(("hits", &hits), ("hit_count", &hit_count), hit_size)?,
        );
        // SAFETY: The count came with the pointer, and it is not 0.
        let read = || unsafe { targets.definitions("targets", target_count, MAX_TARGETS) };
        let targets = (target_count > 0).then(read).transpose()?;
        with!(places, pool, |core, lists| {
            lists.targets.describe(targets.as_ref(), address)?;
            sweep(core, lists, dt, loans)
        })
    })
}

/// Sets how far from its true curve an entity may be taken to be, when hits are found. It starts as
/// 0.01. Straight, steady motion is exact whatever this is.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_hit_tolerance(mut pool: Mut<TwsPool>, distance: f32) -> TwsStatus {
    call(|| Ok(with!(places, pool.object("pool")?, |core| core.set_hit_tolerance(distance))?))
}
