//! Every ease's formula, in lanes.

use super::kind::IN_OUT_WIDENING;
use super::shared::View;
use super::{EaseKind, EaseMode, Family, bezier, large, small, spring};
use crate::lanes::math::{cos_turns, exp2, if_positive, log2, one_minus, polynomial, versine};
use crate::lanes::{CacheLine, Lanes, vector};

/// Eases each of `fractions` in place. They are at most 1, and negative for a row in its delay.
///
/// `parameters` holds [`EaseKind::columns`] lines for each line of `fractions`.
pub(crate) fn apply<L: Lanes>(
    l: L,
    kind: EaseKind,
    parameters: &[CacheLine],
    tables: View<'_>,
    fractions: &mut [CacheLine],
) {
    macro_rules! each {
        (|$t:pat_param, $parameters:pat_param| $eased:expr) => {
            each(
                l,
                parameters,
                fractions,
                #[inline(always)]
                |$t, $parameters| $eased,
            )
        };
    }
    // `x` is the curve's argument and `rest` is `1 - x`. Near 1, `x` has lost digits that a
    // subtraction could not bring back, so `rest` is worked out from the fraction separately.
    macro_rules! modes {
        ($mode:expr, |$x:pat_param, $rest:pat_param, $parameters:pat_param| $curve:expr) => {
            modes(
                l,
                $mode,
                parameters,
                fractions,
                #[inline(always)]
                |$x, $rest, $parameters| $curve,
            )
        };
    }
    match kind {
        EaseKind::Linear => each!(|t, []| started(l, t)),
        EaseKind::Constant => each!(|_, []| l.splat(0.0)),
        EaseKind::Smoothstep => {
            modes!(EaseMode::InOut, |x, _, []| x * x * polynomial(l, x, [1.5, -0.5]));
        }
        EaseKind::Smootherstep => {
            modes!(EaseMode::InOut, |x, _, []| x * x * x * polynomial(l, x, [2.5, -1.875, 0.375]));
        }
        EaseKind::Steps => each!(|t, parameters| steps(l, t, parameters)),
        EaseKind::Bezier => bezier::apply(l, parameters, fractions),
        EaseKind::Spring { rings } => spring::apply(l, rings, parameters, fractions, &mut []),
        EaseKind::Table { small: true } => small::apply(l, parameters, tables.smalls, fractions),
        EaseKind::Table { small: false } => large::apply(
            l,
            parameters,
            #[inline(always)]
            move |number| tables.large(number),
            fractions,
        ),
        EaseKind::Family(family, mode) => match family {
            Family::Quad => modes!(mode, |x, _, []| x * x),
            Family::Cubic => modes!(mode, |x, _, []| x * x * x),
            Family::Quart => modes!(mode, |x, _, []| (x * x) * (x * x)),
            Family::Quint => modes!(mode, |x, _, []| (x * x) * (x * x) * x),
            Family::Sine => modes!(mode, |x, _, []| versine(l, x)),
            Family::Expo => modes!(mode, |x, rest, []| decay(l, x, rest)),
            Family::Circ => modes!(mode, |x, rest, []| circ(l, x, rest)),
            Family::Bounce => modes!(mode, |_, rest, []| bounce(l, rest)),
            Family::Back => {
                let scale = if mode == EaseMode::InOut { IN_OUT_WIDENING as f32 } else { 1.0 };
                modes!(mode, |x, rest, [overshoot]| x * x * (x - overshoot * scale * rest));
            }
            Family::Elastic => {
                modes!(mode, |x, rest, [period]| decay(l, x, rest) * cos_turns(l, rest / period));
            }
            Family::Power => modes!(mode, |x, rest, [exponent]| power(l, x, rest, exponent)),
        },
    }
}

/// `t`, or 0 for a row in its delay.
#[inline(always)]
fn started<L: Lanes>(l: L, t: L::F) -> L::F {
    l.max(t, l.splat(0.0))
}

