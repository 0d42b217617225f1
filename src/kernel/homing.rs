//! The stage that hides the jump that a new end would cause, with an offset that fades.

use super::section::Stage;
use super::tile::{Pose, Span, Tile, Wants, each_part};
use crate::lanes::Lanes;
use crate::lanes::math::one_minus;

/// How much of each row's homing offset applies: all of it at the moment of homing, falling in a
/// straight line to none at both ends of that lap. It reads the fractions before they are eased,
/// since time, unlike the way, never overshoots or stalls.
pub(super) fn weigh<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (moments, has_laps) = (span.section(Stage::Homing), span.key().timing.has_laps());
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
pub(super) fn add<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (key, offsets) = (span.key(), span.section(Stage::Homing));
    let degree = (key.shape.points() - 1) as f32;
    each_part!(l, span.count, |block, part| {
        let (weight, zero, one) = (l.load(&pose.homing[block], part), l.splat(0.0), l.splat(1.0));
        let odd = if key.repeat.turns_back() { l.load(&tile.odd[block], part) } else { zero };
        let (early, stretch) = (
            l.lt(weight, zero),
            if key.has(Stage::Even) { l.load(&pose.stretch[block], part) } else { one },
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
                let [swing] = if wants.wave && key.has(Stage::Wave) {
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
