//! tweenswarm, as its README shows it.

use std::hint::black_box;

use tweenswarm::{Ease, Event, Follower, Followers, Tween, Tweens, Vec2, Vec3};

use crate::inputs::{FLIGHT, Flight, Walker, next_shot, route};
use crate::side::{Boxed, Row, Side, row};

pub fn eases() -> Vec<Ease> {
    let families =
        ["Quad", "Cubic", "Quart", "Quint", "Sine", "Expo", "Circ", "Back", "Elastic", "Bounce"];
    let names = families
        .iter()
        .flat_map(|family| ["In", "Out", "InOut"].map(|mode| format!("ease{mode}{family}")));
    std::iter::once(Ease::LINEAR).chain(names.map(|name| name.parse().unwrap())).collect()
}

pub type Shape = fn([Vec3; 4]) -> Tween<Vec3>;

pub const LINE: Shape = |[a, _, _, d]| Tween::line(a, d);
pub const QUADRATIC: Shape = |[a, b, _, d]| Tween::quadratic(a, b, d);
pub const CUBIC: Shape = |[a, b, c, d]| Tween::cubic(a, b, c, d);

pub fn tweens(flights: &[Flight], shape: Shape) -> impl Iterator<Item = Tween<Vec3>> {
    let eases = eases();
    (0..).zip(flights).map(move |(tag, flight)| {
        shape(flight.points)
            .duration(flight.duration)
            .delay(-flight.elapsed)
            .ease(eases[flight.ease].clone())
            .tag(tag)
    })
}

/// Whatever finishes is fired again.
pub struct Swarm {
    pub pool: Tweens<Vec3>,
    events: Vec<Event<Vec3>>,
    out: Vec<Vec3>,
}

impl Swarm {
    pub fn new(tweens: impl Iterator<Item = Tween<Vec3>>) -> Self {
        let mut pool = Tweens::new();
        pool.spawn_batch(tweens, &mut Vec::new()).unwrap();
        Self { out: vec![Vec3::ONE; pool.len()], pool, events: Vec::new() }
    }

    /// The part of a frame that is on one thread.
    pub fn simulate(&mut self, dt: f32) {
        self.pool.step(dt, &mut self.events).unwrap();
        for event in &self.events {
            let [from, bend, to] = next_shot(event.value());
            let shot = Tween::quadratic(from, bend, to).duration(FLIGHT).ease(Ease::QUAD_OUT);
            self.pool.spawn(shot.delay(-event.left_over()).tag(event.tag())).unwrap();
        }
    }

    pub fn write(&mut self) {
        self.pool.write_values(black_box(&mut self.out)).unwrap();
    }
}

impl Side for Swarm {
    fn frame(&mut self, dt: f32) {
        self.simulate(dt);
        self.write();
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        self.frame(dt);
        let mut tags = vec![0; self.pool.len()];
        self.pool.sample().tags(&mut tags).write().unwrap();
        tags.into_iter()
            .zip(&self.out)
            .map(|(tag, value)| row(tag as usize, value.to_array()))
            .collect()
    }
}

pub fn swarm(flights: &[Flight], shape: Shape) -> Boxed {
    Box::new(Swarm::new(tweens(flights, shape)))
}

struct Crowd {
    pool: Followers<Vec2>,
    events: Vec<Event<Vec2>>,
    positions: Vec<Vec2>,
    headings: Vec<Vec2>,
}

impl Side for Crowd {
    fn frame(&mut self, dt: f32) {
        self.pool.step(dt, &mut self.events).unwrap();
        assert!(self.events.is_empty());
        let (positions, headings) = black_box((&mut self.positions, &mut self.headings));
        self.pool.sample().values(positions).directions(headings).write().unwrap();
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        self.frame(dt);
        let mut tags = vec![0; self.pool.len()];
        self.pool.sample().tags(&mut tags).write().unwrap();
        let poses = self.positions.iter().zip(&self.headings);
        tags.into_iter()
            .zip(poses)
            .map(|(tag, (at, to))| (tag as usize, [at.x, at.y, to.x, to.y]))
            .collect()
    }
}

pub fn crowd(walkers: &[Walker]) -> Boxed {
    let (mut pool, route, blank) = (Followers::new(), route(), vec![Vec2::ONE; walkers.len()]);
    for (tag, walker) in (0..).zip(walkers) {
        pool.spawn(Follower::new(&route).speed(walker.speed).start_at(walker.distance).tag(tag))
            .unwrap();
    }
    Box::new(Crowd { pool, events: Vec::new(), positions: blank.clone(), headings: blank })
}
