//! The stages from the ease to the last that changes a value, in order.

use super::key::Shape;
use super::section::Stage;
#[cfg(feature = "shots")]
use super::shot;
use super::tile::{Pose, Span, Tile, Wants, each_part};
use super::{anchor, bezier, correction, ease, effect, even, path, phase, rigid, wave};
use crate::lanes::{BLOCK, CacheLine, Lanes, vector};

/// From the phases of [plain](super::Key::is_plain) rows straight to their packed values, in whole blocks.
#[inline]
pub(super) fn plain_values<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    out: &mut [f32],
) {
    ease::ease(l, span, tile, &mut []);
    if span.key().shape == Shape::Keyframes {
        let lines = &tile.fraction[..span.count];
        out.as_chunks_mut().0.iter_mut().zip(lines).for_each(|(out, line)| *out = line.0);
    } else {
        bezier::packed_values(l, span, tile, out);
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
    if span.key().shape != Shape::Shot {
        ease(l, span, tile, pose);
    }
    shape(l, span, wants, tile, pose);
}

/// The stages that read the phase.
pub(super) fn ease<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    if span.key().has(Stage::Correction) {
        correction::weigh(l, span, tile, &mut pose.correction, None);
    }
    if span.key().effect().is_some() {
        effect::keep_time(l, span, tile, pose);
    }
    let kicks = if span.key().has(Stage::Kick) { span.count } else { 0 };
    ease::ease(l, span, tile, &mut pose.kick[..kicks]);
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
    let waves = wants.position && wants.wave && key.has(Stage::Wave);
    let needs = Wants { direction: wants.direction || waves, ..wants };
    let may_head_back = key.may_head_back();
    if needs.direction && may_head_back {
        phase::senses(l, span, tile, &mut pose.sense);
    }
    match key.shape {
        Shape::Shot => {
            #[cfg(feature = "shots")]
            shot::poses(l, span, needs, tile, pose);
        }
        Shape::Path => path::follow(l, span, needs, tile, pose),
        Shape::Rigid(blend) => rigid::values(l, span, blend, tile, &mut pose.position),
        Shape::Keyframes => {
            for block in 0..span.count {
                if wants.position {
                    pose.position[block][0] = tile.fraction[block];
                }
                pose.direction[block][0] = CacheLine([1.0; BLOCK]);
            }
        }
        Shape::Line | Shape::Quadratic | Shape::Cubic => {
            if key.has(Stage::Even) {
                even::even_out(l, span, tile, pose);
            }
            bezier::poses(l, span, needs, tile, pose);
            if key.has(Stage::Anchor) {
                anchor::stretch(l, span, needs, tile, pose);
            }
        }
    }
    if wants.position && key.has(Stage::Kick) {
        add_kicks(l, span, &pose.kick, &mut pose.position);
    }
    if key.has(Stage::Correction) {
        correction::add(l, span, needs, tile, pose);
    }
    if waves {
        wave::add(l, span, tile, pose);
    }
    if matches!(key.shape, Shape::Rigid(_)) && (key.has(Stage::Kick) || key.has(Stage::Correction))
    {
        rigid::normalize(l, span, pose);
    }
    if let Some(stage) = key.effect().filter(|_| wants.position && wants.effect) {
        effect::add(l, span, stage, pose, None);
    }
    if wants.direction && may_head_back {
        turn_round(l, span, wants, pose);
    }
}

/// Adds each spring's starting velocity times its kick, which is where that velocity has carried it.
pub(super) fn add_kicks<L: Lanes, const N: usize, const WIDTH: usize>(
    l: L,
    span: Span<'_>,
    kicks: &[CacheLine; N],
    out: &mut [[CacheLine; WIDTH]; N],
) {
    let (velocities, dims) = (span.section(Stage::Kick), span.dims());
    each_part!(l, span.count, |block, part| {
        let kick = l.load(&kicks[block], part);
        for (axis, line) in out[block][..dims].iter_mut().enumerate() {
            let [velocity] = velocities.load(l, block, part, axis);
            l.store(l.load(line, part) + velocity * kick, line, part);
        }
    });
}

/// Reverses the rows that are heading back. A frame turns about its own up.
fn turn_round<L: Lanes, const N: usize>(l: L, span: Span<'_>, wants: Wants, pose: &mut Pose<N>) {
    let dims = span.dims();
    each_part!(l, span.count, |block, part| {
        let (sense, zero) = (l.load(&pose.sense[block], part), l.splat(0.0));
        for line in &mut pose.direction[block][..dims] {
            // Adding 0 makes -0 into 0, so that an angle of π stays π.
            l.store(l.load(line, part) * sense + 0.0, line, part);
        }
        if wants.rotation {
            let back = l.max(zero - sense, zero);
            let turn = [zero, back, zero, l.splat(1.0) - back];
            let frame = vector::load(l, &pose.rotation[block], part);
            vector::store(l, vector::compose::<L>(frame, turn), &mut pose.rotation[block], part);
        }
    });
}
