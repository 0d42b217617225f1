//! Reading and changing where a follower is on its path.

use bytemuck::Pod;

use glam::{Quat, Vec3, Vec4};

use super::Followers;
use crate::bound::Bound;
use crate::ease::EaseKind;
use crate::geometry::Route;
use crate::kernel::{self, Detail, Filter, Output, Quantity, Region, Source, Stage};
use crate::time::{AgeScale, PathUnits, Phase, Playhead};
use crate::value::check_coordinates;
use crate::{Error, Handle, IntoValue, Path, Spatial};

/// A follower at one moment.
struct Standing<'a> {
    source: Source<'a>,
    row: usize,
    playhead: Playhead,
    phase: Phase,
    route: &'a Route,
}

impl Standing<'_> {
    fn is_returning(&self) -> bool {
        self.playhead.repeat.returns_on(self.phase.lap)
    }

    /// Whether it was spawned to go from the end of its path to the start.
    fn is_backwards(&self) -> bool {
        self.source.rows.key.has(Stage::Backwards)
    }

    /// Whether its present lap ends at the start of the path.
    fn ends_at_start(&self) -> bool {
        self.is_returning() != self.is_backwards()
    }

    /// The fraction of its lap's time, finer than the kernel's, so that many small changes add up.
    fn done(&self, now: f64) -> f64 {
        let timetable = &self.playhead.timetable;
        let position = timetable.exact_elapsed(now).at_least(timetable.start);
        ((position - self.phase.lap * timetable.period) / timetable.duration).clamp(0.0, 1.0)
    }

    /// The fraction of the path, which an ease may take outside `0..=1`.
    fn way(&self, now: f64) -> f64 {
        if self.source.rows.key.ease != EaseKind::Linear {
            return kernel::sample_row(self.source, self.row, self.phase, Quantity::Way)[0].into();
        }
        if self.ends_at_start() { 1.0 - self.done(now) } else { self.done(now) }
    }

    /// The fraction of this lap at which it is at `way`.
    fn fraction_at(&self, way: f64) -> f64 {
        let own_way = if self.is_backwards() { 1.0 - way } else { way };
        let fraction = self.source.ease(self.row).time_of(own_way);
        if self.is_returning() { 1.0 - fraction } else { fraction }
    }

    /// The lap and fraction that put it at `way`, some `laps` on. It is `None` if it is there
    /// already: an ease may be at one place more than once, and it should then keep its time.
    fn move_to(&self, now: f64, laps: f64, way: f64) -> Option<(f64, f64)> {
        let here = self.way(now).clamp(0.0, 1.0);
        (laps != 0.0 || way as f32 != here as f32 || self.source.rows.key.ease == EaseKind::Linear)
            .then(|| (self.phase.lap + laps, self.fraction_at(way)))
    }
}

