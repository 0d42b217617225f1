//! What an index answers with: one of its entities.

use std::fmt;

use bytemuck::Pod;
use glam::Vec3;

use super::Index;
use crate::value::in_space;
use crate::{Follower, Handle, Hitbox, Motion, Spatial};

/// An entity that an [`Index`] has found, as it was when that was written.
pub struct Found<'a, M: Motion, P = ()> {
    index: &'a Index<M, P>,
    pub(super) row: usize,
}

impl<'a, M: Motion<Value: Spatial>, P: Pod> Found<'a, M, P> {
    #[inline(always)]
    pub(super) fn new(index: &'a Index<M, P>, row: u32) -> Self {
        Self { index, row: row as usize }
    }

    /// Its handle, which is stale if it has left the pool since.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.index.handles[self.row]
    }

    /// Its tag.
    #[must_use]
    pub fn tag(&self) -> u64 {
        self.index.tags[self.row]
    }

    /// Where it was.
    #[must_use]
    pub fn value(&self) -> M::Value {
        self.index.values[self.row]
    }

    /// Its [payload](crate::Pool::with_payload).
    #[must_use]
    pub fn payload(&self) -> P {
        if size_of::<P>() == 0 { P::zeroed() } else { self.index.payloads[self.row] }
    }

    /// Its own hitbox, or else its pool's.
    #[inline(always)]
    pub fn hitbox(&self) -> Hitbox {
        *self.index.hitboxes.get(self.row).unwrap_or(&self.index.default_hitbox)
    }

    #[inline(always)]
    pub(super) fn place(&self) -> Vec3 {
        in_space(self.value())
    }

    #[inline(always)]
    pub(super) fn radius(&self) -> f32 {
        self.hitbox().radius
    }

    #[inline(always)]
    pub(super) fn is_within(&self, center: Vec3, radius: f32) -> bool {
        let reach = radius + self.radius();
        self.place().distance_squared(center) <= reach * reach
    }
}

impl<V: Spatial, P: Pod> Found<'_, Follower<V>, P> {
    /// Its [distance](crate::Sample::distances) along its path.
    #[must_use]
    pub fn distance_along(&self) -> f32 {
        self.index.distances[self.row]
    }

    /// The distance that it had [left](crate::Sample::remaining) to go.
    #[must_use]
    pub fn remaining(&self) -> f32 {
        self.index.remaining[self.row]
    }
}

impl<M: Motion, P> Clone for Found<'_, M, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Motion, P> Copy for Found<'_, M, P> {}

impl<M: Motion, P> fmt::Debug for Found<'_, M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (index, row) = (self.index, self.row);
        let mut fields = f.debug_struct("Found");
        fields.field("handle", &index.handles[row]).field("tag", &index.tags[row]);
        fields.field("value", &index.values[row]).finish_non_exhaustive()
    }
}

/// An entity that a [beam](Index::along) meets.
pub struct BeamHit<'a, M: Motion, P = ()> {
    pub(super) found: Found<'a, M, P>,
    pub(super) distance: f32,
}

impl<'a, M: Motion, P> BeamHit<'a, M, P> {
    /// The entity.
    #[must_use]
    pub fn found(&self) -> Found<'a, M, P> {
        self.found
    }

    /// How far the beam has gone from its start when it first touches the entity.
    #[must_use]
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

impl<M: Motion, P> Clone for BeamHit<'_, M, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Motion, P> Copy for BeamHit<'_, M, P> {}

impl<M: Motion, P> fmt::Debug for BeamHit<'_, M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { found, distance } = self;
        f.debug_struct("BeamHit").field("found", found).field("distance", distance).finish()
    }
}
