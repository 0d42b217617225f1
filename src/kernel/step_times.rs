//! The clock times of a step that is swept.

use super::timing::SHORT_TICKS;

/// The latest step, in ticks of the clock.
#[derive(Clone, Copy)]
pub(crate) struct StepTimes {
    pub before: f64,
    pub now: f64,
    /// A time at which the rows were in the pool with their present timetables.
    pub recent: f64,
}

impl StepTimes {
    #[inline]
    pub fn ticks(self) -> f64 {
        self.now - self.before
    }

    /// Whether a compact row's 32 bits could wrap within it, so that no stage can look at both its
    /// ends.
    #[inline]
    pub(super) fn is_long(self) -> bool {
        self.ticks() > SHORT_TICKS
    }

    #[inline]
    pub(super) fn middle(self) -> f64 {
        self.before + (self.ticks() / 2.0).floor()
    }
}
