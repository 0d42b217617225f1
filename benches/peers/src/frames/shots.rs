//! The game of [`rays`](super::rays), with shots in a pool that has bounds.

use tweenswarm::{Event, Handle, Shot, Shots, Vec2};

use super::check::{Pictured, Shown, pool_picture};
use super::rays::{AGREEMENT, EDGE, PLAYER, PLAYER_RADIUS, Plain, grazes, random_velocity};
use super::spawns::Spawns;
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "shots",
    summary: "Straight bullets, culled and hit",
    course: Course::Steady { warm_up: 600 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Shots<Vec2>,
    events: Vec<Event<Vec2>>,
    hits: Vec<Handle>,
    sprites: Vec<Sprite>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (spawns, mut pool, sprites) = (Spawns::new(), Shots::new(), sprite::blank(count));
        pool.set_bounds([-EDGE; 2], [EDGE; 2]).unwrap();
        let mut ours = Self { spawns, pool, events: Vec::new(), hits: Vec::new(), sprites };
        ours.fire(count);
        ours
    }

    fn fire(&mut self, count: usize) {
        for _ in 0..count {
            let velocity = self.spawns.next_unless(random_velocity, grazes);
            self.spawns.record(self.pool.spawn(Shot::new().velocity(velocity)).unwrap());
        }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        self.pool.find_within(PLAYER, PLAYER_RADIUS, &mut self.hits).unwrap();
        let ended = self.events.len() + self.pool.remove_batch(&self.hits);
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
