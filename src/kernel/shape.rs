//! The shape stage: from a fraction of the way to a value or a direction.
//!
//! A Bézier's columns are its start, its end, the first leg of its control polygon and, for a
//! cubic, the last leg.

use std::ops::Range;

use super::{Rows, Shape, Tile, Timing, phase};
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, Lanes, Line, array};
use crate::time::{Phase, Repeat};
use crate::value::{MAX_DIMS, Value, coordinates, coordinates_mut, dims};

/// Calls `$stage::<_, N, POINTS, DIMS>` for the rows' shape and value type.
macro_rules! specialise {
    ($stage:ident($l:ident, $rows:ident, $($argument:ident),*)) => {
        match $rows.key.dims {
            1 => specialise!($stage, 1, $l, $rows, $($argument),*),
            2 => specialise!($stage, 2, $l, $rows, $($argument),*),
            3 => specialise!($stage, 3, $l, $rows, $($argument),*),
            _ => specialise!($stage, 4, $l, $rows, $($argument),*),
        }
    };
    ($stage:ident, $dims:literal, $l:ident, $rows:ident, $($argument:ident),*) => {
        match $rows.key.shape {
            Shape::Line => $l.enter(#[inline(always)] |l| $stage::<L, N, 2, $dims>(l, $rows, $($argument),*)),
            Shape::Quadratic => $l.enter(#[inline(always)] |l| $stage::<L, N, 3, $dims>(l, $rows, $($argument),*)),
            Shape::Cubic => $l.enter(#[inline(always)] |l| $stage::<L, N, 4, $dims>(l, $rows, $($argument),*)),
        }
    };
}

/// Writes packed values, whole blocks of them, to `out`.
pub(super) fn values<L: Lanes, const N: usize>(
    l: L,
    rows: &Rows,
    blocks: Range<usize>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let blocks = &blocks;
    specialise!(bezier_values(l, rows, blocks, tile, out));
}

/// Writes packed unit directions, whole blocks of them, to `out`.
pub(super) fn directions<L: Lanes, const N: usize>(
    l: L,
    rows: &Rows,
    blocks: Range<usize>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let blocks = &blocks;
    specialise!(bezier_directions(l, rows, blocks, tile, out));
}

/// One coordinate of each of a block's `P` vectors.
#[inline(always)]
fn control<L: Lanes, const P: usize, const D: usize>(
    l: L,
    lines: &[Line],
    axis: usize,
    part: usize,
) -> [L::F; P] {
    array(
        l.splat(0.0),
        #[inline(always)]
        |point| l.load(&lines[point * D + axis], part),
    )
}

/// Adds multiples of the chord and the legs to the nearer end. Unlike the usual forms, that is
/// exact at both ends and holds still in a coordinate that does not change.
#[inline(always)]
fn bezier_values<L: Lanes, const N: usize, const P: usize, const D: usize>(
    l: L,
    rows: &Rows,
    blocks: &Range<usize>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let accumulates = rows.key.timing == Timing::Paced(Repeat::Accumulate);
    let columns = rows.shape.blocks(blocks.clone()).chunks_exact(P * D);
    for ((lines, out), block) in columns.zip(out.chunks_exact_mut(BLOCK * D)).zip(0..N) {
        for part in 0..L::PARTS {
            let u = l.load(&tile.fraction[block], part);
            let v = one_minus(l, u);
            let early = l.lt(u, v);
            let (chord, legs) = match P {
                2 => (u, [u, u]),
                3 => (u * u, [(u + u) * v, u]),
                _ => {
                    let bulge = u * v * 3.0;
                    (u * u * (v + v + 1.0), [bulge * v, bulge * u])
                }
            };
            let mut across = l.select(early, chord, chord - 1.0);
            if accumulates {
                across = across + l.load(&tile.lap[block], part);
            }
            let value: [L::F; D] = array(
                l.splat(0.0),
                #[inline(always)]
                |axis| {
                    let p = control::<L, P, D>(l, lines, axis, part);
                    let mut offset = (p[1] - p[0]) * across;
                    if P > 2 {
                        offset = offset + p[2] * legs[0];
                    }
                    if P > 3 {
                        offset = offset - p[3] * legs[1];
                    }
                    l.select(early, p[0], p[1]) + offset
                },
            );
            l.interleave(value, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
        }
    }
}

/// Takes the first derivative that is not zero, which gives the limit of the direction: from
/// within the curve at its ends, and as it leaves a cusp. A curve that is one point faces +X.
#[inline(always)]
fn bezier_directions<L: Lanes, const N: usize, const P: usize, const D: usize>(
    l: L,
    rows: &Rows,
    blocks: &Range<usize>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let zero = l.splat(0.0);
    let columns = rows.shape.blocks(blocks.clone()).chunks_exact(P * D);
    for ((lines, out), block) in columns.zip(out.chunks_exact_mut(BLOCK * D)).zip(0..N) {
        let heading = phase::heading(l, rows, blocks.start, block, tile);
        for part in 0..L::PARTS {
            let (u, heading) = (l.load(&tile.fraction[block], part), l.load(&heading, part));
            // The second derivative points along the curve after the point, and against it before.
            let side = l.select(l.lt(u, l.splat(1.0)), heading, l.splat(-1.0));
            let side = l.select(l.lt(zero, u), side, l.splat(1.0));
            let by_axis: [[L::F; 3]; D] = array(
                [zero; 3],
                #[inline(always)]
                |axis| derivatives(l, control::<L, P, D>(l, lines, axis, part), u, side),
            );
            let mut direction: [L::F; D] = array(
                l.splat(0.0),
                #[inline(always)]
                |axis| l.splat(f32::from(axis == 0)),
            );
            let mut size = l.splat(1.0);
            for order in (0..P - 1).rev() {
                let mut largest = zero;
                for derivatives in &by_axis {
                    largest = l.max(largest, l.abs(derivatives[order]));
                }
                let moves = l.lt(zero, largest);
                size = l.select(moves, largest, size);
                for (coordinate, derivatives) in direction.iter_mut().zip(&by_axis) {
                    *coordinate = l.select(moves, derivatives[order], *coordinate);
                }
            }
            // Dividing by the largest coordinate first keeps the squares from leaving `f32`.
            let mut square = zero;
            for coordinate in &mut direction {
                *coordinate = *coordinate / size;
                square = square + *coordinate * *coordinate;
            }
            let scale = heading / l.sqrt(square);
            let unit: [L::F; D] = array(
                l.splat(0.0),
                #[inline(always)]
                |axis| direction[axis] * scale,
            );
            l.interleave(unit, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
        }
    }
}

/// Positive multiples of the first `P - 1` derivatives at `u`, the second one times `side`.
#[inline(always)]
fn derivatives<L: Lanes, const P: usize>(l: L, p: [L::F; P], u: L::F, side: L::F) -> [L::F; 3] {
    let v = one_minus(l, u);
    let chord = p[1] - p[0];
    match P {
        2 => [chord; 3],
        3 => {
            let (a, z) = (p[2], chord - p[2]);
            [a * v + z * u, (z - a) * side, a]
        }
        _ => {
            let (a, middle, z) = (p[2], chord - p[2] - p[3], p[3]);
            let (early, late) = (a * v + middle * u, middle * v + z * u);
            [early * v + late * u, (late - early) * side, (z - middle) - (middle - a)]
        }
    }
}

/// The columns of the Bézier with these control points, of which `shape` uses the first few.
#[inline]
pub(crate) fn bezier_columns<V: Value>(shape: Shape, [a, b, c, d]: [V; 4]) -> [V; 4] {
    let leg = |from: V, mut to: V| {
        coordinates_mut(&mut to)
            .iter_mut()
            .zip(coordinates(&[from]))
            .for_each(|(to, from)| *to -= from);
        to
    };
    match shape {
        Shape::Line => [a, b, c, d],
        Shape::Quadratic => [a, c, leg(a, b), d],
        Shape::Cubic => [a, d, leg(a, b), leg(c, d)],
    }
}

/// Replaces a Bézier with its part from the parameter `cut` on, and gives that new ends by adding
/// a straight-line motion to it, so that it keeps its bend.
pub(crate) fn move_ends<V: Value>(rows: &mut Rows, row: usize, cut: f32, from: V, to: V) {
    let (dims, degree) = (dims::<V>(), rows.key.shape.points() - 1);
    let (u, v) = (cut, 1.0 - cut);
    let mut numbers = [0.0; 4 * MAX_DIMS];
    numbers.iter_mut().zip(rows.shape.row(row)).for_each(|(number, old)| *number = old);
    for (axis, (&from, &to)) in coordinates(&[from]).iter().zip(coordinates(&[to])).enumerate() {
        let [start, end, a, z] = std::array::from_fn(|vector| numbers[vector * dims + axis]);
        // The legs of the part that is kept, by de Casteljau's construction.
        let (first, last, chord) = if degree == 3 {
            let middle = end - start - a - z;
            let late = middle * v + z * u;
            let first = (a * v + middle * u) * v + late * u;
            (first * v, z * v, (first + late + z) * v)
        } else {
            let z = end - start - a;
            ((a * v + z * u) * v, z * v, (a * v + z * u + z) * v)
        };
        let stretch = (to - from - chord) / degree as f32;
        for (vector, number) in [from, to, first + stretch, last + stretch].into_iter().enumerate()
        {
            numbers[vector * dims + axis] = number;
        }
    }
    rows.shape.set(row, numbers);
}

/// A shortcut for most finishes: the value at `phase`, if that is simply the Bézier's end.
#[inline]
pub(crate) fn end_point<V: Value>(rows: &Rows, row: usize, phase: Phase) -> Option<V> {
    (phase == Phase { lap: 0.0, fraction: 1.0 } && rows.key.ease.always_ends_at_one()).then(|| {
        let mut end = V::zeroed();
        let columns = rows.shape.row(row).skip(dims::<V>());
        coordinates_mut(&mut end).iter_mut().zip(columns).for_each(|(to, from)| *to = from);
        end
    })
}
