//! Describing what entities can hit.

use std::any::Any;
use std::ops::Range;

use tweenswarm::limits::MAX_TARGETS;
use tweenswarm::{Error, Motion, Pool, Quat, Spatial, Target};

use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, given};
use crate::growth::{Definition, Definitions, Growable, check_reserved};
use crate::hitbox::TWS_ALL_LAYERS;
use crate::payload::Carried;
use crate::pointer::{In, Out};
use crate::pool::{Entities, TwsPool, with};
use crate::space::{Space, Turn};
use crate::status::{Refusal, Result, TwsStatus, call, forbid, incompatible};
use crate::value::{TwsQuat, TwsValue};

/// The default `id`. If targets shared one, a piercing entity would hit only the first of them.
const BY_PLACE: u64 = u64::MAX;

/// What a target is.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwsTargetShape {
    /// A circle or a sphere, with `center` and `radius`.
    Ball = 0,
    /// All that is within `radius` of the line from `from` to `to`.
    Capsule = 1,
    /// A box with `center` and `sides`, turned by `angle` or `rotation`.
    Box = 2,
    /// All that is outside the box from `from` to `to`, which may be infinite. It ends any entity that
    /// is beyond a face and heading away, so it culls tweens and followers.
    Outside = 3,
    /// Each entity of `pool`, as it moved in that pool's latest step. Its id is its handle, and its
    /// radius and mask are those of its hitbox. Step that pool just before, and by the same time. Two
    /// pools of one kind need different ids from tws_pool_set_id(), or their handles would be equal.
    Pool = 4,
}

impl Choice for TwsTargetShape {
    type Meaning = Self;
    const NAME: &str = "TwsTargetShape";
    const ALL: &[(Self, Self)] = &[
        (Self::Ball, Self::Ball),
        (Self::Capsule, Self::Capsule),
        (Self::Box, Self::Box),
        (Self::Outside, Self::Outside),
        (Self::Pool, Self::Pool),
    ];
}

/// Describes something to hit, where it is as the step ends. Start from tws_default_target_def().
#[repr(C)]
pub struct TwsTargetDef {
    pub size: u32,
    pub shape: Raw<TwsTargetShape>,
    /// Your own number, which comes back with each hit. Keep it the same from step to step. Targets
    /// with one id are parts of one thing, which an entity hits only once.
    /// UINT64_MAX, the default, stands for the target's place in the list.
    pub id: u64,
    /// For TWS_TARGET_SHAPE_POOL: another pool with the same type of value.
    pub pool: In<TwsPool>,
    pub reserved: usize,
    pub center: TwsValue,
    pub from: TwsValue,
    pub to: TwsValue,
    /// A box's whole width, height and depth.
    pub sides: TwsValue,
    /// How far it moved during the step, so that it cannot pass through a slow entity.
    pub moved_by: TwsValue,
    /// In 3D.
    pub rotation: TwsQuat,
    /// In 2D: radians from +X towards +Y.
    pub angle: f32,
    pub radius: f32,
    /// A second, larger radius. An entity that comes within it is reported once in its life, with
    /// TWS_HIT_GRAZE. TWS_UNSET, the default, is none.
    pub graze: f32,
    /// Only entities in one of these layers touch it. The default is TWS_ALL_LAYERS.
    pub mask: u32,
}

