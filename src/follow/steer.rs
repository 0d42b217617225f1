//! Reading and changing where a follower is on its path.

use glam::{Quat, Vec3, Vec4};

use super::{Follow, Followers};
use crate::ease::EaseKind;
use crate::kernel::{self, Extra, Filter, Output, Quantity, Region, Source};
use crate::time::{Gait, Phase, Timeline};
use crate::value::check_coordinates;
use crate::{Buffer, Error, Handle, IntoValue, Path, Sample, Spatial};

/// A follower at one moment.
struct Spot<'a> {
    source: Source<'a>,
    row: usize,
    timeline: Timeline,
    phase: Phase,
    length: f64,
    closed: bool,
}

impl Spot<'_> {
    fn is_returning(&self) -> bool {
        self.timeline.repeat.returns_on(self.phase.lap)
    }

    /// The fraction of the path, which an ease may take outside `0..=1`.
    fn way(&self, now: f64) -> f64 {
        let pace = &self.timeline.pace;
        if self.source.rows.key.ease != EaseKind::Linear || pace.duration == 0.0 {
            return kernel::sample_row(self.source, self.row, self.phase, Quantity::Way)[0].into();
        }
        // Finer than the kernel's, so that many small knocks add up.
        let done = ((pace.position(now).max(pace.start) - self.phase.lap * pace.period)
            / pace.duration)
            .clamp(0.0, 1.0);
        if self.is_returning() { 1.0 - done } else { done }
    }

    /// The laps, whole and part, that have gone when it is at `way` in the lap `lap`.
    fn laps_at(&self, lap: f64, way: f64) -> f64 {
        let fraction = self.source.ease(self.row).time_of(way);
        lap + if self.is_returning() { 1.0 - fraction } else { fraction }
    }
}

