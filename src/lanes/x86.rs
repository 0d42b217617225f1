//! Eight and sixteen lanes through `fearless_simd`, for AVX2 and AVX-512.

use std::arch::x86_64::{
    __m256, _mm256_blend_ps, _mm256_permute2f128_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps,
    _mm256_unpacklo_ps,
};
use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i32x8, i32x16, mask32x16, u8x64};

use super::double::Halves;
use super::{BLOCK, Lanes, array};

pub(crate) type Avx2 =
    X86<fearless_simd::Avx2, f32x8<fearless_simd::Avx2>, i32x8<fearless_simd::Avx2>>;
pub(crate) type Avx512 =
    X86<fearless_simd::Avx512, f32x16<fearless_simd::Avx512>, i32x16<fearless_simd::Avx512>>;

/// Float vectors `F` and integer vectors `I` on the instruction set `S`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct X86<S, F, I>(S, PhantomData<(F, I)>);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        Some(Self(fearless_simd::Level::new().as_avx2()?, PhantomData))
    }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        Some(Self(fearless_simd::Level::new().as_avx512()?, PhantomData))
    }
}

impl<S, F, I> Lanes for X86<S, F, I>
where
    S: Simd,
    F: SimdFloat<S, Element = f32> + SimdCvtFloat<I> + Shuffles<S>,
    F: SimdWiden<S, Widened: SimdFloat<S, Element = f64> + SimdNarrow<S, Narrowed = F>>,
    I: SimdInt<S, Element = i32, ByteVector = F::ByteVector> + SimdCvtTruncate<F>,
{
    const WIDTH: usize = F::LEN;
    type F = F;
    type Mask = F::Mask;
    type I = I;
    type D = Halves<F::Widened>;

    #[inline(always)]
    fn enter(self, mut body: impl FnMut(Self)) {
        self.0.vectorize(
            #[inline(always)]
            move || body(self),
        );
    }

    #[inline(always)]
    fn splat(self, x: f32) -> F {
        F::splat(self.0, x)
    }

    #[inline(always)]
    fn read(self, from: &[f32]) -> F {
        F::from_slice(self.0, from)
    }

    #[inline(always)]
    fn write(self, x: F, to: &mut [f32]) {
        x.store_slice(to);
    }

    #[inline(always)]
    fn splat_int(self, n: i32) -> I {
        I::splat(self.0, n)
    }

    #[inline(always)]
    fn read_ints(self, from: &[i32]) -> I {
        I::from_slice(self.0, from)
    }

    #[inline(always)]
    fn wrapping_sub(self, a: I, b: I) -> I {
        a - b
    }

    #[inline(always)]
    fn where_clear(self, word: I, bits: i32, n: i32) -> I {
        (word & self.splat_int(bits))
            .simd_eq(self.splat_int(0))
            .select(self.splat_int(n), self.splat_int(0))
    }

    #[inline(always)]
    fn to_float(self, n: I) -> F {
        F::float_from(n)
    }

    #[inline(always)]
    fn to_double(self, n: I) -> Self::D {
        // The library has no such conversion, and the compiler makes this one instruction for each half.
        let mut doubles = [0.0; BLOCK];
        for (double, &integer) in doubles.iter_mut().zip(n.as_slice()) {
            *double = integer.into();
        }
        self.read_doubles(&doubles[..F::LEN])
    }

    #[inline(always)]
    fn splat_double(self, x: f64) -> Self::D {
        Halves(F::Widened::splat(self.0, x), F::Widened::splat(self.0, x))
    }

    #[inline(always)]
    fn read_doubles(self, from: &[f64]) -> Self::D {
        let (low, high) = from.split_at(F::LEN / 2);
        Halves(F::Widened::from_slice(self.0, low), F::Widened::from_slice(self.0, high))
    }

    #[inline(always)]
    fn min_double(self, a: Self::D, b: Self::D) -> Self::D {
        Halves(a.0.min(b.0), a.1.min(b.1))
    }

    #[inline(always)]
    fn max_double(self, a: Self::D, b: Self::D) -> Self::D {
        Halves(a.0.max(b.0), a.1.max(b.1))
    }

    #[inline(always)]
    fn widen(self, x: F) -> Self::D {
        let (low, high) = x.widen();
        Halves(low, high)
    }

    #[inline(always)]
    fn narrow(self, x: Self::D) -> F {
        x.0.narrow(x.1)
    }

    #[inline(always)]
    fn abs(self, x: F) -> F {
        x.abs()
    }

    #[inline(always)]
    fn sqrt(self, x: F) -> F {
        x.sqrt()
    }

    #[inline(always)]
    fn lt(self, a: F, b: F) -> F::Mask {
        a.simd_lt(b)
    }

    #[inline(always)]
    fn bits(self, mask: F::Mask) -> u32 {
        mask.to_bitmask() as u32
    }

    #[inline(always)]
    fn select(self, mask: F::Mask, yes: F, no: F) -> F {
        Select::<F>::select(mask, yes, no)
    }

    // `fearless_simd` leaves the result for NaN and for zeros of both signs open. It uses the x86
    // instructions, which give `b` as the trait does, and a test holds it to that for `f64` too.
    #[inline(always)]
    fn min(self, a: F, b: F) -> F {
        a.min(b)
    }

    #[inline(always)]
    fn max(self, a: F, b: F) -> F {
        a.max(b)
    }

    #[inline(always)]
    fn floor(self, x: F) -> F {
        x.floor() + 0.0
    }

    #[inline(always)]
    fn pow2(self, n: F) -> F {
        (I::truncate_from(n + 127.0) << 23).bitcast()
    }

    #[inline(always)]
    fn exponent(self, x: F) -> F {
        F::float_from(x.bitcast::<I>() >> 23) - 127.0
    }

    #[inline(always)]
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [F; 4] {
        F::transpose(self.0, row)
    }

    #[inline(always)]
    fn interleave<const D: usize>(self, columns: [F; D], rows: &mut [f32]) {
        match *columns.as_slice() {
            [x] => self.put(rows, 0, x),
            [x, y] => {
                let (low, high) = x.interleave(y);
                self.put(rows, 0, low);
                self.put(rows, 1, high);
            }
            [x, y, z] => {
                let [a, b, c] = F::triples(self.0, [x, y, z]);
                self.put(rows, 0, a);
                self.put(rows, 1, b);
                self.put(rows, 2, c);
            }
            [x, y, z, w] => {
                let ((xz0, xz1), (yw0, yw1)) = (x.interleave(z), y.interleave(w));
                let ((a, b), (c, d)) = (xz0.interleave(yw0), xz1.interleave(yw1));
                self.put(rows, 0, a);
                self.put(rows, 1, b);
                self.put(rows, 2, c);
                self.put(rows, 3, d);
            }
            _ => unreachable!("values have one to four coordinates"),
        }
    }
}

