//! A chain as it was described: a tree of actions.

use std::any::Any;
use std::sync::Arc;

use smallvec::SmallVec;

use super::cast::Roles;
use super::moves::{Move, MoveOptions};
use super::shape::Mode;
use super::{ChainHandle, Error, Host, MAX_ACTIONS, MAX_DEPTH};
use crate::Ease;

/// A hook is given the host, and the `Chains` that is running it. That is passed as `Any`, since it holds the hooks.
pub(super) type Hook<H> =
    Arc<dyn Fn(&mut H, &mut dyn Any, HookCall<<H as Host>::Target>) + Send + Sync>;

/// The rest of a hook's [`Context`](super::Context).
pub(super) struct HookCall<T> {
    pub handle: ChainHandle,
    pub target: T,
    pub fraction: f32,
    pub is_heading_back: bool,
}

/// The duration of an action that never ends.
pub(super) const ENDLESS: u64 = u64::MAX;

pub(super) enum Kind<H: Host> {
    /// Moves of several properties at once. `mode` says how `Chain::and` reads the value of a
    /// move that it adds.
    Moves {
        moves: SmallVec<[Arc<dyn Move<H>>; 1]>,
        ease: Ease,
        mode: Mode,
        manner: MoveOptions,
    },
    Delay,
    Call(Hook<H>),
    Sequence(Arc<[Action<H>]>),
    Parallel(Arc<[Action<H>]>),
    /// The action and how many times it plays, which is for ever if that is `None`.
    Repeat(Arc<Action<H>>, Option<u32>),
    PingPong(Arc<Action<H>>),
    Reverse(Arc<Action<H>>),
    /// An action that has other targets.
    Recast(Arc<Action<H>>, Roles),
}

/// When a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    Start,
    Update,
    Complete,
}

pub(super) struct Action<H: Host> {
    pub kind: Kind<H>,
    pub hooks: Vec<(Trigger, Hook<H>)>,
    /// In ticks.
    pub duration: u64,
    pub bulk: ActionSize,
}

/// How large an action is, for checking against the limits.
///
/// Actions share their parts, so a tree that takes little memory can be far too large to walk.
/// Each action therefore keeps the totals of all that is within it.
#[derive(Clone, Copy, Default)]
pub(super) struct ActionSize {
    /// Levels of actions within this one.
    pub depth: usize,
    /// Actions and hooks. A repeat's body counts once, and a ping-pong's twice.
    pub actions: usize,
    /// Moves, each counted once. A run has a stack of saved values for each.
    pub moves: usize,
    /// Moves, each counted as often as it repeats: the starts that a ping-pong around this action
    /// would have to save.
    pub plays: usize,
    /// Actions and hooks, each counted as often as it repeats: the size that a timeline lays this out in.
    pub unrolled: usize,
}

impl ActionSize {
    pub const ACTION: Self = Self { depth: 0, actions: 1, moves: 0, plays: 0, unrolled: 1 };
    pub const MOVE: Self = Self { moves: 1, plays: 1, ..Self::ACTION };

    pub fn plus(self, other: Self) -> Result<Self, Error> {
        let sum = Self {
            depth: self.depth.max(other.depth),
            actions: self.actions + other.actions,
            moves: self.moves + other.moves,
            plays: self.plays.saturating_add(other.plays),
            unrolled: self.unrolled.saturating_add(other.unrolled),
        };
        if sum.actions > MAX_ACTIONS { Err(Error::TooManyActions) } else { Ok(sum) }
    }

    /// The bulk of an action that wraps one of this bulk.
    fn nested(self) -> Result<Self, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        Self { depth: self.depth + 1, ..self }.plus(Self::ACTION)
    }
}

impl<H: Host> Action<H> {
    pub fn new(kind: Kind<H>, duration: u64, bulk: ActionSize) -> Self {
        Self { kind, hooks: Vec::new(), duration, bulk }
    }

    /// Their duration, one after another.
    pub fn total(actions: &[Self]) -> u64 {
        actions.iter().fold(0, |sum, action| action.duration.saturating_add(sum))
    }

    pub fn sequence(actions: Vec<Self>) -> Result<Self, Error> {
        let (duration, bulk) = (Self::total(&actions), Self::bulk_of(&actions)?);
        Ok(Self::new(Kind::Sequence(actions.into()), duration, bulk))
    }

    pub fn parallel(actions: Vec<Self>) -> Result<Self, Error> {
        let duration = actions.iter().map(|action| action.duration).max().unwrap_or(0);
        let bulk = Self::bulk_of(&actions)?;
        Ok(Self::new(Kind::Parallel(actions.into()), duration, bulk))
    }

    fn bulk_of(actions: &[Self]) -> Result<ActionSize, Error> {
        actions
            .iter()
            .try_fold(ActionSize::default(), |sum, action| sum.plus(action.bulk))?
            .nested()
    }

    pub fn repeat(self, times: Option<u32>) -> Result<Self, Error> {
        if times.is_none() && self.duration == 0 {
            return Err(Error::EndlessInstant);
        }
        let duration = times.map_or(ENDLESS, |times| self.duration.saturating_mul(times.into()));
        let plays = self.bulk.plays.saturating_mul(times.unwrap_or(1) as usize);
        let unrolled = self.bulk.unrolled.saturating_mul(times.unwrap_or(1) as usize);
        let bulk = ActionSize { plays, unrolled, ..self.bulk }.nested()?;
        Ok(Self::new(Kind::Repeat(Arc::new(self), times), duration, bulk))
    }

    pub fn ping_pong(self) -> Result<Self, Error> {
        if self.bulk.plays > MAX_ACTIONS {
            return Err(Error::TooManyActions);
        }
        // A ping-pong pops every start that it saved as it plays back, so it leaves none for an
        // outer ping-pong to hold: `plays` is 0.
        let (actions, unrolled) = (2 * self.bulk.actions, self.bulk.unrolled.saturating_mul(2));
        let bulk = ActionSize { actions, plays: 0, unrolled, ..self.bulk }.nested()?;
        let duration = self.finite_duration()?.saturating_mul(2);
        Ok(Self::new(Kind::PingPong(Arc::new(self)), duration, bulk))
    }

    pub fn reverse(self) -> Result<Self, Error> {
        let (duration, bulk) = (self.finite_duration()?, self.bulk.nested()?);
        Ok(Self::new(Kind::Reverse(Arc::new(self)), duration, bulk))
    }

    pub fn recast(self, roles: Roles) -> Result<Self, Error> {
        let (duration, bulk) = (self.duration, self.bulk.nested()?);
        Ok(Self::new(Kind::Recast(Arc::new(self), roles), duration, bulk))
    }

    pub fn hooks(&self, trigger: Trigger) -> impl Iterator<Item = &Hook<H>> {
        self.hooks.iter().filter(move |hook| hook.0 == trigger).map(|hook| &hook.1)
    }

    fn finite_duration(&self) -> Result<u64, Error> {
        if self.duration == ENDLESS { Err(Error::ReversedEndless) } else { Ok(self.duration) }
    }
}

// Deriving this would require `H: Clone`.
impl<H: Host> Clone for Action<H> {
    fn clone(&self) -> Self {
        let kind = match &self.kind {
            Kind::Moves { moves, ease, mode, manner } => Kind::Moves {
                moves: moves.clone(),
                ease: ease.clone(),
                mode: *mode,
                manner: *manner,
            },
            Kind::Delay => Kind::Delay,
            Kind::Recast(action, roles) => Kind::Recast(Arc::clone(action), *roles),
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
