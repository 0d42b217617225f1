//! What differs between 2D and 3D.

use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use tweenswarm::{IntoValue, Spatial, Target};

use crate::ToBevy;

/// The core's `Vec2` or `Vec3`, as the type of a swarm's or a path's places.
pub trait Space: Spatial {
    /// With a z of 0 if it has none.
    #[doc(hidden)]
    fn in_3d(self) -> Vec3;

    /// Without the z if it has none.
    #[doc(hidden)]
    fn from_3d(point: Vec3) -> Self;

    /// With the z of `old` if it has none.
    #[doc(hidden)]
    fn translation(self, old: Vec3) -> Vec3;

    /// The rotation that turns `old` to face along this direction.
    #[doc(hidden)]
    fn facing(self, old: &Transform) -> Quat;

    /// A circle or a sphere.
    #[doc(hidden)]
    fn round(id: u64, center: Vec3, radius: f32) -> Target<Self>;

    /// A box whose sides lie along `axes`, which may have any length.
    #[doc(hidden)]
    fn cuboid(id: u64, center: Vec3, size: Vec3, axes: [Vec3; 3]) -> Target<Self>;
}

impl Space for tweenswarm::Vec2 {
    #[inline]
    fn in_3d(self) -> Vec3 {
        self.to_bevy().extend(0.0)
    }

    #[inline]
    fn from_3d(point: Vec3) -> Self {
        point.truncate().into_value()
    }

    #[inline]
    fn translation(self, old: Vec3) -> Vec3 {
        self.to_bevy().extend(old.z)
    }

    fn facing(self, _: &Transform) -> Quat {
        Quat::from_rotation_z(self.to_angle())
    }

    #[inline]
    fn round(id: u64, center: Vec3, radius: f32) -> Target<Self> {
        Target::circle(id, center.truncate(), radius)
    }

    fn cuboid(id: u64, center: Vec3, size: Vec3, [x, ..]: [Vec3; 3]) -> Target<Self> {
        Target::rectangle(id, center.truncate(), size.truncate(), x.truncate().to_angle())
    }
}

impl Space for tweenswarm::Vec3 {
    #[inline]
    fn in_3d(self) -> Vec3 {
        self.to_bevy()
    }

    #[inline]
    fn from_3d(point: Vec3) -> Self {
        point.into_value()
    }

    #[inline]
    fn translation(self, _: Vec3) -> Vec3 {
        self.to_bevy()
    }

    fn facing(self, old: &Transform) -> Quat {
        old.looking_to(self.to_bevy(), old.up()).rotation
    }

    #[inline]
    fn round(id: u64, center: Vec3, radius: f32) -> Target<Self> {
        Target::sphere(id, center, radius)
    }

    fn cuboid(id: u64, center: Vec3, size: Vec3, [_, y, z]: [Vec3; 3]) -> Target<Self> {
        // Unlike taking the matrix apart, this gives a rotation even if a scale is 0.
        let rotation: Quat = Transform::IDENTITY.looking_to(-z, y).rotation;
        Target::cuboid(id, center, size, rotation.into_value())
    }
}
