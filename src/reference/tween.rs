//! Tweens of every shape, with their waves, effects, springs and homing. Béziers are by de Casteljau's construction.

use std::f64::consts::TAU;

use glam::DVec3;

use super::ease::spring;
use super::effect::Effect;
use super::playhead::{SECOND, ticks};
use super::rigid::left_of;
use super::{Phase, Playhead, ease, rigid};
use crate::Motion;
use crate::ease::EaseKind;
use crate::kernel::Shape;
use crate::value::{MAX_COORDINATES, checked, coordinates, dims};
use crate::{Blend, Ease, Error, IntoValue, Repeat, Seconds, Spatial, Value, Wave};

type Offset = [f64; MAX_COORDINATES];

/// One tween, without any smoothing. Values are lists of coordinates.
#[derive(Clone, Debug)]
pub struct Tween {
    /// Its timing: step and steer it here.
    pub playhead: Playhead,
    ease: Ease,
    shape: Shape,
    /// For each axis, that coordinate of each control point.
    axes: Vec<Vec<f64>>,
    /// The same before an anchor stretched them. A constant speed is measured along these.
    unstretched: Option<Vec<Vec<f64>>>,
    constant_speed: bool,
    wave: Option<Wave>,
    effect: Option<Effect>,
    /// A whole turn, if it is an angle.
    turn: Option<f32>,
    /// A spring's velocity at the start, per lap.
    velocity: Vec<f64>,
    /// When the end was last moved, and by how much the curve would have jumped back, and its wave after that
    /// moment and before it.
    homing: Option<(Phase, [Offset; 3])>,
    /// The shares of its wave and of its effect that it had left when it started again.
    leftovers: [f64; 2],
}

impl Tween {
    /// A tween that has just been spawned.
    ///
    /// # Errors
    /// If a pool would refuse `tween`.
    pub fn new<V: Value>(tween: &crate::Tween<V>) -> Result<Self, Error> {
        tween.check()?;
        let (points, dims) = (coordinates(&tween.points[..tween.shape.points()]), dims::<V>());
        let axis = |axis| points[axis..].iter().step_by(dims).map(|&x| x.into()).collect();
        let playhead = Playhead::new(&tween.schedule);
        let velocity = [tween.velocity.unwrap_or(V::zeroed())];
        let mut model = Self {
            ease: tween.ease.clone(),
            shape: tween.shape,
            axes: (0..dims).map(axis).collect(),
            unstretched: None,
            constant_speed: tween.is_even(),
            wave: tween.wave,
            effect: tween.effect.map(|effect| Effect::new(&effect, playhead.duration)),
            turn: tween.turn,
            velocity: coordinates(&velocity)
                .iter()
                .map(|&x| f64::from(x) * playhead.duration / SECOND)
                .collect(),
            homing: None,
            leftovers: [1.0; 2],
            playhead,
        };
        let from = model.widened(&points[..dims]);
        let to = model.short_way(&model.widened(&points[points.len() - dims..]), &from);
        model.move_ends(&from, &to);
        Ok(model)
    }

    /// With this tween's number of coordinates, and any rotation normalised.
    pub(super) fn widened(&self, value: &[f32]) -> Vec<f64> {
        let coordinate = |axis| value.get(axis).map_or(0.0, |&x: &f32| x.into());
        self.normalized((0..self.axes.len()).map(coordinate).collect())
    }

    fn normalized(&self, value: Vec<f64>) -> Vec<f64> {
        if self.blend().is_some() { rigid::normalized(&value) } else { value }
    }

    /// The form of a rotation that is nearest to `near`.
    pub(super) fn nearest(&self, value: &[f64], near: &[f64]) -> Vec<f64> {
        if self.blend().is_some() { rigid::aligned(value, near) } else { value.to_vec() }
    }

    /// The same for an angle too.
    pub(super) fn short_way(&self, to: &[f64], near: &[f64]) -> Vec<f64> {
        let turn = self.turn.map(|turn| if turn == 360.0 { 360.0 } else { TAU });
        turn.map_or(self.nearest(to, near), |turn| {
            vec![near[0] + libm::remainder(to[0] - near[0], turn)]
        })
    }

