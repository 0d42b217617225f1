//! Criterion benchmarks that also report a ratio to a baseline.
//!
//! The two take turns within every sample, so a noisy machine disturbs both alike.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

/// Runs `benches` where the library sees `threads` threads.
pub fn on_threads(threads: usize, benches: impl FnOnce(&mut Criterion) + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut criterion = Criterion::default()
            .sample_size(30)
            .warm_up_time(Duration::from_millis(400))
            .measurement_time(Duration::from_millis(800))
            .configure_from_args();
        benches(&mut criterion);
    });
}

/// Measures `subject`, and prints its median time per entity beside the baseline's. Both are
/// built only if the benchmark is selected.
pub fn compare<S: FnMut(), B: FnMut()>(
    criterion: &mut Criterion,
    (name, entities): (&str, usize),
    subject: impl Fn() -> S,
    (baseline_name, baseline): (&str, impl Fn() -> B),
) {
    let (mut pair, mut samples) = (None, Vec::new());
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(entities as u64)).sampling_mode(SamplingMode::Flat);
    group.bench_function(BenchmarkId::from_parameter(entities), |bencher| {
        let (subject, baseline) = pair.get_or_insert_with(|| (subject(), baseline()));
        bencher.iter_custom(|runs| {
            let times =
                [time(runs, subject), time(runs.min(1 + 2_000_000 / entities as u64), baseline)];
            samples.push(times.map(|each| each * 1e9 / entities as f64));
            Duration::from_secs_f64(times[0] * runs as f64)
        });
    });
    group.finish();
    if !samples.is_empty() {
        let median = |of: fn(&[f64; 2]) -> f64| {
            let mut all: Vec<f64> = samples.iter().map(of).collect();
            all.sort_by(f64::total_cmp);
            all[all.len() / 2]
        };
        let (ours, theirs, ratio) = (median(|s| s[0]), median(|s| s[1]), median(|s| s[0] / s[1]));
        println!(
            "=> {name}/{entities}: {ours:.2} ns per entity, {ratio:.3} times {baseline_name} ({theirs:.2} ns)\n"
        );
    }
}

/// Seconds per run, after one run to take the caches back.
fn time(runs: u64, work: &mut impl FnMut()) -> f64 {
    work();
    let start = Instant::now();
    (0..runs).for_each(|_| work());
    start.elapsed().as_secs_f64() / runs as f64
}
