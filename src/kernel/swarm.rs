//! The optional stages of a tween: even speed, a wave, and homing.

use super::pose::Wants;
use super::tile::{Pose, Span, Tile, each_part};
use super::{Extra, Timing};
use crate::bound::Bound;
use crate::lanes::math::{clamp, one_minus, sin_turns};
use crate::lanes::solve::{self, Equation, TOGETHER};
use crate::lanes::{Lanes, vector};

/// A Bézier's share of its length up to the parameter `u`, as `c[0] u + ... + c[5] u⁶`, from its columns.
///
/// The arc length is smooth enough for a polynomial even through a cusp, where its inverse is not,
/// so this is what is stored and the kernel inverts it. It is interpolated near the
/// Chebyshev-Lobatto points.
pub(crate) fn fit_even(columns: &[f32], dims: usize, degree: usize) -> [f32; 6] {
    const STEPS: usize = 32;
    const NODES: [usize; 7] = [0, 2, 8, 16, 24, 30, STEPS];
    let legs = |axis: usize| {
        let column = |vector: usize| columns[vector * dims + axis];
        let (chord, first) = (column(1) - column(0), column(2));
        if degree == 3 {
            [first, chord - first - column(3), column(3)]
        } else {
            [first, chord / 2.0, chord - first]
        }
    };
    let size = (0..dims).flat_map(legs).fold(0.0, |size, leg| leg.abs().at_least(size));
    if size == 0.0 {
        return [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    }
    let mut squares = [0.0_f32; STEPS];
    for [a, b, c] in (0..dims).map(|axis| legs(axis).map(|leg| leg / size)) {
        for (step, square) in (0..STEPS as u8).zip(&mut squares) {
            let u = (f32::from(step) + 0.5) / STEPS as f32;
            let velocity = (a * (1.0 - u) + b * (u + u)) * (1.0 - u) + c * u * u;
            *square += velocity * velocity;
        }
    }
    let speeds = squares.map(f32::sqrt);
    let mut c = [0.0; 7];
    for i in 1..7 {
        c[i] = c[i - 1] + f64::from(speeds[NODES[i - 1]..NODES[i]].iter().sum::<f32>());
    }
    let (total, nodes) = (c[6], NODES.map(|node| node as f64 / STEPS as f64));
    // Newton's divided differences, and then from his form to powers.
    for order in 1..7 {
        (order..7).rev().for_each(|i| c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - order]));
    }
    for first in (0..6).rev() {
        (first..6).for_each(|i| c[i] -= nodes[first] * c[i + 1]);
    }
    std::array::from_fn(|power| (c[power + 1] / total) as f32)
}

/// Finds the parameter at which each row has covered its fraction of the length. At and past the
/// ends the parameter is the fraction itself.
pub(super) fn even_out<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (lengths, parts) = (span.section(Extra::Even), span.count * L::PARTS);
    l.enter(
        #[inline(always)]
        |l| {
            let (zero, one) = (l.splat(0.0), l.splat(1.0));
            let mut equations = [Equation::new(l, [zero; 6], zero); TOGETHER];
            for first in (0..parts).step_by(TOGETHER) {
                let equations = &mut equations[..TOGETHER.min(parts - first)];
                for (i, equation) in (first..).zip(equations.iter_mut()) {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    *equation = Equation::new(
                        l,
                        lengths.load(l, block, part, 0),
                        l.load(&tile.fraction[block], part),
                    );
                }
                solve::solve(l, equations, 5, 2);
                for (i, equation) in (first..).zip(equations.iter()) {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    let way = l.load(&tile.fraction[block], part);
                    let inside = l.lt(zero, l.min(way, one - way));
                    let slope =
                        solve::slope::<L, 6>(lengths.load(l, block, part, 0), equation.root);
                    l.store(l.select(inside, equation.root, way), &mut pose.parameter[block], part);
                    l.store(one / l.max(slope, l.splat(1e-3)), &mut pose.stretch[block], part);
                }
            }
        },
    );
}

