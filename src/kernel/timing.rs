//! The forms in which a row's timetable is stored.
//!
//! Every form gives the bits that [`Timetable::phase`] does. They differ only in how much of a
//! timetable they can leave out, and so in the bytes that a sample reads. All can hold a row that is
//! paused or at rest, so neither moves it to another group.

use std::ops::Range;

use wide::i32x4;

use crate::Error;
use crate::bound::Bound;
use crate::lanes::BLOCK;
use crate::storage::{Checksum, Columns, Selection};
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

/// Laps and gaps, and a compact row's distance from its start, are fewer ticks than this. A compact row has
/// left or is at rest by the end of its lap, so even with a sample's offset its 32 bits do not wrap.
/// Only smoothing and keeping finished rows look at one after a long step, and each allows for that.
pub(crate) const SHORT_TICKS: f64 = (1 << 29) as f64;

/// A row's period in ticks, with three flags in the bits that it leaves free.
#[derive(Clone, Copy)]
pub(super) struct PeriodWord(pub i32);

impl PeriodWord {
    const REPORTS_START: i32 = 1 << 29;
    const RESTING: i32 = 1 << 30;
    const PAUSED: i32 = 1 << 31;
    pub const STANDS_STILL: i32 = Self::PAUSED | Self::RESTING;
    pub const TICKS: i32 = Self::REPORTS_START - 1;

