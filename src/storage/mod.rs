//! Containers that know nothing of what they hold: handles, blocks of rows, their columns and
//! deadlines, and shared tables.

mod blocks;
mod checksum;
mod cohort;
mod columns;
pub(crate) mod deadlines;
mod records;
mod shared;
mod slots;

pub(crate) use blocks::{Blocks, Selection};
pub(crate) use checksum::Checksum;
pub(crate) use columns::Columns;
pub(crate) use deadlines::Deadlines;
pub(crate) use records::{Aligned, Records};
pub(crate) use shared::Shared;
pub use slots::Handle;
pub(crate) use slots::{Address, Slots};

use crate::Error;
use crate::lanes::BLOCK;

/// The capacity that follows `capacity`, in whole blocks. Large containers grow by a quarter,
/// which bounds the memory that a large pool wastes.
pub(crate) fn grown(capacity: usize) -> usize {
    let extra = if capacity < 4096 { capacity.max(1) } else { capacity / 4 };
    (capacity + extra).next_multiple_of(BLOCK)
}

/// Lengthens `vec` to at least `len`, with no spare capacity.
pub(crate) fn lengthen<T: Clone>(vec: &mut Vec<T>, len: usize, fill: T) -> Result<(), Error> {
    if len > vec.len() {
        vec.try_reserve_exact(len - vec.len()).map_err(Error::out_of_memory)?;
        vec.resize(len, fill);
    }
    Ok(())
}

/// Lets `vec` hold `len` in all, with some to spare if it has to grow.
pub(crate) fn make_room<T>(vec: &mut Vec<T>, len: usize) -> Result<(), Error> {
    if len > vec.capacity() {
        let capacity = len.max(grown(vec.capacity()));
        vec.try_reserve_exact(capacity - vec.len()).map_err(Error::out_of_memory)?;
    }
    Ok(())
}

/// Shortens `vec` to at most `len` and frees the rest.
pub(crate) fn shorten<T>(vec: &mut Vec<T>, len: usize) {
    vec.truncate(len);
    vec.shrink_to_fit();
}
