//! Requests at and past the limits, in a process that has 1 GB of address space.
//!
//! It is one test in a program of its own, since the cap holds for the whole process.

#![cfg(all(target_os = "linux", feature = "chain", feature = "svg"))]

use std::iter::{from_fn, repeat_n};

use tweenswarm::chain::{
    self, Chain, Chains, MAX_CHAINS, Property, Stagger, Timeline, timeline, tween,
};
use tweenswarm::limits::*;
use tweenswarm::{
    Curve, Ease, Error, EventKind, Extrapolation, Hitbox, Keyframe, Path, Pattern, Repeat, Shot,
    Shots, Smoothing, Snapshot, Target, Tween, Tweens, Vec2, Vec3,
};

#[test]
fn nothing_aborts_under_a_memory_cap() {
    rlimit::Resource::AS.set(1 << 30, 1 << 30).unwrap();
    a_thread_with_no_memory_for_a_tile();
    entities();
    a_pool_that_fills_the_memory();
    paths();
    curves_and_eases();
    chains();
    timelines();
    patterns();
    targets();
    hits();
}

#[track_caller]
fn assert_out_of_range<T>(result: Result<T, Error>, subject: &str) {
    let error = result.err().unwrap();
    assert!(matches!(error, Error::OutOfRange { what, .. } if what.contains(subject)), "{error}");
}

fn bullet() -> Tween<Vec3> {
    Tween::quadratic(Vec3::ZERO, Vec3::X, Vec3::Y)
}

fn entities() {
    let (mut pool, mut handles) = (Tweens::new(), Vec::new());
    pool.spawn(bullet()).unwrap();
    let before = pool.checksum();
    for count in [MAX_ENTITIES, usize::MAX] {
        assert_eq!(pool.reserve(count, &bullet()), Err(Error::TooManyEntities));
        assert_eq!(
            pool.spawn_batch(repeat_n(bullet(), count), &mut handles),
            Err(Error::TooManyEntities)
        );
    }
    assert_eq!(pool.reserve(MAX_ENTITIES - 1, &bullet()), Err(Error::OutOfMemory));
    assert_out_of_range(pool.spawn(bullet().duration(MAX_SECONDS.next_up())), "duration");
    assert_out_of_range(pool.step(MAX_SECONDS.next_up(), &mut Vec::new()), "step");

    let endless = pool.spawn_batch(from_fn(|| Some(bullet())), &mut handles).unwrap_err();
    assert!(matches!(endless, Error::Item { cause, .. } if *cause == Error::OutOfMemory));
    assert_eq!((pool.checksum(), handles.len()), (before, 0));
}

fn a_pool_that_fills_the_memory() {
    let (mut pool, mut snapshot) = (Tweens::new(), Snapshot::new());
    let first = pool.spawn(bullet()).unwrap();
    pool.save(&mut snapshot).unwrap();
    let before = snapshot.checksum();
    assert_eq!(
        from_fn(|| Some(pool.spawn(bullet()))).find_map(Result::err),
        Some(Error::OutOfMemory)
    );
    assert!(pool.len() > 5_000_000);
    assert_eq!((pool.save(&mut snapshot), snapshot.checksum()), (Err(Error::OutOfMemory), before));
    pool.step(0.5, &mut Vec::new()).unwrap();
    assert_eq!(pool.value(first), Some(Vec3::new(0.5, 0.25, 0.0)));
}

fn a_thread_with_no_memory_for_a_tile() {
    let mut pool = Tweens::new();
    let smoothed = |i| bullet().smooth(Smoothing::half_life(0.1)).delay(f64::from(i) * -0.005);
    pool.spawn_batch((0..99).map(smoothed), &mut Vec::new()).unwrap();
    let frame = |pool: &mut Tweens<Vec3>| {
        let mut values = [Vec3::NAN; 99];
        let written =
            pool.step(0.25, &mut Vec::new()).and_then(|()| pool.write_values(&mut values));
        (written, values, pool.checksum())
    };
    // A new thread has no working memory yet.
    let (mut starved, mut hoard) = (pool.clone(), Vec::with_capacity(1 << 16));
    let starve = move || {
        for size in [1 << 24, 1 << 20, 1 << 16] {
            hoard.extend(from_fn(|| {
                let mut bytes = Vec::<u8>::new();
                bytes.try_reserve_exact(size).ok().map(|()| bytes)
            }));
        }
        frame(&mut starved)
    };
    assert_eq!(std::thread::spawn(starve).join().unwrap(), frame(&mut pool));
}

