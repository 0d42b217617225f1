//! Delay, laps, speed and events, by adding up each step.

use crate::error::in_range;
use crate::limits::{MAX_FACTOR, MAX_SECONDS};
use crate::time::Schedule;
use crate::{Error, EventKind, Repeat, Seconds, TICKS_PER_SECOND};

pub(super) const SECOND: f64 = TICKS_PER_SECOND as f64;

/// A place in an entity's laps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Phase {
    /// The lap, from 0.
    pub lap: i64,
    /// How much of the lap's time has gone, from 0 to 1, or -1 during the delay.
    pub fraction: f64,
}

/// An event, and where and when it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Where it happened.
    pub phase: Phase,
    /// Seconds since it happened.
    pub left_over: f64,
}

/// One entity's timing. The methods mirror those of [`Pool`](crate::Pool).
#[derive(Clone, Debug)]
pub struct Playhead {
    // Times are in ticks.
    pub(super) duration: f64,
    gap: f64,
    laps: Option<u32>,
    pub(super) repeat: Repeat,
    /// Since the first lap began. It is rounded to a tick whenever it is read.
    time: f64,
    speed: f64,
    forward: bool,
    pub(super) paused: bool,
    /// Nothing that it reports happened before it was last steered.
    since_steered: f64,
    /// An endless loop that was set going backwards has no first lap.
    beginless: bool,
    reported_lap: Option<i64>,
    report_start: bool,
    pub(super) holds: bool,
    /// At the end that it is facing, and that has been reported.
    pub(super) resting: bool,
}

pub(super) fn ticks(what: &'static str, time: impl Seconds, min: f64) -> Result<f64, Error> {
    Ok((in_range(what, time.to_seconds(), min, MAX_SECONDS)? * SECOND).round_ties_even())
}

impl Playhead {
    /// `schedule` must have been checked.
    pub(super) fn new(schedule: &Schedule) -> Self {
        let ticks = |seconds: f64| (seconds * SECOND).round_ties_even();
        Self {
            duration: ticks(schedule.duration),
            gap: ticks(schedule.gap),
            laps: schedule.laps,
            repeat: schedule.repeat,
            time: -ticks(schedule.delay),
            speed: 1.0,
            forward: true,
            paused: false,
            since_steered: f64::INFINITY,
            beginless: false,
            reported_lap: schedule.report_laps.then_some(0),
            report_start: schedule.report_start,
            holds: schedule.holds,
            resting: false,
        }
    }

    /// Where the entity is.
    #[must_use]
    pub fn phase(&self) -> Phase {
        let (time, period) = (self.time.round_ties_even(), self.duration + self.gap);
        if self.rests_at_start() {
            return Phase { lap: 0, fraction: 0.0 };
        }
        if time < 0.0 && !self.beginless {
            return Phase { lap: 0, fraction: -1.0 };
        }
        if time >= self.end() {
            return self.last_phase();
        }
        let into_lap = time.rem_euclid(period);
        let fraction = if into_lap < self.duration { into_lap / self.duration } else { 1.0 };
        Phase { lap: time.div_euclid(period) as i64, fraction }
    }

    /// Whether laps that take no time have played back to their start. A pool counts the tick before that too.
    fn rests_at_start(&self) -> bool {
        let is_home = self.resting && !self.forward;
        let is_instant = self.duration == 0.0 && self.laps.is_some();
        is_home && is_instant && (-1.0..=0.0).contains(&self.time.round_ties_even())
    }

    /// Where it was, at its present speed, some ticks on the clock ago.
    pub(super) fn phase_before(&self, ticks: f64) -> Phase {
        Self { time: self.time - ticks * self.speed, ..self.clone() }.phase()
    }

    /// Ticks on the clock since its delay ended, as far as it can tell, or 0 if it has not.
    pub(super) fn since_start(&self) -> f64 {
        match self.phase().fraction {
            _ if self.speed < 0.0 || self.beginless => f64::INFINITY,
            ..0.0 => 0.0,
            _ if self.speed == 0.0 => f64::INFINITY,
            _ => self.time / self.speed,
        }
    }

    /// How fast its fraction is changing, per second.
    #[must_use]
    pub fn laps_per_second(&self) -> f64 {
        let (Phase { fraction, .. }, time) = (self.phase(), self.time.round_ties_even());
        let is_in_lap = if self.forward {
            (0.0..1.0).contains(&fraction)
        } else {
            let is_in_gap = time.rem_euclid(self.duration + self.gap) > self.duration;
            (time > 0.0 || self.beginless) && !is_in_gap
        };
        let moves = is_in_lap && !self.paused && !self.resting && self.duration > 0.0;
        if moves { self.speed * SECOND / self.duration } else { 0.0 }
    }

    /// Whether it plays forwards, or did before its rate was set to 0.
    #[must_use]
    pub fn is_forward(&self) -> bool {
        self.forward
    }

    /// Whether it has one lap, and is playing that forwards or waiting to.
    pub(super) fn is_on_its_only_lap(&self) -> bool {
        self.laps == Some(1) && self.forward && self.phase().fraction < 1.0
    }

