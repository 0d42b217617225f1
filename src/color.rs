//! Colours, in the spaces that are worth tweening in.

use glam::Vec4;

use crate::IntoValue;
use crate::lanes::math::{clamp, exp2, if_positive, log2, one_minus};
use crate::lanes::{BLOCK, Engine, Job, Lanes, Scalar, array};
use crate::limits::MAX_COLOR;

/// What the first three coordinates of a colour mean. The fourth, alpha, is never converted.
///
/// Convert a tween's ends into the space to move in, and its values out of it.
///
/// ```
/// use tweenswarm::ColorSpace::{Oklab, Srgb};
/// use tweenswarm::{Tween, Tweens, Vec4};
///
/// let [black, white] = [Vec4::W, Vec4::ONE].map(|color| Srgb.convert(color, Oklab));
/// let mut fades = Tweens::new();
/// fades.spawn(Tween::line(black, white))?;
///
/// let mut colors = [Vec4::ZERO; 1];
/// fades.sample().at(0.5).values(&mut colors).write()?;
/// Oklab.convert_batch(&mut colors, Srgb);
/// assert_eq!((colors[0] * 255.0).round(), Vec4::new(99.0, 99.0, 99.0, 255.0));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Red, green and blue from 0 to 1, encoded as screens and hex codes have them.
    Srgb,
    /// The same primaries in proportion to light, so that a tween mixes as light does.
    Linear,
    /// Lightness from 0 to 1, and two axes of hue. A tween in it looks even.
    Oklab,
    /// [`ColorSpace::Srgb`] times alpha.
    ///
    /// In a tween between premultiplied colours, each counts for as much as it is opaque, as in CSS.
    /// So white fades to transparent black without turning grey.
    ///
    /// ```
    /// use tweenswarm::ColorSpace::{PremultipliedSrgb, Srgb};
    /// use tweenswarm::Vec4;
    ///
    /// let [white, clear] = [Vec4::ONE, Vec4::ZERO].map(|color| Srgb.convert(color, PremultipliedSrgb));
    /// assert_eq!(PremultipliedSrgb.convert((white + clear) / 2.0, Srgb), Vec4::new(1.0, 1.0, 1.0, 0.5));
    /// ```
    PremultipliedSrgb,
    /// [`ColorSpace::Linear`] times alpha.
    PremultipliedLinear,
    /// [`ColorSpace::Oklab`] times alpha.
    PremultipliedOklab,
}

/// What the coordinates of a colour are, before any multiplication by alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axes {
    Srgb,
    Linear,
    Oklab,
}

impl ColorSpace {
    fn axes(self) -> Axes {
        match self {
            Self::Srgb | Self::PremultipliedSrgb => Axes::Srgb,
            Self::Linear | Self::PremultipliedLinear => Axes::Linear,
            Self::Oklab | Self::PremultipliedOklab => Axes::Oklab,
        }
    }

    fn is_premultiplied(self) -> bool {
        !matches!(self, Self::Srgb | Self::Linear | Self::Oklab)
    }

    /// `color`, which is in this space, in the space `to`.
    ///
    /// Colours outside the gamut are not clipped: negative light mirrors positive. Each coordinate
    /// is clamped to ±[`MAX_COLOR`], and NaN counts as 0. A premultiplied colour whose alpha is 0 is
    /// not divided by it.
    #[must_use]
    pub fn convert(self, color: impl IntoValue<Value = Vec4>, to: Self) -> Vec4 {
        Vec4::from_array(convert(Scalar::ALL, self, to, color.into_value().to_array()))
    }

    /// [`ColorSpace::convert`] for each of `colors`, in place and in lanes, with the same bits.
    pub fn convert_batch(self, colors: &mut [impl IntoValue<Value = Vec4>], to: Self) {
        convert_rows(self, to, bytemuck::cast_slice_mut(colors));
    }
}

fn convert_rows(from: ColorSpace, to: ColorSpace, colors: &mut [[f32; 4]]) {
    let (blocks, rest) = colors.as_chunks_mut();
    Engine::best().run(Conversion { from, to, blocks });
    rest.iter_mut().for_each(|color| *color = from.convert(*color, to).to_array());
}

struct Conversion<'a> {
    from: ColorSpace,
    to: ColorSpace,
    blocks: &'a mut [[[f32; 4]; BLOCK]],
}

impl Job for Conversion<'_> {
    fn run<L: Lanes>(self, l: L) {
        l.enter(
            #[inline(always)]
            |l| {
                for block in self.blocks.iter_mut() {
                    for part in 0..L::PARTS {
                        let rows = &mut block[l.first_lane(part)..][..L::WIDTH];
                        let color = l.transpose(
                            #[inline(always)]
                            |lane| rows[lane],
                        );
                        l.interleave(
                            convert(l, self.from, self.to, color),
                            rows.as_flattened_mut(),
                        );
                    }
                }
            },
        );
    }
}

