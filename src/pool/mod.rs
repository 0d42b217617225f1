//! Pools: the public core.

mod buffer;
mod control;
mod driver;
mod edit;
mod event;
mod group;
mod query;
mod sample;
mod smooth;
mod snapshot;
mod step;
mod store;

use std::fmt;

pub use buffer::Buffer;
pub(crate) use buffer::Request;
pub use control::Progress;
pub use event::{Event, EventKind};
pub use sample::{Batch, Sample};
pub use snapshot::Snapshot;
pub(crate) use store::Entry;
use store::Store;

use crate::lanes::Engine;
use crate::time::Clock;
use crate::{Backend, Error, Handle, Value};

/// A description of an entity that a [`Pool`] can spawn: a [`Tween`](crate::Tween) or a
/// [`Follow`](crate::Follow).
#[expect(private_bounds, reason = "seals the trait")]
pub trait Motion: Describe {
    /// What the entity moves.
    type Value: Value;

    /// Checks it without a pool, so that a front end can report a mistake where it was made.
    ///
    /// # Errors
    /// If [`Pool::spawn`] would refuse its numbers.
    fn check(&self) -> Result<(), Error> {
        self.describe(0.0, |_| Ok(()))
    }
}

pub(crate) trait Describe {
    /// The most that [`Pool::set_speed`] accepts.
    const MAX_SPEED: f32;

    /// Checks the description and hands `store` its rows for a spawn at the clock time `now`.
    fn describe<R>(
        &self,
        now: f64,
        store: impl FnOnce(&Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error>;
}

/// Entities that move on one clock. Start from [`Tweens`](crate::Tweens) or
/// [`Followers`](crate::Followers).
///
/// A pool is a plain value that shares no state with any other. Give gameplay, UI and hit-stop
/// time a pool each.
///
/// # Rows
/// Every output lists the entities in the same *row order*. That order is not the order of
/// spawning, and changes when the pool does, so match rows to your own data by their tags. It
/// depends only on the calls made, and never on the backend or on threads.
///
/// # Stale handles
/// A call with the handle of an entity that is gone does nothing and returns `false` or `None`.
pub struct Pool<M: Motion> {
    store: Store,
    clock: Clock,
    engine: Engine,
    /// Events from calls since the last step.
    queued: Vec<Event<M::Value>>,
    /// Working memory for a step.
    due: Vec<u32>,
}

impl<M: Motion> Pool<M> {
    /// An empty pool on the [best](Backend::best) backend. It has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self {
            store: Store::new(),
            clock: Clock::START,
            engine: Engine::best(),
            queued: Vec::new(),
            due: Vec::new(),
        }
    }

    /// The number of entities, including those that are paused or in their delay.
    #[must_use]
    pub fn len(&self) -> usize {
        self.store.slots.len()
    }

    /// Whether there are no entities.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is still in the pool.
    #[must_use]
    pub fn contains(&self, handle: Handle) -> bool {
        self.store.slots.get(handle).is_some()
    }

    /// Adds an entity. Its delay counts from now.
    ///
    /// # Errors
    /// If a number in `motion` is out of range, or the pool cannot grow.
    #[inline]
    pub fn spawn(&mut self, motion: M) -> Result<Handle, Error> {
        motion.describe(self.clock.now(), |entry| self.store.insert(entry))
    }

    /// Adds all of `motions` or none, and appends their handles to `handles`.
    ///
    /// # Errors
    /// [`Error::Batch`] with the first item that [`Pool::spawn`] would refuse. Then, or if the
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
            batch
                .handles
                .push(spawned.map_err(|cause| Error::Batch { index, cause: Box::new(cause) })?);
        }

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

    /// Removes every entity, with no events. The memory is kept.
    pub fn clear(&mut self) {
        self.store.remove_tagged(|_| true);
    }

    /// Makes room for `additional` more entities of the same kind as `like`, so that spawning,
    /// stepping and removing them allocates nothing.
    ///
    /// Entities are stored by kind: their shape, their ease apart from its numbers, and how they
    /// repeat. A lap that takes no time, a lap or delay of over 12 minutes, a pause and a change of
    /// speed each make another kind, and so may a loop of over 23 seconds.
    ///
    /// # Errors
    /// If `like` could not be spawned, or the pool cannot grow that much.
    pub fn reserve(&mut self, additional: usize, like: &M) -> Result<(), Error> {
        like.describe(self.clock.now(), |entry| self.store.reserve(additional, entry))?;
        crate::kernel::Scratch::with(|_| {});
        self.due.try_reserve_exact(self.len() + additional).map_err(Error::out_of_memory)
    }

    /// Frees the memory that the present entities do not need. Handles stay as they are, so the
    /// pool keeps 12 bytes for each slot below the highest one in use.
    pub fn shrink_to_fit(&mut self) {
        self.store.shrink();
        self.queued.shrink_to_fit();
        self.due.shrink_to_fit();
    }

    /// The backend that sampling runs on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }

    /// Forces a backend. Results do not change.
    ///
    /// # Errors
    /// If it is not [available](Backend::available).
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), Error> {
        self.engine = Engine::new(backend).ok_or(Error::BackendUnavailable(backend))?;
        Ok(())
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

impl<M: Motion> Default for Pool<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// The same handles work in the clone.
impl<M: Motion> Clone for Pool<M> {
    fn clone(&self) -> Self {
        Self { store: self.store.clone(), queued: self.queued.clone(), due: Vec::new(), ..*self }
    }
}

impl<M: Motion> fmt::Debug for Pool<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("len", &self.len())
            .field("time", &self.time())
            .field("time_scale", &self.time_scale())
            .field("clock_paused", &self.is_clock_paused())
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
