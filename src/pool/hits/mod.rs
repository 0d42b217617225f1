//! Hits: stepping a pool against targets, and making targets of its own entities.

mod end;
mod hit;
mod sweep;
mod targets;

use bytemuck::Pod;
pub use hit::Hit;
pub(super) use sweep::Sweeper;
use sweep::Targets;

use super::step::Round;
use super::{Event, Motion, Pool};
use crate::error::in_range;
use crate::kernel::{Detail, StepTimes};
use crate::limits::MAX_COORDINATE;
use crate::storage::{Address, make_room};
use crate::value::dims;
use crate::{Error, Handle, Hitbox, Seconds, Spatial, Target};

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    /// [Steps](Pool::step) the pool, and replaces the contents of `hits` with each touch of a target on the
    /// way. Call it in place of `step`, once the targets have made their own moves.
    ///
    /// Each entity is followed along its true curve for exactly the time that it is under way, so none passes
    /// through a target unseen. Its [`Hitbox`] says what a hit does to it. One that a hit ends has no later
    /// events, legs or splits.
    ///
    /// Hits are in row order, and an entity's own in the order of time. Last come those of entities that were
    /// emitted, or began another leg, within the step. For the order in time, sort by [`Hit::time`].
    ///
    /// ```
    /// use tweenswarm::{Shot, Shots, Target, Vec2};
    ///
    /// let (mut bullets, mut events, mut hits) = (Shots::<Vec2>::new(), Vec::new(), Vec::new());
    /// bullets.spawn(Shot::new().speed(6000.0))?;
    /// bullets.step_against(1.0 / 60.0, &[Target::circle(7, [50.0, 0.0], 2.0)], &mut events, &mut hits)?;
    /// assert_eq!((hits[0].target(), hits[0].point()), (7, Vec2::new(48.0, 0.0)));
    /// assert!(bullets.is_empty());
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Pool::step`], or [`Error::Item`] with the first target that has a number out of range.
    ///
    /// [`Error::TooManyHits`], or running out of memory for them, shows only part-way through. The step is
    /// then completed as if the targets had gone: `events` is whole, and `hits` has those that took effect.
    pub fn step_against(
        &mut self,
        dt: impl Seconds,
        targets: &[Target<M::Value>],
        events: &mut Vec<Event<M::Value, P>>,
        hits: &mut Vec<Hit<M::Value, P>>,
    ) -> Result<(), Error> {
        let mut sweeper = self.sweeper.take().unwrap_or_default();
        let bodies = targets.iter().map(|target| &target.body);
        let prepared = sweeper.prepare(bodies, dims::<M::Value>(), self.len());
        let mut result = prepared.and_then(|()| self.clock.step(dt.to_seconds()));
        if result.is_ok() {
            hits.clear();
            self.store.newcomers.set_recording(!targets.is_empty());
            self.play_step(events, |pool, round, events| {
                if result.is_ok() && !targets.is_empty() {
                    let (len, dims) = (targets.len(), dims::<M::Value>());
                    let all = Targets { len, dims, body: &|index| &targets[index].body };
                    result = (pool.find_contacts(&mut sweeper, round, all, hits.len()))
                        .and_then(|()| pool.take_effect(&mut sweeper, round, events, hits));
                }
                pool.store.newcomers.handles.clear();
            });
            self.store.newcomers.set_recording(false);
        }
        self.sweeper = Some(sweeper);
        result
    }

    /// Sets the hitbox of every entity that has none of its own. It starts as a point that ends at its first hit.
    ///
    /// # Errors
    /// If its radius is out of range.
    pub fn set_default_hitbox(&mut self, hitbox: Hitbox) -> Result<(), Error> {
        self.rules.hitbox = hitbox.checked()?;
        Ok(())
    }

    /// Gives the entity a hitbox of its own. It remembers what it has pierced and grazed, so a blast that grows
    /// hits each enemy once, and those count towards the new [`Hitbox::pierce`]. Returns whether it was there.
    ///
    /// # Errors
    /// If the radius is out of range.
    pub fn set_hitbox(&mut self, handle: Handle, hitbox: Hitbox) -> Result<bool, Error> {
        Ok(self.set_section(handle, Detail::Hitbox, Some(&hitbox.checked()?.columns())))
    }

    /// Has the entity forget what it has pierced and grazed, so a boomerang can hit the same enemies on its way
    /// back. It can then pierce its whole number again. Returns whether it was there.
    pub fn forget_hits(&mut self, handle: Handle) -> bool {
        let is_there = self.contains(handle);
        if is_there {
            self.rules.struck.forget(handle);
        }
        is_there
    }

    /// The entity's own hitbox, or else the pool's.
    #[must_use]
    pub fn hitbox(&self, handle: Handle) -> Option<Hitbox> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some(self.store.groups[group].rows.hitbox(row).unwrap_or(self.rules.hitbox))
    }

    /// Sets how far from its true curve an entity may be taken to be, when hits are found. It starts as 0.01.
    /// Straight, steady motion is exact whatever this is.
    ///
    /// # Errors
    /// If `distance` is negative or out of range.
    pub fn set_hit_tolerance(&mut self, distance: f32) -> Result<(), Error> {
        self.rules.tolerance = in_range("the tolerance", distance, 0.0, MAX_COORDINATE)?;
        Ok(())
    }

    /// Replaces the contents of `hitboxes` with each row's, or with nothing if all have the pool's, which is returned.
    pub(crate) fn write_hitboxes(&self, hitboxes: &mut Vec<Hitbox>) -> Result<Hitbox, Error> {
        hitboxes.clear();
        if self.keys().any(|key| key.has(Detail::Hitbox)) {
            make_room(hitboxes, self.len())?;
            for (source, strip) in self.sampler(self.now()).strips() {
                hitboxes
                    .extend(strip.map(|row| source.rows.hitbox(row).unwrap_or(self.rules.hitbox)));
            }
        }
        Ok(self.rules.hitbox)
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Fills the sweeper's finder: from all the rows in the first round, and from the new ones in a later.
    /// `found` are the hits of earlier rounds.
    fn find_contacts(
        &mut self,
        sweeper: &mut Sweeper,
        round: Round,
        targets: Targets<'_, '_>,
        found: usize,
    ) -> Result<(), Error> {
        if !round.is_first {
            sweeper.list_newcomers(&mut self.store, &mut self.picking);
        }
        let step = StepTimes { before: self.clock.before(), now: self.now(), recent: round.recent };
        sweeper.sweep(self.sampler(self.now()), &self.rules, (step, round.is_first), targets, found)
    }
}
