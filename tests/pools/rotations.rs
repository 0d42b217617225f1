//! Rotations, transforms and angles.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use tweenswarm::glam::Mat4;
use tweenswarm::{
    Blend, Buffer, Ease, EaseMode, Error, Quat, Repeat, Transform, Tween, Tweens, Vec3,
};

use crate::backends::Backends;
use crate::{assert_near, final_value, point, pool_of, step, value_after};

const BLENDS: [Blend; 3] = [Blend::Slerp, Blend::Nlerp, Blend::DualQuat];

pub fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// From 0 to 360.
pub fn degrees(rotation: Quat) -> f32 {
    (2.0 * rotation.z.atan2(rotation.w)).to_degrees().rem_euclid(360.0)
}

fn random(rng: &mut Rng) -> Transform {
    Transform::new(
        point::<Vec3>(rng),
        Quat::from_vec4(point(rng)).normalize(),
        point::<Vec3>(rng) / 50.0,
    )
}

#[test]
fn from_270_degrees_to_0_goes_the_short_way() {
    for blend in BLENDS {
        let tween = Tween::line(about_z(270.0), about_z(0.0)).blend(blend);
        assert_near(degrees(value_after(tween, 0.5)), 315.0, 1e-4);
    }
}

#[test]
fn from_a_quaternion_to_its_negative_is_no_motion() {
    let q = Quat::from_xyzw(0.1, -0.7, 0.3, 0.2).normalize();
    for blend in BLENDS {
        for time in [0.0, 0.3, 0.5, 0.9] {
            assert_eq!(
                value_after(Tween::line(q, -q).blend(blend).ease(Ease::ELASTIC_OUT), time),
                q
            );
        }
    }
}

#[test]
fn a_dual_quaternion_blend_swings_the_translation_round() {
    let end = Transform::new([10.0, 0.0, 0.0], about_z(90.0), [3.0, 1.0, 1.0]);
    let [parts, swung] = [Blend::Slerp, Blend::DualQuat]
        .map(|blend| value_after(Tween::line(Transform::IDENTITY, end).blend(blend), 0.5));
    assert!(swung.translation().abs_diff_eq(Vec3::new(5.0, -2.0711, 0.0), 1e-4), "{swung:?}");
    assert_eq!(parts.translation(), Vec3::new(5.0, 0.0, 0.0));
    for half in [parts, swung] {
        assert_near(degrees(half.rotation()), 45.0, 1e-4);
        assert_eq!(half.scale(), Vec3::new(2.0, 1.0, 1.0));
    }
}

#[test]
fn a_slerp_turns_steadily_and_an_nlerp_does_not() {
    let quarter = |blend| {
        degrees(value_after(Tween::line(Quat::IDENTITY, about_z(160.0)).blend(blend), 0.25))
    };
    assert_near(quarter(Blend::Slerp), 40.0, 1e-4);
    let (sin, cos) = 80_f64.to_radians().sin_cos();
    assert_near(quarter(Blend::Nlerp), 2.0 * sin.atan2(3.0 + cos).to_degrees(), 1e-4);
    assert_near(
        degrees(value_after(Tween::line(Quat::IDENTITY, about_z(0.001)), 0.25)),
        0.00025,
        1e-10,
    );
}

#[test]
fn both_ends_are_exact() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        let (from, to) = (random(&mut rng), random(&mut rng));
        let to = to.with_rotation(to.rotation() * from.rotation().dot(to.rotation()).signum());
        let ease = rng.choice([Ease::LINEAR, Ease::from_fn(|t| t * t).unwrap()]).unwrap();
        let (mut pool, handle) =
            pool_of(Tween::line(from, to).ease(ease).blend(rng.choice(BLENDS).unwrap()));
        assert_eq!(pool.value(handle), Some(from));
        assert_eq!(final_value(&step(&mut pool, 1.0)), to);
    }
}

