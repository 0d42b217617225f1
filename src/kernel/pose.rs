//! The shape stages in order, for rows that need more than a Bézier's value.

use super::tile::{Pose, Span, Tile, each_part, with_const};
use super::{
    Extra, Output, Outputs, Shape, Shown, Timing, bezier, path, phase, rigid, smooth, swarm,
};
use crate::lanes::math::atan2;
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, vector};
use crate::time::SampleTime;
use crate::value::{MAX_COORDINATES, MAX_DIMS};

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
    pub const POSITION: Self =
        Self { position: true, direction: false, rotation: false, wave: true };

    #[inline]
    pub fn of(wanted: impl Fn(Output) -> bool) -> Self {
        let rotation = wanted(Output::Rotations);
        let direction = rotation || wanted(Output::Directions) || wanted(Output::Angles);
        let position = wanted(Output::Values) || wanted(Output::Matrices);
        Self { position, direction, rotation, wave: true }
    }
}

/// As [`find`] for phases at `when`, with the shown values of smoothed rows.
pub(super) fn show<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    wants: Wants,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    if !(wants.position && span.key().has(Extra::Smooth)) {
        return find(l, span, wants, tile, pose);
    }
    smooth::show(
        l,
        span,
        span.source.rows.state.blocks(span.blocks()),
        Shown::at(when),
        tile,
        pose,
    );
    if wants.direction {
        phase::at_time(l, span, when.time, tile);
        find(l, span, Wants { position: false, ..wants }, tile, pose);
    }
}

/// From the tile's phases to the pose. It leaves the fraction of the way in the tile.
#[inline]
pub(super) fn find<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    ease(l, span, tile, pose);
    shape(l, span, wants, tile, pose);
}

/// The stages that read the phase.
pub(super) fn ease<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    if span.key().has(Extra::Homing) {
        swarm::weigh_homing(l, span, tile, pose);
    }
    let kicks = if span.key().has(Extra::Velocity) { span.count } else { 0 };
    super::ease(l, span, tile, &mut pose.kick[..kicks]);
}

/// The stages that read the fraction of the way.
pub(super) fn shape<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let key = span.key();
    let waves = wants.position && wants.wave && key.has(Extra::Wave);
    match key.shape {
        Shape::Path => path::follow(l, span, wants, tile, pose),
        Shape::Rigid(blend) => rigid::values(l, span, blend, tile, &mut pose.position),
        Shape::Track => {
            for block in 0..span.count {
                if wants.position {
                    pose.position[block][0] = tile.fraction[block];
                }
                pose.direction[block][0] = CacheLine([1.0; BLOCK]);
            }
        }
        Shape::Line | Shape::Quadratic | Shape::Cubic => {
            if key.has(Extra::Even) {
                swarm::even_out(l, span, tile, pose);
            }
            let parameter = if key.has(Extra::Even) { &pose.parameter } else { &tile.fraction };
            if wants.position {
                bezier::values(l, span, parameter, &tile.lap, &mut pose.position);
            }
            if wants.direction || waves {
                let headings = phase::headings(l, span, tile);
                bezier::tangents(l, span, parameter, &headings, &mut pose.direction);
            }
        }
    }
    if wants.position && key.has(Extra::Velocity) {
        add_velocity(l, span, pose);
    }
    if key.has(Extra::Homing) {
        swarm::home(l, span, Wants { direction: wants.direction || waves, ..wants }, tile, pose);
    }
    if waves {
        swarm::wave(l, span, tile, pose);
    }
    if matches!(key.shape, Shape::Rigid(_)) && (key.has(Extra::Velocity) || key.has(Extra::Homing))
    {
        rigid::normalize(l, span, pose);
    }
    if wants.direction && key.timing != Timing::Brief {
        turn_round(l, span, wants, tile, pose);
    }
}

/// Adds where a spring's starting velocity has carried it.
fn add_velocity<L: Lanes, const N: usize>(l: L, span: Span<'_>, pose: &mut Pose<N>) {
    let (velocities, dims) = (span.section(Extra::Velocity), span.dims());
    each_part!(l, span.count, |block, part| {
        let kick = l.load(&pose.kick[block], part);
        for (axis, line) in pose.position[block][..dims].iter_mut().enumerate() {
            let [velocity] = velocities.load(l, block, part, axis);
            l.store(l.load(line, part) + velocity * kick, line, part);
        }
    });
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
    outputs.fill(Output::Values, rows, staging, |out| match dims {
        MAX_COORDINATES => rigid::pack::<L, MAX_COORDINATES>(l, &pose.position[..blocks], out),
        _ => {
            pack::<L, false>(l, pose.position[..blocks].as_flattened(), MAX_COORDINATES, dims, out)
        }
    });
    outputs.fill(Output::Matrices, rows, staging, |out| {
        rigid::pack::<L, 16>(l, &pose.position[..blocks], out)
    });
    outputs.fill(Output::Directions, rows, staging, |out| {
        pack::<L, true>(l, pose.direction[..blocks].as_flattened(), MAX_DIMS, dims, out)
    });
    outputs.fill(Output::Rotations, rows, staging, |out| {
        pack::<L, false>(l, pose.rotation[..blocks].as_flattened(), MAX_DIMS, 4, out)
    });
    outputs.fill(Output::Angles, rows, staging, |out| {
        each_part!(l, blocks, |block, part| {
            let [x, y] = vector::normalize(l, vector::load(l, &pose.direction[block], part));
            l.write(atan2(l, y, x), &mut out[block * BLOCK + l.first_lane(part)..][..L::WIDTH]);
        });
    });
}

/// What [`write`] would give for one lane of the first block.
pub(super) fn read(pose: &Pose<1>, lane: usize, output: Output) -> [f32; MAX_COORDINATES] {
    let of = |lines: &[CacheLine; MAX_DIMS]| lines.each_ref().map(|line| line.0[lane]);
    // Coordinates that the value lacks are 0, and change no bits of the rest.
    let direction = || vector::normalize(Scalar::ALL, of(&pose.direction[0]));
    let vector = match output {
        Output::Directions => direction(),
        Output::Rotations => of(&pose.rotation[0]),
        Output::Angles => [atan2(Scalar::ALL, direction()[1], direction()[0]); MAX_DIMS],
        _ => return pose.position[0].each_ref().map(|line| line.0[lane]),
    };
    std::array::from_fn(|axis| vector[axis % MAX_DIMS])
}

/// Writes the first `dims` of every `stride` lines as packed rows.
fn pack<L: Lanes, const UNIT: bool>(
    l: L,
    lines: &[CacheLine],
    stride: usize,
    dims: usize,
    out: &mut [f32],
) {
    with_const!(D = dims, [1, 2, 3; 4], l.enter(#[inline(always)] |l| {
        for (lines, out) in lines.chunks_exact(stride).zip(out.chunks_exact_mut(BLOCK * D)) {
            for part in 0..L::PARTS {
                let vector = vector::load::<L, D>(l, &lines[..D], part);
                let vector = if UNIT { vector::normalize(l, vector) } else { vector };
                l.interleave(vector, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
            }
        }
    }));
}
