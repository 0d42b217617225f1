//! Blending rotations and transforms whose coordinates are lanes.
//!
//! `D` is 4 for a quaternion, or 10 for a translation, a quaternion and a scale.

use super::math::{atan2, if_positive, sin_cos_turns};
use super::vector::{add_scaled, cross, dot, normalize, scale, select, subtract};
use super::{Lanes, array};

/// How a tween gets from one rotation or transform to another. All go the short way round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// The rotation turns at a steady rate. Translation and scale go in straight lines.
    #[default]
    Slerp,
    /// The rotation is a straight line between the quaternions, normalised. It takes the same way
    /// as [`Blend::Slerp`], but is faster in the middle: up to 8° off for a half turn.
    Nlerp,
    /// A normalised straight line between dual quaternions, as in Unreal's `DualQuatInterp`. The
    /// rotation is that of [`Blend::Nlerp`], and the translation swings round with it as if on a
    /// hinge or a screw. Scale goes in a straight line.
    DualQuat,
}

/// A squared length within this of 1 is left as it is, so that unit quaternions keep their bits.
pub(crate) const UNIT_SLACK: f32 = 1e-6;

/// Where the quaternion starts among a value's `dims` coordinates.
#[inline(always)]
pub(crate) const fn rotation_axis(dims: usize) -> usize {
    if dims == 4 { 0 } else { 3 }
}

#[inline(always)]
pub(crate) fn rotation<F: Copy, const D: usize>(value: [F; D]) -> [F; 4] {
    array(
        value[0],
        #[inline(always)]
        |axis| value[rotation_axis(D) + axis],
    )
}

#[inline(always)]
fn with_rotation<F: Copy, const D: usize>(mut value: [F; D], rotation: [F; 4]) -> [F; D] {
    value[rotation_axis(D)..][..4].copy_from_slice(&rotation);
    value
}

#[inline(always)]
pub(crate) fn unit<L: Lanes>(l: L, q: [L::F; 4]) -> [L::F; 4] {
    let off = l.lt(l.splat(UNIT_SLACK), l.abs(dot::<L, 4>(q, q) - 1.0));
    if l.bits(off) == 0 { q } else { select(l, off, normalize(l, q), q) }
}

/// `value`, with its quaternion negated if that brings it nearer to `near`.
#[inline(always)]
pub(crate) fn aligned<L: Lanes, const D: usize>(
    l: L,
    value: [L::F; D],
    near: [L::F; 4],
) -> [L::F; D] {
    let far = l.lt(dot::<L, 4>(rotation(value), near), l.splat(0.0));
    with_rotation(value, scale::<L, 4>(rotation(value), l.select(far, l.splat(-1.0), l.splat(1.0))))
}

/// What a slerp needs to know of the angle between two unit quaternions, up to 120°: its size in
/// turns, its cosecant, and the tangent of its half. Unlike an arccosine, this is accurate near 0.
#[inline(always)]
pub(crate) fn arc<L: Lanes>(l: L, a: [L::F; 4], b: [L::F; 4]) -> [L::F; 3] {
    let (chord, one) = (subtract::<L, 4>(b, a), l.splat(1.0));
    let sum = add_scaled::<L, 4>(a, b, one);
    let tangent = l.sqrt(dot::<L, 4>(chord, chord) / l.max(dot::<L, 4>(sum, sum), one));
    let cosecant = if_positive(l, tangent, (tangent * tangent + 1.0) / (tangent + tangent));
    [atan2(l, tangent, one) * std::f32::consts::FRAC_1_PI, cosecant, tangent]
}

/// The value at `way` from `a` to `b`. Only a slerp reads `arc`, and can have accumulated `laps`. Those
/// are `spun` turns of the arc, apart from whole ones.
///
/// Every part is an offset from the nearer end, so the ends are exact and what does not change
/// holds still.
#[inline(always)]
pub(crate) fn blend<L: Lanes, const D: usize>(
    l: L,
    kind: Blend,
    [a, b]: [[L::F; D]; 2],
    [angle, cosecant, tangent]: [L::F; 3],
    way: L::F,
    [laps, spun]: [L::F; 2],
) -> [L::F; D] {
    let early = l.lt(way, l.splat(0.5));
    let in_lap = l.select(early, way, way - 1.0);
    let across = in_lap + laps;
    let (near, chord) = (select(l, early, a, b), subtract::<L, D>(b, a));
    let mut value = add_scaled::<L, D>(near, chord, across);
    let mut q = rotation(value);
    if kind == Blend::Slerp {
        let (sin, cos) = sin_cos_turns(l, in_lap * angle + spun);
        let stay = cos + sin * l.select(early, tangent, l.splat(0.0) - tangent);
        q = add_scaled::<L, 4>(
            scale::<L, 4>(rotation(near), stay),
            rotation(chord),
            sin * cosecant,
        );
    } else if D > 4 && kind == Blend::DualQuat {
        // Multiplied out, the blend's translation is `near + across * chord * far * q⁻¹`.
        let far = rotation(select(l, early, b, a));
        let ([x, y, z, w], [fx, fy, fz, fw]) = (q, far);
        let turn = add_scaled::<L, 3>(cross::<L>([x, y, z], [fx, fy, fz]), [fx, fy, fz], w);
        let turn = subtract::<L, 3>(turn, scale::<L, 3>([x, y, z], fw));
        let shift = [chord[0], chord[1], chord[2]];
        let swung = add_scaled::<L, 3>(cross::<L>(shift, turn), shift, dot::<L, 4>(far, q));
        let share = across / dot::<L, 4>(q, q);
        value[..3].copy_from_slice(&add_scaled::<L, 3>([near[0], near[1], near[2]], swung, share));
    }
    with_rotation(value, unit(l, q))
}

/// The four columns of a transform's matrix.
#[inline(always)]
pub(crate) fn matrix<L: Lanes>(l: L, transform: [L::F; 10]) -> [[L::F; 4]; 4] {
    let [tx, ty, tz, x, y, z, w, sx, sy, sz] = transform;
    let (zero, one, [x2, y2, z2]) = (l.splat(0.0), l.splat(1.0), [x + x, y + y, z + z]);
    let ([xx, yy, zz], [xy, xz, yz]) = ([x * x2, y * y2, z * z2], [x * y2, x * z2, y * z2]);
    let [wx, wy, wz] = [w * x2, w * y2, w * z2];
    [
        [(one - (yy + zz)) * sx, (xy + wz) * sx, (xz - wy) * sx, zero],
        [(xy - wz) * sy, (one - (xx + zz)) * sy, (yz + wx) * sy, zero],
        [(xz + wy) * sz, (yz - wx) * sz, (one - (xx + yy)) * sz, zero],
        [tx, ty, tz, one],
    ]
}
