//! Shots: describing one, and what only a pool of them can do.

mod plan;
mod steer;

use std::marker::PhantomData;
use std::sync::Arc;

use glam::{Vec2, Vec3};
pub use plan::Plan;

use crate::error::refuse_idle;
use crate::flight::{Firing, Heading, Launch, Leg, LegOptions, Salvo, Spot};
use crate::limits::MAX_SHOT_RATE;
use crate::pool::{AnySalvo, Describe, Entry, Store};
use crate::value::{VALUE_KINDS, dims, in_space};
use crate::{Anchor, Error, IntoValue, Motion, Place, Pool, Seconds, Spatial};

/// A pool of shots in `Vec2` or `Vec3`. Most of its methods are on [`Pool`].
///
/// ```
/// use tweenswarm::{EventKind, Shot, Shots, Vec2};
///
/// let (mut bullets, mut events) = (Shots::<Vec2>::new(), Vec::new());
/// bullets.set_bounds([0.0, 0.0], [800.0, 600.0])?;
/// let bullet = bullets.spawn(Shot::new().from([400.0, 100.0]).velocity([0.0, 200.0]))?;
///
/// bullets.step(1.0, &mut events)?;
/// assert_eq!(bullets.value(bullet), Some(Vec2::new(400.0, 300.0)));
/// bullets.step(2.0, &mut events)?;
/// assert_eq!(events[0].kind(), EventKind::LeftBounds);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub type Shots<V, P = ()> = Pool<Shot<V>, P>;

/// A bullet, to be [spawned](Pool::spawn) in a pool, fired in a [`Pattern`](crate::Pattern), or flown as one
/// leg of a [`Plan`].
///
/// Unless told otherwise it rests at the origin for ever, facing +X, with tag 0. As a later leg it keeps the
/// position, velocity, tag and hitbox that the leg before ended with, and nothing else. Times are in seconds and angles
/// in radians. Its numbers are checked when it is spawned.
///
/// ```
/// use tweenswarm::{Shot, Shots};
///
/// let hook = Shot::new().angle(1.2).speed(40.0).accelerate(300.0).max_speed(500.0).turn(0.4);
/// Shots::new().spawn(hook.from([400.0, 100.0]).lasting(3.0))?;
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a shot does nothing until it is spawned"]
pub struct Shot<V> {
    pub(crate) launch: Launch,
    value: PhantomData<V>,
}

impl<V: Spatial> Shot<V> {
    /// A shot that changes nothing.
    #[inline]
    pub fn new() -> Self {
        let launch = Launch {
            dims: dims::<V>() as u8,
            from: None,
            facing: Vec3::X,
            delay: 0.0,
            leg: Leg::KEEPING_ALL,
            orders: None,
        };
        Self { launch, value: PhantomData }
    }

    #[inline(always)]
    fn with(mut self, option: LegOptions, set: impl FnOnce(&mut Leg)) -> Self {
        let leg = &mut self.launch.leg;
        leg.options = leg.options | option;
        set(leg);
        self
    }

    /// Where it is fired from. Only a first leg can have this.
    #[inline]
    pub fn from(mut self, muzzle: impl Place<V>) -> Self {
        self.launch.from = Some(muzzle.into());
        self
    }

    /// The distance that it covers in a second as it sets off. A negative speed sends it backwards.
    #[inline]
    pub fn speed(self, speed: f32) -> Self {
        self.with(LegOptions::NONE, |leg| leg.speed = Some(speed))
    }

    /// Sets off along a vector of any length. A zero vector keeps the heading.
    #[inline]
    pub fn heading(self, direction: impl IntoValue<Value = V>) -> Self {
        self.with(LegOptions::NONE, |leg| leg.heading = Heading::Along(in_space(direction)))
    }

    /// Both the heading and the speed.
    #[inline]
    pub fn velocity(self, velocity: impl IntoValue<Value = V>) -> Self {
        self.heading(velocity).speed(in_space(velocity).length())
    }

    /// Sets off towards where `target` is as the leg begins. If it is on that spot, or the anchor is stale,
    /// it keeps its heading.
    #[inline]
    pub fn aimed_at(self, target: impl Place<V>) -> Self {
        self.with(LegOptions::NONE, |leg| leg.heading = Heading::At(target.into()))
    }

    /// Turns by this angle at once as the leg begins, from the heading that it would otherwise have.
    #[inline]
    pub fn veer(self, angle: f32) -> Self {
        self.with(LegOptions::VEER, |leg| leg.veer = angle)
    }

