//! Random tweens that end on a moving anchor, through the reference and every backend.

use bytemuck::cast_slice;
use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::{Ease, Effect, Repeat, Tween, Vec2, Vec3, Wave, reference};

use crate::random::{Space, Stage, assert_near, each_seed, maybe, point, seconds, wide};

fn vector(coordinates: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| coordinates.get(axis).copied().unwrap_or(0.0)))
}

fn tween<V: Space>(rng: &mut Rng) -> Tween<V> {
    let [a, b, c, d] = [(); 4].map(|()| point::<V>(rng, 100.0));
    let shapes = [Tween::line(a, b), Tween::quadratic(a, b, c), Tween::cubic(a, b, c, d)];
    let eases = [Ease::LINEAR, Ease::QUAD_IN, Ease::BACK_OUT];
    let tween = rng.choice(shapes).unwrap().ease(rng.choice(eases).unwrap());
    let tween = tween.duration(seconds(rng, 0.2, 2.0));
    let tween = maybe(rng, 3, tween, |tween, rng| tween.delay(seconds(rng, 0.0, 0.3)));
    let tween = maybe(rng, 4, tween, |tween, _| tween.laps(2, Repeat::PingPong));
    let tween = maybe(rng, 4, tween, |tween, _| tween.effect(Effect::shake(c * 0.1).swings(3)));
    maybe(rng, 4, tween, |tween, _| tween.wave(Wave::new(1.5, 2.0)))
}

fn random_operations<V: Space>(rng: &mut Rng) {
    /// Ten roundings of coordinates of up to 500.
    const TOLERANCE: f64 = 3e-4;
    let mut stage = Stage::<Tween<V>>::new(rng);
    let anchor = stage.cast.base;
    let (tween, mut at) = (tween::<V>(rng).end_on(anchor), stage.pools[0].anchor(anchor).unwrap());
    let handle = stage.all(|pool| pool.spawn(tween.clone()).unwrap());
    let (mut model, mut is_anchored) = (reference::Tween::new(&tween).unwrap(), true);
    model.end_on(at);
    loop {
        let (from, dt, to) = (at, seconds(rng, 0.01, 0.2), point::<V>(rng, 100.0));
        match rng.u8(..24) {
            0 => {
                assert_eq!(stage.all(|pool| pool.set_end(handle, to)), Ok(true));
                model.set_end(to).unwrap();
                is_anchored = false;
            }
            1 => {
                assert_eq!(stage.all(|pool| pool.retarget(handle, to, 0.5)), Ok(true));
                model.retarget(to, 0.5).unwrap();
                is_anchored = false;
            }
            2 => _ = stage.all(|pool| pool.remove_anchor(anchor)),
            _ if stage.all(|pool| pool.move_anchor(anchor, from + to * 0.3)) == Ok(true) => {
                at = from + to * 0.3;
            }
            _ => {}
        }
        let (got, wanted) = (stage.step(dt), model.playhead.step(dt).unwrap());
        assert_eq!(got.len(), wanted.len());
        if let Some((got, wanted)) = got.first().zip(wanted.first()) {
            if is_anchored {
                model.end_on(at + (from - at) * (wanted.left_over / dt) as f32);
            }
            assert_eq!((got.kind(), got.left_over()), (wanted.kind, wanted.left_over));
            let value = vector(&model.value_at(wanted.phase));
            return assert_near("arrival", wide(got.value()), value, TOLERANCE);
        }
        if is_anchored {
            model.end_on(at);
        }
        stage.all(|pool| {
            let (mut values, mut directions) = (Vec::<V>::new(), Vec::<V>::new());
            pool.sample().values(&mut values).directions(&mut directions).write().unwrap();
            let read = [pool.value(handle).unwrap(), pool.direction(handle).unwrap()];
            assert_eq!(read, [values[0], directions[0]]);
            assert_near("anchored value", wide(read[0]), vector(&model.value()), TOLERANCE);
            let direction = vector(&model.direction_at(model.playhead.phase()));
            assert_near("anchored direction", wide(read[1]), direction, 1e-4);
            cast_slice::<V, u32>(&read).to_vec()
        });
    }
}

#[test]
fn tweens_that_end_on_an_anchor_follow_the_reference_on_every_backend() {
    each_seed(256, random_operations::<Vec2>);
    each_seed(256, random_operations::<Vec3>);
}
