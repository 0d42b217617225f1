//! Keyframe curves: alone, as eases and as tracks.

use fastrand::Rng;
use proptest::prelude::*;
use tweenswarm::Extrapolation::{self, Clamp, Cycle, CycleWithOffset, Linear, Oscillate};
use tweenswarm::{Curve, Ease, Error, Follower, Keyframe, Path, Repeat, Tween, Vec2, reference};

use crate::backends::Backends;
use crate::{assert_near, final_value, percent, pool_of, seeded, step, value_after};

const MODES: [Extrapolation; 5] = [Clamp, Linear, Cycle, CycleWithOffset, Oscillate];

/// Keys a whole number of 1/64 s apart, with values from 0 to 1.
fn keys(rng: &mut Rng, count: usize, kinds: &[fn(f64, f32) -> Keyframe]) -> Vec<Keyframe> {
    let mut time = f64::from(rng.i8(..)) / 64.0;
    let key = |_| {
        time += f64::from(rng.u8(6..20)) / 64.0;
        let key = rng.choice(kinds).unwrap()(time, rng.f32());
        if rng.bool() { key.tangents(rng.f32() * 6.0 - 3.0, rng.f32() * 6.0 - 3.0) } else { key }
    };
    (0..count).map(key).collect()
}

/// Any weights that fit between [`keys`], on neither side, one or both.
fn weighted(rng: &mut Rng, key: Keyframe) -> Keyframe {
    let [arriving, leaving] =
        [(); 2].map(|()| [None, Some(0.0), Some(1.0), Some(rng.f32())][rng.usize(..6).min(3)]);
    if rng.bool() {
        key.weights(arriving, leaving)
    } else {
        key.handle_lengths(arriving.map(|it| it * 0.09), leaving.map(|it| it * 0.09))
    }
}

/// A curve with no jumps.
pub fn smooth_curve(rng: &mut Rng) -> Curve {
    let count = rng.usize(2..12);
    Curve::through(&keys(rng, count, &[Keyframe::cubic, Keyframe::linear])).build().unwrap()
}

/// From (1, 10) straight to (2, 30) and on to (4, 20).
fn peak() -> tweenswarm::CurveBuilder {
    Curve::through(
        &[(1.0, 10.0), (2.0, 30.0), (4.0, 20.0)].map(|(time, value)| Keyframe::linear(time, value)),
    )
}

#[test]
fn the_left_key_says_what_a_segment_is() {
    let keys = [
        Keyframe::constant(0.0, 1.0),
        Keyframe::linear(1.0, 3.0),
        Keyframe::cubic(2.0, 5.0).tangents(99.0, 0.0),
        Keyframe::constant(4.0, 9.0).tangents(4.0, 99.0),
    ];
    let curve = Curve::through(&keys).build().unwrap();
    // The Hermite midpoint is the mean plus an eighth of the width times the tangents' difference.
    assert_eq!(
        [0.999, 1.0, 1.25, 3.0, 4.0].map(|time| curve.sample(time)),
        [1.0, 3.0, 3.5, 6.0, 9.0]
    );
    assert_eq!([0.5, 1.0, 2.0, 4.0, 5.0].map(|time| curve.slope(time)), [0.0, 2.0, 0.0, 4.0, 0.0]);
}

#[test]
fn outside_its_keys_a_curve_does_what_it_was_told() {
    let expected = [
        [10.0, 10.0, 20.0, 20.0, 20.0],
        [-70.0, -10.0, 17.5, 5.0, 2.5],
        [25.0, 25.0, 20.0, 20.0, 20.0],
        [5.0, 15.0, 30.0, 30.0, 40.0],
        [25.0, 30.0, 22.5, 10.0, 20.0],
    ];
    for (mode, expected) in MODES.into_iter().zip(expected) {
        let curve = peak().before(mode).after(mode).build().unwrap();
        assert_eq!([-3.0, 0.0, 4.5, 7.0, 7.5].map(|time| curve.sample(time)), expected, "{mode:?}");
    }
    let thrown = Curve::through(&[Keyframe::cubic(0.0, 1.0).tangents(2.0, 3.0)])
        .before(Linear)
        .after(Linear);
    assert_eq!([-1.0, 1.0].map(|time| thrown.clone().build().unwrap().sample(time)), [-1.0, 4.0]);
}

