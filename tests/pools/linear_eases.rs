//! The `linear()` of CSS Easing 2.

use fastrand::Rng;
use proptest::prelude::*;
use tweenswarm::limits::{MAX_LINEAR_BYTES, MAX_LINEAR_STOPS};
use tweenswarm::{Ease, Error, Target, Tween, reference};

use crate::backends::Backends;
use crate::{assert_near, final_value, percent, pool_of, seeded, step, value_after};

fn linear(stops: &str) -> Ease {
    format!("linear({stops})").parse().unwrap()
}

#[track_caller]
fn assert_through(stops: &str, points: &[(f32, f64)]) {
    let ease = linear(stops);
    points.iter().for_each(|&(t, value)| assert_near(ease.sample(t), value, 2e-7));
}

#[test]
fn it_goes_straight_from_stop_to_stop() {
    assert_through("0, 1.2 40%, 1", &[(0.0, 0.0), (0.2, 0.6), (0.4, 1.2), (0.7, 1.1), (1.0, 1.0)]);
    assert_eq!(linear("0, 1"), Ease::LINEAR);
    assert_eq!(linear("0, 0.2, 1").duration(), None);
    assert_eq!(value_after(percent().duration(4.0).ease(linear("0, 0.2, 1")), 3.0).round(), 60.0);
}

#[test]
fn stops_with_no_percentage_are_spread_between_their_neighbours() {
    assert_through("0, 0.1, 0.5, 0.6, 1", &[(0.25, 0.1), (0.5, 0.5), (0.875, 0.8)]);
    assert_through("0, 0.5, 0.1 20%, 0.3, 0.9, 0 80%, 1", &[(0.1, 0.5), (0.4, 0.3), (0.6, 0.9)]);
}

#[test]
fn two_percentages_hold_a_value() {
    assert_through("0, 0.4 20% 60%, 0.9, 1", &[(0.1, 0.2), (0.2, 0.4), (0.59, 0.4), (0.8, 0.9)]);
    assert_through("0, 0.9, 0.4 20% 60%, 1", &[(0.1, 0.9), (0.4, 0.4)]);
    assert_eq!(linear("0, 20% 60% 0.4, 1"), linear("0, 0.4 20%, 0.4 60%, 1"));
}

#[test]
fn a_percentage_that_falls_is_raised_and_makes_a_jump() {
    assert_eq!(linear("0, 0.2 60%, 0.8 10%, 1"), linear("0, 0.2 60%, 0.8 60%, 1"));
    assert_eq!(linear("0, 0.2 60% 30%, 1"), linear("0, 0.2 60%, 1"));
    let ease = linear("0, 0.2 36.4%, 0.5 36.4%, 0.8 36.4%, 1");
    assert_near(ease.sample(0.364_f32.next_down()), 0.2, 1e-7);
    assert_eq!(ease.sample(0.364), 0.8);
}

#[test]
fn a_jump_at_either_end_is_made_within_the_lap() {
    for rest in ["1", "0.6, 0.7, 0.6, 0.7, 0.6, 0.7, 0.6, 0.7, 0.6, 1"] {
        let ease = linear(&format!("0.25, 0.5 0%, {rest}"));
        assert_eq!([-1e-9, 0.0].map(|t| reference::ease(&ease, t)), [0.25, 0.5]);
        let mut pools = Backends::new();
        for delay in [1.0, 2.0] {
            pools.all(|pool| pool.spawn(percent().delay(delay).ease(ease.clone())).unwrap());
        }
        assert_eq!([0.0, 1.0].map(|at| pools.values_at(at)), [[25.0, 25.0], [50.0, 25.0]]);
    }
    let (mut pool, _) = pool_of(percent().ease(linear("0, 0.5 100%, 0.75")));
    assert_eq!(final_value(&step(&mut pool, 1.0)), 75.0);
}

#[test]
fn beyond_its_stops_it_goes_on_along_the_nearest_line() {
    assert_through("0 25%, 1 75%", &[(0.0, -0.5), (0.5, 0.5), (1.0, 1.5)]);
    assert_through("0 25% 25%, 1 75% 75%", &[(0.0, 0.0), (0.5, 0.5), (1.0, 1.0)]);
    assert_through("0 50%, 1 50%", &[(0.0, 0.0), (0.49, 0.0), (0.5, 1.0), (1.0, 1.0)]);
    assert_through("0.3", &[(0.0, 0.3), (1.0, 0.3)]);
}

#[test]
fn stops_outside_the_lap_shape_the_part_inside_it() {
    assert_through("0 -100%, 1 300%", &[(-1.0, 0.25), (0.0, 0.25), (1.0, 0.5)]);
    assert_through("0, 1 200%, 5", &[(0.5, 0.25), (1.0, 0.5)]);
    assert_through("0, 1 -50%, 0", &[(0.0, 1.0), (0.75, 0.25)]);
    assert_through("0 -50%, 1, 0 150%", &[(0.0, 0.5), (0.5, 1.0), (1.0, 0.5)]);
}

