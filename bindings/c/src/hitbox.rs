//! How entities hit things.

use bytemuck::{Pod, Zeroable};
use tweenswarm::Hitbox;

use crate::choice::{Maybe, flag, flags, nonzero};
use crate::entity::{TwsHandle, found, was_there};
use crate::object::Mut;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::status::{Result, TwsStatus, call, forbid};

/// A hitbox's `layers`, or a target's or a query's `mask`: every bit.
pub const TWS_ALL_LAYERS: u32 = 0xFFFFFFFF;
/// TwsHitbox.flags: it flies on, and reports a target in every step in which they touch.
pub const TWS_HITBOX_ONLY_REPORT: u32 = 1;
/// TwsHitbox.flags: it is in no layer, and so touches no target.
pub const TWS_HITBOX_NO_LAYERS: u32 = 2;

/// An entity's size, its layers, and what a hit does to it. With only a radius it is in every layer
/// and ends at its first hit.
///
/// In a definition, all zeros is no hitbox of its own. For a point, set `layers`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsHitbox {
    /// Of a circle or a sphere.
    pub radius: f32,
    /// It touches only targets whose mask has one of these bits. 0 stands for TWS_ALL_LAYERS.
    pub layers: u32,
    /// It passes through this many targets, hitting each once, and ends on the next.
    pub pierce: u32,
    pub flags: u32,
}

impl TwsHitbox {
    fn hitbox(self) -> Result<Hitbox> {
        let [only_reports, has_no_layers] =
            flags(self.flags, [TWS_HITBOX_ONLY_REPORT, TWS_HITBOX_NO_LAYERS])?;
        forbid(only_reports && self.pierce != 0, "TWS_HITBOX_ONLY_REPORT", "a `pierce` of 0")?;
        forbid(has_no_layers && self.layers != 0, "TWS_HITBOX_NO_LAYERS", "`layers` of 0")?;
        Ok((Hitbox::new(self.radius).pierce(self.pierce))
            .maybe(nonzero(self.layers).or(has_no_layers.then_some(0)), Hitbox::layers)
            .when(only_reports, Hitbox::only_report))
    }

    /// That of a definition, if it has one.
    #[inline]
    pub fn given(self) -> Result<Option<Hitbox>> {
        (bytemuck::cast::<_, u128>(self) != 0).then(|| self.hitbox()).transpose()
    }
}

impl From<Hitbox> for TwsHitbox {
    fn from(hitbox: Hitbox) -> Self {
        Self {
            radius: hitbox.radius(),
            layers: hitbox.layer_bits(),
            pierce: hitbox.pierces().unwrap_or(0),
            flags: flag(TWS_HITBOX_ONLY_REPORT, hitbox.pierces().is_none())
                | flag(TWS_HITBOX_NO_LAYERS, hitbox.layer_bits() == 0),
        }
    }
}

/// Sets the hitbox of every entity of a 2D or 3D pool that has none of its own. It starts as a point.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_set_default_hitbox(
    mut pool: Mut<TwsPool>,
    hitbox: In<TwsHitbox>,
) -> TwsStatus {
    call(|| {
        let hitbox = hitbox.read_start::<TwsHitbox>("hitbox")?.hitbox()?;
        Ok(with!(places, pool.object("pool")?, |core| core.set_default_hitbox(hitbox))?)
    })
}

/// Its own hitbox, or else the pool's.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_hitbox(
    pool: In<TwsPool>,
    handle: TwsHandle,
    hitbox: Out<TwsHitbox>,
) -> TwsStatus {
    call(|| {
        let its = with!(places, pool.object("pool")?, |core| core.hitbox(handle.into()));
        hitbox.required("hitbox")?.put(found(handle, its)?.into())
    })
}

/// Gives it a hitbox of its own. It remembers what it has pierced and grazed.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_set_hitbox(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    hitbox: In<TwsHitbox>,
) -> TwsStatus {
    call(|| {
        let (pool, hitbox) = (pool.object("pool")?, hitbox.read_start::<TwsHitbox>("hitbox")?);
        let hitbox = hitbox.hitbox()?;
        was_there(handle, with!(places, pool, |core| core.set_hitbox(handle.into(), hitbox))?)
    })
}

/// Has it forget what it has pierced and grazed, so that it can hit those again.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_forget_hits(mut pool: Mut<TwsPool>, handle: TwsHandle) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_there(handle, with!(places, pool, |core| core.forget_hits(handle.into())))
    })
}
