//! What later laps do.

use super::is_odd;

/// What each lap after the first does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeat {
    /// Jumps back to the start.
    #[default]
    Restart,
    /// Every second lap is the first one played backwards: `ease(1 - t)`.
    PingPong,
    /// Every second lap swaps the ends and eases the same way as the first: `1 - ease(t)`.
    PingPongSwapped,
    /// Carries on from the end, shifted by `to - from` each lap.
    Accumulate,
}

impl Repeat {
    #[inline]
    pub(crate) fn turns_back(self) -> bool {
        matches!(self, Self::PingPong | Self::PingPongSwapped)
    }

    /// Whether `lap` runs from the end to the start.
    #[inline]
    pub(crate) fn returns_on(self, lap: f64) -> bool {
        self.turns_back() && is_odd(lap)
    }
}
