//! A cut-scene on one timeline, which is played and then scrubbed, and a menu that is closed half-way.
//!
//! ```sh
//! cargo run --release --example cutscene
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Animation, Canvas, Outcome, Size};
use tweenswarm::chain::{
    At, Chain, ChainHandle, Chains, Context, Host, Stagger, Timeline, properties, timeline, tween,
};
use tweenswarm::{Ease, Effect, Path, Repeat, Vec2, Vec3};

/// Plays a cut-scene and a menu, and writes them as an animation.
#[derive(Parser)]
struct Options {
    /// Draw only one frame in so many
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// Where to write the animation
    #[arg(long, default_value = "cutscene.gif")]
    output: PathBuf,
}

#[derive(Clone, Copy, Default)]
struct Actor {
    position: Vec2,
    size: f32,
    score: u32,
}

struct Stage {
    actors: [Actor; ACTORS],
    caption: &'static str,
}

impl Host for Stage {
    type Target = usize;

    fn exists(&self, actor: usize) -> bool {
        actor < ACTORS
    }
}

properties! {
    |stage: Stage, actor| stage.actors.get_mut(actor);
    POSITION: Property<Vec2> = position;
    SIZE: Property<f32> = size;
    SCORE: Counter = score;
}

const CAMERA: usize = 0;
const HERO: usize = 1;
const OGRE: usize = 2;
const ROCK: usize = 3;
const COINS: std::ops::Range<usize> = 4..11;
const BUTTONS: std::ops::Range<usize> = 11..15;
const ACTORS: usize = BUTTONS.end;
const GROUND: f32 = 230.0;

impl Stage {
    fn new() -> Self {
        let actor = |x, y, size| Actor { position: Vec2::new(x, y), size, score: 0 };
        let actors = std::array::from_fn(|id| match id {
            CAMERA => actor(0.0, 0.0, 0.0),
            HERO => actor(-30.0, GROUND - 16.0, 16.0),
            OGRE => actor(430.0, GROUND - 36.0, 36.0),
            ROCK => actor(0.0, 0.0, 0.0),
            _ if COINS.contains(&id) => actor(340.0 + 30.0 * (id - COINS.start) as f32, 130.0, 0.0),
            _ => actor(20.0, 50.0 + 34.0 * (id - BUTTONS.start) as f32, 0.0),
        });
        Self { actors, caption: "" }
    }
}

/// Shows the caption from here on. Going backwards, it puts back the one before.
fn caption(before: &'static str, after: &'static str) -> impl Fn(Context<Stage>) {
    move |cx| cx.host.caption = if cx.is_heading_back { before } else { after }
}

fn scene() -> Outcome<Timeline<Stage>> {
    let walk = tween(HERO).by(1.2, POSITION, [220.0, 0.0]).ease(Ease::SINE_OUT);
    let hops = tween(HERO).effect(1.2, POSITION, Effect::jump([0.0, -18.0]).swings(4));
    let drop_in = tween(OGRE).from(0.5, POSITION, [430.0, -60.0]).ease(Ease::QUAD_IN);
    let quake = Chain::new().effect(0.6, POSITION, Effect::shake([8.0, 12.0]));
    let growl = Timeline::from(tween(OGRE).by(0.15, SIZE, 6.0)).laps(4, Repeat::PingPong);
    let arc = Path::catmull_rom(&[[190.0, 200.0], [310.0, 90.0], [420.0, 170.0]]).build()?;
    let throw = tween(ROCK).set(SIZE, 6.0).follow(0.6, POSITION, &arc).set(SIZE, 0.0);
    let pop = Chain::new().to(0.4, SIZE, 10.0).ease(Ease::BACK_OUT);
    Ok(timeline(CAMERA)
        .then(walk)
        .then(hops)
        .at(At::WITH_LAST)
        .then(drop_in)
        .at(At::END.plus(-0.2))
        .label("landed")
        .call(caption("", "An ogre!"))
        .then(quake)
        .then(growl)
        .at(At::label("landed").plus(0.3))
        .then(throw)
        .call(caption("An ogre!", "Got him."))
        .then(tween(OGRE).to(0.4, SIZE, 0.0).ease(Ease::BACK_IN))
        .stagger(COINS, Stagger::each(0.1).from_center(), pop)
        .then(tween(HERO).count_to(0.7, SCORE, 123_456_789))
        .at(At::WITH_LAST)
        .hold())
}

