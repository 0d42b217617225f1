//! Which rows share blocks: those that will leave at about the same time.
//!
//! A row's numbers lie in a dozen cache lines, which it shares with the rest of its block. If
//! neighbours leave at different times, each removal and each spawn fetches all those lines for one
//! row. If they leave together, a step frees whole blocks and spawns fill whole blocks.
//!
//! A cohort is only a hint about where to put a row. A wrong one costs time and changes no value.

use crate::bound::Bound;

/// Time is cut into slices, and the rows that leave in one slice are a cohort. A slice's width
/// follows the lifetime, so that no frame rate is assumed: lifetimes from 2ⁿ to 2ⁿ⁺¹ ticks use a
/// *wheel* that turns once in 2ⁿ⁺¹ ticks. These bits of a cohort's number are its slice of the wheel.
const SLICE_BITS: u32 = 8;
/// Lifetimes that are 16 times apart share a wheel, which bounds the number of cohorts.
const WHEELS: usize = 4;

/// Every cohort has one block that is not full. A wheel gets a slice for each 2ⁿ rows, with this as
/// n, so that such blocks waste at most a sixteenth of the lanes.
const ROWS_PER_SLICE_BITS: u32 = 10;
/// Fewer rows than this stay in the cache, and are fastest as one cohort with no gaps.
const LEAST_ROWS: usize = 1 << 13;

/// The cohorts that a group of some size uses. Those of a smaller group are a subset of those of a
/// larger one, so a group can grow without moving any row.
#[derive(Clone, Copy)]
pub(super) struct Cohorts {
    /// The bits of a cohort's number that are in use.
    mask: u16,
}

impl Cohorts {
    #[inline]
    pub fn for_rows(rows: usize) -> Self {
        if rows < LEAST_ROWS {
            return Self { mask: 0 };
        }
        let unused_bits = SLICE_BITS.saturating_sub(rows.ilog2() - ROWS_PER_SLICE_BITS);
        Self { mask: ((WHEELS << SLICE_BITS) - (1 << unused_bits)) as u16 }
    }

    #[inline]
    pub fn count(self) -> usize {
        if self.mask == 0 { 1 } else { WHEELS << SLICE_BITS >> self.mask.trailing_zeros() }
    }

    /// One more than the highest number.
    pub fn numbers(self) -> usize {
        if self.mask == 0 { 1 } else { WHEELS << SLICE_BITS }
    }

    /// The cohort of a row that is stored at the clock time `now` and will leave at `end`, which is
    /// infinite if it is not known.
    #[inline(always)]
    pub fn of(self, now: f64, end: f64) -> u16 {
        if self.mask == 0 || end == f64::INFINITY {
            return 0;
        }
        let lifetime = (end - now).at_least(f64::from(1 << SLICE_BITS)) as i64;
        let wheel = lifetime.ilog2();
        let slice = (end as i64 >> (wheel + 1 - SLICE_BITS)) as u8;
        self.containing(u16::from_be_bytes([wheel as u8, slice]))
    }

    /// The cohort that takes in the rows of `cohort`, which may be one of a larger group.
    #[inline]
    pub fn containing(self, cohort: u16) -> u16 {
        cohort & self.mask
    }
}
