//! A group's timetables, as the columns of their [form](Timing).

use super::timing::{GENERAL_COLUMNS, Laps, PeriodWord, Timing, general_timetable, wrapped};
use crate::Error;
use crate::bound::Bound;
use crate::lanes::BLOCK;
use crate::storage::{Checksum, Columns, Selection};
use crate::time::{Notes, Playhead, Timetable};
use std::ops::Range;
use wide::i32x4;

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
    /// The OR of every period word that has been stored, and the AND. They tell whether any row has
    /// a flag, and whether all have one period, which lets the phase stage choose a faster loop.
    /// Every loop gives the same results, so it does no harm that rows which have left still count.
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
    pub fn set_compact_strip(&mut self, row: usize, start: f64, durations: &[f64]) {
        let [periods, starts] =
            &mut self.words.blocks_mut(row / BLOCK..row / BLOCK + 1).as_chunks_mut().0[0];
        let lanes = periods.0.iter_mut().zip(&mut starts.0).skip(row % BLOCK);
        for ((period, own_start), &duration) in lanes.zip(durations) {
            (*period, *own_start) = (wrapped(duration), wrapped(start));
            self.in_any_period |= *period;
            self.in_every_period &= *period;
        }
    }

    /// A row's timetable. The compact and unscaled forms store no epoch, and are given `recent` as
    /// theirs. It must be a clock time at which the row was in the pool with this timetable, or a
    /// compact row's 32 bits may have wrapped.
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
            // A row that has a start to report is due at 0, and any other at the end of its lap.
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
