//! Unusual pools, each beside an ordinary one, to show up any cliff.

use std::time::Instant;

use fastrand::Rng;
use tweenswarm::{Backend, Ease, Handle, Pattern, Repeat, Shot, Shots, Tween, Tweens, Vec2, Vec3};

use crate::inputs::{FRAME, bullets, flights};
use crate::ours::{LINE, QUADRATIC, Swarm, tweens};
use crate::side::Side;
use crate::timing::{Timed, alternate, time};
use crate::workloads::STEADY;

const MILLION: usize = 1_000_000;
const MANY: usize = 100_000;

fn steady(count: usize, change: impl FnMut(Tween<Vec3>) -> Tween<Vec3>) -> Swarm {
    Swarm::new(tweens(&flights(count, false), LINE).map(change))
}

fn churning(count: usize) -> Swarm {
    Swarm::new(tweens(&bullets(count), QUADRATIC))
}

fn handles(pool: &Tweens<Vec3>) -> Vec<Handle> {
    let mut handles = Vec::new();
    pool.for_each_batch(|batch| handles.extend(batch.handles()));
    handles
}

fn print(case: &str, ns: f64, beside: &str) {
    println!("| {case} | {ns:.2} | {beside} |");
}

/// A frame of each, per entity.
fn pair(case: &str, mut unusual: Swarm, (name, mut usual): (&str, Swarm), dts: [f32; 2]) {
    let counts = [unusual.pool.len(), usual.pool.len()];
    let mut both: [Timed<'_>; 2] = [
        Box::new(|runs| time(runs, || unusual.frame(dts[0]))),
        Box::new(|runs| time(runs, || usual.frame(dts[1]))),
    ];
    let times = alternate(0.3, &mut both);
    let [unusual, usual] = [0, 1].map(|side| times[side] * 1e9 / counts[side] as f64);
    print(case, unusual, &format!("{:.2}× {name}", unusual / usual));
}

fn beside_plain(case: &str, unusual: Swarm, dt: f32) {
    let plain = steady(unusual.pool.len(), |tween| tween);
    pair(case, unusual, ("plain lines", plain), [dt, STEADY]);
}

