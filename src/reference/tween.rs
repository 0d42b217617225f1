//! Lines and Béziers by de Casteljau's construction.

use super::playhead::ticks;
use super::{Phase, Playhead, ease};
use crate::pool::Describe;
use crate::value::{check_coordinates, coordinates, dims, into_value};
use crate::{Ease, Error, IntoValue, Repeat, Seconds, Value};

/// One tween. Values are lists of coordinates.
#[derive(Clone, Debug)]
pub struct Tween {
    /// Its timing: step and steer it here.
    pub playhead: Playhead,
    ease: Ease,
    /// For each axis, that coordinate of each control point.
    axes: Vec<Vec<f64>>,
}

impl Tween {
    /// A tween that has just been spawned.
    ///
    /// # Errors
    /// If a pool would refuse `tween`.
    pub fn new<V: Value>(tween: &crate::Tween<V>) -> Result<Self, Error> {
        tween.describe(0.0, |_| Ok(()))?;
        let (points, dims) = (coordinates(tween.points()), dims::<V>());
        let axis = |axis| points[axis..].iter().step_by(dims).map(|&x| x.into()).collect();
        let axes = (0..dims).map(axis).collect();
        Ok(Self { playhead: Playhead::new(&tween.schedule), ease: tween.ease.clone(), axes })
    }

    /// The value now.
    #[must_use]
    pub fn value(&self) -> Vec<f64> {
        self.value_at(self.playhead.phase())
    }

    /// The value at `phase`.
    #[must_use]
    pub fn value_at(&self, phase: Phase) -> Vec<f64> {
        let laps = if self.playhead.repeat == Repeat::Accumulate { phase.lap as f64 } else { 0.0 };
        let u = self.parameter(phase);
        self.axes.iter().map(|p| de_casteljau(p, u) + laps * (p[p.len() - 1] - p[0])).collect()
    }

    /// The direction of travel at `phase`.
    #[must_use]
    pub fn direction_at(&self, phase: Phase) -> Vec<f64> {
        let u = self.parameter(phase);
        let heading =
            if self.playhead.is_forward() == self.is_returning(phase) { -1.0 } else { 1.0 };
        // Where derivatives vanish, the first that does not gives the limit from this side.
        let side = if u <= 0.0 {
            1.0
        } else if u >= 1.0 {
            -1.0
        } else {
            heading
        };
        let (mut axes, mut sign) = (self.axes.clone(), heading);
        while axes[0].len() > 1 {
            for axis in &mut axes {
                *axis = axis.windows(2).map(|pair| pair[1] - pair[0]).collect();
            }
            let derivative: Vec<f64> = axes.iter().map(|axis| de_casteljau(axis, u)).collect();
            let length = derivative.iter().fold(0.0, |length, &x| libm::hypot(length, x));
            if length > 0.0 {
                return derivative.iter().map(|x| sign * x / length).collect();
            }
            sign *= side;
        }
        (0..axes.len()).map(|axis| if axis == 0 { heading } else { 0.0 }).collect()
    }

    /// As [`Pool::retarget`](crate::Pool::retarget). Coordinates that `to` lacks are 0.
    ///
    /// # Errors
    /// If `to` or `duration` is out of range, or an endless loop would take no time.
    pub fn retarget(&mut self, to: impl IntoValue, duration: impl Seconds) -> Result<(), Error> {
        let (from, to) = (self.value(), [into_value(to)]);
        check_coordinates("a coordinate of the target", coordinates(&to))?;
        let cut = self.parameter(self.playhead.phase()).clamp(0.0, 1.0);
        self.playhead.restart(ticks("the duration", duration, 0.0)?)?;
        for (axis, p) in self.axes.iter_mut().enumerate() {
            let (last, to) = (p.len() - 1, coordinates(&to).get(axis).map_or(0.0, |&x| x.into()));
            *p = (0..=last).map(|first| de_casteljau(&p[first..], cut)).collect();
            let shifts = [from[axis] - p[0], to - p[last]];
            for (index, x) in p.iter_mut().enumerate() {
                *x += de_casteljau(&shifts, index as f64 / last as f64);
            }
        }
        Ok(())
    }

    fn is_returning(&self, phase: Phase) -> bool {
        matches!(self.playhead.repeat, Repeat::PingPong | Repeat::PingPongSwapped)
            && phase.lap % 2 != 0
    }

    fn parameter(&self, phase: Phase) -> f64 {
        match self.playhead.repeat {
            _ if !self.is_returning(phase) => ease(&self.ease, phase.fraction),
            Repeat::PingPong => ease(&self.ease, 1.0 - phase.fraction),
            _ => 1.0 - ease(&self.ease, phase.fraction),
        }
    }
}

fn de_casteljau(points: &[f64], u: f64) -> f64 {
    let mut points = points.to_vec();
    while points.len() > 1 {
        points = points.windows(2).map(|pair| (1.0 - u) * pair[0] + u * pair[1]).collect();
    }
    points[0]
}
