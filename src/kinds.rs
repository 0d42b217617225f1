//! Which kernel each common kind of entity runs on. A kind that falls to a slower one still gives the
//! right values, so no other test would notice.

use crate::kernel::{Key, Laps, Timing};
use crate::{Ease, Follower, Handle, Motion, Path, Pool, Repeat, Smoothing, Tween, Vec2};

fn key_after<M: Motion>(motion: M, steer: impl FnOnce(&mut Pool<M>, Handle)) -> Key {
    let mut pool = Pool::new();
    // An odd time on the clock, as any real spawn has.
    pool.step(12_345.678, &mut Vec::new()).unwrap();
    let handle = pool.spawn(motion).unwrap();
    pool.step(0.25, &mut Vec::new()).unwrap();
    steer(&mut pool, handle);
    pool.key(handle).unwrap()
}

/// Its timing, and whether it needs notes.
fn kind<M: Motion>(motion: M) -> (Timing, bool) {
    kind_after(motion, |_, _| {})
}

fn kind_after<M: Motion>(motion: M, steer: impl FnOnce(&mut Pool<M>, Handle)) -> (Timing, bool) {
    let key = key_after(motion, steer);
    (key.timing, key.has_notes)
}

fn slow<M: Motion>(pool: &mut Pool<M>, handle: Handle) {
    pool.set_rate(handle, 0.3).unwrap();
}

fn arc() -> Tween<Vec2> {
    Tween::quadratic([0.0, 0.0], [1.0, 2.0], [3.0, 0.0])
}

fn creep() -> Follower<Vec2> {
    let path = Path::catmull_rom(&[[0.0, 0.0], [300.0, 170.0], [900.0, 0.0]]).build().unwrap();
    Follower::new(&path).speed(47.3).start_at(123.4)
}

const COMPACT: (Timing, bool) = (Timing::Compact, false);

#[test]
fn one_lap_at_a_rate_of_one_is_compact() {
    let custom = Ease::from_fn(f64::sqrt).unwrap();
    for tween in [arc().delay(3.0), arc().delay(-0.5), arc().ease(custom), arc().duration(600.0)] {
        assert!(key_after(tween.clone(), |_, _| {}).is_plain());
        assert_eq!(kind(tween), COMPACT);
    }
    assert_eq!(kind(arc().delay(1.0).report_start()), COMPACT);
    assert_eq!(kind(arc().smooth(Smoothing::half_life(0.1))), COMPACT);
    assert_eq!(kind(creep()), COMPACT);
    assert_eq!(kind(creep().report_marks()), (Timing::Compact, true));
    assert_eq!(kind_after(arc(), |pool, handle| _ = pool.set_end(handle, [9.0, 9.0])), COMPACT);
    assert_eq!(
        kind_after(arc(), |pool, handle| _ = pool.retarget(handle, [9.0, 9.0], 2.0)),
        COMPACT
    );
}

#[test]
fn one_that_holds_is_compact_before_and_after_it_arrives() {
    assert_eq!(kind(arc().hold()), COMPACT);
    assert_eq!(kind(arc().duration(0.1).hold()), COMPACT);
    assert_eq!(kind(creep().hold()), COMPACT);
}

#[test]
fn loops_and_rays_have_short_timings() {
    let endless = (Timing::Unscaled(Laps::Endless), false);
    assert_eq!(kind(Tween::ray([0.0, 0.0], [3.0, 4.0])), endless);
    assert_eq!(kind(arc().duration(0.001).endless(Repeat::PingPong)), endless);
    assert_eq!(kind(arc().duration(123.456).endless(Repeat::Restart)), endless);
    assert_eq!(kind(arc().endless(Repeat::Restart).report_laps()), (endless.0, true));
    assert_eq!(kind(arc().laps(3, Repeat::Restart)), (Timing::Unscaled(Laps::Any), true));
    assert_eq!(kind(arc().endless(Repeat::Restart).gap(0.5)), (Timing::Unscaled(Laps::Any), true));
}

#[test]
fn slowed_entities_and_looping_followers_are_scaled() {
    let endless = (Timing::Scaled(Laps::Endless), false);
    assert_eq!(kind(creep().endless(Repeat::Restart)), endless);
    assert_eq!(kind_after(creep().endless(Repeat::Restart), slow), endless);
    assert_eq!(kind_after(creep(), slow), (Timing::Scaled(Laps::One), true));
    assert_eq!(kind_after(arc(), slow), (Timing::Scaled(Laps::One), true));
    let recovered = kind_after(creep(), |pool, handle| {
        slow(pool, handle);
        pool.set_rate(handle, 1.0).unwrap();
    });
    assert_eq!(recovered, COMPACT);
}

#[test]
fn a_pause_leaves_a_row_in_its_group() {
    fn check<M: Motion + Clone>(motion: M) {
        let paused = key_after(motion.clone(), |pool, handle| assert!(pool.pause(handle)));
        assert_eq!(paused, key_after(motion, |_, _| {}));
    }
    [arc(), arc().hold(), arc().laps(3, Repeat::PingPong), Tween::ray([0.0, 0.0], [3.0, 4.0])]
        .into_iter()
        .for_each(check);
    [creep(), creep().endless(Repeat::Restart)].into_iter().for_each(check);
}

#[test]
fn only_unusual_timing_is_general() {
    let general = (Timing::General, true);
    assert_eq!(kind_after(arc(), |pool, handle| _ = pool.set_rate(handle, -1.0)), general);
    assert_eq!(kind(arc().duration(3600.0)), general);
    assert_eq!(kind(arc().duration(0.0).delay(1.0)), general);
    assert_eq!(kind(arc().hold().smooth(Smoothing::half_life(0.1))), general);
    assert_eq!(kind(creep().delay(1.0)), general);
}
