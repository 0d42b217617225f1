//! The types of glam 0.32, which stand in for ours as plain arrays do.

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{IntoValue, Sealed};

macro_rules! stand_ins {
    ($($name:ident),*) => {$(
        impl Sealed for glam032::$name {}
        impl IntoValue for glam032::$name {
            type Value = $name;
        }
    )*};
}
stand_ins!(Vec2, Vec3, Vec4, Quat);
