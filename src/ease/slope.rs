//! Every ease's derivative, in lanes. Where an ease jumps, the jump counts for nothing.

use std::f32::consts::{FRAC_PI_2, LN_2, TAU};

use super::kind::IN_OUT_WIDENING;
use super::shared::View;
use super::{EaseKind, EaseMode, Family, bezier, spring};
use crate::lanes::math::{clamp, exp2, log2, one_minus, polynomial, sin_cos_turns, sin_turns};
use crate::lanes::{BLOCK, CacheLine, Lanes};

/// The slope that is given where an ease is vertical.
const STEEPEST: f32 = 1e6;

/// Replaces each of `fractions`, which are from 0 to 1, with the slope there. `parameters` are as for
/// [`super::formula::apply`].
///
/// Where two pieces of a table meet, a negative number in `senses` chooses the earlier, though never one that is
/// outside 0 to 1. A spring replaces those numbers with the slopes of its kick.
pub(crate) fn apply<L: Lanes>(
    l: L,
    kind: EaseKind,
    parameters: &[CacheLine],
    tables: View<'_>,
    fractions: &mut [CacheLine],
    senses: &mut [CacheLine],
) {
    match kind {
        EaseKind::Linear => fractions.fill(CacheLine([1.0; BLOCK])),
        EaseKind::Constant | EaseKind::Steps => fractions.fill(CacheLine::default()),
        EaseKind::Bezier => bezier::slopes(l, parameters, fractions, STEEPEST),
        EaseKind::Spring { rings } => spring::slopes(l, rings, parameters, fractions, senses),
        EaseKind::Table { .. } => l.enter(|l| {
            for ((numbers, line), senses) in parameters.iter().zip(&mut *fractions).zip(&*senses) {
                for lane in l.lanes() {
                    let (table, t) = (tables.get(numbers.0[lane].to_bits()), &mut line.0[lane]);
                    let earlier = *t >= 1.0 || *t > 0.0 && senses.0[lane] < 0.0;
                    *t = table.map_or(0.0, |table| table.slope(*t, earlier));
                }
            }
        }),
        EaseKind::Smoothstep | EaseKind::Smootherstep | EaseKind::Family(..) => l.enter(
            #[inline(always)]
            |l| {
                for (block, line) in fractions.iter_mut().enumerate() {
                    for part in 0..L::PARTS {
                        let own = parameters.get(block).unwrap_or(line);
                        let slope = of_formula(l, kind, l.load(line, part), l.load(own, part));
                        l.store(l.min(slope, l.splat(STEEPEST)), line, part);
                    }
                }
            },
        ),
    }
}

/// Each mode is made of the "in" curve, turned and scaled alike on both axes, so its slope is that curve's at `x`.
/// `rest` is `1 - x`.
#[inline(always)]
fn of_formula<L: Lanes>(l: L, kind: EaseKind, t: L::F, parameter: L::F) -> L::F {
    let mode = if let EaseKind::Family(_, mode) = kind { mode } else { EaseMode::InOut };
    let from_end = l.min(t, one_minus(l, t)) * 2.0;
    let (x, rest) = match mode {
        EaseMode::In => (t, one_minus(l, t)),
        EaseMode::Out => (one_minus(l, t), t),
        EaseMode::InOut => (from_end, one_minus(l, from_end)),
        EaseMode::OutIn => (one_minus(l, from_end), from_end),
    };
    let family = match kind {
        EaseKind::Family(family, _) => family,
        EaseKind::Smoothstep => return x * polynomial(l, x, [3.0, -1.5]),
        _ => return x * x * polynomial(l, x, [7.5, -7.5, 1.875]),
    };
    match family {
        Family::Quad => x * 2.0,
        Family::Cubic => x * x * 3.0,
        Family::Quart => x * x * x * 4.0,
        Family::Quint => (x * x) * (x * x) * 5.0,
        Family::Sine => sin_turns(l, x * 0.25) * FRAC_PI_2,
        Family::Expo => exp2(l, rest * -10.0) * (10.0 * LN_2),
        Family::Circ => x / l.sqrt(rest * (x + 1.0)),
        Family::Bounce => {
            let (z, mut middle) = (rest * 2.75, l.splat(0.0));
            for (landing, next) in [(1.0, 1.5), (2.0, 2.25), (2.5, 2.625)] {
                middle = l.select(l.lt(z, l.splat(landing)), middle, l.splat(next));
            }
            (z - middle) * 5.5
        }
        Family::Back => {
            let overshoot =
                parameter * if mode == EaseMode::InOut { IN_OUT_WIDENING as f32 } else { 1.0 };
            x * (x * 3.0 + overshoot * (x * 3.0 - 2.0))
        }
        Family::Elastic => {
            let (sin, cos) = sin_cos_turns(l, rest / parameter);
            exp2(l, rest * -10.0) * (cos * (10.0 * LN_2) + sin * TAU / parameter)
        }
        Family::Power => {
            let power = log2(l, x, rest) * (parameter - 1.0);
            parameter * exp2(l, clamp(l, power, l.splat(-100.0), l.splat(100.0)))
        }
    }
}
