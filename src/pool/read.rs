//! Reading one entity by its handle.

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::kernel::{self, Output, Quantity, Stage};
use crate::limits::MAX_SECONDS;
use crate::storage::Address;
use crate::time::{self, Phase, Playhead, SECOND};
use crate::value::from_coordinates;
use crate::{Error, Handle, Seconds, Vec2, Vector};

/// Where an entity is in its delay and laps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    elapsed: f64,
    total: f64,
    phase: Phase,
    heading_back: bool,
    paused: bool,
}

impl Progress {
    /// How much of the current lap's time has gone, from 0 to 1, before any ease. During the delay
    /// it is where the entity will start, and during a gap it is 1. A shot's one lap is its whole life.
    #[must_use]
    pub fn fraction(&self) -> f32 {
        self.phase.fraction
    }

    /// The current lap, from 0. An endless loop that plays backwards goes on below 0.
    #[must_use]
    pub fn lap(&self) -> i64 {
        self.phase.lap as i64
    }

    /// The entity's own seconds since its first lap began, as [`Pool::seek`] takes them. For a
    /// tween they are negative during the delay. For a follower they are the seconds that getting
    /// there from the start of its first lap would take at its [base speed](crate::Followers::base_speed).
    #[must_use]
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// What [`Progress::elapsed`] is at the end of the last lap, unless the laps are endless.
    #[must_use]
    pub fn total(&self) -> Option<f64> {
        self.total.is_finite().then_some(self.total)
    }

    /// Whether the delay is over.
    #[must_use]
    pub fn has_started(&self) -> bool {
        !self.phase.waiting
    }

    /// Whether the entity is moving towards its start: on a lap back, or at a negative rate. For a follower
    /// that is the start of its path, even if it was spawned [backwards](crate::Follower::backwards).
    #[must_use]
    pub fn is_heading_back(&self) -> bool {
        self.heading_back
    }

    /// Whether the entity is [paused](Pool::pause).
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.paused
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// The entity's value now, with the bits that a sample gives. During its delay that is its
    /// value at the start.
    #[must_use]
    pub fn value(&self, handle: Handle) -> Option<M::Value> {
        self.shown(handle, self.now())
    }

    /// The entity's value in `seconds` on the pool's clock, if it is left alone: for leading a
    /// target. If it will have finished by then, that is its final value. A smoothed value is what
    /// one step of that length would make it.
    ///
    /// A negative time looks back, as [`Sample::at`](crate::Sample::at) does.
    ///
    /// # Errors
    /// If `seconds` is beyond ±[`MAX_SECONDS`].
    pub fn predict(
        &self,
        handle: Handle,
        seconds: impl Seconds,
    ) -> Result<Option<M::Value>, Error> {
        let ahead = time::ticks("the time to look ahead", seconds.to_seconds(), -MAX_SECONDS)?;
        Ok(self.shown(handle, self.now() + ahead))
    }

    /// The entity's tag.
    #[must_use]
    pub fn tag(&self, handle: Handle) -> Option<u64> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].rows.tags[row])
    }

    /// Where the entity is in its delay and laps.
    #[must_use]
    pub fn progress(&self, handle: Handle) -> Option<Progress> {
        let (source, row, playhead @ Playhead { timetable, notes, .. }) = self.row(handle)?;
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            let (elapsed, total, phase) =
                self.store.shot_progress(source.rows, row, &timetable, self.now());
            return Some(Progress {
                elapsed,
                total,
                phase,
                heading_back: false,
                paused: notes.paused,
            });
        }
        let (elapsed, second) = (
            timetable.elapsed(self.now()),
            SECOND * source.rows.rate_units(row).ticks_per_own_tick(&timetable),
        );
        let phase = timetable.phase(elapsed);
        Some(Progress {
            elapsed: timetable.within_laps(elapsed) / second,
            total: timetable.end() / second,
            phase,
            heading_back: playhead.heads_back(phase.lap) != source.rows.key.has(Stage::Backwards),
            paused: notes.paused,
        })
    }

    /// How many times as fast as it was spawned the entity plays, when it is not paused. It starts
    /// at 1, unless it is a follower with [another](crate::Follower::rate) or with [no speed](crate::Follower::speed),
    /// and is negative for backwards. A follower's multiplies its base speed, and leaves out its slows.
    #[must_use]
    pub fn rate(&self, handle: Handle) -> Option<f32> {
        let (source, row, Playhead { timetable, notes, .. }) = self.row(handle)?;
        let rate = self.slows.find(handle).map_or(notes.rate, |at| self.slows.slowed[at].own_rate);
        Some(source.rows.rate_units(row).factor(rate, &timetable) + 0.0)
    }
}

impl<M: Motion<Value: Vector>, P: Pod> Pool<M, P> {
    /// The entity's direction of travel now. See [`Sample::directions`](crate::Sample::directions).
    #[must_use]
    pub fn direction(&self, handle: Handle) -> Option<M::Value> {
        self.read(handle, Quantity::Output(Output::Directions))
    }

    /// How fast the entity's value is changing now. See [`Sample::velocities`](crate::Sample::velocities).
    #[must_use]
    pub fn velocity(&self, handle: Handle) -> Option<M::Value> {
        let Address { group, row } = self.store.slots.get(handle)?;
        let source = self.store.source(&self.store.groups[group]);
        Some(from_coordinates(&kernel::row_velocity(source, row, self.clock.when(self.now()))))
    }
}

impl<M: Motion<Value = Vec2>, P: Pod> Pool<M, P> {
    /// The entity's direction of travel now, as an angle. See [`Sample::angles`](crate::Sample::angles).
    #[must_use]
    pub fn angle(&self, handle: Handle) -> Option<f32> {
        self.read(handle, Quantity::Output(Output::Angles))
    }
}
