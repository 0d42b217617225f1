//! Leaving the bounds.

use tweenswarm::{Event, EventKind, Shot, Shots, Vec2};

use crate::{assert_at, kinds, shot, step};

fn arena() -> Shots<Vec2> {
    let mut pool = Shots::new();
    pool.set_bounds([-100.0; 2], [100.0; 2]).unwrap();
    pool
}

/// The one event of ten seconds, with its time. It must be the same in one step and in many.
fn fate(shot: Shot<Vec2>) -> Option<(Event<Vec2>, f64)> {
    let [once, often] = [1, 600].map(|steps| {
        let mut pool = arena();
        pool.spawn(shot.clone()).unwrap();
        (0..steps).find_map(|_| {
            step(&mut pool, 10.0 / f64::from(steps))
                .pop()
                .map(|event| (event, pool.time() - event.left_over()))
        })
    });
    assert!((once.map_or(0.0, |fate| fate.1) - often.map_or(0.0, |fate| fate.1)).abs() < 1e-4);
    often
}

#[track_caller]
fn assert_leaves(shot: Shot<Vec2>, at: [f32; 2], seconds: f64) {
    let (event, time) = fate(shot).expect("it stayed");
    assert_eq!(event.kind(), EventKind::LeftBounds);
    assert!((time - seconds).abs() < 1e-4, "it left at {time}");
    assert_at(event.value(), at, 0.01);
}

#[test]
fn the_event_says_which_came_first() {
    assert_leaves(shot().velocity([-50.0, 20.0]).lasting(3.0), [-100.0, 40.0], 2.0);
    let (event, time) = fate(shot().speed(50.0).lasting(1.5)).unwrap();
    assert_eq!((event.kind(), time), (EventKind::Finished, 1.5));
}

#[test]
fn a_curved_shot_leaves_where_it_first_crosses() {
    // Its peak would be 112.5, so it is back inside long before the one long step ends.
    assert_leaves(shot().velocity([0.0, 150.0]).gravity([0.0, -100.0]), [0.0, 100.0], 1.0);
    assert_leaves(
        shot().speed(100.0).turn(1.0).from([50.0, 0.0]),
        [100.0, 13.3975],
        std::f64::consts::FRAC_PI_6,
    );
    assert_leaves(shot().lasting(1.0).then(shot().accelerate(50.0)).into(), [100.0, 0.0], 3.0);
    assert!(fate(shot().speed(490.0).turn(10.0)).is_none());
}

#[test]
fn a_shot_from_outside_flies_in_unless_it_is_heading_away() {
    assert_leaves(shot().from([-150.0, 0.0]).speed(50.0), [100.0, 0.0], 5.0);
    assert_leaves(shot().from([-150.0, 0.0]).speed(-50.0), [-150.0, 0.0], 0.0);
    assert_leaves(shot().from([-150.0, 0.0]).speed(20.0).accelerate(-20.0), [-140.0, 0.0], 1.0);
}

#[test]
fn new_bounds_and_new_velocities_apply_to_live_shots() {
    let mut pool = arena();
    let [straight, curved] =
        [shot(), shot().turn(0.0)].map(|shot| pool.spawn(shot.speed(50.0)).unwrap());
    step(&mut pool, 1.0);
    pool.set_bounds([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]).unwrap();
    assert!(step(&mut pool, 2.0).is_empty());
    pool.set_bounds([0.0, -1.0], [200.0, 1.0]).unwrap();
    pool.reflect(curved, [1.0, 0.0]).unwrap();
    for (handle, x) in [(straight, 200.0), (curved, 0.0)] {
        let events = step(&mut pool, 1.75);
        assert_eq!((kinds(&events), events[0].handle()), (vec![EventKind::LeftBounds], handle));
        assert_at(events[0].value(), [x, 0.0], 1e-3);
    }
}

#[test]
fn a_homing_shot_leaves_too() {
    let mut pool = arena();
    let target = pool.add_anchor([0.0, 500.0]).unwrap();
    pool.spawn(shot().speed(60.0).homing(target, 3.0)).unwrap();
    let event = (0..600).find_map(|_| step(&mut pool, 1.0 / 60.0).pop()).unwrap();
    assert_eq!(event.kind(), EventKind::LeftBounds);
    assert!((event.value().y - 100.0).abs() < 1e-3);
}

#[test]
fn a_wave_or_the_rounding_of_a_right_angle_is_not_heading_away() {
    let waving = shot().from([0.0, -150.0]).velocity([0.0, 50.0]).wave(2.0, 10.0);
    assert_leaves(waving, [0.0, 100.0], 5.0);
    let steep = shot().from([-105.0, -50.0]).velocity([3.0, 30.0]).wave(2.0, 4.0);
    assert!(fate(steep).unwrap().1 > 4.9);
    let mut pool = Shots::new();
    pool.set_bounds([0.0; 2], [100.0; 2]).unwrap();
    pool.spawn(shot().from([0.0, 10.0]).speed(10.0).angle(std::f32::consts::FRAC_PI_2)).unwrap();
    pool.spawn(shot().from([0.0, 10.0]).speed(10.0).veer(std::f32::consts::FRAC_PI_2)).unwrap();
    assert_eq!(step(&mut pool, 8.0), []);
}

#[test]
fn a_homing_leg_leaves_in_the_step_that_it_begins_in() {
    let mut pool = arena();
    let target = pool.add_anchor([500.0, 0.0]).unwrap();
    let missile = shot().speed(1000.0).homing(target, 3.0);
    pool.emit(tweenswarm::Pattern::ring(1).of(&missile)).unwrap();
    pool.spawn(shot().lasting(0.25).then(missile).from([0.0; 2])).unwrap();
    let events = step(&mut pool, 0.5);
    assert_eq!(kinds(&events), [EventKind::LeftBounds; 2]);
    events.iter().for_each(|event| assert_at(event.value(), [100.0, 0.0], 0.01));
}
