//! A chain that could not go on.

use super::{ChainHandle, Error};

/// A chain on a target of type `T` that was stopped because the pools refused one of its moves, as
/// they do one from NaN. See [`Chains::failures`](super::Chains::failures).
#[derive(Clone, Debug, PartialEq)]
pub struct Failure<T> {
    pub(super) handle: ChainHandle,
    pub(super) target: T,
    pub(super) error: Error,
}

impl<T: Copy> Failure<T> {
    /// The chain, which is stale.
    #[must_use]
    pub fn handle(&self) -> ChainHandle {
        self.handle
    }

    /// Its target.
    #[must_use]
    pub fn target(&self) -> T {
        self.target
    }

    /// Why the move was refused.
    #[must_use]
    pub fn error(&self) -> &Error {
        &self.error
    }
}
