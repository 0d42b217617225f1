//! Chains, one topic a module.

#![cfg(feature = "chain")]

mod actions;
mod additive;
mod control;
mod evaluator;
mod exact;
mod hooks;
mod interpreter;
mod model;
mod parts;
mod refusals;
mod timelines;

use tweenswarm::chain::{Chain, Chains, Context, Host, Property};
use tweenswarm::{Quat, Transform, Vec2};

#[derive(Clone, Default)]
struct Node {
    x: f32,
    y: f32,
    z: f32,
    place: Vec2,
    turn: Quat,
    pose: Transform,
}

#[derive(Default)]
struct Scene {
    nodes: Vec<Option<Node>>,
    log: Vec<String>,
}

impl Host for Scene {
    type Target = usize;

    fn exists(&self, target: usize) -> bool {
        self.nodes.get(target).is_some_and(Option::is_some)
    }
}

impl Scene {
    fn node(&mut self, target: usize) -> Option<&mut Node> {
        self.nodes.get_mut(target)?.as_mut()
    }
}

const X: Property<Scene, f32> =
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.node(id)?.x));
const Y: Property<Scene, f32> =
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.node(id)?.y));
const Z: Property<Scene, f32> = Property::new(
    &|scene: &Scene, id| Some(scene.nodes.get(id)?.as_ref()?.z),
    &|scene: &mut Scene, id, z| scene.node(id).map(|node| node.z = z),
);
const PLACE: Property<Scene, Vec2> =
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.node(id)?.place));
const TURN: Property<Scene, Quat> =
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.node(id)?.turn));
const POSE: Property<Scene, Transform> =
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.node(id)?.pose));

/// A scene of four nodes, and its chains.
struct Stage {
    scene: Scene,
    tweens: Chains<Scene>,
}

impl Stage {
    fn new() -> Self {
        Self {
            scene: Scene { nodes: vec![Some(Node::default()); 4], log: Vec::new() },
            tweens: Chains::new(),
        }
    }

    fn playing(chain: Chain<Scene>) -> Self {
        let mut stage = Self::new();
        chain.start(&mut stage.tweens).unwrap();
        stage
    }

    /// Returns node 0.
    fn step(&mut self, dt: f64) -> Node {
        self.tweens.step(dt, &mut self.scene).unwrap();
        self.scene.nodes[0].clone().unwrap_or_default()
    }

    /// Node 0's x after each of some equal steps.
    fn xs<const N: usize>(&mut self, dt: f64) -> [f32; N] {
        std::array::from_fn(|_| self.step(dt).x)
    }

    fn log(&mut self) -> String {
        std::mem::take(&mut self.scene.log).join(" ")
    }
}

fn say(word: impl Into<String>) -> impl Fn(Context<Scene>) + Send + Sync {
    let word = word.into();
    move |cx| cx.host.log.push(word.clone())
}
