//! The accuracy of eases.

use tweenswarm::{Ease, EaseMode, Jump, reference};

const MODES: [EaseMode; 4] = [EaseMode::In, EaseMode::Out, EaseMode::InOut, EaseMode::OutIn];

/// The named eases, and one of each that takes parameters.
pub fn builtin() -> Vec<Ease> {
    let families =
        ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"];
    let others = [
        "linear",
        "smooth",
        "fade",
        "constant",
        "ease",
        "ease-out",
        "steps(5)",
        "steps(3, jump-both)",
    ];
    let names = families.iter().flat_map(|family| MODES.map(|mode| format!("{family}-{mode:?}")));
    let named = names.chain(others.map(String::from)).map(|name| name.parse().unwrap());
    named.chain(MODES.map(|mode| Ease::power(mode, 2.5).unwrap())).collect()
}

/// An even grid, and points that crowd in on 0, ½ and 1.
fn fractions() -> impl Iterator<Item = f32> {
    let near = (1..200).map(|i| 0.5 * 0.8_f32.powi(i)).flat_map(|d| [d, 0.5 - d, 0.5 + d, 1.0 - d]);
    (0..=20_011).map(|i| i as f32 / 20_011.0).chain(near)
}

/// The largest error, as a share of the function's size where that is above 1.
fn worst_error(ease: &Ease, at: impl Iterator<Item = f32>, truth: impl Fn(f64) -> f64) -> f64 {
    let error = |t: f32| {
        (f64::from(ease.sample(t)) - truth(t.into())).abs() / truth(t.into()).abs().max(1.0)
    };
    at.map(error).inspect(|error| assert!(error.is_finite())).fold(0.0, f64::max)
}

#[test]
fn built_in_eases_are_within_5e_6_of_the_reference() {
    let mut eases = builtin();
    for mode in MODES {
        eases.extend([0.0, 5.0, 10.0].map(|overshoot| Ease::back(mode, overshoot).unwrap()));
        eases.extend([0.01, 0.1, 0.4, 1e3].map(|period| Ease::elastic(mode, period).unwrap()));
        eases.extend(
            [0.01, 0.5, 1.0, 40.0, 1e4].map(|exponent| Ease::power(mode, exponent).unwrap()),
        );
    }
    let mut worst = 0.0_f64;
    for ease in eases {
        // Steps count a time within rounding of an edge as on it.
        let steps = format!("{ease:?}").contains("Steps");
        let clear = |&t: &f32| {
            !steps
                || reference::ease(&ease, t.into()) == reference::ease(&ease, f64::from(t) + 3e-7)
        };
        let error = worst_error(&ease, fractions().filter(clear), |t| reference::ease(&ease, t));
        assert!(error <= 5e-6, "{ease:?} is off by {error}");
        worst = worst.max(error);
    }
    println!("largest error: {worst:.1e}");
}

#[test]
fn css_curves_are_within_1e_4_where_the_slope_is_under_100() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut worst = 0.0_f64;
    for _ in 0..400 {
        let mut number =
            |wide: f32| [0.0, 1.0, rng.f32() * (1.0 + 2.0 * wide) - wide][rng.usize(..5).min(2)];
        let ease = Ease::cubic_bezier(number(0.0), number(3.0), number(0.0), number(3.0)).unwrap();
        let truth = |t| reference::ease(&ease, t);
        let gentle = |&t: &f32| {
            let slope = |d: f64| (truth(f64::from(t) + d) - truth(t.into())) / d;
            slope(1e-9).abs().max(slope(-1e-9).abs()) < 100.0
        };
        let error = worst_error(&ease, fractions().step_by(37).filter(gentle), truth);
        assert!(error <= 1e-4, "{ease:?} is off by {error}");
        assert_eq!([ease.sample(0.0), ease.sample(1.0)], [0.0, 1.0]);
        worst = worst.max(error);
    }
    println!("largest error: {worst:.1e}");
}

#[test]
fn a_custom_ease_is_within_its_tolerance_of_the_function() {
    let functions: [fn(f64) -> f64; 10] = [
        |t| 4.0 * t * (1.0 - t),
        f64::sqrt,
        |t| 1.0 - (1.0 - t * t).sqrt(),
        |t| (t - 0.3).abs(),
        |t| (t * 7.0).floor() / 7.0,
        |t| if t > 0.5 { 1.0 } else { 0.0 },
        |t| (t * 100.0).sin() * (1.0 - t),
        |t| (t * 128.0 * std::f64::consts::PI).sin(),
        |t| 900.0 * t.powi(5),
        |t| reference::ease(&Ease::BOUNCE_IN_OUT, t),
    ];
    for (index, function) in functions.into_iter().enumerate() {
        for tolerance in [1e-2, 1e-5, 1e-6] {
            let ease = Ease::from_fn_within(tolerance, function).unwrap();
            let error = worst_error(&ease, fractions(), function);
            assert!(error <= tolerance, "function {index} is off by {error}, not {tolerance}");
            assert_eq!([0.0, 1.0].map(|t| ease.sample(t)), [0.0, 1.0].map(|t| function(t) as f32));
        }
    }
}

#[test]
fn any_number_can_be_sampled() {
    for ease in builtin().into_iter().chain([Ease::from_fn(|t| 1.0 - t).unwrap()]) {
        assert_eq!(ease.sample(f32::NAN), ease.sample(0.0));
        assert_eq!(ease.sample(f32::INFINITY), ease.sample(1.0));
        assert_eq!(f64::from(ease.sample(f32::NEG_INFINITY)), reference::ease(&ease, -1.0));
    }
    assert_eq!(
        Ease::steps(2, Jump::Start).map(|ease| [-0.1, 0.0].map(|t| ease.sample(t))),
        Ok([0.0, 0.5])
    );
}
