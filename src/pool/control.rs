//! Reading and steering one entity by its handle.

use super::{Event, Motion, Pool};
use crate::error::in_range;
use crate::kernel::{Output, Quantity};
use crate::limits::MAX_SECONDS;
use crate::storage::Place;
use crate::time::{self, Phase, SECOND, Timeline};
use crate::{Error, Handle, Seconds, Vec2};

/// Where an entity is in its delay and laps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    elapsed: f64,
    total: f64,
    phase: Phase,
    returning: bool,
    paused: bool,
}

impl Progress {
    /// How much of the current lap's time has gone, from 0 to 1, before any ease. During the delay
    /// it is where the entity will start, and during a gap it is 1.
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
    /// there from the start of its path would take at the speed that it was spawned with.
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

    /// Whether this is one of a ping-pong's laps back.
    #[must_use]
    pub fn is_returning(&self) -> bool {
        self.returning
    }

    /// Whether the entity is [paused](Pool::pause).
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.paused
    }
}

impl<M: Motion> Pool<M> {
    /// The entity's value now, with the bits that a sample gives. During its delay that is its
    /// value at the start.
    #[must_use]
    pub fn value(&self, handle: Handle) -> Option<M::Value> {
        self.read(handle, Quantity::VALUE)
    }

    /// The entity's value in `seconds` on the pool's clock, if it is left alone: for leading a
    /// target. If it will have finished by then, that is its final value.
    ///
    /// # Errors
    /// If `seconds` is not from 0 to [`MAX_SECONDS`].
    pub fn predict(
        &self,
        handle: Handle,
        seconds: impl Seconds,
    ) -> Result<Option<M::Value>, Error> {
        let ahead = time::ticks("the time to look ahead", seconds.to_seconds(), 0.0)?;
        Ok(self.read_at(handle, Quantity::VALUE, self.now() + ahead))
    }

    /// The entity's direction of travel now. See [`Sample::directions`](crate::Sample::directions).
    #[must_use]
    pub fn direction(&self, handle: Handle) -> Option<M::Value> {
        self.read(handle, Quantity::Output(Output::Directions))
    }

    /// The entity's tag.
    #[must_use]
    pub fn tag(&self, handle: Handle) -> Option<u64> {
        let Place { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].tags()[row])
    }

    /// Where the entity is in its delay and laps.
    #[must_use]
    pub fn progress(&self, handle: Handle) -> Option<Progress> {
        let (source, row, Timeline { pace, repeat, notes }) = self.row(handle)?;
        let (elapsed, second) =
            (pace.elapsed(self.now()), SECOND * source.rows.gait(row).ticks_per_own_tick(&pace));
        let phase = pace.phase(elapsed);
        Some(Progress {
            elapsed: elapsed / second,
            total: pace.end() / second,
            phase,
            returning: repeat.returns_on(phase.lap),
            paused: notes.paused,
        })
    }

    /// Holds the entity still, delay included. It has no events until it is resumed.
    pub fn pause(&mut self, handle: Handle) -> bool {
        self.steer(handle, |timeline, now| timeline.set_paused(now, true))
    }

    /// Undoes [`Pool::pause`].
    pub fn resume(&mut self, handle: Handle) -> bool {
        self.steer(handle, |timeline, now| timeline.set_paused(now, false))
    }

    /// Jumps to `elapsed` seconds after the first lap began; a negative time is a delay.
    ///
    /// The laps jumped over are not reported. A time past the end is the end, where the entity
    /// finishes on its next step forwards. An endless loop that is playing backwards has no delay:
    /// negative times are its earlier laps.
    ///
    /// # Errors
    /// If `elapsed` is beyond ±[`MAX_SECONDS`].
    pub fn seek(&mut self, handle: Handle, elapsed: impl Seconds) -> Result<bool, Error> {
        let elapsed = time::ticks("the time to seek to", elapsed.to_seconds(), -MAX_SECONDS)?;
        self.edit(handle, |timeline, now, rows, row| {
            timeline.seek(now, elapsed * rows.gait(row).ticks_per_own_tick(&timeline.pace));
            Ok(())
        })
    }

    /// How fast the entity plays when it is not paused. A tween's speed is a factor, and starts
    /// at 1. A follower's is its distance per second.
    #[must_use]
    pub fn speed(&self, handle: Handle) -> Option<f32> {
        let (source, row, Timeline { pace, notes, .. }) = self.row(handle)?;
        Some(source.rows.gait(row).speed(notes.speed, &pace) + 0.0)
    }

    /// Changes the entity's [speed](Pool::speed) with no jump. What is left of its delay speeds up
    /// or slows down with it, and 0 freezes it.
    ///
    /// A negative speed plays it backwards, and it finishes on reaching its start: at once if it
    /// is still in its delay. An endless loop that has started goes on backwards for ever.
    ///
    /// # Errors
    /// If `speed` is past the [limit](crate::limits::MAX_SPEED).
    pub fn set_speed(&mut self, handle: Handle, speed: f32) -> Result<bool, Error> {
        let speed = in_range("the speed", speed, -M::MAX_SPEED, M::MAX_SPEED)?;
        self.edit(handle, |timeline, now, rows, row| {
            timeline.set_speed(now, rows.gait(row).rate(speed, &timeline.pace));
            Ok(())
        })
    }

    /// Finishes the entity now, even if it is paused, and returns its final value. The next step
    /// delivers its event.
    ///
    /// It ends where playing on would have ended, or, if it is endless, where its current lap
    /// would have.
    pub fn finish(&mut self, handle: Handle) -> Option<M::Value> {
        let place = self.store.slots.get(handle)?;
        let group = &self.store.groups[place.group];
        group.timeline(place.row, self.now()).finish(self.clock.now(), |moment| {
            self.queued.push(Event::new(group, self.store.source(group), place.row, moment));
        });
        self.store.remove(place);
        self.queued.last().map(Event::value)
    }
}

impl<M: Motion<Value = Vec2>> Pool<M> {
    /// The entity's direction of travel now, as an angle. See [`Sample::angles`](crate::Sample::angles).
    #[must_use]
    pub fn angle(&self, handle: Handle) -> Option<f32> {
        self.read(handle, Quantity::Output(Output::Angles))
    }
}
