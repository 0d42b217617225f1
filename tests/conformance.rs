//! Results from independent libraries, checked through real pools on every backend.
//!
//! The files are read from the folder in `TWEENSWARM_VECTORS`, or else from `tests/vectors`.

use std::path::PathBuf;

use serde_json::Value as Json;
use tweenswarm::{Backend, Ease, Jump, Tween, Tweens};

/// Checks one case of a file.
type Check = fn(file: &Json, case: &Json, backend: Backend);

const FILES: [(&str, Check); 4] = [
    ("easing_cocos.json", named_ease),
    ("easing_tweenjs.json", named_ease),
    ("easing_penner.json", named_ease),
    ("easing_css.json", css_ease),
];

#[test]
fn every_case_of_every_known_file_agrees() {
    let folder = std::env::var_os("TWEENSWARM_VECTORS").map_or_else(
        || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/vectors"),
        PathBuf::from,
    );
    let mut ran = 0;
    for (name, check) in FILES.into_iter().filter(|(name, _)| folder.join(name).exists()) {
        let file: Json =
            serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap();
        let cases = file["cases"].as_array().unwrap();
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

/// Gives each `t` a tween that one step brings exactly there.
fn check_ease(file: &Json, case: &Json, backend: Backend, ease: &Ease, tolerance: f64) {
    // 2^24 ticks, so that any `t` with 24 binary places is a whole tick.
    let duration = f64::from(1 << 24) / f64::from(tweenswarm::TICKS_PER_SECOND);
    let (times, expected) = (numbers(&file["t"]), numbers(&case["values"]));
    assert_eq!(times.len(), expected.len());
    let mut pool = Tweens::new();
    pool.set_backend(backend).unwrap();
    for (tag, t) in (0..).zip(&times) {
        let tween = Tween::line(0.0, 1.0).ease(ease.clone()).duration(duration);
        pool.spawn(tween.delay(duration * (1.0 - t)).tag(tag)).unwrap();
    }
    let mut events = Vec::new();
    pool.step(duration, &mut events).unwrap();

    let mut got = vec![f32::NAN; times.len()];
    events.iter().for_each(|event| got[event.tag() as usize] = event.value());
    pool.for_each_batch(|batch| {
        batch
            .tags()
            .iter()
            .zip(batch.values())
            .for_each(|(&tag, &value)| got[tag as usize] = value);
    });
    for ((t, expected), got) in times.iter().zip(expected).zip(got) {
        let error = (f64::from(got) - expected).abs();
        assert!(error <= tolerance, "{} on {backend} at {t}: {got}, not {expected}", case["name"]);
    }
}
