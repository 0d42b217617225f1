//! The chains that are running: where each is in its program, and which are on which target.

use std::collections::HashMap;
use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::Host;
use super::pools::{Numbers, Row};
use super::program::{Op, Program};

/// Names one run of a chain. Once that has ended the handle is stale, and selects nothing.
///
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChainHandle {
    /// Runs are numbered from 1 in the order that they start, and no number is used twice.
    pub(super) serial: u64,
    /// Where the run is stored. A later run may reuse the index.
    pub(super) index: u32,
}

#[derive(Clone, Copy)]
pub(super) enum State {
    /// The branch has not been forked yet, or has joined its parent.
    Unused,
    /// The branch has forked others, of which `left` are yet to join.
    Forked { left: u32 },
    /// The branch's action is playing as a row in a pool.
    Playing { row: Row, muted: bool },
    /// The branch's action has ended. Its end `value` is yet to be written through `pool`.
    Ended { pool: u32, value: Numbers },
    /// The branch can carry out its next operation.
    Ready,
}

/// A position in a run's program, and what is happening there.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// When the branch's latest action ends or ended, on the run's clock.
    pub time: u64,
    /// The operation after that action.
    pub next: u32,
    pub state: State,
}

impl Branch {
    const UNUSED: Self = Self { time: 0, next: 0, state: State::Unused };

    #[inline]
    pub fn is_due(&self) -> bool {
        matches!(self.state, State::Ended { .. } | State::Ready)
    }
}

/// A run's own time, as a linear function of the pools' clock. Branches count whole ticks of the
/// run's time, so no rounding builds up from action to action, however the rate changes.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// The moment of the latest change of rate.
    anchor: f64,
    /// The run's time at the anchor.
    base: f64,
    /// The rate before the anchor. A hook's change of rate is anchored at the end of the step, so
    /// what is still due within that step is timed at this rate.
    earlier_rate: f32,
    pub unpaused_rate: f32,
    pub paused: bool,
}

impl Clock {
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.paused { 0.0 } else { self.unpaused_rate }
    }

    /// The run's time at the moment `now`.
    #[inline]
    pub fn at(&self, now: f64) -> f64 {
        self.base + (now - self.anchor) * f64::from(self.rate())
    }

    /// The moment at which the clock reads `time`, or `None` if the clock stands still.
    #[inline]
    pub fn reaches(&self, time: u64) -> Option<f64> {
        let rate = if time as f64 <= self.base { self.earlier_rate } else { self.rate() };
        (rate > 0.0).then(|| self.anchor + (time as f64 - self.base) / f64::from(rate))
    }

    /// Moves the anchor to `now`. Call this before changing the rate, or the run's time would jump.
    pub fn anchor(&mut self, now: f64) {
        if now > self.anchor {
            (self.base, self.anchor, self.earlier_rate) = (self.at(now), now, self.rate());
        }
    }
}

/// A run's branches, by number.
pub(super) struct Branches {
    /// Branch 0. Most chains have no other, so it is stored inline and they allocate nothing.
    root: Branch,
    others: Vec<Branch>,
}

impl Branches {
    #[inline]
    pub fn get(&mut self, number: u32) -> Option<&mut Branch> {
        match number.checked_sub(1) {
            None => Some(&mut self.root),
            Some(other) => self.others.get_mut(other as usize),
        }
    }

    pub fn all(&mut self) -> impl Iterator<Item = (u32, &mut Branch)> {
        (0..).zip(std::iter::once(&mut self.root).chain(&mut self.others))
    }
}

/// In place of a run's index, where there is no such run.
const NONE: u32 = u32::MAX;

/// How many actions a run began in the latest round in which it began any.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    pub round: u32,
    pub actions: u32,
}

/// One playing of a chain. Once it ends its slot is vacant, and keeps its vectors for the next run.
///
/// The fields that going from one action to the next reads come first, where [`Runs::prefetch`]
/// fetches them.
#[repr(C)]
pub(super) struct Run<H: Host> {
    /// As in the run's handle, or 0 while the slot is vacant.
    pub serial: u64,
    /// The operations of the chain's program, or `None` while the slot is vacant.
    pub ops: Option<Arc<[Op<H>]>>,
    pub clock: Clock,

    /// The runs on one target form a linked list. These are this run's neighbours, or [`NONE`].
    newer: u32,
    older: u32,
    pub spent: Spent,
    /// Whether the run has been told to finish, so that each action ends as soon as it begins.
    pub finishing: bool,
    /// Whether the run is on the list of those whose rows may need muting or unmuting.
    pub contested: bool,
    pub branches: Branches,
    /// The user's tag for the chain.
    pub tag: u64,
    /// For each counted repeat, how many times its body has been played.
    pub counters: Vec<u32>,
    /// For each move, the values that it has saved to come back to.
    pub stacks: Vec<Vec<Numbers>>,
}

