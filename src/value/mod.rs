//! The types that pools move, and the plain arrays that stand in for them.

#[cfg(feature = "glam032")]
mod older_glam;
mod transform;
mod types;

use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};
use std::panic::RefUnwindSafe;

use bytemuck::Pod;
use glam::{DVec4, Vec3};
pub use transform::Transform;

use crate::Error;
use crate::error::in_range;
use crate::lanes::rigid::{UNIT_SLACK, rotation_axis};
use crate::limits::MAX_COORDINATE;

/// Coordinates in the widest vector.
pub(crate) const MAX_DIMS: usize = 4;
/// Coordinates in the widest value: a transform.
pub(crate) const MAX_COORDINATES: usize = 10;

/// Types of value that there is room for: see [`Sealed::KIND`].
pub(crate) const VALUE_KINDS: u32 = 8;

pub(crate) trait Sealed: RefUnwindSafe {
    /// Different for each type of value, and below [`VALUE_KINDS`].
    const KIND: u32 = 0;
    const ROTATES: bool = false;
}

/// A type that can be tweened: a [`Vector`], or one that is [`Oriented`].
///
/// This and the other traits of values are sealed. Convert your own types through plain arrays.
pub trait Value: IntoValue<Value = Self> + Debug + PartialEq + Send + Sync {}

/// A value whose coordinates are independent, so that it can follow a Bézier and has a direction:
/// `f32`, [`Vec2`](glam::Vec2), [`Vec3`] or [`Vec4`](glam::Vec4).
pub trait Vector:
    Value + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

/// A value that is a place, so that it can have paths, waves and regions: [`Vec2`](glam::Vec2) or [`Vec3`].
pub trait Spatial: Vector {}

/// A value with a rotation in it, which moves by a [`Blend`](crate::Blend): [`Quat`](glam::Quat) or [`Transform`].
pub trait Oriented: Value {}

/// A [`Value`], or the plain array with the same coordinates. Four of them are a [`Vec4`](glam::Vec4).
#[diagnostic::on_unimplemented(
    note = "give an `f32`, an array of `f32`s, or a type that tweenswarm exports; for a vector of another library or another version of glam, pass `.to_array()`"
)]
#[expect(private_bounds, reason = "seals the trait, and those built on it")]
pub trait IntoValue: Pod + Sealed {
    /// The value that this stands for.
    type Value: Value;

    /// That value.
    #[inline]
    #[must_use]
    fn into_value(self) -> Self::Value {
        bytemuck::cast(self)
    }
}

pub(crate) const fn dims<V: Value>() -> usize {
    size_of::<V>() / size_of::<f32>()
}

pub(crate) const fn rotates<V: Value>() -> bool {
    V::ROTATES
}

#[inline]
pub(crate) fn coordinates<V: Value>(values: &[V]) -> &[f32] {
    bytemuck::cast_slice(values)
}

/// The value whose coordinates lead `numbers`.
#[inline]
pub(crate) fn from_coordinates<V: Value>(numbers: &[f32]) -> V {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[..dims::<V>()]))
}

#[inline]
pub(crate) fn check_coordinates(what: &'static str, numbers: &[f32]) -> Result<(), Error> {
    // All at once first, which needs no branch for each.
    if numbers.iter().fold(true, |fine, x| fine & (x.abs() <= MAX_COORDINATE)) {
        return Ok(());
    }
    numbers.iter().try_for_each(|&x| in_range(what, x, -MAX_COORDINATE, MAX_COORDINATE).map(drop))
}

#[inline]
pub(crate) fn coordinates_mut<V: Value>(value: &mut V) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(value))
}

/// In three dimensions, with z = 0 if it has none.
#[inline]
pub(crate) fn in_space<V: Spatial>(point: impl IntoValue<Value = V>) -> Vec3 {
    let point = [point.into_value()];
    Vec3::from_array(std::array::from_fn(|axis| {
        coordinates(&point).get(axis).copied().unwrap_or(0.0)
    }))
}

/// The quaternion in `value`, if it has one.
#[inline]
pub(crate) fn rotation_mut<V: Value>(value: &mut V) -> Option<&mut [f32; 4]> {
    V::ROTATES.then(|| coordinates_mut(value)[rotation_axis(dims::<V>())..].first_chunk_mut())?
}

/// `rotation` at unit length. If it is that already, it keeps its bits.
#[inline]
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> Result<[f32; 4], Error> {
    let wide = DVec4::from_array(rotation.map(f64::from));
    if (wide.length_squared() - 1.0).abs() <= f64::from(UNIT_SLACK) / 2.0 {
        return Ok(rotation);
    }
    let length = in_range("the length of the rotation", wide.length(), 1e-6, 1e6)?;
    Ok((wide / length).to_array().map(|x| x as f32))
}

/// Checks a value from the host, and normalises any rotation in it.
#[inline]
pub(crate) fn checked<V: Value>(what: &'static str, mut value: V) -> Result<V, Error> {
    check_coordinates(what, coordinates(&[value]))?;
    if let Some(rotation) = rotation_mut(&mut value) {
        *rotation = unit_rotation(*rotation)?;
    }
    Ok(value)
}

/// The dot product of two values' quaternions, or 1 if they have none.
#[inline]
pub(crate) fn agreement<V: Value>(mut a: V, mut b: V) -> f32 {
    (rotation_mut(&mut a).zip(rotation_mut(&mut b)))
        .map_or(1.0, |(a, b)| a.iter().zip(b).map(|(a, b)| a * *b).sum())
}

/// `value`, with any quaternion negated if that makes the way to it from `near` the short one.
#[inline]
pub(crate) fn aligned<V: Value>(mut value: V, near: V) -> V {
    if agreement(value, near) < 0.0
        && let Some(rotation) = rotation_mut(&mut value)
    {
        *rotation = rotation.map(|x| 0.0 - x);
    }
    value
}

/// The low corner and the high one, which may be infinite.
pub(crate) fn checked_box<V: Spatial>(
    low: impl IntoValue<Value = V>,
    high: impl IntoValue<Value = V>,
) -> Result<[[f32; 3]; 2], Error> {
    let (low, high) = (in_space(low).to_array(), in_space(high).to_array());
    for (low, high) in low.into_iter().zip(high) {
        in_range("a coordinate of the box's low corner", low, f32::NEG_INFINITY, f32::INFINITY)?;
        in_range("a coordinate of the box's high corner", high, low, f32::INFINITY)?;
    }
    Ok([low, high])
}