#[test]
fn the_output_is_of_unit_length_whatever_went_in() {
    let (mut rng, mut pool) = (Rng::with_seed(5), Tweens::new());
    for _ in 0..3000 {
        let from = Quat::from_vec4(point(&mut rng));
        let to = from
            + Quat::from_vec4(point(&mut rng)) * rng.choice([0.0, 1e-7, 1e-3, 1.0, 1e3]).unwrap();
        let tween = Tween::line(from, to)
            .ease(Ease::back(EaseMode::InOut, 1000.0 * rng.f32().powi(8)).unwrap());
        let tween = if rng.bool() {
            tween.endless(Repeat::Accumulate)
        } else {
            tween.blend(Blend::Nlerp).endless(Repeat::PingPong)
        };
        pool.spawn(tween.duration(0.001 + rng.f32())).unwrap();
    }
    for dt in [0.01, 0.3, 1e3, 1e9] {
        step(&mut pool, dt);
        pool.for_each_batch(|batch| {
            batch.values().iter().for_each(|q| assert_near(q.length(), 1.0, 1e-6))
        });
    }
}

#[test]
fn a_slerp_accumulates_into_a_spin_and_other_blends_refuse_to() {
    let spin = Tween::line(Quat::IDENTITY, about_z(90.0)).endless(Repeat::Accumulate);
    assert_near(degrees(value_after(spin.clone(), 6.5)), 225.0, 1e-3);
    assert!(matches!(
        Tweens::new().spawn(spin.blend(Blend::Nlerp)),
        Err(Error::Incompatible { .. })
    ));
}

#[test]
fn a_rotation_of_no_length_is_refused() {
    let (mut pool, handle) = pool_of(Tween::line(Quat::IDENTITY, Quat::IDENTITY));
    for bad in [Quat::IDENTITY * 0.0, Quat::NAN] {
        assert!(
            pool.spawn(Tween::line(Quat::IDENTITY, bad)).is_err()
                && pool.set_end(handle, bad).is_err()
        );
        assert!(
            Tweens::new()
                .spawn(Tween::line(Transform::IDENTITY.with_rotation(bad), Transform::IDENTITY))
                .is_err()
        );
    }
    assert_eq!((pool.len(), pool.value(handle)), (1, Some(Quat::IDENTITY)));
}

#[test]
fn a_new_end_is_reached_the_short_way_from_where_it_is() {
    for homing in [false, true] {
        let (mut pool, handle) = pool_of(Tween::line(Quat::IDENTITY, about_z(170.0)));
        let (mut angles, angle) = pool_of(Tween::degrees(0.0, 170.0));
        step(&mut pool, 0.5);
        step(&mut angles, 0.5);
        if homing {
            assert!(
                pool.set_end(handle, about_z(-160.0)).unwrap()
                    && angles.set_end(angle, -160.0).unwrap()
            );
        } else {
            assert!(
                pool.retarget(handle, about_z(-160.0), 0.5).unwrap()
                    && angles.retarget(angle, -160.0, 0.5).unwrap()
            );
        }
        assert_near(degrees(pool.value(handle).unwrap()), 85.0, 1e-3);
        assert_near(degrees(pool.predict(handle, 0.25).unwrap().unwrap()), 142.5, 5.0);
        assert_near(degrees(final_value(&step(&mut pool, 0.5))), 200.0, 1e-3);
        assert_eq!(final_value(&step(&mut angles, 0.5)), 200.0);
    }
}

#[test]
fn an_angle_goes_the_short_way() {
    let halfway = |tween| value_after(tween, 0.5);
    assert_eq!(
        [(350.0, 10.0), (10.0, 350.0), (0.0, 1170.0), (0.0, 180.0), (0.0, -180.0)]
            .map(|(a, b)| halfway(Tween::degrees(a, b))),
        [360.0, 0.0, 45.0, 90.0, -90.0]
    );
    assert_near(halfway(Tween::radians(0.1, TAU - 0.3)), -0.1, 1e-6);
    assert_eq!(halfway(Tween::radians(0.0, PI)), PI / 2.0);
    assert_eq!(final_value(&step(&mut pool_of(Tween::degrees(100.0, 0.1)).0, 1.0)), 0.1);
}

