//! Tangents of keyframe curves that wrap round the seam, or have weights.

use tweenswarm::Extrapolation::{Cycle, CycleWithOffset, Oscillate};
use tweenswarm::{Curve, CurveBuilder, Ease, Error, Keyframe, Repeat, Tween, reference};

use crate::{assert_near, value_after};

fn through(points: &[(f64, f32)]) -> CurveBuilder {
    Curve::through(&points.iter().map(|&(t, y)| Keyframe::cubic(t, y)).collect::<Vec<_>>())
}

fn sway() -> CurveBuilder {
    through(&[(0.0, 0.0), (1.0, 10.0), (2.0, 0.0), (3.0, -10.0), (4.0, 0.0)])
}

#[test]
fn wrapped_tangents_cross_the_seam_without_stopping() {
    let cycling = sway().before(Cycle).after(Cycle);
    assert_eq!(cycling.build().unwrap().slope(4.0), 0.0);
    let curve = cycling.wrap_tangents().build().unwrap();
    for time in [-4.0, -1e-9, 0.0, 4.0 - 1e-9, 4.0, 4.0 + 1e-9, 400.0] {
        assert_near(curve.slope(time), 10.0, 1e-5);
    }
    // The Hermite midpoint is the mean plus an eighth of the width times the tangents' difference.
    let laps = Tween::track(&sway().wrap_tangents().build().unwrap()).endless(Repeat::Restart);
    assert_eq!([3.5, 4.5].map(|time| value_after(laps.clone(), time)), [-6.25, 6.25]);
}

#[test]
fn the_seam_has_the_tangent_that_an_inner_key_would() {
    let slopes = |curve: CurveBuilder| {
        let curve = curve.wrap_tangents().build().unwrap();
        [*curve.span().start(), *curve.span().end()].map(|time| curve.slope(time))
    };
    // It rises 4 in the last 3 seconds, and 2 in the first second of the next cycle.
    assert_eq!(
        slopes(through(&[(0.0, 0.0), (1.0, 2.0), (4.0, 6.0)]).after(CycleWithOffset)),
        [1.5; 2]
    );
    assert_eq!(slopes(through(&[(0.0, 0.0), (1.0, 0.25), (2.0, 50.0)])), [0.75; 2]);
    assert_eq!(slopes(through(&[(0.0, 5.0), (1.0, 0.0), (2.0, 5.0)])), [0.0; 2]);
    assert_eq!(slopes(through(&[(0.0, 0.0), (2.0, 8.0)])), [4.0; 2]);
    assert_eq!(slopes(through(&[(1.0, 8.0)])), [0.0; 2]);
    assert_eq!(slopes(sway().before(Cycle).after(Oscillate)), [10.0, 0.0]);
    let given = [Keyframe::cubic(0.0, 0.0).tangents(2.0, 3.0), Keyframe::cubic(1.0, 0.0)];
    assert_eq!(slopes(Curve::through(&given)), [3.0, 2.0]);
}

/// From (1, 10) to (3, 20), with handles that end at (2.5, 16) and (2.75, 21).
fn lopsided() -> [Keyframe; 2] {
    [
        Keyframe::cubic(1.0, 10.0).tangents(0.0, 4.0).weights(None, 0.75),
        Keyframe::cubic(3.0, 20.0).tangents(-4.0, 0.0).weights(0.125, None),
    ]
}

#[test]
fn a_weighted_segment_is_the_bezier_curve_of_its_handles() {
    let curve = Curve::through(&lopsided()).build().unwrap();
    for u in (0..=64).map(|i| f64::from(i) / 64.0) {
        let v = 1.0 - u;
        let at =
            |[a, b, c, d]: [f64; 4]| v * v * (v * a + 3.0 * u * b) + u * u * (3.0 * v * c + u * d);
        let (time, value) = (at([1.0, 2.5, 2.75, 3.0]), at([10.0, 16.0, 21.0, 20.0]));
        assert_near(curve.sample(time), value, 1e-6);
        assert_near(value_after(Tween::track(&curve).hold(), time - 1.0), value, 4e-5);
    }
    // Half-way, a Bézier curve heads along `d + c - b - a`.
    assert_eq!([1.0, 2.468_75, 3.0].map(|time| curve.slope(time)), [4.0, 15.0 / 2.25, -4.0]);
}

