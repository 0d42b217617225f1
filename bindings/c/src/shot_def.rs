//! Describing a shot.

use tweenswarm::{Shot, Vec3};

use crate::anchor::{TwsAnchor, TwsPlace, at};
use crate::choice::{Maybe, TWS_UNSET, flags, given, nonzero};
use crate::growth::{Definition, Growable, check_reserved};
use crate::hitbox::TwsHitbox;
use crate::payload::TwsPayload;
use crate::plan::TwsPlan;
use crate::play::TWS_REPORT_START;
use crate::pointer::In;
use crate::space::{Bearing, Space};
use crate::spawn::Described;
use crate::status::{Result, forbid};
use crate::value::TwsValue;

/// Describes a shot, or one leg of a plan. Start from tws_default_shot_def(), which rests at the
/// origin for ever and faces +X. Angles are in radians, from +X towards +Y.
///
/// A later leg starts where the leg before ended. It inherits that leg's velocity, tag and hitbox,
/// unless it is given others, and no other field.
#[repr(C)]
pub struct TwsShotDef {
    pub size: u32,
    /// 0 or TWS_REPORT_START.
    pub flags: u32,
    /// Your own number, which comes back in samples, events and hits. In a later leg, 0 keeps the tag.
    pub tag: u64,
    /// Seconds until it ends. With infinity or TWS_UNSET, the default, it never does. With a `plan`,
    /// TWS_UNSET keeps the first leg's own, and infinity is refused. The speed limits are alike.
    pub duration: f64,
    /// Seconds before it is fired. A negative delay starts part-way. Not for a later leg.
    pub delay: f64,
    /// A plan to fly, or null. Those of the other fields that are set change its first leg.
    pub plan: In<TwsPlan>,
    pub reserved: usize,
    /// Where it is fired from. Not for a later leg.
    pub from: TwsPlace,
    /// It sets off towards `aimed_at`, along `heading`, at `velocity` or at `angle`. Set one at most.
    pub aimed_at: TwsPlace,
    /// Of any length. All zeros, the default, is no heading.
    pub heading: TwsValue,
    /// Both a heading and a speed. By default its `scalar` is TWS_UNSET.
    pub velocity: TwsValue,
    /// In 2D. The default is TWS_UNSET.
    pub angle: f32,
    /// Distance per second as it sets off. The default is TWS_UNSET.
    pub speed: f32,
    /// Turns it once, as it sets off.
    pub veer: f32,
    /// The speed that it gains each second, along its heading.
    pub acceleration: f32,
    /// Limits on that speed. Infinity or TWS_UNSET, the default, is none. With no `min_speed`, a shot
    /// that slows to a stop goes on to fly backwards.
    pub min_speed: f32,
    pub max_speed: f32,
    /// The angle that its heading turns by each second.
    pub turn: f32,
    /// After t seconds, exp(-drag * t) of its velocity is left.
    pub drag: f32,
    /// An acceleration and a velocity that are added, whatever its heading.
    pub gravity: TwsValue,
    pub drift: TwsValue,
    /// It swings across its heading this many times a second, to the left first.
    pub wave_frequency: f32,
    pub wave_amplitude: f32,
    pub wave_phase: f32,
    /// In 3D, what it turns and veers about, and what its wave swings across. The default is +Z.
    pub axis: TwsValue,
    /// For `homing`: the greatest angle that it steers by each second. The default is TWS_UNSET.
    pub turn_limit: f32,
    /// An anchor to steer towards. It needs a `turn_limit`, and no turn, gravity, drift or wave.
    pub homing: TwsAnchor,
    /// Follows a Bezier curve that gets here after `duration`. Nothing else may change its velocity.
    pub fly_to: TwsPlace,
    /// The velocity with which it gets to `fly_to`. By default its `scalar` is TWS_UNSET.
    pub arriving: TwsValue,
    /// How it hits things. All zeros, the default, is the pool's hitbox.
    pub hitbox: TwsHitbox,
    /// For a pool with TWS_POOL_PAYLOADS. Not for a plan's legs and splits, which keep the shot's.
    pub payload: TwsPayload,
}

