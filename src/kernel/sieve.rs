//! Pairing rows with the few targets that they very likely touch.
//!
//! Which rows are near a target cannot be predicted, so these loops do not branch on it. Each writes every
//! candidate to its list, and moves on by one only if that is to stay.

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
    /// A byte for each row turns most of them away. Blocks with no row that is `near` are skipped.
    #[inline(always)]
    pub fn choose(&mut self, grid: &Grid, reaches: &[Reach], near: &[u16]) {
        if self.rows.len() <= reaches.len() * BLOCK {
            self.rows.resize(reaches.len() * BLOCK + 1, Candidate::default());
        }
        let (occupied, mut len) = (&grid.occupied[..], 0);
        for (block, (reach, _)) in reaches.iter().zip(near).enumerate().filter(|(_, it)| *it.1 != 0)
        {
            let (room, mut kept) = (&mut self.rows[len..][..BLOCK], 0);
            for (lane, &cell) in reach.cells.0.iter().enumerate() {
                room[kept % BLOCK].index = (block * BLOCK + lane) as u32;
                kept += usize::from(occupied[cell as usize]);
            }
            len += kept;
        }
        for Candidate { index, target } in &mut self.rows[..len] {
            let cell = reaches[*index as usize / BLOCK].cells.0[*index as usize % BLOCK];
            *target = grid.heads[cell as usize];
        }
        self.left = 0..len;
    }

    /// The next few rows' pairs, in row order, until no row is left.
    #[inline(always)]
    pub fn next_pairs<const D: usize>(
        &mut self,
        grid: &Grid,
        reaches: &[Reach],
    ) -> Option<&[Candidate]> {
        const ENOUGH: usize = 1 << 10;
        let rows = self.rows.get(self.left.start..=self.left.end).filter(|rows| rows.len() > 1)?;
        let (links, balls) = (&grid.links[..], &grid.balls[..]);
        let (mut rank, mut link, mut len) = (0, rows[0].target, 0);
        while let [row, next_row, ..] = rows[rank..] {
            if len >= ENOUGH && link == row.target {
                break;
            }
            if len >= self.pairs.len() {
                self.pairs.resize(len + 64, Candidate::default());
            }
            let (own, index) = (links[link as usize], row.index as usize);
            self.pairs[len] = Candidate { target: own.target, ..row };
            let ball = balls[own.target as usize];
            len += usize::from(reaches[index / BLOCK].may_touch::<D>(index % BLOCK, ball));
            rank += usize::from(own.next == 0);
            link = select_unpredictable(own.next == 0, next_row.target, own.next);
        }
        self.left.start += rank;
        Some(&self.pairs[..len])
    }
}

impl Reach {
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
        // A NaN may touch.
        let is_clear = dot(miss, miss) > reach * reach;
        !is_clear
    }
}
