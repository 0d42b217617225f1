//! Which marks an entity passes between two elapsed times, however many laps lie between.

use super::{Phase, Timetable, round};
use crate::bound::Bound;

/// Marks within a lap, in the order that the first lap reaches them.
pub(crate) struct Marks<'a> {
    pub count: usize,
    /// The fraction of the lap at which a mark is reached. It must not fall as the index rises.
    pub fraction: &'a dyn Fn(usize) -> f64,
}

/// How far marks have been reported, as elapsed times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MarkCursor {
    pub until: f64,
    /// No later, in the direction of play, than the next pass.
    pub next: f64,
}

impl MarkCursor {
    pub fn at(elapsed: f64) -> Self {
        Self { until: elapsed, next: elapsed }
    }
}

/// One mark's passes within a step.
pub(super) struct Pass {
    pub mark: usize,
    pub times: u64,
    /// The elapsed time of the last of them.
    pub at: f64,
    pub phase: Phase,
}

/// All the passes of a playhead without gaps, numbered in order from 0. A *cycle* is a lap, or
/// for a ping-pong a lap there and a lap back.
pub(super) struct Passes<'a> {
    pub marks: &'a Marks<'a>,
    pub timetable: Timetable,
    pub turns_back: bool,
}

impl Passes<'_> {
    /// Reports the passes since `cursor` on the way to `elapsed`, and moves `cursor` on.
    pub fn catch_up(&self, cursor: &mut MarkCursor, elapsed: f64, mut report: impl FnMut(Pass)) {
        let forward = self.timetable.faces_forward();
        let (from, to, step) = if forward {
            cursor.until = cursor.until.at_most(self.timetable.end());
            (self.count(cursor.until), self.count(elapsed.at_least(cursor.until)), 1)
        } else {
            (
                self.count(cursor.until - 1.0) - 1,
                self.count(elapsed.at_most(cursor.until) - 1.0) - 1,
                -1,
            )
        };
        // Earlier cycles are folded into the counts of the last.
        let (all, per_cycle) = ((to - from) * step, self.per_cycle());
        for index in (all - per_cycle).max(0)..all {
            let (mark, lap, offset) = self.pass(from + index * step);
            // Where a ping-pong turns round, one lap's last pass is also the next one's first.
            let again =
                self.turns_back && offset == if forward { 0.0 } else { self.timetable.duration };
            let times = index / per_cycle + 1;
            if !again {
                let phase = Phase::at(
                    lap,
                    if offset < self.timetable.duration {
                        (offset / self.timetable.duration) as f32
                    } else {
                        1.0
                    },
                );
                report(Pass {
                    mark,
                    times: times.try_into().unwrap_or(u64::MAX),
                    at: lap * self.timetable.period + offset,
                    phase,
                });
            }
        }
        cursor.until =
            if forward { elapsed.at_least(cursor.until) } else { elapsed.at_most(cursor.until) };
        cursor.next = if per_cycle > 0 && (self.first()..self.last()).contains(&to) {
            let (_, lap, offset) = self.pass(to);
            lap * self.timetable.period + offset
        } else {
            f64::INFINITY * step as f64
        };
    }

    fn laps_per_cycle(&self) -> i128 {
        1 + i128::from(self.turns_back)
    }

    fn per_cycle(&self) -> i128 {
        self.marks.count as i128 * self.laps_per_cycle()
    }

    /// Far enough from overflow for sums and differences.
    const ENDLESS: i128 = i128::MAX / 4;

    fn first(&self) -> i128 {
        if self.timetable.has_no_first_lap() { -Self::ENDLESS } else { 0 }
    }

    fn last(&self) -> i128 {
        if self.timetable.is_endless() {
            Self::ENDLESS
        } else {
            (self.timetable.last_lap as i128 + 1) * self.marks.count as i128
        }
    }

    /// The mark of the pass numbered `number`, its lap, and its ticks into that lap.
    fn pass(&self, number: i128) -> (usize, f64, f64) {
        let count = self.marks.count as i128;
        let (lap, place) = (number.div_euclid(count), number.rem_euclid(count) as usize);
        let returning = self.turns_back && lap % 2 != 0;
        let mark = if returning { self.marks.count - 1 - place } else { place };
        let ticks = round((self.marks.fraction)(mark) * self.timetable.duration);
        (mark, lap as f64, if returning { self.timetable.duration - ticks } else { ticks })
    }

    /// The number of the first pass after `elapsed`.
    fn count(&self, elapsed: f64) -> i128 {
        let lap = self.timetable.lap_of(elapsed).clamp(-1e30, 1e30);
        let (first, into_lap) =
            (lap as i128 * self.marks.count as i128, elapsed - lap * self.timetable.period);
        let (mut low, mut high) = (first, first + self.marks.count as i128);
        while low < high {
            let middle = low + (high - low) / 2;
            if self.pass(middle).2 <= into_lap { low = middle + 1 } else { high = middle }
        }
        low
    }
}
