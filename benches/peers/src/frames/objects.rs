//! Eased moves, written into the host's own objects. Each that arrives moves on from there.

use std::hint::black_box;

use tweenswarm::{Ease, Event, Tween, Tweens, Vec2, Vec3};

use super::check::{Agreement, Pictured, Shown};
use super::spawns::Random;
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "objects",
    summary: "Moves written into host objects",
    course: Course::Steady { warm_up: 600 },
    sides: |count| [Box::new(Ours::<false>::new(count)), Box::new(Plain::<false>::new(count))],
    check: |count| AGREEMENT.check(count, Ours::<true>::new(count), Plain::<true>::new(count)),
};

/// Every object moves on at least once. The plain loop's progress gathers up to 150 roundings of
/// 3e-8, and a move covers up to 4,000 on an axis per unit of progress, which makes 0.02.
const AGREEMENT: Agreement = Agreement { frames: 180, position: 0.03, facing: 0.0 };

/// A scene node of 48 bytes.
#[derive(Clone, Copy, Default)]
struct Node {
    at: Vec3,
    _rest: [f32; 9],
}

fn picture(nodes: &[Node]) -> Vec<Shown> {
    let shown = |(number, node): (usize, &Node)| Shown { number, at: node.at, facing: Vec2::ZERO };
    nodes.iter().enumerate().map(shown).collect()
}

/// Where the objects go next.
///
/// With one stream, which object gets which move depends on the order of events. So in a check,
/// each object has a stream of its own.
struct Plans<const CHECKED: bool> {
    shared: Random,
    own: Vec<Random>,
}

impl<const CHECKED: bool> Plans<CHECKED> {
    fn new(count: usize) -> Self {
        let own = if CHECKED { (0..count as u64).map(Random::new).collect() } else { Vec::new() };
        Self { shared: Random::new(0), own }
    }

    /// A destination, and the seconds to take.
    #[inline]
    fn next(&mut self, object: usize) -> (Vec3, f32) {
        let random = if CHECKED { &mut self.own[object] } else { &mut self.shared };
        (random.point().extend(0.0), random.life::<CHECKED>())
    }
}

struct Ours<const CHECKED: bool> {
    plans: Plans<CHECKED>,
    pool: Tweens<Vec3>,
    events: Vec<Event<Vec3>>,
    nodes: Vec<Node>,
}

impl<const CHECKED: bool> Ours<CHECKED> {
    fn new(count: usize) -> Self {
        let (mut plans, mut pool) = (Plans::new(count), Tweens::new());
        for object in 0..count as u64 {
            pool.spawn(Self::next_move(&mut plans, object, Vec3::ZERO)).unwrap();
        }
        Self { plans, pool, events: Vec::new(), nodes: vec![Node::default(); count] }
    }

    #[inline]
    fn next_move(plans: &mut Plans<CHECKED>, object: u64, from: Vec3) -> Tween<Vec3> {
        let (to, life) = plans.next(object as usize);
        Tween::line(from, to).duration(life).ease(Ease::QUAD_OUT).tag(object)
    }
}

impl<const CHECKED: bool> Side for Ours<CHECKED> {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        for event in &self.events {
            self.pool.spawn(Self::next_move(&mut self.plans, event.tag(), event.value())).unwrap();
        }
        let nodes = &mut self.nodes;
        self.pool.for_each_batch(|batch| {
            for (&object, &at) in batch.tags().iter().zip(batch.values()) {
                nodes[object as usize].at = at;
            }
        });
        black_box(nodes);
        self.events.len()
    }
}

impl<const CHECKED: bool> Pictured for Ours<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        picture(&self.nodes)
    }
}

struct Move {
    from: Vec3,
    to: Vec3,
    /// Progress per second.
    rate: f32,
    progress: f32,
}

struct Plain<const CHECKED: bool> {
    plans: Plans<CHECKED>,
    moves: Vec<Move>,
    nodes: Vec<Node>,
}

impl<const CHECKED: bool> Plain<CHECKED> {
    fn new(count: usize) -> Self {
        let mut plans = Plans::new(count);
        let moves =
            (0..count).map(|object| Self::next_move(&mut plans, object, Vec3::ZERO)).collect();
        Self { plans, moves, nodes: vec![Node::default(); count] }
    }

    #[inline]
    fn next_move(plans: &mut Plans<CHECKED>, object: usize, from: Vec3) -> Move {
        let (to, life) = plans.next(object);
        Move { from, to, rate: 1.0 / life, progress: 0.0 }
    }
}

impl<const CHECKED: bool> Side for Plain<CHECKED> {
    fn frame(&mut self) -> usize {
        let mut ended = 0;
        for (object, (motion, node)) in self.moves.iter_mut().zip(&mut self.nodes).enumerate() {
            motion.progress += motion.rate * FRAME;
            if motion.progress >= 1.0 {
                *motion = Self::next_move(&mut self.plans, object, motion.to);
                ended += 1;
            }
            node.at = motion.from.lerp(motion.to, motion.progress * (2.0 - motion.progress));
        }
        black_box(&mut self.nodes);
        ended
    }
}

impl<const CHECKED: bool> Pictured for Plain<CHECKED> {
    fn picture(&self) -> Vec<Shown> {
        picture(&self.nodes)
    }
}
