//! Two peers play one game over a slow link, guess each other's inputs, and roll back when wrong.
//!
//! They run on different backends and numbers of threads, and still end on the same bits.
//!
//! ```sh
//! cargo run --release --example rollback -- --help
//! ```

use std::collections::VecDeque;
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use fastrand::Rng;
use tweenswarm::{
    Backend, Ease, Event, Follower, Followers, Handle, Path, Repeat, Snapshot, Tween, Tweens, Vec2,
};

/// Plays a game on two peers with rollback, and compares their checksums.
#[derive(Parser)]
struct Options {
    /// Frames to play, at 60 a second
    #[arg(long, default_value_t = 300)]
    frames: u16,
    /// The most frames that an input takes to reach the other peer
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=60))]
    lag: u8,
    /// Sparks in the background. From 131,072 up, a pool samples on several threads
    #[arg(long, default_value_t = 140_000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    sparks: u32,
    /// Picks the inputs and the link's delays
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

const FRAME: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Default, PartialEq)]
struct Input {
    speed: f32,
    fire: bool,
}

/// The game's own state, which is rolled back with the pools. That keeps its handles right.
#[derive(Clone, Default)]
struct Score {
    ships: [Handle; 2],
    hits: [u64; 2],
}

#[derive(Default)]
struct Game {
    ships: Followers<Vec2>,
    /// A bullet's tag is its player, and a spark's is 2.
    bullets: Tweens<Vec2>,
    score: Score,
    events: Vec<Event<Vec2>>,
}

#[derive(Default)]
struct Save {
    ships: Snapshot<Follower<Vec2>>,
    bullets: Snapshot<Tween<Vec2>>,
    score: Score,
}

impl Game {
    fn new(backend: Backend, sparks: u32) -> Outcome<Self> {
        let (mut game, mut rng) = (Self::default(), Rng::with_seed(7));
        game.ships.set_backend(backend)?;
        game.bullets.set_backend(backend)?;
        let corners = [[0.0, 0.0], [400.0, -80.0], [520.0, 300.0], [60.0, 340.0]];
        let track = Path::catmull_rom(&corners).closed().build()?;
        for (ship, start) in game.score.ships.iter_mut().zip([0.0, 700.0]) {
            let ship_on_track = Follower::new(&track).speed(100.0).start_at(start);
            *ship = game.ships.spawn(ship_on_track.endless(Repeat::Restart))?;
        }
        for _ in 0..sparks {
            let [from, to] = [(); 2].map(|()| Vec2::new(rng.f32(), rng.f32()) * 600.0);
            let spark = Tween::line(from, to).ease(Ease::SINE_IN_OUT).duration(rng.u8(1..9) as f32);
            game.bullets.spawn(spark.endless(Repeat::PingPong).tag(2))?;
        }
        Ok(game)
    }

    /// Nothing is sampled here, so a frame that is played again costs little.
    fn advance(&mut self, inputs: [Input; 2]) -> Outcome {
        let ships = self.score.ships;
        let places = ships.map(|ship| self.ships.value(ship).unwrap_or_default());
        for (player, input) in inputs.into_iter().enumerate() {
            self.ships.set_speed(ships[player], input.speed)?;
            if let Some(lead) = self.ships.predict(ships[1 - player], 0.5)?.filter(|_| input.fire) {
                let volley = (-8..=8_i8).map(|fan| {
                    let aside = (lead - places[player]).perp() * f32::from(fan) / 16.0;
                    Tween::quadratic(places[player], lead + aside, lead + aside / 4.0)
                        .duration(0.5)
                        .tag(player as u64)
                });
                self.bullets.spawn_batch(volley, &mut Vec::new())?;
            }
        }
        self.ships.step(FRAME, &mut self.events)?;
        self.bullets.step(FRAME, &mut self.events)?;
        for landed in &self.events {
            let player = landed.tag() as usize;
            if landed.value().distance(places[1 - player]) < 12.0 {
                self.score.hits[player] += 1;
                self.ships.knock_back(ships[1 - player], 1.0)?;
            }
        }
        Ok(())
    }

    fn save(&self, save: &mut Save) -> Outcome {
        save.score = self.score.clone();
        self.ships.save(&mut save.ships)?;
        Ok(self.bullets.save(&mut save.bullets)?)
    }

    fn restore(&mut self, save: &Save) -> Outcome {
        self.score = save.score.clone();
        self.ships.restore(&save.ships)?;
        Ok(self.bullets.restore(&save.bullets)?)
    }
}

