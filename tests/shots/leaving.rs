//! The moment at which a shot leaves the bounds.

use tweenswarm::{Shot, Shots, Vec2};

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
