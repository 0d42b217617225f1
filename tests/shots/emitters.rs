//! Patterns, and the emitters that fire them.

use std::f32::consts::{FRAC_PI_2, PI};

use tweenswarm::limits::MAX_PATTERN_ENTITIES;
use tweenswarm::{
    Effect, EventKind, Follower, Followers, Hitbox, Motion, Path, Pattern, Pool, Repeat, Shot,
    Shots, Smoothing, Snapshot, Spatial, Tween, Tweens, Vec2, Vec3, Wave,
};

use crate::{assert_at, kinds, shot, step, values};

fn after<M: Motion<Value: Spatial>>(pattern: Pattern<M>, seconds: f64) -> Vec<M::Value> {
    let mut pool = Pool::new();
    pool.emit(pattern).unwrap();
    step(&mut pool, seconds);
    values(&pool)
}

#[track_caller]
fn assert_all_at(got: &[Vec2], expected: &[[f32; 2]]) {
    assert_eq!(got.len(), expected.len());
    got.iter().zip(expected).for_each(|(&got, &expected)| assert_at(got, expected, 1e-4));
}

#[test]
fn rings_fans_stacks_and_spirals_have_their_shapes() {
    let dot = || shot().speed(10.0);
    assert_all_at(
        &after(Pattern::ring(4).of(dot()).radius(1.0), 1.0),
        &[[11.0, 0.0], [0.0, 11.0], [-11.0, 0.0], [0.0, -11.0]],
    );
    assert_all_at(
        &after(Pattern::fan(3, PI).of(dot()).angle(FRAC_PI_2), 1.0),
        &[[10.0, 0.0], [0.0, 10.0], [-10.0, 0.0]],
    );
    assert_all_at(
        &after(Pattern::fan(1, PI).of(dot()).stack(3, 2.0), 1.0),
        &[[10.0, 0.0], [15.0, 0.0], [20.0, 0.0]],
    );
    assert_all_at(
        &after(Pattern::ring(1).of(dot()).every(0.4).spin(FRAC_PI_2), 1.0),
        &[[10.0, 0.0], [0.0, 6.0], [-2.0, 0.0]],
    );
    assert_all_at(
        &after(Pattern::fan(1, 0.0).of(dot().from([1.0, 1.0]).aimed_at([4.0, 5.0])), 1.0),
        &[[7.0, 9.0]],
    );
}

#[test]
fn cones_and_spheres_are_even() {
    let dot = || Shot::<Vec3>::new().speed(1.0);
    let cone = after(Pattern::cone(12, 1.0).of(dot()).heading([0.0, 0.0, 2.0]), 1.0);
    assert!(cone.iter().all(|at| (at.z - 0.5_f32.cos()).abs() < 1e-5));
    assert!(cone.iter().sum::<Vec3>().truncate().length() < 1e-4);
    let sphere = after(Pattern::sphere(1000).of(dot()), 1.0);
    for axis in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE.normalize()] {
        // A cap that is half the radius deep is a quarter of the sphere.
        assert!(sphere.iter().filter(|at| at.dot(axis) > 0.5).count().abs_diff(250) <= 6);
    }
}

#[test]
fn a_moving_muzzle_fires_from_where_it_was() {
    for steps in [1, 30, 240] {
        let mut pool = Shots::new();
        let emitter = pool
            .emit(Pattern::ring(1).of(shot().velocity([0.0, 8.0])).every(0.25).bursts(4))
            .unwrap();
        for frame in 1..=steps {
            pool.move_emitter(emitter, [100.0 * frame as f32 / steps as f32, 0.0]).unwrap();
            step(&mut pool, 1.0 / f64::from(steps));
        }
        assert_all_at(&values(&pool), &[[0.0, 8.0], [25.0, 6.0], [50.0, 4.0], [75.0, 2.0]]);
        assert!(!pool.has_emitter(emitter));
    }
}

