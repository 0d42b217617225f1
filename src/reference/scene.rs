//! What the shots and emitters of one pool share: its clock, its anchors and its bounds.

use std::collections::HashMap;

use glam::DVec3;

use super::playhead::{SECOND, ticks};
use crate::flight::{Heading, Spot};
use crate::value::in_space;
use crate::{Anchor, Error, IntoValue, Seconds, Spatial};

/// A pool's clock, anchors and bounds. [Step](Scene::step) it, and then each [`Shot`](super::Shot) and
/// [`Emitter`](super::Emitter) in it.
///
/// The methods mirror those of [`Pool`](crate::Pool), but take points unchecked. In 2D every z is 0.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The clock before the latest step and after it, in ticks.
    before: f64,
    pub(super) now: f64,
    /// Where each was before the latest step, where it is, and where it will be after the next.
    anchors: HashMap<Anchor, [DVec3; 3]>,
    pub(super) bounds: Option<[DVec3; 2]>,
}

pub(super) fn widened<V: Spatial>(point: impl IntoValue<Value = V>) -> DVec3 {
    in_space(point).as_dvec3()
}

impl Scene {
    /// A scene at time 0, with no anchors and no bounds.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Advances the clock by `dt`, rounded to a tick. If that is any time, the anchors go where they were sent.
    ///
    /// # Errors
    /// If `dt` is out of range.
    pub fn step(&mut self, dt: impl Seconds) -> Result<(), Error> {
        let dt = ticks("the step", dt, 0.0)?;
        (self.before, self.now) = (self.now, self.now + dt);
        for [from, to, next] in self.anchors.values_mut() {
            (*from, *to) = (*to, if dt > 0.0 { *next } else { *to });
        }
        Ok(())
    }

    /// As [`Shots::set_bounds`](crate::Shots::set_bounds).
    pub fn set_bounds<V: Spatial>(
        &mut self,
        low: impl IntoValue<Value = V>,
        high: impl IntoValue<Value = V>,
    ) {
        self.bounds = Some([widened(low), widened(high)]);
    }

    /// Adds an anchor that a pool has given out, or [teleports](crate::Pool::teleport_anchor) it.
    pub fn put_anchor(&mut self, anchor: Anchor, at: impl IntoValue<Value: Spatial>) {
        self.anchors.insert(anchor, [widened(at); 3]);
    }

    /// As [`Pool::move_anchor`](crate::Pool::move_anchor).
    pub fn move_anchor(&mut self, anchor: Anchor, to: impl IntoValue<Value: Spatial>) {
        if let Some([_, _, next]) = self.anchors.get_mut(&anchor) {
            *next = widened(to);
        }
    }

    /// As [`Pool::remove_anchor`](crate::Pool::remove_anchor).
    pub fn remove_anchor(&mut self, anchor: Anchor) {
        self.anchors.remove(&anchor);
    }

    /// As the host sees it between steps: with every anchor at rest where it was last sent.
    pub(super) fn settled(&self) -> Self {
        let anchors = self.anchors.iter().map(|(&anchor, &[.., next])| (anchor, [next; 3]));
        Self { anchors: anchors.collect(), ..*self }
    }

    /// Where `spot` is at the clock time `time`, or `None` for a stale anchor.
    pub(super) fn find(&self, spot: Spot, time: f64) -> Option<DVec3> {
        let &[from, to, _] = match spot {
            Spot::Point(point) => return Some(point.as_dvec3()),
            Spot::Anchor(anchor) => self.anchors.get(&anchor)?,
        };
        let share = (time - self.before).max(0.0) / (self.now - self.before);
        Some(if time < self.now { from.lerp(to, share.min(1.0)) } else { to })
    }

    /// The unit vector that `heading` names for something at `from`, if it names one.
    pub(super) fn aim(&self, heading: Heading, from: DVec3, time: f64) -> Option<DVec3> {
        match heading {
            Heading::Kept => None,
            Heading::Along(along) => along.as_dvec3().try_normalize(),
            Heading::At(spot) => (self.find(spot, time)? - from).try_normalize(),
        }
    }

    /// Seconds from the clock time `time` to the present.
    pub(super) fn since(&self, time: f64) -> f64 {
        (self.now - time) / SECOND
    }
}
