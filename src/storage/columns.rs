//! Columns stored block by block, so that a kernel reads them as one stream.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::{Checksum, lengthen, shorten};
use crate::Error;
use crate::lanes::{BLOCK, CacheLine};

/// `width` columns. Each block is `width` lines in a row.
#[derive(Clone, Debug)]
pub(crate) struct Columns<T> {
    lines: Vec<CacheLine<T>>,
    width: usize,
}

impl<T: bytemuck::Pod + Default> Columns<T> {
    pub fn new(width: usize) -> Self {
        Self { lines: Vec::new(), width }
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        lengthen(&mut self.lines, blocks * self.width, CacheLine::default())
    }

    pub fn shrink(&mut self, blocks: usize) {
        shorten(&mut self.lines, blocks * self.width);
    }

    #[inline(always)]
    pub fn blocks(&self, blocks: Range<usize>) -> &[CacheLine<T>] {
        &self.lines[blocks.start * self.width..blocks.end * self.width]
    }

    /// Takes the first `blocks` from columns of the same width.
    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        self.blocks_mut(blocks).copy_from_slice(other.blocks(0..blocks));
    }

    /// Adds the first `rows`. The lanes after them hold whatever was there last.
    pub fn add_to(&self, checksum: &mut Checksum, rows: usize) {
        let whole = rows / BLOCK;
        checksum.add_each(self.blocks(0..whole).iter().map(|line| line.0));
        for line in self.blocks(whole..rows.div_ceil(BLOCK)) {
            checksum.add(&line.0[..rows % BLOCK]);
        }
    }

    /// The first `count` blocks.
    pub fn blocks_mut(&mut self, count: usize) -> &mut [CacheLine<T>] {
        &mut self.lines[..count * self.width]
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = T> {
        self.blocks(row / BLOCK..row / BLOCK + 1).iter().map(move |line| line.0[row % BLOCK])
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        let first = row / BLOCK * self.width;
        (first..first + self.width).for_each(|line| prefetch_index(&self.lines, line));
    }

    /// `N` columns of a row, from column `first`.
    #[inline]
    pub fn get<const N: usize>(&self, row: usize, first: usize) -> [T; N] {
        let lines = &self.lines[row / BLOCK * self.width + first..][..N];
        std::array::from_fn(|column| lines[column].0[row % BLOCK])
    }

    /// Fills a row from the front of `values`.
    #[inline]
    pub fn set(&mut self, row: usize, values: impl IntoIterator<Item = T>) {
        self.set_from(row, 0, values);
    }

    /// Fills a row from column `first` on, for as long as `values` lasts.
    #[inline]
    pub fn set_from(&mut self, row: usize, first: usize, values: impl IntoIterator<Item = T>) {
        let lines = &mut self.lines[row / BLOCK * self.width..][first..self.width];
        for (line, value) in lines.iter_mut().zip(values) {
            line.0[row % BLOCK] = value;
        }
    }

    /// `to` must not be after `from`.
    #[inline]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        let (source, target) = (from / BLOCK * self.width, to / BLOCK * self.width);
        let (front, back) = self.lines.split_at_mut(source);
        let sources = &mut back[..self.width];
        if source == target {
            sources.iter_mut().for_each(|line| line.0[to % BLOCK] = line.0[from % BLOCK]);
        } else {
            for (source, target) in sources.iter().zip(&mut front[target..]) {
                target.0[to % BLOCK] = source.0[from % BLOCK];
            }
        }
    }
}
