//! Four lanes through `wide`: SSE2, NEON or wasm simd128, whichever the build targets.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::{Lanes, array};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide;

impl Lanes for Wide {
    const WIDTH: usize = 4;
    type F = f32x4;
    type Mask = f32x4;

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
    fn convert(self, from: &[i32]) -> f32x4 {
        i32x4::from_array([from[0], from[1], from[2], from[3]]).round_float()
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
    fn transpose(self, rows: &[[f32; 4]]) -> [f32x4; 4] {
        f32x4::transpose(array(|lane| f32x4::from_array(rows[lane])))
    }

    #[inline(always)]
    fn interleave<const D: usize>(self, columns: [f32x4; D], rows: &mut [f32]) {
        // The indices are constants once unrolled, and the compiler turns them into shuffles.
        for vector in 0..D {
            let at = vector * 4;
            let mixed = array(|i| columns[(at + i) % D].as_array()[(at + i) / D]);
            self.write(f32x4::from_array(mixed), &mut rows[at..at + 4]);
        }
    }
}
