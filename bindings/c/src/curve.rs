//! Keyframe curves.

use bytemuck::{Pod, Zeroable};
use tweenswarm::limits::MAX_KEYS;
use tweenswarm::{Curve, CurveBuilder, Extrapolation, Keyframe};

use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, flags, given};
use crate::growth::{Definition, Growable, check_reserved};
use crate::object::{Mut, Object, create};
use crate::pointer::{In, Out};
use crate::status::{Result, TwsStatus, call, forbid, list};

/// A number as a function of time.
pub struct TwsCurve(pub Curve);

impl Object for TwsCurve {
    const NAME: &str = "TwsCurve";
    const LABEL: [u8; 8] = *b"TwsCurve";
}

/// How a curve gets from a key to the next.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TwsSegment {
    Cubic = 0,
    Linear = 1,
    Constant = 2,
}

impl Choice for TwsSegment {
    type Meaning = fn(f64, f32) -> Keyframe;
    const NAME: &str = "TwsSegment";
    const ALL: &[(Self, Self::Meaning)] = &[
        (Self::Cubic, Keyframe::cubic),
        (Self::Linear, Keyframe::linear),
        (Self::Constant, Keyframe::constant),
    ];
}

/// What a curve does outside its keys.
#[repr(u32)]
pub enum TwsExtrapolation {
    Clamp = 0,
    Linear = 1,
    Cycle = 2,
    /// Each cycle starts where the last one ended.
    CycleWithOffset = 3,
    /// Every second cycle is backwards.
    Oscillate = 4,
}

impl Choice for TwsExtrapolation {
    type Meaning = Extrapolation;
    const NAME: &str = "TwsExtrapolation";
    const ALL: &[(Self, Extrapolation)] = &[
        (Self::Clamp, Extrapolation::Clamp),
        (Self::Linear, Extrapolation::Linear),
        (Self::Cycle, Extrapolation::Cycle),
        (Self::CycleWithOffset, Extrapolation::CycleWithOffset),
        (Self::Oscillate, Extrapolation::Oscillate),
    ];
}

/// TwsKeyframe.flags: use the key's tangents, and not automatic ones that never overshoot.
pub const TWS_KEYFRAME_TANGENTS: u32 = 1;

/// A key of a curve. With only a time and a value it is cubic, with automatic tangents.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwsKeyframe {
    pub time: f64,
    pub value: f32,
    pub segment: Raw<TwsSegment>,
    pub flags: u32,
    /// Tangents, in value per second. They need TWS_KEYFRAME_TANGENTS.
    pub arriving: f32,
    pub leaving: f32,
    pub reserved: u32,
}

// SAFETY: Every field is a plain number.
unsafe impl Zeroable for TwsKeyframe {}
// SAFETY: It is `repr(C)`, and its fields are plain numbers that fill its 32 bytes.
unsafe impl Pod for TwsKeyframe {}

impl TwsKeyframe {
    fn keyframe(&self) -> Result<Keyframe> {
        check_reserved(self.reserved)?;
        let [tangents] = flags(self.flags, [TWS_KEYFRAME_TANGENTS])?;
        let has_tangents = self.arriving != 0.0 || self.leaving != 0.0;
        forbid(has_tangents && !tangents, "a tangent", "TWS_KEYFRAME_TANGENTS")?;
        let key = self.segment.get("segment")?(self.time, self.value);
        Ok(key.when(tangents, |key| key.tangents(self.arriving, self.leaving)))
    }
}

/// TwsCurveDef.flags: automatic tangents treat the last key and the first as one, so that a curve
/// that cycles goes through that seam smoothly.
pub const TWS_CURVE_WRAP_TANGENTS: u32 = 1;
/// TwsCurveDef.flags: each weight is the length of its tangent's handle, as in Unreal, and not the
/// share of its segment's time, as in Unity.
pub const TWS_CURVE_HANDLE_LENGTHS: u32 = 2;

