//! Boxes along the axes, which bound where things can touch.

use glam::Vec3A;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Aabb {
    pub(super) const EMPTY: Self = Self { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY };
    pub(super) const ALL: Self = Self { low: Vec3A::NEG_INFINITY, high: Vec3A::INFINITY };

    #[inline(always)]
    pub fn between(one: impl Into<Vec3A>, other: impl Into<Vec3A>) -> Self {
        let (one, other) = (one.into(), other.into());
        Self { low: one.min(other), high: one.max(other) }
    }

    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub fn widened(self, by: impl Into<Vec3A>) -> Self {
        let by = by.into();
        Self { low: self.low - by, high: self.high + by }
    }

    /// Widened by `by`, by more than the rounding of its coordinates, and by more than a touch allows for its own.
    /// The last follows the largest coordinate along any axis.
    #[inline(always)]
    pub fn padded(self, by: f32) -> Self {
        let size = self.low.abs().max(self.high.abs()) + by;
        self.widened(size * 1e-6 + (size.max_element() * 4e-12 + by))
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }
}
