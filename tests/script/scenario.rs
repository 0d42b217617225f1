//! One long scenario that uses every feature. Each of its parts ends in a hash.

use tweenswarm::{Backend, Ease, Follower, Path, Pool, Smoothing, Tween, Vec2};

use super::dice::{Dice, seeded_bytes};
use super::log::Log;
use super::motions::Subject;
use super::{chains, pools};

/// The [`Part::line`] of each part, which is the same everywhere. A change to any result, or to
/// the script, changes some of them.
pub const EXPECTED: &str = include_str!("hashes.txt");

pub const THREADS: [usize; 4] = [1, 2, 7, 32];

pub struct Part {
    name: &'static str,
    play: fn(Backend) -> u64,
}

/// Thousands of calls each, on pools that are too small for threads.
pub const SCRIPTS: [Part; 11] = [
    Part { name: "f32_tweens", play: pool_script::<0> },
    Part { name: "vec2_tweens", play: pool_script::<1> },
    Part { name: "vec3_tweens", play: pool_script::<2> },
    Part { name: "vec4_tweens", play: pool_script::<3> },
    Part { name: "quat_tweens", play: pool_script::<4> },
    Part { name: "transform_tweens", play: pool_script::<5> },
    Part { name: "vec2_followers", play: pool_script::<6> },
    Part { name: "vec3_followers", play: pool_script::<7> },
    Part { name: "vec2_shots", play: pool_script::<8> },
    Part { name: "vec3_shots", play: pool_script::<9> },
    Part { name: "chains", play: |backend| script(chains::play, 800, backend) },
];
const _: () = assert!(SCRIPTS.len() == pools::KINDS.len() + 1, "each kind of pool needs a part");

/// Each is just large enough for threads. A step of the smoothed one uses all 32.
pub const CROWDS: [Part; 2] = [
    Part { name: "smoothed_crowd", play: smoothed_crowd },
    Part { name: "follower_crowd", play: follower_crowd },
];

impl Part {
    /// Plays it, and gives its name and its hash.
    pub fn line(&self, backend: Backend) -> String {
        format!("{} {:016x}\n", self.name, (self.play)(backend))
    }
}

/// Plays every part, and gives what should be [`EXPECTED`].
pub fn run(backend: Backend) -> String {
    SCRIPTS.iter().chain(&CROWDS).map(|part| part.line(backend)).collect()
}

/// Every backend and every number of threads at least once, from the widest backend down.
pub fn pairings() -> impl Iterator<Item = (Backend, usize)> {
    let backends: Vec<Backend> = Backend::available().collect();
    let count = backends.len().max(THREADS.len());
    backends.into_iter().rev().cycle().zip(THREADS.into_iter().cycle()).take(count)
}

/// The names of the parts whose lines are not the same in two results of [`run`].
pub fn differences<'a>(got: &'a str, expected: &str) -> Vec<&'a str> {
    let differs = |line: &&str| !expected.lines().any(|other| other == *line);
    got.lines().filter(differs).filter_map(|line| line.split(' ').next()).collect()
}

fn pool_script<const KIND: usize>(backend: Backend) -> u64 {
    script(pools::KINDS[KIND], 100 * KIND as u64, backend)
}

fn script(play: fn(Dice, Backend) -> u64, first_seed: u64, backend: Backend) -> u64 {
    let mut log = Log::default();
    for (seed, wildness) in (first_seed..).zip([0, 4, 40]) {
        log.note(play(Dice::new(&seeded_bytes(seed, 9000), wildness), backend));
    }
    log.hash()
}

fn smoothed_crowd(backend: Backend) -> u64 {
    let line = |i: u32| Tween::line(i as f32, 0.5).duration(0.4 + f64::from(i % 997) / 64.0);
    let smoothed = |i| line(i).ease(Ease::ELASTIC_OUT).smooth(Smoothing::half_life(0.1));
    crowd(backend, (0..133_000).map(smoothed))
}

fn follower_crowd(backend: Backend) -> u64 {
    let points = [[0.0, 0.0], [300.0, 200.0], [500.0, -100.0], [800.0, 300.0]];
    let path = Path::<Vec2>::catmull_rom(&points).closed().build().unwrap();
    let walker = |i: u32| {
        Follower::new(&path)
            .speed(if i.is_multiple_of(99) { 9e3 } else { (50 + i % 997) as f32 })
            .tag(i.into())
    };
    crowd(backend, (0..133_000).map(walker))
}

fn crowd<M: Subject>(backend: Backend, motions: impl Iterator<Item = M>) -> u64 {
    let (mut pool, mut events, mut log) = (Pool::new(), Vec::new(), Log::default());
    pool.set_backend(backend).unwrap();
    pool.spawn_batch(motions, &mut Vec::new()).unwrap();
    let (mut values, mut tags) =
        (vec![bytemuck::Zeroable::zeroed(); pool.len()], vec![0; pool.len()]);
    pool.step(0.43, &mut events).unwrap();
    assert!(!events.is_empty() && pool.len() >= 1 << 17);
    events.iter().for_each(|event| log.event(event));
    pool.sample().at(0.004).values(&mut values).tags(&mut tags).write().unwrap();
    log.floats::<M::Value>(&values);
    log.bytes(&tags);
    log.note(pool.checksum());
    log.hash()
}
