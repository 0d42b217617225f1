//! A follower in seconds and laps, with no ticks.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{Event, Path, Phase, Pose, ease};
use crate::error::in_range;
use crate::limits::MAX_SECONDS;
use crate::value::in_space;
use crate::{Ease, Error, EventKind, Motion, Repeat, Seconds, Spatial};

/// One follower. Its methods mirror those of [`Followers`](crate::Followers). It reports every
/// kind of event, asked for or not, with one for each lap and each pass of a mark. Its path must
/// have a length.
#[derive(Clone, Debug)]
pub struct Follower {
    path: Arc<Path>,
    /// The fraction of a lap at which each mark is reached.
    marks: Vec<f64>,
    ease: Ease,
    /// Its number of laps, or infinity.
    total: f64,
    turns_back: bool,
    /// Whether its first lap goes from the end of the path to the start.
    backwards: bool,
    holds: bool,
    offset: f64,
    placement: (DVec3, DQuat, f64),
    flat: bool,
    /// Laps since the start of the path, whole and part.
    laps: f64,
    /// The delay that is left, as the distance that would be covered in it. It is negative for
    /// a head start that no step has taken yet.
    wait: f64,
    base_speed: f64,
    /// Without its slows.
    speed: f64,
    /// Each one's factor, and the seconds that it has left.
    slows: Vec<(f64, f64)>,
    forward: bool,
    started: bool,
    /// At the end that it is facing, and that has been reported.
    done: bool,
}

/// Laps that one step may cross, since each is an event.
const MOST_LAPS: f64 = 1e5;

impl Follower {
    /// A follower that has just been spawned. `path` stands in for the one in `follower`.
    ///
    /// # Errors
    /// If a pool would refuse `follower`, or the follower would not move.
    pub fn new<V: Spatial>(follower: &crate::Follower<V>, path: Arc<Path>) -> Result<Self, Error> {
        follower.check()?;
        let speed = follower.speed.map_or(path.length() / follower.schedule.duration, f64::from);
        in_range("the speed", speed, f64::MIN_POSITIVE, f64::MAX)?;
        let placement =
            follower.placement.map_or((DVec3::ZERO, DQuat::IDENTITY, 1.0), |placement| {
                (
                    in_space(placement.translation).as_dvec3(),
                    placement.rotation.as_dquat().normalize(),
                    placement.scale.into(),
                )
            });
        let mut model = Self {
            path: Arc::clone(&path),
            marks: Vec::new(),
            ease: follower.ease.clone(),
            total: follower.schedule.laps.map_or(f64::INFINITY, f64::from),
            turns_back: follower.schedule.repeat == Repeat::PingPong,
            backwards: follower.backwards,
            holds: follower.schedule.holds,
            offset: follower.offset.unwrap_or(0.0).into(),
            placement,
            flat: size_of::<V>() == size_of::<[f32; 2]>(),
            laps: 0.0,
            wait: 0.0,
            base_speed: speed,
            speed: speed * f64::from(follower.rate),
            slows: Vec::new(),
            forward: true,
            started: false,
            done: false,
        };
        let start = follower.start.map(|start| model.wrapped(start.into()));
        let is_at_seam = start == Some(0.0) && path.is_closed();
        let start = start.filter(|_| !is_at_seam).unwrap_or(model.own(0.0)) * path.length();
        model.set_path(&follower.path, path, start)?;
        model.wait = follower.schedule.delay * speed;
        Ok(model)
    }

    /// Laps since the start of the path, whole and part, in time and before any ease.
    #[must_use]
    pub fn laps(&self) -> f64 {
        let laps = self.laps - self.wait.min(0.0) / self.path.length();
        laps.min(self.total)
    }

    /// Whether its delay is over.
    #[must_use]
    pub fn has_started(&self) -> bool {
        self.wait <= 0.0
    }

    /// The distance along the path after `laps`, before that is clamped or wrapped.
    #[must_use]
    pub fn distance_at(&self, laps: f64) -> f64 {
        let (_, fraction, returning) = self.split(laps);
        let way = ease(&self.ease, if returning { 1.0 - fraction } else { fraction });
        self.path.length() * self.own(way)
    }

    /// The pose after `laps`, with its offset and placement, facing the way that it is going.
    #[must_use]
    pub fn pose_at(&self, laps: f64) -> Pose {
        let Pose { position, direction, up } = self.path.pose(self.distance_at(laps));
        let (translation, rotation, scale) = self.placement;
        let position = position + up.cross(direction) * self.offset;
        let heading = self.heading(laps);
        let up = if self.flat { up } else { rotation * up };
        Pose {
            position: translation + rotation * position * scale,
            direction: rotation * direction * heading,
            up,
        }
    }

