//! Some bytes for each row, of a size that is known only at run time.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;

use super::{lengthen, shorten};
use crate::Error;
use crate::lanes::BLOCK;

/// Bytes that can be read as any [`Pod`] type that is aligned to no more than their size.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Aligned([u8; 64]);

/// The records lie one after another, so that a strip of them can be lent as a slice of their type.
#[derive(Clone, Debug)]
pub(crate) struct Records {
    memory: Vec<Aligned>,
    /// Bytes in each.
    size: usize,
}

impl Records {
    pub fn new(size: usize) -> Self {
        Self { memory: Vec::new(), size }
    }

    fn len_for(&self, blocks: usize) -> usize {
        (blocks * BLOCK).saturating_mul(self.size).div_ceil(size_of::<Aligned>())
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        let len = self.len_for(blocks);
        lengthen(&mut self.memory, len, Aligned::zeroed())
    }

    pub fn shrink(&mut self, blocks: usize) {
        let len = self.len_for(blocks);
        shorten(&mut self.memory, len);
    }

    /// Takes the first `blocks` from records of the same size.
    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        let len = self.len_for(blocks);
        self.memory[..len].copy_from_slice(&other.memory[..len]);
    }

    #[inline]
    pub fn get(&self, rows: Range<usize>) -> &[u8] {
        &bytemuck::cast_slice(&self.memory)[rows.start * self.size..rows.end * self.size]
    }

    /// A row's record as `T`, which must have its size.
    #[inline]
    pub fn read<T: Pod>(&self, row: usize) -> T {
        if size_of::<T>() == 0 {
            return T::zeroed();
        }
        bytemuck::pod_read_unaligned(self.get(row..row + 1))
    }

    /// The same, in place.
    #[inline]
    pub fn get_mut<T: Pod>(&mut self, row: usize) -> &mut T {
        bytemuck::from_bytes_mut(&mut self.bytes_mut()[row * size_of::<T>()..][..size_of::<T>()])
    }

    /// `record` must have their size.
    #[inline]
    pub fn set(&mut self, row: usize, record: &[u8]) {
        if !record.is_empty() {
            self.bytes_mut()[row * record.len()..][..record.len()].copy_from_slice(record);
        }
    }

    #[inline]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        let size = self.size;
        if size > 0 {
            self.bytes_mut().copy_within(from * size..(from + 1) * size, to * size);
        }
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        if self.size > 0 {
            prefetch_index(&self.memory, row * self.size / size_of::<Aligned>());
        }
    }

    #[inline]
    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}
