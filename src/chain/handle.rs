//! The name of a run.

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
