//! The shape stage of tweens: from a parameter to a value or a tangent.
//!
//! A Bézier's columns are its start, its end, the first leg of its control polygon and, for a
//! cubic, the last leg.

use super::even::{self};
use super::prefetch::{prefetch_ahead, prefetch_output};
use super::section::Stage;
use super::tile::{Pose, Rates, Span, Tile, Wants, each_part, with_const};
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, vector};
use crate::time::Repeat;

/// Enters a loop with `P` and `D` set to the rows' control points and coordinates.
macro_rules! specialise {
    ($l:ident, $span:ident, $body:expr) => {
        with_const!(D = $span.dims(), [1, 2, 3; 4], with_const!(P = $span.key().shape.points(), [2, 3; 4], {
            $l.enter(#[inline(always)] |$l| $body)
        }))
    };
}

/// Writes the values at the tile's fractions straight to `out`, packed, in whole blocks.
pub(super) fn packed_values<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let accumulates = span.key().repeat == Repeat::Accumulate;
    let (columns, prefetches) =
        (span.source.rows.shape.blocks(span.blocks()), span.source.prefetch.pays());
    specialise!(l, span, {
        for ((lines, out), block) in
            columns.chunks_exact(P * D).zip(out.chunks_exact_mut(BLOCK * D)).zip(0..N)
        {
            if prefetches {
                prefetch_ahead(lines);
                prefetch_output(out);
            }
            for part in 0..L::PARTS {
                let laps = accumulates.then_some(&tile.lap[block]);
                let value = value::<L, P, D>(l, lines, &tile.fraction[block], laps, part);
                l.interleave(value, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
            }
        }
    });
}

/// As [`packed_values`] in 2D, with each value followed by its unit direction. The rows must be heading
/// forwards. In one loop the divisions, the rest of the arithmetic and the memory all overlap.
pub(super) fn packed_poses<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    out: &mut [f32],
) {
    let accumulates = span.key().repeat == Repeat::Accumulate;
    let (columns, prefetches) =
        (span.source.rows.shape.blocks(span.blocks()), span.source.prefetch.pays());
    with_const!(P = span.key().shape.points(), [2, 3; 4], l.enter(#[inline(always)] |l| {
        for ((lines, out), block) in columns.chunks_exact(P * 2).zip(out.chunks_exact_mut(BLOCK * 4)).zip(0..N) {
            if prefetches {
                prefetch_ahead(lines);
                prefetch_output(out);
            }
            for part in 0..L::PARTS {
                let (fractions, laps) = (&tile.fraction[block], accumulates.then_some(&tile.lap[block]));
                let along = direction_at::<L, P, 2>(l, lines, l.load(fractions, part), None, part);
                let [dx, dy] = vector::normalize(l, along);
                let [x, y] = value::<L, P, 2>(l, lines, fractions, laps, part);
                l.interleave([x, y, dx, dy], &mut out[l.first_lane(part) * 4..][..L::WIDTH * 4]);
            }
        }
    }));
}

/// The positions and directions at the tile's fractions, or at the pose's parameters if the speed is
/// even. A direction is the derivative over the degree.
pub(super) fn poses<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    Pose { position, direction, sense, parameter, .. }: &mut Pose<N>,
) {
    let (key, columns) = (span.key(), span.source.rows.shape.blocks(span.blocks()));
    let prefetches = span.source.prefetch.pays();
    let parameters = if key.has(Stage::Even) { &*parameter } else { &tile.fraction };
    let (accumulates, may_head_back) = (key.repeat == Repeat::Accumulate, key.may_head_back());
    specialise!(l, span, {
        for (lines, block) in columns.chunks_exact(P * D).zip(0..N) {
            if prefetches {
                prefetch_ahead(lines);
            }
            for part in 0..L::PARTS {
                if wants.position {
                    let laps = accumulates.then_some(&tile.lap[block]);
                    let value = value::<L, P, D>(l, lines, &parameters[block], laps, part);
                    vector::store(l, value, &mut position[block], part);
                }
                if wants.direction {
                    let u = l.load(&parameters[block], part);
                    let sense = may_head_back.then_some(&sense[block]);
                    let along = direction_at::<L, P, D>(l, lines, u, sense, part);
                    vector::store(l, along, &mut direction[block], part);
                }
            }
        }
    });
}

