//! Tweens: describing one, and what only a pool of them can do.

mod describe;
mod effect;
#[cfg(feature = "shots")]
mod fire;
mod smoothing;
mod steer;
mod wave;

pub use effect::Effect;
#[cfg(feature = "reference")]
pub(crate) use smoothing::Form;
pub use smoothing::Smoothing;
pub use wave::Wave;

use crate::error::refuse_idle;
use crate::hit::Hitbox;
use crate::kernel::Shape;
use crate::time::Schedule;
use crate::value::{dims, rotates};
use crate::{
    Anchor, Blend, Curve, Ease, Error, IntoValue, Motion, Oriented, Pool, Repeat, Seconds, Spatial,
    Value, Vec3, Vector,
};

/// A pool of tweens of one type of [`Value`]. Most of its methods are on [`Pool`].
///
/// ```
/// use tweenswarm::{EventKind, Tween, Tweens};
///
/// let mut scores = Tweens::<f32>::new();
/// let score = scores.spawn(Tween::line(0.0, 1280.0).duration(2.0))?;
///
/// let mut events = Vec::new();
/// scores.step(0.5, &mut events)?;
/// assert_eq!(scores.value(score), Some(320.0));
///
/// scores.step(1.75, &mut events)?;
/// assert_eq!(events[0].kind(), EventKind::Finished);
/// assert_eq!((events[0].value(), events[0].left_over()), (1280.0, 0.25));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub type Tweens<V, P = ()> = Pool<Tween<V>, P>;

/// A move from one value to another, to be [spawned](Pool::spawn) in a pool.
///
/// Unless told otherwise it starts at once and plays one linear lap of one second, with tag 0.
/// Its numbers are checked when it is spawned, and its times are rounded to
/// [ticks](crate::TICKS_PER_SECOND).
///
/// ```
/// use std::time::Duration;
/// use tweenswarm::{Ease, Repeat, Tween, Tweens};
///
/// let bob = Tween::line([0.0, 0.0], [0.0, 12.0])
///     .duration(Duration::from_millis(400))
///     .ease(Ease::SINE_IN_OUT)
///     .endless(Repeat::PingPong);
/// Tweens::new().spawn(bob)?;
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a tween does nothing until it is spawned"]
pub struct Tween<V> {
    pub(crate) shape: Shape,
    /// As many as the shape has; the rest are zero.
    pub(crate) points: [V; 4],
    pub(crate) schedule: Schedule,
    pub(crate) ease: Ease,
    /// Whether a constant speed was asked for, even of a line.
    even: bool,
    pub(crate) wave: Option<Wave>,
    pub(crate) effect: Option<Effect<V>>,
    /// A whole turn, if it is an angle.
    pub(crate) turn: Option<f32>,
    pub(crate) velocity: Option<V>,
    pub(crate) smoothing: Option<Smoothing>,
    pub(crate) shown: Option<V>,
    pub(crate) anchor: Option<Anchor>,
    hitbox: Option<Hitbox>,
    tag: u64,
}

impl<V: Value> Tween<V> {
    #[inline]
    fn new(shape: Shape, points: [V; 4]) -> Self {
        Self {
            shape,
            points,
            schedule: Schedule::ONE_SECOND,
            ease: Ease::LINEAR,
            even: false,
            wave: None,
            effect: None,
            turn: None,
            velocity: None,
            smoothing: None,
            shown: None,
            anchor: None,
            hitbox: None,
            tag: 0,
        }
    }

    /// A straight line. For a rotation or a transform it is the short way round, by a [`Blend`].
    #[inline]
    pub fn line(from: impl IntoValue<Value = V>, to: impl IntoValue<Value = V>) -> Self {
        let shape = if rotates::<V>() { Shape::Rigid(Blend::Slerp) } else { Shape::Line };
        Self::new(shape, [from.into_value(), to.into_value(), V::zeroed(), V::zeroed()])
    }

    /// The length of one lap. It may be 0. It stretches a curve or a spring to fit.
    #[inline]
    pub fn duration(mut self, duration: impl Seconds) -> Self {
        self.schedule.set_duration(duration.to_seconds());
        self
    }

