//! The questions that an index answers.

use bytemuck::Pod;
use glam::Vec3;

use super::{BeamHit, Found, Index};
use crate::error::in_range;
use crate::hit::entry;
use crate::limits::MAX_COORDINATE;
use crate::value::{check_coordinates, checked_box, coordinates, in_space};
use crate::{Error, Follower, IntoValue, Motion, Spatial};

/// The center and the radius of an area.
fn checked_ball<V: Spatial>(
    center: impl IntoValue<Value = V>,
    radius: f32,
) -> Result<(Vec3, f32), Error> {
    let center = in_space(center);
    check_coordinates("a coordinate of the center", &center.to_array())?;
    Ok((center, in_range("the radius", radius, 0.0, f32::INFINITY)?))
}

impl<M: Motion<Value: Spatial>, P: Pod> Index<M, P> {
    /// The entities that touch a circle or a sphere, in no particular order. The radius may be infinite.
    ///
    /// # Errors
    /// If `center` or `radius` is out of range.
    pub fn within(
        &self,
        center: impl IntoValue<Value = M::Value>,
        radius: f32,
    ) -> Result<impl Iterator<Item = Found<'_, M, P>>, Error> {
        let (center, radius) = checked_ball(center, radius)?;
        Ok(self.near([center; 2], radius).filter(move |found| found.is_within(center, radius)))
    }

    /// The entities that touch the box from `low` to `high`, in no particular order.
    ///
    /// # Errors
    /// If a coordinate is NaN, or one of `high` is less than that of `low`. They may be infinite.
    pub fn within_box(
        &self,
        low: impl IntoValue<Value = M::Value>,
        high: impl IntoValue<Value = M::Value>,
    ) -> Result<impl Iterator<Item = Found<'_, M, P>>, Error> {
        let [low, high] = checked_box(low, high)?.map(Vec3::from_array);
        Ok(self
            .near([low, high], 0.0)
            .filter(move |found| found.is_within(found.place().clamp(low, high), 0.0)))
    }

    /// The entities that touch a beam, in the order in which it meets them. The beam is all that is within
    /// `radius` of the line from `start` to `end`, so 0 is a ray.
    ///
    /// # Errors
    /// If a number is out of range, or there is no memory for the list.
    pub fn along(
        &self,
        start: impl IntoValue<Value = M::Value>,
        end: impl IntoValue<Value = M::Value>,
        radius: f32,
    ) -> Result<impl Iterator<Item = BeamHit<'_, M, P>>, Error> {
        let ends = [in_space(start), in_space(end)];
        check_coordinates("a coordinate of the beam", coordinates(&ends))?;
        let radius = in_range("the radius", radius, 0.0, MAX_COORDINATE)?;
        let (from, way, mut met) =
            (ends[0].as_dvec3(), ends[1].as_dvec3() - ends[0].as_dvec3(), Vec::new());
        for found in self
            .cells
            .near_line(ends, radius + self.largest_radius)
            .map(|row| Found::new(self, row))
        {
            let gap = from - found.place().as_dvec3();
            // The last term lets a ray meet a point that is on it, for all the rounding.
            let reach =
                f64::from(radius) + f64::from(found.radius()) + 1e-13 * gap.abs().element_sum();
            if let Some(share) = entry(gap, way, reach) {
                met.try_reserve(1).map_err(Error::out_of_memory)?;
                met.push(BeamHit { found, distance: (share * way.length()) as f32 });
            }
        }
        met.sort_unstable_by(|one, other| {
            one.distance.total_cmp(&other.distance).then(one.found.row.cmp(&other.found.row))
        });
        Ok(met.into_iter())
    }

    /// Of the entities [within](Index::within) `range` of `point` that pass `filter`, the one whose center is nearest.
    /// The range may be infinite. It may call `filter` more than once for an entity.
    ///
    /// # Errors
    /// If `point` or `range` is out of range.
    pub fn nearest(
        &self,
        point: impl IntoValue<Value = M::Value>,
        range: f32,
        mut filter: impl FnMut(Found<'_, M, P>) -> bool,
    ) -> Result<Option<Found<'_, M, P>>, Error> {
        let (point, range) = checked_ball(point, range)?;
        let square =
            |found: Found<'_, M, P>| found.place().as_dvec3().distance_squared(point.as_dvec3());
        // Most searches end in the first few cells, so it looks further only if it must.
        let mut radius = self.cells.first_radius(point);
        loop {
            let is_last = radius >= range || self.cells.are_all_near(point, radius);
            let near = self.near([point; 2], if is_last { range } else { radius });
            let best = least(
                near,
                |found| Some(square(found)),
                |found| found.is_within(point, range) && filter(found),
            );
            if is_last
                || best.is_some_and(|best| square(best) <= f64::from(radius) * f64::from(radius))
            {
                return Ok(best);
            }
            radius *= 3.0;
        }
    }

    /// Of the entities [within](Index::within) `range` of `center`, the one with the least `key`, such as its
    /// health. One whose key is `None` or NaN is left out. For the greatest, negate the key.
    ///
    /// # Errors
    /// If `center` or `range` is out of range.
    pub fn least(
        &self,
        center: impl IntoValue<Value = M::Value>,
        range: f32,
        mut key: impl FnMut(Found<'_, M, P>) -> Option<f32>,
    ) -> Result<Option<Found<'_, M, P>>, Error> {
        Ok(least(self.within(center, range)?, |found| key(found).map(f64::from), |_| true))
    }

    /// At least the entities that are within `radius` of a box.
    #[inline]
    fn near(&self, corners: [Vec3; 2], radius: f32) -> impl Iterator<Item = Found<'_, M, P>> {
        self.cells
            .strips_near(corners, radius + self.largest_radius)
            .flatten()
            .map(|&row| Found::new(self, row))
    }
}

