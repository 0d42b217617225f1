//! Rounded corners.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

use fastrand::Rng;
use tweenswarm::{Follower, Path, PathBuilder, Spatial, Vec2, Vec3};

use crate::paths::in_space;
use crate::{assert_near, point, pool_of, step};

const ELBOW: [[f32; 2]; 3] = [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]];
const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0]];

fn rounded(points: &[[f32; 2]], radius: f32) -> Path<Vec2> {
    Path::polyline(points).rounded(radius).build().unwrap()
}

#[track_caller]
fn assert_at(got: Vec2, expected: [f64; 2]) {
    assert_near(got.as_dvec2().distance(expected.into()), 0.0, 5e-3);
}

/// The farthest that a follower in a lane moves while it goes 1 along the path. It passes the seam of a closed one.
fn longest_stride<V: Spatial>(path: &Path<V>, offset: f32) -> f64 {
    let follower = Follower::new(path).speed(1.0).offset(offset);
    let laps = if path.is_closed() { 2 } else { 1 };
    let (mut pool, handle) = pool_of(follower.laps(laps, tweenswarm::Repeat::Restart));
    let (mut last, mut longest) = (in_space(pool.value(handle).unwrap()), 0.0_f64);
    while step(&mut pool, 1.0).is_empty() {
        let at = in_space(pool.value(handle).unwrap());
        assert!(at.is_finite());
        (last, longest) = (at, longest.max(at.distance(last)));
    }
    longest
}

#[test]
fn a_right_angle_becomes_a_quarter_circle_and_its_lanes_do_not_jump() {
    let road = rounded(&ELBOW, 20.0);
    assert_near(road.length(), 160.0 + 10.0 * PI, 1e-4);
    assert_eq!([0.0, 1e9].map(|at| road.position(at).to_array()), [ELBOW[0], ELBOW[2]]);
    for angle in (0..=10).map(|tenth| FRAC_PI_2 * f64::from(tenth) / 10.0) {
        let at = (80.0 + 20.0 * angle) as f32;
        assert_at(road.position(at), [80.0 + 20.0 * angle.sin(), 20.0 - 20.0 * angle.cos()]);
        assert_near(road.angle(at), angle, 1e-3);
    }
    // The outer lane's circle has a radius of 35.
    assert_near(longest_stride(&road, -15.0), 35.0 / 20.0, 0.01);
    assert_near(longest_stride(&road, 15.0), 1.0, 0.01);
    assert!(longest_stride(&rounded(&ELBOW, 0.0), -15.0) > 20.0);
    assert_eq!(rounded(&ELBOW, 0.0), Path::polyline(&ELBOW).build().unwrap());
}

#[test]
fn a_closed_path_has_no_corner_at_its_seam_and_starts_by_its_first_point() {
    let ring = |points: &[[f32; 2]]| Path::polyline(points).closed().rounded(20.0).build().unwrap();
    let inset = 20.0 - 20.0 / SQRT_2;
    let from = |start: [f32; 2]| [&[start], &SQUARE[1..], &SQUARE[..1]].concat();
    let (sin, cos) = (PI / 8.0).sin_cos();
    for (points, start) in [
        (SQUARE.to_vec(), [inset, inset]),
        (from(SQUARE[0]), [inset, inset]),
        (from([10.0, 0.0]), [20.0 - 20.0 * sin, 20.0 - 20.0 * cos]),
        (from([20.0, 0.0]), [20.0, 0.0]),
        (from([50.0, 0.0]), [50.0, 0.0]),
        (from([90.0, 0.0]), [80.0 + 20.0 * sin, 20.0 - 20.0 * cos]),
    ] {
        let path = ring(&points);
        assert_near(path.length(), 240.0 + 40.0 * PI, 1e-4);
        assert_at(path.position(0.0), start);
        assert_near(longest_stride(&path, -15.0), 35.0 / 20.0, 0.01);
    }
}

