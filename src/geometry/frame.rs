//! Rotation-minimising frames along a 3D path. A frame turns +X to the direction and +Y to its up.

use glam::{DMat3, DQuat, DVec3};

use super::Cubic;

/// Steps of the double reflection method (Wang, Jüttler, Zheng and Liu, 2008) in each third of a piece.
const STEPS: usize = 2;

#[derive(Clone, Copy)]
struct Frame {
    forward: DVec3,
    up: DVec3,
}

impl Frame {
    /// As upright as `forward` allows. Going straight up, it is a level frame that has pitched up.
    fn upright(forward: DVec3) -> Self {
        let side = forward.cross(DVec3::Y);
        let side = if side.length() > 1e-6 { side } else { DVec3::Z };
        Self { forward, up: side.cross(forward).normalize() }
    }

    /// Carries the frame along a chord, to where the direction is `forward`. With no chord, that
    /// is the least turn round a corner, and turning right round keeps the up.
    fn carry(self, chord: DVec3, forward: DVec3) -> Self {
        let reflect = |v: DVec3, normal: DVec3| v - normal * (2.0 * v.dot(normal));
        let first = chord.normalize_or(self.forward);
        let gap = forward - reflect(self.forward, first);
        let up = reflect(self.up, first);
        let up = if gap.length() > 1e-6 { reflect(up, gap.normalize()) } else { up };
        let up = (up - forward * up.dot(forward)).try_normalize();
        up.map_or_else(|| Self::upright(forward), |up| Self { forward, up })
    }

    fn rotation(self) -> DQuat {
        DQuat::from_mat3(&DMat3::from_cols(self.forward, self.up, self.forward.cross(self.up)))
    }
}

/// For each piece, the quaternion's four coordinates as cubics in the piece's parameter.
pub(super) fn frames(starts: &[f32], pieces: &[Cubic], closed: bool) -> Vec<[[f32; 4]; 4]> {
    let first = Frame::upright(pieces[0].velocity(0.0).normalize_or(DVec3::X));
    let mut frame = first;
    let thirds: Vec<[DQuat; 4]> = (pieces.iter().zip(starts))
        .map(|(piece, &start)| {
            let mut advance = |from: f64, to: f64| {
                let forward = piece.velocity(to).normalize_or(frame.forward);
                frame = frame.carry(piece.position(to) - piece.position(from), forward);
                frame
            };
            let mut rotations = [advance(0.0, 0.0).rotation(); 4];
            let at = |step: usize| step as f64 / (3 * STEPS) as f64;
            for step in (1..=3 * STEPS).filter(|_| start < 1.0) {
                let frame = advance(at(step - 1), at(step));
                if step % STEPS == 0 {
                    rotations[step / STEPS] = frame.rotation();
                }
            }
            rotations
        })
        .collect();

    // Going round a closed path leaves a roll, which is undone evenly along its length.
    let back = frame.carry(DVec3::ZERO, first.forward).up;
    let roll = if closed {
        libm::atan2(back.cross(first.up).dot(first.forward), back.dot(first.up))
    } else {
        0.0
    };
    let mut previous = first.rotation();
    let fit = |(index, rotations): (usize, [DQuat; 4])| {
        let (from, to) =
            (f64::from(starts[index]), starts.get(index + 1).map_or(1.0, |&to| to.into()));
        let samples: [DQuat; 4] = std::array::from_fn(|third| {
            let (sin, cos) = libm::sincos(roll * (from + (to - from) * third as f64 / 3.0) / 2.0);
            let rotation = rotations[third] * DQuat::from_xyzw(sin, 0.0, 0.0, cos);
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            previous
        });
        std::array::from_fn(|axis| through_thirds(samples.map(|sample| sample.to_array()[axis])))
    };
    thirds.into_iter().enumerate().map(fit).collect()
}

/// The cubic with these values at 0, ⅓, ⅔ and 1.
pub(super) fn through_thirds([first, a, b, c]: [f64; 4]) -> [f32; 4] {
    let [a, b, c] = [a - first, b - first, c - first];
    [first, 9.0 * a - 4.5 * b + c, -22.5 * a + 18.0 * b - 4.5 * c, 13.5 * (a - b) + 4.5 * c]
        .map(|x| x as f32)
}
