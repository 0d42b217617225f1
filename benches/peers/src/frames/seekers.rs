//! The game of [`homing`](super::homing), with shots that home on an anchor.
//!
//! Both sides fly at one speed and turn by at most one angle in a frame. The pool always turns by as much of
//! that as it needs, and the plain loop by less, so their pictures differ. Each is checked alone.

use tweenswarm::{Anchor, Event, Handle, Shot, Shots, Vec2};

use super::check::{Pictured, Shown, pool_picture};
use super::homing::{Plain, SPEED, TURN, check_pursuit, target};
use super::spawns::Spawns;
use super::sprite::{self, Sprite};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "seekers",
    summary: "Bullets that home on a moving target",
    course: Course::Steady { warm_up: 3 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| {
        check_pursuit(Ours::<true>::new, count).map_err(|error| format!("in the pool, {error}"))?;
        check_pursuit(Plain::<true>::new, count)
            .map_err(|error| format!("in the plain loop, {error}"))
    },
};

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Shots<Vec2>,
    target: Anchor,
    events: Vec<Event<Vec2>>,
    sprites: Vec<Sprite>,
    frames: u32,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut spawns, mut pool) = (Spawns::new(), Shots::new());
        let target = pool.add_anchor(target(0)).unwrap();
        for _ in 0..count {
            let shot =
                spawns.next(|random| Shot::new().from(random.point()).heading(random.point()));
            spawns.record(pool.spawn(shot.speed(SPEED).homing(target, TURN / FRAME)).unwrap());
        }
        Self { spawns, pool, target, events: Vec::new(), sprites: sprite::blank(count), frames: 0 }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.frames += 1;
        self.pool.move_anchor(self.target, target(self.frames)).unwrap();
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
