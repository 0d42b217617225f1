//! Why a chain was refused.

use std::fmt;

use super::{MAX_ACTIONS, MAX_CHAINS, MAX_DEPTH};

/// Why a chain, or a call about chains, was refused. A refused call changes nothing.
///
/// A mistake in building a chain is reported when it is started.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The pools refused a time, a value or an ease.
    Pool(crate::Error),
    /// A method that changes the action before it came after none, or after one of the wrong kind.
    #[non_exhaustive]
    Misplaced {
        /// The method.
        method: &'static str,
        /// What it must come after.
        after: &'static str,
    },
    /// A Bézier was not given two or three points.
    #[non_exhaustive]
    BezierPoints {
        /// How many it was given.
        count: usize,
    },
    /// A chain with no target was started.
    NoTarget,
    /// A chain was made part of one with another target.
    OtherTarget,
    /// An endless repeat of actions that take no time.
    EndlessInstant,
    /// An endless repeat was reversed, or put in a ping-pong.
    ReversedEndless,
    /// A move to a given value was reversed, and so has no start to go back to.
    ReversedAbsolute,
    /// A chain was given a negative rate.
    NegativeRate,
    /// Actions are nested more than [`MAX_DEPTH`] deep.
    TooDeep,
    /// There are more than [`MAX_ACTIONS`].
    TooManyActions,
    /// There would be more than [`MAX_CHAINS`].
    TooManyChains,
    /// A hook called [`Chains::step`](super::Chains::step).
    StepInHook,
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Pool(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pool(error) => error.fmt(f),
            Self::Misplaced { method, after } => {
                write!(f, "`{method}` must come straight after {after}")
            }
            Self::BezierPoints { count } => {
                write!(
                    f,
                    "a Bézier takes one or two control points and then its end, but {count} points were given"
                )
            }
            Self::NoTarget => {
                f.write_str("the chain has no target: begin it with `tween`, or call `target`")
            }
            Self::OtherTarget => f.write_str(
                "the parts of a chain share its target: start a chain of its own for another",
            ),
            Self::EndlessInstant => f.write_str("an endless repeat must take time: add a delay"),
            Self::ReversedEndless => {
                f.write_str("an endless repeat has no end to play back from: give `repeat` a count")
            }
            Self::ReversedAbsolute => f.write_str(
                "a reversed `to` or `set` has no start to go back to: use `by`, or `ping_pong`",
            ),
            Self::NegativeRate => {
                f.write_str("the rate of a chain must be 0 or more: to go backwards, use `reverse`")
            }
            Self::TooDeep => write!(
                f,
                "actions are nested more than {MAX_DEPTH} deep: list them in one `sequence`"
            ),
            Self::TooManyActions => write!(
                f,
                "the chain has more than {MAX_ACTIONS} actions: start the rest from a hook"
            ),
            Self::TooManyChains => {
                write!(f, "at most {MAX_CHAINS} chains can run at once: stop some")
            }
            Self::StepInHook => f.write_str(
                "a hook cannot step the chains that are running it: step them afterwards",
            ),
        }
    }
}

impl std::error::Error for Error {}
