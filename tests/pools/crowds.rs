//! Pools large enough to be stored by cohort and to use threads, against a plain list.

use std::collections::BTreeMap;
use std::sync::{Arc, Barrier};

use fastrand::Rng;
use tweenswarm::{
    Ease, EventKind, Follower, Followers, Handle, Path, Repeat, Smoothing, Snapshot, Threads,
    Tween, Tweens, Vec2,
};

/// Times are whole milliseconds, so that the model is exact.
#[derive(Clone, Copy)]
struct Modelled {
    tag: u64,
    done: u32,
    duration: u32,
    is_endless: bool,
    /// Milliseconds of its own for each on the clock. It is 0 while paused.
    rate: u32,
}

#[derive(Clone)]
struct Crowd {
    pool: Tweens<Vec2, u32>,
    model: BTreeMap<Handle, Modelled>,
    spawned: u64,
}

/// Its x is its tag, and its y counts its milliseconds.
fn tween(one: Modelled) -> Tween<Vec2> {
    let line = Tween::line([one.tag as f32, 0.0], [one.tag as f32, one.duration as f32]);
    let line = line.duration(f64::from(one.duration) / 1000.0).tag(one.tag);
    if one.is_endless { line.endless(Repeat::Accumulate) } else { line }
}

impl Crowd {
    fn new() -> Self {
        Self { pool: Tweens::with_payload(), model: BTreeMap::new(), spawned: 0 }
    }

    /// Lifetimes are spread over many scales, and some never end.
    fn spawn(&mut self, count: usize, rng: &mut Rng) {
        for _ in 0..count {
            let duration = 1 + (rng.u32(..4000) << rng.u32(..4) >> rng.u32(..4));
            let one = Modelled {
                tag: self.spawned,
                done: 0,
                duration,
                is_endless: rng.u8(..9) == 0,
                rate: 1,
            };
            self.model.insert(self.pool.spawn_with(tween(one), !one.tag as u32).unwrap(), one);
            self.spawned += 1;
        }
    }

    fn meddle(&mut self, one_in: u32, rng: &mut Rng) {
        let chosen: Vec<Handle> =
            self.model.keys().copied().filter(|_| rng.u32(..one_in) == 0).collect();
        let (steered, gone) = chosen.split_at(chosen.len() / 8);
        assert_eq!(self.pool.remove_batch(gone), gone.len());
        gone.iter().for_each(|handle| _ = self.model.remove(handle));
        for &handle in steered {
            let rate = rng.u32(..3);
            self.model.get_mut(&handle).unwrap().rate = rate;
            assert!(if rate == 0 { self.pool.pause(handle) } else { self.pool.resume(handle) });
            self.pool.set_rate(handle, rate.max(1) as f32).unwrap();
        }
    }

    /// Checks every row, and returns their handles in row order.
    fn rows(&self) -> Vec<Handle> {
        let (mut handles, mut values, mut payloads) =
            (Vec::<Handle>::new(), Vec::<Vec2>::new(), Vec::new());
        let sample = self.pool.sample().handles(&mut handles).values(&mut values);
        assert_eq!(sample.payloads(&mut payloads).write(), Ok(self.model.len()));
        for ((handle, value), payload) in handles.iter().zip(values).zip(payloads) {
            let one = self.model[handle];
            assert_eq!(
                (value.x, value.y.round(), payload),
                (one.tag as f32, one.done as f32, !one.tag as u32)
            );
            assert_eq!(self.pool.tag(*handle), Some(one.tag));
        }
        let mut sorted = handles.clone();
        sorted.sort_unstable();
        assert!(sorted.iter().eq(self.model.keys()));
        handles
    }

    fn step(&mut self, milliseconds: u32) {
        let (mut expected, mut events) = (self.rows(), Vec::new());
        self.pool.step(f64::from(milliseconds) / 1000.0, &mut events).unwrap();
        self.model.retain(|_, one| {
            one.done += one.rate * milliseconds;
            one.is_endless || one.done < one.duration
        });
        expected.retain(|handle| !self.model.contains_key(handle));
        assert!(events.iter().map(|event| event.handle()).eq(expected), "in row order");
        for event in events {
            assert_eq!((event.kind(), event.payload()), (EventKind::Finished, !event.tag() as u32));
            assert_eq!(event.value().x, event.tag() as f32);
        }
    }
}

#[test]
fn a_crowd_that_grows_churns_and_dwindles_matches_a_list() {
    let (mut crowd, mut rng) = (Crowd::new(), Rng::with_seed(1));
    for size in [3_000, 45_000, 45_000, 18_000, 0, 0, 25_000, 0] {
        for _ in 0..3 {
            crowd.spawn(usize::saturating_sub(size, crowd.model.len()), &mut rng);
            crowd.meddle(rng.choice([2, 9, 300]).unwrap(), &mut rng);
            crowd.step(rng.choice([0, 1, 16, 17, 130, 900]).unwrap());
        }
        if size == 18_000 {
            crowd.pool.shrink_to_fit();
        }
    }
    assert!(!crowd.rows().is_empty());
}

