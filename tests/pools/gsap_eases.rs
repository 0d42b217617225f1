//! GSAP's names, against GSAP's values.

use tweenswarm::{Ease, Error};

use crate::assert_near;

const TIMES: [f32; 5] = [0.0625, 0.1875, 0.4375, 0.6875, 0.9375];

/// What `gsap.parseEase` of GSAP 3.15.1 gives at [`TIMES`], for each name without any `gsap.`.
const VALUES: &[(&str, [f64; 5])] = &[
    ("none", [0.0625, 0.1875, 0.4375, 0.6875, 0.9375]),
    ("power1", [0.1210938, 0.3398438, 0.6835938, 0.9023438, 0.9960938]),
    ("power2.out", [0.1760254, 0.463623, 0.8220215, 0.9694824, 0.9997559]),
    ("power3.inOut", [0.0001221, 0.0098877, 0.2930908, 0.9237061, 0.9998779]),
    ("power4.in", [0.000001, 0.0002317, 0.0160284, 0.1535902, 0.7241964]),
    ("strong.out", [0.2758036, 0.6459074, 0.9436865, 0.9970198, 0.999999]),
    ("sine.inOut", [0.0096074, 0.0842652, 0.4024548, 0.7777851, 0.9903926]),
    ("circ.in", [0.001955, 0.0177354, 0.1007816, 0.2738156, 0.6520147]),
    ("bounce", [0.029541, 0.2658691, 0.8381348, 0.9025879, 0.9865723]),
    ("back", [0.269496, 0.6742434, 1.0575673, 1.0837242, 1.0059872]),
    ("back.out(1.7)", [0.2694092, 0.6740479, 1.0573486, 1.0836182, 1.0059814]),
    ("back.in(4)", [-0.0144043, -0.107666, -0.3469238, -0.2658691, 0.604248]),
    ("back.inOut(1.7)", [-0.0106445, -0.0483398, 0.2536133, 1.0024414, 1.0106445]),
    ("back(3)", [0.3408203, 0.8349609, 1.2373047, 1.1708984, 1.0107422]),
    ("gsap.back.inOut", [-0.0106553, -0.0484093, 0.2535377, 1.0025571, 1.0106553]),
    ("elastic", [0.8321766, 1.1927764, 1.0465519, 1.002205, 0.9989351]),
    ("gsap.elastic.out", [0.8321766, 1.1927764, 1.0465519, 1.002205, 0.9989351]),
    ("gsap.elastic.inOut", [0.0010913, -0.0050325, -0.036505, 0.9814186, 0.9989087]),
    ("elastic.out(1, 0.3)", [0.8321766, 1.1927764, 1.0465519, 1.002205, 0.9989351]),
    ("elastic.in(1, 0.5)", [0.0010649, -0.0025329, 0.0143282, -0.0810525, 0.458502]),
    ("elastic.out(0.5, 0.3)", [0.485574, 1.1043298, 1.0062906, 0.9948136, 1.0013914]),
    ("elastic.out(1.75, 0.4)", [1.4140401, 1.3437723, 0.998381, 0.9896619, 1.0026351]),
    ("elastic.in(2.5)", [-0.0013752, 0.0070007, 0.0471582, 0.0427435, -1.2672684]),
    ("elastic.inOut(1.2)", [0.0013548, -0.0078336, -0.1738334, 0.9600703, 0.9986452]),
    ("elastic.inOut(2, 0.75)", [-0.0011613, 0.013139, -0.2102241, 1.0371627, 1.0011613]),
    ("expo", [0.3496731, 0.7245468, 0.9590324, 0.9966973, 0.9999058]),
    ("gsap.expo.in", [0.0000942, 0.0007069, 0.0128096, 0.1118029, 0.6503269]),
    ("gsap.expo.inOut", [0.0001468, 0.0033326, 0.2119958, 0.9655974, 0.9998532]),
    ("gsap.steps(5)", [0.0, 0.2, 0.4, 0.8, 1.0]),
    ("steps(5, true)", [0.2, 0.2, 0.6, 0.8, 1.0]),
    ("slow", [0.3260528, 0.40625, 0.48125, 0.55625, 0.6667104]),
    ("slow(0.5, 2)", [0.6408691, 0.8093262, 0.5625, 0.3125, 0.3393555]),
    ("slow(0.3, 0.7, true)", [0.3252551, 0.7844388, 1.0, 0.9885204, 0.3252551]),
    ("expoScale(0.5, 7)", [0.0137941, 0.0492468, 0.1671319, 0.3951613, 0.836247]),
    ("expoScale(10, 2.5, power2.inOut)", [0.0018038, 0.0478569, 0.495279, 0.9385376, 0.9995484]),
];