// The matrices that define Oklab, as Björn Ottosson published them.
const LIGHT_TO_CONES: [[f32; 3]; 3] = [
    [0.412_221_46, 0.536_332_55, 0.051_445_995],
    [0.211_903_5, 0.680_699_5, 0.107_396_96],
    [0.088_302_46, 0.281_718_85, 0.629_978_7],
];
const ROOTS_TO_LAB: [[f32; 3]; 3] = [
    [0.210_454_26, 0.793_617_8, -0.004_072_047],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904_037, 0.782_771_77, -0.808_675_77],
];
const LAB_TO_ROOTS: [[f32; 3]; 3] = [
    [1.0, 0.396_337_78, 0.215_803_76],
    [1.0, -0.105_561_346, -0.063_854_17],
    [1.0, -0.089_484_18, -1.291_485_5],
];
const CONES_TO_LIGHT: [[f32; 3]; 3] = [
    [4.076_741_7, -3.307_711_6, 0.230_969_94],
    [-1.268_438, 2.609_757_4, -0.341_319_38],
    [-0.004_196_086_4, -0.703_418_6, 1.707_614_7],
];

#[inline(always)]
fn convert<L: Lanes>(l: L, from: ColorSpace, to: ColorSpace, color: [L::F; 4]) -> [L::F; 4] {
    let [x, y, z, alpha] = array(
        color[0],
        #[inline(always)]
        |axis| if_positive(l, l.abs(color[axis]), bounded(l, color[axis])),
    );
    if from == to {
        return [x, y, z, alpha];
    }
    let straight = if from.is_premultiplied() {
        let divisor = l.select(l.lt(l.splat(0.0), l.abs(alpha)), alpha, l.splat(1.0));
        [bounded(l, x / divisor), bounded(l, y / divisor), bounded(l, z / divisor)]
    } else {
        [x, y, z]
    };
    let [x, y, z] = change_axes(l, from.axes(), to.axes(), straight);
    if to.is_premultiplied() { [x * alpha, y * alpha, z * alpha, alpha] } else { [x, y, z, alpha] }
}

#[inline(always)]
fn bounded<L: Lanes>(l: L, coordinate: L::F) -> L::F {
    clamp(l, coordinate, l.splat(-MAX_COLOR), l.splat(MAX_COLOR))
}

#[inline(always)]
fn change_axes<L: Lanes>(l: L, from: Axes, to: Axes, [x, y, z]: [L::F; 3]) -> [L::F; 3] {
    macro_rules! mirrored {
        ($color:expr, |$size:ident| $result:expr) => {{
            let color: [L::F; 3] = $color;
            array(
                x,
                #[inline(always)]
                |axis| {
                    let ($size, zero) = (l.abs(color[axis]), l.splat(0.0));
                    let result = $result;
                    l.select(l.lt(color[axis], zero), zero - result, result)
                },
            )
        }};
    }
    let light = match from {
        _ if from == to => return [x, y, z],
        Axes::Linear => [x, y, z],
        Axes::Srgb => mirrored!([x, y, z], |size| {
            let curved = power(l, (size + 0.055) / l.splat(1.055), 2.4);
            l.select(l.lt(l.splat(0.04045), size), curved, size * (1.0 / 12.92))
        }),
        Axes::Oklab => {
            let [a, b, c] = multiply::<L>(LAB_TO_ROOTS, [x, y, z]);
            from_grey::<L>(CONES_TO_LIGHT, [1.0; 3], [a * a * a, b * b * b, c * c * c])
        }
    };
    match to {
        Axes::Linear => light,
        Axes::Srgb => mirrored!(light, |size| {
            let curved = (power(l, size, 1.0 / 2.4) - 1.0) * 1.055 + 1.0;
            l.select(l.lt(l.splat(0.003_130_8), size), curved, size * 12.92)
        }),
        Axes::Oklab => {
            let cones = from_grey::<L>(LIGHT_TO_CONES, [1.0; 3], light);
            let roots = mirrored!(cones, |size| power(l, size, 1.0 / 3.0));
            from_grey::<L>(ROOTS_TO_LAB, [1.0, 0.0, 0.0], roots)
        }
    }
}

#[inline(always)]
fn power<L: Lanes>(l: L, x: L::F, exponent: f32) -> L::F {
    let doublings = log2(l, x, one_minus(l, x)) * exponent;
    if_positive(l, x, exp2(l, l.max(doublings, l.splat(-100.0))))
}

#[inline(always)]
fn multiply<L: Lanes>(matrix: [[f32; 3]; 3], [x, y, z]: [L::F; 3]) -> [L::F; 3] {
    array(
        x,
        #[inline(always)]
        |row| x * matrix[row][0] + y * matrix[row][1] + z * matrix[row][2],
    )
}

/// [`multiply`] for a matrix whose rows add up to `sums`, in a form that is exact for greys.
#[inline(always)]
fn from_grey<L: Lanes>(matrix: [[f32; 3]; 3], sums: [f32; 3], [x, y, z]: [L::F; 3]) -> [L::F; 3] {
    array(
        x,
        #[inline(always)]
        |row| y * sums[row] + ((x - y) * matrix[row][0] + (z - y) * matrix[row][2]),
    )
}
