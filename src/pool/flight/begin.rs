//! The numbers of a flight that begins: at the start of a leg, or part-way through one.

use std::f64::consts::TAU;

use glam::Vec3;

use crate::anchors::Anchors;
use crate::bound::Bound;
use crate::flight::{AnchorTime, Leg, LegOptions, left_of, sin_cos, unit};
use crate::kernel::{Flight, Sections, Stage, State};
use crate::lanes::math::sin_cos_turns;
use crate::lanes::{Scalar, vector};
use crate::limits::{MAX_COORDINATE, MAX_SHOT_SPEED};
use crate::time::SECOND;

/// Where a shot is, and how it is moving.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub at: Vec3,
    /// A unit vector.
    pub heading: Vec3,
    pub speed: f32,
}

/// The anchors, and when they are looked at.
pub(super) type AnchorsAt<'a> = (&'a Anchors, AnchorTime);

#[inline(always)]
pub(super) fn narrow<const D: usize>(vector: Vec3) -> [f32; D] {
    std::array::from_fn(|axis| vector[axis])
}

#[inline(always)]
pub(super) fn widen<const D: usize>(vector: [f32; D]) -> Vec3 {
    Vec3::new(vector[0], vector[1], if D == 3 { vector[D - 1] } else { 0.0 })
}

fn within<const D: usize>(vector: [f32; D], most: f32) -> [f32; D] {
    vector.map(|x| x.clamp(-most, most))
}

/// The stages that a leg's options need, apart from those that depend on its anchors.
#[inline(always)]
pub(super) fn stages(options: LegOptions) -> Sections {
    let pairs = [
        (LegOptions::ACCELERATION, Stage::Acceleration),
        (LegOptions::DRAG, Stage::Drag),
        (LegOptions::LIMITS, Stage::Limit),
        (LegOptions::TURN, Stage::Turning),
        (LegOptions::AXIS, Stage::Axis),
        (LegOptions::GRAVITY, Stage::Gravity),
        (LegOptions::WAVE, Stage::Weave),
    ];
    pairs
        .into_iter()
        .fold(Sections::NONE, |all, (option, stage)| all.with(stage, options.has(option)))
}

impl<const D: usize> Flight<f32, D> {
    /// `options` are the leg's, from a caller that may know them as a constant.
    #[inline(always)]
    pub(super) fn begin(
        leg: &Leg,
        options: LegOptions,
        course: Course,
        (anchors, time): AnchorsAt<'_>,
    ) -> Self {
        let Course { at, mut heading, speed } = course;
        let axis = if options.has(LegOptions::AXIS) { unit(leg.axis) } else { Vec3::Z };
        if options.has(LegOptions::VEER) {
            let (sin, cos) = sin_cos(leg.veer);
            heading = unit(
                heading * cos
                    + axis.cross(heading) * sin
                    + axis * (axis.dot(heading) * (1.0 - cos)),
            );
        }
        let mut flight = Self {
            stages: stages(options),
            origin: narrow(at),
            heading: narrow(heading),
            speed,
            residue: [0.0; D],
            acceleration: leg.acceleration,
            drag: leg.drag,
            limit_time: f32::INFINITY,
            limit: 0.0,
            limits: leg.limits,
            turn: leg.turn,
            axis: axis.to_array(),
            drift: narrow(leg.drift),
            gravity: narrow(leg.gravity),
            jerk: [0.0; D],
            amplitude: leg.amplitude,
            frequency: leg.frequency,
            phase: if options.has(LegOptions::WAVE) {
                (f64::from(leg.phase) / TAU % 1.0) as f32
            } else {
                0.0
            },
            swing: 0.0,
            side: [0.0; D],
            turn_limit: leg.homing.map_or(0.0, |(_, turn_limit)| turn_limit),
            since: 0.0,
        };
        flight.limit_speed();
        // Flying backwards is stored as flying forwards the other way, so that it faces that way at rest.
        if flight.speed < 0.0 {
            flight.heading = flight.heading.map(|x| 0.0 - x);
            (flight.speed, flight.acceleration) = (-flight.speed, -flight.acceleration);
            flight.limits = [-flight.limits[1], -flight.limits[0]];
        }
        flight.derive();
        if options.has(LegOptions::GOAL)
            && let Some(goal) = leg.goal.and_then(|goal| goal.find(anchors, time))
        {
            flight.bend_to(goal, leg.arrival, leg.ticks() / SECOND);
        }
        flight
    }

    #[inline(always)]
    fn limit_speed(&mut self) {
        if self.stages.has(Stage::Limit) {
            self.speed = self.speed.clamp(self.limits[0], self.limits[1]);
        }
    }

    /// Works out the numbers that follow from the heading, the speed and the wave's phase.
    #[inline(always)]
    fn derive(&mut self) {
        if self.stages.has(Stage::Limit) {
            (self.limit_time, self.limit) = self.next_limit();
        }
        if self.stages.has(Stage::Weave) {
            self.swing = self.amplitude * sin_cos_turns(Scalar::ALL, self.phase).0;
            self.side = narrow(left_of(widen(self.heading), self.axis.into()));
        }
    }

