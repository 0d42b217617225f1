//! Lanes of `f64`, for times. They are twice as wide as those of `f32`, and so take two registers.

use std::ops::{Add, Div, Mul, Sub};

/// The first half of a vector's lanes, and the second.
#[derive(Clone, Copy)]
pub(crate) struct Halves<T>(pub T, pub T);

macro_rules! by_halves {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: $operator<Output = T>> $operator for Halves<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
by_halves!(Add add, Sub sub, Mul mul, Div div);
