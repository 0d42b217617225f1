//! What a pool allocates, as seen by a counting allocator.

use allocation_counter::measure;
use tweenswarm::{
    Ease, Event, Follower, Followers, Handle, Hitbox, Index, Path, Pattern, Repeat, Shot, Shots,
    Smoothing, Target, Transform, Tween, Tweens, Vec2, Vec3,
};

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

fn zigzag(points: usize) -> Vec<Vec2> {
    (0..points).map(|i| Vec2::new(i as f32 * 10.0, (i % 2) as f32 * 10.0)).collect()
}

#[test]
fn a_stream_of_short_lived_paths_leaves_nothing_behind() {
    let (mut pool, mut events) = (Followers::new(), Vec::new());
    let mut stream = |count| {
        for _ in 0..count {
            let paths = [3, 4].map(|points| Path::catmull_rom(&zigzag(points)).build().unwrap());
            let handle = pool.spawn(Follower::new(&paths[0]).speed(40.0)).unwrap();
            pool.set_path(handle, &paths[1], 0.0).unwrap();
            pool.step(0.25, &mut events).unwrap();
        }
    };
    stream(100);
    assert_eq!(measure(|| stream(400)).bytes_current, 0);
}

#[test]
fn paths_and_warm_followers_are_read_without_allocating() {
    let path = Path::catmull_rom(&zigzag(9)).build().unwrap().with_marks(&[5.0]).unwrap();
    let (mut pool, mut events, mut found, mut out) =
        (Followers::new(), Vec::new(), Vec::new(), [Vec2::ZERO; 99]);
    let mut round = || {
        for i in 0..99 {
            let handle =
                pool.spawn(Follower::new(&path).speed(200.0).offset(1.0).report_marks()).unwrap();
            pool.knock_back(
                handle,
                path.closest(path.position(i as f32) + path.direction(2.0))
                    .unwrap()
                    .distance_along(),
            )
            .unwrap();
        }
        path.sample(&[1.0; 99]).positions(&mut out).write().unwrap();
        pool.write_values(&mut out).unwrap();
        pool.find_within(Vec2::ZERO, 9.0, &mut found).unwrap();
        assert!(pool.nearest_end().is_some());
        pool.step(9.0, &mut events).unwrap();
    };
    round();
    assert_eq!(measure(round).count_total, 0);
}

#[test]
fn a_paths_memory_is_in_proportion_to_its_points() {
    let per_point = |count: usize| {
        let points = zigzag(count);
        let peak = measure(|| drop(Path::catmull_rom(&points).build().unwrap())).bytes_max;
        peak as f64 / count as f64
    };
    let (few, many) = (per_point(1000), per_point(100_000));
    println!("peak bytes per point while baking: {few:.0} for 1,000, {many:.0} for 100,000");
    assert!(many <= 1.5 * few);
}

#[test]
fn warm_smoothed_transforms_allocate_nothing() {
    on_one_thread(|| {
        let (mut pool, mut events, mut out) = (Tweens::new(), Vec::new(), vec![[0.0; 16]; 999]);
        let tween = Tween::line(Transform::IDENTITY, Transform::IDENTITY.with_scale(Vec3::X));
        let tween = tween
            .ease(Ease::spring(0.2, 0.1).unwrap())
            .smooth(Smoothing::interp_speed(20.0).settle(0.01));
        let mut round = || {
            for _ in 0..999 {
                let handle = pool.spawn(tween.clone()).unwrap();
                pool.set_end(handle, Transform::IDENTITY).unwrap();
            }
            while !pool.is_empty() {
                pool.step(0.02, &mut events).unwrap();
                pool.sample().matrices(&mut out).write().unwrap();
            }
        };
        round();
        assert_eq!(measure(round).count_total, 0);
    });
}

