//! The small vector trait that every kernel is written over, and its backends.
//!
//! The trait offers only operations that IEEE 754 defines to the bit, so all backends agree.
//! Fused multiply-add, estimates and hardware transcendentals are left out on purpose.
//!
//! Code that uses lane operations is `#[inline(always)]`, closures included: it gains a backend's
//! instructions only by being inlined into [`Lanes::enter`].

#[cfg(feature = "shots")]
pub(crate) mod arc;
mod backend;
mod double;
pub(crate) mod math;
mod portable;
pub(crate) mod rigid;
mod scalar;
pub(crate) mod solve;
#[cfg(test)]
mod tests;
pub(crate) mod vector;
#[cfg(all(feature = "avx", target_arch = "x86_64"))]
mod x86;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};

pub use backend::Backend;
pub(crate) use backend::{Engine, Job};
pub use rigid::Blend;
pub(crate) use scalar::Scalar;

/// Rows in a block: the unit in which columns are stored and kernels run.
pub(crate) const BLOCK: usize = 16;

/// One column of one block. For 32-bit numbers this is exactly a cache line, and for `f64` two.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine<T = f32>(pub [T; BLOCK]);

/// A backend's proof that its instructions exist, and the operations on its vectors.
///
/// A vector covers one *part* of a block: `WIDTH` neighbouring lanes.
pub(crate) trait Lanes: Copy {
    const WIDTH: usize;
    const PARTS: usize = BLOCK / Self::WIDTH;

    type F: Copy
        + Add<Output = Self::F>
        + Sub<Output = Self::F>
        + Mul<Output = Self::F>
        + Div<Output = Self::F>
        + Add<f32, Output = Self::F>
        + Sub<f32, Output = Self::F>
        + Mul<f32, Output = Self::F>;
    type Mask: Copy;
    /// As many `i32`s, and as many `f64`s. Only times need them.
    type I: Copy + BitAnd<Output = Self::I> + BitOr<Output = Self::I> + BitXor<Output = Self::I>;
    type D: Copy
        + Add<Output = Self::D>
        + Sub<Output = Self::D>
        + Mul<Output = Self::D>
        + Div<Output = Self::D>;

    /// Runs a loop over blocks in a function of its own that may use this backend's instructions.
    /// `body` must load and store through the lanes that it is given, and may be run once per lane.
    fn enter(self, body: impl FnMut(Self));

    /// The first lane of `part`.
    #[inline(always)]
    fn first_lane(self, part: usize) -> usize {
        part * Self::WIDTH
    }

    fn splat(self, x: f32) -> Self::F;
    /// Reads exactly `WIDTH` numbers.
    fn read(self, from: &[f32]) -> Self::F;
    /// Writes exactly `WIDTH` numbers.
    fn write(self, x: Self::F, to: &mut [f32]);

    fn splat_int(self, n: i32) -> Self::I;
    /// Reads exactly `WIDTH` integers.
    fn read_ints(self, from: &[i32]) -> Self::I;
    fn wrapping_sub(self, a: Self::I, b: Self::I) -> Self::I;
    /// `n` in the lanes where `word` has none of `bits`, and 0 in the others.
    fn where_clear(self, word: Self::I, bits: i32, n: i32) -> Self::I;
    /// The nearest `f32`s.
    fn to_float(self, n: Self::I) -> Self::F;
    fn to_double(self, n: Self::I) -> Self::D;

    fn splat_double(self, x: f64) -> Self::D;
    /// Reads exactly `WIDTH` numbers.
    fn read_doubles(self, from: &[f64]) -> Self::D;
    /// As [`Self::min`] and [`Self::max`].
    fn min_double(self, a: Self::D, b: Self::D) -> Self::D;
    fn max_double(self, a: Self::D, b: Self::D) -> Self::D;
    fn widen(self, x: Self::F) -> Self::D;
    /// The nearest `f32`s.
    fn narrow(self, x: Self::D) -> Self::F;

