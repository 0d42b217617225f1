//! The chains that are running, and where each is in its program.

use std::collections::VecDeque;
use std::mem::offset_of;
use std::sync::Arc;

use foldhash::HashMap;
use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::branch::{Branch, BranchState, Branches};
use super::checksum::Checksum;
use super::clock::RunClock;
use super::lists::Lists;
use super::moves::Gesture;
use super::numbers::Numbers;
use super::pools::DELAYS;
use super::program::Op;
use super::reuse::clone_fields;
use super::slab::{BURST, NONE, Slab, prefetch_lines};
use super::tracks::Tracks;
use super::{ChainHandle, Host};

/// How much work a run did in the latest beat in which it did any.
#[derive(Clone, Copy)]
pub(super) struct WorkDone {
    pub beat: u32,
    pub actions: u32,
}

impl WorkDone {
    #[inline]
    pub fn in_beat(self, beat: u32) -> u32 {
        if self.beat == beat { self.actions } else { 0 }
    }
}

/// A track that a chain has a move on, and the chain's link in one of that track's lists.
#[derive(Clone, Copy)]
pub(super) struct TrackUse {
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
    pub clock: RunClock,
    pub spent: WorkDone,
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
    pub uses: SmallVec<[TrackUse; 1]>,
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
    pub fn is_timeline(&self) -> bool {
        ChainHandle { serial: self.serial, index: 0 }.is_timeline()
    }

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
        let RunClock { base_moment, base, unpaused_rate, paused, is_reversed } = self.clock;
        checksum.add((self.serial, self.target, self.tag, self.finishing, paused, &self.others));
        checksum.add((self.ops.as_ref().map(|ops| ops.len()), &self.counters, is_reversed));
        checksum.add_floats(&[base_moment, base, unpaused_rate.into()]);
        for branch in (0..self.branches.len()).map(|number| &self.branches[number]) {
            checksum.add((branch.time, branch.next, branch.pool(), branch.is_due()));
            if let BranchState::Ended { value, .. } = branch.state {
                checksum.add_floats(&value);
            }
        }
        self.stacks.iter().for_each(|stack| checksum.add_floats(stack));
    }
}

/// What a run that has ended still holds, until the next step or until a new run takes its place.
///
/// A new run often follows at once on the same target. It then takes over the seat with no search. And a program that
/// is freed just as another is made is handed straight on by the allocator, which otherwise has to file it away.
struct Remains<H: Host> {
    target: H::Target,
    seat: u32,
    /// Only a program of one move is kept, since a hook's captured values should be dropped when its run ends.
    ops: Option<Arc<[Op<H>]>>,
}
clone_fields!(Remains<H>: target, seat, ops);

pub(super) struct Runs<H: Host> {
    /// Oldest first.
    remains: VecDeque<Remains<H>>,
    pub all: Slab<Run<H>>,
    pub lists: Lists,
    /// The list of each tag's runs, apart from tag 0. Never iterated, so its order cannot affect results.
    pub by_tag: HashMap<u64, u32>,
    /// The serial number of the latest run to start.
    pub serial: u64,
}
clone_fields!(Runs<H>: remains, all, lists, by_tag, serial);

impl<H: Host> Runs<H> {
    pub fn new() -> Self {
        Self {
            remains: VecDeque::new(),
            all: Slab::default(),
            lists: Lists::default(),
            by_tag: HashMap::default(),
            serial: 0,
        }
    }

    #[inline]
    pub fn get(&mut self, handle: ChainHandle) -> Option<&mut Run<H>> {
        let run = self.all.records.get_mut(handle.index as usize);
        run.filter(|run| run.serial == handle.serial && run.serial != 0)
    }

    pub fn peek(&self, handle: ChainHandle) -> Option<&Run<H>> {
        (self.handle(handle.index)? == handle).then(|| &self.all[handle.index])
    }

