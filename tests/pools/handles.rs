//! Spawning, removing, and handles that outlive their entity.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tweenswarm::{
    Ease, Error, Follower, Handle, Motion, Path, Quat, Repeat, Transform, Tween, Tweens, Value,
    Vec2, Vec3, Vec4,
};

use crate::{percent, pool_of, step};

#[test]
fn an_old_handle_does_not_touch_the_entity_in_its_slot() {
    let (mut pool, a) = pool_of(percent());
    step(&mut pool, 1.0);
    let b = pool.spawn(percent().tag(2)).unwrap();
    assert_eq!(u64::from(a) as u32, u64::from(b) as u32, "the slot is reused");

    for stale in [
        a,
        Handle::NULL,
        Handle::default(),
        Handle::from(u64::MAX),
        Handle::from(u64::from(b) + (1 << 32)),
    ] {
        assert!(
            !pool.contains(stale)
                && !pool.remove(stale)
                && !pool.pause(stale)
                && !pool.resume(stale)
        );
        assert_eq!(
            [pool.value(stale), pool.direction(stale), pool.rate(stale), pool.finish(stale)],
            [None; 4]
        );
        assert_eq!((pool.tag(stale), pool.progress(stale)), (None, None));
        assert_eq!(pool.seek(stale, 0.9), Ok(false));
        assert_eq!(pool.set_rate(stale, 0.0), Ok(false));
        assert_eq!(pool.retarget(stale, 1.0, 1.0), Ok(false));
    }
    assert!(step(&mut pool, 0.5).is_empty());
    assert_eq!((pool.value(b), pool.tag(b)), (Some(50.0), Some(2)));
}

#[test]
fn removing_twice_does_nothing_the_second_time() {
    let (mut pool, a) = pool_of(percent());
    let b = pool.spawn(percent()).unwrap();
    assert_eq!([pool.remove(a), pool.remove(a)], [true, false]);
    assert!(
        !pool.contains(Handle::from(u64::from(a) + (1 << 32))),
        "a vacant slot matches nothing"
    );
    assert_eq!(pool.remove_batch(&[b, a, b]), 1);
    assert!(pool.is_empty() && step(&mut pool, 2.0).is_empty());
}

#[test]
fn no_handle_is_given_out_twice_across_clearing_and_shrinking() {
    let (mut pool, mut seen, mut handles) =
        (Tweens::new(), HashSet::from([Handle::NULL]), Vec::new());
    for round in 0..20 {
        pool.spawn_batch(vec![percent(); 1 + round * 7 % 40], &mut handles).unwrap();
        assert!(seen.iter().all(|&old| !pool.contains(old)));
        assert!(handles.iter().all(|&handle| seen.insert(Handle::from(u64::from(handle)))));
        pool.clear();
        handles.clear();
        if round % 3 > 0 {
            pool.shrink_to_fit();
        }
    }
}

#[test]
fn removing_by_tag_takes_all_with_that_tag_and_no_others() {
    let mut pool = Tweens::new();
    let eases = [Ease::LINEAR, Ease::QUAD_IN];
    let handles: Vec<Handle> = (0..100)
        .map(|i| pool.spawn(percent().tag(i % 3).ease(eases[i as usize % 2].clone())).unwrap())
        .collect();
    assert_eq!([pool.remove_tagged(1), pool.remove_tagged(1)], [33, 0]);
    for (i, handle) in (0..).zip(handles) {
        assert_eq!(pool.tag(handle), (i % 3 != 1).then_some(i % 3));
    }
}

/// A pool with vacant slots, and what it does next.
fn worn_pool() -> Tweens<f32> {
    let (mut pool, mut handles) = (Tweens::new(), Vec::new());
    pool.spawn_batch((0..20).map(|tag| percent().tag(tag)), &mut handles).unwrap();
    pool.remove_batch(&[handles[3], handles[11], handles[7]]);
    pool
}

fn future(mut pool: Tweens<f32>) -> impl PartialEq + std::fmt::Debug {
    let mut handles = Vec::new();
    pool.spawn_batch((0..9).map(varied).rev(), &mut handles).unwrap();
    (handles, step(&mut pool, 5.0))
}

fn varied(i: u32) -> Tween<f32> {
    let ease = [Ease::SINE_IN, Ease::LINEAR, Ease::from_fn(|t| t).unwrap()][i as usize % 3].clone();
    percent().ease(ease).laps(1 + i % 2, Repeat::Restart).tag(i.into())
}

