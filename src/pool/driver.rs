//! Running the kernels over a pool's rows, inline or in chunks on rayon's threads.

use std::ops::Range;

use super::group::Group;
use super::store::Store;
use crate::kernel::{self, Outputs, Scratch};
use crate::lanes::Engine;

/// One look at a pool, at one clock time.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub store: &'a Store,
    pub engine: Engine,
    pub now: f64,
}

impl Pass<'_> {
    /// Writes every row.
    pub fn write(self, mut outputs: Outputs<'_>) {
        #[cfg(feature = "rayon")]
        if self.store.slots.len() >= parallel::LEAST_ROWS && rayon::current_num_threads() > 1 {
            return parallel::write(self, outputs);
        }
        let mut scratch = Scratch::new();
        for group in self.store.occupied() {
            self.write_rows(group, 0..group.len(), &mut scratch, &mut outputs);
        }
    }

    /// Writes some of a group's rows, starting at a block.
    #[inline]
    pub fn write_rows(
        self,
        group: &Group,
        rows: Range<usize>,
        scratch: &mut Scratch,
        outputs: &mut Outputs<'_>,
    ) {
        kernel::sample(self.engine, self.store.source(group), rows, self.now, scratch, outputs);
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

#[cfg(feature = "rayon")]
mod parallel {
    use std::sync::{Mutex, PoisonError};

    use super::{Outputs, Pass, Scratch};

    /// Below this, waking another thread costs more than it saves.
    pub const LEAST_ROWS: usize = 1 << 17;
    const CHUNK_ROWS: usize = 1 << 13;

    /// The calling thread starts on the chunks at once and helpers join in as they wake, so a
    /// sleeping thread pool adds little delay.
    pub fn write(pass: Pass<'_>, mut outputs: Outputs<'_>) {
        let chunks =
            pass.chunks(CHUNK_ROWS).map(|(group, rows)| (outputs.take(rows.len()), group, rows));
        let chunks = Mutex::new(chunks);
        let next = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            let mut scratch = Scratch::new();
            while let Some((mut outputs, group, rows)) = next() {
                pass.write_rows(group, rows, &mut scratch, &mut outputs);
            }
        };
        let threads = rayon::current_num_threads().min(pass.store.slots.len() / (LEAST_ROWS / 4));
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}
