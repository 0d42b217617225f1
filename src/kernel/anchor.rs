//! Looking up each row's anchor, and the stage that stretches a Bézier to end on it.

use super::even;
use super::rows::Rows;
use super::section::Stage;
use super::tables::Tables;
use super::tile::{Pose, Rates, Span, Tile, Vectors, Wants, each_part};
use crate::lanes::{CacheLine, Lanes, common_bits};

/// The three coordinates of each row's anchor, and then the line [`IS_THERE`].
pub(super) type Points<const N: usize> = Vectors<N>;
/// 1 unless the anchor has been removed, and then 0.
#[cfg(feature = "shots")]
pub(super) const IS_THERE: usize = 3;

pub(super) fn look_up<L: Lanes, const N: usize>(l: L, span: Span<'_>, out: &mut Points<N>) {
    let (numbers, anchors) = (span.section(Stage::Anchor), &span.source.tables.anchors);
    let find = |number| {
        let (at, is_there) = anchors.by_number(number, span.source.back);
        [at.x, at.y, at.z, f32::from(is_there)]
    };
    l.enter(
        #[inline(always)]
        |l| {
            let mut latest = (u32::MAX, [0.0; 4]);
            for (block, lines) in out[..span.count].iter_mut().enumerate() {
                let numbers = numbers.line(block);
                let Some(number) = common_bits(l, numbers) else {
                    for lane in l.lanes() {
                        let point = find(numbers.0[lane].to_bits());
                        lines.iter_mut().zip(point).for_each(|(line, x)| line.0[lane] = x);
                    }
                    continue;
                };
                if number != latest.0 {
                    latest = (number, find(number));
                }
                for (line, x) in lines.iter_mut().zip(latest.1) {
                    for part in 0..L::PARTS {
                        l.store(l.splat(x), line, part);
                    }
                }
            }
        },
    );
}

/// Adds the straight-line motion that takes each Bézier's end to its anchor, so that it keeps its bend.
pub(super) fn stretch<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    Pose { position, direction, anchor: anchors, parameter, .. }: &mut Pose<N>,
) {
    look_up(l, span, anchors);
    let (key, dims, shape) = (span.key(), span.dims(), &span.source.rows.shape);
    let (ends, width) = (&shape.blocks(span.blocks())[dims..], shape.width());
    let parameters = if key.has(Stage::Even) { &*parameter } else { &tile.fraction };
    let per_leg = 1.0 / (key.shape.points() - 1) as f32;
    each_part!(l, span.count.min(N), |block, part| {
        let u = l.load(&parameters[block], part);
        for (axis, end) in ends[block * width..][..dims].iter().enumerate() {
            let (end, anchor) = (l.load(end, part), l.load(&anchors[block][axis], part));
            if wants.position {
                // In this order, it ends exactly on the anchor.
                let line = &mut position[block][axis];
                l.store((l.load(line, part) - end * u) + anchor * u, line, part);
            }
            if wants.direction {
                let line = &mut direction[block][axis];
                l.store(l.load(line, part) + (anchor - end) * per_leg, line, part);
            }
        }
    });
}

/// The derivative of [`stretch`], which must have run. An anchor is taken to move as it did in the latest step.
pub(super) fn add_rates<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
    rates: &mut Rates<N>,
) {
    let (dims, shape) = (span.dims(), &span.source.rows.shape);
    let (ends, width) = (&shape.blocks(span.blocks())[dims..], shape.width());
    let (numbers, anchors) = (span.section(Stage::Anchor), &span.source.tables.anchors);
    let per_leg = 1.0 / (span.key().shape.points() - 1) as f32;
    each_part!(l, span.count.min(N), |block, part| {
        let mut glides = [CacheLine::default(); 3];
        for lane in l.first_lane(part)..l.first_lane(part) + L::WIDTH {
            let velocity = anchors.velocity(numbers.line(block).0[lane].to_bits()).to_array();
            glides.iter_mut().zip(velocity).for_each(|(line, x)| line.0[lane] = x);
        }
        let (u, rate) = even::parameter_and_rate(l, span, (tile, pose, rates), block, part);
        for (axis, end) in ends[block * width..][..dims].iter().enumerate() {
            let gap = l.load(&pose.anchor[block][axis], part) - l.load(end, part);
            let glide = l.load(&glides[axis], part);
            for (line, more) in [
                (&mut pose.velocity[block][axis], gap * rate + glide * u),
                (&mut rates.tangent[block][axis], gap * per_leg),
                (&mut rates.swerve[block][axis], glide * per_leg),
            ] {
                l.store(l.load(line, part) + more, line, part);
            }
        }
    });
}

/// Writes what [`stretch`] adds at present into a row's own shape, so that it can do without its anchor.
pub(crate) fn fix_end(rows: &mut Rows, tables: &Tables, row: usize) {
    let Some(number) = rows.anchor(row) else { return };
    let (dims, degree) = (usize::from(rows.key.dims), rows.key.shape.points() - 1);
    for (axis, to) in
        tables.anchors.by_number(number, 0.0).0.to_array().into_iter().enumerate().take(dims)
    {
        let share = (to - rows.shape.get::<1>(row, dims + axis)[0]) / degree as f32;
        rows.shape.set_from(row, dims + axis, [to]);
        for column in (2..=degree).map(|leg| leg * dims + axis) {
            rows.shape.set_from(row, column, rows.shape.get::<1>(row, column).map(|x| x + share));
        }
    }
}
