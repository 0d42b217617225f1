//! The branches that are due to go on to their next operation, in the order that they must do so.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::branch::Branch;
use super::reuse::clone_fields;
use super::runs::Run;
use super::{ChainHandle, Host};

/// A branch that is due. Entries sort by their fields from the top: the earliest goes first, and
/// at one moment the run that was started first.
///
/// A hook may stop or finish the run before the entry's turn comes. The entry is skipped if the
/// branch no longer has this `time` and `next`, or the run this `epoch`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    /// When the branch became due, on the pools' clock.
    pub moment: i64,
    /// The run's serial number.
    pub serial: u64,
    /// A copy of [`Branch::time`].
    pub time: u64,
    /// A copy of [`Branch::next`].
    pub next: u32,
    /// The run's index.
    pub index: u32,
    pub branch: u32,
    pub epoch: u16,
    /// Whether its run is finishing, so that it goes at once, and `moment` only orders it among others that are.
    pub is_hurried: bool,
}

impl Due {
    /// The entry for a branch, or `None` if the branch is not due. A run whose clock stands still is due at the
    /// moment `present`.
    #[inline]
    pub fn new<H: Host>(run: &Run<H>, index: u32, branch: u32, present: i64) -> Option<Self> {
        let &Branch { time, next, .. } =
            run.branches.peek(branch).filter(|branch| branch.is_due())?;
        let moment = run.clock.reaches(time as f64).map_or(present, |moment| (moment + 0.5) as i64);
        Some(Self { time, next, branch, ..Self::of_run(run, index, moment) })
    }

    /// The entry for a timeline.
    #[inline]
    pub fn of_run<H: Host>(run: &Run<H>, index: u32, moment: i64) -> Self {
        let (serial, epoch, is_hurried) = (run.serial, run.epoch, run.finishing);
        Self { moment, serial, time: 0, next: 0, index, branch: 0, epoch, is_hurried }
    }

    #[inline]
    pub fn handle(&self) -> ChainHandle {
        ChainHandle { serial: self.serial, index: self.index }
    }
}

/// A priority queue of due branches.
#[derive(Default)]
pub(super) struct Agenda {
    /// The branches that were due as this step began, sorted so that the next to go is last. Most
    /// entries are here, since a sorted list can be read ahead for prefetching and a heap cannot.
    sorted: Vec<Due>,
    /// The entries that were added one at a time.
    others: BinaryHeap<Reverse<Due>>,
    hurried: BinaryHeap<Reverse<Due>>,
}
clone_fields!(Agenda: sorted, others, hurried);

impl Agenda {
    pub fn add_many(&mut self, many: impl Iterator<Item = Due>) {
        self.sorted.extend(many);
        self.sorted.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Moves the entries that were added one at a time to the sorted list.
    pub fn sort_in(&mut self) {
        if !self.others.is_empty() {
            let mut others = std::mem::take(&mut self.others);
            self.add_many(others.drain().map(|Reverse(due)| due));
            self.others = others;
        }
    }

    #[inline]
    pub fn add(&mut self, due: Option<Due>) {
        if let Some(due) = due {
            if due.is_hurried { &mut self.hurried } else { &mut self.others }.push(Reverse(due));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Due> {
        if let Some(Reverse(hurried)) = self.hurried.pop() {
            return Some(hurried);
        }
        match self.others.peek() {
            Some(Reverse(other)) if self.sorted.last().is_none_or(|next| other < next) => {
                Some(self.others.pop()?.0)
            }
            _ => self.sorted.pop(),
        }
    }

    /// Looks ahead among the entries that are sorted. The next to go is 1 `ahead`.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<&Due> {
        self.sorted.get(self.sorted.len().wrapping_sub(ahead))
    }
}

/// A wait that has an update hook to run in each step. The hooks run in the order that these sort in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Watch {
    pub handle: ChainHandle,
    /// The operation after the wait. The wait is over once the branch's `next` differs.
    pub next: u32,
    pub branch: u32,
}