#[test]
fn automatic_tangents_are_smooth_and_never_overshoot() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let mut time = 0.0;
        let points = [(); 7].map(|()| {
            time += 0.001 + rng.f64().powi(3);
            (time, rng.choice([0.0, 1.0, rng.clone().f32(), 0.999]).unwrap())
        });
        let curve = Curve::through(&points.map(|(time, value)| Keyframe::cubic(time, value)))
            .build()
            .unwrap();
        for pair in points.windows(2) {
            let ([(start, from), (end, to)], mut last) = ([pair[0], pair[1]], pair[0].1);
            for value in (0..=50).map(|i| curve.sample(start + (end - start) * f64::from(i) / 50.0))
            {
                assert!(
                    (last.min(to) - 1e-9..=last.max(to) + 1e-9).contains(&value),
                    "{from} {value} {to}"
                );
                last = value;
            }
            assert_near(curve.slope(end - 1e-12), curve.slope(end).into(), 1e-3);
        }
    }
    let ramp =
        Curve::through(&[(0.0, 0.0), (1.0, 1.0), (3.0, 6.0)].map(|(t, y)| Keyframe::cubic(t, y)));
    assert_eq!(ramp.build().unwrap().slope(1.0), 2.0);
}

#[test]
fn a_bad_key_is_named() {
    let refusal = |bad: Keyframe| {
        let keys =
            [Keyframe::cubic(0.0, 0.0), Keyframe::cubic(1.0, 1.0), bad, Keyframe::cubic(9.0, 1.0)];
        let error = Curve::through(&keys).build().unwrap_err();
        assert!(matches!(error, Error::Item { what: "key", index: 2, .. }), "{error}");
        error.to_string()
    };
    assert!(refusal(Keyframe::cubic(0.5, 0.0)).starts_with("key 2: its time, 0.5, is before"));
    assert!(refusal(Keyframe::cubic(1.0, 0.0)).starts_with("key 2: its time, 1, is within"));
    assert!(refusal(Keyframe::cubic(f32::NAN, 0.0)).contains("the time is NaN"));
    assert!(refusal(Keyframe::linear(2.0, f32::INFINITY)).contains("the value is inf"));
    assert!(
        refusal(Keyframe::cubic(2.0, 0.0).tangents(0.0, f32::NAN)).contains("a tangent is NaN")
    );
    for builder in [
        Curve::through(&[]),
        peak().span(2.0, 1.0),
        peak().span(0.0, f64::NAN),
        peak().after(Cycle).span(0.0, 1e9),
    ] {
        assert!(matches!(builder.build(), Err(Error::OutOfRange { .. })));
    }
}

#[test]
fn any_time_gives_a_finite_value() {
    let keys = [Keyframe::linear(0.0, -1e18), Keyframe::cubic(2e-9, 1e18)];
    for mode in MODES {
        let curve = Curve::through(&keys).before(mode).after(mode).build().unwrap();
        for time in [f64::NAN, f64::INFINITY, f64::MIN, 1e-320, 12345.678] {
            assert!(curve.sample(time).is_finite() && curve.slope(time).is_finite());
        }
    }
}

