//! Snapshots and checksums, with known values.

use allocation_counter::measure;
use tweenswarm::{
    Backend, Curve, Ease, EventKind, Follower, Followers, Handle, Keyframe, Motion, Path, Pool,
    Repeat, Smoothing, Snapshot, Tween, Tweens, Vec2,
};

fn saved<M: Motion>(pool: &Pool<M>) -> Snapshot<M> {
    let mut snapshot = Snapshot::new();
    pool.save(&mut snapshot).unwrap();
    snapshot
}

fn percent() -> Tween<f32> {
    Tween::line(0.0, 100.0)
}

fn road(length: f32) -> Path<Vec2> {
    Path::polyline(&[[0.0, 0.0], [length, 0.0]]).build().unwrap()
}

#[test]
fn a_handle_from_an_abandoned_future_is_stale_and_then_given_out_again() {
    let mut pool = Tweens::new();
    let old = pool.spawn(percent().tag(1)).unwrap();
    let snapshot = saved(&pool);
    pool.remove(old);
    let [reused, abandoned] = [2, 3].map(|tag| pool.spawn(percent().tag(tag)).unwrap());

    pool.restore(&snapshot).unwrap();
    assert_eq!([old, reused, abandoned].map(|handle| pool.tag(handle)), [Some(1), None, None]);
    assert_eq!(pool.spawn(percent().tag(4)), Ok(abandoned));
}

#[test]
fn a_restore_brings_back_the_clock_and_waiting_events_and_keeps_the_backend() {
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    let [stopped, playing] = [(); 2].map(|()| pool.spawn(percent()).unwrap());
    pool.step(0.25, &mut events).unwrap();
    pool.stop(stopped);
    pool.set_time_scale(2.0).unwrap();

    let mut other = Tweens::new();
    other.set_backend(Backend::Scalar).unwrap();
    other.pause_clock();
    other.restore(&saved(&pool).clone()).unwrap();
    other.step(0.25, &mut events).unwrap();
    assert_eq!((other.time(), other.value(playing)), (0.75, Some(75.0)));
    assert_eq!((events.len(), events[0].kind(), events[0].value()), (1, EventKind::Stopped, 25.0));
    assert_eq!(other.backend(), Backend::Scalar);

    other.restore(&Snapshot::default()).unwrap();
    assert_eq!((other.len(), other.checksum()), (0, Tweens::<f32>::new().checksum()));
}

#[test]
fn entities_of_an_abandoned_future_do_not_finish() {
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    pool.spawn(percent().duration(9.0)).unwrap();
    let snapshot = saved(&pool);
    pool.spawn_batch(vec![percent(); 99], &mut Vec::new()).unwrap();
    pool.restore(&snapshot).unwrap();
    pool.spawn_batch(vec![percent().duration(1.5); 40], &mut Vec::new()).unwrap();
    pool.step(2.0, &mut events).unwrap();
    assert_eq!((events.len(), pool.len()), (40, 1));
}

