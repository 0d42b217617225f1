//! The frames' rows, as a table or as JSON.

use serde_json::json;

use super::Outcome;

pub fn print_json(outcome: &Outcome) {
    let rounded = |number: f64| (number * 1e3).round() / 1e3;
    let line = json!({
        "workload": outcome.workload.name,
        "entities": outcome.entities,
        "threads": outcome.threads,
        "ours_ns": rounded(outcome.ours),
        "hand_ns": rounded(outcome.plain),
        "ratio": rounded(outcome.times_faster()),
    });
    println!("{line}");
}

pub fn print_heading() {
    let backend = tweenswarm::Backend::best();
    println!("Nanoseconds per entity per frame, with the {backend} backend.\n");
    println!("| Workload      |  Entities | Threads |    Ours | Plain loop | Times faster |");
    println!("|---------------|-----------|---------|---------|------------|--------------|");
}

pub fn print_row(outcome: &Outcome) {
    let Outcome { workload, entities, threads, ours, plain } = outcome;
    let (name, faster) = (workload.name, outcome.times_faster());
    println!(
        "| {name:13} | {entities:9} | {threads:7} | {ours:7.2} | {plain:10.2} | {faster:12.3} |"
    );
}