#[test]
fn a_curve_lasts_its_own_span_unless_told_otherwise() {
    let rise =
        Curve::through(&[Keyframe::linear(-1.0, 0.0), Keyframe::linear(3.0, 1.0)]).build().unwrap();
    let ease = Ease::curve(&rise).unwrap();
    assert_eq!((ease.duration(), rise.span()), (Some(4.0), -1.0..=3.0));
    assert_eq!(value_after(percent().ease(ease.clone()), 1.0), 25.0);
    assert_eq!(value_after(percent().ease(ease.clone()).duration(2.0), 1.0), 50.0);
    assert_eq!(value_after(percent().duration(2.0).ease(ease.clone()), 1.0), 50.0);
    assert_eq!(value_after(percent().ease(ease.clone()).ease(Ease::LINEAR), 0.5), 50.0);
    let path = Path::polyline(&[[0.0, 0.0], [8.0, 0.0]]).build().unwrap();
    assert_eq!(value_after(Follower::new(&path).ease(ease), 1.0), Vec2::new(2.0, 0.0));
}

#[test]
fn curve_time_can_be_read_and_set() {
    let (mut pool, track) = pool_of(
        Tween::track(&peak().build().unwrap()).duration(6.0).delay(1.0).laps(3, Repeat::PingPong),
    );
    assert_eq!(pool.curve_time(track), Some(1.0));
    assert_eq!(pool.set_curve_time(track, 3.0), Ok(true));
    assert_eq!((pool.curve_time(track), pool.value(track)), (Some(3.0), Some(25.0)));
    step(&mut pool, 3.0);
    assert_eq!(pool.curve_time(track), Some(3.5));
    pool.set_curve_time(track, 2.0).unwrap();
    step(&mut pool, 1.0);
    assert_eq!((pool.curve_time(track), pool.progress(track).unwrap().lap()), (Some(1.5), 1));
    pool.set_curve_time(track, 99.0).unwrap();
    assert_eq!(pool.curve_time(track), Some(4.0));
    assert!(pool.set_curve_time(track, f32::NAN).is_err());

    let plain = pool.spawn(percent()).unwrap();
    assert_eq!(pool.curve_time(plain), None);
    assert!(matches!(pool.set_curve_time(plain, 0.0), Err(Error::Incompatible { .. })));
    pool.remove(track);
    assert_eq!(pool.set_curve_time(track, 0.0), Ok(false));
}

#[test]
fn a_track_plays_values_that_are_too_large_for_an_ease() {
    let big =
        Curve::through(&[Keyframe::linear(0.0, 5e9), Keyframe::linear(1.0, 0.1)]).build().unwrap();
    assert!(Ease::curve(&big).is_err());
    let (mut pool, track) = pool_of(Tween::track(&big));
    assert_eq!(pool.value(track), Some(5e9));
    assert!(matches!(pool.set_end(track, 1.0), Err(Error::Incompatible { .. })));
    assert!(matches!(
        pool.spawn(Tween::track(&big).ease(Ease::QUAD_IN)),
        Err(Error::Incompatible { .. })
    ));
    assert_eq!(final_value(&step(&mut pool, 1.0)), 0.1);
}

#[test]
fn a_tracks_laps_repeat_as_a_lines_do() {
    let track = Tween::track(&peak().build().unwrap());
    let repeats = [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];
    assert_eq!(
        repeats.map(|repeat| value_after(track.clone().endless(repeat), 4.0).round()),
        [30.0, 25.0, 0.0, 40.0]
    );
}

#[test]
fn one_key_is_a_curve_of_no_length() {
    let curve = Curve::through(&[Keyframe::cubic(5.0, 7.0)]).after(Oscillate).build().unwrap();
    let (mut pool, track) = pool_of(Tween::track(&curve).delay(1.0));
    assert_eq!(
        (curve.sample(9.0), pool.value(track), pool.curve_time(track)),
        (7.0, Some(7.0), Some(5.0))
    );
    assert_eq!(final_value(&step(&mut pool, 1.0)), 7.0);
}

