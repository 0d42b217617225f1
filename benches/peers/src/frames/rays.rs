//! Straight bullets. Each that leaves the arena or hits the player is fired again.

use std::hint::black_box;

use tweenswarm::{Event, Handle, Tween, Tweens, Vec2};

use super::check::{Agreement, Pictured, Shown, plain_picture, pool_picture};
use super::spawns::{Random, Spawns};
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "rays",
    summary: "The same bullets as tweens",
    course: Course::Steady { warm_up: 600 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

/// The longest flight is 213 frames, so every bullet is replaced at least once. In each of those
/// frames the plain loop rounds a coordinate by up to 3e-5, which makes 0.007.
pub const AGREEMENT: Agreement = Agreement { frames: 240, position: 0.01, facing: 1e-5 };

pub const EDGE: f32 = 1000.0;
pub const PLAYER: Vec2 = Vec2::new(300.0, -600.0);
pub const PLAYER_RADIUS: f32 = 8.0;

#[inline]
pub fn random_velocity(random: &mut Random) -> Vec2 {
    random.point().normalize_or(Vec2::X) * (400.0 + 600.0 * random.unit())
}

/// Whether some frame finds the bullet so near the arena's edge or the player's that the sides
/// could put it on different sides of that edge.
pub fn grazes(velocity: &Vec2) -> bool {
    let (stride, margin) = (velocity * FRAME, 2.0 * AGREEMENT.position);
    let outwards = stride.abs().max_element();
    let nearest_frame = (PLAYER.dot(stride) / stride.length_squared()).round();
    let grazes_player = |offset: f32| {
        ((stride * (nearest_frame + offset)).distance(PLAYER) - PLAYER_RADIUS).abs() < margin
    };
    // A stride is over 6, so only the nearest frame and its neighbours can touch the player.
    ((EDGE / outwards).round() * outwards - EDGE).abs() < margin
        || [-1.0, 0.0, 1.0].into_iter().any(grazes_player)
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Tweens<Vec2>,
    events: Vec<Event<Vec2>>,
    found: Vec<Handle>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (spawns, pool, sprites) = (Spawns::new(), Tweens::new(), sprite::blank(count));
        let mut ours = Self { spawns, pool, events: Vec::new(), found: Vec::new(), sprites };
        ours.fire(count);
        ours
    }

    fn fire(&mut self, count: usize) {
        for _ in 0..count {
            let velocity = self.spawns.next_unless(random_velocity, grazes);
            self.spawns.record(self.pool.spawn(Tween::ray(Vec2::ZERO, velocity)).unwrap());
        }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        self.pool.find_outside([-EDGE; 2], [EDGE; 2], &mut self.found).unwrap();
        let mut ended = self.pool.remove_batch(&self.found);
        self.pool.find_within(PLAYER, PLAYER_RADIUS, &mut self.found).unwrap();
        ended += self.pool.remove_batch(&self.found);
        self.fire(ended);
        sprite::draw(&self.pool, &mut self.sprites);
        ended
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &self.sprites)
    }
}

struct Bullet {
    at: Vec2,
    velocity: Vec2,
    facing: Vec2,
}

pub struct Plain<const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    bullets: Vec<Bullet>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Plain<CHECKED> {
    pub fn new(count: usize) -> Self {
        let mut spawns = Spawns::new();
        let bullets = (0..count).map(|index| Self::fire(&mut spawns, index)).collect();
        Self { spawns, bullets, sprites: sprite::blank(count) }
    }

    #[inline]
    fn fire(spawns: &mut Spawns<usize, CHECKED>, index: usize) -> Bullet {
        let velocity = spawns.next_unless(random_velocity, grazes);
        spawns.record(index);
        Bullet { at: Vec2::ZERO, velocity, facing: velocity.normalize() }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        let mut ended = 0;
        for (index, (bullet, sprite)) in self.bullets.iter_mut().zip(&mut self.sprites).enumerate()
        {
            bullet.at += bullet.velocity * FRAME;
            if bullet.at.x.abs() > EDGE
                || bullet.at.y.abs() > EDGE
                || bullet.at.distance_squared(PLAYER) <= PLAYER_RADIUS * PLAYER_RADIUS
            {
                *bullet = Self::fire(&mut self.spawns, index);
                ended += 1;
            }
            *sprite = Sprite::new(bullet.at, bullet.facing);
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
