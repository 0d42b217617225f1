//! Values with their types erased, and how one is added to another.

use std::any::TypeId;

use crate::{Quat, Transform, Value};

/// The coordinates of a value of any type, padded with zeros.
pub(super) type Numbers = [f32; 10];

#[inline]
pub(super) fn to_numbers<V: Value>(value: V) -> Numbers {
    let mut numbers = Numbers::default();
    bytemuck::bytes_of_mut(&mut numbers)[..size_of::<V>()]
        .copy_from_slice(bytemuck::bytes_of(&value));
    numbers
}

#[inline]
pub(super) fn from_numbers<V: Value>(numbers: &Numbers) -> V {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(numbers)[..size_of::<V>()])
}

/// What it means to move a value by a change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Algebra {
    Vector,
    /// Rotations compose.
    Rotation,
    /// Translations add, rotations compose and scales multiply.
    Transform,
    /// A whole number that is too long for an `f32`, as the sum of four.
    Count,
}

impl Algebra {
    #[inline]
    pub fn of<V: Value>() -> Self {
        match TypeId::of::<V>() {
            id if id == TypeId::of::<Quat>() => Self::Rotation,
            id if id == TypeId::of::<Transform>() => Self::Transform,
            _ => Self::Vector,
        }
    }

    /// The change that changes nothing.
    #[inline]
    pub fn nothing(self) -> Numbers {
        match self {
            Self::Vector | Self::Count => Numbers::default(),
            Self::Rotation => to_numbers(Quat::IDENTITY),
            Self::Transform => to_numbers(Transform::IDENTITY),
        }
    }

    #[inline]
    pub fn plus(self, value: &Numbers, change: &Numbers) -> Numbers {
        self.shift(value, change, false)
    }

    #[inline]
    pub fn minus(self, value: &Numbers, change: &Numbers) -> Numbers {
        self.shift(value, change, true)
    }

    #[inline]
    fn shift(self, value: &Numbers, change: &Numbers, back: bool) -> Numbers {
        let turned = |rotation: Quat, by: Quat| {
            // In `f64`, whose quaternions have the same arithmetic on every platform.
            let by = if back { by.conjugate() } else { by };
            (by.as_dquat().normalize() * rotation.as_dquat()).as_quat()
        };
        let sign: f32 = if back { -1.0 } else { 1.0 };
        match self {
            Self::Vector => {
                std::array::from_fn(
                    |axis| {
                        if axis < 4 { value[axis] + sign * change[axis] } else { 0.0 }
                    },
                )
            }
            Self::Rotation => to_numbers(turned(from_numbers(value), from_numbers(change))),
            Self::Transform => {
                let [own, by] = [value, change].map(from_numbers::<Transform>);
                to_numbers(Transform::new(
                    own.translation() + by.translation() * sign,
                    turned(own.rotation(), by.rotation()),
                    if back { own.scale() / by.scale() } else { own.scale() * by.scale() },
                ))
            }
            Self::Count => split_count(count_of(value) + f64::from(sign) * count_of(change)),
        }
    }
}

pub(super) fn count_of(numbers: &Numbers) -> f64 {
    numbers[..4].iter().copied().map(f64::from).sum::<f64>().round()
}

/// Two numbers of one sign, whose sum is exactly `count` if that is whole and under 2⁴⁷.
pub(super) fn split_count(count: f64) -> Numbers {
    // Of an `f64`'s 53 digits, an `f32` has the first 24.
    let high = f64::from_bits(count.to_bits() & !((1 << 29) - 1));
    to_numbers(crate::Vec2::new(high as f32, (count - high) as f32))
}
