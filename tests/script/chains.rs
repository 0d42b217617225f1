//! Chains of any actions and timelines of those, with hooks that steer them.

use tweenswarm::chain::{
    Chain, ChainHandle, ChainSnapshot, Chains, Context, Error, Host, Select, properties,
};
use tweenswarm::{Backend, Ease, Effect, Quat, Transform, Value, Vec2};

use super::dice::Dice;
use super::log::Log;
use super::{stock, timelines};

#[derive(Clone, Default)]
struct Node {
    level: f32,
    place: Vec2,
    turn: Quat,
    pose: Transform,
    score: i64,
}

type Nodes = [Option<Node>; 4];

pub struct Scene {
    nodes: Nodes,
    log: Log,
}

impl Host for Scene {
    type Target = usize;

    fn exists(&self, target: usize) -> bool {
        self.nodes[target].is_some()
    }
}

properties! {
    |scene: Scene, id| scene.nodes[id].as_mut();
    LEVEL: Property<f32> = level;
    PLACE: Property<Vec2> = place;
    TURN: Property<Quat> = turn;
    POSE: Property<Transform> = pose;
    SCORE: Counter = score;
}

pub fn hook(d: &mut Dice) -> impl Fn(Context<Scene>) + use<> {
    let (deed, target, scale) = (d.below(24), d.below(4), d.number(0.0, 3.0));
    let control = control(d);
    move |cx| {
        cx.host.log.note((
            deed,
            cx.target,
            cx.fraction,
            cx.is_heading_back,
            cx.chains.time(cx.handle),
        ));
        match deed {
            1..4 => control(cx.chains, cx.handle.into(), cx.host),
            4 => control(cx.chains, Select::Target(target), cx.host),
            5 => cx.host.nodes[target] = None,
            6 => assert!(cx.chains.step(0.1, cx.host).is_err()),
            // Starts that multiply are the host's own affair.
            7 if cx.chains.len() < 32 => {
                _ = Chain::new().by(0.25, LEVEL, scale).target(target).start(cx.chains);
            }
            8 if cx.chains.len() < 32 => {
                let nudge = Chain::new().by(0.25, LEVEL, scale).additive().target(target);
                _ = tweenswarm::chain::Timeline::from(nudge).start(cx.chains);
            }
            9 => assert!(cx.chains.save(&mut ChainSnapshot::new()).is_err()),
            10 => assert!(cx.chains.restore(&ChainSnapshot::new()).is_err()),
            11 => control(cx.chains, Select::All, cx.host),
            _ => {}
        }
    }
}

fn swung<V: Value>(effect: Effect<V>, d: &mut Dice) -> Effect<V> {
    effect.swings(d.count(9)).seed(d.byte().into())
}

