//! Keyframe curves: a number as a function of time.

mod keyframe;
mod pieces;
mod spline;
mod weighted;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use keyframe::{Extrapolation, Keyframe};
pub(crate) use keyframe::{Interpolation, Weight};
pub(crate) use spline::Spline;

use super::{Ease, EaseTable};
use crate::error::in_range;
use crate::limits::{MAX_EASE_OUTPUT, MAX_KEYS, MAX_SECONDS};
use crate::{Error, Seconds};

/// A number as a function of time, through [keys](Keyframe).
///
/// [Sample](Curve::sample) it alone, make it an [ease](crate::Ease::curve), or play it as a
/// [track](crate::Tween::track). It is cheap to clone, and a pool stores it once however many
/// tweens use it.
///
/// ```
/// use tweenswarm::{Curve, Extrapolation, Keyframe, Tween, Tweens};
///
/// let keys = [Keyframe::cubic(1.0, 800.0), Keyframe::linear(2.0, 6000.0), Keyframe::cubic(4.0, 5000.0)];
/// let revs = Curve::through(&keys).after(Extrapolation::Oscillate).build()?;
/// assert_eq!([revs.sample(1.5), revs.sample(3.0), revs.sample(6.0)], [3400.0, 5500.0, 6000.0]);
///
/// let mut engines = Tweens::new();
/// let engine = engines.spawn(Tween::track(&revs))?;
/// engines.set_curve_time(engine, 2.0)?;
/// assert_eq!(engines.value(engine), Some(6000.0));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    spline: Arc<Spline>,
    table: Arc<EaseTable>,
    /// A bound on the size of the curve's values within its span.
    reach: f64,
}

/// A curve that is being described. Nothing is checked until it is [built](CurveBuilder::build).
#[derive(Clone, Debug)]
#[must_use = "call `build` to get the curve"]
pub struct CurveBuilder {
    /// The keys, or their number if there are too many to copy.
    keys: Result<Box<[Keyframe]>, usize>,
    before: Extrapolation,
    after: Extrapolation,
    wraps: bool,
    span: Option<[f64; 2]>,
}

impl Curve {
    /// A curve through at least one key, in rising order of time.
    pub fn through(keys: &[Keyframe]) -> CurveBuilder {
        CurveBuilder {
            keys: if keys.len() <= MAX_KEYS { Ok(keys.into()) } else { Err(keys.len()) },
            before: Extrapolation::Clamp,
            after: Extrapolation::Clamp,
            wraps: false,
            span: None,
        }
    }

    /// The times that a tween plays: from the first key to the last, unless others were
    /// [given](CurveBuilder::span).
    #[must_use]
    pub fn span(&self) -> RangeInclusive<f64> {
        self.spline.span[0]..=self.spline.span[1]
    }

    /// The value at any time, computed in `f64`. NaN counts as the start of the span.
    #[must_use]
    pub fn sample(&self, time: impl Seconds) -> f32 {
        self.derivative(time.to_seconds(), 0)
    }

    /// The rate of change at any time, per second. At a key it is the slope that the curve leaves
    /// with, and at the last key the one that it arrives with.
    #[must_use]
    pub fn slope(&self, time: impl Seconds) -> f32 {
        self.derivative(time.to_seconds(), 1)
    }

    fn derivative(&self, time: f64, order: usize) -> f32 {
        let time = if time.is_nan() { self.spline.span[0] } else { time.clamp(-1e30, 1e30) };
        (self.spline.at(time).value_and_slope(time)[order] as f32).clamp(f32::MIN, f32::MAX)
    }

    /// The curve as an ease for a track, whose output may be as large as a coordinate.
    pub(crate) fn unbounded_ease(&self) -> Ease {
        Ease::from_table(Arc::clone(&self.table))
    }
}

impl Ease {
    /// The curve's value as the fraction of the way, over the curve's [span](Curve::span). That is
    /// also its own [duration](Ease::duration).
    ///
    /// # Errors
    /// If the curve may go beyond ±[`MAX_EASE_OUTPUT`] there. A [track](crate::Tween::track) can.
    pub fn curve(curve: &Curve) -> Result<Self, Error> {
        in_range("the reach of the curve", curve.reach, 0.0, MAX_EASE_OUTPUT.into())?;
        Ok(curve.unbounded_ease())
    }
}

impl CurveBuilder {
    /// What the curve does before its first key.
    pub fn before(self, before: Extrapolation) -> Self {
        Self { before, ..self }
    }

    /// What the curve does after its last key.
    pub fn after(self, after: Extrapolation) -> Self {
        Self { after, ..self }
    }

    /// Makes automatic tangents treat the last key and the first as one, so that a curve that cycles
    /// or is played in laps goes through that seam smoothly. Without this it comes to a stop there.
    ///
    /// If only one of the two keys has [given](Keyframe::tangents) tangents, the other takes them.
    /// An end that [oscillates](Extrapolation::Oscillate) stays flat, since the curve turns there.
    ///
    /// ```
    /// use tweenswarm::{Curve, Extrapolation, Keyframe};
    ///
    /// let keys = [(0.0, 0.0), (1.0, 10.0), (2.0, 0.0), (3.0, -10.0), (4.0, 0.0)];
    /// let sway = Curve::through(&keys.map(|(time, value)| Keyframe::cubic(time, value)));
    /// assert_eq!(sway.after(Extrapolation::Cycle).wrap_tangents().build()?.slope(4.0), 10.0);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn wrap_tangents(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// Has tweens play the curve from `start` to `end`, which may lie inside the keys or beyond them.
    pub fn span(self, start: impl Seconds, end: impl Seconds) -> Self {
        Self { span: Some([start.to_seconds(), end.to_seconds()]), ..self }
    }

    /// Checks the keys and makes the table that pools read.
    ///
    /// # Errors
    /// [`Error::Item`] for the first key that is not finite, is not after the one before it or has
    /// a weight out of range. Any other error is about the span, or the [limits](crate::limits).
    pub fn build(&self) -> Result<Curve, Error> {
        let count = self.keys.as_ref().map_or_else(|&count| count, |keys| keys.len());
        in_range("the number of keys", count as f64, 1.0, MAX_KEYS as f64)?;
        let keys = self.keys.clone().unwrap_or_default();
        let span @ [start, end] = self.span.unwrap_or([keys[0].time, keys[count - 1].time]);
        let spline = Arc::new(Spline {
            keys,
            before: self.before,
            after: self.after,
            wraps: self.wraps,
            span,
        });
        spline.check()?;
        in_range("the start of the span", start, -MAX_SECONDS, MAX_SECONDS)?;
        in_range("the end of the span", end, start, MAX_SECONDS)?;

        let (table, reach) = pieces::table(&spline)?;
        Ok(Curve { spline, table: Arc::new(table), reach: reach.into() })
    }
}
