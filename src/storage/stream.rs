//! Memory that a kernel will soon read or write from front to back, a block of rows at a time.

use prefetch_index::prefetch_index;

#[derive(Clone, Copy)]
pub(crate) struct Stream<'a> {
    /// Only its address counts: asking for memory past its end is harmless.
    start: &'a [u8],
    /// 0 if there is nothing to ask for.
    block_bytes: usize,
}

impl<'a> Stream<'a> {
    pub const NONE: Self = Self { start: &[], block_bytes: 0 };

    #[inline]
    pub fn new(start: &'a [u8], block_bytes: usize) -> Self {
        Self { start, block_bytes }
    }

    /// Asks for one block, at a constant number of evenly spaced `places`. That covers it if it has no more cache lines.
    #[inline(always)]
    pub fn prefetch(self, block: usize, places: usize) {
        if self.block_bytes > 0 {
            for place in 0..places {
                prefetch_index(
                    self.start,
                    (block * places + place).wrapping_mul(self.block_bytes / places),
                );
            }
        }
    }
}
