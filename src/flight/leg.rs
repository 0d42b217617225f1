//! One leg of a shot's flight, as the caller described it.

use std::ops::BitOr;

use glam::Vec3;

use super::place::check_axis;
use super::{Heading, Spot};
use crate::Error;
use crate::anchors::Anchor;
use crate::anchors::note;
use crate::error::in_range;
use crate::hit::Hitbox;
use crate::limits::{MAX_SHOT_RATE, MAX_SHOT_SPEED};
use crate::storage::Checksum;
use crate::time::{SECOND, round, ticks};
use crate::value::check_coordinates;

/// The options that a leg has been given. They choose its kind of row, whatever their numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LegOptions(u16);

impl LegOptions {
    pub const NONE: Self = Self(0);
    pub const ACCELERATION: Self = Self(1);
    pub const DRAG: Self = Self(1 << 1);
    pub const LIMITS: Self = Self(1 << 2);
    pub const TURN: Self = Self(1 << 3);
    pub const AXIS: Self = Self(1 << 4);
    /// Gravity or a drift.
    pub const GRAVITY: Self = Self(1 << 5);
    pub const WAVE: Self = Self(1 << 6);
    pub const HOMING: Self = Self(1 << 7);
    pub const VEER: Self = Self(1 << 8);
    /// A place to fly to, or a velocity to arrive with.
    pub const GOAL: Self = Self(1 << 9);
    /// The commonest options, which have routes of their own.
    pub const CURVING: Self = Self(Self::ACCELERATION.0 | Self::TURN.0);

    /// Whether it has any of `others`.
    #[inline(always)]
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

impl BitOr for LegOptions {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Times are in seconds, and angles in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub heading: Heading,
    /// `None` keeps the speed.
    pub speed: Option<f32>,
    /// `None` is endless.
    pub duration: Option<f64>,
    /// 0 keeps the tag.
    pub tag: u64,
    pub report_start: bool,
    /// Which of the rest were given.
    pub options: LegOptions,
    pub veer: f32,
    pub acceleration: f32,
    pub drag: f32,
    /// The least speed and the greatest.
    pub limits: [f32; 2],
    pub turn: f32,
    pub axis: Vec3,
    pub gravity: Vec3,
    pub drift: Vec3,
    pub amplitude: f32,
    /// Cycles a second.
    pub frequency: f32,
    pub phase: f32,
    /// With the turn limit.
    pub homing: Option<(Anchor, f32)>,
    pub goal: Option<Spot>,
    pub arrival: Option<Vec3>,
    pub hitbox: Option<Hitbox>,
}

impl Leg {
    pub const KEEPING_ALL: Self = Self {
        heading: Heading::Kept,
        speed: None,
        duration: None,
        tag: 0,
        report_start: false,
        options: LegOptions::NONE,
        veer: 0.0,
        acceleration: 0.0,
        drag: 0.0,
        limits: [-MAX_SHOT_SPEED, MAX_SHOT_SPEED],
        turn: 0.0,
        axis: Vec3::Z,
        gravity: Vec3::ZERO,
        drift: Vec3::ZERO,
        amplitude: 0.0,
        frequency: 0.0,
        phase: 0.0,
        homing: None,
        goal: None,
        arrival: None,
        hitbox: None,
    };

    /// Its length, or infinity. It must have been checked.
    #[inline]
    pub fn ticks(&self) -> f64 {
        self.duration.map_or(f64::INFINITY, |seconds| round(seconds * SECOND))
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        let Self {
            heading,
            speed,
            duration,
            tag,
            report_start,
            options,
            veer,
            acceleration,
            drag,
            limits,
            turn,
            axis,
            gravity,
            drift,
            amplitude,
            frequency,
            phase,
            homing,
            goal,
            arrival,
            hitbox,
        } = *self;
        heading.add_to(checksum);
        checksum.add_option(speed);
        checksum.add_option(duration);
        checksum.add(&[tag, report_start.into(), options.0.into()]);
        checksum.add(&[veer, acceleration, drag, turn, amplitude, frequency, phase]);
        checksum.add(&limits);
        checksum.add(&[axis, gravity, drift]);
        checksum
            .add_option(homing.map(|(anchor, limit)| [u64::from(anchor), limit.to_bits().into()]));
        Spot::add_option_to(goal, checksum);
        checksum.add_option(arrival);
        checksum.add_option(hitbox.map(Hitbox::columns));
    }

    /// Checks its numbers, and [notes](note) its anchors.
    #[inline(always)]
    pub fn check(&self, anchor: &mut Option<Anchor>) -> Result<(), Error> {
        speed_in_range("the speed", self.speed.unwrap_or(0.0))?;
        note(anchor, self.heading.check()?)?;
        if let Some(duration) = self.duration {
            ticks("the time that the shot lasts", duration, 0.0)?;
        }
        self.hitbox.map(Hitbox::checked).transpose()?;
        if self.options == LegOptions::NONE { Ok(()) } else { self.check_options(anchor) }
    }

    fn check_options(&self, anchor: &mut Option<Anchor>) -> Result<(), Error> {
        let has = |options| self.options.has(options);
        speed_in_range("the acceleration", self.acceleration)?;
        in_range("the turn rate", self.turn, -MAX_SHOT_RATE, MAX_SHOT_RATE)?;
        if self.options == LegOptions::CURVING {
            return Ok(());
        }
        in_range("the drag", self.drag, 0.0, MAX_SHOT_RATE)?;
        let least = speed_in_range("the least speed", self.limits[0])?;
        in_range("the greatest speed", self.limits[1], least, MAX_SHOT_SPEED)?;
        check_coordinates("the angle to veer by", &[self.veer])?;
        check_axis(self.axis)?;
        for (what, vector) in [
            ("a coordinate of the gravity", self.gravity),
            ("a coordinate of the drift", self.drift),
            ("a coordinate of the velocity to arrive with", self.arrival.unwrap_or(Vec3::ZERO)),
        ] {
            for x in vector.to_array() {
                speed_in_range(what, x)?;
            }
        }
        speed_in_range("the wave's amplitude", self.amplitude)?;
        in_range("the wave's frequency", self.frequency, 0.0, MAX_SHOT_RATE)?;
        check_coordinates("the wave's phase", &[self.phase])?;

        let refuse = |what, needs| Err(Error::Incompatible { what, needs });
        let bends = LegOptions::TURN | LegOptions::GRAVITY | LegOptions::WAVE;
        if let Some((target, turn_limit)) = self.homing {
            in_range("the turn limit", turn_limit, 0.0, MAX_SHOT_RATE)?;
            note(anchor, Some(target))?;
            if has(bends) {
                return refuse("homing", "a leg with no turn, gravity, drift or wave");
            }
        }
        if has(LegOptions::GOAL) {
            let Some(goal) = self.goal else {
                return refuse("a velocity to arrive with", "a place to fly to");
            };
            note(anchor, goal.check("a coordinate of the point to fly to")?)?;
            if !(1.0..f64::INFINITY).contains(&self.ticks()) {
                return refuse("a flight to a place", "a time above 0: call `lasting`");
            }
            let thrust = LegOptions::ACCELERATION | LegOptions::DRAG | LegOptions::LIMITS;
            if has(bends | thrust | LegOptions::HOMING) {
                return refuse(
                    "a flight to a place",
                    "a leg with nothing else that changes its velocity",
                );
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(crate) fn speed_in_range(what: &'static str, speed: f32) -> Result<f32, Error> {
    in_range(what, speed, -MAX_SHOT_SPEED, MAX_SHOT_SPEED)
}
