//! Random trees of actions and random steps, against a plain interpreter.
//!
//! The interpreter unrolls a tree into a list of spans of time, each with its start value worked
//! out. A reversal and a ping-pong are then just that list in a mirror.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tweenswarm::chain::{Chain, Property};
use tweenswarm::{Ease, reference};

use crate::{Scene, Stage, X, Y, Z, say};

const PROPERTIES: [Property<Scene, f32>; 3] = [X, Y, Z];
const EASES: [Ease; 4] = [Ease::LINEAR, Ease::QUAD_IN, Ease::BACK_OUT, Ease::SINE_IN_OUT];
/// Times are in milliseconds, and no run is longer than this.
const HORIZON: u64 = 6000;

#[derive(Debug)]
enum Tree {
    Move { time: u64, property: usize, value: f32, relative: bool, ease: usize },
    Delay(u64),
    Call(u32),
    Hooked(u32, Box<Tree>),
    Sequence(Vec<Tree>),
    Parallel(Vec<Tree>),
    Repeat(u32, Box<Tree>),
    Forever(Box<Tree>),
    PingPong(Box<Tree>),
    Reverse(Box<Tree>),
}

/// Branches move different properties. `absolute` allows `to`, and `endless` a repeat for ever.
fn tree(rng: &mut Rng, depth: u8, properties: &[usize], absolute: bool, endless: bool) -> Tree {
    let time = rng.choice([0, 50, 100, 250, rng.clone().u64(1..400)]).unwrap();
    let inner =
        |rng: &mut Rng, absolute, endless| tree(rng, depth - 1, properties, absolute, endless);
    match if depth > 0 { rng.u8(..10) } else { 9 } {
        0 => return Tree::Hooked(rng.u32(..), inner(rng, absolute, endless).into()),
        1 => return Tree::Repeat(rng.u32(..4), inner(rng, absolute, endless).into()),
        2 if endless => {
            return Tree::Forever(
                Tree::Sequence(vec![inner(rng, absolute, true), Tree::Delay(20 + time)]).into(),
            );
        }
        3 => return Tree::PingPong(inner(rng, absolute, false).into()),
        4 => return Tree::Reverse(inner(rng, false, false).into()),
        5 | 6 => {
            let (left, right) = properties.split_at(rng.usize(..=properties.len()));
            return Tree::Parallel(
                [left, right, &[]].map(|own| tree(rng, depth - 1, own, absolute, endless)).into(),
            );
        }
        2..9 => {
            return Tree::Sequence(
                [false, false, endless].map(|endless| inner(rng, absolute, endless)).into(),
            );
        }
        _ => {}
    }
    match (rng.u8(..6), rng.choice(properties)) {
        (..4, Some(&property)) => {
            let (value, relative) = (f32::from(rng.i8(..)), !absolute || rng.bool());
            Tree::Move { time, property, value, relative, ease: rng.usize(..EASES.len()) }
        }
        (4, _) => Tree::Delay(time),
        _ => Tree::Call(rng.u32(..)),
    }
}

fn chain(tree: &Tree) -> Chain<Scene> {
    let (new, seconds) = (Chain::new(), |&time: &u64| time as f64 / 1000.0);
    let whole = |tree| Chain::new().then(chain(tree));
    match tree {
        Tree::Move { time, property, value, relative: true, ease } => {
            new.by(seconds(time), PROPERTIES[*property], *value).ease(EASES[*ease].clone())
        }
        Tree::Move { time, property, value, ease, .. } => {
            new.to(seconds(time), PROPERTIES[*property], *value).ease(EASES[*ease].clone())
        }
        Tree::Delay(time) => new.delay(seconds(time)),
        Tree::Call(id) => new.call(say(format!("call{id}"))),
        Tree::Hooked(id, tree) => whole(tree)
            .on_start(say(format!("start{id}")))
            .on_update(|_| {})
            .on_complete(say(format!("end{id}"))),
        Tree::Sequence(trees) => new.sequence(trees.iter().map(chain)),
        Tree::Parallel(trees) => new.parallel(trees.iter().map(chain)),
        Tree::Repeat(times, tree) => whole(tree).repeat(*times),
        Tree::Forever(tree) => whole(tree).repeat_forever(),
        Tree::PingPong(tree) => whole(tree).ping_pong(),
        Tree::Reverse(tree) => whole(tree).reverse(),
    }
}

#[derive(Clone)]
enum What {
    Move {
        property: usize,
        ends: [f64; 2],
        ease: usize,
        backwards: bool,
    },
    /// What it says going forwards, and going backwards.
    Say(String, String),
}

/// From a time to a time. A property's spans are in the order that they are played in.
type Span = (u64, u64, What);

