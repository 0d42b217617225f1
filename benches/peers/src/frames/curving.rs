//! Shots that accelerate and turn, drawn with an angle, a size and a colour. Each that ends is fired again.
//!
//! There are two plain loops. One takes a sine and a cosine in each frame, and so works with any step, as the
//! pool does. The other knows that every step is the same, and multiplies by a rotation that it keeps.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use tweenswarm::{Buffer, Event, Handle, Shot, Shots, Vec2};

use super::check::{Agreement, Pictured, Shown};
use super::spawns::{Random, Spawns};
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = workload::<false>("curving", "Bullets that accelerate and turn");
pub const FIXED_STEP: Workload =
    workload::<true>("curving_fixed", "The same, where the loop's step is fixed");

const fn workload<const FIXED: bool>(name: &'static str, summary: &'static str) -> Workload {
    Workload {
        name,
        summary,
        course: Course::Steady { warm_up: 300 },
        sides: |count| {
            [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false, FIXED>::new(count))]
        },
        check: |count| {
            AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true, FIXED>::new(count))
        },
    }
}

/// Every bullet is replaced at least once. The plain loops move along chords, which over the longest flight
/// are 0.03 longer than their arcs, and they add up rounding for 150 frames.
const AGREEMENT: Agreement = Agreement { frames: 160, position: 0.06, facing: 1e-4 };

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Look {
    size: f32,
    colour: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    at: [f32; 2],
    angle: f32,
    look: Look,
}

impl Instance {
    fn shown(&self, number: usize) -> Shown {
        // The look goes where it is compared too.
        let look = self.look.size + self.look.colour as f32;
        Shown { number, at: Vec2::from(self.at).extend(look), facing: Vec2::from_angle(self.angle) }
    }
}

struct Bullet {
    at: Vec2,
    angle: f32,
    speed: f32,
    acceleration: f32,
    turn: f32,
    life: f32,
    look: Look,
}

#[inline]
fn random_bullet<const CHECKED: bool>(random: &mut Random) -> Bullet {
    let look = random.unit();
    Bullet {
        at: random.point(),
        angle: 6.0 * random.unit() - 3.0,
        speed: 100.0 + 200.0 * random.unit(),
        acceleration: 100.0 * random.unit(),
        turn: 2.0 * random.unit() - 1.0,
        life: random.life::<CHECKED>(),
        look: Look { size: 4.0 + 4.0 * look, colour: (look * 255.0) as u32 },
    }
}

struct Ours<const CHECKED: bool> {
    spawns: Spawns<Handle, CHECKED>,
    pool: Shots<Vec2, Look>,
    events: Vec<Event<Vec2, Look>>,
    instances: Vec<Instance>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (pool, instances) = (Shots::with_payload(), vec![Instance::default(); count]);
        let mut ours = Self { spawns: Spawns::new(), pool, events: Vec::new(), instances };
        ours.fire(count);
        ours
    }

    fn fire(&mut self, count: usize) {
        for _ in 0..count {
            let Bullet { at, angle, speed, acceleration, turn, life, look } =
                self.spawns.next(random_bullet::<CHECKED>);
            let shot =
                Shot::new().from(at).angle(angle).speed(speed).accelerate(acceleration).turn(turn);
            self.spawns.record(self.pool.spawn_with(shot.lasting(life), look).unwrap());
        }
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        self.fire(self.events.len());
        let sample = self.pool.sample().instances(&mut self.instances, size_of::<Instance>());
        sample
            .values(Buffer::field(0))
            .angles(Buffer::field(8))
            .payloads(Buffer::field(12))
            .write()
            .unwrap();
        black_box(&mut self.instances);
        self.events.len()
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        let mut handles = Vec::<Handle>::new();
        self.pool.sample().handles(&mut handles).write().unwrap();
        let pairs = handles.into_iter().zip(&self.instances);
        pairs.map(|(handle, instance)| instance.shown(self.spawns.number(handle))).collect()
    }
}

struct Plain<const CHECKED: bool, const FIXED: bool> {
    spawns: Spawns<usize, CHECKED>,
    bullets: Vec<Bullet>,
    /// With a fixed step: each bullet's heading half-way through its next frame, and its turn in a frame.
    rotations: Vec<[Vec2; 2]>,
    instances: Vec<Instance>,
}

impl<const CHECKED: bool, const FIXED: bool> Plain<CHECKED, FIXED> {
    fn new(count: usize) -> Self {
        let mut spawns = Spawns::new();
        let (bullets, rotations) = (0..count).map(|index| Self::fire(&mut spawns, index)).unzip();
        Self { spawns, bullets, rotations, instances: vec![Instance::default(); count] }
    }

    #[inline]
    fn fire(spawns: &mut Spawns<usize, CHECKED>, index: usize) -> (Bullet, [Vec2; 2]) {
        let bullet = spawns.next(random_bullet::<CHECKED>);
        spawns.record(index);
        let angles = [bullet.angle + bullet.turn * (FRAME / 2.0), bullet.turn * FRAME];
        (bullet, if FIXED { angles.map(Vec2::from_angle) } else { [Vec2::ZERO; 2] })
    }
}

impl<const CHECKED: bool, const FIXED: bool> Side for Plain<CHECKED, FIXED> {
    fn frame(&mut self) -> usize {
        let mut ended = 0;
        let rows = self.bullets.iter_mut().zip(&mut self.rotations).zip(&mut self.instances);
        for (index, ((bullet, rotations), instance)) in rows.enumerate() {
            let heading = if FIXED {
                let [heading, turn] = *rotations;
                rotations[0] = turn.rotate(heading);
                heading
            } else {
                Vec2::from_angle(bullet.angle + bullet.turn * (FRAME / 2.0))
            };
            bullet.at += heading * ((bullet.speed + bullet.acceleration * (FRAME / 2.0)) * FRAME);
            bullet.speed += bullet.acceleration * FRAME;
            bullet.angle += bullet.turn * FRAME;
            bullet.life -= FRAME;
            if bullet.life <= 0.0 {
                let (new, its_rotations) = Self::fire(&mut self.spawns, index);
                *bullet = new;
                if FIXED {
                    *rotations = its_rotations;
                }
                ended += 1;
            }
            *instance = Instance { at: bullet.at.into(), angle: bullet.angle, look: bullet.look };
        }
        black_box(&mut self.instances);
        ended
    }
}

impl<const CHECKED: bool, const FIXED: bool> Pictured for Plain<CHECKED, FIXED> {
    fn picture(&self) -> Vec<Shown> {
        let pairs = self.instances.iter().enumerate();
        pairs.map(|(index, instance)| instance.shown(self.spawns.number(index))).collect()
    }
}
