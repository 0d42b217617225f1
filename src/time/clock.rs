//! A pool's clock.

use super::{SECOND, round};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_CLOCK_SECONDS, MAX_FACTOR, MAX_SAMPLE_OFFSET, MAX_SECONDS};
use crate::storage::Checksum;

/// A step within 2 ns of a whole number of ticks is that number. A `Duration` or a widened `f32`
/// cannot say 1/60 s any closer, and carrying their error would now and then cost a whole frame.
const SNAP_TICKS: f64 = 2e-9 * SECOND;

/// A time to sample at. Most rows need only the time; smoothed ones have a state to go from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleTime {
    pub time: f64,
    /// Ticks after the latest step ended, or before if negative.
    pub lead: f64,
    /// The ticks of that step.
    pub last_step: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// Whole ticks.
    now: f64,
    /// The ticks of the latest step.
    last_step: f64,
    /// What the steps so far add up to beyond `now`, in `-0.5..0.5` ticks.
    carry: f64,
    scale: f32,
    pub paused: bool,
}

impl Clock {
    pub const START: Self =
        Self { now: 0.0, last_step: 0.0, carry: 0.0, scale: 1.0, paused: false };

    #[inline]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// The clock before the latest step.
    #[inline]
    pub fn before(&self) -> f64 {
        self.now - self.last_step
    }

    /// The clock time `time`, as seen from the present.
    #[inline]
    pub fn when(&self, time: f64) -> SampleTime {
        SampleTime { time, lead: time - self.now, last_step: self.last_step }
    }

    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn set_scale(&mut self, scale: f32) -> Result<(), Error> {
        self.scale = in_range("the time scale", scale, 0.0, MAX_FACTOR)?.abs();
        Ok(())
    }

    pub fn step(&mut self, seconds: f64) -> Result<(), Error> {
        let next = self.after(in_range("the step", seconds, 0.0, MAX_SECONDS)?);
        if next.now > MAX_CLOCK_SECONDS * SECOND {
            return Err(Error::ClockExhausted);
        }
        *self = Self { last_step: next.now - self.now, ..next };
        Ok(())
    }

    /// The tick that a step of `seconds`, which may be negative here, would arrive at.
    #[inline]
    pub fn peek(&self, seconds: f64) -> Result<f64, Error> {
        if seconds == 0.0 {
            return Ok(self.now);
        }
        let most = (MAX_SAMPLE_OFFSET / self.rate()).at_most(MAX_SECONDS);
        Ok(self.after(in_range("the sample's offset", seconds, -most, most)?).now)
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        let Self { now, last_step, carry, scale, paused } = *self;
        checksum.add(&[now, last_step, carry, scale.into(), paused.into()]);
    }

    fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.scale.into() }
    }

    fn after(&self, seconds: f64) -> Self {
        let given = seconds * SECOND;
        let nearest = round(given);
        let snaps = nearest != 0.0 && (given - nearest).abs() <= SNAP_TICKS;
        let scaled = if snaps { nearest } else { given } * self.rate();
        // Whole ticks are split off first, so that a long step does not round the carry away.
        let whole = round(scaled);
        let rest = (scaled - whole) + self.carry;
        let extra = f64::from(i8::from(rest >= 0.5) - i8::from(rest < -0.5));
        Self { now: self.now + whole + extra, carry: rest - extra, ..*self }
    }
}