impl<V: Spatial> Followers<V> {
    fn spot(&self, handle: Handle) -> Option<Spot<'_>> {
        let (source, row, timeline) = self.row(handle)?;
        let phase = timeline.pace.phase(timeline.pace.elapsed(self.now()));
        let route = source.route(row)?;
        Some(Spot {
            source,
            row,
            timeline,
            phase,
            length: route.length.into(),
            closed: route.closed,
        })
    }

    /// How far the follower is from the start of its path, along it.
    #[must_use]
    pub fn distance(&self, handle: Handle) -> Option<f32> {
        let spot = self.spot(handle)?;
        let way = spot.way(self.now());
        let way = if spot.closed && !(0.0..=1.0).contains(&way) {
            way.rem_euclid(1.0)
        } else {
            way.clamp(0.0, 1.0)
        };
        Some((way * spot.length) as f32)
    }

    /// How far the follower is from the end of its path, or from the start if it has
    /// [turned back](crate::AtEnd::TurnBack). A negative speed does not change which.
    #[must_use]
    pub fn remaining(&self, handle: Handle) -> Option<f32> {
        let spot = self.spot(handle)?;
        let way = spot.way(self.now()).clamp(0.0, 1.0);
        Some((if spot.is_returning() { way } else { 1.0 - way } * spot.length) as f32)
    }

    /// Puts the follower at `distance` along its path, which clamps or wraps it. It keeps its
    /// speed, its direction and any delay still to be served, and passes no marks on the way.
    ///
    /// With an ease, it jumps to the time at which the ease first gets that far.
    ///
    /// # Errors
    /// If `distance` is out of range.
    pub fn set_distance(&mut self, handle: Handle, distance: f32) -> Result<bool, Error> {
        check_coordinates("the distance", &[distance])?;
        let laps = |spot: Spot<'_>| {
            Some(spot.laps_at(spot.phase.lap, spot.source.route(spot.row)?.way(distance.into())))
        };
        Ok(self
            .spot(handle)
            .and_then(laps)
            .is_some_and(|laps| self.steer(handle, |timeline, now| timeline.place(now, laps))))
    }

    /// Pushes the follower back against its direction of travel, or on if `distance` is negative,
    /// as [`Followers::set_distance`] would. It stops at an end of its path, unless it is looping
    /// round a closed one.
    ///
    /// # Errors
    /// If `distance` is out of range.
    pub fn knock_back(&mut self, handle: Handle, distance: f32) -> Result<bool, Error> {
        check_coordinates("the distance", &[distance])?;
        let Some(spot) = self.spot(handle) else { return Ok(false) };
        let Timeline { pace, repeat, .. } = spot.timeline;
        let push = if spot.length > 0.0 { f64::from(distance) / spot.length } else { 0.0 };
        let way = spot.way(self.now())
            + if pace.faces_forward() == spot.is_returning() { push } else { -push };
        let circles = spot.closed && pace.is_endless() && !repeat.turns_back();
        let laps = spot.laps_at(
            spot.phase.lap,
            if circles { way.rem_euclid(1.0) } else { way.clamp(0.0, 1.0) },
        );
        Ok(self.steer(handle, |timeline, now| timeline.place(now, laps)))
    }

    /// Moves the follower to `distance` along another path, as [`Followers::set_distance`] does.
    /// It keeps its handle, its speed and everything else. [`Path::closest`] finds a distance
    /// near where it is.
    ///
    /// # Errors
    /// If `distance` is out of range.
    pub fn set_path(
        &mut self,
        handle: Handle,
        path: &Path<V>,
        distance: f32,
    ) -> Result<bool, Error> {
        check_coordinates("the distance", &[distance])?;
        let Some(spot) = self.spot(handle) else { return Ok(false) };
        let (route, old) = (&path.route, spot.source.rows.gait(spot.row));
        let (new, laps) = (
            Gait { length: route.length, ..old },
            spot.laps_at(spot.phase.lap, route.way(distance.into())),
        );
        self.steer(handle, |timeline, now| timeline.change_gait(now, old, new, laps));
        self.set_extra(handle, Extra::Gait, Some(&new.columns()));
        self.set_extra(handle, Extra::Closed, route.closed.then_some(&[]));
        self.set_route(handle, route);
        Ok(true)
    }

    /// Changes the follower's [sideways offset](Follow::offset).
    ///
    /// # Errors
    /// If `left` is out of range.
    pub fn set_offset(&mut self, handle: Handle, left: f32) -> Result<bool, Error> {
        check_coordinates("the offset", &[left])?;
        Ok(self.set_extra(handle, Extra::Offset, Some(&[left])))
    }

    /// Of the followers that have started, the one with the least [remaining](Followers::remaining).
    /// A tie goes to the first in row order.
    #[must_use]
    pub fn nearest_end(&self) -> Option<Handle> {
        self.leader(Region::Everywhere)
    }

    /// As [`Followers::nearest_end`], among those within `radius` of `centre`.
    ///
    /// # Errors
    /// If `centre` or `radius` is out of range.
    pub fn nearest_end_within(
        &self,
        centre: impl IntoValue<Value = V>,
        radius: f32,
    ) -> Result<Option<Handle>, Error> {
        Ok(self.leader(Region::sphere(centre, radius)?))
    }

    fn leader(&self, region: Region) -> Option<Handle> {
        let mut leader = None;
        self.search(Filter { region, remaining: Some(f32::INFINITY) }, |handle| {
            leader = Some(handle)
        });
        leader
    }
}

impl Followers<Vec3> {
    /// The follower's orientation now. See [`Sample::rotations`].
    #[must_use]
    pub fn rotation(&self, handle: Handle) -> Option<Quat> {
        self.read::<Vec4>(handle, Quantity::Output(Output::Rotations)).map(Quat::from_vec4)
    }
}

impl<'a> Sample<'a, Follow<Vec3>> {
    /// Asks for each follower's orientation: its path's [frame](Path::rotation), placed, and
    /// turned about its up when it is heading back.
    pub fn rotations(self, buffer: impl Into<Buffer<'a, Quat>>) -> Self {
        self.with(Output::Rotations, buffer.into())
    }
}