#[test]
#[cfg(feature = "chain")]
fn warm_chains_allocate_nothing_as_they_loop_end_and_start_again() {
    use tweenswarm::chain::{Chain, Chains, Property, Select};

    const LEVEL: Property<Vec<f32>, f32> =
        Property::field(&|levels: &mut Vec<f32>, id| levels.get_mut(id));
    let swing = Chain::new().to(0.1, LEVEL, 1.0).on_update(|_| {}).ping_pong().repeat(2);
    let lap =
        Chain::new().parallel([swing, Chain::new().delay(0.15).call(|_| {})]).by(0.07, LEVEL, 1.0);
    let (mut levels, mut tweens, endless) =
        (vec![0.0; 600], Chains::new(), lap.clone().union().repeat_forever());
    endless.stagger(0..400, 0.003, &mut tweens).unwrap();
    let mut round = || {
        for target in 300..600 {
            lap.clone().target(target).start(&mut tweens).unwrap();
        }
        tweens.finish(Select::Target(599), &mut levels);
        (0..47).for_each(|_| tweens.step(0.01, &mut levels).unwrap());
        assert_eq!(tweens.len(), 400);
    };
    (0..9).for_each(|_| round());
    assert_eq!(measure(|| (0..9).for_each(|_| round())).count_total, 0);
}

#[test]
#[cfg(feature = "chain")]
fn warm_timelines_and_offsets_allocate_nothing() {
    use tweenswarm::Effect;
    use tweenswarm::chain::{Chain, Chains, Property, Stagger, Timeline, timeline, tween};

    type Levels = Vec<f32>;
    const LEVEL: Property<Levels, f32> = Property::field(&|all: &mut Levels, id| all.get_mut(id));
    let allocations = |first: &Timeline<Levels>, act: &dyn Fn(&mut Chains<_>, _, &mut _, usize)| {
        let (mut levels, mut tweens) = (vec![0.0; 50], Chains::new());
        let handle = first.start(&mut tweens).unwrap();
        let mut frames = || {
            for frame in 0..600 {
                act(&mut tweens, handle, &mut levels, frame);
                tweens.step(0.01, &mut levels).unwrap();
            }
        };
        frames();
        let count = measure(frames).count_total;
        assert!(tweens.running(handle) == 1 && levels.iter().any(|&level| level != 0.0));
        count
    };
    let rise = Chain::new().by(0.1, LEVEL, 1.0).ease(Ease::BACK_OUT);
    let punch = tween(0).effect(0.2, LEVEL, Effect::punch(1.0)).by(0.1, LEVEL, 1.0).additive();
    let swing = Timeline::from(rise.clone().on_update(|_| {})).laps(3, Repeat::PingPong);
    let looping = (timeline(0).stagger(0..40, Stagger::each(0.01), swing).label("cue"))
        .call(|_| {})
        .stagger(30..50, Stagger::total(0.1), punch.clone())
        .endless(Repeat::PingPong)
        .hold();
    let small = timeline(0).then(rise.clone()).then(punch.clone());
    let hooked = timeline(0).then(rise).on_complete(|_| {});

    let counts = [
        allocations(&looping, &|_, _, _, _| {}),
        allocations(&looping, &|tweens, handle, levels, frame| {
            tweens.seek(handle, "cue", levels).unwrap();
            tweens.seek_with_hooks(handle, (frame * 7 % 30) as f64 / 10.0, levels).unwrap();
            tweens.set_rate(handle, [1.0, -1.0][frame % 2]).unwrap();
        }),
        allocations(&looping, &|tweens, _, _, frame| {
            punch.clone().target(frame % 50).start(tweens).unwrap();
        }),
        allocations(&looping, &|tweens, _, _, frame| {
            small.clone().target(frame % 50).start(tweens).unwrap();
        }),
        allocations(&looping, &|tweens, _, _, frame| {
            hooked.clone().target(frame % 50).start(tweens).unwrap();
        }),
    ];
    assert_eq!(counts, [0; 5], "looping, seeking, punches, starts, and starts with a hook");
}

#[test]
fn shrinking_returns_the_memory_of_custom_eases_that_are_gone() {
    let mut pool = Tweens::new();
    let info = measure(|| {
        for _ in 0..500 {
            pool.spawn(Tween::line(0.0, 1.0).ease(Ease::from_fn(|t| t).unwrap())).unwrap();
        }
        pool.clear();
        pool.shrink_to_fit();
    });
    assert!(info.bytes_current < 2000, "{} bytes", info.bytes_current);
}

