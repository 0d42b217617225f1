//! Pools: the public core.

mod batch;
mod buffer;
mod control;
mod curve;
mod driver;
mod edit;
mod event;
mod group;
mod motion;
mod query;
mod read;
mod sample;
mod smooth;
mod snapshot;
mod spawn;
mod step;
mod store;

use std::fmt;

pub use batch::Batch;
pub use buffer::Buffer;
pub(crate) use buffer::Request;
pub use event::{Event, EventKind};
pub(crate) use motion::Describe;
pub use motion::Motion;
pub use read::Progress;
pub use sample::Sample;
pub use snapshot::Snapshot;
pub(crate) use store::Entry;
use store::Store;

use crate::lanes::Engine;
use crate::time::Clock;
use crate::{Backend, Error, Handle};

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
/// # Lists
/// A `&mut Vec` that a call fills has its contents replaced, and keeps its memory.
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
            store: Store::new(M::KIND),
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
        self.engine = Engine::new(backend).ok_or_else(|| backend.refusal())?;
        Ok(())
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
        // Not by `copy_from`, which takes up to twice as long when it has to make its room first.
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
