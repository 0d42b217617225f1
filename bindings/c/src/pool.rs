//! Pools, and what is done to one as a whole.

use tweenswarm::{Backend, Event, Followers, Pool, Quat, Transform, Tweens, Vec2, Vec3, Vec4};

use crate::choice::{Choice, Raw, flag};
use crate::entity::TwsHandle;
use crate::growth::Growable;
use crate::object::{Mut, Object, create};
use crate::pointer::{In, Out};
use crate::status::{Refusal, Result, TwsStatus, call, incompatible};
use crate::value::TwsType;

/// Tweens or followers of one type of value, on one clock.
pub struct TwsPool {
    pub core: Core,
    pub kind: Kind,
    /// The latest step's events, as the host sees them.
    pub events: Vec<u64>,
}

impl Object for TwsPool {
    const NAME: &str = "TwsPool";
    const LABEL: [u8; 8] = *b"TwsPool ";
}

/// Each pool is with the list that its steps fill.
pub enum Core {
    Scalars(Tweens<f32>, Vec<Event<f32>>),
    Vec2s(Tweens<Vec2>, Vec<Event<Vec2>>),
    Vec3s(Tweens<Vec3>, Vec<Event<Vec3>>),
    Vec4s(Tweens<Vec4>, Vec<Event<Vec4>>),
    Quats(Tweens<Quat>, Vec<Event<Quat>>),
    Transforms(Tweens<Transform>, Vec<Event<Transform>>),
    Followers2(Followers<Vec2>, Vec<Event<Vec2>>),
    Followers3(Followers<Vec3>, Vec<Event<Vec3>>),
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub value_type: TwsType,
    pub follows: bool,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let entities = if self.follows { "followers" } else { "tweens" };
        write!(f, "{} {entities}", self.value_type.name())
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
        with!([Scalars Vec2s Vec3s Vec4s Quats Transforms Followers2 Followers3], $($rest)*)
    };
    (tweens, $($rest:tt)*) => {
        with!([Scalars Vec2s Vec3s Vec4s Quats Transforms] "tweens", $($rest)*)
    };
    (followers, $($rest:tt)*) => { with!([Followers2 Followers3] "followers", $($rest)*) };
    (places, $($rest:tt)*) => {
        with!([Vec2s Vec3s Followers2 Followers3] "vec2 or vec3", $($rest)*)
    };
    ($family:tt $($needs:literal)?, $pool:expr, |$core:ident| $body:expr) => {
        with!($family $($needs)?, $pool, |$core, _| $body)
    };
    ([$($variant:ident)*] $($needs:literal)?, $pool:expr, |$core:ident, $events:pat_param| $body:expr) => {
        match $pool {
            $($crate::pool::TwsPool { core: $crate::pool::Core::$variant($core, $events), .. } => $body,)*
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

fn open(kind: Kind) -> Result<*mut TwsPool> {
    let core = match (kind.follows, kind.value_type) {
        (false, TwsType::Scalar) => Core::Scalars(Pool::new(), Vec::new()),
        (false, TwsType::Vec2) => Core::Vec2s(Pool::new(), Vec::new()),
        (false, TwsType::Vec3) => Core::Vec3s(Pool::new(), Vec::new()),
        (false, TwsType::Vec4) => Core::Vec4s(Pool::new(), Vec::new()),
        (false, TwsType::Quat) => Core::Quats(Pool::new(), Vec::new()),
        (false, TwsType::Transform) => Core::Transforms(Pool::new(), Vec::new()),
        (true, TwsType::Vec2) => Core::Followers2(Pool::new(), Vec::new()),
        (true, TwsType::Vec3) => Core::Followers3(Pool::new(), Vec::new()),
        (true, _) => {
            return Err(incompatible("a pool of followers", "TWS_TYPE_VEC2 or TWS_TYPE_VEC3"));
        }
    };
    Ok(create(TwsPool { core, kind, events: Vec::new() }))
}

/// An empty pool of tweens, on the widest backend that the processor has.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_create_tweens(
    value_type: Raw<TwsType>,
    pool: Out<*mut TwsPool>,
) -> TwsStatus {
    call(|| {
        let kind = Kind { value_type: value_type.get("value_type")?, follows: false };
        pool.required("pool")?.put(open(kind)?)
    })
}

/// An empty pool of followers, of TWS_TYPE_VEC2 or TWS_TYPE_VEC3.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_create_followers(
    value_type: Raw<TwsType>,
    pool: Out<*mut TwsPool>,
) -> TwsStatus {
    call(|| {
        let kind = Kind { value_type: value_type.get("value_type")?, follows: true };
        pool.required("pool")?.put(open(kind)?)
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
            flags: flag(TWS_POOL_FOLLOWERS, pool.kind.follows)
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
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_pause_clock(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.pause_clock())))
}

/// Undoes tws_pool_pause_clock().
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_resume_clock(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.resume_clock())))
}

/// Forces a backend. Results do not change.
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
/// tws_entity_stop() have left for the next step. The memory is kept.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_clear(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| pool.object("pool").map(|pool| with!(any, pool, |core| core.clear())))
}

/// Frees the memory that the present entities do not need. The latest step's events go with it.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_shrink_to_fit(mut pool: Mut<TwsPool>) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        pool.events = Vec::new();
        with!(any, pool, |core, events| {
            core.shrink_to_fit();
            *events = Vec::new();
        });
        Ok(())
    })
}
