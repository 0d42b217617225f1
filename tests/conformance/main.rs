//! Results from independent libraries, checked through real pools on every backend.
//!
//! The files are read from `tests/vectors`, which must have them all, or from the folder in
//! `TWEENSWARM_VECTORS`, which may have only some.

#[cfg(feature = "chain")]
mod cocos;
#[cfg(feature = "chain")]
mod gsap;

use std::path::PathBuf;

use serde_json::Value as Json;
use tweenswarm::{
    Backend, Blend, Curve, Ease, Follower, Followers, Jump, Keyframe, Path, PathBuilder, Quat,
    Spatial, Transform, Tween, Tweens, Value, Vec2, Vec3,
};

/// Checks one case of a file.
type Check = fn(file: &Json, case: &Json, backend: Backend);

const FILES: &[(&str, Check)] = &[
    ("easing_cocos.json", named_ease),
    ("easing_tweenjs.json", named_ease),
    ("easing_penner.json", named_ease),
    ("easing_css.json", css_ease),
    ("paths.json", path),
    ("hermite.json", hermite),
    ("rigid.json", rigid),
    #[cfg(feature = "chain")]
    ("timelines_cocos.json", cocos::timeline),
    #[cfg(feature = "chain")]
    ("timelines_gsap.json", gsap::timeline),
];

#[test]
fn every_case_of_every_known_file_agrees() {
    let chosen = std::env::var_os("TWEENSWARM_VECTORS");
    let folder = chosen.as_ref().map_or_else(
        || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/vectors"),
        PathBuf::from,
    );
    let mut ran = 0;
    for (name, check) in FILES {
        if !folder.join(name).exists() {
            assert!(chosen.is_some(), "{name} is missing from {}", folder.display());
            println!("{name}: missing");
            continue;
        }
        let file: Json =
            serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap();
        let cases = file["cases"].as_array().unwrap();
        assert!(chosen.is_some() || !cases.is_empty(), "{name} has no cases");
        for case in cases {
            Backend::available().for_each(|backend| check(&file, case, backend));
        }
        println!("{name}: {} cases", cases.len());
        ran += cases.len();
    }
    assert!(ran > 0, "no case found in {}", folder.display());
}

fn numbers(list: &Json) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn named_ease(file: &Json, case: &Json, backend: Backend) {
    check_ease(file, case, backend, &case["name"].as_str().unwrap().parse().unwrap(), 5e-6);
}

fn css_ease(file: &Json, case: &Json, backend: Backend) {
    let (ease, text, tolerance) = if case["kind"] == "steps" {
        let (count, position) = (case["count"].as_u64().unwrap(), case["jump"].as_str().unwrap());
        let jump = match position {
            "jump-start" | "start" => Jump::Start,
            "jump-end" | "end" => Jump::End,
            "jump-none" => Jump::None,
            "jump-both" => Jump::Both,
            other => panic!("unknown jump {other}"),
        };
        (Ease::steps(count as u32, jump), format!("steps({count}, {position})"), 5e-6)
    } else {
        let [x1, y1, x2, y2] = numbers(&case["points"])[..] else { panic!("{case}") };
        let ease = Ease::cubic_bezier(x1 as f32, y1 as f32, x2 as f32, y2 as f32);
        (ease, format!("cubic-bezier({x1}, {y1}, {x2}, {y2})"), 1e-4)
    };
    assert_eq!(text.parse(), ease);
    check_ease(file, case, backend, &ease.unwrap(), tolerance);
}

/// Gives each fraction in `times` a copy of `tween`, which one step brings exactly there.
fn play<V: Value>(tween: &Tween<V>, times: &[f64], backend: Backend) -> Vec<V> {
    // 2^24 ticks, so that any fraction with 24 binary places is a whole tick.
    let duration = f64::from(1 << 24) / f64::from(tweenswarm::TICKS_PER_SECOND);
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    pool.set_backend(backend).unwrap();
    for (tag, t) in (0..).zip(times) {
        pool.spawn(tween.clone().duration(duration).delay(duration * (1.0 - t)).tag(tag)).unwrap();
    }
    pool.step(duration, &mut events).unwrap();

    let mut got = vec![None; times.len()];
    events.iter().for_each(|event| got[event.tag() as usize] = Some(event.value()));
    pool.for_each_batch(|batch| {
        batch
            .tags()
            .iter()
            .zip(batch.values())
            .for_each(|(&tag, &value)| got[tag as usize] = Some(value));
    });
    got.into_iter().map(Option::unwrap).collect()
}

