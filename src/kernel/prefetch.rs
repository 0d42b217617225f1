//! Asking for memory before a stage needs it.

use prefetch_index::prefetch_index;

use crate::lanes::{BLOCK, CacheLine};

/// Whether to ask for memory ahead of its use. For rows that are in the cache, that only costs time.
// Four bytes, since copying the padding after a `bool` stalled each tile.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub(crate) enum Prefetch {
    No,
    Yes,
}

impl Prefetch {
    /// For work on a pool of this many rows.
    #[inline(always)]
    pub fn for_rows(rows: usize) -> Self {
        if rows >= 1 << 14 { Self::Yes } else { Self::No }
    }

    #[inline(always)]
    pub fn pays(self) -> bool {
        self == Self::Yes
    }
}

const BLOCKS_AHEAD: usize = 16;

/// Asks for the memory of a later block of a stream, given the whole of the present one.
///
/// Stages take turns on a tile, so each stream is read or written in short bursts. The processor's own
/// prefetching would have to find it again for every one.
#[inline(always)]
pub(super) fn prefetch_ahead<T>(block: &[CacheLine<T>]) {
    for line in 0..size_of_val(block) / 64 {
        prefetch_index(
            &block[0].0[..],
            (BLOCKS_AHEAD * size_of_val(block) + 64 * line) / size_of::<T>(),
        );
    }
}

/// As [`prefetch_ahead`], for one column of a stream that has `width`.
#[cfg(feature = "shots")]
#[inline(always)]
pub(super) fn prefetch_column(line: &CacheLine, width: usize) {
    prefetch_index(&line.0[..], BLOCKS_AHEAD * width * BLOCK);
}

/// As [`prefetch_ahead`], for a block of packed rows.
#[inline(always)]
pub(super) fn prefetch_output(block: &[f32]) {
    for line in 0..block.len() / BLOCK {
        prefetch_index(block, BLOCKS_AHEAD * block.len() + BLOCK * line);
    }
}
