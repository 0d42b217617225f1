//! Eight and sixteen lanes through `fearless_simd`, for AVX2 and AVX-512.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x8, i32x16};

use super::Lanes;

pub(crate) type Avx2 =
    X86<fearless_simd::Avx2, f32x8<fearless_simd::Avx2>, i32x8<fearless_simd::Avx2>>;
pub(crate) type Avx512 = Sixteen<fearless_simd::Avx512>;
type Sixteen<S> = X86<S, f32x16<S>, i32x16<S>>;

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
    F: SimdFloat<S, Element = f32> + SimdCvtFloat<I>,
    I: SimdInt<S, Element = i32, ByteVector = F::ByteVector> + SimdCvtTruncate<F>,
{
    const WIDTH: usize = F::LEN;
    type F = F;
    type Mask = F::Mask;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        self.0.vectorize(body)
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
    fn convert(self, from: &[i32]) -> F {
        F::float_from(I::from_slice(self.0, from))
    }

    #[inline(always)]
    fn difference(self, n: i32, from: &[i32]) -> F {
        F::float_from(I::splat(self.0, n) - I::from_slice(self.0, from))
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
    fn select(self, mask: F::Mask, yes: F, no: F) -> F {
        mask.select(yes, no)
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
    fn transpose(self, rows: &[[f32; 4]]) -> [F; 4] {
        let flat = rows.as_flattened();
        let [a, b, c, d] = super::array(
            #[inline(always)]
            |i| self.read(&flat[i * F::LEN..][..F::LEN]),
        );
        let ((xz0, yw0), (xz1, yw1)) = (a.deinterleave(b), c.deinterleave(d));
        let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
        [x, y, z, w]
    }

    #[inline(always)]
    fn interleave<const D: usize>(self, columns: [F; D], rows: &mut [f32]) {
        // The indices are constants once unrolled, and the compiler turns them into shuffles.
        for vector in 0..D {
            let at = vector * F::LEN;
            let mixed = F::from_fn(
                self.0,
                #[inline(always)]
                |i| columns[(at + i) % D][(at + i) / D],
            );
            self.write(mixed, &mut rows[at..at + F::LEN]);
        }
    }
}