    pub(super) fn blend(&self) -> Option<Blend> {
        if let Shape::Rigid(blend) = self.shape { Some(blend) } else { None }
    }

    pub(super) fn ends(&self) -> [Vec<f64>; 2] {
        [0, self.shape.points() - 1].map(|point| self.axes.iter().map(|p| p[point]).collect())
    }

    /// The value now.
    #[must_use]
    pub fn value(&self) -> Vec<f64> {
        self.value_at(self.playhead.phase())
    }

    /// The value at `phase`.
    #[must_use]
    pub fn value_at(&self, phase: Phase) -> Vec<f64> {
        let Some(effect) = &self.effect else { return self.waving(phase) };
        effect.apply(self.waving(phase), 1.0 - self.effect_left(phase))
    }

    /// The share of its effect that lies after the point which `phase` shows.
    fn effect_left(&self, phase: Phase) -> f64 {
        let time = if self.is_returning(phase) { 1.0 - phase.fraction } else { phase.fraction };
        (1.0 - time.max(0.0)) * if phase.lap == 0 { self.leftovers[1] } else { 1.0 }
    }

    /// The value without any effect.
    fn waving(&self, phase: Phase) -> Vec<f64> {
        let (weight, [_, offset]) = self.homing_at(phase);
        let wave = self.wave_at(phase, weight) + DVec3::from_slice(&offset) * weight.abs();
        let most =
            self.wave.map_or(0.0, |wave| wave.amplitudes[0].abs().max(wave.amplitudes[1].abs()));
        let wave = wave.clamp_length_max(most.into()).to_array();
        let add = |(axis, x): (usize, f64)| x + wave.get(axis).unwrap_or(&0.0);
        self.carrier(phase).into_iter().enumerate().map(add).collect()
    }

    /// A spring's velocity per lap, in the direction of play, by differencing its values.
    #[must_use]
    pub fn velocity(&self) -> Option<Vec<f64>> {
        const STEP: f64 = 1e-7;
        let (phase, sign) =
            (self.playhead.phase(), if self.playhead.is_forward() { 1.0 } else { -1.0 });
        // One-sided, since the value jumps onto its target at the end of a lap.
        let step = if phase.fraction < 0.5 { STEP } else { -STEP };
        let first = phase.fraction.clamp(1e-14, 1.0);
        let [a, b, c] =
            [0.0, 1.0, 2.0].map(|n| self.carrier(Phase { fraction: first + n * step, ..phase }));
        let slope = |axis: usize| sign * (4.0 * b[axis] - 3.0 * a[axis] - c[axis]) / (2.0 * step);
        let moves = phase.fraction < 1.0 && !self.playhead.resting;
        let velocity = (0..a.len()).map(|axis| if moves { slope(axis) } else { 0.0 });
        matches!(self.ease.kind, EaseKind::Spring { .. }).then(|| velocity.collect())
    }

    /// The direction of travel at `phase`.
    #[must_use]
    pub fn direction_at(&self, phase: Phase) -> Vec<f64> {
        let mut along = self.homed_tangent(phase, self.homing_at(phase).0);
        if length(&along) == 0.0 {
            along[0] = self.heading(phase);
        }
        along.iter().map(|x| self.heading(phase) * x / length(&along)).collect()
    }