#[test]
fn tweens_and_followers_are_turned_and_moved_to_the_muzzle() {
    let (points, expected) = ([[0.0, 0.0], [20.0, 0.0]], [[1.0, 12.0], [1.0, -8.0]]);
    let tweens = Pattern::ring(2).of(Tween::line(points[0], points[1]));
    assert_all_at(&after(tweens.angle(FRAC_PI_2).from([1.0, 2.0]), 0.5), &expected);
    let mut followers = Followers::new();
    let walker = Follower::new(&Path::polyline(&points).build().unwrap()).speed(20.0);
    followers.emit(Pattern::ring(2).of(walker).angle(FRAC_PI_2).from([1.0, 2.0])).unwrap();
    step(&mut followers, 0.5);
    assert_all_at(&values(&followers), &expected);
    assert_eq!(kinds(&step(&mut followers, 0.5)), [EventKind::Finished; 2]);
}

#[test]
fn a_staggered_volley_is_one_emitter_even_with_many_bursts_in_a_tick() {
    let (mut pool, target) = (Tweens::new(), Vec3::new(0.0, 1000.0, 0.0));
    let arc = Tween::quadratic([0.0; 3], [300.0, 500.0, 0.0], [1000.0, 0.0, 0.0]).duration(0.01);
    pool.emit(Pattern::cone(1, 0.0).of(arc).aimed_at(target).spin(2.4).every(1e-6)).unwrap();
    let landed = step(&mut pool, 0.03);
    assert!(pool.len().abs_diff(10_000) <= 1 && landed.len().abs_diff(20_001) <= 1);
    assert!(landed.iter().all(|event| event.value().abs_diff_eq(target, 1e-3)));
}

#[test]
fn an_emitter_pauses_stops_and_rolls_back() {
    let (mut pool, mut saved) = (Shots::new(), Snapshot::new());
    let emitter =
        pool.emit(Pattern::ring(2).of(shot().speed(1.0)).every(1.0).scatter(1.0)).unwrap();
    step(&mut pool, 0.5);
    assert!(pool.pause_emitter(emitter));
    step(&mut pool, 10.0);
    assert!(pool.resume_emitter(emitter));
    step(&mut pool, 0.4);
    assert_eq!(pool.len(), 2);
    pool.save(&mut saved).unwrap();
    let [first, second] = [(); 2].map(|()| {
        pool.restore(&saved).unwrap();
        step(&mut pool, 0.1);
        assert!(pool.stop_emitter(emitter) && !pool.pause_emitter(emitter));
        step(&mut pool, 5.0);
        (values(&pool), pool.checksum())
    });
    assert_eq!((first.0.len(), &first), (4, &second));
}

#[test]
fn an_emitter_that_runs_away_holds_its_fire_and_no_other_does() {
    let mut pool = Shots::new();
    let bomb = shot().lasting(0.01).tag(13).split(Pattern::ring(1000).of(shot()));
    pool.emit(Pattern::ring(1000).of(bomb).every(0.001)).unwrap();
    pool.emit(Pattern::ring(8).of(shot()).every(0.1)).unwrap();
    pool.spawn(shot().lasting(0.5)).unwrap();
    let events = step(&mut pool, 0.95);
    let kinds = kinds(&events);
    assert!(
        matches!(kinds[..], [EventKind::Finished, EventKind::Overflowed { unfired: 951_000, .. }]),
        "{kinds:?}"
    );
    assert_eq!((events[1].tag(), pool.len()), (13, 80));
    const { assert!(951_000 * 1001 > MAX_PATTERN_ENTITIES) };
}

