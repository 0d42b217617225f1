//! Where an entity is in its delay and laps, as a function of the clock.
//!
//! *Elapsed* time is the entity's own: 0 where its first lap begins.

use super::{SECOND, round};
use crate::bound::Bound;

/// A place on a playhead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Phase {
    /// A whole number, from 0. Negative only once an endless loop has played back past its start.
    pub lap: f64,
    /// How much of the lap is done, in `0..=1`.
    pub fraction: f32,
    /// Whether it is waiting there for its delay to end.
    pub waiting: bool,
}

impl Phase {
    pub const START: Self = Self::at(0.0, 0.0);

    pub const fn at(lap: f64, fraction: f32) -> Self {
        Self { lap, fraction, waiting: false }
    }
}

/// Any more accumulated laps could overflow a value.
pub(crate) const MOST_LAPS: f32 = 1e19;

/// A lap's number as the kernels have it.
#[inline(always)]
pub(crate) fn short_lap(lap: f64) -> f32 {
    (lap as f32).at_least(-MOST_LAPS).at_most(MOST_LAPS)
}

/// The part of a playhead that sampling reads. Times are ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timetable {
    /// The clock time at which the rate or the elapsed time was last set.
    pub epoch: f64,
    /// Elapsed time at `epoch`. It keeps its fraction, so that changes of rate do not drift.
    pub base: f64,
    /// Elapsed ticks per clock tick. A row that is paused or at rest must still know which way it
    /// faces, so its rate is a zero with that sign. [`Self::faces_forward`] reads it.
    pub rate: f64,
    pub duration: f64,
    /// A lap and the gap after it.
    pub period: f64,
    /// The last lap's number, or `+∞` if the laps are endless. It is `-∞` once an endless loop [has
    /// no first lap](Self::has_no_first_lap) either. These are numbers, and not an enum, so that
    /// lanes can clamp a lap with no branch.
    pub last_lap: f64,
    /// The elapsed time at which the delay ends: 0, unless a follower starts part-way along its path.
    /// It is `-∞` while playing backwards, which never leads into the delay.
    pub start: f64,
}

impl Timetable {
    /// The elapsed time at the clock time `now`, before it is rounded to a tick.
    #[inline(always)]
    pub fn exact_elapsed(&self, now: f64) -> f64 {
        self.base + (now - self.epoch) * self.rate
    }

    #[inline(always)]
    pub fn elapsed(&self, now: f64) -> f64 {
        round(self.exact_elapsed(now))
    }

    /// The lap that `elapsed` falls in, or the nearest lap if it is before the first or after the
    /// last.
    #[inline(always)]
    pub fn lap_of(&self, elapsed: f64) -> f64 {
        let first = if self.has_no_first_lap() { self.last_lap } else { 0.0 };
        // This is `floor(elapsed / period)`, made of operations that lanes have. The half tick
        // keeps the quotient off whole numbers, where rounding could go either way, and off 0/0
        // when laps take no time.
        round((elapsed + 0.5) / self.period - 0.5).at_least(first).at_most(self.last_lap.abs())
    }

    #[inline(always)]
    pub fn phase(&self, elapsed: f64) -> Phase {
        self.phase_in(self.lap_of(self.after_delay(elapsed)), elapsed)
    }

    /// The elapsed time whose phase a row shows.
    ///
    /// A follower that waits part-way along its path must be shown at that place, so during its
    /// delay this is its start. A row that waits at 0 keeps its negative time, since laps that take
    /// no time would be over at 0.
    #[inline(always)]
    pub fn after_delay(&self, elapsed: f64) -> f64 {
        if elapsed < self.start && self.start > 0.0 { self.start } else { elapsed }
    }

    /// The phase at `elapsed`, which is in `lap`. Like the functions that lead to it, it has no
    /// branches, so that the kernel's loop over it runs in lanes.
    #[inline(always)]
    pub fn phase_in(&self, lap: f64, elapsed: f64) -> Phase {
        let into_lap = self.after_delay(elapsed) - lap * self.period;
        let fraction = (into_lap as f32 / self.duration as f32).at_most(1.0).at_least(0.0);
        Phase { lap, fraction, waiting: elapsed < self.start }
    }

    /// Whether it is an endless loop that has played backwards, and so has laps before lap 0 and no start to stop at.
    #[inline(always)]
    pub fn has_no_first_lap(&self) -> bool {
        self.last_lap < 0.0
    }

    pub fn is_endless(&self) -> bool {
        self.last_lap.is_infinite()
    }

    /// The laps that come after `lap`, or 0 if they are endless.
    pub fn laps_after(&self, lap: f64) -> f64 {
        if self.is_endless() { 0.0 } else { self.last_lap - lap }
    }

    pub fn faces_forward(&self) -> bool {
        self.rate.is_sign_positive()
    }

    /// The elapsed time at which the last lap ends, or infinity.
    pub fn end(&self) -> f64 {
        self.last_lap.abs() * self.period + self.duration
    }

    /// `elapsed`, but no further than the end, or than the start when playing back to that.
    #[inline(always)]
    pub fn within_laps(&self, elapsed: f64) -> f64 {
        let stops_at_start = self.start < 0.0 && !self.has_no_first_lap();
        elapsed.at_most(self.end()).at_least(if stops_at_start { 0.0 } else { f64::NEG_INFINITY })
    }

    /// The elapsed time and the phase at which playing on would finish, or `None` if it never
    /// would. A row that plays backwards finishes at its start, or at once if it is still in its
    /// delay.
    #[inline(always)]
    pub fn goal(&self) -> Option<(f64, Phase)> {
        if self.faces_forward() {
            (!self.is_endless()).then(|| (self.end(), Phase::at(self.last_lap, 1.0)))
        } else {
            let here = self.phase(round(self.base));
            let goal = if here.waiting { (self.base, here) } else { (0.0, Phase::START) };
            (!self.has_no_first_lap()).then_some(goal)
        }
    }

    /// The clock time `now`, or that at which it finished if it has by then.
    #[inline(always)]
    pub fn until_goal(&self, now: f64) -> f64 {
        let over = self.goal().map_or(0.0, |(at, _)| (self.exact_elapsed(now) - at) / self.rate);
        if self.rate != 0.0 && over > 0.0 { now - over } else { now }
    }

    /// The laps that it plays in a second at the clock time `now`, negative for backwards. It is 0 in a delay or a
    /// gap, and once it has finished.
    #[inline(always)]
    pub fn laps_per_second(&self, now: f64) -> f32 {
        let elapsed = self.elapsed(now);
        let into_lap = elapsed - self.lap_of(elapsed) * self.period;
        let is_in_lap = if self.rate > 0.0 {
            into_lap < self.duration
        } else {
            into_lap <= self.duration && (elapsed > 0.0 || self.has_no_first_lap())
        };
        let moves = is_in_lap && into_lap >= 0.0 && elapsed >= self.start && self.duration > 0.0;
        if moves { (self.rate * SECOND / self.duration).clamp(-1e15, 1e15) as f32 } else { 0.0 }
    }

    /// A clock time no later than the tick on which `elapsed` is reached.
    ///
    /// Elapsed time is rounded to a tick, so it is reached half a tick early. The extra hundredth
    /// of a tick covers the rounding of this sum. Too early a time only has a step look at the row
    /// for nothing.
    #[inline]
    pub fn reaches(&self, elapsed: f64) -> f64 {
        let ahead = elapsed - 0.51_f64.copysign(self.rate) - self.base;
        self.epoch + if self.rate == 1.0 { ahead } else { ahead / self.rate }
    }
}