fn paths() {
    let mut rng = fastrand::Rng::with_seed(1);
    let points: Vec<Vec3> = from_fn(|| Some(Vec3::new(rng.f32(), rng.f32(), rng.f32())))
        .take(MAX_PATH_POINTS + 1)
        .collect();
    assert_out_of_range(Path::catmull_rom(&points).build(), "points");
    assert_out_of_range(Path::bezier(&points[..=MAX_BEZIER_POINTS]).build(), "points");
    assert_out_of_range(Path::catmull_rom(&points[..9]).tolerance(1e-12).build(), "tolerance");
    assert_eq!(
        Path::catmull_rom(&points[1..]).tolerance(0.01).build().err(),
        Some(Error::PathTooDetailed)
    );
    assert_out_of_range(Path::svg(&" ".repeat(MAX_SVG_BYTES + 1)).build(), "SVG");
    assert_out_of_range(
        Path::svg(&format!("M0 0{}", "h1".repeat(MAX_SVG_BYTES / 2 - 2))).build(),
        "points",
    );

    let longest = Path::polyline(&points[1..]).build().unwrap();
    assert_out_of_range(longest.with_marks(&[0.0; MAX_MARKS + 1]), "marks");
    let many = vec![Vec2::ZERO; 50_000_000];
    assert_out_of_range(Path::polyline(&many).build(), "points");
}

fn curves_and_eases() {
    let keys: Vec<Keyframe> =
        (0..=MAX_KEYS).map(|i| Keyframe::cubic(i as f64, (i % 2) as f32)).collect();
    assert_out_of_range(Curve::through(&keys).build(), "keys");
    assert_eq!(Curve::through(&keys[1..]).build().unwrap().sample(2.0), 0.0);
    let cycling = Curve::through(&keys[..2]).after(Extrapolation::Cycle).span(0.0, MAX_SECONDS);
    assert_out_of_range(cycling.build(), "keys");

    let mut rng = fastrand::Rng::with_seed(1);
    assert!(matches!(Ease::from_fn(|_| rng.f64()), Err(Error::EaseTooRough { .. })));
    assert!(matches!("(".repeat(400 << 20).parse::<Ease>(), Err(Error::Parse { .. })));
}

fn chains() {
    let (mut chains, wait) = (Chains::<Vec<f32>>::new(), tween(0).delay(1.0));
    let mut refusal = |chain: Chain<Vec<f32>>| chain.start(&mut chains).unwrap_err();
    assert_eq!(
        refusal((0..1_000_000).fold(wait.clone(), |chain, _| chain.union())),
        chain::Error::TooDeep
    );
    assert_eq!(
        refusal(tween(0).sequence(std::iter::repeat(wait.clone()))),
        chain::Error::TooManyActions
    );
    assert_eq!(
        refusal(tween(0).parallel(std::iter::repeat(wait.clone()))),
        chain::Error::TooManyActions
    );
    assert_eq!(wait.stagger(0..=MAX_CHAINS, 0.0, &mut chains), Err(chain::Error::TooManyChains));
    assert_eq!(
        wait.stagger(from_fn(|| Some(0)), 0.0, &mut chains),
        Err(chain::Error::TooManyChains)
    );
    assert!(chains.is_empty());
}

