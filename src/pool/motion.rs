//! What a pool can spawn.

#[cfg(feature = "shots")]
use {super::AnySalvo, crate::flight::Firing, glam::Vec3, std::sync::Arc};

use super::{Entry, Store};
use crate::{Error, Value};

/// A description of an entity that a [`Pool`](crate::Pool) can spawn: a [`Tween`](crate::Tween), a
/// [`Shot`](crate::Shot) or a [`Follower`](crate::Follower). It is sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Motion: Describe {
    /// What the entity moves.
    type Value: Value;

    /// Checks it without a pool, so that a front end can report a mistake where it was made.
    ///
    /// # Errors
    /// If [`Pool::spawn`](crate::Pool::spawn) would refuse its numbers.
    fn check(&self) -> Result<(), Error> {
        self.check_alone()
    }
}

type Put<'a> = &'a mut dyn FnMut(&mut Store, &Entry<'_>) -> Result<(), Error>;

pub(crate) trait Describe {
    /// Below 16, and different for every type of pool, so that none accepts the handles of another.
    const KIND: u32;

    /// Whether its rows are shots. As a constant, it keeps their code out of other pools' loops.
    const IS_SHOT: bool = false;
    const IS_FOLLOWER: bool = false;

    /// Checks the description and hands `put` its row for a spawn in `store` at the clock time `now`.
    fn describe<R>(
        &self,
        store: &mut Store,
        now: f64,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error>;

    /// As [`Self::describe`], for callers that can spare a call, and so share one copy of its code.
    #[inline(never)]
    fn describe_to(&self, store: &mut Store, now: f64, put: Put<'_>) -> Result<(), Error> {
        self.describe(store, now, put)
    }

    /// Fills in what it leaves unsaid from the entity that it is to take over, which `course` reads: its
    /// position, its direction and its speed.
    #[cfg(feature = "shots")]
    fn taking_over(self, _course: impl FnOnce() -> Option<(Vec3, Vec3, f32)>) -> Self
    where
        Self: Sized,
    {
        self
    }

    /// Checks all but its anchors, which only a pool can.
    fn check_alone(&self) -> Result<(), Error>;

    /// The pattern that fires it as `firing` says. Its value must be a place.
    #[cfg(feature = "shots")]
    fn into_any_salvo(self, firing: Firing) -> Arc<AnySalvo>;
}
