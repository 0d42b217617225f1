//! Steps, and their events.

use tweenswarm::{Event, EventKind, Value};

use crate::choice::flag;
use crate::entity::TwsHandle;
use crate::growth::{self, Growable, check_size};
use crate::object::Mut;
use crate::pointer::Out;
use crate::pool::{TwsPool, with};
use crate::status::{Result, TwsStatus, call};
use crate::value::TwsValue;

/// What happened. Any kind that a later version adds will come only on request.
#[repr(u32)]
pub enum TwsEventKind {
    /// Its delay ended. On request.
    Started = 0,
    /// A follower passed a mark, in either direction. On request.
    Passed = 1,
    /// It went into another lap. On request, and once a step however many laps went by.
    Looped = 2,
    /// One with TWS_HOLD reached its end, or its start when playing backwards.
    Arrived = 3,
    /// It reached its end, or its start when playing backwards, and has left the pool. No sample
    /// shows its final value: this does.
    Finished = 4,
    /// tws_entity_stop() ended it, and it has left the pool.
    Stopped = 5,
}

/// TwsEvent.flags: it was moving towards its start, on a lap back or at a negative rate.
pub const TWS_EVENT_HEADING_BACK: u32 = 1;

/// Something that happened during a step.
#[repr(C)]
pub struct TwsEvent {
    pub kind: TwsEventKind,
    pub flags: u32,
    pub handle: TwsHandle,
    pub tag: u64,
    /// Seconds on the pool's clock from that moment to the end of the step. A follow-up with this much
    /// negative delay loses no time.
    pub left_over: f64,
    /// How often it happened in this step: more than 1 only for laps and marks.
    pub times: u64,
    /// The entity's value at that moment.
    pub value: TwsValue,
    /// The index of the mark that was passed.
    pub mark: u32,
    pub reserved: u32,
}

// SAFETY: It is `repr(C)` with no padding, and 0 is a `TwsEventKind`.
unsafe impl Growable for TwsEvent {
    const NAME: &str = "TwsEvent";
    const FIRST_SIZE: usize = 88;
}

#[inline]
fn translate<V: Value>(event: &Event<V>) -> Result<TwsEvent> {
    let (kind, times, mark) = match event.kind() {
        EventKind::Started => (TwsEventKind::Started, 1, 0),
        EventKind::Passed { mark, times } => (TwsEventKind::Passed, times, mark),
        EventKind::Looped { times } => (TwsEventKind::Looped, times, 0),
        EventKind::Arrived => (TwsEventKind::Arrived, 1, 0),
        EventKind::Finished => (TwsEventKind::Finished, 1, 0),
        EventKind::Stopped => (TwsEventKind::Stopped, 1, 0),
        other => {
            return Err(TwsStatus::Internal.because(format_args!("{other:?} has no TwsEventKind")));
        }
    };
    Ok(TwsEvent {
        kind,
        flags: flag(TWS_EVENT_HEADING_BACK, event.is_heading_back()),
        handle: event.handle().into(),
        tag: event.tag(),
        left_over: event.left_over(),
        times,
        value: TwsValue::new(event.value()),
        mark,
        ..TwsEvent::zeroed()
    })
}

/// Lays `events` out as an array of the host's own struct, which has `size` bytes. The memory is made
/// of `u64`s for their alignment.
fn lay_out<V: Value>(events: &[Event<V>], size: usize, memory: &mut Vec<u64>) -> Result<usize> {
    // The step has happened, so a refusal would be untrue. This aborts as the core's own list does.
    memory.resize(events.len().saturating_mul(size).div_ceil(8), 0);
    let places = bytemuck::cast_slice_mut::<u64, u8>(memory).chunks_exact_mut(size);
    for (event, place) in events.iter().zip(places) {
        // SAFETY: `place` has `size` bytes, and an event has no padding to leave uninitialised there.
        unsafe { growth::write(&translate(event)?, place.as_mut_ptr(), size) };
    }
    Ok(events.len())
}

/// Advances the clock by `dt` seconds, removes the entities that finish, and tells what happened.
///
/// `event_size` is sizeof(TwsEvent). The array is the pool's, and lasts until the pool is next
/// stepped, shrunk or destroyed: you can spawn, steer and remove while you read it. To ignore the
/// events, pass null for both `events` and `count`.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_step(
    mut pool: Mut<TwsPool>,
    dt: f64,
    events: Out<*const TwsEvent>,
    count: Out<usize>,
    event_size: usize,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        if events.raw().is_null() && count.raw().is_null() {
            return Ok(with!(any, pool, |core, list| core.step(dt, list))?);
        }
        let (events, count) = (events.required("events")?, count.required("count")?);
        check_size::<TwsEvent>(event_size)?;
        with!(any, &mut *pool, |core, list| core.step(dt, list))?;
        let mut memory = std::mem::take(&mut pool.events);
        let laid_out = with!(any, &*pool, |_core, list| lay_out(list, event_size, &mut memory));
        pool.events = memory;
        count.put(laid_out?)?;
        events.put(pool.events.as_ptr().cast())
    })
}
