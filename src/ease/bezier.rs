//! CSS `cubic-bezier` in lanes: solves `x(u) = t` by bisection and then Newton's method.
//!
//! Each lane has its own four numbers, so a million different curves cost what one does.

use crate::lanes::math::{clamp, one_minus};
use crate::lanes::solve::{self, Equation, TOGETHER};
use crate::lanes::{CacheLine, Lanes};

const BISECTIONS: u32 = 7;
const NEWTON_STEPS: u32 = 3;

/// As [`super::formula::apply`].
pub(super) fn apply<L: Lanes>(l: L, parameters: &[CacheLine], fractions: &mut [CacheLine]) {
    solve_for(l, parameters, fractions, None);
}

/// As [`super::slope::apply`], up to a size of `steepest`.
pub(super) fn slopes<L: Lanes>(
    l: L,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    steepest: f32,
) {
    solve_for(l, parameters, fractions, Some(steepest));
}

/// The values, or with a `steepest` the slopes.
fn solve_for<L: Lanes>(
    l: L,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    steepest: Option<f32>,
) {
    let (blocks, (parameters, _)) = (TOGETHER / L::PARTS, parameters.as_chunks::<4>());
    l.enter(
        #[inline(always)]
        |l| {
            let zero = l.splat(0.0);
            let mut equations = [Equation::new(l, [zero; 3], zero); TOGETHER];
            for (parameters, fractions) in
                parameters.chunks(blocks).zip(fractions.chunks_mut(blocks))
            {
                let equations = &mut equations[..fractions.len() * L::PARTS];
                for (i, equation) in equations.iter_mut().enumerate() {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    let t = l.load(&fractions[block], part);
                    let (late, x) = axis(l, t, &parameters[block], 0, part);
                    *equation =
                        Equation::new(l, x, l.select(late, one_minus(l, t), l.max(t, zero)));
                }
                solve::solve(l, equations, BISECTIONS, NEWTON_STEPS);
                for (i, equation) in equations.iter().enumerate() {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    let (late, y) =
                        axis(l, l.load(&fractions[block], part), &parameters[block], 1, part);
                    if let Some(steepest) = steepest {
                        // At an end both derivatives can vanish, so this keeps just off it.
                        let u = l.max(equation.root, l.splat(1e-6));
                        let run = l.max(equation.slope::<L>(u), l.splat(f32::MIN_POSITIVE));
                        let slope = solve::slope::<L, 3>(y, u) / run;
                        let slope = clamp(l, slope, l.splat(-steepest), l.splat(steepest));
                        l.store(slope, &mut fractions[block], part);
                        continue;
                    }
                    let y = solve::value::<L, 3>(y, equation.root);
                    l.store(l.select(late, one_minus(l, y), y), &mut fractions[block], part);
                }
            }
        },
    );
}

/// Whether `t` is in the second half of the lap, and the coefficients of `x(u)` for `axis` 0 or of
/// `y(u)` for `axis` 1. An `f32` is coarser near 1 than near 0, so in the second half they are the
/// coefficients of the curve turned round, which is solved from its other end.
#[inline(always)]
fn axis<L: Lanes>(
    l: L,
    t: L::F,
    points: &[CacheLine; 4],
    axis: usize,
    part: usize,
) -> (L::Mask, [L::F; 3]) {
    let late = l.lt(l.splat(0.5), t);
    let (first, second) = (l.load(&points[axis], part), l.load(&points[axis + 2], part));
    let p1 = l.select(late, one_minus(l, second), first) * 3.0;
    let p2 = l.select(late, one_minus(l, first), second) * 3.0;
    (late, [p1, p2 - p1 - p1, p1 - p2 + 1.0])
}
