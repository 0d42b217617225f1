//! Saving, restoring and summing a pool, beside copying as many bytes.

mod harness;

use std::hint::black_box;

use criterion::Criterion;
use harness::{compare, on_threads};
use tweenswarm::{
    Follower, Followers, Motion, Path, Pool, Repeat, Snapshot, Tween, Tweens, Vec2, Vec3,
};

fn bullets(count: usize) -> Tweens<Vec3> {
    let bullet = |i| Tween::quadratic(Vec3::ZERO, Vec3::X * i as f32, Vec3::Y);
    let mut pool = Tweens::new();
    pool.spawn_batch((0..count).map(bullet), &mut Vec::new()).unwrap();
    pool
}

/// A hundred on each path.
fn walkers(count: usize) -> Followers<Vec2> {
    let mut pool = Followers::new();
    for i in 0..count / 100 {
        let path = Path::polyline(&[[0.0, 0.0], [100.0, i as f32]]).build().unwrap();
        let walker = Follower::new(&path).speed(7.0).endless(Repeat::Restart);
        pool.spawn_batch(std::iter::repeat_n(walker, 100), &mut Vec::new()).unwrap();
    }
    pool
}

fn copy(bytes: usize) -> impl FnMut() {
    let (from, mut to) = (vec![1_u8; bytes], vec![2_u8; bytes]);
    move || black_box(&mut to).copy_from_slice(black_box(&from))
}

/// `bytes` are an entity's, with no spare capacity.
fn rollback<M: Motion>(c: &mut Criterion, name: &str, bytes: usize, make: fn(usize) -> Pool<M>) {
    for count in [1_000, 100_000, 1_000_000] {
        let baseline = ("copying", || copy(bytes * count));
        let saved = || {
            let (pool, mut snapshot) = (make(count), Snapshot::new());
            pool.save(&mut snapshot).unwrap();
            (pool, snapshot)
        };
        let save = || {
            let (pool, mut snapshot) = saved();
            move || pool.save(black_box(&mut snapshot)).unwrap()
        };
        let restore = || {
            let (mut pool, snapshot) = saved();
            move || black_box(&mut pool).restore(&snapshot).unwrap()
        };
        let checksum = || {
            let pool = make(count);
            move || _ = black_box(pool.checksum())
        };
        compare(c, (&format!("save_{name}"), count), save, baseline);
        compare(c, (&format!("restore_{name}"), count), restore, baseline);
        compare(c, (&format!("checksum_{name}"), count), checksum, baseline);
    }
}

fn main() {
    on_threads(1, |c| {
        rollback(c, "bullets", 73, bullets);
        rollback(c, "walkers", 77, walkers);
    });
}
