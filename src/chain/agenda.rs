//! The threads whose time has come, in the order that they go in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::runs::{Run, Thread};
use super::{ChainHandle, Host};

/// A thread whose time has come. The fields are in the order of their weight in sorting.
///
/// It may be out of date by its turn, and is then skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    /// On the pools' clock.
    pub moment: i64,
    pub serial: u64,
    pub time: u64,
    pub next: u32,
    pub index: u32,
    pub thread: u32,
}

impl Due {
    /// `present` is the moment for a run whose clock does not tell one.
    #[inline]
    pub fn new<H: Host>(run: &mut Run<H>, index: u32, thread: u32, present: i64) -> Option<Self> {
        let &mut Thread { time, next, .. } =
            run.threads.get(thread).filter(|thread| thread.is_due())?;
        let moment = run.clock.reaches(time).filter(|_| !run.finishing);
        let moment = moment.map_or(present, |moment| (moment + 0.5) as i64);
        Some(Self { moment, serial: run.serial, time, next, index, thread })
    }

    #[inline]
    pub fn handle(&self) -> ChainHandle {
        ChainHandle { serial: self.serial, index: self.index }
    }
}

#[derive(Default)]
pub(super) struct Agenda {
    /// Those that the pools brought, with the first last. Most come this way, and unlike a heap
    /// it tells which are coming up.
    sorted: Vec<Due>,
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

    /// The one of [`Self::add_many`] that is this many places on.
    #[inline]
    pub fn upcoming(&self, places: usize) -> Option<&Due> {
        self.sorted.get(self.sorted.len().wrapping_sub(places))
    }
}
