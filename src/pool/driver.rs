//! Running the kernels over a pool's rows, inline or in chunks on rayon's threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::group::Group;
use super::store::Store;
use crate::kernel::{self, Outputs};
use crate::lanes::Engine;
use crate::time::SampleTime;

/// Rows in a piece of work that one thread takes.
pub(super) const CHUNK_ROWS: usize = 1 << 13;

/// One look at a pool, at one clock time.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub store: &'a Store,
    pub engine: Engine,
    pub when: SampleTime,
}

impl Sampler<'_> {
    /// Writes every row.
    pub fn write(self, outputs: &mut Outputs<'_>) {
        // A transform costs several plain rows.
        let cost = if self.store.groups.first().is_some_and(|group| group.rows.key.dims > 4) {
            4
        } else {
            1
        };
        let threads = threads_for(self.store.slots.len() * cost);
        if threads > 1 {
            let chunks = self
                .chunks(CHUNK_ROWS)
                .map(|(group, rows)| (outputs.take(rows.len()), group, rows));
            return share(threads, chunks, |(mut outputs, group, rows)| {
                self.write_rows(group, rows, &mut outputs);
            });
        }

        let mut runs =
            self.store.occupied().map(|group| (self.store.source(group), 0..group.len()));
        kernel::sample(self.engine, &mut runs, self.when, outputs);
    }

    /// Writes some of a group's rows, starting at a block.
    #[inline]
    pub fn write_rows(self, group: &Group, rows: Range<usize>, outputs: &mut Outputs<'_>) {
        kernel::sample(
            self.engine,
            &mut std::iter::once((self.store.source(group), rows)),
            self.when,
            outputs,
        );
    }

    /// Every group's rows in runs of at most `size`, a multiple of the block.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = (&Group, Range<usize>)> {
        self.store.occupied().flat_map(move |group| {
            (0..group.len())
                .step_by(size)
                .map(move |first| (group, first..group.len().min(first + size)))
        })
    }
}

/// The threads to use for work that costs as much as sampling `rows` plain rows.
#[inline]
pub(super) fn threads_for(rows: usize) -> usize {
    /// Below this, waking another thread costs more than it saves.
    const LEAST_ROWS: usize = 1 << 17;
    match rows {
        ..LEAST_ROWS => 1,
        #[cfg(feature = "rayon")]
        _ => rayon::current_num_threads().min(rows / (LEAST_ROWS / 4)),
        #[cfg(not(feature = "rayon"))]
        _ => 1,
    }
}

/// Does `work` on each of `chunks`. The calling thread starts on them at once and helpers join in
/// as they wake, so a sleeping thread pool adds little delay.
pub(super) fn share<C>(
    threads: usize,
    chunks: impl Iterator<Item = C> + Send,
    work: impl Fn(C) + Sync,
) {
    let chunks = Mutex::new(chunks);
    let next = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let help = || {
        std::iter::from_fn(next).for_each(&work);
    };
    match threads {
        #[cfg(feature = "rayon")]
        2.. => rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| help()));
            help();
        }),
        _ => help(),
    }
}
