//! Runs the scenario on every backend that this build has, and lists them.

use script::scenario::{EXPECTED, run};
use tweenswarm::Backend;

/// Each backend runs once, since an emulator is slow. `cargo test` runs every pairing.
#[cfg(not(target_family = "wasm"))]
fn main() {
    use script::scenario::THREADS;
    for (backend, threads) in Backend::available().zip(THREADS.into_iter().rev()) {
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
