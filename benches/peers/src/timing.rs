//! Timing several things in turn, so that a noisy machine disturbs them all alike.

use std::sync::Mutex;
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Does its work so many times, and returns the seconds that that took.
pub type Timed<'a> = Box<dyn FnMut(u32) -> f64 + 'a>;

/// After one run to take the caches back.
pub fn time(runs: u32, mut work: impl FnMut()) -> f64 {
    work();
    let start = Instant::now();
    (0..runs).for_each(|_| work());
    start.elapsed().as_secs_f64()
}

/// Seconds per run of each, as the median of turns of about 3 ms. It takes about `seconds` for each.
pub fn alternate(seconds: f64, all: &mut [Timed<'_>]) -> Vec<f64> {
    let once: Vec<f64> = all.iter_mut().map(|timed| timed(1).max(1e-7)).collect();
    let runs: Vec<u32> = once.iter().map(|once| (3e-3 / once).ceil() as u32).collect();
    let (mut samples, mut spent) = (vec![Vec::new(); all.len()], vec![0.0; all.len()]);
    for turn in 0..(seconds / 3e-3) as u32 {
        // One whose single run is very long sits out some turns.
        for index in 0..all.len() {
            if spent[index] <= f64::from(turn) * 9e-3 {
                let took = all[index](runs[index]);
                samples[index].push(took / f64::from(runs[index]));
                spent[index] += took;
            }
        }
    }
    samples.into_iter().map(median).collect()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Its threads each stay on a core, since the cores of a shared machine are not equally busy.
pub fn thread_pool(threads: usize) -> ThreadPool {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    let pin = move |thread: usize| {
        cores.get(thread).into_iter().for_each(|&core| _ = core_affinity::set_for_current(core))
    };
    ThreadPoolBuilder::new().num_threads(threads).start_handler(pin).build().unwrap()
}

/// Runs `timed` on the pool's first thread, and so on the same core whatever the pool.
pub fn on_first(pool: &ThreadPool, timed: impl FnMut() -> f64 + Send) -> f64 {
    let timed = Mutex::new(timed);
    pool.broadcast(|thread| if thread.index() == 0 { timed.lock().unwrap()() } else { 0.0 })[0]
}