#[test]
fn reserving_a_little_at_a_time_reallocates_seldom() {
    let mut pool = Tweens::new();
    let info = measure(|| {
        for _ in 0..2000 {
            pool.reserve(100, &bullet(0)).unwrap();
            (0..100).for_each(|seed| _ = pool.spawn(bullet(seed)).unwrap());
        }
    });
    // Growing by a quarter copies each byte five times in all. Growing by 100 rows would a thousand.
    assert!(info.bytes_total < 8 * info.bytes_current as u64, "{info:?}");
}

#[test]
fn a_large_reserved_pool_allocates_nothing_whatever_the_lifetimes() {
    let (mut pool, mut rng) = (Tweens::new(), fastrand::Rng::with_seed(1));
    let (mut events, mut handles) = (Vec::with_capacity(70_000), vec![Handle::NULL; 70_000]);
    pool.keep_finished(true);
    pool.reserve(70_000, &bullet(0)).unwrap();
    let info = measure(|| {
        for _ in 0..30 {
            while pool.len() < 70_000 {
                pool.spawn(bullet(0).duration(0.01 * (rng.f64() * 9.0).exp2())).unwrap();
            }
            pool.step(rng.f64() * 0.1, &mut events).unwrap();
        }
        let count = pool.sample().handles(&mut handles[..]).write().unwrap();
        assert_eq!(pool.remove_batch(&handles), count);
    });
    assert_eq!(info.count_total, 0);
}

#[test]
fn pausing_allocates_nothing() {
    let (mut pool, mut handles) = (Tweens::new(), Vec::new());
    let kinds = [bullet(0), bullet(0).hold(), Tween::ray(Vec3::ZERO, Vec3::X)];
    pool.spawn_batch(kinds.iter().cloned().cycle().take(30_000), &mut handles).unwrap();
    let info = measure(|| handles.iter().for_each(|&handle| assert!(pool.pause(handle))));
    assert_eq!(info.count_total, 0);
}

#[test]
fn a_payload_costs_its_own_bytes_and_a_ray_less_than_an_arc() {
    fn bytes_each<P: bytemuck::Pod>(tween: Tween<Vec3>) -> f64 {
        let mut pool = Tweens::<Vec3, P>::with_payload();
        let info = measure(|| {
            (0..16_000).for_each(|_| _ = pool.spawn_with(tween.clone(), P::zeroed()).unwrap());
            pool.shrink_to_fit();
        });
        info.bytes_current as f64 / 16_000.0
    }
    let (plain, ray) =
        (bytes_each::<()>(bullet(0)), bytes_each::<()>(Tween::ray(Vec3::ZERO, Vec3::X)));
    println!("with no spare capacity, a bullet takes {plain:.1} bytes and a ray {ray:.1}");
    assert_eq!((bytes_each::<[f32; 3]>(bullet(0)) - plain).round(), 12.0);
    assert!(ray < plain);
}

#[test]
fn a_warm_frame_with_homing_payloads_and_those_that_finished_allocates_nothing() {
    let (mut pool, mut events) = (Tweens::<Vec3, u32>::with_payload(), Vec::new());
    let (mut handles, mut payloads) = (Vec::new(), Vec::new());
    pool.keep_finished(true);
    let mut round = || {
        pool.spawn_batch_with((0..20_000).map(|seed| (bullet(seed), 7)), &mut handles).unwrap();
        while !pool.is_empty() {
            pool.set_end_batch(&handles, Vec3::ONE).unwrap();
            pool.step(0.1, &mut events).unwrap();
            pool.set_threads(tweenswarm::Threads::One);
            pool.sample().with_finished().only_started().payloads(&mut payloads).write().unwrap();
        }
        handles.clear();
    };
    round();
    assert_eq!(measure(round).count_total, 0);
}

#[test]
fn a_straight_2d_shot_takes_at_most_72_bytes() {
    const COUNT: usize = 1 << 18;
    for (name, shot) in [("endless", Shot::new()), ("timed", Shot::new().lasting(5.0))] {
        let mut pool = Shots::<Vec2>::new();
        pool.set_bounds([-1000.0; 2], [1000.0; 2]).unwrap();
        let info = measure(|| {
            pool.emit(Pattern::ring(COUNT as u32).of(shot.speed(300.0))).unwrap();
            pool.step(0.1, &mut Vec::new()).unwrap();
            pool.shrink_to_fit();
        });
        let bytes = info.bytes_current as f64 / COUNT as f64;
        println!("bytes per {name} shot: {bytes:.1}");
        assert!(pool.len() == COUNT && bytes <= 72.0);
    }
}

