//! A scripted boss fight, with swept hits, graze, slow motion and a bomb. The game's logic is in `fight.rs`.
//!
//! ```sh
//! cargo run --release --example boss
//! ```

mod fight;
#[path = "../picture/mod.rs"]
mod picture;
mod stage;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use fight::Fight;
use picture::{Animation, Canvas, Outcome};
use stage::{ENEMY_RADIUS, FIELD, FRAMES, GRAZE_RADIUS, Instance, PLAYER_RADIUS, Score, Stage};
use tweenswarm::{Vec2, Vec3};

/// Plays a boss fight, and draws it from its instance buffer.
#[derive(Parser)]
struct Options {
    /// Frames to play, at 60 a second
    #[arg(long, default_value_t = FRAMES)]
    frames: u32,
    /// Where to write the animation
    #[arg(long, default_value = "boss.gif")]
    output: PathBuf,
    /// Write only the last frame, as a PNG
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    still: Option<PathBuf>,
}

const ZOOM: f32 = 0.625;
const WIDTH: usize = (FIELD.x * ZOOM) as usize;
const HEIGHT: usize = (FIELD.y * ZOOM) as usize;

fn draw(stage: &Stage, instances: &[Instance]) -> Canvas {
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    for &Instance { at, angle, look } in instances {
        let [red, green, blue, alpha] = look.colour.map(|part| f32::from(part) / 255.0);
        let (at, half) = (Vec2::from(at), Vec2::from_angle(angle) * look.size);
        canvas.line((at - half) * ZOOM, (at + half) * ZOOM, Vec3::new(red, green, blue) * alpha);
    }
    for enemy in &stage.enemies {
        canvas.circle(enemy.at * ZOOM, ENEMY_RADIUS * ZOOM, Vec3::new(0.03, 0.5, 0.06));
    }
    for (ship, radius) in
        [(stage.boss, 20.0), (stage.player, PLAYER_RADIUS), (stage.player, GRAZE_RADIUS)]
    {
        canvas.circle(ship.at * ZOOM, radius * ZOOM, Vec3::splat(3.0));
    }
    canvas
}

fn run(options: &Options) -> Outcome {
    let mut stage = Stage::new(Stage::USUAL);
    let mut fight = Fight::new(&stage)?;
    let mut animation = match options.still {
        None => Some(Animation::create(&options.output, WIDTH, HEIGHT)?),
        Some(_) => None,
    };
    for frame in 0..options.frames {
        stage.next_frame();
        fight.frame(&stage)?;
        if let Some(animation) = animation.as_mut().filter(|_| frame % 2 == 0) {
            animation.add(&draw(&stage, &fight.instances))?;
        }
    }
    if let Some(still) = &options.still {
        draw(&stage, &fight.instances).save_png(still)?;
    }

    let Score { enemies_hit, player_hit, grazes, items } = fight.score;
    println!("enemies  hit {enemies_hit} times");
    println!("player   hit {player_hit} times and grazed {grazes} times; {items} items collected");
    println!("picture  {}", options.still.as_ref().unwrap_or(&options.output).display());
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