#[test]
fn steering_a_batch_ends_on_one_checksum_whatever_kinds_a_pool_once_held() {
    let tweens = [percent(), percent().ease(Ease::QUAD_IN)];
    let checksums = [0, 1].map(|first| {
        let (mut pool, mut handles) = (Tweens::new(), Vec::new());
        let earlier = pool.spawn(tweens[first].clone()).unwrap();
        pool.set_end(earlier, 5.0).unwrap();
        pool.restore(&Snapshot::new()).unwrap();
        pool.spawn_batch(tweens.clone(), &mut handles).unwrap();
        pool.set_end_batch(&handles, 5.0).unwrap();
        pool.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn a_snapshot_shares_its_paths_and_lets_go_of_them() {
    let (mut pool, mut snapshot) = (Followers::new(), Snapshot::new());
    let points: Vec<Vec2> = (0..2000).map(|i| Vec2::new(i as f32, (i % 2) as f32)).collect();
    let mut round = || {
        let path = Path::polyline(&points).build().unwrap();
        let walker = pool.spawn(Follower::new(&path)).unwrap();
        assert!(measure(|| pool.save(&mut snapshot).unwrap()).bytes_total < 9999);
        drop(path);
        pool.clear();
        pool.restore(&snapshot).unwrap();
        assert_eq!(pool.predict(walker, 1.0), Ok(Some(points[1999])));
        pool.clear();
        pool.save(&mut snapshot).unwrap();
    };
    assert!(measure(&mut round).bytes_current < 9999);
}

#[test]
fn a_warm_ring_of_snapshots_allocates_nothing() {
    let eases = [Ease::LINEAR, Ease::BACK_IN, Ease::from_fn(f64::sqrt).unwrap()];
    let paths = [road(5.0), road(50.0)];
    let (mut pool, mut events) = (Followers::new(), Vec::new());
    let mut ring = [(); 4].map(|()| Snapshot::new());
    let mut frames = || {
        for frame in 0..96 {
            let walker = Follower::new(&paths[frame % 2]).ease(eases[frame % 3].clone());
            (0..20).for_each(|_| _ = pool.spawn(walker.clone().duration(0.1)).unwrap());
            pool.step(0.02, &mut events).unwrap();
            pool.save(&mut ring[frame % 4]).unwrap();
            if frame % 8 == 7 {
                pool.restore(&ring[frame % 4 - 2]).unwrap();
            }
            std::hint::black_box(pool.checksum());
        }
    };
    (0..2).for_each(|_| frames());
    assert_eq!(measure(frames).count_total, 0);
}

type Change<'a, M> = &'a dyn Fn(&mut Pool<M>);

/// Each of `changes` is made to a copy of `pool`, and no two end on the same checksum.
#[track_caller]
fn assert_all_differ<M: Motion>(pool: &Pool<M>, changes: &[Change<M>]) {
    let mut seen = vec![pool.checksum()];
    for (index, change) in changes.iter().enumerate() {
        let mut changed = pool.clone();
        change(&mut changed);
        assert!(!seen.contains(&changed.checksum()), "change {index}");
        seen.push(changed.checksum());
    }
}

fn spawn<M: Motion + Clone>(motion: M) -> impl Fn(&mut Pool<M>) {
    move |pool| _ = pool.spawn(motion.clone()).unwrap()
}

#[test]
fn the_checksum_tells_apart_any_two_tweens() {
    let keys = |end: f64| [Keyframe::linear(0.0, 0.0), Keyframe::linear(end, 1.0)];
    let curve = |end| Ease::curve(&Curve::through(&keys(end)).build().unwrap()).unwrap();
    let (looping, smooth) = (percent().laps(3, Repeat::Restart), Smoothing::interp_speed(9.0));
    let tweens = [
        percent(),
        Tween::line(-0.0, 100.0),
        Tween::line(0.0, 100.0_f32.next_up()),
        percent().tag(1 << 63),
        percent().duration(1.000_002),
        percent().delay(0.5),
        percent().report_start(),
        percent().ease(Ease::QUAD_IN),
        percent().ease(Ease::steps(2, tweenswarm::Jump::End).unwrap()),
        percent().ease(Ease::steps(3, tweenswarm::Jump::End).unwrap()),
        percent().ease(Ease::from_fn(|t| t * t).unwrap()),
        percent().ease(Ease::from_fn(|t| t * t * t).unwrap()),
        percent().ease(curve(1.0)).duration(1.0),
        percent().ease(curve(2.0)).duration(1.0),
        looping.clone(),
        looping.clone().report_laps(),
        looping.clone().report_start(),
        looping.gap(0.5),
        percent().smooth(smooth),
        percent().smooth(Smoothing::interp_speed(8.0)),
        percent().smooth(smooth).shown_from(1.0),
    ];
    // In the first lane of a block, in a block's last, and in a block that is full.
    for (before, after) in [(0, 0), (14, 0), (15, 0), (600, 40)] {
        let changes = tweens.clone().map(|tween| {
            move |pool: &mut Tweens<f32>| {
                let usual = percent().ease(Ease::LINEAR);
                let all = [vec![usual.clone(); before], vec![tween.clone()], vec![usual; after]];
                pool.spawn_batch(all.concat(), &mut Vec::new()).unwrap();
            }
        });
        assert_all_differ(&Tweens::new(), &changes.each_ref().map(|change| change as _));
    }
}

#[test]
fn the_checksum_tells_apart_paths_marks_and_places() {
    let (bent, marked) =
        (Path::polyline(&[[0.0, 0.0], [0.0, 8.0]]), |at: &[f32]| road(8.0).with_marks(at).unwrap());
    assert_all_differ(
        &Followers::new(),
        &[
            &spawn(Follower::new(&road(8.0))),
            &spawn(Follower::new(&bent.build().unwrap())),
            &spawn(Follower::new(&marked(&[1.0, 2.0]))),
            &spawn(Follower::new(&marked(&[2.0, 1.0]))),
            &spawn(Follower::new(&marked(&[1.0, 3.0]))),
            &spawn(Follower::new(&road(8.0)).hold()),
            &spawn(Follower::new(&road(8.0)).report_marks()),
            &spawn(Follower::new(&road(8.0)).offset(1.0)),
            &spawn(Follower::new(&road(8.0)).offset(2.0)),
        ],
    );
}

#[test]
fn the_checksum_covers_the_clock_waiting_events_and_the_handles_to_come() {
    let mut pool = Tweens::new();
    let [a, b] = [(); 2].map(|()| pool.spawn(percent()).unwrap());
    let steps = |dts: &'static [f64]| {
        move |pool: &mut Tweens<f32>| {
            dts.iter().for_each(|&dt| pool.step(dt, &mut Vec::new()).unwrap())
        }
    };
    let remove = |order: [Handle; 2]| move |pool: &mut Tweens<f32>| _ = pool.remove_batch(&order);
    assert_all_differ(
        &pool,
        &[
            &steps(&[0.5]),
            &steps(&[0.25, 0.25]),
            &steps(&[1e-7]),
            &|pool| pool.pause_clock(),
            &|pool| pool.set_time_scale(2.0).unwrap(),
            &|pool| _ = pool.pause(a),
            &|pool| _ = pool.remove(a),
            &|pool| _ = pool.stop(a),
            &|pool| _ = pool.finish(a),
            &|pool| _ = (pool.set_tag(a, 1), pool.finish(a)),
            &remove([a, b]),
            &remove([b, a]),
            &|pool| _ = (pool.clear(), pool.shrink_to_fit()),
        ],
    );
}

#[test]
fn the_checksum_covers_what_a_paused_tween_will_do_and_the_order_of_free_handles() {
    let paused = |tween: Tween<f32>, speed| {
        move |pool: &mut Tweens<f32>| {
            let handle = pool.spawn(tween.clone().laps(2, Repeat::Restart)).unwrap();
            pool.set_rate(handle, speed).unwrap();
            pool.pause(handle);
        }
    };
    let remove = |order: [usize; 3]| {
        move |pool: &mut Tweens<f32>| {
            let handles = [(); 3].map(|()| pool.spawn(percent()).unwrap());
            pool.remove_batch(&order.map(|index| handles[index]));
        }
    };
    assert_all_differ(
        &Tweens::new(),
        &[
            &paused(percent(), 2.0),
            &paused(percent(), 3.0),
            &paused(percent().report_start(), 2.0),
            &paused(percent().report_laps(), 2.0),
            &remove([0, 1, 2]),
            &remove([1, 0, 2]),
        ],
    );
}

#[test]
fn the_checksum_ignores_capacity_addresses_and_the_numbers_of_tables() {
    let walker = |length| Follower::new(&road(length)).ease(Ease::from_fn(f64::sqrt).unwrap());
    let (mut plain, mut worn) = (Followers::new(), Followers::new());
    worn.reserve(999, &walker(3.0).offset(1.0)).unwrap();
    let refused = [walker(4.0), walker(5.0), walker(6.0), walker(7.0).speed(f32::NAN)];
    assert!(worn.spawn_batch(refused, &mut Vec::new()).is_err());
    let shared = walker(8.0);
    plain.spawn_batch([shared.clone(), shared], &mut Vec::new()).unwrap();
    worn.spawn_batch([walker(8.0), walker(8.0)], &mut Vec::new()).unwrap();
    assert_eq!(plain.checksum(), worn.checksum());
}
