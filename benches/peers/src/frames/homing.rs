//! Every bullet is aimed again, in every frame, at a moving target.
//!
//! The sides move by different rules: the pool bends a flight so that it ends on the target, and
//! the plain loop steers at a constant speed. So their pictures cannot be compared. Each is checked
//! alone, for what any homing must do: see [`check`].

use std::hint::black_box;

use tweenswarm::{Event, Handle, Tween, Tweens, Vec2};

use super::check::{Pictured, Shown, plain_picture, pool_picture, sorted_picture};
use super::spawns::Spawns;
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "homing",
    summary: "Tweens given a new end in every frame",
    course: Course::Steady { warm_up: 3 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check,
};

/// The seconds that the pool's bullets take to arrive.
const FLIGHT: f32 = 600.0;
/// The speed of the plain loop's bullets.
pub const SPEED: f32 = 500.0;
/// The most that they turn in a frame, in radians.
pub const TURN: f32 = 0.05;

pub fn target(frame: u32) -> Vec2 {
    Vec2::from_angle(frame as f32 * 0.02) * 700.0
}

/// On each side, every bullet must be drawn, fly the way that it faces, and close on the target.
fn check(count: usize) -> Result<(), String> {
    // These flights are too long to play out, so look ahead to their ends. The target moves by 14
    // in a frame, so a bullet that missed one aim is far outside the tolerance, which is rounding.
    let mut ours = Ours::<true>::new(count);
    check_flight(&mut ours, count, 12).map_err(|error| format!("in the pool, {error}"))?;
    let mut ends = Vec::<Vec2>::new();
    ours.pool.sample().at(FLIGHT).values(&mut ends).write().unwrap();
    if let Some(end) = ends.iter().find(|end| !end.abs_diff_eq(target(ours.frames), 0.01)) {
        return Err(format!("in the pool, a flight ends at {end}, and not on the target"));
    }

    check_pursuit(Plain::<true>::new, count).map_err(|error| format!("in the plain loop, {error}"))
}

/// For bullets that steer at [`SPEED`], which is slower than the target. From up to 2,100 away, they settle on
/// a smaller circle, where they trail it by at most 750. That takes long, and a rare one takes longer still.
/// No bullet affects another, so the first few thousand stand for all.
pub fn check_pursuit<S: Pictured>(new: fn(usize) -> S, count: usize) -> Result<(), String> {
    const FRAMES: u32 = 1000;
    let count = count.min(5000);
    let mut side = new(count);
    check_flight(&mut side, count, FRAMES as usize)?;
    let is_near = |shown: &Shown| shown.at.truncate().distance(target(FRAMES)) < 850.0;
    match side.picture().into_iter().find(|shown| !is_near(shown)) {
        Some(shown) => Err(format!("{shown:?} is far from the target")),
        None => Ok(()),
    }
}

/// Plays `frames` frames, and looks at how the last one moved the bullets.
fn check_flight(side: &mut impl Pictured, count: usize, frames: usize) -> Result<(), String> {
    (1..frames).for_each(|_| _ = side.frame());
    let before = sorted_picture(side, count)?;
    side.frame();
    let after = sorted_picture(side, count)?;
    let is_sound =
        |shown: &Shown| shown.at.is_finite() && (shown.facing.length() - 1.0).abs() < 1e-5;
    if let Some(shown) = after.iter().find(|shown| !is_sound(shown)) {
        return Err(format!("{shown:?} has no finite position or no unit facing"));
    }
    // A few of the pool's bullets move by so little that rounding hides which way they go.
    let advances = |(old, new): &(&Shown, &Shown)| {
        (new.at - old.at).truncate().normalize_or_zero().dot(new.facing) > 0.9
    };
    match count - before.iter().zip(&after).filter(advances).count() {
        astray if astray > count / 100 => {
            Err(format!("{astray} do not fly the way that they face"))
        }
        _ => Ok(()),
    }
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Tweens<Vec2>,
    bullets: Vec<Handle>,
    events: Vec<Event<Vec2>>,
    sprites: Vec<Sprite>,
    frames: u32,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, mut pool) = (Spawns::new(), Tweens::new());
        let fire = |_| {
            let curve = spawns
                .next(|random| Tween::quadratic(random.point(), random.point(), random.point()));
            let handle = pool.spawn(curve.duration(FLIGHT)).unwrap();
            spawns.record(handle);
            handle
        };
        let bullets = (0..count).map(fire).collect();
        Self { spawns, pool, bullets, events: Vec::new(), sprites: sprite::blank(count), frames: 0 }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.frames += 1;
        self.pool.set_end_batch(&self.bullets, target(self.frames)).unwrap();
        self.pool.step(FRAME, &mut self.events).unwrap();
        sprite::draw(&self.pool, &mut self.sprites);
        0
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &self.sprites)
    }
}

struct Bullet {
    at: Vec2,
    facing: Vec2,
}

pub struct Plain<const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    bullets: Vec<Bullet>,
    sprites: Vec<Sprite>,
    frames: u32,
}

impl<const CHECKED: bool> Plain<CHECKED> {
    pub fn new(count: usize) -> Self {
        let mut spawns = Spawns::new();
        let fire = |index| {
            let bullet = spawns
                .next(|random| Bullet { at: random.point(), facing: random.point().normalize() });
            spawns.record(index);
            bullet
        };
        let bullets = (0..count).map(fire).collect();
        Self { spawns, bullets, sprites: sprite::blank(count), frames: 0 }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        self.frames += 1;
        let target = target(self.frames);
        for (bullet, sprite) in self.bullets.iter_mut().zip(&mut self.sprites) {
            let pull = (target - bullet.at).normalize_or_zero() * TURN;
            bullet.facing = (bullet.facing + pull).normalize();
            bullet.at += bullet.facing * SPEED * FRAME;
            *sprite = Sprite::new(bullet.at, bullet.facing);
        }
        black_box(&mut self.sprites);
        0
    }
}

impl<const CHECKED: bool> Pictured for Plain<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        plain_picture(&self.spawns, &self.sprites)
    }
}
