//! A small picture of each kind of shot and pattern, for the manual's page on bullets.
//!
//! ```sh
//! cargo run --release --example patterns
//! ```

mod picture;

use std::path::{Path as FilePath, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use picture::{Canvas, Outcome};
use tweenswarm::{Anchor, Follower, Motion, Path, Pattern, Pool, Shot, Spatial, Tween, Vec2, Vec3};

/// Draws each pattern two seconds after it begins, with the trails of its bullets.
#[derive(Parser)]
struct Options {
    /// The folder to write the pictures to
    #[arg(long, default_value = "patterns")]
    output: PathBuf,
}

const SIZE: usize = 240;
const STEPS: u32 = 240;
const BULLET: Vec3 = Vec3::new(0.9, 0.25, 0.03);
const TRAIL: Vec3 = Vec3::new(0.004, 0.03, 0.1);
const LEFT: [f32; 2] = [-105.0, 0.0];

/// `pattern` is given an anchor that runs up the right of the picture. The origin is in the middle, and +Y is up.
fn draw<M: Motion<Value: Spatial>>(
    folder: &FilePath,
    name: &str,
    pattern: impl FnOnce(Anchor) -> Pattern<M>,
) -> Outcome {
    let runner = |step: u32| {
        let at = [90.0, 160.0 * step as f32 / STEPS as f32 - 80.0, 0.0];
        *bytemuck::from_bytes::<M::Value>(&bytemuck::bytes_of(&at)[..size_of::<M::Value>()])
    };
    // In 3D, z comes out of the picture towards the lower left.
    let pixel = |value: M::Value| {
        let mut at = [0.0; 3];
        bytemuck::bytes_of_mut(&mut at)[..size_of_val(&value)]
            .copy_from_slice(bytemuck::bytes_of(&value));
        Vec2::new(at[0] - 0.35 * at[2], 0.2 * at[2] - at[1]) + SIZE as f32 / 2.0
    };

    let (mut pool, mut canvas) = (Pool::<M>::new(), Canvas::new(SIZE, SIZE));
    let anchor = pool.add_anchor(runner(0))?;
    let pattern = pattern(anchor);
    pool.emit(pattern)?;
    for step in 1..=STEPS {
        pool.move_anchor(anchor, runner(step))?;
        pool.step(2.0 / f64::from(STEPS), &mut Vec::new())?;
        pool.for_each_batch(|batch| {
            batch.values().iter().for_each(|&at| canvas.spark(pixel(at), TRAIL))
        });
    }
    pool.for_each_batch(|batch| {
        batch.values().iter().for_each(|&at| canvas.circle(pixel(at), 1.5, BULLET))
    });
    if matches!(name, "aimed" | "moving" | "stop_and_go" | "homing" | "fly_to" | "items") {
        canvas.line(pixel(runner(0)), pixel(runner(STEPS)), Vec3::splat(0.1));
        canvas.circle(pixel(runner(STEPS)), 6.0, Vec3::ONE);
    }
    canvas.save_png(&folder.join(name).with_extension("png"))
}

fn run(folder: &FilePath) -> Outcome {
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    let shot = || Shot::<Vec2>::new().speed(52.0);
    let dart = || Shot::<Vec2>::new().speed(100.0).from(LEFT);
    let flat = |name, pattern: &dyn Fn(Anchor) -> Pattern<Shot<Vec2>>| draw(folder, name, pattern);

    flat("ring", &|_| Pattern::ring(24).of(shot()))?;
    flat("fan", &|_| Pattern::fan(9, 1.0).of(dart()))?;
    flat("spiral", &|_| Pattern::ring(3).of(shot()).every(0.05).spin(0.13))?;
    flat("stack", &|_| Pattern::ring(12).of(shot()).stack(5, 0.4))?;
    flat("scatter", &|_| Pattern::fan(60, 0.0).of(dart()).scatter(0.9).scatter_speed(0.1).seed(7))?;
    flat("aimed", &|player| Pattern::fan(3, 0.1).of(dart()).aimed_at(player).every(0.25))?;
    flat("moving", &|boss| Pattern::ring(1).of(shot().speed(-100.0)).from(boss).every(0.04))?;

    flat("turn", &|_| Pattern::ring(12).of(shot().speed(20.0).accelerate(50.0).turn(1.5)))?;
    flat("gravity", &|_| {
        Pattern::fan(11, 1.2).of(shot().angle(1.57).speed(190.0).gravity([0.0, -170.0]).drag(0.6))
    })?;
    flat("wave", &|_| Pattern::ring(8).of(shot().wave(1.5, 8.0)))?;
    flat("stop_and_go", &|player| {
        let slow = shot().speed(140.0).accelerate(-140.0).lasting(1.0);
        Pattern::ring(20).of(slow.then(Shot::new().aimed_at(player).speed(60.0)))
    })?;
    flat("split", &|_| {
        Pattern::ring(6).of(shot().lasting(1.2).split(Pattern::fan(7, 1.6).of(Shot::new())))
    })?;
    flat("homing", &|player| Pattern::fan(9, 2.4).of(dart().speed(110.0).homing(player, 1.2)))?;
    flat("fly_to", &|player| {
        Pattern::fan(11, 2.4).of(dart().speed(200.0).fly_to(player).lasting(2.4))
    })?;

    let curl = Path::bezier(&[[0.0, 0.0], [90.0, 0.0], [110.0, 70.0], [40.0, 70.0]]).build()?;
    draw(folder, "followers", |_| Pattern::ring(10).of(Follower::new(&curl).duration(2.1)))?;
    draw(folder, "items", |player| {
        let item = Tween::quadratic([0.0, 0.0], [130.0, 0.0], [0.0, 0.0]).end_on(player);
        Pattern::ring(20).of(item.duration(2.4)).from([-60.0, 0.0])
    })?;

    let spatial = |name, pattern: Pattern<Shot<Vec3>>| draw(folder, name, |_| pattern);
    spatial("cone", Pattern::cone(24, 0.8).of(Shot::new().speed(95.0)).from([-105.0, 0.0, 0.0]))?;
    spatial("sphere", Pattern::sphere(200).of(Shot::new().speed(50.0)))?;
    let arc = Tween::quadratic([0.0; 3], [60.0, 170.0, 0.0], [210.0, 0.0, 0.0]);
    draw(folder, "volley", |_| {
        Pattern::cone(3, 0.0).of(arc).every(0.03).spin(0.1).from([-105.0, 0.0, 0.0])
    })?;
    println!("pictures  {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse().output))
}
