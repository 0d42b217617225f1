//! Where each entity of a burst starts, which way it faces and how fast it goes.

use std::array::from_fn;
use std::f64::consts::TAU;

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Frame, left_of};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::lanes::math::sin_cos_turns;
use crate::lanes::{BLOCK, Scalar};
use crate::limits::MAX_FACTOR;
use crate::storage::Checksum;
use crate::time::round;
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

fn in_turns(radians: f32) -> f32 {
    radians / std::f32::consts::TAU
}

/// One burst of a pattern.
#[derive(Clone, Copy)]
pub(crate) struct Burst<'a> {
    pub formation: &'a Formation,
    /// From 0.
    pub number: f64,
    pub seed: u64,
    pub muzzle: Vec3,
    pub frame: Frame,
}

impl Burst<'_> {
    /// Visits its entities, in `D` dimensions, until `visit` fails.
    #[inline(always)]
    pub fn each<const D: usize, E>(
        self,
        mut visit: impl FnMut(&Placing) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { formation, number, seed, muzzle, frame } = self;
        let Formation {
            directions, layers, last_speed, radius, spin, scatter, speed_scatter, ..
        } = *formation;
        let spin = number * f64::from(spin) / TAU;
        let (spin, gain) =
            ((spin - round(spin)) as f32, (last_speed - 1.0) / (layers.max(2) - 1) as f32);
        let (scatters, count) =
            (scatter > 0.0 || speed_scatter > 0.0, if layers > 0 { directions } else { 0 });
        for first in (0..count).step_by(BLOCK) {
            let [sines, cosines] = formation.block_angles(first, spin);
            let aims = (first..count).zip(sines.into_iter().zip(cosines)).map(
                #[inline(always)]
                |(index, sin_cosines)| (index, formation.aim::<D>(frame, index, sin_cosines)),
            );
            if layers == 1 && !scatters {
                for (_, frame) in aims {
                    visit(&Placing { at: muzzle + frame.forward * radius, frame, speed: 1.0 })?;
                }
                continue;
            }
            for (layer, (index, aimed)) in
                aims.flat_map(|aim| (0..layers).map(move |layer| (layer, aim)))
            {
                let (mut frame, mut speed) = (aimed, 1.0 + gain * layer.cast_signed() as f32);
                if scatters {
                    let [angle, around, share] =
                        dice([number.to_bits(), u64::from(index) << 32 | u64::from(layer)], seed);
                    frame = formation.stray::<D>(frame, angle, around);
                    speed *= 1.0 + speed_scatter * (2.0 * share - 1.0);
                }
                let speed = speed.at_least(1.0 / MAX_FACTOR);
                visit(&Placing { at: muzzle + frame.forward * radius, frame, speed })?;
            }
        }
        Ok(())
    }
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

    pub fn add_to(&self, checksum: &mut Checksum) {
        let Self { figure, directions, layers, last_speed, radius, spin, scatter, speed_scatter } =
            *self;
        let (figure, angle) = match figure {
            Figure::Ring => (0, 0.0),
            Figure::Fan(angle) => (1, angle),
            Figure::Cone(angle) => (2, angle),
            Figure::Sphere => (3, 0.0),
        };
        checksum.add(&[figure, directions, layers]);
        checksum.add(&[angle, last_speed, radius, spin, scatter, speed_scatter]);
    }

    /// The entities in a burst.
    pub fn size(&self) -> f64 {
        f64::from(self.directions) * f64::from(self.layers)
    }

    /// Whether all its entities have the motion's own speed.
    pub fn has_one_speed(&self) -> bool {
        self.layers <= 1 && self.speed_scatter == 0.0
    }

    /// The sines and cosines that turn the facing into each of a block of directions, from the one numbered
    /// `first`: about its up for a flat figure, and else about itself. `spin` is in turns.
    #[inline(always)]
    fn block_angles(&self, first: u32, spin: f32) -> [[f32; BLOCK]; 2] {
        /// The golden angle, in units of 2⁻³² of a turn. Stepping by it spreads points evenly.
        const GOLDEN: u32 = 0x61c8_8647;
        let (count, index) =
            (self.directions as f32, |lane: usize| first.wrapping_add(lane as u32));
        let place = |lane| index(lane).cast_signed() as f32;
        let turns: [f32; BLOCK] = match self.figure {
            Figure::Ring | Figure::Cone(_) => from_fn(|lane| place(lane) / count),
            Figure::Fan(angle) => {
                let gap = in_turns(angle) / (count - 1.0).at_least(1.0);
                from_fn(|lane| (place(lane) - (count - 1.0) / 2.0) * gap)
            }
            Figure::Sphere => {
                from_fn(|lane| index(lane).wrapping_mul(GOLDEN) as f32 / (1_u64 << 32) as f32)
            }
        };
        let mut sin_cosines = [[0.0; BLOCK]; 2];
        let lanes = if self.directions - first > 1 { BLOCK } else { 1 };
        for (lane, turns) in turns[..lanes].iter().enumerate() {
            (sin_cosines[0][lane], sin_cosines[1][lane]) = sin_cos(spin + turns);
        }
        sin_cosines
    }

    #[inline(always)]
    fn aim<const D: usize>(&self, frame: Frame, index: u32, sin_cosines: (f32, f32)) -> Frame {
        match self.figure {
            Figure::Cone(angle) if D == 3 => {
                frame.rolled(sin_cosines).yawed(sin_cos(in_turns(angle) / 2.0))
            }
            Figure::Sphere if D == 3 => frame
                .rolled(sin_cosines)
                .yawed(tilt((2.0 * index as f32 + 1.0) / self.directions as f32)),
            _ => frame.yawed(sin_cosines),
        }
    }

    /// Evenly over an arc in 2D, and over a cap of the sphere in 3D.
    #[inline(always)]
    fn stray<const D: usize>(&self, frame: Frame, angle: f32, around: f32) -> Frame {
        let scatter = in_turns(self.scatter);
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
