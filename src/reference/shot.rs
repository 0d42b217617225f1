//! Shots: their delay, their legs in turn, their splits and their events.

use std::sync::Arc;

use glam::DVec3;

use super::flight::Flight;
use super::playhead::{SECOND, ticks};
use super::scene::widened;
use super::{Emitter, Placing, Scene};
use crate::anchors::NO_MUZZLE;
use crate::error::in_range;
use crate::flight::{Launch, Order, Orders};
use crate::limits::{MAX_FACTOR, MAX_SECONDS};
use crate::{Error, EventKind, IntoValue, Seconds, Spatial};

/// A shot at one moment. In 2D every z is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotState {
    /// Where it is.
    pub position: DVec3,
    /// The unit vector along its motion, or the way that it faces if it has none.
    pub direction: DVec3,
    /// Its [own velocity](crate::Shots::own_velocity), without that of any wave.
    pub velocity: DVec3,
    /// Its velocity with that of any wave.
    pub motion: DVec3,
    /// Its [age](crate::Sample::ages) in seconds.
    pub age: f64,
    /// Its tag.
    pub tag: u64,
}

/// Something that happened to a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotEvent {
    /// What happened.
    pub kind: EventKind,
    /// The shot at that moment.
    pub state: ShotState,
    /// Seconds since it happened.
    pub left_over: f64,
}

/// A shot from the clock time `clock` on, until something changes its course.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    clock: f64,
    flight: Flight,
    /// The ticks of the legs before.
    flown: f64,
    tag: u64,
}

/// A pattern that a shot has split into, with the speed and the tag that it hands down.
#[derive(Clone, Debug)]
struct Split {
    emitter: Emitter,
    launch: Launch,
    speed: f64,
    tag: u64,
}

/// One shot, whose motion is integrated numerically. That takes a few hundred small steps for each second.
///
/// ```
/// use tweenswarm::{Shot, Vec2, reference};
///
/// let mut scene = reference::Scene::new();
/// let mut shot = reference::Shot::new(&Shot::<Vec2>::new().gravity([0.0, -10.0]), &scene)?;
/// scene.step(2.0)?;
/// shot.step(&scene, &mut Vec::new());
/// assert!((shot.state().position.y + 20.0).abs() < 1e-9);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shot {
    /// Whether it is [paused](crate::Pool::pause).
    pub paused: bool,
    rate: f64,
    present: Stretch,
    /// Each stretch since the latest step began.
    trail: Vec<Stretch>,
    orders: Option<Arc<Orders>>,
    next_order: usize,
    splits: Vec<Split>,
    /// Those that no step has returned yet, each with its clock time.
    events: Vec<(EventKind, ShotState, f64)>,
    has_ended: bool,
}

impl Stretch {
    fn state(&self) -> ShotState {
        let flight = &self.flight;
        ShotState {
            position: flight.position(),
            direction: flight.direction(),
            velocity: flight.velocity(),
            motion: flight.motion(),
            age: (self.flown + flight.time) / SECOND,
            tag: self.tag,
        }
    }
}

impl Shot {
    /// A shot that has just been spawned.
    ///
    /// # Errors
    /// If a pool would refuse `shot`.
    pub fn new<V: Spatial>(shot: &crate::Shot<V>, scene: &Scene) -> Result<Self, Error> {
        let (launch, scene) = (&shot.launch, &scene.settled());
        launch.check()?;
        let at = launch.from.map_or(Some(DVec3::ZERO), |from| scene.find(from, scene.now));
        let at = at.ok_or(NO_MUZZLE)?;
        let heading = scene.aim(launch.leg.heading, at, scene.now).unwrap_or(DVec3::X);
        let speed = launch.leg.speed.unwrap_or(0.0).into();
        Ok(Self::set_off(launch, [at, heading], (speed, 0), scene, scene.now))
    }

    /// A shot that an [`Emitter`] has fired in the latest step. Step it too, for its events and its splits.
    ///
    /// # Errors
    /// If a pool would refuse `shot`.
    pub fn fired<V: Spatial>(
        shot: &crate::Shot<V>,
        placing: &Placing,
        scene: &Scene,
    ) -> Result<Self, Error> {
        shot.launch.check().map(|_| Self::placed(&shot.launch, placing, (0.0, 0), scene))
    }

    /// The speed and the tag are for a shot that has none of its own.
    fn placed(launch: &Launch, placing: &Placing, (speed, tag): (f64, u64), scene: &Scene) -> Self {
        let speed = launch.leg.speed.map_or(speed, f64::from) * placing.speed;
        let clock = scene.now - (placing.left_over * SECOND).round_ties_even();
        let pose = [placing.position, placing.rotation.x_axis];
        Self::set_off(launch, pose, (speed, tag), scene, clock)
    }

    fn set_off(
        launch: &Launch,
        pose: [DVec3; 2],
        (speed, tag): (f64, u64),
        scene: &Scene,
        clock: f64,
    ) -> Self {
        let delay = (launch.delay * SECOND).round_ties_even();
        let mut flight = Flight::new(launch.leg, pose, speed, scene, clock);
        flight.time = -delay.max(0.0);
        let tag = if launch.leg.tag == 0 { tag } else { launch.leg.tag };
        let present = Stretch { clock: clock + delay.min(0.0), flight, flown: 0.0, tag };
        let mut shot = Self {
            paused: false,
            rate: 1.0,
            present,
            trail: vec![present],
            orders: launch.orders.clone(),
            next_order: 0,
            splits: Vec::new(),
            events: Vec::new(),
            has_ended: false,
        };
        if present.clock < scene.now {
            shot.catch_up(scene, true);
        }
        shot
    }

    /// The shot now, or as it ended.
    #[must_use]
    pub fn state(&self) -> ShotState {
        self.present.state()
    }

