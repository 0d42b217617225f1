//! The shape stages in order, for rows that need more than a Bézier's value.

use super::tile::{Pose, Span, Tile, Vectors, each_part, with_const};
use super::{Extra, Output, Outputs, Shape, Timing, bezier, path, phase, swarm};
use crate::lanes::math::atan2;
use crate::lanes::{BLOCK, Lanes, Line, Scalar, vector};
use crate::value::MAX_DIMS;

/// The parts of a pose that are needed. A rotation needs a direction.
#[derive(Clone, Copy)]
pub(super) struct Wants {
    pub position: bool,
    pub direction: bool,
    pub rotation: bool,
    /// Whether the position includes any wave.
    pub wave: bool,
}

impl Wants {
    #[inline]
    pub fn of(wanted: impl Fn(Output) -> bool) -> Self {
        let rotation = wanted(Output::Rotations);
        let direction = rotation || wanted(Output::Directions) || wanted(Output::Angles);
        Self { position: wanted(Output::Values), direction, rotation, wave: true }
    }
}

/// From the tile's phases to the pose. It leaves the fraction of the way in the tile.
pub(super) fn find<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    let key = span.key();
    if key.has(Extra::Homing) {
        swarm::weigh_homing(l, span, tile, pose);
    }
    super::ease(l, span, tile);
    if key.shape == Shape::Path {
        path::follow(l, span, wants, tile, pose);
    } else {
        if key.has(Extra::Even) {
            swarm::even_out(l, span, tile, pose);
        }
        let parameter = if key.has(Extra::Even) { &pose.parameter } else { &tile.fraction };
        if wants.position {
            bezier::values(l, span, parameter, &tile.lap, &mut pose.position);
        }
        let waves = wants.position && wants.wave && key.has(Extra::Wave);
        if wants.direction || waves {
            bezier::tangents(
                l,
                span,
                parameter,
                &phase::headings(l, span, tile),
                &mut pose.direction,
            );
        }
        if key.has(Extra::Homing) {
            swarm::home(
                l,
                span,
                Wants { direction: wants.direction || waves, ..wants },
                tile,
                pose,
            );
        }
        if waves {
            swarm::wave(l, span, tile, pose);
        }
    }
    if wants.direction && key.timing != Timing::Brief {
        turn_round(l, span, wants, tile, pose);
    }
}

/// Reverses the rows that are heading back. A frame turns about its own up.
fn turn_round<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (headings, dims) = (phase::headings(l, span, tile), span.dims());
    each_part!(l, span.count, |block, part| {
        let (heading, zero) = (l.load(&headings[block], part), l.splat(0.0));
        for line in &mut pose.direction[block][..dims] {
            // Adding 0 makes -0 into 0, so that an angle of π stays π.
            l.store(l.load(line, part) * heading + 0.0, line, part);
        }
        if wants.rotation {
            let back = l.max(zero - heading, zero);
            let turn = [zero, back, zero, l.splat(1.0) - back];
            let frame = vector::load(l, &pose.rotation[block], part);
            vector::store(l, vector::compose::<L>(frame, turn), &mut pose.rotation[block], part);
        }
    });
}

/// Writes the pose's first `rows` to whichever outputs want them.
pub(super) fn write<L: Lanes, const N: usize>(
    l: L,
    pose: &Pose<N>,
    dims: usize,
    rows: usize,
    staging: &mut [f32],
    outputs: &mut Outputs<'_>,
) {
    let blocks = rows.div_ceil(BLOCK);
    outputs.fill(Output::Values, rows, staging, |out| {
        pack::<L, false>(l, &pose.position[..blocks], dims, out)
    });
    outputs.fill(Output::Directions, rows, staging, |out| {
        pack::<L, true>(l, &pose.direction[..blocks], dims, out)
    });
    outputs.fill(Output::Rotations, rows, staging, |out| {
        pack::<L, false>(l, &pose.rotation[..blocks], 4, out)
    });
    outputs.fill(Output::Angles, rows, staging, |out| {
        each_part!(l, blocks, |block, part| {
            let [x, y] = vector::normalize(l, vector::load(l, &pose.direction[block], part));
            l.write(atan2(l, y, x), &mut out[block * BLOCK + l.first_lane(part)..][..L::WIDTH]);
        });
    });
}

/// What [`write`] would give for one lane of the first block.
pub(super) fn read(pose: &Pose<1>, lane: usize, output: Output) -> [f32; MAX_DIMS] {
    let of = |vectors: &Vectors<1>| vectors[0].each_ref().map(|line| line.0[lane]);
    // Coordinates that the value lacks are 0, and change no bits of the rest.
    let direction = || vector::normalize(Scalar::ALL, of(&pose.direction));
    match output {
        Output::Directions => direction(),
        Output::Rotations => of(&pose.rotation),
        Output::Angles => [atan2(Scalar::ALL, direction()[1], direction()[0]); MAX_DIMS],
        _ => of(&pose.position),
    }
}

fn pack<L: Lanes, const UNIT: bool>(
    l: L,
    vectors: &[[Line; MAX_DIMS]],
    dims: usize,
    out: &mut [f32],
) {
    with_const!(D = dims, [1, 2, 3; 4], l.enter(#[inline(always)] |l| {
        for (lines, out) in vectors.iter().zip(out.chunks_exact_mut(BLOCK * D)) {
            for part in 0..L::PARTS {
                let vector = vector::load::<L, D>(l, lines, part);
                let vector = if UNIT { vector::normalize(l, vector) } else { vector };
                l.interleave(vector, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
            }
        }
    }));
}
