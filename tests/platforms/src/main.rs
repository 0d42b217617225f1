//! Runs the scenario on every backend that this build has, and lists them.

use script::scenario::{EXPECTED, run};
use tweenswarm::Backend;

/// Each backend and number of threads comes up, but not every pairing, since an emulator is slow.
/// With `--quick` only each backend does.
#[cfg(not(target_family = "wasm"))]
fn main() {
    let backends: Vec<Backend> = Backend::available().collect();
    let runs = if std::env::args().any(|word| word == "--quick") { backends.len() } else { 4 };
    for (threads, &backend) in
        script::scenario::THREADS.into_iter().zip(backends.iter().rev().cycle()).take(runs)
    {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let hash = workers.install(|| run(backend));
        assert!(hash == EXPECTED, "{backend} on {threads} threads ends on {hash:#018x}");
        print!(" {backend}/{threads}");
    }
    println!();
}

/// There is nowhere to print to, so the caller gets a status.
#[cfg(target_family = "wasm")]
fn main() -> std::process::ExitCode {
    u8::from(Backend::available().any(|backend| run(backend) != EXPECTED)).into()
}
