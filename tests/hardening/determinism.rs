//! The scenario on this build. `.ci/platforms` runs it on others.

use tweenswarm::Backend;

use crate::script::scenario::{EXPECTED, THREADS, run};

#[test]
fn every_backend_and_number_of_threads_ends_on_the_same_hash() {
    for (backend, threads) in Backend::available().flat_map(|one| THREADS.map(|n| (one, n))) {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let hash = workers.install(|| run(backend));
        assert!(hash == EXPECTED, "{backend} on {threads} threads ends on {hash:#018x}");
    }
}
