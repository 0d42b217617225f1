//! Frames that keep to a fixed up.
//!
//! An upright frame has its side level. A vertical direction has no such frame of its own, and
//! near one the frame spins at the slightest bend. So through each *steep* stretch the frame is
//! carried with no twist, and rolled evenly by just enough to be upright where the stretch ends.

use glam::{DQuat, DVec3};

use super::Cubic;
use super::bake::Baked;
use super::frame::{self, Frame, rolled};
use crate::Error;
use crate::bound::Bound;
use crate::limits::MAX_PATH_PIECES;

/// The sine of 15°. A direction that is nearer than that to the vertical is steep.
const STEEP: f64 = 0.258_819_045_102_520_74;
/// The most radians by which a piece's heading may turn, for a cubic to follow its frames.
const MOST_TURN: f64 = 0.25;

/// The sine of the angle between the piece's direction at `u` and the vertical.
fn levelness(piece: &Cubic, u: f64, up: DVec3) -> f64 {
    piece.velocity(u).normalize_or_zero().cross(up).length()
}

/// Cuts the pieces so that each turns little, and is steep all along or not at all.
pub(super) fn cut(baked: &mut Baked, up: DVec3) -> Result<(), Error> {
    let (mut starts, mut pieces) = (Vec::new(), Vec::new());
    let mut pending = Vec::new();
    for (index, &piece) in baked.pieces.iter().enumerate() {
        let end = baked.starts.get(index + 1).copied().unwrap_or(1.0);
        pending.push((piece, baked.starts[index], end, false));
        while let Some((piece, from, to, is_final)) = pending.pop() {
            let (start, width) = (f64::from(from), f64::from(to) - f64::from(from));
            let halves = !is_final && turns_far(&piece, up);
            let place = if halves {
                Some(0.5)
            } else if is_final {
                None
            } else {
                edge_of_steep(&piece, up)
            };
            // A piece can be cut only at an `f32` that lies inside it.
            let knot = place.map(|u| (start + width * u) as f32);
            if let Some(knot) = knot.filter(|&knot| from < knot && knot < to) {
                let u = (f64::from(knot) - start) / width;
                pending.push((piece.part(u, 1.0), knot, to, !halves));
                pending.push((piece.part(0.0, u), from, knot, !halves));
            } else if pieces.len() > MAX_PATH_PIECES {
                return Err(Error::PathTooDetailed);
            } else {
                starts.push(from);
                pieces.push(piece);
            }
        }
    }
    (baked.starts, baked.pieces) = (starts, pieces);
    Ok(())
}

/// The nearer a direction is to the vertical, the more a small turn changes its heading.
fn turns_far(piece: &Cubic, up: DVec3) -> bool {
    let direction = |u: f64| piece.velocity(u).normalize_or_zero();
    let (middle, most) = (direction(0.5), MOST_TURN * levelness(piece, 0.5, up).at_least(STEEP));
    [0.0, 0.25, 0.75, 1.0].into_iter().any(|u| direction(u).distance(middle) > most / 2.0)
}

/// Where the piece becomes steep or stops being so, if just one of its ends is.
fn edge_of_steep(piece: &Cubic, up: DVec3) -> Option<f64> {
    let is_steep = |u: f64| levelness(piece, u, up) < STEEP;
    let (mut low, mut high, begins_steep) = (0.0, 1.0, is_steep(0.0));
    (begins_steep != is_steep(1.0)).then(|| {
        for _ in 0..24 {
            let middle = f64::midpoint(low, high);
            if is_steep(middle) == begins_steep { low = middle } else { high = middle }
        }
        high
    })
}

/// As [`frame::frames`], for pieces that have been [`cut`].
pub(super) fn frames(baked: &Baked, closed: bool, up: DVec3) -> Vec<[[f32; 4]; 4]> {
    let Baked { starts, pieces, .. } = baked;
    // The last piece is only the end point.
    let count = pieces.len() - 1;
    let is_steep = |index: usize| levelness(&pieces[index], 0.5, up) < STEEP;
    let Some(first_upright) = (0..count).find(|&index| !is_steep(index)) else {
        return frame::frames(starts, pieces, closed, up);
    };
    let upright = |index: usize, u: f64| {
        let piece = &pieces[index];
        Frame::upright(
            piece.velocity(u).normalize_or(piece.velocity(0.5).normalize_or(DVec3::X)),
            up,
        )
    };
    let width = |index: usize| f64::from(starts[index + 1]) - f64::from(starts[index]);

    // A closed path is gone round from an upright piece, so that its seam splits no steep stretch.
    let mut order: Vec<usize> = (0..count).collect();
    order.rotate_left(if closed { first_upright } else { 0 });
    let mut thirds = vec![[DQuat::IDENTITY; 4]; count + 1];
    for stretch in order.chunk_by(|&a, &b| is_steep(a) && is_steep(b)) {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        if !is_steep(first) {
            thirds[first] =
                [0.0, 1.0, 2.0, 3.0].map(|third| upright(first, third / 3.0).rotation());
            continue;
        }
        let entry = (closed || first > 0).then(|| upright((first + count - 1) % count, 1.0));
        let exit = (closed || last + 1 < count).then(|| upright((last + 1) % count, 0.0));
        let mut frame = entry.unwrap_or_else(|| upright(first, 0.0));
        for &index in stretch {
            thirds[index] = frame.carry_along(&pieces[index]);
        }
        let roll = exit.map_or(0.0, |exit| frame.roll_to(exit));
        let (length, mut done) = (stretch.iter().map(|&index| width(index)).sum::<f64>(), 0.0);
        for &index in stretch {
            for (third, rotation) in thirds[index].iter_mut().enumerate() {
                // A path that starts steeply has nothing to roll from, and is ready from the start.
                let share =
                    entry.map_or(1.0, |_| (done + width(index) * third as f64 / 3.0) / length);
                *rotation = rolled(*rotation, roll * share);
            }
            done += width(index);
        }
    }
    let mut end = Frame::of(thirds[count - 1][3]);
    thirds[count] = [end.turn_to(&pieces[count]); 4];
    frame::fit(thirds[0][0], thirds)
}
