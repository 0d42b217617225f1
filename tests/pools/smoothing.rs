//! Shown values that chase their tweens.

use tweenswarm::{
    Blend, Ease, EventKind, Quat, Repeat, Smoothing, Transform, Tween, Tweens, Vec2, Vec3,
};

use crate::rotations::{about_z, degrees};
use crate::{assert_near, final_value, percent, pool_of, step, value_after};

/// A target of 100 that holds still for a minute, with the shown value at 0.
fn jump(smoothing: Smoothing) -> Tween<f32> {
    Tween::line(100.0, 100.0).duration(60.0).shown_from(0.0).smooth(smoothing)
}

#[test]
fn unreals_form_is_its_formula_and_finishes_while_it_still_lags() {
    let (mut pool, handle) = pool_of(percent().smooth(Smoothing::interp_speed(20.0)));
    let mut current = 0.0;
    for frame in 1..=60 {
        current += (f64::from(frame) / 0.6 - current) * (20.0 / 60.0);
        let events = step(&mut pool, 1.0 / 60.0);
        assert_near(
            if frame < 60 { pool.value(handle).unwrap() } else { final_value(&events) },
            current,
            1e-4,
        );
    }
    assert!(current < 97.0);
}

#[test]
fn a_long_step_or_no_speed_is_no_smoothing() {
    assert_eq!(value_after(jump(Smoothing::interp_speed(20.0)), 0.05), 100.0);
    assert_eq!(
        final_value(&step(&mut pool_of(percent().smooth(Smoothing::interp_speed(20.0))).0, 1e5)),
        100.0
    );
    for none in [
        Smoothing::interp_speed(0.0),
        Smoothing::interp_speed(-3.0).settle(0.0),
        Smoothing::half_life(0.0),
    ] {
        assert_eq!(value_after(jump(none), 0.0), 100.0);
    }
    for bad in [
        Smoothing::interp_speed(f32::NAN),
        Smoothing::half_life(-1.0),
        Smoothing::interp_speed(1.0).settle(-1.0),
    ] {
        assert!(Tweens::new().spawn(jump(bad)).is_err());
    }
}

#[test]
fn a_half_life_does_not_depend_on_the_frame_rate() {
    let rate = std::f64::consts::LN_2 / 0.25;
    // The solution of `x' = rate (100 t - x)`, at the end of the tween.
    let lagging = 100.0 * (1.0 - (1.0 - (-rate).exp()) / rate);
    for dt in [1.0 / 240.0, 1.0 / 30.0, 0.13, 0.6, 7.0] {
        for tween in [percent(), Tween::line(0.0, 50.0).duration(0.5).laps(2, Repeat::Accumulate)] {
            let (mut pool, _) = pool_of(tween.delay(0.2).smooth(Smoothing::half_life(0.25)));
            let events =
                std::iter::repeat_with(|| step(&mut pool, dt)).find(|events| !events.is_empty());
            assert_near(final_value(&events.unwrap()), lagging, 2e-4);
        }
    }
    for frames in [1, 3, 60, 1000] {
        let (mut pool, handle) = pool_of(jump(Smoothing::half_life(0.25)));
        (0..frames).for_each(|_| drop(step(&mut pool, 0.5 / f64::from(frames))));
        assert_near(pool.value(handle).unwrap(), 75.0, 2e-4);
    }
}

#[test]
fn on_a_curve_the_frame_rate_matters_by_the_square_of_the_step() {
    let rate = std::f64::consts::LN_2 / 0.1;
    // The solution of `x' = rate (100 t² - x)` at 0.5.
    let exact = 100.0 * (0.25 - 1.0 / rate + 2.0 * (1.0 - (-rate / 2.0).exp()) / (rate * rate));
    for frames in [5, 15, 60] {
        let (mut pool, handle) =
            pool_of(percent().ease(Ease::QUAD_IN).smooth(Smoothing::half_life(0.1)));
        let dt = 0.5 / f64::from(frames);
        (0..frames).for_each(|_| drop(step(&mut pool, dt)));
        assert_near(pool.value(handle).unwrap(), exact, 100.0 * dt * dt / 12.0);
    }
}

#[test]
fn a_transform_chases_by_its_own_blend() {
    let end = Transform::new([10.0, 0.0, 0.0], about_z(90.0), Vec3::ONE);
    let still =
        Tween::line(end, end).shown_from(Transform::IDENTITY).smooth(Smoothing::interp_speed(20.0));
    let half = value_after(still.blend(Blend::DualQuat), 0.025);
    assert!(half.translation().abs_diff_eq(Vec3::new(5.0, -2.0711, 0.0), 1e-4));
    let turn = Tween::line(about_z(0.0), about_z(0.0)).shown_from(about_z(200.0));
    assert_near(degrees(value_after(turn.smooth(Smoothing::half_life(0.25)), 0.5)), 320.0, 1e-3);
}

#[test]
fn settling_finishes_later_and_on_the_exact_end() {
    let (mut pool, handle) =
        pool_of(Tween::line(100.0, 0.1).smooth(Smoothing::interp_speed(5.0).settle(0.5)));
    assert!(step(&mut pool, 0.9).is_empty() && step(&mut pool, 0.1).is_empty());
    // 4.995 short, and each step halves that.
    for _ in 0..3 {
        assert!(step(&mut pool, 0.1).is_empty() && pool.value(handle).unwrap() > 0.6);
    }
    assert_eq!(final_value(&step(&mut pool, 0.1)), 0.1);
}

