//! A frame of 100,000 looping chains of three moves, beside a plain interpreter of boxed actions.

mod harness;

use std::f32::consts::{FRAC_PI_2, TAU};
use std::hint::black_box;

use fastrand::Rng;
use harness::{compare, on_threads};
use tweenswarm::chain::{Chains, Property, tween};
use tweenswarm::{Ease, Vec2};

const COUNT: usize = 100_000;
const DT: f32 = 1.0 / 60.0;
/// Frames before measuring, by which the chains are out of step with each other.
const WARM_UP: usize = 600;

#[derive(Clone, Default)]
struct Sprite {
    position: Vec2,
    angle: f32,
    opacity: f32,
}

const POSITION: Property<Vec<Sprite>, Vec2> =
    Property::field(&|sprites: &mut Vec<Sprite>, id| Some(&mut sprites.get_mut(id)?.position));
const ANGLE: Property<Vec<Sprite>, f32> =
    Property::field(&|sprites: &mut Vec<Sprite>, id| Some(&mut sprites.get_mut(id)?.angle));
const OPACITY: Property<Vec<Sprite>, f32> =
    Property::field(&|sprites: &mut Vec<Sprite>, id| Some(&mut sprites.get_mut(id)?.opacity));

type Function = fn(f32) -> f32;

const EASES: [(Ease, Function); 10] = [
    (Ease::LINEAR, |t| t),
    (Ease::QUAD_IN, |t| t * t),
    (Ease::QUAD_OUT, |t| t * (2.0 - t)),
    (Ease::CUBIC_OUT, |t| 1.0 - (1.0 - t).powi(3)),
    (Ease::QUAD_IN_OUT, |t| if t < 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t).powi(2) }),
    (Ease::SMOOTHSTEP, |t| t * t * (3.0 - 2.0 * t)),
    (Ease::SINE_OUT, |t| (t * FRAC_PI_2).sin()),
    (Ease::CIRC_IN, |t| 1.0 - (1.0 - t * t).sqrt()),
    (Ease::BACK_OUT, |t| 1.0 + (t - 1.0).powi(2) * (2.70158 * (t - 1.0) + 1.70158)),
    (Ease::ELASTIC_OUT, |t| 1.0 - (-10.0 * t).exp2() * (t * TAU / 0.3).cos()),
];

/// A duration from 0.25 to 2 s, an ease and an amount, for each of a chain's moves.
fn moves(rng: &mut Rng) -> [(f32, usize, f32); 3] {
    [(); 3].map(|()| (f32::from(rng.u16(250..2000)) / 1000.0, rng.usize(..EASES.len()), rng.f32()))
}

fn chains() -> impl FnMut() -> Sprite {
    let (mut sprites, mut tweens, mut rng) =
        (vec![Sprite::default(); COUNT], Chains::new(), Rng::with_seed(1));
    for id in 0..COUNT {
        let ([a, b, c], ease) = (moves(&mut rng), |index: usize| EASES[index].0.clone());
        let lap = tween(id).by(a.0, POSITION, Vec2::splat(a.2)).ease(ease(a.1));
        let lap = lap.by(b.0, ANGLE, b.2).ease(ease(b.1)).by(c.0, OPACITY, c.2).ease(ease(c.1));
        lap.union().repeat_forever().start(&mut tweens).unwrap();
    }
    move || {
        tweens.step(DT, black_box(&mut sprites)).unwrap();
        sprites[COUNT / 2].clone()
    }
}

trait Action {
    /// Returns the time that is left over, if it has ended. It is then ready to play again.
    fn step(&mut self, sprite: &mut Sprite, dt: f32) -> Option<f32>;
}

struct By<V, F> {
    field: F,
    start: Option<V>,
    change: V,
    elapsed: f32,
    duration: f32,
    ease: Function,
}

impl<V, F> Action for By<V, F>
where
    V: Copy + std::ops::Add<Output = V> + std::ops::Mul<f32, Output = V>,
    F: Fn(&mut Sprite) -> &mut V,
{
    fn step(&mut self, sprite: &mut Sprite, dt: f32) -> Option<f32> {
        let value = (self.field)(sprite);
        let start = *self.start.get_or_insert(*value);
        self.elapsed += dt;
        if self.elapsed < self.duration {
            *value = start + self.change * (self.ease)(self.elapsed / self.duration);
            return None;
        }
        (*value, self.start) = (start + self.change, None);
        Some(std::mem::take(&mut self.elapsed) - self.duration)
    }
}

struct Sequence(Vec<Box<dyn Action>>, usize);

impl Action for Sequence {
    fn step(&mut self, sprite: &mut Sprite, mut dt: f32) -> Option<f32> {
        while let Some(action) = self.0.get_mut(self.1) {
            dt = action.step(sprite, dt)?;
            self.1 += 1;
        }
        self.1 = 0;
        Some(dt)
    }
}

struct Forever(Box<dyn Action>);

impl Action for Forever {
    fn step(&mut self, sprite: &mut Sprite, mut dt: f32) -> Option<f32> {
        loop {
            dt = self.0.step(sprite, dt)?;
        }
    }
}

fn interpreter() -> impl FnMut() -> Sprite {
    fn by<V, F: Fn(&mut Sprite) -> &mut V>(
        (duration, ease, _): (f32, usize, f32),
        change: V,
        field: F,
    ) -> Box<By<V, F>> {
        Box::new(By { field, start: None, change, elapsed: 0.0, duration, ease: EASES[ease].1 })
    }
    let (mut sprites, mut rng) = (vec![Sprite::default(); COUNT], Rng::with_seed(1));
    let chain = |id| -> (usize, Box<dyn Action>) {
        let [a, b, c] = moves(&mut rng);
        let lap: Vec<Box<dyn Action>> = vec![
            by(a, Vec2::splat(a.2), |sprite| &mut sprite.position),
            by(b, b.2, |sprite| &mut sprite.angle),
            by(c, c.2, |sprite| &mut sprite.opacity),
        ];
        (id, Box::new(Forever(Box::new(Sequence(lap, 0)))))
    };
    let mut running: Vec<_> = (0..COUNT).map(chain).collect();
    move || {
        let sprites = black_box(&mut sprites);
        running.retain_mut(|(id, action)| action.step(&mut sprites[*id], DT).is_none());
        sprites[COUNT / 2].clone()
    }
}

/// Also checks that both sides do the same thing.
fn warmed(mut frame: impl FnMut() -> Sprite, expected: &Sprite) -> impl FnMut() {
    let got = (0..WARM_UP).map(|_| frame()).last().unwrap();
    let gaps = [
        got.position.distance(expected.position),
        got.angle - expected.angle,
        got.opacity - expected.opacity,
    ];
    assert!(gaps.iter().all(|gap| gap.abs() < 1e-3), "{gaps:?}");
    move || _ = frame()
}

fn main() {
    on_threads(1, |c| {
        let expected = std::iter::repeat_with(interpreter()).nth(WARM_UP - 1).unwrap();
        let plain = ("boxed actions", || warmed(interpreter(), &expected));
        compare(c, ("chains", COUNT), || warmed(chains(), &expected), plain);
    });
}
