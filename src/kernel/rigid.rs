//! The shape stage of rotations and transforms, and their output.
//!
//! The columns are the start, the end and, for a slerp, the numbers of the [arc](rigid::arc) between
//! them. The sign of the end's quaternion says which way round to go.

use super::key::Shape;
use super::phase;
use super::tile::{Pose, Span, Tile, Values, each_part, with_const};
use crate::Blend;
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, rigid, vector};
use crate::time::Repeat;
use crate::value::{MAX_COORDINATES, Value, coordinates, dims, rotation_mut};

/// The columns of a blend from `from` to `to`, of which the shape uses the first few.
#[inline]
pub(crate) fn rigid_columns<V: Value>(mut from: V, mut to: V) -> [f32; 2 * MAX_COORDINATES + 3] {
    let mut columns = [0.0; 2 * MAX_COORDINATES + 3];
    let (ends, rest) = columns.split_at_mut(2 * dims::<V>());
    ends.copy_from_slice(coordinates(&[from, to]));
    if let (Some(a), Some(b)) = (rotation_mut(&mut from), rotation_mut(&mut to)) {
        rest[..3].copy_from_slice(&rigid::arc(Scalar::ALL, *a, *b));
    }
    columns
}

/// The values at the tile's fractions of the way.
pub(super) fn values<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    kind: Blend,
    tile: &Tile<N>,
    out: &mut Values<N>,
) {
    let accumulates = span.key().repeat == Repeat::Accumulate;
    let columns = span.source.rows.shape.blocks(span.blocks());
    let width = Shape::Rigid(kind).columns(span.dims());
    with_const!(
        D = span.dims(),
        [4; 10],
        each_part!(l, span.count.min(N), |block, part| {
            let (lines, zero) = (&columns[block * width..][..width], l.splat(0.0));
            let (ends, arc) = lines.split_at(2 * D);
            let ends = [vector::load::<L, D>(l, ends, part), vector::load(l, &ends[D..], part)];
            let arc = if kind == Blend::Slerp { vector::load(l, arc, part) } else { [zero; 3] };
            let mut laps = [zero; 2];
            if accumulates {
                let [lap, residue] =
                    [l.load(&tile.lap[block], part), l.load(&tile.lap_residue[block], part)];
                laps = [lap, part_turn(l, lap, arc[0]) + part_turn(l, residue, arc[0])];
            }
            let value = rigid::blend(l, kind, ends, arc, l.load(&tile.fraction[block], part), laps);
            vector::store(l, value, &mut out[block], part);
        })
    );
}

/// `laps` times the `turns` in each, less any whole turns. After a day an `f32` product would be degrees off, and
/// in `f64` it is exact.
#[inline(always)]
fn part_turn<L: Lanes>(l: L, laps: L::F, turns: L::F) -> L::F {
    let all = l.widen(laps) * l.widen(turns);
    clamp(l, l.narrow(all - phase::round(l, all)), l.splat(-1.0), l.splat(1.0))
}

/// Brings the rotations back to unit length, after offsets were added to them.
pub(super) fn normalize<L: Lanes, const N: usize>(l: L, span: Span<'_>, pose: &mut Pose<N>) {
    let first = rigid::rotation_axis(span.dims());
    each_part!(l, span.count, |block, part| {
        let lines = &mut pose.position[block][first..];
        vector::store(l, rigid::unit(l, vector::load(l, lines, part)), lines, part);
    });
}

/// Writes whole blocks of transforms as packed rows, of ten numbers or of a matrix's sixteen.
pub(super) fn pack<L: Lanes, const WIDTH: usize>(
    l: L,
    transforms: &[[CacheLine; MAX_COORDINATES]],
    out: &mut [f32],
) {
    let (out, _) = out.as_chunks_mut::<WIDTH>();
    each_part!(l, transforms.len(), |block, part| {
        let rows = &mut out[block * BLOCK + l.first_lane(part)..][..L::WIDTH];
        let t = vector::load::<L, MAX_COORDINATES>(l, &transforms[block], part);
        if WIDTH == MAX_COORDINATES {
            put(l, [t[0], t[1], t[2], t[3]], rows, 0);
            put(l, [t[4], t[5], t[6], t[7]], rows, 4);
            put(l, [t[6], t[7], t[8], t[9]], rows, 6);
        } else {
            let [x, y, z, w] = rigid::matrix(l, t);
            put(l, x, rows, 0);
            put(l, y, rows, 4);
            put(l, z, rows, 8);
            put(l, w, rows, 12);
        }
    });
}

/// Writes four numbers of each lane's row, from number `first`.
#[inline(always)]
fn put<L: Lanes, const WIDTH: usize>(
    l: L,
    columns: [L::F; 4],
    rows: &mut [[f32; WIDTH]],
    first: usize,
) {
    let mut fours = [[0.0; 4]; BLOCK];
    l.interleave(columns, fours[..L::WIDTH].as_flattened_mut());
    for (row, four) in rows.iter_mut().zip(&fours) {
        row[first..first + 4].copy_from_slice(four);
    }
}
