//! CSS `cubic-bezier` in lanes: solves `x(u) = t` by bisection and then Newton's method.
//!
//! Each lane has its own four numbers, so a million different curves cost what one does.

use crate::lanes::math::{clamp, cubic, one_minus};
use crate::lanes::{Lanes, Line};

const BISECTIONS: u32 = 7;
const NEWTON_STEPS: u32 = 3;

/// Vectors that are solved together. Each iteration waits on the one before it, so one alone
/// would leave the processor idle.
const TOGETHER: usize = 8;

#[derive(Clone, Copy)]
struct Solver<F> {
    x: [F; 3],
    t: F,
    /// The start of the interval that holds the root.
    low: F,
    u: F,
}

/// As [`super::formula::apply`].
pub(super) fn apply<L: Lanes>(l: L, parameters: &[Line], fractions: &mut [Line]) {
    let (blocks, (parameters, _)) = (TOGETHER / L::PARTS, parameters.as_chunks::<4>());
    l.enter(
        #[inline(always)]
        |l| {
            let zero = l.splat(0.0);
            let mut solvers = [Solver { x: [zero; 3], t: zero, low: zero, u: zero }; TOGETHER];
            for (parameters, fractions) in
                parameters.chunks(blocks).zip(fractions.chunks_mut(blocks))
            {
                let solvers = &mut solvers[..fractions.len() * L::PARTS];
                for (i, solver) in solvers.iter_mut().enumerate() {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    let t = l.load(&fractions[block], part);
                    let (late, x) = axis(l, t, &parameters[block], 0, part);
                    *solver = Solver {
                        x,
                        t: l.select(late, one_minus(l, t), l.max(t, zero)),
                        low: zero,
                        u: zero,
                    };
                }
                solve(l, solvers);
                for (i, solver) in solvers.iter().enumerate() {
                    let (block, part) = (i / L::PARTS, i % L::PARTS);
                    let (late, y) =
                        axis(l, l.load(&fractions[block], part), &parameters[block], 1, part);
                    let y = cubic::<L>(y, solver.u);
                    l.store(l.select(late, one_minus(l, y), y), &mut fractions[block], part);
                }
            }
        },
    );
}

/// Whether `t` is in the second half, and the coefficients of `x(u)` or `y(u)`. The second half
/// is solved on the curve turned round, since `f32` is finer near 0 than near 1.
#[inline(always)]
fn axis<L: Lanes>(
    l: L,
    t: L::F,
    points: &[Line; 4],
    axis: usize,
    part: usize,
) -> (L::Mask, [L::F; 3]) {
    let late = l.lt(l.splat(0.5), t);
    let (first, second) = (l.load(&points[axis], part), l.load(&points[axis + 2], part));
    let p1 = l.select(late, one_minus(l, second), first) * 3.0;
    let p2 = l.select(late, one_minus(l, first), second) * 3.0;
    (late, [p1, p2 - p1 - p1, p1 - p2 + 1.0])
}

#[inline(always)]
fn solve<L: Lanes>(l: L, solvers: &mut [Solver<L::F>]) {
    let mut width = 1.0;
    for _ in 0..BISECTIONS {
        width *= 0.5;
        for Solver { x, t, low, .. } in solvers.iter_mut() {
            // A select of `low` itself would become a masked store, which is slow on AMD.
            let past = l.lt(*t, cubic::<L>(*x, *low + width));
            *low = *low + l.select(past, l.splat(0.0), l.splat(width));
        }
    }
    // A root found exactly stays put: it may be a vertical tangent, where Newton's method is lost.
    for Solver { x, t, low, u } in solvers.iter_mut() {
        *u = l.select(l.lt(cubic::<L>(*x, *low), *t), *low + width * 0.5, *low);
    }
    for _ in 0..NEWTON_STEPS {
        for Solver { x, t, low, u } in solvers.iter_mut() {
            let slope = l.max((x[2] * 3.0 * *u + x[1] * 2.0) * *u + x[0], l.splat(1e-9));
            *u = clamp(l, *u - (cubic::<L>(*x, *u) - *t) / slope, *low, *low + width);
        }
    }
}
