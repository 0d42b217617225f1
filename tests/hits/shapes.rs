//! Each shape of target, and awkward places for them, with known values.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, SQRT_2};

use tweenswarm::limits::MAX_COORDINATE;
use tweenswarm::{EventKind, Hitbox, Quat, Shot, Shots, Target, Tween, Tweens, Vec2, Vec3};

use crate::{assert_hit, ids, kinds, pool_of, post, shot, step};

/// The one hit of a shot that goes from the origin to x = 100 in a second.
#[track_caller]
fn only_hit(radius: f32, target: Target<Vec2>) -> tweenswarm::Hit<Vec2> {
    let (hits, _) = step(&mut pool_of(shot(100.0).hitbox(Hitbox::new(radius))).0, 1.0, &[target]);
    assert_eq!(hits.len(), 1, "{hits:?}");
    hits[0]
}

#[test]
fn each_shape_gives_the_time_the_point_and_the_normal() {
    assert_hit(&only_hit(2.0, Target::circle(0, [54.0, 3.0], 3.0)), 0.5, [51.6, 1.2], [-0.8, -0.6]);
    let side = Target::capsule(0, [50.0, -9.0], [50.0, 9.0], 3.0);
    assert_hit(&only_hit(2.0, side), 0.45, [47.0, 0.0], [-1.0, 0.0]);
    let cap = Target::capsule(0, [54.0, 3.0], [54.0, 90.0], 3.0);
    assert_hit(&only_hit(2.0, cap), 0.5, [51.6, 1.2], [-0.8, -0.6]);
    let corner = Target::rectangle(0, [64.0, 8.0], [10.0, 20.0], FRAC_PI_2);
    assert_hit(&only_hit(5.0, corner), 0.5, [54.0, 3.0], [-0.8, -0.6]);
    let diamond = Target::rectangle(0, [50.0, 4.0], [10.0 * SQRT_2; 2], FRAC_PI_4);
    assert_hit(&only_hit(0.0, diamond), 0.44, [44.0, 0.0], [-FRAC_1_SQRT_2; 2]);
    let outside = Target::outside(0, [-9.0, f32::NEG_INFINITY], [80.0, f32::INFINITY]);
    assert_hit(&only_hit(5.0, outside), 0.85, [80.0, 0.0], [-1.0, 0.0]);
}

#[test]
fn a_cuboid_is_turned_by_a_rotation_of_any_length() {
    let (mut pool, _) = pool_of(Shot::new().velocity([0.0, 0.0, 100.0]));
    let turn = Quat::from_rotation_y(FRAC_PI_2) * 3.0;
    let (hits, _) =
        step(&mut pool, 1.0, &[Target::cuboid(0, [0.0, 0.0, 50.0], [40.0, 2.0, 2.0], turn)]);
    assert!(hits[0].point().abs_diff_eq(Vec3::Z * 30.0, 1e-4), "{hits:?}");
    assert!(hits[0].normal().abs_diff_eq(Vec3::NEG_Z, 1e-6), "{hits:?}");
}

#[test]
fn a_point_hits_shapes_that_have_no_thickness() {
    let thin = [
        post(0, 30.0, 0.0),
        Target::capsule(0, [30.0, 0.0], [30.0, 0.0], 0.0),
        Target::capsule(0, [30.0, -7.0], [30.0, 1.0], 0.0),
        Target::capsule(0, [30.0, 0.0], [60.0, 0.0], 0.0),
        Target::rectangle(0, [30.0, 1.0], [0.0, 9.0], 0.0),
        Target::rectangle(0, [30.0, 0.0], [0.0, 0.0], 0.0),
    ];
    for target in thin {
        assert_hit(&only_hit(0.0, target), 0.3, [30.0, 0.0], [-1.0, 0.0]);
    }
    let (hits, _) = step(&mut pool_of(shot(100.0)).0, 1.0, &[Target::circle(0, [30.0, 1e-6], 0.0)]);
    assert_eq!(hits, []);
}

