//! Rotation-minimising frames along a 3D path. A frame turns +X to the direction and +Y to its up.

use glam::{DMat3, DQuat, DVec3};

use super::Cubic;

/// Steps of the double reflection method (Wang, Jüttler, Zheng and Liu, 2008) in each third of a piece.
const STEPS: usize = 2;

/// A level vector, of any length, to the right of `forward`. If that is vertical, it is the right of a
/// level direction: +X, unless `up` is along that.
pub(super) fn side_of(forward: DVec3, up: DVec3) -> DVec3 {
    let mut sides = [forward, DVec3::X].into_iter().map(|heading| heading.cross(up));
    sides.find(|side| side.length() > 1e-6).unwrap_or(DVec3::Z)
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    forward: DVec3,
    up: DVec3,
}

impl Frame {
    /// As upright as `forward` allows. Going straight up, it is a level frame that has pitched up.
    pub fn upright(forward: DVec3, up: DVec3) -> Self {
        Self { forward, up: side_of(forward, up).cross(forward).normalize() }
    }

    pub fn of(rotation: DQuat) -> Self {
        Self { forward: rotation * DVec3::X, up: rotation * DVec3::Y }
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
        up.map_or_else(|| Self::upright(forward, DVec3::Y), |up| Self { forward, up })
    }

    /// Carries the frame from `from` to `to` in `piece`, and gives its rotation there.
    fn advance(&mut self, piece: &Cubic, from: f64, to: f64) -> DQuat {
        let forward = piece.velocity(to).normalize_or(self.forward);
        *self = self.carry(piece.position(to) - piece.position(from), forward);
        self.rotation()
    }

    /// Turns the frame to the direction in which `piece` starts, and gives its rotation.
    pub fn turn_to(&mut self, piece: &Cubic) -> DQuat {
        self.advance(piece, 0.0, 0.0)
    }

    /// Carries the frame to the end of `piece`, and gives its rotations at 0, ⅓, ⅔ and 1.
    pub fn carry_along(&mut self, piece: &Cubic) -> [DQuat; 4] {
        let mut rotations = [self.turn_to(piece); 4];
        let at = |step: usize| step as f64 / (3 * STEPS) as f64;
        for step in 1..=3 * STEPS {
            rotations[step.div_ceil(STEPS)] = self.advance(piece, at(step - 1), at(step));
        }
        rotations
    }

    /// The roll, from -π to π, that is left after the least turn to the direction of `other`.
    pub fn roll_to(self, other: Self) -> f64 {
        let up = self.carry(DVec3::ZERO, other.forward).up;
        libm::atan2(up.cross(other.up).dot(other.forward), up.dot(other.up))
    }

    pub fn rotation(self) -> DQuat {
        DQuat::from_mat3(&DMat3::from_cols(self.forward, self.up, self.forward.cross(self.up)))
    }
}

/// `rotation`, turned by `roll` radians about its own direction.
pub(super) fn rolled(rotation: DQuat, roll: f64) -> DQuat {
    let (sin, cos) = libm::sincos(roll / 2.0);
    rotation * DQuat::from_xyzw(sin, 0.0, 0.0, cos)
}

/// For each piece, the quaternion's four coordinates as cubics in the piece's parameter. The first
/// frame is upright for `up`.
pub(super) fn frames(
    starts: &[f32],
    pieces: &[Cubic],
    closed: bool,
    up: DVec3,
) -> Vec<[[f32; 4]; 4]> {
    let first = Frame::upright(pieces[0].velocity(0.0).normalize_or(DVec3::X), up);
    let mut frame = first;
    let mut thirds: Vec<[DQuat; 4]> = (pieces.iter().zip(starts))
        .map(
            |(piece, &start)| {
                if start < 1.0 { frame.carry_along(piece) } else { [frame.turn_to(piece); 4] }
            },
        )
        .collect();

    // Going round a closed path leaves a roll, which is undone evenly along its length.
    let roll = if closed { frame.roll_to(first) } else { 0.0 };
    for (index, rotations) in thirds.iter_mut().enumerate() {
        let (from, to) =
            (f64::from(starts[index]), starts.get(index + 1).map_or(1.0, |&to| to.into()));
        for (third, rotation) in rotations.iter_mut().enumerate() {
            *rotation = rolled(*rotation, roll * (from + (to - from) * third as f64 / 3.0));
        }
    }
    fit(first.rotation(), thirds)
}

/// The cubics through each piece's rotations. Each rotation takes the sign that is nearer to the
/// one before it, starting from `previous`.
pub(super) fn fit(mut previous: DQuat, thirds: Vec<[DQuat; 4]>) -> Vec<[[f32; 4]; 4]> {
    let cubics = |rotations: [DQuat; 4]| {
        let samples = rotations.map(|rotation| {
            previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
            previous
        });
        std::array::from_fn(|axis| through_thirds(samples.map(|sample| sample.to_array()[axis])))
    };
    thirds.into_iter().map(cubics).collect()
}

/// The cubic with these values at 0, ⅓, ⅔ and 1.
pub(super) fn through_thirds([first, a, b, c]: [f64; 4]) -> [f32; 4] {
    let [a, b, c] = [a - first, b - first, c - first];
    [first, 9.0 * a - 4.5 * b + c, -22.5 * a + 18.0 * b - 4.5 * c, 13.5 * (a - b) + 4.5 * c]
        .map(|x| x as f32)
}
