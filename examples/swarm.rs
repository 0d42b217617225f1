//! A million bullets, each on a quadratic Bézier of its own, fired again as they land.
//!
//! ```sh
//! cargo run --release --example swarm -- --help
//! ```

mod picture;

use std::io::{IsTerminal, stderr};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use fastrand::Rng;
use picture::{Animation, Canvas, Outcome};
use tweenswarm::limits::{MAX_ENTITIES, MAX_PATTERN_ENTITIES};
use tweenswarm::{Backend, EventKind, Pattern, Tween, Tweens, Vec2, Vec3};

/// Fires a swarm of bullets along Bézier curves, times it, and draws it.
#[derive(Parser)]
struct Options {
    /// Bullets in the air
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1..=MAX_ENTITIES as i64))]
    count: u32,
    /// Frames to run, at 60 a second
    #[arg(long, default_value = "300")]
    frames: NonZero<u32>,
    /// Threads to sample on [default: one per core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The same seed gives the same checksum on any backend and any number of threads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// scalar, portable, avx2 or avx512 [default: the best available]
    #[arg(long)]
    backend: Option<Backend>,
    /// Have one emitter fire the whole volley at one target, and spawn nothing by hand
    #[arg(long)]
    emitter: bool,
    /// Write an animation of the last two seconds, not a still
    #[arg(long)]
    gif: bool,
    /// Where to write the picture [default: swarm.png or swarm.gif]
    #[arg(long)]
    output: Option<PathBuf>,
    /// Write no picture, and print one line of JSON
    #[arg(long, conflicts_with_all = ["gif", "output"])]
    json: bool,
}

const FRAME: f64 = 1.0 / 60.0;
const MUZZLE: Vec3 = Vec3::ZERO;
/// The middle control point lies this far ahead of the muzzle, on a circle of this radius.
const AHEAD: f32 = 300.0;
const RADIUS: f32 = 500.0;

/// Where each stream of bullets lands, and its colour. A bullet's tag picks its stream.
const TARGETS: [(Vec3, Vec3); 3] = [
    (Vec3::new(1100.0, 250.0, -60.0), Vec3::new(1.0, 0.26, 0.04)),
    (Vec3::new(1350.0, -10.0, 0.0), Vec3::new(0.05, 0.45, 1.0)),
    (Vec3::new(1000.0, -260.0, 80.0), Vec3::new(0.8, 0.06, 0.55)),
];

/// Each stream is fired mostly in a few jets, which shows the curves, and the rest anywhere.
struct Gun {
    rng: Rng,
    /// Points on the circle. Taken from `libm`, they are the same on every platform.
    circle: Vec<Vec2>,
}

impl Gun {
    const PLACES: usize = 1 << 12;
    const JETS: usize = 8;

    fn new(seed: u64) -> Self {
        let angle = |place| place as f32 / Self::PLACES as f32 * std::f32::consts::TAU;
        let circle =
            (0..Self::PLACES).map(|place| Vec2::from(libm::sincosf(angle(place))) * RADIUS);
        Self { rng: Rng::with_seed(seed), circle: circle.collect() }
    }

    /// A bullet that leaves at `time` on a clock that now reads `now`. The jets turn as time passes.
    fn fire(&mut self, tag: u64, time: f64, now: f64) -> Tween<Vec3> {
        let stream = tag as usize % TARGETS.len();
        let jet = self.rng.u32(..Self::JETS as u32) as usize * TARGETS.len() + stream;
        let scatter =
            (self.rng.f32() * 2.0 - 1.0) * self.rng.f32() * self.rng.f32() * self.rng.f32();
        let spin = 1.0 + (time * 0.25).fract() as f32;
        let in_jet = spin + jet as f32 / (Self::JETS * TARGETS.len()) as f32 + scatter * 0.06;
        let turns = if self.rng.u8(..16) == 0 { self.rng.f32() } else { in_jet };
        let around = self.circle[(turns * Self::PLACES as f32) as usize % Self::PLACES];
        let bend = MUZZLE + Vec3::new(AHEAD, around.x, around.y);
        let flight = 0.98 + 0.04 * self.rng.f64();
        Tween::quadratic(MUZZLE, bend, TARGETS[stream].0)
            .duration(flight)
            .delay(time - now)
            .tag(tag)
    }
}

/// Jets that turn once in four seconds, fired at the rate that keeps `count` bullets in the air.
fn volley(count: usize, seed: u64) -> Pattern<Tween<Vec3>> {
    const JETS: u32 = 24;
    let (target, interval) = (TARGETS[1].0, f64::from(JETS) / count as f64);
    let arc = Tween::quadratic(Vec3::ZERO, [AHEAD, RADIUS, 0.0], Vec3::X * target.distance(MUZZLE));
    let jets =
        Pattern::cone(JETS, 0.0).of(arc).from(MUZZLE).aimed_at(target).scatter(0.02).seed(seed);
    jets.every(interval).spin(interval as f32 * std::f32::consts::FRAC_PI_2)
}

