//! What a step tells the host.

use super::group::Group;
use crate::kernel::{self, Quantity, Source};
use crate::time::{Crossing, Moment};
use crate::value::from_coordinates;
use crate::{Handle, Value};

/// What happened to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Its delay ended. Sent once, and only on request.
    Started,
    /// It went into another lap. Sent on request, and once a step however many laps went by.
    Looped {
        /// How many laps it went into.
        laps: u64,
    },
    /// It reached its end, or its start when playing backwards, and has left the pool.
    Finished,
}

/// Something that happened during a [step](crate::Pool::step).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<V> {
    kind: EventKind,
    handle: Handle,
    tag: u64,
    left_over: f64,
    value: V,
}

impl<V: Value> Event<V> {
    #[inline]
    pub(super) fn new(group: &Group, source: Source<'_>, row: usize, moment: Moment) -> Self {
        let kind = match moment.crossing {
            Crossing::Start => EventKind::Started,
            Crossing::Laps(laps) => EventKind::Looped { laps },
            Crossing::End => EventKind::Finished,
        };
        let value = kernel::end_point(source.rows, row, moment.phase).unwrap_or_else(|| {
            from_coordinates(&kernel::sample_row(source, row, moment.phase, Quantity::Value))
        });
        Self {
            kind,
            handle: group.handles()[row],
            tag: group.tags()[row],
            left_over: moment.left_over,
            value,
        }
    }

    /// What happened.
    #[must_use]
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The entity's handle, which is stale if it has finished.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// The entity's tag.
    #[must_use]
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The entity's value at that moment. For [`EventKind::Finished`] it is the exact final value,
    /// which no sample shows, since the entity has left by then.
    #[must_use]
    pub fn value(&self) -> V {
        self.value
    }

    /// Seconds on the pool's clock from that moment to the end of the step.
    ///
    /// Give a follow-up this much negative delay, and no time is lost between the two.
    #[must_use]
    pub fn left_over(&self) -> f64 {
        self.left_over
    }
}
