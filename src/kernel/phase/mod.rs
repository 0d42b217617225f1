//! The phase stage: from the clock to a lap and a fraction of it.

#[cfg(feature = "shots")]
mod shots;

use super::key::Shape;
use super::section::Stage;
use super::tile::{Span, Tile, each_part, prefetch_ahead};
use super::timing::{GENERAL_COLUMNS, Laps, Period, Timing, general_timetable, wrapped};
use crate::lanes::math::{clamp, one_minus};
use crate::lanes::{BLOCK, CacheLine, Lanes, array};
use crate::time::{MOST_LAPS, Phase, ROUNDING_SHIFT, Repeat, Timetable, is_odd, short_lap};

#[cfg(feature = "shots")]
pub(super) use shots::{shot_overrun, shot_seconds, shot_times};

/// Taken off the fraction of a row in its delay. It is too little to change any fraction but 0.
pub(super) const WAITING: f32 = 1e-30;

/// Fills the tile with each row's phase. The fraction is negative for a row that is waiting at the
/// very start. Laps, and whether they are odd, may be left out if no later stage reads them.
#[inline]
pub(super) fn at_time<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &mut Tile<N>,
) {
    match span.key().timing {
        #[cfg(feature = "shots")]
        _ if span.key().shape == Shape::Shot => {
            shot_times(l, span, now, shot_overrun(span.key()), &mut tile.fraction)
        }
        Timing::OneShot => each_one_shot(
            l,
            span,
            N,
            now,
            #[inline(always)]
            |l, block, part, elapsed, duration| {
                l.store(l.min(elapsed / duration, l.splat(1.0)), &mut tile.fraction[block], part);
            },
        ),
        Timing::Normal(laps) | Timing::Scaled(laps) => forwards(l, span, laps, now, tile),
        Timing::General => general(l, span, now, tile),
    }
}

/// If the rows are one shots, visits the parts of at most `most` blocks with their elapsed ticks and
/// durations.
#[inline(always)]
pub(super) fn each_one_shot<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    now: f64,
    mut visit: impl FnMut(L, usize, usize, L::F, L::F),
) {
    if span.key().timing != Timing::OneShot {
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
                        (clock, period) =
                            (l.where_clear(period, Period::STANDS_STILL, now), ticks(l, period));
                    }
                    let elapsed = l.to_float(l.wrapping_sub(clock, l.load_ints(starts, part)));
                    visit(l, block, part, elapsed, l.to_float(period));
                }
            }
        },
    );
}

#[inline(always)]
fn ticks<L: Lanes>(l: L, period: L::I) -> L::I {
    period & l.splat_int(Period::TICKS)
}

/// A span of normal or scaled rows.
#[derive(Clone, Copy)]
pub(super) struct Forwards<'a> {
    words: &'a [CacheLine<i32>],
    times: &'a [CacheLine<f64>],
    /// Whether the duration and the last lap are columns.
    has_lap_columns: bool,
    is_scaled: bool,
    /// Whether no row is paused or at rest, so that the loops need not ask.
    all_move: bool,
    prefetches: bool,
}

