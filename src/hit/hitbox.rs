//! How an entity hits things.

use crate::Error;
use crate::error::in_range;
use crate::limits::MAX_COORDINATE;

/// An entity's size, its layers, and what it does when it touches a [`Target`](crate::Target).
///
/// A pool has [one for all its entities](crate::Pool::set_default_hitbox), and a shot, a tween or a follower
/// may have its own in place of that. Unless told otherwise it is in every layer and ends at its first hit.
///
/// ```
/// use tweenswarm::{Hitbox, Shot, Shots, Vec2};
///
/// let mut bullets = Shots::<Vec2>::new();
/// bullets.set_default_hitbox(Hitbox::new(2.0))?;
/// bullets.spawn(Shot::new().speed(900.0).hitbox(Hitbox::new(6.0).pierce(3)))?;
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Hitbox {
    pub(crate) radius: f32,
    pub(crate) layers: u32,
    /// The targets that it passes through, or [`Self::ONLY_REPORTS`].
    pierces: u32,
}

impl Hitbox {
    pub(crate) const POINT: Self = Self::new(0.0);

    /// A circle, or in 3D a sphere. A radius of 0 is a point.
    pub const fn new(radius: f32) -> Self {
        Self { radius, layers: u32::MAX, pierces: 0 }
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        in_range("the hitbox's radius", self.radius, 0.0, MAX_COORDINATE).map(|_| self)
    }

    /// The last two are bits, and not numbers.
    #[inline]
    pub(crate) fn columns(self) -> [f32; 3] {
        [self.radius, f32::from_bits(self.layers), f32::from_bits(self.pierces)]
    }

    #[inline]
    pub(crate) fn from_columns([radius, layers, pierces]: [f32; 3]) -> Self {
        Self { radius, layers: layers.to_bits(), pierces: pierces.to_bits() }
    }
}

#[cfg(feature = "hits")]
impl Hitbox {
    const ONLY_REPORTS: u32 = u32::MAX;

    /// It touches only targets whose [mask](crate::Target::mask) has one of these bits.
    pub const fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// It passes through this many targets, and ends on the next. It hits each only once, however long
    /// they overlap. With `u32::MAX` only [culling](crate::Target::outside) ends it.
    pub const fn pierce(self, targets: u32) -> Self {
        Self { pierces: if targets == Self::ONLY_REPORTS { targets - 1 } else { targets }, ..self }
    }

    /// It reports a target in every step in which they touch, and only [culling](crate::Target::outside) ends it.
    /// It replaces [`Hitbox::pierce`].
    pub const fn only_report(self) -> Self {
        Self { pierces: Self::ONLY_REPORTS, ..self }
    }

    /// Its radius.
    #[must_use]
    pub const fn radius(self) -> f32 {
        self.radius
    }

    /// The bits of its [layers](Hitbox::layers).
    #[must_use]
    pub const fn layer_bits(self) -> u32 {
        self.layers
    }

    /// The targets that it [passes through](Hitbox::pierce), or `None` if it [only reports](Hitbox::only_report).
    #[inline]
    #[must_use]
    pub fn pierces(self) -> Option<u32> {
        (self.pierces != Self::ONLY_REPORTS).then_some(self.pierces)
    }
}
