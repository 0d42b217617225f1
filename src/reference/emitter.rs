//! Patterns: when each burst is fired, from where, and which way each of its entities faces.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};

use super::playhead::SECOND;
use super::rigid::left_of;
use super::scene::Scene;
use crate::flight::{Figure, Firing, Formation, Spot};
use crate::{Error, Pattern};

/// How a pattern fires one entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placing {
    /// Where it starts.
    pub position: DVec3,
    /// How it is turned. Its `x_axis` is the way that it is fired.
    pub rotation: DMat3,
    /// What its speed is multiplied by.
    pub speed: f64,
    /// Seconds since it was fired.
    pub left_over: f64,
}

/// One pattern that is being fired, without any scatter, and whatever it is a pattern of.
///
/// It has only the pattern's own muzzle and facing, and takes none from a shot.
#[derive(Clone, Debug)]
pub struct Emitter {
    /// Whether it is [paused](crate::Pool::pause_emitter).
    pub paused: bool,
    firing: Firing,
    muzzle: Spot,
    /// Where a split is, more finely than a muzzle can say.
    offset: DVec3,
    facing: DVec3,
    /// The clock when it was last stepped, and at its first burst, made later by its pauses.
    clock: f64,
    start: f64,
    /// The number of its next burst.
    next: u64,
}

impl Emitter {
    /// A pattern that has just been emitted.
    ///
    /// # Errors
    /// If a pool would refuse the pattern's own numbers.
    pub fn new<M>(pattern: &Pattern<M>, scene: &Scene) -> Result<Self, Error> {
        pattern.firing.check(1.0)?;
        Ok(Self::begin(pattern.firing, [DVec3::ZERO, DVec3::X], scene.now))
    }

    pub(super) fn begin(firing: Firing, [offset, facing]: [DVec3; 2], clock: f64) -> Self {
        let muzzle = firing.from.unwrap_or(Spot::Point(glam::Vec3::ZERO));
        let start = clock + (firing.delay * SECOND).round_ties_even();
        Self { paused: false, firing, muzzle, offset, facing, clock, start, next: 0 }
    }

    /// Catches up with the scene's clock, and returns what it fired on the way.
    pub fn step(&mut self, scene: &Scene) -> Vec<Placing> {
        let (dt, mut fired) = (scene.now - self.clock, Vec::new());
        self.clock = scene.now;
        if self.paused {
            self.start += dt;
            return fired;
        }
        while let Some(time) = self.next_time().filter(|&time| time <= scene.now)
            && let Some(muzzle) = scene.find(self.muzzle, time)
        {
            let muzzle = muzzle + self.offset;
            self.facing = scene.aim(self.firing.heading, muzzle, time).unwrap_or(self.facing);
            self.burst(muzzle, scene.since(time), &mut fired);
            self.next += 1;
        }
        fired
    }

    fn next_time(&self) -> Option<f64> {
        let Firing { interval, bursts, .. } = self.firing;
        let count = bursts.map_or(if interval.is_some() { u64::MAX } else { 1 }, u64::from);
        let seconds = self.next as f64 * interval.unwrap_or(0.0);
        (self.next < count).then(|| self.start + (seconds * SECOND).round_ties_even())
    }

    fn burst(&self, muzzle: DVec3, left_over: f64, fired: &mut Vec<Placing>) {
        let Formation { directions, layers, last_speed, radius, .. } = self.firing.formation;
        let left = left_of(self.facing, self.firing.axis.as_dvec3().normalize());
        let frame = DMat3::from_cols(self.facing, left, self.facing.cross(left));
        for index in 0..directions {
            let rotation = frame * self.turn(index);
            let position = muzzle + rotation.x_axis * f64::from(radius);
            for layer in 0..layers {
                let share = if layers > 1 { f64::from(layer) / f64::from(layers - 1) } else { 0.0 };
                let speed = 1.0 - share + f64::from(last_speed) * share;
                fired.push(Placing { position, rotation, speed, left_over });
            }
        }
    }

    /// One direction of the next burst, for a pattern that faces +X with +Z up.
    fn turn(&self, index: u32) -> DMat3 {
        let Formation { figure, directions, spin, .. } = self.firing.formation;
        let (index, count) = (f64::from(index), f64::from(directions));
        let spin = self.next as f64 * f64::from(spin);
        let (yaw, roll) = (DMat3::from_rotation_z, DMat3::from_rotation_x);
        match figure {
            Figure::Ring => yaw(spin + TAU * index / count),
            Figure::Fan(_) if directions == 1 => yaw(spin),
            Figure::Fan(angle) => yaw(spin + f64::from(angle) * (index / (count - 1.0) - 0.5)),
            Figure::Cone(angle) => roll(spin + TAU * index / count) * yaw(f64::from(angle) / 2.0),
            // A Fibonacci lattice: bands of equal area, each a golden angle round from the last.
            Figure::Sphere => {
                let golden = PI * (3.0 - 5.0_f64.sqrt());
                roll(spin + golden * index) * yaw(libm::acos(1.0 - 2.0 * (index + 0.5) / count))
            }
        }
    }
}