    /// A wait before the first lap. A negative delay starts part-way through.
    #[inline]
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.schedule.delay = delay.to_seconds();
        self
    }

    /// The ease of each lap. Its own [duration](Ease::duration) applies unless another is given.
    #[inline]
    pub fn ease(mut self, ease: Ease) -> Self {
        self.schedule.suggest_duration(ease.duration());
        self.ease = ease;
        self
    }

    /// Plays `count` laps in all, at least 1. There and back again is two.
    #[inline]
    pub fn laps(mut self, count: u32, repeat: Repeat) -> Self {
        (self.schedule.laps, self.schedule.repeat) = (Some(count), repeat);
        self
    }

    /// Plays laps until it is removed or told to finish.
    #[inline]
    pub fn endless(mut self, repeat: Repeat) -> Self {
        (self.schedule.laps, self.schedule.repeat) = (None, repeat);
        self
    }

    /// Stays in the pool at its end, with an [`EventKind::Arrived`](crate::EventKind::Arrived) in place
    /// of a finish. It sets off again if it is reversed, restarted, retargeted or moved back.
    /// While it rests at its end, [`Tweens::set_end`] makes it jump to the new one, unless it is a spring.
    ///
    /// A [smoothed](Tween::smooth) value goes on chasing, and cannot also [settle](Smoothing::settle).
    #[inline]
    pub fn hold(mut self) -> Self {
        self.schedule.holds = true;
        self
    }

    /// A rest between laps, at the value that the lap before ended on.
    #[inline]
    pub fn gap(mut self, gap: impl Seconds) -> Self {
        self.schedule.gap = gap.to_seconds();
        self
    }

    /// Adds a shake, a punch or a jump on top of its own motion, in every lap. It does not turn the tween's
    /// direction. A second call replaces the first.
    #[inline]
    pub fn effect(mut self, effect: Effect<V>) -> Self {
        self.effect = Some(effect);
        self
    }

    /// Has the value that the pool shows chase the tween's own.
    #[inline]
    pub fn smooth(mut self, smoothing: Smoothing) -> Self {
        self.smoothing = Some(smoothing);
        self
    }

    /// Starts the [smoothed](Tween::smooth) value here, and not where the tween starts. With no
    /// smoothing it has no effect.
    #[inline]
    pub fn shown_from(mut self, shown: impl IntoValue<Value = V>) -> Self {
        self.shown = Some(shown.into_value());
        self
    }

    /// Your own number, which comes back with the tween's values and events. Tags may repeat.
    #[inline]
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Asks for an [`EventKind::Started`](crate::EventKind::Started).
    #[inline]
    pub fn report_start(mut self) -> Self {
        self.schedule.report_start = true;
        self
    }

    /// Asks for [`EventKind::Looped`](crate::EventKind::Looped) events.
    #[inline]
    pub fn report_laps(mut self) -> Self {
        self.schedule.report_laps = true;
        self
    }

    /// Finds an option that would do nothing, which a pool accepts and ignores. It is for a front end that
    /// would rather tell its user.
    ///
    /// ```
    /// use tweenswarm::Tween;
    ///
    /// assert!(Tween::quadratic(0.0, 9.0, 1.0).constant_speed().check_options().is_ok());
    /// assert!(Tween::line(0.0, 1.0).constant_speed().check_options().is_err());
    /// ```
    ///
    /// # Errors
    /// [`Error::Incompatible`], with the option and what it needs.
    #[inline]
    pub fn check_options(&self) -> Result<(), Error> {
        self.schedule.check_options()?;
        refuse_idle(self.even && !self.is_even(), "a constant speed", "a quadratic or a cubic")?;
        let is_unsmoothed = self.shown.is_some() && self.smoothing.is_none();
        refuse_idle(is_unsmoothed, "a value to be shown from", "smoothing")?;
        let has_axis = self.wave.is_some_and(|wave| wave.axis != Vec3::Z);
        refuse_idle(has_axis && dims::<V>() == 2, "a wave's axis", "three dimensions")
    }

    /// Whether its ease drives the distance along a curve.
    #[inline(always)]
    pub(crate) fn is_even(&self) -> bool {
        self.even && self.shape.points() > 2
    }
}

impl<V: Vector> Tween<V> {
    /// Flies from `from` at `velocity`, per second, until it is removed. This is a
    /// line to `from + velocity` with endless laps of a second that [accumulate](Repeat::Accumulate).
    ///
    /// That sum is an `f32`, so the velocity is off by up to 6e-8 of it: a slow ray that starts far
    /// from the origin drifts. For a bullet, a [`Shot`](crate::Shot) is faster and more exact.
    #[inline]
    pub fn ray(from: impl IntoValue<Value = V>, velocity: impl IntoValue<Value = V>) -> Self {
        Self::line(from, from.into_value() + velocity.into_value()).endless(Repeat::Accumulate)
    }

    /// A quadratic Bézier curve. The ease drives its parameter, so an ease that overshoots
    /// follows the curve on past its ends.
    #[inline]
    pub fn quadratic(
        from: impl IntoValue<Value = V>,
        control: impl IntoValue<Value = V>,
        to: impl IntoValue<Value = V>,
    ) -> Self {
        Self::new(
            Shape::Quadratic,
            [from.into_value(), control.into_value(), to.into_value(), V::zeroed()],
        )
    }

