//! When each row next needs attention, summarised so that quiet rows cost a step nothing.

use prefetch_index::prefetch_index;

use super::{Checksum, lengthen, shorten};
use crate::Error;
use crate::bound::Bound;
use crate::lanes::{BLOCK, CacheLine, ones};

const NEVER: f64 = f64::INFINITY;

/// The summaries are lower bounds: [`Self::set`] only lowers them, and a scan makes them exact.
#[derive(Clone, Debug)]
pub(crate) struct Deadlines {
    rows: Vec<CacheLine<f64>>,
    blocks: Vec<f64>,
    earliest: f64,
}

impl Deadlines {
    pub const EMPTY: Self = Self { rows: Vec::new(), blocks: Vec::new(), earliest: NEVER };

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        lengthen(&mut self.rows, blocks, CacheLine([NEVER; BLOCK]))?;
        lengthen(&mut self.blocks, blocks, NEVER)
    }

    pub fn shrink(&mut self, blocks: usize) {
        shorten(&mut self.rows, blocks);
        shorten(&mut self.blocks, blocks);
    }

    /// Takes the first `blocks` from `other`, and unsets the rest of the first `used`.
    pub fn copy_from(&mut self, other: &Self, blocks: usize, used: usize) {
        self.rows[..blocks].copy_from_slice(&other.rows[..blocks]);
        self.rows[blocks..used.max(blocks)].fill(CacheLine([NEVER; BLOCK]));
        self.blocks[..blocks].copy_from_slice(&other.blocks[..blocks]);
        self.earliest = other.earliest;
    }

    /// Leaves out the summaries, which only save work.
    pub fn add_to(&self, checksum: &mut Checksum, blocks: usize) {
        checksum.add_each(self.rows[..blocks].iter().map(|line| line.0));
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        self.rows
            .get(row / BLOCK)
            .into_iter()
            .for_each(|line| prefetch_index(&line.0[..], row % BLOCK));
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        self.rows[row / BLOCK].0[row % BLOCK]
    }

    #[inline]
    pub fn set(&mut self, row: usize, due: f64) {
        self.rows[row / BLOCK].0[row % BLOCK] = due;
        self.blocks[row / BLOCK] = self.blocks[row / BLOCK].at_most(due);
        self.earliest = self.earliest.at_most(due);
    }

    #[inline]
    pub fn unset(&mut self, row: usize) {
        self.rows[row / BLOCK].0[row % BLOCK] = NEVER;
    }

    #[inline]
    pub fn may_be_due(&self, now: f64) -> bool {
        self.earliest <= now
    }

    /// Appends, in order, the rows among the first `len` that are due by `now`. The caller must
    /// then [set](Self::set) or [unset](Self::unset) each: the summaries no longer cover them.
    #[inline]
    pub fn take_due(&mut self, now: f64, len: usize, due: &mut Vec<u32>) {
        if self.may_be_due(now) {
            self.scan(now, len.div_ceil(BLOCK), due);
        }
    }

    fn scan(&mut self, now: f64, blocks: usize, due: &mut Vec<u32>) {
        self.earliest = NEVER;
        // Masks rather than a branch per block: which blocks are due is unpredictable.
        let (mut runs, rows) = (self.blocks[..blocks].chunks_mut(32).enumerate(), &self.rows);
        // Each run's rows are asked for while the run before it is handled.
        let mut find = || {
            let (run, summaries) = runs.next()?;
            let mask = due_mask(summaries, now);
            for block in ones(mask).filter_map(|index| rows.get(run * 32 + index)) {
                [0, BLOCK / 2].into_iter().for_each(|lane| prefetch_index(&block.0[..], lane));
            }
            Some((run, summaries, mask))
        };
        let mut next = find();
        while let Some((run, summaries, mask)) = next {
            next = find();
            for index in ones(mask) {
                let block = run * 32 + index;
                let rows = &rows[block].0;
                due.extend(ones(due_mask(rows, now)).map(|lane| (block * BLOCK + lane) as u32));
                summaries[index] = earliest(&rows.map(|due| if due <= now { NEVER } else { due }));
            }
            self.earliest = self.earliest.at_most(earliest(summaries));
        }
    }
}

#[inline]
fn earliest(times: &[f64]) -> f64 {
    let (fours, rest) = times.as_chunks::<4>();
    let lanes = fours.iter().fold([NEVER; 4], |a, b| std::array::from_fn(|i| a[i].at_most(b[i])));
    lanes.iter().chain(rest).fold(NEVER, |a, &b| a.at_most(b))
}

#[inline]
fn due_mask(times: &[f64], now: f64) -> u32 {
    let (pairs, rest) = times.as_chunks::<2>();
    let odd = rest.first().map_or(0, |&due| u32::from(due <= now));
    let now = wide::f64x2::splat(now);
    pairs.iter().rev().fold(odd, |mask, &pair| {
        mask << 2 | wide::f64x2::from_array(pair).simd_le(now).to_bitmask()
    })
}
