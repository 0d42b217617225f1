//! Inverting a rising polynomial in lanes, by bisection and then Newton's method.

use super::Lanes;
use super::math::clamp;

/// Vectors to solve together. Each iteration waits on the one before it, so one vector alone
/// would leave the processor idle.
pub(crate) const TOGETHER: usize = 8;

/// `c[0] u + c[1] u² + ... = target`, for `u` in `0..=1`.
#[derive(Clone, Copy)]
pub(crate) struct Equation<F, const N: usize> {
    c: [F; N],
    target: F,
    /// The start of the interval that holds the root.
    low: F,
    pub root: F,
}

impl<F: Copy, const N: usize> Equation<F, N> {
    #[inline(always)]
    pub fn new<L: Lanes<F = F>>(l: L, c: [F; N], target: F) -> Self {
        Self { c, target, low: l.splat(0.0), root: l.splat(0.0) }
    }

    /// The derivative of its left side.
    #[inline(always)]
    pub fn slope<L: Lanes<F = F>>(&self, u: F) -> F {
        slope::<L, N>(self.c, u)
    }
}

/// `c[0] u + c[1] u² + ...`
#[inline(always)]
pub(crate) fn value<L: Lanes, const N: usize>(c: [L::F; N], u: L::F) -> L::F {
    let mut sum = c[N - 1];
    for power in (0..N - 1).rev() {
        sum = sum * u + c[power];
    }
    sum * u
}

/// The derivative of [`value`].
#[inline(always)]
pub(crate) fn slope<L: Lanes, const N: usize>(c: [L::F; N], u: L::F) -> L::F {
    let mut sum = c[N - 1] * N as f32;
    for power in (0..N - 1).rev() {
        sum = sum * u + c[power] * (power + 1) as f32;
    }
    sum
}

#[inline(always)]
pub(crate) fn solve<L: Lanes, const N: usize>(
    l: L,
    equations: &mut [Equation<L::F, N>],
    bisections: u32,
    newton_steps: u32,
) {
    let mut width = 1.0;
    for _ in 0..bisections {
        width *= 0.5;
        for Equation { c, target, low, .. } in equations.iter_mut() {
            // A select of `low` itself would become a masked store, which is slow on AMD.
            let past = l.lt(*target, value::<L, N>(*c, *low + width));
            *low = *low + l.select(past, l.splat(0.0), l.splat(width));
        }
    }
    // A root found exactly stays put: the slope may be 0 there, where Newton's method is lost.
    for Equation { c, target, low, root } in equations.iter_mut() {
        *root = l.select(l.lt(value::<L, N>(*c, *low), *target), *low + width * 0.5, *low);
    }
    for _ in 0..newton_steps {
        for Equation { c, target, low, root } in equations.iter_mut() {
            let step = (value::<L, N>(*c, *root) - *target)
                / l.max(slope::<L, N>(*c, *root), l.splat(1e-9));
            *root = clamp(l, *root - step, *low, *low + width);
        }
    }
}
