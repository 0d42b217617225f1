//! Lanes that are plain `f32`s.

use super::{BLOCK, Lanes};
use crate::bound::Bound;

/// Runs each loop once for each of some lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar {
    first: usize,
    count: usize,
}

impl Scalar {
    pub const ALL: Self = Self { first: 0, count: BLOCK };

    /// Only the lane of `row`, so that reading one entity gives the bits that a batch would.
    pub fn of_row(row: usize) -> Self {
        Self { first: row % BLOCK, count: 1 }
    }
}

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    const PARTS: usize = 1;
    type F = f32;
    type Mask = bool;
    type I = i32;
    type D = f64;

    #[inline(never)]
    fn enter(self, mut body: impl FnMut(Self)) {
        for lane in self.first..self.first + self.count {
            body(Self::of_row(lane));
        }
    }

    #[inline(always)]
    fn first_lane(self, _: usize) -> usize {
        self.first % BLOCK
    }

    #[inline(always)]
    fn splat(self, x: f32) -> f32 {
        x
    }

    #[inline(always)]
    fn read(self, from: &[f32]) -> f32 {
        from[0]
    }

    #[inline(always)]
    fn write(self, x: f32, to: &mut [f32]) {
        to[0] = x;
    }

    #[inline(always)]
    fn splat_int(self, n: i32) -> i32 {
        n
    }

    #[inline(always)]
    fn read_ints(self, from: &[i32]) -> i32 {
        from[0]
    }

    #[inline(always)]
    fn wrapping_sub(self, a: i32, b: i32) -> i32 {
        a.wrapping_sub(b)
    }

    #[inline(always)]
    fn where_clear(self, word: i32, bits: i32, n: i32) -> i32 {
        if word & bits == 0 { n } else { 0 }
    }

    #[inline(always)]
    fn to_float(self, n: i32) -> f32 {
        n as f32
    }

    #[inline(always)]
    fn to_double(self, n: i32) -> f64 {
        n.into()
    }

    #[inline(always)]
    fn splat_double(self, x: f64) -> f64 {
        x
    }

    #[inline(always)]
    fn read_doubles(self, from: &[f64]) -> f64 {
        from[0]
    }

    #[inline(always)]
    fn min_double(self, a: f64, b: f64) -> f64 {
        a.at_most(b)
    }

    #[inline(always)]
    fn max_double(self, a: f64, b: f64) -> f64 {
        a.at_least(b)
    }

    #[inline(always)]
    fn widen(self, x: f32) -> f64 {
        x.into()
    }

    #[inline(always)]
    fn narrow(self, x: f64) -> f32 {
        x as f32
    }

    #[inline(always)]
    fn abs(self, x: f32) -> f32 {
        x.abs()
    }

    #[inline(always)]
    fn sqrt(self, x: f32) -> f32 {
        x.sqrt()
    }

    #[inline(always)]
    fn lt(self, a: f32, b: f32) -> bool {
        a < b
    }

    #[inline(always)]
    fn bits(self, mask: bool) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn select(self, mask: bool, yes: f32, no: f32) -> f32 {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn pow2(self, n: f32) -> f32 {
        f32::from_bits(((n + 127.0) as u32) << 23)
    }

    #[inline(always)]
    fn exponent(self, x: f32) -> f32 {
        (x.to_bits() >> 23) as f32 - 127.0
    }

    #[inline(always)]
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
        row(0)
    }

    #[inline(always)]
    fn interleave<const D: usize>(self, columns: [f32; D], rows: &mut [f32]) {
        rows.copy_from_slice(&columns);
    }
}
