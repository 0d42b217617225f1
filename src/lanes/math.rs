//! Elementary functions built from the lane operations.
//!
//! Each polynomial is a minimax fit (Lawson's reweighted least squares on 4,001 points) of the
//! form shown, with its coefficients then rounded to `f32`. The forms are exact where it matters.

use super::{Lanes, round};

/// `c[0] + c[1] x + c[2] x² + ...` by Horner's rule.
#[inline(always)]
pub(crate) fn polynomial<L: Lanes, const N: usize>(l: L, x: L::F, c: [f32; N]) -> L::F {
    let mut sum = l.splat(c[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + c[power];
    }
    sum
}

#[inline(always)]
pub(crate) fn one_minus<L: Lanes>(l: L, x: L::F) -> L::F {
    l.splat(1.0) - x
}

/// `x` within `low..=high`. NaN becomes `low`.
#[inline(always)]
pub(crate) fn clamp<L: Lanes>(l: L, x: L::F, low: L::F, high: L::F) -> L::F {
    l.min(l.max(x, low), high)
}

/// `y` where `x` is positive, and 0 elsewhere.
#[inline(always)]
pub(crate) fn if_positive<L: Lanes>(l: L, x: L::F, y: L::F) -> L::F {
    l.select(l.lt(l.splat(0.0), x), y, l.splat(0.0))
}

/// `1 - cos(x π/2)` for `|x| <= 1`, as `x² + x² (1 - x²) P(x²)`: within 7e-8, exact at 0 and 1.
#[inline(always)]
pub(crate) fn versine<L: Lanes>(l: L, x: L::F) -> L::F {
    let square = x * x;
    let bulge = polynomial(l, square, [0.233_698_7, -0.019_953_232, 0.000_858_199_55]);
    square + square * one_minus(l, square) * bulge
}

/// `cos(2π turns)` for `|turns| < 2^22`: within 5e-7, exact at whole and half turns.
#[inline(always)]
pub(crate) fn cos_turns<L: Lanes>(l: L, turns: L::F) -> L::F {
    let rest = turns - round::<L>(turns);
    let half_angle = one_minus(l, versine(l, rest + rest));
    (half_angle + half_angle) * half_angle - 1.0
}

/// `2^x` for `-126 <= x <= 127`, as `2^n (1 + f P(f))`: within 1.1e-7 of its size, exact at
/// whole numbers.
#[inline(always)]
pub(crate) fn exp2<L: Lanes>(l: L, x: L::F) -> L::F {
    #[expect(clippy::approx_constant, reason = "the fit is better with this than with ln 2")]
    const P: [f32; 6] =
        [1.0, 0.693_147, 0.240_222_42, 0.055_507_336, 0.009_671_517, 0.001_326_473_7];
    let whole = round::<L>(x);
    polynomial(l, x - whole, P) * l.pow2(whole)
}

/// `log2(x)` for `0 <= x < 2^126`, as `n + s P(s²)` with `s = (m - 1) / (m + 1)`: within 2e-8 of its
/// size for normal `x`. `rest` is `1 - x`, which keeps the digits that `x` has lost near 1.
#[inline(always)]
pub(crate) fn log2<L: Lanes>(l: L, x: L::F, rest: L::F) -> L::F {
    const P: [f32; 4] = [2.885_39, 0.961_798_85, 0.576_713_7, 0.431_752_83];
    let zero = l.splat(0.0);
    let whole = l.exponent(x * std::f32::consts::SQRT_2);
    let excess = l.select(l.lt(zero, l.abs(whole)), x * l.pow2(zero - whole) - 1.0, zero - rest);
    let s = excess / (excess + 2.0);
    whole + s * polynomial(l, s * s, P)
}

/// `sin(2π turns)` for `|turns| < 2^22`: within 2e-7, and exact at every quarter turn.
#[inline(always)]
pub(crate) fn sin_turns<L: Lanes>(l: L, turns: L::F) -> L::F {
    let rest = turns - round::<L>(turns);
    let size = one_minus(l, versine(l, l.abs(rest) * 4.0 - 1.0));
    l.select(l.lt(rest, l.splat(0.0)), l.splat(0.0) - size, size)
}

/// `sin(2π turns)` and `cos(2π turns)`, from the half angle, whose sine is `x + x (1 - x²) P(x²)`.
/// For `|turns| < 2^22` both are within 5e-7, and exact at whole and half turns. Near 0 the sine is
/// within that share of its size. For any other finite input they are from -1 to 1.
#[inline(always)]
pub(crate) fn sin_cos_turns<L: Lanes>(l: L, turns: L::F) -> (L::F, L::F) {
    const P: [f32; 4] = [0.570_796_3, -0.075_167_36, 0.004_522_112_7, -0.000_151_280_82];
    let rest = turns - round::<L>(turns);
    let x = clamp(l, rest + rest, l.splat(-1.0), l.splat(1.0));
    let sine = x + x * one_minus(l, x * x) * polynomial(l, x * x, P);
    ((sine + sine) * one_minus(l, versine(l, x)), one_minus(l, (sine + sine) * sine))
}

/// `exp(-x)` and its mean from 0 to `x`, `(1 - exp(-x)) / x`, for `x >= 0`: within 3e-7. The mean
/// is its Taylor series where the difference would cancel.
#[inline(always)]
pub(crate) fn decay<L: Lanes>(l: L, x: L::F) -> (L::F, L::F) {
    const SERIES: [f32; 8] = [
        1.0,
        -1.0 / 2.0,
        1.0 / 6.0,
        -1.0 / 24.0,
        1.0 / 120.0,
        -1.0 / 720.0,
        1.0 / 5040.0,
        -1.0 / 40320.0,
    ];
    let left = exp2(l, l.min(x, l.splat(60.0)) * -std::f32::consts::LOG2_E);
    (left, l.select(l.lt(x, l.splat(0.5)), polynomial(l, x, SERIES), one_minus(l, left) / x))
}

/// The angle of `(x, y)` in `-π..=π`, and 0 for the origin. The arctangent of the smaller
/// coordinate over the larger is `r + r³ P(r²)`, within 6e-8.
#[inline(always)]
pub(crate) fn atan2<L: Lanes>(l: L, y: L::F, x: L::F) -> L::F {
    use std::f32::consts::{FRAC_PI_2, PI};
    const P: [f32; 7] = [
        -0.333_316_6,
        0.199_627_03,
        -0.139_765_74,
        0.097_942_11,
        -0.057_773_225,
        0.023_039_857,
        -0.004_355_322_6,
    ];
    let (zero, across, up) = (l.splat(0.0), l.abs(x), l.abs(y));
    let ratio = l.min(across, up) / l.max(l.max(across, up), l.splat(f32::MIN_POSITIVE));
    let angle = ratio + ratio * (ratio * ratio) * polynomial(l, ratio * ratio, P);
    let angle = l.select(l.lt(across, up), l.splat(FRAC_PI_2) - angle, angle);
    let angle = l.select(l.lt(x, zero), l.splat(PI) - angle, angle);
    l.select(l.lt(y, zero), zero - angle, angle)
}