fn one_move(chain: Chain<Scene>, d: &mut Dice, log: &mut Log) -> Chain<Scene> {
    let time = d.wide(0.0, 1.0);
    let moved = match d.below(22) {
        10 => chain.from(time, LEVEL, d.value::<f32>()),
        11 => chain.from_to(time, TURN, d.value::<Quat>(), d.value::<Quat>()),
        12 => chain.count_to(time, SCORE, d.wide(-1e9, 1e9) as i64),
        13 => chain.count_by(time, SCORE, d.wide(-1e9, 1e9) as i64),
        14 => chain.count_by(time, SCORE, d.wide(-1e9, 1e9) as i64).additive(),
        15 => chain.by(time, LEVEL, d.value::<f32>()).additive(),
        16 => chain.by(time, POSE, d.value::<Transform>()).additive(),
        17 => chain.by(time, TURN, d.value::<Quat>()).additive(),
        18 => return chain.effect(time, LEVEL, swung(Effect::punch(d.value::<f32>()), d)),
        19 => return chain.effect(time, TURN, swung(Effect::shake(d.value::<Quat>()), d)),
        20 => return chain.effect(time, PLACE, swung(Effect::jump(d.value::<Vec2>()), d)),
        21 => {
            let spring = Ease::spring(0.8, 0.2).unwrap();
            return chain.to(time, LEVEL, d.value::<f32>()).ease(spring).keep_velocity();
        }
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

pub fn chain(depth: usize, d: &mut Dice, log: &mut Log) -> Chain<Scene> {
    (0..=d.below(3)).fold(Chain::new(), |so_far, _| {
        let longer = match d.below(if depth == 0 { 5 } else { 8 }) {
            0..3 => one_move(so_far, d, log),
            3 => so_far.delay(d.wide(0.0, 0.5)),
            4 => so_far.call(hook(d)),
            5 => {
                let part = chain(depth - 1, d, log);
                so_far.then(d.maybe(2, part, |part, d| part.target(d.below(4))))
            }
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

/// Steers the selected runs, as the host or a hook may.
fn control(d: &mut Dice) -> impl Fn(&mut Chains<Scene>, Select<usize>, &mut Scene) + use<> {
    let (deed, rate, place) = (d.below(12), d.number(-3.0, 3.0), timelines::place(d));
    move |chains, select, scene| {
        let result = match deed {
            0 => Ok(chains.stop(select)),
            1 => Ok(chains.pause(select)),
            2 | 3 => Ok(chains.resume(select)),
            4 => chains.set_rate(select, rate),
            5 => chains.set_rate(select, rate.abs()),
            6 => Ok(chains.finish(select, scene)),
            7 => chains.play(select),
            8 => chains.reverse(select),
            9 => chains.seek(select, place, scene),
            _ => chains.seek_with_hooks(select, place, scene),
        };
        let count = scene.log.outcome(result);
        scene.log.note(count);
    }
}

fn observe(chains: &Chains<Scene>, latest: Option<ChainHandle>, nodes: &Nodes, log: &mut Log) {
    log.note((chains.len(), chains.checksum()));
    if let Some(handle) = latest {
        let progress = chains.progress(handle);
        assert!(progress.is_none_or(|progress| (0.0..=1.0).contains(&progress)));
        log.note((chains.time(handle), chains.duration(handle), chains.rate(handle), progress));
    }
    for end in chains.ended() {
        assert!(end.left_over() >= 0.0, "{end:?}");
        log.note((end.target(), end.tag(), end.kind(), end.left_over()));
    }
    for Node { level, place, turn, pose, score } in nodes.iter().flatten() {
        log.note((level, place, turn, pose, score));
    }
}

/// Checks that chains restored from a snapshot take the same step as those that were saved.
fn step_twice(chains: &mut Chains<Scene>, dt: f64, scene: &mut Scene) -> Result<(), Error> {
    let (mut saved, mut restored) = (ChainSnapshot::new(), Chains::new());
    chains.save(&mut saved).unwrap();
    restored.restore(&saved).unwrap();
    let [first, second] = [&mut restored, chains].map(|chains| {
        let mut own = Scene { nodes: scene.nodes.clone(), log: Log::default() };
        let result = chains.step(dt, &mut own);
        observe(chains, None, &own.nodes, &mut own.log);
        (own.log.hash(), own.nodes, result)
    });
    assert_eq!(first.0, second.0);
    scene.nodes = second.1;
    scene.log.note(second.0);
    second.2
}

/// Returns a hash of every hook and every value that the host saw.
pub fn play(mut d: Dice, backend: Backend) -> u64 {
    let mut scene = Scene { nodes: [(); 4].map(|()| Some(Node::default())), log: Log::default() };
    let (mut chains, mut latest) = (Chains::new(), None::<ChainHandle>);
    let (mut saved, mut saved_checksum) = (ChainSnapshot::new(), chains.checksum());
    chains.set_backend(backend).unwrap();
    while !d.is_spent() {
        let (target, tag, before) = (d.below(4), d.below(3) as u64, chains.len());
        let one = latest.map_or(Select::All, Select::Chain);
        let select = d.pick(&[one, one, Select::Tag(tag), Select::Target(target), Select::All]);
        let result = match d.below(32) {
            0..4 => {
                let chain = chain(2, &mut d, &mut scene.log).target(target).tag(tag);
                let chain = d.maybe(4, chain, |chain, _| chain.replacing());
                chain.start(&mut chains).map(|handle| latest = Some(handle)).map(|()| 1)
            }
            4..8 => {
                let timeline = timelines::timeline(2, &mut d, &mut scene.log).target(target);
                let timeline = d.maybe(2, timeline.tag(tag), |timeline, _| timeline.hold());
                scene.log.note(timeline.duration().ok());
                timeline.start(&mut chains).map(|handle| latest = Some(handle)).map(|()| 1)
            }
            8 => (chain(1, &mut d, &mut scene.log).stagger(0..4, d.wide(0.0, 0.3), &mut chains))
                .map(|handles| handles.len()),
            9..18 => {
                control(&mut d)(&mut chains, select, &mut scene);
                Ok(0)
            }
            18 => {
                scene.nodes[target] = Some(Node::default());
                Ok(chains.running(select))
            }
            // The host is not rolled back with them, which they must survive.
            19 if d.one_in(3) => chains
                .restore(&saved)
                .map(|()| assert_eq!(chains.checksum(), saved_checksum))
                .map(|()| 0),
            19 => chains.save(&mut saved).map(|()| saved_checksum = chains.checksum()).map(|()| 0),
            20 => step_twice(&mut chains, d.wide(0.0, 0.5), &mut scene).map(|()| 0),
            _ => chains.step(d.wide(0.0, 0.5), &mut scene).map(|()| chains.failures().len()),
        };
        assert!(result.is_ok() || chains.len() == before);
        let count = scene.log.outcome(result);
        scene.log.note(count);
        observe(&chains, latest, &scene.nodes, &mut scene.log);
    }
    scene.log.hash()
}
