//! The eases as their sources define them.

use std::f64::consts::{FRAC_PI_2, TAU};

use libm::{cos, exp, pow, sin};

use super::curve::curve;
use crate::ease::{EaseKind, Family};
use crate::{Ease, EaseMode};

/// `ease` at `t`, which is clamped to `0..=1`; NaN counts as 0. A negative `t` is before a jump
/// at the start of [`Ease::steps`] or of a CSS `linear()`.
///
/// The pools keep only the table of a custom ease or a `linear()`, so that is what is evaluated here.
#[must_use]
pub fn ease(ease: &Ease, t: f64) -> f64 {
    let before = t < 0.0;
    let t = if t.is_nan() { 0.0 } else { t.clamp(0.0, 1.0) };
    if let Some(spline) = ease.spline() {
        let [start, end] = spline.span;
        return curve(spline, (1.0 - t) * start + t * end);
    }
    let [a, b, c, d] = ease.parameters.map(f64::from);
    match ease.kind {
        EaseKind::Linear => t,
        EaseKind::Smoothstep => 3.0 * pow(t, 2.0) - 2.0 * pow(t, 3.0),
        EaseKind::Smootherstep => 6.0 * pow(t, 5.0) - 15.0 * pow(t, 4.0) + 10.0 * pow(t, 3.0),
        EaseKind::Constant => 0.0,
        EaseKind::Bezier => cubic_bezier(t, [a, c], [b, d]),
        EaseKind::Spring { .. } => 1.0 - spring(ease, t, 1.0, 0.0),
        EaseKind::Steps if before => 0.0,
        EaseKind::Steps => {
            let (count, jumps) = (a, a - 1.0 + b + c);
            // The product may round either way at an edge, so the edge itself decides.
            let nearest = (t * count).round();
            let edges = if t >= nearest / count { nearest } else { nearest - 1.0 };
            (edges + b).min(jumps) / jumps
        }
        EaseKind::Table { .. } => ease.table.as_deref().map_or(0.0, |table| {
            let pieces: Vec<_> = table.pieces().into_iter().chain([(2.0, [0.0; 4])]).collect();
            // A table that jumps as it starts has a piece for the time before that.
            let t = if before { pieces[0].0.into() } else { t };
            let piece = pieces.partition_point(|&(start, _)| f64::from(start) <= t) - 1;
            let [start, end] = [piece, piece + 1].map(|piece| f64::from(pieces[piece].0));
            let u = (t - start) / (end - start);
            (0..).zip(pieces[piece].1).map(|(power, c)| f64::from(c) * pow(u, power.into())).sum()
        }),
        EaseKind::Family(family, mode) => {
            let widened = family == Family::Back && mode == EaseMode::InOut;
            let ease_in = |t| ease_in(family, if widened { a * 1.525 } else { a }, t);
            let ease_out = |t| 1.0 - ease_in(1.0 - t);
            match mode {
                EaseMode::In => ease_in(t),
                EaseMode::Out => ease_out(t),
                EaseMode::InOut if t < 0.5 => ease_in(2.0 * t) / 2.0,
                EaseMode::InOut => 0.5 + ease_out(2.0 * t - 1.0) / 2.0,
                EaseMode::OutIn if t < 0.5 => ease_out(2.0 * t) / 2.0,
                EaseMode::OutIn => 0.5 + ease_in(2.0 * t - 1.0) / 2.0,
            }
        }
    }
}

/// The offset from its target of a spring that starts with `offset` and `velocity`, per lap.
pub(super) fn spring(ease: &Ease, t: f64, offset: f64, velocity: f64) -> f64 {
    let ([decay, rate, ..], t) = (ease.parameters.map(f64::from), t.max(0.0));
    let push = velocity + decay * offset;
    match ease.kind {
        _ if t >= 1.0 => 0.0,
        EaseKind::Spring { rings: true } => {
            exp(-decay * t) * (offset * cos(rate * t) + push / rate * sin(rate * t))
        }
        _ if rate == 0.0 => exp(-decay * t) * (offset + push * t),
        _ => (offset + push / rate) * exp(-decay * t) - push / rate * exp(-(decay + rate) * t),
    }
}

fn ease_in(family: Family, parameter: f64, t: f64) -> f64 {
    if t == 0.0 || t == 1.0 {
        return t;
    }
    match family {
        Family::Quad => pow(t, 2.0),
        Family::Cubic => pow(t, 3.0),
        Family::Quart => pow(t, 4.0),
        Family::Quint => pow(t, 5.0),
        Family::Power => pow(t, parameter),
        Family::Sine => 1.0 - cos(t * FRAC_PI_2),
        Family::Expo => pow(2.0, 10.0 * (t - 1.0)),
        Family::Circ => 1.0 - (1.0 - t * t).sqrt(),
        Family::Back => (parameter + 1.0) * pow(t, 3.0) - parameter * pow(t, 2.0),
        Family::Elastic => {
            -pow(2.0, 10.0 * (t - 1.0)) * sin((t - 1.0 - parameter / 4.0) * TAU / parameter)
        }
        Family::Bounce => 1.0 - bounce_out(1.0 - t),
    }
}

fn bounce_out(t: f64) -> f64 {
    let (middle, floor) = match t * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984_375),
    };
    7.5625 * pow(t - middle / 2.75, 2.0) + floor
}

fn cubic_bezier(t: f64, x: [f64; 2], y: [f64; 2]) -> f64 {
    if t == 0.0 || t == 1.0 {
        return t;
    }
    let at =
        |[p1, p2]: [f64; 2], u: f64| 3.0 * (1.0 - u) * u * ((1.0 - u) * p1 + u * p2) + u * u * u;
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if at(x, middle) < t { low = middle } else { high = middle }
    }
    at(y, high)
}
