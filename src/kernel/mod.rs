//! The pipeline that turns rows and a clock time into output.
//!
//! ```text
//! clock -> phase -> ease -> shape -> smoothing -> output
//! ```
//!
//! Rows go through it a tile at a time. Each stage picks its loop once per tile and leaves its
//! result in the first-level cache, so the code grows with the sum of the stages' variants and
//! not with their product.

mod bezier;
mod ease;
mod key;
mod output;
mod path;
mod phase;
mod pose;
mod query;
mod rigid;
mod row;
mod rows;
mod scratch;
mod smooth;
pub(crate) mod swarm;
mod tile;

use std::ops::Range;

pub(crate) use bezier::{bezier_columns, end_point, move_ends};
use bytemuck::cast_slice;
use ease::ease;
pub(crate) use key::{Extra, ExtraColumns, Extras, Key, Shape, Timing};
pub(crate) use output::{Output, Outputs, Sink, Target};
pub(crate) use path::sample_distances;
use pose::Wants;
pub(crate) use query::{Filter, Region, search};
pub(crate) use rigid::rigid_columns;
pub(crate) use row::{Quantity, sample_row, shown_row, spring_velocity};
pub(crate) use rows::{Rows, Tables};
pub(crate) use scratch::Scratch;
pub(crate) use smooth::{Shown, advance};
use tile::{Span, Tile};

use crate::Handle;
use crate::ease::Ease;
use crate::geometry::Route;
use crate::lanes::{BLOCK, Engine, Job, Lanes};
use crate::time::SampleTime;

/// Blocks in a tile.
const TILE: usize = 32;

/// Rows, their tags and handles, and the tables that they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub rows: &'a Rows,
    pub tags: &'a [u64],
    pub handles: &'a [Handle],
    pub tables: &'a Tables,
}

impl<'a> Source<'a> {
    pub fn ease(self, row: usize) -> Ease {
        let mut parameters = [0.0; 4];
        parameters.iter_mut().zip(self.rows.ease.row(row)).for_each(|(to, from)| *to = from);
        let table = self
            .rows
            .ease_table(row)
            .and_then(|number| self.tables.eases.shared.get(number))
            .cloned();
        Ease { kind: self.rows.key.ease, parameters, table }
    }

    pub fn route(self, row: usize) -> Option<&'a Route> {
        Some(self.tables.routes.get(self.rows.route(row)?)?)
    }

    /// Cuts `rows`, which start at a block, into tiles, and gives the rows in each.
    #[inline]
    fn spans(self, rows: Range<usize>) -> impl Iterator<Item = (Span<'a>, usize)> {
        let Range { mut start, end } = rows;
        std::iter::from_fn(move || {
            let (first, count) = (start / BLOCK, end.saturating_sub(start).min(TILE * BLOCK));
            start += count;
            (count > 0)
                .then_some((Span { source: self, first, count: count.div_ceil(BLOCK) }, count))
        })
    }
}

/// Runs of rows, each of which starts at a block.
type Runs<'a, 's> = &'a mut dyn Iterator<Item = (Source<'s>, Range<usize>)>;

/// Writes each of `runs` in turn, as it is at `when`.
pub(crate) fn sample(
    engine: Engine,
    runs: Runs<'_, '_>,
    when: SampleTime,
    outputs: &mut Outputs<'_>,
) {
    Scratch::with(|scratch| engine.run(Sampling { runs, when, scratch, outputs }));
}

struct Sampling<'a, 's, 'o> {
    runs: Runs<'a, 's>,
    when: SampleTime,
    scratch: &'a mut Scratch,
    outputs: &'a mut Outputs<'o>,
}

impl Job for Sampling<'_, '_, '_> {
    fn run<L: Lanes>(self, l: L) {
        let Self { runs, when, scratch, outputs } = self;
        let wants = Wants::of(|output| outputs.wants(output));
        let (tile, pose, staging) = scratch.parts();
        for (source, range) in runs {
            let posed = wants.direction || wants.position && !source.rows.key.is_plain();
            for (span, rows) in source.spans(range) {
                let first = span.first * BLOCK;
                if outputs.wants(Output::Tags) {
                    outputs.copy(Output::Tags, rows, cast_slice(&source.tags[first..]));
                }
                if outputs.wants(Output::Handles) {
                    outputs.copy(Output::Handles, rows, cast_slice(&source.handles[first..]));
                }
                phase::at_time(l, span, when.time, tile);
                outputs.fill(Output::Fractions, rows, staging, |out| {
                    phase::fractions(l, span, when.time, tile, out)
                });
                if posed {
                    pose::show(l, span, when, wants, tile, pose);
                    pose::write(l, pose, span.dims(), rows, staging, outputs);
                } else {
                    outputs.fill(Output::Values, rows, staging, |out| {
                        plain_values(l, span, tile, out)
                    });
                }
                outputs.advance(rows);
            }
        }
    }
}

/// From the phases of plain rows straight to their packed values, in whole blocks.
#[inline]
fn plain_values<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    out: &mut [f32],
) {
    ease(l, span, tile, &mut []);
    if span.key().shape == Shape::Track {
        let lines = &tile.fraction[..span.count];
        out.as_chunks_mut().0.iter_mut().zip(lines).for_each(|(out, line)| *out = line.0);
    } else {
        bezier::packed_values(l, span, tile, out);
    }
}
