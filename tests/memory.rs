//! What a pool allocates, as seen by a counting allocator.

use allocation_counter::measure;
use tweenswarm::{Ease, Event, Handle, Repeat, Tween, Tweens, Vec3};

fn bullet(seed: u64) -> Tween<Vec3> {
    Tween::quadratic(Vec3::ZERO, Vec3::X, Vec3::Y)
        .duration(0.1 + (seed % 17) as f64 * 0.05)
        .tag(seed)
}

/// Rayon allocates when it hands work to other threads, and counts are kept per thread.
fn on_one_thread(test: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(test);
}

#[test]
fn a_large_pool_takes_at_most_112_bytes_a_bullet_at_every_size() {
    let (mut pool, mut bytes, mut worst) = (Tweens::new(), 0, 0.0_f64);
    for thousands in 1..=1100 {
        bytes += measure(|| {
            for seed in 0..1000 {
                pool.spawn(bullet(seed)).unwrap();
            }
        })
        .bytes_current;
        if thousands >= 20 {
            worst = worst.max(bytes as f64 / pool.len() as f64);
        }
    }
    // A step in which every bullet finishes needs the most working memory.
    let count = pool.len() as f64;
    let working = measure(|| pool.step(1.0, &mut Vec::new()).unwrap()).bytes_current as f64 / count;
    println!(
        "bytes per bullet: at worst {worst:.1}, and {working:.1} more once all have finished together"
    );
    assert!(pool.is_empty());
    assert!(worst + working <= 112.0);
}

#[test]
fn a_warm_pool_allocates_nothing() {
    on_one_thread(|| {
        let eases = [Ease::LINEAR, Ease::BACK_OUT, Ease::from_fn(f64::sqrt).unwrap()];
        let tween = |seed: u64| {
            let laps = 1 + (seed / 3 % 2) as u32;
            bullet(seed)
                .ease(eases[seed as usize % 3].clone())
                .laps(laps, Repeat::PingPong)
                .report_laps()
        };
        let mut pool = Tweens::new();
        let (mut events, mut handles) = (Vec::<Event<Vec3>>::new(), Vec::<Handle>::new());
        let mut values = vec![Vec3::ZERO; 150_000];
        let mut round = || {
            pool.spawn_batch((0..140_000).map(tween), &mut handles).unwrap();
            for frame in 0..10 {
                pool.step(0.1, &mut events).unwrap();
                for event in events.iter().take(1000) {
                    pool.spawn(tween(event.tag())).unwrap();
                }
                pool.remove_batch(&handles[frame * 100..][..50]);
                pool.remove_tagged(frame as u64 + 5000);
                pool.pause(handles[frame + 9000]);
                pool.finish(handles[frame + 7000]);
                pool.write_values(&mut values).unwrap();
                pool.for_each_batch(|batch| assert!(!batch.directions().is_empty()));
            }
            pool.clear();
            handles.clear();
        };
        assert!(measure(&mut round).count_total > 0);
        assert_eq!(measure(&mut round).count_total, 0);
    });
}

#[test]
fn a_reserved_pool_allocates_nothing_from_the_start() {
    let (mut pool, mut events) = (Tweens::new(), Vec::with_capacity(10_000));
    let eases = [Ease::LINEAR, Ease::from_fn(f64::sqrt).unwrap()];
    eases.iter().for_each(|ease| pool.reserve(5000, &bullet(0).ease(ease.clone())).unwrap());
    let info = measure(|| {
        for seed in 0..10_000 {
            pool.spawn(bullet(seed).ease(eases[seed as usize % 2].clone())).unwrap();
        }
        pool.step(1.0, &mut events).unwrap();
    });
    assert_eq!((info.count_total, events.len()), (0, 10_000));
}

#[test]
fn shrinking_returns_the_memory_of_entities_that_are_gone() {
    let mut pool = Tweens::new();
    let info = measure(|| {
        for seed in 0..200_000 {
            pool.spawn(bullet(seed).delay(if seed < 1000 { 5.0 } else { 0.0 })).unwrap();
        }
        pool.step(2.0, &mut Vec::new()).unwrap();
        pool.shrink_to_fit();
    });
    assert_eq!(pool.len(), 1000);
    assert!(info.bytes_current < 1000 * 112, "{} bytes", info.bytes_current);
}

#[test]
fn a_stream_of_custom_eases_leaves_nothing_behind() {
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    let mut stream = |count| {
        for _ in 0..count {
            pool.spawn(Tween::line(0.0, 1.0).ease(Ease::from_fn(|t| t * t).unwrap())).unwrap();
            pool.step(0.25, &mut events).unwrap();
        }
    };
    stream(100);
    assert_eq!(measure(|| stream(400)).bytes_current, 0);
}
