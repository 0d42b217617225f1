//! A follower in seconds and laps, with no ticks.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{Path, Pose, ease};
use crate::Motion;
use crate::error::in_range;
use crate::limits::MAX_SECONDS;
use crate::value::in_space;
use crate::{AtEnd, Ease, Error, EventKind, Follow, Spatial};

/// Something that a follower crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// What it was. Each lap and each pass of a mark is a crossing of its own.
    pub kind: EventKind,
    /// Seconds since then.
    pub left_over: f64,
}

/// One follower. Its methods mirror those of [`Followers`](crate::Followers). It reports every
/// kind of event, asked for or not, and its path must have a length.
#[derive(Clone, Debug)]
pub struct Follower {
    path: Arc<Path>,
    marks: Vec<f64>,
    ease: Ease,
    at_end: AtEnd,
    offset: f64,
    placement: (DVec3, DQuat, f64),
    flat: bool,
    /// Laps since the start of the path, whole and part.
    laps: f64,
    /// The delay that is left, as the distance that would be covered in it. It is negative for
    /// a head start that no step has taken yet.
    wait: f64,
    speed: f64,
    forward: bool,
    started: bool,
    /// At the end that it is facing, and that has been reported.
    done: bool,
}

/// Laps that one step may cross, since each is a crossing.
const MOST_LAPS: f64 = 1e5;

impl Follower {
    /// A follower that has just been spawned. `path` stands in for the one in `follow`.
    ///
    /// # Errors
    /// If a pool would refuse `follow`, or the follower would not move.
    pub fn new<V: Spatial>(follow: &Follow<V>, path: Arc<Path>) -> Result<Self, Error> {
        follow.check()?;
        let speed = follow.speed.map_or(path.length() / follow.schedule.duration, f64::from);
        in_range("the speed", speed, f64::MIN_POSITIVE, f64::MAX)?;
        let placement = follow.placement.map_or((DVec3::ZERO, DQuat::IDENTITY, 1.0), |placement| {
            (
                in_space(placement.translation).as_dvec3(),
                placement.rotation.as_dquat().normalize(),
                placement.scale.into(),
            )
        });
        let mut follower = Self {
            path: Arc::clone(&path),
            marks: Vec::new(),
            ease: follow.ease.clone(),
            at_end: follow.at_end,
            offset: follow.offset.unwrap_or(0.0).into(),
            placement,
            flat: size_of::<V>() == size_of::<[f32; 2]>(),
            laps: 0.0,
            wait: 0.0,
            speed,
            forward: true,
            started: false,
            done: false,
        };
        follower.set_path(&follow.path, path, follow.start.into())?;
        follower.wait = follow.schedule.delay * speed;
        Ok(follower)
    }

    /// Laps since the start of the path, whole and part, in time and before any ease.
    #[must_use]
    pub fn laps(&self) -> f64 {
        let laps = self.laps - self.wait.min(0.0) / self.path.length();
        if self.is_endless() { laps } else { laps.min(1.0) }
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
        self.path.length() * ease(&self.ease, if returning { 1.0 - fraction } else { fraction })
    }

