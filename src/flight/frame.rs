//! The axes that a pattern turns what it fires to.

use glam::Vec3;

/// Where +X, +Y and +Z are turned to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub forward: Vec3,
    pub left: Vec3,
    pub up: Vec3,
}

impl Frame {
    #[inline]
    pub fn turn(self, vector: Vec3) -> Vec3 {
        self.forward * vector.x + self.left * vector.y + self.up * vector.z
    }
}
