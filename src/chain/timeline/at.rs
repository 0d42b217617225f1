//! Places on a timeline.

use std::time::Duration;

use crate::Seconds;

/// A place on a [`Timeline`](super::Timeline). A number of seconds converts into one, and so does a label's name.
///
/// ```
/// use tweenswarm::chain::At;
///
/// let (overlapping, after_the_cue) = (At::END.plus(-0.2), At::label("cue").plus(0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct At<'a> {
    pub(super) base: Base<'a>,
    /// In seconds.
    pub(super) offset: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Base<'a> {
    Start,
    End,
    LastStart,
    LastEnd,
    Label(&'a str),
}

impl<'a> At<'a> {
    /// The end of the timeline. For an item, that is the end of all that was added before it.
    pub const END: Self = Self { base: Base::End, offset: 0.0 };
    /// The start of the item that was added before this one.
    pub const WITH_LAST: Self = Self { base: Base::LastStart, offset: 0.0 };
    /// The end of the item that was added before this one.
    pub const AFTER_LAST: Self = Self { base: Base::LastEnd, offset: 0.0 };

    /// A [label](super::Timeline::label).
    pub const fn label(name: &'a str) -> Self {
        Self { base: Base::Label(name), offset: 0.0 }
    }

    /// So much later, or earlier if that is negative. A place before the start is the start.
    pub fn plus(self, offset: impl Seconds) -> Self {
        Self { offset: self.offset + offset.to_seconds(), ..self }
    }
}

impl<'a> From<&'a str> for At<'a> {
    fn from(name: &'a str) -> Self {
        Self::label(name)
    }
}

macro_rules! times {
    ($($time:ty),+) => {$(
        impl From<$time> for At<'_> {
            fn from(time: $time) -> Self {
                Self { base: Base::Start, offset: time.to_seconds() }
            }
        }
    )+};
}
times!(f32, f64, Duration);
