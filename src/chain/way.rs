//! The ways in which an action can move one property.

use std::any::Any;

use prefetch_index::prefetch_index;

use super::property::PropertyId;
use super::track::{Begun, Cue, Numbers, Tracks, from_numbers, to_numbers};
use super::{Error, Host, Property};
use crate::{Ease, Follower, Motion, Path, Quat, Spatial, Transform, Tween, Value, Vector};

/// A move whose start is not known yet.
pub(super) trait Way: Send + Sync + 'static {
    type Value: Value;
    type Motion: Motion<Value = Self::Value> + 'static;

    fn motion(&self, start: Self::Value, ease: Ease, cue: &Cue) -> Self::Motion;

    /// Its line from start to end, unless it has a start of its own.
    fn line(&self) -> Option<&Line<Self::Value>>;
}

fn timed<V: Value>(tween: Tween<V>, ease: Ease, cue: &Cue) -> Tween<V> {
    let (duration, delay) = cue.times();
    tween.duration(duration).delay(delay).ease(ease).tag(cue.tag.0)
}

/// `value` moved by `by`, or moved back. Rotations compose, and a transform's scale multiplies.
fn shifted<V: Value>(value: V, by: V, back: bool) -> V {
    let turned = |rotation: Quat, by: Quat| {
        // In `f64`, whose quaternions have the same arithmetic on every platform.
        let by = if back { by.conjugate() } else { by };
        (by.as_dquat().normalize() * rotation.as_dquat()).as_quat()
    };
    let pair: &dyn Any = &[value, by];
    if let Some(&[rotation, by]) = pair.downcast_ref::<[Quat; 2]>() {
        from_numbers(&to_numbers(turned(rotation, by)))
    } else if let Some(&[t, by]) = pair.downcast_ref::<[Transform; 2]>() {
        let scale = if back { t.scale() / by.scale() } else { t.scale() * by.scale() };
        let translation = shifted(t.translation(), by.translation(), back);
        from_numbers(&to_numbers(Transform::new(
            translation,
            turned(t.rotation(), by.rotation()),
            scale,
        )))
    } else {
        let (value, by, sign) = (to_numbers(value), to_numbers(by), if back { -1.0 } else { 1.0 });
        from_numbers(&std::array::from_fn(|axis| value[axis] + sign * by[axis]))
    }
}

/// How the values that an action is given are meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    To,
    By,
    Set,
}

impl Mode {
    fn place<V: Value>(self, given: V, start: V) -> V {
        if self == Self::By { shifted(start, given, false) } else { given }
    }
}

pub(super) struct Line<V>(pub Mode, pub V);

impl<V: Value> Way for Line<V> {
    type Value = V;
    type Motion = Tween<V>;

    #[inline]
    fn motion(&self, start: V, ease: Ease, cue: &Cue) -> Tween<V> {
        timed(Tween::line(start, self.0.place(self.1, start)), ease, cue)
    }

    fn line(&self) -> Option<&Self> {
        Some(self)
    }
}

/// The line to its end, and one or two control points.
pub(super) struct Bezier<V>(pub Line<V>, pub V, pub Option<V>);

impl<V: Vector> Way for Bezier<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn motion(&self, start: V, ease: Ease, cue: &Cue) -> Tween<V> {
        let &Self(Line(mode, end), first, second) = self;
        let [first, end] = [first, end].map(|given| mode.place(given, start));
        let curve = match second {
            None => Tween::quadratic(start, first, end),
            Some(second) => Tween::cubic(start, first, mode.place(second, start), end),
        };
        timed(curve, ease, cue)
    }

    fn line(&self) -> Option<&Line<V>> {
        Some(&self.0)
    }
}

impl<V: Spatial> Way for Path<V> {
    type Value = V;
    type Motion = Follower<V>;

    fn motion(&self, _: V, ease: Ease, cue: &Cue) -> Follower<V> {
        let (duration, delay) = cue.times();
        Follower::new(self).duration(duration).delay(delay).ease(ease).tag(cue.tag.0)
    }

    fn line(&self) -> Option<&Line<V>> {
        None
    }
}

/// What a move in a ping-pong does with its stack.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Memory {
    None,
    /// It pushes the property's value, and then its own start.
    Push,
    /// It pops that start.
    Pop,
}

/// A property and its way, whatever their types.
pub(super) trait Move<H: Host>: Send + Sync {
    fn property(&self) -> PropertyId;

    /// `None` for a path.
    fn mode(&self) -> Option<Mode>;

    /// Asks for it to be brought into the cache.
    fn prefetch(&self);

    /// It is `None` if the target lacks the property. A reversed `by` also pushes where it must end.
    fn begin(
        &self,
        tracks: &mut Tracks<H>,
        at: (&mut H, H::Target),
        memory: (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error>;

    /// As [`Property::write_one`].
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool;
}

pub(super) struct MoveOf<H: Host, W: Way> {
    property: Property<H, W::Value>,
    id: PropertyId,
    way: W,
}

impl<H: Host, W: Way> MoveOf<H, W> {
    pub fn new(property: Property<H, W::Value>, way: W) -> Self {
        Self { property, id: property.id(), way }
    }

    #[inline]
    fn start(
        &self,
        (host, target): (&mut H, H::Target),
        (memory, stack): (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Option<W::Value> {
        let value = match (memory, self.way.line()) {
            (Memory::Pop, _) => return stack.pop().as_ref().map(from_numbers),
            (Memory::None, Some(&Line(Mode::Set, value))) => value,
            _ => self.property.read(host, target)?,
        };
        let undone = self.way.line().filter(|_| cue.backwards);
        // An ease that comes back to 0, such as a hop, ends where it starts.
        let start = undone
            .filter(|_| ease.sample(1.0) >= 0.5)
            .map_or(value, |line| shifted(value, line.1, true));
        if memory == Memory::Push {
            stack.extend([value, start].map(to_numbers));
        }
        stack.extend(undone.map(|_| to_numbers(start)));
        Some(start)
    }
}

impl<H: Host, W: Way> Move<H> for MoveOf<H, W> {
    fn property(&self) -> PropertyId {
        self.id
    }

    fn mode(&self) -> Option<Mode> {
        self.way.line().map(|line| line.0)
    }

    fn prefetch(&self) {
        [0, 1].into_iter().for_each(|edge| prefetch_index(std::slice::from_ref(self), edge));
    }

    fn begin(
        &self,
        tracks: &mut Tracks<H>,
        at: (&mut H, H::Target),
        memory: (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error> {
        let motion = self
            .start(at, memory, ease, cue)
            .map(|start| self.way.motion(start, ease.clone(), cue));
        motion.map(|motion| tracks.play(self.id, self.property, motion, cue)).transpose()
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool {
        self.property.write_one(host, target, from_numbers(value), lost)
    }
}
