//! Many questions of one frame.

use std::any::Any;

use tweenswarm::{Error, Follower, Found, Index, Motion, Pool, Shot, Spatial, Tween};

use crate::choice::{Choice, Raw, TWS_UNSET, flags, given};
use crate::entity::TwsHandle;
use crate::growth::{Definition, Growable};
use crate::hitbox::{TWS_ALL_LAYERS, TwsHitbox};
use crate::object::{Mut, Object, create};
use crate::payload::{Carried, TwsPayload};
use crate::pointer::{In, Out};
use crate::pool::{Kind, TwsPool, with};
use crate::status::{Result, TwsStatus, call, forbid, incompatible};
use crate::value::TwsValue;

/// A 2D or 3D pool's entities at one moment, sorted by where they are. Each counts as the circle or
/// sphere of its hitbox, and one that is in its delay is left out.
pub struct TwsIndex {
    kind: Kind,
    /// The core's index for that kind of pool.
    entities: Box<dyn Searchable>,
}

impl Object for TwsIndex {
    const NAME: &str = "TwsIndex";
    const LABEL: [u8; 8] = *b"TwsIndex";
}

/// What to find.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwsFind {
    /// All that are within `radius` of `center`, in no particular order.
    Within = 0,
    /// All that touch the box from `from` to `to`, in no particular order.
    WithinBox = 1,
    /// All that are within `radius` of the line from `from` to `to`, in the order that it meets them.
    Along = 2,
    /// Of those within `radius` of `center`, the nearest.
    Nearest = 3,
    /// Of the followers there, the one with the least distance left.
    NearestEnd = 4,
    /// Of the followers there, the one that has come furthest along its path.
    FurthestAlong = 5,
}

impl Choice for TwsFind {
    type Meaning = Self;
    const NAME: &str = "TwsFind";
    const ALL: &[(Self, Self)] = &[
        (Self::Within, Self::Within),
        (Self::WithinBox, Self::WithinBox),
        (Self::Along, Self::Along),
        (Self::Nearest, Self::Nearest),
        (Self::NearestEnd, Self::NearestEnd),
        (Self::FurthestAlong, Self::FurthestAlong),
    ];
}

/// Describes a question for an index. Start from tws_default_query_def().
#[repr(C)]
pub struct TwsQueryDef {
    pub size: u32,
    /// None is defined yet.
    pub flags: u32,
    /// An entity to leave out, such as the one that is asking, or 0.
    pub except: TwsHandle,
    pub find: Raw<TwsFind>,
    /// Only entities in one of these layers count. With TWS_ALL_LAYERS, the default, all do.
    pub mask: u32,
    /// It stops after this many. The default is UINT32_MAX. With 1, a beam finds the first that it meets.
    pub limit: u32,
    /// It may be infinite, except for a beam.
    /// By default it is 0, or infinite for a question that finds only the best one.
    pub radius: f32,
    pub center: TwsValue,
    pub from: TwsValue,
    pub to: TwsValue,
}

// SAFETY: It is `repr(C)` numbers, with no padding.
unsafe impl Growable for TwsQueryDef {
    const NAME: &str = "TwsQueryDef";
    const FIRST_SIZE: usize = 152;
}

// SAFETY: It begins with its size, and its enum is `Raw`.
unsafe impl Definition for TwsQueryDef {
    fn defaults() -> Self {
        Self { mask: TWS_ALL_LAYERS, limit: u32::MAX, radius: TWS_UNSET, ..Self::zeroed() }
    }
}

/// An entity that an index has found, as it was when that was written.
#[repr(C)]
pub struct TwsFound {
    pub handle: TwsHandle,
    pub tag: u64,
    pub value: TwsValue,
    /// Zeros in a pool without payloads.
    pub payload: TwsPayload,
    pub hitbox: TwsHitbox,
    /// For TWS_FIND_ALONG: how far the beam has gone when it meets it.
    pub along: f32,
    /// For a follower: its distance along its path, and that which it has left.
    pub distance: f32,
    pub remaining: f32,
    pub reserved: u32,
}

// SAFETY: It is `repr(C)` numbers, with no padding.
unsafe impl Growable for TwsFound {
    const NAME: &str = "TwsFound";
    const FIRST_SIZE: usize = 104;
}

/// A motion, with the questions that only followers can be asked.
trait Indexed: Motion<Value: Spatial> + Sized + 'static {
    /// Its distance along its path, and that which is left.
    fn way<P: Carried>(_: Found<'_, Self, P>) -> [f32; 2] {
        [0.0; 2]
    }

    fn leader<'a, P: Carried>(
        _: &'a Index<Self, P>,
        _: TwsFind,
        _: (Self::Value, f32),
        _: impl FnMut(Found<'_, Self, P>) -> bool,
    ) -> Result<Option<Found<'a, Self, P>>> {
        Err(incompatible("a question about a path", "an index of followers"))
    }
}

impl<V: Spatial> Indexed for Tween<V> {}
impl<V: Spatial> Indexed for Shot<V> {}
impl<V: Spatial> Indexed for Follower<V> {
    fn way<P: Carried>(found: Found<'_, Self, P>) -> [f32; 2] {
        [found.distance_along(), found.remaining()]
    }

    fn leader<'a, P: Carried>(
        index: &'a Index<Self, P>,
        find: TwsFind,
        (center, range): (V, f32),
        counts: impl FnMut(Found<'_, Self, P>) -> bool,
    ) -> Result<Option<Found<'a, Self, P>>> {
        Ok(match find {
            TwsFind::NearestEnd => index.nearest_end(center, range, counts),
            _ => index.furthest_along(center, range, counts),
        }?)
    }
}

