//! Whole game frames, beside the plain loop that a game programmer would write in their place.
//!
//! Each workload has a file, with its two [`Side`]s and its [`Workload`], and a place in [`ALL`].
//! A plain loop is the best that a competent programmer would write in safe scalar Rust.

mod boss;
pub mod chart;
mod check;
mod creeps;
mod curving;
mod grid;
mod hits;
mod homing;
mod horde;
mod objects;
mod rays;
pub mod report;
mod seekers;
mod shots;
mod spawns;
mod sprite;
mod sweep;
mod towers;
mod volley;

use std::hint::black_box;
use std::time::Instant;

use rayon::ThreadPool;

use crate::timing::{median, on_first, thread_pool, time};

pub const ALL: [Workload; 13] = [
    volley::WORKLOAD,
    shots::WORKLOAD,
    curving::WORKLOAD,
    curving::FIXED_STEP,
    seekers::WORKLOAD,
    hits::WORKLOAD,
    sweep::WORKLOAD,
    boss::WORKLOAD,
    towers::WORKLOAD,
    rays::WORKLOAD,
    objects::WORKLOAD,
    creeps::WORKLOAD,
    homing::WORKLOAD,
];

/// These run only when they are named.
pub fn variants() -> impl Iterator<Item = &'static Workload> {
    sweep::VARIANTS.iter().chain([&horde::WORKLOAD])
}

pub const SIZES: [u32; 3] = [2_000, 100_000, 1_000_000];

/// One way of playing a workload: with a pool, or with a plain loop.
trait Side: Send {
    /// Plays a frame, and returns how many entities ended or hit something in it.
    fn frame(&mut self) -> usize;
}

/// Which frames are timed.
#[derive(Clone, Copy)]
enum Course {
    /// Any, after those that bring it to a steady state.
    Steady { warm_up: usize },
    /// All of them, from a new game.
    Scripted { frames: usize },
}

pub struct Workload {
    pub name: &'static str,
    /// A few words for the chart.
    pub summary: &'static str,
    course: Course,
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
    let pool = thread_pool(threads);
    pool.install(|| (workload.check)(entities))?;
    let sides = || (workload.sides)(entities);
    let seconds = match workload.course {
        Course::Steady { warm_up } => {
            let (mut sides, frames) = (sides(), (200_000 / entities).clamp(1, 1000) as u32);
            for side in &mut sides {
                pool.install(|| (0..warm_up).for_each(|_| _ = side.frame()));
            }
            let turn = |side: &mut Box<dyn Side>| {
                on_first(&pool, || time(frames, || _ = black_box(side.frame()))) / f64::from(frames)
            };
            medians(5, || sides.each_mut().map(turn))
        }
        Course::Scripted { frames } => medians(1, || play(&pool, sides(), frames)),
    };
    let [ours, plain] = seconds.map(|seconds| seconds * 1e9 / entities as f64);
    Ok(Outcome { workload, entities, threads, ours, plain })
}

/// The sides take turns, so that a noisy machine disturbs both alike.
fn medians(least_turns: usize, mut turn: impl FnMut() -> [f64; 2]) -> [f64; 2] {
    // The longest flights last 36,000 frames, and these turns must be over before they are.
    const TURNS: usize = 31;
    let (mut turns, start) = (Vec::new(), Instant::now());
    while turns.len() < least_turns || turns.len() < TURNS && start.elapsed().as_secs() < 3 {
        turns.push(turn());
    }
    [0, 1].map(|side| median(turns.iter().map(|turn| turn[side]).collect()))
}

/// The mean seconds of a frame, when the sides play a second of the game in turn.
fn play(pool: &ThreadPool, mut sides: [Box<dyn Side>; 2], frames: usize) -> [f64; 2] {
    let mut seconds = [0.0; 2];
    for first in (0..frames).step_by(60) {
        for (side, seconds) in sides.iter_mut().zip(&mut seconds) {
            *seconds += on_first(pool, || {
                let start = Instant::now();
                (first..frames.min(first + 60)).for_each(|_| _ = black_box(side.frame()));
                start.elapsed().as_secs_f64()
            });
        }
    }
    seconds.map(|seconds| seconds / frames as f64)
}