#[test]
fn even_a_tolerance_of_nothing_is_reached() {
    let far = Transform::new(
        [1e6, 0.0, -0.3],
        Quat::from_xyzw(0.1, 0.2, -0.3, 0.4).normalize(),
        Vec3::ZERO,
    );
    let (mut pool, mut ends) = (Tweens::new(), Vec::new());
    for blend in [Blend::Slerp, Blend::Nlerp, Blend::DualQuat] {
        let tween = Tween::line(Transform::IDENTITY, far).blend(blend);
        pool.spawn(tween.smooth(Smoothing::half_life(0.5).settle(0.0))).unwrap();
    }
    (0..9000).for_each(|_| ends.extend(step(&mut pool, 0.01).iter().map(|event| event.value())));
    assert_eq!(ends, [far; 3]);
}

#[test]
fn a_settling_tween_can_be_sent_on_or_back() {
    let (mut pool, handle) = pool_of(percent().smooth(Smoothing::interp_speed(2.0).settle(0.01)));
    (0..12).for_each(|_| drop(step(&mut pool, 0.1)));
    let shown = pool.value(handle);
    let mut back = pool.clone();
    pool.set_end(handle, -7.0).unwrap();
    back.set_rate(handle, -1.0).unwrap();
    for (mut pool, end) in [(pool, -7.0), (back, 0.0)] {
        assert_eq!(pool.value(handle), shown);
        let events: Vec<_> = (0..99).flat_map(|_| step(&mut pool, 0.1)).collect();
        assert_eq!(final_value(&events), end);
    }
}

#[test]
fn the_shown_value_waits_out_a_delay_and_a_pause() {
    let (mut pool, handle) = pool_of(jump(Smoothing::half_life(0.5)).delay(1.0).report_start());
    step(&mut pool, 0.75);
    assert_eq!(pool.value(handle), Some(0.0));
    let events = step(&mut pool, 0.75);
    assert_eq!((events[0].kind(), events[0].value()), (EventKind::Started, 0.0));
    pool.pause(handle);
    step(&mut pool, 9.0);
    assert_near(pool.value(handle).unwrap(), 50.0, 1e-4);
    pool.resume(handle);
    pool.set_rate(handle, 0.0).unwrap();
    step(&mut pool, 0.5);
    assert_near(pool.value(handle).unwrap(), 75.0, 1e-4);
    assert_eq!(pool.finish(handle), Some(100.0));
}

#[test]
fn looking_back_goes_evenly_to_the_step_before() {
    let (mut pool, _) = pool_of(jump(Smoothing::interp_speed(5.0)));
    (0..2).for_each(|_| drop(step(&mut pool, 0.1)));
    let at = |offset: f64| {
        let mut value = [0.0];
        pool.sample().at(offset).values(&mut value).write().unwrap();
        value[0]
    };
    assert_eq!([-9.0, -0.1, -0.05, 0.0, 0.1].map(at), [50.0, 50.0, 62.5, 75.0, 87.5]);
}

#[test]
fn queries_find_the_shown_value_and_directions_are_the_tweens() {
    let tween = Tween::line([50.0, 0.0], [50.0, 9.0])
        .shown_from([0.0, 0.0])
        .smooth(Smoothing::interp_speed(1.0));
    let ((pool, handle), mut found) = (pool_of(tween), Vec::new());
    pool.find_within(Vec2::ZERO, 1.0, &mut found).unwrap();
    let (mut values, mut directions) = ([Vec2::ONE], [Vec2::ONE]);
    pool.sample().values(&mut values).directions(&mut directions).write().unwrap();
    assert_eq!((found, values, directions), (vec![handle], [Vec2::ZERO], [Vec2::Y]));
}

#[test]
fn threads_change_no_bits() {
    let run = |threads| {
        let mut pool = Tweens::new();
        for i in 0..40_000_u16 {
            let tween = Tween::line(0.0, f32::from(i)).duration(0.05 + f64::from(i % 9) / 50.0);
            pool.spawn(tween.smooth(Smoothing::half_life(0.01).settle(1.0))).unwrap();
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (events, mut values) = ([(); 4].map(|()| step(&mut pool, 0.06)), vec![0.0; 40_000]);
            assert!((1..39_999).contains(&pool.write_values(&mut values).unwrap()));
            (events, values)
        })
    };
    assert!(run(1) == run(3));
}

#[test]
fn a_prediction_past_the_end_is_the_value_that_it_finishes_on() {
    // A ramp of 100 a second is trailed by 100 τ (1 - 1/16) after four half-lives, where τ is 0.25 / ln 2.
    let expected = 100.0 - 25.0 / std::f64::consts::LN_2 * 15.0 / 16.0;
    for (duration, rate) in [(1.0, 1.0), (2.0, 2.0)] {
        let (mut pool, handle) =
            pool_of(percent().duration(duration).smooth(Smoothing::half_life(0.25)));
        pool.set_rate(handle, rate).unwrap();
        let (predicted, mut sampled) = (pool.predict(handle, 2.0).unwrap().unwrap(), [0.0]);
        pool.sample().at(2.0).values(&mut sampled).write().unwrap();
        assert_near(predicted, expected, 1e-4);
        assert_eq!([sampled[0], final_value(&step(&mut pool, 2.0))], [predicted; 2]);
    }
}
