//! The chains that are running: where each is in its program, and which are on which target.

use std::collections::HashMap;
use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::Host;
use super::program::{Op, Program};
use super::track::{Numbers, Row};

/// Names one run of a chain. Once that has ended the handle is stale, and selects nothing.
///
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChainHandle {
    /// From 1, in the order of starting.
    pub(super) serial: u64,
    pub(super) index: u32,
}

#[derive(Clone, Copy)]
pub(super) enum State {
    /// Not in use, or waiting for this many branches.
    Idle(u32),
    /// Its action is in a pool. The flag is whether its row is muted.
    Playing(Row, bool),
    /// Its action has ended, and this track is still to write this value.
    Arrived(u32, Numbers),
    Ready,
}

#[derive(Clone, Copy)]
pub(super) struct Thread {
    /// On its run's clock: when its action ends, or ended.
    pub time: u64,
    /// The operation after that action.
    pub next: u32,
    pub state: State,
}

impl Thread {
    const IDLE: Self = Self { time: 0, next: 0, state: State::Idle(0) };

    #[inline]
    pub fn is_due(&self) -> bool {
        matches!(self.state, State::Arrived(..) | State::Ready)
    }
}

/// A run's own ticks, as a function of the pools' clock. Threads keep whole ticks of it, so no
/// rounding builds up however its rate changes.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    anchor: f64,
    base: f64,
    /// The rate before the anchor, at which the rest of a step goes when a hook changes it.
    earlier: f32,
    pub scale: f32,
    pub paused: bool,
}

impl Clock {
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.paused { 0.0 } else { self.scale }
    }

    #[inline]
    pub fn at(&self, now: f64) -> f64 {
        self.base + (now - self.anchor) * f64::from(self.rate())
    }

    /// When it reads `time`, unless it stands still.
    #[inline]
    pub fn reaches(&self, time: u64) -> Option<f64> {
        let rate = if time as f64 <= self.base { self.earlier } else { self.rate() };
        (rate > 0.0).then(|| self.anchor + (time as f64 - self.base) / f64::from(rate))
    }

    /// Must come before any change of rate.
    pub fn anchor(&mut self, now: f64) {
        if now > self.anchor {
            (self.base, self.anchor, self.earlier) = (self.at(now), now, self.rate());
        }
    }
}

/// All of a run's state that is not shared.
pub(super) struct Threads {
    /// Apart from the rest, since most chains have no other.
    root: Thread,
    branches: Vec<Thread>,
}

impl Threads {
    #[inline]
    pub fn get(&mut self, thread: u32) -> Option<&mut Thread> {
        thread
            .checked_sub(1)
            .map_or(Some(&mut self.root), |branch| self.branches.get_mut(branch as usize))
    }

    pub fn all(&mut self) -> impl Iterator<Item = (u32, &mut Thread)> {
        (0..).zip(std::iter::once(&mut self.root).chain(&mut self.branches))
    }
}

const NONE: u32 = u32::MAX;

/// A vacant one keeps its vectors for the next. What most crossings need comes first.
#[repr(C)]
pub(super) struct Run<H: Host> {
    /// 0 while it is vacant.
    pub serial: u64,
    /// Its program's.
    pub ops: Option<Arc<[Op<H>]>>,
    pub clock: Clock,

    /// Its neighbours among the runs on its target. The newest is first.
    links: [u32; 2],
    /// The round in which it last began an action, and how many it began in that.
    pub spent: (u32, u32),
    /// Whether it has been told to finish, so that all of its time has come.
    pub finishing: bool,
    /// Whether it is on the list of those whose rows may need muting or unmuting.
    pub contested: bool,
    pub threads: Threads,
    pub tag: u64,
    pub counters: Vec<u32>,
    pub stacks: Vec<Vec<Numbers>>,
}

impl<H: Host> Run<H> {
    /// Whether any two rows could be on one property of its target.
    pub fn has_company(&self) -> bool {
        self.links != [NONE; 2] || !self.threads.branches.is_empty()
    }
}

pub(super) struct Runs<H: Host> {
    pub all: Vec<Run<H>>,
    /// Each run's target. They are apart, since writing values reads nothing else.
    pub targets: Vec<H::Target>,
    vacant: Vec<u32>,
    /// Each target's newest run. Never iterated, so its order cannot affect results.
    newest: HashMap<H::Target, u32>,
    /// That of the latest run to start.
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

    /// Asks for what a crossing reads of a run to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(run) = self.all.get(index as usize) {
            // Every 64 bytes from its start.
            [0, 8, 16]
                .into_iter()
                .for_each(|word| prefetch_index(std::slice::from_ref(&run.serial), word));
            prefetch_index(&self.targets, index as usize);
        }
    }

    pub fn handle(&self, index: u32) -> Option<ChainHandle> {
        let serial = self.all.get(index as usize)?.serial;
        (serial != 0).then_some(ChainHandle { serial, index })
    }

    /// Its clock reads 0 at `now`, and its first thread is ready.
    pub fn insert(
        &mut self,
        program: &Program<H>,
        target: H::Target,
        tag: u64,
        now: f64,
    ) -> ChainHandle {
        let index = self.vacant.pop().unwrap_or(self.all.len() as u32);
        let (mut branches, mut counters, mut stacks) =
            self.all.get_mut(index as usize).map_or_else(Default::default, |old| {
                (
                    std::mem::take(&mut old.threads.branches),
                    std::mem::take(&mut old.counters),
                    std::mem::take(&mut old.stacks),
                )
            });
        refill(&mut branches, program.threads - 1, Thread::IDLE);
        refill(&mut counters, program.counters, 0);
        stacks.iter_mut().for_each(Vec::clear);
        stacks.resize(stacks.len().max(program.stacks as usize), Vec::new());

        let older = self.newest.insert(target, index).unwrap_or(NONE);
        self.all.get_mut(older as usize).into_iter().for_each(|older| older.links[0] = index);
        self.serial += 1;
        let run = Run {
            serial: self.serial,
            ops: Some(Arc::clone(&program.ops)),
            clock: Clock { anchor: now, base: 0.0, earlier: 0.0, scale: 1.0, paused: false },
            threads: Threads { root: Thread { state: State::Ready, ..Thread::IDLE }, branches },
            links: [NONE, older],
            spent: (0, 0),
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

    /// Returns another run on the same target, if there is one.
    pub fn remove(&mut self, index: u32) -> Option<u32> {
        let (run, target) = (&mut self.all[index as usize], self.targets[index as usize]);
        let links @ [newer, older] = run.links;
        (run.serial, run.ops) = (0, None);
        self.vacant.push(index);
        self.all.get_mut(older as usize).into_iter().for_each(|older| older.links[0] = newer);
        match (self.all.get_mut(newer as usize), older) {
            (Some(newer), _) => newer.links[1] = older,
            (None, NONE) => drop(self.newest.remove(&target)),
            (None, _) => drop(self.newest.insert(target, older)),
        }
        links.into_iter().find(|&link| link != NONE)
    }

    /// The runs on `target`, newest first.
    pub fn on(&self, target: H::Target) -> impl Iterator<Item = u32> {
        let older =
            |&index: &u32| Some(self.all[index as usize].links[1]).filter(|&older| older != NONE);
        std::iter::successors(self.newest.get(&target).copied(), older)
    }
}

fn refill<T: Clone>(vec: &mut Vec<T>, len: u32, value: T) {
    vec.clear();
    vec.resize(len as usize, value);
}
