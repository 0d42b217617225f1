//! A translation, rotation and scale.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3};

use super::IntoValue;
use crate::lanes::Scalar;
use crate::lanes::rigid::matrix;

/// A scale, then a rotation, then a translation.
///
/// In memory it is ten `f32`s with no padding: the translation, the rotation's `x, y, z, w`, and
/// the scale. A pool checks it, and normalises its rotation, when it is spawned.
///
/// ```
/// use tweenswarm::{Blend, Quat, Transform, Tween, Tweens, glam::Mat4};
///
/// let shut = Transform::IDENTITY.with_translation([2.0, 0.0, 0.0]);
/// let open = shut.with_rotation(Quat::from_rotation_y(1.5));
/// let mut doors = Tweens::new();
/// doors.spawn(Tween::line(shut, open).blend(Blend::DualQuat))?;
///
/// let mut instances = [Mat4::ZERO; 1];
/// doors.sample().matrices(&mut instances).write()?;
/// assert_eq!(instances, [shut.to_matrix()]);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct Transform {
    translation: Vec3,
    /// Not a `Quat`, whose alignment would add padding.
    rotation: [f32; 4],
    scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: [0.0, 0.0, 0.0, 1.0], scale: Vec3::ONE };

    /// From its three parts.
    #[inline]
    pub fn new(
        translation: impl IntoValue<Value = Vec3>,
        rotation: Quat,
        scale: impl IntoValue<Value = Vec3>,
    ) -> Self {
        Self::IDENTITY.with_translation(translation).with_rotation(rotation).with_scale(scale)
    }

    /// With another translation.
    #[inline]
    pub fn with_translation(self, translation: impl IntoValue<Value = Vec3>) -> Self {
        Self { translation: translation.into_value(), ..self }
    }

    /// With another rotation.
    #[inline]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation: rotation.to_array(), ..self }
    }

    /// With another scale.
    #[inline]
    pub fn with_scale(self, scale: impl IntoValue<Value = Vec3>) -> Self {
        Self { scale: scale.into_value(), ..self }
    }

    /// The translation.
    #[inline]
    #[must_use]
    pub fn translation(&self) -> Vec3 {
        self.translation
    }

    /// The rotation.
    #[inline]
    #[must_use]
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// The scale along each axis.
    #[inline]
    #[must_use]
    pub fn scale(&self) -> Vec3 {
        self.scale
    }

    /// The matrix, with the bits that [`Sample::matrices`](crate::Sample::matrices) gives. The
    /// rotation must be of unit length, as it is in any transform from a pool.
    #[must_use]
    pub fn to_matrix(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&matrix(Scalar::ALL, bytemuck::cast(*self)))
    }
}

impl Default for Transform {
    /// [`Transform::IDENTITY`].
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transform")
            .field("translation", &self.translation)
            .field("rotation", &self.rotation())
            .field("scale", &self.scale)
            .finish()
    }
}
