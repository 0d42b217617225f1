//! Eases from text, and as text.

use proptest::prelude::*;
use tweenswarm::{Curve, Ease, EaseMode, Error, Jump, Keyframe};

#[track_caller]
fn assert_spellings(expected: &Ease, spellings: &[&str]) {
    for spelling in spellings {
        assert_eq!(spelling.parse().as_ref(), Ok(expected), "{spelling:?}");
    }
}

#[test]
fn each_librarys_spelling_gives_the_same_ease() {
    let back_out =
        ["backOut", "easeOutBack", "Back.Out", "back-out", "BACK_OUT", "OutBack", "ease-out-back"];
    assert_spellings(&Ease::BACK_OUT, &back_out);
    assert_spellings(
        &Ease::BACK_OUT,
        &["Back.easeOut", "easeBackOut", "TWEEN.Easing.Back.Out", "Ease::BACK_OUT"],
    );
    assert_spellings(
        &Ease::QUAD_IN_OUT,
        &["quadInOut", "Quadratic.InOut", "easeInOutQuad", "cc.easing.quadInOut"],
    );
    assert_spellings(&Ease::SINE_OUT_IN, &["sineOutIn", "Sinusoidal.OutIn", "sine out in"]);
    assert_spellings(&Ease::LINEAR, &["linear", "Linear.None", "easeLinear"]);
    assert_spellings(
        &Ease::power(EaseMode::Out, 2.5).unwrap(),
        &["TWEEN.Easing.generatePow(2.5).Out"],
    );
    assert_spellings(
        &Ease::cubic_bezier(0.42, 0.0, 1.0, 1.0).unwrap(),
        &["ease-in", "easeIn", "ease.in"],
    );
    assert_spellings(&Ease::cubic_bezier(0.25, 0.1, 0.25, 1.0).unwrap(), &["ease"]);
    assert_spellings(&Ease::cubic_bezier(0.0, 0.0, 0.58, 1.0).unwrap(), &["ease-out"]);
    assert_spellings(&Ease::cubic_bezier(0.42, 0.0, 0.58, 1.0).unwrap(), &["ease-in-out"]);
    assert_spellings(
        &Ease::steps(1, Jump::Start).unwrap(),
        &["step-start", "steps(1, start)", "steps(1,jump-start)"],
    );
    assert_spellings(&Ease::steps(4, Jump::End).unwrap(), &["steps(4)", "STEPS( 4 , END )"]);
}

#[test]
fn elastic_has_the_period_of_the_library_that_spells_it_so() {
    let cocos = Ease::elastic(EaseMode::Out, 0.4).unwrap();
    assert_spellings(
        &cocos,
        &["elasticOut", "Elastic.Out", "TWEEN.Easing.Elastic.Out", " 'elasticOut'\r\n"],
    );
    assert_spellings(
        &cocos,
        &["Elastic. Out", "TWEEN . Easing.Elastic .Out", "Elastic\u{200b}.Out"],
    );
    assert_spellings(&Ease::ELASTIC_OUT, &["elastic out", "tweenswarm::Ease::ELASTIC_OUT"]);
    assert_spellings(
        &Ease::ELASTIC_OUT,
        &["easeOutElastic", "elastic-out", "ELASTIC_OUT", "Elastic.easeOut"],
    );
    assert_eq!(Ease::elastic(EaseMode::Out, 0.3), Ok(Ease::ELASTIC_OUT));
}

#[test]
fn pasted_and_saved_text_reads_as_clean_text() {
    let spellings = [
        "cubic-bezier(.4, -0.5, .2, 1)",
        "\u{feff}cubic-bezier(0.4,-.5,0.2,1.0)\r\n",
        "  \"Cubic-Bezier (\t.4 ,\u{a0}\u{2212}0.5,\n2e-1, +1 )\";",
        "“cubic\u{2013}bezier(.4, \u{2013}.5, .2, 1)”",
        "cubicBezier(.4,-.5,.2,1)\u{200b}",
    ];
    assert_spellings(&Ease::cubic_bezier(0.4, -0.5, 0.2, 1.0).unwrap(), &spellings);
}

