//! Where a run is in its program.

use std::ops::{Index, IndexMut};

use super::numbers::Numbers;
use super::pools::Row;
use super::reuse::clone_fields;

#[derive(Clone, Copy)]
pub(super) enum BranchState {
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
    /// These are for a move. `outlet` is [where its value goes](super::row_tag::MUTED). `is_claiming` says that it
    /// has claimed its track, and `is_paused` that it is counted among that track's paused moves. `start` is the
    /// value that it set off from.
    pub outlet: u32,
    pub is_claiming: bool,
    pub is_paused: bool,
    pub state: BranchState,
    pub start: Numbers,
}

impl Branch {
    pub const READY: Self = Self {
        time: 0,
        next: 0,
        outlet: 0,
        is_claiming: false,
        is_paused: false,
        state: BranchState::Ready,
        start: [0.0; 10],
    };

    #[inline]
    pub fn is_due(&self) -> bool {
        matches!(self.state, BranchState::Ended { .. } | BranchState::Ready)
    }

    /// The pool of its action, if that is playing or its end is yet to be written.
    #[inline]
    pub fn pool(&self) -> Option<u32> {
        match self.state {
            BranchState::Playing { row: Row { pool, .. } } | BranchState::Ended { pool, .. } => {
                Some(pool)
            }
            _ => None,
        }
    }
}

/// A run's branches, by number.
#[repr(C)]
pub(super) struct Branches {
    /// Branch 0. Most chains have no other, so it is stored inline and they allocate nothing.
    pub root: Branch,
    pub others: Vec<Branch>,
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
        self.others
            .resize(len as usize - 1, Branch { state: BranchState::Unused, ..Branch::READY });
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
