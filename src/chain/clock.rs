//! A run's own time.

/// A run's own time, as a linear function of the pools' clock. Branches count whole ticks of the
/// run's time, so no rounding builds up from action to action, however the rate changes.
#[derive(Clone, Copy)]
pub(super) struct RunClock {
    /// The moment of the latest change of rate.
    pub base_moment: f64,
    /// The run's time at the base moment.
    pub base: f64,
    pub unpaused_rate: f32,
    pub paused: bool,
    /// Whether `reverse` has turned it round, so that it goes backwards at any rate.
    pub is_reversed: bool,
}

impl RunClock {
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.paused { 0.0 } else { self.unpaused_rate }
    }

    /// The run's time at a moment.
    #[inline]
    pub fn at(&self, moment: f64) -> f64 {
        self.base + (moment - self.base_moment) * f64::from(self.rate())
    }

    /// The moment at which the clock reads `time`, or `None` if the clock stands still.
    #[inline]
    pub fn reaches(&self, time: f64) -> Option<f64> {
        let rate = self.rate();
        (rate != 0.0).then(|| self.base_moment + (time - self.base) / f64::from(rate))
    }

    /// The whole moment nearest to when it [reaches](Self::reaches) `time`, or infinity.
    #[inline]
    pub fn due(&self, time: f64) -> f64 {
        self.reaches(time).map_or(f64::INFINITY, |moment| (moment + 0.5).floor())
    }

    /// Moves the base moment on to `moment`. Call this before changing the rate, or the run's time would jump.
    pub fn rebase(&mut self, moment: f64) {
        if moment > self.base_moment {
            (self.base, self.base_moment) = (self.at(moment), moment);
        }
    }

    /// `moment`, or that of the latest change of rate if that is later.
    #[inline]
    pub fn not_before_base(&self, moment: f64) -> f64 {
        moment.clamp(self.base_moment, f64::INFINITY)
    }
}
