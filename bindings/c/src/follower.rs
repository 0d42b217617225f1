//! Describing a follower, and what only a pool of them can do.

use tweenswarm::{AtEnd, Follower, Quat, Spatial, Vec2, Vec3};

use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, flags, given};
use crate::ease::TwsEase;
use crate::entity::{TwsHandle, found, was_there};
use crate::growth::{Definition, Growable};
use crate::object::Mut;
use crate::path::TwsPath;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::spawn::{self, Described};
use crate::status::{Result, TwsStatus, call, forbid};
use crate::value::{TwsQuat, TwsValue};

/// What a follower does at the end of its path.
#[repr(u32)]
pub enum TwsAtEnd {
    /// Leaves the pool with TWS_EVENT_KIND_FINISHED.
    Finish = 0,
    /// Stays there with TWS_EVENT_KIND_ARRIVED.
    Hold = 1,
    Loop = 2,
    TurnBack = 3,
}

impl Choice for TwsAtEnd {
    type Meaning = AtEnd;
    const NAME: &str = "TwsAtEnd";
    const ALL: &[(Self, AtEnd)] = &[
        (Self::Finish, AtEnd::Finish),
        (Self::Hold, AtEnd::Hold),
        (Self::Loop, AtEnd::Loop),
        (Self::TurnBack, AtEnd::TurnBack),
    ];
}

/// TwsFollowerDef.flags: send TWS_EVENT_KIND_STARTED.
pub const TWS_FOLLOWER_REPORT_START: u32 = 1;
/// TwsFollowerDef.flags: send TWS_EVENT_KIND_LOOPED.
pub const TWS_FOLLOWER_REPORT_LAPS: u32 = 2;
/// TwsFollowerDef.flags: send TWS_EVENT_KIND_PASSED.
pub const TWS_FOLLOWER_REPORT_MARKS: u32 = 4;

/// Describes a follower. Start from tws_default_follower_def(), and give it a path. Distances are
/// in the path's own units, before `scale`.
#[repr(C)]
pub struct TwsFollowerDef {
    pub size: u32,
    pub flags: u32,
    /// Your own number, which comes back in samples and events.
    pub tag: u64,
    /// Seconds for the whole path, in place of `speed`. With both TWS_UNSET, the default, it is
    /// tws_ease_duration().
    pub duration: f64,
    /// Seconds before it sets off. A negative delay starts part-way.
    pub delay: f64,
    /// Null is linear.
    pub ease: In<TwsEase>,
    pub path: In<TwsPath>,
    /// Distance per second.
    pub speed: f32,
    pub at_end: Raw<TwsAtEnd>,
    /// The distance along the path at which it starts.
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
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsFollowerDef {
    const NAME: &str = "TwsFollowerDef";
    const FIRST_SIZE: usize = 112 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enum is `Raw`.
unsafe impl Definition for TwsFollowerDef {
    fn defaults() -> Self {
        Self {
            duration: TWS_UNSET.into(),
            speed: TWS_UNSET,
            scale: 1.0,
            rotation: bytemuck::cast(Quat::IDENTITY),
            ..Self::zeroed()
        }
    }
}

/// A space, with its own way of rotating a path.
trait Turned: Spatial {
    fn turned(follow: Follower<Self>, angle: f32, rotation: Quat) -> Result<Follower<Self>>;
}

impl Turned for Vec2 {
    fn turned(follow: Follower<Self>, angle: f32, rotation: Quat) -> Result<Follower<Self>> {
        forbid(rotation != Quat::IDENTITY, "`rotation`", "a 3D path: in 2D, use `angle`")?;
        Ok(follow.when(angle != 0.0, |follow| follow.angle(angle)))
    }
}

impl Turned for Vec3 {
    fn turned(follow: Follower<Self>, angle: f32, rotation: Quat) -> Result<Follower<Self>> {
        forbid(angle != 0.0, "`angle`", "a 2D path: in 3D, use `rotation`")?;
        Ok(follow.when(rotation != Quat::IDENTITY, |follow| follow.rotation(rotation)))
    }
}

impl<V: Turned> Described<TwsFollowerDef> for Follower<V> {
    #[inline(always)]
    fn from_def(def: &TwsFollowerDef) -> Result<Self> {
        let known =
            [TWS_FOLLOWER_REPORT_START, TWS_FOLLOWER_REPORT_LAPS, TWS_FOLLOWER_REPORT_MARKS];
        let [report_start, report_laps, report_marks] = flags(def.flags, known)?;
        let (speed, duration) = (given(def.speed), given(def.duration));
        let both = speed.is_some() && duration.is_some();
        forbid(both, "a follower", "a speed or a duration, and not both")?;

        // An offset or a placement costs columns, so one that does nothing is left out.
        let translation = def.translation.get::<V>();
        let follow = Self::new(def.path.object("path")?.of()?)
            .tag(def.tag)
            .delay(def.delay)
            .start_at(def.start_at)
            .at_end(def.at_end.get("at_end")?)
            .maybe(def.ease.optional_object("ease")?, |follow, ease| follow.ease(ease.0.clone()))
            .maybe(speed, Self::speed)
            .maybe(duration, Self::duration)
            .when(def.offset != 0.0, |follow| follow.offset(def.offset))
            .when(def.scale != 1.0, |follow| follow.scale(def.scale))
            .when(translation != V::zeroed(), |follow| follow.translation(translation))
            .when(report_start, Self::report_start)
            .when(report_laps, Self::report_laps)
            .when(report_marks, Self::report_marks);
        V::turned(follow, def.angle, bytemuck::cast(def.rotation))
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
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_spawn(
    mut pool: Mut<TwsPool>,
    def: In<TwsFollowerDef>,
    handle: Out<TwsHandle>,
) -> TwsStatus {
    call(|| with!(followers, pool.object("pool")?, |core| spawn::one(core, &def, &handle)))
}

/// Adds all `count` followers or none. `handles` has room for as many, or is null.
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

/// Makes room for more followers like `def`.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_reserve(
    mut pool: Mut<TwsPool>,
    def: In<TwsFollowerDef>,
    additional: usize,
) -> TwsStatus {
    call(|| with!(followers, pool.object("pool")?, |core| spawn::reserve(core, &def, additional)))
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

/// How far the follower is from the end of its path, or from the start if it has turned back.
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

/// The orientation of a 3D follower. It turns +X to its direction and +Y to its path's up.
#[unsafe(no_mangle)]
pub extern "C" fn tws_follower_rotation(
    pool: In<TwsPool>,
    handle: TwsHandle,
    rotation: Out<TwsQuat>,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        let facing =
            with!([Followers3] "vec3 followers", pool, |core| core.rotation(handle.into()));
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
