//! Quadratic bullets with a facing. Each that lands is fired again.

use std::hint::black_box;

use tweenswarm::{Event, Handle, Tween, Tweens, Vec2};

use super::check::{Agreement, Pictured, Shown, plain_picture, pool_picture};
use super::spawns::{Random, Spawns};
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "volley",
    summary: "Bézier bullets, fired again",
    course: Course::Steady { warm_up: 600 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

/// Every bullet is replaced at least once. The plain loop's progress gathers up to 150 roundings
/// of 3e-8, and a curve covers up to 4,000 on an axis per unit of progress, which makes 0.02. The
/// tangent is off by as much, and is never shorter than [`SHORTEST_TANGENT`].
const AGREEMENT: Agreement = Agreement { frames: 180, position: 0.03, facing: 3e-3 };
const SHORTEST_TANGENT: f32 = 10.0;

struct Shot {
    points: [Vec2; 3],
    life: f32,
}

impl Shot {
    #[inline]
    fn random<const CHECKED: bool>(random: &mut Random) -> Self {
        let points = [random.point(), random.point(), random.point()];
        Self { points, life: random.life::<CHECKED>() }
    }

    /// Where a curve nearly halts, its facing swings round too fast to compare.
    fn nearly_halts(&self) -> bool {
        let [from, control, to] = self.points;
        let (first, last) = (control - from, to - control);
        let slowest = first.dot(first - last) / first.distance_squared(last);
        first.lerp(last, slowest.clamp(0.0, 1.0)).length() < SHORTEST_TANGENT
    }
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Tweens<Vec2>,
    events: Vec<Event<Vec2>>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (spawns, sprites) = (Spawns::new(), sprite::blank(count));
        let mut ours = Self { spawns, pool: Tweens::new(), events: Vec::new(), sprites };
        ours.fire(count);
        ours
    }

    fn fire(&mut self, count: usize) {
        for _ in 0..count {
            let Shot { points: [from, control, to], life } =
                self.spawns.next_unless(Shot::random::<CHECKED>, Shot::nearly_halts);
            let bullet = Tween::quadratic(from, control, to).duration(life);
            self.spawns.record(self.pool.spawn(bullet).unwrap());
        }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        self.fire(self.events.len());
        sprite::draw(&self.pool, &mut self.sprites);
        self.events.len()
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &self.sprites)
    }
}

struct Bullet {
    points: [Vec2; 3],
    /// Progress per second.
    rate: f32,
    progress: f32,
}

struct Plain<const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    bullets: Vec<Bullet>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Plain<CHECKED> {
    fn new(count: usize) -> Self {
        let mut spawns = Spawns::new();
        let bullets = (0..count).map(|index| Self::fire(&mut spawns, index)).collect();
        Self { spawns, bullets, sprites: sprite::blank(count) }
    }

    #[inline]
    fn fire(spawns: &mut Spawns<usize, CHECKED>, index: usize) -> Bullet {
        let Shot { points, life } = spawns.next_unless(Shot::random::<CHECKED>, Shot::nearly_halts);
        spawns.record(index);
        Bullet { points, rate: 1.0 / life, progress: 0.0 }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        let mut ended = 0;
        for (index, (bullet, sprite)) in self.bullets.iter_mut().zip(&mut self.sprites).enumerate()
        {
            bullet.progress += bullet.rate * FRAME;
            if bullet.progress >= 1.0 {
                *bullet = Self::fire(&mut self.spawns, index);
                ended += 1;
            }
            let ([from, control, to], t) = (bullet.points, bullet.progress);
            let (behind, ahead) = (from.lerp(control, t), control.lerp(to, t));
            *sprite = Sprite::new(behind.lerp(ahead, t), (ahead - behind).normalize_or_zero());
        }
        black_box(&mut self.sprites);
        ended
    }
}

impl<const CHECKED: bool> Pictured for Plain<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        plain_picture(&self.spawns, &self.sprites)
    }
}
