//! A frame of a pool of tweens: one step, and every value written to a packed buffer.

mod harness;
mod stream;

use std::hint::black_box;

use criterion::Criterion;
use fastrand::Rng;
use harness::{compare, on_threads};
use stream::stream;
use tweenswarm::{Backend, Ease, Effect, Repeat, Tween, Tweens, Vec3, Wave};

const SIZES: [usize; 3] = [1_000, 100_000, 1_000_000];

type Maker = fn(&mut Rng) -> Tween<Vec3>;

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 1000.0
}

fn line(rng: &mut Rng) -> Tween<Vec3> {
    Tween::line(point(rng), point(rng)).ease(Ease::QUAD_OUT)
}

fn quadratic(rng: &mut Rng) -> Tween<Vec3> {
    Tween::quadratic(point(rng), point(rng), point(rng)).ease(Ease::QUAD_OUT)
}

fn cubic(rng: &mut Rng) -> Tween<Vec3> {
    Tween::cubic(point(rng), point(rng), point(rng), point(rng)).ease(Ease::QUAD_OUT)
}

/// Linear and the classic thirty.
fn classic_eases() -> Vec<Ease> {
    let families =
        ["Quad", "Cubic", "Quart", "Quint", "Sine", "Expo", "Circ", "Back", "Elastic", "Bounce"];
    let names = families
        .iter()
        .flat_map(|family| ["In", "Out", "InOut"].map(|mode| format!("ease{mode}{family}")));
    names.map(|name| name.parse().unwrap()).chain([Ease::LINEAR]).collect()
}

/// Tweens spread over their laps, with steps so short that none finishes while it is measured.
fn steady(
    count: usize,
    backend: Backend,
    make: &dyn Fn(&mut Rng) -> Tween<Vec3>,
) -> impl FnMut() + use<> {
    let (mut pool, mut rng) = (Tweens::new(), Rng::with_seed(1));
    pool.set_backend(backend).unwrap();
    for _ in 0..count {
        pool.spawn(make(&mut rng).duration(600.0).delay(-500.0 * rng.f64())).unwrap();
    }
    let (mut events, mut values) = (Vec::new(), vec![Vec3::ONE; count]);
    move || {
        pool.step(2e-6, &mut events).unwrap();
        assert_eq!(pool.write_values(black_box(&mut values)), Ok(count));
    }
}

/// Each frame, one bullet in a hundred finishes and is fired again.
fn churn(count: usize) -> impl FnMut() {
    const FLIGHT: f64 = 100.0 / 60.0;
    let (mut pool, mut rng) = (Tweens::new(), Rng::with_seed(1));
    for _ in 0..count {
        pool.spawn(quadratic(&mut rng).duration(FLIGHT).delay(-FLIGHT * rng.f64())).unwrap();
    }
    let (mut events, mut values) = (Vec::new(), vec![Vec3::ONE; count]);
    move || {
        pool.step(1.0 / 60.0, &mut events).unwrap();
        for event in &events {
            let again = Tween::quadratic(event.value(), Vec3::ONE, -event.value());
            pool.spawn(again.ease(Ease::QUAD_OUT).duration(FLIGHT).delay(-event.left_over()))
                .unwrap();
        }
        assert_eq!(pool.write_values(black_box(&mut values)), Ok(count));
    }
}

fn one_thread(c: &mut Criterion) {
    let (best, eases) = (Backend::best(), classic_eases());
    let mixed = |rng: &mut Rng| line(rng).ease(eases[rng.usize(..eases.len())].clone());
    println!("backend: {best}\n");
    for n in SIZES {
        // A row's hot bytes are its start, its duration and its control points.
        compare(c, ("vec3", n), || steady(n, best, &line), ("streaming", || stream::<8, 3>(n)));
        compare(
            c,
            ("quadratic", n),
            || steady(n, best, &quadratic),
            ("streaming", || stream::<11, 3>(n)),
        );
        compare(c, ("cubic", n), || steady(n, best, &cubic), ("streaming", || stream::<14, 3>(n)));
        compare(
            c,
            ("mixed", n),
            || steady(n, best, &mixed),
            ("one ease", || steady(n, best, &line)),
        );
        compare(c, ("churn", n), || churn(n), ("no churn", || steady(n, best, &quadratic)));
    }

    let n = SIZES[1];
    let custom = Ease::from_fn(|t| t * t.sqrt()).unwrap();
    let costly: [(&str, Maker); 6] = [
        ("wave", |rng| quadratic(rng).wave(Wave::new(3.0, 150.0))),
        ("shake", |rng| line(rng).effect(Effect::shake(Vec3::ONE).seed(rng.u64(..)))),
        ("even", |rng| quadratic(rng).constant_speed()),
        ("looping", |rng| line(rng).endless(Repeat::PingPong)),
        ("elastic", |rng| line(rng).ease(Ease::ELASTIC_IN_OUT)),
        ("css", |rng| line(rng).ease(Ease::cubic_bezier(rng.f32(), 0.0, 0.2, 1.0).unwrap())),
    ];
    let plain = ("one ease", || steady(n, best, &line));
    for (name, make) in costly {
        compare(c, (name, n), || steady(n, best, &make), plain);
    }
    compare(c, ("custom", n), || steady(n, best, &|rng| line(rng).ease(custom.clone())), plain);
    for backend in Backend::available().filter(|&backend| backend != best) {
        let name = format!("quadratic_{backend}");
        compare(
            c,
            (&name, n),
            || steady(n, backend, &quadratic),
            ("the best backend", || steady(n, best, &quadratic)),
        );
    }
}

fn all_threads(c: &mut Criterion) {
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // Large enough that handing each frame to `alone` adds only about 1% to the baseline.
    let n = 1_000_000;
    let frame = || steady(n, Backend::best(), &quadratic);
    let on_one_thread = || {
        let (alone, mut frame) = (&alone, frame());
        move || alone.install(&mut frame)
    };
    compare(c, ("threads", n), frame, ("one thread", on_one_thread));
}

fn main() {
    on_threads(1, one_thread);
    on_threads(0, all_threads);
}