// SAFETY: It is `repr(C)` numbers and a pointer, with no padding.
unsafe impl Growable for TwsShotDef {
    const NAME: &str = "TwsShotDef";
    const FIRST_SIZE: usize = 504 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and has no enums.
unsafe impl Definition for TwsShotDef {
    fn defaults() -> Self {
        Self {
            duration: TWS_UNSET.into(),
            from: TwsPlace::nowhere(),
            aimed_at: TwsPlace::nowhere(),
            velocity: TwsValue::unset(),
            angle: TWS_UNSET,
            speed: TWS_UNSET,
            min_speed: TWS_UNSET,
            max_speed: TWS_UNSET,
            axis: TwsValue::new(Vec3::Z),
            turn_limit: TWS_UNSET,
            arriving: TwsValue::unset(),
            fly_to: TwsPlace::nowhere(),
            ..Self::zeroed()
        }
    }
}

impl<V: Space> Described for Shot<V> {
    type Def = TwsShotDef;

    // An option chooses the shot's kind of row whatever its number is, so one that is 0 is left out.
    #[inline]
    fn from_def(def: &TwsShotDef) -> Result<Self> {
        check_reserved(def.reserved)?;
        let [report_start] = flags(def.flags, [TWS_REPORT_START])?;
        let (aim, heading) = (def.aimed_at.given::<V>("aimed_at")?, def.heading.nonzero::<V>());
        let (velocity, speed) = (def.velocity.given::<V>(), given(def.speed));
        let bearing = Bearing { angle: given(def.angle), axis: def.axis.get() };
        let ways = [aim.is_some(), heading.is_some(), velocity.is_some(), bearing.angle.is_some()];
        let one = "one at most of `aimed_at`, `heading`, `velocity` and `angle`";
        forbid(ways.into_iter().filter(|&way| way).count() > 1, "a shot", one)?;
        forbid(
            velocity.is_some() && speed.is_some(),
            "a shot",
            "a speed or a velocity, and not both",
        )?;
        let (homing, turn_limit) = (nonzero(def.homing), given(def.turn_limit));
        forbid(
            homing.is_some() != turn_limit.is_some(),
            "homing",
            "both `homing` and `turn_limit`",
        )?;
        let wave = nonzero([def.wave_frequency, def.wave_amplitude]);
        // The core has no call that takes a plan's own limit away, so with a plan it refuses infinity.
        let limits = |number: f64, none: f64| number != none || !def.plan.is_null();
        let duration = given(def.duration).filter(|&time| limits(time, f64::INFINITY));
        let min_speed = given(def.min_speed).filter(|&min| limits(min.into(), f64::NEG_INFINITY));
        let max_speed = given(def.max_speed).filter(|&max| limits(max.into(), f64::INFINITY));

        let mut shot = match def.plan.optional_object("plan")? {
            Some(plan) => plan.of()?.clone(),
            None => Self::new(),
        };
        V::set_bearing(&mut shot, bearing)?;
        shot.set(nonzero(def.tag), Self::tag)
            .set(duration, Self::lasting)
            .set(nonzero(def.delay), Self::delay)
            .set(def.from.given::<V>("from")?, at!(from))
            .set(aim, at!(aimed_at))
            .set(heading, Self::heading)
            .set(velocity, Self::velocity)
            .set(speed, Self::speed)
            .set(nonzero(def.veer), Self::veer)
            .set(nonzero(def.acceleration), Self::accelerate)
            .set(min_speed, Self::min_speed)
            .set(max_speed, Self::max_speed)
            .set(nonzero(def.turn), Self::turn)
            .set(nonzero(def.drag), Self::drag)
            .set(def.gravity.nonzero::<V>(), Self::gravity)
            .set(def.drift.nonzero::<V>(), Self::drift)
            .set(wave, |shot, [frequency, amplitude]| shot.wave(frequency, amplitude))
            .set(nonzero(def.wave_phase), Self::wave_phase)
            .set(homing.zip(turn_limit), |shot, (anchor, limit)| shot.homing(anchor.into(), limit))
            .set(def.fly_to.given::<V>("fly_to")?, at!(fly_to))
            .set(def.arriving.given::<V>(), Self::arriving)
            .set(def.hitbox.given()?, Self::hitbox)
            .set(report_start.then_some(()), |shot, ()| shot.report_start());
        shot.check_options()?;
        Ok(shot)
    }

    fn payload(def: &TwsShotDef) -> TwsPayload {
        def.payload
    }

    fn spoiled(self) -> Self {
        self.delay(f64::NAN)
    }
}
