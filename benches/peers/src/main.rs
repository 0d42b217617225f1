//! tweenswarm side by side with plain loops and other libraries.

mod chart;
mod cliffs;
#[cfg(feature = "ecs")]
mod ecs;
mod frames;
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

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use serde_json::json;
use svg::Document;
use workloads::{NAMES, Outcome};

/// Times each workload beside its peers, after checking that they write the same values.
#[derive(Parser)]
struct Options {
    /// Time whole game frames beside plain loops, and no peers
    #[arg(long)]
    frames: bool,
    /// Print one line of JSON for each row, and no table
    #[arg(long)]
    json: bool,
    /// Also draw the rows for 100,000 entities as SVG, or with --frames those for every size
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Time unusual pools, and no peers
    #[arg(long, conflicts_with_all = ["frames", "json", "chart", "workloads", "entities", "threads"])]
    cliffs: bool,
    #[arg(long, value_delimiter = ',', help = workloads_help())]
    workloads: Vec<String>,
    /// The sizes to run [default: 100,10000,100000,1000000, or with --frames 2000,100000,1000000]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    entities: Vec<u32>,
    /// With --frames, the numbers of threads to give the pool. A chart shows the first
    #[arg(long, requires = "frames", value_delimiter = ',', default_value = "1", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Vec<u8>,
}

fn frame_names() -> Vec<&'static str> {
    frames::ALL.iter().chain(frames::variants()).map(|workload| workload.name).collect()
}

fn workloads_help() -> String {
    format!("Only these: {}; or with --frames: {}", NAMES.join(", "), frame_names().join(", "))
}

impl Options {
    /// Exits with a message if a workload is not one of those that can run.
    fn check_workloads(&self) {
        let known = if self.frames { frame_names() } else { NAMES.to_vec() };
        if let Some(name) = self.workloads.iter().find(|name| !known.contains(&name.as_str())) {
            let with = if self.frames { "with" } else { "without" };
            let message =
                format!("no workload '{name}': {with} --frames there are {}", known.join(", "));
            Self::command().error(ErrorKind::InvalidValue, message).exit();
        }
    }

    fn includes(&self, workload: &str) -> bool {
        self.workloads.is_empty() || self.workloads.iter().any(|asked| asked == workload)
    }

    fn sizes_or<'a>(&'a self, default: &'a [u32]) -> &'a [u32] {
        if self.entities.is_empty() { default } else { &self.entities }
    }

    fn save_chart(&self, chart: &Document) -> Result<(), String> {
        let Some(path) = &self.chart else { return Ok(()) };
        svg::save(path, chart).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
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

fn run_frames(options: &Options) -> Result<(), String> {
    if !options.json {
        frames::report::print_heading();
    }
    let mut outcomes = Vec::new();
    let variants = frames::variants().filter(|_| !options.workloads.is_empty());
    for workload in
        frames::ALL.iter().chain(variants).filter(|workload| options.includes(workload.name))
    {
        for &entities in options.sizes_or(&frames::SIZES) {
            for &threads in &options.threads {
                let outcome = frames::compare(workload, entities as usize, threads.into())
                    .map_err(|error| {
                        format!("{} fails its check at {entities} entities: {error}", workload.name)
                    })?;
                if options.json {
                    frames::report::print_json(&outcome)
                } else {
                    frames::report::print_row(&outcome)
                }
                outcomes.push(outcome);
            }
        }
    }
    outcomes.retain(|outcome| outcome.threads == usize::from(options.threads[0]));
    options.save_chart(&frames::chart::chart(&outcomes))
}

fn run_peers(options: &Options) -> Result<(), String> {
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
    for workload in NAMES.into_iter().filter(|name| options.includes(name)) {
        for &entities in options.sizes_or(&[100, 10_000, 100_000, 1_000_000]) {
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
    options.save_chart(&chart::chart(&charted))
}

fn main() -> ExitCode {
    let options = Options::parse();
    options.check_workloads();
    if options.cliffs {
        timing::thread_pool(1).install(cliffs::report);
        return ExitCode::SUCCESS;
    }
    let run = if options.frames { run_frames } else { run_peers };
    if let Err(error) = run(&options) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
