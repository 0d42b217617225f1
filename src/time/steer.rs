//! Changing where a timeline is, and how fast it goes.

use super::{Gait, Marked, Pace, Timeline, round};
use crate::Error;
use crate::bound::Bound;

impl Timeline {
    /// Has a timeline that was just begun start at `fraction` of its first lap.
    pub fn start_at(&mut self, fraction: f64, report_marks: bool) {
        let start = round(self.ticks_into_lap(0.0, fraction));
        let Self { pace, notes, .. } = self;
        notes.marks = report_marks.then(|| Marked::from(start));
        // With no delay to serve and no start to report, the row can be brief.
        if pace.base < 0.0 || notes.report_start {
            pace.start = start;
        }
        pace.base += start;
    }

    pub fn set_paused(&mut self, now: f64, paused: bool) {
        self.notes.paused = paused;
        self.anchor(now, self.pace.position(now));
    }

    pub fn set_rate(&mut self, now: f64, rate: f64) {
        let position = self.pace.position(now);
        let was_forward = self.pace.faces_forward();
        self.notes.rate = if rate == 0.0 { rate.copysign(self.notes.rate) } else { rate };
        let turns = was_forward != self.notes.rate.is_sign_positive();
        self.notes.resting &= !turns;
        self.anchor(now, position);
        if turns {
            self.forget_crossings();
        }
    }

    /// Jumps without crossing the laps in between.
    pub fn seek(&mut self, now: f64, elapsed: f64) {
        if self.pace.faces_forward() {
            self.pace.last_lap = self.pace.last_lap.abs();
        }
        self.pace.start = if self.pace.last_lap < 0.0 { f64::NEG_INFINITY } else { 0.0 };
        self.jump(now, elapsed);
    }

    /// Jumps to a fraction of a lap. A delay still to be served is kept.
    pub fn place(&mut self, now: f64, spot: (f64, f64)) {
        let wait = self.wait(now);
        self.place_after(now, spot, wait);
    }

    /// As [`Self::place`], on a path of another length and at the same speed.
    pub fn change_gait(&mut self, now: f64, old: Gait, new: Gait, spot: (f64, f64)) {
        let (wait, before) = (self.wait(now), old.ticks_per_own_tick(&self.pace));
        self.pace.duration = new.lap_ticks();
        self.pace.period = self.pace.duration;
        let after = new.ticks_per_own_tick(&self.pace);
        self.notes.rate = self.notes.rate / before * after;
        self.place_after(now, spot, wait.map(|wait| wait / before * after));
    }

    /// The elapsed time still to be waited, if it is in its delay.
    fn wait(&self, now: f64) -> Option<f64> {
        (self.pace.elapsed(now) < self.pace.start)
            .then(|| self.pace.start - self.pace.position(now))
    }

    fn place_after(&mut self, now: f64, (lap, fraction): (f64, f64), wait: Option<f64>) {
        let own_lap = if wait.is_some() { 0.0 } else { lap };
        let elapsed = own_lap * self.pace.period + self.ticks_into_lap(own_lap, fraction);
        if let Some(wait) = wait {
            self.pace.start = round(elapsed);
            self.jump(now, self.pace.start - wait);
        } else {
            self.pace.start = self.pace.start.at_most(0.0);
            if lap < 0.0 {
                (self.pace.last_lap, self.pace.start) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
            }
            self.jump(now, elapsed);
        }
    }

    /// The end of a lap that another follows at once is that one's start, so it stops a tick short.
    fn ticks_into_lap(&self, lap: f64, fraction: f64) -> f64 {
        let Pace { duration, period, last_lap, .. } = self.pace;
        let most = if lap == last_lap || period > duration { duration } else { duration - 1.0 };
        (fraction * duration).at_most(most).at_least(0.0)
    }

    fn jump(&mut self, now: f64, elapsed: f64) {
        let at = round(elapsed.at_most(self.pace.end()));
        // Going backwards, all of the delay is the goal.
        let is_home = at == 0.0 || at < self.pace.start;
        self.notes.resting &=
            if self.pace.faces_forward() { at == self.pace.end() } else { is_home };
        self.anchor(now, elapsed);
        self.forget_crossings();
    }

    /// Has laps and marks counted from the anchor. That drops those that a negative delay skipped,
    /// if it has not had a step since.
    fn forget_crossings(&mut self) {
        let Self { pace, notes, .. } = self;
        let elapsed = round(pace.base);
        notes.reported_lap = pace.phase(elapsed).lap;
        notes.marks = notes.marks.map(|_| Marked::from(elapsed.at_least(pace.start)));
    }

    /// Begins again, forwards, with laps of a new length. A delay still to be served is kept.
    pub fn restart(&mut self, now: f64, duration: f64) -> Result<(), Error> {
        let pace = &mut self.pace;
        let period = duration + (pace.period - pace.duration);
        if pace.is_endless() && period == 0.0 {
            return Err(Error::EndlessInstant);
        }
        let wait = Some(pace.start - pace.elapsed(now)).filter(|&wait| wait > 0.0);
        *pace = Pace {
            duration,
            period,
            last_lap: pace.last_lap.abs(),
            rate: pace.rate.abs(),
            ..*pace
        };
        (self.notes.rate, self.notes.resting) = (self.notes.rate.abs(), false);
        self.pace.start = 0.0;
        self.place_after(now, (0.0, 0.0), wait);
        Ok(())
    }

    /// Jumps to a fraction of the present lap, ending any delay.
    pub fn seek_in_lap(&mut self, now: f64, fraction: f64) {
        let lap = self.pace.phase(self.pace.elapsed(now)).lap;
        self.pace.start = self.pace.start.at_most(0.0);
        self.jump(now, lap * self.pace.period + round(self.ticks_into_lap(lap, fraction)));
    }

    pub(super) fn anchor(&mut self, now: f64, position: f64) {
        let Self { pace, notes, .. } = self;
        let position = position.at_most(pace.end());
        (pace.anchor, notes.steered) = (now, true);
        // Back at a rate of 1, a whole tick lets the row return to the cheaper kernel.
        pace.base = if notes.rate == 1.0 { round(position) } else { position };
        let still = notes.paused || notes.resting;
        pace.rate = if still { 0.0_f64.copysign(notes.rate) } else { notes.rate };
        // Laps that take no time rest a tick before their start, which is not a delay.
        let rests_at_start = notes.resting && !pace.faces_forward() && position == -1.0;
        if rests_at_start && pace.duration == 0.0 && !pace.is_endless() {
            pace.start = f64::NEG_INFINITY;
            return;
        }
        if round(position) < pace.start {
            return;
        }
        if pace.is_endless() && notes.rate < 0.0 {
            pace.last_lap = f64::NEG_INFINITY;
        }
        if notes.rate < 0.0 || pace.last_lap < 0.0 {
            pace.start = f64::NEG_INFINITY;
        } else if !notes.report_start || pace.start < 0.0 {
            pace.start = 0.0;
        }
    }
}
