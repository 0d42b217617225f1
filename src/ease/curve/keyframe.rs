//! What a curve is described with.

use crate::Seconds;

/// How a curve gets from a key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Constant,
    Linear,
    Cubic,
}

/// A key of a [`Curve`](crate::Curve). Its constructor says how the curve goes on to the next key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Keyframe {
    pub(crate) time: f64,
    pub(crate) value: f32,
    pub(crate) segment: Segment,
    /// The arriving and leaving slopes, or `None` if they are automatic.
    pub(crate) tangents: Option<[f32; 2]>,
}

impl Keyframe {
    /// The curve holds `value` until the next key.
    pub fn constant(time: impl Seconds, value: f32) -> Self {
        Self { segment: Segment::Constant, ..Self::cubic(time, value) }
    }

    /// The curve goes straight to the next key.
    pub fn linear(time: impl Seconds, value: f32) -> Self {
        Self { segment: Segment::Linear, ..Self::cubic(time, value) }
    }

    /// The curve is the cubic Hermite from this key's out tangent to the next key's in tangent.
    ///
    /// Tangents that are not [given](Keyframe::tangents) are automatic: the slope from the key
    /// before to the key after, reduced as far as is needed not to overshoot either. They are flat
    /// at the first and last keys, and at peaks and troughs.
    pub fn cubic(time: impl Seconds, value: f32) -> Self {
        Self { time: time.to_seconds(), value, segment: Segment::Cubic, tangents: None }
    }

    /// The slopes with which cubic segments arrive at this key and leave it, in value per second.
    pub fn tangents(self, arriving: f32, leaving: f32) -> Self {
        Self { tangents: Some([arriving, leaving]), ..self }
    }
}

/// What a [`Curve`](crate::Curve) does before its first key, or after its last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extrapolation {
    /// Stays at that key's value.
    #[default]
    Clamp,
    /// Goes on in a straight line: along that key's outer tangent if it was given, or else as from
    /// the neighbouring key. After a constant segment that is flat.
    Linear,
    /// Repeats the keys.
    Cycle,
    /// Repeats the keys, shifted so that each cycle starts where the one before ended.
    CycleWithOffset,
    /// Repeats the keys, backwards every second time.
    Oscillate,
}

impl Extrapolation {
    pub(super) fn repeats(self) -> bool {
        !matches!(self, Self::Clamp | Self::Linear)
    }
}