impl<S: Simd, F: SimdFloat<S, Element = f32>, I> X86<S, F, I> {
    #[inline(always)]
    fn put(self, rows: &mut [f32], index: usize, x: F) {
        x.store_slice(&mut rows[index * F::LEN..][..F::LEN]);
    }
}

/// The rearrangements whose best instructions depend on the width.
pub(crate) trait Shuffles<S>: Sized {
    /// From three coordinates to rows of three.
    fn triples(simd: S, columns: [Self; 3]) -> [Self; 3];
    /// As [`Lanes::transpose`].
    fn transpose(simd: S, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
}

type Eight = f32x8<fearless_simd::Avx2>;

/// AVX2 is slow to cross the middle of a vector, so each half is treated as four rows of its own.
impl Shuffles<fearless_simd::Avx2> for Eight {
    #[inline(always)]
    fn triples(simd: fearless_simd::Avx2, [x, y, z]: [Self; 3]) -> [Self; 3] {
        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffle(simd: Avx2, x: __m256, y: __m256, z: __m256) -> [Eight; 3] {
                let xy = _mm256_shuffle_ps::<0b10_00_10_00>(x, y); // x0 x2 y0 y2
                let yz = _mm256_shuffle_ps::<0b11_01_11_01>(y, z); // y1 y3 z1 z3
                let zx = _mm256_shuffle_ps::<0b11_01_10_00>(z, x); // z0 z2 x1 x3
                let a = _mm256_shuffle_ps::<0b10_00_10_00>(xy, zx); // x0 y0 z0 x1
                let b = _mm256_shuffle_ps::<0b11_01_10_00>(yz, xy); // y1 z1 x2 y2
                let c = _mm256_shuffle_ps::<0b11_01_11_01>(zx, yz); // z2 x3 y3 z3
                [
                    _mm256_permute2f128_ps::<0x20>(a, b).simd_into(simd),
                    _mm256_blend_ps::<0xf0>(c, a).simd_into(simd),
                    _mm256_permute2f128_ps::<0x31>(b, c).simd_into(simd),
                ]
            }
        );
        shuffle(simd, x.into(), y.into(), z.into())
    }

