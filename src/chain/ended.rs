//! A chain or a timeline that has come to an end.

use super::ChainHandle;
use crate::EventKind;

/// The end of a chain or a timeline on a target of type `T`. See [`Chains::ended`](super::Chains::ended).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ended<T> {
    pub(super) handle: ChainHandle,
    pub(super) target: T,
    pub(super) tag: u64,
    pub(super) kind: EventKind,
    pub(super) left_over: f64,
    pub(super) heading_back: bool,
}

impl<T: Copy> Ended<T> {
    /// Its handle, which is stale unless it holds.
    #[must_use]
    pub fn handle(&self) -> ChainHandle {
        self.handle
    }

    /// Its own target.
    #[must_use]
    pub fn target(&self) -> T {
        self.target
    }

    /// Its tag.
    #[must_use]
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// `Finished` if it played to its end, or `Arrived` for a timeline that [holds](super::Timeline::hold) there.
    /// `Stopped` if it was stopped or replaced, lost its target, or [failed](super::Chains::failures).
    #[must_use]
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The seconds of the step that were left when it ended. It is 0 for one that ended between steps.
    #[must_use]
    pub fn left_over(&self) -> f64 {
        self.left_over
    }

    /// Whether it was a timeline that was playing backwards.
    #[must_use]
    pub fn is_heading_back(&self) -> bool {
        self.heading_back
    }
}