/// Adds the wave to the positions, across the tangents, as homed, and across its axis.
pub(super) fn wave<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let waves = span.section(Extra::Wave);
    each_part!(l, span.count, |block, part| {
        let ([cycles, phase, first, last], zero) = (waves.load(l, block, part, 0), l.splat(0.0));
        let way = l.load(&tile.fraction[block], part);
        let amplitude = first + (last - first) * clamp(l, way, zero, l.splat(1.0));
        let swing = amplitude * sin_turns(l, cycles * way + phase);

        let along @ [x, y, z] =
            vector::normalize(l, span.in_space(l, &pose.direction[block], part));
        let across = vector::cross::<L>(waves.load(l, block, part, 4), along);
        // Along the axis itself, any perpendicular will do.
        let spare =
            vector::select(l, l.lt(l.abs(z), l.abs(x)), [zero - y, x, zero], [zero, z, zero - y]);
        let across =
            vector::select(l, l.lt(vector::largest(l, across), l.splat(1e-3)), spare, across);
        let reach = swing / l.sqrt(vector::dot::<L, 3>(across, across));
        let position = vector::load(l, &pose.position[block], part);
        vector::store(
            l,
            vector::add_scaled::<L, 3>(position, across, reach),
            &mut pose.position[block],
            part,
        );
    });
}

/// How much of each row's homing offset applies: all of it at the moment of homing, falling in a
/// straight line to none at both ends of that lap. It reads the fractions before they are eased,
/// since time, unlike the way, never overshoots or stalls.
pub(super) fn weigh_homing<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (moments, has_laps) = (span.section(Extra::Homing), span.key().timing != Timing::Brief);
    each_part!(l, span.count, |block, part| {
        let ([lap, then], zero) = (moments.load(l, block, part, 0), l.splat(0.0));
        let now = l.max(l.load(&tile.fraction[block], part), zero);
        let fading = one_minus(l, now) / l.max(one_minus(l, then), l.splat(f32::MIN_POSITIVE));
        let mut weight = l.select(l.lt(now, then), zero - now / then, fading);
        if has_laps {
            weight =
                l.select(l.lt(zero, l.abs(l.load(&tile.lap[block], part) - lap)), zero, weight);
        }
        l.store(weight, &mut pose.homing[block], part);
    });
}

/// Adds the homing offset to the positions, and its rate of change to the tangents.
///
/// The ease's slope is taken as its mean over the time in which the offset fades. That is exact
/// for a linear ease, and with any ease it points a line at its end.
pub(super) fn home<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (key, offsets) = (span.key(), span.section(Extra::Homing));
    let degree = (key.shape.points() - 1) as f32;
    each_part!(l, span.count, |block, part| {
        let (weight, zero, one) = (l.load(&pose.homing[block], part), l.splat(0.0), l.splat(1.0));
        let odd = if key.timing.turns_back() { l.load(&tile.odd[block], part) } else { zero };
        let (early, stretch) = (
            l.lt(weight, zero),
            if key.has(Extra::Even) { l.load(&pose.stretch[block], part) } else { one },
        );
        let to_go = l.abs(l.load(&tile.fraction[block], part) - l.select(early, odd, one - odd))
            * stretch
            * degree;
        let to_go = l.select(l.lt(zero, l.abs(weight)), l.max(to_go, l.splat(1e-9)), one);
        let pull = weight * (one - odd - odd);
        for axis in 0..span.dims() {
            let [offset] = offsets.load(l, block, part, 2 + axis);
            if wants.position {
                let line = &mut pose.position[block][axis];
                let [swing] = if wants.wave && key.has(Extra::Wave) {
                    offsets.load(l, block, part, 2 + span.dims() + axis)
                } else {
                    [zero]
                };
                l.store(l.load(line, part) + (offset + swing) * l.abs(weight), line, part);
            }
            if wants.direction {
                let line = &mut pose.direction[block][axis];
                l.store(l.load(line, part) * to_go - offset * pull, line, part);
            }
        }
    });
}