    /// Advances by `dt` seconds and returns what it crossed, in the order of time.
    ///
    /// # Errors
    /// If `dt` is out of range, or would take it round more than 100,000 laps.
    pub fn step(&mut self, dt: impl Seconds) -> Result<Vec<Event>, Error> {
        let (mut left, mut events) =
            (in_range("the step", dt.to_seconds(), 0.0, MAX_SECONDS)?, Vec::new());
        let has_slows = !self.slows.is_empty();
        loop {
            let part = self.slows.iter().map(|slow| slow.1).fold(left, f64::min);
            left -= part;
            // With slows, what a negative delay skipped counts as at the first moment that it moves.
            let most = if has_slows { part } else { f64::INFINITY };
            let crossed = self.travel(part, self.speed())?.into_iter();
            events.extend(
                crossed.map(|event| Event { left_over: event.left_over.min(most) + left, ..event }),
            );
            self.slows.iter_mut().for_each(|slow| slow.1 -= part);
            self.slows.retain(|slow| slow.1 > 1e-9);
            if left <= 1e-9 {
                return Ok(events);
            }
        }
    }

    /// Its speed, with its slows.
    #[must_use]
    pub fn speed(&self) -> f64 {
        self.slows.iter().fold(self.speed, |speed, slow| speed * slow.0)
    }

    /// Adds a slow. Its numbers must be ones that a pool would accept.
    pub fn slow(&mut self, factor: f32, duration: impl Seconds) {
        if duration.to_seconds() > 0.0 {
            self.slows.push((factor.into(), duration.to_seconds()));
        }
    }

    /// Changes the base speed, which must be above 0.
    pub fn set_base_speed(&mut self, speed: f32) {
        let factor = f64::from(speed) / self.base_speed;
        (self.base_speed, self.speed) = (speed.into(), self.speed * factor);
        self.wait *= if self.wait > 0.0 { factor } else { 1.0 };
    }

    fn travel(&mut self, dt: f64, speed: f64) -> Result<Vec<Event>, Error> {
        let (length, reach, mut events) = (self.path.length(), dt * speed.abs(), Vec::new());
        in_range(
            "the number of laps in a step",
            (reach - self.wait.min(0.0)) / length,
            0.0,
            MOST_LAPS,
        )?;
        if speed == 0.0 || self.done {
            return Ok(events);
        }
        let last = if self.holds { EventKind::Arrived } else { EventKind::Finished };
        if !self.forward && self.wait > 0.0 {
            self.done = true;
            return Ok(vec![Event { kind: last, phase: self.phase(self.laps), left_over: dt }]);
        }
        let (from, sign) = (self.laps, speed.signum());
        let (moved, pace) = ((reach - self.wait) / length, speed.abs() / length);
        self.wait = (self.wait - reach).max(0.0);
        if moved < 0.0 {
            return Ok(events);
        }
        let unbounded = from + sign * moved;
        self.laps = if self.is_endless() { unbounded } else { unbounded.clamp(0.0, self.total) };

        let mut cross = |kind, at: f64| {
            events.push(Event {
                kind,
                phase: self.phase(at),
                left_over: (unbounded - at).abs() / pace,
            })
        };
        if !self.started {
            cross(EventKind::Started, from);
        }
        let is_crossed = |at: f64| (at - from) * sign > 0.0 && (self.laps - at) * sign >= 0.0;
        for lap in (from.min(self.laps).floor() as i64..=from.max(self.laps).floor() as i64)
            .map(|lap| lap as f64)
        {
            for (mark, &time) in (0..).zip(&self.marks) {
                let at = lap + if self.turns_back && lap % 2.0 != 0.0 { 1.0 - time } else { time };
                if is_crossed(at) {
                    cross(EventKind::Passed { mark, times: 1 }, at);
                }
            }
            let is_inner = self.is_endless() || 0.0 < lap && lap < self.total;
            if is_inner && (from < lap) != (self.laps < lap) {
                cross(EventKind::Looped { times: 1 }, lap);
            }
        }
        let done = self.is_at_goal();
        if done {
            cross(last, self.laps);
        }
        (self.started, self.done) = (true, done);
        events.sort_by(|a, b| b.left_over.total_cmp(&a.left_over));
        Ok(events)
    }

