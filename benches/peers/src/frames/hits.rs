//! Which bullets touch which of 200 enemies: a step against them, beside a uniform grid.
//!
//! Neither side draws, so a picture here is where the bullets are.

use tweenswarm::{Event, Handle, Hit, Hitbox, Target, Tween, Tweens, Vec2};

use super::check::{Agreement, Pictured, Shown, plain_picture, pool_picture};
use super::spawns::{Random, Spawns};
use super::sprite;
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "hits",
    summary: "Bullets against 200 enemies",
    course: Course::Steady { warm_up: 3 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

/// The plain loop rounds a coordinate by up to 3e-5 in each frame, and the pool by 2e-4 in all.
const AGREEMENT: Agreement = Agreement { frames: 9, position: 1e-3, facing: 0.0 };

const ENEMY_RADIUS: f32 = 8.0;
/// In seconds.
const FLIGHT: f32 = 600.0;
/// The grid has this many cells on each axis.
const CELLS: usize = 64;
const CELL_WIDTH: f32 = 32.0;

fn enemies() -> Vec<Vec2> {
    let mut random = Random::with_state(7);
    (0..200).map(|_| random.point()).collect()
}

fn random_line(random: &mut Random) -> [Vec2; 2] {
    [random.point(), random.point()]
}

/// Whether a checked frame finds the bullet so near an enemy's edge that the sides could disagree: the pool
/// tests its whole way through the frame, and the plain loop only where that ends.
fn grazes(&[from, to]: &[Vec2; 2], enemies: &[Vec2]) -> bool {
    let stride = (to - from) * (FRAME / FLIGHT);
    let reach = 2.0 * ENEMY_RADIUS + stride.length() * AGREEMENT.frames as f32;
    let mut near = enemies.iter().filter(|enemy| enemy.distance_squared(from) < reach * reach);
    near.any(|enemy| {
        (1..=AGREEMENT.frames).any(|frame| {
            let distance = enemy.distance(from + stride * frame as f32);
            (distance - ENEMY_RADIUS).abs() < 2.0 * AGREEMENT.position + stride.length()
        })
    })
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    enemies: Vec<Vec2>,
    pool: Tweens<Vec2>,
    events: Vec<Event<Vec2>>,
    targets: Vec<Target<Vec2>>,
    hits: Vec<Hit<Vec2>>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, mut pool, enemies) = (Spawns::new(), Tweens::new(), enemies());
        for _ in 0..count {
            let [from, to] = spawns.next_unless(random_line, |line| grazes(line, &enemies));
            spawns.record(pool.spawn(Tween::line(from, to).duration(FLIGHT)).unwrap());
        }
        pool.set_default_hitbox(Hitbox::new(0.0).only_report()).unwrap();
        Self { spawns, enemies, pool, events: Vec::new(), targets: Vec::new(), hits: Vec::new() }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        let target = |(id, &enemy)| Target::circle(id, enemy, ENEMY_RADIUS);
        self.targets.clear();
        self.targets.extend((0..).zip(&self.enemies).map(target));
        self.pool.step_against(FRAME, &self.targets, &mut self.events, &mut self.hits).unwrap();
        self.hits.len()
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &sprite::of_pool(&self.pool))
    }
}

struct Bullet {
    at: Vec2,
    velocity: Vec2,
}

struct Plain<const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    enemies: Vec<Vec2>,
    /// The enemies that reach into each cell. It is filled in every frame, as if they moved.
    grid: Vec<Vec<u16>>,
    bullets: Vec<Bullet>,
}

/// The column or row of the grid for a coordinate.
#[inline]
fn cell(coordinate: f32) -> usize {
    let half_width = CELL_WIDTH * CELLS as f32 / 2.0;
    (((coordinate + half_width) / CELL_WIDTH) as usize).min(CELLS - 1)
}

impl<const CHECKED: bool> Plain<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, enemies) = (Spawns::new(), enemies());
        let fire = |index| {
            let [from, to] = spawns.next_unless(random_line, |line| grazes(line, &enemies));
            spawns.record(index);
            Bullet { at: from, velocity: (to - from) / FLIGHT }
        };
        let bullets = (0..count).map(fire).collect();
        Self { spawns, enemies, grid: vec![Vec::new(); CELLS * CELLS], bullets }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        let (enemies, grid) = (self.enemies.as_slice(), self.grid.as_mut_slice());
        grid.iter_mut().for_each(Vec::clear);
        for (index, enemy) in enemies.iter().enumerate() {
            for row in cell(enemy.y - ENEMY_RADIUS)..=cell(enemy.y + ENEMY_RADIUS) {
                for column in cell(enemy.x - ENEMY_RADIUS)..=cell(enemy.x + ENEMY_RADIUS) {
                    grid[row * CELLS + column].push(index as u16);
                }
            }
        }
        let mut hits = 0;
        for bullet in &mut self.bullets {
            bullet.at += bullet.velocity * FRAME;
            let touches = |&&enemy: &&u16| {
                enemies[enemy as usize].distance_squared(bullet.at) <= ENEMY_RADIUS * ENEMY_RADIUS
            };
            hits +=
                grid[cell(bullet.at.y) * CELLS + cell(bullet.at.x)].iter().filter(touches).count();
        }
        hits
    }
}

impl<const CHECKED: bool> Pictured for Plain<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        plain_picture(&self.spawns, &sprite::at_places(self.bullets.iter().map(|bullet| bullet.at)))
    }
}