#[test]
fn matrices_are_those_of_the_transforms_in_any_buffer() {
    let (mut rng, mut pools) = (Rng::with_seed(8), Backends::new());
    for _ in 0..600 {
        let tween = Tween::line(random(&mut rng), random(&mut rng))
            .blend(rng.choice(BLENDS).unwrap())
            .delay(-rng.f32());
        pools.all(|pool| pool.spawn(tween.clone()).unwrap());
    }
    let transforms = pools.values_at(0.0);
    let (matrices, instances) = pools.all(|pool| {
        let (mut matrices, mut instances) = (vec![Mat4::ZERO; 600], vec![[7.0_f32; 27]; 600]);
        pool.sample().matrices(&mut matrices).write().unwrap();
        pool.sample()
            .instances(&mut instances, 108)
            .matrices(Buffer::field(4))
            .values(Buffer::field(68))
            .write()
            .unwrap();
        (matrices, instances)
    });
    for ((t, matrix), instance) in transforms.into_iter().zip(matrices).zip(instances) {
        assert!(matrix.abs_diff_eq(
            Mat4::from_scale_rotation_translation(t.scale(), t.rotation(), t.translation()),
            2e-6
        ));
        assert_eq!(matrix, t.to_matrix());
        assert_eq!(
            instance[..],
            [&[7.0][..], matrix.as_ref(), bytemuck::cast_ref::<_, [f32; 10]>(&t)].concat()
        );
    }
}

#[test]
fn a_spin_that_is_given_its_own_end_again_goes_on_as_it_was() {
    let (mut angles, angle) = pool_of(Tween::degrees(0.0, 90.0).endless(Repeat::Accumulate));
    let (mut pool, handle) =
        pool_of(Tween::line(Quat::IDENTITY, about_z(90.0)).endless(Repeat::Accumulate));
    step(&mut angles, 3.5);
    step(&mut pool, 3.5);
    assert!(angles.set_end(angle, 90.0).unwrap() && pool.set_end(handle, about_z(90.0)).unwrap());
    assert_eq!(angles.predict(angle, 1.25), Ok(Some(427.5)));
    assert_near(degrees(pool.predict(handle, 1.25).unwrap().unwrap()), 67.5, 1e-3);
}

#[test]
fn a_rotation_that_is_homed_past_half_a_turn_still_comes_back_to_its_start() {
    let (mut pool, handle) =
        pool_of(Tween::line(about_z(10.0), about_z(170.0)).laps(2, Repeat::PingPong));
    step(&mut pool, 0.5);
    pool.set_end(handle, about_z(210.0)).unwrap();
    assert_near(degrees(pool.predict(handle, 1.0).unwrap().unwrap()), 110.0, 1e-3);
    assert_eq!(final_value(&step(&mut pool, 2.0)), about_z(10.0));
}

#[test]
fn a_smoothed_angle_chases_the_short_way() {
    let angle = Tween::degrees(10.0, 10.0)
        .smooth(tweenswarm::Smoothing::interp_speed(5.0))
        .shown_from(350.0);
    assert_eq!(value_after(angle, 0.1), 0.0);
}

#[test]
fn a_spin_turns_evenly_for_years() {
    let quarter = Tween::line(Quat::IDENTITY, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    for (days, rate) in [(7.0, 1.0), (3650.0, 1.0), (3650.0, -1.0)] {
        let (mut pool, handle) =
            pool_of(quarter.clone().duration(0.25).endless(Repeat::Accumulate));
        pool.set_rate(handle, rate).unwrap();
        step(&mut pool, days * 86_400.0);
        for _ in 0..130 {
            let (before, mut after) = (pool.value(handle).unwrap(), Vec::<Quat>::new());
            step(&mut pool, 1.0 / 60.0);
            pool.write_values(&mut after).unwrap();
            let turn = (after[0] * before.conjugate()).to_scaled_axis().z.to_degrees();
            assert_near(turn, 6.0 * f64::from(rate), 1e-3);
            assert_eq!(pool.value(handle), Some(after[0]));
        }
    }
}

#[test]
fn a_new_end_after_years_bends_only_the_lap_that_it_is_set_in() {
    let quarter = Tween::line(Quat::IDENTITY, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let (mut pool, handle) = pool_of(quarter.duration(0.25).endless(Repeat::Accumulate));
    step(&mut pool, 3650.0 * 86_400.0 + 0.1);
    pool.set_end(handle, Quat::from_rotation_z(1.0)).unwrap();
    step(&mut pool, 0.15);
    for _ in 0..130 {
        let before = pool.value(handle).unwrap();
        step(&mut pool, 1.0 / 60.0);
        let turn = pool.value(handle).unwrap() * before.conjugate();
        assert_near(turn.to_scaled_axis().z, 1.0 / 15.0, 2e-5);
    }
}
