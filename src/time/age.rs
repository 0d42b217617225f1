//! An entity's age: its own seconds since it set off.

use super::{PathUnits, SECOND, Timetable};
use crate::bound::Bound;

/// How elapsed ticks become an age. A tween's age is its elapsed time. A follower's elapsed time says
/// where it is on its path, so it starts above 0 part-way along and jumps when the follower is moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AgeScale {
    /// Elapsed ticks in one of its own seconds.
    pub second: f32,
    /// The seconds of elapsed time that it did not live through.
    pub head_start: f32,
}

impl AgeScale {
    pub const TWEEN: Self = Self { second: SECOND as f32, head_start: 0.0 };

    pub const MOST_TICKS: f32 = 1e28;

    /// With no head start. These bounds, and [`Self::MOST_TICKS`], keep every age finite.
    pub fn new(units: PathUnits, timetable: &Timetable) -> Self {
        let second = (SECOND * units.ticks_per_own_tick(timetable)).clamp(1e-9, 1e30);
        Self { second: second as f32, head_start: 0.0 }
    }

    #[inline(always)]
    pub fn ticks(elapsed: f64) -> f32 {
        (elapsed as f32).at_least(-Self::MOST_TICKS).at_most(Self::MOST_TICKS)
    }

    pub fn age(self, timetable: &Timetable, now: f64) -> f32 {
        Self::ticks(timetable.within_laps(timetable.elapsed(now))) / self.second - self.head_start
    }

    /// With the head start that gives `age` at `now`.
    pub fn giving(self, age: f32, timetable: &Timetable, now: f64) -> Self {
        let head_start = Self { head_start: 0.0, ..self }.age(timetable, now) - age;
        Self { head_start: head_start.clamp(-1e37, 1e37), ..self }
    }

    pub fn columns(self) -> [f32; 2] {
        [self.second, self.head_start]
    }
}
