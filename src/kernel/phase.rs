//! The phase stage: from the clock to a lap and a fraction of it.

use super::rows::{PACE_COLUMNS, pace_from, wrapped};
use super::tile::{Span, Tile, each_part};
use super::{Extra, Timing};
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, CacheLine, Lanes, array};
use crate::time::{Phase, Timetable, is_odd, lap_within, round};

/// Taken off the fraction of a row in its delay. It is too little to change any fraction but 0.
const WAITING: f32 = 1e-30;

/// Fills the tile with each row's phase. The fraction is negative for a row that is waiting at the
/// very start. Brief rows have no laps, and leave those lines as they were.
pub(super) fn at_time<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &mut Tile<N>,
) {
    if span.key().timing == Timing::Brief {
        each_brief(
            l,
            span,
            N,
            now,
            #[inline(always)]
            |l, block, part, elapsed, duration| {
                l.store(l.min(elapsed / duration, l.splat(1.0)), &mut tile.fraction[block], part);
            },
        );
    } else if span.key().has(Extra::Paused) {
        let columns = span.section(Extra::Paused);
        each_part!(l, span.count.min(N), |block, part| {
            let [fraction, lap, odd] = columns.load(l, block, part, 0);
            l.store(fraction, &mut tile.fraction[block], part);
            l.store(lap, &mut tile.lap[block], part);
            l.store(odd, &mut tile.odd[block], part);
        });
    } else if span.key().has(Extra::Steady) {
        steady(l, span, now, tile);
    } else {
        // These are the scalar formulas that stepping uses, and the compiler puts them in `f64` lanes.
        // As one loop they are a chain too long for the processor to overlap with the next.
        let (columns, _) = span.source.rows.paced.blocks(span.blocks()).as_chunks::<PACE_COLUMNS>();
        l.enter(
            #[inline(always)]
            move |l| {
                for (lines, block) in columns.iter().zip(0..N) {
                    let (mut elapsed, mut laps) = ([0.0; BLOCK], [0.0; BLOCK]);
                    for lane in l.lanes() {
                        elapsed[lane] = timetable(lines, lane).elapsed(now);
                    }
                    for lane in l.lanes() {
                        laps[lane] = timetable(lines, lane)
                            .lap_of(timetable(lines, lane).after_delay(elapsed[lane]));
                    }
                    for lane in l.lanes() {
                        put(
                            tile,
                            block,
                            lane,
                            timetable(lines, lane).phase_in(laps[lane], elapsed[lane]),
                        );
                    }
                }
            },
        );
    }
}

/// The columns of [`Extra::Steady`], if they can say `timetable` exactly: the clock time at which the
/// first lap begins, in two parts, and the period, the last lap and the duration.
pub(super) fn steady_columns(timetable: &Timetable) -> Option<[f32; 5]> {
    /// From any later origin, the elapsed time stays below 2^51 ticks for as long as the clock runs.
    /// Up to there it needs no rounding, and its lap no clamping.
    const EARLIEST: f64 = -((1_u64 << 46) as f64);
    let origin = timetable.anchor - timetable.base;
    let high = f64::from(origin as f32);
    let exact = [high, origin - high, timetable.period, timetable.last_lap];
    let [high, low, period, last_lap] = exact.map(|x| x as f32);
    (timetable.rate == 1.0
        && origin >= EARLIEST
        && timetable.start == 0.0
        && timetable.last_lap >= 0.0
        && timetable.base == round(timetable.base)
        && [high, low, period, last_lap].map(f64::from) == exact)
        .then_some([high, low, period, last_lap, timetable.duration as f32])
}

/// Only finding the lap needs `f64`. The rest is as for a brief row.
fn steady<L: Lanes, const N: usize>(l: L, span: Span<'_>, now: f64, tile: &mut Tile<N>) {
    let (columns, blocks) = (span.section(Extra::Steady), span.count.min(N));
    l.enter(
        #[inline(always)]
        |l| {
            for block in 0..blocks {
                let [high, low, period, last_lap] = columns.lines(block);
                for lane in l.lanes() {
                    let elapsed = now - f64::from(high.0[lane]) - f64::from(low.0[lane]);
                    let period = f64::from(period.0[lane]);
                    let lap = lap_within(elapsed, period, 0.0, last_lap.0[lane].into());
                    tile.fraction[block].0[lane] = (elapsed - lap * period) as f32;
                    tile.lap[block].0[lane] = lap as f32;
                    tile.odd[block].0[lane] = f32::from(is_odd(lap));
                }
            }
        },
    );
    each_part!(l, blocks, |block, part| {
        let ([duration], line) = (columns.load(l, block, part, 4), &mut tile.fraction[block]);
        let fraction = l.min(l.load(line, part) / duration, l.splat(1.0));
        l.store(l.max(fraction, l.splat(-WAITING)), line, part);
    });
}

