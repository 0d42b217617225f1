//! Pools, and what is done to one as a whole.

use tweenswarm::{
    Backend, Event, Follower, Hit, Motion, Pool, Quat, Shot, Transform, Tween, Vec2, Vec3, Vec4,
};

use crate::choice::{self, Choice, Raw, flag};
use crate::entity::TwsHandle;
use crate::growth::Growable;
use crate::object::{Mut, Object, create};
use crate::payload::{Carried, Words};
use crate::pointer::{In, Out};
use crate::status::{Refusal, Result, TwsStatus, call, incompatible};
use crate::target::Targets;
use crate::value::TwsType;

/// Tweens, followers or shots of one type of value, on one clock.
pub struct TwsPool {
    pub core: Core,
    pub kind: Kind,
    /// What tws_pool_set_id() has marked its handles with.
    pub id: u8,
}

impl Object for TwsPool {
    const NAME: &str = "TwsPool";
    const LABEL: [u8; 8] = *b"TwsPool ";
}

/// The core is compiled again for each of these, so there is one size of payload, and only in 2D and 3D.
pub enum Core {
    Scalars(Typed<Tween<f32>>),
    Vec2s(Typed<Tween<Vec2>>),
    Vec3s(Typed<Tween<Vec3>>),
    Vec4s(Typed<Tween<Vec4>>),
    Quats(Typed<Tween<Quat>>),
    Transforms(Typed<Tween<Transform>>),
    Followers2(Typed<Follower<Vec2>>),
    Followers3(Typed<Follower<Vec3>>),
    Shots2(Typed<Shot<Vec2>>),
    Shots3(Typed<Shot<Vec3>>),
    LadenVec2s(Typed<Tween<Vec2>, Words>),
    LadenVec3s(Typed<Tween<Vec3>, Words>),
    LadenFollowers2(Typed<Follower<Vec2>, Words>),
    LadenFollowers3(Typed<Follower<Vec3>, Words>),
    LadenShots2(Typed<Shot<Vec2>, Words>),
    LadenShots3(Typed<Shot<Vec3>, Words>),
}

/// A pool of the core, with the lists that its steps fill.
pub struct Typed<M: Motion, P = ()> {
    pub pool: Pool<M, P>,
    pub lists: Lists<M::Value, P>,
}

impl<M: Motion, P: Carried> Typed<M, P> {
    fn new() -> Self {
        Self { pool: Pool::with_payload(), lists: Lists::default() }
    }
}

pub struct Lists<V, P> {
    pub events: Vec<Event<V, P>>,
    pub targets: Targets<V>,
    pub hits: Vec<Hit<V, P>>,
    /// The latest step's events and hits, as the host sees them.
    pub lent_events: Vec<u64>,
    pub lent_hits: Vec<u64>,
}

