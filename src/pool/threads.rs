//! Which threads a pool uses, and sharing work among them.

use std::panic::{RefUnwindSafe, UnwindSafe};
#[cfg(feature = "rayon")]
use std::sync::Arc;
use std::sync::{Mutex, PoisonError};

/// The threads that a pool's large samples, queries and smoothing steps run on, as given to
/// [`Pool::set_threads`](crate::Pool::set_threads). Results never depend on it.
///
/// Such a call works on the calling thread too, but it returns only once rayon has run the helpers
/// that it asked for. So it waits for whatever else occupies that thread pool, and **hangs if those
/// jobs are waiting for a lock that the caller holds**. If other code gives rayon long or blocking
/// jobs, choose one thread, or a thread pool that has no such jobs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Threads {
    /// The rayon thread pool that the call is made in, or else rayon's global one. Without the
    /// `rayon` feature this is one thread.
    #[default]
    Current,
    /// Only the calling thread.
    One,
    /// This rayon thread pool.
    #[cfg(feature = "rayon")]
    Pool(Arc<rayon::ThreadPool>),
}

// A thread pool stays usable after a panic in one of its jobs.
impl UnwindSafe for Threads {}
impl RefUnwindSafe for Threads {}

impl Threads {
    /// How many to use for work that costs as much as sampling `rows` plain rows.
    #[inline]
    pub(super) fn count_for(&self, rows: usize) -> usize {
        /// Below this, waking another thread costs more than it saves.
        const LEAST_ROWS: usize = 1 << 17;
        let available = match self {
            _ if rows < LEAST_ROWS => return 1,
            #[cfg(feature = "rayon")]
            Self::Current => rayon::current_num_threads(),
            #[cfg(feature = "rayon")]
            Self::Pool(pool) => pool.current_num_threads(),
            _ => 1,
        };
        available.min(rows / (LEAST_ROWS / 4))
    }

    /// Does `work` on each of `chunks`, on `count` threads. The calling thread starts on them at once
    /// and helpers join in as they wake, so a sleeping thread pool adds little delay.
    pub(super) fn share<C>(
        &self,
        count: usize,
        chunks: impl Iterator<Item = C> + Send,
        work: impl Fn(C) + Sync,
    ) {
        let chunks = Mutex::new(chunks);
        let next = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let help = || std::iter::from_fn(next).for_each(&work);
        match count {
            #[cfg(feature = "rayon")]
            2.. => self.with_helpers(count - 1, &help),
            _ => help(),
        }
    }

    #[cfg(feature = "rayon")]
    fn with_helpers<'a>(&self, helpers: usize, help: &'a (dyn Fn() + Sync)) {
        let all = |scope: &rayon::Scope<'a>| {
            (0..helpers).for_each(|_| scope.spawn(|_| help()));
            help();
        };
        match self {
            Self::Pool(pool) => pool.in_place_scope(all),
            _ => rayon::in_place_scope(all),
        }
    }
}
