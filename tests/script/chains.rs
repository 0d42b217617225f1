//! Chains of any actions, with hooks that steer them.

use tweenswarm::chain::{Chain, ChainHandle, Chains, Context, Host, Property, Select};
use tweenswarm::{Backend, Quat, Transform, Vec2};

use super::dice::Dice;
use super::log::Log;
use super::stock;

#[derive(Clone, Default)]
struct Node {
    level: f32,
    place: Vec2,
    turn: Quat,
    pose: Transform,
}

struct Scene {
    nodes: [Option<Node>; 4],
    log: Log,
}

impl Host for Scene {
    type Target = usize;

    fn exists(&self, target: usize) -> bool {
        self.nodes[target].is_some()
    }
}

macro_rules! property {
    ($field:ident) => {
        Property::field(&|scene: &mut Scene, id| Some(&mut scene.nodes[id].as_mut()?.$field))
    };
}
const LEVEL: Property<Scene, f32> = property!(level);
const PLACE: Property<Scene, Vec2> = property!(place);
const TURN: Property<Scene, Quat> = property!(turn);
const POSE: Property<Scene, Transform> = property!(pose);

fn hook(d: &mut Dice) -> impl Fn(Context<Scene>) + use<> {
    let (deed, target, scale) = (d.below(24), d.below(4), d.number(0.0, 3.0));
    move |cx| {
        cx.host.log.note((deed, cx.target, cx.fraction));
        match deed {
            1 => _ = cx.chains.stop(cx.handle),
            2 => _ = cx.chains.pause(Select::Target(target)),
            3 => _ = cx.chains.finish(Select::Target(target), cx.host),
            4 => _ = cx.chains.set_rate(cx.handle, scale),
            5 => cx.host.nodes[target] = None,
            6 => assert!(cx.chains.step(0.1, cx.host).is_err()),
            // Starts that multiply are the host's own affair.
            7 if cx.chains.len() < 32 => {
                _ = Chain::new().by(0.25, LEVEL, scale).target(target).start(cx.chains);
            }
            _ => {}
        }
    }
}

fn one_move(chain: Chain<Scene>, d: &mut Dice, log: &mut Log) -> Chain<Scene> {
    let time = d.wide(0.0, 1.0);
    let moved = match d.below(10) {
        0 => chain.to(time, LEVEL, d.value::<f32>()),
        1 | 2 => chain.by(time, LEVEL, d.value::<f32>()),
        3 => chain.set(PLACE, d.value::<Vec2>()),
        4 => chain.by(time, TURN, d.value::<Quat>()),
        5 => chain.by(time, POSE, d.value::<Transform>()),
        6 => chain.to(time, POSE, d.value::<Transform>()),
        7 => chain.bezier_to(time, PLACE, &[d.value::<Vec2>(), d.value()]),
        8 => chain.bezier_by(time, PLACE, &[d.value::<Vec2>(), d.value(), d.value()]),
        _ => match stock::path(d, log) {
            Some(path) => chain.follow(time, PLACE, &path),
            None => chain.delay(time),
        },
    };
    let moved = d.maybe(5, moved, |chain, d| chain.and(LEVEL, d.value::<f32>()));
    d.maybe(2, moved, |chain, d| chain.ease(stock::ease(d, log)))
}

fn chain(depth: usize, d: &mut Dice, log: &mut Log) -> Chain<Scene> {
    (0..=d.below(3)).fold(Chain::new(), |so_far, _| {
        let longer = match d.below(if depth == 0 { 5 } else { 8 }) {
            0..3 => one_move(so_far, d, log),
            3 => so_far.delay(d.wide(0.0, 0.5)),
            4 => so_far.call(hook(d)),
            5 => so_far.then(chain(depth - 1, d, log)),
            6 => so_far.sequence([(); 2].map(|()| chain(depth - 1, d, log))),
            _ => so_far.parallel([(); 2].map(|()| chain(depth - 1, d, log))),
        };
        match d.below(32) {
            1 | 2 => longer.repeat(d.count(4)),
            3 => longer.union().repeat_forever(),
            4 | 5 => longer.ping_pong(),
            6 => longer.reverse(),
            7 | 8 => longer.on_start(hook(d)),
            9 | 10 => longer.on_update(hook(d)),
            11 | 12 => longer.on_complete(hook(d)),
            _ => longer,
        }
    })
}

/// Returns a hash of every hook and every value that the host saw.
pub fn play(mut d: Dice, backend: Backend) -> u64 {
    let mut scene = Scene { nodes: [(); 4].map(|()| Some(Node::default())), log: Log::default() };
    let (mut chains, mut latest) = (Chains::new(), None::<ChainHandle>);
    chains.set_backend(backend).unwrap();
    while !d.is_spent() {
        let (target, tag, before) = (d.below(4), d.below(3) as u64, chains.len());
        let one = latest.map_or(Select::All, Select::Chain);
        let select = d.pick(&[one, one, Select::Tag(tag), Select::Target(target), Select::All]);
        let result = match d.below(24) {
            0..6 => {
                let chain = chain(2, &mut d, &mut scene.log).target(target).tag(tag);
                let chain = d.maybe(4, chain, |chain, _| chain.replacing());
                chain.start(&mut chains).map(|handle| latest = Some(handle)).map(|()| 1)
            }
            6 => (chain(1, &mut d, &mut scene.log).stagger(0..4, d.wide(0.0, 0.3), &mut chains))
                .map(|handles| handles.len()),
            7 => Ok(chains.stop(select)),
            8 => Ok(chains.pause(select)),
            9 | 10 => Ok(chains.resume(select)),
            11 => chains.set_rate(select, d.number(0.0, 3.0)),
            12 => Ok(chains.finish(select, &mut scene)),
            13 => {
                scene.nodes[target] = Some(Node::default());
                Ok(chains.running(select))
            }
            _ => chains.step(d.wide(0.0, 0.5), &mut scene).map(|()| chains.failures().len()),
        };
        assert!(result.is_ok() || chains.len() == before);
        let count = scene.log.outcome(result);
        scene.log.note((count, chains.len()));
        for Node { level, place, turn, pose } in scene.nodes.iter().flatten() {
            scene.log.note((level, place, turn, pose));
        }
    }
    scene.log.hash()
}
