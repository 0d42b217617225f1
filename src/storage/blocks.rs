//! Which lanes of which blocks hold rows.
//!
//! A block's rows are its first lanes, and all belong to one [cohort](super::cohort). A cohort's
//! blocks are full, but for one *open* block: new rows go there, and its last row fills any gap
//! that a removal leaves. So blocks never thin out, and a removal moves at most one row.
//!
//! A block that empties is a *hole*. New blocks take the lowest hole, so where a row goes depends on
//! the rows that are there, and not on spare capacity or on spawns that were taken back.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::cohort::Cohorts;
use super::{Checksum, lengthen, shorten};
use crate::Error;
use crate::lanes::{BLOCK, ones};

const NONE: u32 = u32::MAX;
/// Each hole cuts a strip of rows short, so they are closed once there is one in this many blocks.
const BLOCKS_PER_HOLE: usize = 16;

/// Some of one block's rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub block: u32,
    /// A bit for each lane, the first lowest.
    pub lanes: u16,
}

impl Selection {
    #[inline]
    pub fn of_row(row: usize) -> Self {
        Self { block: (row / BLOCK) as u32, lanes: 1 << (row % BLOCK) }
    }

    #[inline]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        ones(self.lanes.into()).map(move |lane| self.block as usize * BLOCK + lane)
    }
}

/// The calls that move rows report each move, from one row to another, for the caller to carry out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocks {
    /// The rows in each block. Its length is the capacity.
    counts: Vec<u8>,
    /// Each block's cohort.
    cohorts: Vec<u16>,
    /// Each cohort's open block, or `NONE`.
    open: Vec<u32>,
    open_count: usize,
    /// A bit for each hole.
    holes: Vec<u64>,
    hole_count: usize,
    /// No earlier word of `holes` has a bit.
    first_hole_word: usize,
    /// One more than the last block that has rows.
    extent: usize,
    len: usize,
}

impl Blocks {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the last block that has rows.
    #[inline]
    pub fn extent(&self) -> usize {
        self.extent
    }

