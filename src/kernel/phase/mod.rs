//! The phase stage: from the clock to a lap and a fraction of it.

mod forms;
#[cfg(feature = "shots")]
mod shots;

pub(super) use forms::{ForwardRows, each_compact, each_general, round};
use forms::{general_columns, ticks, timetable};
#[cfg(feature = "shots")]
pub(super) use shots::{shot_overrun, shot_seconds, shot_times};

use super::key::Shape;
use super::prefetch::prefetch_ahead;
use super::section::Stage;
use super::tile::{Span, Tile, each_part};
use super::timing::{Laps, Timing};
use crate::lanes::math::{clamp, one_minus};
use crate::lanes::{BLOCK, CacheLine, Lanes};
use crate::time::{MOST_LAPS, Phase, Repeat, is_odd, short_lap};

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
        Timing::Compact => each_compact(
            l,
            span,
            N,
            now,
            #[inline(always)]
            |l, block, part, elapsed, duration| {
                l.store(l.min(elapsed / duration, l.splat(1.0)), &mut tile.fraction[block], part);
            },
        ),
        Timing::Unscaled(laps) | Timing::Scaled(laps) => forwards(l, span, laps, now, tile),
        Timing::General => general(l, span, now, tile),
    }
}

/// Unscaled and scaled rows. Only finding the lap needs `f64`, and the rest is as for a compact row. They are
/// two loops, since as one they are a chain too long for the processor to overlap with the next.
fn forwards<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    laps: Laps,
    now: f64,
    tile: &mut Tile<N>,
) {
    let Some(rows) = ForwardRows::of(span) else { return };
    let (key, count) = (span.key(), span.count.min(N));
    let (accumulates, is_corrected) =
        (key.repeat == Repeat::Accumulate, key.has(Stage::Correction));
    let needs_lap = accumulates || is_corrected || key.has(Stage::Remnant);
    let needs_residue = is_corrected || accumulates && matches!(key.shape, Shape::Rigid(_));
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
    let usual = ForwardRows { has_lap_columns: false, all_move: true, ..rows };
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
            each_lap!(
                rows = ForwardRows { is_scaled: false, ..usual },
                |l, block, part, _elapsed| {
                    let from_middle = rows.elapsed(l, block, part, now + 0.5 - period / 2.0);
                    let lap = round(l, from_middle * l.splat_double(inverse));
                    (l.max_double(lap, l.splat_double(0.0)), l.splat_double(period))
                }
            )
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
pub(super) fn senses<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    senses: &mut [CacheLine; N],
) {
    let turns_back = span.key().repeat.turns_back();
    let sign = if span.key().has(Stage::Backwards) { -1.0 } else { 1.0 };
    each_part!(l, span.count.min(N), |block, part| {
        let odd = if turns_back { l.load(&tile.odd[block], part) } else { l.splat(0.0) };
        l.store(one_minus(l, odd + odd) * sign, &mut senses[block], part);
    });
    negate_reversed(l, span, senses);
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