fn timelines() {
    const LEVEL: Property<Vec<f32>, f32> =
        Property::field(&|levels: &mut Vec<f32>, id| levels.get_mut(id));
    let rise = || Timeline::from(tween(0).by(1.0, LEVEL, 1.0));
    let doubled = |inner: Timeline<_>, _| timeline(0).then(inner.clone()).then(inner);
    let lapped = |inner: Timeline<_>, _| timeline(0).then(inner.laps(2, Repeat::Restart)).rate(2.0);
    let mut chains = Chains::new();
    for too_large in [
        (0..64).fold(rise(), doubled),
        (0..64).fold(Timeline::new(), doubled),
        (0..64).fold(rise().call(|_| {}), lapped),
        timeline(0).then(rise().call(|_| {}).laps(u32::MAX, Repeat::Restart).rate(1e6)),
        timeline(0).stagger(0.., Stagger::each(0.0), rise()),
        tween(0).set(LEVEL, 1.0).repeat(u32::MAX).repeat(u32::MAX).into(),
    ] {
        assert_eq!(too_large.start(&mut chains), Err(chain::Error::TimelineTooLarge));
    }

    // The deepest chain, within the deepest timeline.
    let deep = move |depth| {
        let chain =
            (1..chain::MAX_DEPTH).fold(tween(0).by(1.0, LEVEL, 1.0), |chain, _| chain.union());
        let eased = |inner: Timeline<_>, _| timeline(0).then(inner.ease_laps(Ease::SMOOTHSTEP));
        (0..depth).fold(Timeline::from(chain).call(|_| {}), eased)
    };
    for depth in [chain::MAX_DEPTH + 1, 1_000_000] {
        assert_eq!(deep(depth).start(&mut chains), Err(chain::Error::TooDeep));
    }
    assert!(chains.is_empty());
    let play = move || {
        let mut levels = vec![0.0];
        deep(chain::MAX_DEPTH).start(&mut chains).unwrap();
        for level in [0.5, 1.0] {
            chains.step(0.5, &mut levels).unwrap();
            assert_eq!(levels, [level]);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(play).unwrap().join().unwrap();
}

fn patterns() {
    let (mut pool, mut events) = (Shots::<Vec2>::new(), Vec::new());
    let shot = || Shot::new().speed(1.0).lasting(1.0);
    let ring = |count: usize| Pattern::ring(count as u32);
    assert!(pool.emit(ring(MAX_PATTERN_ENTITIES + 1).of(shot())).is_err());
    assert!(pool.emit(ring(1 << 12).of(shot().split(ring(1 << 12).of(shot())))).is_err());

    // A thousand million bursts fall due in one step.
    let runaway = pool.emit(ring(1).of(shot()).every(1e-9)).unwrap();
    pool.step(1.0, &mut events).unwrap();
    assert!(events.iter().any(|event| matches!(event.kind(), EventKind::Overflowed { .. })));
    assert!(pool.stop_emitter(runaway) && pool.len() <= MAX_PATTERN_ENTITIES);

    // Each emitter is within the limit, and together they are far more than the memory.
    pool.clear();
    for _ in 0..8 {
        pool.emit(ring(MAX_PATTERN_ENTITIES).of(shot())).unwrap();
    }
    pool.step(0.5, &mut events).unwrap();
    assert!(events.iter().any(|event| matches!(event.kind(), EventKind::Overflowed { .. })));
    assert!(pool.len() >= MAX_PATTERN_ENTITIES);
}

/// It stands at the origin for a second.
fn sitter(hitbox: Hitbox) -> Tween<Vec2> {
    Tween::line(Vec2::ZERO, Vec2::ZERO).hitbox(hitbox)
}

fn targets() {
    let (mut pool, mut events, mut hits) = (Tweens::new(), Vec::new(), Vec::new());
    pool.spawn(sitter(Hitbox::new(0.0))).unwrap();
    let target = |id: u64| Target::circle(id, [(id % 2048) as f32, (id / 2048) as f32], 0.25);
    let mut targets: Vec<_> = (0..MAX_TARGETS as u64 + 1).map(target).collect();
    assert_out_of_range(pool.step_against(0.1, &targets, &mut events, &mut hits), "targets");
    pool.step_against(0.1, &targets[..MAX_TARGETS], &mut events, &mut hits).unwrap();
    assert_eq!((hits.len(), pool.len()), (1, 0));

    // Each of these is a quarter of `MAX_CHORDS` targets or more.
    let buzz = Tween::line(Vec2::ZERO, Vec2::X).duration(1e-4).endless(Repeat::Restart);
    pool.spawn_batch(repeat_n(buzz, 100_000), &mut Vec::new()).unwrap();
    pool.step(1.0, &mut events).unwrap();
    assert_out_of_range(pool.write_targets(&mut targets), "targets");
    assert!(targets.is_empty());
}

fn hits() {
    let (mut pool, mut events, mut hits) = (Tweens::new(), Vec::new(), Vec::new());
    let heap = |ids: std::ops::Range<u64>| {
        Vec::from_iter(ids.map(|id| Target::circle(id, Vec2::ZERO, 1.0)))
    };
    // Ten thousand million pairs touch. The step goes on without them.
    pool.spawn_batch(repeat_n(sitter(Hitbox::new(0.0).only_report()), 100_000), &mut Vec::new())
        .unwrap();
    let result = pool.step_against(2.0, &heap(0..100_000), &mut events, &mut hits);
    assert_eq!((result, hits.len(), events.len()), (Err(Error::TooManyHits), 0, 100_000));
    assert!(pool.is_empty() && events.iter().all(|event| event.kind() == EventKind::Finished));

    // Each step has a quarter of `MAX_HITS`, until the entities can remember no more.
    let (piercer, mut handles) = (sitter(Hitbox::new(0.0).pierce(u32::MAX)), Vec::new());
    pool.spawn_batch(repeat_n(piercer, MAX_HITS / 4 / 64), &mut handles).unwrap();
    let mut step = |pool: &mut Tweens<Vec2>, round: u64| {
        let result =
            pool.step_against(0.0, &heap(64 * round..64 * round + 64), &mut events, &mut hits);
        result.map(|()| hits.len())
    };
    let rounds = (4 * MAX_PIERCED / MAX_HITS) as u64;
    (0..rounds).for_each(|round| assert_eq!(step(&mut pool, round), Ok(MAX_HITS / 4)));
    assert_eq!(step(&mut pool, rounds), Err(Error::TooManyHits));
    pool.remove_batch(&handles[1..]);
    assert_eq!(step(&mut pool, rounds), Ok(64));
}
