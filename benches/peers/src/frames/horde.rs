//! A horde that chases the player, as the targets of one bullet for every 40 enemies. Bullets only report.

use std::hint::black_box;

use tweenswarm::{Event, Hit, Hitbox, Shot, Shots, Target, Vec2};

use super::grid::first_touch;
use super::spawns::Random;
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "horde",
    summary: "",
    course: Course::Scripted { frames: 120 },
    sides: |count| [Box::new(Ours::new(count)), Box::new(Plain::new(count))],
    check,
};

const ENEMY_RADIUS: f32 = 10.0;
const ENEMY_SPEED: f32 = 60.0;
const BULLET_RADIUS: f32 = 4.0;

/// The field is a square about the origin, and grows so that the horde is always as dense.
fn half_width(count: usize) -> f32 {
    35.0 * (count as f32).sqrt()
}

/// Outside the field, so that no enemy gets there.
fn player(count: usize) -> Vec2 {
    Vec2::new(half_width(count) + 200.0, 0.0)
}

fn enemies(count: usize) -> impl Iterator<Item = Vec2> {
    let mut random = Random::new(0);
    (0..count).map(move |_| random.point() / 1000.0 * half_width(count))
}

/// Each one's place and velocity.
fn bullets(count: usize) -> impl Iterator<Item = [Vec2; 2]> {
    let mut random = Random::new(1);
    (0..count / 40)
        .map(move |_| [random.point() / 1000.0 * half_width(count), random.point() * 0.3])
}

/// Rounding can decide whether a bullet touches an enemy, so the sides' hits may differ by a few.
fn check(count: usize) -> Result<(), String> {
    let (mut ours, mut plain) = (Ours::new(count), Plain::new(count));
    for frame in 1..=9 {
        let (we, it) = (ours.frame(), plain.frame());
        if we.abs_diff(it) > 1 + it / 100 {
            return Err(format!(
                "in frame {frame}, the pool has {we} hits and the plain loop {it}"
            ));
        }
    }
    let mut tags = Vec::<u64>::new();
    ours.enemies.sample().tags(&mut tags).write().unwrap();
    let tolerance = 1e-5 * half_width(count);
    let agrees = |(&tag, at): (&u64, &Vec2)| at.abs_diff_eq(plain.places[tag as usize], tolerance);
    if tags.len() == count && tags.iter().zip(&ours.places).all(agrees) {
        Ok(())
    } else {
        Err("the enemies are drawn in other places".into())
    }
}

#[derive(Default)]
struct Ours {
    enemies: Shots<Vec2>,
    bullets: Shots<Vec2>,
    targets: Vec<Target<Vec2>>,
    events: Vec<Event<Vec2>>,
    hits: Vec<Hit<Vec2>>,
    places: Vec<Vec2>,
}

impl Ours {
    fn new(count: usize) -> Self {
        let mut ours = Self::default();
        ours.enemies.set_default_hitbox(Hitbox::new(ENEMY_RADIUS)).unwrap();
        ours.bullets.set_default_hitbox(Hitbox::new(BULLET_RADIUS).only_report()).unwrap();
        let player = ours.enemies.add_anchor(player(count)).unwrap();
        for (tag, at) in (0..).zip(enemies(count)) {
            let chase = Shot::new().speed(ENEMY_SPEED).homing(player, f32::INFINITY);
            ours.enemies.spawn(chase.from(at).tag(tag)).unwrap();
        }
        for [at, velocity] in bullets(count) {
            ours.bullets.spawn(Shot::new().from(at).velocity(velocity)).unwrap();
        }
        ours
    }
}

impl Side for Ours {
    fn frame(&mut self) -> usize {
        self.enemies.step(FRAME, &mut self.events).unwrap();
        self.enemies.write_targets(&mut self.targets).unwrap();
        self.bullets.step_against(FRAME, &self.targets, &mut self.events, &mut self.hits).unwrap();
        let rows = self.enemies.write_values(&mut self.places).unwrap();
        self.bullets.sample().after(rows).values(&mut self.places).write().unwrap();
        black_box(&mut self.places);
        self.hits.len()
    }
}

struct Plain {
    player: Vec2,
    /// Each one's place, and how far it has just moved.
    enemies: Vec<[Vec2; 2]>,
    bullets: Vec<[Vec2; 2]>,
    /// For each cell of a square grid that wraps round, its first enemy. `next` has each enemy's successor.
    heads: Vec<u32>,
    next: Vec<u32>,
    bits: u32,
    places: Vec<Vec2>,
}

impl Plain {
    fn new(count: usize) -> Self {
        let bits = count.ilog2() / 2 + 1;
        Self {
            player: player(count),
            enemies: enemies(count).map(|at| [at, Vec2::ZERO]).collect(),
            bullets: bullets(count).collect(),
            heads: vec![0; 1 << (2 * bits)],
            next: vec![0; count],
            bits,
            places: Vec::new(),
        }
    }
}

impl Side for Plain {
    fn frame(&mut self) -> usize {
        let Self { player, enemies, bullets, heads, next, bits, places } = self;
        let line = |x: f32| (x / 64.0 + 4096.0) as u32;
        let mask = (1 << *bits) - 1;
        let cell = |column: u32, row: u32| ((row & mask) << *bits | column & mask) as usize;
        heads.fill(u32::MAX);
        for (index, ([at, moved], next)) in (0..).zip(enemies.iter_mut().zip(&mut *next)) {
            *moved = (*player - *at).normalize_or_zero() * (ENEMY_SPEED * FRAME);
            *at += *moved;
            *next = std::mem::replace(&mut heads[cell(line(at.x), line(at.y))], index);
        }
        let (mut hits, gap) = (0, ENEMY_RADIUS + BULLET_RADIUS);
        for [at, velocity] in &mut *bullets {
            let way = *velocity * FRAME;
            let reach = way.abs() + gap + ENEMY_SPEED * FRAME;
            for row in line(at.y - reach.y)..line(at.y + reach.y) + 1 {
                for column in line(at.x - reach.x)..line(at.x + reach.x) + 1 {
                    let mut index = heads[cell(column, row)] as usize;
                    while let Some(&[enemy, moved]) = enemies.get(index) {
                        let touch = first_touch(*at - (enemy - moved), way - moved, gap);
                        (hits, index) = (hits + usize::from(touch.is_some()), next[index] as usize);
                    }
                }
            }
            *at += way;
        }
        places.clear();
        places.extend(enemies.iter().map(|&[at, _]| at));
        places.extend(bullets.iter().map(|&[at, _]| at));
        black_box(places);
        hits
    }
}