#[test]
fn an_error_names_what_was_not_understood() {
    let cases = [
        ("", ""),
        ("wobble", "wobble"),
        ("backOutt", "backOutt"),
        ("quad", "quad"),
        ("spring(1, 2)", "spring(1, 2)"),
        ("back.out(far)", "far"),
        ("cubic-bezier(.4, zero, .2, 1)", "zero"),
        ("cubic-bezier(0,4, 0, 0,2, 1)", "0,4, 0, 0,2, 1"),
        ("cubic-bezier(.4, 0, .2, 1", "cubic-bezier(.4, 0, .2, 1"),
        ("steps(4) 2s", " 2s"),
        ("steps(2.5)", "2.5"),
        ("steps(4, middle)", "middle"),
        ("generatePow(2).Up", ".Up"),
    ];
    for (text, part) in cases {
        let error = text.parse::<Ease>().unwrap_err();
        assert!(matches!(&error, Error::Parse { found, .. } if found == part), "{text}: {error}");
    }
    for out_of_range in
        ["cubic-bezier(2, 0, 0, 1)", "cubic-bezier(0, NaN, 0, 1)", "steps(-1)", "steps(1e30)"]
    {
        assert!(
            matches!(out_of_range.parse::<Ease>(), Err(Error::OutOfRange { .. })),
            "{out_of_range}"
        );
    }
    assert!("é".repeat(1 << 20).parse::<Ease>().unwrap_err().to_string().len() < 300);
}

#[test]
fn a_call_with_the_wrong_arguments_says_which_it_takes() {
    for (text, advice) in [
        ("generatePow(2, 3).In", "one exponent"),
        ("steps(2, start, end)", "at most one jump position"),
        ("steps", "numbers in parentheses"),
        ("cubic-bezier", "numbers in parentheses"),
    ] {
        let message = text.parse::<Ease>().unwrap_err().to_string();
        assert!(message.contains(advice), "{message}");
    }
    assert_spellings(&Ease::steps(1, Jump::End).unwrap(), &["step-end"]);
}

#[test]
fn a_name_may_have_256_bytes_and_no_more() {
    let padded = |width: usize| format!("{:width$}", "linear").parse::<Ease>();
    assert_eq!(padded(256), Ok(Ease::LINEAR));
    assert!(padded(257).is_err() && padded(999).is_err());
}

#[test]
fn a_librarys_prefix_is_passed_over() {
    assert_spellings(
        &Ease::BACK_OUT,
        &[
            "DG.Tweening.Ease.OutBack",
            "Curves.easeOutBack",
            "d3.easeBackOut",
            "LeanTweenType.easeOutBack",
            "Phaser.Math.Easing.Back.Out",
            "bevy::math::curve::EaseFunction::BackOut",
            "cc.easeBackOut()",
            "$.easing.easeOutBack",
            "ease: \"gsap.back.out\",",
        ],
    );
    assert_spellings(&Ease::CUBIC_OUT, &["d3.easeCubicOut", "d3.easePolyOut", "power2.out"]);
    assert_spellings(&Ease::LINEAR, &["none", "DG.Tweening.Ease.Linear", "Curves.linear"]);
    assert_spellings(&"ease-in".parse().unwrap(), &["Curves.easeIn", "Ease.In", "cc.ease.in"]);
    assert_spellings(&Ease::ELASTIC_OUT, &["DG.Tweening.Ease.OutElastic", "d3.easeElastic"]);
    assert_spellings(&Ease::SINE_IN_OUT, &["d3.easeSin", "d3.easeSinInOut"]);
    assert_spellings(&Ease::CIRC_IN, &["d3.easeCircleIn"]);
    assert_spellings(&Ease::EXPO_OUT, &["d3.easeExpOut"]);
}

#[test]
fn an_ambiguous_spelling_has_one_meaning_and_a_prefix_gives_the_other() {
    let elastic = |mode, period| Ease::elastic(mode, period).unwrap();
    assert_spellings(&elastic(EaseMode::Out, 0.4), &["elastic.out", "Curves.elasticOut"]);
    assert_spellings(&Ease::ELASTIC_OUT, &["gsap.elastic.out", "elastic.out(1, 0.3)"]);
    assert_spellings(&elastic(EaseMode::InOut, 0.3), &["d3.easeElasticInOut"]);
    assert_spellings(&Ease::BACK_IN_OUT, &["back.inOut"]);
    assert_spellings(&"back.inOut(1.70158)".parse().unwrap(), &["gsap.back.inOut", "d3.easeBack"]);
    assert_spellings(&Ease::EXPO_OUT, &["expo.out"]);
    assert_spellings(&Ease::steps(5, Jump::None).unwrap(), &["gsap.steps(4)"]);
}