    /// The value without any wave or effect.
    fn carrier(&self, phase: Phase) -> Vec<f64> {
        let laps = if self.playhead.repeat == Repeat::Accumulate { phase.lap as f64 } else { 0.0 };
        let (u, (weight, [offset, _]), [from, to]) =
            (self.parameter(phase), self.homing_at(phase), self.ends());
        let on_shape = match self.shape {
            Shape::Rigid(blend) => rigid::blend(blend, &from, &to, u + laps),
            Shape::Keyframes => {
                let [first, last] = [0.0, 1.0].map(|t| ease(&self.ease, t));
                let swapped =
                    self.is_returning(phase) && self.playhead.repeat == Repeat::PingPongSwapped;
                vec![if swapped {
                    first + last - ease(&self.ease, phase.fraction)
                } else {
                    u + laps * (last - first)
                }]
            }
            _ => self
                .axes
                .iter()
                .map(|p| de_casteljau(p, u) + laps * (p[p.len() - 1] - p[0]))
                .collect(),
        };
        let kick = match self.playhead.repeat {
            _ if !matches!(self.ease.kind, EaseKind::Spring { .. }) => 0.0,
            _ if !self.is_returning(phase) => spring(&self.ease, phase.fraction, 0.0, 1.0),
            Repeat::PingPong => spring(&self.ease, 1.0 - phase.fraction, 0.0, 1.0),
            _ => spring(&self.ease, phase.fraction, 0.0, -1.0),
        };
        let add =
            |(axis, x): (usize, f64)| x + self.velocity[axis] * kick + weight.abs() * offset[axis];
        self.normalized(on_shape.into_iter().enumerate().map(add).collect())
    }

