//! What hits must not depend on, and what must not depend on them.

use fastrand::Rng;
use tweenswarm::{
    Backend, Hit, Hitbox, Pattern, Shot, Shots, Snapshot, Target, Tween, Tweens, Vec2,
};

use crate::random::{Stage, between, each_seed, point};
use crate::{pool_of, post, shot, step};

fn crowd(rng: &mut Rng, count: u64, reach: f32) -> Shots<Vec2> {
    let mut pool = Shots::new();
    pool.set_default_hitbox(Hitbox::new(1.0).pierce(1)).unwrap();
    let bullet = |tag| {
        let bullet =
            Shot::new().from(point::<Vec2>(rng, reach)).velocity(point::<Vec2>(rng, 300.0));
        match tag % 64 {
            0 => bullet.turn(3.0),
            1 => bullet.hitbox(Hitbox::new(9.0)),
            2 => bullet.lasting(0.02).then(shot(9000.0)).into(),
            _ => bullet,
        }
        .tag(tag)
    };
    pool.spawn_batch((0..count).map(bullet), &mut Vec::new()).unwrap();
    pool
}

fn enemies(rng: &mut Rng, count: u64, reach: f32) -> Vec<Target<Vec2>> {
    let enemy = |id| {
        let radius = between(rng, 0.0, 9.0);
        let enemy = Target::circle(id, point::<Vec2>(rng, reach), radius);
        enemy.moved_by(point::<Vec2>(rng, 4.0)).graze(radius + 3.0)
    };
    (0..count).map(enemy).collect()
}

/// All that comes of some frames, in a form that differs for any other bits, and how many hits that is.
fn frames(pool: &mut Shots<Vec2>, count: u32, targets: &[Target<Vec2>]) -> (String, usize) {
    let outcomes: Vec<_> = (0..count).map(|_| step(pool, 1.0 / 60.0, targets)).collect();
    let hits = outcomes.iter().map(|(hits, _)| hits.len()).sum();
    (format!("{outcomes:?} {}", pool.checksum()), hits)
}

#[test]
fn every_backend_and_number_of_threads_finds_the_same_hits_in_a_crowd() {
    let rng = &mut Rng::with_seed(1);
    let (pool, targets) = (crowd(rng, 140_000, 2000.0), enemies(rng, 300, 2000.0));
    let mut outcomes =
        Backend::available().flat_map(|one| [(one, 1), (one, 2)]).map(|(backend, threads)| {
            let (mut pool, workers) =
                (pool.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads));
            pool.set_backend(backend).unwrap();
            let outcome = workers.build().unwrap().install(|| frames(&mut pool, 3, &targets));
            assert!(pool.len() >= 1 << 17);
            outcome
        });
    let first = outcomes.next().unwrap();
    assert!(first.1 > 2000 && outcomes.all(|other| other == first));
}

/// Takes some steps against all the targets at once, and against `part` of them at a time. Returns how many hits those had.
fn assert_hits_alike_in_parts(
    pool: &mut Shots<Vec2>,
    targets: &[Target<Vec2>],
    part: usize,
) -> usize {
    let mut count = 0;
    // The margin that each step learns is too wide or too narrow for the next.
    for dt in [0.01, 0.01, 0.3, 0.001, 0.1] {
        let apart = |few: &[_]| step(&mut pool.clone(), dt, few).0;
        let mut all = [targets.chunks(part).flat_map(apart).collect(), step(pool, dt, targets).0];
        let order = |hit: &Hit<Vec2>| (hit.handle(), hit.target(), hit.is_graze());
        all.iter_mut().for_each(|hits: &mut Vec<_>| hits.sort_by_key(order));
        assert!(all[0] == all[1], "{:?} hits", all.map(|hits| hits.len()));
        count += all[0].len();
    }
    count
}

#[test]
fn a_crowd_hits_what_it_would_hit_one_target_at_a_time() {
    let counted = std::cell::Cell::new(0);
    each_seed(6, |rng| {
        let reach = [50.0, 400.0, 3000.0][rng.usize(..3)];
        let (mut pool, targets) = (crowd(rng, 3000, reach), enemies(rng, 60, reach));
        let mut handles = Vec::new();
        pool.for_each_batch(|batch| handles.extend(batch.handles()));
        for handle in handles {
            pool.set_hitbox(handle, pool.hitbox(handle).unwrap().only_report()).unwrap();
        }
        counted.set(counted.get() + assert_hits_alike_in_parts(&mut pool, &targets, 1));
    });
    assert!(counted.get() > 1000);
}

#[test]
fn a_few_hit_among_a_horde_what_they_would_hit_a_few_targets_at_a_time() {
    let counted = std::cell::Cell::new(0);
    each_seed(6, |rng| {
        let reach = [100.0, 400.0, 1500.0][rng.usize(..3)];
        let (mut pool, mut horde) = (Shots::new(), enemies(rng, 3000, reach));
        horde[7] = Target::circle(7, [0.0; 2], reach / 2.0);
        horde[99] = Target::capsule(99, [-reach, 0.0], [reach, 9.0], 1.0);
        pool.set_default_hitbox(Hitbox::new(2.0).only_report()).unwrap();
        // Its short legs give a step more rounds than choose targets of their own.
        let leg = || shot(900.0).veer(0.3).lasting(0.004);
        let zigzag = (0..20).fold(leg().then(leg()), |plan, _| plan.then(leg()));
        pool.emit(Pattern::ring(3).of(zigzag).every(0.1)).unwrap();
        for _ in 0..30 {
            let bullet = shot(between(rng, 0.0, 600.0)).angle(between(rng, 0.0, 6.0));
            pool.spawn(bullet.from(point::<Vec2>(rng, reach / 2.0))).unwrap();
        }
        counted.set(counted.get() + assert_hits_alike_in_parts(&mut pool, &horde, 30));
    });
    assert!(counted.get() > 1000);
}

