//! Tweens: describing one, and what only a pool of them can do.

mod steer;
mod wave;

pub use wave::Wave;

use crate::kernel::swarm::fit_even;
use crate::kernel::{Extra, ExtraColumns, Shape, bezier_columns};
use crate::pool::{Describe, Entry};
use crate::time::Schedule;
use crate::value::{check_coordinates, coordinates, dims, into_value};
use crate::{Ease, Error, IntoValue, Motion, Pool, Repeat, Seconds, Spatial, Value};

/// A pool of tweens of `f32`, `Vec2`, `Vec3` or `Vec4`. Most of its methods are on [`Pool`].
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
pub type Tweens<V> = Pool<Tween<V>>;

/// A move along a line or a Bézier curve of its own, to be [spawned](Pool::spawn) in a pool.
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
    points: [V; 4],
    pub(crate) schedule: Schedule,
    pub(crate) ease: Ease,
    pub(crate) even: bool,
    pub(crate) wave: Option<Wave>,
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
            tag: 0,
        }
    }

    /// A straight line.
    #[inline]
    pub fn line(from: impl IntoValue<Value = V>, to: impl IntoValue<Value = V>) -> Self {
        Self::new(Shape::Line, [into_value(from), into_value(to), V::zeroed(), V::zeroed()])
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
            [into_value(from), into_value(control), into_value(to), V::zeroed()],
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
            into_value(from),
            into_value(first_control),
            into_value(second_control),
            into_value(to),
        ];
        Self::new(Shape::Cubic, points)
    }

    /// The length of one lap. It may be 0.
    #[inline]
    pub fn duration(mut self, duration: impl Seconds) -> Self {
        self.schedule.duration = duration.to_seconds();
        self
    }

    /// A wait before the first lap. A negative delay starts part-way through.
    #[inline]
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.schedule.delay = delay.to_seconds();
        self
    }

    /// The ease of each lap.
    #[inline]
    pub fn ease(mut self, ease: Ease) -> Self {
        self.ease = ease;
        self
    }

    /// Has the ease drive the distance along a Bézier and not its parameter, so that a linear
    /// ease moves at a constant speed.
    ///
    /// Six numbers are fitted to the curve when it is spawned. The distance is right to 0.5% of the
    /// length if the fastest part of the curve is at most twice as fast as the slowest. For sharper
    /// curves, up to cusps, it is right to 4%; a [`Path`](crate::Path) does better.
    #[inline]
    pub fn constant_speed(mut self) -> Self {
        self.even = self.shape != Shape::Line;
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

    /// A rest between laps, at the value that the lap before ended on.
    #[inline]
    pub fn gap(mut self, gap: impl Seconds) -> Self {
        self.schedule.gap = gap.to_seconds();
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

    #[inline]
    pub(crate) fn points(&self) -> &[V] {
        &self.points[..self.shape.points()]
    }
}

impl<V: Spatial> Tween<V> {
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

impl<V: Value> Describe for Tween<V> {
    const MAX_SPEED: f32 = crate::limits::MAX_SPEED;

    #[inline]
    fn describe<R>(
        &self,
        now: f64,
        store: impl FnOnce(&Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        check_coordinates("a coordinate of the tween", coordinates(&self.points))?;
        let (columns, mut extra) =
            (bezier_columns(self.shape, self.points), ExtraColumns::default());
        if self.even {
            extra.add(
                Extra::Even,
                &fit_even(coordinates(&columns), dims::<V>(), self.shape.points() - 1),
            );
        }
        if let Some(wave) = &self.wave {
            extra.add(Extra::Wave, &wave.columns(dims::<V>())?);
        }
        store(&Entry {
            timeline: self.schedule.begin(now)?,
            ease: &self.ease,
            shape: self.shape,
            dims: dims::<V>() as u8,
            numbers: coordinates(&columns),
            route: None,
            extra: &extra,
            tag: self.tag,
        })
    }
}