#[test]
fn a_fight_that_has_reached_its_size_allocates_nothing() {
    let (mut pool, mut events) = (Shots::<Vec2>::new(), Vec::new());
    let player = pool.add_anchor([0.0, 300.0]).unwrap();
    let shard = Shot::new().homing(player, 1.0).lasting(0.2).then(Shot::new().lasting(0.1));
    let shell = Shot::new().speed(90.0).lasting(0.3).split(Pattern::fan(3, 1.0).of(shard));
    pool.emit(Pattern::ring(16).of(shell).every(0.05).spin(0.1)).unwrap();
    let mut play = || (0..120).for_each(|_| pool.step(1.0 / 60.0, &mut events).unwrap());
    assert!(measure(&mut play).count_total > 0);
    assert_eq!(measure(&mut play).count_total, 0);
}

/// The same places each time, in a square of this width.
fn scattered(count: usize, width: f32) -> impl Iterator<Item = Vec2> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    (0..count).map(move |_| Vec2::new(rng.f32(), rng.f32()) * width)
}

#[test]
fn the_memory_for_targets_follows_their_number_and_not_their_spread_or_size() {
    let mut pool = Shots::<Vec2>::new();
    pool.spawn(Shot::new().hitbox(Hitbox::new(0.0).layers(0))).unwrap();
    for (count, width) in [100, 10_000].into_iter().flat_map(|n| [0.0, 1e3, 1e17].map(|w| (n, w))) {
        // Every so many are as large as the whole field.
        for huge in [usize::MAX, 50, 3] {
            let target =
                |(rank, at)| Target::circle(0, at, if rank % huge == 1 { width } else { 1.0 });
            let (targets, mut pool) =
                (Vec::from_iter(scattered(count, width).enumerate().map(target)), pool.clone());
            let step =
                || pool.step_against(0.1, &targets, &mut Vec::new(), &mut Vec::new()).unwrap();
            let bytes = measure(step).bytes_max;
            assert!(bytes < 150_000 + 1500 * count as u64, "{bytes} for {count} over {width}");
        }
    }
}

#[test]
fn an_index_takes_at_most_48_bytes_an_entity_whatever_their_spread() {
    for width in [0.0, 1e3, 1e17] {
        let (mut pool, mut index) = (Shots::new(), Index::new());
        pool.spawn_batch(scattered(50_000, width).map(|at| Shot::new().from(at)), &mut Vec::new())
            .unwrap();
        // The thread's own working memory is not the index's.
        pool.write_index(&mut Index::new()).unwrap();
        let bytes = measure(|| pool.write_index(&mut index).unwrap()).bytes_max;
        assert!(bytes <= 48 * 50_000, "{bytes} over {width}");
        let frame = || {
            pool.write_index(&mut index).unwrap();
            assert!(index.nearest([0.0; 2], f32::INFINITY, |_| true).unwrap().is_some());
            assert!(index.within([0.0; 2], width).unwrap().count() > 25_000);
        };
        assert_eq!(measure(frame).count_total, 0);
    }
}

#[test]
fn a_warm_step_against_targets_allocates_nothing_and_forgets_those_that_left() {
    let (mut pool, mut events, mut hits) = (Shots::<Vec2>::new(), Vec::new(), Vec::new());
    let shot = Shot::new().speed(300.0).turn(1.0).lasting(0.5).hitbox(Hitbox::new(2.0).pierce(1));
    pool.emit(Pattern::ring(64).of(shot.then(Shot::new().lasting(0.5))).every(0.05)).unwrap();
    let targets: Vec<_> = (0..)
        .zip(scattered(99, 300.0))
        .map(|(id, at)| Target::circle(id, at, 5.0).graze(9.0))
        .collect();
    let mut count = 0;
    let mut round = || {
        for _ in 0..600 {
            pool.step_against(1.0 / 60.0, &targets, &mut events, &mut hits).unwrap();
            count += hits.len();
        }
    };
    assert!(measure(&mut round).count_total > 0);
    assert_eq!(measure(&mut round).count_total, 0);
    assert!(count > 10_000);
}