#[inline(always)]
fn timetable(lines: &[CacheLine<f64>; PACE_COLUMNS], lane: usize) -> Timetable {
    pace_from(array(
        0.0,
        #[inline(always)]
        |column| lines[column].0[lane],
    ))
}

/// As [`at_time`], with each row some ticks before `now`.
pub(super) fn lagging<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    lags: &[CacheLine; N],
    tile: &mut Tile<N>,
) {
    each_brief(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            let fraction = (elapsed - l.load(&lags[block], part)) / duration;
            l.store(l.min(fraction, l.splat(1.0)), &mut tile.fraction[block], part);
        },
    );
    each_pace(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            put(
                tile,
                block,
                lane,
                timetable.phase(timetable.elapsed(now - f64::from(lags[block].0[lane]))),
            );
        },
    );
}

/// The ticks on the clock since each row's delay ended, or more if its rate has changed since.
pub(super) fn since_start<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
) -> [CacheLine; N] {
    let mut lines = [CacheLine::default(); N];
    each_brief(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, _| l.store(elapsed, &mut lines[block], part),
    );
    each_pace(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let ticks = (timetable.position(now) - timetable.start) / timetable.rate.abs();
            // One that is held at its very start gives 0/0.
            lines[block].0[lane] = if ticks < f64::INFINITY { ticks as f32 } else { f32::INFINITY };
        },
    );
    lines
}

/// Visits the parts of at most `most` blocks, if they are brief, with their elapsed ticks and durations.
#[inline(always)]
fn each_brief<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    now: f64,
    mut visit: impl FnMut(L, usize, usize, L::F, L::F),
) {
    let ((columns, _), now) =
        (span.source.rows.brief.blocks(span.blocks()).as_chunks(), wrapped(now));
    l.enter(
        #[inline(always)]
        move |l| {
            for ([start, duration], block) in columns.iter().zip(0..most) {
                for part in 0..L::PARTS {
                    let lanes = l.first_lane(part)..l.first_lane(part) + L::WIDTH;
                    let elapsed = l.difference(now, &start.0[lanes.clone()]);
                    visit(l, block, part, elapsed, l.convert(&duration.0[lanes]));
                }
            }
        },
    );
}

/// Visits the rows of at most `most` blocks, unless they are brief.
#[inline(always)]
fn each_pace<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    mut visit: impl FnMut(usize, usize, Timetable),
) {
    let (columns, _) = span.source.rows.paced.blocks(span.blocks()).as_chunks::<PACE_COLUMNS>();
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

/// A phase as a tile holds it: the fraction, the lap and whether that is odd.
#[inline(always)]
pub(super) fn phase_columns(phase: Phase) -> [f32; 3] {
    let fraction = phase.fraction - if phase.waiting { WAITING } else { 0.0 };
    [fraction, phase.short_lap(), f32::from(is_odd(phase.lap))]
}

#[inline(always)]
pub(super) fn put<const N: usize>(tile: &mut Tile<N>, block: usize, lane: usize, phase: Phase) {
    [tile.fraction[block].0[lane], tile.lap[block].0[lane], tile.odd[block].0[lane]] =
        phase_columns(phase);
}

/// Writes the tile's fractions as the host sees them, with -1 for rows in their delay.
pub(super) fn fractions<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let (out, _) = out.as_chunks_mut::<BLOCK>();
    let mut lines = tile.fraction;
    each_pace(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            lines[block].0[lane] = if timetable.elapsed(now) < timetable.start {
                -1.0
            } else {
                tile.fraction[block].0[lane]
            };
        },
    );
    each_part!(l, span.count, |block, part| {
        let fraction = l.load(&lines[block], part);
        let progress = l.select(l.lt(fraction, l.splat(0.0)), l.splat(-1.0), fraction);
        l.write(progress, &mut out[block][l.first_lane(part)..][..L::WIDTH]);
    });
}

pub(super) fn reflect_odd_laps<L: Lanes, const N: usize>(l: L, blocks: usize, tile: &mut Tile<N>) {
    each_part!(l, blocks.min(N), |block, part| {
        let (odd, line) = (l.load(&tile.odd[block], part), &mut tile.fraction[block]);
        l.store(odd + l.load(line, part) * one_minus(l, odd + odd), line, part);
    });
}

/// 1 for each row that is heading towards its shape's end, and -1 for each heading back.
#[inline]
pub(super) fn headings<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
) -> [CacheLine; N] {
    let mut headings = [CacheLine([1.0; BLOCK]); N];
    let turn = if span.key().timing.turns_back() { 2.0 } else { 0.0 };
    each_pace(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            headings[block].0[lane] =
                1.0_f64.copysign(timetable.rate) as f32 * (1.0 - turn * tile.odd[block].0[lane]);
        },
    );
    headings
}
