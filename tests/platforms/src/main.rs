//! Runs the scenario on every backend that this build has, and lists them.

use script::scenario::{EXPECTED, differences, run};
use tweenswarm::Backend;

/// Gives the run's entry in the list.
fn check(backend: Backend, threads: usize) -> String {
    let got = run(backend);
    let parts = differences(&got, EXPECTED);
    assert!(got.lines().eq(EXPECTED.lines()), "{backend}/{threads} differs in {parts:?}:\n{got}");
    format!(" {backend}/{threads}")
}

/// An emulator is slow, so each backend runs once. Numbers of threads that are then left over get
/// only the parts that use threads, or with `--quick` nothing.
#[cfg(not(target_family = "wasm"))]
fn main() {
    use script::scenario::{CROWDS, pairings};

    let is_quick = std::env::args().any(|word| word == "--quick");
    for (number, (backend, threads)) in pairings().enumerate() {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        if number < Backend::available().count() {
            print!("{}", workers.install(|| check(backend, threads)));
        } else if !is_quick {
            let got: String = workers.install(|| CROWDS.map(|part| part.line(backend)).concat());
            assert!(differences(&got, EXPECTED).is_empty(), "{backend}/{threads} gives:\n{got}");
            print!(" {backend}/{threads} (crowds)");
        }
    }
    println!();
}

/// There is no standard output here, so text goes to the host in `.ci/platforms`.
#[cfg(target_family = "wasm")]
fn main() {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put(stream: u32, byte: u32);
    }
    let write = |stream, text: &str| text.bytes().for_each(|byte| put(stream, byte.into()));

    std::panic::set_hook(Box::new(move |panic| write(2, &format!("{panic}\n"))));
    Backend::available().for_each(|backend| write(1, &check(backend, 1)));
    write(1, if cfg!(target_feature = "simd128") { " (simd128)\n" } else { " (no SIMD)\n" });
}
