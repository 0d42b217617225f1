//! Emitters: patterns that a pool fires as its clock runs.

mod burst;
mod fire;
mod list;

use std::sync::Arc;

pub(crate) use burst::{Ammunition, AnySalvo, Discharge};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
pub(super) use list::Emitters;
use list::{Muzzle, RunningPattern};

use super::{Motion, Pool};
use crate::anchors::{Glide, NO_MUZZLE};
use crate::flight::{AnchorTime, Spot};
use crate::storage::Address;
use crate::{Error, Handle, Place, Spatial};

/// Names a pattern that a pool is [firing](Pool::emit). Once that is stopped, or has fired its last burst,
/// it is stale, as a [`Handle`] is.
///
/// The default names none. Like a handle, it can be part of a [payload](Pool::with_payload).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Emitter(Handle);

impl From<Emitter> for u64 {
    #[inline]
    fn from(emitter: Emitter) -> Self {
        emitter.0.into()
    }
}

/// Any number is accepted, as for a [`Handle`].
impl From<u64> for Emitter {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(bits.into())
    }
}

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    pub(crate) fn start_emitter(
        &mut self,
        salvo: Arc<AnySalvo>,
        payload: P,
    ) -> Result<Emitter, Error> {
        salvo.motion.check(&self.store)?;
        self.store.tables.anchors.check(salvo.firing.check(salvo.motion.family())?)?;
        let muzzle = match salvo.firing.from.unwrap_or(Spot::Point(Vec3::ZERO)) {
            Spot::Point(point) => Muzzle::Own(Glide::resting(point)),
            Spot::Anchor(anchor) => Muzzle::On(anchor),
        };
        muzzle.glide(&self.store.tables.anchors).ok_or(NO_MUZZLE)?;
        self.emitters.prepare()?;
        self.emitters.slots.prepare()?;
        let handle =
            self.emitters.slots.insert(Address { group: 0, row: self.emitters.list.len() });
        let salt = handle.slot().to_le_bytes();
        let running = RunningPattern::new(salvo, muzzle, self.clock.now(), &salt, payload);
        self.emitters.list.push(RunningPattern { handle: Some(handle), ..running });
        Ok(Emitter(handle))
    }

    /// Whether the emitter has bursts left to fire, paused or not.
    #[must_use]
    pub fn has_emitter(&self, emitter: Emitter) -> bool {
        self.emitters.slots.get(emitter.0).is_some()
    }

    /// Holds the emitter's fire, and the time to its next burst. What it has fired flies on. Returns whether
    /// it was there.
    pub fn pause_emitter(&mut self, emitter: Emitter) -> bool {
        let now = self.now();
        let Some(running) = self.running(emitter) else { return false };
        running.paused_at.get_or_insert(now);
        true
    }

    /// Undoes [`Pool::pause_emitter`].
    pub fn resume_emitter(&mut self, emitter: Emitter) -> bool {
        let now = self.now();
        let Some(running) = self.running(emitter) else { return false };
        if let Some(paused_at) = running.paused_at.take() {
            running.start += now - paused_at;
        }
        true
    }

    /// Has the emitter's muzzle travel to a point during the next step, as [an anchor does](Pool::move_anchor),
    /// or fire from an anchor from now on. Returns whether it was there.
    ///
    /// # Errors
    /// If the point is out of range, or the anchor is not in this pool.
    pub fn move_emitter(
        &mut self,
        emitter: Emitter,
        to: impl Place<M::Value>,
    ) -> Result<bool, Error> {
        let (to, anchors) = (to.into(), &self.store.tables.anchors);
        anchors.check(to.check("a coordinate of the point to fire from")?)?;
        let next = to.find(anchors, AnchorTime::Latest).ok_or(NO_MUZZLE)?;
        let Some(Address { row, .. }) = self.emitters.slots.get(emitter.0) else {
            return Ok(false);
        };
        let muzzle = &mut self.emitters.list[row].muzzle;
        *muzzle = match to {
            Spot::Anchor(anchor) => Muzzle::On(anchor),
            Spot::Point(_) => {
                let mut glide = muzzle.glide(anchors).unwrap_or(Glide::resting(next));
                glide.next = next;
                Muzzle::Own(glide)
            }
        };
        Ok(true)
    }

    /// Ends the emitter. What it has fired flies on. Returns whether it was there.
    pub fn stop_emitter(&mut self, emitter: Emitter) -> bool {
        let Some(address) = self.emitters.slots.get(emitter.0) else { return false };
        self.emitters.remove(address.row);
        true
    }

    fn running(&mut self, emitter: Emitter) -> Option<&mut RunningPattern<P>> {
        self.emitters.list.get_mut(self.emitters.slots.get(emitter.0)?.row)
    }
}
