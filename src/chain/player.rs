//! The chains that are playing, and a step of them.

use std::fmt;
use std::sync::Arc;

use super::agenda::{Agenda, Due, Watch};
use super::beat::Beat;
use super::branch::BranchState;
use super::layers::Layers;
use super::moves::Move;
use super::numbers::Numbers;
use super::pools::{Outlets, Pools};
use super::row_tag::RowTag;
use super::runs::Runs;
use super::timeline::Reels;
use super::tracks::Tracks;
use super::{ChainHandle, Ended, Error, Failure, Host};
use crate::{Backend, Seconds};

/// Plays chains and timelines on a [`Host`]'s targets, on a clock of its own.
///
/// A chain's moves are in pools, so a chain costs work of its own only as it goes from one action to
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
    pub(super) pools: Pools<H>,
    pub(super) tracks: Tracks<H>,
    pub(super) layers: Layers<H>,
    pub(super) reels: Reels<H>,
    pub(super) agenda: Agenda,
    /// Runs whose due branches go on the agenda in the next step: those that are new, resumed, over
    /// the limit on actions, or interrupted by a panic.
    pub(super) deferred: Vec<ChainHandle>,
    pub(super) watches: Vec<Watch>,
    /// Those that the latest step reported, and those that the next will.
    pub(super) ended: Vec<Ended<H::Target>>,
    pub(super) ending: Vec<Ended<H::Target>>,
    pub(super) failures: Vec<Failure<H::Target>>,
    pub(super) beat: Beat,
    pub(super) in_hook: bool,
    /// The index of the run that [`Self::drop_orphans`] last asked the host about.
    pub(super) last_checked: usize,
    // The rest is working memory, kept so that a step allocates nothing.
    finished: Vec<(RowTag, Numbers)>,
    lost: Vec<[u32; 2]>,
    pub(super) selection: Vec<u32>,
    /// Values to write once a hook has returned.
    pub(super) to_show: Vec<Showing<H>>,
}

/// A move on a property, a target, and its value there.
type Showing<H> = (Arc<dyn Move<H>>, <H as Host>::Target, Numbers);

impl<H: Host> Chains<H> {
    /// With nothing playing.
    #[must_use]
    pub fn new() -> Self {
        Self {
            runs: Runs::new(),
            pools: Pools::new(),
            tracks: Tracks::new(),
            layers: Layers::new(),
            reels: Reels::new(),
            agenda: Agenda::default(),
            finished: Vec::new(),
            deferred: Vec::new(),
            watches: Vec::new(),
            ended: Vec::new(),
            ending: Vec::new(),
            failures: Vec::new(),
            beat: Beat::default(),
            in_hook: false,
            last_checked: 0,
            lost: Vec::new(),
            selection: Vec::new(),
            to_show: Vec::new(),
        }
    }

    /// The number of chains and timelines that are running, including those that are paused, holding or yet to begin.
    #[must_use]
    pub fn len(&self) -> usize {
        self.runs.all.len()
    }

    /// Whether none is running.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The backend that its pools run on.
    #[must_use]
    pub fn backend(&self) -> Backend {
        self.pools.backend()
    }

    /// Forces a [`Backend`] for the pools. Results do not change.
    ///
    /// # Errors
    /// If it is not [available](Backend::available).
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), Error> {
        Ok(self.pools.set_backend(backend)?)
    }

    /// The chains that have failed since the latest step began.
    #[must_use]
    pub fn failures(&self) -> &[Failure<H::Target>] {
        &self.failures
    }

    /// The chains and timelines that ended in the latest step or just before it, in the order that they did.
    ///
    /// Each is here after exactly one step, so this is enough to wake whatever awaits one. A timeline that
    /// [holds](super::Timeline::hold) is here each time that it arrives.
    #[must_use]
    pub fn ended(&self) -> &[Ended<H::Target>] {
        &self.ended
    }

    /// Advances time by `dt`, and brings `host` up to date.
    ///
    /// 1. Every action that ends or begins within the step does so, in the order of time, with its
    ///    end values and hooks. At one time, the chain that was started first goes first.
    /// 2. The values of the moves that are still playing are written: those of chains, then those of
    ///    timelines, and then the additive ones on top.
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
        let before = self.beat.now;
        self.pools.step(dt.to_seconds(), &mut self.finished)?;
        self.take_finished(before as i64);
        self.failures.clear();
        self.runs.clear_remains(&mut self.tracks);
        self.begin_beat(before);
        self.layers.lift_all(&self.tracks, host);
        for position in 0..self.deferred.len() {
            if let Some(later) = self.deferred.get(position + 12) {
                self.runs.prefetch(later.index);
            }
            self.wake(self.deferred[position]);
        }
        self.deferred.clear();
        self.wake_reels();
        self.agenda.sort_in();
        self.drain(host);

        self.drop_orphans(host);
        let (targets, offsets) = (&self.tracks.targets, &mut self.layers.offsets.records);
        self.pools.write_all(Outlets { host, targets, offsets, lost: &mut self.lost });
        while let Some([index, seat]) = self.lost.pop() {
            if self.runs.all[index].seat == seat {
                self.lose(index, host);
            }
        }
        self.show_reels(host);
        self.layers.lay(&mut self.tracks, host);

        self.run_updates(host);
        self.conclude(host);
        std::mem::swap(&mut self.ended, &mut self.ending);
        self.ending.clear();
        Ok(())
    }

    /// Does all that is still due in a beat.
    pub(super) fn conclude(&mut self, host: &mut H) {
        self.drain(host);
        self.layers.lay(&mut self.tracks, host);
        self.run_reel_updates(host);
        self.drain(host);
        self.layers.lay(&mut self.tracks, host);
    }

    /// Puts the branches whose rows have finished on the agenda.
    fn take_finished(&mut self, present: i64) {
        let Self { runs, agenda, finished, .. } = self;
        agenda.add_many(finished.iter().enumerate().filter_map(|(position, &(tag, value))| {
            if let Some((later, _)) = finished.get(position + 12) {
                runs.prefetch(later.run());
            }
            let run = &mut runs.all[tag.run()];
            let branch = &mut run.branches[tag.branch()];
            let BranchState::Playing { row, .. } = branch.state else { return None };
            branch.state = BranchState::Ended { pool: row.pool, value };
            Due::new(run, tag.run(), tag.branch(), present)
        }));
        finished.clear();
    }

    pub(super) fn begin_beat(&mut self, before: f64) {
        let (number, last_serial) = (self.beat.number.wrapping_add(1), self.runs.serial);
        let (now, moment) = (self.pools.now(), before as i64);
        self.beat = Beat { number, last_serial, before, now, moment, ahead: moment };
    }

    /// Drops runs whose target is gone. Most are found when a write fails, but a run that is paused
    /// or in a delay writes nothing. So each step also asks the host about a share of the runs.
    fn drop_orphans(&mut self, host: &H) {
        let slots = self.runs.all.records.len();
        for _ in 0..(slots / 256).max(64).min(slots) {
            self.last_checked =
                if self.last_checked + 1 < slots { self.last_checked + 1 } else { 0 };
            if !host.exists(self.runs.all.records[self.last_checked].target) {
                self.lose(self.last_checked as u32, host);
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
