//! Describing a follower, and what only a pool of them can do.

use tweenswarm::{Follower, Quat};

use crate::choice::{Maybe, Raw, TWS_UNSET, given, nonzero};
use crate::ease::TwsEase;
use crate::entity::{TwsHandle, found, was_there};
use crate::growth::{Definition, Growable, check_reserved};
use crate::hitbox::TwsHitbox;
use crate::object::Mut;
use crate::path::TwsPath;
use crate::payload::TwsPayload;
use crate::play::{Play, TwsRepeat};
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::space::{Space, Turn};
use crate::spawn::{self, Described};
use crate::status::{Result, TwsStatus, call, forbid};
use crate::value::{TwsQuat, TwsValue};

/// Describes a follower. Start from tws_default_follower_def(), and give it a path. Distances are
/// in the path's own units, before `scale`.
#[repr(C)]
pub struct TwsFollowerDef {
    pub size: u32,
    /// Any of TWS_REPORT_START, TWS_REPORT_LAPS, TWS_REPORT_MARKS, TWS_HOLD and TWS_LAPS_GIVEN.
    pub flags: u32,
    /// Your own number, which comes back in samples and events.
    pub tag: u64,
    /// Seconds in a lap, which is the whole path, in place of `speed`. With both TWS_UNSET, the
    /// default, it is tws_ease_duration().
    pub duration: f64,
    /// Seconds before it sets off. A negative delay starts part-way.
    pub delay: f64,
    /// Null is linear.
    pub ease: In<TwsEase>,
    pub path: In<TwsPath>,
    /// Distance per second, from 0 up. At 0 it cannot have a delay.
    pub speed: f32,
    /// From 1, or TWS_ENDLESS. There and back again is two.
    pub laps: u32,
    /// For more than one lap: TWS_REPEAT_RESTART or TWS_REPEAT_PING_PONG.
    pub repeat: Raw<TwsRepeat>,
    /// The distance along the path at which it starts. The first lap is that much shorter.
    pub start_at: f32,
    /// How far it keeps to the left of the path.
    pub offset: f32,
    /// This follower's copy of the path is scaled, then rotated, then moved.
    pub scale: f32,
    /// In 2D: radians from +X towards +Y.
    pub angle: f32,
    /// In 3D.
    pub rotation: TwsQuat,
    pub translation: TwsValue,
    pub reserved: u32,
    /// All zeros, the default, is the pool's.
    pub hitbox: TwsHitbox,
    /// For a pool with TWS_POOL_PAYLOADS.
    pub payload: TwsPayload,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsFollowerDef {
    const NAME: &str = "TwsFollowerDef";
    const FIRST_SIZE: usize = 120 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enum is `Raw`.
unsafe impl Definition for TwsFollowerDef {
    fn defaults() -> Self {
        Self {
            duration: TWS_UNSET.into(),
            speed: TWS_UNSET,
            laps: 1,
            scale: 1.0,
            rotation: bytemuck::cast(Quat::IDENTITY),
            ..Self::zeroed()
        }
    }
}

impl<V: Space> Described for Follower<V> {
    type Def = TwsFollowerDef;

    #[cfg_attr(not(feature = "js"), inline(always))]
    #[cfg_attr(feature = "js", inline(never))]
    fn from_def(def: &TwsFollowerDef) -> Result<Self> {
        check_reserved(def.reserved)?;
        let play = Play::new(def.flags, def.laps, &def.repeat)?;
        forbid(play.constant_speed, "TWS_CONSTANT_SPEED", "a tween")?;
        forbid(play.cycles_given, "TWS_CYCLES_GIVEN", "a tween")?;
        let (speed, duration) = (given(def.speed), given(def.duration));
        let both = speed.is_some() && duration.is_some();
        forbid(both, "a follower", "a speed or a duration, and not both")?;

        // An offset or a placement costs columns, so one that does nothing is left out.
        let translation = def.translation.get::<V>();
        let follower = Self::new(def.path.object("path")?.of()?);
        let follower = match play.laps {
            Some(laps) => follower.laps(laps, play.repeat),
            None => follower.endless(play.repeat),
        };
        let follower = follower
            .tag(def.tag)
            .delay(def.delay)
            .maybe(nonzero(def.start_at), Self::start_at)
            .maybe(def.hitbox.given()?, Self::hitbox)
            .maybe(def.ease.optional_object("ease")?, |follower, ease| {
                follower.ease(ease.0.clone())
            })
            .maybe(speed, Self::speed)
            .maybe(duration, Self::duration)
            .when(def.offset != 0.0, |follower| follower.offset(def.offset))
            .when(def.scale != 1.0, |follower| follower.scale(def.scale))
            .when(translation != V::zeroed(), |follower| follower.translate(translation))
            .when(play.hold, Self::hold)
            .when(play.report_start, Self::report_start)
            .when(play.report_laps, Self::report_laps)
            .when(play.report_marks, Self::report_marks);
        follower.check_options()?;
        V::turned(follower, Turn { angle: def.angle, rotation: bytemuck::cast(def.rotation) })
    }

    fn payload(def: &TwsFollowerDef) -> TwsPayload {
        def.payload
    }

    fn spoiled(self) -> Self {
        self.delay(f64::NAN)
    }
}

/// Writes the defaults. `size` is sizeof(TwsFollowerDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_follower_def_init(def: Out<TwsFollowerDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Adds a follower, whose delay counts from now. `handle` may be null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_spawn(
    mut pool: Mut<TwsPool>,
    def: In<TwsFollowerDef>,
    handle: Out<TwsHandle>,
) -> TwsStatus {
    call(|| with!(followers, pool.object("pool")?, |core| spawn::one(core, &def, &handle)))
}

/// Adds all `count` followers or none. `handles` has room for as many, or is null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_follower_spawn_batch(
    mut pool: Mut<TwsPool>,
    defs: In<TwsFollowerDef>,
    count: usize,
    handles: Out<TwsHandle>,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            // SAFETY: The count came with the pointers.
            unsafe { spawn::batch(core, &defs, count, &handles) }
        })
    })
}

