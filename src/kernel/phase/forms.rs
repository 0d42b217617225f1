//! Reading each [form of timing](Timing) in lanes. A stage that needs more than the phase, such as an age, calls the
//! reader of each form in turn, and only that of its rows does anything.

use crate::kernel::prefetch::prefetch_ahead;
use crate::kernel::tile::Span;
use crate::kernel::timing::{
    GENERAL_COLUMNS, Laps, PeriodWord, Timing, general_timetable, wrapped,
};
use crate::lanes::{CacheLine, Lanes, array};
use crate::time::{ROUNDING_SHIFT, Timetable};

/// If the rows are compact, visits the parts of at most `most` blocks with their elapsed ticks and
/// durations.
#[inline(always)]
pub(in crate::kernel) fn each_compact<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    now: f64,
    mut visit: impl FnMut(L, usize, usize, L::F, L::F),
) {
    if span.key().timing != Timing::Compact {
        return;
    }
    let timetables = &span.source.rows.timetables;
    let (columns, _) = timetables.words.blocks(span.blocks()).as_chunks();
    let (now, has_no_flags, prefetches) =
        (wrapped(now), timetables.has_no_flags(), span.source.prefetch.pays());
    l.enter(
        #[inline(always)]
        move |l| {
            for (lines @ [periods, starts], block) in columns.iter().zip(0..most) {
                if prefetches {
                    prefetch_ahead(lines);
                }
                for part in 0..L::PARTS {
                    let (mut clock, mut period) = (l.splat_int(now), l.load_ints(periods, part));
                    if !has_no_flags {
                        (clock, period) = (
                            l.where_clear(period, PeriodWord::STANDS_STILL, now),
                            ticks(l, period),
                        );
                    }
                    let elapsed = l.to_float(l.wrapping_sub(clock, l.load_ints(starts, part)));
                    visit(l, block, part, elapsed, l.to_float(period));
                }
            }
        },
    );
}

#[inline(always)]
pub(super) fn ticks<L: Lanes>(l: L, period: L::I) -> L::I {
    period & l.splat_int(PeriodWord::TICKS)
}

/// A span of unscaled or scaled rows.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct ForwardRows<'a> {
    pub(super) words: &'a [CacheLine<i32>],
    pub(super) times: &'a [CacheLine<f64>],
    /// Whether the duration and the last lap are columns.
    pub(super) has_lap_columns: bool,
    pub(super) is_scaled: bool,
    /// Whether no row is paused or at rest, so that the loops need not ask.
    pub(super) all_move: bool,
    pub(super) prefetches: bool,
}

impl<'a> ForwardRows<'a> {
    /// `None` for any other timing.
    #[inline]
    pub fn of(span: Span<'a>) -> Option<Self> {
        let timing @ (Timing::Unscaled(laps) | Timing::Scaled(laps)) = span.key().timing else {
            return None;
        };
        let columns = &span.source.rows.timetables;
        Some(Self {
            words: columns.words.blocks(span.blocks()),
            times: columns.times.blocks(span.blocks()),
            has_lap_columns: laps == Laps::Any,
            is_scaled: matches!(timing, Timing::Scaled(_)),
            all_move: columns.all_move(),
            prefetches: span.source.prefetch.pays(),
        })
    }

    #[inline(always)]
    pub(super) fn prefetch(self, block: usize, with_words: bool) {
        #[inline(always)]
        fn one_or_three<T>(lines: &[CacheLine<T>], block: usize, three: bool) {
            if three {
                prefetch_ahead(&lines[3 * block..][..3])
            } else {
                prefetch_ahead(&lines[block..][..1])
            }
        }
        if self.prefetches {
            one_or_three(self.times, block, self.is_scaled);
            if with_words {
                one_or_three(self.words, block, self.has_lap_columns);
            }
        }
    }

    #[inline(always)]
    fn word<L: Lanes>(self, l: L, block: usize, part: usize, column: usize) -> L::I {
        l.load_ints(
            &self.words[if self.has_lap_columns { 3 * block + column } else { block }],
            part,
        )
    }

    #[inline(always)]
    pub fn period<L: Lanes>(self, l: L, block: usize, part: usize) -> L::I {
        ticks(l, self.word(l, block, part, 0))
    }

    #[inline(always)]
    pub fn duration<L: Lanes>(self, l: L, block: usize, part: usize) -> L::I {
        ticks(l, self.word(l, block, part, 1))
    }

    /// The rows must have lap columns.
    #[inline(always)]
    pub fn last_lap<L: Lanes>(self, l: L, block: usize, part: usize) -> L::D {
        let bits = &self.words[3 * block + 2].0[l.first_lane(part)..][..L::WIDTH];
        l.widen(l.read(bytemuck::cast_slice(bits)))
    }

    /// As [`Timetable::elapsed`].
    #[inline(always)]
    pub fn elapsed<L: Lanes>(self, l: L, block: usize, part: usize, now: f64) -> L::D {
        let mut gone = l.splat_double(now);
        if self.is_scaled {
            let times = &self.times[3 * block..][..3];
            gone = (gone - l.load_doubles(&times[0], part)) * l.load_doubles(&times[2], part);
        }
        if !self.all_move {
            gone = gone
                * l.to_double(l.where_clear(
                    self.word(l, block, part, 0),
                    PeriodWord::STANDS_STILL,
                    1,
                ));
        }
        if self.is_scaled {
            round(l, l.load_doubles(&self.times[3 * block + 1], part) + gone)
        } else {
            gone - l.load_doubles(&self.times[block], part)
        }
    }

    /// As [`Timetable::lap_of`].
    #[inline(always)]
    pub fn lap<L: Lanes>(self, l: L, block: usize, part: usize, elapsed: L::D) -> L::D {
        let half = l.splat_double(0.5);
        let laps = (elapsed + half) / l.to_double(self.period(l, block, part));
        let lap = l.max_double(round(l, laps - half), l.splat_double(0.0));
        if self.has_lap_columns { l.min_double(lap, self.last_lap(l, block, part)) } else { lap }
    }
}

/// As [`crate::time::round`].
#[inline(always)]
pub(in crate::kernel) fn round<L: Lanes>(l: L, x: L::D) -> L::D {
    (x + l.splat_double(ROUNDING_SHIFT)) - l.splat_double(ROUNDING_SHIFT)
}

/// Empty unless the rows' timing is general.
#[inline(always)]
pub(super) fn general_columns(span: Span<'_>) -> &[[CacheLine<f64>; GENERAL_COLUMNS]] {
    if span.key().timing != Timing::General {
        return &[];
    }
    span.source.rows.timetables.times.blocks(span.blocks()).as_chunks().0
}

#[inline(always)]
pub(super) fn timetable(lines: &[CacheLine<f64>; GENERAL_COLUMNS], lane: usize) -> Timetable {
    general_timetable(array(
        0.0,
        #[inline(always)]
        |column| lines[column].0[lane],
    ))
}

/// If the rows' timing is general, visits the lanes of at most `most` blocks.
#[inline(always)]
pub(in crate::kernel) fn each_general<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    mut visit: impl FnMut(usize, usize, Timetable),
) {
    let columns = general_columns(span);
    if columns.is_empty() {
        return;
    }
    l.enter(
        #[inline(always)]
        move |l| {
            for (lines, block) in columns.iter().zip(0..most) {
                for lane in l.lanes() {
                    visit(block, lane, timetable(lines, lane));
                }
            }
        },
    );
}