fn menu() -> Timeline<Stage> {
    let slide_in = Chain::new().from(0.5, POSITION, [-130.0, 100.0]).ease(Ease::CUBIC_OUT);
    timeline(CAMERA).stagger(BUTTONS, Stagger::each(0.15), slide_in).hold()
}

fn draw(stage: &Stage, doing: &str, progress: f32) -> Canvas {
    let (mut canvas, Stage { actors, caption }) = (Canvas::new(600, 300), stage);
    let (white, gold, camera) =
        (Vec3::splat(2.0), Vec3::new(3.0, 1.8, 0.1), actors[CAMERA].position);
    canvas.line(Vec2::new(-20.0, GROUND) + camera, Vec2::new(620.0, GROUND) + camera, white * 0.1);
    for (id, actor) in actors.iter().enumerate().filter(|(_, actor)| actor.size > 0.2) {
        let colour = match id {
            HERO => Vec3::new(0.1, 1.0, 3.0),
            OGRE => Vec3::new(0.4, 2.0, 0.2),
            ROCK => white,
            _ => gold,
        };
        for ring in [1.0, 0.9] {
            canvas.circle(actor.position + camera, actor.size * ring, colour);
        }
    }
    for (button, name) in actors[BUTTONS].iter().zip(["Resume", "Replay", "Options", "Quit"]) {
        canvas.text(button.position, name, Size::Size20, white);
    }
    canvas.text(Vec2::new(250.0, 30.0), caption, Size::Size20, white);
    canvas.text(Vec2::new(470.0, 8.0), &format!("{:>9}", actors[HERO].score), Size::Size20, gold);
    canvas.text(Vec2::new(20.0, 250.0), doing, Size::Size20, white * 0.2);
    canvas.line(Vec2::new(20.0, 284.0), Vec2::new(580.0, 284.0), white * 0.1);
    canvas.circle(Vec2::new(20.0 + 560.0 * progress, 284.0), 4.0, gold);
    canvas
}

/// Steers the two timelines as a player might, and says what it is doing.
fn direct(
    frame: u16,
    [scene, menu]: [ChainHandle; 2],
    tweens: &mut Chains<Stage>,
    stage: &mut Stage,
) -> Outcome<&'static str> {
    match frame {
        0 => _ = tweens.pause(menu),
        130 => _ = tweens.pause(scene),
        131..220 => {
            let sway = (f64::from(frame - 130) / 89.0 * std::f64::consts::TAU).cos();
            let end = tweens.duration(scene).ok_or("the scene has gone")?;
            tweens.seek_with_hooks(scene, end * (0.55 + 0.45 * sway), stage)?;
        }
        220 | 255 => _ = tweens.play(menu)?,
        234 => _ = tweens.reverse(menu)?,
        _ => {}
    }
    Ok(match frame {
        0..130 => "playing",
        130..220 => "scrubbing back and forth",
        220..234 => "opening the menu",
        234..255 => "closing it half-way",
        _ => "opening it again",
    })
}

fn run(options: &Options) -> Outcome {
    let (mut stage, mut tweens) = (Stage::new(), Chains::new());
    let handles = [scene()?.start(&mut tweens)?, menu().start(&mut tweens)?];
    let mut animation = Animation::create(&options.output, 600, 300)?;
    for frame in 0..305 {
        let doing = direct(frame, handles, &mut tweens, &mut stage)?;
        tweens.step(1.0 / 30.0, &mut stage)?;
        if frame % options.every == 0 {
            animation.add(&draw(&stage, doing, tweens.progress(handles[0]).unwrap_or(0.0)))?;
        }
    }
    println!("score      {}", stage.actors[HERO].score);
    println!("animation  {}", options.output.display());
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
