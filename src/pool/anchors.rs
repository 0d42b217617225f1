//! Adding, moving and removing a pool's anchors.

use bytemuck::Pod;
use glam::Vec3;

use super::{Motion, Pool};
use crate::anchors::Glide;
use crate::value::{check_coordinates, from_coordinates, in_space};
use crate::{Anchor, Error, IntoValue, Spatial};

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    /// Adds a movable point, such as the player or a boss. Shots [aim at](crate::Shot::aimed_at) one and
    /// [home on](crate::Shot::homing) one, tweens [end on](crate::Tween::end_on) one, and patterns fire
    /// [from](crate::Pattern::from) one. Moving it costs the same however many do.
    ///
    /// # Errors
    /// If `at` is out of range, or the pool cannot grow.
    pub fn add_anchor(&mut self, at: impl IntoValue<Value = M::Value>) -> Result<Anchor, Error> {
        self.store.tables.anchors.add(checked(at)?)
    }

    /// Has the anchor travel to `to` during the next step, in a straight line. Whatever happens within that
    /// step sees it where it was at that instant, so call this *before* the step. Something that you spawn
    /// yourself in the meantime sees it at `to`. Returns whether it was there.
    ///
    /// # Errors
    /// If `to` is out of range, or the anchor is from another type of pool.
    pub fn move_anchor(
        &mut self,
        anchor: Anchor,
        to: impl IntoValue<Value = M::Value>,
    ) -> Result<bool, Error> {
        let to = checked(to)?;
        self.change_anchor(anchor, |glide| glide.next = to)
    }

    /// Puts the anchor at `at` at once, as for a respawn: nothing is fired from along the way. Tweens that end
    /// on it jump. Returns whether it was there.
    ///
    /// # Errors
    /// As for [`Pool::move_anchor`].
    pub fn teleport_anchor(
        &mut self,
        anchor: Anchor,
        at: impl IntoValue<Value = M::Value>,
    ) -> Result<bool, Error> {
        let at = checked(at)?;
        self.change_anchor(anchor, |glide| *glide = Glide::resting(at))
    }

    fn change_anchor(
        &mut self,
        anchor: Anchor,
        change: impl FnOnce(&mut Glide),
    ) -> Result<bool, Error> {
        self.store.tables.anchors.check(Some(anchor))?;
        let Some(glide) = self.store.tables.anchors.get_mut(anchor) else { return Ok(false) };
        change(glide);
        Ok(true)
    }

    /// Where the anchor was last put or sent.
    #[must_use]
    pub fn anchor(&self, anchor: Anchor) -> Option<M::Value> {
        Some(from_coordinates(&self.store.tables.anchors.get(anchor)?.next.to_array()))
    }

    /// Removes the anchor, and returns whether it was there. Emitters that fire from it stop. Shots that
    /// would aim at it or home on it keep their heading. Tweens that end on it end where it last was.
    pub fn remove_anchor(&mut self, anchor: Anchor) -> bool {
        self.emitters.drop_those_on(anchor);
        self.store.tables.anchors.remove(anchor)
    }
}

fn checked<V: Spatial>(point: impl IntoValue<Value = V>) -> Result<Vec3, Error> {
    let point = in_space(point);
    check_coordinates("a coordinate of the anchor", &point.to_array()).map(|()| point)
}
