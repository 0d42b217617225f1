//! Eases.

use std::ffi::{c_char, c_void};

use tweenswarm::{Ease, EaseMode, Jump};

use crate::choice::{Choice, Raw};
use crate::curve::TwsCurve;
use crate::object::{Mut, Object, create};
use crate::pointer::{In, Out};
use crate::status::{Result, TwsStatus, call};

/// Maps the fraction of a lap's time to the fraction of the way. Make it once and spawn with it often.
pub struct TwsEase(pub Ease);

impl Object for TwsEase {
    const NAME: &str = "TwsEase";
    const LABEL: [u8; 8] = *b"TwsEase ";
}

/// Which end of the lap an ease's curve is applied to.
#[repr(u32)]
pub enum TwsEaseMode {
    In = 0,
    Out = 1,
    InOut = 2,
    OutIn = 3,
}

impl Choice for TwsEaseMode {
    type Meaning = EaseMode;
    const NAME: &str = "TwsEaseMode";
    const ALL: &[(Self, EaseMode)] = &[
        (Self::In, EaseMode::In),
        (Self::Out, EaseMode::Out),
        (Self::InOut, EaseMode::InOut),
        (Self::OutIn, EaseMode::OutIn),
    ];
}

/// Which ends of the lap have a jump, as in CSS.
#[repr(u32)]
pub enum TwsJump {
    End = 0,
    Start = 1,
    None = 2,
    Both = 3,
}

impl Choice for TwsJump {
    type Meaning = Jump;
    const NAME: &str = "TwsJump";
    const ALL: &[(Self, Jump)] = &[
        (Self::End, Jump::End),
        (Self::Start, Jump::Start),
        (Self::None, Jump::None),
        (Self::Both, Jump::Both),
    ];
}

/// Your own ease, for `t` from 0 to 1. It must return, and not throw or jump out.
pub type TwsEaseFunction = Option<unsafe extern "C" fn(t: f64, context: *mut c_void) -> f64>;

fn make(ease: Out<*mut TwsEase>, build: impl FnOnce() -> Result<Ease>) -> TwsStatus {
    call(|| ease.required("ease")?.put(create(TwsEase(build()?))))
}

/// An ease from text: "quad-out", "easeInOutBack", "Bounce.Out", "smoothstep", "smootherstep",
/// "cubic-bezier(.4, 0, .2, 1)" and so on.
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_parsed(text: In<c_char>, ease: Out<*mut TwsEase>) -> TwsStatus {
    make(ease, || Ok(text.text("text")?.parse()?))
}

/// Pulls back before it goes. The named ones have an overshoot of 1.70158.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_back(
    mode: Raw<TwsEaseMode>,
    overshoot: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::back(mode.get("mode")?, overshoot)?))
}

/// A growing wobble, whose period is a fraction of the lap.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_elastic(
    mode: Raw<TwsEaseMode>,
    period: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::elastic(mode.get("mode")?, period)?))
}

/// Time to any power.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_power(
    mode: Raw<TwsEaseMode>,
    exponent: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::power(mode.get("mode")?, exponent)?))
}

/// The cubic-bezier() of CSS.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_cubic_bezier(
    x1: f32,
    y1: f32,
    x2: f32,
    y2: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::cubic_bezier(x1, y1, x2, y2)?))
}

/// The steps() of CSS.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_steps(
    count: u32,
    jump: Raw<TwsJump>,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::steps(count, jump.get("jump")?)?))
}

/// A spring whose undamped period is `duration` seconds. A `bounce` of 0 is critically damped;
/// towards 1 it rings, and towards -1 it creeps.
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_spring(
    duration: f64,
    bounce: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::spring(duration, bounce)?))
}

/// A spring with a unit mass.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_damped_spring(
    stiffness: f32,
    damping: f32,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || Ok(Ease::damped_spring(stiffness, damping)?))
}

/// The curve's value as the fraction of the way, over the curve's span.
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_create_curve(curve: In<TwsCurve>, ease: Out<*mut TwsEase>) -> TwsStatus {
    make(ease, || Ok(Ease::curve(&curve.object("curve")?.0)?))
}

/// Bakes `function` into a table that is within `tolerance` of it, times its size where that is
/// above 1. The tolerance is from 1e-6 to 1. The function is called with `context` on this thread,
/// and never after this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_ease_create_from_function(
    function: TwsEaseFunction,
    context: *mut c_void,
    tolerance: f64,
    ease: Out<*mut TwsEase>,
) -> TwsStatus {
    make(ease, || {
        let function =
            function.ok_or_else(|| TwsStatus::NullPointer.because("`function` is null"))?;
        // SAFETY: The host promises a function of this type that takes its own `context` and returns.
        Ok(Ease::from_fn_within(tolerance, |t| unsafe { function(t, context) })?)
    })
}

/// Entities that use it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_destroy(ease: Mut<TwsEase>) -> TwsStatus {
    call(|| ease.destroy("ease"))
}

/// The ease at `t`, which is clamped to 0..1. NaN counts as 0.
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_sample(ease: In<TwsEase>, t: f32, way: Out<f32>) -> TwsStatus {
    call(|| way.required("way")?.put(ease.object("ease")?.0.sample(t)))
}

/// The seconds that a lap lasts unless it is given a duration: a spring's time to rest, a curve's
/// span, or else 1.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_ease_duration(ease: In<TwsEase>, seconds: Out<f64>) -> TwsStatus {
    call(|| seconds.required("seconds")?.put(ease.object("ease")?.0.duration().unwrap_or(1.0)))
}
