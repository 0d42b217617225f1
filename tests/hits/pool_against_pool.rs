//! One pool's entities as the targets of another's.

use fastrand::Rng;
use tweenswarm::limits::MAX_COORDINATE;
use tweenswarm::reference::distance_to;
use tweenswarm::{
    Ease, Follower, Handle, Hitbox, Motion, Path, Pattern, Pool, Repeat, Shot, Shots, Smoothing,
    Target, Tween, Tweens, Vec2, Wave,
};

use crate::random::{Stage, between, each_seed, point, seconds, wide};
use crate::{assert_hit, ids, pool_of, shot, step};

/// Those of a step.
fn targets_of<M: Motion<Value = Vec2>>(pool: &mut Pool<M>, dt: f64) -> Vec<Target<Vec2>> {
    let mut targets = vec![Target::circle(0, [0.0; 2], 1e9)];
    step(pool, dt, &[]);
    pool.write_targets(&mut targets).unwrap();
    targets
}

/// The tags of the posts, at these places, that any of `targets` touches.
fn touched(places: &[[f32; 2]], targets: &[Target<Vec2>]) -> Vec<u64> {
    let mut posts = Shots::new();
    for (tag, &at) in (0..).zip(places) {
        posts.spawn(shot(0.0).from(at).tag(tag).hitbox(Hitbox::new(0.5))).unwrap();
    }
    step(&mut posts, 1.0, targets).0.iter().map(|hit| hit.tag()).collect()
}

#[test]
fn a_hit_names_the_other_entity_and_counts_both_radii_and_layers() {
    let (mut enemies, enemy) =
        pool_of(shot(-100.0).from([105.0, 0.0]).hitbox(Hitbox::new(3.0).layers(2)));
    let (mut bullets, _) = pool_of(shot(100.0).hitbox(Hitbox::new(2.0).layers(6)));
    bullets.spawn(shot(100.0).hitbox(Hitbox::new(2.0).layers(1))).unwrap();
    let (hits, _) = step(&mut bullets, 1.0, &targets_of(&mut enemies, 1.0));
    assert_eq!((ids(&hits), Handle::from(hits[0].target())), (vec![enemy.into()], enemy));
    assert_hit(&hits[0], 0.5, [52.0, 0.0], [-1.0, 0.0]);
}

#[test]
fn one_that_curves_is_hit_once_and_only_on_its_curve() {
    let path = Path::polyline(&[[0.0, 0.0], [50.0, 0.0], [50.0, 50.0]]).build().unwrap();
    let targets =
        targets_of(&mut pool_of(Follower::new(&path).speed(99.0).hitbox(Hitbox::new(1.0))).0, 1.0);
    assert_eq!(touched(&[[25.0, 25.0], [50.0, 0.0], [50.0, 40.0], [48.0, 2.0]], &targets), [1, 2]);
    let (mut giant, _) = pool_of(shot(0.0).hitbox(Hitbox::new(500.0).only_report()));
    assert!(targets.len() > 1 && step(&mut giant, 1.0, &targets).0.len() == 1);
}

#[test]
fn every_leg_of_the_step_is_there_but_no_delay() {
    let plan = shot(100.0)
        .lasting(0.25)
        .then(shot(100.0).heading([0.0, 1.0]).lasting(0.25))
        .then(shot(-100.0).heading([1.0, 0.0]));
    let (mut pool, _) = pool_of(plan);
    pool.spawn(shot(1.0).from([0.0, -9.0]).delay(2.0)).unwrap();
    let places = [[10.0, 0.0], [25.0, 10.0], [-20.0, 25.0], [30.0, 0.0], [25.0, -5.0], [0.0, -9.0]];
    assert_eq!(touched(&places, &targets_of(&mut pool, 1.0)), [0, 1, 2]);
}

#[test]
fn each_leg_has_its_own_radius() {
    let plan = shot(100.0)
        .lasting(0.5)
        .hitbox(Hitbox::new(1.0))
        .then(shot(100.0).hitbox(Hitbox::new(9.0)));
    let targets = targets_of(&mut pool_of(plan).0, 1.0);
    assert_eq!(touched(&[[20.0, 5.0], [80.0, 5.0], [20.0, 1.0]], &targets), [1, 2]);
}

#[test]
fn one_that_finished_is_there_only_if_it_is_kept() {
    for (keeps, wanted) in [(false, &[][..]), (true, &[0, 1])] {
        let (mut pool, handle) = pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).duration(0.5));
        pool.keep_finished(keeps);
        let targets = targets_of(&mut pool, 1.0);
        assert_eq!(touched(&[[1.0, 0.0], [100.0, 0.0], [102.0, 0.0]], &targets), wanted);
        let (mut late, _) =
            pool_of(shot(100.0).from([100.0, -75.0]).heading([0.0, 1.0]).hitbox(Hitbox::new(1.0)));
        let early = late.spawn(shot(0.0).hitbox(Hitbox::new(1.0))).unwrap();
        let hits = step(&mut late, 1.0, &targets).0;
        let pairs = Vec::from_iter(hits.iter().map(|hit| (hit.handle(), hit.target().into())));
        assert_eq!(pairs, Vec::from_iter(keeps.then_some((early, handle))));
    }
}