    /// Asks for the start of a run to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(run) = self.all.records.get(index as usize) {
            prefetch_lines(&run.serial, offset_of!(Run<H>, branches) + offset_of!(Branch, start));
        }
    }

    /// Asks for the rest of a run to be brought into the cache, which ending it reads.
    #[inline]
    pub fn prefetch_rest(run: &Run<H>) {
        prefetch_lines(&run.branches.root.time, size_of::<Run<H>>() - offset_of!(Run<H>, branches));
    }

    /// Asks for the records that [removing](Self::remove) a run will change to be brought into the cache.
    #[inline]
    pub fn prefetch_removal(&self, tracks: &Tracks<H>, run: &Run<H>) {
        let first = run.uses.first();
        tracks.prefetch(run.seat, first.map(|used| used.track));
        self.lists.prefetch(run.links[0]);
        if let Some(used) = first {
            self.lists.prefetch(used.link);
        }
    }

    #[inline]
    pub fn handle(&self, index: u32) -> Option<ChainHandle> {
        let serial = self.all.records.get(index as usize)?.serial;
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
        let seat = self.take_seat(tracks, target);
        for &later in self.all.upcoming_vacancies() {
            prefetch_lines(&self.all[later].serial, size_of::<Run<H>>());
        }
        let index = self.all.insert(|old| {
            let (branches, others, uses, counters, stacks) =
                old.map_or_else(Default::default, |old| {
                    old.stacks.iter_mut().for_each(Vec::clear);
                    old.uses.clear();
                    (
                        emptied(&mut old.branches.others),
                        emptied(&mut old.others),
                        std::mem::take(&mut old.uses),
                        emptied(&mut old.counters),
                        std::mem::take(&mut old.stacks),
                    )
                });
            Run {
                serial: self.serial,
                ops: None,
                target,
                clock: RunClock {
                    base_moment: now,
                    base: 0.0,
                    unpaused_rate: 1.0,
                    paused: false,
                    is_reversed: false,
                },
                spent: WorkDone { beat: 0, actions: 0 },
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

    /// The seat for a new run, which also clears away one run's [`Remains`].
    fn take_seat(&mut self, tracks: &mut Tracks<H>, target: H::Target) -> u32 {
        self.prefetch_remains(tracks);
        match self.remains.pop_front() {
            Some(remains) if remains.target == target => remains.seat,
            remains => {
                let seat = tracks.take_seat(target);
                if let Some(remains) = remains {
                    tracks.leave_seat(remains.seat);
                }
                seat
            }
        }
    }

    pub fn clear_remains(&mut self, tracks: &mut Tracks<H>) {
        while let Some(remains) = self.remains.pop_front() {
            self.prefetch_remains(tracks);
            tracks.leave_seat(remains.seat);
        }
    }

    #[inline]
    fn prefetch_remains(&self, tracks: &Tracks<H>) {
        if !self.remains.len().is_multiple_of(BURST) {
            return;
        }
        let burst = |number: usize| self.remains.iter().skip(number * BURST).take(BURST);
        for Remains { seat, ops, .. } in burst(1) {
            tracks.seats.prefetch(*seat);
            let ops = ops.as_deref().unwrap_or_default();
            (0..=ops.len()).for_each(|op| prefetch_index(ops, op));
        }
        for remains in burst(0) {
            if let Some([Op::Move { gesture, .. }, ..]) = remains.ops.as_deref() {
                gesture.what.prefetch();
            }
        }
    }

    /// Vacates a run's slot.
    pub fn remove(&mut self, tracks: &mut Tracks<H>, index: u32) {
        let run = &mut self.all[index];
        run.serial = 0;
        let ops = run.ops.take().filter(|ops| matches!(**ops, [Op::Move { .. }, Op::End(_)]));
        self.remains.push_back(Remains { target: run.target, seat: run.seat, ops });
        for &TrackUse { track, link, is_additive, keeps_velocity } in &run.uses {
            self.lists.remove(&mut tracks.all[track].chains[usize::from(is_additive)], link);
            tracks.all[track].keepers -= u32::from(keeps_velocity);
            tracks.leave(track);
        }
        self.lists.remove(&mut tracks.seats[run.seat].runs, run.links[0]);
        run.others.iter().for_each(|&seat| tracks.leave_seat(seat));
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
        self.all.records.iter().filter(|run| run.serial != 0).for_each(|run| run.add_to(checksum));
    }
}
