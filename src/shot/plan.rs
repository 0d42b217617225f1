//! Shots with more than one leg.

use super::Shot;
use crate::pattern::{Sealed, by_reference};
use crate::{IntoMotion, Pattern, Place, Spatial};

/// Legs that one shot flies in turn, on one handle and with no time lost between them. Begin one with
/// [`Shot::then`] or [`Shot::split`].
///
/// Build it once: every shot that flies it shares its legs. Fire it in a [`Pattern`], or by itself
/// [from](Plan::from) somewhere.
///
/// ```
/// use tweenswarm::{Shot, Shots, Vec2};
///
/// let mut bullets = Shots::<Vec2>::new();
/// let player = bullets.add_anchor([130.0, 500.0])?;
/// let stop_and_go = (Shot::new().speed(260.0).accelerate(-260.0).lasting(1.0))
///     .then(Shot::new().lasting(0.5))
///     .then(Shot::new().aimed_at(player).speed(80.0));
/// let bullet = bullets.spawn(stop_and_go.from([0.0, 0.0]))?;
///
/// bullets.step(2.5, &mut Vec::new())?;
/// assert_eq!(bullets.value(bullet), Some(Vec2::new(130.0, 80.0)));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a plan does nothing until it is fired"]
pub struct Plan<V>(Shot<V>);

impl<V: Spatial> Shot<V> {
    /// Flies `next`, which is a leg or a plan, when this leg [ends](Shot::lasting).
    pub fn then(mut self, next: impl IntoMotion<Motion = Self>) -> Plan<V> {
        self.launch.then(&next.into_motion().launch);
        Plan(self)
    }

    /// Fires a pattern when this leg [ends](Shot::lasting), from where the shot is. It then finishes, unless
    /// another leg follows.
    ///
    /// The new shots have its payload. Unless they are given others, they have its tag and its speed, and the
    /// pattern faces the way that it was flying. A pattern of several bursts fires them all from that spot.
    pub fn split(mut self, pattern: Pattern<Self>) -> Plan<V> {
        self.launch.split(pattern.into_parts().map(|(firing, shot)| shot.into_salvo(firing)));
        Plan(self)
    }
}

impl<V: Spatial> Plan<V> {
    /// As [`Shot::then`], after the last leg.
    pub fn then(self, next: impl IntoMotion<Motion = Shot<V>>) -> Self {
        self.0.then(next)
    }

    /// As [`Shot::split`], after the last leg.
    pub fn split(self, pattern: Pattern<Shot<V>>) -> Self {
        self.0.split(pattern)
    }

    /// A shot that flies the plan from `muzzle`. Its methods, such as [`Shot::angle`], change the first leg.
    #[inline]
    pub fn from(&self, muzzle: impl Place<V>) -> Shot<V> {
        self.0.clone().from(muzzle)
    }
}

impl<V> From<Plan<V>> for Shot<V> {
    fn from(plan: Plan<V>) -> Self {
        plan.0
    }
}

by_reference!(Shot, Plan);

impl<V> Sealed for Plan<V> {}
impl<V: Spatial> IntoMotion for Plan<V> {
    type Motion = Shot<V>;

    fn into_motion(self) -> Shot<V> {
        self.0
    }
}
