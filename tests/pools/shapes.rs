//! Points on lines and Béziers, and directions along them.

use tweenswarm::{Ease, Repeat, Tween, Vec2, Vec3, Vec4};

use crate::{pool_of, step, value_after};

#[test]
fn curves_pass_through_their_known_midpoints() {
    assert_eq!(
        value_after(Tween::line([0.0; 4], [2.0, 4.0, 6.0, 8.0]), 0.5),
        Vec4::new(1.0, 2.0, 3.0, 4.0)
    );
    assert_eq!(
        value_after(Tween::quadratic(Vec3::ZERO, Vec3::Y * 8.0, Vec3::X * 8.0), 0.5),
        Vec3::new(2.0, 4.0, 0.0)
    );
    assert_eq!(
        value_after(Tween::cubic([0.0, 0.0], [0.0, 8.0], [8.0, 8.0], [8.0, 0.0]), 0.5),
        Vec2::new(4.0, 6.0)
    );
}

#[test]
fn a_coordinate_that_does_not_change_holds_exactly_still() {
    let [a, b, c, d] = [0.0, 9.0, -3.0, 1.0].map(|x| Vec2::new(x, 5.3));
    for tween in [Tween::line(a, d), Tween::quadratic(a, b, d), Tween::cubic(a, b, c, d)] {
        let (mut pool, handle) = pool_of(tween.ease(Ease::BACK_IN_OUT));
        while let Some(value) = pool.value(handle) {
            assert_eq!(value.y, 5.3);
            step(&mut pool, 0.001);
        }
    }
}

fn direction_at(tween: Tween<Vec2>, at: f64) -> Vec2 {
    let mut direction = [Vec2::NAN];
    pool_of(tween).0.sample().at(at).directions(&mut direction).write().unwrap();
    direction[0]
}

#[test]
fn where_a_curve_halts_the_direction_is_its_limit() {
    let (a, b) = (Vec2::new(0.1, 0.7), Vec2::new(3.1, 4.7));
    let halting = [
        Tween::quadratic(a, a, b),
        Tween::quadratic(a, b, b),
        Tween::cubic(a, a, b, b),
        Tween::cubic(a, a, a, b),
        Tween::cubic(a, b, b, b),
    ];
    for tween in halting {
        for (at, sign) in [
            (0.0, 1.0),
            (1e-5, 1.0),
            (0.5, 1.0),
            (0.99999, 1.0),
            (1.0, 1.0),
            (2.0, -1.0),
            (4.0, -1.0),
        ] {
            let got = direction_at(tween.clone().laps(2, Repeat::PingPong).gap(1.0), at);
            assert!(got.abs_diff_eq(Vec2::new(0.6, 0.8) * sign, 1e-6), "{tween:?} at {at}: {got}");
        }
    }
    let cusp = Tween::cubic([0.0, 0.0], [2.0, 2.0], [0.0, 2.0], [2.0, 0.0]);
    assert_eq!(direction_at(cusp.clone(), 0.5), Vec2::NEG_Y);
    assert_eq!(direction_at(cusp.laps(2, Repeat::PingPong), 1.5), Vec2::NEG_Y);
    assert_eq!(direction_at(Tween::cubic(a, a, a, a), 0.3), Vec2::X);
}

#[test]
fn directions_are_unit_vectors_at_any_scale() {
    for scale in [f32::from_bits(1), 1e-30, 1.0, 2e17] {
        let got = direction_at(Tween::line(Vec2::ZERO, Vec2::new(3.0, -4.0) * scale), 0.5);
        assert!(got.abs_diff_eq(Vec2::new(0.6, -0.8), 1e-6), "{scale}: {got}");
    }
}

#[test]
fn an_entity_at_rest_keeps_facing_the_way_it_went() {
    let (mut pool, handle) = pool_of(Tween::line(Vec2::ZERO, Vec2::Y).delay(-0.5));
    pool.set_rate(handle, -1.0).unwrap();
    pool.pause(handle);
    assert_eq!(pool.direction(handle), Some(Vec2::NEG_Y));
    pool.set_rate(handle, 0.0).unwrap();
    assert_eq!(pool.direction(handle), Some(Vec2::NEG_Y));
}

#[test]
fn a_ray_flies_on_and_can_be_aimed_again() {
    let (mut pool, handle) = pool_of(Tween::ray([1.0, 2.0], [100.0, -4.0]));
    assert_eq!(step(&mut pool, 2.5), []);
    assert_eq!(pool.value(handle), Some([251.0, -8.0].into()));
    assert_eq!(pool.predict(handle, -1.0), Ok(Some([151.0, -4.0].into())));
    pool.retarget(handle, [251.0, 0.0], 2.0).unwrap();
    step(&mut pool, 3.0);
    assert_eq!(pool.value(handle), Some([251.0, 4.0].into()));
}
