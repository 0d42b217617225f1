//! A pattern, as the caller described it: what is fired, from where, which way and when.

use glam::Vec3;

use super::place::check_axis;
use super::{Formation, Heading, Spot};
use crate::Error;
use crate::anchors::Anchor;
use crate::anchors::note;
use crate::error::in_range;
use crate::limits::{MAX_PATTERN_ENTITIES, MAX_SECONDS, MIN_BURST_INTERVAL};
use crate::storage::Checksum;
use crate::time::{SECOND, round, ticks};

#[derive(Clone, Debug)]
pub(crate) struct Salvo<M: ?Sized> {
    pub firing: Firing,
    pub motion: M,
}

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Firing {
    pub formation: Formation,
    /// `None` is the origin.
    pub from: Option<Spot>,
    pub heading: Heading,
    pub axis: Vec3,
    pub delay: f64,
    pub interval: Option<f64>,
    pub bursts: Option<u32>,
    pub seed: Option<u64>,
}

impl Firing {
    /// One burst, at once.
    pub const fn of(formation: Formation) -> Self {
        Self {
            formation,
            from: None,
            heading: Heading::Kept,
            axis: Vec3::Z,
            delay: 0.0,
            interval: None,
            bursts: None,
            seed: None,
        }
    }

    /// Checks its numbers, for entities that each become `family` in all. Returns one of its anchors.
    pub fn check(&self, family: f64) -> Result<Option<Anchor>, Error> {
        self.formation.check()?;
        let (entities, most) = (self.formation.size() * family, MAX_PATTERN_ENTITIES as f64);
        in_range("the number of entities in a burst, with their splits,", entities, 0.0, most)?;
        check_axis(self.axis)?;
        ticks("the pattern's delay", self.delay, 0.0)?;
        match (self.interval, self.bursts) {
            (Some(seconds), _) => {
                in_range("the time between bursts", seconds, MIN_BURST_INTERVAL, MAX_SECONDS)?;
            }
            (None, Some(2..)) => {
                return Err(Error::Incompatible {
                    what: "more than one burst",
                    needs: "a time between them: call `every`",
                });
            }
            (None, _) => {}
        }
        let mut anchor = self.heading.check()?;
        if let Some(from) = self.from {
            note(&mut anchor, from.check("a coordinate of the point to fire from")?)?;
        }
        Ok(anchor)
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        let Self { formation, from, heading, axis, delay, interval, bursts, seed } = *self;
        formation.add_to(checksum);
        Spot::add_option_to(from, checksum);
        heading.add_to(checksum);
        checksum.add(&[axis]);
        checksum.add(&[delay]);
        checksum.add_option(interval);
        checksum.add_option(bursts);
        checksum.add_option(seed);
    }

    /// How many there are in all, or infinity.
    pub fn bursts(&self) -> f64 {
        self.bursts.map_or(if self.interval.is_some() { f64::INFINITY } else { 1.0 }, f64::from)
    }

    /// The ticks from the first burst to the one numbered `burst`. Each is rounded by itself, so that an
    /// interval which is not a whole number of ticks does not drift.
    pub fn ticks_to(&self, burst: f64) -> f64 {
        round(burst * self.interval.unwrap_or(0.0) * SECOND)
    }

    /// How many bursts are no more than `ticks` after the first.
    pub fn bursts_by(&self, ticks: f64) -> f64 {
        let count = match self.interval {
            _ if ticks < 0.0 => 0.0,
            Some(seconds) => ((ticks + 0.5) / (seconds * SECOND)).ceil(),
            None => 1.0,
        };
        if count < self.bursts() { count } else { self.bursts() }
    }
}
