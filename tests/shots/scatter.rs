//! A pattern's random spread: its range, its evenness and its seed.

use tweenswarm::{Pattern, Shot, Shots, Spatial, Vec2, Vec3};

/// The velocities of 8,000 shots that would all have a speed of 100 along +X.
fn velocities<V: Spatial>(change: impl Fn(Pattern<Shot<V>>) -> Pattern<Shot<V>>) -> Vec<V> {
    let pattern = Pattern::fan(40, 0.0).stack(10, 1.0).every(0.01).bursts(20);
    let (mut pool, mut velocities) = (Shots::<V>::new(), Vec::new());
    pool.emit(change(pattern.of(Shot::new().speed(100.0)))).unwrap();
    pool.step(1.0, &mut Vec::new()).unwrap();
    pool.sample().velocities(&mut velocities).write().unwrap();
    assert_eq!(velocities.len(), 8000);
    velocities
}

/// The pairs fill the unit square evenly, so each number is even and the two are independent.
#[track_caller]
fn assert_even(pairs: impl Iterator<Item = [f32; 2]>) {
    let mut cells = [[0.0_f32; 4]; 4];
    for pair in pairs {
        assert!(pair.iter().all(|share| (-1e-5..1.0 + 1e-5).contains(share)), "{pair:?}");
        let [row, column] = pair.map(|share| ((share * 4.0) as usize).min(3));
        cells[row][column] += 1.0;
    }
    // With 15 degrees of freedom, chance passes 38 once in a thousand times.
    let chi_square: f32 = cells.as_flattened().iter().map(|n| (n - 500.0).powi(2) / 500.0).sum();
    assert!(chi_square < 38.0, "{cells:?}");
}

#[test]
fn scatter_fills_its_arc_and_its_range_of_speeds_evenly() {
    let all = velocities::<Vec2>(|pattern| pattern.scatter(1.2).scatter_speed(0.25));
    assert_even(all.iter().map(|v| [v.to_angle() / 1.2 + 0.5, (v.length() - 75.0) / 50.0]));
}

#[test]
fn scatter_in_3d_fills_equal_areas_of_its_cone_equally() {
    let all = velocities::<Vec3>(|pattern| pattern.scatter(2.0));
    assert!(all.iter().all(|v| (v.length() - 100.0).abs() < 1e-4));
    let depth = |v: &Vec3| (1.0 - v.x / 100.0) / (1.0 - 1.0_f32.cos());
    assert_even(all.iter().map(|v| [depth(v), v.z.atan2(v.y) / std::f32::consts::TAU + 0.5]));
}

#[test]
fn scatter_follows_the_seed_or_else_differs_with_the_time() {
    let seeded =
        |seed, delay: f64| velocities::<Vec2>(|all| all.scatter(1.0).seed(seed).delay(delay));
    let unseeded = |delay: f64| velocities::<Vec2>(|all| all.scatter(1.0).delay(delay));
    let shared =
        |one: Vec<Vec2>, other: Vec<Vec2>| one.iter().zip(&other).filter(|(a, b)| a == b).count();
    assert_eq!(shared(seeded(1, 0.0), seeded(1, 0.5)), 8000);
    assert_eq!(shared(unseeded(0.5), unseeded(0.5)), 8000);
    assert!(shared(seeded(1, 0.0), seeded(2, 0.0)) < 3);
    assert!(shared(unseeded(0.0), unseeded(0.5)) < 3);
}

#[test]
fn unseeded_emitters_and_splits_that_begin_together_scatter_differently() {
    let spray = Pattern::ring(1).of(Shot::<Vec2>::new().speed(100.0)).angle(0.0).scatter(3.0);
    let shell = Shot::new().speed(10.0).lasting(0.5).split(spray.clone());
    let [once, often] = [1, 60].map(|steps| {
        let (mut pool, mut velocities) = (Shots::new(), Vec::<Vec2>::new());
        pool.emit(Pattern::ring(16).of(&shell)).unwrap();
        (0..4).for_each(|_| _ = pool.emit(spray.clone()).unwrap());
        (0..steps).for_each(|_| _ = crate::step(&mut pool, 1.0 / f64::from(steps)));
        pool.sample().velocities(&mut velocities).write().unwrap();
        velocities.sort_by(|one, other| one.y.total_cmp(&other.y));
        velocities.dedup();
        velocities
    });
    assert_eq!((once.len(), &once), (20, &often));
}