/// Sets the velocities, tangents and swerves, after [`poses`].
pub(super) fn rates<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
    rates: &mut Rates<N>,
) {
    let (key, dims) = (span.key(), span.dims());
    let (columns, degree) = (span.source.rows.shape.blocks(span.blocks()), key.shape.points() - 1);
    each_part!(l, span.count.min(N), |block, part| {
        let (u, rate) = even::parameter_and_rate(l, span, (tile, pose, rates), block, part);
        let lines = &columns[block * (degree + 1) * dims..];
        for axis in 0..dims {
            let mut p = [u; 4];
            for (point, p) in p.iter_mut().enumerate().take(degree + 1) {
                *p = l.load(&lines[point * dims + axis], part);
            }
            let [first, second, _] = match degree {
                1 => derivatives(l, [p[0], p[1]], u, rate),
                2 => derivatives(l, [p[0], p[1], p[2]], u, rate),
                _ => derivatives(l, p, u, rate),
            };
            l.store(first * rate * degree as f32, &mut pose.velocity[block][axis], part);
            l.store(first, &mut rates.tangent[block][axis], part);
            l.store(second * (degree - 1) as f32, &mut rates.swerve[block][axis], part);
        }
    });
}

/// The [`tangent`], which is nearly always the first derivative.
#[inline(always)]
fn direction_at<L: Lanes, const P: usize, const D: usize>(
    l: L,
    lines: &[CacheLine],
    u: L::F,
    sense: Option<&CacheLine>,
    part: usize,
) -> [L::F; D] {
    let first = array(
        u,
        #[inline(always)]
        |axis| derivatives(l, control::<L, P, D>(l, lines, axis, part), u, u)[0],
    );
    if l.bits(l.lt(l.splat(0.0), vector::largest(l, first))) == (1 << L::WIDTH) - 1 || P == 2 {
        return first;
    }
    let sense = match sense {
        Some(sense) => l.load(sense, part),
        None => l.splat(1.0),
    };
    tangent::<L, P, D>(l, lines, u, sense, part)
}

/// One coordinate of each of a block's `P` vectors.
#[inline(always)]
fn control<L: Lanes, const P: usize, const D: usize>(
    l: L,
    lines: &[CacheLine],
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
fn value<L: Lanes, const P: usize, const D: usize>(
    l: L,
    lines: &[CacheLine],
    parameters: &CacheLine,
    laps: Option<&CacheLine>,
    part: usize,
) -> [L::F; D] {
    let u = l.load(parameters, part);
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
    if let Some(laps) = laps {
        across = across + l.load(laps, part);
    }
    array(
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
    )
}

/// The first derivative that is not zero, which gives the limit of the direction: from within the
/// curve at its ends, and as it leaves a cusp. It is zero for a curve that is one point.
#[inline(always)]
fn tangent<L: Lanes, const P: usize, const D: usize>(
    l: L,
    lines: &[CacheLine],
    u: L::F,
    sense: L::F,
    part: usize,
) -> [L::F; D] {
    let (zero, one) = (l.splat(0.0), l.splat(1.0));
    // The second derivative points along the curve after the point, and against it before.
    let side = l.select(l.lt(zero, u), l.select(l.lt(u, one), sense, zero - one), one);
    let by_axis: [[L::F; 3]; D] = array(
        [zero; 3],
        #[inline(always)]
        |axis| derivatives(l, control::<L, P, D>(l, lines, axis, part), u, side),
    );
    let mut tangent = array(
        zero,
        #[inline(always)]
        |axis| by_axis[axis][P - 2],
    );
    for order in (0..P - 2).rev() {
        let derivative = array(
            zero,
            #[inline(always)]
            |axis| by_axis[axis][order],
        );
        tangent =
            vector::select(l, l.lt(zero, vector::largest(l, derivative)), derivative, tangent);
    }
    tangent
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
