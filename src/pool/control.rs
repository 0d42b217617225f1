//! Steering one entity by its handle.

use bytemuck::Pod;

use super::{Event, Motion, Pool};
use crate::error::in_range;
use crate::kernel::{Detail, Rows, Stage};
use crate::limits::{MAX_FACTOR, MAX_SECONDS};
use crate::storage::Address;
use crate::time::{self, AgeScale, Crossing, Playhead, RateUnits};
use crate::{Error, Handle, Seconds};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Changes the entity's tag. Returns whether it was there.
    pub fn set_tag(&mut self, handle: Handle, tag: u64) -> bool {
        let Some(Address { group, row }) = self.store.slots.get(handle) else { return false };
        self.store.groups[group].rows.tags[row] = tag;
        true
    }

    /// Holds the entity still, delay included. It has no events until it is resumed.
    pub fn pause(&mut self, handle: Handle) -> bool {
        self.steer(handle, |playhead, now| playhead.set_paused(now, true))
    }

    /// Undoes [`Pool::pause`].
    pub fn resume(&mut self, handle: Handle) -> bool {
        self.steer(handle, |playhead, now| playhead.set_paused(now, false))
    }

    /// Jumps to `elapsed` seconds after the first lap began; a negative time is a delay.
    ///
    /// The laps jumped over are not reported. A time past the end is the end, where the entity
    /// finishes on its next step forwards. An endless loop that is playing backwards has no delay:
    /// negative times are its earlier laps.
    ///
    /// # Errors
    /// If `elapsed` is beyond ±[`MAX_SECONDS`], or the pool is one of shots.
    pub fn seek(&mut self, handle: Handle, elapsed: impl Seconds) -> Result<bool, Error> {
        if M::IS_SHOT {
            let needs = "a tween or a follower: a shot only flies on from where it is";
            return Err(Error::Incompatible { what: "seeking", needs });
        }
        let elapsed = time::ticks("the time to seek to", elapsed.to_seconds(), -MAX_SECONDS)?;
        self.edit(handle, |playhead, now, rows, row| {
            playhead
                .seek(now, elapsed * rows.rate_units(row).ticks_per_own_tick(&playhead.timetable));
            drop_head_start(rows, row, playhead);
            Ok(())
        })
    }

    /// Changes the entity's [rate](Pool::rate) with no jump. What is left of its delay speeds up or
    /// slows down with it, and 0 freezes it.
    ///
    /// A negative rate plays it backwards, and it finishes on reaching its start: at once if it
    /// is still in its delay. An endless loop that has started goes on backwards for ever.
    ///
    /// # Errors
    /// If `rate` is beyond ±[`MAX_FACTOR`], or is negative for a shot.
    pub fn set_rate(&mut self, handle: Handle, rate: f32) -> Result<bool, Error> {
        let least = if M::IS_SHOT { 0.0 } else { -MAX_FACTOR };
        let rate = f64::from(in_range("the rate", rate, least, MAX_FACTOR)?);
        self.edit(handle, |playhead, now, rows, row| {
            playhead
                .set_rate(now, rate * rows.rate_units(row).ticks_per_own_tick(&playhead.timetable));
            Ok(())
        })
    }

    /// Finishes the entity now, even if it is paused, and returns its final value. The next step
    /// delivers its event.
    ///
    /// It ends where playing on would have ended, or, if it is endless, where its current lap
    /// would have. A smoothed value jumps there. A shot ends where it is, and does not split.
    pub fn finish(&mut self, handle: Handle) -> Option<M::Value> {
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            return self.end_shot(handle, super::EventKind::Finished);
        }
        let address = self.store.slots.get(handle)?;
        let group = &self.store.groups[address.group];
        group.playhead(address.row, self.now()).finish(self.clock.now(), |moment| {
            self.queued.push(Event::new(self.store.source(group), address.row, moment));
        });
        self.store.remove(address);
        self.queued.last().map(Event::value)
    }

    /// Ends the entity where it is, and returns its value there. The next step delivers an
    /// [`EventKind::Stopped`](super::EventKind::Stopped).
    pub fn stop(&mut self, handle: Handle) -> Option<M::Value> {
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            return self.end_shot(handle, super::EventKind::Stopped);
        }
        let (address, value) = (self.store.slots.get(handle)?, self.value(handle)?);
        let group = &self.store.groups[address.group];
        let moment = group.playhead(address.row, self.now()).moment(self.now(), Crossing::Stop);
        self.queued.push(Event::new(self.store.source(group), address.row, moment).showing(value));
        self.store.remove(address);
        Some(value)
    }

    /// Plays the entity again from the start of its first lap, forwards, at the size of its present
    /// rate. For a follower that is the start of its path, or the end if it goes
    /// [backwards](crate::Follower::backwards), wherever it was spawned.
    ///
    /// It keeps its handle, its pause and any delay still to be served, and sends no event. A
    /// smoothed value chases its way back. A tween that has been retargeted, or a spring that has
    /// had a new end, plays again from where and how fast it was then.
    ///
    /// A shot does not remember its start, so this does nothing to one and returns `false`. Fire it again
    /// with [`Pool::set_motion`].
    pub fn restart(&mut self, handle: Handle) -> bool {
        if M::IS_SHOT {
            return false;
        }
        self.remember(handle);
        self.set_section(handle, Stage::Correction, None);
        self.set_section(handle, Stage::Remnant, None);
        let restarted = self.edit(handle, |playhead, now, rows, row| {
            playhead.restart(now, playhead.timetable.duration)?;
            drop_head_start(rows, row, playhead);
            Ok(())
        });
        restarted == Ok(true)
    }
}

/// Makes a follower's age its elapsed time, as a tween's always is.
fn drop_head_start(rows: &mut Rows, row: usize, playhead: &Playhead) {
    if let RateUnits::Follower(units) = rows.rate_units(row) {
        rows.set_section(row, Detail::Age, &AgeScale::new(units, &playhead.timetable).columns());
    }
}
