//! A boss fight: patterns from a moving boss, stop-and-go and splitting bullets, waves and missiles.
//!
//! ```sh
//! cargo run --release --example danmaku
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Canvas, Outcome};
use tweenswarm::{
    Anchor, Ease, EventKind, Pattern, Repeat, Shot, Shots, Target, Tween, Tweens, Vec2, Vec3,
};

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

const FRAME: f64 = 1.0 / 60.0;
const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
/// Bullets end as they leave this box. It is inset, so that the picture shows it.
const FIELD: (Vec2, Vec2) = (Vec2::splat(24.0), Vec2::new(1256.0, 696.0));
const BOSS: Vec2 = Vec2::new(520.0, 240.0);
const PLAYER: Vec2 = Vec2::new(310.0, 650.0);

/// A bullet's tag says how it is drawn.
const PETAL: u64 = 1;
const DART: u64 = 2;
const SPARK: u64 = 3;
const WAVE: u64 = 4;
const MISSILE: u64 = 5;

/// Everything that the boss does in the whole fight.
fn attack(bullets: &mut Shots<Vec2>, boss: Anchor, player: Anchor) -> Outcome {
    let petal =
        (Shot::new().speed(260.0).accelerate(-260.0).min_speed(0.0).lasting(1.0).tag(PETAL))
            .then(Shot::new().aimed_at(player).speed(80.0).accelerate(200.0).turn(0.4).tag(DART));
    bullets.emit(Pattern::ring(64).of(&petal).every(0.1).spin(0.13).from(boss))?;

    let sparks =
        Pattern::ring(40).stack(3, 0.6).of(Shot::new().speed(130.0).drag(1.2).lasting(1.5));
    let shell = Shot::new()
        .velocity([0.0, -200.0])
        .gravity([0.0, 260.0])
        .lasting(1.2)
        .tag(SPARK)
        .split(sparks);
    bullets.emit(Pattern::fan(2, 2.4).of(shell.from(boss).speed(400.0)).every(0.9))?;

    for amplitude in [-30.0, 30.0] {
        let strand = Shot::new().speed(240.0).wave(1.0, amplitude).tag(WAVE);
        bullets.emit(Pattern::ring(1).of(strand).every(0.01).from([FIELD.0.x, 560.0]))?;
    }

    let missile =
        Shot::new().speed(280.0).homing(player, 1.3).lasting(2.5).tag(MISSILE).then(Shot::new());
    bullets.emit(Pattern::fan(2, 4.0).of(missile).aimed_at(player).every(0.1).from(boss))?;
    Ok(())
}

fn run(options: &Options) -> Outcome {
    // The two ships sway from side to side.
    let mut ships = Tweens::new();
    let [boss_ship, player_ship] =
        [(BOSS, 240.0, 4.0), (PLAYER, 660.0, 3.5)].map(|(from, width, seconds)| {
            let sway = Tween::line(from, from + Vec2::X * width).ease(Ease::SINE_IN_OUT);
            ships.spawn(sway.duration(seconds).endless(Repeat::PingPong))
        });

    let mut bullets = Shots::new();
    bullets.set_bounds(FIELD.0, FIELD.1)?;
    let (boss, player) = (bullets.add_anchor(BOSS)?, bullets.add_anchor(PLAYER)?);
    attack(&mut bullets, boss, player)?;

    let (steered, mut at) = ([(boss_ship?, boss), (player_ship?, player)], [BOSS, PLAYER]);
    let (mut events, mut hits, mut escaped, mut damage) = (Vec::new(), Vec::new(), 0, 0);
    for _ in 0..options.frames {
        let was = at[1];
        ships.step(FRAME, &mut events)?;
        for ((ship, anchor), at) in steered.into_iter().zip(&mut at) {
            *at = ships.value(ship).ok_or("a ship has gone")?;
            bullets.move_anchor(anchor, *at)?;
        }
        let ship = Target::circle(0, at[1], 14.0).moved_by(at[1] - was);
        bullets.step_against(FRAME, &[ship], &mut events, &mut hits)?;
        escaped += events.iter().filter(|event| event.kind() == EventKind::LeftBounds).count();
        damage += hits.len();
    }

    draw(&bullets, at).save_png(&options.output)?;
    println!(
        "bullets  {escaped} left the field, {damage} hit the player, {} on screen",
        bullets.len()
    );
    println!(
        "picture  {}: petals in pink turn into darts in blue; sparks in white, waves in green, missiles in gold",
        options.output.display()
    );
    Ok(())
}

fn draw(bullets: &Shots<Vec2>, [boss, player]: [Vec2; 2]) -> Canvas {
    let mut canvas = Canvas::new(SCREEN.x as usize, SCREEN.y as usize);
    let corners = [FIELD.0, FIELD.0.with_x(FIELD.1.x), FIELD.1, FIELD.0.with_y(FIELD.1.y), FIELD.0];
    corners.windows(2).for_each(|side| canvas.line(side[0], side[1], Vec3::splat(0.08)));
    bullets.for_each_batch(|batch| {
        for ((_, tag, at), &direction) in batch.rows().zip(batch.directions()) {
            match tag {
                PETAL => canvas.circle(at, 2.2, Vec3::new(0.6, 0.04, 0.3)),
                DART => canvas.arrow(at, direction, 3.0, Vec3::new(0.05, 0.5, 1.6)),
                SPARK => canvas.circle(at, 1.2, Vec3::splat(0.3)),
                WAVE => canvas.circle(at, 1.0, Vec3::new(0.03, 0.25, 0.05)),
                _ => canvas.arrow(at, direction, 6.0, Vec3::new(3.0, 1.3, 0.1)),
            }
        }
    });
    for (at, radius) in [(boss, 20.0), (player, 3.0), (player, 14.0)] {
        canvas.circle(at, radius, Vec3::splat(5.0));
    }
    canvas
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
