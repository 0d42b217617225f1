//! Creeps that loop on one route, a third of them slowed, beside an evenly spaced table.

use std::hint::black_box;

use tweenswarm::{Event, Follower, Followers, Handle, Path, Repeat, Vec2};

use super::check::{Agreement, Pictured, Shown, plain_picture, pool_picture};
use super::spawns::{Random, Spawns};
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "creeps",
    summary: "Followers looping on a path",
    course: Course::Steady { warm_up: 5 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

/// About one creep in twenty begins a new lap. The plain loop's distance gathers 120 roundings of
/// up to 6e-5, which makes 0.007. Its table cuts corners by half the curvature, which is under 0.02.
/// A facing is furthest off where the curvature jumps, at the spline's points: by half the jump.
const AGREEMENT: Agreement = Agreement { frames: 120, position: 0.02, facing: 0.01 };

/// The distance from one entry of the table to the next.
const SPACING: f32 = 2.0;
/// The rate of every third creep.
const SLOWED: f32 = 0.5;

pub fn route() -> Path<Vec2> {
    let points = [[100.0, -40.0], [550.0, 250.0], [200.0, 650.0], [500.0, 1000.0], [375.0, 1300.0]];
    Path::catmull_rom(&points).build().unwrap()
}

struct Start {
    distance: f32,
    speed: f32,
    is_slowed: bool,
}

impl Start {
    fn random(random: &mut Random, index: usize, length: f32) -> Self {
        let (distance, speed) = (random.unit() * length * 0.99, 30.0 + 90.0 * random.unit());
        Self { distance, speed, is_slowed: index.is_multiple_of(3) }
    }

    fn true_speed(&self) -> f32 {
        self.speed * if self.is_slowed { SLOWED } else { 1.0 }
    }

    /// Whether a pictured frame finds it at the end of a lap. There the sides may be on different
    /// laps, and the table's last interval, which overhangs the route, is off by up to 0.5.
    fn is_pictured_at_end(&self, length: f32) -> bool {
        AGREEMENT.pictured_frames().into_iter().any(|frame| {
            let past_end = self.distance + self.true_speed() * FRAME * frame as f32 - length;
            (-SPACING..AGREEMENT.position).contains(&past_end)
        })
    }
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Followers<Vec2>,
    events: Vec<Event<Vec2>>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, mut pool, path) = (Spawns::new(), Followers::new(), route());
        let length = path.length();
        for index in 0..count {
            let start = spawns.next_unless(
                |random| Start::random(random, index, length),
                |start| start.is_pictured_at_end(length),
            );
            let creep = Follower::new(&path).start_at(start.distance).speed(start.speed);
            let handle = pool.spawn(creep.endless(Repeat::Restart)).unwrap();
            if start.is_slowed {
                pool.set_rate(handle, SLOWED).unwrap();
            }
            spawns.record(handle);
        }
        Self { spawns, pool, events: Vec::new(), sprites: sprite::blank(count) }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        sprite::draw(&self.pool, &mut self.sprites);
        self.events.len()
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        pool_picture(&self.pool, &self.spawns, &self.sprites)
    }
}

struct Creep {
    distance: f32,
    speed: f32,
}

struct Entry {
    at: Vec2,
    facing: Vec2,
}

/// The route, with an entry every [`SPACING`].
pub struct Table {
    entries: Vec<Entry>,
    length: f32,
}

impl Table {
    pub fn new() -> Self {
        let path = route();
        let entries = (0..=(path.length() / SPACING) as usize + 1)
            .map(|index| index as f32 * SPACING)
            .map(|distance| Entry { at: path.position(distance), facing: path.direction(distance) })
            .collect();
        Self { entries, length: path.length() }
    }

    /// Moves a creep on by a frame.
    #[inline(always)]
    pub fn advance(&self, distance: &mut f32, speed: f32) -> Sprite {
        *distance += speed * FRAME;
        if *distance >= self.length {
            *distance -= self.length;
        }
        // Floats convert to and from `u32` faster than `usize`.
        let place = *distance / SPACING;
        let (index, t) = (place as u32 as usize, place - place as u32 as f32);
        let (behind, ahead) = (&self.entries[index], &self.entries[index + 1]);
        Sprite::new(behind.at.lerp(ahead.at, t), behind.facing.lerp(ahead.facing, t))
    }
}

struct Plain<const CHECKED: bool> {
    spawns: Spawns<usize, CHECKED>,
    table: Table,
    creeps: Vec<Creep>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Plain<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, table) = (Spawns::new(), Table::new());
        let length = table.length;
        let creep = |index| {
            let start = spawns.next_unless(
                |random| Start::random(random, index, length),
                |start| start.is_pictured_at_end(length),
            );
            spawns.record(index);
            Creep { distance: start.distance, speed: start.true_speed() }
        };
        let creeps = (0..count).map(creep).collect();
        Self { spawns, table, creeps, sprites: sprite::blank(count) }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        let table = &self.table;
        for (creep, sprite) in self.creeps.iter_mut().zip(&mut self.sprites) {
            *sprite = table.advance(&mut creep.distance, creep.speed);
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
