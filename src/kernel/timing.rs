//! The forms in which a row's timetable is stored.
//!
//! Every form gives the bits that [`Timetable::phase`] does. They differ only in how much of a
//! timetable they can leave out, and so in the bytes that a sample reads. All can hold a row that is
//! paused or at rest, so neither moves it to another group.

use crate::time::{Notes, Playhead, ROUNDING_SHIFT, Timetable, round};

/// How a row's phase is found. All but the last play forwards, from the start of their first lap, and
/// have laps of under 12 minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Timing {
    /// One lap at a rate of 1, which starts within 12 minutes. Its start is 32 bits of the clock.
    Compact,
    /// A rate of 1. It needs only the clock time at which its first lap begins.
    Unscaled(Laps),
    /// Any other rate. It needs an epoch, the elapsed time there, and the rate.
    Scaled(Laps),
    /// Anything else: a whole [`Timetable`].
    General,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Laps {
    One,
    /// With no gap between them.
    Endless,
    /// Any number, with any gap. The duration and the last lap are columns too.
    Any,
}

/// About 12 minutes. In every form but the general one, a lap and its gap are shorter than this.
///
/// A compact row's elapsed time is the difference of two 32-bit numbers, which is right only within
/// 2³¹ ticks of its start. Its delay, its lap and a sample's offset are each shorter than this, and
/// by the end of its lap it has left or is at rest, so the difference does not wrap. Code that
/// looks at a compact row after a step of any length, before that step has handled it or once it
/// has finished, must allow for wrapping itself.
pub(crate) const SHORT_TICKS: f64 = (1 << 29) as f64;

/// A row's period in ticks, with three flags in the bits that it leaves free.
#[derive(Clone, Copy)]
pub(super) struct PeriodWord(pub i32);

impl PeriodWord {
    pub const REPORTS_START: i32 = 1 << 29;
    pub const RESTING: i32 = 1 << 30;
    pub const PAUSED: i32 = 1 << 31;
    pub const STANDS_STILL: i32 = Self::PAUSED | Self::RESTING;
    pub const TICKS: i32 = Self::REPORTS_START - 1;

    #[inline(always)]
    pub fn new(ticks: f64, notes: &Notes) -> Self {
        let flag = |is_set: bool, bit: i32| if is_set { bit } else { 0 };
        Self(
            wrapped(ticks)
                | flag(notes.report_start, Self::REPORTS_START)
                | flag(notes.resting, Self::RESTING)
                | flag(notes.paused, Self::PAUSED),
        )
    }

    #[inline(always)]
    pub fn ticks(self) -> i32 {
        self.0 & Self::TICKS
    }

    /// Whether the row is neither paused nor at rest. A row that stands still stores its start as
    /// if the clock were 0, and is read with a clock of 0, so one subtraction serves both kinds.
    #[inline(always)]
    pub fn moves(self) -> bool {
        self.0 & Self::STANDS_STILL == 0
    }

    #[inline(always)]
    pub fn reports_start(self) -> bool {
        self.0 & Self::REPORTS_START != 0
    }

    /// A compact row's elapsed ticks, from the low 32 bits of the clock and of its start.
    #[inline(always)]
    pub fn elapsed(self, now: i32, start: i32) -> i32 {
        (if self.moves() { now } else { 0 }).wrapping_sub(start)
    }
}

/// The low 32 bits of a whole number of ticks, of less than 2⁵¹.
#[inline(always)]
pub(super) fn wrapped(ticks: f64) -> i32 {
    (ticks + ROUNDING_SHIFT).to_bits() as i32
}

impl Timing {
    /// The shortest form that can hold `playhead`, whose epoch must be the present.
    #[inline(always)]
    pub(super) fn of(Playhead { timetable, notes, .. }: &Playhead, smoothed: bool) -> Self {
        /// With a first lap that began no earlier than this, the elapsed time stays below 2⁵¹ ticks for
        /// as long as the clock runs. The loops for a rate of 1 rely on that to skip its rounding.
        const EARLIEST_ORIGIN: f64 = -((1_u64 << 46) as f64);
        let Timetable { epoch, base, duration, period, last_lap, start, .. } = *timetable;
        if !(start == 0.0 && notes.rate.is_sign_positive() && last_lap >= 0.0 && duration >= 1.0) {
            return Self::General;
        }
        let is_unscaled = notes.rate == 1.0;
        // Smoothing looks at any moment of a step, which for a row that holds may be hours long.
        let may_wrap = base.abs() >= SHORT_TICKS || smoothed && notes.holds;
        if is_unscaled && last_lap == 0.0 && period < SHORT_TICKS && period == duration && !may_wrap
        {
            return Self::Compact;
        }
        if smoothed || period >= SHORT_TICKS || f64::from(last_lap as f32) != last_lap {
            return Self::General;
        }
        let laps = match last_lap {
            _ if period != duration => Laps::Any,
            0.0 => Laps::One,
            f64::INFINITY => Laps::Endless,
            _ => Laps::Any,
        };
        if is_unscaled && base == round(base) && epoch - base >= EARLIEST_ORIGIN {
            Self::Unscaled(laps)
        } else {
            Self::Scaled(laps)
        }
    }

    /// Whether a row needs its [notes](Notes) to be stored apart. Otherwise they can be rebuilt
    /// from these columns and its key.
    #[inline(always)]
    pub(super) fn needs_notes(self, Playhead { timetable, notes, .. }: &Playhead) -> bool {
        let reports = notes.report_start || notes.report_laps;
        notes.marks.is_some()
            || match self {
                // A row that was moved past its start before its first step reports that start
                // where it was put, and only the notes say that it was moved.
                Self::Compact => notes.report_start && notes.steered && timetable.base > 0.0,
                Self::Unscaled(Laps::Endless) | Self::Scaled(Laps::Endless) => {
                    reports || notes.holds
                }
                _ => true,
            }
    }

    /// `None` if the timing is general.
    #[inline(always)]
    pub(super) fn laps(self) -> Option<Laps> {
        match self {
            Self::Compact => Some(Laps::One),
            Self::Unscaled(laps) | Self::Scaled(laps) => Some(laps),
            Self::General => None,
        }
    }

    /// Whether a row can be on a lap other than the first.
    #[inline(always)]
    pub fn has_laps(self) -> bool {
        self.laps() != Some(Laps::One)
    }

    /// Below 8.
    #[inline(always)]
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Compact => 0,
            Self::Unscaled(laps) => 1 + laps as u8,
            Self::Scaled(laps) => 4 + laps as u8,
            Self::General => 7,
        }
    }
}

pub(super) const GENERAL_COLUMNS: usize = 7;

#[inline(always)]
pub(super) fn general_timetable(columns: [f64; GENERAL_COLUMNS]) -> Timetable {
    let [epoch, base, rate, duration, period, last_lap, start] = columns;
    Timetable { epoch, base, rate, duration, period, last_lap, start }
}
