//! Bullets with radii of their own, swept against moving circles. Each that hits or expires is fired again.
//!
//! Neither side draws, so a picture here is where the bullets are.

mod search;

use std::hint::black_box;

use parry2d::partitioning::Bvh;
use search::{Packed, Search};
use tweenswarm::{Event, Handle, Hit, Hitbox, Shot, Shots, Target, Vec2};

use super::check::{Agreement, Pictured, Shown, plain_picture, pool_picture};
use super::grid::{Grid, first_touch};
use super::spawns::{Random, Spawns};
use super::sprite;
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    summary: "Bullets swept against 300 moving circles",
    ..workload::<Grid, 300, false>("sweep")
};

/// Other numbers of enemies, evenly spread or in clusters, and other ways of searching them.
pub const VARIANTS: [Workload; 9] = [
    workload::<Grid, 1, false>("sweep_1"),
    workload::<Grid, 16, false>("sweep_16"),
    workload::<Grid, 2000, false>("sweep_2000"),
    workload::<Grid, 1, true>("cluster_1"),
    workload::<Grid, 16, true>("cluster_16"),
    workload::<Grid, 300, true>("cluster_300"),
    workload::<Grid, 2000, true>("cluster_2000"),
    workload::<Bvh, 300, false>("sweep_parry"),
    workload::<Packed, 300, false>("sweep_aabb2d"),
];

const fn workload<S: Search, const ENEMIES: usize, const CLUSTERED: bool>(
    name: &'static str,
) -> Workload {
    Workload {
        name,
        summary: "",
        course: Course::Steady { warm_up: 200 },
        sides: |count| {
            let world = || World::new(ENEMIES, CLUSTERED);
            [
                Box::new(Ours::<false>::new(count, world())),
                Box::new(Plain::<S, false>::new(count, world())),
            ]
        },
        check: |count| {
            let world = || World::new(ENEMIES, CLUSTERED);
            AGREEMENT.check(
                count,
                Ours::<true>::new(count, world()),
                Plain::<S, true>::new(count, world()),
            )
        },
    }
}

/// The plain loop rounds a coordinate by up to 6e-5 in each frame, and the pool by 2e-4 in all.
const AGREEMENT: Agreement = Agreement { frames: 9, position: 1e-3, facing: 0.0 };

const MOST_RADIUS: f32 = 4.0;
const MOST_SPEED: f32 = 500.0;
/// The enemies turn back after this many frames.
const PATROL: usize = 30;

#[derive(Clone, Copy)]
struct Enemy {
    at: Vec2,
    /// In the latest frame.
    moved: Vec2,
    radius: f32,
}

struct World {
    enemies: Vec<Enemy>,
    is_clustered: bool,
    frames: usize,
}

/// Anywhere in the arena, or within 100 on each axis of one of four points.
#[inline]
fn random_place(random: &mut Random, is_clustered: bool) -> Vec2 {
    let point = random.point();
    if is_clustered { point.signum() * 450.0 + point / 5.0 } else { point }
}

impl World {
    /// If the enemies are clustered, the bullets start in the same clusters.
    fn new(count: usize, is_clustered: bool) -> Self {
        let mut random = Random::new(1);
        let mut enemy = |_| Enemy {
            at: random_place(&mut random, is_clustered),
            moved: random.point() * 0.12 * FRAME,
            radius: 4.0 + 8.0 * random.unit(),
        };
        Self { enemies: (0..count).map(&mut enemy).collect(), is_clustered, frames: 0 }
    }

    fn next_frame(&mut self) {
        self.frames += 1;
        let sign = if self.frames.is_multiple_of(PATROL) { -1.0 } else { 1.0 };
        for enemy in &mut self.enemies {
            enemy.moved *= sign;
            enemy.at += enemy.moved;
        }
    }

    #[inline]
    fn fire<Place: Eq + std::hash::Hash, const CHECKED: bool>(
        &self,
        spawns: &mut Spawns<Place, CHECKED>,
    ) -> Bullet {
        let random_bullet = |random: &mut Random| Bullet {
            at: random_place(random, self.is_clustered),
            velocity: random.point() * (MOST_SPEED / 1415.0),
            life: random.life::<CHECKED>(),
            radius: 1.0 + (MOST_RADIUS - 1.0) * random.unit(),
        };
        spawns.next_unless(random_bullet, |bullet| self.is_borderline(bullet))
    }

