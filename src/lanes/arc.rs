//! The integrals behind a shot's flight: how far it gets while its speed and heading change.

use std::f32::consts::TAU;

use super::Lanes;
use super::math::{decay, one_minus, polynomial, sin_cos_turns};

/// A stretch of flight, measured from its start and along its first heading.
#[derive(Clone, Copy)]
pub(crate) struct Arc<F> {
    /// How far it gets forwards, and to its left.
    pub offset: [F; 2],
    /// The cosine and sine of the angle that it has turned by.
    pub turned: [F; 2],
}

/// As complex numbers.
#[inline(always)]
pub(crate) fn multiply<L: Lanes>(a: [L::F; 2], b: [L::F; 2]) -> [L::F; 2] {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// The arc of a given `length` that turns steadily by `angle`, where `gain` of the length comes from a
/// steady acceleration.
///
/// Measured from the heading half-way, which is `h = angle / 2` round, it is `length sin(h) / h` forwards
/// and `gain (sin h - h cos h) / h²` to the left. That difference cancels for a small angle, so there it
/// is its Taylor series, within 2e-8.
#[inline(always)]
pub(crate) fn steady<L: Lanes>(l: L, length: L::F, gain: L::F, angle: L::F) -> Arc<L::F> {
    const SERIES: [f32; 4] = [1.0 / 3.0, -1.0 / 30.0, 1.0 / 840.0, -1.0 / 45360.0];
    let half = angle * 0.5;
    let (sin, cos) = sin_cos_turns(l, angle * (0.5 / TAU));
    let is_small = l.lt(l.abs(half), l.splat(0.75));
    let (series, inverse) = (half * polynomial(l, half * half, SERIES), l.splat(1.0) / half);
    let chord = l.select(is_small, cos + half * series, sin * inverse);
    let bulge = l.select(is_small, series, (chord - cos) * inverse);
    Arc {
        offset: multiply::<L>([cos, sin], [length * chord, gain * bulge]),
        turned: [one_minus(l, (sin + sin) * sin), (sin + sin) * cos],
    }
}

/// What drag leaves after a time, where `x` is the drag times that time. Without drag they are 1, 1 and ½.
#[derive(Clone, Copy)]
pub(crate) struct DragShares<F> {
    /// The share of a velocity that is left: `exp(-x)`.
    pub left: F,
    /// Its mean over the time, which is also the share of an acceleration's velocity.
    pub mean: F,
    /// The distance that an acceleration of 1 gives, over the square of the time.
    pub reach: F,
}

#[inline(always)]
pub(crate) fn drag_shares<L: Lanes>(l: L, x: L::F) -> DragShares<L::F> {
    const SERIES: [f32; 7] =
        [0.5, -1.0 / 6.0, 1.0 / 24.0, -1.0 / 120.0, 1.0 / 720.0, -1.0 / 5040.0, 1.0 / 40320.0];
    let (left, mean) = decay(l, x);
    let reach = l.select(l.lt(x, l.splat(0.5)), polynomial(l, x, SERIES), one_minus(l, mean) / x);
    DragShares { left, mean, reach }
}

/// As [`steady`] with drag, over a time of 1. The speed goes from `speeds[0]` to `speeds[1]`, and an
/// acceleration would have added `push` to it with no drag.
///
/// As a complex number the velocity `v` obeys `v' = z v + push exp(i angle t)`, with `z = i angle - drag`.
/// Integrating both sides gives the offset after a division by `z`. Where `z` is small that cancels, and
/// the Taylor series of the same equation is summed.
#[inline(always)]
pub(crate) fn dragged<L: Lanes>(
    l: L,
    speeds: [L::F; 2],
    push: L::F,
    drag: L::F,
    angle: L::F,
) -> Arc<L::F> {
    let zero = l.splat(0.0);
    let Arc { offset: pushed, turned } = steady(l, push, zero, angle);
    let (z, size) = ([zero - drag, angle], drag * drag + angle * angle);
    let change = [speeds[1] * turned[0] - speeds[0] - pushed[0], speeds[1] * turned[1] - pushed[1]];
    let quotient = multiply::<L>(change, [z[0] / size, (zero - angle) / size]);

    let (mut term, mut force, mut sum) = ([speeds[0], zero], [push, zero], [speeds[0], zero]);
    for power in 1..11_u8 {
        let (share, next) = (1.0 / f32::from(power), multiply::<L>(z, term));
        term = [(next[0] + force[0]) * share, (next[1] + force[1]) * share];
        force = [(zero - force[1]) * angle * share, force[0] * angle * share];
        let share = 1.0 / f32::from(power + 1);
        sum = [sum[0] + term[0] * share, sum[1] + term[1] * share];
    }
    let is_small = l.lt(size, l.splat(1.0));
    Arc { offset: super::vector::select(l, is_small, sum, quotient), turned }
}