impl<V: Spatial, P: Pod> Followers<V, P> {
    fn standing(&self, handle: Handle) -> Option<Standing<'_>> {
        let (source, row, playhead) = self.row(handle)?;
        let phase = playhead.timetable.phase(playhead.timetable.elapsed(self.now()));
        let route = source.route(row)?;
        Some(Standing { source, row, playhead, phase, route })
    }

    /// Lets `change` move a follower's playhead, given its units, and return new ones. It keeps its age.
    pub(super) fn retime(
        &mut self,
        handle: Handle,
        mut change: impl FnMut(&mut Playhead, f64, PathUnits) -> PathUnits,
    ) -> bool {
        let moved = self.edit(handle, |playhead, now, rows, row| {
            let [second, head_start] = rows.section(row, Detail::Age);
            let age = AgeScale { second, head_start }.age(&playhead.timetable, now);
            let units = change(playhead, now, rows.units(row));
            let timetable = &playhead.timetable;
            let scale = AgeScale::new(units, timetable).giving(age, timetable, now);
            rows.set_section(row, Detail::Units, &units.columns());
            rows.set_section(row, Detail::Age, &scale.columns());
            Ok(())
        });
        moved == Ok(true)
    }

    /// Jumps to a lap and a fraction of it.
    fn put(&mut self, handle: Handle, to: (f64, f64)) -> bool {
        self.retime(handle, |playhead, now, units| {
            playhead.jump_to_lap(now, to);
            units
        })
    }

    /// How far the follower is from the start of its path, along it.
    #[must_use]
    pub fn distance(&self, handle: Handle) -> Option<f32> {
        let spot = self.standing(handle)?;
        Some((spot.route.confine(spot.way(self.now())) * f64::from(spot.route.length)) as f32)
    }

    /// How far the follower has to go to the end of its last lap, or if its laps are endless, of the
    /// present one. A negative speed does not change which end that is.
    #[must_use]
    pub fn remaining(&self, handle: Handle) -> Option<f32> {
        let spot = self.standing(handle)?;
        let way = spot.way(self.now()).clamp(0.0, 1.0);
        let laps = if spot.ends_at_start() { way } else { 1.0 - way }
            + spot.playhead.timetable.laps_after(spot.phase.lap);
        Some((laps * f64::from(spot.route.length)) as f32)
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
        let Some(spot) = self.standing(handle) else { return Ok(false) };
        let way = spot.route.way(distance.into());
        let to = spot.move_to(self.now(), 0.0, way);
        Ok(to.is_none_or(|to| self.put(handle, to)))
    }

    /// Pushes the follower back against its direction of travel, or on if `distance` is negative,
    /// as [`Followers::set_distance`] would. It stops at an end of its path, unless another lap
    /// goes on from there round a closed one.
    ///
    /// # Errors
    /// If `distance` is out of range.
    pub fn knock_back(&mut self, handle: Handle, distance: f32) -> Result<bool, Error> {
        let heads_back = self.progress(handle).is_some_and(|progress| progress.is_heading_back());
        self.knock_towards_start(handle, if heads_back { -distance } else { distance })
    }

    /// As [`Followers::knock_back`], but towards the start of the path, whichever way the follower is heading. A
    /// negative `distance` is towards the end.
    ///
    /// # Errors
    /// If `distance` is out of range.
    pub fn knock_towards_start(&mut self, handle: Handle, distance: f32) -> Result<bool, Error> {
        check_coordinates("the distance", &[distance])?;
        let Some(spot) = self.standing(handle) else { return Ok(false) };
        let Playhead { timetable, repeat, .. } = spot.playhead;
        let here = spot.way(self.now());
        let way = if spot.route.closed { here } else { here.clamp(0.0, 1.0) }
            - spot.route.share(distance.into());
        // An ease that has overshot the seam has not begun another lap.
        let circles = spot.route.closed && !repeat.turns_back() && (0.0..=1.0).contains(&here);
        // The laps are counted in its own direction.
        let own = |way: f64| if spot.is_backwards() { 1.0 - way } else { way };
        let (lap, way) = (spot.phase.lap, own(way));
        let (laps, way) = match way.floor() {
            _ if !circles => (0.0, way),
            whole if timetable.is_endless() => (whole.clamp(-1e9, 1e9), way - whole),
            whole => {
                let laps = whole.at_least(0.0 - lap).at_most(timetable.laps_after(lap));
                (laps, way - laps)
            }
        };
        let to = spot.move_to(self.now(), laps, own(way).clamp(0.0, 1.0));
        Ok(to.is_none_or(|to| self.put(handle, to)))
    }

    /// Moves the follower to `distance` along another path, as [`Followers::set_distance`] does.
    /// It keeps its handle, its speed and everything else. [`Path::closest`] finds a distance
    /// near where it is. On a path of no length it covers all its laps at once, when any delay is over.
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
        let Some(spot) = self.standing(handle) else { return Ok(false) };
        let route = &path.route;
        let to = (spot.phase.lap, spot.fraction_at(route.way(distance.into())));
        let no_way = PathUnits::is_point(route.length) && !spot.playhead.timetable.is_endless();
        self.set_section(handle, Detail::PointPath, no_way.then_some(&[]));
        self.retime(handle, |playhead, now, old| {
            let new = PathUnits { length: route.length, ..old };
            playhead.change_path(now, old, new, to);
            new
        });
        self.set_section(handle, Stage::Wrap, route.closed.then_some(&[]));
        self.set_route(handle, route);
        Ok(true)
    }

    /// Changes the follower's [sideways offset](crate::Follower::offset).
    ///
    /// # Errors
    /// If `left` is out of range.
    pub fn set_offset(&mut self, handle: Handle, left: f32) -> Result<bool, Error> {
        check_coordinates("the offset", &[left])?;
        Ok(self.set_section(handle, Stage::Sidestep, Some(&[left])))
    }

    /// Of the followers that have started, the one with the least [remaining](Followers::remaining).
    /// A tie goes to the first in row order. One that [holds](crate::Follower::hold) at its end still counts.
    #[must_use]
    pub fn nearest_end(&self) -> Option<Handle> {
        self.leader(Region::Everywhere)
    }

    /// As [`Followers::nearest_end`], among those within `radius` of `center`.
    ///
    /// # Errors
    /// If `center` or `radius` is out of range.
    pub fn nearest_end_within(
        &self,
        center: impl IntoValue<Value = V>,
        radius: f32,
    ) -> Result<Option<Handle>, Error> {
        Ok(self.leader(Region::sphere(center, radius)?))
    }

    fn leader(&self, region: Region) -> Option<Handle> {
        let mut leader = None;
        self.search(Filter { region, remaining: Some(f32::INFINITY) }, |handle| {
            leader = Some(handle)
        });
        leader
    }
}

impl<P: Pod> Followers<Vec3, P> {
    /// The follower's orientation now. See [`Sample::rotations`](crate::Sample::rotations).
    #[must_use]
    pub fn rotation(&self, handle: Handle) -> Option<Quat> {
        self.read::<Vec4>(handle, Quantity::Output(Output::Rotations)).map(Quat::from_vec4)
    }
}