#[test]
fn a_long_running_emitter_is_not_blamed_for_a_runaway() {
    let mut pool = Shots::new();
    pool.emit(Pattern::ring(1 << 16).of(shot().lasting(0.1).tag(1)).every(1.0)).unwrap();
    (0..70).for_each(|_| assert!(step(&mut pool, 1.0).len() >= 1 << 16));
    pool.emit(Pattern::ring(1 << 22).of(shot().tag(2)).every(0.5)).unwrap();
    for dt in [0.25, 0.5, 0.5] {
        let mut events = step(&mut pool, dt);
        events.retain(|event| matches!(event.kind(), EventKind::Overflowed { .. }));
        assert!(events.iter().all(|event| event.tag() == 2));
        assert_eq!(events.is_empty(), dt == 0.25);
    }
}

#[test]
fn a_smoothed_tween_chases_from_the_instant_that_it_is_fired() {
    let smoothing = tweenswarm::Smoothing::half_life(0.2);
    let tween = Tween::line([0.0; 2], [100.0, 0.0]).duration(2.0).smooth(smoothing).report_start();
    let (mut spawned, handle) = crate::pool_of(tween.clone());
    step(&mut spawned, 0.7);
    for steps in [1, 3, 60] {
        let mut pool = Tweens::new();
        pool.emit(Pattern::ring(1).of(&tween).delay(0.3)).unwrap();
        let events: Vec<_> =
            (0..steps).flat_map(|_| step(&mut pool, 1.0 / f64::from(steps))).collect();
        assert_eq!(kinds(&events), [EventKind::Started]);
        assert_at(events[0].value(), [0.0; 2], 1e-3);
        assert_at(spawned.value(handle), values(&pool)[0].into(), 1e-3);
    }
}

#[test]
fn a_checksum_counts_every_option_of_what_an_emitter_has_yet_to_fire() {
    fn all_differ<M: Motion<Value = Vec2>>(patterns: impl IntoIterator<Item = Pattern<M>>) {
        let mut seen = Vec::new();
        for pattern in patterns {
            let mut pool = Pool::new();
            pool.emit(pattern).unwrap();
            assert!(!seen.contains(&pool.checksum()), "pattern {}", seen.len());
            seen.push(pool.checksum());
        }
    }
    let ring = || Pattern::ring(3).of(shot());
    all_differ([
        ring(),
        ring().from([1.0, 0.0]),
        ring().aimed_at([1.0, 0.0]),
        ring().every(1.0),
        ring().every(1.0).bursts(2),
        ring().spin(1.0),
        ring().radius(1.0),
        Pattern::ring(4).of(shot()),
        Pattern::ring(3).of(shot().speed(1.0)),
        Pattern::ring(3).of(shot().lasting(1.0)),
        Pattern::ring(3).of(shot().turn(1.0)),
        Pattern::ring(3).of(shot().gravity([1.0, 0.0])),
        Pattern::ring(3).of(shot().drift([1.0, 0.0])),
        Pattern::ring(3).of(shot().hitbox(Hitbox::new(1.0))),
        Pattern::ring(3).of(shot().lasting(1.0).then(shot())),
        Pattern::ring(3).of(shot().lasting(1.0).then(shot().drag(1.0))),
        Pattern::ring(3).of(shot().lasting(1.0).split(ring())),
    ]);
    let line = || Tween::line([0.0; 2], [1.0; 2]);
    let tweens = [
        line(),
        line().duration(2.0),
        line().laps(2, Repeat::Restart),
        line().laps(2, Repeat::PingPong),
        line().wave(Wave::new(1.0, 1.0)),
        line().effect(Effect::shake([1.0; 2])),
        line().effect(Effect::punch([1.0; 2])),
        line().smooth(Smoothing::half_life(1.0)),
        line().smooth(Smoothing::interp_speed(1.0)),
    ];
    all_differ(tweens.map(|tween| Pattern::ring(3).of(tween)));
    let creep = Follower::new(&Path::polyline(&[[0.0; 2], [9.0; 2]]).build().unwrap());
    let followers =
        [creep.clone().speed(1.0), creep.clone().start_at(1.0), creep.clone().offset(1.0), creep];
    all_differ(followers.map(|follower| Pattern::ring(3).of(follower)));
}