    /// Whether rounding could decide if the bullet touches an enemy in one of the checked frames.
    fn is_borderline(&self, bullet: &Bullet) -> bool {
        let reach = 20.0 + 12.0 * AGREEMENT.frames as f32;
        let mut near = self.enemies.iter().filter(|it| it.at.abs_diff_eq(bullet.at, reach));
        near.any(|enemy| {
            let way = bullet.velocity * FRAME - enemy.moved;
            (0..AGREEMENT.frames).any(|frame| {
                let gap = bullet.at - enemy.at + way * frame as f32;
                let share = (-gap.dot(way) / way.length_squared()).clamp(0.0, 1.0);
                let room = (gap + way * share).length() - enemy.radius - bullet.radius;
                room.abs() < 2.0 * AGREEMENT.position
            })
        })
    }
}

struct Bullet {
    at: Vec2,
    velocity: Vec2,
    life: f32,
    radius: f32,
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    world: World,
    pool: Shots<Vec2>,
    targets: Vec<Target<Vec2>>,
    events: Vec<Event<Vec2>>,
    hits: Vec<Hit<Vec2>>,
    /// How often each enemy has been hit.
    damage: Vec<u32>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize, world: World) -> Self {
        let (spawns, pool, damage) = (Spawns::new(), Shots::new(), vec![0; world.enemies.len()]);
        let (targets, events, hits) = Default::default();
        let mut ours = Self { spawns, world, pool, targets, events, hits, damage };
        ours.fire(count);
        ours
    }

    fn fire(&mut self, count: usize) {
        for _ in 0..count {
            let Bullet { at, velocity, life, radius } = self.world.fire(&mut self.spawns);
            let shot = Shot::new().from(at).velocity(velocity).hitbox(Hitbox::new(radius));
            self.spawns.record(self.pool.spawn(shot.lasting(life)).unwrap());
        }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.world.next_frame();
        let target =
            |(id, it): (_, &Enemy)| Target::circle(id, it.at, it.radius).moved_by(it.moved);
        self.targets.clear();
        self.targets.extend((0..).zip(&self.world.enemies).map(target));
        self.pool.step_against(FRAME, &self.targets, &mut self.events, &mut self.hits).unwrap();
        self.hits.iter().for_each(|hit| self.damage[hit.target() as usize] += 1);
        black_box(&mut self.damage);
        self.fire(self.events.len());
        self.events.len()
    }
}

impl Pictured for Ours<true> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &sprite::of_pool(&self.pool))
    }
}

struct Plain<S, const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    world: World,
    search: S,
    bullets: Vec<Bullet>,
    damage: Vec<u32>,
}

impl<S: Search, const CHECKED: bool> Plain<S, CHECKED> {
    fn new(count: usize, world: World) -> Self {
        let (mut spawns, damage) = (Spawns::new(), vec![0; world.enemies.len()]);
        let fire = |index| {
            spawns.record(index);
            world.fire(&mut spawns)
        };
        let bullets = (0..count).map(fire).collect();
        Self { spawns, world, search: S::new(), bullets, damage }
    }
}

impl<S: Search, const CHECKED: bool> Side for Plain<S, CHECKED> {
    fn frame(&mut self) -> usize {
        self.world.next_frame();
        let (enemies, mut ended) = (self.world.enemies.as_slice(), 0);
        self.search.fill(enemies);
        for (index, bullet) in self.bullets.iter_mut().enumerate() {
            let (way, mut first) = (bullet.velocity * FRAME, (f32::INFINITY, None));
            self.search.near(bullet.at, way, bullet.radius, |enemy| {
                let Enemy { at, moved, radius } = enemies[enemy];
                if let Some(share) =
                    first_touch(bullet.at - (at - moved), way - moved, radius + bullet.radius)
                    && share < first.0
                {
                    first = (share, Some(enemy));
                }
            });
            bullet.at += way;
            bullet.life -= FRAME;
            if let Some(enemy) = first.1 {
                self.damage[enemy] += 1;
            }
            if first.1.is_some() || bullet.life <= 0.0 {
                *bullet = self.world.fire(&mut self.spawns);
                self.spawns.record(index);
                ended += 1;
            }
        }
        black_box(&mut self.damage);
        ended
    }
}

impl<S: Search> Pictured for Plain<S, true> {
    fn picture(&self) -> Vec<Shown> {
        plain_picture(&self.spawns, &sprite::at_places(self.bullets.iter().map(|bullet| bullet.at)))
    }
}