#[test]
fn a_thin_wall_faces_the_side_that_it_is_hit_from() {
    for turn in 1..60 {
        let along = Vec2::from_angle(turn as f32 * 0.05);
        let (middle, normal) = (Vec2::new(30.0, 0.0), along.perp().to_array());
        let capsule = Target::capsule(0, middle - along * 7.0, middle + along * 9.0, 0.0);
        assert_hit(&only_hit(0.0, capsule), 0.3, [30.0, 0.0], normal);
        let rectangle = Target::rectangle(0, middle, [9.0, 0.0], turn as f32 * 0.05);
        assert_hit(&only_hit(0.0, rectangle), 0.3, [30.0, 0.0], normal);
    }
}

#[test]
fn a_touch_at_the_very_start_or_end_counts() {
    assert_hit(&only_hit(1.0, post(0, -3.0, 2.0)), 0.0, [-1.0, 0.0], [1.0, 0.0]);
    assert_hit(&only_hit(1.0, post(0, 103.0, 2.0)), 1.0, [101.0, 0.0], [-1.0, 0.0]);
}

#[test]
fn one_that_starts_inside_gets_the_nearest_point_of_the_surface() {
    assert_hit(&only_hit(0.0, Target::circle(0, [0.0, 1.0], 5.0)), 0.0, [0.0, -4.0], [0.0, -1.0]);
    assert_hit(&only_hit(0.0, post(0, 0.0, 5.0)), 0.0, [-5.0, 0.0], [-1.0, 0.0]);
    let room = Target::rectangle(0, [1.0, -3.0], [20.0, 10.0], 0.0);
    assert_hit(&only_hit(0.0, room), 0.0, [0.0, 2.0], [0.0, 1.0]);
    let behind = Target::outside(0, [-9.0, 4.0], [-3.0, 9.0]);
    assert_hit(&only_hit(0.0, behind), 0.0, [-3.0, 4.0], [-1.0, 0.0]);
}

#[test]
fn a_fast_target_hits_a_slow_bullet() {
    let runner = Target::circle(0, [50.0, 5e4], 1.0).moved_by([0.0, 1e5]);
    assert_hit(&only_hit(0.0, runner), 0.5 - 1e-5, [49.999, 0.0], [-0.001, 1.0]);
    let too_soon = runner.moved_by([0.0, 6e4]);
    assert_eq!(step(&mut pool_of(shot(100.0)).0, 1.0, &[too_soon]).0, []);
}

#[test]
fn the_outside_of_a_box_culls_tweens() {
    let mut pool = Tweens::<Vec2>::new();
    for to in [[200.0, 0.0], [0.0, -200.0], [99.0, 49.0], [0.0, 1e6]] {
        pool.spawn(Tween::line([0.0, 0.0], to).hold()).unwrap();
    }
    let screen = Target::outside(7, [-100.0, -50.0], [100.0, f32::INFINITY]);
    let (hits, events) = step(&mut pool, 1.0, &[screen]);
    assert_hit(&hits[0], 0.5, [100.0, 0.0], [-1.0, 0.0]);
    assert_hit(&hits[1], 0.25, [0.0, -50.0], [0.0, 1.0]);
    assert_eq!((ids(&hits), pool.len()), (vec![7, 7], 2));
    assert_eq!(kinds(&events)[..2], [EventKind::Hit; 2]);
    let everywhere = Target::outside(0, [f32::NEG_INFINITY; 2], [f32::INFINITY; 2]);
    assert_eq!(step(&mut pool, 1.0, &[everywhere]).0, []);
}

