//! The types that pools move, and the plain arrays that stand in for them.

use std::fmt::Debug;

use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};

use crate::Error;
use crate::error::in_range;
use crate::limits::MAX_COORDINATE;

/// Coordinates in the widest value.
pub(crate) const MAX_DIMS: usize = 4;

mod sealed {
    pub trait Sealed {}
}

/// A type that can be tweened: `f32`, [`Vec2`], [`Vec3`] or [`Vec4`].
pub trait Value: IntoValue<Value = Self> + Debug + PartialEq + Send + Sync {}

/// A value that is a place, so that it can have paths, waves and regions: [`Vec2`] or [`Vec3`].
pub trait Spatial: Value {}
impl Spatial for Vec2 {}
impl Spatial for Vec3 {}

/// A [`Value`], or the plain array with the same coordinates.
pub trait IntoValue: Pod + sealed::Sealed {
    /// The value that this stands for.
    type Value: Value;
}

impl sealed::Sealed for f32 {}
impl Value for f32 {}
impl IntoValue for f32 {
    type Value = f32;
}

macro_rules! vectors {
    ($($vector:ty: $dims:literal),*) => {$(
        impl sealed::Sealed for $vector {}
        impl sealed::Sealed for [f32; $dims] {}
        impl Value for $vector {}
        impl IntoValue for $vector {
            type Value = $vector;
        }
        impl IntoValue for [f32; $dims] {
            type Value = $vector;
        }
    )*};
}
vectors!(Vec2: 2, Vec3: 3, Vec4: 4);

pub(crate) const fn dims<V: Value>() -> usize {
    size_of::<V>() / size_of::<f32>()
}

#[inline]
pub(crate) fn into_value<P: IntoValue>(point: P) -> P::Value {
    bytemuck::cast(point)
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
    numbers.iter().try_for_each(|&x| in_range(what, x, -MAX_COORDINATE, MAX_COORDINATE).map(drop))
}

#[inline]
pub(crate) fn coordinates_mut<V: Value>(value: &mut V) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(value))
}

/// In three dimensions, with z = 0 if it has none.
#[inline]
pub(crate) fn in_space<V: Spatial>(point: impl IntoValue<Value = V>) -> Vec3 {
    let point = [into_value(point)];
    Vec3::from_array(std::array::from_fn(|axis| {
        coordinates(&point).get(axis).copied().unwrap_or(0.0)
    }))
}