    #[inline(always)]
    fn transpose(simd: fearless_simd::Avx2, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffle(simd: Avx2, a: __m256, b: __m256, c: __m256, d: __m256) -> [Eight; 4] {
                let (xy0, zw0) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                let (xy1, zw1) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                [
                    _mm256_shuffle_ps::<0x44>(xy0, xy1).simd_into(simd),
                    _mm256_shuffle_ps::<0xee>(xy0, xy1).simd_into(simd),
                    _mm256_shuffle_ps::<0x44>(zw0, zw1).simd_into(simd),
                    _mm256_shuffle_ps::<0xee>(zw0, zw1).simd_into(simd),
                ]
            }
        );
        let [a, b, c, d] = array(
            Self::splat(simd, 0.0),
            #[inline(always)]
            |lane| pair(simd, row(lane), row(lane + 4)),
        );
        shuffle(simd, a.into(), b.into(), c.into(), d.into())
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, low: [f32; 4], high: [f32; 4]) -> f32x8<S> {
    f32x4::load_array(simd, low).combine(f32x4::load_array(simd, high))
}

/// Portable, so that the tests can run sixteen lanes on a processor without AVX-512.
impl<S: Simd> Shuffles<S> for f32x16<S> {
    /// 16 is not a multiple of 3, so each lane of a coordinate lands at a different position in
    /// one of the three outputs: one shuffle per coordinate, and then only blends.
    #[inline(always)]
    fn triples(simd: S, columns: [Self; 3]) -> [Self; 3] {
        const EVERY_THIRD: u64 = 0x9249_2492_4924_9249;
        const SOURCE_BYTES: [[u8; 64]; 3] = {
            let (mut bytes, mut i) = ([[0; 64]; 3], 0);
            while i < 3 * 64 {
                let (axis, byte) = (i / 64, i % 64);
                bytes[axis][(byte / 4 * 3 + axis) % 16 * 4 + byte % 4] = byte as u8;
                i += 1;
            }
            bytes
        };
        let [x, y, z] = array(
            columns[0],
            #[inline(always)]
            |axis| columns[axis].swizzle_dyn(u8x64::load_array(simd, SOURCE_BYTES[axis])),
        );
        array(
            x,
            #[inline(always)]
            |output| {
                let from_x = mask32x16::from_bitmask(simd, EVERY_THIRD >> (16 * output));
                let from_y = mask32x16::from_bitmask(simd, EVERY_THIRD << 1 >> (16 * output));
                from_x.select(x, from_y.select(y, z))
            },
        )
    }

    #[inline(always)]
    fn transpose(simd: S, row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let [a, b, c, d] = array(
            Self::splat(simd, 0.0),
            #[inline(always)]
            |i| {
                pair(simd, row(4 * i), row(4 * i + 1)).combine(pair(
                    simd,
                    row(4 * i + 2),
                    row(4 * i + 3),
                ))
            },
        );
        let ((xz0, yw0), (xz1, yw1)) = (a.deinterleave(b), c.deinterleave(d));
        let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
        [x, y, z, w]
    }
}

#[cfg(test)]
impl Avx2 {
    /// The AVX-512 backend's code on AVX2's instructions.
    pub fn doubled(self) -> impl Lanes {
        X86::<_, f32x16<_>, i32x16<_>>(self.0, PhantomData)
    }
}
