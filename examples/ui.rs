//! A reward screen, made of chains: a coin, a button that squashes, a popup and a rolling score.
//!
//! ```sh
//! cargo run --example ui
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Animation, Canvas, Outcome, Size};
use tweenswarm::chain::{Chain, Chains, Error, Host, Property, tween};
use tweenswarm::{Ease, Vec2, Vec3};

/// Plays a few seconds of a user interface and writes them as an animation.
#[derive(Parser)]
struct Options {
    /// Frames to play, at 30 a second
    #[arg(long, default_value_t = 96)]
    frames: u16,
    /// Where to write the animation
    #[arg(long, default_value = "ui.gif")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Id {
    Coin,
    Button,
    Popup,
    Score,
}

#[derive(Clone, Copy)]
struct Node {
    position: Vec2,
    scale: Vec2,
    /// In degrees.
    angle: f32,
    opacity: f32,
    number: f32,
}

struct Screen {
    nodes: [Node; 4],
    label: &'static str,
    score: String,
}

impl Host for Screen {
    type Target = Id;

    fn exists(&self, _: Id) -> bool {
        true
    }
}

const POSITION: Property<Screen, Vec2> =
    Property::field(&|screen: &mut Screen, id| Some(&mut screen.nodes[id as usize].position));
const SCALE: Property<Screen, Vec2> =
    Property::field(&|screen: &mut Screen, id| Some(&mut screen.nodes[id as usize].scale));
const ANGLE: Property<Screen, f32> =
    Property::field(&|screen: &mut Screen, id| Some(&mut screen.nodes[id as usize].angle));
const OPACITY: Property<Screen, f32> =
    Property::field(&|screen: &mut Screen, id| Some(&mut screen.nodes[id as usize].opacity));
const NUMBER: Property<Screen, f32> =
    Property::field(&|screen: &mut Screen, id| Some(&mut screen.nodes[id as usize].number));

fn choreograph(tweens: &mut Chains<Screen>) -> Result<(), Error> {
    tween(Id::Coin).by(0.8, ANGLE, 360.0).repeat_forever().start(tweens)?;
    tween(Id::Coin)
        .by(0.4, SCALE, [0.25, 0.25])
        .ease(Ease::SINE_IN_OUT)
        .ping_pong()
        .repeat_forever()
        .start(tweens)?;

    let popup = tween(Id::Popup).parallel([
        Chain::new().to(0.5, POSITION, [330.0, 100.0]).and(SCALE, [1.0, 1.0]).ease(Ease::BACK_OUT),
        Chain::new().to(0.35, OPACITY, 1.0).ease(Ease::QUAD_OUT),
    ]);
    let score = tween(Id::Score)
        .delay(0.3)
        .to(1.2, NUMBER, 1280.0)
        .ease(Ease::QUAD_OUT)
        .on_update(|cx| cx.host.score = format!("{:.0}", cx.host.nodes[cx.target as usize].number))
        .on_complete(|cx| println!("the score has rolled to {}", cx.host.score));

    tween(Id::Button)
        .delay(0.4)
        .to(0.2, SCALE, [1.3, 0.7])
        .delay(0.05)
        .to(0.15, SCALE, [1.0, 1.0])
        .call(move |cx| {
            println!("the squash has ended");
            cx.host.label = "claimed";
            for chain in [&popup, &score] {
                chain.start(cx.chains).expect("it is a valid chain");
            }
        })
        .start(tweens)?;
    Ok(())
}

const SIZE: (usize, usize) = (480, 270);

/// Fills the shape that is negative under `distance`, which is in the node's own space.
fn fill(
    canvas: &mut Canvas,
    node: &Node,
    reach: Vec2,
    light: Vec3,
    distance: impl Fn(Vec2) -> f32,
) {
    let (low, high) =
        ((node.position - reach * node.scale).floor(), node.position + reach * node.scale);
    for y in low.y as i32..=high.y as i32 {
        for x in low.x as i32..=high.x as i32 {
            let pixel = Vec2::new(x as f32, y as f32);
            let cover = (0.5 - distance((pixel - node.position) / node.scale)).clamp(0.0, 1.0);
            canvas.spark(pixel, light * cover * node.opacity.powi(2));
        }
    }
}

fn panel(canvas: &mut Canvas, node: &Node, half: Vec2, light: Vec3) {
    fill(canvas, node, half + 1.0, light, |at| {
        (at.abs() - half + 12.0).max(Vec2::ZERO).length() - 12.0
    });
}

fn draw(screen: &Screen) -> Canvas {
    let (mut canvas, [coin, button, popup, _]) = (Canvas::new(SIZE.0, SIZE.1), &screen.nodes);
    let mut caption = |node: &Node, rise: f32, text: &str, size: Size| {
        let corner = Vec2::new(text.len() as f32 * 0.235, 0.5) * size.val() as f32 + Vec2::Y * rise;
        canvas.text(
            (node.position - corner).round(),
            text,
            size,
            Vec3::splat(6.0) * node.opacity.powi(4),
        );
    };
    caption(button, 0.0, screen.label, Size::Size20);
    caption(popup, 24.0, "Level complete", Size::Size20);
    caption(popup, -16.0, &screen.score, Size::Size32);
    panel(&mut canvas, button, Vec2::new(64.0, 24.0), Vec3::new(0.02, 0.25, 0.06));
    panel(&mut canvas, popup, Vec2::new(110.0, 58.0), Vec3::new(0.03, 0.08, 0.35));
    // A square hole, so that the spin shows.
    let turn = Vec2::from_angle(-coin.angle.to_radians());
    let shape = |at: Vec2| (at.length() - 40.0).max(13.0 - turn.rotate(at).abs().max_element());
    fill(&mut canvas, coin, Vec2::splat(41.0), Vec3::new(4.0, 1.1, 0.03), shape);
    canvas
}

fn run(options: &Options) -> Outcome {
    let node = |x, y| Node {
        position: Vec2::new(x, y),
        scale: Vec2::ONE,
        angle: 0.0,
        opacity: 1.0,
        number: 0.0,
    };
    let hidden = Node { scale: Vec2::splat(0.5), opacity: 0.0, ..node(330.0, 260.0) };
    let mut screen = Screen {
        nodes: [node(110.0, 100.0), node(110.0, 215.0), hidden, node(0.0, 0.0)],
        label: "claim",
        score: "0".into(),
    };
    let (mut tweens, mut animation) =
        (Chains::new(), Animation::create(&options.output, SIZE.0, SIZE.1)?);
    choreograph(&mut tweens)?;
    for _ in 0..options.frames {
        tweens.step(1.0 / 30.0, &mut screen)?;
        animation.add(&draw(&screen))?;
    }
    println!(
        "{} frames in {}, with {} chains still running",
        options.frames,
        options.output.display(),
        tweens.len()
    );
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