/// Makes room for `additional` more followers of the same kind as `like`.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_reserve(
    mut pool: Mut<TwsPool>,
    additional: usize,
    like: In<TwsFollowerDef>,
) -> TwsStatus {
    call(|| with!(followers, pool.object("pool")?, |core| spawn::reserve(core, additional, &like)))
}

/// How far the follower is from the start of its path, along it.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_distance(
    pool: In<TwsPool>,
    handle: TwsHandle,
    distance: Out<f32>,
) -> TwsStatus {
    call(|| {
        let along = with!(followers, pool.object("pool")?, |core| core.distance(handle.into()));
        distance.required("distance")?.put(found(handle, along)?)
    })
}

/// How far the follower has to go to the end of its last lap, or if its laps are endless, of the
/// present one. A negative speed does not change which end that is.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_remaining(
    pool: In<TwsPool>,
    handle: TwsHandle,
    distance: Out<f32>,
) -> TwsStatus {
    call(|| {
        let left = with!(followers, pool.object("pool")?, |core| core.remaining(handle.into()));
        distance.required("distance")?.put(found(handle, left)?)
    })
}

/// The distance that the follower covers each second when it is not paused; with an ease, on average.
/// It is its base speed times its rate and its slows.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_speed(
    pool: In<TwsPool>,
    handle: TwsHandle,
    speed: Out<f32>,
) -> TwsStatus {
    call(|| {
        let pace = with!(followers, pool.object("pool")?, |core| core.speed(handle.into()));
        speed.required("speed")?.put(found(handle, pace)?)
    })
}

/// Sets the rate that gives the follower this speed. A negative one plays it backwards.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_set_speed(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    speed: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.set_speed(handle.into(), speed)?)
        })
    })
}

/// The follower's speed at a rate of 1, before any slows. It starts as that of its definition.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_base_speed(
    pool: In<TwsPool>,
    handle: TwsHandle,
    speed: Out<f32>,
) -> TwsStatus {
    call(|| {
        let base = with!(followers, pool.object("pool")?, |core| core.base_speed(handle.into()));
        speed.required("speed")?.put(found(handle, base)?)
    })
}

/// Changes the follower's base speed to one above 0. It keeps its rate and its slows.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_set_base_speed(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    speed: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.set_base_speed(handle.into(), speed)?)
        })
    })
}

/// Multiplies the follower's speed by `factor` for `duration` seconds. 0 is a stun, and above 1 is a
/// haste. Slows stack by multiplying, and each ends by itself.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_slow(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    factor: f32,
    duration: f64,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.slow(handle.into(), factor, duration)?)
        })
    })
}

/// As tws_follower_slow(), but it replaces the follower's slow from the same `source`, which is any
/// number of yours. An aura renews its slow in every frame. A `duration` of 0 lifts it.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_renew_slow(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    source: u32,
    factor: f32,
    duration: f64,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.renew_slow(handle.into(), source, factor, duration)?)
        })
    })
}

/// Ends all the follower's slows now.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_clear_slows(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_there(handle, with!(followers, pool, |core| core.clear_slows(handle.into())))
    })
}

/// The orientation of a 3D follower. It turns +X to its direction and +Y to its path's up.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_rotation(
    pool: In<TwsPool>,
    handle: TwsHandle,
    rotation: Out<TwsQuat>,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        let facing = with!([Followers3 LadenFollowers3] "vec3 followers", pool, |core| core.rotation(handle.into()));
        rotation.required("rotation")?.put(bytemuck::cast(found(handle, facing)?))
    })
}

/// Puts the follower at `distance` along its path. It passes no marks on the way.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_set_distance(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    distance: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.set_distance(handle.into(), distance)?)
        })
    })
}

/// Pushes the follower back against its direction of travel, or on if `distance` is negative.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_knock_back(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    distance: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.knock_back(handle.into(), distance)?)
        })
    })
}

/// Moves the follower to `distance` along another path. It keeps its speed and everything else.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_set_path(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    path: In<TwsPath>,
    distance: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.set_path(handle.into(), path.object("path")?.of()?, distance)?)
        })
    })
}

/// Changes how far the follower keeps to the left of its path.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_set_offset(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    offset: f32,
) -> TwsStatus {
    call(|| {
        with!(followers, pool.object("pool")?, |core| {
            was_there(handle, core.set_offset(handle.into(), offset)?)
        })
    })
}
