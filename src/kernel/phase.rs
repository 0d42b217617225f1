//! The phase stage: from the clock to a lap and a fraction of it.

use std::ops::Range;

use super::rows::{PACE_COLUMNS, pace_from, wrapped};
use super::{Rows, Tile, Timing};
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, Lanes, Line, array};
use crate::time::Repeat::{PingPong, PingPongSwapped};
use crate::time::{Phase, round};

/// Fills the tile with each row's phase. The fraction is negative for a row in its delay.
/// Brief rows have no laps, and leave those lines as they were.
pub(super) fn at_time<L: Lanes, const N: usize>(
    l: L,
    rows: &Rows,
    blocks: Range<usize>,
    now: f64,
    tile: &mut Tile<N>,
) {
    match rows.key.timing {
        Timing::Brief => {
            let (columns, now) = (rows.brief.blocks(blocks), wrapped(now));
            l.enter(
                #[inline(always)]
                |l| brief(l, columns, now, tile),
            );
        }
        Timing::Paced(_) => {
            let columns = rows.paced.blocks(blocks);
            l.enter(
                #[inline(always)]
                |l| paced(l, columns, now, tile),
            );
        }
    }
}

#[inline(always)]
fn brief<L: Lanes, const N: usize>(l: L, columns: &[Line<i32>], now: i32, tile: &mut Tile<N>) {
    for ([start, duration], line) in columns.as_chunks().0.iter().zip(&mut tile.fraction) {
        for part in 0..L::PARTS {
            let lanes = l.first_lane(part)..l.first_lane(part) + L::WIDTH;
            let elapsed = l.difference(now, &start.0[lanes.clone()]);
            let duration = l.convert(&duration.0[lanes]);
            l.store(l.min(elapsed / duration, l.splat(1.0)), line, part);
        }
    }
}

/// This is the scalar formula that stepping uses. The compiler puts it in `f64` lanes.
#[inline(always)]
fn paced<L: Lanes, const N: usize>(l: L, columns: &[Line<f64>], now: f64, tile: &mut Tile<N>) {
    for (lines, block) in columns.as_chunks::<PACE_COLUMNS>().0.iter().zip(0..N) {
        for lane in l.lanes() {
            let pace = pace_from(array(
                0.0,
                #[inline(always)]
                |column| lines[column].0[lane],
            ));
            put(tile, block, lane, pace.phase(pace.elapsed(now)));
        }
    }
}

#[inline(always)]
pub(super) fn put<const N: usize>(tile: &mut Tile<N>, block: usize, lane: usize, phase: Phase) {
    // Any more accumulated laps of the largest coordinates would overflow.
    const MOST_LAPS: f32 = 1e19;
    tile.fraction[block].0[lane] = phase.fraction;
    tile.lap[block].0[lane] = (phase.lap as f32).clamp(-MOST_LAPS, MOST_LAPS);
    let half = phase.lap * 0.5;
    tile.odd[block].0[lane] = ((half - round(half)) as f32 * 2.0).abs();
}

/// A fraction as the host sees it.
#[inline(always)]
pub(super) fn progress(fraction: f32) -> f32 {
    if fraction < 0.0 { Phase::WAITING } else { fraction }
}

pub(super) fn reflect_odd_laps<L: Lanes, const N: usize>(l: L, blocks: usize, tile: &mut Tile<N>) {
    l.enter(
        #[inline(always)]
        |l| {
            for (line, odd) in tile.fraction[..blocks].iter_mut().zip(&tile.odd) {
                for part in 0..L::PARTS {
                    let odd = l.load(odd, part);
                    l.store(odd + l.load(line, part) * one_minus(l, odd + odd), line, part);
                }
            }
        },
    );
}

/// 1 for each row that is heading towards its shape's end, and -1 for each heading back.
#[inline(always)]
pub(super) fn heading<L: Lanes, const N: usize>(
    l: L,
    rows: &Rows,
    first_block: usize,
    block: usize,
    tile: &Tile<N>,
) -> Line {
    let mut heading = Line([1.0; BLOCK]);
    if let Timing::Paced(repeat) = rows.key.timing {
        let lines = rows.paced.blocks(first_block + block..first_block + block + 1);
        for lane in l.lanes() {
            let forward = pace_from(array(
                0.0,
                #[inline(always)]
                |column| lines[column].0[lane],
            ))
            .faces_forward();
            let returning =
                matches!(repeat, PingPong | PingPongSwapped) && tile.odd[block].0[lane] > 0.5;
            heading.0[lane] = if forward == returning { -1.0 } else { 1.0 };
        }
    }
    heading
}
