//! When each block next needs attention, so that quiet blocks cost a step next to nothing.

use prefetch_index::prefetch_index;

use super::{Selection, lengthen, shorten};
use crate::Error;
use crate::bound::Bound;
use crate::lanes::ones;

pub(crate) const NEVER: f64 = f64::INFINITY;

/// Clock times no later than the earliest deadline of each block, and of all of them. They only save
/// work: one that is too early has a step look at a block for nothing.
#[derive(Clone, Debug)]
pub(crate) struct Deadlines {
    blocks: Vec<f64>,
    earliest: f64,
}

impl Deadlines {
    pub const EMPTY: Self = Self { blocks: Vec::new(), earliest: NEVER };

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        lengthen(&mut self.blocks, blocks, NEVER)
    }

    pub fn shrink(&mut self, blocks: usize) {
        shorten(&mut self.blocks, blocks);
    }

    /// Takes the first `blocks` from `other`.
    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        self.blocks[..blocks].copy_from_slice(&other.blocks[..blocks]);
        self.earliest = other.earliest;
    }

    /// Notes that a row of `block` is due at `due`.
    #[inline(always)]
    pub fn lower(&mut self, block: usize, due: f64) {
        self.blocks[block] = self.blocks[block].at_most(due);
        self.earliest = self.earliest.at_most(due);
    }

    #[inline]
    pub fn prefetch(&self, block: usize) {
        prefetch_index(&self.blocks, block);
    }

    /// Notes that a row has moved from one block to another.
    #[inline]
    pub fn follow(&mut self, from: usize, to: usize) {
        self.blocks[to] = self.blocks[to].at_most(self.blocks[from]);
    }

    #[inline]
    pub fn may_be_due(&self, now: f64) -> bool {
        self.earliest <= now
    }

    /// Appends, in order and with no lanes, those of the first `blocks` that may be due by `now`, and
    /// forgets their deadlines. The caller must [give](Self::lower) those of the rows that stay.
    pub fn take_due(&mut self, now: f64, blocks: usize, due: &mut Vec<Selection>) {
        self.earliest = NEVER;
        // Masks rather than a branch for each block: which blocks are due is unpredictable.
        for (first, strip) in (0..).step_by(32).zip(self.blocks[..blocks].chunks_mut(32)) {
            for index in ones(due_mask(strip, now)) {
                strip[index] = NEVER;
                due.push(Selection { block: first + index as u32, lanes: 0 });
            }
            self.earliest = self.earliest.at_most(earliest(strip));
        }
    }
}

#[inline]
pub(crate) fn earliest(times: &[f64]) -> f64 {
    let (eights, rest) = times.as_chunks::<8>();
    let lanes = eights.iter().fold([NEVER; 8], |a, b| std::array::from_fn(|i| a[i].at_most(b[i])));
    let fours: [f64; 4] = std::array::from_fn(|i| lanes[i].at_most(lanes[i + 4]));
    let least = fours[0].at_most(fours[2]).at_most(fours[1].at_most(fours[3]));
    rest.iter().fold(least, |a, &b| a.at_most(b))
}

/// A bit for each of up to 32 `times` that is no later than `now`.
#[inline]
pub(crate) fn due_mask(times: &[f64], now: f64) -> u32 {
    let (pairs, rest) = times.as_chunks::<2>();
    let odd = rest.first().map_or(0, |&due| u32::from(due <= now));
    let now = wide::f64x2::splat(now);
    pairs.iter().rev().fold(odd, |mask, &pair| {
        mask << 2 | wide::f64x2::from_array(pair).simd_le(now).to_bitmask()
    })
}
