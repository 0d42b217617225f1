//! The chains that are running, and where each is in its program.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::Host;
use super::moves::Gesture;
use super::numbers::Numbers;
use super::pools::{DELAYS, Row};
use super::program::Op;
use super::reuse::{Checksum, clone_fields};
use super::slab::{Lists, NONE, Slab};
use super::tracks::Tracks;

/// Names one run of a chain or a timeline. Once that has ended the handle is stale, and selects nothing.
///
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChainHandle {
    /// Runs are numbered upwards in the order that they start, and no number is used twice. Those of timelines
    /// are odd.
    pub(super) serial: u64,
    /// Where the run is stored. A later run may reuse the index.
    pub(super) index: u32,
}

impl ChainHandle {
    #[inline]
    pub(super) fn is_timeline(self) -> bool {
        self.serial % 2 == 1
    }
}

#[derive(Clone, Copy)]
pub(super) enum State {
    /// The branch has not been forked yet, or has joined its parent.
    Unused,
    /// The branch has forked others, of which `left` are yet to join.
    Forked { left: u32 },
    /// The branch's action is playing as a row in a pool.
    Playing { row: Row },
    /// The branch's action has ended. Its end `value` is yet to be written through `pool`.
    Ended { pool: u32, value: Numbers },
    /// The branch can carry out its next operation.
    Ready,
}

/// A position in a run's program, and what is happening there.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Branch {
    /// When the branch's latest action ends or ended, on the run's clock.
    pub time: u64,
    /// The operation after that action.
    pub next: u32,
    /// For a move: its [outlet](super::row_tag::MUTED), whether it has claimed its track or is counted there as
    /// paused, and its start.
    pub outlet: u32,
    pub is_claiming: bool,
    pub is_paused: bool,
    pub state: State,
    pub start: Numbers,
}

impl Branch {
    pub const READY: Self = Self {
        time: 0,
        next: 0,
        outlet: 0,
        is_claiming: false,
        is_paused: false,
        state: State::Ready,
        start: [0.0; 10],
    };

    #[inline]
    pub fn is_due(&self) -> bool {
        matches!(self.state, State::Ended { .. } | State::Ready)
    }

    /// The pool of its action, if that is playing or its end is yet to be written.
    #[inline]
    pub fn pool(&self) -> Option<u32> {
        match self.state {
            State::Playing { row: Row { pool, .. } } | State::Ended { pool, .. } => Some(pool),
            _ => None,
        }
    }
}

/// A run's own time, as a linear function of the pools' clock. Branches count whole ticks of the
/// run's time, so no rounding builds up from action to action, however the rate changes.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// The moment of the latest change of rate.
    pub anchor: f64,
    /// The run's time at the anchor.
    pub base: f64,
    pub unpaused_rate: f32,
    pub paused: bool,
}

impl Clock {
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.paused { 0.0 } else { self.unpaused_rate }
    }

    /// The run's time at a moment.
    #[inline]
    pub fn at(&self, moment: f64) -> f64 {
        self.base + (moment - self.anchor) * f64::from(self.rate())
    }

    /// The moment at which the clock reads `time`, or `None` if the clock stands still.
    #[inline]
    pub fn reaches(&self, time: f64) -> Option<f64> {
        let rate = self.rate();
        (rate != 0.0).then(|| self.anchor + (time - self.base) / f64::from(rate))
    }

    /// The whole moment nearest to when it [reaches](Self::reaches) `time`, or infinity.
    #[inline]
    pub fn due(&self, time: f64) -> f64 {
        self.reaches(time).map_or(f64::INFINITY, |moment| (moment + 0.5).floor())
    }

    /// Moves the anchor on to `moment`. Call this before changing the rate, or the run's time would jump.
    pub fn anchor(&mut self, moment: f64) {
        if moment > self.anchor {
            (self.base, self.anchor) = (self.at(moment), moment);
        }
    }
}

/// A run's branches, by number.
#[repr(C)]
pub(super) struct Branches {
    /// Branch 0. Most chains have no other, so it is stored inline and they allocate nothing.
    root: Branch,
    others: Vec<Branch>,
}
clone_fields!(Branches: root, others);

impl Branches {
    #[inline]
    pub fn peek(&self, number: u32) -> Option<&Branch> {
        match number.checked_sub(1) {
            None => Some(&self.root),
            Some(other) => self.others.get(other as usize),
        }
    }

