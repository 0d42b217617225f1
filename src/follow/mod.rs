//! Followers: describing one, and what only a pool of them can do.

mod steer;

use glam::{Quat, Vec2, Vec3};

use crate::error::in_range;
use crate::kernel::{Extra, ExtraColumns, Shape};
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::pool::{Describe, Entry};
use crate::time::{Gait, Schedule};
use crate::value::{check_coordinates, coordinates, dims, into_value, unit_rotation};
use crate::{Ease, Error, IntoValue, Motion, Path, Pool, Repeat, Seconds, Spatial};

/// A pool of followers in `Vec2` or `Vec3`. Most of its methods are on [`Pool`].
///
/// ```
/// use tweenswarm::{Follow, Followers, Path, Vec2};
///
/// let route = Path::polyline(&[[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]]).build()?;
/// let mut creeps = Followers::<Vec2>::new();
/// let creep = creeps.spawn(Follow::new(&route).speed(50.0))?;
///
/// creeps.step(1.0, &mut Vec::new())?;
/// creeps.set_speed(creep, 100.0)?;
/// creeps.step(1.0, &mut Vec::new())?;
/// assert_eq!(creeps.value(creep), Some(Vec2::new(100.0, 50.0)));
/// assert_eq!(creeps.nearest_end(), Some(creep));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub type Followers<V> = Pool<Follow<V>>;

/// What a follower does when it gets to the end of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AtEnd {
    /// Leaves the pool with an [`EventKind::Finished`](crate::EventKind::Finished).
    #[default]
    Finish,
    /// Stays there, with an [`EventKind::Arrived`](crate::EventKind::Arrived). It sets off again
    /// if it is reversed or moved back.
    Hold,
    /// Goes on from the start, for ever. On a closed path that is seamless.
    Loop,
    /// Goes back and forth for ever.
    TurnBack,
}

#[derive(Clone, Copy, Debug)]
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
/// units, before any [scale](Follow::scale).
///
/// The pool shares the path for as long as a follower is on it, so you can drop yours at any time.
///
/// ```
/// use tweenswarm::{Follow, Followers, Path};
///
/// let petal = Path::bezier(&[[0.0, 0.0], [300.0, 200.0], [300.0, -200.0], [0.0, 0.0]]).build()?;
/// let mut ring = Followers::new();
/// for i in 0..10_000 {
///     let angle = i as f32 / 10_000.0 * std::f32::consts::TAU;
///     ring.spawn(Follow::new(&petal).speed(120.0).angle(angle).translation([400.0, 300.0]))?;
/// }
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a follower does nothing until it is spawned"]
pub struct Follow<V> {
    pub(crate) path: Path<V>,
    /// `None` takes the schedule's duration.
    pub(crate) speed: Option<f32>,
    pub(crate) schedule: Schedule,
    pub(crate) ease: Ease,
    pub(crate) start: f32,
    pub(crate) at_end: AtEnd,
    pub(crate) offset: Option<f32>,
    pub(crate) placement: Option<Placement<V>>,
    pub(crate) report_marks: bool,
    tag: u64,
}

impl<V: Spatial> Follow<V> {
    /// A follower of `path`.
    #[inline]
    pub fn new(path: &Path<V>) -> Self {
        Self {
            path: path.clone(),
            speed: None,
            schedule: Schedule::ONE_SECOND,
            ease: Ease::LINEAR,
            start: 0.0,
            at_end: AtEnd::Finish,
            offset: None,
            placement: None,
            report_marks: false,
            tag: 0,
        }
    }

    /// Moves this far each second, from 0 up; with an ease, on average. It replaces a duration.
    /// One that is spawned frozen, at 0, cannot have a delay.
    #[inline]
    pub fn speed(mut self, speed: f32) -> Self {
        self.speed = Some(speed);
        self
    }

    /// Covers the whole path in this time. It replaces a speed.
    #[inline]
    pub fn duration(mut self, duration: impl Seconds) -> Self {
        self.speed = None;
        self.schedule.set_duration(duration.to_seconds());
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
        self.start = distance;
        self
    }

