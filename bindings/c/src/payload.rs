//! The host's own data, carried by each entity.

use bytemuck::{Pod, Zeroable};

use crate::entity::{TwsHandle, found, was_there};
use crate::object::Mut;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::status::{Result, TwsStatus, call, forbid};

/// Sixteen bytes of your own, for each entity of a pool with TWS_POOL_PAYLOADS. They come back in
/// samples, events and hits, and pass to the shots that one splits into.
#[repr(C)]
#[derive(Clone, Copy)]
pub union TwsPayload {
    pub words: [u32; 4],
    pub floats: [f32; 4],
}

// SAFETY: Both members are plain numbers.
unsafe impl Zeroable for TwsPayload {}
// SAFETY: It is `repr(C)`, and each member fills its 16 bytes.
unsafe impl Pod for TwsPayload {}

impl TwsPayload {
    pub fn is_given(self) -> bool {
        bytemuck::cast::<_, u128>(self) != 0
    }
}

/// A payload as the core holds it.
pub type Words = [u32; 4];

pub const NEEDS_PAYLOADS: &str = "a pool that was created with TWS_POOL_PAYLOADS";

/// What a pool's entities carry: `Words`, or nothing.
pub trait Carried: Pod + Send + Sync {
    fn new(payload: TwsPayload) -> Result<Self>;

    fn shown(self) -> TwsPayload;
}

impl Carried for () {
    #[inline]
    fn new(payload: TwsPayload) -> Result {
        forbid(payload.is_given(), "a payload", NEEDS_PAYLOADS)
    }

    #[inline]
    fn shown(self) -> TwsPayload {
        TwsPayload::zeroed()
    }
}

impl Carried for Words {
    #[inline]
    fn new(payload: TwsPayload) -> Result<Self> {
        Ok(bytemuck::cast(payload))
    }

    #[inline]
    fn shown(self) -> TwsPayload {
        bytemuck::cast(self)
    }
}

/// Its payload, which is zeros in a pool without them.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_payload(
    pool: In<TwsPool>,
    handle: TwsHandle,
    payload: Out<TwsPayload>,
) -> TwsStatus {
    call(|| {
        payload.required("payload")?.put(with!(any, pool.object("pool")?, |core| {
            found(handle, core.payload(handle.into()))?.shown()
        }))
    })
}

/// Changes its payload.
#[unsafe(no_mangle)]
pub extern "C" fn tws_entity_set_payload(
    mut pool: Mut<TwsPool>,
    handle: TwsHandle,
    payload: In<TwsPayload>,
) -> TwsStatus {
    call(|| {
        let payload = payload.read_start("payload")?;
        with!(any, pool.object("pool")?, |core| {
            was_there(handle, core.set_payload(handle.into(), Carried::new(payload)?))
        })
    })
}