/// Describes a curve. Start from tws_default_curve_def().
#[repr(C)]
pub struct TwsCurveDef {
    pub size: u32,
    /// Any of TWS_CURVE_WRAP_TANGENTS and TWS_CURVE_HANDLE_LENGTHS.
    pub flags: u32,
    /// At least one, in rising order of time.
    pub keys: In<TwsKeyframe>,
    pub key_count: usize,
    pub before: Raw<TwsExtrapolation>,
    pub after: Raw<TwsExtrapolation>,
    /// The times that a tween plays. TWS_UNSET, the default, is that of the first or the last key.
    pub span_start: f64,
    pub span_end: f64,
    /// None, or two for each key: the weights of its arriving and its leaving tangent. TWS_UNSET is no
    /// weight.
    pub weights: In<f32>,
    pub weight_count: usize,
}

// SAFETY: It is `repr(C)` numbers and a pointer, with no padding.
unsafe impl Growable for TwsCurveDef {
    const NAME: &str = "TwsCurveDef";
    const FIRST_SIZE: usize = 32 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enums are `Raw`.
unsafe impl Definition for TwsCurveDef {
    fn defaults() -> Self {
        Self { span_start: TWS_UNSET.into(), span_end: TWS_UNSET.into(), ..Self::zeroed() }
    }
}

impl TwsCurveDef {
    fn curve(&self) -> Result<Curve> {
        let [wraps, are_lengths] =
            flags(self.flags, [TWS_CURVE_WRAP_TANGENTS, TWS_CURVE_HANDLE_LENGTHS])?;
        // SAFETY: The count came with the pointer.
        let given_keys: &[TwsKeyframe] =
            unsafe { self.keys.array("keys", self.key_count, MAX_KEYS) }?;
        let mut keys = list(given_keys.len())?;
        for (index, key) in given_keys.iter().enumerate() {
            keys.push(key.keyframe().map_err(|cause| cause.within(format_args!("key {index}")))?);
        }
        // SAFETY: The count came with the pointer.
        let weights: &[f32] =
            unsafe { self.weights.array("weights", self.weight_count, 2 * MAX_KEYS) }?;
        forbid(are_lengths && weights.is_empty(), "TWS_CURVE_HANDLE_LENGTHS", "`weights`")?;
        forbid(![0, 2 * keys.len()].contains(&weights.len()), "`weights`", "two for each key")?;
        let weigh = if are_lengths { Keyframe::handle_lengths } else { Keyframe::weights };
        for (key, pair) in keys.iter_mut().zip(weights.chunks_exact(2)) {
            *key = weigh(*key, given(pair[0]), given(pair[1]));
        }
        let span = given_keys.first().zip(given_keys.last()).map(|(first, last)| {
            (
                given(self.span_start).unwrap_or(first.time),
                given(self.span_end).unwrap_or(last.time),
            )
        });
        let builder = Curve::through(&keys)
            .before(self.before.get("before")?)
            .after(self.after.get("after")?)
            .when(wraps, CurveBuilder::wrap_tangents);
        Ok(builder.maybe(span, |builder, (start, end)| builder.span(start, end)).build()?)
    }
}

/// Writes the defaults. `size` is sizeof(TwsCurveDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_curve_def_init(def: Out<TwsCurveDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// The keys are copied.
#[unsafe(no_mangle)]
pub extern "C" fn tws_curve_create(def: In<TwsCurveDef>, curve: Out<*mut TwsCurve>) -> TwsStatus {
    call(|| curve.required("curve")?.put(create(TwsCurve(def.definition("def")?.curve()?))))
}

/// Eases and tweens that use it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_curve_destroy(curve: Mut<TwsCurve>) -> TwsStatus {
    call(|| curve.destroy("curve"))
}

/// The value at any time. NaN counts as the start of the span.
#[unsafe(no_mangle)]
pub extern "C" fn tws_curve_sample(curve: In<TwsCurve>, time: f64, value: Out<f32>) -> TwsStatus {
    call(|| value.required("value")?.put(curve.object("curve")?.0.sample(time)))
}

/// The rate of change at any time, per second.
#[unsafe(no_mangle)]
pub extern "C" fn tws_curve_slope(curve: In<TwsCurve>, time: f64, slope: Out<f32>) -> TwsStatus {
    call(|| slope.required("slope")?.put(curve.object("curve")?.0.slope(time)))
}
