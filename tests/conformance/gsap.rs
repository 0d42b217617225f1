//! GSAP's nested timelines, sought and played.

use serde_json::Value as Json;
use tweenswarm::chain::{At, Chain, Chains, Property, Stagger, Timeline};
use tweenswarm::{Backend, Repeat};

use crate::numbers;

type Scene = Vec<[f32; 3]>;

const fn axis<const N: usize>() -> Property<Scene, f32> {
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.get_mut(id)?[N]))
}

fn place(at: &Json) -> At<'_> {
    let Some(text) = at.as_str() else { return at.as_f64().map_or(At::END, At::from) };
    let seconds = |text: &str| match text {
        "" => 0.0,
        _ => text.replace('=', "").parse::<f64>().unwrap(),
    };
    match text.split_at(1) {
        ("<", offset) => At::WITH_LAST.plus(seconds(offset)),
        (">", offset) => At::AFTER_LAST.plus(seconds(offset)),
        ("+" | "-", _) => At::END.plus(seconds(text)),
        _ => {
            let (name, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            At::label(name).plus(seconds(offset))
        }
    }
}

fn paced(timeline: Timeline<Scene>, options: &Json) -> Timeline<Scene> {
    let repeat = if options["pingPong"] == true { Repeat::PingPong } else { Repeat::Restart };
    timeline
        .laps(options["laps"].as_u64().unwrap_or(1) as u32, repeat)
        .gap(options["gap"].as_f64().unwrap_or(0.0))
        .rate(options["rate"].as_f64().unwrap_or(1.0) as f32)
}

fn one_move(item: &Json) -> Timeline<Scene> {
    let property = match item["property"].as_str().unwrap() {
        "x" => axis::<0>(),
        "y" => axis::<1>(),
        "z" => axis::<2>(),
        other => panic!("unknown property {other}"),
    };
    let number = |key: &str| item[key].as_f64().unwrap();
    let (duration, value) = (number("duration"), number("value") as f32);
    let chain = match item["move"].as_str().unwrap() {
        "to" => Chain::new().to(duration, property, value),
        "by" => Chain::new().by(duration, property, value),
        "fromTo" => Chain::new().from_to(duration, property, number("from") as f32, value),
        other => panic!("unknown move {other}"),
    };
    paced(chain.ease(item["ease"].as_str().unwrap().parse().unwrap()).into(), item)
}

fn build(options: &Json) -> Timeline<Scene> {
    let add = |so_far: Timeline<Scene>, item: &Json| {
        let longer = if item["move"].is_string() {
            let targets = numbers(&item["targets"]).into_iter().map(|id| id as usize);
            let stagger = Stagger::each(item["stagger"].as_f64().unwrap_or(0.0));
            so_far.stagger(targets, stagger, one_move(item))
        } else if let Some(name) = item["label"].as_str() {
            so_far.label(name)
        } else if item["call"].is_string() {
            so_far.call(|_| {})
        } else {
            so_far.then(build(&item["timeline"]))
        };
        longer.at(place(&item["at"]))
    };
    paced(options["items"].as_array().unwrap().iter().fold(Timeline::new(), add), options)
}

pub fn timeline(_: &Json, case: &Json, backend: Backend) {
    let (name, timeline) = (&case["name"], build(&case["timeline"]).target(0).hold());
    assert_eq!(timeline.duration(), Ok(case["duration"].as_f64()), "{name}");
    let start = || {
        let scene = (0..case["targets"].as_u64().unwrap()).map(|id| [id as f32, 10.0, -5.0]);
        let mut chains = Chains::new();
        chains.set_backend(backend).unwrap();
        (timeline.start(&mut chains).unwrap(), chains, scene.collect::<Scene>())
    };
    let check = |scene: &Scene, how: &str, (time, expected): &(f64, Vec<f64>)| {
        assert_eq!(scene.len() * 3, expected.len());
        for (rank, (&got, expected)) in scene.as_flattened().iter().zip(expected).enumerate() {
            let is_close = (f64::from(got) - expected).abs() < 2e-4;
            assert!(is_close, "{name}, {how} to {time}: value {rank} is {got}, not {expected}");
        }
    };
    let sample = |sample: &Json| (sample["time"].as_f64().unwrap(), numbers(&sample["values"]));
    let mut samples: Vec<_> = case["samples"].as_array().unwrap().iter().map(sample).collect();

    let (handle, mut chains, mut scene) = start();
    for sample in &samples {
        chains.seek(handle, sample.0, &mut scene).unwrap();
        check(&scene, "sought", sample);
    }

    samples.sort_by(|one, other| one.0.total_cmp(&other.0));
    let ((_, mut chains, mut scene), mut now) = (start(), 0.0);
    for sample in &samples {
        (0..10).for_each(|_| chains.step((sample.0 - now) / 10.0, &mut scene).unwrap());
        check(&scene, "played", sample);
        now = sample.0;
    }
}
