//! The ways in which an action can move one property.

use std::any::Any;

use prefetch_index::prefetch_index;

use super::pools::{Begun, Cue, Numbers, Pools, from_numbers, to_numbers};
use super::property::PropertyId;
use super::{Error, Host, Property};
use crate::{Ease, Follower, Motion, Path, Quat, Spatial, Transform, Tween, Value, Vector};

/// The course of a move: a line, a Bézier or a path. The value that it starts from is not known
/// until the move begins.
pub(super) trait Course: Send + Sync + 'static {
    type Value: Value;
    type Motion: Motion<Value = Self::Value> + 'static;

    fn motion(&self, start: Self::Value, ease: Ease, cue: &Cue) -> Self::Motion;

    /// Where the course ends. It is `None` for a path, which ignores the value that it starts from.
    fn goal(&self) -> Option<&Goal<Self::Value>>;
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
    /// The value that `given` stands for in a move that begins at `start`.
    fn resolve<V: Value>(self, given: V, start: V) -> V {
        if self == Self::By { shifted(start, given, false) } else { given }
    }
}

/// Where a move ends. As a course of its own, it is the straight line there.
pub(super) struct Goal<V> {
    pub mode: Mode,
    pub value: V,
}

impl<V: Value> Course for Goal<V> {
    type Value = V;
    type Motion = Tween<V>;

    #[inline]
    fn motion(&self, start: V, ease: Ease, cue: &Cue) -> Tween<V> {
        timed(Tween::line(start, self.mode.resolve(self.value, start)), ease, cue)
    }

    fn goal(&self) -> Option<&Self> {
        Some(self)
    }
}

/// A curve to `goal` with one or two control points, which are read in the goal's mode.
pub(super) struct Bezier<V> {
    pub goal: Goal<V>,
    pub first: V,
    pub second: Option<V>,
}

impl<V: Vector> Course for Bezier<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn motion(&self, start: V, ease: Ease, cue: &Cue) -> Tween<V> {
        let &Self { goal: Goal { mode, value: end }, first, second } = self;
        let [first, end] = [first, end].map(|given| mode.resolve(given, start));
        let curve = match second {
            None => Tween::quadratic(start, first, end),
            Some(second) => Tween::cubic(start, first, mode.resolve(second, start), end),
        };
        timed(curve, ease, cue)
    }

    fn goal(&self) -> Option<&Goal<V>> {
        Some(&self.goal)
    }
}

impl<V: Spatial> Course for Path<V> {
    type Value = V;
    type Motion = Follower<V>;

    fn motion(&self, _: V, ease: Ease, cue: &Cue) -> Follower<V> {
        let (duration, delay) = cue.times();
        Follower::new(self).duration(duration).delay(delay).ease(ease).tag(cue.tag.0)
    }

    fn goal(&self) -> Option<&Goal<V>> {
        None
    }
}

/// What a move does with its stack of saved values. A ping-pong must come back to the very values
/// that it began from, so its moves save them on the way out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Memory {
    /// The move is in no ping-pong.
    None,
    /// On the way out, the move pushes the property's value and then the start of its course.
    Push,
    /// On the way back, the move pops that start. The restore after it pops the property's value.
    Pop,
}

/// A [`MoveOf`] with its types erased.
pub(super) trait Move<H: Host>: Send + Sync {
    fn property(&self) -> PropertyId;

    /// `None` for a path.
    fn mode(&self) -> Option<Mode>;

    /// Asks for this move to be brought into the cache.
    fn prefetch(&self);

    /// Reads the move's start and spawns its row. Returns `None` if the target lacks the property.
    fn begin(
        &self,
        pools: &mut Pools<H>,
        at: (&mut H, H::Target),
        memory: (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error>;

    /// As [`Property::write_one`].
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool;
}

/// A property and the course that it is to take.
pub(super) struct MoveOf<H: Host, W: Course> {
    property: Property<H, W::Value>,
    id: PropertyId,
    course: W,
}

impl<H: Host, W: Course> MoveOf<H, W> {
    pub fn new(property: Property<H, W::Value>, course: W) -> Self {
        Self { property, id: property.id(), course }
    }

    /// The value that the course starts from, or `None` if the target lacks the property.
    ///
    /// A reversed `by` plays its course from the end, and that end must be the property's present
    /// value. So its start is that value less the change. The start is also pushed on the stack,
    /// for the restore that follows the move.
    #[inline]
    fn start(
        &self,
        (host, target): (&mut H, H::Target),
        (memory, stack): (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Option<W::Value> {
        let value = match (memory, self.course.goal()) {
            (Memory::Pop, _) => return stack.pop().as_ref().map(from_numbers),
            (Memory::None, Some(&Goal { mode: Mode::Set, value })) => value,
            _ => self.property.read(host, target)?,
        };
        let undone = self.course.goal().filter(|_| cue.backwards);
        // An ease that comes back to 0, such as a hop, ends where it starts: no change is undone.
        let start = match undone {
            Some(goal) if ease.sample(1.0) >= 0.5 => shifted(value, goal.value, true),
            _ => value,
        };
        if memory == Memory::Push {
            stack.extend([value, start].map(to_numbers));
        }
        if undone.is_some() {
            stack.push(to_numbers(start));
        }
        Some(start)
    }
}

impl<H: Host, W: Course> Move<H> for MoveOf<H, W> {
    fn property(&self) -> PropertyId {
        self.id
    }

    fn mode(&self) -> Option<Mode> {
        self.course.goal().map(|goal| goal.mode)
    }

    fn prefetch(&self) {
        // A move may straddle two cache lines. Index 1 is the address just past its end.
        for edge in [0, 1] {
            prefetch_index(std::slice::from_ref(self), edge);
        }
    }

    fn begin(
        &self,
        pools: &mut Pools<H>,
        at: (&mut H, H::Target),
        memory: (Memory, &mut Vec<Numbers>),
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error> {
        let Some(start) = self.start(at, memory, ease, cue) else { return Ok(None) };
        let motion = self.course.motion(start, ease.clone(), cue);
        pools.play(self.id, self.property, motion, cue).map(Some)
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool {
        self.property.write_one(host, target, from_numbers(value), lost)
    }
}
