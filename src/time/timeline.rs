//! Where an entity is in its delay and laps, as a function of the clock.
//!
//! *Elapsed* time is the entity's own: 0 where its first lap begins, negative during its delay.

use super::{Repeat, SECOND, round};
use crate::Error;

/// A place on a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Phase {
    /// A whole number, from 0. Negative only once an endless loop has played back past its start.
    pub lap: f64,
    /// How much of the lap is done, in `0..=1`, or [`Self::WAITING`].
    pub fraction: f32,
}

impl Phase {
    pub const WAITING: f32 = -1.0;
    const START: Self = Self { lap: 0.0, fraction: 0.0 };
}

/// The part of a timeline that sampling reads. Times are ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The clock when the speed or position last changed.
    pub anchor: f64,
    /// Elapsed time at `anchor`. It keeps its fraction, so that changes of speed do not drift.
    pub base: f64,
    /// Elapsed ticks per clock tick. At rest it is a zero whose sign tells which way it faces.
    pub rate: f64,
    pub duration: f64,
    /// A lap and the gap after it.
    pub period: f64,
    /// The last lap's number. `+∞` is endless, and `-∞` is endless in both directions.
    pub last_lap: f64,
}

impl Pace {
    #[inline(always)]
    fn position(&self, now: f64) -> f64 {
        self.base + (now - self.anchor) * self.rate
    }

    #[inline(always)]
    pub fn elapsed(&self, now: f64) -> f64 {
        round(self.position(now))
    }

    /// Has no branches, so that the kernel's loop over it runs in lanes.
    #[inline(always)]
    pub fn phase(&self, elapsed: f64) -> Phase {
        let first = if self.last_lap < 0.0 { self.last_lap } else { 0.0 };
        let last = self.last_lap.abs();
        // The half tick keeps the quotient off whole numbers, and off 0/0 when laps take no time.
        let lap = round((elapsed + 0.5) / self.period - 0.5);
        let lap = if lap > first { lap } else { first };
        let lap = if lap < last { lap } else { last };
        let into_lap = elapsed - lap * self.period;
        let fraction = into_lap as f32 / self.duration as f32;
        let fraction = if fraction < 1.0 { fraction } else { 1.0 };
        let fraction = if fraction > 0.0 { fraction } else { 0.0 };
        Phase { lap, fraction: if elapsed < first { Phase::WAITING } else { fraction } }
    }

    pub fn is_endless(&self) -> bool {
        self.last_lap.is_infinite()
    }

    pub fn faces_forward(&self) -> bool {
        self.rate.is_sign_positive()
    }

    /// The elapsed time at which the last lap ends, or infinity.
    pub fn end(&self) -> f64 {
        self.last_lap.abs() * self.period + self.duration
    }

    /// The elapsed time and phase at which playing on would finish.
    #[inline]
    fn goal(&self) -> Option<(f64, Phase)> {
        if self.faces_forward() {
            (!self.is_endless()).then(|| (self.end(), Phase { lap: self.last_lap, fraction: 1.0 }))
        } else {
            (self.last_lap >= 0.0).then(|| (self.base.min(0.0), Phase::START))
        }
    }

    /// A clock time no later than the tick on which `elapsed` is reached.
    #[inline]
    fn reaches(&self, elapsed: f64) -> f64 {
        self.anchor + (elapsed - 0.51_f64.copysign(self.rate) - self.base) / self.rate
    }
}

/// The part of a timeline that only stepping and control read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Notes {
    /// The rate when not paused.
    pub speed: f64,
    /// The lap that the host last heard of.
    pub reported_lap: f64,
    pub paused: bool,
    /// Whether it has been steered, so that nothing it reports happened before the anchor.
    pub steered: bool,
    /// Cleared once the start has been reported.
    pub report_start: bool,
    pub report_laps: bool,
}

impl Notes {
    pub const QUIET: Self = Self {
        speed: 1.0,
        reported_lap: 0.0,
        paused: false,
        steered: false,
        report_start: false,
        report_laps: false,
    };
}

/// What a step carried an entity across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    Start,
    Laps(u64),
    End,
}

/// Where and when a crossing happened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub crossing: Crossing,
    pub phase: Phase,
    /// Seconds on the pool's clock since then.
    pub left_over: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
    pub pace: Pace,
    pub repeat: Repeat,
    pub notes: Notes,
}

impl Timeline {
    /// A clock time no later than the next crossing, or infinity if there will be none.
    #[inline]
    pub fn due(&self) -> f64 {
        let Self { pace, notes, .. } = self;
        if pace.rate == 0.0 {
            return f64::INFINITY;
        }
        let mut due = pace.goal().map_or(f64::INFINITY, |(elapsed, _)| pace.reaches(elapsed));
        if notes.report_start {
            let may_wait = pace.faces_forward() && pace.last_lap >= 0.0;
            due = due.min(if may_wait { pace.reaches(0.0) } else { pace.anchor });
        }
        if notes.report_laps {
            let lap_start = notes.reported_lap * pace.period;
            let next = lap_start + if pace.faces_forward() { pace.period } else { -1.0 };
            due = due.min(pace.reaches(next));
        }
        due
    }