    fn abs(self, x: Self::F) -> Self::F;
    fn sqrt(self, x: Self::F) -> Self::F;
    fn lt(self, a: Self::F, b: Self::F) -> Self::Mask;
    /// One bit for each of the `WIDTH` lanes, the first lowest.
    fn bits(self, mask: Self::Mask) -> u32;
    fn select(self, mask: Self::Mask, yes: Self::F, no: Self::F) -> Self::F;
    /// `2^n` for whole `n` in `-126..=127`, and 0 for -127.
    fn pow2(self, n: Self::F) -> Self::F;
    /// `floor(log2(x))` for positive normal `x`, and -127 below that.
    fn exponent(self, x: Self::F) -> Self::F;

    /// Turns a row of four numbers for each of `0..WIDTH` into four vectors.
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [Self::F; 4];
    /// Writes `D` vectors as `WIDTH` rows of `D` numbers.
    fn interleave<const D: usize>(self, columns: [Self::F; D], rows: &mut [f32]);

    /// `b` unless `a < b`. Spelled out because hardware differs on signed zeros and NaN.
    #[inline(always)]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        self.select(self.lt(a, b), a, b)
    }

    /// `b` unless `a > b`.
    #[inline(always)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        self.select(self.lt(b, a), a, b)
    }

    /// For `|x| < 2^22`. The result is never -0.
    #[inline(always)]
    fn floor(self, x: Self::F) -> Self::F {
        let nearest = round::<Self>(x);
        self.select(self.lt(x, nearest), nearest - 1.0, nearest)
    }

    #[inline(always)]
    fn load(self, line: &CacheLine, part: usize) -> Self::F {
        self.read(&line.0[self.first_lane(part)..][..Self::WIDTH])
    }

    #[inline(always)]
    fn store(self, x: Self::F, line: &mut CacheLine, part: usize) {
        self.write(x, &mut line.0[self.first_lane(part)..][..Self::WIDTH]);
    }

    #[inline(always)]
    fn load_ints(self, line: &CacheLine<i32>, part: usize) -> Self::I {
        self.read_ints(&line.0[self.first_lane(part)..][..Self::WIDTH])
    }

    #[inline(always)]
    fn load_doubles(self, line: &CacheLine<f64>, part: usize) -> Self::D {
        self.read_doubles(&line.0[self.first_lane(part)..][..Self::WIDTH])
    }

    /// The lanes of a block that this backend covers.
    #[inline(always)]
    fn lanes(self) -> std::ops::Range<usize> {
        self.first_lane(0)..self.first_lane(0) + Self::PARTS * Self::WIDTH
    }
}

/// The nearest whole number, ties to even, for `|x| < 2^22`.
#[inline(always)]
fn round<L: Lanes>(x: L::F) -> L::F {
    // At this magnitude an `f32` has no fraction bits left.
    const SHIFT: f32 = 12_582_912.0;
    (x + SHIFT) - SHIFT
}

/// `std::array::from_fn` that is certain to be inlined. Every `fill` is overwritten.
#[inline(always)]
pub(crate) fn array<T: Copy, const N: usize>(
    fill: T,
    mut element: impl FnMut(usize) -> T,
) -> [T; N] {
    // This is inlined many thousands of times, and an iterator would be most of what the compiler had to read.
    let (mut all, mut index) = ([fill; N], 0);
    while index < N {
        all[index] = element(index);
        index += 1;
    }
    all
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn ones(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        position
    })
}

/// The bits that all of a block's lanes hold, if they hold the same.
#[inline(always)]
pub(crate) fn common_bits<L: Lanes>(l: L, line: &CacheLine) -> Option<u32> {
    let first = line.0[l.first_lane(0)].to_bits();
    let numbers: &[i32; BLOCK] = bytemuck::cast_ref(&line.0);
    let mut differing = l.splat_int(0);
    for part in 0..L::PARTS {
        let own = l.read_ints(&numbers[l.first_lane(part)..][..L::WIDTH]);
        differing = differing | (own ^ l.splat_int(first.cast_signed()));
    }
    (l.bits(l.lt(l.splat(0.0), l.abs(l.to_float(differing)))) == 0).then_some(first)
}
