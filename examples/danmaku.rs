//! A bullet-hell screen: rings and spirals from one path each, waves, homing shots and culling.
//!
//! ```sh
//! cargo run --release --example danmaku
//! ```

mod picture;

use std::f32::consts::TAU;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Canvas, Outcome};
use tweenswarm::{Follower, Followers, Motion, Path, Pool, Tween, Tweens, Vec2, Vec3, Wave};

/// Fires bullet patterns at a moving player and draws the last frame.
#[derive(Parser)]
struct Options {
    /// Frames to run, at 60 a second
    #[arg(long, default_value_t = 500)]
    frames: u32,
    /// Where to write the picture
    #[arg(long, default_value = "danmaku.png")]
    output: PathBuf,
}

const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
/// Bullets are culled outside this box. It is inset, so that the picture shows it.
const FIELD: (Vec2, Vec2) = (Vec2::splat(24.0), Vec2::new(1256.0, 696.0));
const RING_BOSS: Vec2 = Vec2::new(300.0, 250.0);
const SPIRAL_BOSS: Vec2 = Vec2::new(980.0, 250.0);
const LAUNCHER: Vec2 = Vec2::new(640.0, 60.0);

/// A bullet's tag is its pattern.
const RING: u64 = 0;
const SPIRAL: u64 = 1;
const WAVE: u64 = 2;
const HOMING: u64 = 3;
const COLOURS: [Vec3; 4] = [
    Vec3::new(0.5, 0.03, 0.25),
    Vec3::new(0.05, 0.5, 1.6),
    Vec3::new(0.2, 1.4, 0.3),
    Vec3::new(3.0, 1.3, 0.1),
];

fn player(frame: u32) -> Vec2 {
    Vec2::new(640.0 + 330.0 * (frame as f32 / 70.0).sin(), 650.0)
}

#[derive(Default)]
struct Score {
    fired: usize,
    culled: usize,
    hits: usize,
}

impl Score {
    /// Steps either kind of pool, and removes the bullets that hit the player or left the field.
    fn settle<M: Motion<Value = Vec2>>(&mut self, bullets: &mut Pool<M>, player: Vec2) -> Outcome {
        let mut found = Vec::new();
        bullets.step(1.0 / 60.0, &mut Vec::new())?;
        bullets.find_within(player, 14.0, &mut found)?;
        self.hits += bullets.remove_batch(&found);
        bullets.find_outside(FIELD.0, FIELD.1, &mut found)?;
        self.culled += bullets.remove_batch(&found);
        Ok(())
    }
}

fn draw<M: Motion<Value = Vec2>>(canvas: &mut Canvas, bullets: &Pool<M>) {
    bullets.for_each_batch(|batch| {
        for ((&at, &direction), &tag) in
            batch.values().iter().zip(batch.directions()).zip(batch.tags())
        {
            let colour = COLOURS[tag as usize];
            match tag {
                RING => canvas.spark(at, colour),
                WAVE => canvas.circle(at, 1.6, colour),
                SPIRAL => canvas.arrow(at, direction, 3.0, colour),
                _ => canvas.arrow(at, direction, 6.0, colour),
            }
        }
    });
}

fn run(options: &Options) -> Outcome {
    let ray = Path::polyline(&[[0.0, 0.0], [420.0, 0.0]]).build()?;
    let curl = Path::bezier(&[[0.0, 0.0], [190.0, 0.0], [230.0, 190.0], [40.0, 330.0]]).build()?;
    let (mut patterns, mut shots, mut missiles) = (Followers::new(), Tweens::new(), Vec::new());
    let mut score = Score::default();

    for frame in 0..options.frames {
        let (time, before) = (frame as f32 / 60.0, patterns.len() + shots.len());
        if frame % 45 == 0 {
            for angle in (0..10_000).map(|i| i as f32 / 10_000.0 * TAU) {
                let petals = 0.85 + 0.15 * (6.0 * angle + time).cos();
                patterns.spawn(
                    Follower::new(&ray)
                        .speed(90.0)
                        .rotate(angle)
                        .scale(petals)
                        .translate(RING_BOSS)
                        .tag(RING),
                )?;
            }
        }
        for arm in (0..5).filter(|_| frame % 2 == 0) {
            let angle = arm as f32 / 5.0 * TAU - time * 1.1;
            patterns.spawn(
                Follower::new(&curl).speed(120.0).rotate(angle).translate(SPIRAL_BOSS).tag(SPIRAL),
            )?;
        }
        for phase in [0.0, TAU / 2.0] {
            let wave = Wave::new(5.0, 70.0).end_amplitude(10.0).phase(phase);
            shots.spawn(
                Tween::line([30.0, 550.0], [1250.0, 550.0]).wave(wave).duration(5.0).tag(WAVE),
            )?;
        }
        for side in [-1.0, 1.0].into_iter().filter(|_| frame % 5 == 0) {
            let missile = Tween::quadratic(
                LAUNCHER,
                LAUNCHER + Vec2::new(side * 260.0, 160.0),
                player(frame),
            );
            missiles.push(shots.spawn(missile.constant_speed().duration(2.5).tag(HOMING))?);
        }
        score.fired += patterns.len() + shots.len() - before;

        missiles.retain(|&missile| shots.contains(missile));
        shots.set_end_batch(&missiles, player(frame))?;
        score.settle(&mut patterns, player(frame))?;
        score.settle(&mut shots, player(frame))?;
    }

    let mut canvas = Canvas::new(SCREEN.x as usize, SCREEN.y as usize);
    let corners = [FIELD.0, FIELD.0.with_x(FIELD.1.x), FIELD.1, FIELD.0.with_y(FIELD.1.y), FIELD.0];
    corners.windows(2).for_each(|side| canvas.line(side[0], side[1], Vec3::splat(0.08)));
    draw(&mut canvas, &patterns);
    draw(&mut canvas, &shots);
    [3.0, 14.0]
        .into_iter()
        .for_each(|radius| canvas.circle(player(options.frames), radius, Vec3::splat(5.0)));
    canvas.save_png(&options.output)?;

    let Score { fired, culled, hits } = score;
    println!(
        "bullets  {fired} fired, {culled} culled, {hits} hit the player, {} on screen",
        patterns.len() + shots.len()
    );
    println!(
        "picture  {}: rings in pink, spirals in blue, waves in green, homing in gold",
        options.output.display()
    );
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