    /// The pose after `laps`, with its offset and placement, facing the way that it is going.
    #[must_use]
    pub fn pose_at(&self, laps: f64) -> Pose {
        let Pose { position, direction, up } = self.path.pose(self.distance_at(laps));
        let (translation, rotation, scale) = self.placement;
        let position = position + up.cross(direction) * self.offset;
        let heading = if self.forward == self.split(laps).2 { -1.0 } else { 1.0 };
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
    pub fn step(&mut self, dt: f64) -> Result<Vec<Crossing>, Error> {
        let (length, mut crossings) = (self.path.length(), Vec::new());
        let reach = in_range("the step", dt, 0.0, MAX_SECONDS)? * self.speed.abs();
        in_range(
            "the number of laps in a step",
            (reach - self.wait.min(0.0)) / length,
            0.0,
            MOST_LAPS,
        )?;
        if self.speed == 0.0 || self.done {
            return Ok(crossings);
        }
        let last =
            if self.at_end == AtEnd::Hold { EventKind::Arrived } else { EventKind::Finished };
        if !self.forward && self.wait > 0.0 {
            self.done = true;
            return Ok(vec![Crossing { kind: last, left_over: dt }]);
        }
        let (from, sign) = (self.laps, self.speed.signum());
        let (moved, pace) = ((reach - self.wait) / length, self.speed.abs() / length);
        self.wait = (self.wait - reach).max(0.0);
        if moved < 0.0 {
            return Ok(crossings);
        }
        let unbounded = from + sign * moved;
        self.laps = if self.is_endless() { unbounded } else { unbounded.clamp(0.0, 1.0) };

        let mut cross = |kind, at: f64| {
            crossings.push(Crossing { kind, left_over: (unbounded - at).abs() / pace })
        };
        if !std::mem::replace(&mut self.started, true) {
            cross(EventKind::Started, from);
        }
        let is_crossed = |at: f64| (at - from) * sign > 0.0 && (self.laps - at) * sign >= 0.0;
        let times: Vec<f64> = self.marks.iter().map(|&mark| self.time_of(mark / length)).collect();
        for lap in (from.min(self.laps).floor() as i64..=from.max(self.laps).floor() as i64)
            .map(|lap| lap as f64)
        {
            for (mark, &time) in (0..).zip(&times) {
                let at = lap + if self.split(lap).2 { 1.0 - time } else { time };
                if is_crossed(at) {
                    cross(EventKind::Passed { mark, times: 1 }, at);
                }
            }
            if self.is_endless() && (from < lap) != (self.laps < lap) {
                cross(EventKind::Looped { laps: 1 }, lap);
            }
        }
        if !self.is_endless() && self.laps == f64::from(self.forward) {
            self.done = true;
            cross(last, self.laps);
        }
        crossings.sort_by(|a, b| b.left_over.total_cmp(&a.left_over));
        Ok(crossings)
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
        let heading = if self.forward == self.split(self.laps()).2 { -1.0 } else { 1.0 };
        let (here, closed) = (self.way(), self.path.is_closed());
        let push = if distance.is_finite() { heading * distance / self.path.length() } else { 0.0 };
        let way = if closed { here } else { here.clamp(0.0, 1.0) } - push;
        if closed && self.at_end == AtEnd::Loop && (0.0..=1.0).contains(&here) {
            self.place(if self.has_started() { way.floor() } else { 0.0 }, way.rem_euclid(1.0));
        } else {
            self.set_distance(way.clamp(0.0, 1.0) * self.path.length());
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
        baked
            .route
            .marks
            .iter()
            .for_each(|mark| self.marks[mark.index as usize] = mark.distance.into());
        (self.laps, self.wait, self.path) = (self.laps(), self.wait.max(0.0), path);
        self.place(0.0, self.wrapped(distance));
        Ok(())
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
        // The end of a lap is the start of the next, so an endless follower stops just short of it.
        let time = if self.is_endless() { time.min(1.0 - 1e-9) } else { time };
        (self.laps, self.wait) = (lap + laps_on + time, self.wait.max(0.0));
        self.done &= self.laps == f64::from(self.forward) && self.wait == 0.0;
    }

    fn is_endless(&self) -> bool {
        matches!(self.at_end, AtEnd::Loop | AtEnd::TurnBack)
    }

    /// The lap, the fraction of it, and whether it is a lap back.
    fn split(&self, laps: f64) -> (f64, f64, bool) {
        let lap = if self.is_endless() { laps.floor() } else { 0.0 };
        (lap, (laps - lap).clamp(0.0, 1.0), self.at_end == AtEnd::TurnBack && lap % 2.0 != 0.0)
    }

    /// When in a lap the ease first gets to `way`.
    fn time_of(&self, way: f64) -> f64 {
        let reached = |t: &f64| ease(&self.ease, *t) >= way;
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