    /// Reports, in order, what has been crossed by `now`. Returns whether that includes the end.
    #[inline]
    pub fn catch_up(&mut self, now: f64, mut report: impl FnMut(Moment)) -> bool {
        let Self { pace, notes, .. } = self;
        if pace.rate == 0.0 {
            return false;
        }
        let (forward, elapsed) = (pace.faces_forward(), pace.elapsed(now));
        let longest = if notes.steered { now - pace.anchor } else { f64::INFINITY };
        let mut report = |crossing, at: f64, phase| {
            let ticks = ((pace.position(now) - at) / pace.rate).min(longest);
            report(Moment {
                crossing,
                phase,
                left_over: if ticks > 0.0 { ticks / SECOND } else { 0.0 },
            });
        };
        if notes.report_start {
            let (at, phase) = if forward {
                (0.0, Phase::START)
            } else {
                (pace.base, pace.phase(round(pace.base)))
            };
            if pace.phase(if forward { elapsed } else { round(at) }).fraction != Phase::WAITING {
                notes.report_start = false;
                report(Crossing::Start, at, phase);
            }
        }
        if notes.report_laps {
            let lap = pace.phase(elapsed).lap;
            if lap != notes.reported_lap {
                let laps = Crossing::Laps((lap - notes.reported_lap).abs() as u64);
                notes.reported_lap = lap;
                let (edge, fraction) = if forward { (lap, 0.0) } else { (lap + 1.0, 1.0) };
                report(laps, edge * pace.period, Phase { lap, fraction });
            }
        }
        match pace.goal() {
            Some((at, phase)) if if forward { elapsed >= at } else { elapsed <= 0.0 } => {
                report(Crossing::End, at, phase);
                true
            }
            _ => false,
        }
    }

    /// Reports the crossings of finishing at once. An endless loop ends with its current lap.
    pub fn finish(&self, now: f64, mut report: impl FnMut(Moment)) {
        let pace = &self.pace;
        let current = pace.phase(pace.elapsed(now));
        let forward = pace.faces_forward();
        if self.notes.report_start && (forward || current.fraction != Phase::WAITING) {
            let phase = if forward { Phase::START } else { current };
            report(Moment { crossing: Crossing::Start, phase, left_over: 0.0 });
        }
        let lap_end = Phase { lap: current.lap, fraction: if forward { 1.0 } else { 0.0 } };
        let phase = pace.goal().map_or(lap_end, |(_, phase)| phase);
        report(Moment { crossing: Crossing::End, phase, left_over: 0.0 });
    }

    pub fn set_paused(&mut self, now: f64, paused: bool) {
        self.notes.paused = paused;
        self.anchor(now, self.pace.position(now));
    }

    pub fn set_speed(&mut self, now: f64, speed: f64) {
        let position = self.pace.position(now);
        self.notes.speed = if speed == 0.0 { speed.copysign(self.notes.speed) } else { speed };
        self.anchor(now, position);
    }

    /// Jumps without crossing the laps in between.
    pub fn seek(&mut self, now: f64, elapsed: f64) {
        if self.pace.faces_forward() {
            self.pace.last_lap = self.pace.last_lap.abs();
        }
        self.anchor(now, elapsed);
        self.notes.reported_lap = self.pace.phase(self.pace.base).lap;
    }

    /// Begins again, forwards, with laps of a new length. A delay still to be served is kept.
    pub fn restart(&mut self, now: f64, duration: f64) -> Result<(), Error> {
        let pace = &mut self.pace;
        let period = duration + (pace.period - pace.duration);
        if pace.is_endless() && period == 0.0 {
            return Err(Error::EndlessInstant);
        }
        let elapsed = pace.elapsed(now);
        let waiting = pace.phase(elapsed).fraction == Phase::WAITING;
        *pace = Pace { duration, period, last_lap: pace.last_lap.abs(), ..*pace };
        self.notes.speed = self.notes.speed.abs();
        self.seek(now, if waiting { elapsed } else { 0.0 });
        Ok(())
    }

    fn anchor(&mut self, now: f64, position: f64) {
        let Self { pace, notes, .. } = self;
        let position = position.min(pace.end());
        (pace.anchor, notes.steered) = (now, true);
        // Back at normal speed, a whole tick lets the row return to the cheaper kernel.
        pace.base = if notes.speed == 1.0 { round(position) } else { position };
        pace.rate = if notes.paused { 0.0_f64.copysign(notes.speed) } else { notes.speed };
        if pace.is_endless() && notes.speed < 0.0 && round(position) >= 0.0 {
            pace.last_lap = f64::NEG_INFINITY;
        }
        // Laps that a negative delay skipped are not reported if it turns back before its first step.
        if notes.speed < 0.0 {
            notes.reported_lap = pace.phase(round(position)).lap;
        }
    }
}