    /// What it does at the end of the path.
    #[inline]
    pub fn at_end(mut self, at_end: AtEnd) -> Self {
        self.at_end = at_end;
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
    pub fn translation(self, translation: impl IntoValue<Value = V>) -> Self {
        self.placed(|placement| placement.translation = into_value(translation))
    }

    /// Scales the path for this follower. It takes as long as on the path itself.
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

    /// Asks for an [`EventKind::Started`](crate::EventKind::Started).
    #[inline]
    pub fn report_start(mut self) -> Self {
        self.schedule.report_start = true;
        self
    }

    /// Asks for an [`EventKind::Looped`](crate::EventKind::Looped) when it loops or turns back.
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

impl Follow<Vec2> {
    /// Rotates the path for this follower, by radians from +X towards +Y.
    #[inline]
    pub fn angle(self, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle / 2.0);
        self.placed(|placement| placement.rotation = Quat::from_xyzw(0.0, 0.0, sin, cos))
    }
}

impl Follow<Vec3> {
    /// Rotates the path for this follower. The quaternion is normalised.
    #[inline]
    pub fn rotation(self, rotation: Quat) -> Self {
        self.placed(|placement| placement.rotation = rotation)
    }
}

impl<V: Spatial> Placement<V> {
    fn add_to(&self, columns: &mut ExtraColumns) -> Result<(), Error> {
        let scale = in_range("the scale", self.scale, 0.0, MAX_SPEED)?;
        check_coordinates("a coordinate of the translation", coordinates(&[self.translation]))?;
        let unit = unit_rotation(self.rotation.to_array())?;
        let [_, _, z, w] = unit.map(f64::from);
        columns.add(Extra::Placement, &[scale]);
        columns.add(Extra::Placement, coordinates(&[self.translation]));
        if dims::<V>() == 2 {
            columns.add(
                Extra::Placement,
                &[w * w - z * z, 2.0 * z * w].map(|x| (x / (w * w + z * z)) as f32),
            );
        } else {
            columns.add(Extra::Placement, &unit);
        }
        Ok(())
    }
}

impl<V: Spatial> Motion for Follow<V> {
    type Value = V;
}

impl<V: Spatial> Describe for Follow<V> {
    const MAX_SPEED: f32 = MAX_COORDINATE;

    fn describe<R>(
        &self,
        now: f64,
        store: impl FnOnce(&Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let route = &self.path.route;
        check_coordinates("the starting distance", &[self.start])?;
        let (laps, repeat) = match self.at_end {
            AtEnd::Finish | AtEnd::Hold => (Some(1), Repeat::Restart),
            AtEnd::Loop => (None, Repeat::Restart),
            AtEnd::TurnBack => (None, Repeat::PingPong),
        };
        let schedule = Schedule { laps, repeat, ..self.schedule };
        let (mut timeline, gait) = match self.speed {
            Some(speed) => Gait::at_speed(
                route.length,
                in_range("the speed", speed, 0.0, MAX_COORDINATE)?,
                schedule,
                now,
            )?,
            None => Gait::in_duration(route.length, schedule, now)?,
        };
        // At a speed, a path of no length is covered at once.
        let covered = route.length == 0.0 && laps.is_some() && self.speed.is_some();
        let fraction = if covered {
            1.0
        } else if self.start == 0.0 {
            0.0
        } else {
            self.ease.time_of(route.way(self.start.into()))
        };
        timeline.start_at(fraction, self.report_marks);
        timeline.notes.holds = self.at_end == AtEnd::Hold;

        let mut extra = ExtraColumns::default();
        extra.add(Extra::Gait, &gait.columns());
        if route.closed {
            extra.add(Extra::Closed, &[]);
        }
        if let Some(offset) = self.offset {
            check_coordinates("the offset", &[offset])?;
            extra.add(Extra::Offset, &[offset]);
        }
        self.placement.iter().try_for_each(|placement| placement.add_to(&mut extra))?;
        store(&Entry {
            timeline: &timeline,
            ease: &self.ease,
            shape: Shape::Path,
            dims: dims::<V>() as u8,
            numbers: &[],
            route: Some(route),
            shown: &[],
            extra: &extra,
            tag: self.tag,
        })
    }
}