#[test]
fn handle_lengths_are_measured_along_the_tangent() {
    // A handle of length 5 at a slope of 3/4 covers 4 seconds, and one of 2.5 at 4/3 covers 1.5.
    let [first, last] = [
        Keyframe::cubic(0.0, 0.0).tangents(0.0, 0.75),
        Keyframe::cubic(8.0, 1.0).tangents(4.0 / 3.0, 0.0),
    ];
    for (length, share) in [(Some(2.5), Some(0.1875)), (None, None)] {
        let unreal = [first.handle_lengths(None, 5.0), last.handle_lengths(length, 99.0)];
        let unity = [first.weights(None, 0.5), last.weights(share, None)];
        let [unreal, unity] = [unreal, unity].map(|keys| Curve::through(&keys).build().unwrap());
        (0..=8)
            .map(f64::from)
            .for_each(|t| assert_near(unreal.sample(t), unity.sample(t).into(), 3e-7));
    }
}

#[test]
fn a_weight_of_a_third_changes_nothing() {
    let keys = lopsided();
    let [plain, thirds] = [None, Some(0.333_333_34)]
        .map(|weight| Curve::through(&keys.map(|key| key.weights(weight, weight))).build());
    assert_eq!(plain, thirds);
    assert_eq!(plain.unwrap().sample(2.0), 17.0);
}

#[test]
fn a_weighted_segment_repeats_in_every_mode() {
    let expected = [
        (Cycle, 4.468_75, 17.625),
        (CycleWithOffset, -1.531_25, -2.375),
        (Oscillate, 3.531_25, 17.625),
    ];
    for (mode, time, value) in expected {
        let curve = Curve::through(&lopsided()).before(mode).after(mode).span(-4.0, 6.0);
        let curve = curve.build().unwrap();
        assert_near(curve.sample(time), value, 1e-6);
        assert_near(curve.slope(time), if mode == Oscillate { -15.0 } else { 15.0 } / 2.25, 1e-6);
        assert_near(value_after(Tween::track(&curve), time + 4.0), value, 4e-5);
    }
}

#[test]
fn weights_of_0_and_1_give_the_curves_of_css_and_finite_slopes() {
    for (early, late) in [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0), (1.0, 0.0)] {
        let keys = [
            Keyframe::cubic(0.0, 0.0).weights(None, early),
            Keyframe::cubic(1.0, 1.0).weights(late, None),
        ];
        let curve = Curve::through(&keys).build().unwrap();
        let (ease, css) = (
            Ease::curve(&curve).unwrap(),
            Ease::cubic_bezier(early, 0.0, 1.0 - late, 1.0).unwrap(),
        );
        for t in (0..=999_u16).map(|i| f32::from(i) / 999.0) {
            let slope = f64::from(curve.slope(t)).min(1e3);
            assert_near(ease.sample(t), reference::ease(&css, t.into()), 2e-6 + 2.4e-7 * slope);
        }
        assert_eq!([0.0, 1.0].map(|t| ease.sample(t)), [0.0, 1.0]);
        assert!([0.0, 0.5, 1.0].iter().all(|&t| (0.0..f32::INFINITY).contains(&curve.slope(t))));
        if early + late == 0.0 {
            assert_eq!([0.0, 1.0].map(|t| curve.slope(t)), [1.0; 2]);
        }
    }
}

#[test]
fn a_bad_weight_is_named() {
    let [first, last] = [Keyframe::cubic(0.0, 0.0), Keyframe::cubic(2.0, 1.0)];
    for (bad, message) in [
        (last.weights(1.5, None), "key 1: a weight is 1.5, but must be from 0 to 1"),
        (last.weights(None, f32::NAN), "key 1: a weight is NaN"),
        (last.handle_lengths(-1.0, None), "key 1: a handle's length is -1"),
        (last.handle_lengths(2.5, None), "key 1: the length of a handle within its segment is 2.5"),
    ] {
        let error = Curve::through(&[first, bad]).build().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(Curve::through(&[first, last.handle_lengths(2.0, None)]).build().is_ok());
    let endless = Curve::through(&lopsided()).after(Cycle).span(0.0, 4e5).build();
    assert!(matches!(endless, Err(Error::OutOfRange { what, .. }) if what.contains("weighted")));
}