#[test]
fn any_hitbox_is_culled_once_it_is_wholly_outside_and_heading_away() {
    let (ball, screen) = (Hitbox::new(5.0), Target::outside(7, [20.0, -9.0], [60.0, 9.0]));
    for hitbox in [ball, ball.pierce(3), ball.pierce(u32::MAX), ball.only_report()] {
        // It waits outside, flies in, and leaves on the far side.
        let (mut pool, _) = pool_of(Tween::line([0.0, 0.0], [100.0, 0.0]).hitbox(hitbox));
        for dt in [0.0, 0.1, 0.54] {
            assert_eq!(step(&mut pool, dt, &[screen]).0, []);
        }
        let (hits, events) = step(&mut pool, 0.3, &[screen, post(8, 80.0, 1.0)]);
        assert_hit(&hits[0], 0.01, [60.0, 0.0], [-1.0, 0.0]);
        assert_eq!((ids(&hits), kinds(&events), pool.len()), (vec![7], vec![EventKind::Hit], 0));
    }
    let (mut pool, _) = pool_of(shot(100.0).hitbox(ball.pierce(3)));
    let hits = [0.5; 2].map(|dt| ids(&step(&mut pool, dt, &[screen, post(7, 30.0, 1.0)]).0));
    assert_eq!((hits, pool.len()), ([vec![7], vec![7]], 0));
}

#[test]
fn targets_in_one_place_are_hit_in_the_order_of_their_ids() {
    let heap: Vec<_> = (0..3000).rev().map(|id| post(id, 50.0, 1.0)).collect();
    let (mut pool, _) = pool_of(shot(100.0).hitbox(Hitbox::new(0.0).pierce(1999)));
    pool.spawn(shot(100.0).from([0.0, 1.5])).unwrap();
    assert_eq!(ids(&step(&mut pool, 1.0, &heap).0), Vec::from_iter(0..2000));
    assert_eq!(pool.len(), 1);
}

#[test]
fn a_huge_target_among_tiny_ones_hides_none() {
    let place = |id: u64| Vec2::new((id % 40) as f32, (id / 40) as f32);
    let mut pool = Shots::new();
    pool.set_default_hitbox(Hitbox::new(0.0).only_report()).unwrap();
    for id in 0..1600 {
        pool.spawn(shot(0.1).from(place(id) - Vec2::X * 0.15).tag(id)).unwrap();
    }
    let mut targets: Vec<_> = (0..1600).map(|id| Target::circle(id, place(id), 1e-3)).collect();
    targets.insert(800, Target::circle(9999, [0.0, 1e6 + 29.5], 1e6));
    for tiny in [0, 1600, 0] {
        let (hits, _) = step(&mut pool, 1.0, &targets);
        assert_eq!(hits.iter().filter(|hit| hit.target() == hit.tag()).count(), tiny);
        assert_eq!(
            hits.iter().filter(|hit| hit.target() == 9999 && hit.tag() >= 1200).count(),
            400
        );
        assert_eq!(hits.len(), tiny + 400);
    }
}

#[test]
fn hits_are_found_at_every_scale() {
    for unit in [1e-30, 1e-15, 1.0, 1e9, MAX_COORDINATE] {
        let (mut pool, _) = pool_of(
            Tween::line([-unit, unit], [unit, unit]).hitbox(Hitbox::new(0.0).only_report()),
        );
        let targets = [
            Target::circle(0, [0.0, unit], unit / 2.0),
            Target::circle(1, [-unit, -unit], unit),
            Target::rectangle(2, [unit, unit], [unit, unit], 0.0),
            Target::capsule(3, [0.0, -unit], [0.0, unit], 0.0),
            Target::circle(4, [unit, unit], 0.0).moved_by([0.0, unit]),
        ];
        let (hits, _) = step(&mut pool, 1.0, &targets);
        assert_eq!(ids(&hits), [0, 3, 2, 4], "at {unit}");
        for (hit, time) in hits.iter().zip([0.25, 0.5, 0.75, 1.0]) {
            assert!((hit.time() - time).abs() < 1e-6 && hit.normal().is_normalized(), "{hit:?}");
        }
    }
}

#[test]
fn a_small_target_is_hit_from_very_far_away() {
    let (mut pool, _) = pool_of(Tween::line([-1e9, 0.5], [1e9, 0.5]));
    let (hits, _) = step(&mut pool, 1.0, &[post(0, -9.0, 0.49), post(1, 0.0, 1.0)]);
    assert_eq!(ids(&hits), [1]);
    assert!(hits[0].point().abs_diff_eq(Vec2::new(-0.866, 0.5), 1e-3), "{hits:?}");
}
