//! Cocos Creator's timelines, through chains.

use serde_json::Value as Json;
use tweenswarm::chain::{Chain, Chains, Context, Host, Property, Select};
use tweenswarm::{Backend, Vec3};

use crate::numbers;

const SCALARS: [&str; 6] = ["x", "y", "z", "angle", "opacity", "value"];
const VECTORS: [&str; 2] = ["position", "scale"];

#[derive(Default)]
struct Node {
    scalars: [f32; 6],
    vectors: [Vec3; 2],
}

#[derive(Default)]
struct Scene {
    nodes: Vec<Node>,
    events: Vec<String>,
}

impl Host for Scene {
    type Target = usize;

    fn exists(&self, target: usize) -> bool {
        target < self.nodes.len()
    }
}

const fn scalar<const N: usize>() -> Property<Scene, f32> {
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.nodes.get_mut(id)?.scalars[N]))
}

const fn vector<const N: usize>() -> Property<Scene, Vec3> {
    Property::field(&|scene: &mut Scene, id| Some(&mut scene.nodes.get_mut(id)?.vectors[N]))
}

fn place(names: &[&str], name: &str) -> usize {
    names
        .iter()
        .position(|&known| known == name)
        .unwrap_or_else(|| panic!("unknown property {name}"))
}

fn vec3(list: &Json) -> Vec3 {
    Vec3::from_slice(&numbers(list).into_iter().map(|x| x as f32).collect::<Vec<_>>())
}

fn note(kind: &str, id: &Json) -> impl Fn(Context<Scene>) + Send + Sync + use<> {
    let event = format!("{kind}:{}", id.as_str().unwrap());
    move |cx| cx.host.events.push(event.clone())
}

fn moves(action: &Json) -> Chain<Scene> {
    fn add<V: tweenswarm::Value>(
        chain: Option<Chain<Scene>>,
        action: &Json,
        property: Property<Scene, V>,
        value: V,
    ) -> Chain<Scene> {
        let duration = action["duration"].as_f64();
        match (chain, action["op"].as_str().unwrap()) {
            (Some(chain), _) => chain.and(property, value),
            (None, "to") => Chain::new().to(duration.unwrap(), property, value),
            (None, "by") => Chain::new().by(duration.unwrap(), property, value),
            (None, _) => Chain::new().set(property, value),
        }
    }
    let scalars =
        [scalar::<0>(), scalar::<1>(), scalar::<2>(), scalar::<3>(), scalar::<4>(), scalar::<5>()];
    let mut chain = None;
    for (name, value) in action["props"].as_object().unwrap() {
        chain = Some(match value.as_f64() {
            Some(value) => add(chain, action, scalars[place(&SCALARS, name)], value as f32),
            None => add(
                chain,
                action,
                [vector::<0>(), vector::<1>()][place(&VECTORS, name)],
                vec3(value),
            ),
        });
    }
    let chain = chain.unwrap().ease(action["easing"].as_str().unwrap_or("linear").parse().unwrap());
    match &action["hooks"] {
        Json::Null => chain,
        id => chain
            .on_start(note("start", id))
            .on_update(note("update", id))
            .on_complete(note("complete", id)),
    }
}

fn chain(action: &Json) -> Chain<Scene> {
    let (new, children) =
        (Chain::new(), || action["children"].as_array().unwrap().iter().map(chain));
    match action["op"].as_str().unwrap() {
        "to" | "by" | "set" => moves(action),
        "delay" => new.delay(action["duration"].as_f64().unwrap()),
        "call" => new.call(note("call", &action["id"])),
        "sequence" => new.sequence(children()),
        "parallel" => new.parallel(children()),
        "repeat" => {
            chain(&action["child"]).union().repeat(action["times"].as_u64().unwrap() as u32)
        }
        "repeatForever" => chain(&action["child"]).union().repeat_forever(),
        other => panic!("unknown op {other}"),
    }
}

fn words(list: &Json) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|word| word.as_str().unwrap().into()).collect()
}

/// Cocos runs each branch's updates before the next branch's other hooks, and chains run them last.
/// So the order is compared among all the other hooks, and among all the hooks of each action.
fn orders(events: &[String]) -> Vec<Vec<&String>> {
    let id = |event: &String| event.split_once(':').unwrap().1.to_owned();
    let mut by_action: Vec<&String> = events.iter().collect();
    by_action.sort_by_key(|event| id(event));
    vec![events.iter().filter(|event| !event.starts_with("update:")).collect(), by_action]
}

pub fn timeline(_: &Json, case: &Json, backend: Backend) {
    let (name, targets) = (&case["name"], case["targets"].as_object().unwrap());
    let target = |name: &str| targets.keys().position(|key| key == name).unwrap();
    let (mut scene, mut tweens, mut chains) =
        (Scene::default(), Chains::new(), Vec::<Chain<Scene>>::new());
    tweens.set_backend(backend).unwrap();
    for properties in targets.values() {
        let mut node = Node::default();
        for (name, value) in properties.as_object().unwrap() {
            match value.as_f64() {
                Some(value) => node.scalars[place(&SCALARS, name)] = value as f32,
                None => node.vectors[place(&VECTORS, name)] = vec3(value),
            }
        }
        scene.nodes.push(node);
    }
    for tween in case["tweens"].as_array().unwrap() {
        let actions = tween["clone_of"]
            .as_u64()
            .map_or_else(|| chain(&tween["action"]), |of| chains[of as usize].clone());
        chains.push(
            actions
                .target(target(tween["target"].as_str().unwrap()))
                .tag(tween["tag"].as_u64().unwrap_or(0)),
        );
        chains.last().unwrap().start(&mut tweens).unwrap();
    }

    let (channels, frames) = (words(&case["channels"]), case["frames"].as_array().unwrap());
    let expected = |frame: &Json| {
        numbers(if case["continuous"]["values"] == true { &frame["v"] } else { &frame["exact"] })
    };
    let scale = frames.iter().flat_map(expected).fold(1.0, |most, x| x.abs().max(most));
    let mut events = words(&case["start_events"]);
    for (index, (frame, dt)) in frames.iter().zip(numbers(&case["dts"])).enumerate() {
        for command in case["commands"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|command| command["before_frame"] == index)
        {
            tweens.stop(match command["op"].as_str().unwrap() {
                "stopAllByTarget" => Select::Target(target(command["target"].as_str().unwrap())),
                "stopAllByTag" => Select::Tag(command["tag"].as_u64().unwrap()),
                other => panic!("unknown command {other}"),
            });
        }
        tweens.step(if index == 0 { 0.0 } else { dt }, &mut scene).unwrap();
        for (channel, expected) in channels.iter().zip(expected(frame)) {
            let got = match channel.split('.').collect::<Vec<_>>()[..] {
                [node, name] => scene.nodes[target(node)].scalars[place(&SCALARS, name)],
                [node, name, axis] => {
                    scene.nodes[target(node)].vectors[place(&VECTORS, name)][place(&SCALARS, axis)]
                }
                _ => panic!("unknown channel {channel}"),
            };
            assert!(
                (f64::from(got) - expected).abs() <= 2e-6 * scale,
                "{name}, frame {index}, {channel}: {got}, not {expected}"
            );
        }
        events.extend(words(&frame["e"]));
        if case["continuous"]["events"] == true {
            assert_eq!(orders(&scene.events), orders(&events), "{name}, frame {index}");
            assert_eq!(frame["running"], tweens.len(), "{name}, frame {index}");
        }
        events.clear();
        scene.events.clear();
    }
}
