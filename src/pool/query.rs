//! Finding entities by where they are.

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::error::in_range;
use crate::kernel::{Filter, Region};
use crate::limits::MAX_COORDINATE;
use crate::value::{check_coordinates, checked_box, in_space};
use crate::{Error, Handle, IntoValue, Spatial};

impl Region {
    pub(crate) fn sphere<V: Spatial>(
        center: impl IntoValue<Value = V>,
        radius: f32,
    ) -> Result<Self, Error> {
        let center = in_space(center).to_array();
        check_coordinates("a coordinate of the center", &center)?;
        Ok(Self::InSphere { center, radius: in_range("the radius", radius, 0.0, MAX_COORDINATE)? })
    }
}

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    /// Replaces the contents of `found` with the entities that are no further than `radius` from
    /// `center`, in row order and ready for [`Pool::remove_batch`].
    ///
    /// Those still in their delay are left out. One that finished in the last step has gone too, so
    /// test the values of those events as well.
    ///
    /// It looks only at their positions. To count their hitboxes, ask an [`Index`](crate::Index).
    ///
    /// It costs about what a sample does, and uses the same [threads](crate::Threads).
    ///
    /// # Errors
    /// If `center` or `radius` is out of range.
    pub fn find_within(
        &self,
        center: impl IntoValue<Value = M::Value>,
        radius: f32,
        found: &mut Vec<Handle>,
    ) -> Result<(), Error> {
        self.collect(Region::sphere(center, radius)?, found);
        Ok(())
    }

    /// As [`Pool::find_within`], for those outside the box from `low` to `high`. Its faces are inside.
    ///
    /// # Errors
    /// If a coordinate is NaN, or one of `high` is less than that of `low`. They may be infinite.
    pub fn find_outside(
        &self,
        low: impl IntoValue<Value = M::Value>,
        high: impl IntoValue<Value = M::Value>,
        found: &mut Vec<Handle>,
    ) -> Result<(), Error> {
        let [low, high] = checked_box(low, high)?;
        self.collect(Region::OutsideBox { low, high }, found);
        Ok(())
    }

    fn collect(&self, region: Region, found: &mut Vec<Handle>) {
        found.clear();
        self.search(Filter { region, remaining: None }, |handle| found.push(handle));
    }

    pub(crate) fn search(&self, filter: Filter, mut found: impl FnMut(Handle)) {
        self.sampler(self.now()).search(filter, &mut found);
    }
}
