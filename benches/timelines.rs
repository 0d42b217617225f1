//! Frames and seeks of looping timelines, beside a plain recursive evaluator and GSAP under Node.
//!
//! For GSAP, first run `npm ci` in `bindings/js`.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::fmt::Write as _;
use std::hint::black_box;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use tweenswarm::chain::{Chain, Chains, Property, Select, Stagger, Timeline, properties, timeline};
use tweenswarm::{Ease, Repeat};

const DT: f64 = 1.0 / 60.0;
/// The sides take turns of this many frames, which is longer than any lap.
const FRAMES: u32 = 480;

#[derive(Clone, Copy, Default)]
struct Sprite(f32, f32, f32, f32);

properties! {
    |sprites: Vec<Sprite>, id| sprites.get_mut(id);
    X: Property<f32> = 0;
    Y: Property<f32> = 1;
    ANGLE: Property<f32> = 2;
    OPACITY: Property<f32> = 3;
}
const PROPERTIES: [Property<Vec<Sprite>, f32>; 4] = [X, Y, ANGLE, OPACITY];

impl Sprite {
    fn field(&mut self, property: usize) -> &mut f32 {
        match property {
            0 => &mut self.0,
            1 => &mut self.1,
            2 => &mut self.2,
            _ => &mut self.3,
        }
    }
}

type Function = fn(f32) -> f32;

/// Each with its name in GSAP.
static EASES: [(Ease, &str, Function); 8] = [
    (Ease::QUAD_OUT, "power1.out", |t| t * (2.0 - t)),
    (Ease::LINEAR, "none", |t| t),
    (Ease::QUAD_IN, "power1.in", |t| t * t),
    (Ease::CUBIC_OUT, "power2.out", |t| 1.0 - (1.0 - t).powi(3)),
    (Ease::SINE_OUT, "sine.out", |t| (t * FRAC_PI_2).sin()),
    (Ease::SINE_IN_OUT, "sine.inOut", |t| 0.5 - 0.5 * (t * TAU / 2.0).cos()),
    (Ease::BACK_OUT, "back.out(1.70158)", |t| {
        1.0 + (t - 1.0).powi(2) * (2.70158 * (t - 1.0) + 1.70158)
    }),
    (Ease::ELASTIC_OUT, "elastic.out(1,0.3)", |t| 1.0 - (-10.0 * t).exp2() * (t * TAU / 0.3).cos()),
];

#[derive(Clone, Copy)]
struct Move {
    target: usize,
    property: usize,
    start: f64,
    duration: f64,
    ease: usize,
    line: [f32; 2],
    is_first: bool,
}

impl Move {
    fn chain(&self) -> Chain<Vec<Sprite>> {
        Chain::new()
            .to(self.duration, PROPERTIES[self.property], self.line[1])
            .ease(EASES[self.ease].0.clone())
    }
}

/// Each move takes 0.25 to 0.75 s, and begins up to 0.1 s before the one before it ends.
fn ten_moves(target: usize, rng: &mut Rng) -> Vec<Move> {
    let (mut end, mut values) = (100, [0.0; 4]);
    let next = |rank: usize| {
        let (start, duration, to) = (end - rng.u32(..100), rng.u32(250..750), rng.f32());
        end = start + duration;
        let [start, duration] = [start, duration].map(|time| f64::from(time) / 1000.0);
        let line = [std::mem::replace(&mut values[rank % 4], to), to];
        Move {
            target,
            property: rank % 4,
            start,
            duration,
            ease: rng.usize(..EASES.len()),
            line,
            is_first: rank < 4,
        }
    };
    (0..10).map(next).collect()
}

enum Node {
    Move(Move),
    Timeline { start: f64, length: f64, children: Vec<Node> },
}

impl Node {
    fn looping(moves: &[Move]) -> Self {
        let length = moves.iter().map(|it| it.start + it.duration).fold(0.0, f64::max);
        Self::Timeline {
            start: 0.0,
            length,
            children: moves.iter().copied().map(Self::Move).collect(),
        }
    }