impl<V, P> Default for Lists<V, P> {
    fn default() -> Self {
        let (lent_events, lent_hits) = Default::default();
        Self {
            events: Vec::new(),
            targets: Targets::default(),
            hits: Vec::new(),
            lent_events,
            lent_hits,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entities {
    Tweens,
    Followers,
    Shots,
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub value_type: TwsType,
    pub entities: Entities,
    pub has_payloads: bool,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let entities = ["tweens", "followers", "shots"][self.entities as usize];
        let payloads = if self.has_payloads { " with payloads" } else { "" };
        write!(f, "{} {entities}{payloads}", self.value_type.name())
    }
}

impl Kind {
    pub fn refuse(self, needs: &str) -> Refusal {
        incompatible("this call", format_args!("a pool of {needs}, but this one has {self}"))
    }
}

/// Evaluates `$body` with `$core` as the core's own pool, for each type in a family, and refuses the
/// others. It stands in for a generic closure, which Rust lacks.
macro_rules! with {
    (any, $($rest:tt)*) => {
        with!([Scalars Vec4s Quats Transforms Vec2s Vec3s Followers2 Followers3 Shots2 Shots3
            LadenVec2s LadenVec3s LadenFollowers2 LadenFollowers3 LadenShots2 LadenShots3], $($rest)*)
    };
    (vectors, $($rest:tt)*) => {
        with!([Scalars Vec4s Vec2s Vec3s Followers2 Followers3 Shots2 Shots3
            LadenVec2s LadenVec3s LadenFollowers2 LadenFollowers3 LadenShots2 LadenShots3
            ] "scalars or vectors", $($rest)*)
    };
    (places, $($rest:tt)*) => {
        with!([Vec2s Vec3s Followers2 Followers3 Shots2 Shots3
            LadenVec2s LadenVec3s LadenFollowers2 LadenFollowers3 LadenShots2 LadenShots3
            ] "vec2 or vec3", $($rest)*)
    };
    (tweens, $($rest:tt)*) => {
        with!([Scalars Vec2s Vec3s Vec4s Quats Transforms LadenVec2s LadenVec3s] "tweens", $($rest)*)
    };
    (followers, $($rest:tt)*) => {
        with!([Followers2 Followers3 LadenFollowers2 LadenFollowers3] "followers", $($rest)*)
    };
    (shots, $($rest:tt)*) => {
        with!([Shots2 Shots3 LadenShots2 LadenShots3] "shots", $($rest)*)
    };
    ($family:tt $($needs:literal)?, $pool:expr, |$core:ident| $body:expr) => {
        with!($family $($needs)?, $pool, |$core, _| $body)
    };
    ([$($variant:ident)*] $($needs:literal)?, $pool:expr, |$core:ident, $lists:pat_param| $body:expr) => {
        match $pool {
            $($crate::pool::TwsPool {
                core: $crate::pool::Core::$variant($crate::pool::Typed { pool: $core, lists: $lists }),
                ..
            } => $body,)*
            $(other => return Err(other.kind.refuse($needs)),)?
        }
    };
}
pub(crate) use with;

/// The instructions that a pool runs on. All give the same bits.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TwsBackend {
    Scalar = 0,
    /// Four lanes of SSE2 or NEON.
    Portable = 1,
    Avx2 = 2,
    Avx512 = 3,
}

impl Choice for TwsBackend {
    type Meaning = Backend;
    const NAME: &str = "TwsBackend";
    const ALL: &[(Self, Backend)] = &[
        (Self::Scalar, Backend::Scalar),
        (Self::Portable, Backend::Portable),
        (Self::Avx2, Backend::Avx2),
        (Self::Avx512, Backend::Avx512),
    ];
}

/// TwsPoolInfo.flags: it holds followers and not tweens.
pub const TWS_POOL_FOLLOWERS: u32 = 1;
/// TwsPoolInfo.flags: its clock is paused.
pub const TWS_POOL_CLOCK_PAUSED: u32 = 2;
/// TwsPoolInfo.flags: it holds shots and not tweens.
pub const TWS_POOL_SHOTS: u32 = 4;
/// TwsPoolInfo.flags: each of its entities carries a TwsPayload.
pub const TWS_POOL_PAYLOADS: u32 = 8;

/// What tws_pool_info() tells.
#[repr(C)]
pub struct TwsPoolInfo {
    /// Seconds on the clock: the sum of the steps, as scaled and paused.
    pub time: f64,
    pub time_scale: f32,
    pub flags: u32,
    pub value_type: TwsType,
    pub backend: TwsBackend,
}

// SAFETY: It is `repr(C)` with no padding, and 0 is a value of both its enums.
unsafe impl Growable for TwsPoolInfo {
    const NAME: &str = "TwsPoolInfo";
    const FIRST_SIZE: usize = 24;
}

fn open(value_type: &Raw<TwsType>, flags: u32, pool: &Out<*mut TwsPool>) -> Result {
    use {Entities::*, TwsType::*};

    let known = [TWS_POOL_FOLLOWERS, TWS_POOL_SHOTS, TWS_POOL_PAYLOADS];
    let (value_type, pool) = (value_type.get("value_type")?, pool.required("pool")?);
    let (entities, has_payloads) = match choice::flags(flags, known)? {
        [false, false, payloads] => (Tweens, payloads),
        [true, false, payloads] => (Followers, payloads),
        [false, true, payloads] => (Shots, payloads),
        [true, true, _] => return Err(incompatible("a pool", "followers or shots, and not both")),
    };
    let core = match (entities, value_type, has_payloads) {
        (Tweens, Scalar, false) => Core::Scalars(Typed::new()),
        (Tweens, Vec2, false) => Core::Vec2s(Typed::new()),
        (Tweens, Vec2, true) => Core::LadenVec2s(Typed::new()),
        (Tweens, Vec3, false) => Core::Vec3s(Typed::new()),
        (Tweens, Vec3, true) => Core::LadenVec3s(Typed::new()),
        (Tweens, Vec4, false) => Core::Vec4s(Typed::new()),
        (Tweens, Quat, false) => Core::Quats(Typed::new()),
        (Tweens, Transform, false) => Core::Transforms(Typed::new()),
        (Followers, Vec2, false) => Core::Followers2(Typed::new()),
        (Followers, Vec2, true) => Core::LadenFollowers2(Typed::new()),
        (Followers, Vec3, false) => Core::Followers3(Typed::new()),
        (Followers, Vec3, true) => Core::LadenFollowers3(Typed::new()),
        (Shots, Vec2, false) => Core::Shots2(Typed::new()),
        (Shots, Vec2, true) => Core::LadenShots2(Typed::new()),
        (Shots, Vec3, false) => Core::Shots3(Typed::new()),
        (Shots, Vec3, true) => Core::LadenShots3(Typed::new()),
        _ => {
            let what = "a pool with followers, shots or payloads";
            return Err(incompatible(what, "TWS_TYPE_VEC2 or TWS_TYPE_VEC3"));
        }
    };
    pool.put(create(TwsPool { core, kind: Kind { value_type, entities, has_payloads }, id: 0 }))
}

/// An empty pool of tweens, on the widest backend that the processor has.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_create_tweens(
    value_type: Raw<TwsType>,
    pool: Out<*mut TwsPool>,
) -> TwsStatus {
    call(|| open(&value_type, 0, &pool))
}

