//! Eases from text.

use tweenswarm::{Ease, EaseMode, Error, Jump};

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
        ("back.out(1.7)", "back.out(1.7)"),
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
