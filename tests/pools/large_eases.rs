//! Custom eases and curves of more than eight pieces, which are looked up through equal cells.

use fastrand::Rng;
use tweenswarm::{Backend, Curve, Ease, Keyframe, Tween, Tweens};

#[test]
fn a_jump_stays_on_its_own_f32_whether_inside_a_cell_or_between_two() {
    for at in [0.3_f32, 0.25, 0.001, 0.999] {
        let ease = Ease::from_fn(|t| t.sqrt() + if t < at.into() { 0.0 } else { 1.0 }).unwrap();
        let rise = ease.sample(at) - ease.sample(at.next_down());
        assert!((rise - 1.0).abs() < 1e-4, "it rises by {rise} at {at}");
    }
}

#[test]
fn a_curve_with_more_keys_than_there_can_be_cells_holds_each_one() {
    let count = 50_000_u16;
    let keys: Vec<_> =
        (0..=count).map(|key| Keyframe::constant(f64::from(key), f32::from(key % 100))).collect();
    let ease = Ease::curve(&Curve::through(&keys).build().unwrap()).unwrap();
    for key in 0..=count {
        assert_eq!(ease.sample((f32::from(key) + 0.5) / f32::from(count)), f32::from(key % 100));
    }
}

#[test]
fn eases_baked_from_one_function_are_equal() {
    assert_eq!(Ease::from_fn(f64::sqrt), Ease::from_fn(f64::sqrt));
}

#[test]
fn blocks_on_one_table_and_on_several_follow_their_functions_on_every_backend() {
    let functions: [fn(f64) -> f64; 3] =
        [|t| 0.25 + t.powf(1.5), |t| (t * 11.0).sin().abs(), |t| (t * 20.0).cos()];
    let eases = functions.map(|function| Ease::from_fn(function).unwrap());
    let (mut rng, mut pool, mut expected) = (Rng::with_seed(1), Tweens::new(), Vec::new());
    for tag in 0..2003 {
        let which = if tag < 1000 { tag / 400 } else { rng.usize(..eases.len()) };
        // Whole ticks, so that no time is rounded. Some are still in their delay.
        let elapsed = f64::from(rng.i32(-100..1000)) / 1000.0;
        let tween = Tween::line(0.0, 1.0).duration(1.0).delay(-elapsed).tag(tag as u64);
        pool.spawn(tween.ease(eases[which].clone())).unwrap();
        expected.push(functions[which](elapsed.max(0.0)));
    }
    let mut first = None;
    for backend in Backend::available() {
        pool.set_backend(backend).unwrap();
        let (mut values, mut tags) = (vec![0.0_f32; pool.len()], vec![0; pool.len()]);
        pool.sample().values(&mut values).tags(&mut tags).write().unwrap();
        for (&value, &tag) in values.iter().zip(&tags) {
            let error = (f64::from(value) - expected[tag as usize]).abs();
            assert!(error <= 1e-5, "tween {tag} is off by {error} on {backend}");
        }
        assert_eq!(first.get_or_insert_with(|| values.clone()), &values, "on {backend}");
    }
}
