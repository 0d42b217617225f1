//! Reading and steering one entity by its handle.

use super::{Event, Motion, Pool};
use crate::error::in_range;
use crate::kernel::{self, Quantity, Rows};
use crate::limits::{MAX_SECONDS, MAX_SPEED};
use crate::storage::Place;
use crate::time::{self, Phase, SECOND, Timeline};
use crate::value::from_coordinates;
use crate::{Error, Handle, Repeat, Seconds, Value};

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
    /// How much of the current lap's time has gone, from 0 to 1, before any ease. It is 0 during
    /// the delay and 1 during a gap.
    #[must_use]
    pub fn fraction(&self) -> f32 {
        self.phase.fraction.max(0.0)
    }

    /// The current lap, from 0. An endless loop that plays backwards goes on below 0.
    #[must_use]
    pub fn lap(&self) -> i64 {
        self.phase.lap as i64
    }

    /// The entity's own seconds since its first lap began, as [`Pool::seek`] takes them. They are
    /// negative during the delay.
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
        self.phase.fraction != Phase::WAITING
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
        self.read(handle, Quantity::Value)
    }

    /// The entity's direction of travel now. See [`Sample::directions`](crate::Sample::directions).
    #[must_use]
    pub fn direction(&self, handle: Handle) -> Option<M::Value> {
        self.read(handle, Quantity::Direction)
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
        let (_, Timeline { pace, repeat, notes }) = self.timeline(handle)?;
        let elapsed = pace.elapsed(self.clock.now());
        let phase = pace.phase(elapsed);
        Some(Progress {
            elapsed: elapsed / SECOND,
            total: pace.end() / SECOND,
            phase,
            returning: matches!(repeat, Repeat::PingPong | Repeat::PingPongSwapped)
                && phase.lap as i64 % 2 != 0,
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
        Ok(self.steer(handle, |timeline, now| timeline.seek(now, elapsed)))
    }

    /// How fast the entity plays when it is not paused. A tween starts at 1.
    #[must_use]
    pub fn speed(&self, handle: Handle) -> Option<f32> {
        self.timeline(handle).map(|(_, timeline)| timeline.notes.speed as f32 + 0.0)
    }

    /// Changes how fast the entity plays, delay included, with no jump. 0 freezes it.
    ///
    /// A negative speed plays it backwards, and it finishes on reaching its start: at once if it
    /// is still in its delay. An endless loop that has started goes on backwards for ever.
    ///
    /// # Errors
    /// If `speed` is beyond ±[`MAX_SPEED`].
    pub fn set_speed(&mut self, handle: Handle, speed: f32) -> Result<bool, Error> {
        let speed = in_range("the speed", speed, -MAX_SPEED, MAX_SPEED)?;
        Ok(self.steer(handle, |timeline, now| timeline.set_speed(now, speed.into())))
    }

    /// Finishes the entity now, even if it is paused, and returns its final value. The next step
    /// delivers its event.
    ///
    /// It ends where playing on would have ended, or, if it is endless, where its current lap
    /// would have.
    pub fn finish(&mut self, handle: Handle) -> Option<M::Value> {
        let (place, timeline) = self.timeline(handle)?;
        let group = &self.store.groups[place.group];
        timeline.finish(self.clock.now(), |moment| {
            self.queued.push(Event::new(group, self.store.source(group), place.row, moment));
        });
        self.store.remove(place);
        self.queued.last().map(Event::value)
    }

    pub(crate) fn read<T: Value>(&self, handle: Handle, quantity: Quantity) -> Option<T> {
        let Place { group, row } = self.store.slots.get(handle)?;
        let (source, now) = (self.store.source(&self.store.groups[group]), self.clock.now());
        let pace = source.rows.pace(row, now);
        Some(from_coordinates(&kernel::sample_row(
            source,
            row,
            pace.phase(pace.elapsed(now)),
            quantity,
        )))
    }

    fn timeline(&self, handle: Handle) -> Option<(Place, Timeline)> {
        let place = self.store.slots.get(handle)?;
        Some((place, self.store.groups[place.group].timeline(place.row, self.clock.now())))
    }

    fn steer(&mut self, handle: Handle, change: impl FnOnce(&mut Timeline, f64)) -> bool {
        self.edit(handle, |timeline, now, _, _| {
            change(timeline, now);
            Ok(())
        }) == Ok(true)
    }

    /// Lets `change` rewrite an entity's shape and re-anchor its timeline at the clock time that
    /// it is given. If it fails, it must have left the row alone.
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Timeline, f64, &mut Rows, usize) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Some((place, mut timeline)) = self.timeline(handle) else { return Ok(false) };
        change(
            &mut timeline,
            self.clock.now(),
            &mut self.store.groups[place.group].rows,
            place.row,
        )?;
        self.store.set_timeline(place, &timeline);
        Ok(true)
    }
}
