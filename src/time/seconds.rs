//! The ways a caller can give a time.

use std::time::Duration;

use super::{SECOND, round};

trait Sealed {}
impl Sealed for f32 {}
impl Sealed for f64 {}
impl Sealed for Duration {}

/// A length of time: seconds as `f32` or `f64`, or a [`Duration`]. It is sealed.
#[diagnostic::on_unimplemented(note = "give seconds as a float, such as `2.0`, or a `Duration`")]
#[expect(private_bounds, reason = "seals the trait")]
pub trait Seconds: Copy + Sealed {
    /// The number of seconds meant. An `f32` that is the nearest one to a whole millisecond or
    /// tick means exactly that, so `0.1_f32` is a tenth of a second.
    #[must_use]
    fn to_seconds(self) -> f64;
}

impl Seconds for f64 {
    #[inline]
    fn to_seconds(self) -> f64 {
        self
    }
}

impl Seconds for f32 {
    #[inline]
    fn to_seconds(self) -> f64 {
        let given = f64::from(self);
        [1000.0, SECOND]
            .into_iter()
            .map(|per_second| round(given * per_second) / per_second)
            .find(|&meant| meant as f32 == self)
            .unwrap_or(given)
    }
}

impl Seconds for Duration {
    #[inline]
    fn to_seconds(self) -> f64 {
        self.as_secs_f64()
    }
}