fn translate<M: Indexed, P: Carried>(found: Found<'_, M, P>, along: f32) -> TwsFound {
    let [distance, remaining] = M::way(found);
    TwsFound {
        handle: found.handle().into(),
        tag: found.tag(),
        value: TwsValue::new(found.value()),
        payload: found.payload().shown(),
        hitbox: found.hitbox().into(),
        along,
        distance,
        remaining,
        ..TwsFound::zeroed()
    }
}

impl TwsQueryDef {
    /// The question and its radius.
    fn checked<V: Spatial>(&self) -> Result<(TwsFind, f32)> {
        flags(self.flags, [])?;
        let (find, ends) = (self.find.get("find")?, "TWS_FIND_WITHIN_BOX or TWS_FIND_ALONG");
        let has_ends = matches!(find, TwsFind::WithinBox | TwsFind::Along);
        let is_set = |value: &TwsValue| value.nonzero::<V>().is_some();
        forbid(!has_ends && (is_set(&self.from) || is_set(&self.to)), "`from` or `to`", ends)?;
        forbid(
            has_ends && is_set(&self.center),
            "a box or a beam",
            "`from` and `to`, and no `center`",
        )?;
        let finds_all = has_ends || find == TwsFind::Within;
        let radius = given(self.radius).unwrap_or(if finds_all { 0.0 } else { f32::INFINITY });
        forbid(find == TwsFind::WithinBox && radius != 0.0, "a box", "a `radius` of 0")?;
        Ok((find, radius))
    }
}

trait Searchable: Any + Send + Sync {
    fn find(&self, query: &TwsQueryDef) -> Result<Vec<TwsFound>>;
}

impl<M: Indexed, P: Carried> Searchable for Index<M, P> {
    fn find(&self, query: &TwsQueryDef) -> Result<Vec<TwsFound>> {
        let ((find, radius), mut all) = (query.checked::<M::Value>()?, Vec::new());
        let [center, from, to] =
            [&query.center, &query.from, &query.to].map(TwsValue::get::<M::Value>);
        let counts = |found: Found<'_, M, P>| {
            (query.mask == TWS_ALL_LAYERS || found.hitbox().layer_bits() & query.mask != 0)
                && found.handle() != query.except.into()
        };
        let limit = query.limit as usize;
        let mut gather = |met: &mut dyn Iterator<Item = (Found<'_, M, P>, f32)>| {
            met.filter(|&(found, _)| counts(found)).take(limit).try_for_each(|(found, along)| {
                all.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                all.push(translate(found, along));
                Ok::<_, Error>(())
            })
        };
        let here = |found| (found, 0.0);
        match find {
            TwsFind::Within => gather(&mut self.within(center, radius)?.map(here)),
            TwsFind::WithinBox => gather(&mut self.within_box(from, to)?.map(here)),
            TwsFind::Along => {
                gather(&mut self.along(from, to, radius)?.map(|hit| (hit.found(), hit.distance())))
            }
            TwsFind::Nearest => {
                gather(&mut self.nearest(center, radius, counts)?.map(here).into_iter())
            }
            _ => {
                gather(&mut M::leader(self, find, (center, radius), counts)?.map(here).into_iter())
            }
        }?;
        Ok(all)
    }
}

fn first_write<M: Indexed, P: Carried>(pool: &Pool<M, P>) -> Result<Box<dyn Searchable>> {
    let mut index = Box::default();
    pool.write_index(&mut index)?;
    Ok(index)
}

/// A new index of the pool's entities as they are now. It does not refer to the pool, so you can steer
/// and remove what it finds.
#[unsafe(no_mangle)]
pub extern "C" fn tws_index_create(pool: In<TwsPool>, index: Out<*mut TwsIndex>) -> TwsStatus {
    call(|| {
        let (pool, index) = (pool.object("pool")?, index.required("index")?);
        let entities = with!(places, pool, |core| first_write(core))?;
        index.put(create(TwsIndex { kind: pool.kind, entities }))
    })
}

/// Its pool is not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_index_destroy(index: Mut<TwsIndex>) -> TwsStatus {
    call(|| index.destroy("index"))
}

/// Overwrites an index of the same kind of pool, and reuses its memory. If that runs out, the index is
/// left empty.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_write_index(pool: In<TwsPool>, mut index: Mut<TwsIndex>) -> TwsStatus {
    call(|| {
        let TwsIndex { kind, entities } = index.object("index")?;
        let entities: &mut dyn Any = entities.as_mut();
        let mismatch = || incompatible("this index", format_args!("a pool of {kind}"));
        with!(places, pool.object("pool")?, |core| {
            Ok(core.write_index(entities.downcast_mut().ok_or_else(mismatch)?)?)
        })
    })
}

/// Writes the defaults. `size` is sizeof(TwsQueryDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_query_def_init(def: Out<TwsQueryDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Lists what a query finds. `size` is sizeof(TwsFound). A capacity of the query's `limit`, or of the
/// pool's count when the index was written, is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_index_find(
    index: In<TwsIndex>,
    query: In<TwsQueryDef>,
    found: Out<TwsFound>,
    capacity: usize,
    size: usize,
    count: Out<usize>,
) -> TwsStatus {
    call(|| {
        let (index, count) = (index.object("index")?, count.required("count")?);
        let all = index.entities.find(&query.definition("query")?)?;
        // SAFETY: The capacity and the size came with the pointer.
        unsafe { found.fill_all("found", capacity, size, &all) }?;
        count.put(all.len())
    })
}
