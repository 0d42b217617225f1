//! Entities that turn sharply within a step, where its ends and its middle do not show it.

use fastrand::Rng;
use tweenswarm::{
    Ease, EaseMode, Follower, Jump, Motion, Path, Pool, Repeat, Target, Tween, Tweens, Vec2,
};

use crate::random::{between, each_seed, point, seconds};
use crate::{ids, pool_of, post, step};

/// Checks that a speck is hit at each of some places on the way through the next step, and takes that step.
#[track_caller]
fn assert_specks_are_hit<M: Motion<Value = Vec2>>(pool: &mut Pool<M>, dt: f64, what: &str) {
    for part in 1..32 {
        let (when, mut ahead) = (dt * f64::from(part) / 32.0, Vec::<Vec2>::new());
        pool.sample().at(when).only_started().values(&mut ahead).write().unwrap();
        for at in ahead {
            // Its radius is the tolerance, and a little for rounding.
            let (hits, _) = step(&mut pool.clone(), dt, &[Target::circle(7, at, 0.0101)]);
            assert_eq!(ids(&hits), [7], "{at} at {} s + {when} of {dt} s: {what}", pool.time());
        }
    }
    step(pool, dt, &[]);
}

fn line() -> Tween<Vec2> {
    Tween::line([0.0, 0.0], [500.0, 0.0])
}

#[test]
fn one_that_turns_round_at_its_fastest_hits_what_is_there() {
    let steep = Ease::power(EaseMode::In, 0.2).unwrap();
    for (ease, x) in [(Ease::CIRC_OUT, 0.0), (steep, 0.0), (Ease::EXPO_IN, 500.0)] {
        let (mut pool, _) = pool_of(line().duration(0.71).ease(ease).endless(Repeat::PingPong));
        step(&mut pool, if x == 0.0 { 1.0 } else { 0.29 }, &[]);
        let count: usize =
            (0..40).map(|_| step(&mut pool, 1.0 / 60.0, &[post(0, x, 8.0)]).0.len()).sum();
        assert_eq!(count, 1);
    }
}

#[test]
fn no_corner_of_an_ease_or_a_lap_is_cut() {
    let spike = Ease::from_fn(|t| t + 0.3 * (1.0 - ((t - 0.4) / 0.003).abs()).max(0.0)).unwrap();
    let bounces = [Ease::BOUNCE_IN, Ease::BOUNCE_OUT, Ease::BOUNCE_IN_OUT, Ease::BOUNCE_OUT_IN];
    for ease in bounces.into_iter().chain([spike, Ease::EXPO_IN, Ease::BACK_OUT]) {
        for repeat in [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped] {
            for duration in [0.333, 0.71] {
                let tween = line().duration(duration).ease(ease.clone()).endless(repeat);
                let (what, (mut pool, _)) = (format!("{tween:?}"), pool_of(tween));
                (0..120).for_each(|_| assert_specks_are_hit(&mut pool, 1.0 / 60.0, &what));
            }
        }
    }
}

#[test]
fn a_curve_that_sets_off_or_arrives_within_a_step_is_followed() {
    let mut there_and_back =
        pool_of(Tween::quadratic([0.0; 2], [90.0, 0.0], [0.0; 2]).duration(0.4)).0;
    assert_eq!(ids(&step(&mut there_and_back, 1.0, &[post(1, 40.0, 1.0)]).0), [1]);

    each_seed(300, |rng: &mut Rng| {
        let ([a, b, c, d], mut pool) = ([(); 4].map(|()| point::<Vec2>(rng, 200.0)), Tweens::new());
        let anchor = pool.add_anchor(point::<Vec2>(rng, 200.0)).unwrap();
        let tween = Tween::cubic(a, b, c, d).duration(0.65).delay(seconds(rng, 0.0, 0.4));
        let what = format!("{tween:?}");
        let handle = pool.spawn(tween.end_on(anchor)).unwrap();
        pool.set_rate(handle, between(rng, 0.5, 2.0)).unwrap();
        (0..4).for_each(|_| assert_specks_are_hit(&mut pool, 0.4, &what));
    });
}

#[test]
fn a_follower_with_an_offset_swings_wide_at_a_jog() {
    let road =
        Path::polyline(&[[0.0, 0.0], [100.0, 0.0], [100.0, 3.0], [200.0, 3.0]]).build().unwrap();
    for start in [91.0, 93.0, 96.0, 99.0] {
        let (mut pool, _) = pool_of(Follower::new(&road).speed(130.0).offset(15.0).start_at(start));
        assert_eq!(ids(&step(&mut pool, 0.1, &[Target::circle(1, [85.0, 1.5], 1.0)]).0), [1]);
    }
}

#[test]
fn steps_that_restart_never_reach_their_end() {
    let stairs = line().ease(Ease::steps(5, Jump::End).unwrap()).laps(2, Repeat::Restart);
    for (tween, dt, wanted) in
        [(stairs.clone(), 1.5, &[][..]), (stairs.clone().gap(0.1), 1.5, &[1]), (stairs, 2.5, &[1])]
    {
        assert_eq!(ids(&step(&mut pool_of(tween).0, dt, &[post(1, 500.0, 8.0)]).0), wanted);
    }
}
