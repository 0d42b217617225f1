//! Four lanes through `wide`: SSE2, NEON or wasm simd128, whichever the build targets.

use bytemuck::cast;
use wide::{f32x4, f64x2, i32x4};

use super::double::Halves;
use super::{Lanes, array};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Lanes for Portable {
    const WIDTH: usize = 4;
    type F = f32x4;
    type Mask = f32x4;
    type I = i32x4;
    type D = Halves<f64x2>;

    #[inline(never)]
    fn enter(self, mut body: impl FnMut(Self)) {
        body(self);
    }

    #[inline(always)]
    fn splat(self, x: f32) -> f32x4 {
        f32x4::splat(x)
    }

    #[inline(always)]
    fn read(self, from: &[f32]) -> f32x4 {
        f32x4::from_array([from[0], from[1], from[2], from[3]])
    }

    #[inline(always)]
    fn write(self, x: f32x4, to: &mut [f32]) {
        to.copy_from_slice(x.as_array());
    }

    #[inline(always)]
    fn splat_int(self, n: i32) -> i32x4 {
        i32x4::splat(n)
    }

    #[inline(always)]
    fn read_ints(self, from: &[i32]) -> i32x4 {
        i32x4::from_array([from[0], from[1], from[2], from[3]])
    }

    #[inline(always)]
    fn wrapping_sub(self, a: i32x4, b: i32x4) -> i32x4 {
        a - b
    }

    #[inline(always)]
    fn where_clear(self, word: i32x4, bits: i32, n: i32) -> i32x4 {
        (word & i32x4::splat(bits)).simd_eq(i32x4::ZERO) & i32x4::splat(n)
    }

    #[inline(always)]
    fn to_float(self, n: i32x4) -> f32x4 {
        n.round_float()
    }

    #[inline(always)]
    fn to_double(self, n: i32x4) -> Self::D {
        self.read_doubles(&n.to_array().map(f64::from))
    }

    #[inline(always)]
    fn splat_double(self, x: f64) -> Self::D {
        Halves(f64x2::splat(x), f64x2::splat(x))
    }

    #[inline(always)]
    fn read_doubles(self, from: &[f64]) -> Self::D {
        Halves(f64x2::from_array([from[0], from[1]]), f64x2::from_array([from[2], from[3]]))
    }

    #[inline(always)]
    fn min_double(self, a: Self::D, b: Self::D) -> Self::D {
        Halves(a.0.simd_lt(b.0).select(a.0, b.0), a.1.simd_lt(b.1).select(a.1, b.1))
    }

    #[inline(always)]
    fn max_double(self, a: Self::D, b: Self::D) -> Self::D {
        Halves(b.0.simd_lt(a.0).select(a.0, b.0), b.1.simd_lt(a.1).select(a.1, b.1))
    }

    #[inline(always)]
    fn widen(self, x: f32x4) -> Self::D {
        self.read_doubles(&x.to_array().map(f64::from))
    }

    #[inline(always)]
    fn narrow(self, x: Self::D) -> f32x4 {
        let ([a, b], [c, d]) = (x.0.to_array(), x.1.to_array());
        f32x4::from_array([a as f32, b as f32, c as f32, d as f32])
    }

    #[inline(always)]
    fn abs(self, x: f32x4) -> f32x4 {
        x.abs()
    }

    #[inline(always)]
    fn sqrt(self, x: f32x4) -> f32x4 {
        x.sqrt()
    }

    #[inline(always)]
    fn lt(self, a: f32x4, b: f32x4) -> f32x4 {
        a.simd_lt(b)
    }

    #[inline(always)]
    fn bits(self, mask: f32x4) -> u32 {
        mask.to_bitmask()
    }

    #[inline(always)]
    fn select(self, mask: f32x4, yes: f32x4, no: f32x4) -> f32x4 {
        mask.select(yes, no)
    }

    #[inline(always)]
    fn pow2(self, n: f32x4) -> f32x4 {
        cast((n + 127.0).fast_trunc_int() << 23)
    }

    #[inline(always)]
    fn exponent(self, x: f32x4) -> f32x4 {
        (cast::<_, i32x4>(x) >> 23_i32).round_float() - 127.0
    }

    #[inline(always)]
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [f32x4; 4] {
        f32x4::transpose(array(f32x4::ZERO, |lane| f32x4::from_array(row(lane))))
    }

    #[inline(always)]
    fn interleave<const D: usize>(self, columns: [f32x4; D], rows: &mut [f32]) {
        let mut put = |index: usize, x: f32x4| self.write(x, &mut rows[index * 4..][..4]);
        match *columns.as_slice() {
            [x] => put(0, x),
            [x, y] => {
                put(0, x.interleave_low(y));
                put(1, x.interleave_high(y));
            }
            [x, y, z] => {
                // Each row is stored four wide, and the next one overwrites the excess.
                let [a, b, c, _] = f32x4::transpose([x, y, z, z]);
                let last = [z.as_array()[2], x.as_array()[3], y.as_array()[3], z.as_array()[3]];
                for (at, row) in [(0, a), (3, b), (6, c), (8, f32x4::from_array(last))] {
                    self.write(row, &mut rows[at..at + 4]);
                }
            }
            [x, y, z, w] => {
                (0..).zip(f32x4::transpose([x, y, z, w])).for_each(|(index, row)| put(index, row))
            }
            _ => unreachable!("values have one to four coordinates"),
        }
    }
}