    #[inline(always)]
    fn new(ticks: f64, notes: &Notes) -> Self {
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

    /// Whether the row is neither paused nor at rest. If it is either, its columns are to be read
    /// with a clock of 0.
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

    /// Whether a row's [notes](Notes) say more than these columns and its key do.
    #[inline(always)]
    pub(super) fn needs_notes(self, Playhead { timetable, notes, .. }: &Playhead) -> bool {
        let reports = notes.report_start || notes.report_laps;
        notes.marks.is_some()
            || match self {
                // One that was moved past its start before its first step starts where it was put.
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

/// The timetables of a group's rows.
///
/// | Timing | `words` | `times` |
/// |---|---|---|
/// | Compact | The [`PeriodWord`] and the start | |
/// | Unscaled | The period; for any laps, the duration and the bits of the last lap | The origin |
/// | Scaled | The same | The epoch, the base and the rate when it moves |
/// | General | | The fields of a [`Timetable`] |
#[derive(Clone, Debug)]
pub(crate) struct Timetables {
    timing: Timing,
    pub(super) words: Columns<i32>,
    pub(super) times: Columns<f64>,
    /// The bits that have been set in any row's period, and those that have been set in every row's.
    /// They only choose among loops that give the same results, so rows that have left may still count.
    in_any_period: i32,
    in_every_period: i32,
}

impl Timetables {
    pub fn new(timing: Timing) -> Self {
        let words = |laps| if laps == Laps::Any { 3 } else { 1 };
        let (words, times) = match timing {
            Timing::Compact => (2, 0),
            Timing::Unscaled(laps) => (words(laps), 1),
            Timing::Scaled(laps) => (words(laps), 3),
            Timing::General => (0, GENERAL_COLUMNS),
        };
        Self {
            timing,
            words: Columns::new(words),
            times: Columns::new(times),
            in_any_period: 0,
            in_every_period: -1,
        }
    }

    /// Call before setting the first row of an empty group, so that it can have the fastest loops.
    pub fn forget_periods(&mut self) {
        (self.in_any_period, self.in_every_period) = (0, -1);
    }

    /// Whether it is certain that no row is paused or at rest.
    #[inline(always)]
    pub(super) fn all_move(&self) -> bool {
        PeriodWord(self.in_any_period).moves()
    }

    /// Whether it is certain that no row's period has a flag.
    #[inline(always)]
    pub fn has_no_flags(&self) -> bool {
        self.in_any_period & !PeriodWord::TICKS == 0
    }

    /// The period in ticks, if it is certain that all rows have the same.
    #[inline(always)]
    pub(super) fn common_period(&self) -> Option<i32> {
        let ticks = PeriodWord(self.in_any_period).ticks();
        (ticks == PeriodWord(self.in_every_period).ticks()).then_some(ticks)
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        self.words.grow(blocks)?;
        self.times.grow(blocks)
    }

    pub fn shrink(&mut self, blocks: usize) {
        self.words.shrink(blocks);
        self.times.shrink(blocks);
    }

    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        self.words.copy_from(&other.words, blocks);
        self.times.copy_from(&other.times, blocks);
        (self.in_any_period, self.in_every_period) = (other.in_any_period, other.in_every_period);
    }

    /// As [`Columns::copy_across`].
    #[inline(always)]
    pub fn copy_across<const N: usize>(&mut self, to: usize, other: &Self, from: usize) {
        self.words.copy_across::<N>(to, &other.words, from);
        self.times.copy_across::<N>(to, &other.times, from);
        self.in_any_period |= other.in_any_period;
        self.in_every_period &= other.in_every_period;
    }

    pub fn add_to(&self, checksum: &mut Checksum, rows: Range<usize>) {
        self.words.add_to(checksum, rows.clone());
        self.times.add_to(checksum, rows);
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        self.words.prefetch::<3>(row);
        self.times.prefetch::<3>(row);
    }

    #[inline(always)]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.words.copy_row(from, to);
        self.times.copy_row(from, to);
    }

    /// `timing` is their own, from a caller that may know it as a constant. `playhead` must suit it.
    #[inline(always)]
    pub fn set(
        &mut self,
        timing: Timing,
        row: usize,
        Playhead { timetable, notes, .. }: &Playhead,
    ) {
        let Timetable { epoch, base, rate, duration, period, last_lap, start } = *timetable;
        let word = PeriodWord::new(period, notes);
        self.in_any_period |= word.0;
        self.in_every_period &= word.0;
        let origin = (if word.moves() { epoch } else { 0.0 }) - base;
        let words = [word.0, wrapped(duration), (last_lap as f32).to_bits().cast_signed()];
        match timing {
            Timing::Compact => self.words.put(row, [word.0, wrapped(origin)]),
            Timing::Unscaled(_) => {
                self.words.set(row, words);
                self.times.put(row, [origin]);
            }
            Timing::Scaled(_) => {
                self.words.set(row, words);
                self.times.put(row, [epoch, base, notes.rate]);
            }
            Timing::General => {
                self.times.put(row, [epoch, base, rate, duration, period, last_lap, start]);
            }
        }
    }

    /// As [`Self::set`], for compact rows in one block from `row` on, which are moving and have nothing to report.
    #[cfg(feature = "shots")]
    #[inline(always)]
    pub fn set_compact_run(&mut self, row: usize, start: f64, durations: &[f64]) {
        let [periods, starts] =
            &mut self.words.blocks_mut(row / BLOCK..row / BLOCK + 1).as_chunks_mut().0[0];
        let lanes = periods.0.iter_mut().zip(&mut starts.0).skip(row % BLOCK);
        for ((period, own_start), &duration) in lanes.zip(durations) {
            (*period, *own_start) = (wrapped(duration), wrapped(start));
            self.in_any_period |= *period;
            self.in_every_period &= *period;
        }
    }

    /// The forms that store no epoch are given `recent` as theirs: a clock time at which the row was
    /// in the pool with this timetable.
    #[inline(always)]
    pub fn get(&self, row: usize, recent: f64) -> Timetable {
        let Some(laps) = self.timing.laps() else {
            return general_timetable(self.times.get(row, 0));
        };
        let word = self.period(row);
        let (period, moving) = (f64::from(word.ticks()), f64::from(word.moves()));
        let [epoch, base, rate] = match self.timing {
            Timing::Compact => {
                let [start] = self.words.get(row, 1);
                [recent, word.elapsed(wrapped(recent), start).into(), 1.0]
            }
            Timing::Unscaled(_) => [recent, recent * moving - self.times.get::<1>(row, 0)[0], 1.0],
            _ => self.times.get(row, 0),
        };
        let (duration, last_lap) = match laps {
            Laps::One => (period, 0.0),
            Laps::Endless => (period, f64::INFINITY),
            Laps::Any => {
                let [duration, last_lap] = self.words.get(row, 1);
                (duration.into(), f32::from_bits(last_lap.cast_unsigned()).into())
            }
        };
        Timetable { epoch, base, rate: rate * moving, duration, period, last_lap, start: 0.0 }
    }

    /// The notes of a row that [needs](Timing::needs_notes) no others. Whether it holds is in its key.
    #[inline(always)]
    pub fn notes(&self, row: usize, holds: bool) -> Notes {
        let word = self.period(row);
        Notes {
            rate: if let Timing::Scaled(_) = self.timing {
                self.times.get::<1>(row, 2)[0]
            } else {
                1.0
            },
            paused: word.0 & PeriodWord::PAUSED != 0,
            resting: word.0 & PeriodWord::RESTING != 0,
            report_start: word.reports_start(),
            holds,
            ..Notes::QUIET
        }
    }

    /// For the first `count` rows of a block of compact rows that have no notes: a bit for each that has a
    /// crossing by `now`, and the time of the first crossing of the rest. `recent` is as for [`Self::get`].
    #[inline]
    pub fn compact_due(&self, block: usize, count: usize, recent: f64, now: f64) -> (u16, f64) {
        let [periods, starts] = &self.words.blocks(block..block + 1).as_chunks().0[0];
        let [periods, starts] =
            [periods, starts].map(|line| bytemuck::cast_ref::<_, [i32x4; 4]>(&line.0));
        // No row has as long to go as this, so it stands for never.
        let (splat, never) = (i32x4::splat, i32::MAX);
        let after_step = splat(wrapped((now - recent).at_most(f64::from(never - 1))) + 1);
        let (mut due, mut soonest) = (0, splat(never));
        for (part, (&period, &start)) in (0..).zip(periods.iter().zip(starts)) {
            let lacks = |bits: i32| (period & splat(bits)).simd_eq(i32x4::ZERO);
            let goal = period & splat(PeriodWord::TICKS) & lacks(PeriodWord::REPORTS_START);
            let to_go = goal + start - splat(wrapped(recent));
            let is_row = i32x4::from_array([0, 1, 2, 3]).simd_lt(splat(count as i32 - 4 * part));
            let moves = is_row & lacks(PeriodWord::STANDS_STILL);
            let is_due = moves & to_go.simd_lt(after_step);
            due |= is_due.to_bitmask() << (4 * part);
            soonest = soonest.min((moves ^ is_due).select(to_go, splat(never)));
        }
        let soonest = soonest.reduce_min();
        (due as u16, if soonest == never { f64::INFINITY } else { recent + f64::from(soonest) })
    }

    /// If some compact rows that are due by `now` have nothing to report but their ends, gives each row's
    /// duration and the ticks since its end.
    #[inline(always)]
    pub fn compact_overruns(
        &self,
        due: Selection,
        recent: f64,
        now: f64,
    ) -> Option<impl Fn(usize) -> (f64, f64)> {
        let block = due.block as usize;
        let [periods, starts] = &self.words.blocks(block..block + 1).as_chunks().0[0];
        let reports_start = |row: usize| PeriodWord(periods.0[row % BLOCK]).reports_start();
        (self.has_no_flags() || !due.rows().any(reports_start)).then_some(move |row: usize| {
            let period = periods.0[row % BLOCK];
            let end = starts.0[row % BLOCK].wrapping_add(period);
            (period.into(), (now - recent) - f64::from(end.wrapping_sub(wrapped(recent))))
        })
    }

    #[inline(always)]
    fn period(&self, row: usize) -> PeriodWord {
        PeriodWord(self.words.get::<1>(row, 0)[0])
    }
}
