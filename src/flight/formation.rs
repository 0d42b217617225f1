//! Where each entity of a burst starts, which way it faces and how fast it goes.

use std::f64::consts::TAU;

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::left_of;
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::lanes::Scalar;
use crate::lanes::math::sin_cos_turns;
use crate::limits::MAX_FACTOR;
use crate::value::check_coordinates;

/// Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Figure {
    Ring,
    /// With the angle from its first direction to its last.
    Fan(f32),
    /// With the angle from one side of its rim to the other.
    Cone(f32),
    Sphere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Formation {
    pub figure: Figure,
    pub directions: u32,
    /// Entities in each direction, and how many times as fast as the first the last one is.
    pub layers: u32,
    pub last_speed: f32,
    pub radius: f32,
    /// The turn from each burst to the next.
    pub spin: f32,
    /// The whole angle within which a direction strays.
    pub scatter: f32,
    /// The share by which a speed strays either way.
    pub speed_scatter: f32,
}

/// Where +X, +Y and +Z are turned to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub forward: Vec3,
    pub left: Vec3,
    pub up: Vec3,
}

/// One entity of a burst.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    pub at: Vec3,
    pub frame: Frame,
    /// What its speed is multiplied by.
    pub speed: f32,
}

impl Frame {
    /// `forward` is a unit vector. Up is as near `axis` as it can be.
    pub fn facing(forward: Vec3, axis: Vec3) -> Self {
        let left = left_of(forward, axis);
        Self { forward, left, up: forward.cross(left) }
    }

    #[inline]
    pub fn turn(self, vector: Vec3) -> Vec3 {
        self.forward * vector.x + self.left * vector.y + self.up * vector.z
    }

    /// Turned to its left, by the angle with this sine and cosine.
    #[inline(always)]
    fn yawed(self, (sin, cos): (f32, f32)) -> Self {
        let Self { forward, left, .. } = self;
        Self { forward: forward * cos + left * sin, left: left * cos - forward * sin, ..self }
    }

    /// Turned about its forward direction, from left towards up.
    #[inline(always)]
    fn rolled(self, (sin, cos): (f32, f32)) -> Self {
        let Self { left, up, .. } = self;
        Self { left: left * cos + up * sin, up: up * cos - left * sin, ..self }
    }
}

#[inline(always)]
fn sin_cos(turns: f32) -> (f32, f32) {
    sin_cos_turns(Scalar::ALL, turns)
}

/// The part of an angle that is more than whole turns, as a share of a turn.
fn turns(radians: f64) -> f32 {
    (radians / TAU % 1.0) as f32
}

