//! Bad numbers, and the limits.

use tweenswarm::limits::{MAX_CHORDS, MAX_COORDINATE};
use tweenswarm::{
    Error, Follower, Followers, Hitbox, Path, Pattern, Quat, Repeat, Shots, Target, Tween, Tweens,
    Vec2, Vec3,
};

use crate::{ids, pool_of, post, shot, step};

const BAD_PLACES: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2.0 * MAX_COORDINATE];

fn bad_sizes() -> impl Iterator<Item = f32> {
    BAD_PLACES.into_iter().chain([-1e-9])
}

#[track_caller]
fn assert_names_target(error: Error, wanted: usize) {
    assert!(
        matches!(error, Error::Item { what: "target", index, .. } if index == wanted),
        "{error}"
    );
}

#[test]
fn a_bad_target_is_named_and_nothing_changes() {
    let sized = bad_sizes().flat_map(|x| {
        [
            post(0, 0.0, x),
            post(0, 0.0, 0.0).graze(x),
            Target::capsule(0, [0.0; 2], [1.0; 2], x),
            Target::rectangle(0, [0.0; 2], [1.0, x], 0.0),
        ]
    });
    let placed = BAD_PLACES.into_iter().flat_map(|x| {
        [
            post(0, x, 1.0),
            post(0, 0.0, 1.0).moved_by([0.0, x]),
            Target::capsule(0, [x, 0.0], [1.0; 2], 1.0),
            Target::capsule(0, [0.0; 2], [1.0, x], 1.0),
            Target::rectangle(0, [0.0, x], [1.0; 2], 0.0),
        ]
    });
    let others = [
        post(0, 0.0, 2.0).graze(1.0),
        Target::rectangle(0, [0.0; 2], [1.0; 2], f32::NAN),
        Target::rectangle(0, [0.0; 2], [1.0; 2], f32::INFINITY),
        Target::outside(0, [0.0, f32::NAN], [1.0; 2]),
        Target::outside(0, [0.0, 2.0], [1.0; 2]),
    ];
    let (mut pool, _) = pool_of(shot(100.0));
    pool.spawn(shot(100.0).from([0.0, 9.0])).unwrap();
    let (mut hits, mut events) = step(&mut pool, 0.1, &[post(0, 5.0, 1.0)]);
    let (before, good) = (pool.checksum(), post(1, 50.0, 20.0));
    for bad in sized.chain(placed).chain(others) {
        let result = pool.step_against(1.0, &[good, good, bad, bad], &mut events, &mut hits);
        assert_names_target(result.expect_err(&format!("{bad:?}")), 2);
    }
    for dt in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(pool.step_against(dt, &[good], &mut events, &mut hits).is_err());
    }
    assert_eq!((pool.checksum(), hits.len(), events.len()), (before, 1, 1));
    assert_eq!(ids(&step(&mut pool, 1.0, &[good]).0), [1]);
}

#[test]
fn a_cuboid_needs_a_rotation() {
    for turn in [Quat::NAN, Quat::from_array([0.0; 4]), Quat::from_array([f32::INFINITY; 4])] {
        let cuboid = Target::cuboid(0, Vec3::ZERO, Vec3::ONE, turn);
        let result = Shots::new().step_against(1.0, &[cuboid], &mut Vec::new(), &mut Vec::new());
        assert_names_target(result.unwrap_err(), 0);
    }
}

#[test]
fn a_bad_hitbox_or_tolerance_is_refused() {
    let (mut pool, handle) = pool_of(shot(1.0));
    let (before, path) = (pool.checksum(), Path::polyline(&[Vec2::ZERO, Vec2::X]).build().unwrap());
    for size in bad_sizes() {
        let (hitbox, leg) = (Hitbox::new(size), shot(1.0).lasting(1.0));
        let bad = shot(1.0).hitbox(hitbox);
        assert!(pool.set_default_hitbox(hitbox).is_err() && pool.set_hit_tolerance(size).is_err());
        assert!(pool.set_hitbox(handle, hitbox).is_err() && pool.spawn(bad.clone()).is_err());
        assert!(pool.set_motion(handle, bad.clone()).is_err());
        assert!(pool.spawn(leg.clone().then(bad.clone()).into()).is_err());
        assert!(pool.spawn(leg.split(Pattern::ring(1).of(bad.clone())).into()).is_err());
        assert!(pool.emit(Pattern::ring(1).of(bad)).is_err());
        assert!(Tweens::new().spawn(Tween::line(Vec2::ZERO, Vec2::X).hitbox(hitbox)).is_err());
        assert!(Followers::new().spawn(Follower::new(&path).hitbox(hitbox)).is_err());
    }
    assert_eq!(pool.checksum(), before);
}

#[test]
fn a_way_that_needs_too_many_chords_is_still_followed() {
    let ghost = Hitbox::new(0.0).only_report();
    let buzz = Tween::line([0.0, 0.0], [100.0, 0.0]).duration(1e-5).endless(Repeat::PingPong);
    let targets = [post(0, 50.0, 1.0), post(1, 103.0, 1.0)];
    assert_eq!(ids(&step(&mut pool_of(buzz.hitbox(ghost)).0, 500.0, &targets).0), [0]);

    let (mut pool, _) = pool_of(shot(100.0).wave(30.0, 20.0).hitbox(ghost));
    pool.set_hit_tolerance(0.0).unwrap();
    let wall = |id, y: f32| Target::capsule(id, [90.0, y], [100.0, y], 0.0);
    let mut targets = Vec::new();
    assert_eq!(ids(&step(&mut pool, 1.0, &[wall(0, 19.9), wall(1, 20.1)]).0), [0]);
    pool.write_targets(&mut targets).unwrap();
    assert!((1000..=MAX_CHORDS).contains(&targets.len()));
}