struct Peer {
    player: usize,
    game: Game,
    /// The state before each of the latest frames, in a ring.
    saves: Vec<Save>,
    /// What each frame was played with. The other player's is a guess from `confirmed` on.
    played: Vec<[Input; 2]>,
    confirmed: usize,
    /// The other player's inputs, each with the frame on which it arrives.
    link: VecDeque<(usize, Input)>,
    threads: rayon::ThreadPool,
    picture: Vec<Vec2>,
    rollbacks: u32,
    replayed: usize,
    rolling_back: Duration,
}

impl Peer {
    fn new(player: usize, backend: Backend, threads: usize, options: &Options) -> Outcome<Self> {
        Ok(Self {
            player,
            game: Game::new(backend, options.sparks)?,
            saves: (0..=options.lag).map(|_| Save::default()).collect(),
            played: Vec::new(),
            confirmed: 0,
            link: VecDeque::new(),
            threads: rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
            picture: Vec::new(),
            rollbacks: 0,
            replayed: 0,
            rolling_back: Duration::ZERO,
        })
    }

    /// Takes the inputs that have arrived by `now`, and plays again from the first wrong guess.
    fn receive(&mut self, now: usize) -> Outcome {
        let (other, mut wrong) = (1 - self.player, None);
        while let Some(&(_, input)) = self.link.front().filter(|(arrival, _)| *arrival <= now) {
            if self.played[self.confirmed][other] != input {
                wrong.get_or_insert(self.confirmed);
                self.played[self.confirmed..].iter_mut().for_each(|inputs| inputs[other] = input);
            }
            self.confirmed += 1;
            self.link.pop_front();
        }
        if let Some(first) = wrong {
            let start = Instant::now();
            self.game.restore(&self.saves[first % self.saves.len()])?;
            (first..self.played.len()).try_for_each(|frame| self.play(frame))?;
            self.rollbacks += 1;
            self.replayed += self.played.len() - first;
            self.rolling_back += start.elapsed();
        }
        Ok(())
    }

    /// Plays a new frame, guessing that the other player does as before.
    fn press(&mut self, input: Input) -> Outcome {
        let mut inputs = self.played.last().copied().unwrap_or_default();
        inputs[self.player] = input;
        self.played.push(inputs);
        self.play(self.played.len() - 1)?;
        self.draw()
    }

    fn play(&mut self, frame: usize) -> Outcome {
        let ring = self.saves.len();
        self.game.save(&mut self.saves[frame % ring])?;
        self.game.advance(self.played[frame])
    }

    fn draw(&mut self) -> Outcome {
        self.threads.install(|| self.game.bullets.write_values(&mut self.picture))?;
        Ok(())
    }

    fn checksum(&self) -> u64 {
        self.game.ships.checksum() ^ self.game.bullets.checksum()
    }
}

fn run(options: &Options) -> Outcome {
    let mut peers =
        [Peer::new(0, Backend::Scalar, 1, options)?, Peer::new(1, Backend::best(), 4, options)?];
    let (mut rng, mut inputs) = (Rng::with_seed(options.seed), [Input::default(); 2]);
    for frame in 0..options.frames.into() {
        for player in 0..2 {
            if rng.u8(..10) == 0 {
                inputs[player] = Input { speed: rng.i8(-1..=2) as f32 * 100.0, fire: rng.bool() };
            }
            peers[player].receive(frame)?;
            peers[player].press(inputs[player])?;
            let arrival = frame + usize::from(rng.u8(1..=options.lag));
            peers[1 - player].link.push_back((arrival, inputs[player]));
        }
    }

    for peer in &mut peers {
        peer.receive(usize::MAX)?;
        peer.draw()?;
        let Peer { player, game, rollbacks, replayed, .. } = &*peer;
        println!(
            "peer {player}: {:>6} on {} thread(s), {rollbacks} rollbacks over {replayed} frames at {:.1} ms each, \
             hits {:?}, checksum {:016x}",
            game.bullets.backend(),
            peer.threads.current_num_threads(),
            peer.rolling_back.as_secs_f64() * 1e3 / f64::from(*rollbacks.max(&1)),
            game.score.hits,
            peer.checksum(),
        );
    }
    let [a, b] = &peers;
    if (a.checksum(), a.game.score.hits, &a.picture)
        != (b.checksum(), b.game.score.hits, &b.picture)
    {
        return Err("the peers have drifted apart".into());
    }
    println!("the peers agree, down to the last bit of {} positions", a.picture.len());
    Ok(())
}

fn main() -> ExitCode {
    let outcome = run(&Options::parse()).inspect_err(|error| eprintln!("error: {error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
