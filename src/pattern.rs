//! Patterns: describing many entities that are fired together, or one after another.

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use crate::error::refuse_idle;
use crate::flight::{Figure, Firing, Formation, Heading};
use crate::value::in_space;
use crate::{Emitter, Error, IntoValue, Motion, Place, Pool, Seconds, Spatial};

/// A [`Motion`] or a [`Plan`](crate::Plan), or a reference to either. It is sealed.
#[diagnostic::on_unimplemented(note = "give a `Shot`, a `Plan`, a `Tween` or a `Follower`")]
#[expect(private_bounds, reason = "seals the trait")]
pub trait IntoMotion: Sealed {
    /// The motion that this stands for.
    type Motion: Motion;

    /// That motion.
    fn into_motion(self) -> Self::Motion;
}

pub(crate) trait Sealed {}

impl<M: Motion> Sealed for M {}
impl<M: Motion> IntoMotion for M {
    type Motion = M;

    fn into_motion(self) -> M {
        self
    }
}

/// Has a reference to one of these types stand for a copy of it.
macro_rules! by_reference {
    ($($owned:ident),*) => {$(
        impl<V: Spatial> crate::pattern::Sealed for &$owned<V> {}
        impl<V: Spatial> crate::IntoMotion for &$owned<V> {
            type Motion = <$owned<V> as crate::IntoMotion>::Motion;

            fn into_motion(self) -> Self::Motion {
                self.clone().into_motion()
            }
        }
    )*};
}
pub(crate) use by_reference;

/// Many entities fired from one muzzle, in one burst or in many, for a pool to [emit](Pool::emit) or for a
/// shot to [split](crate::Shot::split) into.
///
/// Unless told otherwise it fires once, at once, from the origin, and faces +X. Angles are in radians, and
/// numbers are checked when it is emitted.
///
/// ```
/// use tweenswarm::{Pattern, Shot, Shots, Vec2};
///
/// let mut bullets = Shots::<Vec2>::new();
/// let boss = bullets.add_anchor([400.0, 100.0])?;
/// let spiral = Pattern::ring(6).of(Shot::new().speed(120.0).lasting(5.0));
/// bullets.emit(spiral.every(0.1).spin(0.13).from(boss))?;
///
/// bullets.step(0.95, &mut Vec::new())?;
/// assert_eq!(bullets.len(), 60);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a pattern does nothing until it is emitted"]
pub struct Pattern<M> {
    pub(crate) firing: Firing,
    motion: Option<M>,
}

impl<M: Motion<Value: Spatial>> Pattern<M> {
    fn new(figure: Figure, count: u32) -> Self {
        Self { firing: Firing::of(Formation::new(figure, count)), motion: None }
    }

    /// `count` directions evenly round a circle, of which the first is straight ahead. A ring of 1 is a
    /// single stream, and one that [spins](Pattern::spin) is a spiral.
    pub fn ring(count: u32) -> Self {
        Self::new(Figure::Ring, count)
    }

    /// `count` directions evenly over an arc, with `angle` from the first to the last. Its middle is straight
    /// ahead.
    pub fn fan(count: u32, angle: f32) -> Self {
        Self::new(Figure::Fan(angle), count)
    }

    /// What it fires: a [`Shot`](crate::Shot), a [`Plan`](crate::Plan), a [`Tween`](crate::Tween) or a
    /// [`Follower`](crate::Follower).
    ///
    /// Describe a tween or a follower as if it were fired from the origin along +X. The pattern turns it and
    /// moves it to the muzzle.
    ///
    /// A shot sets off in the pattern's direction. If the pattern has no muzzle or no facing of its own, it
    /// takes the shot's. A shot's gravity, drift, axis and later legs are not turned.
    pub fn of(self, motion: impl IntoMotion<Motion = M>) -> Self {
        Self { motion: Some(motion.into_motion()), ..self }
    }

    /// The muzzle. From an anchor that moves, each burst leaves from where that was at its own instant.
    pub fn from(mut self, muzzle: impl Place<M::Value>) -> Self {
        self.firing.from = Some(muzzle.into());
        self
    }

    /// Faces along a vector of any length.
    pub fn heading(mut self, direction: impl IntoValue<Value = M::Value>) -> Self {
        self.firing.heading = Heading::Along(in_space(direction));
        self
    }

    /// Faces `target` afresh for each burst.
    pub fn aimed_at(mut self, target: impl Place<M::Value>) -> Self {
        self.firing.heading = Heading::At(target.into());
        self
    }

    /// Fires `layers` entities in each direction. Their speeds go evenly from the motion's own to `last` times
    /// that. A tween is made faster by a shorter duration.
    pub fn stack(mut self, layers: u32, last: f32) -> Self {
        (self.firing.formation.layers, self.firing.formation.last_speed) = (layers, last);
        self
    }

