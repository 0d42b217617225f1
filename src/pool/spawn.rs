//! Adding and removing entities, and the room for them.

use super::{Motion, Pool, Store};
use crate::kernel::Scratch;
use crate::{Error, Handle};

impl<M: Motion> Pool<M> {
    /// Adds an entity. Its delay counts from now.
    ///
    /// # Errors
    /// If a number in `motion` is out of range, or the pool cannot grow.
    #[inline]
    pub fn spawn(&mut self, motion: M) -> Result<Handle, Error> {
        motion.describe(self.clock.now(), |entry| self.store.insert(entry))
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
        let motions = motions.into_iter();
        self.store.slots.check_room(motions.size_hint().0)?;
        let (now, kept, extent) = (self.clock.now(), handles.len(), self.store.slots.extent());
        let mut batch = Unconfirmed { store: &mut self.store, handles, kept, extent };
        for (index, motion) in motions.enumerate() {
            let spawned = (batch.handles.try_reserve(1).map_err(Error::out_of_memory))
                .and_then(|()| motion.describe(now, |entry| batch.store.insert(entry)));
            batch.handles.push(spawned.map_err(|cause| cause.in_item("batch item", index))?);
        }
        batch.handles.drain(..kept);
        batch.kept = batch.handles.len();
        Ok(())
    }

    /// Removes an entity, with no event, unlike [`Pool::stop`]. Returns whether it was there.
    #[inline]
    pub fn remove(&mut self, handle: Handle) -> bool {
        self.store.slots.get(handle).map(|place| self.store.remove(place)).is_some()
    }

    /// Removes entities, with no events. Returns how many were there.
    pub fn remove_batch(&mut self, handles: &[Handle]) -> usize {
        // A row is found from its slot, and in a large pool neither is in the cache.
        let remove = |(index, &handle): (usize, &Handle)| {
            let Store { slots, groups, .. } = &self.store;
            handles.get(index + 12).into_iter().for_each(|&later| slots.prefetch(later));
            let soon = handles.get(index + 6).and_then(|&soon| slots.get(soon));
            soon.into_iter().for_each(|place| groups[place.group].prefetch(place.row));
            usize::from(self.remove(handle))
        };
        handles.iter().enumerate().map(remove).sum()
    }

    /// Removes every entity with this tag, with no events, and counts them. Reads every tag.
    pub fn remove_tagged(&mut self, tag: u64) -> usize {
        self.store.remove_tagged(|other| other == tag)
    }

    /// Removes every entity, with no events, and drops any that [`Pool::finish`] and [`Pool::stop`] have
    /// left for the next step. The memory is kept.
    pub fn clear(&mut self) {
        self.queued.clear();
        self.store.remove_tagged(|_| true);
    }

    /// Makes room for `additional` more entities of the same kind as `like`, so that spawning,
    /// stepping and removing them allocates nothing.
    ///
    /// Entities are stored by kind: their shape, their ease apart from its numbers, and how they
    /// repeat. A lap that takes no time, a lap or delay of over 12 minutes, a pause, a change of
    /// rate and holding each make another kind, and so may a loop of over 23 seconds.
    ///
    /// # Errors
    /// If `like` could not be spawned, or the pool cannot grow that much.
    pub fn reserve(&mut self, additional: usize, like: &M) -> Result<(), Error> {
        like.describe(self.clock.now(), |entry| self.store.reserve(additional, entry))?;
        Scratch::with(|_| {});
        self.due.try_reserve_exact(self.len() + additional).map_err(Error::out_of_memory)
    }

    /// Frees the memory that the present entities do not need. Handles stay as they are, so the
    /// pool keeps 12 bytes for each slot below the highest one in use.
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink();
        self.queued.shrink_to_fit();
        self.due.shrink_to_fit();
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
