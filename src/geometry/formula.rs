//! A baked path's rows, evaluated in lanes.

use crate::lanes::vector::{compose, normalize};
use crate::lanes::{Lanes, array};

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
            // Estrin's scheme, for its shorter chain of dependent operations.
            (c0 + c1 * u) + (c2 + c3 * u) * (u * u)
        },
    )
}

/// The derivative, whose length means nothing.
#[inline(always)]
pub(crate) fn tangent<L: Lanes, const N: usize>(cubics: &[[L::F; 4]; N], u: L::F) -> [L::F; N] {
    let (twice, thrice_square) = (u + u, u * u * 3.0);
    array(
        u,
        #[inline(always)]
        |axis| {
            let [_, c1, c2, c3] = cubics[axis];
            (c1 + c2 * twice) + c3 * thrice_square
        },
    )
}

/// The frame, turned the least that points its X exactly along `tangent`.
#[inline(always)]
pub(crate) fn rotation<L: Lanes>(
    l: L,
    cubics: &[[L::F; 4]; 4],
    u: L::F,
    tangent: [L::F; 3],
) -> [L::F; 4] {
    let direction = normalize(l, tangent);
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