impl<'a> Forwards<'a> {
    /// `None` for any other timing.
    #[inline]
    pub fn of(span: Span<'a>) -> Option<Self> {
        let timing @ (Timing::Normal(laps) | Timing::Scaled(laps)) = span.key().timing else {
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
    fn prefetch(self, block: usize, with_words: bool) {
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
                * l.to_double(l.where_clear(self.word(l, block, part, 0), Period::STANDS_STILL, 1));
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
pub(super) fn round<L: Lanes>(l: L, x: L::D) -> L::D {
    (x + l.splat_double(ROUNDING_SHIFT)) - l.splat_double(ROUNDING_SHIFT)
}

/// Normal and scaled rows. Only finding the lap needs `f64`, and the rest is as for a one shot. They are
/// two loops, since as one they are a chain too long for the processor to overlap with the next.
fn forwards<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    laps: Laps,
    now: f64,
    tile: &mut Tile<N>,
) {
    let Some(rows) = Forwards::of(span) else { return };
    let (key, count) = (span.key(), span.count.min(N));
    let (accumulates, homes) = (key.repeat == Repeat::Accumulate, key.has(Stage::Homing));
    let needs_lap = accumulates || homes || key.has(Stage::Leftover);
    let needs_residue = homes || accumulates && matches!(key.shape, Shape::Rigid(_));
    let turns_back = key.repeat.turns_back();
    let common_period =
        span.source.rows.timetables.common_period().filter(|_| !rows.has_lap_columns);
    // Given a lap, this stores the ticks into it, and as much of the lap as later stages read.
    macro_rules! each_lap {
        ($rows:ident = $known:expr, |$l:ident, $block:ident, $part:ident, $elapsed:ident| $lap_and_period:expr) => {
            $l.enter(
                #[inline(always)]
                |$l| {
                    let ($rows, needs_lap, needs_residue, turns_back) =
                        ($known, needs_lap, needs_residue, turns_back);
                    for $block in 0..count {
                        $rows.prefetch($block, common_period.is_none());
                        for $part in 0..L::PARTS {
                            let $elapsed = $rows.elapsed($l, $block, $part, now);
                            let (lap, period) = $lap_and_period;
                            $l.store(
                                $l.narrow($elapsed - lap * period),
                                &mut tile.fraction[$block],
                                $part,
                            );
                            if needs_lap {
                                $l.store(
                                    $l.min($l.narrow(lap), $l.splat(MOST_LAPS)),
                                    &mut tile.lap[$block],
                                    $part,
                                );
                            }
                            if needs_residue {
                                let residue = $l.narrow(lap - $l.widen($l.narrow(lap)));
                                $l.store(residue, &mut tile.lap_residue[$block], $part);
                            }
                            if turns_back {
                                $l.store(oddness($l, lap), &mut tile.odd[$block], $part);
                            }
                        }
                    }
                },
            )
        };
    }
    let usual = Forwards { has_lap_columns: false, all_move: true, ..rows };
    match common_period {
        _ if laps == Laps::One => each_part!(l, count, |block, part| {
            if part == 0 {
                rows.prefetch(block, true);
            }
            l.store(l.narrow(rows.elapsed(l, block, part, now)), &mut tile.fraction[block], part);
        }),
        _ if rows.has_lap_columns || !rows.all_move => {
            each_lap!(rows = rows, |l, block, part, elapsed| {
                (rows.lap(l, block, part, elapsed), l.to_double(rows.period(l, block, part)))
            })
        }
        // Rows that loop together, as rays do, share one division: the lap is the nearest whole number
        // to the laps since the middle of the first. Below 2⁵¹ ticks, the error of multiplying by an
        // inverse is less than the half tick that keeps that number off a tie.
        Some(period) if !rows.is_scaled => {
            let (period, inverse) = (f64::from(period), 1.0 / f64::from(period));
            each_lap!(rows = Forwards { is_scaled: false, ..usual }, |l, block, part, _elapsed| {
                let from_middle = rows.elapsed(l, block, part, now + 0.5 - period / 2.0);
                let lap = round(l, from_middle * l.splat_double(inverse));
                (l.max_double(lap, l.splat_double(0.0)), l.splat_double(period))
            })
        }
        _ => each_lap!(rows = usual, |l, block, part, elapsed| {
            (rows.lap(l, block, part, elapsed), l.to_double(rows.period(l, block, part)))
        }),
    }
    let (durations, width) =
        if rows.has_lap_columns { (&rows.words[1..], 3) } else { (rows.words, 1) };
    l.enter(
        #[inline(always)]
        move |l| {
            for (line, durations) in tile.fraction.iter_mut().zip(durations.iter().step_by(width)) {
                for part in 0..L::PARTS {
                    let duration = match common_period {
                        Some(period) => l.splat_int(period),
                        None => ticks(l, l.load_ints(durations, part)),
                    };
                    let fraction = l.load(line, part) / l.to_float(duration);
                    l.store(clamp(l, fraction, l.splat(-WAITING), l.splat(1.0)), line, part);
                }
            }
        },
    );
}

/// As [`is_odd`], as 1 or 0.
#[inline(always)]
fn oddness<L: Lanes>(l: L, lap: L::D) -> L::F {
    let half = lap * l.splat_double(0.5);
    l.min(l.abs(l.narrow(half - round(l, half))) * 2.0, l.splat(1.0))
}

/// These are the scalar formulas that stepping uses, and the compiler puts them in lanes.
fn general<L: Lanes, const N: usize>(l: L, span: Span<'_>, now: f64, tile: &mut Tile<N>) {
    let (columns, prefetches) = (general_columns(span), span.source.prefetch.pays());
    l.enter(
        #[inline(always)]
        move |l| {
            // Three loops, for the same reason as there are two in `forwards`.
            for (lines, block) in columns.iter().zip(0..N) {
                if prefetches {
                    prefetch_ahead(lines);
                }
                let (mut elapsed, mut laps) = ([0.0; BLOCK], [0.0; BLOCK]);
                for lane in l.lanes() {
                    elapsed[lane] = timetable(lines, lane).elapsed(now);
                }
                for lane in l.lanes() {
                    let timetable = timetable(lines, lane);
                    laps[lane] = timetable.lap_of(timetable.after_delay(elapsed[lane]));
                }
                for lane in l.lanes() {
                    let phase = timetable(lines, lane).phase_in(laps[lane], elapsed[lane]);
                    put(tile, block, lane, phase);
                }
            }
        },
    );
}

/// Empty unless the rows' timing is general.
#[inline(always)]
fn general_columns(span: Span<'_>) -> &[[CacheLine<f64>; GENERAL_COLUMNS]] {
    if span.key().timing != Timing::General {
        return &[];
    }
    span.source.rows.timetables.times.blocks(span.blocks()).as_chunks().0
}

#[inline(always)]
fn timetable(lines: &[CacheLine<f64>; GENERAL_COLUMNS], lane: usize) -> Timetable {
    general_timetable(array(
        0.0,
        #[inline(always)]
        |column| lines[column].0[lane],
    ))
}

/// If the rows' timing is general, visits the lanes of at most `most` blocks.
#[inline(always)]
pub(super) fn each_general<L: Lanes>(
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

#[inline(always)]
pub(super) fn put<const N: usize>(tile: &mut Tile<N>, block: usize, lane: usize, phase: Phase) {
    tile.fraction[block].0[lane] = phase.fraction - if phase.waiting { WAITING } else { 0.0 };
    tile.lap[block].0[lane] = short_lap(phase.lap);
    tile.lap_residue[block].0[lane] = (phase.lap - f64::from(phase.lap as f32)) as f32;
    tile.odd[block].0[lane] = f32::from(is_odd(phase.lap));
}

pub(super) fn reflect_odd_laps<L: Lanes, const N: usize>(l: L, blocks: usize, tile: &mut Tile<N>) {
    each_part!(l, blocks.min(N), |block, part| {
        let (odd, line) = (l.load(&tile.odd[block], part), &mut tile.fraction[block]);
        l.store(odd + l.load(line, part) * one_minus(l, odd + odd), line, part);
    });
}

/// 1 for each row that is heading towards its shape's end, and -1 for each heading back.
pub(super) fn headings<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    headings: &mut [CacheLine; N],
) {
    let turns_back = span.key().repeat.turns_back();
    let sign = if span.key().has(Stage::Backwards) { -1.0 } else { 1.0 };
    each_part!(l, span.count.min(N), |block, part| {
        let odd = if turns_back { l.load(&tile.odd[block], part) } else { l.splat(0.0) };
        l.store(one_minus(l, odd + odd) * sign, &mut headings[block], part);
    });
    negate_reversed(l, span, headings);
}

/// Negates the number of each row that is playing backwards.
pub(super) fn negate_reversed<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    lines: &mut [CacheLine; N],
) {
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| lines[block].0[lane] *= 1.0_f64.copysign(timetable.rate) as f32,
    );
}
