//! The stage that evens out a Bézier's speed, and the fit that it needs.

use super::section::Stage;
use super::tile::{Pose, Rates, Span, Tile};
use crate::bound::Bound;
use crate::lanes::Lanes;
use crate::lanes::solve::{self, Equation, TOGETHER};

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
    let (lengths, parts) = (span.section(Stage::Even), span.count * L::PARTS);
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
                    l.store(
                        one / l.max(slope, l.splat(1e-3)),
                        &mut pose.parameter_slope[block],
                        part,
                    );
                }
            }
        },
    );
}

/// The derivative of the pose's `parameter_slope` by the fraction of the way.
#[inline(always)]
pub(super) fn parameter_bend<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    pose: &Pose<N>,
    block: usize,
    part: usize,
) -> L::F {
    let [_, c2, c3, c4, c5, c6] = span.section(Stage::Even).load(l, block, part, 0);
    let (u, slope) =
        (l.load(&pose.parameter[block], part), l.load(&pose.parameter_slope[block], part));
    let bend = solve::slope::<L, 5>([c2 * 2.0, c3 * 3.0, c4 * 4.0, c5 * 5.0, c6 * 6.0], u);
    l.splat(0.0) - bend * slope * slope * slope
}

/// A Bézier's parameter and its rate, whether its speed is even or not.
#[inline(always)]
pub(super) fn parameter_and_rate<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    (tile, pose, rates): (&Tile<N>, &Pose<N>, &Rates<N>),
    block: usize,
    part: usize,
) -> (L::F, L::F) {
    let (way, rate) = (l.load(&tile.fraction[block], part), l.load(&rates.way[block], part));
    if !span.key().has(Stage::Even) {
        return (way, rate);
    }
    let outside = l.lt(l.min(way, l.splat(1.0) - way), l.splat(0.0));
    let stretched = rate * l.load(&pose.parameter_slope[block], part);
    (l.load(&pose.parameter[block], part), l.select(outside, rate, stretched))
}
