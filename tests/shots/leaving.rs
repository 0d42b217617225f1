//! The moment at which a shot leaves the bounds.

use tweenswarm::{EventKind, Shot, Shots, Vec2};

#[test]
fn bounds_that_are_widened_again_before_the_next_step_end_no_shot() {
    let (mut pool, mut events) = (Shots::<Vec2>::new(), Vec::new());
    let shot = pool.spawn(Shot::new().speed(10.0)).unwrap();
    for _ in 0..60 {
        pool.step(1.0 / 60.0, &mut events).unwrap();
        assert_eq!(events, []);
        pool.set_bounds([-0.1; 2], [0.1; 2]).unwrap();
        pool.set_bounds([-99.0; 2], [99.0; 2]).unwrap();
    }
    assert_eq!(pool.value(shot), Some(Vec2::new(10.0, 0.0)));
}

#[test]
fn a_plan_that_is_spawned_past_its_exit_reads_as_it_samples_and_leaves_where_it_crossed() {
    let (mut pool, mut events, mut values) = (Shots::<Vec2>::new(), Vec::new(), Vec::<Vec2>::new());
    pool.set_bounds([-5.0; 2], [5.0; 2]).unwrap();
    let plan = Shot::new().speed(10.0).lasting(2.0).then(Shot::new());
    let shot = pool.spawn(plan.from([0.0; 2]).delay(-1.0)).unwrap();
    pool.sample().values(&mut values).write().unwrap();
    assert_eq!(pool.value(shot), Some(values[0]));

    pool.step(0.0, &mut events).unwrap();
    assert_eq!(events[0].kind(), EventKind::LeftBounds);
    assert!(events[0].value().abs_diff_eq(Vec2::new(5.0, 0.0), 2e-5), "{events:?}");
}
