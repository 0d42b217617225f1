//! The phase stage: from the clock to a lap and a fraction of it.
//!
//! Times are integers and `f64`s, which the lane trait lacks. So these loops are the scalar formulas
//! that stepping uses, without branches, and the compiler puts them in lanes.

use super::section::Stage;
use super::tile::{Span, Tile, each_part};
use super::timing::{GENERAL_COLUMNS, Laps, Period, Timing, general_timetable, wrapped};
use crate::bound::Bound;
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, CacheLine, Lanes, array};
use crate::time::{Phase, Repeat, Timetable, is_odd, lap_within, round, short_lap};

/// Taken off the fraction of a row in its delay. It is too little to change any fraction but 0.
const WAITING: f32 = 1e-30;

/// A number for each lane that `$l` covers. As a loop of its own over an array of its own, it is easy
/// for the compiler to put in lanes.
macro_rules! by_lane {
    ($l:ident, |$lane:ident| $number:expr) => {{
        let mut numbers = [Default::default(); BLOCK];
        for $lane in $l.lanes() {
            numbers[$lane] = $number;
        }
        numbers
    }};
}
pub(super) use by_lane;

#[inline(always)]
pub(super) fn store_lanes<L: Lanes>(l: L, numbers: [f32; BLOCK], line: &mut CacheLine) {
    for lane in l.lanes() {
        line.0[lane] = numbers[lane];
    }
}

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
        Timing::OneShot => each_one_shot(
            l,
            span,
            N,
            now,
            #[inline(always)]
            |l, block, elapsed, duration| {
                let fractions = by_lane!(l, |lane| (elapsed[lane] / duration[lane]).at_most(1.0));
                store_lanes(l, fractions, &mut tile.fraction[block]);
            },
        ),
        Timing::Normal(laps) => forwards::<L, N, false>(l, span, laps, now, tile),
        Timing::Scaled(laps) => forwards::<L, N, true>(l, span, laps, now, tile),
        Timing::General => general(l, span, now, tile),
    }
}

/// The elapsed ticks of one block of normal or scaled rows.
#[inline(always)]
pub(super) fn elapsed_forwards<L: Lanes>(
    l: L,
    scaled: bool,
    periods: &CacheLine<i32>,
    times: &[CacheLine<f64>],
    now: f64,
) -> [f64; BLOCK] {
    // Few rows stand still, so one test of the whole block spares the rest a choice in each lane.
    let all_move = Period(periods.0.iter().fold(0, |flags, word| flags | word)).moves();
    let if_moving = |lane: usize, x: f64| if Period(periods.0[lane]).moves() { x } else { 0.0 };
    if scaled {
        let [anchor, base, rate] = [&times[0].0, &times[1].0, &times[2].0];
        let mut gone = by_lane!(l, |lane| (now - anchor[lane]) * rate[lane]);
        if !all_move {
            gone = by_lane!(l, |lane| if_moving(lane, gone[lane]));
        }
        by_lane!(l, |lane| round(base[lane] + gone[lane]))
    } else if all_move {
        by_lane!(l, |lane| now - times[0].0[lane])
    } else {
        by_lane!(l, |lane| if_moving(lane, now) - times[0].0[lane])
    }
}