fn check_ease(file: &Json, case: &Json, backend: Backend, ease: &Ease, tolerance: f64) {
    let (times, expected) = (numbers(&file["t"]), numbers(&case["values"]));
    assert_eq!(times.len(), expected.len());
    let got = play(&Tween::line(0.0, 1.0).ease(ease.clone()), &times, backend);
    for ((t, expected), got) in times.iter().zip(expected).zip(got) {
        let error = (f64::from(got) - expected).abs();
        assert!(error <= tolerance, "{} on {backend} at {t}: {got}, not {expected}", case["name"]);
    }
}

fn path(_: &Json, case: &Json, backend: Backend) {
    match (case["kind"].as_str().unwrap(), numbers(&case["positions"][0]).len()) {
        #[cfg(feature = "svg")]
        ("svg", _) => check_path(case, backend, Path::svg(case["d"].as_str().unwrap())),
        #[cfg(not(feature = "svg"))]
        ("svg", _) => println!("{} needs the svg feature", case["name"]),
        (_, 2) => check_path(case, backend, through_points::<Vec2>(case)),
        _ => check_path(case, backend, through_points::<Vec3>(case)),
    }
}

fn through_points<V: Spatial>(case: &Json) -> PathBuilder<V> {
    let coordinates: Vec<f32> =
        case["points"].as_array().unwrap().iter().flat_map(numbers).map(|x| x as f32).collect();
    let points: &[V] = bytemuck::cast_slice(&coordinates);
    match case["kind"].as_str().unwrap() {
        "bezier" => Path::bezier(points),
        "catmull_rom" if case["closed"] == true => Path::catmull_rom(points).closed(),
        "catmull_rom" => Path::catmull_rom(points),
        other => panic!("unknown kind {other}"),
    }
}

