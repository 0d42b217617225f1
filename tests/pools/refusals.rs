//! Bad input gets an error that names it, and changes nothing.

use tweenswarm::limits::{MAX_COORDINATE, MAX_EASE_OUTPUT, MAX_ENTITIES, MAX_FACTOR, MAX_SECONDS};
use tweenswarm::{Backend, Ease, EaseMode, Error, Jump, Repeat, Tween, Tweens, Vec2};

use crate::{percent, pool_of, step};

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, word: &str) {
    match result {
        Err(error @ Error::OutOfRange { .. }) => {
            assert!(error.to_string().contains(word), "{error}")
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn bad_numbers_leave_the_pool_as_it_was() {
    let (mut pool, handle) = pool_of(percent());
    pool.spawn(percent().duration(0.1)).unwrap();
    let mut events = step(&mut pool, 0.25);
    let mut before = pool.clone();
    for bad in NOT_FINITE.into_iter().chain([1e38, -1e38]) {
        assert_names(pool.spawn(Tween::line(bad, 0.0)), "coordinate");
        assert_names(pool.spawn(Tween::cubic(0.0, 0.0, bad, 0.0)), "coordinate");
        assert_names(pool.spawn(percent().delay(bad)), "delay");
        assert_names(pool.reserve(9, &percent().delay(bad)), "delay");
        assert_names(pool.seek(handle, bad), "seek");
        assert_names(pool.set_rate(handle, bad), "rate");
        assert_names(pool.retarget(handle, bad, 1.0), "target");
        assert_names(pool.sample().at(bad).write(), "offset");
        assert_names(pool.for_each_batch_at(bad, |_| panic!()), "offset");
    }
    for bad in NOT_FINITE.into_iter().chain([1e38, -1e-30, -1.0]) {
        assert_names(pool.step(bad, &mut events), "step");
        assert_names(pool.set_time_scale(bad), "time scale");
        assert_names(pool.spawn(percent().duration(bad)), "duration");
        assert_names(pool.spawn(percent().gap(bad)), "gap");
        assert_names(pool.retarget(handle, 1.0, bad), "duration");
    }
    assert_names(pool.step(std::time::Duration::MAX, &mut events), "step");
    assert_names(pool.spawn(percent().laps(0, Repeat::Restart)), "laps");
    assert_eq!(events.len(), 1);
    assert_eq!(pool.spawn(percent()), before.spawn(percent()));
    assert_eq!(step(&mut pool, 2.0), step(&mut before, 2.0));
}

#[test]
fn an_endless_loop_must_take_time() {
    let (mut pool, handle) = pool_of(percent().endless(Repeat::Restart));
    for instant in [0.0, 1e-9] {
        assert_eq!(
            pool.spawn(percent().duration(instant).endless(Repeat::Restart)),
            Err(Error::EndlessInstant)
        );
        assert_eq!(pool.retarget(handle, 5.0, instant), Err(Error::EndlessInstant));
    }
    let counter = pool.spawn(percent().duration(0.0).gap(1.0).endless(Repeat::Accumulate)).unwrap();
    step(&mut pool, 2.5);
    assert_eq!((pool.value(handle), pool.value(counter)), (Some(50.0), Some(300.0)));
}

#[test]
fn requests_past_the_limits_are_refused_at_once() {
    let mut pool = Tweens::new();
    assert_eq!(pool.reserve(MAX_ENTITIES + 1, &percent()), Err(Error::TooManyEntities));
    assert_eq!(pool.reserve(usize::MAX, &percent()), Err(Error::TooManyEntities));
    assert_eq!(
        pool.spawn_batch(std::iter::repeat(percent()), &mut Vec::new()),
        Err(Error::TooManyEntities)
    );
    (0..3).for_each(|_| drop(step(&mut pool, MAX_SECONDS)));
    assert_eq!(pool.step(1.0, &mut Vec::new()), Err(Error::ClockExhausted));
    assert_eq!(pool.time(), 3e9);
}

#[test]
fn the_largest_accepted_numbers_give_finite_output() {
    let (far, mut pool) = (Vec2::new(MAX_COORDINATE, -MAX_COORDINATE), Tweens::new());
    let wild = [
        Ease::back(EaseMode::InOut, MAX_EASE_OUTPUT).unwrap(),
        Ease::cubic_bezier(1.0, -MAX_EASE_OUTPUT, 0.0, MAX_EASE_OUTPUT).unwrap(),
        Ease::from_fn(|_| MAX_EASE_OUTPUT.into()).unwrap(),
    ];
    for ease in wild {
        for (duration, speed) in
            [(2e-6, MAX_FACTOR), (2e-6, -MAX_FACTOR), (0.37, MAX_FACTOR), (MAX_SECONDS, 1e-45)]
        {
            let tween = Tween::cubic(far, -far, far, -far).ease(ease.clone()).duration(duration);
            let handle = pool.spawn(tween.endless(Repeat::Accumulate).report_laps()).unwrap();
            pool.set_rate(handle, speed).unwrap();
        }
    }
    for dt in [0.1, 1e3, MAX_SECONDS, 0.1, MAX_SECONDS] {
        assert!(
            step(&mut pool, dt)
                .iter()
                .all(|event| event.value().is_finite() && event.left_over().is_finite())
        );
        pool.for_each_batch(|batch| {
            assert!(batch.values().iter().all(|value| value.is_finite()));
            assert!(batch.directions().iter().all(|direction| direction.is_normalized()));
        });
    }
    assert_eq!(pool.len(), 12);
}

#[test]
fn bad_ease_parameters_are_named() {
    for bad in NOT_FINITE.into_iter().chain([1e9, -1e9]) {
        assert_names(Ease::back(EaseMode::In, bad), "overshoot");
        assert_names(Ease::elastic(EaseMode::In, bad), "period");
        assert_names(Ease::power(EaseMode::In, bad), "exponent");
        assert_names(Ease::cubic_bezier(0.0, 0.0, 1.0, bad), "y2");
        assert_names(Ease::from_fn(|t| if t > 0.7 { bad.into() } else { t }), "output");
        assert_names(Ease::from_fn_within(bad.into(), |t| t), "tolerance");
    }
    assert_names(Ease::cubic_bezier(1.1, 0.0, 1.0, 1.0), "x1 is 1.1, but must be from 0 to 1");
    assert_names(Ease::steps(0, Jump::End), "steps");
    assert_names(Ease::steps(1, Jump::None), "from 2");
    let mut rng = fastrand::Rng::with_seed(1);
    assert!(matches!(Ease::from_fn(|_| rng.f64()), Err(Error::EaseTooRough { .. })));
}

#[test]
fn only_available_backends_can_be_forced() {
    let mut pool = Tweens::<f32>::new();
    assert_eq!(Some(pool.backend()), Backend::available().last());
    for backend in [Backend::Scalar, Backend::Portable, Backend::Avx2, Backend::Avx512] {
        let (before, result) = (pool.backend(), pool.set_backend(backend));
        if Backend::available().any(|other| other == backend) {
            assert_eq!((result, pool.backend()), (Ok(()), backend));
        } else {
            let message = result.unwrap_err().to_string();
            assert!(
                message.contains(&format!("the {backend} backend: choose from scalar, portable")),
                "{message}"
            );
            assert_eq!(pool.backend(), before);
        }
        assert_eq!(backend.to_string().parse(), Ok(backend));
    }
    assert_eq!(" AVX-512\n".parse(), Ok(Backend::Avx512));
    assert!("sse9".parse::<Backend>().unwrap_err().to_string().contains("sse9"));
}

#[test]
fn a_count_is_written_out_in_a_message() {
    let refusal = Tweens::new().spawn(percent().laps(0, Repeat::Restart)).unwrap_err();
    assert_eq!(refusal.to_string(), "the number of laps is 0, but must be from 1 to 4294967295");
}

#[test]
fn builders_name_an_option_that_would_do_nothing() {
    use tweenswarm::{Follower, Path, Pattern, Shot, Smoothing, Wave};

    let idle = |checked: Result<(), Error>| match checked {
        Ok(()) => None,
        Err(Error::Incompatible { what, .. }) => Some(what),
        Err(other) => panic!("{other:?}"),
    };
    let line = || Tween::line(Vec2::ZERO, Vec2::X);
    let (wave, smoothing) = (Wave::new(0.0, 1.0), Smoothing::half_life(1.0));
    for (tween, option) in [
        (line().endless(Repeat::Restart).hold(), Some("holding")),
        (line().constant_speed(), Some("a constant speed")),
        (line().shown_from(Vec2::Y), Some("a value to be shown from")),
        (line().wave(wave.axis([0.0, 1.0, 0.0])), Some("a wave's axis")),
        (line().shown_from(Vec2::Y).smooth(smoothing).wave(wave), None),
        (line().laps(1, Repeat::PingPong).gap(1.0).report_laps().hold(), None),
    ] {
        assert_eq!(idle(tween.check_options()), option);
        Tweens::new().spawn(tween).unwrap();
    }

    let follower = Follower::new(&Path::polyline(&[Vec2::ZERO, Vec2::X]).build().unwrap()).hold();
    assert_eq!(idle(follower.check_options()), None);
    assert_eq!(idle(follower.endless(Repeat::Restart).check_options()), Some("holding"));
    let shot = Shot::<Vec2>::new().wave_phase(1.0);
    assert_eq!(idle(shot.check_options()), Some("a wave's phase"));
    assert_eq!(idle(shot.wave(1.0, 1.0).check_options()), None);
    let spiral = Pattern::ring(3).of(line()).spin(0.1);
    assert_eq!(idle(spiral.check_options()), Some("a spin"));
    assert_eq!(idle(spiral.every(1.0).check_options()), None);
}
