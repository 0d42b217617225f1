//! Changing where a playhead is, and how fast it goes.

use super::{MarkCursor, PathUnits, Playhead, Timetable, round};
use crate::Error;
use crate::bound::Bound;

impl Playhead {
    /// Has a new playhead start at `fraction` of its first lap, after any delay that it has.
    pub fn start_at(&mut self, fraction: f64, report_marks: bool) {
        let start = round(self.ticks_into_lap(0.0, fraction));
        let Self { timetable, notes, .. } = self;
        notes.marks = report_marks.then(|| MarkCursor::at(start));
        // A `start` other than 0 needs the general timing, which is the slowest. It matters only to
        // a delay and to the report of the start, so without those it stays 0.
        if timetable.base < 0.0 || notes.report_start {
            timetable.start = start;
        }
        timetable.base += start;
    }

    pub fn set_paused(&mut self, now: f64, paused: bool) {
        self.notes.paused = paused;
        self.rebase(now, self.timetable.exact_elapsed(now));
    }

    /// Changes the rate with no jump. A rate of 0 keeps the direction that the playhead faces.
    /// Turning round wakes one that is at rest.
    pub fn set_rate(&mut self, now: f64, rate: f64) {
        let elapsed = self.timetable.exact_elapsed(now);
        let elapsed = if self.rests_before_start(elapsed) { 0.0 } else { elapsed };
        let was_forward = self.timetable.faces_forward();
        self.notes.rate = if rate == 0.0 { rate.copysign(self.notes.rate) } else { rate };
        let turns = was_forward != self.notes.rate.is_sign_positive();
        self.notes.resting &= !turns;
        self.rebase(now, elapsed);
        if turns {
            self.forget_crossings();
        }
    }

    /// Jumps to `elapsed`, without crossing the laps in between. A negative time is a delay, unless
    /// it is an endless loop that is playing backwards: for that it is an earlier lap.
    pub fn seek(&mut self, now: f64, elapsed: f64) {
        if self.timetable.faces_forward() {
            self.timetable.last_lap = self.timetable.last_lap.abs();
        }
        self.timetable.start =
            if self.timetable.has_no_first_lap() { f64::NEG_INFINITY } else { 0.0 };
        self.jump(now, elapsed);
    }

    /// Jumps to a fraction of a lap. A delay still to be served is kept.
    pub fn jump_to_lap(&mut self, now: f64, spot: (f64, f64)) {
        let wait = self.wait(now);
        self.jump_after(now, spot, wait);
    }

    /// As [`Self::jump_to_lap`], on a path of another length and at the same speed.
    pub fn change_path(&mut self, now: f64, old: PathUnits, new: PathUnits, spot: (f64, f64)) {
        let (wait, before) = (self.wait(now), old.ticks_per_own_tick(&self.timetable));
        self.timetable.duration = new.lap_ticks();
        self.timetable.period = self.timetable.duration;
        let after = new.ticks_per_own_tick(&self.timetable);
        self.notes.rate = self.notes.rate / before * after;
        self.jump_after(now, spot, wait.map(|wait| wait / before * after));
    }

    /// Makes its own time pass `factor` times as fast along its path. A delay still ends when it would have.
    pub fn scale_rate(&mut self, now: f64, factor: f64) {
        let elapsed = match self.wait(now) {
            Some(wait) => self.timetable.start - wait * factor,
            None => self.timetable.exact_elapsed(now),
        };
        self.notes.rate *= factor;
        self.rebase(now, elapsed);
    }

    /// Jumps to the end that it is facing, unless its laps are endless. A delay still to be served is kept.
    pub fn skip_laps(&mut self, now: f64) {
        let Timetable { last_lap, .. } = self.timetable;
        match self.wait(now) {
            _ if self.timetable.is_endless() => {}
            Some(wait) => {
                self.timetable.start = self.timetable.end();
                self.jump(now, self.timetable.start - wait);
            }
            None if self.timetable.faces_forward() => self.jump_after(now, (last_lap, 1.0), None),
            None => self.jump_after(now, (0.0, 0.0), None),
        }
    }

    /// The elapsed time still to be waited, if it is in its delay.
    fn wait(&self, now: f64) -> Option<f64> {
        (self.timetable.elapsed(now) < self.timetable.start)
            .then(|| self.timetable.start - self.timetable.exact_elapsed(now))
    }

    /// Jumps to a fraction of a lap. With a `wait`, in elapsed ticks, it goes to that fraction of
    /// its first lap and sets off only after that long.
    fn jump_after(&mut self, now: f64, (lap, fraction): (f64, f64), wait: Option<f64>) {
        let own_lap = if wait.is_some() { 0.0 } else { lap };
        let elapsed = own_lap * self.timetable.period + self.ticks_into_lap(own_lap, fraction);
        if let Some(wait) = wait {
            self.timetable.start = round(elapsed);
            self.jump(now, self.timetable.start - wait);
        } else {
            self.timetable.start = self.timetable.start.at_most(0.0);
            if lap < 0.0 {
                (self.timetable.last_lap, self.timetable.start) =
                    (f64::NEG_INFINITY, f64::NEG_INFINITY);
            }
            self.jump(now, elapsed);
        }
    }

