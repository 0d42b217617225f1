//! Followers: describing one, and what only a pool of them can do.

mod describe;
#[cfg(feature = "shots")]
mod fire;
mod output;
mod pace;
mod steer;

use glam::{Quat, Vec2, Vec3};

use crate::hit::Hitbox;
use crate::time::Schedule;
use crate::{Ease, Error, IntoValue, Motion, Path, Pool, Repeat, Seconds, Spatial};

/// A pool of followers in `Vec2` or `Vec3`. Most of its methods are on [`Pool`].
///
/// ```
/// use tweenswarm::{Follower, Followers, Path, Vec2};
///
/// let route = Path::polyline(&[[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]]).build()?;
/// let mut creeps = Followers::<Vec2>::new();
/// let creep = creeps.spawn(Follower::new(&route).speed(50.0))?;
///
/// creeps.step(1.0, &mut Vec::new())?;
/// creeps.set_rate(creep, 2.0)?;
/// creeps.step(1.0, &mut Vec::new())?;
/// assert_eq!(creeps.value(creep), Some(Vec2::new(100.0, 50.0)));
/// assert_eq!(creeps.nearest_end(), Some(creep));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub type Followers<V, P = ()> = Pool<Follower<V>, P>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement<V> {
    pub translation: V,
    /// In 2D it is about Z.
    pub rotation: Quat,
    pub scale: f32,
}

/// A journey along a [`Path`], to be [spawned](Pool::spawn) in a pool.
///
/// Unless told otherwise it covers the path evenly in one second and finishes, with tag 0. Its
/// numbers are checked when it is spawned. Speeds, distances and offsets are in the path's own
/// units, before any [scale](Follower::scale).
///
/// The pool shares the path for as long as a follower is on it, so you can drop yours at any time.
///
/// ```
/// use tweenswarm::{Follower, Followers, Path};
///
/// let petal = Path::bezier(&[[0.0, 0.0], [300.0, 200.0], [300.0, -200.0], [0.0, 0.0]]).build()?;
/// let mut ring = Followers::new();
/// for i in 0..10_000 {
///     let angle = i as f32 / 10_000.0 * std::f32::consts::TAU;
///     ring.spawn(Follower::new(&petal).speed(120.0).rotate(angle).translate([400.0, 300.0]))?;
/// }
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a follower does nothing until it is spawned"]
pub struct Follower<V> {
    pub(crate) path: Path<V>,
    /// `None` takes the schedule's duration.
    pub(crate) speed: Option<f32>,
    pub(crate) schedule: Schedule,
    pub(crate) ease: Ease,
    pub(crate) rate: f32,
    pub(crate) backwards: bool,
    /// `None` is the end of the path that it sets off from.
    pub(crate) start: Option<f32>,
    pub(crate) offset: Option<f32>,
    pub(crate) placement: Option<Placement<V>>,
    pub(crate) report_marks: bool,
    hitbox: Option<Hitbox>,
    tag: u64,
}

impl<V: Spatial> Follower<V> {
    /// A follower of `path`.
    #[inline]
    pub fn new(path: &Path<V>) -> Self {
        Self {
            path: path.clone(),
            speed: None,
            schedule: Schedule::ONE_SECOND,
            ease: Ease::LINEAR,
            rate: 1.0,
            backwards: false,
            start: None,
            offset: None,
            placement: None,
            report_marks: false,
            hitbox: None,
            tag: 0,
        }
    }

    /// Moves this far each second, from 0 up; with an ease, on average. It replaces a duration.
    ///
    /// At 0 it cannot have a delay, and its [rate](Pool::rate) is its speed. To spawn one frozen, it is better to give
    /// it its speed and a [rate](Follower::rate) of 0.
    #[inline]
    pub fn speed(mut self, speed: f32) -> Self {
        self.speed = Some(speed);
        self
    }

    /// Covers the whole path, which is one lap, in this time. It replaces a speed.
    #[inline]
    pub fn duration(mut self, duration: impl Seconds) -> Self {
        self.speed = None;
        self.schedule.set_duration(duration.to_seconds());
        self
    }

    /// Starts at this [rate](Pool::set_rate), from 0 up, in place of 1. At 0 it is frozen, and any delay waits too.
    #[inline]
    pub fn rate(mut self, rate: f32) -> Self {
        self.rate = rate;
        self
    }

    /// Goes from the end of the path to its start. Its delay, ease, laps and speed work as they do for any other,
    /// and it finishes at the path's start. Distances are still measured from there, and left is still the path's.
    #[inline]
    pub fn backwards(mut self) -> Self {
        self.backwards = true;
        self
    }

