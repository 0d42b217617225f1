//! Paths on their own.

use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::limits::{MAX_BEZIER_POINTS, MAX_PATH_POINTS};
use tweenswarm::{Error, Path, PathBuilder, Quat, Spatial, Vec2, Vec3, reference};

use crate::{assert_near, point};

pub const ROUTE: [[f32; 2]; 5] =
    [[100.0, -40.0], [550.0, 250.0], [200.0, 650.0], [500.0, 1000.0], [375.0, 1300.0]];

pub fn in_space<V: Spatial>(point: V) -> DVec3 {
    let numbers: Vec<f32> = bytemuck::cast_slice(&[point]).to_vec();
    DVec3::from_array(std::array::from_fn(|axis| numbers.get(axis).map_or(0.0, |&x| x.into())))
}

pub fn random_builder<V: Spatial>(rng: &mut Rng) -> PathBuilder<V> {
    let mut points: Vec<V> = (0..rng.usize(4..8)).map(|_| point(rng)).collect();
    let builder = match rng.u8(..5) {
        0 => Path::polyline(&points),
        1 => Path::bezier(&points),
        2 => Path::starting_at(points[0])
            .quadratic_to(points[1], points[2])
            .line_to(points[3])
            .cubic_to(point::<V>(rng), point::<V>(rng), point::<V>(rng)),
        _ => {
            points.insert(2, points[2]);
            Path::catmull_rom(&points)
        }
    };
    if rng.bool() { builder.closed() } else { builder }
}

fn check_random_paths<V: Spatial>() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..40 {
        let builder = random_builder::<V>(&mut rng);
        let truth = reference::Path::new(&builder).unwrap();
        let length = truth.length();
        let poses: Vec<_> = (0..2000)
            .map(|i| (length * f64::from(i) / 2000.0) as f32)
            .map(|at| (at, truth.pose(at.into())))
            .collect();
        for share in [None, Some(1e-2), Some(1e-4), Some(1e-6)] {
            let path = share
                .map_or(builder.clone(), |share| builder.clone().tolerance((share * length) as f32))
                .build()
                .unwrap();
            // Rounding of the distance and of coordinates up to 100, and the reference's own error.
            let tolerance = (share.unwrap_or(1e-5) + 5e-7) * length + 3e-5;
            assert_near(path.length(), length, 6e-7 * length);
            let (low, high) = (in_space(path.bounds().0), in_space(path.bounds().1));
            let (mut least, mut most) = (DVec3::MAX, DVec3::MIN);
            for (at, pose) in &poses {
                assert_near(in_space(path.position(*at)).distance(pose.position), 0.0, tolerance);
                (least, most) = (least.min(pose.position), most.max(pose.position));
            }
            assert!(least.cmpge(low - tolerance).all() && most.cmple(high + tolerance).all());
            assert!(
                least.abs_diff_eq(low, length / 2000.0 + tolerance)
                    && most.abs_diff_eq(high, length / 2000.0 + tolerance)
            );

            let target = point::<V>(&mut rng);
            let (closest, gap) =
                (path.closest(target).unwrap(), |at: DVec3| at.distance(in_space(target)));
            assert!(poses.iter().all(
                |(_, pose)| gap(in_space(closest.position())) <= gap(pose.position) + tolerance
            ));
            assert_eq!(path.position(closest.distance_along()), closest.position());
        }
    }
}

#[test]
fn random_paths_are_within_their_tolerance_of_the_reference() {
    check_random_paths::<Vec2>();
    check_random_paths::<Vec3>();
}

