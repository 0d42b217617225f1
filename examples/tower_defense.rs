//! Creeps walk a route in lanes while towers slow them, knock them back and shoot the leader.
//!
//! ```sh
//! cargo run --release --example tower_defense
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Canvas, Outcome};
use tweenswarm::{EventKind, Follower, Followers, Handle, Index, Path, Tween, Tweens, Vec2, Vec3};

/// Plays a wave of a tower defence and draws its last frame.
#[derive(Parser)]
struct Options {
    /// Frames to run, at 60 a second
    #[arg(long, default_value_t = 1210)]
    frames: u32,
    /// Where to write the picture
    #[arg(long, default_value = "tower_defense.png")]
    output: PathBuf,
}

const WAYPOINTS: [[f32; 2]; 5] =
    [[100.0, -40.0], [550.0, 250.0], [200.0, 650.0], [500.0, 1000.0], [375.0, 1300.0]];
const CREEPS: u64 = 260;
const WALK: f32 = 160.0;
/// The bog lies between these distances along the route.
const BOG: [f32; 2] = [330.0, 520.0];
const HAMMER: (Vec2, f32) = (Vec2::new(150.0, 640.0), 105.0);
const CANNON: (Vec2, f32) = (Vec2::new(340.0, 1030.0), 215.0);
const SHOT_SECONDS: f64 = 0.4;

#[derive(Default)]
struct Game {
    creeps: Followers<Vec2>,
    shots: Tweens<Vec2>,
    index: Index<Follower<Vec2>>,
    /// Where each creep that the hammer last hit was standing.
    knocked: Vec<(Handle, Vec2)>,
    killed: u32,
    leaked: u32,
}

impl Game {
    fn frame(&mut self, frame: u32) -> Outcome {
        let mut events = Vec::new();
        self.creeps.step(1.0 / 60.0, &mut events)?;
        for event in &events {
            match event.kind() {
                EventKind::Passed { mark, .. } => {
                    self.creeps.set_rate(event.handle(), [0.35, 1.0][mark as usize])?;
                }
                EventKind::Finished => self.leaked += 1,
                _ => {}
            }
        }

        // A shot's tag is its victim's handle, which may be stale by the time that it lands.
        self.shots.step(1.0 / 60.0, &mut events)?;
        self.killed +=
            events.iter().map(|hit| u32::from(self.creeps.remove(hit.tag().into()))).sum::<u32>();

        let (cannon_fires, hammer_falls) = (frame.is_multiple_of(30), frame.is_multiple_of(120));
        if cannon_fires || hammer_falls {
            self.creeps.write_index(&mut self.index)?;
        }
        if cannon_fires
            && let Some(leader) = self.index.nearest_end(CANNON.0, CANNON.1, |_| true)?
            && let Some(impact) = self.creeps.predict(leader.handle(), SHOT_SECONDS)?
        {
            let shot = Tween::line(CANNON.0, impact).duration(SHOT_SECONDS);
            self.shots.spawn(shot.tag(leader.handle().into()))?;
        }
        if hammer_falls {
            let hit = self.index.within(HAMMER.0, HAMMER.1)?;
            self.knocked = hit.map(|creep| (creep.handle(), creep.value())).collect();
            for &(creep, _) in &self.knocked {
                self.creeps.knock_back(creep, 122.0)?;
            }
        }
        Ok(())
    }

    /// Turned on its side, so that the creeps walk from left to right.
    fn draw(&self, route: &Path<Vec2>) -> Outcome<Canvas> {
        const ZOOM: f32 = 0.92;
        let (ice, fire, gold) =
            (Vec3::new(0.1, 0.6, 1.6), Vec3::new(1.8, 0.25, 0.05), Vec3::new(2.5, 1.6, 0.1));
        let turned = |v: Vec2| Vec2::new(v.y, v.x);
        let pixel = |at: Vec2| (turned(at) + Vec2::new(65.0, -15.0)) * ZOOM;
        let mut canvas = Canvas::new(1280, 580);

        for distance in (0..route.length() as u32 * 2).map(|half| half as f32 / 2.0) {
            let (at, side) = (route.position(distance), route.direction(distance).perp() * 36.0);
            let ground =
                if (BOG[0]..BOG[1]).contains(&distance) { ice * 0.012 } else { Vec3::splat(0.005) };
            canvas.line(pixel(at - side), pixel(at + side), ground);
        }
        for ((at, range), colour) in [(HAMMER, fire), (CANNON, gold)] {
            canvas.circle(pixel(at), range * ZOOM, colour * 0.12);
            (1..9).for_each(|radius| canvas.circle(pixel(at), radius as f32, colour));
        }
        for &(creep, was) in &self.knocked {
            canvas.circle(pixel(was), 2.0, fire);
            self.creeps
                .value(creep)
                .into_iter()
                .for_each(|now| canvas.line(pixel(was), pixel(now), fire * 0.08));
        }
        self.creeps.for_each_batch(|batch| {
            for row in (0..batch.tags().len()).filter(|&row| batch.has_started(row)) {
                let creep = batch.handles()[row];
                let colour = match self.creeps.speed(creep) {
                    Some(speed) if speed < WALK => ice,
                    _ if self.knocked.iter().any(|&(hit, _)| hit == creep) => fire,
                    _ => Vec3::new(0.3, 1.2, 0.25),
                };
                canvas.arrow(
                    pixel(batch.values()[row]),
                    turned(batch.directions()[row]),
                    5.0,
                    colour,
                );
            }
        });
        self.shots.for_each_batch(|batch| {
            for (&at, &victim) in batch.values().iter().zip(batch.tags()) {
                canvas.line(pixel(CANNON.0), pixel(at), gold * 0.5);
                canvas.circle(pixel(at), 2.0, gold);
                self.creeps
                    .value(victim.into())
                    .into_iter()
                    .for_each(|at| canvas.circle(pixel(at), 11.0, gold));
            }
        });
        Ok(canvas)
    }
}

fn run(options: &Options) -> Outcome {
    let route = Path::catmull_rom(&WAYPOINTS).build()?.with_marks(&BOG)?;
    let mut game = Game::default();
    for creep in 0..CREEPS {
        let lane = (creep % 3) as f32 * 22.0 - 22.0;
        game.creeps.spawn(
            Follower::new(&route)
                .speed(WALK)
                .delay(creep as f64 * 0.09)
                .offset(lane)
                .report_marks(),
        )?;
    }
    (1..=options.frames).try_for_each(|frame| game.frame(frame))?;

    println!("route    {:.3} long", route.length());
    println!(
        "creeps   {} shot, {} got through, {} still to deal with",
        game.killed,
        game.leaked,
        game.creeps.len()
    );
    if let Some(remaining) =
        game.creeps.nearest_end().and_then(|leader| game.creeps.remaining(leader))
    {
        println!("leader   {remaining:.1} from the end");
    }
    game.draw(&route)?.save_png(&options.output)?;
    println!(
        "picture  {}: slowed in blue, knocked back in red, the cannon's target in gold",
        options.output.display()
    );
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