#[test]
fn corners_share_a_short_leg() {
    let chicane = rounded(&[[0.0, 0.0], [100.0, 0.0], [100.0, 10.0], [200.0, 10.0]], 20.0);
    assert_near(chicane.length(), 190.0 + 5.0 * PI, 1e-4);
    assert_near(longest_stride(&chicane, 15.0), 20.0 / 5.0, 0.03);

    let circle = Path::polyline(&SQUARE).closed().rounded(1e9).build().unwrap();
    assert_near(circle.length(), 100.0 * PI, 1e-4);
    let quarter = rounded(&ELBOW, 1e9);
    assert_near(quarter.length(), 50.0 * PI, 1e-4);
    assert_eq!([0.0, 1e9].map(|at| quarter.position(at).to_array()), [ELBOW[0], ELBOW[2]]);
}

#[test]
fn points_that_repeat_or_lie_in_line_do_not_shrink_a_corner() {
    let [start, corner, end] = ELBOW;
    let grid = (0..=200_u8).map(|i| [f32::from(i.min(100)), f32::from(i.max(100) - 100)]);
    let slanted = Vec2::from_angle(0.7);
    for points in [
        vec![start, start, corner, corner, corner, end, end],
        vec![start, corner, [100.001, -0.001], end],
        vec![start, [0.0, 0.001], [95.0, 0.0], [95.0, 0.0], corner, end, [100.001, 100.0]],
        grid.clone().collect(),
        grid.map(|point| (slanted.rotate(point.into()) + 500.0).to_array()).collect(),
    ] {
        let path = rounded(&points, 20.0);
        assert_near(path.length(), 160.0 + 10.0 * PI, 0.01);
        assert_near(longest_stride(&path, -15.0), 35.0 / 20.0, 0.01);
        assert_eq!(path.position(1e9).to_array(), points[points.len() - 1]);
    }
    assert_eq!(rounded(&[end, end], 20.0).length(), 0.0);
}

#[test]
fn a_turn_of_any_sharpness_keeps_the_radius_and_a_u_turn_reaches_its_point() {
    let (tip, lanes) = (Vec2::new(200.0, 0.0), [15.0, -15.0]);
    for degrees in [1.0_f32, 60.0, 135.0, 150.0, 151.0, 165.0, 179.0, 179.999, 180.0, -170.0] {
        let end = tip + Vec2::from_angle(degrees.to_radians()) * 200.0;
        let path = Path::polyline(&[Vec2::ZERO, tip, end]).rounded(20.0).build().unwrap();
        assert!(lanes.iter().all(|&lane| longest_stride(&path, lane) < 1.77), "{degrees}°");
        assert!(path.closest(tip).unwrap().position().distance(tip) < 3.0 * 20.0);
    }
    // It swings out by 60°, goes 300° round, and swings back by 60°.
    let back = rounded(&[[0.0, 0.0], [200.0, 0.0], [0.0, 0.0]], 20.0);
    let taken = 20.0 * (1.0 + 3_f64.sqrt());
    assert_near(back.length(), 2.0 * (200.0 - taken) + 20.0 * 7.0 / 3.0 * PI, 1e-3);
    assert_at(back.position(back.length() / 2.0), [200.0, 0.0]);

    // Rounding leaves these points not quite in line, and the turns are level all the same.
    let patrol = [0.1, 3.0, 1.3].map(|along| Vec3::new(60.1, 0.0, 80.3) * along + Vec3::Y);
    let patrol = Path::polyline(&patrol).closed().rounded(20.0).build().unwrap();
    assert_near(patrol.bounds().1.y - patrol.bounds().0.y, 0.0, 1e-4);
    assert!(lanes.iter().all(|&lane| longest_stride(&patrol, lane) < 1.77));
}

