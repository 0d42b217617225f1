//! Tweens that stay in the pool at their ends.

use tweenswarm::EventKind::{Arrived, Finished};
use tweenswarm::{Ease, Event, EventKind, Smoothing, Tweens};

use crate::{assert_near, percent, pool_of, step};

fn story(events: &[Event<f32>]) -> Vec<(EventKind, f32, f64)> {
    events.iter().map(|event| (event.kind(), event.value(), event.left_over())).collect()
}

#[test]
fn it_arrives_once_and_shows_its_exact_end_until_it_is_finished() {
    let (mut pool, handle) = pool_of(percent().ease(Ease::ELASTIC_OUT).hold());
    assert_eq!(story(&step(&mut pool, 1.25)), [(Arrived, 100.0, 0.25)]);
    assert_eq!(story(&step(&mut pool, 9000.0)), []);
    let mut values = [0.0];
    assert_eq!((pool.write_values(&mut values), values), (Ok(1), [100.0]));
    assert_eq!(pool.finish(handle), Some(100.0));
    assert_eq!(story(&step(&mut pool, 0.0)), [(Finished, 100.0, 0.0)]);
}

#[test]
fn it_sets_off_again_from_where_it_rests() {
    let (mut pool, handle) = pool_of(percent().hold());
    step(&mut pool, 60.0);
    pool.set_rate(handle, -1.0).unwrap();
    step(&mut pool, 0.25);
    assert_eq!(pool.value(handle), Some(75.0));
    assert_eq!(story(&step(&mut pool, 1.0)), [(Arrived, 0.0, 0.25)]);

    pool.retarget(handle, 40.0, 2.0).unwrap();
    assert_eq!(story(&step(&mut pool, 2.5)), [(Arrived, 40.0, 0.5)]);
    pool.retarget(handle, 7.0, 0.0).unwrap();
    assert_eq!(story(&step(&mut pool, 0.0)), [(Arrived, 7.0, 0.0)]);
}

#[test]
fn a_smoothed_one_chases_each_new_end_for_ever() {
    let camera = percent().duration(0.0).smooth(Smoothing::half_life(0.5)).shown_from(0.0);
    let (mut pool, handle) = pool_of(camera.hold());
    assert_eq!(story(&step(&mut pool, 0.5)), [(Arrived, 0.0, 0.5)]);
    assert_near(pool.value(handle).unwrap(), 50.0, 1e-4);
    assert_eq!(story(&step(&mut pool, 100.0)), []);
    pool.set_end(handle, 20.0).unwrap();
    assert_eq!(story(&step(&mut pool, 1.0)), []);
    assert_near(pool.value(handle).unwrap(), 40.0, 1e-4);
}

#[test]
fn it_cannot_also_settle() {
    let both = percent().hold().smooth(Smoothing::interp_speed(20.0).settle(0.1));
    let refusal = Tweens::new().spawn(both).unwrap_err();
    assert_eq!(refusal.to_string(), "settling needs a tween that does not hold");
}

#[test]
fn one_that_takes_no_time_toggles_between_its_ends() {
    let (mut pool, handle) = pool_of(percent().duration(0.0).hold());
    for (rate, end) in [(1.0, 100.0), (-1.0, 0.0), (1.0, 100.0)] {
        pool.set_rate(handle, rate).unwrap();
        let events = step(&mut pool, 0.5);
        assert_eq!((events.len(), events[0].value(), pool.value(handle)), (1, end, Some(end)));
    }
}

#[test]
fn one_that_takes_no_time_is_in_no_delay_once_it_is_back_at_its_start() {
    let (mut pool, handle) =
        pool_of(percent().duration(0.0).smooth(Smoothing::half_life(0.5)).hold());
    step(&mut pool, 1.0);
    pool.set_rate(handle, -1.0).unwrap();
    for (rate, shown) in [(-1.0, 50.0), (-1.0, 25.0), (0.0, 12.5), (-1.0, 6.25)] {
        pool.set_rate(handle, rate).unwrap();
        step(&mut pool, 0.5);
        assert_near(pool.value(handle).unwrap(), shown, 1e-4);
        assert!(pool.progress(handle).unwrap().has_started());
    }
    pool.retarget(handle, 40.0, 1.0).unwrap();
    assert_eq!(step(&mut pool, 1.0)[0].kind(), Arrived);
}

#[test]
fn a_spring_that_rests_at_its_start_sets_off_from_rest() {
    let thrown = percent().ease(Ease::spring(0.5, 0.3).unwrap()).spring_velocity(500.0);
    let (mut pool, handle) = pool_of(thrown.hold());
    step(&mut pool, 0.1);
    pool.set_rate(handle, -1.0).unwrap();
    assert_eq!(step(&mut pool, 9.0)[0].kind(), Arrived);
    pool.set_end(handle, 300.0).unwrap();
    assert_eq!(pool.spring_velocity(handle), Some(0.0));
}