    /// Gains this much speed each second, along its heading. If that is negative it slows, and then flies
    /// backwards unless it has a [least speed](Shot::min_speed).
    #[inline]
    pub fn accelerate(self, acceleration: f32) -> Self {
        self.with(LegOptions::ACCELERATION, |leg| leg.acceleration = acceleration)
    }

    /// The least that its speed along its heading can be. It sets off no slower.
    #[inline]
    pub fn min_speed(self, speed: f32) -> Self {
        self.with(LegOptions::LIMITS, |leg| leg.limits[0] = speed)
    }

    /// The most that its speed along its heading can be. It sets off no faster. Gravity and drift add to that.
    #[inline]
    pub fn max_speed(self, speed: f32) -> Self {
        self.with(LegOptions::LIMITS, |leg| leg.limits[1] = speed)
    }

    /// Turns its heading by this angle each second, from +X towards +Y. In 3D that is about its
    /// [axis](Shot::axis).
    #[inline]
    pub fn turn(self, rate: f32) -> Self {
        self.with(LegOptions::TURN, |leg| leg.turn = rate)
    }

    /// A steady acceleration in one direction, whatever its heading.
    #[inline]
    pub fn gravity(self, gravity: impl IntoValue<Value = V>) -> Self {
        self.with(LegOptions::GRAVITY, |leg| leg.gravity = in_space(gravity))
    }

    /// A velocity on top of that along its heading, such as that of the ship that fired it. It is not turned
    /// or limited.
    #[inline]
    pub fn drift(self, velocity: impl IntoValue<Value = V>) -> Self {
        self.with(LegOptions::GRAVITY, |leg| leg.drift = in_space(velocity))
    }

    /// Slows it in proportion to its velocity: after `t` seconds, `exp(-drag * t)` of that is left. Under
    /// gravity it falls at no more than `gravity / drag`.
    #[inline]
    pub fn drag(self, drag: f32) -> Self {
        self.with(LegOptions::DRAG, |leg| leg.drag = drag)
    }

    /// Swings `amplitude` to each side of its heading, `frequency` times a second. It swings to the left first,
    /// or to the right if the amplitude is negative.
    ///
    /// A shot may have no end, so this counts cycles in a second. A tween's [`Wave`](crate::Wave) counts those in its
    /// whole flight.
    #[inline]
    pub fn wave(self, frequency: f32, amplitude: f32) -> Self {
        self.with(LegOptions::WAVE, |leg| (leg.frequency, leg.amplitude) = (frequency, amplitude))
    }

    /// Starts its [wave](Shot::wave) this many radians into the cycle. It still starts where it is fired.
    #[inline]
    pub fn wave_phase(self, phase: f32) -> Self {
        self.with(LegOptions::WAVE, |leg| leg.phase = phase)
    }

    /// Turns towards an anchor, by at most `turn_limit` radians a second, so that a player can outturn it. With
    /// `f32::INFINITY` it always heads straight for the anchor. It may accelerate and have drag, but nothing else may
    /// bend its flight.
    ///
    /// This only steers. As a first leg it also needs a [speed](Shot::speed), or it turns on the spot, and it sets off
    /// along +X unless it is [aimed](Shot::aimed_at).
    ///
    /// It turns once in each step, and flies straight in between. So unlike any other shot, its flight depends
    /// a little on the frame rate. To home for a limited time, follow the leg with another:
    ///
    /// ```
    /// # use tweenswarm::{Shot, Shots};
    /// # let mut bullets = Shots::new();
    /// # let player = bullets.add_anchor([0.0, 300.0])?;
    /// let missile = Shot::new().speed(200.0).homing(player, 2.0).lasting(1.5).then(Shot::new());
    /// # bullets.spawn(missile.from([0.0, 0.0]))?;
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    #[inline]
    pub fn homing(self, target: Anchor, turn_limit: f32) -> Self {
        // The most that is in range is half a turn in three ticks.
        let turn_limit = if turn_limit == f32::INFINITY { MAX_SHOT_RATE } else { turn_limit };
        self.with(LegOptions::HOMING, |leg| leg.homing = Some((target, turn_limit)))
    }

    /// Flies along a Bézier curve to where `goal` is as the leg begins, and gets there as the leg
    /// [ends](Shot::lasting). Nothing else may change its velocity. With a stale anchor it flies straight on.
    ///
    /// It sets off at its own velocity, so the curve is the quadratic whose control point is
    /// `start + velocity * duration / 2`.
    #[inline]
    pub fn fly_to(self, goal: impl Place<V>) -> Self {
        self.with(LegOptions::GOAL, |leg| leg.goal = Some(goal.into()))
    }