/// Normal and scaled rows. Only finding the lap needs `f64`, and the rest is as for a one shot.
fn forwards<L: Lanes, const N: usize, const SCALED: bool>(
    l: L,
    span: Span<'_>,
    laps: Laps,
    now: f64,
    tile: &mut Tile<N>,
) {
    let (key, columns) = (span.key(), &span.source.rows.timetables);
    let words = columns.words.blocks(span.blocks()).chunks_exact(columns.words.width());
    let times = columns.times.blocks(span.blocks()).chunks_exact(if SCALED { 3 } else { 1 });
    let needs_lap = key.repeat == Repeat::Accumulate || key.has(Stage::Homing);
    l.enter(
        #[inline(always)]
        |l| {
            for ((words, times), block) in words.clone().zip(times.clone()).zip(0..N) {
                let period: [i32; BLOCK] = by_lane!(l, |lane| Period(words[0].0[lane]).ticks());
                let mut into_lap = elapsed_forwards(l, SCALED, &words[0], times, now);
                if laps != Laps::One {
                    let mut lap = endless_laps::<L, SCALED>(l, &into_lap, &period);
                    if let [_, _, last] = words {
                        let last = |lane: usize| f32::from_bits(last.0[lane].cast_unsigned());
                        lap = by_lane!(l, |lane| lap[lane].at_most(last(lane).into()));
                    }
                    into_lap =
                        by_lane!(l, |lane| into_lap[lane] - lap[lane] * f64::from(period[lane]));
                    if needs_lap {
                        let lap = by_lane!(l, |lane| short_lap(lap[lane]));
                        store_lanes(l, lap, &mut tile.lap[block]);
                    }
                    if key.repeat.turns_back() {
                        let odd = by_lane!(l, |lane| f32::from(is_odd(lap[lane])));
                        store_lanes(l, odd, &mut tile.odd[block]);
                    }
                }
                let duration = if let [_, duration, _] = words { duration.0 } else { period };
                let fractions = by_lane!(l, |lane| {
                    (into_lap[lane] as f32 / duration[lane] as f32).at_most(1.0).at_least(-WAITING)
                });
                store_lanes(l, fractions, &mut tile.fraction[block]);
            }
        },
    );
}

/// The lap that each of `elapsed` is in, if there is no last one.
#[inline(always)]
fn endless_laps<L: Lanes, const SCALED: bool>(
    l: L,
    elapsed: &[f64; BLOCK],
    period: &[i32; BLOCK],
) -> [f64; BLOCK] {
    // Dividing is most of the cost, and rows that loop together, as rays do, can share one division.
    // Below 2⁵¹ ticks its rounding is less than the half tick by which `lap_within` is safe.
    let first = period[l.first_lane(0)];
    if !SCALED && period[l.lanes()].iter().fold(0, |differing, &own| differing | own ^ first) == 0 {
        let inverse = 1.0 / f64::from(first);
        by_lane!(l, |lane| round((elapsed[lane] + 0.5) * inverse - 0.5).at_least(0.0))
    } else {
        by_lane!(l, |lane| lap_within(elapsed[lane], period[lane].into(), 0.0, f64::INFINITY))
    }
}

fn general<L: Lanes, const N: usize>(l: L, span: Span<'_>, now: f64, tile: &mut Tile<N>) {
    let columns = general_columns(span);
    l.enter(
        #[inline(always)]
        move |l| {
            // As one loop these are a chain too long for the processor to overlap with the next.
            for (lines, block) in columns.iter().zip(0..N) {
                let elapsed = by_lane!(l, |lane| timetable(lines, lane).elapsed(now));
                let laps = by_lane!(l, |lane| {
                    timetable(lines, lane).lap_of(timetable(lines, lane).after_delay(elapsed[lane]))
                });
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

/// If the rows are one shots, visits at most `most` blocks with their elapsed ticks and durations.
#[inline(always)]
pub(super) fn each_one_shot<L: Lanes>(
    l: L,
    span: Span<'_>,
    most: usize,
    now: f64,
    mut visit: impl FnMut(L, usize, [f32; BLOCK], [f32; BLOCK]),
) {
    if span.key().timing != Timing::OneShot {
        return;
    }
    let (columns, _) = span.source.rows.timetables.words.blocks(span.blocks()).as_chunks();
    let now = wrapped(now);
    l.enter(
        #[inline(always)]
        move |l| {
            for ([periods, starts], block) in columns.iter().zip(0..most) {
                let period = |lane: usize| Period(periods.0[lane]);
                let elapsed = by_lane!(l, |lane| period(lane).elapsed(now, starts.0[lane]) as f32);
                visit(l, block, elapsed, by_lane!(l, |lane| period(lane).ticks() as f32));
            }
        },
    );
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
    each_part!(l, span.count.min(N), |block, part| {
        let odd = if turns_back { l.load(&tile.odd[block], part) } else { l.splat(0.0) };
        l.store(one_minus(l, odd + odd), &mut headings[block], part);
    });
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| headings[block].0[lane] *= 1.0_f64.copysign(timetable.rate) as f32,
    );
}
