//! An entity's timing as a whole: what it crosses as the clock moves.

use super::marks::Passes;
use super::{MarkCursor, Marks, Phase, Repeat, SECOND, Timetable, round};
use crate::bound::Bound;

/// The part of a playhead that only stepping and control read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Notes {
    /// The rate when not paused.
    pub rate: f64,
    /// The lap that the host last heard of.
    pub reported_lap: f64,
    /// `None` if marks are not reported.
    pub marks: Option<MarkCursor>,
    pub paused: bool,
    /// Whether it stays in the pool at its end.
    pub holds: bool,
    /// Whether it has arrived there. Its rate is then zero.
    pub resting: bool,
    /// Whether it has been steered, so that nothing it reports happened before the epoch.
    pub steered: bool,
    /// Cleared once the start has been reported.
    pub report_start: bool,
    pub report_laps: bool,
}

impl Notes {
    pub const QUIET: Self = Self {
        rate: 1.0,
        reported_lap: 0.0,
        marks: None,
        paused: false,
        holds: false,
        resting: false,
        steered: false,
        report_start: false,
        report_laps: false,
    };

    /// Every field, for a checksum.
    pub fn bits(&self) -> [u64; 5] {
        let Self {
            rate,
            reported_lap,
            marks,
            paused,
            holds,
            resting,
            steered,
            report_start,
            report_laps,
        } = *self;
        let MarkCursor { until, next } = marks.unwrap_or(MarkCursor::at(0.0));
        let flags = [marks.is_some(), paused, holds, resting, steered, report_start, report_laps];
        let flags = flags.into_iter().fold(0, |all, flag| 2 * all + u64::from(flag));
        [rate.to_bits(), reported_lap.to_bits(), until.to_bits(), next.to_bits(), flags]
    }
}

/// What a step carried an entity across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    Start,
    Mark {
        mark: usize,
        times: u64,
    },
    Laps(u64),
    Arrival,
    End,
    /// Not a crossing: the host ended it early.
    Stop,
}

/// Where and when a crossing happened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub crossing: Crossing,
    pub phase: Phase,
    /// Whether it was moving towards the start of its shape.
    pub heading_back: bool,
    /// Seconds on the pool's clock since then.
    pub left_over: f64,
}

