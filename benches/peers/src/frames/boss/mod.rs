//! The whole fight of `examples/boss`, with its bursts scaled so that on average so many entities fly.

#[path = "../../../../../examples/boss/fight.rs"]
mod fight;
mod plain;
#[path = "../../../../../examples/boss/stage.rs"]
mod stage;

use std::hint::black_box;

use stage::{FRAMES, Score, Stage};

use super::{Course, Side, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "boss",
    summary: "A whole boss fight",
    course: Course::Scripted { frames: FRAMES as usize },
    sides: |count| [Box::new(Ours::new(count)), Box::new(Plain::new(count))],
    // Of millions of hits, rounding decides a few. Of the example's it decides none.
    check: |count| check(Stage::USUAL, 0).and_then(|()| check(count, 1)),
};

/// The scores may differ by so many thousandths.
fn check(count: usize, slack: usize) -> Result<(), String> {
    let (mut ours, mut plain, mut drawn) = (Ours::new(count), Plain::new(count), [0, 0]);
    for _ in 0..FRAMES {
        ours.frame();
        plain.frame();
        drawn = [drawn[0] + ours.1.instances.len(), drawn[1] + plain.1.instances.len()];
    }
    let (we, it) = (ours.1.score, plain.1.score);
    let numbers = |score: Score| [score.enemies_hit, score.player_hit, score.grazes, score.items];
    let mut pairs = numbers(we).into_iter().zip(numbers(it));
    if pairs.any(|(we, it)| it == 0 || 1000 * we.abs_diff(it) > slack * it) {
        return Err(format!("with {count}, the pools score {we:?} and the plain loop {it:?}"));
    }
    let [we, it] = drawn.map(|drawn| drawn as f64 / f64::from(FRAMES));
    if (we / it - 1.0).abs() > 1e-3 || (it / count as f64 - 1.0).abs() > 0.1 {
        return Err(format!("on average the pools draw {we} and the plain loop {it}, of {count}"));
    }
    Ok(())
}

struct Ours(Stage, fight::Fight);

impl Ours {
    fn new(count: usize) -> Self {
        let stage = Stage::new(count);
        let fight = fight::Fight::new(&stage).unwrap();
        Self(stage, fight)
    }
}

impl Side for Ours {
    fn frame(&mut self) -> usize {
        self.0.next_frame();
        self.1.frame(&self.0).unwrap();
        black_box(&mut self.1).score.enemies_hit
    }
}

struct Plain(Stage, plain::Fight);

impl Plain {
    fn new(count: usize) -> Self {
        let stage = Stage::new(count);
        let fight = plain::Fight::new(&stage);
        Self(stage, fight)
    }
}

impl Side for Plain {
    fn frame(&mut self) -> usize {
        self.0.next_frame();
        self.1.frame(&self.0);
        black_box(&mut self.1).score.enemies_hit
    }
}