impl<V: Spatial, P: Pod> Index<Follower<V>, P> {
    /// Of the followers [within](Index::within) `range` of `center` that pass `filter`, the one with the least
    /// distance [left](Found::remaining): the one that a tower calls first.
    ///
    /// # Errors
    /// If `center` or `range` is out of range.
    pub fn nearest_end(
        &self,
        center: impl IntoValue<Value = V>,
        range: f32,
        filter: impl FnMut(Found<'_, Follower<V>, P>) -> bool,
    ) -> Result<Option<Found<'_, Follower<V>, P>>, Error> {
        self.best(checked_ball(center, range)?, &self.remaining, 1.0, filter)
    }

    /// As [`Index::nearest_end`], for the one with the greatest [distance](Found::distance_along) along its path.
    ///
    /// # Errors
    /// If `center` or `range` is out of range.
    pub fn furthest_along(
        &self,
        center: impl IntoValue<Value = V>,
        range: f32,
        filter: impl FnMut(Found<'_, Follower<V>, P>) -> bool,
    ) -> Result<Option<Found<'_, Follower<V>, P>>, Error> {
        self.best(checked_ball(center, range)?, &self.distances, -1.0, filter)
    }

    /// The one in range with the least product of `sign` and its key, of those that pass `filter`.
    #[inline(always)]
    fn best(
        &self,
        (center, range): (Vec3, f32),
        keys: &[f32],
        sign: f32,
        mut filter: impl FnMut(Found<'_, Follower<V>, P>) -> bool,
    ) -> Result<Option<Found<'_, Follower<V>, P>>, Error> {
        let (mut best, mut least) = (u32::MAX, f32::INFINITY);
        for strip in self.cells.strips_near([center; 2], range + self.largest_radius) {
            for &row in strip {
                // Out of range, its key is NaN. One branch for both tests is easier to predict than either.
                let (found, key) = (Found::new(self, row), keys[row as usize] * sign);
                let is_within = found.is_within(center, range);
                if f32::from_bits(key.to_bits() | u32::from(!is_within).wrapping_neg()) <= least
                    && (key < least || row < best)
                    && filter(found)
                {
                    (best, least) = (row, key);
                }
            }
        }
        Ok((best != u32::MAX).then(|| Found::new(self, best)))
    }
}

/// The entity with the least key of those that count. Few beat the best so far, so that is asked first.
#[inline(always)]
fn least<'a, M: Motion, P>(
    entities: impl Iterator<Item = Found<'a, M, P>>,
    mut key: impl FnMut(Found<'a, M, P>) -> Option<f64>,
    mut counts: impl FnMut(Found<'a, M, P>) -> bool,
) -> Option<Found<'a, M, P>> {
    let (mut best, mut least) = (None::<Found<'a, M, P>>, f64::INFINITY);
    entities.for_each(|found| {
        if let Some(key) = key(found)
            && key <= least
            && (key < least || best.is_none_or(|best| found.row < best.row))
            && counts(found)
        {
            (best, least) = (Some(found), key);
        }
    });
    best
}