#[test]
fn lines_are_rounded_however_they_were_given_and_curves_are_kept() {
    let chain = Path::starting_at(ELBOW[0]).line_to(ELBOW[1]).line_to(ELBOW[2]);
    assert_eq!(chain.clone().rounded(20.0).build().unwrap(), rounded(&ELBOW, 20.0));
    let mixed = chain.quadratic_to([50.0, 150.0], [0.0, 100.0]).closed();
    let [sharp, round] = [0.0, 20.0].map(|radius| mixed.clone().rounded(radius).build().unwrap());
    assert_near(sharp.length() - round.length(), 2.0 * (40.0 - 10.0 * PI), 1e-3);
    assert_at(round.closest([50.0, 200.0]).unwrap().position(), [50.0, 125.0]);
    let spline = Path::catmull_rom(&SQUARE).closed();
    assert_eq!(spline.clone().rounded(20.0).build(), spline.build());
    #[cfg(feature = "svg")]
    {
        let two = Path::svg("M0 0 h100 v100 M300 0 h100 v100").rounded(20.0).build().unwrap();
        assert_near(two.length(), 320.0 + 20.0 * PI, 1e-3);
    }
}

fn check_random_polylines<V: Spatial>() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..60 {
        // Few points, picked many times, give repeats and U-turns.
        let few: Vec<V> = (0..4).map(|_| point(&mut rng)).collect();
        let points: Vec<V> = (0..rng.usize(3..9)).map(|_| few[rng.usize(..4)]).collect();
        let legs =
            few.iter().flat_map(|&a| few.iter().map(move |&b| in_space(a).distance(in_space(b))));
        let shortest = legs.filter(|&leg| leg > 0.0).fold(f64::MAX, f64::min);
        // No corner takes more than 4.5 radii of a leg.
        let radius = (shortest / 9.0) as f32;
        let builder = Path::polyline(&points).rounded(radius);
        let path = if rng.bool() { builder.closed() } else { builder }.build().unwrap();
        let stride = radius / 8.0;
        for at in (0..(path.length() / stride) as u32 + 2).map(|i| i as f32 * stride) {
            let [from, to] = [at, at + stride].map(|at| in_space(path.direction(at)));
            assert!(from.distance(to) < 0.13, "{points:?} turns too fast at {at}");
            let [from, to] = [at, at + stride].map(|at| in_space(path.position(at)));
            assert!(from.distance(to) < f64::from(stride) + 0.02, "{points:?} jumps at {at}");
        }
    }
}

#[test]
fn random_polylines_turn_no_faster_than_their_radius() {
    check_random_polylines::<Vec2>();
    check_random_polylines::<Vec3>();
}

#[test]
fn any_radius_on_a_path_of_any_size_is_finite() {
    let zigzag =
        [[0.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, 1.0, 0.0], [5.0, 1.0, 2.0], [5.0, 1.0, 2.1]];
    for scale in [1e-42, 1e-20, 1.0, 1e14] {
        for radius in [1e-44, 1e-14, 1e-8, 1.0, 1e15] {
            let builder =
                Path::polyline(&zigzag.map(|point| Vec3::from(point) * scale)).rounded(radius);
            for builder in [builder.clone(), builder.closed().upright(Vec3::Y)] {
                let path = builder.build().unwrap();
                assert!(path.length() > 0.0 && path.length() < 40.0 * scale);
                for at in (0..=50).map(|i| path.length() * i as f32 / 50.0) {
                    assert!(path.position(at).is_finite() && path.rotation(at).is_normalized());
                }
            }
        }
    }
}

#[test]
fn a_bad_radius_is_refused() {
    let message = |builder: PathBuilder<Vec2>| builder.build().unwrap_err().to_string();
    for radius in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(
            message(Path::polyline(&ELBOW).rounded(radius)).starts_with("the corners' radius is")
        );
    }
    assert!(message(Path::polyline(&ELBOW[..1]).rounded(1.0)).contains("points is 1"));
}