#[test]
fn one_that_a_hit_ended_is_there_until_then() {
    let (mut pool, mut targets) = (pool_of(shot(100.0)).0, Vec::new());
    pool.keep_finished(true);
    step(&mut pool, 1.0, &[Target::circle(0, [51.0, 0.0], 1.0)]);
    pool.write_targets(&mut targets).unwrap();
    assert_eq!(touched(&[[20.0, 0.0], [50.0, 0.0], [60.0, 0.0]], &targets), [0, 1]);
    let (mut late, _) =
        pool_of(shot(100.0).from([50.0, -75.0]).heading([0.0, 1.0]).hitbox(Hitbox::new(1.0)));
    assert_eq!(step(&mut late, 1.0, &targets).0, []);
}

#[test]
fn one_that_was_fired_in_the_step_is_there_from_then() {
    let mut pool = Shots::new();
    pool.emit(Pattern::ring(1).of(shot(100.0)).delay(0.5)).unwrap();
    let targets = targets_of(&mut pool, 1.0);
    assert_eq!(touched(&[[-9.0, 0.0], [40.0, 0.0], [60.0, 0.0]], &targets), [1]);
    let (hits, _) = step(&mut pool_of(shot(0.0).hitbox(Hitbox::new(1.0))).0, 1.0, &targets);
    assert_eq!(hits[0].time(), 0.5);
}

#[test]
fn a_pool_that_is_paused_or_has_not_stepped_stands_still() {
    let line = Tween::line([0.0, 0.0], [100.0, 0.0]);
    for tween in
        [line.clone(), line.clone().ease(Ease::QUAD_OUT), line.smooth(Smoothing::half_life(0.1))]
    {
        let ((mut pool, handle), mut targets) = (pool_of(tween), Vec::new());
        pool.write_targets(&mut targets).unwrap();
        assert_eq!(touched(&[[0.0, 0.0], [9.0, 0.0]], &targets), [0]);
        step(&mut pool, 0.5, &[]);
        pool.pause_clock();
        let places = [[0.0, 0.0], [9.0, 0.0], pool.value(handle).unwrap().to_array()];
        assert_eq!(touched(&places, &targets_of(&mut pool, 0.5)), [2]);
    }
}

/// Checks that the targets of a step are where samples that look back show the entities. Returns how often.
fn compare_with_samples<M: Motion<Value = Vec2>>(pool: &mut Pool<M>, rng: &mut Rng) -> usize {
    let dt = [1.0 / 60.0, 0.3][rng.usize(..2)];
    let targets = targets_of(pool, dt);
    let mut count = 0;
    for share in (1..16).step_by(2).map(|part| f64::from(part) / 16.0) {
        let (mut values, sample) = (Vec::<Vec2>::new(), pool.sample().at((share - 1.0) * dt));
        sample.only_started().values(&mut values).write().unwrap();
        let gap = |target: &_, at: &Vec2| distance_to(target, share, wide(*at));
        for at in &values {
            assert!(targets.iter().any(|target| gap(target, at) < 0.011), "nothing is at {at}");
        }
        for target in targets.iter().filter(|target| gap(target, &Vec2::ZERO).is_finite()) {
            assert!(values.iter().any(|at| gap(target, at) < 0.011), "nothing is at {target:?}");
        }
        count += values.len();
    }
    count
}

#[test]
fn targets_are_where_the_entities_were() {
    each_seed(12, |rng| {
        let Stage { mut pools, cast, .. } = Stage::<Shot<Vec2>>::new(rng);
        let (mut shots, mut tweens, mut followers) =
            (pools.swap_remove(0), Tweens::new(), Pool::new());
        for _ in 0..9 {
            let plan = cast.plan::<Vec2>(rng, true, false).from(point::<Vec2>(rng, 200.0));
            shots.spawn(plan.delay(seconds(rng, 0.0, 0.3) + 1e-5)).unwrap();
            let [a, b, c, d] = [(); 4].map(|()| point::<Vec2>(rng, 200.0));
            let tween = Tween::cubic(a, b, c, d)
                .constant_speed()
                .wave(Wave::new(3.0, between(rng, 0.0, 9.0)));
            let lap = seconds(rng, 0.2, 2.0) + 1e-5;
            tweens.spawn(tween.duration(lap).endless(Repeat::PingPong)).unwrap();
            let path = Path::catmull_rom(&[a, b, c, d]).build().unwrap();
            let follower = Follower::new(&path).offset(between(rng, -9.0, 9.0)).rotate(lap as f32);
            followers
                .spawn(follower.duration(lap).start_at(50.0).endless(Repeat::Restart))
                .unwrap();
        }
        let mut count = 0;
        for _ in 0..6 {
            count += compare_with_samples(&mut shots, rng);
            count +=
                compare_with_samples(&mut tweens, rng) + compare_with_samples(&mut followers, rng);
        }
        assert!(count > 800);
    });
}

