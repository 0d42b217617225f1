//! The choice of clock, and how far it has moved.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};

/// The time that animations, followers and swarms run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clock {
    /// `Time<Virtual>`, which can be paused and scaled.
    #[default]
    Virtual,
    /// `Time<Real>`.
    Real,
    /// `Time<Fixed>`. What is drawn lies between the last two steps.
    Fixed,
}

/// The latest step of the plugin's clock.
#[derive(Resource, Default)]
pub(crate) struct Step {
    pub clock: Clock,
    elapsed: Duration,
    /// The seconds to move on by in this run of the schedule. `None` if no fixed step has passed.
    pub due: Option<f64>,
    /// The length of the latest step that was due.
    pub seconds: f64,
    /// Counts the steps that were due, so that a system can tell whether it took part in the latest.
    pub number: u64,
}

impl Step {
    pub fn new(clock: Clock) -> Self {
        Self { clock, ..Self::default() }
    }

    /// How many seconds before the end of step `number` to draw at.
    ///
    /// It is 0 if that is not the latest step, as when a run condition is holding things still.
    pub fn lag(&self, number: u64, fixed: &Time<Fixed>) -> f64 {
        if self.clock != Clock::Fixed || number != self.number {
            return 0.0;
        }
        fixed.timestep().saturating_sub(fixed.overstep()).as_secs_f64().min(self.seconds)
    }
}

/// Reads the time that has passed since this last ran. Unlike a clock's own `delta`, that is right in any schedule.
///
/// It is outside the public system sets, so time for which a run condition skips them is dropped.
pub(crate) fn tick(
    mut step: ResMut<Step>,
    real: Res<Time<Real>>,
    scaled: Res<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
) {
    let (elapsed, delta) = match step.clock {
        Clock::Virtual => (scaled.elapsed(), scaled.delta()),
        Clock::Real => (real.elapsed(), real.delta()),
        Clock::Fixed => (fixed.elapsed(), fixed.delta()),
    };
    let before = std::mem::replace(&mut step.elapsed, elapsed);
    // The app may have put the clock back, as a rollback does.
    let passed = elapsed.checked_sub(before).unwrap_or(delta);
    step.due = (step.clock != Clock::Fixed || !passed.is_zero()).then_some(passed.as_secs_f64());
    if let Some(seconds) = step.due {
        (step.seconds, step.number) = (seconds, step.number + 1);
    }
}
