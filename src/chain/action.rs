//! A chain as it was described: a tree of actions.

use std::sync::Arc;

use super::way::{Mode, Move};
use super::{Context, Error, Host, MAX_ACTIONS, MAX_DEPTH};
use crate::Ease;

pub(super) type Hook<H> = Arc<dyn Fn(Context<'_, H>) + Send + Sync>;

/// The duration of an action that never ends.
pub(super) const ENDLESS: u64 = u64::MAX;

pub(super) enum Kind<H: Host> {
    /// Several properties at once. `mode` is that of any more that are added.
    Moves {
        moves: Vec<Arc<dyn Move<H>>>,
        ease: Ease,
        mode: Mode,
    },
    Delay,
    Call(Hook<H>),
    Sequence(Arc<[Action<H>]>),
    Parallel(Arc<[Action<H>]>),
    /// `None` is for ever.
    Repeat(Arc<Action<H>>, Option<u32>),
    PingPong(Arc<Action<H>>),
    Reverse(Arc<Action<H>>),
}

/// When a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    Start,
    Update,
    Complete,
}

pub(super) struct Action<H: Host> {
    pub kind: Kind<H>,
    pub hooks: Vec<(When, Hook<H>)>,
    /// In ticks.
    pub duration: u64,
    pub bulk: Bulk,
}

/// How large an action is. It is known without a walk of the tree, which shares its parts and so
/// could be far larger than the memory that it takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    pub depth: usize,
    /// Actions, as played once each.
    pub actions: usize,
    /// Moves, as written.
    pub moves: usize,
    /// Moves, with all their repeats.
    pub plays: usize,
}

impl Bulk {
    pub const ACTION: Self = Self { depth: 0, actions: 1, moves: 0, plays: 0 };
    pub const MOVE: Self = Self { moves: 1, plays: 1, ..Self::ACTION };

    pub fn plus(self, other: Self) -> Result<Self, Error> {
        let sum = Self {
            depth: self.depth.max(other.depth),
            actions: self.actions + other.actions,
            moves: self.moves + other.moves,
            plays: self.plays.saturating_add(other.plays),
        };
        if sum.actions > MAX_ACTIONS { Err(Error::TooManyActions) } else { Ok(sum) }
    }

    /// As part of one more action.
    fn nested(self) -> Result<Self, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        Self { depth: self.depth + 1, ..self }.plus(Self::ACTION)
    }
}

impl<H: Host> Action<H> {
    pub fn new(kind: Kind<H>, duration: u64, bulk: Bulk) -> Self {
        Self { kind, hooks: Vec::new(), duration, bulk }
    }

    pub fn sequence(actions: Vec<Self>) -> Result<Self, Error> {
        let duration = actions.iter().fold(0, |sum, action| action.duration.saturating_add(sum));
        let bulk = Self::bulk_of(&actions)?;
        Ok(Self::new(Kind::Sequence(actions.into()), duration, bulk))
    }

    pub fn parallel(actions: Vec<Self>) -> Result<Self, Error> {
        let duration = actions.iter().map(|action| action.duration).max().unwrap_or(0);
        let bulk = Self::bulk_of(&actions)?;
        Ok(Self::new(Kind::Parallel(actions.into()), duration, bulk))
    }

    fn bulk_of(actions: &[Self]) -> Result<Bulk, Error> {
        actions.iter().try_fold(Bulk::default(), |sum, action| sum.plus(action.bulk))?.nested()
    }

    pub fn repeat(self, times: Option<u32>) -> Result<Self, Error> {
        if times.is_none() && self.duration == 0 {
            return Err(Error::EndlessInstant);
        }
        let duration = times.map_or(ENDLESS, |times| self.duration.saturating_mul(times.into()));
        let plays = self.bulk.plays.saturating_mul(times.unwrap_or(1) as usize);
        let bulk = Bulk { plays, ..self.bulk }.nested()?;
        Ok(Self::new(Kind::Repeat(Arc::new(self), times), duration, bulk))
    }

    pub fn ping_pong(self) -> Result<Self, Error> {
        if self.bulk.plays > MAX_ACTIONS {
            return Err(Error::TooManyActions);
        }
        // It forgets its starts on its way back, so a ping-pong around it remembers none of them.
        let bulk = Bulk { actions: 2 * self.bulk.actions, plays: 0, ..self.bulk }.nested()?;
        let duration = self.finite_duration()?.saturating_mul(2);
        Ok(Self::new(Kind::PingPong(Arc::new(self)), duration, bulk))
    }

    pub fn reverse(self) -> Result<Self, Error> {
        let (duration, bulk) = (self.finite_duration()?, self.bulk.nested()?);
        Ok(Self::new(Kind::Reverse(Arc::new(self)), duration, bulk))
    }

    fn finite_duration(&self) -> Result<u64, Error> {
        if self.duration == ENDLESS { Err(Error::ReversedEndless) } else { Ok(self.duration) }
    }
}

// Derived, this would ask for `H: Clone`.
impl<H: Host> Clone for Action<H> {
    fn clone(&self) -> Self {
        let kind = match &self.kind {
            Kind::Moves { moves, ease, mode } => {
                Kind::Moves { moves: moves.clone(), ease: ease.clone(), mode: *mode }
            }
            Kind::Delay => Kind::Delay,
            Kind::Call(hook) => Kind::Call(Arc::clone(hook)),
            Kind::Sequence(actions) => Kind::Sequence(Arc::clone(actions)),
            Kind::Parallel(actions) => Kind::Parallel(Arc::clone(actions)),
            Kind::Repeat(action, times) => Kind::Repeat(Arc::clone(action), *times),
            Kind::PingPong(action) => Kind::PingPong(Arc::clone(action)),
            Kind::Reverse(action) => Kind::Reverse(Arc::clone(action)),
        };
        Self { kind, hooks: self.hooks.clone(), ..*self }
    }
}
