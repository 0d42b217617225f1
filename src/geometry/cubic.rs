//! What a path is baked into.

use glam::DVec3;

/// One cubic piece of a path, in the piece's own parameter from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cubic(pub [DVec3; 4]);

impl Cubic {
    /// Through `from` and `to`, with these derivatives there.
    pub fn hermite(from: DVec3, leaving: DVec3, to: DVec3, arriving: DVec3) -> Self {
        let chord = to - from;
        Self([
            from,
            leaving,
            3.0 * chord - 2.0 * leaving - arriving,
            leaving + arriving - 2.0 * chord,
        ])
    }

    pub fn line(from: DVec3, chord: DVec3) -> Self {
        Self([from, chord, DVec3::ZERO, DVec3::ZERO])
    }

    pub fn is_line(&self) -> bool {
        self.0[2..] == [DVec3::ZERO; 2]
    }

    /// The same curve from `from` to `to`, as a piece of its own.
    pub fn part(&self, from: f64, to: f64) -> Self {
        let ([_, _, c2, c3], width) = (self.0, to - from);
        Self([
            self.position(from),
            self.velocity(from) * width,
            (c2 + 3.0 * from * c3) * (width * width),
            c3 * (width * width * width),
        ])
    }

    pub fn rows(self, dims: usize) -> impl Iterator<Item = [f32; 4]> {
        (0..dims).map(move |axis| self.0.map(|coefficient| coefficient[axis] as f32))
    }

    pub fn position(&self, u: f64) -> DVec3 {
        let [c0, c1, c2, c3] = self.0;
        c0 + (c1 + (c2 + c3 * u) * u) * u
    }

    pub fn velocity(&self, u: f64) -> DVec3 {
        let [_, c1, c2, c3] = self.0;
        c1 + (2.0 * c2 + 3.0 * u * c3) * u
    }
}

/// Cubics in each piece's row: one per coordinate, and in 3D four more for the frame's quaternion.
pub(crate) const fn row_width(dims: usize) -> usize {
    if dims == 2 { 2 } else { 7 }
}
