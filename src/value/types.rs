//! Which types are values, and which arrays stand in for them.

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{IntoValue, Oriented, Sealed, Spatial, Transform, Value, Vector};

macro_rules! values {
    ($($kind:literal => $value:ty: $family:ident, rotates: $rotates:literal $(, $array:ty)?;)*) => {$(
        impl Sealed for $value {
            const KIND: u32 = $kind;
            const ROTATES: bool = $rotates;
        }
        impl Value for $value {}
        impl $family for $value {}
        impl IntoValue for $value {
            type Value = $value;
        }
        $(
            impl Sealed for $array {}
            impl IntoValue for $array {
                type Value = $value;
            }
        )?
    )*};
}
values! {
    0 => f32: Vector, rotates: false;
    1 => Vec2: Vector, rotates: false, [f32; 2];
    2 => Vec3: Vector, rotates: false, [f32; 3];
    3 => Vec4: Vector, rotates: false, [f32; 4];
    4 => Quat: Oriented, rotates: true;
    5 => Transform: Oriented, rotates: true, [f32; 10];
}

impl Spatial for Vec2 {}
impl Spatial for Vec3 {}
