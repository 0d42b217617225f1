//! A shown value that chases a tween's.

use crate::bound::Bound;
use crate::error::in_range;
use crate::kernel::{SectionNumbers, Stage};
use crate::limits::MAX_COORDINATE;
use crate::time::{self, SECOND};
use crate::{Error, Seconds};

/// How the value that a pool shows chases the tween's own, for [`Tween::smooth`](crate::Tween::smooth).
///
/// The shown value is what samples, queries and events give. It moves on the pool's clock, whatever
/// the tween's rate, and holds still during the delay and while the tween is paused. A rotation or
/// transform chases by its tween's [`Blend`](crate::Blend).
///
/// It still lags when the last lap ends. The tween finishes then anyway, and its event has the
/// lagging value, unless it is told to [settle](Smoothing::settle) or to [hold](crate::Tween::hold).
///
/// ```
/// use tweenswarm::{Smoothing, Tween, Tweens};
///
/// let (mut needles, mut events) = (Tweens::<f32>::new(), Vec::new());
/// let jump = Tween::line(80.0, 80.0).duration(0.0).shown_from(0.0);
/// let needle = needles.spawn(jump.smooth(Smoothing::half_life(0.25).settle(0.01)))?;
///
/// needles.step(0.5, &mut events)?;
/// assert_eq!(needles.value(needle), Some(60.0));
/// needles.step(3.0, &mut events)?;
/// assert_eq!(events[0].value(), 80.0);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Smoothing {
    pub(crate) form: Form,
    pub(crate) tolerance: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Speed(f32),
    HalfLife(f64),
}

impl Smoothing {
    /// Unreal's form: each step, `shown += (value - shown) * clamp(dt * speed, 0, 1)`. A speed of 20
    /// is usual, and one of 0 or less is no smoothing. The result depends on the size of the steps.
    pub const fn interp_speed(speed: f32) -> Self {
        Self { form: Form::Speed(speed), tolerance: None }
    }

    /// The gap halves in this time, and 0 is no smoothing.
    ///
    /// The size of the steps makes no difference while the tween is still or moves steadily in a
    /// line. Otherwise the difference shrinks with the square of the step.
    pub fn half_life(half_life: impl Seconds) -> Self {
        Self { form: Form::HalfLife(half_life.to_seconds()), tolerance: None }
    }

    /// Keeps the tween in the pool after its last lap, until every coordinate of the shown value is
    /// within `tolerance` of the end. It finishes with that step, on the exact end value.
    ///
    /// A tolerance of 0 is reached too. In a quaternion, 0.001 is about a tenth of a degree.
    pub const fn settle(self, tolerance: f32) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Adds its stages, unless it is no smoothing, and returns the tolerance if it then settles.
    pub(super) fn add_columns(&self, columns: &mut SectionNumbers) -> Result<Option<f32>, Error> {
        let rate = match self.form {
            Form::Speed(speed) => {
                in_range("the smoothing's speed", speed, -MAX_COORDINATE, MAX_COORDINATE)?
            }
            Form::HalfLife(seconds) if time::ticks("the half-life", seconds, 0.0)? == 0.0 => 0.0,
            Form::HalfLife(seconds) => {
                (std::f64::consts::LN_2 / seconds.at_least(1.0 / SECOND)) as f32
            }
        };
        in_range("the tolerance", self.tolerance.unwrap_or(0.0), 0.0, MAX_COORDINATE)?;
        if rate > 0.0 {
            columns.add(Stage::Smooth, &[rate, 1.0]);
            if let Form::HalfLife(_) = self.form {
                columns.add(Stage::HalfLife, &[]);
            }
        }
        Ok(self.tolerance.filter(|_| rate > 0.0))
    }
}
