//! Saving a pool's state, going back to it, and comparing it with another's.

use std::fmt;

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::Error;
use crate::storage::{Checksum, make_room};

/// A pool's state at one moment, in memory: for rollback, replays and undo.
///
/// Keep a few and [save](Pool::save) into them in turn. Once a snapshot and its pool have reached
/// their sizes, neither saving nor restoring allocates. Paths, curves and custom eases are shared
/// with the pool and not copied.
///
/// ```
/// use tweenswarm::{Snapshot, Tween, Tweens};
///
/// let (mut pool, mut events) = (Tweens::<f32>::new(), Vec::new());
/// let shot = pool.spawn(Tween::line(0.0, 100.0))?;
/// let mut saved = Snapshot::new();
/// pool.save(&mut saved)?;
///
/// pool.step(2.0, &mut events)?;
/// assert_eq!(pool.value(shot), None);
///
/// pool.restore(&saved)?;
/// assert_eq!(pool.checksum(), saved.checksum());
/// pool.step(0.5, &mut events)?;
/// assert_eq!(pool.value(shot), Some(50.0));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub struct Snapshot<M: Motion, P = ()>(Pool<M, P>);

impl<M: Motion, P: Pod> Snapshot<M, P> {
    /// The state of a new pool. It has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self(Pool::with_payload())
    }

    /// What [`Pool::checksum`] was when this was saved.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Replaces the contents of `snapshot` with the pool's state: its entities, payloads, handles and clock,
    /// its anchors, emitters, bounds, slows and hitboxes, what has been pierced or grazed,
    /// any events that wait for the next step, and its [id](Pool::set_id) and [`Pool::keep_finished`] setting.
    ///
    /// # Errors
    /// If there is no memory for it. The snapshot then holds what it did before.
    pub fn save(&self, snapshot: &mut Snapshot<M, P>) -> Result<(), Error> {
        snapshot.0.copy_from(self)
    }

    /// Replaces the pool's state with a snapshot's, which may be of another pool. From there the
    /// same calls give the same values, rows, handles and events as they did the first time. The
    /// pool keeps its backend, its threads and its memory.
    ///
    /// Handles from before the save work as they did then. **Drop any from after it**, or roll
    /// them back with the rest of your state: new spawns give out the same handles again, so one
    /// from the abandoned future is stale at first, and may then name a different entity.
    ///
    /// # Errors
    /// If the pool cannot grow to the snapshot's size.
    pub fn restore(&mut self, snapshot: &Snapshot<M, P>) -> Result<(), Error> {
        self.copy_from(&snapshot.0)
    }

    /// A hash of all that a snapshot holds, and so of all that later results depend on.
    ///
    /// It is the same on every platform, backend and number of threads, within one version of the
    /// crate. Paths, curves and custom eases count by their contents. Spare capacity does not count,
    /// but [`Pool::shrink_to_fit`] can change it, since it changes which handles come next.
    ///
    /// It reads every entity. It finds accidents, and is no defence against a cheat.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        Checksum::of(|checksum| {
            self.clock.add_to(checksum);
            checksum.add(&[self.queued.len() as u64]);
            self.queued.iter().for_each(|event| event.add_to(checksum));
            self.store.add_to(checksum, self.now());
            self.emitters.add_to(checksum);
            self.rules.add_to(checksum);
            self.slows.add_to(checksum);
        })
    }

    pub(super) fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.queued, other.queued.len())?;
        self.emitters.make_room_for(&other.emitters)?;
        self.rules.make_room_for(&other.rules)?;
        self.slows.make_room_for(&other.slows)?;
        self.store.copy_from(&other.store)?;
        self.slows.copy_from(&other.slows);
        self.rules.copy_from(&other.rules);
        self.emitters.copy_from(&other.emitters)?;
        self.queued.clone_from(&other.queued);
        self.clock = other.clock;
        Ok(())
    }
}

impl<M: Motion, P: Pod> Default for Snapshot<M, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Motion, P: Pod> Clone for Snapshot<M, P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<M: Motion, P: Pod> fmt::Debug for Snapshot<M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("len", &self.0.len())
            .field("time", &self.0.time())
            .finish_non_exhaustive()
    }
}
