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
        self.blocks_mut(0..blocks).copy_from_slice(other.blocks(0..blocks));
    }

    /// Takes one row, or `N = BLOCK` rows that are a block, from columns of the same width.
    #[inline(always)]
    pub fn copy_across<const N: usize>(&mut self, to: usize, other: &Self, from: usize) {
        if self.width == 0 {
            return;
        }
        let (to_lane, from_lane) = if N == BLOCK { (0, 0) } else { (to % BLOCK, from % BLOCK) };
        let sources = other.blocks(from / BLOCK..from / BLOCK + 1);
        for (target, source) in self.blocks_mut(to / BLOCK..to / BLOCK + 1).iter_mut().zip(sources)
        {
            target.0[to_lane..][..N].copy_from_slice(&source.0[from_lane..][..N]);
        }
    }

    /// Adds a strip of rows that starts at a block. The lanes after it hold whatever was there last.
    pub fn add_to(&self, checksum: &mut Checksum, rows: Range<usize>) {
        let whole = rows.end / BLOCK;
        checksum.add_each(self.blocks(rows.start / BLOCK..whole).iter().map(|line| line.0));
        for line in self.blocks(whole..rows.end.div_ceil(BLOCK)) {
            checksum.add(&line.0[..rows.end % BLOCK]);
        }
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self, blocks: Range<usize>) -> &mut [CacheLine<T>] {
        &mut self.lines[blocks.start * self.width..blocks.end * self.width]
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = T> {
        self.blocks(row / BLOCK..row / BLOCK + 1).iter().map(move |line| line.0[row % BLOCK])
    }

    /// Asks for a row's first `MOST` columns. The constant lets the loop be unrolled.
    #[inline(always)]
    pub fn prefetch<const MOST: usize>(&self, row: usize) {
        let first = row / BLOCK * self.width * BLOCK + row % BLOCK;
        let numbers = self.lines.first().map_or(&[][..], |line| &line.0);
        for column in (0..MOST).take_while(|&column| column < self.width) {
            prefetch_index(numbers, first + column * BLOCK);
        }
    }

    /// `N` columns of a row, from column `first`.
    #[inline]
    pub fn get<const N: usize>(&self, row: usize, first: usize) -> [T; N] {
        let lines = &self.lines[row / BLOCK * self.width + first..][..N];
        std::array::from_fn(|column| lines[column].0[row % BLOCK])
    }

    /// Fills a row, which must have `N` columns.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, row: usize, values: [T; N]) {
        for (line, value) in self.lines.as_chunks_mut::<N>().0[row / BLOCK].iter_mut().zip(values) {
            line.0[row % BLOCK] = value;
        }
    }

    /// Fills a row, which must have as many columns as there are `values`.
    #[inline(always)]
    pub fn set_all(&mut self, row: usize, values: &[T]) {
        let lines = &mut self.lines[row / BLOCK * values.len()..][..values.len()];
        for (line, &value) in lines.iter_mut().zip(values) {
            line.0[row % BLOCK] = value;
        }
    }

    /// As [`Self::set_all`], for some rows of one block.
    #[inline(always)]
    pub fn fill(&mut self, rows: Range<usize>, values: &[T]) {
        let lines = &mut self.lines[rows.start / BLOCK * values.len()..][..values.len()];
        for (line, &value) in lines.iter_mut().zip(values) {
            line.0[rows.start % BLOCK..][..rows.end - rows.start].fill(value);
        }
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

    #[inline(always)]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        if self.width == 0 {
            return;
        }
        let lines = |row: usize| row / BLOCK * self.width..(row / BLOCK + 1) * self.width;
        let (source, target) = (lines(from), lines(to));
        if let Ok([sources, targets]) = self.lines.get_disjoint_mut([source.clone(), target]) {
            for (source, target) in sources.iter().zip(targets) {
                target.0[to % BLOCK] = source.0[from % BLOCK];
            }
        } else {
            self.lines[source]
                .iter_mut()
                .for_each(|line| line.0[to % BLOCK] = line.0[from % BLOCK]);
        }
    }
}
