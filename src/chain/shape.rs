//! The shapes that a move can have.

use std::any::Any;

use super::numbers::{Algebra, Numbers, count_of, from_numbers, split_count, to_numbers};
use super::pools::RowTiming;
use crate::{
    Ease, Effect, Follower, Motion, Path, Spatial, Tween, Value, Vec2, Vec3, Vec4, Vector,
};

/// How the values that an action is given are meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    To,
    By,
    Set,
    /// It is given where it begins, and ends where it finds the property.
    From,
    /// It is given both its ends, as a path is.
    Fixed,
    /// It ends where it begins.
    Effect,
}

/// Where a spring's starting velocity is kept within a move's *start*. A start is what a move learns only as it
/// begins: the property's value in its first numbers, and for a vector, this velocity after those.
pub(super) const VELOCITY: std::ops::Range<usize> = 4..8;

pub(super) trait MoveShape: Send + Sync + 'static {
    type Value: Value;
    type Motion: Motion<Value = Self::Value> + 'static;

    fn mode(&self) -> Mode;

    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Self::Motion;

    /// What it moves by, if that is its mode.
    fn change(&self) -> Option<Numbers> {
        None
    }

    /// Its two ends, if it is the straight line or the short turn between them.
    fn ends(&self, _start: &Numbers) -> Option<[Self::Value; 2]> {
        None
    }
}

#[inline]
fn timed<V: Value>(tween: Tween<V>, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<V> {
    let (duration, delay) = timing.times();
    let mut tween = tween.duration(duration).delay(delay).ease(ease).tag(timing.tag.0);
    if Algebra::of::<V>() == Algebra::Vector && start[VELOCITY] != [0.0; 4] {
        let velocity = to_numbers(Vec4::from_slice(&start[VELOCITY]));
        for throw in [throw::<f32>, throw::<Vec2>, throw::<Vec3>, throw::<Vec4>] {
            throw(&mut tween, &velocity);
        }
    }
    tween
}

/// Gives `tween` a velocity, if it is one of `V`.
fn throw<V: Vector>(tween: &mut dyn Any, velocity: &Numbers) {
    if let Some(tween) = tween.downcast_mut::<Tween<V>>() {
        *tween = tween.clone().spring_velocity(from_numbers::<V>(velocity));
    }
}

/// Where a move ends, or for [`Mode::From`] where it begins. As a course of its own, it is the straight line.
pub(super) struct Goal<V> {
    pub mode: Mode,
    pub value: V,
}

impl<V: Value> Goal<V> {
    /// The value that `given` stands for in a move that begins at `start`.
    #[inline]
    fn resolve(&self, given: V, start: &Numbers) -> V {
        if self.mode != Mode::By {
            return given;
        }
        from_numbers(&Algebra::of::<V>().plus(start, &to_numbers(given)))
    }

    #[inline]
    fn line(&self, start: &Numbers) -> [V; 2] {
        let (found, given) = (from_numbers(start), self.resolve(self.value, start));
        if self.mode == Mode::From { [given, found] } else { [found, given] }
    }
}

impl<V: Value> MoveShape for Goal<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn mode(&self) -> Mode {
        self.mode
    }

    #[inline]
    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<V> {
        let [from, to] = self.line(start);
        timed(Tween::line(from, to), start, ease, timing)
    }

    fn change(&self) -> Option<Numbers> {
        (self.mode == Mode::By).then(|| to_numbers(self.value))
    }

    fn ends(&self, start: &Numbers) -> Option<[V; 2]> {
        Some(self.line(start))
    }
}

/// The line between two given values.
pub(super) struct FromTo<V>(pub [V; 2]);

impl<V: Value> MoveShape for FromTo<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn mode(&self) -> Mode {
        Mode::Fixed
    }

    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<V> {
        timed(Tween::line(self.0[0], self.0[1]), start, ease, timing)
    }

    fn ends(&self, _: &Numbers) -> Option<[V; 2]> {
        Some(self.0)
    }
}

/// A move of a whole number that is too large for one `f32`. It plays as a `Vec4` whose coordinates add up to the
/// number: the first two hold the starting count and stay still, and the last two go from 0 to the change.
pub(super) struct Count {
    pub mode: Mode,
    pub value: f64,
}

impl Count {
    fn line(&self, start: &Numbers) -> [Vec4; 2] {
        let from = count_of(start);
        let change = if self.mode == Mode::By { self.value } else { self.value - from };
        let ([a, b, ..], [c, d, ..]) = (split_count(from), split_count(change));
        [Vec4::new(a, b, 0.0, 0.0), Vec4::new(a, b, c, d)]
    }
}

impl MoveShape for Count {
    type Value = Vec4;
    type Motion = Tween<Vec4>;

    fn mode(&self) -> Mode {
        self.mode
    }

    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<Vec4> {
        let [from, to] = self.line(start);
        timed(Tween::line(from, to), start, ease, timing)
    }

    fn change(&self) -> Option<Numbers> {
        (self.mode == Mode::By).then(|| split_count(self.value))
    }

    fn ends(&self, start: &Numbers) -> Option<[Vec4; 2]> {
        Some(self.line(start))
    }
}

/// A curve to `goal` with one or two control points, which are read in the goal's mode.
pub(super) struct Bezier<V> {
    pub goal: Goal<V>,
    pub first: V,
    pub second: Option<V>,
}

impl<V: Vector> MoveShape for Bezier<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn mode(&self) -> Mode {
        self.goal.mode
    }

    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<V> {
        let ([from, end], first) = (self.goal.line(start), self.goal.resolve(self.first, start));
        let curve = match self.second {
            None => Tween::quadratic(from, first, end),
            Some(second) => Tween::cubic(from, first, self.goal.resolve(second, start), end),
        };
        timed(curve, start, ease, timing)
    }

    fn change(&self) -> Option<Numbers> {
        self.goal.change()
    }
}

impl<V: Value> MoveShape for Effect<V> {
    type Value = V;
    type Motion = Tween<V>;

    fn mode(&self) -> Mode {
        Mode::Effect
    }

    fn motion(&self, start: &Numbers, ease: Ease, timing: &RowTiming) -> Tween<V> {
        let rest: V = from_numbers(start);
        timed(Tween::line(rest, rest).effect(*self), start, ease, timing)
    }
}

impl<V: Spatial> MoveShape for Path<V> {
    type Value = V;
    type Motion = Follower<V>;

    fn mode(&self) -> Mode {
        Mode::Fixed
    }

    fn motion(&self, _: &Numbers, ease: Ease, timing: &RowTiming) -> Follower<V> {
        let (duration, delay) = timing.times();
        Follower::new(self).duration(duration).delay(delay).ease(ease).tag(timing.tag.0)
    }
}
