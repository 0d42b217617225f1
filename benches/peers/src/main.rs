//! tweenswarm side by side with other libraries.

mod chart;
mod cliffs;
#[cfg(feature = "ecs")]
mod ecs;
mod inputs;
mod ours;
mod side;
#[path = "../../stream/mod.rs"]
mod stream;
mod theirs;
mod timing;
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use serde_json::json;
use workloads::{NAMES, Outcome};

/// Times each workload beside its peers, after checking that they write the same values.
#[derive(Parser)]
struct Options {
    /// Print one line of JSON for each row, and no table
    #[arg(long)]
    json: bool,
    /// Also draw the rows for 100,000 entities, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Time unusual pools, and no peers
    #[arg(long, conflicts_with_all = ["json", "chart", "workloads", "entities"])]
    cliffs: bool,
    /// Only these
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(NAMES))]
    workloads: Vec<String>,
    /// The sizes to run
    #[arg(long, value_delimiter = ',', default_values_t = [100, 10_000, 100_000, 1_000_000], value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    entities: Vec<u32>,
}

fn print_json(outcome: &Outcome) {
    let rounded = |ns: f64| (ns * 1e3).round() / 1e3;
    for (threads, ours) in (1..).zip(outcome.ours) {
        let mut line = json!({
            "workload": outcome.workload,
            "entities": outcome.entities,
            "threads": threads,
            "ours_ns": rounded(ours),
            "peer": outcome.peers[0].0,
            "peer_ns": rounded(outcome.peers[0].1),
        });
        if let Some(stream) = outcome.stream {
            line["stream_ns"] = rounded(stream).into();
        }
        println!("{line}");
    }
}

fn print_row(Outcome { workload, entities, ours: [one, two], peers, stream }: &Outcome) {
    let stream = stream.map_or(String::new(), |stream| format!("{:.2}", one / stream));
    let others: Vec<String> = peers.iter().map(|(name, ns)| format!("{ns:.2} {name}")).collect();
    let (faster, threads) = (peers[0].1 / one, one / two);
    println!(
        "| {workload:14} | {entities:9} | {one:6.2} | {faster:12.2} | {stream:>12} | {threads:11.2} | {} |",
        others.join("; ")
    );
}

fn main() -> ExitCode {
    let options = Options::parse();
    if options.cliffs {
        timing::thread_pool(1).install(cliffs::report);
        return ExitCode::SUCCESS;
    }
    if !options.json {
        println!(
            "Nanoseconds per entity per frame on one thread, with the {} backend.\n",
            tweenswarm::Backend::best()
        );
        println!(
            "| Workload       |  Entities |   Ours | Times faster | Times stream | Two threads | Peers |"
        );
        println!(
            "|----------------|-----------|--------|--------------|--------------|-------------|-------|"
        );
    }
    let mut outcomes = Vec::new();
    for workload in NAMES.into_iter().filter(|name| {
        options.workloads.is_empty() || options.workloads.iter().any(|asked| asked == name)
    }) {
        for &entities in &options.entities {
            let outcome = workloads::compare(
                workload,
                entities as usize,
                if entities == 100_000 { 0.6 } else { 0.2 },
            );
            if options.json {
                print_json(&outcome)
            } else {
                print_row(&outcome)
            }
            outcomes.push(outcome);
        }
    }
    let charted: Vec<&Outcome> =
        outcomes.iter().filter(|outcome| outcome.entities == 100_000).collect();
    if let Some(path) = &options.chart
        && let Err(error) = svg::save(path, &chart::chart(&charted))
    {
        eprintln!("error: cannot write {}: {error}", path.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
