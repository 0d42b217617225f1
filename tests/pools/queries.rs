//! Finding entities by where they are.

use tweenswarm::{Handle, Motion, Spatial, Tween, Vec2, Vec3};

use crate::backends::{Backends, Row};
use crate::paths::in_space;
use crate::{point, pool_of};

/// Checks both queries, around `centre`, against the sampled `rows`.
pub fn check_queries<M: Motion<Value: Spatial>>(
    pools: &mut Backends<M>,
    rows: &[Row<M::Value>],
    centre: M::Value,
    radius: f32,
) {
    let corner = |side: f32| {
        let mut corner = [centre];
        bytemuck::cast_slice_mut::<_, f32>(&mut corner)
            .iter_mut()
            .for_each(|x| *x += side * radius);
        corner[0]
    };
    let (within, outside) = pools.all(|pool| {
        let (mut within, mut outside) = (vec![Handle::NULL], vec![Handle::NULL]);
        pool.find_within(centre, radius, &mut within).unwrap();
        pool.find_outside(corner(-1.0), corner(1.0), &mut outside).unwrap();
        (within, outside)
    });
    let those = |test: &dyn Fn(Vec3) -> bool| -> Vec<Handle> {
        rows.iter()
            .filter(|row| row.progress >= 0.0 && test(in_space(row.value).as_vec3()))
            .map(|row| row.handle)
            .collect()
    };
    let [centre, low, high] =
        [centre, corner(-1.0), corner(1.0)].map(|point| in_space(point).as_vec3());
    assert_eq!(within, those(&|at| at.distance_squared(centre) <= radius * radius));
    assert_eq!(outside, those(&|at| at.cmplt(low).any() || at.cmpgt(high).any()));
}

fn check_tweens<V: Spatial>() {
    let (mut rng, mut pools) = (fastrand::Rng::with_seed(8), Backends::new());
    for count in [1, 14, 1, 1, 240, 700] {
        for _ in 0..count {
            let [a, b, c] = [(); 3].map(|()| point::<V>(&mut rng));
            let tween = Tween::quadratic(a, b, c).delay(rng.f64() - 0.7);
            pools.all(|pool| pool.spawn(tween.clone()).unwrap());
        }
        let rows = pools.rows();
        (0..20).for_each(|_| check_queries(&mut pools, &rows, point(&mut rng), rng.f32() * 150.0));
    }
}

#[test]
fn queries_find_what_a_loop_over_the_values_does() {
    check_tweens::<Vec2>();
    check_tweens::<Vec3>();
}

#[test]
fn boundaries_are_inside_and_bad_regions_are_refused() {
    let ((mut pool, handle), mut found) =
        (pool_of(Tween::line([3.0, 4.0], [9.0, 9.0])), Vec::new());
    pool.find_outside([f32::NEG_INFINITY, 4.0], [3.0, f32::INFINITY], &mut found).unwrap();
    assert!(found.is_empty());
    pool.find_within(Vec2::ZERO, 5.0, &mut found).unwrap();
    assert!(
        pool.find_within(Vec2::NAN, 1.0, &mut found).is_err()
            && pool.find_within(Vec2::ZERO, -1.0, &mut found).is_err()
    );
    assert!(
        pool.find_outside(Vec2::ONE, Vec2::ZERO, &mut found).is_err()
            && pool.find_outside(Vec2::NAN, Vec2::ONE, &mut found).is_err()
    );
    assert_eq!((pool.remove_batch(&found), found), (1, vec![handle]));
}

#[test]
fn flat_tweens_stay_on_their_plane_whatever_was_sampled_before() {
    let (mut pool, mut found) = (tweenswarm::Tweens::new(), Vec::new());
    let line = tweenswarm::Tween::line([0.0, 0.0], [0.0, 9.0]).delay(-0.25);

    let mut handles = Vec::new();
    pool.spawn(line.clone().wave(tweenswarm::Wave::new(1.0, 1.0))).unwrap();
    pool.spawn_batch(vec![line; 16], &mut handles).unwrap();
    for _ in 0..2 {
        pool.find_outside([-50.0; 2], [50.0; 2], &mut found).unwrap();
        assert_eq!(found, []);
        pool.find_within([0.0; 2], 50.0, &mut found).unwrap();
        assert_eq!(found.len(), 17);
    }
}
