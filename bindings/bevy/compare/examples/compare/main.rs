//! Times whole `App` updates that move `Transform`s, by this plugin and by three other ways.
//!
//! Each entity makes one eased move after another. A move lasts 100 frames, so in every frame 1% of them finish, and
//! a system starts the next. The apps take turns on one thread, and must all end with the same transforms.

mod contenders;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use clap::Parser;
use cpu_time::ProcessTime;

const FRAME: Duration = Duration::from_micros(16_000);
const FRAMES_A_MOVE: u32 = 100;

/// Times bevy_tweenswarm beside bevy_tweening, bevy_tween and a hand-written system.
#[derive(Parser)]
struct Options {
    /// Print one JSON object for each number of entities.
    #[arg(long)]
    json: bool,
}

/// Where an entity is in its list of moves.
#[derive(Component)]
struct Route {
    index: u32,
    moves: u32,
}

struct Move {
    from: Vec3,
    to: Vec3,
    duration: Duration,
}

/// A number that looks random, and is the same in every run.
fn scramble(number: u32) -> u32 {
    let mixed = number.wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 8
}

impl Route {
    fn place(&self) -> Vec3 {
        let coordinate =
            |axis| (scramble(self.index * 3 + axis + (self.moves << 20)) % 1000) as f32;
        Vec3::from([0, 1, 2].map(coordinate))
    }

    fn next(&mut self) -> Move {
        // The first moves have every length, so that the ends are spread evenly over the frames.
        let first = 1 + (self.index * 37 + scramble(self.index / FRAMES_A_MOVE)) % FRAMES_A_MOVE;
        let frames = if self.moves == 0 { first } else { FRAMES_A_MOVE };
        let from = self.place();
        self.moves += 1;
        // It ends in the middle of a frame, so that no rounding can move the end into another.
        Move { from, to: self.place(), duration: FRAME * frames - FRAME / 2 }
    }
}

fn app(entities: u32, contender: fn(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    contender(&mut app);
    app.finish();
    // No time passes in the first update.
    app.update();
    for index in 0..entities {
        let route = Route { index, moves: 0 };
        app.world_mut().spawn((Transform::from_translation(route.place()), route));
    }
    app
}

/// Each entity's count of moves and its place, in the order that they were spawned.
fn state(app: &mut App) -> Vec<(u32, u32, Vec3)> {
    let mut query = app.world_mut().query::<(&Route, &Transform)>();
    let rows =
        query.iter(app.world()).map(|(route, at)| (route.index, route.moves, at.translation));
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| row.0);
    rows
}

/// Each contender's median nanoseconds for an update, per entity.
///
/// It is the process's CPU time, since on a busy machine every long update is interrupted.
fn measure(entities: u32) -> [f64; 4] {
    let mut apps = contenders::ALL.map(|(_, contender)| app(entities, contender));
    let mut times = [(); 4].map(|()| Vec::new());
    let (warm_up, rounds) = (6, if entities < 1000 { 500 } else { 15 });
    for round in 0..warm_up + rounds {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            for _ in 0..20 {
                let began = ProcessTime::now();
                app.update();
                times.extend((round >= warm_up).then(|| began.elapsed()));
            }
        }
    }

    let [ours, others @ ..] = apps.each_mut().map(state);
    assert!(ours.iter().all(|&(_, moves, _)| moves > 3), "the entities did not start again");
    for (theirs, (name, _)) in others.iter().zip(&contenders::ALL[1..]) {
        for (ours, theirs) in ours.iter().zip(theirs) {
            let agree = ours.1 == theirs.1 && ours.2.abs_diff_eq(theirs.2, 0.05);
            assert!(agree, "{name} has {theirs:?}, and we have {ours:?}");
        }
    }
    times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2].as_nanos() as f64 / f64::from(entities)
    })
}

fn main() {
    let options = Options::parse();
    if !options.json {
        println!("Nanoseconds per entity in one update, and how many times ours that is\n");
        println!(
            "{:>8}{}",
            "entities",
            contenders::ALL.map(|(name, _)| format!("{name:>20}")).concat()
        );
    }
    for entities in [100, 10_000, 100_000] {
        let times @ [ours, tweening, tween, by_hand] = measure(entities);
        if options.json {
            let line = serde_json::json!({
                "entities": entities,
                "ours_ns": ours,
                "peer_ns": tweening,
                "bevy_tween_ns": tween,
                "by_hand_ns": by_hand,
            });
            println!("{line}");
        } else {
            let cells =
                times.map(|time| format!("{:>20}", format!("{time:.1} ({:.2}×)", time / ours)));
            println!("{entities:>8}{}", cells.concat());
        }
    }
}