    /// Starts each entity this far out from the muzzle.
    pub fn radius(mut self, radius: f32) -> Self {
        self.firing.formation.radius = radius;
        self
    }

    /// Turns each entity at random, evenly within an arc of this whole angle. In 3D that is a cone.
    pub fn scatter(mut self, angle: f32) -> Self {
        self.firing.formation.scatter = angle;
        self
    }

    /// Makes each entity faster or slower at random, by up to this share of its speed, from 0 to 1.
    pub fn scatter_speed(mut self, share: f32) -> Self {
        self.firing.formation.speed_scatter = share;
        self
    }

    /// The same seed gives the same scatter. With none, each emitter and each split scatters in its own way,
    /// which is still the same in every replay.
    pub fn seed(mut self, seed: u64) -> Self {
        self.firing.seed = Some(seed);
        self
    }

    /// Fires a burst each time that `interval` passes, until it is stopped or has fired its
    /// [number of them](Pattern::bursts). The interval may be far less than a step.
    pub fn every(mut self, interval: impl Seconds) -> Self {
        self.firing.interval = Some(interval.to_seconds());
        self
    }

    /// Ends after this many bursts.
    pub fn bursts(mut self, count: u32) -> Self {
        self.firing.bursts = Some(count);
        self
    }

    /// Turns each burst by this angle from the one before. A cone or a sphere turns about its facing.
    pub fn spin(mut self, angle: f32) -> Self {
        self.firing.formation.spin = angle;
        self
    }

    /// A wait before the first burst.
    pub fn delay(mut self, delay: impl Seconds) -> Self {
        self.firing.delay = delay.to_seconds();
        self
    }

    /// Finds an option that would do nothing, as [`Tween::check_options`](crate::Tween::check_options) does.
    /// It does not look at what the pattern fires.
    ///
    /// # Errors
    /// [`Error::Incompatible`], with the option and what it needs.
    #[inline]
    pub fn check_options(&self) -> Result<(), Error> {
        let Firing { formation, interval, .. } = self.firing;
        refuse_idle(formation.spin != 0.0 && interval.is_none(), "a spin", "a time between bursts")
    }

    pub(crate) fn into_parts(self) -> Result<(Firing, M), Error> {
        let needs = "something to fire: call `of`";
        Ok((self.firing, self.motion.ok_or(Error::Incompatible { what: "a pattern", needs })?))
    }
}

impl<M: Motion<Value = Vec2>> Pattern<M> {
    /// Faces this angle, from +X towards +Y.
    pub fn angle(mut self, angle: f32) -> Self {
        self.firing.heading = Heading::from_angle(angle);
        self
    }
}

impl<M: Motion<Value = Vec3>> Pattern<M> {
    /// `count` directions evenly round the rim of a cone about its facing, with `angle` from one side of the
    /// rim to the other. To fill a cone, [scatter](Pattern::scatter) one of angle 0.
    ///
    /// Each tween or follower is also rolled about the facing, so curves bulge out on every side.
    pub fn cone(count: u32, angle: f32) -> Self {
        Self::new(Figure::Cone(angle), count)
    }

    /// `count` directions spread evenly over a sphere.
    pub fn sphere(count: u32) -> Self {
        Self::new(Figure::Sphere, count)
    }

    /// Which way is up: a ring or a fan lies across it, as far as its facing allows. The default is +Z.
    pub fn axis(mut self, axis: impl IntoValue<Value = Vec3>) -> Self {
        self.firing.axis = axis.into_value();
        self
    }
}

impl<M: Motion<Value: Spatial>> Pool<M> {
    /// Begins firing a pattern. Its first burst is at the present, and the next step fires it.
    ///
    /// Each step fires the bursts that fall within it, and moves them on by the time since. So a pattern is
    /// the same at any frame rate. To learn its entities' handles, have them report their start.
    ///
    /// # Errors
    /// If a number in the pattern or in what it fires is out of range, or its muzzle is a stale anchor.
    pub fn emit(&mut self, pattern: Pattern<M>) -> Result<Emitter, Error> {
        self.emit_with(pattern, ())
    }
}

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    /// As [`Pool::emit`], with the [payload](Pool::with_payload) of every entity.
    ///
    /// # Errors
    /// As for [`Pool::emit`].
    pub fn emit_with(&mut self, pattern: Pattern<M>, payload: P) -> Result<Emitter, Error> {
        let (firing, motion) = pattern.into_parts()?;
        self.start_emitter(motion.into_any_salvo(firing), payload)
    }
}
