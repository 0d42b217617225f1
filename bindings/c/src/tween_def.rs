//! Describing a tween.

use tweenswarm::{
    Anchor, Blend, Hitbox, Oriented, Quat, Smoothing, Spatial, Transform, Tween, Value, Vec2, Vec3,
    Vec4, Vector, Wave,
};

use crate::anchor::TwsAnchor;
use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, given, nonzero};
use crate::curve::TwsCurve;
use crate::ease::TwsEase;
use crate::growth::{Definition, Growable, check_reserved};
use crate::hitbox::TwsHitbox;
use crate::payload::TwsPayload;
use crate::play::{Play, TwsRepeat};
use crate::pointer::In;
use crate::spawn::Described;
use crate::status::{Result, forbid, incompatible};
use crate::value::{TwsValue, TwsVec3};

/// How a tween gets from `from` to `to`.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwsShape {
    /// Straight. For rotations and transforms it is the only one, and goes the short way round.
    Line = 0,
    /// A Bezier curve with `control`.
    Quadratic = 1,
    /// A Bezier curve with `control` and `second_control`.
    Cubic = 2,
    /// A scalar angle that goes the short way round.
    Radians = 3,
    Degrees = 4,
    /// A scalar that plays the values of `curve`, in place of ends and an ease.
    Track = 5,
}

impl Choice for TwsShape {
    type Meaning = Self;
    const NAME: &str = "TwsShape";
    const ALL: &[(Self, Self)] = &[
        (Self::Line, Self::Line),
        (Self::Quadratic, Self::Quadratic),
        (Self::Cubic, Self::Cubic),
        (Self::Radians, Self::Radians),
        (Self::Degrees, Self::Degrees),
        (Self::Track, Self::Track),
    ];
}

/// How a rotation or a transform moves.
#[repr(u32)]
pub enum TwsBlend {
    Slerp = 0,
    Nlerp = 1,
    /// The translation swings with the rotation, as on a hinge.
    DualQuat = 2,
}

impl Choice for TwsBlend {
    type Meaning = Blend;
    const NAME: &str = "TwsBlend";
    const ALL: &[(Self, Blend)] = &[
        (Self::Slerp, Blend::Slerp),
        (Self::Nlerp, Blend::Nlerp),
        (Self::DualQuat, Blend::DualQuat),
    ];
}

