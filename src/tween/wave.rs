//! A sine wave across a tween's curve.

use std::f64::consts::TAU;

use glam::Vec3;

use crate::error::in_range;
use crate::limits::MAX_WAVE_CYCLES;
use crate::value::check_coordinates;
use crate::{Error, IntoValue};

/// A sine wave across a tween's direction of travel, for [`Tween::wave`](crate::Tween::wave).
///
/// It is laid along the curve, so an ease changes how fast the tween passes through it and not
/// its look. It swings to the left first: towards +Y when going along +X. With no phase and a whole
/// or half number of cycles, the tween starts and ends exactly on its curve.
///
/// ```
/// use tweenswarm::{Tween, Tweens, Wave};
///
/// let settling = Wave::new(3.0, 350.0).end_amplitude(50.0);
/// Tweens::new().spawn(Tween::line([0.0, 0.0], [1000.0, 0.0]).wave(settling))?;
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Wave {
    pub(crate) cycles: f32,
    pub(crate) phase: f32,
    pub(crate) amplitudes: [f32; 2],
    pub(crate) axis: Vec3,
}

impl Wave {
    /// This many cycles over the flight, swinging `amplitude` to each side.
    pub const fn new(cycles: f32, amplitude: f32) -> Self {
        Self { cycles, phase: 0.0, amplitudes: [amplitude; 2], axis: Vec3::Z }
    }

    /// Has the amplitude change linearly along the flight, to this at its end.
    pub const fn end_amplitude(mut self, amplitude: f32) -> Self {
        self.amplitudes[1] = amplitude;
        self
    }

    /// Starts this many radians into the cycle.
    pub const fn phase(mut self, phase: f32) -> Self {
        self.phase = phase;
        self
    }

    /// In 3D, swings at right angles to `axis` as well as to the curve. The default is +Z, as in
    /// 2D, where this is ignored. With +Y the wave is horizontal.
    ///
    /// Where the curve runs along the axis, another perpendicular is used.
    pub fn axis(mut self, axis: impl IntoValue<Value = Vec3>) -> Self {
        self.axis = axis.into_value();
        self
    }

    pub(super) fn columns(&self, dims: usize) -> Result<[f32; 7], Error> {
        let cycles = in_range("the wave's number of cycles", self.cycles, 0.0, MAX_WAVE_CYCLES)?;
        check_coordinates("the wave's phase", &[self.phase])?;
        check_coordinates("the wave's amplitude", &self.amplitudes)?;
        let axis = if dims == 3 { self.axis } else { Vec3::Z }.as_dvec3();
        let [x, y, z] = (axis
            / in_range("the length of the wave's axis", axis.length(), 1e-18, 1e18)?)
        .as_vec3()
        .to_array();
        let turns = (f64::from(self.phase) / TAU) as f32 % 1.0;
        Ok([cycles, turns, self.amplitudes[0], self.amplitudes[1], x, y, z])
    }
}
