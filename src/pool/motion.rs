//! What a pool can spawn.

use super::Entry;
use crate::{Error, Value};

/// A description of an entity that a [`Pool`](crate::Pool) can spawn: a [`Tween`](crate::Tween) or a
/// [`Follower`](crate::Follower). It is sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Motion: Describe {
    /// What the entity moves.
    type Value: Value;

    /// Checks it without a pool, so that a front end can report a mistake where it was made.
    ///
    /// # Errors
    /// If [`Pool::spawn`](crate::Pool::spawn) would refuse its numbers.
    fn check(&self) -> Result<(), Error> {
        self.describe(0.0, |_| Ok(()))
    }
}

pub(crate) trait Describe {
    /// Below 16, and different for every type of pool, so that none accepts the handles of another.
    const KIND: u32;

    /// Checks the description and hands `store` its rows for a spawn at the clock time `now`.
    fn describe<R>(
        &self,
        now: f64,
        store: impl FnOnce(&Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error>;
}
