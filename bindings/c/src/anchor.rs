//! Anchors, and the places that are either one or a point.

use tweenswarm::{Anchor, Motion, Pool, Spatial};

use crate::choice::nonzero;
use crate::entity::was_kept;
use crate::object::Mut;
use crate::payload::Carried;
use crate::pointer::{In, Out, check};
use crate::pool::{TwsPool, with};
use crate::status::{Result, TwsStatus, call, incompatible};
use crate::value::TwsValue;

/// Names a movable point in the 2D or 3D pool that it was added to. 0 is null.
pub type TwsAnchor = u64;

/// Somewhere to fire from or to aim at. Set one of the two. In a default definition it is nowhere:
/// the anchor is 0, and the point's `scalar` is TWS_UNSET.
#[repr(C)]
pub struct TwsPlace {
    pub anchor: TwsAnchor,
    pub point: TwsValue,
}

#[derive(Clone, Copy)]
pub enum Place<V> {
    Point(V),
    Anchor(Anchor),
}

impl TwsPlace {
    pub fn nowhere() -> Self {
        Self { anchor: 0, point: TwsValue::unset() }
    }

    #[inline]
    pub fn given<V: Spatial>(&self, name: &str) -> Result<Option<Place<V>>> {
        // An initialiser that names only the anchor leaves a point of zeros.
        match (nonzero(self.anchor), self.point.given::<V>()) {
            (None, point) => Ok(point.map(Place::Point)),
            (Some(_), Some(point)) if point != V::zeroed() => {
                Err(incompatible(&format!("`{name}`"), "an anchor or a point, and not both"))
            }
            (Some(anchor), _) => Ok(Some(Place::Anchor(anchor.into()))),
        }
    }
}

impl In<TwsPlace> {
    /// A place that must be somewhere.
    pub fn place<V: Spatial>(&self, name: &str) -> Result<Place<V>> {
        check(name, self.raw().addr(), align_of::<TwsPlace>())?;
        // SAFETY: It is aligned and not null, the host promises a place, and any bits make one.
        let place = unsafe { self.raw().read() };
        place.given(name)?.ok_or_else(|| incompatible(&format!("`{name}`"), "an anchor or a point"))
    }
}

/// A closure that hands a [`Place`] to a method of the core, which takes either of its two types.
macro_rules! at {
    ($method:ident) => {
        |receiver, place| match place {
            $crate::anchor::Place::Point(point) => receiver.$method(point),
            $crate::anchor::Place::Anchor(anchor) => receiver.$method(anchor),
        }
    };
}
pub(crate) use at;

/// The core takes a null anchor for another pool's, which would be the wrong refusal.
fn live<M: Motion<Value: Spatial>, P: Carried>(
    pool: &Pool<M, P>,
    anchor: TwsAnchor,
) -> Result<Anchor> {
    was_kept("anchor", anchor, pool.anchor(anchor.into()).is_some()).map(|()| anchor.into())
}

/// Adds a point that patterns fire from, shots aim at and home on, and tweens end on. Moving it costs
/// the same however many do.
#[unsafe(no_mangle)]
pub extern "C" fn tws_anchor_add(
    mut pool: Mut<TwsPool>,
    at: In<TwsValue>,
    anchor: Out<TwsAnchor>,
) -> TwsStatus {
    call(|| {
        anchor.required("anchor")?.put(with!(places, pool.object("pool")?, |core| {
            core.add_anchor(at.value_for(core, "at")?)?.into()
        }))
    })
}

/// Has the anchor travel to `to` during the next step, so call it before the step.
#[unsafe(no_mangle)]
pub extern "C" fn tws_anchor_move(
    mut pool: Mut<TwsPool>,
    anchor: TwsAnchor,
    to: In<TwsValue>,
) -> TwsStatus {
    call(|| {
        with!(places, pool.object("pool")?, |core| {
            core.move_anchor(live(core, anchor)?, to.value_for(core, "to")?)?;
            Ok(())
        })
    })
}

/// Puts the anchor at `to` at once: nothing is fired from along the way.
#[unsafe(no_mangle)]
pub extern "C" fn tws_anchor_teleport(
    mut pool: Mut<TwsPool>,
    anchor: TwsAnchor,
    to: In<TwsValue>,
) -> TwsStatus {
    call(|| {
        with!(places, pool.object("pool")?, |core| {
            core.teleport_anchor(live(core, anchor)?, to.value_for(core, "to")?)?;
            Ok(())
        })
    })
}

/// Where the anchor was last put or sent.
#[unsafe(no_mangle)]
pub extern "C" fn tws_anchor_position(
    pool: In<TwsPool>,
    anchor: TwsAnchor,
    position: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        let (pool, position) = (pool.object("pool")?, position.required("position")?);
        match with!(places, pool, |core| core.anchor(anchor.into()).map(TwsValue::new)) {
            Some(at) => position.put(at),
            None => was_kept("anchor", anchor, false),
        }
    })
}

/// Removes the anchor. Emitters that fire from it stop, shots that would aim or home keep their
/// heading, and tweens end where it last was.
#[unsafe(no_mangle)]
pub extern "C" fn tws_anchor_remove(mut pool: Mut<TwsPool>, anchor: TwsAnchor) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_kept("anchor", anchor, with!(places, pool, |core| core.remove_anchor(anchor.into())))
    })
}