#[test]
fn a_crowd_goes_on_the_same_way_after_a_refused_batch_a_reservation_or_a_restore() {
    let (mut first, mut rng) = (Crowd::new(), Rng::with_seed(2));
    first.spawn(30_000, &mut rng);
    first.meddle(9, &mut rng);
    first.step(100);
    let (mut refused, mut restored, mut snapshot) = (first.clone(), first.clone(), Snapshot::new());

    let good = first.model.values().cycle().take(50_000).map(|&one| (tween(one), 0));
    let batch = good.chain([(Tween::line(Vec2::NAN, Vec2::ZERO), 0)]);
    assert!(refused.pool.spawn_batch_with(batch, &mut Vec::new()).is_err());
    refused.pool.reserve(99_999, &Tween::line(Vec2::ZERO, Vec2::ZERO)).unwrap();

    restored.pool.save(&mut snapshot).unwrap();
    let mut detour = restored.clone();
    detour.spawn(40_000, &mut rng);
    detour.step(500);
    restored.pool = detour.pool;
    restored.pool.restore(&snapshot).unwrap();

    let futures = [first, refused, restored].map(|mut crowd| {
        let (before, mut rng) = (crowd.pool.checksum(), Rng::with_seed(3));
        crowd.spawn(5_000, &mut rng);
        crowd.meddle(5, &mut rng);
        crowd.step(200);
        (before, crowd.rows(), crowd.pool.checksum())
    });
    assert!(futures[0] == futures[1] && futures[0] == futures[2]);
}

#[test]
fn removing_by_tag_from_a_crowd_takes_just_those() {
    let (mut pool, mut rng) = (Tweens::<f32>::new(), Rng::with_seed(4));
    let mut counts = [0; 3];
    for _ in 0..40_000 {
        let tag = rng.usize(..9).min(2);
        pool.spawn(Tween::line(tag as f32, 0.0).duration(1.0 + rng.f64()).tag(tag as u64)).unwrap();
        counts[tag] += 1;
    }
    assert_eq!(
        [pool.remove_tagged(0), pool.remove_tagged(2), pool.len()],
        [counts[0], counts[2], counts[1]]
    );
    pool.for_each_batch(|batch| {
        assert!(
            batch
                .rows()
                .all(|(handle, tag, value)| (pool.tag(handle), tag, value) == (Some(1), 1, 1.0))
        );
    });
}

fn thread_pool(threads: usize) -> Arc<rayon::ThreadPool> {
    Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

#[test]
fn queries_and_partial_samples_are_the_same_on_any_threads() {
    let road = Path::polyline(&[[0.0, 0.0], [1000.0, 0.0]]).build().unwrap();
    let (mut pool, mut rng) = (Followers::new(), Rng::with_seed(5));
    for _ in 0..140_000 {
        let creep = Follower::new(&road).speed(100.0).delay(rng.f64() * 10.0 - 9.0);
        pool.spawn(creep.ease(if rng.bool() { Ease::LINEAR } else { Ease::QUAD_IN })).unwrap();
    }
    pool.step(0.5, &mut Vec::new()).unwrap();
    let (mut all, mut started) = (Vec::new(), Vec::<Handle>::new());
    pool.for_each_batch(|batch| {
        all.extend(
            batch.rows().zip(0..).map(|(row, index)| (row.0, row.2.x, batch.has_started(index))),
        )
    });
    all.retain(|row| row.2);
    let between = |low: f32, high: f32| all.iter().filter(move |row| (low..=high).contains(&row.1));
    let leader = between(250.0, 350.0).map(|row| row.1).fold(0.0, f32::max);

    let mut leaders = Vec::new();
    for threads in [Threads::One, Threads::Pool(thread_pool(3)), Threads::Current] {
        pool.set_threads(threads);
        let mut found = Vec::new();
        pool.find_within([0.0, 0.0], 50.0, &mut found).unwrap();
        assert!(found.iter().eq(between(0.0, 50.0).map(|row| &row.0)));
        pool.find_outside([-1.0, -1.0], [900.0, 1.0], &mut found).unwrap();
        assert!(found.iter().eq(between(900.0_f32.next_up(), 1000.0).map(|row| &row.0)));
        leaders.push(pool.nearest_end_within([300.0, 0.0], 50.0).unwrap().unwrap());

        assert_eq!(pool.sample().only_started().handles(&mut started).write(), Ok(all.len()));
        assert!(started.iter().eq(all.iter().map(|row| &row.0)));
    }
    assert!(leaders.iter().all(|&one| one == leaders[0]));
    assert!((pool.value(leaders[0]).unwrap().x - leader).abs() < 1e-3);
}

/// Every thread of the global pool waits until the work is done. If the work asked them for help, it
/// would wait for them in turn.
#[test]
fn a_pool_with_threads_of_its_own_does_not_wait_for_other_jobs() {
    let mut pool = Tweens::new();
    let tween = Tween::line([0.0, 0.0], [8.0, 0.0]).smooth(Smoothing::interp_speed(1e9));
    pool.spawn_batch(vec![tween; 140_000], &mut Vec::new()).unwrap();
    let barrier = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let theirs = Arc::clone(&barrier);
    rayon::spawn_broadcast(move |_| _ = (theirs.wait(), theirs.wait()));
    barrier.wait();

    let (mut values, mut found) = (Vec::<Vec2>::new(), Vec::new());
    let results = [Threads::One, Threads::Pool(thread_pool(2))].map(|threads| {
        pool.set_threads(threads);
        pool.step(0.25, &mut Vec::new()).unwrap();
        pool.write_values(&mut values).unwrap();
        pool.find_within(values[0], 0.0, &mut found).unwrap();
        (values[0].x, found.len())
    });
    barrier.wait();
    assert_eq!(results, [(2.0, 140_000), (4.0, 140_000)]);
}
