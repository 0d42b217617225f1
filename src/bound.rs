//! `min` and `max` with the same bits everywhere.

/// Given 0 and -0, `f64::min` and `f64::max` pick one by platform and optimisation level. These
/// give the bound whenever the number is not strictly inside it, and so also for NaN.
pub(crate) trait Bound: PartialOrd + Sized {
    #[inline(always)]
    fn at_least(self, bound: Self) -> Self {
        if self > bound { self } else { bound }
    }

    #[inline(always)]
    fn at_most(self, bound: Self) -> Self {
        if self < bound { self } else { bound }
    }
}

impl Bound for f32 {}
impl Bound for f64 {}
