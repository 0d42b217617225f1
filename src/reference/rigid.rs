//! Rotations and transforms by the textbook formulas, with whole dual quaternions.

use glam::{DQuat, DVec3, DVec4};

use crate::Blend;

/// The quaternion among a rotation's 4 coordinates, or a transform's 10.
fn rotation(value: &[f64]) -> DVec4 {
    DVec4::from_slice(if value.len() == 4 { value } else { &value[3..] })
}

fn with_rotation(value: &[f64], rotation: DVec4) -> Vec<f64> {
    let (mut value, first) = (value.to_vec(), if value.len() == 4 { 0 } else { 3 });
    rotation.write_to_slice(&mut value[first..]);
    value
}

pub(super) fn normalized(value: &[f64]) -> Vec<f64> {
    with_rotation(value, rotation(value).normalize_or(DVec4::X))
}

pub(super) fn agreement(a: &[f64], b: &[f64]) -> f64 {
    rotation(a).dot(rotation(b))
}

pub(super) fn aligned(value: &[f64], near: &[f64]) -> Vec<f64> {
    with_rotation(value, rotation(value) * if agreement(value, near) < 0.0 { -1.0 } else { 1.0 })
}

pub(super) fn blend(kind: Blend, a: &[f64], b: &[f64], u: f64) -> Vec<f64> {
    let mut straight: Vec<f64> = a.iter().zip(b).map(|(a, b)| (1.0 - u) * a + u * b).collect();
    let (p, q) = (rotation(a), rotation(b));
    let angle = libm::acos(p.dot(q).min(1.0));
    if kind == Blend::Slerp && angle > 1e-7 {
        let turned = p * libm::sin((1.0 - u) * angle) + q * libm::sin(u * angle);
        return with_rotation(&straight, turned / libm::sin(angle));
    }
    if kind == Blend::DualQuat && a.len() > 4 {
        let product = |a: DVec4, b: DQuat| DVec4::from(DQuat::from_vec4(a).mul_quat(b));
        let dual = |value: &[f64]| {
            product(DVec3::from_slice(value).extend(0.0), DQuat::from_vec4(rotation(value))) / 2.0
        };
        let real = rotation(&straight);
        let dual = dual(a).lerp(dual(b), u) / real.length();
        let translation = 2.0 * product(dual, DQuat::from_vec4(real.normalize()).conjugate());
        translation.truncate().write_to_slice(&mut straight);
    }
    normalized(&straight)
}

/// The unit vector to the left of `heading`, seen from the tip of `axis`. Both are unit vectors.
pub(super) fn left_of(heading @ DVec3 { x, y, z }: DVec3, axis: DVec3) -> DVec3 {
    let spare = if z.abs() < x.abs() { DVec3::new(-y, x, 0.0) } else { DVec3::new(0.0, z, -y) };
    let left = axis.cross(heading);
    if left.abs().max_element() < 1e-3 { spare } else { left }.normalize()
}