/// Describes a tween. Start from tws_default_tween_def(): one linear lap of one second.
#[repr(C)]
pub struct TwsTweenDef {
    pub size: u32,
    /// Any of TWS_REPORT_START, TWS_REPORT_LAPS, TWS_HOLD, TWS_CONSTANT_SPEED, TWS_LAPS_GIVEN and
    /// TWS_CYCLES_GIVEN.
    pub flags: u32,
    /// Your own number, which comes back in samples and events.
    pub tag: u64,
    /// Seconds in a lap. TWS_UNSET, the default, is tws_ease_duration(), or a track's span.
    pub duration: f64,
    /// Seconds before the first lap. A negative delay starts part-way.
    pub delay: f64,
    /// Seconds between laps, if there is more than one.
    pub gap: f64,
    /// Null is linear.
    pub ease: In<TwsEase>,
    /// For TWS_SHAPE_TRACK.
    pub curve: In<TwsCurve>,
    pub shape: Raw<TwsShape>,
    /// For rotations and transforms.
    pub blend: Raw<TwsBlend>,
    /// From 1, or TWS_ENDLESS. There and back again is two.
    pub laps: u32,
    /// For more than one lap.
    pub repeat: Raw<TwsRepeat>,
    pub from: TwsValue,
    /// For TWS_SHAPE_QUADRATIC and TWS_SHAPE_CUBIC.
    pub control: TwsValue,
    /// For TWS_SHAPE_CUBIC.
    pub second_control: TwsValue,
    pub to: TwsValue,
    /// Per second, to throw a spring with. Scalars and vectors only.
    pub spring_velocity: TwsValue,
    /// A sine wave across a vec2 or vec3 tween, to the left first. It is off while its cycles and
    /// phase are 0.
    pub wave_cycles: f32,
    pub wave_amplitude: f32,
    /// TWS_UNSET, the default, keeps the amplitude steady.
    pub wave_end_amplitude: f32,
    /// Radians.
    pub wave_phase: f32,
    /// In 3D it swings at right angles to this, which is +Z by default.
    pub wave_axis: TwsVec3,
    /// Smoothing: each step the shown value covers `dt` times this of its gap to the tween's.
    /// 0 or less is off.
    pub smooth_interp_speed: f32,
    /// Or the gap halves in this many seconds, at any frame rate. 0 is off.
    pub smooth_half_life: f64,
    /// A smoothed tween stays until it is this near its end. With TWS_UNSET, the default, it
    /// finishes on time, on a value that lags. It cannot be combined with TWS_HOLD.
    pub smooth_settle: f32,
    /// Where the smoothed value starts. By default its `scalar` is TWS_UNSET, which means at `from`.
    pub shown_from: TwsValue,
    pub reserved: u32,
    /// In 2D and 3D, an anchor to end on, wherever it goes. The curve is stretched from `to` to there.
    pub end_on: TwsAnchor,
    /// In 2D and 3D. All zeros, the default, is the pool's.
    pub hitbox: TwsHitbox,
    /// For a pool with TWS_POOL_PAYLOADS.
    pub payload: TwsPayload,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsTweenDef {
    const NAME: &str = "TwsTweenDef";
    const FIRST_SIZE: usize = 344 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enums are `Raw`.
unsafe impl Definition for TwsTweenDef {
    fn defaults() -> Self {
        Self {
            duration: TWS_UNSET.into(),
            laps: 1,
            wave_end_amplitude: TWS_UNSET,
            wave_axis: bytemuck::cast(Vec3::Z),
            smooth_settle: TWS_UNSET,
            shown_from: TwsValue::unset(),
            ..Self::zeroed()
        }
    }
}

/// The parts of a definition that only some types of value have.
struct Form {
    shape: TwsShape,
    blend: Blend,
    constant_speed: bool,
    wave: Option<Wave>,
    end_on: Option<Anchor>,
    hitbox: Option<Hitbox>,
}

trait Shaped: Value {
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>>;
}

impl<V: Shaped> Described for Tween<V> {
    type Def = TwsTweenDef;

    #[cfg_attr(not(feature = "js"), inline(always))]
    #[cfg_attr(feature = "js", inline(never))]
    fn from_def(def: &TwsTweenDef) -> Result<Self> {
        check_reserved(def.reserved)?;
        let play = Play::new(def.flags, def.laps, &def.repeat)?;
        forbid(play.report_marks, "TWS_REPORT_MARKS", "a follower")?;
        let (shape, blend) = (def.shape.get("shape")?, def.blend.get("blend")?);
        let (ease, constant_speed) = (def.ease.optional_object("ease")?, play.constant_speed);
        play.need_laps(def.gap != 0.0, "`gap`")?;
        let (end_on, hitbox) = (nonzero(def.end_on).map(Anchor::from), def.hitbox.given()?);

        let form = Form {
            shape,
            blend,
            constant_speed,
            wave: def.wave(play.cycles_given)?,
            end_on,
            hitbox,
        };
        let tween = V::shaped(def, &form)?;
        def.check_unused_by::<V>(&form)?;
        let tween = match play.laps {
            Some(laps) => tween.laps(laps, play.repeat),
            None => tween.endless(play.repeat),
        };
        let smoothing = def.smoothing()?;
        let shown = given(def.shown_from.get::<f32>()).map(|_| def.shown_from.get::<V>());
        let tween = (tween.tag(def.tag).delay(def.delay).gap(def.gap))
            .maybe(ease.map(|ease| ease.0.clone()), Self::ease)
            .maybe(given(def.duration), Self::duration)
            .maybe(smoothing, Self::smooth)
            .maybe(shown, Self::shown_from)
            .when(play.hold, Self::hold)
            .when(play.report_start, Self::report_start)
            .when(play.report_laps, Self::report_laps);
        tween.check_options()?;
        Ok(tween)
    }

    fn payload(def: &TwsTweenDef) -> TwsPayload {
        def.payload
    }

    fn spoiled(self) -> Self {
        self.delay(f64::NAN)
    }
}

impl TwsTweenDef {
    /// Refuses the fields that the shape would ignore.
    #[inline(always)]
    fn check_unused_by<V: Value>(&self, form: &Form) -> Result {
        let is_set = |value: &TwsValue| value.nonzero::<V>().is_some();
        if form.shape == TwsShape::Track {
            let has_ends = is_set(&self.from) || is_set(&self.to);
            forbid(has_ends, "a track", "its curve, and no `from` or `to`")?;
            forbid(!self.ease.is_null(), "a track", "its curve, and no ease")?;
        } else {
            forbid(!self.curve.is_null(), "`curve`", "TWS_SHAPE_TRACK")?;
        }
        let is_bezier = matches!(form.shape, TwsShape::Quadratic | TwsShape::Cubic);
        let bezier = "TWS_SHAPE_QUADRATIC or TWS_SHAPE_CUBIC";
        forbid(!is_bezier && is_set(&self.control), "`control`", bezier)?;
        let is_cubic = form.shape == TwsShape::Cubic;
        forbid(!is_cubic && is_set(&self.second_control), "`second_control`", "TWS_SHAPE_CUBIC")
    }

    #[inline(always)]
    fn wave(&self, cycles_given: bool) -> Result<Option<Wave>> {
        let (end_amplitude, axis) =
            (given(self.wave_end_amplitude), bytemuck::cast::<_, Vec3>(self.wave_axis));
        // With a phase and no cycles it is a steady offset.
        if self.wave_cycles == 0.0 && self.wave_phase == 0.0 {
            let needs = "a wave: set `wave_cycles`";
            forbid(!cycles_given && self.wave_amplitude != 0.0, "`wave_amplitude`", needs)?;
            forbid(!cycles_given && end_amplitude.is_some(), "`wave_end_amplitude`", needs)?;
            forbid(!cycles_given && Vec3::Z != axis, "`wave_axis`", needs)?;
            if self.wave_amplitude == 0.0 && end_amplitude.is_none() {
                return Ok(None);
            }
        }
        let wave =
            Wave::new(self.wave_cycles, self.wave_amplitude).phase(self.wave_phase).axis(axis);
        Ok(Some(wave.maybe(end_amplitude, Wave::end_amplitude)))
    }

    #[inline(always)]
    fn smoothing(&self) -> Result<Option<Smoothing>> {
        let settle = given(self.smooth_settle);
        let smoothing = match (self.smooth_interp_speed, self.smooth_half_life) {
            (0.0, 0.0) => {
                let needs = "smoothing: set `smooth_interp_speed` or `smooth_half_life`";
                return forbid(settle.is_some(), "`smooth_settle`", needs).map(|()| None);
            }
            (speed, 0.0) => Smoothing::interp_speed(speed),
            (0.0, half_life) => Smoothing::half_life(half_life),
            _ => {
                return Err(incompatible(
                    "smoothing",
                    "an interp speed or a half-life, and not both",
                ));
            }
        };
        Ok(Some(smoothing.maybe(settle, Smoothing::settle)))
    }

    #[inline(always)]
    fn bezier<V: Vector>(&self, form: &Form) -> Result<Tween<V>> {
        let (from, to) = (self.from.get::<V>(), self.to.get::<V>());
        match form.shape {
            TwsShape::Line => Ok(Tween::line(from, to)),
            TwsShape::Quadratic => Ok(Tween::quadratic(from, self.control.get::<V>(), to)),
            TwsShape::Cubic => {
                Ok(Tween::cubic(from, self.control.get::<V>(), self.second_control.get::<V>(), to))
            }
            _ => Err(incompatible("an angle or a track", "a pool of scalars")),
        }
    }

    #[inline(always)]
    fn vector<V: Vector>(&self, form: &Form, tween: Tween<V>) -> Result<Tween<V>> {
        forbid(form.blend != Blend::Slerp, "`blend`", "a pool of quats or transforms")?;
        Ok(tween
            .when(form.constant_speed, Tween::constant_speed)
            .maybe(self.spring_velocity.nonzero::<V>(), Tween::spring_velocity))
    }

    #[inline(always)]
    fn spatial<V: Spatial>(&self, form: &Form) -> Result<Tween<V>> {
        Ok(self
            .vector(form, self.bezier(form)?)?
            .maybe(form.wave, Tween::wave)
            .maybe(form.end_on, Tween::end_on)
            .maybe(form.hitbox, Tween::hitbox))
    }

    #[inline(always)]
    fn oriented<V: Oriented>(&self, form: &Form) -> Result<Tween<V>> {
        let vectors = "a pool of scalars or vectors";
        form.forbid_spatial()?;
        forbid(form.shape != TwsShape::Line, "a shape that is not a line", vectors)?;
        forbid(form.constant_speed, "TWS_CONSTANT_SPEED", vectors)?;
        forbid(self.spring_velocity.get::<V>() != V::zeroed(), "`spring_velocity`", vectors)?;
        Ok(Tween::line(self.from.get::<V>(), self.to.get::<V>()).blend(form.blend))
    }
}

impl Form {
    fn forbid_spatial(&self) -> Result {
        let places = "a pool of vec2 or vec3";
        forbid(self.wave.is_some(), "a wave", places)?;
        forbid(self.end_on.is_some(), "`end_on`", places)?;
        forbid(self.hitbox.is_some(), "`hitbox`", places)
    }
}

impl Shaped for f32 {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        form.forbid_spatial()?;
        let tween = match form.shape {
            TwsShape::Radians => Tween::radians(def.from.get(), def.to.get()),
            TwsShape::Degrees => Tween::degrees(def.from.get(), def.to.get()),
            TwsShape::Track => Tween::track(&def.curve.object("curve")?.0),
            _ => def.bezier(form)?,
        };
        def.vector(form, tween)
    }
}

impl Shaped for Vec2 {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        def.spatial(form)
    }
}

impl Shaped for Vec3 {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        def.spatial(form)
    }
}

impl Shaped for Vec4 {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        form.forbid_spatial()?;
        def.vector(form, def.bezier(form)?)
    }
}

impl Shaped for Quat {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        def.oriented(form)
    }
}

impl Shaped for Transform {
    #[inline(always)]
    fn shaped(def: &TwsTweenDef, form: &Form) -> Result<Tween<Self>> {
        def.oriented(form)
    }
}