#[test]
fn a_flip_book_never_shows_a_frame_late() {
    for frames in [3, 7, 3000] {
        let keys: Vec<_> =
            (0..=frames).map(|i| Keyframe::constant(0.3 + f64::from(i) / 30.0, i as f32)).collect();
        let curve = Curve::through(&keys).after(Cycle).build().unwrap();
        let (mut pool, track) = pool_of(Tween::track(&curve));
        for frame in 1..frames {
            step(&mut pool, 1.0 / 30.0);
            assert_eq!(pool.value(track), Some(frame as f32));
            assert_eq!(curve.sample(0.3 + f64::from(frame + 2 * frames) / 30.0), frame as f32);
        }
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 48, ..seeded() })]

    #[test]
    fn many_curves_in_one_pool_agree_with_the_reference_on_every_backend(seed: u64) {
        let (mut rng, mut pools, mut tracks) = (Rng::with_seed(seed), Backends::new(), Vec::new());
        for _ in 0..40 {
            let count = rng.choice([1, 2, 3, 8, 9, 10, 40, 300]).unwrap();
            let mut keys = keys(&mut rng, count, &[Keyframe::cubic, Keyframe::cubic, Keyframe::linear, Keyframe::constant]);
            if rng.u8(..3) == 0 {
                keys.iter_mut().for_each(|key| *key = weighted(&mut rng, *key));
            }
            let mut builder = Curve::through(&keys).before(rng.choice(MODES).unwrap()).after(rng.choice(MODES).unwrap());
            if rng.bool() {
                builder = builder.span(-4.0 * rng.f64(), 0.1 + 4.0 * rng.f64());
            }
            if rng.bool() {
                builder = builder.wrap_tangents();
            }
            let curve = builder.build().unwrap();
            for _ in 0..rng.choice([1, 2, 33]).unwrap() {
                let tween = Tween::track(&curve).duration(1.0).delay(-f64::from(rng.u32(..360_000) * 2 + 1) / 720_000.0);
                tracks.push((pools.all(|pool| pool.spawn(tween.clone()).unwrap()), curve.clone(), reference::Tween::new(&tween).unwrap()));
            }
        }
        let values: std::collections::HashMap<_, _> = pools.handles().into_iter().zip(pools.values_at(0.0)).collect();
        for (handle, curve, model) in tracks {
            let (time, expected) = (pools.first().curve_time(handle).unwrap(), model.value()[0]);
            let (span, size) = (curve.span().end() - curve.span().start(), expected.abs().max(1.0));
            prop_assert_eq!(pools.first().value(handle), Some(values[&handle]));
            assert_near(curve.sample(time), expected, 1e-7 * size);
            // As `f32` fractions, the time is rounded once here and a key's three times.
            assert_near(values[&handle], expected, 2e-6 * size + 2.4e-7 * span * f64::from(curve.slope(time).abs()));
        }
    }
}

#[test]
fn a_curve_is_an_ease_only_while_its_control_points_are_within_the_limit() {
    // Over a second, a control point is a third of its tangent away from its key.
    let is_ease = |[first, leaving, arriving, last]: [f32; 4]| {
        let keys = [
            Keyframe::cubic(0.0, first).tangents(0.0, leaving),
            Keyframe::cubic(1.0, last).tangents(arriving, 0.0),
        ];
        Ease::curve(&Curve::through(&keys).build().unwrap()).is_ok()
    };
    assert!(is_ease([400.0, 1797.0, 0.0, 0.0]) && !is_ease([400.0, 1803.0, 0.0, 0.0]));
    assert!(is_ease([0.0, 300.0, -1797.0, 400.0]) && !is_ease([0.0, 300.0, -1803.0, 400.0]));
    assert!(is_ease([0.0, 0.0, 0.0, 999.0]));
}

#[test]
fn a_span_may_hold_whole_cycles_up_to_the_limit_of_keys() {
    let keys: Vec<_> = (0..=1024).map(|i| Keyframe::constant(f64::from(i) / 1024.0, 0.0)).collect();
    let cycling = Curve::through(&keys).before(Cycle).after(Cycle);
    assert!(cycling.clone().span(-3.001, 1021.001).build().is_ok());
    assert!(cycling.span(-3.001, 1022.001).build().is_err());
}
