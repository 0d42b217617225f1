//! The branches that are due to go on to their next operation, in the order that they must do so.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::reuse::clone_fields;
use super::runs::{Branch, Run};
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
    /// The branches whose rows finished in this step, sorted so that the next to go is last. Most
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

    /// Looks ahead among the entries from [`Self::add_many`]. The next to go is 1 `ahead`.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<&Due> {
        self.sorted.get(self.sorted.len().wrapping_sub(ahead))
    }
}