    /// Has a [flight to a place](Shot::fly_to) get there with this velocity, which may be zero. The curve is
    /// then a cubic, whose control points are a third of the duration's travel from its ends.
    #[inline]
    pub fn arriving(self, velocity: impl IntoValue<Value = V>) -> Self {
        self.with(LegOptions::GOAL, |leg| leg.arrival = Some(in_space(velocity)))
    }

    /// Ends the leg after this time, which may be 0. If nothing follows, the shot
    /// [finishes](crate::EventKind::Finished).
    #[doc(alias("duration", "lifetime"))]
    #[inline]
    pub fn lasting(self, duration: impl Seconds) -> Self {
        self.with(LegOptions::NONE, |leg| leg.duration = Some(duration.to_seconds()))
    }

    /// A wait before it is fired. A negative delay starts part-way. Only a first leg can have this.
    #[inline]
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.launch.delay = delay.to_seconds();
        self
    }

    /// Your own number, which comes back with the shot's values and events. A later leg, or a shot that
    /// another splits into, keeps the tag unless it has one other than 0.
    #[inline]
    pub fn tag(self, tag: u64) -> Self {
        self.with(LegOptions::NONE, |leg| leg.tag = tag)
    }

    /// A hitbox of its own, in place of [the pool's](Pool::set_default_hitbox). A later leg, or a shot that
    /// another splits into, keeps it unless it is given another.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn hitbox(self, hitbox: crate::Hitbox) -> Self {
        self.with(LegOptions::NONE, |leg| leg.hitbox = Some(hitbox))
    }

    /// Asks for an [`EventKind::Started`](crate::EventKind::Started) as this leg begins.
    #[inline]
    pub fn report_start(self) -> Self {
        self.with(LegOptions::NONE, |leg| leg.report_start = true)
    }

    /// Finds an option that would do nothing, as [`Tween::check_options`](crate::Tween::check_options) does.
    /// It looks only at the first leg.
    ///
    /// # Errors
    /// [`Error::Incompatible`], with the option and what it needs.
    #[inline]
    pub fn check_options(&self) -> Result<(), Error> {
        let Leg { phase, frequency, amplitude, .. } = self.launch.leg;
        refuse_idle(
            phase != 0.0 && frequency == 0.0 && amplitude == 0.0,
            "a wave's phase",
            "a wave",
        )
    }

    /// With the pattern's muzzle and facing filled in from the shot's.
    fn into_salvo(self, mut firing: Firing) -> Salvo<Launch> {
        firing.from = firing.from.or(self.launch.from);
        if firing.heading == Heading::Kept {
            firing.heading = self.launch.leg.heading;
        }
        Salvo { firing, motion: self.launch }
    }
}

impl Shot<Vec2> {
    /// Sets off at this angle, from +X towards +Y.
    #[inline]
    pub fn angle(self, angle: f32) -> Self {
        self.with(LegOptions::NONE, |leg| leg.heading = Heading::from_angle(angle))
    }
}

impl Shot<Vec3> {
    /// What it [turns](Shot::turn) and [veers](Shot::veer) about, and what its [wave](Shot::wave) swings
    /// across. The default is +Z. A heading that is not at right angles to it turns into a helix.
    #[inline]
    pub fn axis(self, axis: impl IntoValue<Value = Vec3>) -> Self {
        self.with(LegOptions::AXIS, |leg| leg.axis = axis.into_value())
    }
}

impl<V: Spatial> Default for Shot<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Spatial> Motion for Shot<V> {
    type Value = V;
}

impl<V: Spatial> Describe for Shot<V> {
    // After those of the two kinds of follower.
    const KIND: u32 = VALUE_KINDS + 2 + V::KIND;
    const IS_SHOT: bool = true;

    #[inline(always)]
    fn describe<R>(
        &self,
        store: &mut Store,
        now: f64,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        if const { dims::<V>() == 2 } {
            self.launch.describe::<2, R>(store, now, put)
        } else {
            self.launch.describe::<3, R>(store, now, put)
        }
    }

    fn taking_over(mut self, course: impl FnOnce() -> Option<(Vec3, Vec3, f32)>) -> Self {
        let Launch { from: from @ None, leg, .. } = &mut self.launch else { return self };
        if let Some((at, heading, speed)) = course() {
            (*from, leg.speed) = (Some(Spot::Point(at)), leg.speed.or(Some(speed)));
            self.launch.facing = heading;
        }
        self
    }

    fn check_alone(&self) -> Result<(), Error> {
        self.launch.check().map(drop)
    }

    fn into_any_salvo(self, firing: Firing) -> Arc<AnySalvo> {
        Arc::new(self.into_salvo(firing))
    }
}
