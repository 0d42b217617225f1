//! Hits on tweens that shake, are punched or jump.

use tweenswarm::{Effect, Repeat, Target, Tween, Vec2};

use crate::random::{between, each_seed, point, seconds};
use crate::{ids, pool_of, step};

#[test]
fn hops_that_fit_exactly_into_a_step_are_not_missed() {
    let hopper = Tween::line([0.0; 2], [0.0; 2]).effect(Effect::jump([0.0, 40.0]).swings(8));
    let targets = [Target::circle(1, [0.0, 42.0], 1.9), Target::circle(2, [0.0, 32.0], 2.0)];
    let (hits, _) = step(&mut pool_of(hopper).0, 0.5, &targets);
    assert_eq!(ids(&hits), [2]);
    // It is at three quarters of its height a quarter of the way through its first hop.
    assert!((hits[0].time() - 1.0 / 32.0).abs() < 2e-5, "{hits:?}");
}

#[test]
fn a_speck_anywhere_on_the_way_is_hit() {
    each_seed(3000, |rng| {
        let strength = point::<Vec2>(rng, 30.0);
        let effects = [Effect::shake(strength), Effect::punch(strength), Effect::jump(strength)];
        let effect = rng.choice(effects).unwrap().seed(rng.u64(..)).swings(rng.u32(1..20));
        let to = point::<Vec2>(rng, 20.0) * f32::from(rng.bool());
        let tween = Tween::line(Vec2::ZERO, to).effect(effect).endless(Repeat::PingPong);
        let (mut pool, handle) = pool_of(tween.gap(seconds(rng, 0.0, 0.2)));
        step(&mut pool, seconds(rng, 0.0, 2.5), &[]);

        let (dt, mut ahead) = (seconds(rng, 0.001, 0.1), Vec::<Vec2>::new());
        let when = dt * f64::from(between(rng, 0.0, 1.0));
        pool.sample().at(when).values(&mut ahead).write().unwrap();
        // Its radius is the tolerance, and a little for rounding.
        let (hits, _) = step(&mut pool, dt, &[Target::circle(7, ahead[0], 0.0101)]);
        assert_eq!(ids(&hits), [7], "{effect:?}, {:?}", pool.progress(handle));
    });
}
