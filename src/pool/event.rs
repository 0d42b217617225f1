//! What a step tells the host.

use super::group::Group;
use crate::kernel::{self, Quantity, Source};
use crate::storage::Checksum;
use crate::time::{Crossing, Moment};
use crate::value::from_coordinates;
use crate::{Handle, Value};

/// What happened to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Its delay ended. Sent once, and only on request.
    Started,
    /// A follower passed a [mark](crate::Path::with_marks), in either direction. Sent on request.
    Passed {
        /// The mark's index.
        mark: u32,
        /// How often it did so going this way: more than once if the step held several laps.
        times: u64,
    },
    /// It went into another lap. Sent on request, and once a step however many laps went by.
    Looped {
        /// How many laps it went into.
        times: u64,
    },
    /// One that [holds](crate::Tween::hold) reached its end, or its start when playing backwards.
    Arrived,
    /// It reached its end, or its start when playing backwards, and has left the pool.
    Finished,
    /// It was [stopped](crate::Pool::stop) before it finished, and has left the pool.
    Stopped,
}

/// Something that happened during a [step](crate::Pool::step).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<V> {
    kind: EventKind,
    handle: Handle,
    tag: u64,
    left_over: f64,
    value: V,
    heading_back: bool,
}

impl<V: Value> Event<V> {
    #[inline(always)]
    pub(super) fn new(group: &Group, source: Source<'_>, row: usize, moment: Moment) -> Self {
        let value = kernel::end_point(source.rows, row, moment.phase).unwrap_or_else(|| {
            from_coordinates(&kernel::sample_row(source, row, moment.phase, Quantity::VALUE))
        });
        Self::showing(value, group, source, row, moment)
    }

    #[inline(always)]
    pub(super) fn showing(
        value: V,
        group: &Group,
        source: Source<'_>,
        row: usize,
        moment: Moment,
    ) -> Self {
        let kind = match moment.crossing {
            Crossing::Start => EventKind::Started,
            Crossing::Laps(times) => EventKind::Looped { times },
            Crossing::Mark { mark, times } => EventKind::Passed {
                mark: source.route(row).map_or(0, |route| route.marks[mark].index),
                times,
            },
            Crossing::Arrival => EventKind::Arrived,
            Crossing::End => EventKind::Finished,
            Crossing::Stop => EventKind::Stopped,
        };
        Self {
            kind,
            handle: group.handles()[row],
            tag: group.tags()[row],
            left_over: moment.left_over,
            heading_back: moment.heading_back,
            value,
        }
    }

    pub(super) fn add_to(&self, checksum: &mut Checksum) {
        let Self { kind, handle, tag, left_over, value, heading_back } = *self;
        let kind = match kind {
            EventKind::Started => [0, 0, 0],
            EventKind::Passed { mark, times } => [1, mark.into(), times],
            EventKind::Looped { times } => [2, 0, times],
            EventKind::Arrived => [3, 0, 0],
            EventKind::Finished => [4, 0, 0],
            EventKind::Stopped => [5, 0, 0],
        };
        checksum.add(&kind);
        checksum.add(&[handle.into(), tag, left_over.to_bits(), heading_back.into()]);
        checksum.add(&[value]);
    }

    /// What happened.
    #[must_use]
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The entity's handle, which is stale if it has finished or stopped.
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
    /// which no sample shows, since the entity has left by then. A [smoothed](crate::Smoothing) tween
    /// that does not settle ends on a value that still lags.
    #[must_use]
    pub fn value(&self) -> V {
        self.value
    }

    /// Whether the entity was moving towards its start, on a lap back or at a negative rate. This
    /// tells a follower that was sent home from one that got through.
    #[must_use]
    pub fn is_heading_back(&self) -> bool {
        self.heading_back
    }

    /// Seconds on the pool's clock from that moment to the end of the step.
    ///
    /// Give a follow-up this much negative delay, and no time is lost between the two.
    #[must_use]
    pub fn left_over(&self) -> f64 {
        self.left_over
    }
}