impl<H: Host> Run<H> {
    /// Whether two rows could be moving one property of the run's target: it shares the target with
    /// another run, or has several branches.
    pub fn may_have_rivals(&self) -> bool {
        [self.newer, self.older] != [NONE; 2] || !self.branches.others.is_empty()
    }
}

pub(super) struct Runs<H: Host> {
    pub all: Vec<Run<H>>,
    /// Each run's target. Writing values reads nothing else of a run, so these are packed together.
    pub targets: Vec<H::Target>,
    vacant: Vec<u32>,
    /// Each target's newest run. Never iterated, so its order cannot affect results.
    newest: HashMap<H::Target, u32>,
    /// The serial number of the latest run to start.
    pub serial: u64,
}

impl<H: Host> Runs<H> {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            targets: Vec::new(),
            vacant: Vec::new(),
            newest: HashMap::new(),
            serial: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.all.len() - self.vacant.len()
    }

    pub fn get(&mut self, handle: ChainHandle) -> Option<&mut Run<H>> {
        self.all
            .get_mut(handle.index as usize)
            .filter(|run| run.serial == handle.serial && run.serial != 0)
    }

    /// Asks for the start of a run, and its target, to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(run) = self.all.get(index as usize) {
            // `serial` is the first field, and eight of its size make a cache line.
            for word in [0, 8, 16] {
                prefetch_index(std::slice::from_ref(&run.serial), word);
            }
            prefetch_index(&self.targets, index as usize);
        }
    }

    pub fn handle(&self, index: u32) -> Option<ChainHandle> {
        let serial = self.all.get(index as usize)?.serial;
        (serial != 0).then_some(ChainHandle { serial, index })
    }

    /// Adds a run whose clock reads 0 at `now`, and whose root branch is ready.
    pub fn insert(
        &mut self,
        program: &Program<H>,
        target: H::Target,
        tag: u64,
        now: f64,
    ) -> ChainHandle {
        let index = self.vacant.pop().unwrap_or(self.all.len() as u32);
        let (mut others, mut counters, mut stacks) =
            self.all.get_mut(index as usize).map_or_else(Default::default, |old| {
                (
                    std::mem::take(&mut old.branches.others),
                    std::mem::take(&mut old.counters),
                    std::mem::take(&mut old.stacks),
                )
            });
        refill(&mut others, program.branches - 1, Branch::UNUSED);
        refill(&mut counters, program.counters, 0);
        stacks.iter_mut().for_each(Vec::clear);
        stacks.resize(stacks.len().max(program.stacks as usize), Vec::new());

        let older = self.newest.insert(target, index).unwrap_or(NONE);
        if let Some(older) = self.all.get_mut(older as usize) {
            older.newer = index;
        }
        self.serial += 1;
        let run = Run {
            serial: self.serial,
            ops: Some(Arc::clone(&program.ops)),
            clock: Clock {
                anchor: now,
                base: 0.0,
                earlier_rate: 0.0,
                unpaused_rate: 1.0,
                paused: false,
            },
            branches: Branches { root: Branch { state: State::Ready, ..Branch::UNUSED }, others },
            newer: NONE,
            older,
            spent: Spent { round: 0, actions: 0 },
            finishing: false,
            contested: false,
            tag,
            counters,
            stacks,
        };
        if let Some(old) = self.all.get_mut(index as usize) {
            (*old, self.targets[index as usize]) = (run, target);
        } else {
            self.all.push(run);
            self.targets.push(target);
        }
        ChainHandle { serial: self.serial, index }
    }

    /// Vacates a run's slot. Returns another run on the same target, if there is one.
    pub fn remove(&mut self, index: u32) -> Option<u32> {
        let (run, target) = (&mut self.all[index as usize], self.targets[index as usize]);
        let (newer, older) = (run.newer, run.older);
        (run.serial, run.ops) = (0, None);
        self.vacant.push(index);
        if let Some(older) = self.all.get_mut(older as usize) {
            older.newer = newer;
        }
        if let Some(newer) = self.all.get_mut(newer as usize) {
            newer.older = older;
        } else if older == NONE {
            self.newest.remove(&target);
        } else {
            self.newest.insert(target, older);
        }
        [newer, older].into_iter().find(|&link| link != NONE)
    }

    /// The runs on `target`, newest first.
    pub fn on(&self, target: H::Target) -> impl Iterator<Item = u32> {
        let older =
            |&index: &u32| Some(self.all[index as usize].older).filter(|&older| older != NONE);
        std::iter::successors(self.newest.get(&target).copied(), older)
    }
}

fn refill<T: Clone>(vec: &mut Vec<T>, len: u32, value: T) {
    vec.clear();
    vec.resize(len as usize, value);
}
