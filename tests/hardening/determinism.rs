//! The scenario on this build. `.ci/platforms` runs it on others.

use tweenswarm::Backend;

use crate::script::scenario::{CROWDS, EXPECTED, THREADS, differences, pairings, run};

fn on_threads(threads: usize, play: impl FnOnce() -> String + Send) -> String {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play)
}

/// With `TWEENSWARM_NEW_HASHES` set, hashes that all runs agree on are saved before it fails.
#[test]
fn every_backend_and_number_of_threads_ends_on_the_same_hashes() {
    let whole: Vec<(Backend, usize)> = pairings().collect();
    let first = on_threads(whole[0].1, || run(whole[0].0));
    let all = Backend::available().flat_map(|backend| THREADS.map(|threads| (backend, threads)));
    for (backend, threads) in all.filter(|&pairing| pairing != whole[0]) {
        // Only the crowds are split between threads, so only they need every pairing.
        let got = on_threads(threads, || {
            if whole.contains(&(backend, threads)) {
                run(backend)
            } else {
                CROWDS.iter().map(|part| part.line(backend)).collect()
            }
        });
        let parts = differences(&got, &first);
        assert!(parts.is_empty(), "{backend}/{threads} differs from {:?} in {parts:?}", whole[0]);
    }

    if std::env::var_os("TWEENSWARM_NEW_HASHES").is_some() && !first.lines().eq(EXPECTED.lines()) {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/script/hashes.txt");
        std::fs::write(file, &first).unwrap();
    }
    assert!(
        first.lines().eq(EXPECTED.lines()),
        "All runs agree, but these have changed: {:?}\n\n{first}\n\
         A run with TWEENSWARM_NEW_HASHES=1 saves those lines as tests/script/hashes.txt.",
        differences(&first, EXPECTED),
    );
}