#[test]
fn each_name_gives_the_values_that_gsap_does() {
    for (name, values) in VALUES {
        let ease: Ease = name.parse().unwrap();
        println!("{name}");
        for (t, &value) in TIMES.into_iter().zip(values) {
            assert_near(ease.sample(t), value, 5e-6 * value.abs().max(1.0));
        }
        let end = if name.starts_with("slow") && name.contains("true") { 0.0 } else { 1.0 };
        assert_eq!([ease.sample(-1.0), ease.sample(1.0)], [0.0, end]);
        assert_eq!(ease.to_string().parse(), Ok(ease));
    }
}

#[test]
fn the_spellings_of_gsap_2_are_the_same_eases() {
    for (old, new) in [
        ("Power2.easeOut", "cubic-out"),
        ("Power0.easeNone", "linear"),
        ("Linear.easeNone", "linear"),
        ("power0.inOut", "linear"),
        ("Strong.easeInOut", "quint-in-out"),
        ("Back.easeOut.config(1.7)", "back.out(1.7)"),
        ("Elastic.easeOut.config( 1.5, 0.4)", "elastic.out(1.5, 0.4)"),
        ("Elastic.easeOut.config(2)", "elastic.out(2, 0.3)"),
        ("SteppedEase.config(12)", "steps(13, jump-none)"),
        ("SlowMo.ease.config(0.7, 0.7, false)", "slow"),
        ("ExpoScaleEase.config(1, 2, Power1.easeIn)", "expoScale(1, 2, 'power1.in')"),
    ] {
        assert_eq!(old.parse::<Ease>(), Ok(new.parse().unwrap()), "{old}");
    }
}

#[test]
fn the_extremes_of_each_argument_are_followed_or_refused() {
    for text in [
        "elastic.inOut(100, 0.01)",
        "elastic.outIn(1.0001, 1000)",
        "elastic.out(0.001, 0.3)",
        "back.inOut(1525)",
        "slow(1, 100, true)",
        "slow(1e-30, -100)",
        "slow(0.9999999)",
        "expoScale(1e-6, 1e6)",
        "expoScale(1e6, 1e-6, circ.inOut)",
        "expoScale(2, 2, expo)",
        "expoScale(1, 2, gsap.expo.out)",
    ] {
        let ease: Ease = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!((0..=1000_u16).all(|i| ease.sample(f32::from(i) / 1000.0).abs() <= 1e3), "{text}");
        assert_eq!(ease.to_string().parse(), Ok(ease));
    }
    for (text, named) in [
        ("elastic.out(0, 0.3)", "the amplitude"),
        ("elastic.out(NaN)", "the amplitude"),
        ("elastic.out(2, -1)", "the period"),
        ("back.out(-1)", "the overshoot"),
        ("slow(2)", "the ratio"),
        ("slow(0.5, inf)", "the power"),
        ("expoScale(0, 1)", "a scale"),
    ] {
        let error = text.parse::<Ease>().unwrap_err();
        assert!(matches!(error, Error::OutOfRange { what, .. } if what == named), "{error}");
    }
}
