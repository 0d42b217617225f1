//! The stage that hides the jump that a new end would cause.
//!
//! Moving a tween's end moves its present value too. So [the move](super::new_end) stores the
//! difference as an offset, the *correction*, which this stage adds in full at that moment and
//! fades out by the end of the lap.

use super::section::Stage;
use super::tile::{Pose, Rates, SectionColumns, Span, Tile, Wants, each_part};
use super::{even, phase};
use crate::lanes::math::one_minus;
use crate::lanes::{BLOCK, CacheLine, Lanes};

/// Finds the share of each row's correction that applies, and with `rates`, how fast that changes.
///
/// It is 1 at the moment of the new end, and falls in a straight line to 0 at both ends of that
/// lap, since the tween may be played backwards. Before the moment it is given a minus sign. It
/// follows the fraction from before the ease, since time, unlike the way, never overshoots or
/// stalls.
pub(super) fn weigh<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    weights: &mut [CacheLine; N],
    mut rates: Option<&mut Rates<N>>,
) {
    let (moments, has_laps) = (span.section(Stage::Correction), span.key().timing.has_laps());
    let last_column = span.source.rows.layout.columns(Stage::Correction.into()).len() - 1;
    // At the moment itself a row is on the side that it is playing towards. Only rows with laps can play backwards.
    if has_laps {
        weights[..span.count].fill(CacheLine([1.0; BLOCK]));
        phase::negate_reversed(l, span, weights);
    }
    each_part!(l, span.count.min(N), |block, part| {
        let ([lap, then], zero, one) =
            (moments.load(l, block, part, 0), l.splat(0.0), l.splat(1.0));
        let now = l.max(l.load(&tile.fraction[block], part), zero);
        let (mut since, mut applies) = (now - then, one);
        if has_laps {
            let at_moment = l.load(&weights[block], part) * then;
            since = l.select(l.lt(zero, l.abs(since)), since, at_moment);
            let [residue] = moments.load(l, block, part, last_column);
            let apart = l.abs(l.load(&tile.lap[block], part) - lap)
                + l.abs(l.load(&tile.lap_residue[block], part) - residue);
            applies = l.select(l.lt(zero, apart), zero, one);
        }
        let early = l.lt(since, zero);
        let width = l.select(early, then, l.max(one_minus(l, then), l.splat(f32::MIN_POSITIVE)));
        let weight = l.select(early, zero - now, one_minus(l, now)) / width;
        l.store(weight * applies, &mut weights[block], part);
        if let Some(Rates { fraction, correction, .. }) = &mut rates {
            let rate = l.load(&fraction[block], part) * applies / l.max(width, l.splat(1e-9));
            l.store(l.select(early, rate, zero - rate), &mut correction[block], part);
        }
    });
}

/// How a corrected row's direction is made: the shape's tangent times `to_go`, less the offset
/// times `pull`.
///
/// The true direction would depend on the ease's slope, which can be zero or negative. So that
/// slope is taken as its mean over the time in which the offset fades. This is exact for a linear
/// ease, and with any ease it points a line at its end.
struct Mix<F> {
    to_go: F,
    pull: F,
    /// The fraction of the way, less that at which the offset has gone.
    lead: F,
    slope: F,
    /// -1 in a lap that goes back, and otherwise 1.
    sign: F,
}

#[inline(always)]
fn mix<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &Pose<N>,
    (block, part): (usize, usize),
) -> Mix<L::F> {
    let (key, zero, one) = (span.key(), l.splat(0.0), l.splat(1.0));
    let weight = l.load(&pose.correction[block], part);
    let odd = if key.repeat.turns_back() { l.load(&tile.odd[block], part) } else { zero };
    let slope = if key.has(Stage::Even) { l.load(&pose.parameter_slope[block], part) } else { one };
    let lead = l.load(&tile.fraction[block], part) - l.select(l.lt(weight, zero), odd, one - odd);
    let to_go = l.abs(lead) * slope * (key.shape.points() - 1) as f32;
    let to_go = l.select(l.lt(zero, l.abs(weight)), l.max(to_go, l.splat(1e-9)), one);
    Mix { to_go, pull: weight * (one - odd - odd), lead, slope, sign: one - odd - odd }
}

/// Adds the correction to the positions, and its rate of change to the tangents.
pub(super) fn add<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let offsets = span.section(Stage::Correction);
    each_part!(l, span.count.min(N), |block, part| {
        let Mix { to_go, pull, .. } = mix(l, span, tile, pose, (block, part));
        for axis in 0..span.dims() {
            let [offset] = offsets.load(l, block, part, 2 + axis);
            if wants.position {
                let line = &mut pose.position[block][axis];
                l.store(l.load(line, part) + offset * l.abs(pull), line, part);
            }
            if wants.direction {
                let line = &mut pose.direction[block][axis];
                l.store(l.load(line, part) * to_go - offset * pull, line, part);
            }
        }
    });
}

/// The derivative of [`add`], for the velocities and the swerves.
pub(super) fn add_rates<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
    rates: &mut Rates<N>,
) {
    let (key, offsets) = (span.key(), span.section(Stage::Correction));
    each_part!(l, span.count.min(N), |block, part| {
        let Mix { to_go, pull, lead, slope, sign } = mix(l, span, tile, pose, (block, part));
        let (zero, weight) = (l.splat(0.0), l.load(&pose.correction[block], part));
        let (way_rate, fading) =
            (l.load(&rates.way[block], part), l.load(&rates.correction[block], part));
        let mut growth = l.select(l.lt(lead, zero), zero - way_rate, way_rate) * slope;
        if key.has(Stage::Even) {
            growth =
                growth + l.abs(lead) * even::parameter_bend(l, span, pose, block, part) * way_rate;
        }
        let is_on = l.lt(zero, l.abs(pull));
        let growth = l.select(is_on, growth * (key.shape.points() - 1) as f32, zero);
        let pull_rate = l.select(l.lt(weight, zero), zero - fading, fading) * sign;
        let pull_rate = l.select(is_on, pull_rate, zero);
        for axis in 0..span.dims() {
            let [offset] = offsets.load(l, block, part, 2 + axis);
            let line = &mut pose.velocity[block][axis];
            l.store(l.load(line, part) + offset * fading, line, part);
            let (tangent, line) =
                (l.load(&rates.tangent[block][axis], part), &mut rates.swerve[block][axis]);
            l.store(l.load(line, part) * to_go + tangent * growth - offset * pull_rate, line, part);
        }
    });
}

/// In three dimensions, the offset that hides the jump of a row's wave, on the side of the moment that `weight` says.
#[inline(always)]
pub(super) fn wave_offset<L: Lanes>(
    l: L,
    offsets: SectionColumns<'_>,
    dims: usize,
    weight: L::F,
    (block, part): (usize, usize),
) -> [L::F; 3] {
    let mut offset = [l.splat(0.0); 3];
    for (axis, offset) in offset.iter_mut().enumerate().take(dims) {
        let ([late], [early]) = (
            offsets.load(l, block, part, 2 + dims + axis),
            offsets.load(l, block, part, 2 + 2 * dims + axis),
        );
        *offset = l.select(l.lt(weight, l.splat(0.0)), early, late);
    }
    offset
}