#[test]
fn an_error_names_the_real_cause() {
    for (text, cause) in [
        ("Ease.Quad", "in, out, in-out or out-in"),
        ("quad-sideways", "in, out, in-out or out-in"),
        ("Easing.back(2)", "in, out, in-out or out-in"),
        ("DOTween OutBack", "a dot or :: after any prefix"),
        ("MY_OUT_BACK", "a dot or :: after any prefix"),
        ("backOut 2s", "with nothing after it"),
        ("ease-in 2s", "with nothing after it"),
        ("linear 2s", "with nothing after it"),
        ("Qaud.easeIn", "a family before the mode"),
        ("Animation.easeInOut", "without this unknown prefix"),
        ("quadIn.backOut", "with nothing after it"),
        ("d3.easeBackOut.overshoot(1.7)", "with nothing after it"),
        ("power5.out", "power0 to power4"),
        ("Curves.fastOutSlowIn", "an ease such as"),
        ("DG.Tweening.Ease.InFlash", "an ease such as"),
        ("background", "an ease such as"),
        ("power2.out(3)", "parentheses only after"),
        ("cubic-bezeir(0, 0, 1, 1)", "parentheses only after"),
        ("back.out(1,7)", "one overshoot, with a point"),
        ("cc.easeElasticOut(0.3)", "an amplitude and a period"),
        ("var(--pop)", "var() is not looked up"),
        ("rough({points: 20})", "GSAP's rough"),
        ("slow(0.7, 0.7, maybe)", "true or false"),
    ] {
        let message = text.parse::<Ease>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn an_ease_prints_its_plainest_name() {
    for text in [
        "linear",
        "smootherstep",
        "quad-in-out",
        "elastic-out",
        "ease-in",
        "cubic-bezier(0.4, -1e-30, 0.2, 1)",
        "steps(1000000)",
        "steps(3, jump-both)",
        "back.inOut(1.7)",
        "elastic.out(1, 0.4)",
        "elastic.in(1.5, 0.4)",
        "generatePow(2.5).OutIn",
        "gsap.expo.out",
        "linear(0, 1.2 40%, 1)",
    ] {
        assert_eq!(text.parse::<Ease>().unwrap().to_string(), text);
    }
    for ease in crate::eases::builtin() {
        assert_eq!(ease.to_string().parse(), Ok(ease));
    }
}

#[test]
fn an_ease_with_no_name_prints_what_it_is_and_does_not_parse() {
    let curve = Curve::through(&[Keyframe::cubic(0.0, 1.0)]).build().unwrap();
    for (ease, text) in [
        (Ease::spring(0.5, 0.3), "<spring>"),
        (Ease::curve(&curve), "<curve>"),
        (Ease::from_fn(|t| t), "<function>"),
    ] {
        assert_eq!(ease.unwrap().to_string(), text);
        assert!(text.parse::<Ease>().is_err());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_ease_with_a_name_parses_back_from_what_it_prints(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mode = rng.choice([EaseMode::In, EaseMode::Out, EaseMode::InOut, EaseMode::OutIn]).unwrap();
        let jump = rng.choice([Jump::Start, Jump::End, Jump::None, Jump::Both]).unwrap();
        let count = rng.u32(2..=1_000_000);
        // Any bits at all, so that tiny numbers are as likely as large ones.
        let mut number = |least: f32, most: f32| match rng.u8(..8) {
            0 => least,
            1 => most,
            2..5 => least + (most - least) * rng.f32(),
            _ => f32::from_bits(rng.u32(least.to_bits()..=most.to_bits())),
        };
        for ease in [
            Ease::back(mode, number(0.0, 1e3)),
            Ease::elastic(mode, number(0.01, 1e3)),
            Ease::power(mode, number(0.01, 1e4)),
            Ease::cubic_bezier(number(0.0, 1.0), -number(0.0, 1e3), number(0.0, 1.0), number(0.0, 1e3)),
            Ease::steps(count, jump),
        ] {
            prop_assert_eq!(ease.as_ref().unwrap().to_string().parse::<Ease>(), ease);
        }
    }
}
