//! Whole game frames, beside the plain loop that a game programmer would write in their place.
//!
//! Each workload has a file, with its two [`Side`]s and its [`Workload`], and a place in [`ALL`].
//! A plain loop is the best that a competent programmer would write in safe scalar Rust.

pub mod chart;
mod check;
mod creeps;
mod curving;
mod hits;
mod homing;
mod objects;
mod rays;
pub mod report;
mod seekers;
mod shots;
mod spawns;
mod sprite;
mod volley;

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::timing::{median, on_first, thread_pool, time};
use check::Shown;

pub const ALL: [Workload; 10] = [
    volley::WORKLOAD,
    shots::WORKLOAD,
    curving::WORKLOAD,
    curving::FIXED_STEP,
    seekers::WORKLOAD,
    rays::WORKLOAD,
    objects::WORKLOAD,
    creeps::WORKLOAD,
    homing::WORKLOAD,
    hits::WORKLOAD,
];

pub const SIZES: [u32; 3] = [2_000, 100_000, 1_000_000];

/// One way of playing a workload: with a pool, or with a plain loop.
trait Side: Send {
    /// Plays a frame, and returns how many entities ended or hit something in it.
    fn frame(&mut self) -> usize;

    /// What the last frame drew, in any order. Only a side that was made for a check can tell.
    fn picture(&self) -> Vec<Shown>;
}

pub struct Workload {
    pub name: &'static str,
    /// A few words for the chart.
    pub summary: &'static str,
    /// The frames that bring it to a steady state.
    warm_up: usize,
    /// The pool and the plain loop to time, with so many entities each.
    sides: fn(usize) -> [Box<dyn Side>; 2],
    /// Plays a fresh pair of sides with so many entities, and says where they disagree.
    check: fn(usize) -> Result<(), String>,
}

/// Times are nanoseconds per entity per frame.
pub struct Outcome {
    pub workload: &'static Workload,
    pub entities: usize,
    pub threads: usize,
    pub ours: f64,
    pub plain: f64,
}

impl Outcome {
    pub fn times_faster(&self) -> f64 {
        self.plain / self.ours
    }
}

/// Checks that the two sides agree, and then times them. The plain loop always has one thread.
pub fn compare(
    workload: &'static Workload,
    entities: usize,
    threads: usize,
) -> Result<Outcome, String> {
    // The longest flights last 36,000 frames, and these turns must be over before they are.
    const TURNS: usize = 31;
    let frames = (200_000 / entities).clamp(1, 1000) as u32;

    let pool = thread_pool(threads);
    pool.install(|| (workload.check)(entities))?;
    let mut sides = (workload.sides)(entities);
    for side in &mut sides {
        pool.install(|| (0..workload.warm_up).for_each(|_| _ = side.frame()));
    }

    // The sides take turns, so that a noisy machine disturbs both alike.
    let (mut samples, start) = ([Vec::new(), Vec::new()], Instant::now());
    for turn in 1..=TURNS {
        for (side, samples) in sides.iter_mut().zip(&mut samples) {
            samples.push(on_first(&pool, || time(frames, || _ = black_box(side.frame()))));
        }
        if turn >= 5 && start.elapsed() > Duration::from_secs(3) {
            break;
        }
    }
    let [ours, plain] =
        samples.map(|seconds| median(seconds) * 1e9 / (f64::from(frames) * entities as f64));
    Ok(Outcome { workload, entities, threads, ours, plain })
}
