//! The stage that adds a sine wave across a curve.

use super::section::Stage;
use super::tile::{Pose, Span, Tile, each_part};
use crate::lanes::math::{clamp, sin_turns};
use crate::lanes::{Lanes, vector};

/// Adds the wave to the positions, across the tangents, as homed, and across its axis.
pub(super) fn add<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let waves = span.section(Stage::Wave);
    each_part!(l, span.count, |block, part| {
        let ([cycles, phase, first, last], zero) = (waves.load(l, block, part, 0), l.splat(0.0));
        let way = l.load(&tile.fraction[block], part);
        let amplitude = first + (last - first) * clamp(l, way, zero, l.splat(1.0));
        let swing = amplitude * sin_turns(l, cycles * way + phase);

        let along = vector::normalize(l, span.in_space(l, &pose.direction[block], part));
        let across = vector::across(l, along, waves.load(l, block, part, 4));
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
