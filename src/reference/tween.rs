//! Lines and Béziers by de Casteljau's construction, with their waves and homing.

use std::f64::consts::TAU;

use glam::DVec3;

use super::playhead::ticks;
use super::{Phase, Playhead, ease};
use crate::pool::Describe;
use crate::value::{check_coordinates, coordinates, dims, into_value};
use crate::{Ease, Error, IntoValue, Repeat, Seconds, Value, Wave};

/// One tween. Values are lists of coordinates.
#[derive(Clone, Debug)]
pub struct Tween {
    /// Its timing: step and steer it here.
    pub playhead: Playhead,
    ease: Ease,
    /// For each axis, that coordinate of each control point.
    axes: Vec<Vec<f64>>,
    constant_speed: bool,
    wave: Option<Wave>,
    /// When the end was last moved, and by how much the curve and its wave would have jumped back.
    homing: Option<(Phase, [[f64; 4]; 2])>,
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
        Ok(Self {
            playhead: Playhead::new(&tween.schedule),
            ease: tween.ease.clone(),
            axes,
            constant_speed: tween.even,
            wave: tween.wave,
            homing: None,
        })
    }

    /// The value now.
    #[must_use]
    pub fn value(&self) -> Vec<f64> {
        self.value_at(self.playhead.phase())
    }

    /// The value at `phase`.
    #[must_use]
    pub fn value_at(&self, phase: Phase) -> Vec<f64> {
        let (wave, (weight, [_, offset])) =
            (self.wave_at(phase).extend(0.0), self.homing_at(phase));
        (0..)
            .zip(self.carrier(phase))
            .map(|(axis, x)| x + wave[axis] + weight.abs() * offset[axis])
            .collect()
    }

    /// The direction of travel at `phase`.
    #[must_use]
    pub fn direction_at(&self, phase: Phase) -> Vec<f64> {
        let mut along = self.homed_tangent(phase);
        if length(&along) == 0.0 {
            along[0] = self.heading(phase);
        }
        along.iter().map(|x| self.heading(phase) * x / length(&along)).collect()
    }

    /// The value without any wave.
    fn carrier(&self, phase: Phase) -> Vec<f64> {
        let laps = if self.playhead.repeat == Repeat::Accumulate { phase.lap as f64 } else { 0.0 };
        let (u, (weight, [offset, _])) = (self.parameter(phase), self.homing_at(phase));
        let coordinate = |(p, offset): (&Vec<f64>, f64)| {
            de_casteljau(p, u) + laps * (p[p.len() - 1] - p[0]) + weight.abs() * offset
        };
        self.axes.iter().zip(offset).map(coordinate).collect()
    }

    fn homed_tangent(&self, phase: Phase) -> Vec<f64> {
        let (along, (weight, [offset, _])) = (self.tangent(phase), self.homing_at(phase));
        if weight == 0.0 {
            return along;
        }
        // The distance that the curve covers while the offset fades, at its present slope.
        let returning = self.is_returning(phase);
        let way_to_go = (self.way(phase) - f64::from((weight > 0.0) != returning)).abs();
        let stretch = if self.constant_speed {
            self.lengths()[Self::CHORDS] / length(&along).max(1e-300)
        } else {
            1.0
        };
        let pull = if returning { -weight } else { weight };
        along
            .iter()
            .zip(offset)
            .map(|(x, offset)| x * way_to_go.max(1e-9) * stretch - offset * pull)
            .collect()
    }

    /// As [`Pool::set_end`](crate::Pool::set_end). Coordinates that `to` lacks are 0.
    ///
    /// # Errors
    /// If `to` is out of range.
    pub fn set_end(&mut self, to: impl IntoValue) -> Result<(), Error> {
        let (from, to) = (self.value(), [into_value(to)]);
        check_coordinates("a coordinate of the target", coordinates(&to))?;
        let start: Vec<f64> = self.axes.iter().map(|p| p[0]).collect();
        let carrier = self.carrier(self.playhead.phase());
        self.move_ends(&start, coordinates(&to));
        self.hide_jump(&carrier, &from);
        Ok(())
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
        for p in &mut self.axes {
            *p = (0..p.len()).map(|first| de_casteljau(&p[first..], cut)).collect();
        }
        self.move_ends(&from, coordinates(&to));
        if self.wave.is_some() {
            self.hide_jump(&from, &from);
        }
        Ok(())
    }

    fn move_ends(&mut self, from: &[f64], to: &[f32]) {
        self.homing = None;
        for (axis, p) in self.axes.iter_mut().enumerate() {
            let last = p.len() - 1;
            let shifts = [from[axis] - p[0], to.get(axis).map_or(0.0, |&x| x.into()) - p[last]];
            for (index, x) in p.iter_mut().enumerate() {
                *x += de_casteljau(&shifts, index as f64 / last as f64);
            }
        }
    }

    fn hide_jump(&mut self, carrier: &[f64], value: &[f64]) {
        let gap = |was: &[f64], is: Vec<f64>| {
            std::array::from_fn(|axis| was.get(axis).map_or(0.0, |was| was - is[axis]))
        };
        let phase = self.playhead.phase();
        if phase.fraction >= 1.0 {
            return;
        }
        let first = gap(carrier, self.carrier(phase));
        self.homing = Some((phase, [first, [0.0; 4]]));
        self.homing = Some((phase, [first, gap(value, self.value())]));
    }

    /// The share of the homing offset that applies, negative before the moment of homing.
    fn homing_at(&self, phase: Phase) -> (f64, [[f64; 4]; 2]) {
        let Some((then, offset)) = self.homing.filter(|(then, _)| then.lap == phase.lap) else {
            return (0.0, [[0.0; 4]; 2]);
        };
        let (now, then) = (phase.fraction.max(0.0), then.fraction.max(0.0));
        let weight = if now < then {
            -now / then
        } else if then < 1.0 {
            (1.0 - now) / (1.0 - then)
        } else {
            0.0
        };
        (weight, offset)
    }

    fn wave_at(&self, phase: Phase) -> DVec3 {
        let Some(Wave { cycles, phase: shift, amplitudes, axis }) = self.wave else {
            return DVec3::ZERO;
        };
        let (way, tangent) = (self.way(phase), self.homed_tangent(phase));
        let along = DVec3::from_array(std::array::from_fn(|axis| {
            tangent.get(axis).copied().unwrap_or(0.0)
        }));
        let along @ DVec3 { x, y, z } = along.normalize_or(DVec3::X);
        let across =
            if tangent.len() == 3 { axis.as_dvec3().normalize() } else { DVec3::Z }.cross(along);
        let spare = if z.abs() < x.abs() { DVec3::new(-y, x, 0.0) } else { DVec3::new(0.0, z, -y) };
        let across = if across.abs().max_element() < 1e-3 { spare } else { across }.normalize();
        let amplitude = de_casteljau(&amplitudes.map(f64::from), way.clamp(0.0, 1.0));
        across * amplitude * libm::sin(TAU * f64::from(cycles) * way + f64::from(shift))
    }

    fn heading(&self, phase: Phase) -> f64 {
        if self.playhead.is_forward() == self.is_returning(phase) { -1.0 } else { 1.0 }
    }

    /// The derivative. Where it vanishes, the first that does not gives its limit.
    fn tangent(&self, phase: Phase) -> Vec<f64> {
        let u = self.parameter(phase);
        let side = if u <= 0.0 {
            1.0
        } else if u >= 1.0 {
            -1.0
        } else {
            self.heading(phase)
        };
        let (mut axes, mut sign) = (self.axes.clone(), 1.0);
        loop {
            for axis in &mut axes {
                *axis = axis
                    .windows(2)
                    .map(|pair| (pair[1] - pair[0]) * (axis.len() - 1) as f64)
                    .collect();
            }
            let derivative: Vec<f64> =
                axes.iter().map(|axis| sign * de_casteljau(axis, u)).collect();
            if length(&derivative) > 0.0 || axes[0].len() == 1 {
                return derivative;
            }
            sign *= side;
        }
    }

    const CHORDS: usize = 256;

    /// The length up to each of `CHORDS + 1` evenly spaced parameters.
    fn lengths(&self) -> Vec<f64> {
        let at = |p: &[f64], step: usize| de_casteljau(p, step as f64 / Self::CHORDS as f64);
        let mut lengths = vec![0.0];
        for step in 0..Self::CHORDS {
            let chord: Vec<f64> = self.axes.iter().map(|p| at(p, step + 1) - at(p, step)).collect();
            lengths.push(lengths[step] + length(&chord));
        }
        lengths
    }

    fn parameter(&self, phase: Phase) -> f64 {
        let way = self.way(phase);
        let lengths = if self.constant_speed && 0.0 < way && way < 1.0 {
            self.lengths()
        } else {
            return way;
        };
        let distance = way * lengths[Self::CHORDS];
        let Some(chord) = lengths.windows(2).position(|pair| distance < pair[1]) else {
            return way;
        };
        (chord as f64 + (distance - lengths[chord]) / (lengths[chord + 1] - lengths[chord]))
            / Self::CHORDS as f64
    }

    fn is_returning(&self, phase: Phase) -> bool {
        matches!(self.playhead.repeat, Repeat::PingPong | Repeat::PingPongSwapped)
            && phase.lap % 2 != 0
    }

    fn way(&self, phase: Phase) -> f64 {
        match self.playhead.repeat {
            _ if !self.is_returning(phase) => ease(&self.ease, phase.fraction),
            Repeat::PingPong => ease(&self.ease, 1.0 - phase.fraction),
            _ => 1.0 - ease(&self.ease, phase.fraction),
        }
    }
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &x| libm::hypot(length, x))
}

pub(super) fn de_casteljau(points: &[f64], u: f64) -> f64 {
    let mut points = points.to_vec();
    while points.len() > 1 {
        points = points.windows(2).map(|pair| (1.0 - u) * pair[0] + u * pair[1]).collect();
    }
    points[0]
}
