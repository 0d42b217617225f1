//! Pools: the public core.

mod anchors;
mod batch;
mod buffer;
mod clock;
mod control;
mod curve;
mod edit;
#[cfg_attr(not(feature = "shots"), path = "emit/absent.rs")]
mod emit;
mod entry;
mod event;
#[cfg(feature = "shots")]
mod flight;
mod group;
mod hit_rules;
#[cfg(feature = "hits")]
mod hits;
mod marks;
mod motion;
mod notebook;
mod payload;
mod query;
mod read;
mod sample;
mod sampler;
mod slows;
mod smooth;
mod snapshot;
mod spawn;
mod step;
mod store;
mod threads;

use std::fmt;

pub use batch::Batch;
pub use buffer::Buffer;
pub(crate) use buffer::Request;
use bytemuck::Pod;
#[cfg(feature = "shots")]
pub use emit::Emitter;
use emit::Emitters;
#[cfg(feature = "shots")]
pub(crate) use emit::{Ammunition, AnySalvo, Discharge};
pub(crate) use entry::Entry;
pub use event::{Event, EventKind};
use hit_rules::HitRules;
#[cfg(feature = "hits")]
pub use hits::Hit;
pub(crate) use motion::Describe;
pub use motion::Motion;
pub use read::Progress;
pub use sample::Sample;
use slows::Slows;
pub use snapshot::Snapshot;
use store::Picking;
pub(crate) use store::Store;
pub use threads::Threads;

use crate::lanes::Engine;
use crate::time::Clock;
use crate::{Backend, Error, Handle};

/// Entities that move on one clock. Start from [`Tweens`](crate::Tweens), [`Shots`](crate::Shots) or
/// [`Followers`](crate::Followers).
///
/// `P` is the type of each entity's [payload](Pool::with_payload), if they have one.
///
/// A pool is a plain value that shares no state with any other. Give gameplay, UI and hit-stop
/// time a pool each.
///
/// # Rows
/// Every output lists the entities in the same *row order*. That order is not the order of
/// spawning, and changes when the pool does, so match rows to your own data by their tags,
/// or let them carry it. It
/// depends only on the calls made, and never on the backend or on threads.
///
/// # Lists
/// A `&mut Vec` that a call fills has its contents replaced, and keeps its memory.
///
/// # Stale handles
/// A call with the handle of an entity that is gone does nothing and returns `false` or `None`.
pub struct Pool<M: Motion, P = ()> {
    store: Store,
    clock: Clock,
    engine: Engine,
    threads: Threads,
    /// Events from calls since the last step.
    queued: Vec<Event<M::Value, P>>,
    emitters: Emitters<P>,
    rules: HitRules,
    slows: Slows,
    /// Working memory, for steps against targets.
    #[cfg(feature = "hits")]
    sweeper: Option<Box<hits::Sweeper>>,
    /// Working memory: the shots whose rows a step has found to be over, and which may fly on.
    #[cfg(feature = "shots")]
    pending_shots: Vec<Handle>,
    picking: Picking,
}

impl<M: Motion> Pool<M> {
    /// An empty pool on the [best](Backend::best) backend. It has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self::with_payload()
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    fn empty() -> Self {
        Self {
            store: Store::new(M::KIND, size_of::<P>()),
            clock: Clock::START,
            engine: Engine::best(),
            threads: Threads::Current,
            queued: Vec::new(),
            emitters: Emitters::new(M::KIND),
            rules: HitRules::new(),
            slows: Slows::new(),
            #[cfg(feature = "hits")]
            sweeper: None,
            #[cfg(feature = "shots")]
            pending_shots: Vec::new(),
            picking: Picking::default(),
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

    /// Chooses the threads that large samples, queries and smoothing run on. Results do not change.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// Marks the pool's handles with `id`, so that they are stale in any pool with another id. Pools
    /// start with 0, and so two of one type accept each other's handles. A clone or a
    /// [restored](Pool::restore) pool has the id of its original.
    ///
    /// ```
    /// use tweenswarm::{Tween, Tweens};
    ///
    /// let (mut ours, mut theirs) = (Tweens::<f32>::new(), Tweens::<f32>::new());
    /// theirs.set_id(1)?;
    /// let shot = ours.spawn(Tween::line(0.0, 1.0))?;
    /// theirs.spawn(Tween::line(0.0, 1.0))?;
    /// assert!(!theirs.remove(shot));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pool has another id and has already given out handles.
    pub fn set_id(&mut self, id: u8) -> Result<(), Error> {
        let all =
            [&mut self.store.slots, &mut self.store.tables.anchors.slots, &mut self.emitters.slots];
        if id == all[0].id() {
            return Ok(());
        }
        if !all.iter().all(|slots| slots.is_new()) {
            let needs = "a pool that has not spawned anything, and has had no anchor or emitter";
            return Err(Error::Incompatible { what: "a new id", needs });
        }
        for slots in all {
            slots.set_id(id);
        }
        Ok(())
    }
}

impl<M: Motion> Default for Pool<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// The same handles work in the clone.
impl<M: Motion, P: Pod> Clone for Pool<M, P> {
    fn clone(&self) -> Self {
        // Not by `copy_from`, which takes up to twice as long when it has to make its room first.
        Self {
            store: self.store.clone(),
            threads: self.threads.clone(),
            queued: self.queued.clone(),
            emitters: self.emitters.clone(),
            rules: self.rules.clone(),
            slows: self.slows.clone(),
            #[cfg(feature = "hits")]
            sweeper: None,
            #[cfg(feature = "shots")]
            pending_shots: Vec::new(),
            picking: Picking::default(),
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        match self.copy_from(other) {
            Ok(()) => (self.engine, self.threads) = (other.engine, other.threads.clone()),
            Err(_) => *self = other.clone(),
        }
    }
}

impl<M: Motion, P: Pod> fmt::Debug for Pool<M, P> {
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