/// An empty pool of followers, of TWS_TYPE_VEC2 or TWS_TYPE_VEC3.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_create_followers(
    value_type: Raw<TwsType>,
    pool: Out<*mut TwsPool>,
) -> TwsStatus {
    call(|| open(&value_type, TWS_POOL_FOLLOWERS, &pool))
}

/// An empty pool of any kind. It is of tweens unless `flags` has TWS_POOL_FOLLOWERS or TWS_POOL_SHOTS,
/// and `flags` may have TWS_POOL_PAYLOADS. Each of those needs TWS_TYPE_VEC2 or TWS_TYPE_VEC3.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_create(
    value_type: Raw<TwsType>,
    flags: u32,
    pool: Out<*mut TwsPool>,
) -> TwsStatus {
    call(|| open(&value_type, flags, &pool))
}

/// Marks a new pool's handles, anchors and emitters with an `id` from 0 to 255, so that no pool with
/// another id takes them for its own. It starts as 0.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_id(mut pool: Mut<TwsPool>, id: u32) -> TwsStatus {
    call(|| {
        let id = u8::try_from(id).map_err(|_| {
            TwsStatus::OutOfRange.because(format_args!("the id is {id}, but must be from 0 to 255"))
        })?;
        let pool = pool.object("pool")?;
        with!(any, &mut *pool, |core| core.set_id(id))?;
        pool.id = id;
        Ok(())
    })
}

/// Frees the pool, its entities and its events.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_destroy(pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.destroy("pool"))
}

/// The number of entities, which is the number of rows in a sample.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_count(pool: In<TwsPool>, count: Out<usize>) -> TwsStatus {
    call(|| count.required("count")?.put(with!(any, pool.object("pool")?, |core| core.len())))
}

/// Writes 1 if the entity is in the pool, and 0 if the handle is null or stale.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_contains(
    pool: In<TwsPool>,
    handle: TwsHandle,
    contains: Out<u32>,
) -> TwsStatus {
    call(|| {
        let there = with!(any, pool.object("pool")?, |core| core.contains(handle.into()));
        contains.required("contains")?.put(there.into())
    })
}

/// `size` is sizeof(TwsPoolInfo).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_pool_info(
    pool: In<TwsPool>,
    info: Out<TwsPoolInfo>,
    size: usize,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        let (time, time_scale, paused, backend) = with!(any, pool, |core| {
            (core.time(), core.time_scale(), core.is_clock_paused(), core.backend())
        });
        let named = TwsBackend::ALL.iter().find(|(_, meaning)| *meaning == backend);
        let &(backend, _) = named.ok_or_else(|| {
            TwsStatus::Internal.because(format_args!("the {backend} backend has no TwsBackend"))
        })?;
        let found = TwsPoolInfo {
            time,
            time_scale,
            flags: flag(TWS_POOL_FOLLOWERS, pool.kind.entities == Entities::Followers)
                | flag(TWS_POOL_SHOTS, pool.kind.entities == Entities::Shots)
                | flag(TWS_POOL_PAYLOADS, pool.kind.has_payloads)
                | flag(TWS_POOL_CLOCK_PAUSED, paused),
            value_type: pool.kind.value_type,
            backend,
            ..TwsPoolInfo::zeroed()
        };
        // SAFETY: The size came with the pointer.
        unsafe { info.fill("info", size, &found) }
    })
}

/// Multiplies each step's time, from the next step on.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_time_scale(mut pool: Mut<TwsPool>, scale: f32) -> TwsStatus {
    call(|| Ok(with!(any, pool.object("pool")?, |core| core.set_time_scale(scale))?))
}

/// Stops the clock: steps move nothing and finish nothing.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_pause_clock(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.pause_clock())))
}

/// Undoes tws_pool_pause_clock().
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_resume_clock(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.resume_clock())))
}

/// Forces a backend. Results do not change.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_backend(
    mut pool: Mut<TwsPool>,
    backend: Raw<TwsBackend>,
) -> TwsStatus {
    call(|| {
        let backend = backend.get("backend")?;
        Ok(with!(any, pool.object("pool")?, |core| core.set_backend(backend))?)
    })
}

/// Removes every entity with this tag, with no events. `removed` may be null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_remove_tagged(
    mut pool: Mut<TwsPool>,
    tag: u64,
    removed: Out<usize>,
) -> TwsStatus {
    call(|| {
        let removed = removed.optional("removed")?;
        removed.put(with!(any, pool.object("pool")?, |core| core.remove_tagged(tag)))
    })
}

/// Removes every entity, with no events, and drops any that tws_entity_finish() and
/// tws_entity_stop() have left for the next step. The memory is kept. Anchors stay, and emitters go on
/// firing.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_clear(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.clear())))
}

/// Frees the memory that the present entities do not need. The latest step's events and hits go
/// with it.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_shrink_to_fit(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| {
        with!(any, pool.object("pool")?, |core, lists| {
            core.shrink_to_fit();
            *lists = Lists::default();
        });
        Ok(())
    })
}