/// The least of some tries, per entity. `prepare` is not timed.
fn once<T>(count: usize, mut prepare: impl FnMut() -> T, mut work: impl FnMut(&mut T)) -> f64 {
    let attempt = |_| {
        let (mut state, start) = (prepare(), Instant::now());
        work(&mut state);
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    (0..5).map(attempt).fold(f64::INFINITY, f64::min)
}

fn coming_and_going(count: usize, size: &str) {
    let flights = flights(count, false);
    let fill = |pool: &mut Tweens<Vec3>| {
        tweens(&flights, QUADRATIC).for_each(|tween| drop(pool.spawn(tween)))
    };
    let full = || Swarm::new(tweens(&flights, QUADRATIC)).pool;
    let warm = || {
        let mut pool = full();
        pool.clear();
        pool
    };
    let cold = once(count, Tweens::new, fill);
    print(
        &format!("Spawning {size}"),
        once(count, warm, fill),
        &format!("{cold:.0} ns while the pool grows"),
    );
    let shuffled = || {
        let (pool, mut handles) = (full(), handles(&full()));
        Rng::with_seed(1).shuffle(&mut handles);
        (pool, handles)
    };
    print(
        &format!("Removing {size} at random"),
        once(count, shuffled, |(pool, handles)| assert_eq!(pool.remove_batch(handles), count)),
        "",
    );
    let few = count / 20;
    print(
        &format!("Removing a twentieth of {size} at random"),
        once(few, shuffled, |(pool, handles)| assert_eq!(pool.remove_batch(&handles[..few]), few)),
        "",
    );
    let with_room = || {
        let mut events = Vec::new();
        full().step(600.0, &mut events).unwrap();
        (full(), events)
    };
    print(
        &format!("{size} finishing in one step"),
        once(count, with_room, |(pool, events)| pool.step(600.0, events).unwrap()),
        "",
    );
}

/// A step of a second, in which an emitter fires 100,000 shots into a pool that has the room.
fn emitting(case: &str, pattern: Pattern<Shot<Vec2>>, edge: f32) {
    let ready = || {
        let mut pool = Shots::new();
        pool.set_bounds([-edge; 2], [edge; 2]).unwrap();
        for step in [1.0, 0.0] {
            pool.clear();
            pool.emit(pattern.clone().every(0.001).bursts(1000).delay(0.001)).unwrap();
            pool.step(step, &mut Vec::new()).unwrap();
        }
        pool
    };
    let fire = |pool: &mut Shots<Vec2>| {
        pool.step(1.0, &mut Vec::new()).unwrap();
        assert_eq!(pool.len(), MANY);
    };
    print(&format!("Emitting 100k {case}"), once(MANY, ready, fire), "");
}

fn serial_share(count: usize, size: &str) {
    let (mut swarm, mut spent) = (churning(count), [0.0; 2]);
    let frames = 100 * MILLION / count;
    for frame in 0..frames + 100 {
        let start = Instant::now();
        swarm.simulate(FRAME);
        let serial = start.elapsed().as_secs_f64();
        swarm.write();
        spent = if frame < 100 {
            spent
        } else {
            [spent[0] + serial, spent[1] + start.elapsed().as_secs_f64()]
        };
    }
    let share = format!("{:.0}% of the frame", 100.0 * spent[0] / spent[1]);
    print(
        &format!("The serial part of churn at {size}"),
        spent[0] * 1e9 / (frames * count) as f64,
        &share,
    );
}

pub fn report() {
    println!("| Case | ns per entity | Beside |\n|---|---|---|");
    let straight = Shot::new().speed(200.0).lasting(9.0);
    for (name, shot) in
        [("straight", straight.clone()), ("curving", straight.accelerate(50.0).turn(0.4))]
    {
        let ring = Pattern::ring(100).spin(0.13).of(shot);
        emitting(&format!("{name} shots"), ring.clone(), f32::INFINITY);
        emitting(&format!("{name} shots in bounds"), ring, 1000.0);
    }
    for (count, size) in [(MANY, "100k"), (MILLION, "1M")] {
        coming_and_going(count, size);
        serial_share(count, size);
    }
    pair(
        "10M entities",
        steady(10 * MILLION, |tween| tween),
        ("1M", steady(MILLION, |tween| tween)),
        [STEADY; 2],
    );

    let mut worn = churning(10_000);
    (0..3600 * 60).for_each(|_| worn.simulate(FRAME));
    pair("10k after an hour of churn", worn, ("a new pool", churning(10_000)), [FRAME; 2]);

    let mut shrunk = steady(MILLION, |tween| tween);
    shrunk.pool.remove_batch(
        &handles(&shrunk.pool)
            .into_iter()
            .enumerate()
            .filter_map(|(row, handle)| (row % 1000 > 0).then_some(handle))
            .collect::<Vec<_>>(),
    );
    beside_plain("1k that were 1M", shrunk, STEADY);

    beside_plain("1M in their delay", steady(MILLION, |tween| tween.delay(300.0)), STEADY);
    let mut paused = steady(MILLION, |tween| tween);
    handles(&paused.pool).into_iter().for_each(|handle| assert!(paused.pool.pause(handle)));
    beside_plain("1M paused", paused, STEADY);
    beside_plain(
        "100k loops of 1 ms",
        steady(MANY, |tween| tween.duration(0.001).endless(Repeat::PingPong)),
        FRAME,
    );

    let mut rng = Rng::with_seed(1);
    let custom: Vec<Ease> =
        (0..1000).map(|i| Ease::from_fn(|t| t.powf(1.5 + f64::from(i) / 500.0)).unwrap()).collect();
    beside_plain(
        "100k on one custom ease",
        steady(MANY, |tween| tween.ease(custom[0].clone())),
        STEADY,
    );
    beside_plain(
        "100k on 1,000 custom eases",
        steady(MANY, |tween| tween.ease(rng.choice(&custom).unwrap().clone())),
        STEADY,
    );
    beside_plain(
        "100k with subnormal values",
        Swarm::new(tweens(&flights(MANY, false), |points| LINE(points.map(|point| point * 1e-42)))),
        STEADY,
    );

    for backend in Backend::available() {
        let mut forced = steady(MANY, |tween| tween);
        forced.pool.set_backend(backend).unwrap();
        pair(
            &format!("100k on `{backend}`"),
            forced,
            ("the best backend", steady(MANY, |tween| tween)),
            [STEADY; 2],
        );
    }
}
