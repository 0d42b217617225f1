//! The pipeline that turns rows and a clock time into output.
//!
//! ```text
//! clock -> phase -> ease -> shape -> output
//! ```
//!
//! Rows go through it a tile at a time. Each stage picks its loop once per tile and leaves its
//! result in the first-level cache, so the code grows with the sum of the stages' variants and
//! not with their product.

mod output;
mod phase;
mod rows;
mod shape;

use std::ops::Range;

pub(crate) use output::{Output, Outputs, Sink, Target};
pub(crate) use rows::{Key, Rows, Shape, Tables, Timing};
pub(crate) use shape::{bezier_columns, end_point, move_ends};

use crate::ease::formula;
use crate::lanes::{BLOCK, Engine, Job, Lanes, Line, Scalar};
use crate::time::Phase;
use crate::time::Repeat::{PingPong, PingPongSwapped};
use crate::value::MAX_DIMS;

/// Blocks in a tile.
const TILE: usize = 16;

/// What the stages hand each other, for `N` blocks.
struct Tile<const N: usize> {
    /// The fraction of the lap; after the ease stage, of the way.
    fraction: [Line; N],
    lap: [Line; N],
    /// 1 on odd laps and 0 on even ones.
    odd: [Line; N],
}

impl<const N: usize> Tile<N> {
    #[inline(always)]
    fn new() -> Self {
        let blank = [Line::default(); N];
        Self { fraction: blank, lap: blank, odd: blank }
    }
}

/// Working memory for [`sample`], made once for many calls.
pub(crate) struct Scratch {
    tile: Tile<TILE>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    staging: [f32; TILE * BLOCK * MAX_DIMS],
}

impl Scratch {
    #[inline]
    pub fn new() -> Self {
        Self { tile: Tile::new(), staging: [0.0; TILE * BLOCK * MAX_DIMS] }
    }
}

/// Rows, their tags, and the tables that they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub rows: &'a Rows,
    pub tags: &'a [u64],
    pub tables: &'a Tables,
}

/// Writes `range`, which starts at a block, as it is at the clock time `now`.
pub(crate) fn sample(
    engine: Engine,
    source: Source<'_>,
    range: Range<usize>,
    now: f64,
    scratch: &mut Scratch,
    outputs: &mut Outputs<'_>,
) {
    engine.run(Sampling { source, range, now, scratch, outputs });
}

struct Sampling<'a, 'b> {
    source: Source<'a>,
    range: Range<usize>,
    now: f64,
    scratch: &'a mut Scratch,
    outputs: &'a mut Outputs<'b>,
}

impl Job for Sampling<'_, '_> {
    fn run<L: Lanes>(self, l: L) {
        let Self { source, range, now, scratch: Scratch { tile, staging }, outputs } = self;
        for first in range.clone().step_by(TILE * BLOCK) {
            let count = (range.end - first).min(TILE * BLOCK);
            let blocks = first / BLOCK..(first + count).div_ceil(BLOCK);
            outputs.copy(Output::Tags, count, bytemuck::cast_slice(&source.tags[first..]));
            phase::at_time(l, source.rows, blocks.clone(), now, tile);
            outputs.fill(Output::Progress, count, staging, |out| {
                for (rows, line) in out.chunks_mut(BLOCK).zip(&tile.fraction[..blocks.len()]) {
                    rows.iter_mut()
                        .zip(line.0)
                        .for_each(|(row, fraction)| *row = phase::progress(fraction));
                }
            });
            if outputs.wants(Output::Values) || outputs.wants(Output::Directions) {
                ease(l, source, blocks.clone(), tile);
            }
            outputs.fill(Output::Values, count, staging, |out| {
                shape::values(l, source.rows, blocks.clone(), tile, out)
            });
            outputs.fill(Output::Directions, count, staging, |out| {
                shape::directions(l, source.rows, blocks.clone(), tile, out)
            });
            outputs.advance(count);
        }
    }
}

/// The ease stage, with the reflections that ping-pong puts before or after it.
fn ease<L: Lanes, const N: usize>(
    l: L,
    source: Source<'_>,
    blocks: Range<usize>,
    tile: &mut Tile<N>,
) {
    let (Source { rows, tables, .. }, count) = (source, blocks.len());
    if rows.key.timing == Timing::Paced(PingPong) {
        phase::reflect_odd_laps(l, count, tile);
    }
    let table = |number| tables.eases.get(number).map(|table| &**table);
    formula::apply(l, rows.key.ease, rows.ease.blocks(blocks), table, &mut tile.fraction[..count]);
    if rows.key.timing == Timing::Paced(PingPongSwapped) {
        phase::reflect_odd_laps(l, count, tile);
    }
}

/// What to read from one row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Value,
    Direction,
    /// How far along its shape the ease has taken it.
    Way,
}

/// One row at `phase`, through the same stages and so with the same bits as [`sample`].
pub(crate) fn sample_row(
    source: Source<'_>,
    row: usize,
    phase: Phase,
    quantity: Quantity,
) -> [f32; MAX_DIMS] {
    let (l, blocks) = (Scalar::of_row(row), row / BLOCK..row / BLOCK + 1);
    let mut tile = Tile::<1>::new();
    phase::put(&mut tile, 0, row % BLOCK, phase);
    ease(l, source, blocks.clone(), &mut tile);
    let mut out = [0.0; BLOCK * MAX_DIMS];
    match quantity {
        Quantity::Way => return [tile.fraction[0].0[row % BLOCK]; MAX_DIMS],
        Quantity::Value => shape::values(l, source.rows, blocks, &tile, &mut out),
        Quantity::Direction => shape::directions(l, source.rows, blocks, &tile, &mut out),
    }
    let first = row % BLOCK * usize::from(source.rows.key.dims);
    std::array::from_fn(|axis| out[first + axis])
}
