//! One long scenario that uses every feature, and ends in one hash.

use tweenswarm::{Backend, Ease, Follower, Path, Pool, Smoothing, Tween, Vec2};

use super::dice::{Dice, seeded_bytes};
use super::log::Log;
use super::motions::Subject;
use super::{chains, pools};

/// What [`run`] gives everywhere. A change to any result, or to the script, changes it.
pub const EXPECTED: u64 = 0xc661_c68f_566e_d188;

pub const THREADS: [usize; 4] = [1, 2, 7, 32];

pub fn run(backend: Backend) -> u64 {
    let mut log = Log::default();
    for (kind, play) in (0..).zip(pools::KINDS.into_iter().chain([chains::play as _])) {
        for (round, wildness) in (0..).zip([0, 4, 40]) {
            let bytes = seeded_bytes(100 * kind + round, 9000);
            log.note(play(Dice::new(&bytes, wildness), backend));
        }
    }

    // Each is just large enough for threads. A step of the smoothed one uses all 32.
    let line = |i: u32| Tween::line(i as f32, 0.5).duration(0.4 + f64::from(i % 997) / 64.0);
    let smoothed = |i| line(i).ease(Ease::ELASTIC_OUT).smooth(Smoothing::half_life(0.1));
    crowd(backend, (0..133_000).map(smoothed), &mut log);
    let points = [[0.0, 0.0], [300.0, 200.0], [500.0, -100.0], [800.0, 300.0]];
    let path = Path::<Vec2>::catmull_rom(&points).closed().build().unwrap();
    let walker = |i: u32| {
        Follower::new(&path)
            .speed(if i.is_multiple_of(99) { 9e3 } else { (50 + i % 997) as f32 })
            .tag(i.into())
    };
    crowd(backend, (0..133_000).map(walker), &mut log);
    log.hash()
}

fn crowd<M: Subject>(backend: Backend, motions: impl Iterator<Item = M>, log: &mut Log) {
    let (mut pool, mut events) = (Pool::new(), Vec::new());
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
}