// SAFETY: It is `repr(C)` numbers and a pointer, with no padding.
unsafe impl Growable for TwsTargetDef {
    const NAME: &str = "TwsTargetDef";
    const FIRST_SIZE: usize = 248 + 2 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enum is `Raw`.
unsafe impl Definition for TwsTargetDef {
    fn defaults() -> Self {
        let rotation = bytemuck::cast(Quat::IDENTITY);
        Self { id: BY_PLACE, mask: TWS_ALL_LAYERS, rotation, graze: TWS_UNSET, ..Self::zeroed() }
    }
}

impl TwsTargetDef {
    /// It is `None` for a pool. `place` is its index in the host's list.
    #[inline]
    fn target<V: Space>(&self, place: usize) -> Result<Option<Target<V>>> {
        use TwsTargetShape::{Ball, Box, Capsule, Outside, Pool};

        check_reserved(self.reserved)?;
        let (shape, graze) = (self.shape.get("shape")?, given(self.graze));
        let [center, from, to, sides, moved_by] =
            [&self.center, &self.from, &self.to, &self.sides, &self.moved_by]
                .map(TwsValue::get::<V>);
        let (turn, zero) =
            (Turn { angle: self.angle, rotation: bytemuck::cast(self.rotation) }, V::zeroed());
        let only = |is_set: bool, what, shapes: &[TwsTargetShape], needs| {
            forbid(is_set && !shapes.contains(&shape), what, needs)
        };
        only(center != zero, "`center`", &[Ball, Box], "a ball or a box")?;
        only(self.radius != 0.0, "`radius`", &[Ball, Capsule], "a ball or a capsule")?;
        only(
            [from, to] != [zero; 2],
            "`from` or `to`",
            &[Capsule, Outside],
            "a capsule or an outside",
        )?;
        only(
            sides != zero || turn != Turn::default(),
            "`sides`, `angle` or `rotation`",
            &[Box],
            "a box",
        )?;
        only(!self.pool.is_null(), "`pool`", &[Pool], "TWS_TARGET_SHAPE_POOL")?;

        let id = if self.id == BY_PLACE { place as u64 } else { self.id };
        let target = match shape {
            Ball => V::ball(id, center, self.radius),
            Capsule => Target::capsule(id, from, to, self.radius),
            Box => V::turned_box(id, center, sides, turn)?,
            Outside => Target::outside(id, from, to),
            Pool => {
                let is_set = self.id != BY_PLACE
                    || self.mask != TWS_ALL_LAYERS
                    || moved_by != zero
                    || graze.is_some();
                return forbid(is_set, "TWS_TARGET_SHAPE_POOL", "`pool`, and no other field")
                    .map(|()| None);
            }
        };
        Ok(Some(target.mask(self.mask).moved_by(moved_by).maybe(graze, Target::graze)))
    }
}

/// Writes a pool's entities as targets, and returns whether `list` is one of its type of value.
fn write_targets<M: Motion<Value: Spatial>, P: Carried>(
    pool: &Pool<M, P>,
    list: &mut dyn Any,
) -> Result<bool> {
    Ok(list.downcast_mut().map(|list| pool.write_targets(list)).transpose()?.is_some())
}

/// The core's targets for one step. Its memory is kept for the next.
pub struct Targets<V> {
    pub all: Vec<Target<V>>,
    /// Working memory: those of one pool.
    entities: Vec<Target<V>>,
    pools: Vec<TargetPool>,
}

/// A pool in the host's list.
#[derive(Clone)]
struct TargetPool {
    /// The part of all the targets that it became.
    targets: Range<usize>,
    /// Its kind of entity and its id. Pools that share both give out equal handles.
    issuer: (Entities, u8),
}

impl<V> Default for Targets<V> {
    fn default() -> Self {
        Self { all: Vec::new(), entities: Vec::new(), pools: Vec::new() }
    }
}

impl<V: Space> Targets<V> {
    /// Replaces them with those that `defs` describe, for the pool at the address `stepping`.
    pub fn describe(
        &mut self,
        defs: Option<&Definitions<'_, TwsTargetDef>>,
        stepping: usize,
    ) -> Result {
        self.all.clear();
        self.pools.clear();
        let Some(defs) = defs else { return Ok(()) };
        (0..defs.len()).try_for_each(|index| {
            (defs.get(index).and_then(|def| self.add(&def, index, stepping)))
                .map_err(|cause| cause.within(format_args!("target {index}")))
        })
    }

    #[inline]
    fn add(&mut self, def: &TwsTargetDef, place: usize, stepping: usize) -> Result {
        if let Some(target) = def.target(place)? {
            return extend(&mut self.all, &[target]);
        }
        // The pool that steps is already borrowed, so this comes before the other is.
        forbid(
            def.pool.raw().addr() == stepping,
            "`pool`",
            "to be another than the one that steps",
        )?;
        let (pool, start) = (def.pool.object("pool")?, self.all.len());
        if !with!(places, pool, |core| write_targets(core, &mut self.entities))? {
            let needs = format_args!("the type of the pool that steps, but has {}", pool.kind);
            return Err(incompatible("`pool`", needs));
        }
        // Piercing and grazing would take an entity of one pool for that of another with its handle.
        let issuer = (pool.kind.entities, pool.id);
        let is_alike = self.pools.iter().any(|earlier| earlier.issuer == issuer);
        forbid(is_alike, "a second pool of one kind", "an id of its own, such as 1")?;
        extend(&mut self.all, &self.entities)?;
        extend(&mut self.pools, &[TargetPool { targets: start..self.all.len(), issuer }])
    }

    /// The core's refusal of a step, with any target numbered as it is in the host's list.
    pub fn refusal(&self, error: Error) -> Refusal {
        let Error::Item { index, cause, .. } = error else { return error.into() };
        let before = self.pools.iter().map(|pool| &pool.targets).filter(|pool| pool.end <= index);
        let index = before.fold(index, |index, pool| index + 1 - pool.len());
        Refusal::from(*cause).within(format_args!("target {index}"))
    }
}

#[inline]
fn extend<T: Clone>(list: &mut Vec<T>, items: &[T]) -> Result {
    if list.len() + items.len() > MAX_TARGETS {
        return Err(TwsStatus::OutOfRange
            .because(format_args!("a step takes at most {MAX_TARGETS} targets")));
    }
    list.try_reserve(items.len()).map_err(|_| Error::OutOfMemory)?;
    list.extend_from_slice(items);
    Ok(())
}

/// Writes the defaults. `size` is sizeof(TwsTargetDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_target_def_init(def: Out<TwsTargetDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}
