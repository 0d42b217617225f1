//! Between an entity's rate or speed, as the host gives it, and its playhead's rate.

use super::{Playhead, SECOND, Schedule, Timetable, round};
use crate::Error;
use crate::bound::Bound;

/// What an entity's rate of 1 means for its playhead.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RateUnits {
    /// The two rates are the same, and its own time is its elapsed time.
    Tween,
    Follower(PathUnits),
}

impl RateUnits {
    pub fn ticks_per_own_tick(self, timetable: &Timetable) -> f64 {
        match self {
            Self::Tween => 1.0,
            Self::Follower(units) => units.ticks_per_own_tick(timetable),
        }
    }

    /// A playhead's rate as the host has it, which is 1 as the entity was spawned.
    pub fn factor(self, rate: f64, timetable: &Timetable) -> f32 {
        let factor = (rate / self.ticks_per_own_tick(timetable)) as f32;
        // A base speed that was worked out from a duration has been rounded, which can leave the
        // factor one bit short of the 1 that the follower was spawned with.
        let is_base = matches!(self, Self::Follower(_)) && factor.abs() == 1.0_f32.next_down();
        if is_base { factor.signum() } else { factor.clamp(f32::MIN, f32::MAX) }
    }
}

/// A follower's lap is its whole path. Its *own* time is the time that it would take at its
/// base speed, and a lap has about one tick for each tick of that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathUnits {
    /// The path's length.
    pub length: f32,
    /// Its speed at a rate of 1. It is 0 for one that was spawned with no speed, whose rate is its speed.
    pub base_speed: f32,
}

impl PathUnits {
    /// The ticks in a follower's lap. With at least this many, rounding to a tick moves it by
    /// less than 4e-6 of the length. With at most this many, thousands of laps are counted exactly.
    const LAP_TICKS: (f64, f64) = ((1_u64 << 17) as f64, (1_u64 << 40) as f64);

    /// `schedule`'s duration is ignored.
    pub fn at_speed(
        length: f32,
        speed: f32,
        schedule: Schedule,
        now: f64,
    ) -> Result<(Playhead, Self), Error> {
        let units = Self { length, base_speed: speed };
        // A delay passes at the follower's rate, which here is its speed.
        if speed == 0.0 && schedule.delay != 0.0 {
            return Err(Error::Incompatible {
                what: "a follower's delay",
                needs: "a speed above 0: to spawn it frozen, give it a speed and a rate of 0",
            });
        }
        let mut playhead = Schedule { duration: 1.0, ..schedule }.begin(now)?;
        let timetable = &mut playhead.timetable;
        timetable.duration = units.lap_ticks();
        timetable.period = timetable.duration;
        timetable.base *= units.ticks_per_own_tick(timetable);
        timetable.rate = units.rate(speed.abs(), timetable);
        playhead.notes.rate = timetable.rate;
        Ok((playhead, units))
    }

    pub fn in_duration(
        length: f32,
        schedule: Schedule,
        now: f64,
    ) -> Result<(Playhead, Self), Error> {
        let mut playhead = schedule.begin(now)?;
        let timetable = &mut playhead.timetable;
        if timetable.duration == 0.0 {
            // A follower's place on its path is its time in the lap, so a lap of no time has no
            // places. Each lap gets one tick, and the follower starts that many ticks in, so that it
            // still ends when its delay does.
            (timetable.duration, timetable.base) = (1.0, timetable.base + timetable.last_lap + 1.0);
        }
        let base_speed =
            (Self { length, base_speed: 0.0 }.lap_length() * SECOND / timetable.duration) as f32;
        let rate = (Self::LAP_TICKS.0 / timetable.duration).ceil();
        let duration = timetable.duration * rate;
        *timetable = Timetable {
            base: timetable.base * rate,
            rate,
            duration,
            period: duration,
            ..*timetable
        };
        playhead.notes.rate = rate;
        Ok((playhead, Self { length, base_speed }))
    }

    pub fn columns(self) -> [f32; 2] {
        [self.length, self.base_speed]
    }

    fn unit_speed(self) -> f64 {
        if self.base_speed > 0.0 { self.base_speed.into() } else { 1.0 }
    }

    /// Whether the path has next to no length.
    pub fn is_point(length: f32) -> bool {
        length <= 1e-20
    }

    /// A path of next to no length is timed as one of length 1, so that speeds keep a meaning.
    fn lap_length(self) -> f64 {
        if Self::is_point(self.length) { 1.0 } else { self.length.into() }
    }

    fn own_lap_ticks(self) -> f64 {
        self.lap_length() * SECOND / self.unit_speed()
    }

    /// The duration to give a follower's lap.
    pub fn lap_ticks(self) -> f64 {
        round(self.own_lap_ticks().clamp(Self::LAP_TICKS.0, Self::LAP_TICKS.1))
    }

    /// The playhead's rate at the base speed.
    ///
    /// A lap is a whole number of ticks, so this is seldom exactly 1, and any other rate needs a
    /// longer timing. With one lap the rounding cannot build up, so there a ratio that is within it
    /// counts as 1.
    pub fn ticks_per_own_tick(self, timetable: &Timetable) -> f64 {
        let ratio = timetable.duration / self.own_lap_ticks();
        let rounding = (f64::from(f32::EPSILON) + 0.5 / timetable.duration).at_most(1e-5);
        if timetable.last_lap == 0.0 && (ratio - 1.0).abs() <= rounding { 1.0 } else { ratio }
    }

    pub fn rate(self, speed: f32, timetable: &Timetable) -> f64 {
        f64::from(speed) / self.unit_speed() * self.ticks_per_own_tick(timetable)
    }

    pub fn speed(self, rate: f64, timetable: &Timetable) -> f32 {
        (rate / self.ticks_per_own_tick(timetable) * self.unit_speed()) as f32
    }
}
