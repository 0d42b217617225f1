//! The moves that a chain can be given.

use smallvec::smallvec;

use super::action::{Action, ActionSize, Kind};
use super::builder::ticks;
use super::moves::{MoveOf, MoveOptions};
use super::numbers::{Algebra, from_numbers};
use super::shape::{Bezier, Count, FromTo, Goal, Mode, MoveShape};
use super::{Chain, Counter, Error, Host, MAX_COUNT, Property};
use crate::{Ease, Effect, IntoValue, Motion, Path, Seconds, Spatial, Tween, Value, Vector};

fn checked<V: Value>(value: impl IntoValue<Value = V>) -> Result<V, Error> {
    Tween::line(value, value).check()?;
    Ok(value.into_value())
}

/// Moves.
impl<H: Host> Chain<H> {
    /// Moves the property to `value`, from whatever it is when the action begins. So repeated, it
    /// moves only once.
    pub fn to<V: Value>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        value: impl IntoValue<Value = V>,
    ) -> Self {
        self.straight(ticks(duration), property, Mode::To, value)
    }

    /// Moves the property by `change`, from whatever it is when the action begins. So repeated, it
    /// keeps going.
    ///
    /// A rotation is turned by `change`, the short way. A transform has its translation added to,
    /// its rotation turned and its scale multiplied.
    pub fn by<V: Value>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        change: impl IntoValue<Value = V>,
    ) -> Self {
        self.straight(ticks(duration), property, Mode::By, change)
    }

    /// Moves the property from `value` back to whatever it is when the action begins.
    ///
    /// In a chain it jumps to `value` as the action begins. In a [timeline](super::Timeline), if it is the
    /// property's first move, it shows `value` from the very start.
    pub fn from<V: Value>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        value: impl IntoValue<Value = V>,
    ) -> Self {
        self.straight(ticks(duration), property, Mode::From, value)
    }

    /// Moves the property from one value to another, whatever it was.
    pub fn from_to<V: Value>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        from: impl IntoValue<Value = V>,
        to: impl IntoValue<Value = V>,
    ) -> Self {
        self.moving(
            ticks(duration),
            property,
            checked(from).and_then(|from| Ok(FromTo([from, checked(to)?]))),
        )
    }

    /// As [`Chain::to`], for a whole number.
    pub fn count_to(self, duration: impl Seconds, counter: Counter<H>, value: i64) -> Self {
        self.moving(ticks(duration), counter.0, count(Mode::To, value))
    }

    /// As [`Chain::by`], for a whole number. It is always [additive](Chain::additive), so counts that overlap lose nothing.
    pub fn count_by(self, duration: impl Seconds, counter: Counter<H>, change: i64) -> Self {
        self.moving(ticks(duration), counter.0, count(Mode::By, change)).additive()
    }

    /// Shakes the property, punches it or has it jump. This is [additive](Chain::additive), and leaves nothing
    /// behind, even if it is stopped.
    pub fn effect<V: Value>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        effect: Effect<V>,
    ) -> Self {
        let rest: V = from_numbers(&Algebra::of::<V>().nothing());
        let checked = Tween::line(rest, rest).effect(effect).check();
        self.moving(ticks(duration), property, checked.map(|()| effect).map_err(Error::from))
    }

    /// Sets the property at once.
    pub fn set<V: Value>(self, property: Property<H, V>, value: impl IntoValue<Value = V>) -> Self {
        self.straight(Ok(0), property, Mode::Set, value)
    }

    /// As [`Chain::to`], along a Bézier. `points` are one or two control points and then the end.
    pub fn bezier_to<V: Vector>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        points: &[impl IntoValue<Value = V>],
    ) -> Self {
        self.moving(ticks(duration), property, bezier(Mode::To, points))
    }

    /// As [`Chain::bezier_to`], with every point relative to where it begins.
    pub fn bezier_by<V: Vector>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        points: &[impl IntoValue<Value = V>],
    ) -> Self {
        self.moving(ticks(duration), property, bezier(Mode::By, points))
    }

    /// Moves the property from the start of `path` to its end, by distance.
    pub fn follow<V: Spatial>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        path: &Path<V>,
    ) -> Self {
        self.moving(ticks(duration), property, Ok(path.clone()))
    }

    fn straight<V: Value>(
        self,
        duration: Result<u64, Error>,
        property: Property<H, V>,
        mode: Mode,
        value: impl IntoValue<Value = V>,
    ) -> Self {
        self.moving(duration, property, checked(value).map(|value| Goal { mode, value }))
    }

    fn moving<W: MoveShape>(
        self,
        duration: Result<u64, Error>,
        property: Property<H, W::Value>,
        shape: Result<W, Error>,
    ) -> Self {
        self.push(duration.and_then(|duration| {
            let shape = shape?;
            let mode = shape.mode();
            let manner =
                MoveOptions { is_additive: mode == Mode::Effect, ..MoveOptions::default() };
            let (moves, ease) = (smallvec![MoveOf::erased(property, shape)], Ease::LINEAR);
            Ok(Action::new(Kind::Moves { moves, ease, mode, manner }, duration, ActionSize::MOVE))
        }))
    }

    /// Adds a property to the move before, with the same duration and ease. `value` is a change after `by`, where
    /// to begin after `from`, and otherwise where to end.
    pub fn and<V: Value>(self, property: Property<H, V>, value: impl IntoValue<Value = V>) -> Self {
        self.change_last("and", |mut action| match &mut action.kind {
            Kind::Moves { moves, mode, .. } if *mode != Mode::Effect => {
                let mode = if *mode == Mode::Fixed { Mode::To } else { *mode };
                moves.push(MoveOf::erased(property, Goal { mode, value: checked(value)? }));
                Ok(Action { bulk: action.bulk.plus(ActionSize::MOVE)?, ..action })
            }
            _ => Err(Error::Misplaced { method: "and", after: A_MOVE }),
        })
    }

    /// The ease of the move before, which is linear otherwise. The move keeps its duration.
    /// [`Ease::from_fn`] makes one of your own function.
    pub fn ease(self, ease: Ease) -> Self {
        self.change_move("ease", A_MOVE, |mode| mode != Mode::Effect, |own, _| *own = ease)
    }

    /// Makes the `by` before an offset, on top of whatever else moves the property. So several add up, and none
    /// holds up another move. What it has added stays when it ends or is stopped.
    ///
    /// ```
    /// # use tweenswarm::chain::{Chains, Property, tween};
    /// # const X: Property<Vec<f32>, f32> = Property::field(&|xs: &mut Vec<f32>, id| xs.get_mut(id));
    /// let (mut xs, mut tweens) = (vec![0.0], Chains::new());
    /// tween(0).by(0.5, X, 100.0).additive().stagger([0; 5], 0.1, &mut tweens)?;
    /// tweens.step(1.0, &mut xs)?;
    /// assert_eq!(xs, [500.0]);
    /// # Ok::<(), tweenswarm::chain::Error>(())
    /// ```
    pub fn additive(self) -> Self {
        let (after, suits) =
            ("`by` or `bezier_by`", |mode| matches!(mode, Mode::By | Mode::Effect));
        self.change_move("additive", after, suits, |_, manner| manner.is_additive = true)
    }

    /// Has the move before, whose ease must be a [spring](Ease::spring), set off at the velocity of the move that it
    /// takes the property over from: one that it overrules or [replaces](Chain::replacing), or that has just ended.
    pub fn keep_velocity(self) -> Self {
        self.change_move(
            "keep_velocity",
            A_MOVE,
            |_| true,
            |_, manner| manner.keeps_velocity = true,
        )
    }

    fn change_move(
        self,
        method: &'static str,
        after: &'static str,
        suits: fn(Mode) -> bool,
        change: impl FnOnce(&mut Ease, &mut MoveOptions),
    ) -> Self {
        self.change_last(method, |mut action| match &mut action.kind {
            Kind::Moves { ease, manner, mode, .. } if suits(*mode) => {
                change(ease, manner);
                Ok(action)
            }
            _ => Err(Error::Misplaced { method, after }),
        })
    }
}

const A_MOVE: &str = "a move, such as `to` or `by`";

fn count(mode: Mode, value: i64) -> Result<Count, Error> {
    let is_exact = (-MAX_COUNT..=MAX_COUNT).contains(&value);
    is_exact.then_some(Count { mode, value: value as f64 }).ok_or(Error::CountTooLarge)
}

fn bezier<V: Vector>(mode: Mode, points: &[impl IntoValue<Value = V>]) -> Result<Bezier<V>, Error> {
    let (first, second, end) = match *points {
        [first, end] => (first, None, end),
        [first, second, end] => (first, Some(second), end),
        _ => return Err(Error::BezierPoints { count: points.len() }),
    };
    Ok(Bezier {
        goal: Goal { mode, value: checked(end)? },
        first: checked(first)?,
        second: second.map(checked).transpose()?,
    })
}