    /// The ease of each lap. If it overshoots, an open path clamps it and a closed one wraps.
    /// Its own [duration](Ease::duration) applies unless a duration or a speed is given.
    #[inline]
    pub fn ease(mut self, ease: Ease) -> Self {
        self.schedule.suggest_duration(ease.duration());
        self.ease = ease;
        self
    }

    /// A wait before it sets off. A negative delay starts part-way.
    #[inline]
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.schedule.delay = delay.to_seconds();
        self
    }

    /// Starts, and waits out any delay, this far along the path. The first lap is that much shorter.
    #[inline]
    pub fn start_at(mut self, distance: f32) -> Self {
        self.start = Some(distance);
        self
    }

    /// Covers the path `count` times in all, at least once. There and back again is two.
    ///
    /// `repeat` is [`Repeat::Restart`], which on a closed path is seamless, or [`Repeat::PingPong`].
    /// Laps that take no time count as one, or as two if that is where they end.
    #[inline]
    pub fn laps(mut self, count: u32, repeat: Repeat) -> Self {
        (self.schedule.laps, self.schedule.repeat) = (Some(count), repeat);
        self
    }

    /// Plays [laps](Follower::laps) until it is removed or told to finish.
    #[inline]
    pub fn endless(mut self, repeat: Repeat) -> Self {
        (self.schedule.laps, self.schedule.repeat) = (None, repeat);
        self
    }

    /// Stays in the pool at its end, with an [`EventKind::Arrived`](crate::EventKind::Arrived) in place
    /// of a finish. It sets off again if it is reversed, restarted or moved back.
    #[inline]
    pub fn hold(mut self) -> Self {
        self.schedule.holds = true;
        self
    }

    /// Keeps this far to the left of the path, or to the right if negative, whichever way it is
    /// going. Left of +X is +Y in 2D, and in 3D it is -Z of the path's [frame](Path::rotation).
    /// It jumps at a sharp corner.
    #[inline]
    pub fn offset(mut self, left: f32) -> Self {
        self.offset = Some(left);
        self
    }

    /// Moves the path for this follower, after scaling and rotating it about the origin.
    #[inline]
    pub fn translate(self, translation: impl IntoValue<Value = V>) -> Self {
        self.placed(|placement| placement.translation = translation.into_value())
    }

    /// Scales the path for this follower. It takes as long as on the path itself, and so moves
    /// `scale` times as fast as its speed says.
    #[inline]
    pub fn scale(self, scale: f32) -> Self {
        self.placed(|placement| placement.scale = scale)
    }

    /// Your own number, which comes back with the follower's values and events.
    #[inline]
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// A hitbox of its own, in place of [the pool's](Pool::set_default_hitbox).
    #[cfg(feature = "hits")]
    #[inline]
    pub fn hitbox(mut self, hitbox: Hitbox) -> Self {
        self.hitbox = Some(hitbox);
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

    /// Asks for an [`EventKind::Passed`](crate::EventKind::Passed) at each of the path's
    /// [marks](Path::with_marks).
    #[inline]
    pub fn report_marks(mut self) -> Self {
        self.report_marks = true;
        self
    }

    /// Finds an option that would do nothing, as [`Tween::check_options`](crate::Tween::check_options) does.
    ///
    /// # Errors
    /// [`Error::Incompatible`], with the option and what it needs.
    #[inline]
    pub fn check_options(&self) -> Result<(), Error> {
        self.schedule.check_options()
    }

    #[inline]
    fn placed(mut self, change: impl FnOnce(&mut Placement<V>)) -> Self {
        change(self.placement.get_or_insert(Placement {
            translation: V::zeroed(),
            rotation: Quat::IDENTITY,
            scale: 1.0,
        }));
        self
    }
}

impl Follower<Vec2> {
    /// Rotates the path for this follower, by radians from +X towards +Y.
    #[inline]
    pub fn rotate(self, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle / 2.0);
        self.placed(|placement| placement.rotation = Quat::from_xyzw(0.0, 0.0, sin, cos))
    }
}

impl Follower<Vec3> {
    /// Rotates the path for this follower. The quaternion is normalised.
    #[inline]
    pub fn rotate(self, rotation: Quat) -> Self {
        self.placed(|placement| placement.rotation = rotation)
    }
}

impl<V: Spatial> Motion for Follower<V> {
    type Value = V;
}