    /// Whether a pool would have dropped it. It then has no more events, unless it is moved back.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.resting && !self.holds
    }

    /// Advances by `dt` on the pool's clock, rounded to a tick, and returns what happened.
    ///
    /// # Errors
    /// If `dt` is out of range.
    pub fn step(&mut self, dt: impl Seconds) -> Result<Vec<Event>, Error> {
        let dt = ticks("the step", dt, 0.0)?;
        if self.resting || self.paused || self.speed == 0.0 {
            return Ok(Vec::new());
        }
        let (time_before, phase_before) = (self.time, self.phase());
        self.time += dt * self.speed;
        self.since_steered += dt;
        let longest = self.since_steered;
        let (time, phase, speed) = (self.time, self.phase(), self.speed);
        let mut events = Vec::new();
        let mut report = |kind, at: f64, phase| {
            events.push(Event {
                kind,
                phase,
                left_over: ((time - at) / speed).clamp(0.0, longest) / SECOND,
            });
        };
        let start = Phase { lap: 0, fraction: 0.0 };

        let moved =
            longest.is_finite() && time_before != 0.0 && (time_before > 0.0 || self.beginless);
        let (at, place, reached) = if self.forward && !moved {
            (0.0, start, phase)
        } else {
            (time_before, phase_before, phase_before)
        };
        if self.report_start && reached.fraction >= 0.0 {
            self.report_start = false;
            report(EventKind::Started, at, place);
        }
        if let Some(reported) = self.reported_lap.filter(|&lap| lap != phase.lap) {
            self.reported_lap = Some(phase.lap);
            let edge = if self.forward { 0.0 } else { 1.0 };
            let at = (phase.lap as f64 + edge) * (self.duration + self.gap);
            let times = phase.lap.abs_diff(reported);
            report(EventKind::Looped { times }, at, Phase { fraction: edge, ..phase });
        }
        let (at, place, reached) = if self.forward {
            (self.end(), phase, time.round_ties_even() >= self.end())
        } else {
            let place = if phase_before.fraction < 0.0 { phase_before } else { start };
            (time_before.min(0.0), place, !self.beginless && time.round_ties_even() <= 0.0)
        };
        if reached {
            self.resting = true;
            report(if self.holds { EventKind::Arrived } else { EventKind::Finished }, at, place);
            if self.holds {
                self.time = at;
                self.settle();
            }
        }
        Ok(events)
    }

    /// Finishes at once, and returns the events of that.
    pub fn finish(&mut self) -> Vec<Event> {
        if self.is_finished() {
            return Vec::new();
        }
        let (start, here) = (Phase { lap: 0, fraction: 0.0 }, self.phase());
        (self.holds, self.resting) = (false, true);
        let end = match (self.laps, self.forward) {
            (Some(_), true) => self.last_phase(),
            (None, true) => Phase { fraction: 1.0, ..here },
            (_, false) if here.fraction < 0.0 => here,
            (Some(_), false) => start,
            (None, false) => Phase { fraction: 0.0, ..here },
        };
        let starts = self.report_start && (self.forward || here.fraction >= 0.0);
        let started =
            starts.then_some((EventKind::Started, if self.forward { start } else { here }));
        let events = started.into_iter().chain([(EventKind::Finished, end)]);
        events.map(|(kind, phase)| Event { kind, phase, left_over: 0.0 }).collect()
    }

    /// Pauses or resumes.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.settle();
    }

    /// Changes the rate.
    ///
    /// # Errors
    /// If `rate` is out of range.
    pub fn set_rate(&mut self, rate: f32) -> Result<(), Error> {
        self.speed = in_range("the rate", rate, -MAX_FACTOR, MAX_FACTOR)?.into();
        if self.rests_at_start() {
            self.time = 0.0;
        }
        if rate != 0.0 && self.forward != (rate > 0.0) {
            (self.forward, self.resting) = (rate > 0.0, false);
            // Turning round jumps over laps that take no time.
            self.reported_lap = self.reported_lap.map(|_| self.phase().lap);
        }
        self.settle();
        Ok(())
    }

    /// Jumps to a time since the first lap began.
    ///
    /// # Errors
    /// If `elapsed` is out of range.
    pub fn seek(&mut self, elapsed: impl Seconds) -> Result<(), Error> {
        self.jump(ticks("the time to seek to", elapsed, -MAX_SECONDS)?);
        Ok(())
    }

    pub(super) fn start_again(&mut self, duration: f64) -> Result<(), Error> {
        if self.laps.is_none() && duration + self.gap == 0.0 {
            return Err(Error::EndlessInstant);
        }
        let time = if self.phase().fraction < 0.0 { self.time.round_ties_even() } else { 0.0 };
        (self.duration, self.speed, self.forward, self.beginless) =
            (duration, self.speed.abs(), true, false);
        self.resting = false;
        self.jump(time);
        Ok(())
    }

    fn jump(&mut self, time: f64) {
        self.time = time;
        self.resting &= if self.forward { time >= self.end() } else { time <= 0.0 };
        self.beginless &= !self.forward;
        self.settle();
        self.reported_lap = self.reported_lap.map(|_| self.phase().lap);
    }

    /// The rules that hold after any change.
    fn settle(&mut self) {
        (self.time, self.since_steered) = (self.time.min(self.end()), 0.0);
        if self.speed == 1.0 {
            self.time = self.time.round_ties_even();
        }
        self.beginless |= self.laps.is_none() && self.speed < 0.0 && self.phase().fraction >= 0.0;
        if self.speed < 0.0 {
            self.reported_lap = self.reported_lap.map(|_| self.phase().lap);
        }
    }

    fn end(&self) -> f64 {
        self.laps
            .map_or(f64::INFINITY, |laps| f64::from(laps) * (self.duration + self.gap) - self.gap)
    }

    fn last_phase(&self) -> Phase {
        Phase { lap: self.laps.map_or(0, |laps| i64::from(laps) - 1), fraction: 1.0 }
    }
}
