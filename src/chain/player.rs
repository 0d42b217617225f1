//! The chains that are playing, and a step of them.

use std::fmt;

use super::agenda::{Agenda, Due};
use super::contest::Rival;
use super::runs::{Runs, State};
use super::tag::Tag;
use super::track::{Numbers, Tracks};
use super::{ChainHandle, Error, Failure, Host};
use crate::{Backend, Seconds};

/// Plays chains on a [`Host`]'s targets, on a clock of its own.
///
/// All the moves are in pools, so a chain costs work of its own only as it goes from one action to
/// the next. Once it has grown to its size, a step allocates nothing.
///
/// ```
/// use tweenswarm::chain::{Chains, Property, Select, tween};
///
/// const LEVEL: Property<Vec<f32>, f32> = Property::field(&|levels: &mut Vec<f32>, id| levels.get_mut(id));
///
/// let (mut levels, mut tweens) = (vec![0.0; 3], Chains::new());
/// tween(0).to(1.0, LEVEL, 8.0).stagger(0..3, 0.25, &mut tweens)?;
/// tweens.step(0.5, &mut levels)?;
/// assert_eq!(levels, [4.0, 2.0, 0.0]);
///
/// tweens.stop(Select::Target(0));
/// tweens.finish(Select::All, &mut levels);
/// assert_eq!((levels, tweens.len()), (vec![4.0, 8.0, 8.0], 0));
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
pub struct Chains<H: Host> {
    pub(super) runs: Runs<H>,
    pub(super) tracks: Tracks<H>,
    pub(super) agenda: Agenda,
    /// Runs that have such threads for the next step.
    pub(super) waiting: Vec<ChainHandle>,
    /// Each wait with an update hook: its run, its thread's next operation, and that thread.
    pub(super) watches: Vec<(ChainHandle, u32, u32)>,
    pub(super) contested: Vec<u32>,
    pub(super) failures: Vec<Failure<H::Target>>,
    pub(super) round: Round,
    pub(super) in_hook: bool,
    /// The next run to ask the host about.
    sweep: usize,
    /// Working memory.
    arrivals: Vec<(Tag, Numbers)>,
    pub(super) indices: Vec<u32>,
    pub(super) selection: Vec<u32>,
    pub(super) rivals: Vec<Rival>,
}

/// One step, or one call to finish chains.
#[derive(Default)]
pub(super) struct Round {
    pub number: u32,
    /// Runs that started after this one wait for the next round.
    pub last_serial: u64,
    /// The pools' clock, and the time on it of what is being done.
    pub now: f64,
    pub moment: i64,
}

impl<H: Host> Chains<H> {
    /// With nothing playing.
    #[must_use]
    pub fn new() -> Self {
        Self {
            runs: Runs::new(),
            tracks: Tracks::new(),
            agenda: Agenda::default(),
            arrivals: Vec::new(),
            waiting: Vec::new(),
            watches: Vec::new(),
            contested: Vec::new(),
            failures: Vec::new(),
            round: Round::default(),
            in_hook: false,
            sweep: 0,
            indices: Vec::new(),
            selection: Vec::new(),
            rivals: Vec::new(),
        }
    }

    /// The number of chains that are running, including those that are paused or yet to begin.
    #[must_use]
    pub fn len(&self) -> usize {
        self.runs.len()
    }

    /// Whether none is running.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The backend that its pools run on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.tracks.backend()
    }

    /// Forces a [`Backend`] for the pools. Results do not change.
    ///
    /// # Errors
    /// If it is not [available](Backend::available).
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), Error> {
        Ok(self.tracks.set_backend(backend)?)
    }

    /// The chains that have failed since the latest step began.
    #[must_use]
    pub fn failures(&self) -> &[Failure<H::Target>] {
        &self.failures
    }

    /// Advances time by `dt`, and brings `host` up to date.
    ///
    /// 1. Every action that ends or begins within the step does so, in the order of time, with its
    ///    end values and hooks. At one time, the chain that was started first goes first.
    /// 2. The values of the moves that are still playing are written.
    /// 3. Their update hooks run.
    ///
    /// No time is lost between actions. A chain begins at most
    /// [`MAX_ACTIONS_PER_STEP`](super::MAX_ACTIONS_PER_STEP), and catches up in later steps.
    ///
    /// # Errors
    /// If `dt` is negative, not finite or past the [limits](crate::limits), or a hook is calling.
    pub fn step(&mut self, dt: impl Seconds, host: &mut H) -> Result<(), Error> {
        if self.in_hook {
            return Err(Error::StepInHook);
        }
        let before = self.round.now as i64;
        self.tracks.step(dt.to_seconds(), &mut self.arrivals)?;
        self.take_arrivals(before);
        self.failures.clear();
        self.begin_round(before);
        while let Some(handle) = self.waiting.pop() {
            self.wake(handle);
        }
        self.drain(host);

        self.drop_orphans(host);
        self.settle_contests();
        let mut lost = std::mem::take(&mut self.indices);
        self.tracks.write_all(host, &self.runs.targets, &mut lost);
        lost.drain(..).for_each(|index| self.lose(index, host));
        self.indices = lost;

        self.run_updates(host);
        self.drain(host);
        Ok(())
    }

    /// Puts the threads whose rows have finished on the agenda.
    fn take_arrivals(&mut self, present: i64) {
        let Self { runs, agenda, arrivals, .. } = self;
        agenda.add_many(arrivals.iter().enumerate().filter_map(|(place, &(tag, value))| {
            arrivals.get(place + 12).into_iter().for_each(|(later, _)| runs.prefetch(later.run()));
            let run = &mut runs.all[tag.run() as usize];
            let thread = run.threads.get(tag.thread())?;
            let State::Playing(row, _) = thread.state else { return None };
            thread.state = State::Arrived(row.track, value);
            Due::new(run, tag.run(), tag.thread(), present)
        }));
        arrivals.clear();
    }

    pub(super) fn begin_round(&mut self, moment: i64) {
        let number = self.round.number.wrapping_add(1);
        self.round =
            Round { number, last_serial: self.runs.serial, now: self.tracks.now(), moment };
    }

    /// Writing a value finds most targets that are gone. This finds those whose chains are paused or
    /// waiting, by asking about a share of the runs each step.
    fn drop_orphans(&mut self, host: &H) {
        let slots = self.runs.all.len();
        for _ in 0..(slots / 256).max(64).min(slots) {
            self.sweep = if self.sweep + 1 < slots { self.sweep + 1 } else { 0 };
            if !host.exists(self.runs.targets[self.sweep]) {
                self.lose(self.sweep as u32, host);
            }
        }
    }
}

impl<H: Host> Default for Chains<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> fmt::Debug for Chains<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chains").field("len", &self.len()).finish_non_exhaustive()
    }
}