/// Reads each distance directly, and through a follower that one step brings there.
fn check_path<V: Spatial>(case: &Json, backend: Backend, builder: PathBuilder<V>) {
    let (name, length, distances) =
        (&case["name"], case["length"].as_f64().unwrap(), numbers(&case["distances"]));
    let path = builder.build().unwrap();
    let extent = case["positions"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(numbers)
        .fold(0.0, |most, x| x.abs().max(most));
    let tolerance = 1e-5 * length + 2.0 * f64::from(f32::EPSILON) * extent;
    assert!(
        (f64::from(path.length()) - length).abs() <= 1e-6 * length,
        "{name} is {} long",
        path.length()
    );

    let mut pool = Followers::new();
    pool.set_backend(backend).unwrap();
    for (tag, distance) in (0..).zip(&distances) {
        let follow = Follower::new(&path).speed((length / 10.0) as f32).hold();
        pool.spawn(
            follow
                .delay(if length > 0.0 { 10.0 * (1.0 - distance / length) } else { 0.0 })
                .tag(tag),
        )
        .unwrap();
    }
    pool.step(10.0, &mut Vec::new()).unwrap();
    let direct = |(index, &distance): (usize, &f64)| {
        (index, path.position(distance as f32), path.direction(distance as f32))
    };
    let mut samples: Vec<(usize, V, V)> = distances.iter().enumerate().map(direct).collect();
    pool.for_each_batch(|batch| {
        samples.extend(
            (0..batch.tags().len()).map(|row| {
                (batch.tags()[row] as usize, batch.values()[row], batch.directions()[row])
            }),
        );
    });
    assert_eq!(samples.len(), 2 * distances.len());

    let gap = |got: V, expected: &Json| {
        let squares = bytemuck::cast_slice::<V, f32>(&[got])
            .iter()
            .zip(numbers(expected))
            .map(|(&a, b)| (f64::from(a) - b).powi(2))
            .sum::<f64>();
        squares.sqrt()
    };
    for (index, position, direction) in samples {
        let (expected, tangent) = (&case["positions"][index], &case["tangents"][index]);
        assert!(
            gap(position, expected) <= tolerance,
            "{name} on {backend}, {index}: {position:?}, not {expected}"
        );
        // The end of a closed path is its start, where a corner faces the other way.
        let seam = path.is_closed() && index + 1 == distances.len();
        let error = |tangent: &Json| if tangent.is_null() { 0.0 } else { gap(direction, tangent) };
        assert!(
            error(tangent) <= 1e-3 || seam && error(&case["tangents"][0]) <= 1e-3,
            "{name} on {backend}, {index}: {direction:?}, not {tangent}"
        );
    }
}

/// Within 1e-5 of the largest expected number, or of 1.
#[track_caller]
fn check_numbers(case: &Json, what: &str, got: impl IntoIterator<Item = f32>, expected: &[f64]) {
    let (got, scale): (Vec<f32>, _) =
        (got.into_iter().collect(), expected.iter().fold(1.0, |most, x| x.abs().max(most)));
    assert_eq!(got.len(), expected.len());
    for (got, expected) in got.into_iter().zip(expected) {
        assert!(
            (f64::from(got) - expected).abs() <= 1e-5 * scale,
            "{} {what}: {got}, not {expected}",
            case["name"]
        );
    }
}

/// Evaluates the curve alone, as an ease and as a track.
fn hermite(_: &Json, case: &Json, backend: Backend) {
    let key = |key: &Json| {
        let [time, value, arriving, leaving] = ["time", "value", "in_tangent", "out_tangent"]
            .map(|field| key[field].as_f64().unwrap());
        Keyframe::cubic(time, value as f32).tangents(arriving as f32, leaving as f32)
    };
    let keys: Vec<Keyframe> = case["keys"].as_array().unwrap().iter().map(key).collect();
    let (curve, times, values) =
        (Curve::through(&keys).build().unwrap(), numbers(&case["t"]), numbers(&case["values"]));
    check_numbers(case, "alone", times.iter().map(|&time| curve.sample(time)), &values);
    check_numbers(
        case,
        "slope",
        times.iter().map(|&time| curve.slope(time)),
        &numbers(&case["derivatives"]),
    );

    let (start, end) = curve.span().into_inner();
    let fractions: Vec<f64> = times.iter().map(|time| (time - start) / (end - start)).collect();
    let eased = Tween::line(0.0, 1.0).ease(Ease::curve(&curve).unwrap());
    check_numbers(case, "as an ease", play(&eased, &fractions, backend), &values);
    check_numbers(case, "as a track", play(&Tween::track(&curve), &fractions, backend), &values);
}

fn rigid(file: &Json, case: &Json, backend: Backend) {
    let narrow = |list: &Json| numbers(list).into_iter().map(|x| x as f32).collect::<Vec<_>>();
    let [a, b] = [&case["a"], &case["b"]].map(|pose| {
        Transform::new(
            Vec3::from_slice(&narrow(&pose["p"])),
            Quat::from_slice(&narrow(&pose["q"])),
            Vec3::ONE,
        )
    });
    let (times, flat) = (numbers(&file["t"]), |lists: &Json| {
        lists.as_array().unwrap().iter().flat_map(numbers).collect::<Vec<_>>()
    });
    let check_rotations = |what, got: Vec<Quat>, expected: &Json| {
        let signed = got.into_iter().enumerate().flat_map(|(i, q)| {
            (q * q.dot(Quat::from_slice(&narrow(&expected[i]))).signum()).to_array()
        });
        check_numbers(case, what, signed, &flat(expected));
    };
    let (turn, dlb) = (Tween::line(a.rotation(), b.rotation()), &case["dlb"]);
    check_rotations("slerp", play(&turn, &times, backend), &case["slerp"]);
    check_rotations("nlerp", play(&turn.blend(Blend::Nlerp), &times, backend), &dlb["q"]);
    let [parts, swung] = [Blend::Slerp, Blend::DualQuat]
        .map(|blend| play(&Tween::line(a, b).blend(blend), &times, backend));
    check_rotations(
        "part by part",
        parts.iter().map(Transform::rotation).collect(),
        &case["slerp"],
    );
    check_rotations("dlb", swung.iter().map(Transform::rotation).collect(), &dlb["q"]);
    check_numbers(
        case,
        "dlb",
        swung.iter().flat_map(|pose| pose.translation().to_array()),
        &flat(&dlb["p"]),
    );
}