    fn write(&self, time: f64, sprites: &mut [Sprite]) {
        match self {
            Self::Move(Move {
                target,
                property,
                start,
                duration,
                ease,
                line: [from, to],
                is_first,
            }) => {
                *sprites[*target].field(*property) = match (time - start) as f32 {
                    gone if gone >= *duration as f32 => *to,
                    gone if gone >= 0.0 => {
                        from + (to - from) * EASES[*ease].2(gone / *duration as f32)
                    }
                    _ if *is_first => *from,
                    _ => return,
                };
            }
            Self::Timeline { start, length, children } => {
                let own = time - start;
                let own = own - ((own / length) as u32 as f64) * length;
                children.iter().for_each(|child| child.write(own, sprites));
            }
        }
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn sum(sprites: &[Sprite]) -> f64 {
    sprites.iter().map(|it| f64::from(it.0 + it.1 + it.2 + it.3)).sum()
}

/// GSAP's seconds for a frame, and the sum of its values after [`FRAMES`].
fn gsap(scene: &[Vec<Move>]) -> Option<[f64; 2]> {
    let mut input = String::new();
    for (number, moves) in scene.iter().enumerate() {
        for &Move { target, property, start, duration, ease, line: [_, to], .. } in moves {
            writeln!(
                input,
                "{number} {target} {property} {start} {duration} {to} {}",
                EASES[ease].1
            )
            .ok()?;
        }
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../bindings/js/bench/gsap.js");
    let mut node = Command::new("node");
    let mut node = node
        .args([script, &FRAMES.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    node.stdin.take()?.write_all(input.as_bytes()).ok()?;
    let output = String::from_utf8(node.wait_with_output().ok()?.stdout).ok()?;
    let (seconds, sum) = output.trim().split_once(' ')?;
    Some([seconds.parse().ok()?, sum.parse().ok()?])
}

fn compare(
    name: &str,
    scene: &[Vec<Move>],
    timelines: impl Iterator<Item = Timeline<Vec<Sprite>>>,
) {
    let count = scene.iter().flatten().map(|it| it.target + 1).max().unwrap();
    let (mut ours, mut plain, mut tweens) =
        (vec![Sprite::default(); count], vec![Sprite::default(); count], Chains::new());
    let start = seconds(|| {
        timelines.for_each(|it| _ = it.endless(Repeat::Restart).start(&mut tweens).unwrap());
        tweens.step(0.0, &mut ours).unwrap();
    });
    let tree: Vec<Node> = scene.iter().map(|moves| Node::looping(moves)).collect();

    // No lap ends exactly on a frame, where the sides could differ on which lap that is.
    let (mut time, mut turns, mut first_sum) = (1e-4, Vec::new(), None);
    tweens.step(time, &mut ours).unwrap();
    for _ in 0..7 {
        let we =
            seconds(|| (0..FRAMES).for_each(|_| tweens.step(DT, black_box(&mut ours)).unwrap()));
        let it = seconds(|| {
            for _ in 0..FRAMES {
                time += DT;
                tree.iter().for_each(|node| node.write(time, black_box(&mut plain)));
            }
        });
        for (ours, plain) in ours.iter_mut().zip(&mut plain) {
            assert!(
                (0..4)
                    .all(|property| (*ours.field(property) - *plain.field(property)).abs() < 2e-3)
            );
        }
        first_sum.get_or_insert(sum(&ours));
        turns.push([we, it].map(|seconds| seconds / f64::from(FRAMES)));
    }
    let [frame, evaluator] =
        [0, 1].map(|side| median(turns.iter().map(|turn| turn[side]).collect()));
    let mut rng = Rng::with_seed(2);
    let seek = |_| {
        seconds(|| _ = tweens.seek(Select::All, rng.f64() * 1e6, black_box(&mut ours)).unwrap())
    };
    let seek = median((0..101).map(seek).collect());

    println!(
        "{name}: {:.0} µs a frame, after {:.0} ms to build and start",
        frame * 1e6,
        start * 1e3
    );
    println!("  {:.2} times as fast as the plain evaluator", evaluator / frame);
    println!("  a seek to anywhere in 11 days takes {:.1} frames", seek / frame);
    match gsap(scene) {
        Some([theirs, sum]) => {
            assert!(
                (sum / first_sum.unwrap() - 1.0).abs() < 1e-3,
                "GSAP's values add up to {sum}, and ours {first_sum:?}"
            );
            println!("  {:.1} times as fast as GSAP", theirs / frame);
        }
        None => println!("  GSAP did not run"),
    }
}

fn main() {
    let mut rng = Rng::with_seed(1);
    let many: Vec<Vec<Move>> = (0..10_000).map(|target| ten_moves(target, &mut rng)).collect();
    let build = |moves: &Vec<Move>| {
        moves.iter().fold(timeline(moves[0].target), |all, it| all.then(it.chain()).at(it.start))
    };
    compare("10,000 timelines of ten moves", &many, many.iter().map(build));

    // Each takes a second, and a third of them are playing on average.
    let staggered = |target: usize| {
        let start = 2.0 * target as f64 / 99_999.0;
        Move {
            target,
            property: 0,
            start,
            duration: 1.0,
            ease: 0,
            line: [0.0, 1.0],
            is_first: true,
        }
    };
    let one = std::iter::once_with(|| {
        timeline(0).stagger(0..100_000, Stagger::total(2.0), staggered(0).chain())
    });
    compare(
        "One timeline of 100,000 staggered moves",
        &[(0..100_000).map(staggered).collect()],
        one,
    );
}
