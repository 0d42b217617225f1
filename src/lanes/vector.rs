//! Vectors and quaternions whose coordinates are lanes. A quaternion is `[x, y, z, w]`.

use super::{CacheLine, Lanes, array};

#[inline(always)]
pub(crate) fn load<L: Lanes, const D: usize>(l: L, lines: &[CacheLine], part: usize) -> [L::F; D] {
    array(
        l.splat(0.0),
        #[inline(always)]
        |axis| l.load(&lines[axis], part),
    )
}

#[inline(always)]
pub(crate) fn store<L: Lanes, const D: usize>(
    l: L,
    vector: [L::F; D],
    lines: &mut [CacheLine],
    part: usize,
) {
    let lines = &mut lines[..D];
    for axis in 0..D {
        l.store(vector[axis], &mut lines[axis], part);
    }
}

#[inline(always)]
pub(crate) fn scale<L: Lanes, const D: usize>(a: [L::F; D], factor: L::F) -> [L::F; D] {
    array(
        factor,
        #[inline(always)]
        |axis| a[axis] * factor,
    )
}

#[inline(always)]
pub(crate) fn add<L: Lanes, const D: usize>(a: [L::F; D], b: [L::F; D]) -> [L::F; D] {
    array(
        a[0],
        #[inline(always)]
        |axis| a[axis] + b[axis],
    )
}

#[inline(always)]
pub(crate) fn subtract<L: Lanes, const D: usize>(a: [L::F; D], b: [L::F; D]) -> [L::F; D] {
    array(
        a[0],
        #[inline(always)]
        |axis| a[axis] - b[axis],
    )
}

/// `a + b * factor`.
#[inline(always)]
pub(crate) fn add_scaled<L: Lanes, const D: usize>(
    a: [L::F; D],
    b: [L::F; D],
    factor: L::F,
) -> [L::F; D] {
    array(
        factor,
        #[inline(always)]
        |axis| a[axis] + b[axis] * factor,
    )
}

#[inline(always)]
pub(crate) fn select<L: Lanes, const D: usize>(
    l: L,
    mask: L::Mask,
    yes: [L::F; D],
    no: [L::F; D],
) -> [L::F; D] {
    array(
        yes[0],
        #[inline(always)]
        |axis| l.select(mask, yes[axis], no[axis]),
    )
}

#[inline(always)]
pub(crate) fn dot<L: Lanes, const D: usize>(a: [L::F; D], b: [L::F; D]) -> L::F {
    let mut sum = a[0] * b[0];
    for axis in 1..D {
        sum = sum + a[axis] * b[axis];
    }
    sum
}

#[inline(always)]
pub(crate) fn cross<L: Lanes>(a: [L::F; 3], b: [L::F; 3]) -> [L::F; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// A vector to the left of `along`, as seen from the tip of `axis`. Both must be unit vectors. Along the
/// axis itself, it is any perpendicular.
#[inline(always)]
pub(crate) fn across<L: Lanes>(l: L, along: [L::F; 3], axis: [L::F; 3]) -> [L::F; 3] {
    let ([x, y, z], zero, across) = (along, l.splat(0.0), cross::<L>(axis, along));
    let spare = select(l, l.lt(l.abs(z), l.abs(x)), [zero - y, x, zero], [zero, z, zero - y]);
    select(l, l.lt(largest(l, across), l.splat(1e-3)), spare, across)
}

/// The size of the largest coordinate.
#[inline(always)]
pub(crate) fn largest<L: Lanes, const D: usize>(l: L, a: [L::F; D]) -> L::F {
    let mut largest = l.abs(a[0]);
    for &coordinate in &a[1..] {
        largest = l.max(largest, l.abs(coordinate));
    }
    largest
}

/// The unit vector along `a`, however large or small that is. Zero becomes +X.
#[inline(always)]
pub(crate) fn normalize<L: Lanes, const D: usize>(l: L, a: [L::F; D]) -> [L::F; D] {
    let (mut a, mut square) = (a, dot::<L, D>(a, a));
    let (tiny, huge) = (l.lt(square, l.splat(1e-24)), l.lt(l.splat(1e36), square));
    // Lanes that are neither come out of this as they went in, so the branch changes no bits.
    if l.bits(tiny) | l.bits(huge) != 0 {
        a = scale::<L, D>(
            a,
            l.select(tiny, l.splat(1e29), l.select(huge, l.splat(1e-21), l.splat(1.0))),
        );
        a[0] = l.select(l.lt(l.splat(0.0), largest(l, a)), a[0], l.splat(1.0));
        square = dot::<L, D>(a, a);
    }
    let length = l.sqrt(square);
    array(
        length,
        #[inline(always)]
        |axis| a[axis] / length,
    )
}

/// The rotation `b` and then the rotation `a`.
#[inline(always)]
pub(crate) fn compose<L: Lanes>(a: [L::F; 4], b: [L::F; 4]) -> [L::F; 4] {
    let (u, v) = ([a[0], a[1], a[2]], [b[0], b[1], b[2]]);
    let [x, y, z] = add_scaled::<L, 3>(add_scaled::<L, 3>(cross::<L>(u, v), v, a[3]), u, b[3]);
    [x, y, z, a[3] * b[3] - dot::<L, 3>(u, v)]
}

/// `v` turned by the unit quaternion `q`.
#[inline(always)]
pub(crate) fn rotate<L: Lanes>(l: L, q: [L::F; 4], v: [L::F; 3]) -> [L::F; 3] {
    let axis = [q[0], q[1], q[2]];
    let inner = add_scaled::<L, 3>(cross::<L>(axis, v), v, q[3]);
    add_scaled::<L, 3>(v, cross::<L>(axis, inner), l.splat(2.0))
}
