//! Adding and removing entities, and the room for them.

use bytemuck::Pod;

use super::{Motion, Pool, Store};
use crate::storage::make_room;
use crate::{Error, Handle, kernel};

impl<M: Motion> Pool<M> {
    /// Adds an entity. Its delay counts from now.
    ///
    /// # Errors
    /// If a number in `motion` is out of range, or the pool cannot grow.
    #[inline]
    pub fn spawn(&mut self, motion: M) -> Result<Handle, Error> {
        self.spawn_with(motion, ())
    }

    /// Adds all of `motions` or none, and replaces the contents of `handles` with theirs.
    ///
    /// # Errors
    /// [`Error::Item`] with the first item that [`Pool::spawn`] would refuse. Then, or if the
    /// iterator panics, the pool and `handles` are as they were.
    pub fn spawn_batch(
        &mut self,
        motions: impl IntoIterator<Item = M>,
        handles: &mut Vec<Handle>,
    ) -> Result<(), Error> {
        self.spawn_batch_with(motions.into_iter().map(|motion| (motion, ())), handles)
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// As [`Pool::spawn_batch`], with each entity's [payload](Pool::with_payload).
    ///
    /// # Errors
    /// As for [`Pool::spawn_batch`].
    pub fn spawn_batch_with(
        &mut self,
        motions: impl IntoIterator<Item = (M, P)>,
        handles: &mut Vec<Handle>,
    ) -> Result<(), Error> {
        let motions = motions.into_iter();
        self.store.slots.check_room(motions.size_hint().0)?;
        let (now, kept, extent) = (self.clock.now(), handles.len(), self.store.slots.extent());
        let mut batch = Unconfirmed { store: &mut self.store, handles, kept, extent };
        for (index, (motion, payload)) in motions.enumerate() {
            let spawned = (batch.handles.try_reserve(1).map_err(Error::out_of_memory))
                .and_then(|()| batch.store.spawn(&motion, &payload, now));
            batch.handles.push(spawned.map_err(|cause| cause.in_item("batch item", index))?);
        }
        batch.handles.drain(..kept);
        batch.kept = batch.handles.len();
        Ok(())
    }

    /// Gives an entity a new motion, which starts as if it were spawned now: at its own start, and at
    /// a rate of 1. The old motion ends with no event. Returns whether the entity was there.
    ///
    /// The entity keeps its handle, its payload, its pause and any slows. It keeps its tag too, unless `motion`
    /// has one other than 0, and its hitbox, unless `motion` has one. To avoid a jump, start `motion` at the entity's [value](Pool::value).
    ///
    /// A [shot](crate::Shot) with no `from` carries on as a later leg would: from where the old one is, and at its
    /// velocity unless it has another.
    ///
    /// ```
    /// use tweenswarm::{Tween, Tweens, Vec2};
    ///
    /// let mut pool = Tweens::new();
    /// let shot = pool.spawn(Tween::ray([0.0, 0.0], [10.0, 0.0]).tag(7))?;
    /// pool.step(2.0, &mut Vec::new())?;
    ///
    /// let here = pool.value(shot).unwrap();
    /// pool.set_motion(shot, Tween::quadratic(here, [20.0, 50.0], [0.0, 50.0]))?;
    /// assert_eq!((pool.value(shot), pool.tag(shot)), (Some(Vec2::new(20.0, 0.0)), Some(7)));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// # Errors
    /// If [`Pool::spawn`] would refuse `motion`.
    pub fn set_motion(&mut self, handle: Handle, motion: M) -> Result<bool, Error> {
        let now = self.clock.now();
        #[cfg(feature = "shots")]
        let motion =
            motion.taking_over(|| Some(self.store.course(self.store.slots.get(handle)?, now)));
        let was_there = self.store.set_motion(handle, &motion, now)?;
        if let Some(index) = self.slows.find(handle)
            && let Some((.., playhead)) = self.row(handle)
        {
            self.slows.slowed[index].own_rate = playhead.notes.rate;
            self.end_slows(handle, now);
        }
        Ok(was_there)
    }

    /// Removes an entity, with no event, unlike [`Pool::stop`]. Returns whether it was there.
    #[inline]
    pub fn remove(&mut self, handle: Handle) -> bool {
        let Some(address) = self.store.slots.get(handle) else { return false };
        self.store.remove(address);
        true
    }

    /// Removes entities, with no events. Returns how many were there.
    pub fn remove_batch(&mut self, handles: &[Handle]) -> usize {
        self.store.remove_batch(handles, &mut self.picking)
    }

    /// Removes every entity with this tag, with no events, and counts them. Reads every tag.
    pub fn remove_tagged(&mut self, tag: u64) -> usize {
        self.store.remove_tagged(tag, &mut self.picking.selected)
    }

    /// Removes every entity, with no events, and drops any that [`Pool::finish`] and [`Pool::stop`] have
    /// left for the next step. The memory is kept. Anchors stay, and emitters go on firing.
    pub fn clear(&mut self) {
        self.queued.clear();
        self.emitters.drop_splits();
        self.slows.clear();
        self.store.clear();
    }

    /// Makes room for `additional` more entities of the same kind as `like`, so that spawning,
    /// stepping and removing them allocates nothing. Call any [`Pool::keep_finished`] first.
    ///
    /// Entities are stored by kind: their shape, their ease apart from its numbers, and how they
    /// repeat. Holding, a change of rate, a lap that takes no time, a lap or delay of over 12 minutes,
    /// and for a loop any request for events each make another kind.
    ///
    /// # Errors
    /// If `like` could not be spawned, or the pool cannot grow that much.
    pub fn reserve(&mut self, additional: usize, like: &M) -> Result<(), Error> {
        let mut blocks = 0;
        like.describe_to(&mut self.store, self.clock.now(), &mut |store, entry| {
            store.reserve(additional, entry).map(|needed| blocks = needed)
        })?;
        kernel::warm_up();
        make_room(&mut self.picking.selected, blocks)?;
        make_room(&mut self.picking.touched, self.store.block_capacity())
    }

    /// Frees the memory that the present entities do not need. Handles stay as they are, so the
    /// pool keeps 12 bytes for each slot below the highest one in use.
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink();
        self.rules.struck.shrink(&self.store.slots);
        self.slows.shrink();
        #[cfg(feature = "hits")]
        drop(self.sweeper.take());
        self.queued.shrink_to_fit();
        #[cfg(feature = "shots")]
        self.pending_shots.shrink_to_fit();
        self.picking.selected.shrink_to_fit();
        self.picking.touched.shrink_to_fit();
    }
}

/// A batch in progress. Dropping it takes back the spawns after the first `kept` handles.
struct Unconfirmed<'a> {
    store: &'a mut Store,
    handles: &'a mut Vec<Handle>,
    kept: usize,
    extent: usize,
}

impl Drop for Unconfirmed<'_> {
    fn drop(&mut self) {
        self.store.undo_inserts(&self.handles[self.kept..], self.extent);
        self.handles.truncate(self.kept);
    }
}