    /// In blocks.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.counts.len()
    }

    /// All the rows of a block.
    #[inline]
    pub fn whole(&self, block: usize) -> Selection {
        Selection { block: block as u32, lanes: ((1_u32 << self.counts[block]) - 1) as u16 }
    }

    #[inline]
    pub fn prefetch(&self, block: usize) {
        prefetch_index(&self.counts, block);
        prefetch_index(&self.cohorts, block);
    }

    pub fn rows_in(&self, blocks: Range<usize>) -> usize {
        self.counts[blocks].iter().map(|&count| usize::from(count)).sum()
    }

    /// The rows of `blocks`, as strips with no gaps. Each strip starts at a block.
    #[inline]
    pub fn strips(&self, blocks: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut rest = blocks;
        std::iter::from_fn(move || self.take_strip(&mut rest))
    }

    /// Takes the first strip off the front of `blocks`.
    #[inline(always)]
    pub fn take_strip(&self, blocks: &mut Range<usize>) -> Option<Range<usize>> {
        let counts = self.counts.get(blocks.clone())?;
        // In a small group every block but the last is full, so there is no need to look for gaps.
        if blocks.end == self.extent
            && (self.extent.checked_sub(1)? * BLOCK + usize::from(*counts.last()?) == self.len)
        {
            return Some(std::mem::replace(&mut blocks.start, blocks.end) * BLOCK..self.len);
        }
        let empty = counts.iter().position(|&count| count > 0)?;
        let full = leading_full(&counts[empty..]);
        let (first, rest) = (blocks.start + empty, counts.get(empty + full).copied().unwrap_or(0));
        blocks.start = first + full + 1;
        Some(first * BLOCK..(first + full) * BLOCK + usize::from(rest))
    }

    /// The capacity in which `additional` more rows fit, whatever their cohorts.
    pub fn needed_for(&self, additional: usize) -> usize {
        let rows = self.len + additional;
        rows / BLOCK + self.open_count + Cohorts::for_rows(rows).count()
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        lengthen(&mut self.cohorts, blocks, 0)?;
        lengthen(&mut self.open, Cohorts::for_rows(blocks * BLOCK).numbers(), NONE)?;
        lengthen(&mut self.holes, blocks.div_ceil(64), 0)?;
        // Last, since its length is the capacity.
        lengthen(&mut self.counts, blocks, 0)
    }

    /// Frees the capacity beyond the extent.
    pub fn shrink(&mut self) {
        shorten(&mut self.counts, self.extent);
        shorten(&mut self.cohorts, self.extent);
        shorten(&mut self.open, Cohorts::for_rows(self.extent * BLOCK).numbers());
        shorten(&mut self.holes, self.extent.div_ceil(64));
    }

    /// Becomes what `other` is. The capacity must cover its extent.
    pub fn copy_from(&mut self, other: &Self) {
        fn copy_front<T: Copy>(to: &mut [T], from: &[T], blank: T) {
            let (front, rest) = to.split_at_mut(from.len().min(to.len()));
            front.copy_from_slice(&from[..front.len()]);
            rest.fill(blank);
        }
        let used = self.extent.max(other.extent);
        copy_front(&mut self.counts[..used], &other.counts, 0);
        copy_front(&mut self.cohorts[..used], &other.cohorts, 0);
        copy_front(&mut self.holes[..used.div_ceil(64)], &other.holes, 0);
        copy_front(&mut self.open, &other.open, NONE);
        (self.open_count, self.hole_count) = (other.open_count, other.hole_count);
        (self.first_hole_word, self.extent, self.len) = (0, other.extent, other.len);
    }

    /// Adds what decides where rows will go.
    pub fn add_to(&self, checksum: &mut Checksum) {
        let blocks = self.counts[..self.extent].iter().zip(&self.cohorts);
        checksum.add(&[self.extent as u32]);
        checksum.add_each(
            blocks.map(|(&count, &cohort)| [count.into(), if count > 0 { cohort } else { 0 }]),
        );
    }

    /// The cohort for one more row, which is stored at the clock time `now` and will leave at `end`.
    #[inline(always)]
    pub fn cohort_for(&self, now: f64, end: f64) -> u16 {
        Cohorts::for_rows(self.len).of(now, end)
    }

    /// Whether one more row fits.
    ///
    /// How many blocks are open depends on when the rows will leave. So that a group which has been
    /// this large before never has to grow, it keeps room for every cohort to have a block open.
    #[inline(always)]
    pub fn has_room(&self, cohort: u16) -> bool {
        self.len / BLOCK + Cohorts::for_rows(self.len).count() <= self.capacity()
            && (self.extent < self.capacity()
                || self.hole_count > 0
                || self.open_block(cohort).is_some())
    }

    /// The block that is likely to be opened next.
    #[inline]
    pub fn next_free(&self) -> usize {
        match self.holes.get(self.first_hole_word) {
            Some(&word) if word != 0 => self.first_hole_word * 64 + word.trailing_zeros() as usize,
            _ => self.extent,
        }
    }

    /// Adds a row, for which there must be [room](Self::has_room), and returns it.
    #[inline(always)]
    pub fn push(&mut self, cohort: u16) -> usize {
        self.len += 1;
        let block = self.open_block(cohort).unwrap_or_else(|| self.open_new_block(cohort));
        self.append_to(block)
    }

    /// As [`Self::push`], for as many of `most` rows as fit in the cohort's block, and at least one.
    #[cfg(feature = "shots")]
    #[inline(always)]
    pub fn push_some(&mut self, cohort: u16, most: usize) -> Range<usize> {
        let block = self.open_block(cohort).unwrap_or_else(|| self.open_new_block(cohort));
        let first = usize::from(self.counts[block]);
        let end = BLOCK.min(first + most);
        (self.counts[block], self.len) = (end as u8, self.len + end - first);
        if end == BLOCK {
            self.close(block);
        }
        block * BLOCK + first..block * BLOCK + end
    }

    /// Whether there are enough rows for when they leave to matter.
    #[cfg(feature = "shots")]
    #[inline]
    pub fn has_cohorts(&self) -> bool {
        Cohorts::for_rows(self.len).count() > 1
    }

    /// Takes back the latest [`Self::push`], which gave `row`.
    pub fn undo_push(&mut self, row: usize) {
        self.len -= 1;
        self.take_last(row / BLOCK);
    }

    /// Removes rows from one block. Any other block may give up its last rows to fill the gaps.
    #[inline]
    pub fn remove(&mut self, gone: Selection, mut move_row: impl FnMut(usize, usize)) {
        let (block, mut gaps) = (gone.block as usize, u32::from(gone.lanes));
        if self.needs_filling(gone) {
            self.cohorts[block] = Cohorts::for_rows(self.len).containing(self.cohorts[block]);
            while gaps != 0
                && let Some(donor) = self.donor_for(block)
            {
                move_row(self.take_last(donor), block * BLOCK + gaps.trailing_zeros() as usize);
                gaps &= gaps - 1;
                self.len -= 1;
            }
        }
        if gaps != 0 {
            let kept = u32::from(self.whole(block).lanes) & !gaps;
            let count = kept.count_ones() as usize;
            for (from, to) in ones(kept >> count << count).zip(ones(gaps)) {
                move_row(block * BLOCK + from, block * BLOCK + to);
            }
            self.len -= usize::from(self.counts[block]) - count;
            self.lower_count(block, count);
        }
    }

    /// Removes rows from several blocks, which must be in rising order, and empties `gone`.
    pub fn remove_all(
        &mut self,
        gone: &mut Vec<Selection>,
        mut move_row: impl FnMut(usize, usize),
    ) {
        // A row that fills a gap must not be one that is itself to go. It comes from an open block
        // or from the last block, so open blocks go first, and the rest go from the back.
        gone.retain(|&rows| {
            let waits = rows.lanes != 0 && self.needs_filling(rows);
            if rows.lanes != 0 && !waits {
                self.remove(rows, &mut move_row);
            }
            waits
        });
        while let Some(rows) = gone.pop() {
            self.remove(rows, &mut move_row);
        }
    }

    /// After removals: merges cohorts if the rows are too few for them, and closes holes if there are
    /// many. Each move is paid for by an earlier spawn or removal.
    #[inline]
    pub fn tidy(&mut self, mut move_row: impl FnMut(usize, usize)) {
        let cohorts = Cohorts::for_rows(self.len);
        // Twice the number, so that a group whose size wavers does not merge again and again.
        let most_open = match cohorts.count() {
            1 => usize::from(self.open_block(0).is_some()),
            count => 2 * count,
        };
        if self.open_count > most_open {
            self.merge_cohorts(cohorts, &mut move_row);
        }
        while self.hole_count > self.extent / BLOCKS_PER_HOLE {
            self.close_a_hole(&mut move_row);
        }
    }

    pub fn close_all_holes(&mut self, mut move_row: impl FnMut(usize, usize)) {
        while self.hole_count > 0 {
            self.close_a_hole(&mut move_row);
        }
    }

    /// Pours the open block of each cohort that is not in `cohorts` into that of the one that is.
    #[cold]
    fn merge_cohorts(&mut self, cohorts: Cohorts, move_row: &mut dyn FnMut(usize, usize)) {
        for old in 0..self.open.len() as u16 {
            let new = cohorts.containing(old);
            while new != old
                && let Some(from) = self.open_block(old)
            {
                if let Some(to) = self.open_block(new) {
                    move_row(self.take_last(from), self.append_to(to));
                } else {
                    self.open.swap(old.into(), new.into());
                    self.cohorts[from] = new;
                }
            }
        }
    }

    /// Moves the last block into the lowest hole.
    #[inline(never)]
    fn close_a_hole(&mut self, move_row: &mut dyn FnMut(usize, usize)) {
        let (from, to) = (self.extent - 1, self.take_lowest_hole());
        let (count, cohort) = (std::mem::take(&mut self.counts[from]), self.cohorts[from]);
        (self.counts[to], self.cohorts[to]) = (count, cohort);
        if usize::from(count) < BLOCK {
            self.open[usize::from(cohort)] = to as u32;
        }
        (0..count.into()).for_each(|lane| move_row(from * BLOCK + lane, to * BLOCK + lane));
        self.free(from);
    }

    #[inline]
    fn open_block(&self, cohort: u16) -> Option<usize> {
        self.open.get(usize::from(cohort)).filter(|&&block| block != NONE).map(|&block| block as _)
    }

    /// Whether the rows are some, but not all, of a full block.
    #[inline]
    fn needs_filling(&self, gone: Selection) -> bool {
        usize::from(self.counts[gone.block as usize]) == BLOCK && gone.lanes != u16::MAX
    }

    /// The block whose last row fills a gap in the full `block`. With no open block the last one is
    /// preferred, so that a group with one cohort never has a hole.
    #[inline]
    fn donor_for(&mut self, block: usize) -> Option<usize> {
        let (cohort, last) = (self.cohorts[block], self.extent - 1);
        self.open_block(cohort).or_else(|| {
            let suits = last != block
                && usize::from(self.counts[last]) == BLOCK
                && Cohorts::for_rows(self.len).containing(self.cohorts[last]) == cohort;
            suits.then(|| {
                self.cohorts[last] = cohort;
                last
            })
        })
    }

    #[inline(never)]
    fn open_new_block(&mut self, cohort: u16) -> usize {
        let block = if self.hole_count > 0 { self.take_lowest_hole() } else { self.extent };
        self.extent = self.extent.max(block + 1);
        self.cohorts[block] = cohort;
        self.open[usize::from(cohort)] = block as u32;
        self.open_count += 1;
        block
    }

    /// Adds a row to an open block.
    #[inline]
    fn append_to(&mut self, block: usize) -> usize {
        let lane = usize::from(self.counts[block]);
        self.counts[block] += 1;
        if lane == BLOCK - 1 {
            self.close(block);
        }
        block * BLOCK + lane
    }

    /// Takes the last row of a block. If that is full, its cohort must have no open block.
    #[inline]
    fn take_last(&mut self, block: usize) -> usize {
        let lane = usize::from(self.counts[block]) - 1;
        self.lower_count(block, lane);
        block * BLOCK + lane
    }

    #[inline]
    fn lower_count(&mut self, block: usize, count: usize) {
        let was_full = usize::from(self.counts[block]) == BLOCK;
        self.counts[block] = count as u8;
        if count == 0 {
            if !was_full {
                self.close(block);
            }
            self.free(block);
        } else if was_full {
            self.open[usize::from(self.cohorts[block])] = block as u32;
            self.open_count += 1;
        }
    }

    #[inline]
    fn close(&mut self, block: usize) {
        self.open[usize::from(self.cohorts[block])] = NONE;
        self.open_count -= 1;
    }

    /// Makes an empty block a hole, and then drops the holes at the end.
    fn free(&mut self, block: usize) {
        self.holes[block / 64] |= 1 << (block % 64);
        self.hole_count += 1;
        self.first_hole_word = self.first_hole_word.min(block / 64);
        while let Some(last) = self.extent.checked_sub(1)
            && self.holes[last / 64] >> (last % 64) & 1 == 1
        {
            self.holes[last / 64] ^= 1 << (last % 64);
            self.hole_count -= 1;
            self.extent = last;
        }
    }

    /// There must be one.
    fn take_lowest_hole(&mut self) -> usize {
        while self.holes[self.first_hole_word] == 0 {
            self.first_hole_word += 1;
        }
        let word = &mut self.holes[self.first_hole_word];
        let block = self.first_hole_word * 64 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.hole_count -= 1;
        block
    }
}

/// How many of the first blocks are full.
#[inline]
fn leading_full(counts: &[u8]) -> usize {
    const FULL: u8 = BLOCK as u8;
    let by_eights =
        8 * counts.as_chunks().0.iter().take_while(|&&eight| eight == [FULL; 8]).count();
    by_eights + counts[by_eights..].iter().take_while(|&&count| count == FULL).count()
}
