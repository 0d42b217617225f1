//! The outputs that only followers have.

use bytemuck::Pod;
use glam::{Quat, Vec3};

use super::Follower;
use crate::kernel::Output;
use crate::{Batch, Buffer, Sample, Spatial};

impl<'a, V: Spatial, P: Pod> Sample<'a, Follower<V>, P> {
    /// Asks for each follower's [distance](crate::Followers::distance) along its path. It may differ from
    /// that of one follower by rounding, and by the distance that it covers in half a tick.
    pub fn distances(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Distances, buffer.into())
    }

    /// Asks for the distance that each follower has [remaining](crate::Followers::remaining), rounded
    /// in the same way.
    pub fn remaining(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Remaining, buffer.into())
    }
}

impl<V: Spatial, P: Pod> Batch<'_, Follower<V>, P> {
    /// Each row's distance, as [`Sample::distances`] gives it. Computed on the first call.
    #[must_use]
    pub fn distances(&self) -> &[f32] {
        self.numbers(Output::Distances)
    }

    /// Each row's distance to go, as [`Sample::remaining`] gives it. Computed on the first call.
    #[must_use]
    pub fn remaining(&self) -> &[f32] {
        self.numbers(Output::Remaining)
    }
}

impl<'a, P: Pod> Sample<'a, Follower<Vec3>, P> {
    /// Asks for each follower's orientation: its path's [frame](crate::Path::rotation), placed, and
    /// turned about its up when it is heading back.
    pub fn rotations(self, buffer: impl Into<Buffer<'a, Quat>>) -> Self {
        self.with(Output::Rotations, buffer.into())
    }
}

impl<P: Pod> Batch<'_, Follower<Vec3>, P> {
    /// Each row's orientation, as [`Sample::rotations`] gives it. Computed on the first call.
    #[must_use]
    pub fn rotations(&self) -> &[Quat] {
        self.vectors(Output::Rotations)
    }
}
