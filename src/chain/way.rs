//! The ways in which an action can move one property.

use std::any::{Any, TypeId};

use super::track::{Begun, Cue, Numbers, Tracks, from_numbers, to_numbers};
use super::{Error, Host, Property};
use crate::{Ease, Follow, Motion, Path, Quat, Spatial, Transform, Tween, Value, Vector};

/// A move whose start is not known yet.
pub(super) trait Way: Send + Sync + 'static {
    type Value: Value;
    type Motion: Motion<Value = Self::Value> + 'static;

    fn motion(&self, start: Self::Value, ease: Ease, cue: &Cue) -> Self::Motion;

    /// Where it must start to end on `end`, if it can be played backwards from anywhere.
    fn start_before(&self, end: Self::Value) -> Option<Self::Value>;

    fn is_reversible(&self) -> bool;

    /// A start that will do in place of the property's value, if that makes no difference.
    fn own_start(&self) -> Option<Self::Value> {
        None
    }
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

    fn start_before(&self, end: V) -> Option<V> {
        self.is_reversible().then(|| shifted(end, self.1, true))
    }

    fn is_reversible(&self) -> bool {
        self.0 == Mode::By
    }

    fn own_start(&self) -> Option<V> {
        (self.0 == Mode::Set).then_some(self.1)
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

    fn start_before(&self, end: V) -> Option<V> {
        self.0.start_before(end)
    }

    fn is_reversible(&self) -> bool {
        self.0.is_reversible()
    }
}

impl<V: Spatial> Way for Path<V> {
    type Value = V;
    type Motion = Follow<V>;

    fn motion(&self, _: V, ease: Ease, cue: &Cue) -> Follow<V> {
        let (duration, delay) = cue.times();
        Follow::new(self).duration(duration).delay(delay).ease(ease).tag(cue.tag.0)
    }

    fn start_before(&self, end: V) -> Option<V> {
        Some(end)
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn own_start(&self) -> Option<V> {
        Some(V::zeroed())
    }
}

/// Where a move gets its start from.
pub(super) enum Start<'a> {
    Host,
    /// From the host, and it is kept here for the way back.
    Remember(&'a mut Vec<Numbers>),
    Recall(Numbers),
}

/// A property and its way, whatever their types.
pub(super) trait Move<H: Host>: Send + Sync {
    fn property(&self) -> TypeId;

    fn is_reversible(&self) -> bool;

    /// Brings it into the cache.
    fn fetch(&self);

    /// It is `None` if the target lacks the property.
    fn begin(
        &self,
        tracks: &mut Tracks<H>,
        at: (&mut H, H::Target),
        start: Start<'_>,
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error>;
}

pub(super) struct MoveOf<H: Host, W: Way> {
    property: Property<H, W::Value>,
    id: TypeId,
    way: W,
}

impl<H: Host, W: Way> MoveOf<H, W> {
    pub fn new(property: Property<H, W::Value>, way: W) -> Self {
        Self { property, id: property.id(), way }
    }

    #[inline]
    fn read_start(
        &self,
        (host, target): (&mut H, H::Target),
        ease: &Ease,
        cue: &Cue,
    ) -> Option<W::Value> {
        let value = self.property.read(host, target)?;
        // An ease that comes back to 0, such as a hop, ends where it starts.
        let ends_here = cue.backwards && ease.sample(1.0) >= 0.5;
        Some(ends_here.then(|| self.way.start_before(value)).flatten().unwrap_or(value))
    }
}

impl<H: Host, W: Way> Move<H> for MoveOf<H, W> {
    fn property(&self) -> TypeId {
        self.id
    }

    fn is_reversible(&self) -> bool {
        self.way.is_reversible()
    }

    fn fetch(&self) {
        std::hint::black_box((self.property, self.id, self.way.is_reversible()));
    }

    fn begin(
        &self,
        tracks: &mut Tracks<H>,
        at: (&mut H, H::Target),
        start: Start<'_>,
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Option<Begun>, Error> {
        let start = match start {
            Start::Host => self.way.own_start().or_else(|| self.read_start(at, ease, cue)),
            Start::Remember(starts) => {
                self.read_start(at, ease, cue).inspect(|&start| starts.push(to_numbers(start)))
            }
            Start::Recall(start) => Some(from_numbers(&start)),
        };
        start
            .map(|start| {
                tracks.play(self.id, self.property, self.way.motion(start, ease.clone(), cue), cue)
            })
            .transpose()
    }
}
