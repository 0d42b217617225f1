//! Four lanes through `wide`: SSE2, NEON or wasm simd128, whichever the build targets.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::{Lanes, array};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Lanes for Portable {
    const WIDTH: usize = 4;
    type F = f32x4;
    type Mask = f32x4;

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
    fn difference(self, n: i32, from: &[i32]) -> f32x4 {
        (i32x4::splat(n) - i32x4::from_array([from[0], from[1], from[2], from[3]])).round_float()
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
