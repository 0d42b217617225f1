//! Steps, and their events.

use tweenswarm::{Event, EventKind, Quat, Transform, Value, Vec2, Vec3, Vec4};

use crate::choice::flag;
use crate::entity::TwsHandle;
use crate::growth::{Growable, Loan};
use crate::object::Mut;
use crate::payload::{Carried, TwsPayload};
use crate::pointer::Out;
use crate::pool::{Lists, TwsPool, with};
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
    /// A shot crossed the box of tws_pool_set_bounds(), and has left the pool.
    LeftBounds = 6,
    /// It ended on a hit, and has left the pool.
    Hit = 7,
    /// A pattern held its fire, because the pool was too full. The event has its tag, payload and
    /// muzzle, and no handle. `times` is the number of entities that it did not fire.
    Overflowed = 8,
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
    /// How often it happened in this step: more than 1 only for laps, marks and overflows.
    pub times: u64,
    /// The entity's value at that moment.
    pub value: TwsValue,
    /// The index of the mark that was passed.
    pub mark: u32,
    pub reserved: u32,
    /// Zeros in a pool without payloads.
    pub payload: TwsPayload,
    /// The entity's unit direction of travel at that moment. Rotations and transforms have none.
    pub direction: TwsValue,
}

// SAFETY: It is `repr(C)` with no padding, and 0 is a `TwsEventKind`.
unsafe impl Growable for TwsEvent {
    const NAME: &str = "TwsEvent";
    const FIRST_SIZE: usize = 88;
}

/// A value whose events may have a direction.
pub trait Directed: Value {
    fn direction<P>(_: &Event<Self, P>) -> Self {
        Self::zeroed()
    }
}

macro_rules! directed {
    ($($vector:ty),*) => {$(
        impl Directed for $vector {
            #[inline]
            fn direction<P>(event: &Event<Self, P>) -> Self {
                event.direction()
            }
        }
    )*};
}
directed!(f32, Vec2, Vec3, Vec4);
impl Directed for Quat {}
impl Directed for Transform {}

#[inline]
fn translate<V: Directed, P: Carried>(event: &Event<V, P>, is_directed: bool) -> Result<TwsEvent> {
    let (kind, times, mark) = match event.kind() {
        EventKind::Started => (TwsEventKind::Started, 1, 0),
        EventKind::Passed { mark, times } => (TwsEventKind::Passed, times, mark),
        EventKind::Looped { times } => (TwsEventKind::Looped, times, 0),
        EventKind::Arrived => (TwsEventKind::Arrived, 1, 0),
        EventKind::Finished => (TwsEventKind::Finished, 1, 0),
        EventKind::Stopped => (TwsEventKind::Stopped, 1, 0),
        EventKind::LeftBounds => (TwsEventKind::LeftBounds, 1, 0),
        EventKind::Hit => (TwsEventKind::Hit, 1, 0),
        EventKind::Overflowed { unfired, .. } => (TwsEventKind::Overflowed, unfired, 0),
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
        payload: event.payload().shown(),
        direction: TwsValue::new(if is_directed { V::direction(event) } else { V::zeroed() }),
        ..TwsEvent::zeroed()
    })
}

impl<V: Directed, P: Carried> Lists<V, P> {
    pub fn lend_events(&mut self, loan: Option<Loan<TwsEvent>>) -> Result {
        let Some(loan) = loan else { return Ok(()) };
        // Finding a direction takes a square root, which a host with no field for it need not pay for.
        let is_directed = loan.size > std::mem::offset_of!(TwsEvent, direction);
        loan.lend(
            self.events.iter().map(|event| translate(event, is_directed)),
            &mut self.lent_events,
        )
    }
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
        let loan = Loan::new(("events", &events), ("count", &count), event_size)?;
        with!(any, pool, |core, lists| {
            core.step(dt, &mut lists.events)?;
            lists.lend_events(loan)
        })
    })
}