    /// Whether it has finished or left the bounds.
    #[must_use]
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// As [`Pool::predict`](crate::Pool::predict). It can look back only as far as the latest step's start.
    ///
    /// # Errors
    /// If `seconds` is out of range.
    pub fn predict(&self, seconds: impl Seconds, scene: &Scene) -> Result<ShotState, Error> {
        let time = scene.now + ticks("the time to look ahead", seconds, -MAX_SECONDS)?;
        if time < scene.now {
            let begun = self.trail.iter().rfind(|stretch| stretch.clock <= time);
            let mut then = *begun.unwrap_or(&self.trail[0]);
            let own = if self.paused { 0.0 } else { (time - then.clock) * self.rate };
            then.flight.fly_until(then.flight.time + own, None);
            return Ok(then.state());
        }
        let (mut shot, mut later) = (self.clone(), scene.settled());
        later.now = time;
        shot.catch_up(&later, false);
        Ok(shot.state())
    }

    /// Catches up with the scene's clock, and returns what happened.
    ///
    /// The shots that it splits into are added to `offspring`: step those too, as for [`Shot::fired`]. A split of
    /// several bursts goes on after the shot has ended, for as long as this is called.
    pub fn step(&mut self, scene: &Scene, offspring: &mut Vec<Self>) -> Vec<ShotEvent> {
        let dt = scene.now - self.present.clock;
        if dt > 0.0 && !self.has_ended {
            if !self.paused {
                self.present.flight.home(dt * self.rate, scene);
            }
            self.trail = vec![self.present];
        }
        self.catch_up(scene, true);
        for Split { emitter, launch, speed, tag } in &mut self.splits {
            let fire = |placing| Self::placed(launch, &placing, (*speed, *tag), scene);
            offspring.extend(emitter.step(scene).into_iter().map(fire));
        }
        let event = |(kind, state, time)| ShotEvent { kind, state, left_over: scene.since(time) };
        self.events.drain(..).map(event).collect()
    }

    /// A homing leg that is under way meets the bounds only once a step has steered it.
    fn catch_up(&mut self, scene: &Scene, mut is_steered: bool) {
        while !self.has_ended && !self.paused && self.rate > 0.0 {
            let Stretch { clock, mut flight, .. } = self.present;
            let start = flight.time;
            let end = start + (scene.now - clock) * self.rate;
            if end >= 0.0 && std::mem::take(&mut flight.leg.report_start) {
                self.present.flight.time = 0.0;
                self.events.push((EventKind::Started, self.state(), clock - start / self.rate));
            }
            let bounds = scene.bounds.filter(|_| is_steered || !flight.homes);
            let has_left = flight.fly_until(end.min(flight.life), bounds);
            self.present.clock += (flight.time - start) / self.rate;
            self.present.flight = flight;
            if flight.time >= flight.life {
                self.next_leg(scene);
            } else if has_left {
                self.end(EventKind::LeftBounds);
            } else {
                break;
            }
            is_steered = true;
        }
        self.present.clock = scene.now;
    }

    fn next_leg(&mut self, scene: &Scene) {
        let Stretch { clock, flight, flown, tag } = self.present;
        let (at, (heading, speed)) = (flight.position(), flight.course());
        while let Some(order) = self.orders.as_ref().and_then(|orders| orders.get(self.next_order))
        {
            self.next_order += 1;
            match order {
                Order::Split(salvo) => {
                    let emitter = Emitter::begin(salvo.firing, [at, heading], clock);
                    self.splits.push(Split { emitter, launch: salvo.motion.clone(), speed, tag });
                }
                &Order::Fly(leg) => {
                    let heading = scene.aim(leg.heading, at, clock).unwrap_or(heading);
                    let speed = leg.speed.map_or(speed, f64::from);
                    self.present = Stretch {
                        clock,
                        flight: Flight::new(leg, [at, heading], speed, scene, clock),
                        flown: flown + flight.life,
                        tag: if leg.tag == 0 { tag } else { leg.tag },
                    };
                    return self.trail.push(self.present);
                }
            }
        }
        self.end(EventKind::Finished);
    }

    fn end(&mut self, kind: EventKind) {
        self.events.push((kind, self.state(), self.present.clock));
        self.has_ended = true;
    }

    /// As [`Pool::set_rate`](crate::Pool::set_rate).
    ///
    /// # Errors
    /// If `rate` is out of range.
    pub fn set_rate(&mut self, rate: f32) -> Result<(), Error> {
        self.rate = in_range("the rate", rate, 0.0, MAX_FACTOR)?.into();
        Ok(())
    }

    /// As [`Shots::set_velocity`](crate::Shots::set_velocity), but unchecked.
    pub fn set_velocity(&mut self, velocity: impl IntoValue<Value: Spatial>) {
        self.redirect(widened(velocity));
    }

    /// As [`Shots::bounce`](crate::Shots::bounce), but unchecked.
    pub fn bounce(&mut self, normal: impl IntoValue<Value: Spatial>, restitution: f32) {
        let (normal, velocity) = (widened(normal), self.state().velocity);
        if velocity.dot(normal) < 0.0 {
            let inwards = velocity.project_onto(normal);
            self.redirect(velocity.reject_from(normal) - inwards * f64::from(restitution));
        }
    }

    /// As [`Shots::reflect`](crate::Shots::reflect), but unchecked.
    pub fn reflect(&mut self, normal: impl IntoValue<Value: Spatial>) {
        self.redirect(self.state().velocity.reflect(widened(normal).normalize()));
    }

    fn redirect(&mut self, velocity: DVec3) {
        self.present.flight.set_velocity(velocity);
        self.trail.push(self.present);
    }
}