#[test]
fn a_bad_target_in_a_horde_is_refused_however_far_it_is() {
    let (mut pool, mut horde) = (pool_of(shot(1.0)).0, enemies(&mut Rng::with_seed(3), 500, 400.0));
    horde[321] = Target::circle(0, [1e6, 0.0], -1.0);
    let checksum = pool.checksum();
    let error = pool.step_against(1.0, &horde, &mut Vec::new(), &mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("target 321"), "{error}");
    assert_eq!(pool.checksum(), checksum);
}

#[test]
fn what_a_very_long_way_all_but_touches_does_not_depend_on_earlier_steps() {
    let mut pool = Tweens::new();
    pool.set_default_hitbox(Hitbox::new(0.0).only_report()).unwrap();
    let targets =
        Vec::from_iter((0..40).map(|id| Target::circle(id, [0.0, 20.0 * id as f32], 1.0)));
    for _ in 0..3 {
        pool.spawn(Tween::line([-1e15, 0.0], [1e15, 0.0])).unwrap();
        let fresh = step(&mut pool.clone(), 1.0, &targets);
        assert_eq!(step(&mut pool, 1.0, &targets), fresh);
        assert!(fresh.0.iter().any(|hit| hit.target() == 0));
    }
}

#[test]
fn a_rollback_brings_back_what_was_pierced_and_grazed() {
    let rng = &mut Rng::with_seed(2);
    let (mut pool, mut unrelated) = (crowd(rng, 2000, 200.0), crowd(rng, 5000, 100.0));
    let (targets, others, mut saved) =
        (enemies(rng, 50, 200.0), enemies(rng, 90, 200.0), Snapshot::new());
    frames(&mut unrelated, 3, &others);
    unrelated.save(&mut saved).unwrap();
    frames(&mut pool, 4, &targets);
    pool.save(&mut saved).unwrap();
    let (checksum, future) = (pool.checksum(), frames(&mut pool, 9, &targets));
    assert!(future.1 > 500 && saved.checksum() == checksum);

    pool.set_default_hitbox(Hitbox::new(7.0)).unwrap();
    pool.set_hit_tolerance(5.0).unwrap();
    frames(&mut pool, 9, &others);
    for pool in [&mut pool, &mut unrelated] {
        pool.restore(&saved).unwrap();
        assert!(pool.checksum() == checksum && frames(pool, 9, &targets) == future);
    }
}

#[test]
fn the_checksum_counts_all_that_decides_hits() {
    let changes: [fn(&mut Shots<Vec2>); 8] = [
        |_| {},
        |pool| pool.set_hit_tolerance(1.0).unwrap(),
        |pool| pool.set_default_hitbox(Hitbox::new(1.0)).unwrap(),
        |pool| pool.set_default_hitbox(Hitbox::new(0.0).layers(1)).unwrap(),
        |pool| pool.set_default_hitbox(Hitbox::new(0.0).pierce(1)).unwrap(),
        |pool| drop(step(pool, 0.0, &[post(1, 0.0, 1.0)])),
        |pool| drop(step(pool, 0.0, &[post(2, 0.0, 1.0)])),
        |pool| drop(step(pool, 0.0, &[post(2, 5.0, 1.0).graze(9.0)])),
    ];
    let checksums = changes.map(|change| {
        let (mut pool, _) = pool_of(shot(1.0).hitbox(Hitbox::new(0.0).pierce(5)));
        change(&mut pool);
        step(&mut pool, 1.0, &[]);
        pool.checksum()
    });
    assert_eq!(std::collections::HashSet::from(checksums).len(), changes.len());
}

#[test]
fn with_nothing_to_hit_it_is_a_plain_step() {
    each_seed(8, |rng| {
        let Stage { mut pools, cast, .. } = Stage::<Shot<Vec2>>::new(rng);
        let mut plain = pools.swap_remove(0);
        plain.set_bounds([-300.0; 2], [300.0; 2]).unwrap();
        for _ in 0..9 {
            let plan = cast.plan::<Vec2>(rng, true, true).split(Pattern::ring(3).of(shot(400.0)));
            plain.emit(cast.pattern::<Vec2, Shot<Vec2>>(rng, 3).of(plan)).unwrap();
        }
        let targets = [vec![], vec![post(0, 1e5, 9.0)], vec![post(0, 0.0, 1e3).mask(0)]];
        let (mut pools, mut events, mut count) = ([(); 3].map(|()| plain.clone()), Vec::new(), 0);
        for _ in 0..30 {
            plain.step(0.13, &mut events).unwrap();
            count += events.len();
            for (pool, targets) in pools.iter_mut().zip(&targets) {
                assert_eq!(step(pool, 0.13, targets), (vec![], events.clone()));
                assert_eq!(pool.checksum(), plain.checksum());
            }
        }
        assert!(count > 9);
    });
}
