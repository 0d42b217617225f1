//! Plays a BulletML file on a pool of shots. See `docs/bulletml.md`.
//!
//! ```sh
//! cargo run --release --example bulletml -- examples/bulletml/patterns/pinwheel.xml
//! ```

mod course;
mod document;
mod draw;
mod expression;
mod fault;
mod parse;
#[path = "../picture/mod.rs"]
mod picture;
mod script;
mod stage;
mod xml;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use expression::Variables;
use fault::Fault;
use picture::{Animation, Outcome};
use stage::Stage;

/// Plays a BulletML file, and writes a GIF or prints where its bullets end up.
#[derive(Parser)]
struct Options {
    /// The BulletML file
    file: PathBuf,
    /// Frames to run, at 60 a second
    #[arg(long, default_value_t = 240)]
    frames: u32,
    /// The difficulty, `$rank`, from 0 to 1
    #[arg(long, default_value_t = 0.5, value_parser = fraction)]
    rank: f64,
    /// A fixed value for `$rand`, from 0 to 1 [default: random]
    #[arg(long, value_parser = fraction)]
    rand: Option<f64>,
    /// The seed of a random `$rand`
    #[arg(long, default_value_t = 1, conflicts_with = "rand")]
    seed: u64,
    /// Print the number fired and the positions of the live bullets, and write no GIF
    #[arg(long)]
    json: bool,
    /// Where to write the GIF
    #[arg(long, default_value = "bulletml.gif", conflicts_with = "json")]
    output: PathBuf,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|x| (0.0..=1.0).contains(x)).ok_or("expected a number from 0 to 1")
}

impl Options {
    fn variables(&self) -> Variables {
        let (fixed, mut random) = (self.rand, fastrand::Rng::with_seed(self.seed));
        Variables { rank: self.rank, rand: Box::new(move || fixed.unwrap_or_else(|| random.f64())) }
    }
}

fn run(options: &Options) -> Outcome {
    let file = options.file.display().to_string();
    let text = xml::read(&options.file).map_err(|error| format!("cannot read {file}: {error}"))?;
    let describe = |fault: Fault| fault.describe(&file, &text);
    let document = parse::document(&text).map_err(describe)?;

    // Playing costs far less than drawing, so a bad file fails here, at once and with no half-made GIF.
    let mut stage = Stage::new(&document, options.variables()).map_err(describe)?;
    (0..options.frames).try_for_each(|_| stage.step()).map_err(describe)?;
    let (fired, mut positions) = (stage.fired(), Vec::new());
    stage.for_each_bullet(|bullet| positions.push(bullet.position.to_array()));
    if options.json {
        let positions = serde_json::to_string(&positions)?;
        return Ok(writeln!(io::stdout(), r#"{{"fired":{fired},"positions":{positions}}}"#)?);
    }

    let mut stage = Stage::new(&document, options.variables()).map_err(describe)?;
    let mut animation = Animation::create(&options.output, draw::WIDTH, draw::HEIGHT)?;
    animation.add(&draw::frame(&stage))?;
    for frame in 1..=options.frames {
        stage.step().map_err(describe)?;
        // The GIF plays at half the frame rate.
        if frame % 2 == 0 {
            animation.add(&draw::frame(&stage))?;
        }
    }
    println!("bullets  {fired} fired, {} alive after {} frames", positions.len(), options.frames);
    println!("picture  {}", options.output.display());
    Ok(())
}

fn main() -> ExitCode {
    picture::exit_code(run(&Options::parse()))
}