    /// A cubic Bézier curve, driven as a [quadratic](Tween::quadratic) one is.
    #[inline]
    pub fn cubic(
        from: impl IntoValue<Value = V>,
        first_control: impl IntoValue<Value = V>,
        second_control: impl IntoValue<Value = V>,
        to: impl IntoValue<Value = V>,
    ) -> Self {
        let points = [
            from.into_value(),
            first_control.into_value(),
            second_control.into_value(),
            to.into_value(),
        ];
        Self::new(Shape::Cubic, points)
    }

    /// Has the ease drive the distance along a Bézier and not its parameter, so that a linear
    /// ease moves at a constant speed.
    ///
    /// Six numbers are fitted to the curve when it is spawned. The distance is right to 0.5% of the
    /// length if the fastest part of the curve is at most twice as fast as the slowest. For sharper
    /// curves, up to cusps, it is right to 4%; a [`Path`](crate::Path) does better.
    #[inline]
    pub fn constant_speed(mut self) -> Self {
        self.even = true;
        self
    }

    /// Throws a [spring](Ease::spring): it starts each lap with this velocity, per second. Any other
    /// ease refuses it.
    #[inline]
    pub fn spring_velocity(mut self, velocity: impl IntoValue<Value = V>) -> Self {
        self.velocity = Some(velocity.into_value());
        self
    }
}

impl Tween<f32> {
    /// Plays a curve's own values, over its [span](Curve::span).
    ///
    /// The curve takes the place of the ease, and a track has no end that could be moved.
    pub fn track(curve: &Curve) -> Self {
        Self::new(Shape::Keyframes, [0.0; 4]).ease(curve.unbounded_ease())
    }

    /// An angle in radians that goes the short way round, as it also does to a new end.
    ///
    /// The value does not wrap: it ends on `to` and as many whole turns as bring that within half a
    /// turn of `from`.
    #[inline]
    pub fn radians(from: f32, to: f32) -> Self {
        Self { turn: Some(std::f32::consts::TAU), ..Self::line(from, to) }
    }

    /// As [`Tween::radians`], in degrees. From 350 to 10 ends on 370.
    #[inline]
    pub fn degrees(from: f32, to: f32) -> Self {
        Self { turn: Some(360.0), ..Self::line(from, to) }
    }
}

impl<V: Oriented> Tween<V> {
    /// How it gets from the one to the other. The default is [`Blend::Slerp`], which is the only one
    /// whose laps can [accumulate](Repeat::Accumulate).
    ///
    /// The quaternions are normalised. If the end's is on the far side of the sphere from the start's,
    /// the tween ends on its negative, which is the same rotation.
    #[inline]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.shape = Shape::Rigid(blend);
        self
    }
}

impl<V: Spatial> Tween<V> {
    /// A straight line that [ends on](Tween::end_on) an anchor.
    ///
    /// ```
    /// use tweenswarm::{Ease, Tween, Tweens, Vec2};
    ///
    /// let (mut items, mut events) = (Tweens::<Vec2>::new(), Vec::new());
    /// let player = items.add_anchor([0.0, 0.0])?;
    /// items.spawn(Tween::line_to([300.0, 40.0], player).duration(0.5).ease(Ease::QUAD_IN))?;
    ///
    /// items.move_anchor(player, [-20.0, 7.0])?;
    /// items.step(0.5, &mut events)?;
    /// assert_eq!(events[0].value(), Vec2::new(-20.0, 7.0));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    #[inline]
    pub fn line_to(from: impl IntoValue<Value = V>, anchor: Anchor) -> Self {
        Self::line(from, from).end_on(anchor)
    }

    /// Ends on an [anchor](Pool::add_anchor), wherever that moves to. The curve is stretched evenly from
    /// its own end to there, and so keeps its bend. With a stale anchor it ends on its own end.
    ///
    /// [`Tweens::retarget`] and [`Tweens::set_end`] let go of the anchor.
    #[inline]
    pub fn end_on(mut self, anchor: Anchor) -> Self {
        self.anchor = Some(anchor);
        self
    }

    /// A hitbox of its own, in place of [the pool's](Pool::set_default_hitbox).
    #[cfg(feature = "hits")]
    #[inline]
    pub fn hitbox(mut self, hitbox: Hitbox) -> Self {
        self.hitbox = Some(hitbox);
        self
    }

    /// Adds a sine wave across the curve. It does not turn the tween's direction.
    #[inline]
    pub fn wave(mut self, wave: Wave) -> Self {
        self.wave = Some(wave);
        self
    }
}

impl<V: Value> Motion for Tween<V> {
    type Value = V;
}
