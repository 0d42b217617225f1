//! The pipeline that turns rows and a clock time into output.
//!
//! ```text
//! clock -> phase -> ease -> shape -> output
//! ```
//!
//! Rows go through it a tile at a time. Each stage picks its loop once per tile and leaves its
//! result in the first-level cache, so the code grows with the sum of the stages' variants and
//! not with their product.

mod bezier;
mod key;
mod output;
mod path;
mod phase;
mod pose;
mod query;
mod rows;
pub(crate) mod swarm;
mod tile;

use std::ops::Range;

pub(crate) use bezier::{bezier_columns, end_point, move_ends};
pub(crate) use key::{Extra, ExtraColumns, Extras, Key, Shape, Timing};
pub(crate) use output::{Output, Outputs, Sink, Target};
pub(crate) use path::sample_distances;
use pose::Wants;
pub(crate) use query::{Filter, Region, search};
pub(crate) use rows::{Rows, Tables};
use tile::{Pose, Span, Tile};

use crate::ease::{Ease, formula};
use crate::geometry::Route;
use crate::lanes::{BLOCK, Engine, Job, Lanes, Scalar};
use crate::time::Phase;
use crate::time::Repeat::{PingPong, PingPongSwapped};
use crate::value::MAX_DIMS;

/// Blocks in a tile.
const TILE: usize = 16;

/// Working memory, made once for many calls.
pub(crate) struct Scratch {
    tile: Tile<TILE>,
    /// Cleared on first use, which plain tweens never come to.
    pose: Option<Pose<TILE>>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    staging: [f32; TILE * BLOCK * MAX_DIMS],
}

impl Scratch {
    #[inline(always)]
    pub fn new() -> Self {
        Self { tile: Tile::new(), pose: None, staging: [0.0; TILE * BLOCK * MAX_DIMS] }
    }
}

/// Rows, their tags, and the tables that they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub rows: &'a Rows,
    pub tags: &'a [u64],
    pub tables: &'a Tables,
}

impl<'a> Source<'a> {
    pub fn ease(self, row: usize) -> Ease {
        let mut parameters = [0.0; 4];
        parameters.iter_mut().zip(self.rows.ease.row(row)).for_each(|(to, from)| *to = from);
        let table =
            self.rows.ease_table(row).and_then(|number| self.tables.eases.get(number)).cloned();
        Ease { kind: self.rows.key.ease, parameters, table }
    }

    pub fn route(self, row: usize) -> Option<&'a Route> {
        Some(self.tables.routes.get(self.rows.route(row)?)?)
    }

    /// Cuts `rows`, which start at a block, into tiles, and gives the rows in each.
    #[inline]
    fn spans(self, rows: Range<usize>) -> impl Iterator<Item = (Span<'a>, usize)> {
        rows.clone().step_by(TILE * BLOCK).map(move |first| {
            let count = (rows.end - first).min(TILE * BLOCK);
            (Span { source: self, first: first / BLOCK, count: count.div_ceil(BLOCK) }, count)
        })
    }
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
        let Self { source, range, now, scratch: Scratch { tile, pose, staging }, outputs } = self;
        let wants = Wants::of(|output| outputs.wants(output));
        for (span, rows) in source.spans(range) {
            outputs.copy(
                Output::Tags,
                rows,
                bytemuck::cast_slice(&source.tags[span.first * BLOCK..]),
            );
            phase::at_time(l, span, now, tile);
            outputs.fill(Output::Progress, rows, staging, |out| {
                phase::progress(l, span, now, tile, out)
            });
            if wants.direction || wants.position && !span.key().is_plain() {
                let pose = pose.get_or_insert_with(Pose::new);
                pose::find(l, span, wants, tile, pose);
                pose::write(l, pose, span.dims(), rows, staging, outputs);
            } else {
                outputs.fill(Output::Values, rows, staging, |out| {
                    ease(l, span, tile);
                    bezier::packed_values(l, span, tile, out);
                });
            }
            outputs.advance(rows);
        }
    }
}

/// The ease stage, with the reflections that ping-pong puts before or after it.
fn ease<L: Lanes, const N: usize>(l: L, span: Span<'_>, tile: &mut Tile<N>) {
    let Source { rows, tables, .. } = span.source;
    if rows.key.timing == Timing::Paced(PingPong) {
        phase::reflect_odd_laps(l, span.count, tile);
    }
    let table = |number| tables.eases.get(number).map(|table| &**table);
    let fractions = &mut tile.fraction[..span.count];
    formula::apply(l, rows.key.ease, rows.ease.blocks(span.blocks()), table, fractions);
    if rows.key.timing == Timing::Paced(PingPongSwapped) {
        phase::reflect_odd_laps(l, span.count, tile);
    }
}

/// What to read from one row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Output(Output),
    /// The value without any wave.
    Carrier,
    /// How far along its shape the ease has taken it.
    Way,
    /// A Bézier's own parameter there.
    Parameter,
}

impl Quantity {
    pub const VALUE: Self = Self::Output(Output::Values);
}

/// One row at `phase`, through the same stages and so with the same bits as [`sample`].
pub(crate) fn sample_row(
    source: Source<'_>,
    row: usize,
    phase: Phase,
    quantity: Quantity,
) -> [f32; MAX_DIMS] {
    let (l, lane, span) =
        (Scalar::of_row(row), row % BLOCK, Span { source, first: row / BLOCK, count: 1 });
    let mut tile = Tile::<1>::new();
    phase::put(&mut tile, 0, lane, phase);
    match quantity {
        Quantity::VALUE if span.key().is_plain() => {
            let mut out = [0.0; BLOCK * MAX_DIMS];
            ease(l, span, &mut tile);
            bezier::packed_values(l, span, &tile, &mut out);
            std::array::from_fn(|axis| out[lane * span.dims() + axis])
        }
        Quantity::Output(_) | Quantity::Carrier => {
            let output =
                if let Quantity::Output(output) = quantity { output } else { Output::Values };
            let wants =
                Wants { wave: quantity != Quantity::Carrier, ..Wants::of(|other| other == output) };
            let mut pose = Pose::new();
            pose::find(l, span, wants, &mut tile, &mut pose);
            pose::read(&pose, lane, output)
        }
        Quantity::Way | Quantity::Parameter => {
            ease(l, span, &mut tile);
            if quantity == Quantity::Way || !span.key().has(Extra::Even) {
                return [tile.fraction[0].0[lane]; MAX_DIMS];
            }
            let mut pose = Pose::new();
            swarm::even_out(l, span, &tile, &mut pose);
            [pose.parameter[0].0[lane]; MAX_DIMS]
        }
    }
}
