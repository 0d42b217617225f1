//! Pairing rows with the few targets that they very likely touch.
//!
//! Which rows are near a target cannot be predicted, so these loops do not branch on it. A byte for each row
//! turns most of them away. Each pair of the rest gets a bit, which says whether it is worth an exact test.

use std::hint::select_unpredictable;

use glam::Vec4;

use super::tile::Reach;
use crate::bound::Bound;
use crate::hit::Grid;
use crate::lanes::BLOCK;

/// A row, counted from the start of its span, and a target.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    pub index: u32,
    pub target: u32,
}

#[derive(Debug, Default)]
pub(super) struct Sieve {
    /// The rows whose cells are occupied. Each has its cell's first link in place of a target.
    rows: Vec<Candidate>,
    /// Those that are still to be paired.
    left: std::ops::Range<usize>,
    pairs: Vec<Candidate>,
}

impl Sieve {
    /// Takes those `chosen` rows that are `near` a target and in a cell that is occupied, or are too `wide` for
    /// one cell. Each of the last is paired with the grid's last ball.
    #[inline(never)]
    pub fn choose(&mut self, grid: &Grid, reaches: &[Reach], [chosen, near, wide]: [&[u16]; 3]) {
        if self.rows.len() <= reaches.len() * BLOCK {
            self.rows.resize(reaches.len() * BLOCK + 1, Candidate::default());
        }
        let last_cell = grid.occupied.len() as u32 - 1;
        let (occupied, rows, mut len) =
            (&grid.occupied[..=last_cell as usize], &mut self.rows[..], 0);
        // Four blocks at a time, since a loop for each would end unpredictably.
        for (four, reaches) in reaches.chunks(4).enumerate() {
            let [mut taken, mut too_wide] = [0_u64; 2];
            for (index, reach) in reaches.iter().enumerate() {
                let (block, mut lanes) = (4 * four + index, 0);
                if near[block] != 0 {
                    let byte = |cell: u32| u32::from(occupied[(cell & last_cell) as usize]);
                    lanes = reach.cells.0.iter().rfold(0, |lanes, &cell| 2 * lanes + byte(cell));
                }
                let lanes = (lanes as u16 & near[block] | wide[block]) & chosen[block];
                taken |= u64::from(lanes) << (index * BLOCK);
                too_wide |= u64::from(wide[block]) << (index * BLOCK);
            }
            while taken != 0 {
                let index = taken.trailing_zeros() as usize;
                let head = grid.heads[reaches[index / BLOCK].cells.0[index % BLOCK] as usize];
                let target = select_unpredictable(too_wide >> index & 1 == 0, head, 0);
                rows[len] = Candidate { index: (4 * four * BLOCK + index) as u32, target };
                (taken, len) = (taken & (taken - 1), len + 1);
            }
        }
        self.left = 0..len;
    }

    /// The next few rows' pairs, in row order, until no row is left.
    #[inline(never)]
    pub fn next_pairs<const D: usize>(
        &mut self,
        grid: &Grid,
        reaches: &[Reach],
    ) -> Option<&[Candidate]> {
        const ENOUGH: usize = 1 << 10;
        let rows = self.rows.get(self.left.start..=self.left.end).filter(|rows| rows.len() > 1)?;
        let (links, balls) = (&grid.links[..], &grid.balls[..]);
        let (mut rank, mut link, mut all) = (0, rows[0].target, [Candidate::default(); 64]);
        self.pairs.clear();
        while rank + 1 < rows.len() && (self.pairs.len() < ENOUGH || link != rows[rank].target) {
            let mut kept = 0_u64;
            for (bit, pair) in all.iter_mut().enumerate() {
                let [row, next_row, ..] = rows[rank..] else { break };
                let (own, index) = (links[link as usize], row.index as usize);
                *pair = Candidate { target: own.target, ..row };
                let ball = balls[own.target as usize];
                kept |=
                    u64::from(reaches[index / BLOCK].may_touch::<D>(index % BLOCK, ball)) << bit;
                rank += usize::from(own.next == 0);
                link = select_unpredictable(own.next == 0, next_row.target, own.next);
            }
            while kept != 0 {
                self.pairs.push(all[kept.trailing_zeros() as usize]);
                kept &= kept - 1;
            }
        }
        self.left.start += rank;
        Some(&self.pairs)
    }
}

impl Reach {
    /// How far from its center a lane can touch, along any axis.
    #[inline(always)]
    pub(super) fn size<const D: usize>(&self, lane: usize) -> f32 {
        (0..D).map(|axis| self.stride[axis].0[lane].abs()).fold(0.0, Bound::at_least)
            + self.slack.0[lane]
    }

    /// Whether a lane's line comes near enough to a ball, whose radius is its last number.
    #[inline(always)]
    pub(super) fn may_touch<const D: usize>(&self, lane: usize, ball: Vec4) -> bool {
        let gap: [f32; D] = std::array::from_fn(|axis| ball[axis] - self.center[axis].0[lane]);
        let stride: [f32; D] = std::array::from_fn(|axis| self.stride[axis].0[lane]);
        let dot = |one: [f32; D], other: [f32; D]| {
            (1..D).fold(one[0] * other[0], |sum, axis| sum + one[axis] * other[axis])
        };
        let along = (dot(gap, stride) / (dot(stride, stride) + 1e-37)).at_least(-1.0).at_most(1.0);
        let miss = std::array::from_fn(|axis| gap[axis] - stride[axis] * along);
        let reach = ball.w + self.slack.0[lane];
        // A NaN may touch, and so may a stride whose square is too large.
        let is_clear = dot(miss, miss) + dot(stride, stride) * 0.0 > reach * reach;
        !is_clear
    }
}
