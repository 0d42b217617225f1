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

    // The x86 instructions are defined as the trait defines these.
    #[inline(always)]
    fn min(self, a: F, b: F) -> F {
        a.min(b)
    }

    #[inline(always)]
    fn max(self, a: F, b: F) -> F {
        a.max(b)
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
            self.splat(0.0),
            #[inline(always)]
            |i| self.read(&flat[i * F::LEN..][..F::LEN]),
        );
        let ((xz0, yw0), (xz1, yw1)) = (a.deinterleave(b), c.deinterleave(d));
        let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
        [x, y, z, w]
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
                let [x, y, z] = [self.rotate::<0>(x), self.rotate::<1>(y), self.rotate::<2>(z)];
                self.put(rows, 0, self.blend::<0>(x, y, z));
                self.put(rows, 1, self.blend::<1>(x, y, z));
                self.put(rows, 2, self.blend::<2>(x, y, z));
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

/// Interleaving three vectors. The width is not a multiple of 3, so each lane of an axis lands at
/// a different position of one of the three outputs: one shuffle per axis, and then only blends.
impl<S: Simd, F: SimdFloat<S, Element = f32>, I> X86<S, F, I> {
    #[inline(always)]
    fn put(self, rows: &mut [f32], index: usize, x: F) {
        x.store_slice(&mut rows[index * F::LEN..][..F::LEN]);
    }

    #[inline(always)]
    fn rotate<const AXIS: usize>(self, x: F) -> F {
        let bytes = const {
            let (mut bytes, mut byte) = ([0; 64], 0);
            while byte < 4 * F::LEN {
                bytes[(byte / 4 * 3 + AXIS) % F::LEN * 4 + byte % 4] = byte as u8;
                byte += 1;
            }
            bytes
        };
        x.swizzle_dyn(F::ByteVector::from_slice(self.0, &bytes[..4 * F::LEN]))
    }

    #[inline(always)]
    fn blend<const OUTPUT: usize>(self, x: F, y: F, z: F) -> F {
        const EVERY_THIRD: u64 = 0x9249_2492_4924_9249;
        let first = OUTPUT * F::LEN;
        let from_x = F::Mask::from_bitmask(self.0, EVERY_THIRD >> first);
        let from_y = F::Mask::from_bitmask(self.0, EVERY_THIRD << 1 >> first);
        from_x.select(x, from_y.select(y, z))
    }
}
