//! The branches that are due to go on to their next operation, in the order that they must do so.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::runs::{Branch, Run};
use super::{ChainHandle, Host};

/// A branch that is due. Entries sort by their fields from the top: the earliest goes first, and
/// at one moment the run that was started first.
///
/// A hook may stop or finish the run before the entry's turn comes. The entry is skipped if the
/// branch no longer has this `time` and `next`.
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
}

impl Due {
    /// The entry for a branch, or `None` if the branch is not due. A run that is finishing, or whose
    /// clock stands still, is due at the moment `present`.
    #[inline]
    pub fn new<H: Host>(run: &mut Run<H>, index: u32, branch: u32, present: i64) -> Option<Self> {
        let &mut Branch { time, next, .. } =
            run.branches.get(branch).filter(|branch| branch.is_due())?;
        let moment = run.clock.reaches(time).filter(|_| !run.finishing);
        let moment = moment.map_or(present, |moment| (moment + 0.5) as i64);
        Some(Self { moment, serial: run.serial, time, next, index, branch })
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
}

impl Agenda {
    pub fn add_many(&mut self, many: impl Iterator<Item = Due>) {
        self.sorted.extend(many);
        self.sorted.sort_unstable_by(|a, b| b.cmp(a));
    }

    #[inline]
    pub fn add(&mut self, due: Option<Due>) {
        if let Some(due) = due {
            self.others.push(Reverse(due));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Due> {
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