#[test]
fn the_tolerance_holds_through_cusps() {
    let cusps: [&[[f32; 2]]; 4] = [
        &[[0.0, 0.0], [100.0, 100.0], [0.0, 100.0], [100.0, 0.0]],
        &[[0.0, 0.0], [40.0, 40.0], [20.0, -30.0], [-220.0, 30.0]],
        &[[0.0, 0.0], [200.0, 0.0], [70.0, 0.0]],
        &[[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [50.0, 80.0], [90.0, 0.0], [90.0, 0.0]],
    ];
    for points in cusps {
        let (path, truth) = (
            Path::bezier(points).build().unwrap(),
            reference::Path::new(&Path::bezier(points)).unwrap(),
        );
        for at in (0..=100_000).map(|i| path.length() * i as f32 / 1e5) {
            assert_near(
                in_space(path.position(at)).distance(truth.pose(at.into()).position),
                0.0,
                1e-5 * truth.length(),
            );
            assert_near(path.direction(at).length(), 1.0, 1e-6);
        }
    }
    let halting = Path::bezier(&[[0.0, 0.0], [0.0, 0.0], [30.0, 40.0], [90.0, 40.0], [90.0, 40.0]])
        .build()
        .unwrap();
    assert!(
        halting.direction(0.0).abs_diff_eq(Vec2::new(0.6, 0.8), 1e-3)
            && halting.direction(1e9).abs_diff_eq(Vec2::X, 1e-3)
    );
}

#[test]
fn a_polyline_is_exact_at_its_points() {
    let path = Path::polyline(&[[0.0, 0.0], [0.5, 0.0], [1.0, 0.0]]).build().unwrap();
    assert_eq!(path.position(0.5), Vec2::new(0.5, 0.0));
    for tolerance in [1e-30, 1e-3, 1e3] {
        let path = Path::polyline(&[[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]])
            .tolerance(tolerance)
            .build()
            .unwrap();
        assert_eq!(
            (path.length(), path.position(10.0), path.direction(10.0)),
            (20.0, Vec2::new(10.0, 0.0), Vec2::Y)
        );
    }
    let path = Path::polyline(&[[0.0, 0.0], [3.0, 0.0], [3.0, 7.0], [0.1, 7.0]]).build().unwrap();
    assert_eq!([3.0, 10.0].map(|at| path.position(at)), [Vec2::new(3.0, 0.0), Vec2::new(3.0, 7.0)]);
    assert_eq!(
        [0.0, 3.0, 10.0].map(|at| path.angle(at)),
        [0.0, std::f32::consts::FRAC_PI_2, std::f32::consts::PI]
    );
}

#[test]
fn repeated_points_count_once() {
    for make in [Path::polyline, Path::catmull_rom] {
        let path: Path<Vec2> = make(&[[0.0, 0.0], [0.0, 0.0], [10.0, 0.0]]).build().unwrap();
        assert_eq!((path.length(), path.direction(0.0)), (10.0, Vec2::X));
        assert_eq!(path.closest([5.0, 3.0]).unwrap().position(), Vec2::new(5.0, 0.0));

        let (spot, point) =
            (make(&[[3.0, 4.0], [3.0, 4.0]]).closed().build().unwrap(), Vec2::new(3.0, 4.0));
        assert_eq!((spot.length(), spot.position(5.0), spot.direction(5.0)), (0.0, point, Vec2::X));
        assert_eq!(
            (spot.bounds(), spot.closest([9.0, 4.0]).unwrap().position()),
            ((point, point), point)
        );
    }
    let ring = |points: &[[f32; 2]]| Path::catmull_rom(points).closed().build().unwrap().length();
    assert_eq!(ring(&[&ROUTE[..], &ROUTE[..1]].concat()), ring(&ROUTE));
}

#[test]
fn closed_paths_wrap_and_open_paths_clamp() {
    let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    let square = Path::polyline(&corners).closed().build().unwrap();
    for laps in [0.5, 1.5, 5000.5, -0.5] {
        assert_eq!(
            (square.position(laps * 40.0), square.direction(laps * 40.0)),
            (Vec2::splat(10.0), Vec2::NEG_X)
        );
    }
    let open = Path::catmull_rom(&ROUTE).build().unwrap();
    assert_near(open.length(), 1897.185, 5e-4);
    assert_eq!(
        [open.length(), 1e9, f32::INFINITY].map(|at| open.position(at).to_array()),
        [ROUTE[4]; 3]
    );
    assert_eq!(
        [-1.0, f32::NEG_INFINITY, f32::NAN].map(|at| open.position(at).to_array()),
        [ROUTE[0]; 3]
    );
    assert!(
        [f32::INFINITY, f32::NAN, 1e38, -1e38].iter().all(|&at| square.position(at).is_finite())
    );
}

#[test]
fn frames_stay_upright_and_have_no_seam() {
    let along = |path: &Path<Vec3>| -> Vec<Quat> {
        (-5..=4005).map(|i| path.rotation(path.length() * i as f32 / 4000.0)).collect()
    };
    for make in [Path::polyline, Path::catmull_rom] {
        let climb = make(&[[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [0.0, 1.0, 20.0]]).build().unwrap();
        assert!(along(&climb).iter().all(|frame| (*frame * Vec3::Y).y > 0.9));
        for up in [5.0, -5.0] {
            let vertical =
                make(&[[0.0, 0.0, 0.0], [0.0, up, 0.0], [0.0, 2.0 * up, 0.0]]).build().unwrap();
            assert!(along(&vertical).iter().all(|frame| frame.is_normalized()
                && (*frame * Vec3::X).abs_diff_eq(Vec3::Y * up / 5.0, 1e-6)));
        }
    }
    let knot =
        [[0.0, 0.0, 0.0], [10.0, 3.0, 1.0], [12.0, -4.0, 9.0], [3.0, 8.0, 14.0], [-6.0, 1.0, 5.0]];
    let frames = along(&Path::catmull_rom(&knot).closed().build().unwrap());
    for pair in frames.windows(2) {
        let turn = pair[0].inverse() * pair[1];
        assert!(turn.x.abs() < 5e-4 && turn.w.abs() > 0.999, "{turn} rolls or jumps");
    }
}

#[test]
fn a_batch_has_the_bits_of_single_reads() {
    let mut rng = Rng::with_seed(6);
    for count in [0, 1, 17, 256, 1000] {
        let mut distances: Vec<f32> = (0..count).map(|_| rng.f32() * 3000.0 - 1000.0).collect();
        distances
            .iter_mut()
            .zip([0.0, f32::NAN, f32::INFINITY, -1e38])
            .for_each(|(at, odd)| *at = odd);
        let flat = random_builder::<Vec2>(&mut rng).build().unwrap();
        let (mut positions, mut directions, mut angles) =
            (vec![Vec2::NAN; count], vec![Vec2::NAN; count], vec![f32::NAN; count]);
        flat.sample(&distances)
            .positions(&mut positions)
            .directions(&mut directions)
            .angles(&mut angles)
            .write()
            .unwrap();
        let deep = random_builder::<Vec3>(&mut rng).build().unwrap();
        let (mut points, mut frames) = (vec![Vec3::NAN; count], vec![Quat::NAN; count]);
        deep.sample(&distances).positions(&mut points).rotations(&mut frames).write().unwrap();
        for (i, &at) in distances.iter().enumerate() {
            assert_eq!(
                (positions[i], directions[i], angles[i]),
                (flat.position(at), flat.direction(at), flat.angle(at))
            );
            assert_eq!((points[i], frames[i]), (deep.position(at), deep.rotation(at)));
        }
        assert!(
            count == 0 || flat.sample(&distances).positions(&mut positions[1..]).write().is_err()
        );
    }
}

#[test]
fn paths_of_any_size_and_degree_bake() {
    for scale in [1e-42, 1e-25, 1e14] {
        let path = Path::catmull_rom(&ROUTE.map(|[x, y]| [x * scale, y * scale, y * scale]))
            .closed()
            .build()
            .unwrap();
        assert!(
            (0..99)
                .map(|i| path.length() * i as f32 / 98.0)
                .all(|at| path.position(at).is_finite() && path.rotation(at).is_normalized())
        );
    }
    // Evenly spaced control points give a straight line, whatever the degree.
    let ruler: Vec<Vec2> = (0..MAX_BEZIER_POINTS).map(|i| Vec2::new(3.0, 4.0) * i as f32).collect();
    assert_eq!(Path::bezier(&ruler).build().unwrap().length(), 5.0 * 511.0);

    let mut rng = Rng::with_seed(2);
    let scribble: Vec<Vec2> = (0..100_000).map(|_| point(&mut rng)).collect();
    assert!(
        Path::catmull_rom(&scribble).build().unwrap().length()
            > Path::polyline(&scribble).build().unwrap().length()
    );

    let helix: Vec<Vec2> =
        (0..100_000).map(|i| Vec2::from_angle(i as f32 / 16.0) * 100.0).collect();
    assert_near(Path::catmull_rom(&helix).build().unwrap().length(), 99_999.0 / 16.0 * 100.0, 2.0);
}

#[test]
fn bad_descriptions_get_clear_errors() {
    let message = |builder: PathBuilder<Vec2>| builder.build().unwrap_err().to_string();
    for make in [Path::polyline, Path::catmull_rom, Path::bezier] {
        assert_eq!(
            message(make(&[[1.0, 2.0]])),
            "the number of the path's points is 1, but must be from 2 to 400000"
        );
        assert!(message(make(&[])).contains("points is 0"));
        assert!(
            message(make(&[[0.0, 0.0], [1.0, 1.0], [f32::NAN, 0.0]]))
                .starts_with("point 2: a coordinate is NaN")
        );
        assert!(message(make(&vec![[0.0; 2]; MAX_PATH_POINTS + 1])).contains("points is 400001"));
    }
    assert!(message(Path::starting_at([0.0, 0.0])).contains("points is 1"));
    assert!(
        message(Path::bezier(&[Vec2::ONE; MAX_BEZIER_POINTS + 1]))
            .contains("Bézier's points is 513")
    );
    for tolerance in [1e-9, 0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(
            message(Path::catmull_rom(&ROUTE).tolerance(tolerance)).starts_with("the tolerance is")
        );
    }
    let path = Path::polyline(&ROUTE).build().unwrap();
    assert!(matches!(
        path.with_marks(&[1.0, 1e9]),
        Err(Error::Item { what: "mark", index: 1, .. })
    ));
    assert!(path.closest(Vec2::NAN).is_err());
}

#[cfg(feature = "svg")]
#[test]
fn svg_is_read_as_people_save_it_and_errors_give_the_position() {
    let messy = Path::svg("\u{feff} M0,0\r\n\tL\u{a0}\u{2212}30,0 v40z\r\n").build().unwrap();
    assert_eq!(
        (messy.length(), messy.is_closed(), messy.position(30.0)),
        (120.0, true, Vec2::new(-30.0, 0.0))
    );
    assert!(!Path::svg("M0 0 h5 z m9 9 h5 z").build().unwrap().is_closed());
    assert!(Path::svg("M5 5 M0 0 h9 v9 Z").build().unwrap().is_closed());
    let broken = Path::svg("M0 0 h10 M50 50 h10").build().unwrap();
    assert_near(
        broken.position(broken.closest([11.0, 0.0]).unwrap().distance_along()).x,
        10.0,
        1e-5,
    );
    for lost_in_rounding in ["M1e15 0 c0 1 1 1 1 0", "M0 0 C1e-160 0 1e-160 1e-160 0 1e-160"] {
        assert!(Path::svg(lost_in_rounding).build().unwrap().position(0.5).is_finite());
    }
    let nearly_flat = Path::svg("M0 0 A1e12 1e12 0 0 1 100 0").build().unwrap();
    assert!(nearly_flat.position(50.0).abs_diff_eq(Vec2::new(50.0, 0.0), 1e-4));

    for (data, at) in [
        ("M0 0 L10 x", 10),
        ("L1 1", 1),
        ("M0 0 L10", 9),
        ("M0 0 A5 5 0 2 0 9 9", 13),
        ("<path d='M0 0'/>", 1),
        ("M0 0 L1e999 0", 7),
    ] {
        let error = Path::svg(data).build().unwrap_err();
        assert!(matches!(error, Error::Svg { position, .. } if position == at), "{data}: {error}");
    }
    for data in
        ["", "M5 5", "M0 0 L1e30 0", "M0 0 A1e-320 1 0 0 0 9 9", "M0 0 A1e300 1e300 0 1 0 9 9"]
    {
        assert!(Path::svg(data).build().is_err(), "{data}");
    }
}

#[test]
#[cfg(feature = "svg")]
fn a_short_arc_round_the_tip_of_a_very_flat_ellipse_is_a_hairpin() {
    for (narrow, long, chord) in [(1e-19, 78.0, 1e-30), (2.0, 1e17, 1e-6), (3.0, 9e17, 1e-3)] {
        let path =
            Path::svg(&format!("M0 0 a{narrow:e} {long:e} 0 0 0 {chord:e} 0")).build().unwrap();
        // Near its tip an ellipse is a parabola.
        let depth = long * (chord / 2.0 / narrow) * (chord / 2.0 / narrow) / 2.0;
        assert_near(path.length(), 2.0 * depth, depth * 1e-4);
        assert_near(path.position(path.length() / 2.0).y, depth, depth * 1e-4);
    }
    let tilted = "M0 0a1.6e-19 78 3e12 0 0 1e-30 1e-30";
    assert!(Path::svg(tilted).build().unwrap().length() < 1e-19);
}
