//! Mistakes get a message that names them, and change nothing.

use tweenswarm::limits::{MAX_LEGS, MAX_SPLIT_DEPTH};
use tweenswarm::{Error, Motion, Pattern, Shot, Shots, Tween, Tweens, Vec2};

use crate::{pool_of, shot};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    cause: &str,
    call: impl FnOnce(&mut Shots<Vec2>) -> Result<T, Error>,
) {
    let (mut pool, _) = pool_of(shot());
    let before = pool.checksum();
    let message = call(&mut pool).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    assert_eq!(pool.checksum(), before);
}

#[test]
fn bad_shots_are_refused() {
    let (leg, anchor) =
        (|| shot().lasting(1.0), Shots::<Vec2>::new().add_anchor([0.0; 2]).unwrap());
    let ring = || Pattern::ring(2).of(shot());
    let cases: [(&str, Shot<Vec2>); 12] = [
        ("the speed is NaN", shot().speed(f32::NAN)),
        ("angle", shot().angle(f32::INFINITY)),
        ("the greatest speed", shot().min_speed(2.0).max_speed(1.0)),
        ("the drag", shot().drag(-1.0)),
        ("homing needs", shot().homing(anchor, 1.0).turn(1.0)),
        ("call `lasting`", shot().fly_to([1.0; 2])),
        ("a place to fly to", leg().arriving([1.0; 2])),
        ("call `lasting`", shot().then(shot()).into()),
        ("call `lasting`", leg().then(shot()).split(ring()).into()),
        ("leg 2: the turn rate", leg().then(leg()).then(shot().turn(f32::NAN)).into()),
        ("the first leg", leg().then(shot().from([1.0; 2])).into()),
        ("call `bursts`", leg().split(ring().every(0.1)).into()),
    ];
    for (cause, shot) in cases {
        assert!(shot.check().is_err());
        assert_refused(cause, |pool| pool.spawn(shot.clone()));
        assert_refused(cause, |pool| pool.emit(Pattern::ring(3).of(shot)));
    }
}

#[test]
fn bad_patterns_and_calls_are_refused() {
    let ring = || Pattern::ring(2).of(shot());
    assert_refused("call `of`", |pool| pool.emit(Pattern::ring(2)));
    assert_refused("call `every`", |pool| pool.emit(ring().bursts(2)));
    assert_refused("between bursts", |pool| pool.emit(ring().every(0.0)));
    assert_refused("in radians", |pool| pool.emit(Pattern::fan(2, 45.0).of(shot())));
    assert_refused("entities in a burst", |pool| pool.emit(ring().stack(u32::MAX, 2.0)));
    assert_refused("the normal", |pool| pool.bounce(0.into(), [0.0; 2], 1.0));
    assert_refused("velocity 1", |pool| {
        pool.set_velocity_batch(&[0.into(); 2], &[[0.0; 2], [f32::NAN; 2]])
    });
    assert_refused("high corner", |pool| pool.set_bounds([1.0; 2], [0.0; 2]));
    assert_refused("seeking", |pool| pool.seek(0.into(), 1.0));
    assert_refused("the rate", |pool| pool.set_rate(0.into(), -1.0));
}

#[test]
fn an_anchor_from_another_kind_of_pool_is_refused() {
    let mut tweens = Tweens::<Vec2>::new();
    let theirs = tweens.add_anchor([0.0; 2]).unwrap();
    assert_refused("an anchor of its own", |pool| pool.move_anchor(theirs, [1.0; 2]));
    assert_refused("an anchor of its own", |pool| {
        pool.spawn(shot().lasting(1.0).then(shot().aimed_at(theirs)).into())
    });
    let item = Tween::line_to([0.0; 2], Shots::<Vec2>::new().add_anchor([0.0; 2]).unwrap());
    assert!(item.check().is_ok() && tweens.spawn(item).is_err());
}

#[test]
fn a_plan_that_multiplies_or_nests_without_bound_is_refused_at_once() {
    let nest = |count, depth| {
        (0..depth).fold(shot(), |child, _| {
            shot().lasting(0.1).split(Pattern::ring(count).of(child)).into()
        })
    };
    assert!(nest(1, MAX_SPLIT_DEPTH).check().is_ok());
    assert_refused("the depth of splits", |pool| pool.spawn(nest(1, 100_000)));
    assert_refused("with their splits", |pool| pool.spawn(nest(64, 10)));
    let drizzle =
        shot().lasting(0.1).split(Pattern::ring(64).of(shot()).every(0.1).bursts(100_000));
    assert_refused("that one splits into", |pool| pool.spawn(drizzle.into()));
    let long =
        |legs| (1..legs).fold(shot().lasting(0.0), |plan, _| plan.then(shot().lasting(0.0)).into());
    assert!(long(MAX_LEGS).check().is_ok());
    assert_refused("the number of legs", |pool| pool.spawn(long(MAX_LEGS + 1)));
}