    fn homed_tangent(&self, phase: Phase, weight: f64) -> Vec<f64> {
        let (along, (_, [offset, _])) = (self.tangent(phase), self.homing_at(phase));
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
    /// If `to` is out of range, or it is a track.
    pub fn set_end(&mut self, to: impl IntoValue) -> Result<(), Error> {
        let (to, [start, end]) = (self.target(to)?, self.ends());
        if self.velocity().is_some() {
            let moved =
                self.short_way(&to, &end).iter().zip(&end).any(|(&a, &b)| a as f32 != b as f32);
            let duration = self.playhead.duration;
            return if moved { self.start_again(&to, duration, true) } else { Ok(()) };
        }
        let phase = self.playhead.phase();
        let lap = if self.playhead.repeat == Repeat::Accumulate { 0 } else { phase.lap };
        let (carrier, from) = (self.carrier(phase), self.waving(phase));
        let here = self.waving(Phase { lap, ..phase });
        let to = self.short_way(&to, &here);
        let too_far = self.blend().is_some() && rigid::agreement(&start, &to) < -0.5;
        self.move_ends(if too_far { &here } else { &start }, &to);
        self.hide_jump(&carrier, &from);
        Ok(())
    }

    /// For a tween that [ends on an anchor](crate::Tween::end_on): says where that is. Call it before each read,
    /// until the tween is given another end.
    pub fn end_on(&mut self, anchor: impl IntoValue<Value: Spatial>) {
        let own = self.unstretched.take().unwrap_or_else(|| self.axes.clone());
        let ([start, _], to) = (self.ends(), self.widened(coordinates(&[anchor.into_value()])));
        self.move_ends(&start, &to);
        self.unstretched = Some(own);
    }

    fn target(&self, to: impl IntoValue) -> Result<Vec<f64>, Error> {
        if self.shape == Shape::Keyframes {
            return Err(Error::Incompatible {
                what: "a new end",
                needs: "a tween that is not a track",
            });
        }
        let to = [to.into_value()];
        checked("a coordinate of the target", to[0]).map(|_| self.widened(coordinates(&to)))
    }

    /// As [`Pool::restart`](crate::Pool::restart).
    pub fn restart(&mut self) {
        (self.homing, self.leftovers) = (None, [1.0; 2]);
        // It can refuse only a new duration.
        self.playhead.start_again(self.playhead.duration).unwrap_or_default();
    }

    /// As [`Pool::retarget`](crate::Pool::retarget). Coordinates that `to` lacks are 0.
    ///
    /// # Errors
    /// If `to` or `duration` is out of range, an endless loop would take no time, or it is a track.
    pub fn retarget(&mut self, to: impl IntoValue, duration: impl Seconds) -> Result<(), Error> {
        let duration = ticks("the duration", duration, 0.0)?;
        self.start_again(&self.target(to)?, duration, false)
    }

    fn start_again(&mut self, to: &[f64], duration: f64, keeps_wave: bool) -> Result<(), Error> {
        let (phase, velocity, old) =
            (self.playhead.phase(), self.velocity(), self.playhead.duration);
        let (carrier, waving) = (self.carrier(phase), self.waving(phase));
        let [_, end] = self.ends();
        let gap =
            |other: &[f64]| other.iter().zip(&end).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        let carries_on =
            phase.fraction < 1.0 && gap(&self.short_way(to, &end)) <= 2.0 * gap(&carrier);
        let shown = if carries_on { waving.clone() } else { self.value() };
        let from: Vec<f64> =
            (0..shown.len()).map(|axis| carrier[axis] + shown[axis] - waving[axis]).collect();
        let keeps_wave = keeps_wave && self.playhead.is_on_its_only_lap();
        let wave = if keeps_wave { self.leftovers[0] * (1.0 - self.way(phase)) } else { 1.0 };
        let left = [wave, self.effect_left(phase)];
        let cut = if velocity.is_some() {
            1.0
        } else {
            self.parameter(self.playhead.phase()).clamp(0.0, 1.0)
        };
        self.playhead.start_again(duration)?;
        self.leftovers = if carries_on { left } else { [1.0; 2] };
        if let Some(velocity) = velocity {
            self.velocity =
                velocity.iter().map(|x| if old > 0.0 { x * duration / old } else { 0.0 }).collect();
        }
        for p in &mut self.axes {
            *p = (0..p.len()).map(|first| de_casteljau(&p[first..], cut)).collect();
        }
        self.move_ends(&from, &self.short_way(to, &from));
        if self.wave.is_some() {
            self.hide_jump(&from, &shown);
        }
        Ok(())
    }

    fn move_ends(&mut self, from: &[f64], to: &[f64]) {
        (self.homing, self.unstretched) = (None, None);
        for (axis, p) in self.axes.iter_mut().enumerate() {
            let last = p.len() - 1;
            let shifts = [from[axis] - p[0], to[axis] - p[last]];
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
        let first = gap(&self.nearest(carrier, &self.carrier(phase)), self.carrier(phase));
        self.homing = Some((phase, [first, Offset::default(), Offset::default()]));
        if self.wave.is_some() {
            let [late, early] = [1.0, -1.0].map(|weight| {
                let wave = self.wave_at(phase, weight).to_array();
                gap(value, self.carrier(phase).iter().zip(wave).map(|(x, wave)| x + wave).collect())
            });
            self.homing = Some((phase, [first, late, early]));
        }
    }

    /// The share of the homing offsets that applies, negative before the moment of homing, and the curve's offset
    /// and the wave's.
    fn homing_at(&self, phase: Phase) -> (f64, [Offset; 2]) {
        let Some((then, [curve, late, early])) =
            self.homing.filter(|(then, _)| then.lap == phase.lap)
        else {
            return (0.0, Default::default());
        };
        let (now, then) = (phase.fraction.max(0.0), then.fraction.max(0.0));
        let weight = if now < then || now == then && now > 0.0 && !self.playhead.is_forward() {
            -now / then
        } else if then < 1.0 {
            (1.0 - now) / (1.0 - then)
        } else {
            0.0
        };
        (weight, [curve, if weight < 0.0 { early } else { late }])
    }

    fn wave_at(&self, phase: Phase, weight: f64) -> DVec3 {
        let Some(Wave { cycles, phase: shift, amplitudes, axis }) = self.wave else {
            return DVec3::ZERO;
        };
        let way = 1.0 - self.leftovers[0] * (1.0 - self.way(phase));
        let tangent = self.homed_tangent(phase, weight);
        let along = DVec3::from_array(std::array::from_fn(|axis| {
            tangent.get(axis).copied().unwrap_or(0.0)
        }));
        let axis = if tangent.len() == 3 { axis.as_dvec3().normalize() } else { DVec3::Z };
        let across = left_of(along.normalize_or(DVec3::X), axis);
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
        let (axes, mut lengths) = (self.unstretched.as_ref().unwrap_or(&self.axes), vec![0.0]);
        for step in 0..Self::CHORDS {
            let chord: Vec<f64> = axes.iter().map(|p| at(p, step + 1) - at(p, step)).collect();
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