    pub fn len(&self) -> u32 {
        1 + self.others.len() as u32
    }

    pub fn set_len(&mut self, len: u32) {
        self.others.resize(len as usize - 1, Branch { state: State::Unused, ..Branch::READY });
    }
}

impl Index<u32> for Branches {
    type Output = Branch;

    #[inline]
    fn index(&self, number: u32) -> &Branch {
        number.checked_sub(1).map_or(&self.root, |other| &self.others[other as usize])
    }
}

impl IndexMut<u32> for Branches {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut Branch {
        number.checked_sub(1).map_or(&mut self.root, |other| &mut self.others[other as usize])
    }
}

/// How much work a run did in the latest round in which it did any.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    pub round: u32,
    pub actions: u32,
}

impl Spent {
    #[inline]
    pub fn in_round(self, round: u32) -> u32 {
        if self.round == round { self.actions } else { 0 }
    }
}

/// A track that a chain has a move on, and the chain's link in one of that track's lists.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub track: u32,
    pub link: u32,
    pub is_additive: bool,
    pub keeps_velocity: bool,
}

/// One playing of a chain or a timeline. Once it ends its slot is vacant, and keeps its vectors for the next run.
///
/// The fields that going from one action to the next reads come first, where [`Runs::prefetch`]
/// fetches them.
#[repr(C)]
pub(super) struct Run<H: Host> {
    /// As in the run's handle, or 0 while the slot is vacant.
    pub serial: u64,
    /// The operations of a chain's program.
    pub ops: Option<Arc<[Op<H>]>>,
    pub target: H::Target,
    pub clock: Clock,
    pub spent: Spent,
    pub seat: u32,
    /// Counts the changes to its clock, which make its entries on the agenda void.
    pub epoch: u16,
    /// Whether the run has been told to finish, so that each action ends as soon as it begins.
    pub finishing: bool,
    /// Whether no two moves, its own or another's, can be on one of its tracks at once.
    pub is_alone: bool,
    pub branches: Branches,

    /// The user's tag for the chain.
    pub tag: u64,
    /// Its links in the lists of its target and of its tag.
    links: [u32; 2],
    /// For a timeline, the index of its reel.
    pub reel: u32,
    /// The seats of a chain's other targets.
    pub others: Vec<u32>,
    /// For each track of a chain's program.
    pub uses: Vec<Use>,
    /// For each counted repeat, how many times its body has been played.
    pub counters: Vec<u32>,
    /// For each move, the values that it has saved to come back to.
    pub stacks: Vec<Vec<Numbers>>,
}
clone_fields!(
    Run<H>: serial, ops, target, clock, spent, seat, epoch, finishing, is_alone, branches, tag, links, reel, others,
    uses, counters, stacks
);

impl<H: Host> Run<H> {
    #[inline]
    pub fn seat_of(&self, role: u32) -> u32 {
        role.checked_sub(1).map_or(self.seat, |other| self.others[other as usize])
    }

    /// The operation whose row a branch has or has just had, unless that is the delay of a stagger.
    #[inline]
    pub fn present_op(&self, branch: &Branch) -> Option<&Op<H>> {
        self.ops.as_ref()?.get(branch.next.checked_sub(1)? as usize)
    }

    /// A branch, the move that it is making, and the number of that move's track in the program.
    #[inline]
    pub fn present_move(&self, branch: u32) -> Option<(&Branch, &Gesture<H>, u32)> {
        let own = self
            .branches
            .peek(branch)
            .filter(|own| own.pool().is_some_and(|pool| pool != DELAYS))?;
        let Op::Move { gesture, track, .. } = self.present_op(own)? else { return None };
        Some((own, gesture, *track))
    }

    fn add_to(&self, checksum: &mut Checksum) {
        let Clock { anchor, base, unpaused_rate, paused } = self.clock;
        checksum.add((self.serial, self.target, self.tag, self.finishing, paused, &self.others));
        checksum.add((self.ops.as_ref().map(|ops| ops.len()), &self.counters));
        checksum.add_floats(&[anchor, base, unpaused_rate.into()]);
        for branch in (0..self.branches.len()).map(|number| &self.branches[number]) {
            checksum.add((branch.time, branch.next, branch.pool(), branch.is_due()));
            if let State::Ended { value, .. } = branch.state {
                checksum.add_floats(&value);
            }
        }
        self.stacks.iter().for_each(|stack| checksum.add_floats(stack));
    }
}

