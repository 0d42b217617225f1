//! The sheet of every ease, curve mode and spring. Each plot is what a pool gives.
//!
//! ```sh
//! cargo run --release --example easings
//! ```

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use picture::{Canvas, Outcome, Size};
use tweenswarm::Extrapolation::{Clamp, Cycle, CycleWithOffset, Linear, Oscillate};
use tweenswarm::{Curve, Ease, EaseMode, Keyframe, Smoothing, Tween, Tweens, Vec2, Vec3};

/// Draws every ease, curve mode and spring.
#[derive(Parser)]
struct Options {
    /// Where to write the picture
    #[arg(long, default_value = "easings.png")]
    output: PathBuf,
}

const COLUMNS: usize = 8;
const CELL: Vec2 = Vec2::new(200.0, 132.0);
const HEADING: f32 = 36.0;
/// Steps across a plot.
const STEPS: u16 = 600;

struct Plot {
    name: String,
    tween: Tween<f32>,
    /// Seconds across it.
    seconds: f64,
    /// When to move the tween's end, and where to.
    new_end: Option<(f64, f32)>,
    /// The stretch to shade, as shares of the width.
    shaded: [f32; 2],
}

fn plot(name: &str, tween: Tween<f32>, seconds: f64) -> Plot {
    Plot { name: name.into(), tween, seconds, new_end: None, shaded: [0.0, 1.0] }
}

fn eased(name: &str, ease: Ease) -> Plot {
    plot(name, Tween::line(0.0, 1.0).ease(ease), 1.0)
}

fn eases() -> Outcome<Vec<Plot>> {
    let families =
        ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"];
    let named = families.iter().flat_map(|family| {
        ["in", "out", "in-out", "out-in"].map(|mode| format!("{family}-{mode}"))
    });
    let others = [
        "linear",
        "smooth",
        "fade",
        "constant",
        "ease",
        "ease-in",
        "ease-out",
        "ease-in-out",
        "steps(4,jump-start)",
        "steps(4,jump-end)",
        "steps(4,jump-none)",
        "steps(4,jump-both)",
    ];
    let mut plots = Vec::new();
    for name in named.chain(others.map(String::from)) {
        plots.push(eased(&name, name.parse()?));
    }
    plots.extend([
        eased("power(Out, 0.5)", Ease::power(EaseMode::Out, 0.5)?),
        eased("elastic(Out, 0.4)", Ease::elastic(EaseMode::Out, 0.4)?),
        eased("bezier(.7,-.6,.3,1.6)", Ease::cubic_bezier(0.7, -0.6, 0.3, 1.6)?),
        eased("from_fn 4t(1-t)", Ease::from_fn(|t| 4.0 * t * (1.0 - t))?),
    ]);
    Ok(plots)
}

fn segments() -> Outcome<Vec<Plot>> {
    let points = [(0.0, 0.0), (0.2, 0.7), (0.45, 0.8), (0.7, 0.2), (1.0, 1.0)];
    type Key = fn(f64, f32) -> Keyframe;
    let kinds: [(_, Key); 4] = [
        ("constant", Keyframe::constant),
        ("linear", Keyframe::linear),
        ("cubic, automatic", Keyframe::cubic),
        ("cubic, given", |time, value| Keyframe::cubic(time, value).tangents(-5.0, 5.0)),
    ];
    let mut plots = Vec::new();
    for (name, key) in kinds {
        let curve = Curve::through(&points.map(|(time, value)| key(time, value))).build()?;
        plots.push(plot(name, Tween::track(&curve), 1.0));
    }
    let stairs = Tween::line(0.0, 1.0).ease("steps(3, start)".parse()?);
    plots.extend([
        plot("stairs", stairs.clone(), 1.0),
        plot("speed 20", stairs.clone().smooth(Smoothing::interp_speed(20.0)), 1.0),
        plot("half-life 0.1", stairs.clone().smooth(Smoothing::half_life(0.1)), 1.0),
        plot("shown from 1", stairs.smooth(Smoothing::half_life(0.1)).shown_from(1.0), 1.0),
    ]);
    Ok(plots)
}

