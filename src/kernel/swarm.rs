//! The optional stages of a tween: even speed, a wave, and homing.

use super::pose::Wants;
use super::tile::{Pose, Span, Tile, each_part};
use super::{Extra, Timing};
use crate::lanes::math::{clamp, one_minus, sin_turns};
use crate::lanes::{Lanes, Scalar, vector};

/// The Bézier parameter at which the fraction `way` of the length is covered, and its derivative:
/// `way + x (1 - x) P(x)`, where `x` is `way` within `0..=1` and `P` is the row's own cubic.
#[inline(always)]
pub(super) fn even<L: Lanes>(l: L, [c0, c1, c2, c3]: [L::F; 4], way: L::F) -> (L::F, L::F) {
    let x = clamp(l, way, l.splat(0.0), l.splat(1.0));
    let (rest, bulge) = (one_minus(l, x), ((c3 * x + c2) * x + c1) * x + c0);
    let slope = (c3 * x * 3.0 + c2 + c2) * x + c1;
    (way + x * rest * bulge, (rest - x) * bulge + x * rest * slope + 1.0)
}

/// The coefficients for [`even`], from the Bézier's columns.
///
/// The polynomial interpolates the true inverse of the arc length at the four inner
/// Chebyshev-Lobatto points, and is then flattened as far as it takes to never run backwards.
pub(crate) fn fit_even(columns: &[f32], dims: usize, degree: usize) -> [f32; 4] {
    const STEPS: usize = 32;
    const NODES: [f32; 4] = [0.095_491_5, 0.345_491_5, 0.654_508_5, 0.904_508_5];
    let legs = |axis: usize| {
        let column = |vector: usize| columns[vector * dims + axis];
        let (chord, first) = (column(1) - column(0), column(2));
        if degree == 3 {
            [first, chord - first - column(3), column(3)]
        } else {
            [first, chord / 2.0, chord - first]
        }
    };
    let size = (0..dims).flat_map(legs).fold(0.0, |size, leg| leg.abs().max(size));
    if size == 0.0 {
        return [0.0; 4];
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
    let (total, mut step, mut covered) = (speeds.iter().sum::<f32>(), 0, 0.0);
    let mut c = NODES.map(|node| {
        while step < STEPS - 1 && covered + speeds[step] < node * total {
            (step, covered) = (step + 1, covered + speeds[step]);
        }
        let parameter = (step as f32 + (node * total - covered) / speeds[step]) / STEPS as f32;
        (parameter - node) / (node * (1.0 - node))
    });
    // Newton's divided differences, and then from his form to powers.
    for order in 1..4 {
        (order..4).rev().for_each(|i| c[i] = (c[i] - c[i - 1]) / (NODES[i] - NODES[i - order]));
    }
    for first in (0..3).rev() {
        (first..3).for_each(|i| c[i] -= NODES[first] * c[i + 1]);
    }
    let slopes: [f32; STEPS + 1] =
        std::array::from_fn(|i| even(Scalar::ALL, c, i as f32 / STEPS as f32).1);
    let least = slopes
        .into_iter()
        .fold(LEAST_SLOPE, |least, slope| if slope < least { slope } else { least });
    c.map(|c| c * ((1.0 - LEAST_SLOPE) / (1.0 - least)))
}

/// Leaves room for a dip between the places where the slope is checked.
const LEAST_SLOPE: f32 = 0.02;

pub(super) fn even_out<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let coefficients = span.section(Extra::Even);
    each_part!(l, span.count, |block, part| {
        let (parameter, stretch) =
            even(l, coefficients.load(l, block, part, 0), l.load(&tile.fraction[block], part));
        l.store(parameter, &mut pose.parameter[block], part);
        l.store(stretch, &mut pose.stretch[block], part);
    });
}

/// Adds the wave to the positions, across the tangents and across its axis.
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

        let along @ [x, y, z] = vector::normalize(l, vector::load(l, &pose.direction[block], part));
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
                l.store(l.load(line, part) + offset * l.abs(weight), line, part);
            }
            if wants.direction {
                let line = &mut pose.direction[block][axis];
                l.store(l.load(line, part) * to_go - offset * pull, line, part);
            }
        }
    });
}
