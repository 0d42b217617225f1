//! Records that keep their indices.

use std::ops::{Index, IndexMut};

use prefetch_index::prefetch_index;

/// In place of an index, where there is none.
pub(super) const NONE: u32 = u32::MAX;

/// How many records are prefetched together. A prefetch waits while the processor finds its page, and those waits
/// overlap only if the prefetches are close to each other.
pub(super) const BURST: usize = 16;

/// A record that is freed stays as it is, until another takes its index.
pub(super) struct Slab<T> {
    pub records: Vec<T>,
    vacant: Vec<u32>,
}

impl<T> Slab<T> {
    /// `make` is given the record that it replaces, to take memory from.
    #[inline]
    pub fn insert(&mut self, make: impl FnOnce(Option<&mut T>) -> T) -> u32 {
        let Some(index) = self.vacant.pop() else {
            self.records.push(make(None));
            return self.records.len() as u32 - 1;
        };
        // Records are often added many at a time, and those that they replace lie anywhere.
        self.upcoming_vacancies().iter().for_each(|&later| self.prefetch(later));
        self[index] = make(Some(&mut self[index]));
        index
    }

    /// Once in each [`BURST`] of inserts, the indices that the next burst will take. Otherwise none.
    #[inline]
    pub fn upcoming_vacancies(&self) -> &[u32] {
        let count = self.vacant.len();
        let is_due = count.is_multiple_of(BURST) && count >= 2 * BURST;
        if is_due { &self.vacant[count - 2 * BURST..count - BURST] } else { &[] }
    }

    #[inline]
    pub fn free(&mut self, index: u32) {
        self.vacant.push(index);
    }

    /// Asks for both ends of a record to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        prefetch_index(&self.records, index as usize);
        prefetch_index(&self.records, (index as usize).wrapping_add(1));
    }

    pub fn len(&self) -> usize {
        self.records.len() - self.vacant.len()
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { records: Vec::new(), vacant: Vec::new() }
    }
}

impl<T: Clone> Clone for Slab<T> {
    fn clone(&self) -> Self {
        Self { records: self.records.clone(), vacant: self.vacant.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.records.clone_from(&other.records);
        self.vacant.clone_from(&other.vacant);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.records[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.records[index as usize]
    }
}

/// Asks for the cache lines of `bytes` bytes from `first` on.
#[inline(always)]
pub(super) fn prefetch_lines(first: &u64, bytes: usize) {
    let last = (bytes - 1) / size_of::<u64>();
    for word in (0..last).step_by(8).chain([last]) {
        prefetch_index(std::slice::from_ref(first), word);
    }
}
