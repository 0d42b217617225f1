//! Keyframe curves by the Hermite basis functions, or by de Casteljau's construction if weighted.

use glam::DVec2;

use crate::ease::{Interpolation, Spline, Weight};
use crate::{Extrapolation, Keyframe};

pub(super) fn curve(spline: &Spline, time: f64) -> f64 {
    let keys = &spline.keys[..];
    let (first, last) = (keys[0], keys[keys.len() - 1]);
    let (late, period) = (time > last.time, last.time - first.time);
    if !late && time >= first.time {
        return inside(spline, time);
    }
    let (mode, end) = if late { (spline.after, last) } else { (spline.before, first) };
    let (beyond, end_value) = (time - end.time, f64::from(end.value));
    // A time that is a whole number of cycles away, but for rounding, is on the nearer cycle.
    let cycles = (beyond.abs() / period - 1e-12).ceil().max(1.0).copysign(beyond);
    let local = time - cycles * period;
    match mode {
        Extrapolation::Linear => {
            let pair = if late { keys.last_chunk::<2>() } else { keys.first_chunk() };
            let moving = pair.filter(|[left, _]| left.interpolation != Interpolation::Constant);
            let slope = moving.map_or(0.0, |[left, right]| secant(left, right));
            end_value + beyond * end.tangents.map_or(slope, |given| given[usize::from(late)].into())
        }
        _ if mode == Extrapolation::Clamp || keys.len() == 1 => end_value,
        Extrapolation::Oscillate if cycles % 2.0 != 0.0 => {
            inside(spline, first.time + last.time - local)
        }
        Extrapolation::CycleWithOffset => {
            inside(spline, local) + cycles * secant(&first, &last) * period
        }
        _ => inside(spline, local),
    }
}

fn secant(left: &Keyframe, right: &Keyframe) -> f64 {
    (f64::from(right.value) - f64::from(left.value)) / (right.time - left.time)
}

fn tangent(spline: &Spline, key: usize, side: usize) -> f64 {
    let (keys, last) = (&spline.keys, spline.keys.len() - 1);
    let is_end = key == 0 || key == last;
    let turns = (if key == 0 { spline.before } else { spline.after }) == Extrapolation::Oscillate;
    let wraps = is_end && spline.wraps && !turns;
    if let Some(given) = keys[key].tangents.or(keys[last - key].tangents.filter(|_| wraps)) {
        return given[side].into();
    }
    // The seconds and the rise of the segments before and after the key, counted round the seam.
    let [(early, up), (late, on)] = [key + last - 1, key].map(|left| {
        let (left, right) = (keys[left % last], keys[left % last + 1]);
        (right.time - left.time, f64::from(right.value) - f64::from(left.value))
    });
    if is_end && !wraps || up * on <= 0.0 {
        return 0.0;
    }
    let sizes = [(up + on) / (early + late), 3.0 * up / early, 3.0 * on / late].map(f64::abs);
    sizes.into_iter().fold(f64::INFINITY, f64::min).copysign(up)
}

/// The seconds and the rise from a key to the end of a handle that has this weight and slope.
fn handle(weight: Weight, slope: f64, width: f64) -> DVec2 {
    let along = DVec2::new(1.0, slope);
    match weight {
        Weight::Third => along * width / 3.0,
        Weight::Share(share) => along * width * f64::from(share),
        Weight::Length(length) => along * (f64::from(length) / along.length()).min(width),
    }
}

/// The value at `time` of the Bézier curve with these points of time and value.
fn weighted([a, b, c, d]: [DVec2; 4], time: f64) -> f64 {
    let at = |u: f64| {
        let middle = b.lerp(c, u);
        a.lerp(b, u).lerp(middle, u).lerp(middle.lerp(c.lerp(d, u), u), u)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if at(middle).x < time { low = middle } else { high = middle }
    }
    at(high).y
}

fn inside(spline: &Spline, time: f64) -> f64 {
    let keys = &spline.keys[..];
    let index = keys.iter().rposition(|key| key.time <= time + 1e-13).unwrap_or(0);
    let Some([left, right]) = keys[index..].first_chunk() else { return keys[index].value.into() };
    let (width, [a, b]) = (right.time - left.time, [left.value, right.value].map(f64::from));
    let u = (time - left.time) / width;
    let v = 1.0 - u;
    match left.interpolation {
        Interpolation::Constant => a,
        Interpolation::Linear => v * a + u * b,
        Interpolation::Cubic => {
            let (leaving, arriving) = (tangent(spline, index, 1), tangent(spline, index + 1, 0));
            if [left.weights[1], right.weights[0]] != [Weight::Third; 2] {
                let (from, to) = (DVec2::new(0.0, a), DVec2::new(width, b));
                let out = from + handle(left.weights[1], leaving, width);
                let back = to - handle(right.weights[0], arriving, width);
                return weighted([from, out, back, to], time - left.time);
            }
            (1.0 + 2.0 * u) * v * v * a
                + (3.0 - 2.0 * u) * u * u * b
                + width * u * v * (v * leaving - u * arriving)
        }
    }
}