/// Replaces each fraction with `ease` of it and of its row's `N` parameters.
fn each<L: Lanes, const N: usize>(
    l: L,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    ease: impl Fn(L::F, [L::F; N]) -> L::F,
) {
    l.enter(
        #[inline(always)]
        |l| {
            for (block, line) in fractions.iter_mut().enumerate() {
                let lines = &parameters[block * N..][..N];
                for part in 0..L::PARTS {
                    let numbers = vector::load(l, lines, part);
                    l.store(ease(l.load(line, part), numbers), line, part);
                }
            }
        },
    );
}

/// Applies a family's "in" `curve` in the given mode.
fn modes<L: Lanes, const N: usize>(
    l: L,
    mode: EaseMode,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    curve: impl Fn(L::F, L::F, [L::F; N]) -> L::F,
) {
    macro_rules! each {
        (|$t:ident, $numbers:ident| $eased:expr) => {
            each(
                l,
                parameters,
                fractions,
                #[inline(always)]
                |t, $numbers| {
                    let $t = started(l, t);
                    $eased
                },
            )
        };
    }

    match mode {
        EaseMode::In => each!(|t, numbers| curve(t, one_minus(l, t), numbers)),
        EaseMode::Out => each!(|t, numbers| one_minus(l, curve(one_minus(l, t), t, numbers))),
        EaseMode::InOut => each!(|t, numbers| {
            let (from_end, from_middle) = halves(l, t);
            let y = curve(from_end, from_middle, numbers) * 0.5;
            l.select(l.lt(t, l.splat(0.5)), y, one_minus(l, y))
        }),
        EaseMode::OutIn => each!(|t, numbers| {
            let (from_end, from_middle) = halves(l, t);
            let y = curve(from_middle, from_end, numbers) * 0.5;
            l.select(l.lt(t, l.splat(0.5)), l.splat(0.5) - y, y + 0.5)
        }),
    }
}

/// Twice the distance of `t` from the nearer end, and from the middle.
#[inline(always)]
fn halves<L: Lanes>(l: L, t: L::F) -> (L::F, L::F) {
    let nearer = l.min(t, one_minus(l, t));
    (nearer + nearer, one_minus(l, nearer + nearer))
}

/// `2^(10 (x - 1))`, and exactly 0 at 0.
#[inline(always)]
fn decay<L: Lanes>(l: L, x: L::F, rest: L::F) -> L::F {
    if_positive(l, x, exp2(l, rest * -10.0))
}

#[inline(always)]
fn circ<L: Lanes>(l: L, x: L::F, rest: L::F) -> L::F {
    one_minus(l, l.sqrt(l.min(rest * (x + 1.0), l.splat(1.0))))
}

/// Each of the four bounces is a parabola. Taking the highest finds the right one with no branch.
#[inline(always)]
fn bounce<L: Lanes>(l: L, rest: L::F) -> L::F {
    let z = rest * 2.75;
    let mut height = one_minus(l, z * z);
    for (middle, peak) in [(1.5, 0.25), (2.25, 0.0625), (2.625, 0.015_625)] {
        height = l.max(height, l.splat(peak) - (z - middle) * (z - middle));
    }
    height
}

#[inline(always)]
fn power<L: Lanes>(l: L, x: L::F, rest: L::F, exponent: L::F) -> L::F {
    if_positive(l, x, exp2(l, l.max(log2(l, x, rest) * exponent, l.splat(-100.0))))
}

#[inline(always)]
fn steps<L: Lanes>(l: L, t: L::F, [count, at_start, at_end]: [L::F; 3]) -> L::F {
    // An edge such as 1/5 has no exact `f32`. The nudge covers the rounding of `t` and the product.
    const NUDGE: f32 = 2.0 * f32::EPSILON;
    let jumps = count - 1.0 + at_start + at_end;
    let taken = l.min(l.floor((t + NUDGE) * count) + at_start, jumps);
    l.select(l.lt(t, l.splat(0.0)), l.splat(0.0), taken / jumps)
}
