//! The user's own data, carried by each entity.

use bytemuck::{Pod, bytes_of};

use super::{Motion, Pool};
use crate::limits::MAX_PAYLOAD_BYTES;
use crate::storage::{Address, Aligned};
use crate::{Error, Handle};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// An empty pool whose entities each carry a *payload* of your own, such as a size, a colour and a
    /// damage. Spawn them with [`Pool::spawn_with`].
    ///
    /// A payload is any [`Pod`] type, and so may be a number or an array of them. It comes back in
    /// [events](crate::Event::payload), [samples](crate::Sample::payloads) and
    /// [batches](crate::Batch::payloads), and is part of a [snapshot](crate::Snapshot).
    ///
    /// ```
    /// use tweenswarm::{Buffer, Tween, Tweens, Vec2};
    ///
    /// // A size and a shade.
    /// let mut sparks = Tweens::<Vec2, [f32; 2]>::with_payload();
    /// sparks.spawn_with(Tween::line([1.0, 2.0], [9.0, 9.0]), [4.0, 0.5])?;
    ///
    /// let mut instances = [[0.0_f32; 4]; 1];
    /// let sample = sparks.sample().instances(&mut instances, 16);
    /// sample.values(Buffer::field(0)).payloads(Buffer::field(8)).write()?;
    /// assert_eq!(instances, [[1.0, 2.0, 4.0, 0.5]]);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// A payload of more than [`MAX_PAYLOAD_BYTES`], or aligned to more than 64, does not compile.
    ///
    /// ```compile_fail
    /// tweenswarm::Tweens::<f32, [u8; 257]>::with_payload();
    /// ```
    #[must_use]
    pub fn with_payload() -> Self {
        const {
            assert!(
                size_of::<P>() <= MAX_PAYLOAD_BYTES && align_of::<P>() <= align_of::<Aligned>(),
                "a payload is at most 256 bytes, aligned to at most 64: keep the rest by its tag"
            );
        }
        Self::empty()
    }

    /// As [`Pool::spawn`], with the entity's payload.
    ///
    /// # Errors
    /// If a number in `motion` is out of range, or the pool cannot grow.
    #[inline]
    pub fn spawn_with(&mut self, motion: M, payload: P) -> Result<Handle, Error> {
        self.store.spawn(&motion, &payload, self.clock.now())
    }

    /// The entity's payload.
    #[must_use]
    pub fn payload(&self, handle: Handle) -> Option<P> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].rows.payloads.read(row))
    }

    /// The entity's payload, to change in place: to take from its health, say.
    #[must_use]
    pub fn payload_mut(&mut self, handle: Handle) -> Option<&mut P> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].rows.payloads.get_mut(row))
    }

    /// Changes the entity's payload. Returns whether it was there.
    pub fn set_payload(&mut self, handle: Handle, payload: P) -> bool {
        let Some(Address { group, row }) = self.store.slots.get(handle) else { return false };
        self.store.groups[group].rows.payloads.set(row, bytes_of(&payload));
        true
    }
}