fn modes() -> Outcome<Vec<Plot>> {
    let mut plots = Vec::new();
    let keys =
        [(0.0, 0.4), (0.4, 0.9), (1.0, 0.6)].map(|(time, value)| Keyframe::cubic(time, value));

    for mode in [Clamp, Linear, Cycle, CycleWithOffset, Oscillate] {
        let reach = if mode == Linear { 0.6 } else { 2.0 };
        let curve =
            Curve::through(&keys).before(mode).after(mode).span(-reach, 1.0 + reach).build()?;
        let seconds = 1.0 + 2.0 * reach;
        let shaded = [reach, 1.0 + reach].map(|time| (time / seconds) as f32);
        plots.push(Plot { shaded, ..plot(&format!("{mode:?}"), Tween::track(&curve), seconds) });
    }
    Ok(plots)
}

fn springs() -> Outcome<Vec<Plot>> {
    let spring = |bounce| Ease::spring(0.5, bounce).map(|ease| Tween::line(0.0, 1.0).ease(ease));
    let mut plots = Vec::new();
    for bounce in [-0.7, -0.35, 0.0, 0.3, 0.65] {
        plots.push(plot(&format!("bounce {bounce}"), spring(bounce)?, 2.0));
    }
    plots.extend([
        plot("damped(400, 14)", Tween::line(0.0, 1.0).ease(Ease::damped_spring(400.0, 14.0)?), 2.0),
        plot("velocity -14", spring(0.3)?.spring_velocity(-14.0), 2.0),
        Plot { new_end: Some((0.15, 0.2)), ..plot("set_end midway", spring(0.3)?, 2.0) },
    ]);
    Ok(plots)
}

fn draw(canvas: &mut Canvas, corner: Vec2, plot: &Plot, light: Vec3) -> Outcome {
    let at = |x: f32, y: f32| corner + Vec2::new(14.0 + 168.0 * x, 104.0 - 60.0 * y);
    canvas.text(corner + Vec2::X * 14.0, &plot.name, Size::Size16, Vec3::splat(1.2));
    for y in (0..=60).map(|row| row as f32 / 60.0) {
        canvas.line(at(plot.shaded[0], y), at(plot.shaded[1], y), Vec3::splat(0.012));
    }
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    let (handle, mut new_end) = (pool.spawn(plot.tween.clone())?, plot.new_end);
    let (mut value, mut last) = (0.0, None);
    for step in 0..=STEPS {
        value =
            pool.value(handle).or(events.first().map(tweenswarm::Event::value)).unwrap_or(value);
        let point = at(f32::from(step) / f32::from(STEPS), value);
        if last.is_none_or(|last: Vec2| last.distance(point) >= 0.5) || step == STEPS {
            canvas.line(last.unwrap_or(point), point, light);
            last = Some(point);
        }
        if let Some((_, end)) = new_end.take_if(|(time, _)| *time <= pool.time()) {
            pool.set_end(handle, end)?;
        }
        pool.step(plot.seconds / f64::from(STEPS), &mut events)?;
    }
    Ok(())
}

fn run(options: &Options) -> Outcome {
    let sections = [
        ("Eases", eases()?, Vec3::new(0.15, 0.9, 2.5)),
        ("Curve segments, and smoothing", segments()?, Vec3::new(0.3, 2.0, 0.4)),
        ("Curves outside their keys", modes()?, Vec3::new(0.3, 2.0, 0.4)),
        ("Springs of 0.5 s, over 2 s", springs()?, Vec3::new(2.8, 1.1, 0.1)),
    ];
    let height = |plots: &[Plot]| HEADING + plots.len().div_ceil(COLUMNS) as f32 * CELL.y;
    let total: f32 = sections.iter().map(|(_, plots, _)| height(plots)).sum();
    let (mut canvas, mut top) = (Canvas::new(COLUMNS * CELL.x as usize, total as usize + 8), 0.0);
    for (heading, plots, light) in &sections {
        canvas.text(Vec2::new(14.0, top + 8.0), heading, Size::Size20, *light);
        for (index, plot) in plots.iter().enumerate() {
            let cell = Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            draw(&mut canvas, cell * CELL + Vec2::Y * (top + HEADING), plot, *light)?;
        }
        top += height(plots);
    }
    canvas.save_png(&options.output)?;
    let count: usize = sections.iter().map(|(_, plots, _)| plots.len()).sum();
    println!("{count} plots in {}", options.output.display());
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