#[test]
fn it_reads_as_style_sheets_and_minifiers_write_it() {
    for text in [
        "--pop: linear(\r\n  /* wind up, (a little) */\r\n  0, -0.1 25% 50%,\r\n  1\r\n);\r\n",
        "transition-timing-function:linear(0,-.1 25%50%,1)!important",
        "easing: 'LINEAR(+0, \u{2212}1e-1 25\u{a0}% 5e1%, 1.0)',",
        "linear(0, 25%50%-.1, 1) /* a spring */",
    ] {
        assert_eq!(text.parse::<Ease>().unwrap().to_string(), "linear(0, -0.1 25% 50%, 1)");
    }
}

#[test]
fn an_error_names_the_stop_and_its_fault() {
    for (stops, message) in [
        (
            "0, 0.5 40, 1",
            "stop 1: did not understand \"0.5 40\": expected a number and at most two",
        ),
        ("0, 40%, 1", "stop 1: did not understand \"40%\""),
        ("0, 1% 0.5 2%", "stop 1: did not understand"),
        ("0, 0.5 1% 2% 3%", "stop 1: did not understand"),
        ("0, 0.5 1%%", "stop 1: did not understand"),
        ("0, 1,", "stop 2: did not understand \"\""),
        ("0; 0.5; 1", "commas between stops"),
        ("0, half, 1", "stop 1: did not understand \"half\": expected a number"),
        ("0, 1e9", "stop 1: the output is 1e9"),
        ("NaN, 1", "stop 0: the output is NaN"),
        ("0, 1 inf%", "stop 1: the percentage is inf"),
        ("0 50%, 1 50.001%", "the output beyond the outer stops is -50000"),
        ("0 0%, 1 1e-310%", "the output beyond the outer stops is"),
        ("0, calc(1 / 3), 1", "\"calc(1 / 3)\": expected a plain value"),
        ("0, /* 1", "*/ at the end of the comment"),
        (" ", "stops in the parentheses"),
    ] {
        let error = format!("linear({stops})").parse::<Ease>().unwrap_err().to_string();
        assert!(error.contains(message), "{stops}: {error}");
    }
}

#[test]
fn it_may_have_stops_and_bytes_up_to_the_limits() {
    let zigzag = |count| {
        let stops: Vec<_> = (0..count).map(|stop: usize| (stop % 2).to_string()).collect();
        format!("linear({})", stops.join(",")).parse::<Ease>()
    };
    let longest = zigzag(MAX_LINEAR_STOPS).unwrap();
    for stop in (0..MAX_LINEAR_STOPS).step_by(99) {
        assert_eq!(longest.sample(stop as f32 / 65_535.0), (stop % 2) as f32);
    }
    let error = zigzag(MAX_LINEAR_STOPS + 1).unwrap_err();
    assert!(matches!(error, Error::OutOfRange { what: "the number of stops", .. }));

    let padded = |bytes: usize| format!("linear(0,{}1)", " ".repeat(bytes - 11)).parse::<Ease>();
    assert_eq!(padded(MAX_LINEAR_BYTES), Ok(Ease::LINEAR));
    assert!(padded(MAX_LINEAR_BYTES + 1).unwrap_err().to_string().contains("at most 8 MiB"));
}

#[test]
fn a_spike_within_one_step_still_hits() {
    let spike = linear("0 0% 30%, 1 30.2%, 0 30.4% 100%");
    let mut pool = tweenswarm::Tweens::new();
    let tween = Tween::line([0.0, 0.0], [100.0, 0.0]).ease(spike);
    pool.spawn(tween).unwrap();
    let (mut events, mut hits) = (Vec::new(), Vec::new());
    pool.step_against(0.9, &[Target::circle(1, [95.0, 0.0], 1.0)], &mut events, &mut hits).unwrap();
    assert_eq!(hits.len(), 1);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 64, ..seeded() })]

    /// The points are chosen first. Percentages are then left out wherever the rules give them back.
    #[test]
    fn any_stops_give_the_lines_between_them_on_every_backend(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let runs = rng.choice([1, 2, 3, 5, 40, 1000]).unwrap();
        let (mut points, mut stops) = (vec![(-10.0, 0.0)], vec!["0 -10%".to_owned()]);
        while points[points.len() - 1].0 <= 100.0 {
            let (from, count) = (points[points.len() - 1].0, rng.u8(1..4));
            let width = if rng.u8(..5) == 0 { 0.0 } else { (0.1 + rng.f64()) * 150.0 / f64::from(runs) };
            for place in 1..=count {
                let (input, output) = (from + width * f64::from(place) / f64::from(count), rng.f32() * 2.0 - 0.5);
                let written = if width == 0.0 { input - rng.f64() * 50.0 } else { input };
                stops.push(if place == count { format!("{output} {written}%") } else { output.to_string() });
                points.push((input, output.into()));
            }
        }
        let ease = linear(&stops.join(", "));
        prop_assert_eq!(ease.to_string().parse(), Ok(ease.clone()));
        let mut pools = Backends::new();
        pools.all(|pool| pool.spawn(Tween::line(0.0, 1.0).ease(ease.clone())).unwrap());
        for t in (0..128).map(|i| f64::from(i) / 128.0) {
            let right = points.iter().position(|point| point.0 > t * 100.0).unwrap();
            let ((from, a), (to, b)) = (points[right - 1], points[right]);
            let slope = (b - a) / (to - from) * 100.0;
            // A stop's input is rounded to an `f32` fraction.
            assert_near(pools.values_at(t)[0], a + slope * (t - from / 100.0), 5e-7 + 6e-8 * slope.abs());
        }
    }
}