#[test]
fn a_batch_with_one_bad_item_spawns_nothing() {
    let (mut pool, mut handles) = (worn_pool(), vec![Handle::NULL]);
    let batch = (0..50).map(|i| if i == 41 { percent().duration(-1.0) } else { varied(i) });
    let error = pool.spawn_batch(batch, &mut handles).unwrap_err();
    assert!(matches!(error, Error::Item { index: 41, .. }));
    assert_eq!(error.to_string(), "batch item 41: the duration is -1, but must be from 0 to 1e9");
    assert_eq!((pool.len(), handles), (17, vec![Handle::NULL]));
    assert_eq!(future(pool), future(worn_pool()));
}

#[test]
fn a_batch_whose_iterator_panics_spawns_nothing() {
    let mut pool = worn_pool();
    let batch = (0..50).map(|i| if i == 41 { panic!("in the iterator") } else { varied(i) });
    assert!(catch_unwind(AssertUnwindSafe(|| pool.spawn_batch(batch, &mut Vec::new()))).is_err());
    assert_eq!(future(pool), future(worn_pool()));
}

#[test]
fn a_clone_goes_its_own_way_with_the_same_handles() {
    fn plain_value<T: Send + Sync + Clone + Default>() {}
    plain_value::<Tweens<Vec3>>();

    let (mut pool, handle) = pool_of(percent());
    let clone = pool.clone();
    step(&mut pool, 0.5);
    assert_eq!((pool.value(handle), clone.value(handle)), (Some(50.0), Some(0.0)));
}

#[test]
fn shrinking_keeps_the_custom_eases_that_are_in_use() {
    let mut pool = Tweens::new();
    let handles = [0.125, 0.25, 0.5, 0.75, 0.875]
        .map(|level| pool.spawn(percent().ease(Ease::from_fn(|_| level).unwrap())).unwrap());
    pool.remove_batch(&[handles[1], handles[4]]);
    pool.shrink_to_fit();
    let later = pool.spawn(percent().ease(Ease::from_fn(|_| 1.0).unwrap())).unwrap();
    let values =
        [handles[0], handles[2], handles[3], later].map(|handle| pool.value(handle).unwrap());
    assert_eq!(values, [12.5, 50.0, 75.0, 100.0]);
    assert_eq!(format!("{later:?}"), "Handle(0:1v2)");
}

#[test]
fn a_handle_is_stale_in_every_other_type_of_pool() {
    fn first<M: Motion + 'static>(motion: M) -> (Box<dyn Fn(Handle) -> bool>, Handle) {
        let (pool, handle) = pool_of(motion);
        (Box::new(move |handle| pool.contains(handle)), handle)
    }
    fn still<V: Value>(value: V) -> (Box<dyn Fn(Handle) -> bool>, Handle) {
        first(Tween::line(value, value))
    }
    let pools = [
        still(0.0),
        still(Vec2::ZERO),
        still(Vec3::ZERO),
        still(Vec4::ZERO),
        still(Quat::IDENTITY),
        still(Transform::IDENTITY),
        first(Follower::new(&Path::polyline(&[Vec2::ZERO, Vec2::X]).build().unwrap())),
        first(Follower::new(&Path::polyline(&[Vec3::ZERO, Vec3::X]).build().unwrap())),
    ];
    for (own, (contains, _)) in pools.iter().enumerate() {
        for (other, &(_, handle)) in pools.iter().enumerate() {
            assert_eq!(contains(handle), own == other, "pool {own}, handle {other}");
        }
    }
}

#[test]
fn a_batch_replaces_the_handles_of_the_one_before() {
    let (mut pool, mut handles) = (Tweens::new(), Vec::new());
    for tags in [0..5, 5..7] {
        pool.spawn_batch(tags.clone().map(|tag| percent().tag(tag)), &mut handles).unwrap();
        assert!(handles.iter().map(|&handle| pool.tag(handle).unwrap()).eq(tags));
    }
}

#[test]
fn clearing_drops_the_events_that_were_waiting() {
    let (mut pool, handle) = pool_of(percent());
    pool.finish(handle);
    pool.clear();
    assert_eq!(step(&mut pool, 1.0), []);
}
