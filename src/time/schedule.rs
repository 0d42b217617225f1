//! The timing that a caller asks for, before it is checked.

use super::{Notes, Playhead, Repeat, Timetable, ticks};
use crate::Error;
use crate::error::{in_range, refuse_idle};
use crate::limits::MAX_SECONDS;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Schedule {
    pub duration: f64,
    /// Whether the caller gave the duration, so that an ease's own does not replace it.
    pub timed: bool,
    pub delay: f64,
    pub gap: f64,
    /// `None` is endless.
    pub laps: Option<u32>,
    pub repeat: Repeat,
    pub holds: bool,
    pub report_start: bool,
    pub report_laps: bool,
}

impl Schedule {
    pub const ONE_SECOND: Self = Self {
        duration: 1.0,
        timed: false,
        delay: 0.0,
        gap: 0.0,
        laps: Some(1),
        repeat: Repeat::Restart,
        holds: false,
        report_start: false,
        report_laps: false,
    };

    #[inline]
    pub fn set_duration(&mut self, duration: f64) {
        (self.duration, self.timed) = (duration, true);
    }

    #[inline]
    pub fn suggest_duration(&mut self, duration: Option<f64>) {
        if !self.timed {
            self.duration = duration.unwrap_or(Self::ONE_SECOND.duration);
        }
    }

    /// Has it start `ticks` earlier.
    #[cfg(feature = "shots")]
    #[inline]
    pub fn hasten(&mut self, ticks: f64) {
        use crate::bound::Bound;
        self.delay = (self.delay - ticks / super::SECOND).at_least(-MAX_SECONDS);
    }

    #[cfg(feature = "shots")]
    pub fn add_to(&self, checksum: &mut crate::storage::Checksum) {
        let Self { duration, timed, delay, gap, laps, repeat, holds, report_start, report_laps } =
            *self;
        checksum.add(&[duration, delay, gap]);
        checksum.add_option(laps);
        checksum.add(&[repeat as u8]);
        checksum.add(&[timed, holds, report_start, report_laps].map(u8::from));
    }

    /// Refuses an option that would do nothing. A gap or a way of repeating is accepted with only
    /// one lap, so that a caller whose number of laps varies need not treat 1 as a special case.
    #[inline]
    pub fn check_options(&self) -> Result<(), Error> {
        refuse_idle(self.holds && self.laps.is_none(), "holding", "laps that are not endless")
    }

    /// Checks the schedule and places it on the clock at `now`.
    #[inline(always)]
    pub fn begin(&self, now: f64) -> Result<Playhead, Error> {
        let duration = ticks("the duration", self.duration, 0.0)?;
        let delay = ticks("the delay", self.delay, -MAX_SECONDS)?;
        let gap = ticks("the gap", self.gap, 0.0)?;
        let last_lap = match self.laps {
            Some(laps) => f64::from(in_range("the number of laps", laps, 1, u32::MAX)? - 1),
            None if duration + gap == 0.0 => return Err(Error::EndlessInstant),
            None => f64::INFINITY,
        };
        let period = duration + gap;
        Ok(Playhead {
            timetable: Timetable {
                epoch: now,
                base: 0.0 - delay,
                rate: 1.0,
                duration,
                period,
                last_lap,
                start: 0.0,
            },
            repeat: if last_lap == 0.0 { Repeat::Restart } else { self.repeat },
            notes: Notes {
                holds: self.holds,
                report_start: self.report_start,
                report_laps: self.report_laps,
                ..Notes::QUIET
            },
        })
    }
}
