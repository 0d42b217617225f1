//! One leg of a shot, as a differential equation that is solved by the classic Runge-Kutta method.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use super::playhead::SECOND;
use super::rigid::left_of;
use super::scene::Scene;
use crate::flight::{Leg, LegOptions, Spot};

/// What the equation is solved for, or the rates at which those change.
#[derive(Clone, Copy, Debug)]
struct Body {
    /// The position without the wave.
    centre: DVec3,
    heading: DVec3,
    /// What the wave swings along.
    side: DVec3,
    speed: f64,
    drift: DVec3,
}

impl Body {
    fn plus(self, rates: Self, seconds: f64) -> Self {
        Self {
            centre: self.centre + rates.centre * seconds,
            heading: self.heading + rates.heading * seconds,
            side: self.side + rates.side * seconds,
            speed: self.speed + rates.speed * seconds,
            drift: self.drift + rates.drift * seconds,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    pub leg: Leg,
    /// Ticks since the leg began, negative in a delay, and those that it lasts.
    pub time: f64,
    pub life: f64,
    /// Whether it had an anchor to home on as it began.
    pub homes: bool,
    body: Body,
    axis: DVec3,
    acceleration: f64,
    limits: [f64; 2],
    /// At the start of the leg and at its end.
    gravity: [DVec3; 2],
}

impl Flight {
    /// Begins `leg` at the clock time `time`. The leg's own heading and speed are the caller's to apply.
    pub fn new(leg: Leg, [at, heading]: [DVec3; 2], speed: f64, scene: &Scene, time: f64) -> Self {
        let (axis, [least, most]) = (leg.axis.as_dvec3().normalize(), leg.limits.map(f64::from));
        let speed = speed.clamp(least, most);
        // One that sets off backwards faces the way that it flies.
        let (sign, limits) =
            if speed < 0.0 { (-1.0, [-most, -least]) } else { (1.0, [least, most]) };
        let heading = DQuat::from_axis_angle(axis, leg.veer.into()) * heading * sign;
        let (side, drift) = (left_of(heading, axis), leg.drift.as_dvec3());
        let target = leg.homing.and_then(|(anchor, _)| scene.find(Spot::Anchor(anchor), time));
        let mut flight = Self {
            leg,
            time: 0.0,
            life: (leg.duration.unwrap_or(f64::INFINITY) * SECOND).round_ties_even(),
            homes: target.is_some(),
            body: Body { centre: at, heading, side, speed: speed * sign, drift },
            axis,
            acceleration: f64::from(leg.acceleration) * sign,
            limits,
            gravity: [leg.gravity.as_dvec3(); 2],
        };
        flight.body.centre -= side * flight.swing().0;
        if let Some(goal) = leg.goal.and_then(|goal| scene.find(goal, time)) {
            flight.gravity = flight.bezier_accelerations(goal);
        }
        flight
    }

    /// The second derivative at each end of the Bézier curve to `goal`.
    fn bezier_accelerations(&self, goal: DVec3) -> [DVec3; 2] {
        let (start, velocity, seconds) = (self.position(), self.velocity(), self.life / SECOND);
        let bend = |a: DVec3, b: DVec3, c: DVec3| (a - 2.0 * b + c) / (seconds * seconds);
        let Some(arrival) = self.leg.arrival else {
            return [2.0 * bend(start, start + velocity * seconds / 2.0, goal); 2];
        };
        let (first, second) =
            (start + velocity * seconds / 3.0, goal - arrival.as_dvec3() * seconds / 3.0);
        [6.0 * bend(start, first, second), 6.0 * bend(first, second, goal)]
    }

    /// How far to the side the wave is, and how fast that changes.
    fn swing(&self) -> (f64, f64) {
        let (amplitude, rate) =
            (f64::from(self.leg.amplitude), TAU * f64::from(self.leg.frequency));
        let (sin, cos) =
            libm::sincos(f64::from(self.leg.phase) + rate * self.time.max(0.0) / SECOND);
        (amplitude * sin, amplitude * rate * cos)
    }

    pub fn position(&self) -> DVec3 {
        self.body.centre + self.body.side * self.swing().0
    }

    pub fn velocity(&self) -> DVec3 {
        self.body.heading * self.body.speed + self.body.drift
    }

    /// The velocity with that of the wave.
    pub fn motion(&self) -> DVec3 {
        let ((swing, rate), side) = (self.swing(), self.body.side);
        self.velocity() + side * rate + self.turning(side) * swing
    }

    pub fn direction(&self) -> DVec3 {
        self.motion().normalize_or(self.body.heading)
    }

    /// The heading and the speed that a following leg keeps. If it has just come to rest, that is the way that
    /// it was going, which is against the force that stopped it.
    pub fn course(&self) -> (DVec3, f64) {
        let velocity = self.velocity();
        if velocity.length() > 1e-6 {
            return (velocity.normalize(), velocity.length());
        }
        let force =
            if self.time > 0.0 { self.rates(self.body, self.time).drift } else { DVec3::ZERO };
        ((-force).normalize_or(self.body.heading), 0.0)
    }

    pub fn set_velocity(&mut self, velocity: DVec3) {
        let (position, [least, most]) = (self.position(), self.limits);
        // One that acceleration has sent backwards is still flying backwards.
        let sign = if self.body.speed < 0.0 && velocity != DVec3::ZERO { -1.0 } else { 1.0 };
        let heading = velocity.normalize_or(self.direction()) * sign;
        let (side, speed) =
            (left_of(heading, self.axis), (velocity.length() * sign).clamp(least, most));
        let centre = position - side * self.swing().0;
        let falls = self.leg.options.has(LegOptions::GRAVITY | LegOptions::GOAL);
        let drift = if falls && speed != velocity.length() * sign {
            velocity - heading * speed
        } else {
            DVec3::ZERO
        };
        self.body = Body { centre, heading, side, speed, drift };
    }

    /// Turns towards its anchor, by as much as it may in the next `ticks`.
    pub fn home(&mut self, ticks: f64, scene: &Scene) {
        let Some((anchor, turn_limit)) = self.leg.homing else { return };
        let Some(target) = scene.find(Spot::Anchor(anchor), scene.now) else { return };
        let ticks = ((self.time + ticks).min(self.life) - self.time.max(0.0)).max(0.0);
        let (heading, gap) = (self.body.heading, target - self.position());
        let across = heading.cross(gap);
        let angle = libm::atan2(across.length(), heading.dot(gap));
        let axis = across.normalize_or(heading.cross(left_of(heading, DVec3::Z)));
        let most = f64::from(turn_limit) * ticks / SECOND;
        self.body.heading = DQuat::from_axis_angle(axis, angle.min(most)) * heading;
    }

    /// Flies until its time is `end`, or until it leaves `bounds`. Returns whether it did leave.
    pub fn fly_until(&mut self, end: f64, bounds: Option<[DVec3; 2]>) -> bool {
        self.time = if end < 0.0 { end } else { self.time.max(0.0) };
        // A stride is under 3 ms, and a fiftieth of a radian of any turn or wave.
        let Leg { turn, drag, frequency, .. } = self.leg;
        let pace = f64::from(turn.abs()) + f64::from(drag) + TAU * f64::from(frequency);
        let longest = (0.02 * SECOND / pace).clamp(1.0, 2048.0).floor();
        let [least, most] = self.limits;
        while self.time < end {
            let was_leaving = self.is_leaving(bounds);
            let mut stride = (end - self.time).min(if was_leaving { 1.0 } else { longest });
            let mut next = self.after(stride);
            // Meeting a limit or leaving is narrowed down to a tick.
            while stride > 1.0
                && (!(least..=most).contains(&next.body.speed) || next.is_leaving(bounds))
            {
                stride = (stride / 2.0).ceil();
                next = self.after(stride);
            }
            next.body.speed = next.body.speed.clamp(least, most);
            *self = next;
            if was_leaving || self.is_leaving(bounds) {
                return true;
            }
        }
        false
    }

    fn is_leaving(&self, bounds: Option<[DVec3; 2]>) -> bool {
        bounds.is_some_and(|[low, high]| {
            let (at, velocity) = (self.position(), self.velocity());
            (at.cmplt(low) & velocity.cmplt(DVec3::ZERO)
                | at.cmpgt(high) & velocity.cmpgt(DVec3::ZERO))
            .any()
        })
    }

    fn after(&self, ticks: f64) -> Self {
        let (body, dt, middle) = (self.body, ticks / SECOND, self.time + ticks / 2.0);
        let a = self.rates(body, self.time);
        let b = self.rates(body.plus(a, dt / 2.0), middle);
        let c = self.rates(body.plus(b, dt / 2.0), middle);
        let d = self.rates(body.plus(c, dt), self.time + ticks);
        let body = body.plus(a, dt / 6.0).plus(b, dt / 3.0).plus(c, dt / 3.0).plus(d, dt / 6.0);
        Self { body, time: self.time + ticks, ..*self }
    }

    fn turning(&self, vector: DVec3) -> DVec3 {
        self.axis.cross(vector) * f64::from(self.leg.turn)
    }

    /// The equation of motion.
    fn rates(&self, body: Body, time: f64) -> Body {
        let (drag, [first, last]) = (f64::from(self.leg.drag), self.gravity);
        let thrust = self.acceleration - drag * body.speed;
        let is_held = body.speed == self.limits[usize::from(thrust > 0.0)];
        Body {
            centre: body.heading * body.speed + body.drift,
            heading: self.turning(body.heading),
            side: self.turning(body.side),
            speed: if is_held { 0.0 } else { thrust },
            drift: first + (last - first) * (time / self.life.max(1.0)) - body.drift * drag,
        }
    }
}