/// Adds the spans of `tree` from `start`, keeps `values` at what they have come to, and returns the end.
fn unroll(tree: &Tree, start: u64, values: &mut [f64; 3], spans: &mut Vec<Span>) -> u64 {
    let word = |kind, id| format!("{kind}{id}");
    match tree {
        &Tree::Move { time, property, value, relative, ease } => {
            let from = values[property];
            values[property] = f64::from(value) + if relative { from } else { 0.0 };
            spans.push((
                start,
                start + time,
                What::Move { property, ends: [from, values[property]], ease, backwards: false },
            ));
            start + time
        }
        Tree::Delay(time) => start + time,
        Tree::Call(id) => {
            spans.push((start, start, What::Say(word("call", id), word("call", id))));
            start
        }
        Tree::Hooked(id, tree) => {
            spans.push((start, start, What::Say(word("start", id), word("end", id))));
            let end = unroll(tree, start, values, spans);
            spans.push((end, end, What::Say(word("end", id), word("start", id))));
            end
        }
        Tree::Sequence(trees) => {
            trees.iter().fold(start, |time, tree| unroll(tree, time, values, spans))
        }
        Tree::Parallel(trees) => {
            trees.iter().map(|tree| unroll(tree, start, values, spans)).max().unwrap()
        }
        Tree::Repeat(times, tree) => {
            (0..*times).fold(start, |time, _| unroll(tree, time, values, spans))
        }
        Tree::Forever(tree) => std::iter::successors(Some(start), |&time| {
            (time <= HORIZON).then(|| unroll(tree, time, values, spans))
        })
        .last()
        .unwrap(),
        Tree::PingPong(inner) | Tree::Reverse(inner) => {
            let (mut ahead, mut out) = (*values, Vec::new());
            let length = unroll(inner, 0, &mut ahead, &mut out);
            // A reversal ends where playing forwards would have brought it to the present values.
            let mut shift: [f64; 3] =
                std::array::from_fn(|property| values[property] - ahead[property]);
            let mut end = start + length;
            if let Tree::PingPong(_) = tree {
                spans.extend(
                    out.iter().map(|(from, to, what)| (start + from, start + to, what.clone())),
                );
                (shift, end) = ([0.0; 3], end + length);
            }
            (0..3).for_each(|property| values[property] += shift[property]);
            spans.extend(out.into_iter().rev().map(|(from, to, what)| {
                let mirrored = match what {
                    What::Move { property, ends, ease, backwards } => What::Move {
                        property,
                        ends: ends.map(|x| x + shift[property]),
                        ease,
                        backwards: !backwards,
                    },
                    What::Say(forwards, backwards) => What::Say(backwards, forwards),
                };
                (end - to, end - from, mirrored)
            }));
            end
        }
    }
}

fn value(spans: &[Span], wanted: usize, now: u64) -> f64 {
    let playing = |(from, to, what): &Span| match *what {
        What::Move { property, ends: [a, b], ease, backwards }
            if property == wanted && *from <= now =>
        {
            let t = if now < *to { (now - from) as f64 / (to - from) as f64 } else { 1.0 };
            Some(a + (b - a) * reference::ease(&EASES[ease], if backwards { 1.0 - t } else { t }))
        }
        _ => None,
    };
    spans.iter().rev().find_map(playing).unwrap_or(0.0)
}

fn check(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let (tree, mut spans) = (tree(&mut rng, 4, &[0, 1, 2], true, true), Vec::new());
    let end = unroll(&tree, 0, &mut [0.0; 3], &mut spans);
    let (mut stage, mut heard) = (Stage::new(), None);
    let handle = chain(&tree).target(0).start(&mut stage.tweens).unwrap();
    let (mut now, mut scale) = (0, 4);
    loop {
        // In quarters, so that scaled steps are whole milliseconds.
        if rng.u8(..6) == 0 {
            scale = rng.choice([0, 1, 2, 4, 4, 12]).unwrap();
            stage.tweens.set_rate(handle, scale as f32 / 4.0).unwrap();
        }
        if rng.u8(..8) == 0 {
            stage.tweens.pause(handle);
            stage.step(0.3);
            stage.tweens.resume(handle);
        }
        let fours = rng.choice([0, 4, 25, rng.clone().u64(..60), rng.clone().u64(..400)]).unwrap();
        now += fours * scale;
        if now > HORIZON {
            return;
        }
        let node = stage.step(fours as f64 / 250.0);
        for (property, got) in [node.x, node.y, node.z].into_iter().enumerate() {
            let expected = value(&spans, property, now);
            assert!(
                (f64::from(got) - expected).abs() <= 1e-3 + 2e-7 * expected.abs(),
                "{property} is {got}, not {expected}, at {now}: {tree:?}"
            );
        }

        // Within one instant, the order between branches is not the interpreter's concern.
        let mut due: Vec<(u64, &str)> =
            (spans.iter().filter(|(time, ..)| Some(*time) > heard && *time <= now))
                .filter_map(|(time, _, what)| {
                    if let What::Say(word, _) = what { Some((*time, &word[..])) } else { None }
                })
                .collect();
        due.sort_unstable();
        let said = std::mem::take(&mut stage.scene.log);
        assert_eq!(said.len(), due.len(), "at {now}: {tree:?}");
        let mut timed: Vec<(u64, &str)> =
            due.iter().zip(&said).map(|(&(time, _), word)| (time, &word[..])).collect();
        timed.sort_unstable();
        assert_eq!(timed, due, "{tree:?}");
        assert_eq!(stage.tweens.len(), usize::from(now < end), "at {now}: {tree:?}");
        heard = Some(now);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: Config::default().cases * 4, ..Config::default() })]

    #[test]
    fn a_random_chain_does_what_the_interpreter_does(seed: u64) {
        check(seed);
    }
}
