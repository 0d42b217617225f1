//! Where a step has got to.

use super::Host;
use super::runs::Run;

/// One step, or one call that finishes or seeks.
#[derive(Clone, Copy, Default)]
pub(super) struct Beat {
    pub number: u32,
    /// The newest run's serial number as the beat began. Later runs wait for the next beat.
    pub last_serial: u64,
    /// The pools' clock as the beat began and as it ends, in ticks.
    pub before: f64,
    pub now: f64,
    /// The present moment: when the agenda entry that is being carried out was due.
    pub moment: i64,
    /// As `moment`, except for a run that has been told to finish. Such a run plays the rest of its actions at
    /// once, and this is the later moment at which the present action would have come.
    pub ahead: i64,
}

impl Beat {
    /// The present moment, clamped to this beat. A run that was held back by the limit on actions has entries from
    /// before the beat began.
    #[inline]
    pub fn present(&self) -> f64 {
        (self.moment as f64).clamp(self.before, self.now)
    }

    /// A run's own time at the present moment.
    pub fn time_of<H: Host>(&self, run: &Run<H>) -> f64 {
        run.clock.at(if run.finishing { self.ahead as f64 } else { self.present() })
    }
}
