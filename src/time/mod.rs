//! Time: the pool's clock, and each entity's playhead on it.
//!
//! Times are whole ticks held in `f64`. That is exact far past the limits, and unlike a 64-bit
//! integer it can be compared, divided and converted in lanes on every backend.

mod age;
mod clock;
mod marks;
mod playhead;
mod repeat;
mod schedule;
mod seconds;
mod steer;
mod timetable;
mod units;

pub(crate) use age::AgeScale;
pub(crate) use clock::{Clock, SampleTime};
pub(crate) use marks::{MarkCursor, Marks};
pub(crate) use playhead::{Crossing, Moment, Notes, Playhead};
pub use repeat::Repeat;
pub(crate) use schedule::Schedule;
pub use seconds::Seconds;
pub(crate) use timetable::{MOST_LAPS, Phase, Timetable, short_lap};
pub(crate) use units::{PathUnits, RateUnits};

/// The resolution of all times. Milliseconds and the usual frame rates are whole numbers of ticks.
pub const TICKS_PER_SECOND: u32 = 720_000;

pub(crate) const SECOND: f64 = TICKS_PER_SECOND as f64;

/// At this magnitude an `f64` has no fraction bits left.
pub(crate) const ROUNDING_SHIFT: f64 = 6_755_399_441_055_744.0;

/// The nearest whole number, ties to even, for `|x| < 2^51`, and within two of it beyond.
#[inline(always)]
pub(crate) fn round(x: f64) -> f64 {
    (x + ROUNDING_SHIFT) - ROUNDING_SHIFT
}

/// For a whole `x` with `|x| < 2^51`. Beyond that the answer is arbitrary, but always the same.
#[inline(always)]
pub(crate) fn is_odd(x: f64) -> bool {
    round(x * 0.5) != x * 0.5
}

/// Checks that `seconds` lies in `min..=MAX_SECONDS` and rounds it to ticks.
#[inline]
pub(crate) fn ticks(what: &'static str, seconds: f64, min: f64) -> Result<f64, crate::Error> {
    Ok(round(crate::error::in_range(what, seconds, min, crate::limits::MAX_SECONDS)? * SECOND))
}
