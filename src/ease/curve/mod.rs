//! Keyframe curves: a number as a function of time.

mod keyframe;
mod spline;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use keyframe::Segment;
pub use keyframe::{Extrapolation, Keyframe};
pub(crate) use spline::Spline;
pub(super) use spline::reframed;

use super::{Ease, EaseTable};
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_COORDINATE, MAX_EASE_OUTPUT, MAX_KEYS, MAX_SECONDS};
use crate::time::SECOND;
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
    span: Option<[f64; 2]>,
}

impl Curve {
    /// A curve through at least one key, in rising order of time.
    pub fn through(keys: &[Keyframe]) -> CurveBuilder {
        CurveBuilder {
            keys: if keys.len() <= MAX_KEYS { Ok(keys.into()) } else { Err(keys.len()) },
            before: Extrapolation::Clamp,
            after: Extrapolation::Clamp,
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
        (self.spline.at(time).over(time, 1.0)[order] as f32).clamp(f32::MIN, f32::MAX)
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

    /// Has tweens play the curve from `start` to `end`, which may lie inside the keys or beyond them.
    pub fn span(self, start: impl Seconds, end: impl Seconds) -> Self {
        Self { span: Some([start.to_seconds(), end.to_seconds()]), ..self }
    }

    /// Checks the keys and makes the table that pools read.
    ///
    /// # Errors
    /// [`Error::Item`] for the first key that is not finite or not after the one before it. Any
    /// other error is about the span, or the [limits](crate::limits).
    pub fn build(&self) -> Result<Curve, Error> {
        let count = self.keys.as_ref().map_or_else(|&count| count, |keys| keys.len());
        in_range("the number of keys", count as f64, 1.0, MAX_KEYS as f64)?;
        let keys = self.keys.clone().unwrap_or_default();
        let span @ [start, end] = self.span.unwrap_or([keys[0].time, keys[count - 1].time]);
        let spline = Arc::new(Spline { keys, before: self.before, after: self.after, span });
        spline.check()?;
        in_range("the start of the span", start, -MAX_SECONDS, MAX_SECONDS)?;
        in_range("the end of the span", end, start, MAX_SECONDS)?;

        // A key that falls on a tick must be reached on that tick. So its fraction is rounded just
        // as a pool rounds that of a lap as long as the span: ticks as `f32`, then a division.
        let fraction =
            |time: f64| ((time - start) * SECOND) as f32 / ((end - start) * SECOND) as f32;
        let joints = spline.joints()?;
        let (mut starts, mut cubics, mut reach) = (Vec::new(), Vec::new(), 0.0_f64);
        let mut add = |start: f32, cubic @ [a, b, c, d]: [f64; 4]| {
            // A cubic stays within its Bézier control points.
            let hull = [a, a + b / 3.0, a + (2.0 * b + c) / 3.0, a + b + c + d];
            reach = hull.iter().fold(reach, |reach, point| point.abs().at_least(reach));
            starts.push(start);
            cubics.push(cubic.map(|coefficient| coefficient as f32));
        };
        let mut covered = 0.0;
        for (&from, &to) in joints.iter().zip(joints[1..].iter().chain([&end])) {
            // A piece too narrow to hold an `f32` fraction is left out.
            if fraction(to) > covered {
                add(covered, spline.at(f64::midpoint(from, to)).over(from, to - from));
                covered = fraction(to);
            }
        }
        let last = [spline.at(end).over(end, 1.0)[0], 0.0, 0.0, 0.0];
        if covered == 0.0 {
            add(0.0, last);
        }
        add(1.0, last);
        in_range("the reach of the curve", reach as f32, 0.0, MAX_COORDINATE)?;
        let table = Arc::new(EaseTable::new(&starts, &cubics, Some(Arc::clone(&spline))));
        Ok(Curve { spline, table, reach: f64::from(reach as f32) })
    }
}
