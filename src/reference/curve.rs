//! Keyframe curves by the Hermite basis functions.

use crate::ease::{Segment, Spline};
use crate::{Extrapolation, Keyframe};

pub(super) fn curve(spline: &Spline, time: f64) -> f64 {
    let keys = &spline.keys[..];
    let (first, last) = (keys[0], keys[keys.len() - 1]);
    let (late, period) = (time > last.time, last.time - first.time);
    if !late && time >= first.time {
        return inside(keys, time);
    }
    let (mode, end) = if late { (spline.after, last) } else { (spline.before, first) };
    let (beyond, end_value) = (time - end.time, f64::from(end.value));
    // A time that is a whole number of cycles away, but for rounding, is on the nearer cycle.
    let cycles = (beyond.abs() / period - 1e-12).ceil().max(1.0).copysign(beyond);
    let local = time - cycles * period;
    match mode {
        Extrapolation::Linear => {
            let pair = if late { keys.last_chunk::<2>() } else { keys.first_chunk() };
            let moving = pair.filter(|[left, _]| left.segment != Segment::Constant);
            let slope = moving.map_or(0.0, |[left, right]| secant(left, right));
            end_value + beyond * end.tangents.map_or(slope, |given| given[usize::from(late)].into())
        }
        _ if mode == Extrapolation::Clamp || keys.len() == 1 => end_value,
        Extrapolation::Oscillate if cycles % 2.0 != 0.0 => {
            inside(keys, first.time + last.time - local)
        }
        Extrapolation::CycleWithOffset => {
            inside(keys, local) + cycles * secant(&first, &last) * period
        }
        _ => inside(keys, local),
    }
}

fn secant(left: &Keyframe, right: &Keyframe) -> f64 {
    (f64::from(right.value) - f64::from(left.value)) / (right.time - left.time)
}

fn tangent(keys: &[Keyframe], key: usize, side: usize) -> f64 {
    match (keys[key].tangents, key.checked_sub(1).and_then(|before| keys[before..].first_chunk())) {
        (Some(given), _) => given[side].into(),
        (None, Some([a, b, c])) if secant(a, b) * secant(b, c) > 0.0 => {
            let sizes = [secant(a, c), 3.0 * secant(a, b), 3.0 * secant(b, c)].map(f64::abs);
            sizes.into_iter().fold(f64::INFINITY, f64::min).copysign(secant(a, c))
        }
        _ => 0.0,
    }
}

fn inside(keys: &[Keyframe], time: f64) -> f64 {
    let index = keys.iter().rposition(|key| key.time <= time + 1e-13).unwrap_or(0);
    let Some([left, right]) = keys[index..].first_chunk() else { return keys[index].value.into() };
    let (width, [a, b]) = (right.time - left.time, [left.value, right.value].map(f64::from));
    let u = (time - left.time) / width;
    let v = 1.0 - u;
    match left.segment {
        Segment::Constant => a,
        Segment::Linear => v * a + u * b,
        Segment::Cubic => {
            let (leaving, arriving) = (tangent(keys, index, 1), tangent(keys, index + 1, 0));
            (1.0 + 2.0 * u) * v * v * a
                + (3.0 - 2.0 * u) * u * u * b
                + width * u * v * (v * leaving - u * arriving)
        }
    }
}
