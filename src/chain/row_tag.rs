//! How a row names the chain that it plays for, and where its value goes.

use super::numbers::Numbers;

/// The tag of a row in a pool, which is not the tag that a user gives a chain: its run's index and its branch.
#[derive(Clone, Copy)]
pub(super) struct RowTag(pub u64);

impl RowTag {
    #[inline]
    pub fn new(run: u32, branch: u32) -> Self {
        Self(u64::from(branch) << 32 | u64::from(run))
    }

    #[inline]
    pub fn run(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn branch(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// A row's payload is its *outlet*: its target's seat, or for an additive move, its offset's index. With this bit
/// it is [muted](super::contest).
pub(super) const MUTED: u32 = 1 << 31;

/// What one additive move adds at present.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub value: Numbers,
    pub track: u32,
    /// The next of its layer's, in the order that they began.
    pub next: u32,
    pub is_over: bool,
}
