//! Followers, against the usual scalar way of walking a path; baking; queries and homing.

mod harness;

use std::hint::black_box;

use criterion::Criterion;
use fastrand::Rng;
use harness::{compare, on_threads};
use tweenswarm::{Follower, Followers, Path, Repeat, Tween, Tweens, Vec2};

const ROUTE: [[f32; 2]; 5] =
    [[100.0, -40.0], [550.0, 250.0], [200.0, 650.0], [500.0, 1000.0], [375.0, 1300.0]];
const WALKERS: usize = 100_000;
/// So short that nobody arrives while it is measured.
const DT: f32 = 2e-6;

fn route() -> Path<Vec2> {
    Path::catmull_rom(&ROUTE).build().unwrap()
}

/// A walker's distance and speed.
fn walker(rng: &mut Rng, path: &Path<Vec2>) -> (f32, f32) {
    (rng.f32() * 0.98 * path.length(), 100.0 + rng.f32() * 100.0)
}

fn scattered(
    count: usize,
    path: impl Fn(&mut Rng) -> Path<Vec2>,
    kind: fn(Follower<Vec2>) -> Follower<Vec2>,
) -> Followers<Vec2> {
    let (mut pool, mut rng) = (Followers::new(), Rng::with_seed(1));
    for _ in 0..count {
        let path = path(&mut rng);
        let (distance, speed) = walker(&mut rng, &path);
        pool.spawn(kind(Follower::new(&path).speed(speed).start_at(distance))).unwrap();
    }
    pool
}

fn on_the_route(kind: fn(Follower<Vec2>) -> Follower<Vec2>) -> Followers<Vec2> {
    let route = route();
    scattered(WALKERS, |_| route.clone(), kind)
}

/// A step, and every position and direction.
fn frame(mut pool: Followers<Vec2>) -> impl FnMut() {
    let count = pool.len();
    let (mut events, mut positions, mut directions) =
        (Vec::new(), vec![Vec2::ONE; count], vec![Vec2::ONE; count]);
    move || {
        pool.step(DT, &mut events).unwrap();
        assert_eq!(
            pool.sample()
                .values(black_box(&mut positions))
                .directions(black_box(&mut directions))
                .write(),
            Ok(count)
        );
    }
}

/// A point every 5 units, a binary search, a lerp and `atan2`.
fn table_search(count: usize) -> impl FnMut() {
    let (route, mut rng) = (route(), Rng::with_seed(1));
    let distances: Vec<f32> = (0..=(route.length() / 5.0).ceil() as u16)
        .map(|i| (f32::from(i) * 5.0).min(route.length()))
        .collect();
    let points: Vec<Vec2> = distances.iter().map(|&distance| route.position(distance)).collect();
    let mut walkers: Vec<(f32, f32)> = (0..count).map(|_| walker(&mut rng, &route)).collect();
    let mut poses = vec![(Vec2::ONE, 0.0); count];
    move || {
        for ((distance, speed), pose) in walkers.iter_mut().zip(black_box(&mut poses)) {
            *distance += *speed * DT;
            let next = distances
                .partition_point(|&known| known <= *distance)
                .clamp(1, distances.len() - 1);
            let (chord, width) =
                (points[next] - points[next - 1], distances[next] - distances[next - 1]);
            *pose = (
                points[next - 1] + chord * ((*distance - distances[next - 1]) / width),
                chord.y.atan2(chord.x),
            );
        }
    }
}

fn bake(count: usize, builds: usize) -> impl FnMut() {
    let mut rng = Rng::with_seed(1);
    let points: Vec<Vec2> = (0..count)
        .map(|i| Vec2::from(ROUTE[i % 5]) + Vec2::new(rng.f32(), (i / 5) as f32 * 1700.0))
        .collect();
    move || (0..builds).for_each(|_| drop(black_box(Path::catmull_rom(&points).build().unwrap())))
}

fn followers(c: &mut Criterion) {
    let (n, search) = (WALKERS, ("a table search", || table_search(WALKERS)));
    compare(c, ("follow", n), || frame(on_the_route(|follow| follow)), search);
    compare(
        c,
        ("follow_looping", n),
        || frame(on_the_route(|follow| follow.endless(Repeat::Restart))),
        search,
    );
    compare(
        c,
        ("follow_placed", n),
        || frame(on_the_route(|follow| follow.rotate(1.0).offset(9.0))),
        search,
    );

    let own = |rng: &mut Rng| {
        Path::catmull_rom(&ROUTE.map(|at| at.map(|x| x + rng.f32() * 100.0))).build().unwrap()
    };
    let few = ("a table search", || table_search(10_000));
    compare(c, ("own_paths", 10_000), || frame(scattered(10_000, own, |follow| follow)), few);

    let batch = || {
        let (route, mut rng) = (route(), Rng::with_seed(1));
        let distances: Vec<f32> = (0..n).map(|_| walker(&mut rng, &route).0).collect();
        let (mut positions, mut directions) = (vec![Vec2::ONE; n], vec![Vec2::ONE; n]);
        move || {
            route
                .sample(&distances)
                .positions(black_box(&mut positions))
                .directions(black_box(&mut directions))
                .write()
                .unwrap();
        }
    };
    compare(c, ("path_batch", n), batch, search);

    let leader = || {
        let pool = on_the_route(|follow| follow);
        move || assert!(pool.nearest_end_within(ROUTE[2], 150.0).unwrap().is_some())
    };
    compare(c, ("leader_within", n), leader, ("a frame", || frame(on_the_route(|follow| follow))));
}

fn baking(c: &mut Criterion) {
    *c = std::mem::take(c).sample_size(10);
    c.bench_function("bake/5", |bencher| bencher.iter(bake(5, 1)));
    compare(
        c,
        ("bake", 100_000),
        || bake(100_000, 1),
        ("1,000 points at a time", || bake(1000, 100)),
    );
}

fn homing(c: &mut Criterion) {
    let each = |call: fn(&mut Tweens<Vec2>, tweenswarm::Handle)| {
        let (mut pool, mut handles) = (Tweens::new(), Vec::new());
        pool.spawn_batch(
            vec![Tween::quadratic(ROUTE[0], ROUTE[1], ROUTE[2]).delay(-0.5); 10_000],
            &mut handles,
        )
        .unwrap();
        move || handles.iter().for_each(|&handle| call(&mut pool, handle))
    };
    let read = ("reading a value", || {
        each(|pool, handle| assert!(black_box(pool.value(handle)).is_some()))
    });
    compare(
        c,
        ("set_end", 10_000),
        || each(|pool, handle| assert_eq!(pool.set_end(handle, ROUTE[3]), Ok(true))),
        read,
    );
}

fn main() {
    on_threads(1, |c| [followers, baking, homing].iter().for_each(|benches| benches(c)));
}
