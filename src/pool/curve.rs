//! Where an entity is on its keyframe curve.

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::MAX_SECONDS;
use crate::time::{Phase, Playhead};
use crate::{Ease, Error, Handle, Repeat, Seconds};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// The time on its [curve](crate::Curve) that the entity is at, if its ease is a curve or it
    /// is a track. It runs backwards on the laps back of a [`Repeat::PingPong`].
    #[must_use]
    pub fn curve_time(&self, handle: Handle) -> Option<f64> {
        let (source, row, playhead) = self.row(handle)?;
        time_on_curve(&source.ease(row), &playhead, self.now())
    }

    /// Jumps to a [time on its curve](Pool::curve_time) within the present lap, as [`Pool::seek`]
    /// does. A time outside the curve's [span](crate::Curve::span) is the nearer end of it.
    ///
    /// # Errors
    /// If `time` is beyond ±[`MAX_SECONDS`], or the entity has no curve.
    pub fn set_curve_time(&mut self, handle: Handle, time: impl Seconds) -> Result<bool, Error> {
        let time = in_range("the curve time", time.to_seconds(), -MAX_SECONDS, MAX_SECONDS)?;
        let Some((source, row, playhead)) = self.row(handle) else { return Ok(false) };
        let share = share_of_lap(&source.ease(row), &playhead, self.now(), time)?;
        Ok(self.steer(handle, |playhead, now| playhead.seek_in_lap(now, share)))
    }
}

/// As [`Pool::curve_time`], at the clock time `now`.
fn time_on_curve(
    ease: &Ease,
    &Playhead { timetable, repeat, .. }: &Playhead,
    now: f64,
) -> Option<f64> {
    let ([start, end], elapsed) = (ease.spline()?.span, timetable.elapsed(now));
    let Phase { lap, fraction, waiting } = timetable.phase(elapsed);
    let exact = !waiting && fraction < 1.0;
    let done = if exact {
        ((elapsed - lap * timetable.period) / timetable.duration).at_least(0.0)
    } else {
        fraction.into()
    };
    let done = if mirrors(repeat, lap) { 1.0 - done } else { done };
    Some(if done < 1.0 { start + (end - start) * done } else { end })
}

/// How far through its present lap an entity would be at `time` on its curve.
fn share_of_lap(
    ease: &Ease,
    &Playhead { timetable, repeat, .. }: &Playhead,
    now: f64,
    time: f64,
) -> Result<f64, Error> {
    let no_curve =
        Error::Incompatible { what: "a curve time", needs: "a track, or an ease that is a curve" };
    let [start, end] = ease.spline().ok_or(no_curve)?.span;
    let done = if time < end { ((time - start) / (end - start)).at_least(0.0) } else { 1.0 };
    let mirrored = mirrors(repeat, timetable.phase(timetable.elapsed(now)).lap);
    Ok(if mirrored { 1.0 - done } else { done })
}

/// Whether the ease is played backwards on `lap`.
fn mirrors(repeat: Repeat, lap: f64) -> bool {
    repeat == Repeat::PingPong && repeat.returns_on(lap)
}
