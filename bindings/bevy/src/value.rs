//! Bevy's types as the core's values, and back.

use bevy_color::{Alpha, Color, Hsla, Hsva, LinearRgba, Oklaba, Oklcha, Srgba};
use bevy_math::{Quat, Vec2, Vec3, Vec4};
use bevy_transform::prelude::*;
use tweenswarm::{IntoValue, Value};

use crate::Cause;

/// A vector or a rotation that the core has handed back.
///
/// The other way needs no call, since the core takes Bevy's vectors as they are.
pub trait ToBevy {
    /// Bevy's type of the same name.
    type Bevy;

    /// The same numbers in that type.
    fn to_bevy(self) -> Self::Bevy;
}

/// A type that a [`Property`](crate::Property) can have. Implement it to animate a type of your own.
pub trait Tweenable: Copy + 'static {
    /// The core's type whose numbers are moved.
    type Value: Value;

    /// Its numbers.
    fn to_value(self) -> Self::Value;

    /// The one that has these numbers. An ease that overshoots can take them out of their usual range.
    fn from_value(value: Self::Value) -> Self;
}

/// What a move of a `Property<T>` can be given: a `T`, or for a colour such types as `Srgba`.
pub trait ValueOf<T: Tweenable> {
    /// Its numbers.
    ///
    /// # Errors
    /// If it has none, as `Val::Auto` has none.
    fn value_of(self) -> Result<T::Value, Cause>;
}

impl<T: Tweenable> ValueOf<T> for T {
    fn value_of(self) -> Result<T::Value, Cause> {
        Ok(self.to_value())
    }
}

impl Tweenable for f32 {
    type Value = f32;

    #[inline]
    fn to_value(self) -> f32 {
        self
    }

    #[inline]
    fn from_value(value: f32) -> Self {
        value
    }
}

macro_rules! glam_types {
    ($($name:ident),*) => {$(
        impl ToBevy for tweenswarm::$name {
            type Bevy = $name;

            #[inline]
            fn to_bevy(self) -> $name {
                $name::from_array(self.to_array())
            }
        }

        impl Tweenable for $name {
            type Value = tweenswarm::$name;

            #[inline]
            fn to_value(self) -> Self::Value {
                self.into_value()
            }

            #[inline]
            fn from_value(value: Self::Value) -> Self {
                value.to_bevy()
            }
        }
    )*};
}
glam_types!(Vec2, Vec3, Vec4, Quat);

impl Tweenable for Transform {
    type Value = tweenswarm::Transform;

    #[inline]
    fn to_value(self) -> Self::Value {
        tweenswarm::Transform::new(self.translation, self.rotation.into_value(), self.scale)
    }

    #[inline]
    fn from_value(value: Self::Value) -> Self {
        let (translation, scale) = (value.translation().to_bevy(), value.scale().to_bevy());
        Self { translation, rotation: value.rotation().to_bevy(), scale }
    }
}

/// Colours move through Oklab, where equal steps look equal.
impl Tweenable for Color {
    type Value = tweenswarm::Vec4;

    #[inline]
    fn to_value(self) -> Self::Value {
        let Oklaba { lightness, a, b, alpha } = self.into();
        tweenswarm::Vec4::new(lightness, a, b, alpha)
    }

    #[inline]
    fn from_value(value: Self::Value) -> Self {
        Self::oklab(value.x, value.y, value.z).with_alpha(value.w.clamp(0.0, 1.0))
    }
}

macro_rules! colors {
    ($($name:ident),*) => {$(
        impl ValueOf<Color> for $name {
            fn value_of(self) -> Result<tweenswarm::Vec4, Cause> {
                Ok(Color::from(self).to_value())
            }
        }
    )*};
}
colors!(Srgba, LinearRgba, Hsla, Hsva, Oklaba, Oklcha);
