//! Doors that swing open and shut by a keyframe curve, as an Unreal timeline would drive them.
//!
//! Each door's transform is that of its centre. A dual-quaternion blend swings that round the
//! hinge, where a blend part by part would cut the corner: try `--blend slerp`.
//!
//! ```sh
//! cargo run --release --example doors
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use picture::{Canvas, Outcome};
use tweenswarm::glam::Mat4;
use tweenswarm::{
    Blend, Curve, Ease, EventKind, Keyframe, Quat, Smoothing, Transform, Tween, Tweens, Vec2, Vec3,
};

/// Swings doors at a fixed tick rate, stops some as if blocked, and draws a corner of the last frame.
#[derive(Parser)]
struct Options {
    /// How many doors
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: u32,
    /// Ticks a second
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1000))]
    tick_rate: u32,
    /// Seconds to run for
    #[arg(long, default_value_t = 5)]
    seconds: u16,
    /// How transforms are blended
    #[arg(long, value_enum, default_value_t = Blending::DualQuat)]
    blend: Blending,
    /// Unreal's interpolation speed; 0 is no smoothing
    #[arg(long, default_value_t = 20.0)]
    smoothing: f32,
    /// Where to write the picture
    #[arg(long, default_value = "doors.png")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Blending {
    DualQuat,
    Slerp,
}

/// Doors in a row of the hall.
const ROW: u32 = 316;
/// From a door's centre to its hinge, in metres.
const TO_HINGE: Vec3 = Vec3::new(-0.5, 0.0, 0.0);

struct Door {
    hinge: Vec3,
    /// Shut and open.
    poses: [Transform; 2],
    opening: bool,
    /// Whether its last swing was cut short.
    blocked: bool,
}

impl Door {
    fn new(hinge: Vec3) -> Self {
        let pose =
            |rotation: Quat| Transform::new(hinge - rotation * TO_HINGE, rotation, Vec3::ONE);
        Self {
            hinge,
            poses: [0.0, -1.7].map(Quat::from_rotation_y).map(pose),
            opening: true,
            blocked: false,
        }
    }

    fn goal(&self) -> Transform {
        self.poses[usize::from(self.opening)]
    }
}

fn run(options: &Options) -> Outcome {
    // A slow start, a swing a little too far, and back.
    let keys = [(0.0, 0.0), (0.2, 0.08), (0.75, 1.07), (1.0, 0.98), (1.2, 1.0)];
    let ease =
        Ease::curve(&Curve::through(&keys.map(|(time, way)| Keyframe::cubic(time, way))).build()?)?;
    let blend = match options.blend {
        Blending::DualQuat => Blend::DualQuat,
        Blending::Slerp => Blend::Slerp,
    };
    let smoothing = Smoothing::interp_speed(options.smoothing).settle(1e-3);
    let swing = |tag: u64, door: &Door, from: Transform| {
        Tween::line(from, door.goal()).ease(ease.clone()).blend(blend).smooth(smoothing).tag(tag)
    };

    let (mut pool, mut doors, mut handles) = (Tweens::new(), Vec::new(), Vec::new());
    for index in 0..options.count {
        let hinge = Vec3::new((index % ROW) as f32 * 1.6, 0.0, (index / ROW) as f32 * 2.8);
        let (door, wave) = (Door::new(hinge), hinge.length() * 0.06 % 1.5);
        handles.push(pool.spawn(swing(index.into(), &door, door.poses[0]).delay(wave))?);
        doors.push(door);
    }

    let (mut events, mut rng) = (Vec::new(), fastrand::Rng::with_seed(1));
    let (mut matrices, mut tags) = (Vec::<Mat4>::new(), Vec::new());
    let (ticks, dt) =
        (u32::from(options.seconds) * options.tick_rate, 1.0 / f64::from(options.tick_rate));
    let (mut finished, mut stopped, mut inexact, began) = (0, 0, 0, Instant::now());
    pool.sample().matrices(&mut matrices).tags(&mut tags).write()?;
    for _ in 0..ticks {
        // Each second, someone walks into one door in twenty.
        for _ in 0..(f64::from(options.count) / 20.0 * dt + rng.f64()) as u32 {
            pool.stop(handles[rng.usize(..handles.len())]);
        }
        pool.step(dt, &mut events)?;
        for event in &events {
            let (index, at) = (event.tag() as usize, event.value());
            let door = &mut doors[index];
            door.blocked = event.kind() == EventKind::Stopped;
            stopped += usize::from(door.blocked);
            finished += usize::from(!door.blocked);
            inexact += usize::from(!door.blocked && at != door.goal());
            door.opening = !door.opening;
            handles[index] = pool.spawn(swing(event.tag(), door, at).delay(0.3))?;
        }
        pool.sample().matrices(&mut matrices).tags(&mut tags).write()?;
    }
    let each = began.elapsed().as_secs_f64() / f64::from(ticks.max(1));

    let placed = || matrices.iter().zip(tags.iter().map(|&tag| &doors[tag as usize]));
    let drift =
        placed().map(|(matrix, door)| matrix.transform_point3(TO_HINGE).distance(door.hinge));
    println!("doors    {} for {ticks} ticks, on {}", doors.len(), pool.backend());
    println!(
        "events   {finished} finished ({inexact} not exactly at their end), {stopped} stopped"
    );
    println!("hinges   at most {:.1} mm from where they belong", 1e3 * drift.fold(0.0, f32::max));
    println!(
        "time     {:.2} ms a tick, {:.1} ns a door",
        each * 1e3,
        each * 1e9 / doors.len() as f64
    );

    let mut canvas = Canvas::new(1280, 720);
    placed()
        .filter(|(_, door)| door.hinge.max_element() < 45.0)
        .for_each(|(matrix, door)| draw(&mut canvas, matrix, door));
    canvas.save_png(&options.output)?;
    println!(
        "picture  {}: opening in gold, shutting in blue, blocked in red",
        options.output.display()
    );
    Ok(())
}

fn draw(canvas: &mut Canvas, matrix: &Mat4, door: &Door) {
    let seen =
        |at: Vec3| Vec2::new(40.0 + 42.0 * at.x - 9.0 * at.z, 80.0 + 36.0 * at.z - 26.0 * at.y);
    let corner = |x, y| seen(matrix.transform_point3(Vec3::new(x, y, 0.0)));
    let light = match (door.blocked, door.opening) {
        (true, _) => Vec3::new(1.0, 0.03, 0.03),
        (_, true) => Vec3::new(0.7, 0.35, 0.03),
        _ => Vec3::new(0.04, 0.25, 0.8),
    };
    let outline = [
        corner(-0.5, 0.0),
        corner(0.5, 0.0),
        corner(0.5, 2.0),
        corner(-0.5, 2.0),
        corner(-0.5, 0.0),
    ];
    outline.windows(2).for_each(|side| canvas.line(side[0], side[1], light));
    for x in (0..60).map(|stripe| stripe as f32 / 60.0 - 0.5) {
        canvas.line(corner(x, 0.0), corner(x, 2.0), light * 0.06);
    }
    canvas.line(seen(door.hinge), seen(door.hinge + Vec3::X), Vec3::splat(0.15));
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
