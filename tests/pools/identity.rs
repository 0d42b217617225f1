//! What a handle names: through a new motion, and among several pools.

use tweenswarm::{Ease, EventKind, Follower, Path, Repeat, Snapshot, Tween, Tweens, Vec2};

use crate::{percent, pool_of, step};

#[test]
fn a_new_motion_starts_afresh_on_the_same_handle() {
    let custom = Ease::from_fn(|t| t * t).unwrap();
    for old in [percent(), percent().ease(custom).endless(Repeat::PingPong)] {
        let (mut pool, handle) = pool_of(old.tag(7));
        let bystander = pool.spawn(percent().duration(10.0)).unwrap();
        pool.set_rate(handle, 0.5).unwrap();
        step(&mut pool, 0.5);
        assert_eq!(pool.set_motion(handle, Tween::line(-8.0, 0.0).duration(2.0)), Ok(true));
        assert!(step(&mut pool, 1.5).is_empty());
        assert_eq!([pool.value(handle), pool.value(bystander)], [Some(-2.0), Some(20.0)]);
        let [end] = step(&mut pool, 0.5)[..] else { panic!("one event") };
        assert_eq!((end.kind(), end.handle(), end.tag()), (EventKind::Finished, handle, 7));
        assert_eq!((pool.set_motion(handle, percent()), pool.len()), (Ok(false), 1));
    }
}

#[test]
fn a_new_motion_keeps_a_pause_and_may_bring_a_tag() {
    let roads = [9.0, 50.0].map(|x| Path::polyline(&[[0.0, 0.0], [x, 0.0]]).build().unwrap());
    let (mut pool, handle) = pool_of(Follower::new(&roads[0]).tag(1));
    pool.pause(handle);
    pool.set_motion(handle, Follower::new(&roads[1]).start_at(25.0).tag(2)).unwrap();
    assert!(step(&mut pool, 5.0).is_empty());
    pool.resume(handle);
    step(&mut pool, 0.25);
    assert_eq!((pool.value(handle), pool.tag(handle)), (Some(Vec2::new(37.5, 0.0)), Some(2)));
}

#[test]
fn a_refused_motion_changes_nothing() {
    let (mut pool, handle) = pool_of(percent());
    let before = pool.checksum();
    assert!(pool.set_motion(handle, percent().duration(-1.0)).is_err());
    assert_eq!(pool.checksum(), before);
}

#[test]
fn pools_with_different_ids_refuse_each_others_handles() {
    let mut pools = [0, 1, 255].map(|id| {
        let mut pool = Tweens::new();
        pool.set_id(id).unwrap();
        pool
    });
    for _ in 0..3 {
        let handles = pools.each_mut().map(|pool| pool.spawn(percent()).unwrap());
        for (own, pool) in pools.iter_mut().enumerate() {
            assert!((0..3).all(|other| pool.contains(handles[other]) == (own == other)));
            assert_eq!(pool.remove_batch(&handles), 1);
            pool.shrink_to_fit();
        }
    }
}

#[test]
fn an_id_is_set_before_the_first_spawn_and_goes_with_a_snapshot() {
    let (mut marked, mut snapshot) = (Tweens::new(), Snapshot::new());
    marked.set_id(9).unwrap();
    let handle = marked.spawn(percent()).unwrap();
    assert_eq!(marked.set_id(9), Ok(()));
    assert!(marked.set_id(3).unwrap_err().to_string().contains("has not spawned"));
    marked.save(&mut snapshot).unwrap();

    let mut other = Tweens::new();
    other.restore(&snapshot).unwrap();
    assert!(other.contains(handle));
    assert_eq!(other.spawn(percent()), marked.spawn(percent()));
}