    /// When the speed reaches a limit, and which. Its rate of change is `acceleration - drag * speed`, and
    /// with drag that rate decays exponentially.
    fn next_limit(&self) -> (f32, f32) {
        let [speed, acceleration, drag] = [self.speed, self.acceleration, self.drag].map(f64::from);
        let rate_now = acceleration - drag * speed;
        let limit = self.limits[usize::from(rate_now > 0.0)];
        let (gap, rate_there) = (f64::from(limit) - speed, acceleration - drag * f64::from(limit));
        let time = match drag {
            _ if rate_now * rate_there <= 0.0 => f64::INFINITY,
            0.0 => gap / rate_there,
            _ => libm::log1p(drag * gap / rate_there) / drag,
        };
        (time.at_least(0.0) as f32, limit)
    }

    /// A quadratic Bézier is a flight under steady gravity, and a cubic one a flight whose gravity changes
    /// steadily. This finds the one that leaves as the shot is moving and is at `goal` after `seconds`.
    fn bend_to(&mut self, goal: Vec3, arrival: Option<Vec3>, seconds: f64) {
        /// A sample may follow a flight for minutes past its end, and that must not overflow.
        const MOST: f32 = 1e27;
        let velocity = widen(self.heading).as_dvec3() * f64::from(self.speed);
        let miss = (goal.as_dvec3() - widen(self.origin).as_dvec3()) / seconds - velocity;
        let mut gravity = miss * 2.0 / seconds;
        if let Some(arrival) = arrival {
            let change = arrival.as_dvec3() - velocity;
            gravity = (miss * 6.0 - change * 2.0) / seconds;
            self.jerk = within(
                narrow(((change * 6.0 - miss * 12.0) / (seconds * seconds)).as_vec3()),
                MOST,
            );
        }
        self.gravity = within(narrow(gravity.as_vec3()), MOST);
        self.stages = self.stages.with(Stage::Gravity, true).with(Stage::Jerk, arrival.is_some());
    }

    /// The rest of the flight from `time` on. The origin is rounded, and the residue holds what that lost.
    pub(super) fn rest_from(mut self, time: f32) -> Self {
        let State { offset, heading, speed, drift, .. } = self.state_at(time);
        for (axis, offset) in offset.into_iter().enumerate() {
            let sum = self.origin[axis] + offset;
            let lost = f64::from(self.origin[axis]) - f64::from(sum) + f64::from(offset);
            self.origin[axis] = sum.clamp(-MAX_COORDINATE, MAX_COORDINATE);
            self.residue[axis] = if sum == self.origin[axis] { lost as f32 } else { 0.0 };
        }
        if self.stages.has(Stage::Turning) {
            self.heading = vector::normalize(Scalar::ALL, heading);
        }
        (self.speed, self.since) = (speed.clamp(-MAX_SHOT_SPEED, MAX_SHOT_SPEED), 0.0);
        self.drift = drift;
        self.gravity = vector::add_scaled::<Scalar, D>(self.gravity, self.jerk, time);
        self.phase =
            ((f64::from(self.phase) + f64::from(self.frequency) * f64::from(time)) % 1.0) as f32;
        self.derive();
        self
    }

    /// Has it set off with `velocity`, as the whole of its velocity. With none, it faces `facing`.
    pub(super) fn set_velocity(&mut self, velocity: Vec3, facing: Vec3) {
        let Course { heading, speed, .. } = Course::moving(Vec3::ZERO, velocity, facing);
        // One that acceleration has sent backwards goes on gaining speed the way that it is going.
        let sign = if self.speed < 0.0 && speed > 0.0 { -1.0 } else { 1.0 };
        (self.heading, self.speed, self.drift) =
            (narrow(heading * sign + 0.0), speed * sign, [0.0; D]);
        self.limit_speed();
        // Limits are on the speed along the heading. What it gains by falling is beyond them.
        if self.stages.has(Stage::Gravity) {
            self.drift = self.heading.map(|x| x * (speed * sign - self.speed) + 0.0);
        }
        self.derive();
    }

    /// How it is moving at `time`, for a leg that follows.
    pub(super) fn course(&self, time: f32) -> Course {
        let length = |vector| vector::largest::<Scalar, D>(Scalar::ALL, vector);
        let state = self.state_at(time);
        let at = widen(within(self.position::<Scalar>(&state), MAX_COORDINATE));
        // A leg that is meant to come to rest ends with a velocity that is only rounding, of its numbers and
        // of its time. That says nothing of where it faces.
        let pull = self.acceleration.abs() + length(self.gravity) + length(self.jerk) * time;
        let rounding = pull * (time * 2e-6 + 1.0 / SECOND as f32);
        if length(state.velocity) > rounding {
            return Course::moving(at, widen(state.velocity), widen(state.heading));
        }
        let facing = if self.stages.has(Stage::Gravity) {
            self.state_at(time * 0.995).velocity
        } else {
            [0.0; D]
        };
        Course { speed: 0.0, ..Course::moving(at, widen(facing), unit(widen(state.heading))) }
    }
}

impl Course {
    #[inline]
    fn moving(at: Vec3, velocity: Vec3, facing: Vec3) -> Self {
        let heading = if velocity == Vec3::ZERO { facing } else { unit(velocity) };
        Self { at, heading, speed: heading.dot(velocity).at_least(0.0).at_most(MAX_SHOT_SPEED) }
    }

    /// As it is once `leg` has changed what it changes.
    #[inline(always)]
    pub fn starting(self, leg: &Leg, (anchors, time): AnchorsAt<'_>) -> Self {
        let heading = leg.heading.find(self.at, self.heading, anchors, time);
        Self { heading, speed: leg.speed.unwrap_or(self.speed), ..self }
    }
}