#[test]
fn targets_are_where_the_entities_were_when_most_go_straight() {
    each_seed(3, |rng| {
        let (mut shots, mut tweens, mut followers) = (Shots::new(), Tweens::new(), Pool::new());
        let player = shots.add_anchor([0.0, 9000.0]).unwrap();
        let road = Path::polyline(&[[0.0, 0.0], [90.0, 0.0], [90.0, 400.0]]).build().unwrap();
        for rank in 0..50 {
            // Some set off, turn or arrive within each step, beside those that do not.
            let [delay, time] = [(); 2].map(|()| seconds(rng, 0.0, 0.6) + 1e-5);
            let [from, to] = [(); 2].map(|()| point::<Vec2>(rng, 200.0));
            let first = if rank % 2 == 0 { shot(90.0) } else { shot(90.0).homing(player, 2.0) };
            let plan = first.lasting(time).then(shot(70.0).veer(1.0));
            shots.spawn(plan.from(from).delay(delay)).unwrap();
            let ease = [Ease::LINEAR, Ease::QUAD_IN_OUT][rank % 2].clone();
            tweens
                .spawn(Tween::line(from, to).ease(ease).delay(delay).duration(time).hold())
                .unwrap();
            let creep = Follower::new(&road).speed(between(rng, 50.0, 300.0));
            followers.spawn(creep.delay(delay).hold()).unwrap();
        }
        let mut count = 0;
        for _ in 0..8 {
            count += compare_with_samples(&mut shots, rng);
            count +=
                compare_with_samples(&mut tweens, rng) + compare_with_samples(&mut followers, rng);
        }
        assert!(count > 1000);
    });
}

#[test]
fn a_straight_flier_in_3d_is_one_moving_sphere_with_its_hitbox() {
    let (mut pool, mut targets, mut wanted) = (Shots::new(), Vec::new(), Vec::new());
    for rank in 0..40_u8 {
        let (x, hitbox) = (f32::from(rank), Hitbox::new(rank.into()).layers(rank.into()));
        let flier = Shot::new().from([x, 1.0, 2.0]).velocity([0.0, 0.0, 8.0]).hitbox(hitbox);
        let sphere = Target::sphere(pool.spawn(flier).unwrap().into(), [x, 1.0, 6.0], x);
        wanted.push(sphere.moved_by([0.0, 0.0, 4.0]).mask(rank.into()));
    }
    step(&mut pool, 0.5, &[]);
    pool.write_targets(&mut targets).unwrap();
    assert_eq!(targets, wanted);
}

#[test]
fn one_at_the_limit_is_a_target_there_and_one_beyond_is_still_accepted() {
    let [low, high] = [[-MAX_COORDINATE, 0.0], [MAX_COORDINATE, 0.0]];
    let mut edge = pool_of(shot(0.0).from(high)).0;
    assert_eq!(touched(&[[MAX_COORDINATE / 2.0, 0.0], high], &targets_of(&mut edge, 1.0)), [1]);
    for ease in [Ease::LINEAR, Ease::BACK_OUT] {
        let (mut wild, _) = pool_of(Tween::line(low, high).ease(ease).hold());
        assert_eq!(touched(&[high, [0.0, 1e9]], &targets_of(&mut wild, 1.0)), [0]);
    }
}

#[test]
fn one_that_holds_is_there_on_its_way_to_its_end() {
    fn check<M: Motion<Value = Vec2>>(mut pool: Pool<M>) {
        let targets = targets_of(&mut pool, 0.1);
        for (share, x) in [(0.0, 0.0), (0.25, 50.0), (0.5, 100.0), (0.9, 100.0)] {
            let (at, mut values) = (Vec2::new(x, 0.0), Vec::<Vec2>::new());
            let gaps = targets.iter().map(|target| distance_to(target, share, wide(at)));
            assert!(gaps.fold(f64::INFINITY, f64::min) < 0.01, "nothing is at {at}: {targets:?}");
            pool.sample().at((share - 1.0) * 0.1).values(&mut values).write().unwrap();
            assert!(values[0].abs_diff_eq(at, 0.01), "{values:?} is not {at}");
        }
        assert_eq!(touched(&[[50.0, 0.0], [100.0, 0.0]], &targets_of(&mut pool, 0.1)), [1]);
    }
    let path = Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap();
    check(pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).duration(0.05).hold()).0);
    check(pool_of(Follower::new(&path).duration(0.05).hold()).0);
}

#[test]
fn a_follower_that_reports_its_start_is_never_behind_that() {
    let road = Path::polyline(&[[0.0, 0.0], [900.0, 0.0]]).build().unwrap();
    let creep = Follower::new(&road).speed(100.0).start_at(300.0).report_start();
    let (places, mut pool) = ([[280.0, 0.0], [300.0, 0.0], [340.0, 0.0]], Pool::new());
    pool.emit(Pattern::ring(1).of(creep.clone()).delay(0.5)).unwrap();
    assert_eq!(touched(&places, &targets_of(&mut pool, 1.0)), [1, 2]);

    let mut targets = Vec::new();
    pool.clear();
    pool.spawn(creep).unwrap();
    pool.write_targets(&mut targets).unwrap();
    assert_eq!(touched(&places, &targets), [1]);
}
