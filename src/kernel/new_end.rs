//! A kernel that writes rows: giving tweens a new end with no jump.
//!
//! It samples the rows, moves their ends, samples them again, and stores the difference as the offset
//! that the [correction](super::correction) stage fades out. A wave swings across the curve as corrected, so
//! for rows with one that is done for the curve, and then for the curve with its wave on each side of the moment.
//! An effect does not depend on the ends, so it is left out.

use super::even::fit_even;
use super::key::Shape;
use super::prefetch::Prefetch;
use super::rows::Rows;
use super::scratch::{Readings, Scratch, Task, perform};
use super::section::Stage;
use super::source::Source;
use super::tables::Tables;
use super::tile::{Pose, Span, Wants, each_part, with_const};
use super::{phase, pose};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes, rigid, vector};
use crate::storage::Selection;
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// The most that an offset or a velocity adds, so that no series of calls can make one overflow.
pub(crate) const MAX_OFFSET: f32 = 1e27;

/// How the rows get their new ends.
pub(crate) enum NewEnd<'a> {
    /// Béziers all get this one, in lanes. Each is stretched evenly, and so keeps its bend.
    Point(&'a [f32]),
    /// This moves the end of one row, given that row's present value without any effect.
    ByRow(&'a mut dyn FnMut(&mut Rows, usize, &[f32])),
    /// The ends have been moved already, and the rows were at these values before: without their wave, and with it.
    MovedFrom([&'a [f32]; 2]),
}

/// The rows must have the correction stage, and `chosen` must be in rising order.
pub(crate) fn set_ends(
    engine: Engine,
    rows: &mut Rows,
    tables: &Tables,
    chosen: &[Selection],
    now: f64,
    end: NewEnd<'_>,
) {
    perform(engine, SetEnds { rows, tables, chosen, now, end });
}

struct SetEnds<'a, 'e> {
    rows: &'a mut Rows,
    tables: &'a Tables,
    chosen: &'a [Selection],
    now: f64,
    end: NewEnd<'e>,
}

impl Task for SetEnds<'_, '_> {
    fn run<L: Lanes, const N: usize>(mut self, l: L, scratch: &mut Scratch<N>) {
        let neighbours = self.chosen.chunk_by(|before, after| before.block + 1 == after.block);
        for chosen in neighbours.flat_map(|strip| strip.chunks(N)) {
            self.run_tile(l, chosen, scratch);
        }
    }
}

impl SetEnds<'_, '_> {
    fn span(&self, chosen: &[Selection]) -> Span<'_> {
        let source =
            Source::new(self.rows, self.tables, Prefetch::for_rows(self.chosen.len() * BLOCK));
        Span::whole(source, chosen[0].block as usize, chosen.len())
    }

    fn run_tile<L: Lanes, const N: usize>(
        &mut self,
        l: L,
        chosen: &[Selection],
        Scratch { tile, pose, readings, staging, .. }: &mut Scratch<N>,
    ) {
        let (key, count) = (self.rows.key, chosen.len());
        let (dims, blocks) = (usize::from(key.dims), self.span(chosen).blocks());
        let quantities =
            if key.has(Stage::Wave) { &[Wants::CURVE, Wants::WAVING][..] } else { &[Wants::CURVE] };
        // This task writes no readings, so it borrows their lines. `picked` is 1 in each lane that
        // is chosen, `gets_offset` is 1 in those of them that are to be corrected, and `fractions`
        // are from before the ease.
        let Readings { age: picked, distance: gets_offset, fraction: fractions, .. } = readings;
        for (line, rows) in picked.iter_mut().zip(chosen) {
            line.0 = [1.0; BLOCK];
            let others = Selection { lanes: !rows.lanes, ..*rows };
            others.rows().for_each(|row| line.0[row % BLOCK] = 0.0);
        }

        // First, where the rows are now. Those values wait in `staging`.
        let span = self.span(chosen);
        phase::at_time(l, span, self.now, tile);
        fractions[..count].copy_from_slice(&tile.fraction[..count]);
        pose::ease(l, span, tile, pose);
        for (index, &wants) in quantities.iter().enumerate() {
            pose::shape(l, span, wants, tile, pose);
            for (before, position) in staging.iter_mut().zip(&pose.position[..count]) {
                let before = &mut before.as_chunks_mut().0[index * dims..][..dims];
                for (axis, line) in before.iter_mut().enumerate() {
                    *line = match self.end {
                        NewEnd::MovedFrom(values) => [values[index][axis]; BLOCK],
                        _ => position[axis].0,
                    };
                }
            }
        }

        // Second, the new ends.
        match &mut self.end {
            NewEnd::Point(to) => stretch(l, self.rows, chosen, picked, to),
            NewEnd::ByRow(move_end) => {
                for row in chosen.iter().flat_map(|rows| rows.rows()) {
                    let position = &pose.position[row / BLOCK - blocks.start];
                    move_end(self.rows, row, &position.each_ref().map(|line| line.0[row % BLOCK]));
                }
            }
            NewEnd::MovedFrom(_) => {}
        }

        // Third, the moment of the new end is set to now and the old offsets are cleared. The next
        // ones then apply in full.
        let (correction, width) =
            (self.rows.layout.columns(Stage::Correction.into()), self.rows.stages.width());
        let (lines, has_laps) =
            (self.rows.stages.blocks_mut(blocks.clone()), key.timing.has_laps());
        each_part!(l, count.min(N), |block, part| {
            let (mask, zero) = (is_picked(l, &picked[block], part), l.splat(0.0));
            let (moment, offsets) = lines[block * width..][correction.clone()].split_at_mut(2);
            let lap = if has_laps { l.load(&tile.lap[block], part) } else { zero };
            store_where(l, mask, lap, &mut moment[0], part);
            store_where(
                l,
                mask,
                l.max(l.load(&fractions[block], part), zero),
                &mut moment[1],
                part,
            );
            for line in offsets.iter_mut() {
                store_where(l, mask, zero, line, part);
            }
            if let (true, [.., residue]) = (has_laps, offsets) {
                store_where(l, mask, l.load(&tile.lap_residue[block], part), residue, part);
            }
            l.store(l.splat(1.0), &mut pose.correction[block], part);
            // At the end of a lap there is no time left for an offset to fade in, so it stays 0.
            let has_time = l.lt(l.load(&fractions[block], part), l.splat(1.0));
            l.store(
                l.select(has_time, l.load(&picked[block], part), zero),
                &mut gets_offset[block],
                part,
            );
        });
        // Last, each offset is what takes the rows back to where they were.
        for offset in 0..2 * quantities.len() - 1 {
            // The third offset is the wave's before the moment.
            if offset == 2 {
                pose.correction[..count].fill(CacheLine([-1.0; BLOCK]));
            }
            let index = offset.min(1);
            pose::shape(l, self.span(chosen), quantities[index], tile, pose);
            let offsets = &mut self.rows.stages.blocks_mut(blocks.clone())
                [correction.start + 2 + offset * dims..];
            let rotates = matches!(key.shape, Shape::Rigid(_));
            with_const!(D = dims, [1, 2, 3, 4; 10], each_part!(l, count.min(N), |block, part| {
                let before = &staging[block][index * D * BLOCK..][..D * BLOCK];
                let offset = gap::<L, N, D>(l, before, pose, rotates, block, part);
                for (line, offset) in offsets[block * width..][..D].iter_mut().zip(offset) {
                    store_where(l, is_picked(l, &gets_offset[block], part), offset, line, part);
                }
            }));
        }
    }
}

#[inline(always)]
fn is_picked<L: Lanes>(l: L, picked: &CacheLine, part: usize) -> L::Mask {
    l.lt(l.splat(0.0), l.load(picked, part))
}

#[inline(always)]
fn store_where<L: Lanes>(l: L, mask: L::Mask, x: L::F, line: &mut CacheLine, part: usize) {
    l.store(l.select(mask, x, l.load(line, part)), line, part);
}

/// The offset that takes the pose's positions back to `before`, which is a line for each coordinate.
#[inline(always)]
fn gap<L: Lanes, const N: usize, const D: usize>(
    l: L,
    before: &[f32],
    pose: &Pose<N>,
    rotates: bool,
    block: usize,
    part: usize,
) -> [L::F; D] {
    let after = vector::load::<L, D>(l, &pose.position[block], part);
    let mut gap = after;
    for (axis, gap) in gap.iter_mut().enumerate() {
        *gap = l.read(&before[axis * BLOCK + l.first_lane(part)..][..L::WIDTH]);
    }
    if (D == MAX_DIMS || D == MAX_COORDINATES) && rotates {
        gap = rigid::aligned(l, gap, rigid::rotation(after));
    }
    for (gap, after) in gap.iter_mut().zip(after) {
        *gap = clamp(l, *gap - after, l.splat(-MAX_OFFSET), l.splat(MAX_OFFSET));
    }
    gap
}

/// Moves the ends of the `picked` Béziers to `to`, by adding a straight-line motion to each.
fn stretch<L: Lanes>(
    l: L,
    rows: &mut Rows,
    chosen: &[Selection],
    picked: &[CacheLine],
    to: &[f32],
) {
    let (dims, width, first) = (to.len(), rows.shape.width(), chosen[0].block as usize);
    let degree = rows.key.shape.points() - 1;
    let lines = rows.shape.blocks_mut(first..first + chosen.len());
    each_part!(l, chosen.len(), |block, part| {
        let (lines, mask) =
            (&mut lines[block * width..][..width], is_picked(l, &picked[block], part));
        for (axis, &to) in to.iter().enumerate() {
            let share = (l.splat(to) - l.load(&lines[dims + axis], part)) * (1.0 / degree as f32);
            store_where(l, mask, l.splat(to), &mut lines[dims + axis], part);
            for leg in 2..degree + 1 {
                let line = &mut lines[leg * dims + axis];
                store_where(l, mask, l.load(line, part) + share, line, part);
            }
        }
    });
    if rows.key.has(Stage::Even) {
        for row in chosen.iter().flat_map(|rows| rows.rows()) {
            let mut columns = [0.0; 4 * MAX_DIMS];
            columns.iter_mut().zip(rows.shape.row(row)).for_each(|(to, from)| *to = from);
            rows.set_section(row, Stage::Even, &fit_even(&columns, dims, degree));
        }
    }
}
