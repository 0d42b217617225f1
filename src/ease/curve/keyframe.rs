//! What a curve is described with.

use crate::Seconds;

/// How a curve gets from a key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Constant,
    Linear,
    Cubic,
}

/// How far a tangent's handle reaches into its segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    /// A third of the segment's time, which makes it a Hermite cubic.
    Third,
    /// This share of the segment's time.
    Share(f32),
    /// This far along the tangent, in the plane of seconds and values.
    Length(f32),
}

/// A key of a [`Curve`](crate::Curve). Its constructor says how the curve goes on to the next key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Keyframe {
    pub(crate) time: f64,
    pub(crate) value: f32,
    pub(crate) interpolation: Interpolation,
    /// The arriving and leaving slopes, or `None` if they are automatic.
    pub(crate) tangents: Option<[f32; 2]>,
    /// Those of the arriving and leaving tangents.
    pub(crate) weights: [Weight; 2],
}

impl Keyframe {
    /// The curve holds `value` until the next key.
    pub fn constant(time: impl Seconds, value: f32) -> Self {
        Self { interpolation: Interpolation::Constant, ..Self::cubic(time, value) }
    }

    /// The curve goes straight to the next key.
    pub fn linear(time: impl Seconds, value: f32) -> Self {
        Self { interpolation: Interpolation::Linear, ..Self::cubic(time, value) }
    }

    /// The curve is the cubic Hermite from this key's out tangent to the next key's in tangent.
    ///
    /// Tangents that are not [given](Keyframe::tangents) are automatic: the slope from the key
    /// before to the key after, reduced as far as is needed not to overshoot either. They are flat
    /// at peaks and troughs, and at the first and last keys unless they
    /// [wrap](crate::CurveBuilder::wrap_tangents).
    pub fn cubic(time: impl Seconds, value: f32) -> Self {
        Self {
            time: time.to_seconds(),
            value,
            interpolation: Interpolation::Cubic,
            tangents: None,
            weights: [Weight::Third; 2],
        }
    }

    /// The slopes with which cubic segments arrive at this key and leave it, in value per second.
    pub fn tangents(self, arriving: f32, leaving: f32) -> Self {
        Self { tangents: Some([arriving, leaving]), ..self }
    }

    /// Weights its tangents as Unity's `inWeight` and `outWeight` do. Each is the share of its
    /// segment's time that the tangent's handle covers, from 0 to 1. `None` is no weight, which is
    /// the same as a third.
    ///
    /// ```
    /// use tweenswarm::{Curve, Keyframe};
    ///
    /// // The same curve as `cubic-bezier(0.42, 0, 0.58, 1)`.
    /// let keys = [Keyframe::cubic(0.0, 0.0).weights(None, 0.42), Keyframe::cubic(1.0, 1.0).weights(0.42, None)];
    /// assert!((Curve::through(&keys).build()?.sample(0.25) - 0.129_162).abs() < 1e-6);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn weights(
        self,
        arriving: impl Into<Option<f32>>,
        leaving: impl Into<Option<f32>>,
    ) -> Self {
        // An `f32` third is not quite a third, but is what Unity saves for no weight.
        let shares = [arriving.into(), leaving.into()].map(|it| it.filter(|&it| it != 1.0 / 3.0));
        Self { weights: shares.map(|share| share.map_or(Weight::Third, Weight::Share)), ..self }
    }

    /// Weights its tangents as Unreal's `ArriveTangentWeight` and `LeaveTangentWeight` do. Each is
    /// the length of the tangent's handle, `√(seconds² + value²)`, or `None` for no weight. A handle
    /// may not reach past the time of the neighbouring key.
    ///
    /// This replaces any [`Keyframe::weights`].
    pub fn handle_lengths(
        self,
        arriving: impl Into<Option<f32>>,
        leaving: impl Into<Option<f32>>,
    ) -> Self {
        let lengths = [arriving.into(), leaving.into()];
        Self { weights: lengths.map(|length| length.map_or(Weight::Third, Weight::Length)), ..self }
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
