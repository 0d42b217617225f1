//! Why a chain was refused.

use std::fmt;

use super::{MAX_ACTIONS, MAX_CHAINS, MAX_COUNT, MAX_DEPTH, MAX_TIMELINE_ACTIONS};

/// Why a chain or a timeline, or a call about them, was refused. A refused call changes nothing.
///
/// A mistake in building one is reported when it is started.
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
    /// A chain or a timeline with no target was started.
    NoTarget,
    /// No call gives this: the parts of a chain may have targets of their own.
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
    /// A hook called [`Chains::step`](super::Chains::step), or tried to save or restore.
    StepInHook,
    /// A counter was given a number past [`MAX_COUNT`].
    CountTooLarge,
    /// A call that only a timeline can take was given a chain's handle.
    NotATimeline,
    /// A timeline has no label of this name.
    #[non_exhaustive]
    NoSuchLabel {
        /// The name.
        name: String,
    },
    /// A timeline was given something that it cannot play.
    #[non_exhaustive]
    NotInTimeline {
        /// What was wrong, and what to do instead.
        what: &'static str,
    },
    /// A timeline would have more than [`MAX_TIMELINE_ACTIONS`].
    TimelineTooLarge,
}

impl Error {
    pub(super) fn no_such_label(name: &str) -> Self {
        Self::NoSuchLabel { name: name.chars().take(100).collect() }
    }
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
                f.write_str("it has no target: begin it with `tween` or `timeline`, or call `target`")
            }
            Self::OtherTarget => f.write_str(
                "a part of the chain has another target",
            ),
            Self::EndlessInstant => f.write_str("an endless repeat must take time: add a delay"),
            Self::ReversedEndless => {
                f.write_str("an endless repeat has no end to play back from: give `repeat` a count")
            }
            Self::ReversedAbsolute => f.write_str(
                "a reversed `to` or `set` has no start to go back to: use `by`, or `ping_pong`",
            ),
            Self::NegativeRate => {
                f.write_str("the rate of a chain must be 0 or more: only a timeline can play backwards, so start `Timeline::from(chain)`")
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
                "a hook cannot step, save or restore the chains that are running it: do that afterwards",
            ),
            Self::CountTooLarge => write!(f, "a counter's numbers must be within ±{MAX_COUNT}"),
            Self::NotATimeline => {
                f.write_str("a chain only plays forwards: to seek or reverse it, start `Timeline::from(chain)`")
            }
            Self::NoSuchLabel { name } => write!(
                f,
                "the timeline has no label {name:?}: add it with `label` first. For any other place, use a number or `At`"
            ),
            Self::NotInTimeline { what } => f.write_str(what),
            Self::TimelineTooLarge => write!(
                f,
                "the timeline has more than {MAX_TIMELINE_ACTIONS} actions, counting each repeat: use `laps` to repeat"
            ),
        }
    }
}

impl std::error::Error for Error {}
