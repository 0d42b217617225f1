//! 3D paths with a fixed up.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use tweenswarm::{Follower, Path, Quat, Vec3, reference};

use crate::paths::random_builder;
use crate::{assert_near, point, value_after};

const RAMP: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [8.0, 3.0, 0.0], [8.0, 3.0, 10.0]];

/// Evenly along the path, and a little past both ends.
fn frames(path: &Path<Vec3>) -> Vec<Quat> {
    (-5..=4005).map(|i| path.rotation(path.length() * i as f32 / 4000.0)).collect()
}

/// The most that the side moves from one of those frames to the next.
fn fastest_swing(path: &Path<Vec3>) -> f32 {
    let swing = |pair: &[Quat]| (pair[0] * Vec3::Z).distance(pair[1] * Vec3::Z);
    frames(path).windows(2).map(swing).fold(0.0, f32::max)
}

#[track_caller]
fn assert_along(got: Vec3, expected: Vec3) {
    assert!(got.abs_diff_eq(expected, 5e-3), "{got} is not {expected}");
}

#[test]
fn a_lane_stays_on_the_floor_after_a_ramp() {
    let lane = |path: &Path<Vec3>| value_after(Follower::new(path).speed(1.0).offset(1.0), 14.0);
    let upright = Path::polyline(&RAMP).upright(Vec3::Y).build().unwrap();
    assert_along(upright.rotation(6.0) * Vec3::Y, Vec3::new(-0.6, 0.8, 0.0));
    assert_along(upright.rotation(14.0) * Vec3::Y, Vec3::Y);
    assert_along(lane(&upright), Vec3::new(9.0, 3.0, 5.0));
    // Without the option, the frame twists least and so leans.
    assert_along(lane(&Path::polyline(&RAMP).build().unwrap()), Vec3::new(8.8, 3.6, 5.0));
}

#[test]
fn a_spiral_ramp_never_leans_whichever_way_is_up() {
    for up in [Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::new(1.0, 2.0, 2.0) / 3.0] {
        let turn = Quat::from_rotation_arc(Vec3::Y, up);
        let spiral: Vec<Vec3> = (0..=48_u8)
            .map(|i| f32::from(i) * TAU / 12.0)
            .map(|angle| turn * Vec3::new(10.0 * angle.cos(), 3.0 * angle, 10.0 * angle.sin()))
            .collect();
        for builder in [Path::catmull_rom(&spiral), Path::polyline(&spiral).rounded(4.0)] {
            for frame in frames(&builder.upright(up * 9.81).build().unwrap()) {
                assert_near((frame * Vec3::Z).dot(up), 0.0, 1e-3);
                assert!((frame * Vec3::Y).dot(up) > 0.9);
            }
        }
    }
}

#[test]
fn a_lift_turns_evenly_from_one_floors_heading_to_the_next() {
    // A shaft that is not quite plumb is no different.
    for lean in [0.0, 1e-3, -1e-3] {
        let lift = [[-10.0, 0.0, 0.0], [0.0, 0.0, 0.0], [lean, 10.0, 0.0], [lean, 10.0, 10.0]];
        let path = Path::polyline(&lift).upright(Vec3::Y).build().unwrap();
        for share in [0.0, 0.25, 0.5, 0.9, 1.0] {
            let (sin, cos) = (share * FRAC_PI_2).sin_cos();
            assert_along(path.rotation(10.0 + 10.0 * share) * Vec3::Z, Vec3::new(-sin, 0.0, cos));
        }
        assert_along(path.rotation(1e9) * Vec3::Y, Vec3::Y);
        assert!(fastest_swing(&path) < 2e-3);

        // A shaft at either end of the path has the heading of its one floor.
        let [arriving, leaving] = [&lift[..3], &lift[1..]]
            .map(|part| Path::polyline(part).upright(Vec3::Y).build().unwrap());
        frames(&arriving).into_iter().for_each(|frame| assert_along(frame * Vec3::Z, Vec3::Z));
        frames(&leaving).into_iter().for_each(|frame| assert_along(frame * Vec3::Z, Vec3::NEG_X));
    }
}

#[test]
fn a_loop_rolls_over_where_it_is_steep_and_has_no_seam() {
    for start in [0.0, 0.1, 1.0] {
        let hoop: Vec<Vec3> = (0..64_u8)
            .map(|i| start + f32::from(i) * TAU / 64.0)
            .map(|angle| Vec3::new(angle.cos(), angle.sin(), 0.0))
            .collect();
        let path = Path::catmull_rom(&hoop).closed().upright(Vec3::Y).build().unwrap();
        // Half a turn in 30° of the hoop.
        assert_near(fastest_swing(&path), f64::from(6.0 * TAU / 4000.0), 5e-4);
        for frame in frames(&path).into_iter().filter(|&frame| (frame * Vec3::X).x.abs() > 0.26) {
            assert_along(frame * Vec3::Z, Vec3::Z * (frame * Vec3::X).x.signum());
        }
    }
}

#[test]
fn a_path_that_is_all_vertical_or_has_no_length_holds_still() {
    for up in [Vec3::X, Vec3::Y, Vec3::NEG_Z] {
        for height in [5.0, -5.0, 0.0] {
            let path = Path::polyline(&[Vec3::ZERO, up * height]).upright(up).build().unwrap();
            assert!(path.rotation(1.0).is_normalized() && fastest_swing(&path) < 1e-6);
            assert_along(path.rotation(1.0) * Vec3::X, path.direction(1.0));
        }
    }
}

#[test]
fn random_upright_paths_have_the_references_frames() {
    let (mut rng, mut steep) = (Rng::with_seed(19), 0);
    for _ in 0..100 {
        let builder = random_builder::<Vec3>(&mut rng).rounded([0.0, 10.0][rng.usize(..2)]);
        let plain = builder.build().unwrap();
        // Near to a direction of the path, so that some of it is steep.
        let up = plain.direction(rng.f32() * plain.length()) + point::<Vec3>(&mut rng) / 1000.0;
        let builder = builder.upright(up);
        let (path, truth) = (builder.build().unwrap(), reference::Path::new(&builder).unwrap());
        for at in (0..500).map(|i| path.length() * (i as f32 + 0.5) / 500.0) {
            let (frame, pose) = (path.rotation(at), truth.pose(at.into()));
            assert_near(
                path.position(at).as_dvec3().distance(pose.position),
                0.0,
                1.1e-5 * truth.length(),
            );
            // The reference's frame moves in steps, from chord to chord.
            let swing = [-0.2, 0.2].map(|by| truth.pose(f64::from(at) + by).up.distance(pose.up));
            assert_near(
                (frame * Vec3::Y).as_dvec3().distance(pose.up),
                0.0,
                0.01 + swing[0] + swing[1],
            );
            if path.direction(at).cross(up.normalize()).length() > 0.27 {
                assert_near((frame * Vec3::Z).dot(up.normalize()), 0.0, 2e-3);
            } else {
                steep += 1;
            }
        }
    }
    assert!(steep > 2000);
}

#[test]
fn an_up_with_no_direction_is_refused() {
    for up in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        let error = Path::polyline(&RAMP).upright(up).build().unwrap_err();
        assert!(error.to_string().starts_with("the length of the path's up is"), "{error}");
    }
}