impl Moment {
    /// What [`Playhead::catch_up`] reports for one lap at a rate of 1 that ended `ticks` ago.
    #[inline(always)]
    pub fn first_lap_ended(ticks: f64) -> Self {
        let (crossing, phase) = (Crossing::End, Phase::at(0.0, 1.0));
        Self { crossing, phase, heading_back: false, left_over: ticks / SECOND }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Playhead {
    pub timetable: Timetable,
    pub repeat: Repeat,
    pub notes: Notes,
}

impl Playhead {
    /// A clock time no later than the next crossing, or infinity if there will be none.
    #[inline(always)]
    pub fn due(&self) -> f64 {
        let Self { timetable, notes, .. } = self;
        if timetable.rate == 0.0 {
            return f64::INFINITY;
        }
        let mut due =
            timetable.goal().map_or(f64::INFINITY, |(elapsed, _)| timetable.reaches(elapsed));
        if notes.report_start {
            due = due.at_most(if timetable.faces_forward() {
                timetable.reaches(timetable.start)
            } else {
                timetable.epoch
            });
        }
        if let Some(cursor) = notes.marks {
            due = due.at_most(timetable.reaches(cursor.next));
        }
        if notes.report_laps {
            let lap_start = notes.reported_lap * timetable.period;
            let next = lap_start + if timetable.faces_forward() { timetable.period } else { -1.0 };
            due = due.at_most(timetable.reaches(next));
        }
        due
    }

    /// About when it will leave the pool if it is left alone, or infinity.
    #[inline(always)]
    pub fn leaves(&self) -> f64 {
        let Self { timetable, notes, .. } = self;
        match timetable.goal() {
            Some((elapsed, _)) if timetable.rate != 0.0 && !notes.holds => {
                timetable.reaches(elapsed)
            }
            _ => f64::INFINITY,
        }
    }

    /// Reports, in order, what has been crossed by `now`. Returns whether that includes the end.
    #[inline]
    pub fn catch_up(
        &mut self,
        now: f64,
        marks: Option<&Marks<'_>>,
        mut report: impl FnMut(Moment),
    ) -> bool {
        let Self { timetable, notes, repeat } = self;
        if timetable.rate == 0.0 {
            return false;
        }
        let (forward, elapsed) = (timetable.faces_forward(), timetable.elapsed(now));
        // A crossing's time is found by running the timetable backwards. Before the epoch of a
        // playhead that has been steered, that would give a time at which it was really somewhere
        // else.
        let longest = if notes.steered { now - timetable.epoch } else { f64::INFINITY };
        let mut report = |crossing, at: f64, phase: Phase| {
            let ticks = ((timetable.exact_elapsed(now) - at) / timetable.rate).at_most(longest);
            let left_over = if ticks > 0.0 { ticks / SECOND } else { 0.0 };
            report(Moment {
                crossing,
                phase,
                heading_back: forward == repeat.returns_on(phase.lap),
                left_over,
            });
        };
        if notes.report_start
            && if forward { elapsed } else { round(timetable.base) } >= timetable.start
        {
            notes.report_start = false;
            // One that was moved past its start before its first step starts where it was put.
            let moved = notes.steered && timetable.base > timetable.start;
            let at = if forward && !moved { timetable.start.at_least(0.0) } else { timetable.base };
            report(
                Crossing::Start,
                at,
                if forward && at == 0.0 { Phase::START } else { timetable.phase(round(at)) },
            );
        }
        if let (Some(marks), Some(cursor)) = (marks, &mut notes.marks) {
            Passes { marks, timetable: *timetable, turns_back: repeat.turns_back() }.catch_up(
                cursor,
                elapsed.at_least(timetable.start),
                |pass| {
                    report(
                        Crossing::Mark { mark: pass.mark, times: pass.times },
                        pass.at,
                        pass.phase,
                    );
                },
            );
        }
        if notes.report_laps {
            let lap = timetable.phase(elapsed).lap;
            if lap != notes.reported_lap {
                let laps = Crossing::Laps((lap - notes.reported_lap).abs() as u64);
                notes.reported_lap = lap;
                let (edge, fraction) = if forward { (lap, 0.0) } else { (lap + 1.0, 1.0) };
                report(laps, edge * timetable.period, Phase::at(lap, fraction));
            }
        }
        let reached =
            |&(at, _): &(f64, Phase)| if forward { elapsed >= at } else { elapsed <= round(at) };
        let Some((at, phase)) = timetable.goal().filter(reached) else { return false };
        report(if notes.holds { Crossing::Arrival } else { Crossing::End }, at, phase);
        if notes.holds {
            notes.resting = true;
            self.rebase(now, at);
        }
        !self.notes.holds
    }

    /// Reports the crossings of finishing at once. An endless loop ends with its current lap.
    pub fn finish(&self, now: f64, mut report: impl FnMut(Moment)) {
        let Self { timetable, notes, .. } = self;
        let (current, forward) =
            (timetable.phase(timetable.elapsed(now)), timetable.faces_forward());
        let mut report = |crossing, phase: Phase| {
            report(Moment {
                crossing,
                phase,
                heading_back: self.heads_back(phase.lap),
                left_over: 0.0,
            });
        };
        if notes.report_start && (forward || !current.waiting) {
            let start =
                if timetable.start > 0.0 { timetable.phase(timetable.start) } else { Phase::START };
            report(Crossing::Start, if forward { start } else { current });
        }
        let lap_end = Phase::at(current.lap, if forward { 1.0 } else { 0.0 });
        report(Crossing::End, timetable.goal().map_or(lap_end, |(_, phase)| phase));
    }

    /// The present, as the moment of `crossing`.
    pub fn moment(&self, now: f64, crossing: Crossing) -> Moment {
        let phase = self.timetable.phase(self.timetable.elapsed(now));
        Moment { crossing, phase, heading_back: self.heads_back(phase.lap), left_over: 0.0 }
    }

    /// Whether it moves towards the start of its shape on `lap`.
    #[inline]
    pub fn heads_back(&self, lap: f64) -> bool {
        self.timetable.faces_forward() == self.repeat.returns_on(lap)
    }
}