impl Formation {
    pub const fn new(figure: Figure, directions: u32) -> Self {
        Self {
            figure,
            directions,
            layers: 1,
            last_speed: 1.0,
            radius: 0.0,
            spin: 0.0,
            scatter: 0.0,
            speed_scatter: 0.0,
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        const TURN: f32 = std::f32::consts::TAU;
        if let Figure::Fan(angle) | Figure::Cone(angle) = self.figure {
            in_range("the pattern's angle, in radians,", angle, -TURN, TURN)?;
        }
        in_range(
            "the speed of the stack's last layer",
            self.last_speed,
            1.0 / MAX_FACTOR,
            MAX_FACTOR,
        )?;
        check_coordinates("the pattern's radius", &[self.radius])?;
        check_coordinates("the spin", &[self.spin])?;
        in_range("the scatter, in radians,", self.scatter, 0.0, TURN)?;
        in_range("the scatter of speeds", self.speed_scatter, 0.0, 1.0).map(drop)
    }

    /// The entities in a burst.
    pub fn size(&self) -> f64 {
        f64::from(self.directions) * f64::from(self.layers)
    }

    /// Visits the entities of the burst numbered `burst`, in `D` dimensions, until `visit` fails.
    #[inline(always)]
    pub fn each<const D: usize, E>(
        &self,
        muzzle: Vec3,
        frame: Frame,
        (burst, seed): (f64, u64),
        mut visit: impl FnMut(&Placing) -> Result<(), E>,
    ) -> Result<(), E> {
        let spin = if self.spin == 0.0 { 0.0 } else { turns(burst * f64::from(self.spin)) };
        let gain = (self.last_speed - 1.0) / (self.layers.max(2) - 1) as f32;
        let scatters = self.scatter > 0.0 || self.speed_scatter > 0.0;
        for index in 0..if self.layers > 0 { self.directions } else { 0 } {
            let aimed = self.aim::<D>(frame, index, spin);
            for layer in 0..self.layers {
                let (mut frame, mut speed) = (aimed, 1.0 + gain * layer as f32);
                if scatters {
                    let entity = [burst.to_bits(), u64::from(index) << 32 | u64::from(layer)];
                    let [angle, around, share] = dice(entity, seed);
                    frame = self.stray::<D>(frame, angle, around);
                    speed *= 1.0 + self.speed_scatter * (2.0 * share - 1.0);
                }
                let speed = speed.at_least(1.0 / MAX_FACTOR);
                visit(&Placing { at: muzzle + frame.forward * self.radius, frame, speed })?;
            }
        }
        Ok(())
    }

    /// `spin` is in turns.
    #[inline(always)]
    fn aim<const D: usize>(&self, frame: Frame, index: u32, spin: f32) -> Frame {
        /// The golden angle, in units of 2⁻³² of a turn. Stepping by it spreads points evenly.
        const GOLDEN: u32 = 0x61c8_8647;
        let (place, count) = (index as f32, self.directions as f32);
        let in_turns = |radians: f32| radians / std::f32::consts::TAU;
        match self.figure {
            Figure::Fan(angle) => {
                let from_middle = (place - (count - 1.0) / 2.0) / (count - 1.0).at_least(1.0);
                frame.yawed(sin_cos(spin + in_turns(angle) * from_middle))
            }
            Figure::Cone(angle) if D == 3 => {
                frame.rolled(sin_cos(spin + place / count)).yawed(sin_cos(in_turns(angle) / 2.0))
            }
            Figure::Sphere if D == 3 => {
                let around = index.wrapping_mul(GOLDEN) as f32 / (1_u64 << 32) as f32;
                frame.rolled(sin_cos(spin + around)).yawed(tilt((2.0 * place + 1.0) / count))
            }
            _ => frame.yawed(sin_cos(spin + place / count)),
        }
    }

    /// Evenly over an arc in 2D, and over a cap of the sphere in 3D.
    #[inline(always)]
    fn stray<const D: usize>(&self, frame: Frame, angle: f32, around: f32) -> Frame {
        let scatter = self.scatter / std::f32::consts::TAU;
        if D == 2 {
            return frame.yawed(sin_cos(scatter * (angle - 0.5)));
        }
        let ((quarter, _), (sin, cos)) = (sin_cos(scatter / 4.0), sin_cos(around));
        frame.rolled((sin, cos)).yawed(tilt(2.0 * quarter * quarter * angle)).rolled((-sin, cos))
    }
}

/// The sine and cosine of the angle whose cosine is `1 - depth`. Equal depths are equal areas of a sphere.
#[inline(always)]
fn tilt(depth: f32) -> (f32, f32) {
    ((depth * (2.0 - depth)).at_least(0.0).sqrt(), 1.0 - depth)
}

/// Three numbers between 0 and 1. They are a function of the entity, so there is no state to roll back.
#[inline(always)]
fn dice(entity: [u64; 2], seed: u64) -> [f32; 3] {
    const BITS: u32 = 21;
    let hash = xxh3_64_with_seed(entity.map(u64::to_le_bytes).as_flattened(), seed);
    [0, 1, 2]
        .map(|die| ((hash >> (die * BITS)) as u32 % (1 << BITS)) as f32)
        .map(|face| (face + 0.5) / (1 << BITS) as f32)
}
