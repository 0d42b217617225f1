//! Reading and steering one entity by its handle.

use super::{Event, Motion, Pool};
use crate::bound::Bound;
use crate::error::in_range;
use crate::kernel::{Extra, Output, Quantity};
use crate::limits::MAX_SECONDS;
use crate::storage::Place;
use crate::time::{self, Crossing, Phase, SECOND, Timeline};
use crate::{Error, Handle, Repeat, Seconds, Vec2, Vector};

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
        self.shown(handle, self.now())
    }

    /// The entity's value in `seconds` on the pool's clock, if it is left alone: for leading a
    /// target. If it will have finished by then, that is its final value. A smoothed value is what
    /// one step of that length would make it, as if the tween stayed at its end.
    ///
    /// # Errors
    /// If `seconds` is not from 0 to [`MAX_SECONDS`].
    pub fn predict(
        &self,
        handle: Handle,
        seconds: impl Seconds,
    ) -> Result<Option<M::Value>, Error> {
        let ahead = time::ticks("the time to look ahead", seconds.to_seconds(), 0.0)?;
        Ok(self.shown(handle, self.now() + ahead))
    }

    /// The entity's tag.
    #[must_use]
    pub fn tag(&self, handle: Handle) -> Option<u64> {
        let Place { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].tags()[row])
    }

    /// Changes the entity's tag. Returns whether it was there.
    pub fn set_tag(&mut self, handle: Handle, tag: u64) -> bool {
        let place = self.store.slots.get(handle);
        place.map(|Place { group, row }| self.store.groups[group].set_tag(row, tag)).is_some()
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
    /// would have. A smoothed value jumps there.
    pub fn finish(&mut self, handle: Handle) -> Option<M::Value> {
        let place = self.store.slots.get(handle)?;
        let group = &self.store.groups[place.group];
        group.timeline(place.row, self.now()).finish(self.clock.now(), |moment| {
            self.queued.push(Event::new(group, self.store.source(group), place.row, moment));
        });
        self.store.remove(place);
        self.queued.last().map(Event::value)
    }

    /// Ends the entity where it is, and returns its value there. The next step delivers an
    /// [`EventKind::Stopped`](crate::EventKind::Stopped).
    pub fn stop(&mut self, handle: Handle) -> Option<M::Value> {
        let (place, value) = (self.store.slots.get(handle)?, self.value(handle)?);
        let group = &self.store.groups[place.group];
        let moment = group.timeline(place.row, self.now()).moment(self.now(), Crossing::Stop);
        self.queued.push(Event::showing(value, group, self.store.source(group), place.row, moment));
        self.store.remove(place);
        Some(value)
    }

    /// Plays the entity again from the start of its first lap, forwards, at the size of its present
    /// speed. For a follower that is the start of its path.
    ///
    /// It keeps its handle, its pause and any delay still to be served, and sends no event. A
    /// smoothed value chases its way back. A tween that has been retargeted, or a spring that has
    /// had a new end, plays again from where and how fast it was then.
    pub fn restart(&mut self, handle: Handle) -> bool {
        self.set_extra(handle, Extra::Homing, None);
        self.edit(handle, |timeline, now, _, _| timeline.restart(now, timeline.pace.duration))
            == Ok(true)
    }

    /// The time on its [curve](crate::Curve) that the entity is at, if its ease is a curve or it
    /// is a track. It runs backwards on the laps back of a [`Repeat::PingPong`].
    #[must_use]
    pub fn curve_time(&self, handle: Handle) -> Option<f64> {
        let (source, row, Timeline { pace, repeat, .. }) = self.row(handle)?;
        let ([start, end], elapsed) = (source.ease(row).spline()?.span, pace.elapsed(self.now()));
        let Phase { lap, fraction, waiting } = pace.phase(elapsed);
        let exact = !waiting && fraction < 1.0;
        let done = if exact {
            ((elapsed - lap * pace.period) / pace.duration).at_least(0.0)
        } else {
            fraction.into()
        };
        let done = if mirrors(repeat, lap) { 1.0 - done } else { done };
        Some(if done < 1.0 { start + (end - start) * done } else { end })
    }

    /// Jumps to a [time on its curve](Pool::curve_time) within the present lap, as [`Pool::seek`]
    /// does. A time outside the curve's [span](crate::Curve::span) is the nearer end of it.
    ///
    /// # Errors
    /// If `time` is beyond ±[`MAX_SECONDS`], or the entity has no curve.
    pub fn set_curve_time(&mut self, handle: Handle, time: impl Seconds) -> Result<bool, Error> {
        let time = in_range("the curve time", time.to_seconds(), -MAX_SECONDS, MAX_SECONDS)?;
        let Some((source, row, Timeline { pace, repeat, .. })) = self.row(handle) else {
            return Ok(false);
        };
        let no_curve = Error::Incompatible {
            what: "a curve time",
            needs: "a track, or an ease that is a curve",
        };
        let [start, end] = source.ease(row).spline().ok_or(no_curve)?.span;
        let done = if time < end { ((time - start) / (end - start)).at_least(0.0) } else { 1.0 };
        let mirrored = mirrors(repeat, pace.phase(pace.elapsed(self.now())).lap);
        Ok(self.steer(handle, |timeline, now| {
            timeline.seek_in_lap(now, if mirrored { 1.0 - done } else { done })
        }))
    }
}

/// Whether the ease is played backwards on `lap`.
fn mirrors(repeat: Repeat, lap: f64) -> bool {
    repeat == Repeat::PingPong && repeat.returns_on(lap)
}

impl<M: Motion<Value: Vector>> Pool<M> {
    /// The entity's direction of travel now. See [`Sample::directions`](crate::Sample::directions).
    #[must_use]
    pub fn direction(&self, handle: Handle) -> Option<M::Value> {
        self.read(handle, Quantity::Output(Output::Directions))
    }
}

impl<M: Motion<Value = Vec2>> Pool<M> {
    /// The entity's direction of travel now, as an angle. See [`Sample::angles`](crate::Sample::angles).
    #[must_use]
    pub fn angle(&self, handle: Handle) -> Option<f32> {
        self.read(handle, Quantity::Output(Output::Angles))
    }
}