    /// Changes the speed. One that is not finite counts as 0.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = if speed.is_finite() { speed.into() } else { 0.0 };
        if self.speed != 0.0 && self.forward != (speed > 0.0) {
            (self.laps, self.wait) = (self.laps(), self.wait.max(0.0));
            (self.forward, self.done) = (speed > 0.0, false);
        }
    }

    /// Puts it at `distance`, wrapped or clamped. One that is not finite counts as 0.
    pub fn set_distance(&mut self, distance: f64) {
        let way = self.wrapped(distance);
        if self.ease == Ease::LINEAR || way != self.way().clamp(0.0, 1.0) {
            self.place(0.0, way);
        }
    }

    /// Pushes it against its direction of travel. A distance that is not finite counts as 0.
    pub fn knock_back(&mut self, distance: f64) {
        self.knock_towards_start(self.heading(self.laps()) * distance);
    }

    /// Pushes it towards the start of its path. A distance that is not finite counts as 0.
    pub fn knock_towards_start(&mut self, distance: f64) {
        let (here, closed) = (self.way(), self.path.is_closed());
        let push = if distance.is_finite() { distance / self.path.length() } else { 0.0 };
        let way = self.own(if closed { here } else { here.clamp(0.0, 1.0) } - push);
        let lap = self.split(self.laps()).0;
        let laps = if self.is_endless() {
            way.floor()
        } else {
            way.floor().clamp(-lap, self.total - 1.0 - lap)
        };
        if closed && !self.turns_back && laps != 0.0 && (0.0..=1.0).contains(&here) {
            let way = self.own(way - laps).clamp(0.0, 1.0);
            self.place(if self.has_started() { laps } else { 0.0 }, way);
        } else {
            self.set_distance(self.own(way).clamp(0.0, 1.0) * self.path.length());
        }
    }

    /// Moves it to `distance` along `path`, which stands in for `baked` and takes its marks.
    ///
    /// # Errors
    /// If the path has no length.
    pub fn set_path<V: Spatial>(
        &mut self,
        baked: &crate::Path<V>,
        path: Arc<Path>,
        distance: f64,
    ) -> Result<(), Error> {
        in_range("the path's length", path.length(), f64::MIN_POSITIVE, f64::MAX)?;
        self.marks = vec![0.0; baked.route.marks.len()];
        for mark in &baked.route.marks {
            self.marks[mark.index as usize] =
                self.time_of(f64::from(mark.distance) / path.length());
        }
        (self.laps, self.wait, self.path) = (self.laps(), self.wait.max(0.0), path);
        self.place(0.0, self.wrapped(distance));
        Ok(())
    }

    /// From a fraction of the path to one of its first lap's way, or back.
    fn own(&self, way: f64) -> f64 {
        if self.backwards { 1.0 - way } else { way }
    }

    /// 1 if it is going towards the end of the path after `laps`, and otherwise -1.
    fn heading(&self, laps: f64) -> f64 {
        if (self.forward == self.split(laps).2) == self.backwards { 1.0 } else { -1.0 }
    }

    fn way(&self) -> f64 {
        self.distance_at(self.laps()) / self.path.length()
    }

    fn wrapped(&self, distance: f64) -> f64 {
        let way = if distance.is_finite() { distance / self.path.length() } else { 0.0 };
        if self.path.is_closed() && !(0.0..=1.0).contains(&way) {
            way.rem_euclid(1.0)
        } else {
            way.clamp(0.0, 1.0)
        }
    }

    fn place(&mut self, laps_on: f64, way: f64) {
        let (lap, _, returning) = self.split(self.laps());
        let time = if returning { 1.0 - self.time_of(way) } else { self.time_of(way) };
        // The end of a lap is the start of the next, so it stops just short of any but the last.
        let time = if lap + laps_on + 1.0 < self.total { time.min(1.0 - 1e-9) } else { time };
        (self.laps, self.wait) = (lap + laps_on + time, self.wait.max(0.0));
        self.done &= if self.wait > 0.0 { !self.forward } else { self.is_at_goal() };
    }

    fn is_endless(&self) -> bool {
        self.total.is_infinite()
    }

    fn is_at_goal(&self) -> bool {
        !self.is_endless() && self.laps == if self.forward { self.total } else { 0.0 }
    }

    fn phase(&self, laps: f64) -> Phase {
        let (lap, fraction, _) = self.split(laps);
        Phase { lap: lap as i64, fraction }
    }

    /// The lap, the fraction of it, and whether it is a lap back.
    fn split(&self, laps: f64) -> (f64, f64, bool) {
        let lap = if self.is_endless() {
            laps.floor()
        } else {
            laps.floor().clamp(0.0, self.total - 1.0)
        };
        (lap, (laps - lap).clamp(0.0, 1.0), self.turns_back && lap % 2.0 != 0.0)
    }

    /// When in a lap the ease first gets to `way`.
    fn time_of(&self, way: f64) -> f64 {
        let reached = |t: &f64| ease(&self.ease, *t) >= self.own(way);
        let Some(mut high) = (0..=256).map(|probe| f64::from(probe) / 256.0).find(reached) else {
            return 1.0;
        };
        let mut low = (high - 1.0 / 256.0).max(0.0);
        for _ in 0..44 {
            let middle = f64::midpoint(low, high);
            if reached(&middle) { high = middle } else { low = middle }
        }
        high
    }
}