fn run(options: &Options) -> Outcome {
    let (count, frames) = (options.count as usize, options.frames.get());
    let (mut gun, mut bullets) = (Gun::new(options.seed), Tweens::new());
    bullets.set_backend(options.backend.unwrap_or_else(Backend::best))?;
    bullets.reserve(count, &gun.fire(0, 0.0, 0.0))?;
    if options.emitter {
        bullets.emit(volley(count, options.seed))?;
    } else {
        for tag in 0..count as u64 {
            let time = gun.rng.f64();
            bullets.spawn(gun.fire(tag, time, 0.0))?;
        }
    }

    let default_name = if options.gif { "swarm.gif" } else { "swarm.png" };
    let path = options.output.clone().unwrap_or(default_name.into());
    let mut animation = options.gif.then(|| Animation::create(&path, 800, 450)).transpose()?;
    let (mut events, mut positions) = (Vec::new(), vec![Vec3::ONE; count]);
    let (mut finished, mut busy) = (0, Duration::ZERO);
    for frame in 1..=frames {
        let start = Instant::now();
        bullets.step(FRAME, &mut events)?;
        let now = bullets.time();
        for event in events.iter().filter(|_| !options.emitter) {
            bullets.spawn(gun.fire(event.tag(), now - event.left_over(), now))?;
        }
        bullets.write_values(&mut positions)?;
        busy += start.elapsed();
        finished += events.len();
        if options.emitter && events.iter().any(|event| event.kind() != EventKind::Finished) {
            return Err(format!(
                "an emitter keeps at most {MAX_PATTERN_ENTITIES} bullets in the air"
            )
            .into());
        }

        if let Some(animation) =
            animation.as_mut().filter(|_| frames - frame < 120 && (frames - frame) % 2 == 0)
        {
            animation.add(&draw(&bullets, 800, 450))?;
        }
        if !options.json {
            show_progress(frame, frames);
        }
    }

    let mut tags = Vec::new();
    bullets.sample().tags(&mut tags).write()?;
    let (backend, checksum) = (bullets.backend(), checksum(&tags, &positions));
    let threads = if cfg!(feature = "rayon") { rayon::current_num_threads() } else { 1 };
    let frame_time = busy.as_secs_f64() / f64::from(frames);
    let ns_per_entity = frame_time * 1e9 / count as f64;
    if options.json {
        let line = serde_json::json!({
            "backend": backend.to_string(), "threads": threads, "count": count, "finished": finished,
            "ns_per_entity": ns_per_entity, "checksum": checksum,
        });
        println!("{line}");
        return Ok(());
    }
    println!("backend    {backend}, threads: {threads}");
    println!(
        "bullets    {count} at once; {finished} landed and were fired again in {frames} frames"
    );
    println!("frame      {:.3} ms to step, respawn and write every position", frame_time * 1e3);
    println!(
        "throughput {:.0} million bullets a second, {ns_per_entity:.2} ns each",
        1e3 / ns_per_entity
    );
    println!("checksum   {checksum}");
    if !options.gif {
        draw(&bullets, 1280, 720).save_png(&path)?;
    }
    println!("picture    {}", path.display());
    Ok(())
}

/// Keeps one line up to date on a terminal, and prints a few lines to a log.
fn show_progress(frame: u32, frames: u32) {
    if stderr().is_terminal() {
        eprint!("\rframe {frame} of {frames}{}", if frame == frames { "\n" } else { "" });
    } else if frame.is_multiple_of(frames.div_ceil(5)) {
        eprintln!("frame {frame} of {frames}");
    }
}

/// FNV-1a over the rows' tags and coordinates, in row order.
fn checksum(tags: &[u64], positions: &[Vec3]) -> String {
    let rows = tags.iter().zip(positions);
    let bytes = rows.flat_map(|(tag, at)| {
        tag.to_le_bytes().into_iter().chain(at.to_array().into_iter().flat_map(f32::to_le_bytes))
    });
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

/// The swarm in perspective, from beside and a little behind the muzzle.
fn draw(bullets: &Tweens<Vec3>, width: usize, height: usize) -> Canvas {
    let (eye, subject) = (Vec3::new(-250.0, 160.0, 1150.0), Vec3::new(480.0, 0.0, 0.0));
    let forward = (subject - eye).normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let up = right.cross(forward);

    let mut canvas = Canvas::new(width, height);
    let (centre, zoom) = (canvas.size() / 2.0, width as f32 * 1.04);
    let exposure = (0.6 * (width * height) as f32 / bullets.len() as f32).min(8.0);
    bullets.for_each_batch(|batch| {
        for row in (0..batch.values().len()).filter(|&row| batch.has_started(row)) {
            let seen = batch.values()[row] - eye;
            let pixel =
                centre + Vec2::new(seen.dot(right), -seen.dot(up)) * zoom / seen.dot(forward);
            let (_, colour) = TARGETS[batch.tags()[row] as usize % TARGETS.len()];
            canvas.spark(pixel, colour * exposure);
        }
    });
    canvas
}

fn main() -> ExitCode {
    let options = Options::parse();
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from));
    picture::exit_code(threads.build_global().map_err(Into::into).and_then(|()| run(&options)))
}