pub(super) struct Runs<H: Host> {
    pub all: Slab<Run<H>>,
    pub lists: Lists,
    /// The list of each tag's runs, apart from tag 0. Never iterated, so its order cannot affect results.
    pub by_tag: HashMap<u64, u32>,
    /// The serial number of the latest run to start.
    pub serial: u64,
}
clone_fields!(Runs<H>: all, lists, by_tag, serial);

impl<H: Host> Runs<H> {
    pub fn new() -> Self {
        Self { all: Slab::default(), lists: Lists::default(), by_tag: HashMap::new(), serial: 0 }
    }

    #[inline]
    pub fn get(&mut self, handle: ChainHandle) -> Option<&mut Run<H>> {
        let run = self.all.all.get_mut(handle.index as usize);
        run.filter(|run| run.serial == handle.serial && run.serial != 0)
    }

    pub fn peek(&self, handle: ChainHandle) -> Option<&Run<H>> {
        (self.handle(handle.index)? == handle).then(|| &self.all[handle.index])
    }

    /// Asks for the start of a run to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(run) = self.all.all.get(index as usize) {
            // `serial` is the first field, and eight of its size make a cache line.
            for word in [0, 8, 16, 21] {
                prefetch_index(std::slice::from_ref(&run.serial), word);
            }
        }
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Option<ChainHandle> {
        let serial = self.all.all.get(index as usize)?.serial;
        (serial != 0).then_some(ChainHandle { serial, index })
    }

    /// Adds a run with no program, whose clock reads 0 at `now`.
    pub fn insert(
        &mut self,
        tracks: &mut Tracks<H>,
        (target, tag): (H::Target, u64),
        is_timeline: bool,
        now: f64,
    ) -> ChainHandle {
        fn emptied<T>(vec: &mut Vec<T>) -> Vec<T> {
            vec.clear();
            std::mem::take(vec)
        }
        self.serial = (self.serial | 1) + 1 + u64::from(is_timeline);
        let seat = tracks.take_seat(target);
        let index = self.all.insert(|old| {
            let (branches, others, uses, counters, stacks) =
                old.map_or_else(Default::default, |old| {
                    old.stacks.iter_mut().for_each(Vec::clear);
                    (
                        emptied(&mut old.branches.others),
                        emptied(&mut old.others),
                        emptied(&mut old.uses),
                        emptied(&mut old.counters),
                        std::mem::take(&mut old.stacks),
                    )
                });
            Run {
                serial: self.serial,
                ops: None,
                target,
                clock: Clock { anchor: now, base: 0.0, unpaused_rate: 1.0, paused: false },
                spent: Spent { round: 0, actions: 0 },
                seat,
                epoch: 0,
                finishing: false,
                is_alone: false,
                branches: Branches { root: Branch::READY, others: branches },
                tag,
                links: [NONE; 2],
                reel: NONE,
                others,
                uses,
                counters,
                stacks,
            }
        });
        self.all[index].links[0] = self.lists.push(&mut tracks.seats[seat].runs, index);
        if tag != 0 {
            self.all[index].links[1] =
                self.lists.push(self.by_tag.entry(tag).or_insert(NONE), index);
        }
        ChainHandle { serial: self.serial, index }
    }

    /// Vacates a run's slot.
    pub fn remove(&mut self, tracks: &mut Tracks<H>, index: u32) {
        let run = &mut self.all[index];
        (run.serial, run.ops) = (0, None);
        for &Use { track, link, is_additive, keeps_velocity } in &run.uses {
            self.lists.remove(&mut tracks.all[track].chains[usize::from(is_additive)], link);
            tracks.all[track].keepers -= u32::from(keeps_velocity);
            tracks.leave(track);
        }
        self.lists.remove(&mut tracks.seats[run.seat].runs, run.links[0]);
        run.others.iter().chain([&run.seat]).for_each(|&seat| tracks.leave_seat(seat));
        if run.tag != 0
            && let Some(head) = self.by_tag.get_mut(&run.tag)
        {
            self.lists.remove(head, run.links[1]);
            if *head == NONE {
                self.by_tag.remove(&run.tag);
            }
        }
        self.all.free(index);
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(self.serial);
        self.all.all.iter().filter(|run| run.serial != 0).for_each(|run| run.add_to(checksum));
    }
}
