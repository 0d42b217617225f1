//! A baked path's rows, evaluated in lanes.

use crate::lanes::vector::{compose, normalize};
use crate::lanes::{Lanes, array, solve};

/// `N` cubics of each lane's row, from cubic `first`, as vectors of coefficients.
#[inline(always)]
pub(crate) fn coefficients<'r, L: Lanes, const N: usize>(
    l: L,
    row: impl Fn(usize) -> &'r [[f32; 4]],
    first: usize,
) -> [[L::F; 4]; N] {
    array(
        [l.splat(0.0); 4],
        #[inline(always)]
        |index| {
            l.transpose(
                #[inline(always)]
                |lane| row(lane)[first + index],
            )
        },
    )
}

#[inline(always)]
pub(crate) fn position<L: Lanes, const N: usize>(cubics: &[[L::F; 4]; N], u: L::F) -> [L::F; N] {
    array(
        u,
        #[inline(always)]
        |axis| {
            let [c0, c1, c2, c3] = cubics[axis];
            c0 + solve::value::<L, 3>([c1, c2, c3], u)
        },
    )
}

#[inline(always)]
pub(crate) fn direction<L: Lanes, const N: usize>(
    l: L,
    cubics: &[[L::F; 4]; N],
    u: L::F,
) -> [L::F; N] {
    let (twice, three_halves) = (u + u, u * 1.5);
    normalize(
        l,
        array(
            u,
            #[inline(always)]
            |axis| {
                let [_, c1, c2, c3] = cubics[axis];
                c1 + (c2 + c3 * three_halves) * twice
            },
        ),
    )
}

/// The frame, turned the least that points its X exactly along `direction`.
#[inline(always)]
pub(crate) fn rotation<L: Lanes>(
    l: L,
    cubics: &[[L::F; 4]; 4],
    u: L::F,
    direction: [L::F; 3],
) -> [L::F; 4] {
    // As quaternions, q takes X to d just when q = -d q X. The mean of the two sides does.
    let (q @ [x, y, z, w], zero) = (position::<L, 4>(cubics, u), l.splat(0.0));
    let other =
        compose::<L>([direction[0], direction[1], direction[2], zero], [w, z, zero - y, zero - x]);
    normalize(
        l,
        array(
            zero,
            #[inline(always)]
            |axis| q[axis] - other[axis],
        ),
    )
}
