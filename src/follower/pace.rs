//! How fast a follower goes: its base speed, times its rate, times its slows.

use bytemuck::Pod;

use super::Followers;
use crate::error::in_range;
use crate::limits::MAX_COORDINATE;
use crate::time::{PathUnits, Playhead};
use crate::value::check_coordinates;
use crate::{Error, Handle, Seconds, Spatial};

impl<V: Spatial, P: Pod> Followers<V, P> {
    /// The distance that the follower covers each second when it is not paused; with an ease, on average. It is its
    /// [base speed](Followers::base_speed) times its [rate](crate::Pool::rate) and any [slows](Followers::slow).
    #[must_use]
    pub fn speed(&self, handle: Handle) -> Option<f32> {
        let (source, row, Playhead { timetable, notes, .. }) = self.row(handle)?;
        Some(source.rows.units(row).speed(notes.rate, &timetable).clamp(f32::MIN, f32::MAX) + 0.0)
    }

    /// Sets the [rate](crate::Pool::set_rate) that gives the follower this [speed](Followers::speed), before any
    /// slows. The next rate replaces it, so for a lasting change use [`Followers::set_base_speed`].
    ///
    /// # Errors
    /// If `speed` is out of range.
    pub fn set_speed(&mut self, handle: Handle, speed: f32) -> Result<bool, Error> {
        check_coordinates("the speed", &[speed])?;
        self.edit(handle, |playhead, now, rows, row| {
            playhead.set_rate(now, rows.units(row).rate(speed, &playhead.timetable));
            Ok(())
        })
    }

    /// The follower's speed at a rate of 1: that which it was spawned with, until it is [set](Followers::set_base_speed).
    #[must_use]
    pub fn base_speed(&self, handle: Handle) -> Option<f32> {
        self.row(handle).map(|(source, row, _)| source.rows.units(row).base_speed)
    }

    /// Changes the follower's [base speed](Followers::base_speed), with no jump. It keeps its rate and its slows, and
    /// a delay ends when it would have. One that was spawned with a speed of 0 gets a rate of 1.
    ///
    /// # Errors
    /// If `speed` is out of range or not above 0. To freeze or reverse a follower, set its rate.
    pub fn set_base_speed(&mut self, handle: Handle, speed: f32) -> Result<bool, Error> {
        let base_speed = in_range("the base speed", speed, f32::MIN_POSITIVE, MAX_COORDINATE)?;
        Ok(self.retime(handle, |playhead, now, old| {
            let new = PathUnits { base_speed, ..old };
            let [before, after] = [old, new].map(|it| it.ticks_per_own_tick(&playhead.timetable));
            playhead.scale_rate(now, after / before);
            if old.base_speed == 0.0 {
                playhead.set_rate(now, after.copysign(playhead.notes.rate));
            }
            new
        }))
    }

    /// Multiplies the follower's speed by `factor` for `duration` on the pool's clock. A factor of 0 is a stun, and
    /// one above 1 a haste. Slows stack by multiplying, each ends by itself, and none changes the follower's
    /// [rate](crate::Pool::rate).
    ///
    /// ```
    /// use tweenswarm::{Follower, Followers, Path};
    ///
    /// let road = Path::polyline(&[[0.0, 0.0], [1000.0, 0.0]]).build()?;
    /// let mut creeps = Followers::new();
    /// let creep = creeps.spawn(Follower::new(&road).speed(80.0))?;
    /// creeps.slow(creep, 0.5, 1.0)?;
    /// creeps.slow(creep, 0.5, 2.0)?;
    /// assert_eq!(creeps.speed(creep), Some(20.0));
    ///
    /// creeps.step(3.0, &mut Vec::new())?;
    /// assert_eq!(creeps.distance(creep), Some(20.0 + 40.0 + 80.0));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// A slow can end within a step. Where the follower gets to, the times of its events and
    /// [`Pool::predict`](crate::Pool::predict) all allow for that. Hits and looking back take it to have crossed that
    /// step at its mean speed, and a [sample](crate::Sample::at) that looks ahead takes it to keep its present one.
    ///
    /// # Errors
    /// If `factor` is not from 0 to [`MAX_FACTOR`](crate::limits::MAX_FACTOR), `duration` is out of range, the follower has
    /// [`MAX_SLOWS`](crate::limits::MAX_SLOWS) already, or the pool cannot grow.
    pub fn slow(
        &mut self,
        handle: Handle,
        factor: f32,
        duration: impl Seconds,
    ) -> Result<bool, Error> {
        self.add_slow(handle, factor, duration.to_seconds(), None)
    }

    /// As [`Followers::slow`], but it replaces the follower's slow from the same `source` and does not stack with it.
    /// The source is a number of your choice, such as one for each kind of tower. An aura renews its slow in every
    /// frame, for as long as that should linger. A duration of 0 lifts it.
    ///
    /// # Errors
    /// As [`Followers::slow`].
    pub fn renew_slow(
        &mut self,
        handle: Handle,
        source: u32,
        factor: f32,
        duration: impl Seconds,
    ) -> Result<bool, Error> {
        self.add_slow(handle, factor, duration.to_seconds(), Some(source))
    }

    /// Ends all the follower's [slows](Followers::slow) now. Returns whether it was there.
    pub fn clear_slows(&mut self, handle: Handle) -> bool {
        let is_there = self.contains(handle);
        if is_there {
            self.end_slows(handle, f64::INFINITY);
        }
        is_there
    }
}
