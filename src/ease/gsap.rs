//! The eases that GSAP has and easings.net lacks, or that it defines in another way.
//!
//! Those that no built-in formula gives are baked into tables, which keep their names.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::catalog::classic_period;
use super::kind::IN_OUT_WIDENING;
use super::text::Short;
use super::{Ease, EaseMode, bake};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::MAX_EASE_OUTPUT;

/// As close as the built-in eases are to their formulas.
const TOLERANCE: f64 = 5e-6;

/// A mode as GSAP writes it after a family.
pub(super) fn suffix(mode: EaseMode) -> &'static str {
    match mode {
        EaseMode::In => "in",
        EaseMode::Out => "out",
        EaseMode::InOut => "inOut",
        EaseMode::OutIn => "outIn",
    }
}

/// GSAP's overshoot for each unit of that of [`Ease::back`], since GSAP does not widen in-out.
pub(super) fn overshoot_scale(mode: EaseMode) -> f64 {
    if mode == EaseMode::InOut { IN_OUT_WIDENING } else { 1.0 }
}

pub(super) fn back(mode: EaseMode, overshoot: f64) -> Result<Ease, Error> {
    let scale = overshoot_scale(mode);
    let overshoot = in_range("the overshoot", overshoot, 0.0, f64::from(MAX_EASE_OUTPUT) * scale)?;
    Ease::back(mode, (overshoot / scale) as f32)
}

/// An `amplitude` under 1 lengthens the period instead, and a `period` of 0 is the usual one.
pub(super) fn elastic(mode: EaseMode, amplitude: f32, period: f32) -> Result<Ease, Error> {
    let amplitude = in_range("the amplitude", amplitude, 1e-3, 100.0)?;
    let period = if period == 0.0 { classic_period(mode) } else { period };
    let period = in_range("the period", period, 0.01, 1e3)?;
    if amplitude <= 1.0 {
        return Ease::elastic(mode, period / amplitude);
    }
    let name = format!("elastic.{}({amplitude}, {period})", suffix(mode));
    let (amplitude, period) = (f64::from(amplitude), f64::from(period));
    // The sine is shifted so that the curve still ends on 1.
    let shift = libm::asin(1.0 / amplitude);
    baked_family(name, mode, |t| {
        amplitude * libm::exp2(10.0 * (t - 1.0)) * libm::sin(shift + (t - 1.0) * TAU / period)
    })
}

/// The classic curve blended with `t⁶`, so that it has no jump at its start.
pub(super) fn expo(mode: EaseMode) -> Result<Ease, Error> {
    baked_family(format!("gsap.expo.{}", suffix(mode)), mode, |t| {
        t * libm::exp2(10.0 * (t - 1.0)) + (1.0 - t) * libm::pow(t, 6.0)
    })
}

/// Slow motion: straight for the middle `ratio` of the lap, where it is slowed by `power`. With
/// `yoyo` it instead rises to 1, stays there for that middle part, and comes back.
pub(super) fn slow(ratio: f32, power: f32, yoyo: bool) -> Result<Ease, Error> {
    let ratio = if ratio == 0.0 { 0.7 } else { in_range("the ratio", ratio, 0.0, 1.0)? };
    let power = in_range("the power", power, -100.0, 100.0)?;
    let name = format!("slow({}, {}, {yoyo})", Short(ratio), Short(power));
    let (ramp, power) = ((1.0 - f64::from(ratio)) / 2.0, if ratio < 1.0 { power } else { 0.0 });
    baked(name, |t| {
        let from_end = t.at_most(1.0 - t);
        // 1 at the ends of the lap, and 0 all along the straight part.
        let outside = if from_end < ramp { 1.0 - from_end / ramp } else { 0.0 };
        let straight = t + (0.5 - t) * f64::from(power);
        let (edge, blend) = (if t < 0.5 { 0.0 } else { t }, libm::pow(outside, 4.0));
        if yoyo { 1.0 - outside * outside } else { straight * (1.0 - blend) + edge * blend }
    })
}

/// Makes a scale that goes `from` one size `to` another grow by equal factors as `pace` rises.
pub(super) fn expo_scale(from: f32, to: f32, pace_name: &str, pace: &Ease) -> Result<Ease, Error> {
    let [from, to] = [from, to].map(|scale| in_range("a scale", scale, 1e-6, 1e6));
    let (from, to) = (from?, to?);
    if from == to {
        return Ok(pace.clone());
    }
    let growth = libm::log(f64::from(to) / f64::from(from));
    baked(format!("expoScale({},{},{pace_name})", Short(from), Short(to)), |t| {
        libm::expm1(growth * f64::from(pace.sample(t as f32))) / libm::expm1(growth)
    })
}

/// Bakes a family's "in" `curve`, pinned to 0 and 1 at its ends, in the given mode.
fn baked_family(name: String, mode: EaseMode, curve: impl Fn(f64) -> f64) -> Result<Ease, Error> {
    let ease_in = |t: f64| if t == 0.0 || t == 1.0 { t } else { curve(t) };
    baked(name, |t| match mode {
        EaseMode::In => ease_in(t),
        EaseMode::Out => 1.0 - ease_in(1.0 - t),
        EaseMode::InOut if t < 0.5 => ease_in(2.0 * t) / 2.0,
        EaseMode::InOut => 1.0 - ease_in(2.0 - 2.0 * t) / 2.0,
        EaseMode::OutIn if t < 0.5 => 0.5 - ease_in(1.0 - 2.0 * t) / 2.0,
        EaseMode::OutIn => 0.5 + ease_in(2.0 * t - 1.0) / 2.0,
    })
}

fn baked(name: String, mut function: impl FnMut(f64) -> f64) -> Result<Ease, Error> {
    Ok(Ease::from_table(Arc::new(bake::bake(TOLERANCE, &mut function)?.named(name))))
}
