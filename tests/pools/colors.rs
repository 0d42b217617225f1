//! Colour conversions.

use fastrand::Rng;
use tweenswarm::ColorSpace::{
    Linear, Oklab, PremultipliedLinear, PremultipliedOklab, PremultipliedSrgb, Srgb,
};
use tweenswarm::{Tween, Vec4};

use crate::{assert_near, value_after};

#[test]
fn the_primaries_have_the_oklab_coordinates_that_css_gives_them() {
    let expected = [
        [0.627_955, 0.224_863, 0.125_846],
        [0.866_44, -0.233_888, 0.179_498],
        [0.452_014, -0.032_457, -0.311_528],
    ];
    for (primary, [l, a, b]) in [Vec4::X, Vec4::Y, Vec4::Z].into_iter().zip(expected) {
        let got = Srgb.convert(primary.with_w(0.3), Oklab);
        assert!(got.abs_diff_eq(Vec4::new(l, a, b, 0.3), 2e-6), "{got}");
    }
}

#[test]
fn every_byte_decodes_by_the_srgb_formula_and_comes_back() {
    for encoded in (0..=255_u8).map(|byte| f32::from(byte) / 255.0) {
        let wide = f64::from(encoded);
        let light = if wide <= 0.04045 { wide / 12.92 } else { ((wide + 0.055) / 1.055).powf(2.4) };
        assert_near(Srgb.convert([encoded; 4], Linear).x, light, 2e-6 * light);
        let grey = Srgb.convert([encoded; 4], Oklab);
        assert_near(grey.x, light.cbrt(), 1e-6);
        assert_eq!((grey.y, grey.z, grey.w), (0.0, 0.0, encoded));
        assert_near(Oklab.convert(grey, Srgb).z, wide, 1e-6);
    }
    for end in [Vec4::ZERO, Vec4::ONE] {
        assert_eq!(Oklab.convert(Srgb.convert(end, Oklab), Srgb), end);
    }
}

#[test]
fn colours_outside_the_gamut_come_back_too() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let light = Vec4::from_array([(); 4].map(|()| rng.f32() * 5.0 - 1.0));
        for space in [Srgb, Oklab] {
            assert!(
                space.convert(Linear.convert(light, space), Linear).abs_diff_eq(light, 2e-5),
                "{light}"
            );
        }
    }
}

#[test]
fn lanes_give_the_same_bits_and_never_a_nan() {
    let mut rng = Rng::with_seed(2);
    let odd = [f32::NAN, f32::INFINITY, -1e38, 1e-44, -0.0, 0.5, 0.02, 1.0, 7.0];
    let colors: Vec<[f32; 4]> =
        (0..1003).map(|_| [(); 4].map(|()| rng.choice(odd).unwrap() * rng.f32())).collect();
    let spaces = [Srgb, Linear, Oklab, PremultipliedSrgb, PremultipliedLinear, PremultipliedOklab];
    for (from, to) in spaces.into_iter().flat_map(|from| spaces.map(|to| (from, to))) {
        let mut all = colors.clone();
        from.convert_batch(&mut all, to);
        for (&color, got) in colors.iter().zip(all) {
            assert_eq!(from.convert(color, to).to_array().map(f32::to_bits), got.map(f32::to_bits));
            assert!(Vec4::from_array(got).is_finite());
        }
    }
}

#[test]
fn a_premultiplied_fade_to_transparent_black_keeps_its_colour() {
    for space in [PremultipliedSrgb, PremultipliedLinear, PremultipliedOklab] {
        for color in [Vec4::ONE, Vec4::new(1.0, 0.5, 0.25, 1.0)] {
            let fade = Tween::line(Srgb.convert(color, space), Srgb.convert(Vec4::ZERO, space));
            for time in [0.5, 0.9999] {
                let got = space.convert(value_after(fade.clone(), time), Srgb);
                assert!(got.abs_diff_eq(color.with_w(1.0 - time as f32), 3e-6), "{space:?}: {got}");
            }
        }
    }
}

#[test]
fn premultiplied_colours_count_for_as_much_as_they_are_opaque() {
    let [red, blue] = [[1.0, 0.0, 0.0, 0.75], [0.0, 0.0, 1.0, 0.25]];
    let [red, blue] = [red, blue].map(|color| Srgb.convert(color, PremultipliedSrgb));
    assert_eq!(red, Vec4::new(0.75, 0.0, 0.0, 0.75));
    let middle = value_after(Tween::line(red, blue), 0.5);
    assert_eq!(PremultipliedSrgb.convert(middle, Srgb), Vec4::new(0.75, 0.0, 0.25, 0.5));
    // Alpha comes off before the curve of sRGB does, and goes on again after.
    let light = ((0.75_f64 + 0.055) / 1.055).powf(2.4);
    assert_near(PremultipliedSrgb.convert(middle, PremultipliedLinear).x, light * 0.5, 1e-6);
    for unseen in [Vec4::ZERO, Vec4::X] {
        assert_eq!(PremultipliedLinear.convert(unseen, Linear), unseen);
    }
}