    /// The ticks from the start of `lap` to `fraction` of it.
    ///
    /// When another lap follows with no gap, the tick at a fraction of 1 is the next lap's first,
    /// and would show the start. So there it stops one tick short.
    fn ticks_into_lap(&self, lap: f64, fraction: f64) -> f64 {
        let Timetable { duration, period, last_lap, .. } = self.timetable;
        let most = if lap == last_lap || period > duration { duration } else { duration - 1.0 };
        (fraction * duration).at_most(most).at_least(0.0)
    }

    /// Sets the elapsed time. A playhead that is at rest stays so only if that is still its goal.
    fn jump(&mut self, now: f64, elapsed: f64) {
        let at = round(elapsed.at_most(self.timetable.end()));
        // Going backwards, the goal is the start, and any time in the delay counts as that.
        let is_home = round(elapsed) == 0.0 || at < self.timetable.start;
        self.notes.resting &=
            if self.timetable.faces_forward() { at == self.timetable.end() } else { is_home };
        self.rebase(now, elapsed);
        self.forget_crossings();
    }

    /// Has laps and marks reported only from the epoch on. Any that a negative delay skipped, and
    /// that no step has reported yet, are dropped.
    fn forget_crossings(&mut self) {
        let Self { timetable, notes, .. } = self;
        let elapsed = round(timetable.base);
        notes.reported_lap = timetable.phase(elapsed).lap;
        notes.marks = notes.marks.map(|_| MarkCursor::at(elapsed.at_least(timetable.start)));
    }

    /// Begins again, forwards, with laps of a new length. A delay still to be served is kept.
    pub fn restart(&mut self, now: f64, duration: f64) -> Result<(), Error> {
        let timetable = &mut self.timetable;
        let period = duration + (timetable.period - timetable.duration);
        if timetable.is_endless() && period == 0.0 {
            return Err(Error::EndlessInstant);
        }
        let wait = Some(timetable.start - timetable.elapsed(now)).filter(|&wait| wait > 0.0);
        *timetable = Timetable {
            duration,
            period,
            last_lap: timetable.last_lap.abs(),
            rate: timetable.rate.abs(),
            ..*timetable
        };
        (self.notes.rate, self.notes.resting) = (self.notes.rate.abs(), false);
        self.timetable.start = 0.0;
        self.jump_after(now, (0.0, 0.0), wait);
        Ok(())
    }

    /// Jumps to a fraction of the present lap, ending any delay.
    pub fn seek_in_lap(&mut self, now: f64, fraction: f64) {
        let lap = self.timetable.phase(self.timetable.elapsed(now)).lap;
        self.timetable.start = self.timetable.start.at_most(0.0);
        self.jump(now, lap * self.timetable.period + round(self.ticks_into_lap(lap, fraction)));
    }

    /// Whether its laps take no time, and it has played back to its start and rests there.
    ///
    /// Such laps are over at an elapsed time of 0, so a playhead that rested at 0 would show their
    /// end. It rests at -1 instead. That tick is not a delay, and is dropped when it sets off
    /// again.
    fn rests_before_start(&self, elapsed: f64) -> bool {
        let Self { timetable, notes, .. } = self;
        let is_instant = timetable.duration == 0.0 && !timetable.is_endless();
        let is_home = notes.resting && notes.rate.is_sign_negative();
        is_instant && is_home && (-1.0..=0.0).contains(&round(elapsed))
    }

    /// Rewrites the timetable so that it is at `elapsed` at the clock time `now`, and goes on from
    /// there as the notes say. Every change to a playhead ends with this.
    ///
    /// It also settles whether there is still a delay. Once a playhead has started, playing
    /// backwards must not lead into the delay again, so `start` becomes `-∞`. Playing forwards, it
    /// goes back to 0 as soon as nothing reads it, which lets the row have a shorter timing.
    pub(super) fn rebase(&mut self, now: f64, elapsed: f64) {
        let before_start = self.rests_before_start(elapsed);
        let Self { timetable, notes, .. } = self;
        let elapsed = elapsed.at_most(timetable.end());
        (timetable.epoch, notes.steered) = (now, true);
        // The short timings for a rate of 1 can store only a whole number of ticks.
        timetable.base = if notes.rate == 1.0 { round(elapsed) } else { elapsed };
        let still = notes.paused || notes.resting;
        timetable.rate = if still { 0.0_f64.copysign(notes.rate) } else { notes.rate };
        if before_start {
            (timetable.base, timetable.start) = (-1.0, f64::NEG_INFINITY);
            return;
        }
        if round(elapsed) < timetable.start {
            return;
        }
        if timetable.is_endless() && notes.rate < 0.0 {
            timetable.last_lap = f64::NEG_INFINITY;
        }
        if notes.rate < 0.0 || timetable.has_no_first_lap() {
            timetable.start = f64::NEG_INFINITY;
        } else if !notes.report_start || timetable.start < 0.0 {
            timetable.start = 0.0;
        }
    }
}
