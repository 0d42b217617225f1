//! What a step tells the host.

use bytemuck::Pod;
use glam::Vec2;

use crate::kernel::{self, Source, Stage};
use crate::lanes::math::atan2;
use crate::lanes::{Scalar, vector};
use crate::storage::Checksum;
use crate::time::{Crossing, Moment, Phase, SECOND};
use crate::value::{MAX_DIMS, coordinates, from_coordinates};
use crate::{Handle, Value, Vector};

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
    /// A shot crossed the pool's [bounds](crate::Shots::set_bounds), and has left the pool.
    LeftBounds,
    /// It ended on a [hit](crate::Pool::step_against), and has left the pool.
    Hit,
    /// A [pattern](crate::Pattern) held its fire. The event has its tag, payload and muzzle, and no handle.
    ///
    /// An emitter skips a step's bursts if they would take the pool past
    /// [`MAX_PATTERN_ENTITIES`](crate::limits::MAX_PATTERN_ENTITIES), and it has itself fired enough to
    /// account for that many. A split is skipped if it would take the pool past twice that limit. Either
    /// also skips what there is no memory for, or what would start out of range.
    #[non_exhaustive]
    Overflowed {
        /// How many entities it did not fire.
        unfired: u64,
    },
}

/// Something that happened during a [step](crate::Pool::step).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<V, P = ()> {
    kind: EventKind,
    handle: Handle,
    tag: u64,
    left_over: f64,
    value: V,
    /// Along the direction of travel. Few events are asked for it, so it is made a unit vector then.
    tangent: V,
    heading_back: bool,
    payload: P,
}

impl<V: Value, P: Pod> Event<V, P> {
    #[inline(always)]
    pub(super) fn new(source: Source<'_>, row: usize, moment: Moment) -> Self {
        let rows = source.rows;
        let is_at_end = moment.phase == Phase::at(0.0, 1.0) && !moment.heading_back;
        let end = if is_at_end && rows.key.ends_on_its_end() {
            kernel::end_pose(rows, row)
        } else {
            None
        };
        let (value, tangent) = end.unwrap_or_else(|| {
            kernel::row_pose(source.ago(moment.left_over * SECOND), row, moment.phase)
                .map(|numbers| from_coordinates(&numbers))
                .into()
        });
        let kind = match moment.crossing {
            Crossing::Start => EventKind::Started,
            Crossing::Laps(times) => EventKind::Looped { times },
            Crossing::Mark { mark, times } => EventKind::Passed {
                mark: source.mark(row, mark).map_or(0, |mark| mark.index),
                times,
            },
            Crossing::Arrival => EventKind::Arrived,
            Crossing::End => EventKind::Finished,
            Crossing::Stop => EventKind::Stopped,
        };
        Self {
            kind,
            handle: rows.handles[row],
            tag: rows.tags[row],
            left_over: moment.left_over,
            value,
            tangent,
            heading_back: moment.heading_back != rows.key.has(Stage::Backwards),
            payload: rows.payloads.read(row),
        }
    }

    /// With a smoothed value in place of the entity's own.
    pub(super) fn showing(self, value: V) -> Self {
        Self { value, ..self }
    }

    pub(super) fn with_left_over(self, left_over: f64) -> Self {
        Self { left_over, ..self }
    }

    #[cfg(feature = "hits")]
    pub(super) fn of_kind(self, kind: EventKind) -> Self {
        Self { kind, ..self }
    }

    pub(super) fn add_to(&self, checksum: &mut Checksum) {
        let Self { kind, handle, tag, left_over, value, tangent, heading_back, payload } = *self;
        let kind = match kind {
            EventKind::Started => [0, 0, 0],
            EventKind::Passed { mark, times } => [1, mark.into(), times],
            EventKind::Looped { times } => [2, 0, times],
            EventKind::Arrived => [3, 0, 0],
            EventKind::Finished => [4, 0, 0],
            EventKind::Stopped => [5, 0, 0],
            EventKind::LeftBounds => [6, 0, 0],
            EventKind::Overflowed { unfired } => [7, 0, unfired],
            EventKind::Hit => [8, 0, 0],
        };
        checksum.add(&kind);
        checksum.add(&[handle.into(), tag, left_over.to_bits(), heading_back.into()]);
        checksum.add(&[value, tangent]);
        checksum.add(bytemuck::bytes_of(&payload));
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

    /// The entity's [payload](crate::Pool::with_payload) at that moment.
    #[must_use]
    pub fn payload(&self) -> P {
        self.payload
    }

    /// The entity's value at that moment. For [`EventKind::Finished`] it is the exact final value,
    /// which only a sample [with those that finished](crate::Sample::with_finished) shows. A
    /// [smoothed](crate::Smoothing) tween that does not settle ends on a value that still lags.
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

#[cfg(feature = "shots")]
impl<V: Value, P: Pod> Event<V, P> {
    /// A shot's, at `ticks` from the start of its row.
    #[inline(always)]
    pub(super) fn of_shot(
        rows: &kernel::Rows,
        row: usize,
        kind: EventKind,
        ticks: f64,
        left_over: f64,
    ) -> Self {
        let pose = kernel::ShotPose::of_row(rows, row, crate::value::dims::<V>(), ticks);
        Self {
            kind,
            handle: rows.handles[row],
            tag: rows.tags[row],
            left_over,
            value: from_coordinates(&pose.position),
            tangent: from_coordinates(&pose.direction),
            heading_back: false,
            payload: rows.payloads.read(row),
        }
    }

    /// For a shot that ends with its row, which lasted `ticks`.
    #[inline(always)]
    pub(super) fn of_spent_shot(
        rows: &kernel::Rows,
        row: usize,
        ticks: f64,
        left_over: f64,
    ) -> Self {
        let kind =
            if ticks < rows.leg_ticks(row) { EventKind::LeftBounds } else { EventKind::Finished };
        Self::of_shot(rows, row, kind, ticks, left_over)
    }

    pub(super) fn overflowed(
        unfired: u64,
        [muzzle, facing]: [glam::Vec3; 2],
        tag: u64,
        payload: P,
    ) -> Self {
        let [value, tangent] = [muzzle, facing].map(|vector| from_coordinates(&vector.to_array()));
        let (kind, handle) = (EventKind::Overflowed { unfired }, Handle::NULL);
        Self { kind, handle, tag, left_over: 0.0, value, tangent, heading_back: false, payload }
    }
}

impl<V: Vector, P> Event<V, P> {
    /// The entity's [direction of travel](crate::Sample::directions) at that moment: for a bullet that
    /// has finished, the way it was flying as it landed.
    #[must_use]
    pub fn direction(&self) -> V {
        let tangent = [self.tangent];
        let padded: [f32; MAX_DIMS] =
            std::array::from_fn(|axis| coordinates(&tangent).get(axis).copied().unwrap_or(0.0));
        from_coordinates(&vector::normalize(Scalar::ALL, padded))
    }
}

impl<P> Event<Vec2, P> {
    /// That [direction](Event::direction) as an [angle](crate::Sample::angles).
    #[must_use]
    pub fn angle(&self) -> f32 {
        let Vec2 { x, y } = self.direction();
        atan2(Scalar::ALL, y, x)
    }
}
