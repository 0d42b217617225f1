//! Describing a chain.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::action::{Action, Bulk, Kind, Trigger};
use super::moves::{Bezier, Course, Goal, Mode, Move, MoveOf};
use super::program::Program;
use super::{Context, Error, Host, Property, SECOND};
use crate::{Ease, IntoValue, Motion, Path, Seconds, Spatial, Tween, Value, Vector};

/// Begins a chain for `target`.
pub fn tween<H: Host>(target: H::Target) -> Chain<H> {
    Chain::new().target(target)
}

/// Actions to be played one after another on a target. Begin one with [`tween`].
///
/// A chain is a value. It can be [started](Chain::start) any number of times, and a clone shares its
/// actions. Times are seconds, and any mistake is reported when it is started.
///
/// ```
/// # use tweenswarm::chain::{Chain, Chains, Property, tween};
/// # use tweenswarm::Ease;
/// # type Scene = Vec<[f32; 2]>;
/// # const SCALE: Property<Scene, f32> = Property::field(&|scene: &mut Scene, id| Some(&mut scene.get_mut(id)?[0]));
/// # const OPACITY: Property<Scene, f32> = Property::field(&|scene: &mut Scene, id| Some(&mut scene.get_mut(id)?[1]));
/// # let (mut tweens, dialog, toast) = (Chains::new(), 0, 1);
/// let pop = tween(dialog).to(0.3, SCALE, 1.0).and(OPACITY, 1.0).ease(Ease::BACK_OUT);
/// pop.start(&mut tweens)?;
/// pop.clone().target(toast).delay(2.0).to(0.2, OPACITY, 0.0).start(&mut tweens)?;
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
///
/// One that is never started is a warning:
///
/// ```compile_fail
/// #![deny(unused_must_use)]
/// tweenswarm::chain::tween::<Vec<f32>>(0).delay(1.0);
/// ```
#[must_use = "a chain does nothing until it is started"]
pub struct Chain<H: Host> {
    script: Result<Arc<Script<H>>, Error>,
    pub(super) target: Option<H::Target>,
    pub(super) tag: u64,
    pub(super) replaces: bool,
}

/// A chain's actions, which its clones share.
struct Script<H: Host> {
    actions: Vec<Action<H>>,
    /// The sum of [`Bulk::actions`] over `actions`.
    count: usize,
    /// Compiled when the chain is first started.
    program: OnceLock<Result<Program<H>, Error>>,
}

/// Checks a duration as the pools would, and rounds it to ticks as they do.
pub(super) fn ticks(duration: impl Seconds) -> Result<u64, Error> {
    Tween::line(0.0, 0.0).duration(duration).check()?;
    Ok((duration.to_seconds() * SECOND).round_ties_even() as u64)
}

fn checked<V: Value>(value: impl IntoValue<Value = V>) -> Result<V, Error> {
    Tween::line(value, value).check()?;
    Ok(value.into_value())
}

/// Building.
impl<H: Host> Chain<H> {
    /// A chain with no target yet, to be part of another or to be given one later.
    pub fn new() -> Self {
        let script = Script { actions: Vec::new(), count: 0, program: OnceLock::new() };
        Self { script: Ok(Arc::new(script)), target: None, tag: 0, replaces: false }
    }

    /// The same actions for another target.
    pub fn target(self, target: H::Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Your own number, to [select](super::Select::Tag) it by. It is 0 unless given, and may repeat.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// When it is started, stops the target's other chains that have an action on any property that
    /// this has one on.
    pub fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    pub(super) fn program(&self) -> Result<&Program<H>, Error> {
        let script = self.script.as_ref().map_err(Error::clone)?;
        script.program.get_or_init(|| Program::new(&script.actions)).as_ref().map_err(Error::clone)
    }

    /// Replaces the last `count` actions with the one that `make` gives for them.
    fn replace_last(
        self,
        count: usize,
        make: impl FnOnce(Vec<Action<H>>) -> Result<Action<H>, Error>,
    ) -> Self {
        let script = self.script.and_then(|mut shared| {
            let script = Arc::make_mut(&mut shared);
            let old = script.actions.split_off(script.actions.len().saturating_sub(count));
            let rest = script.count - old.iter().map(|action| action.bulk.actions).sum::<usize>();
            let new = make(old)?;
            script.count = Bulk { actions: rest, ..Bulk::default() }.plus(new.bulk)?.actions;
            script.actions.push(new);
            script.program.take();
            Ok(shared)
        });
        Self { script, ..self }
    }

    fn push(self, action: Result<Action<H>, Error>) -> Self {
        self.replace_last(0, |_| action)
    }

    fn change_last(
        self,
        method: &'static str,
        change: impl FnOnce(Action<H>) -> Result<Action<H>, Error>,
    ) -> Self {
        self.replace_last(1, |mut last| {
            change(last.pop().ok_or(Error::Misplaced { method, after: "an action" })?)
        })
    }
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
        self.moving(
            ticks(duration),
            property,
            checked(value).map(|to| Goal { mode: Mode::To, value: to }),
            Mode::To,
        )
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
        self.moving(
            ticks(duration),
            property,
            checked(change).map(|by| Goal { mode: Mode::By, value: by }),
            Mode::By,
        )
    }

    /// Sets the property at once.
    pub fn set<V: Value>(self, property: Property<H, V>, value: impl IntoValue<Value = V>) -> Self {
        self.moving(
            Ok(0),
            property,
            checked(value).map(|to| Goal { mode: Mode::Set, value: to }),
            Mode::Set,
        )
    }

    /// As [`Chain::to`], along a Bézier. `points` are one or two control points and then the end.
    pub fn bezier_to<V: Vector>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        points: &[impl IntoValue<Value = V>],
    ) -> Self {
        self.moving(ticks(duration), property, bezier(Mode::To, points), Mode::To)
    }

    /// As [`Chain::bezier_to`], with every point relative to where it begins.
    pub fn bezier_by<V: Vector>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        points: &[impl IntoValue<Value = V>],
    ) -> Self {
        self.moving(ticks(duration), property, bezier(Mode::By, points), Mode::By)
    }

    /// Moves the property from the start of `path` to its end, by distance.
    pub fn follow<V: Spatial>(
        self,
        duration: impl Seconds,
        property: Property<H, V>,
        path: &Path<V>,
    ) -> Self {
        self.moving(ticks(duration), property, Ok(path.clone()), Mode::To)
    }

    fn moving<W: Course>(
        self,
        duration: Result<u64, Error>,
        property: Property<H, W::Value>,
        course: Result<W, Error>,
        mode: Mode,
    ) -> Self {
        self.push(duration.and_then(|duration| {
            let moves: Vec<Arc<dyn Move<H>>> = vec![Arc::new(MoveOf::new(property, course?))];
            Ok(Action::new(Kind::Moves { moves, ease: Ease::LINEAR, mode }, duration, Bulk::MOVE))
        }))
    }

    /// Adds a property to the move before, with the same duration and ease. `value` is a change if
    /// that move is by one, and otherwise where to end.
    pub fn and<V: Value>(self, property: Property<H, V>, value: impl IntoValue<Value = V>) -> Self {
        self.change_last("and", |mut action| {
            let Kind::Moves { moves, mode, .. } = &mut action.kind else {
                return Err(Error::Misplaced { method: "and", after: A_MOVE });
            };
            moves.push(Arc::new(MoveOf::new(
                property,
                Goal { mode: *mode, value: checked(value)? },
            )));
            Ok(Action { bulk: action.bulk.plus(Bulk::MOVE)?, ..action })
        })
    }

    /// The ease of the move before, which is linear otherwise. The move keeps its duration.
    /// [`Ease::from_fn`] makes one of your own function.
    pub fn ease(self, ease: Ease) -> Self {
        self.change_last("ease", |mut action| {
            let Kind::Moves { ease: own, .. } = &mut action.kind else {
                return Err(Error::Misplaced { method: "ease", after: A_MOVE });
            };
            *own = ease;
            Ok(action)
        })
    }
}

const A_MOVE: &str = "a move, such as `to` or `by`";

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

/// Waiting, grouping and repeating.
impl<H: Host> Chain<H> {
    /// Waits.
    pub fn delay(self, duration: impl Seconds) -> Self {
        self.push(ticks(duration).map(|duration| Action::new(Kind::Delay, duration, Bulk::ACTION)))
    }

    /// Plays all of `chain`, as one action. It takes this chain's target, and its tag is ignored.
    pub fn then(self, chain: Self) -> Self {
        self.sequence([chain])
    }

    /// Plays `chains` one after another, as one action. See [`Chain::then`].
    pub fn sequence(self, chains: impl IntoIterator<Item = Self>) -> Self {
        self.group(chains, Action::sequence)
    }

    /// Plays `chains` at once, as one action that lasts until all have ended. See [`Chain::then`].
    pub fn parallel(self, chains: impl IntoIterator<Item = Self>) -> Self {
        self.group(chains, Action::parallel)
    }

    fn group(
        mut self,
        chains: impl IntoIterator<Item = Self>,
        make: impl FnOnce(Vec<Action<H>>) -> Result<Action<H>, Error>,
    ) -> Self {
        let mut bulk = Bulk::default();
        let part = |chain: Self| {
            if chain.target.is_some_and(|own| *self.target.get_or_insert(own) != own) {
                return Err(Error::OtherTarget);
            }
            let action = one(Arc::unwrap_or_clone(chain.script?).actions)?;
            // The limit is checked for each chain, since the iterator may be endless.
            bulk = bulk.plus(action.bulk)?;
            Ok(action)
        };
        let group = chains.into_iter().map(part).collect::<Result<Vec<_>, _>>();
        self.push(group.and_then(make))
    }

    /// Makes all the actions so far into one, so that what follows repeats, reverses or hooks them all.
    pub fn union(self) -> Self {
        self.replace_last(usize::MAX, Action::sequence)
    }

    /// Plays the action before `times` in all. With 0 it is left out.
    pub fn repeat(self, times: u32) -> Self {
        self.change_last("repeat", |action| action.repeat(Some(times)))
    }

    /// Plays the action before until the chain is stopped or told to finish. It must take time.
    pub fn repeat_forever(self) -> Self {
        self.change_last("repeat_forever", |action| action.repeat(None))
    }

    /// Plays the action before, and then plays it backwards to the very values that it began from.
    ///
    /// So it ends by undoing the jump of a `set`, or the jump to the start of a path. Where two
    /// branches move one property, it comes back to the value that the later one began from.
    pub fn ping_pong(self) -> Self {
        self.change_last("ping_pong", Action::ping_pong)
    }

    /// Plays the action before backwards and not forwards: its parts in the opposite order, and
    /// each ease from its end. A `by` goes by the opposite change, from wherever the property is.
    ///
    /// A `to` or a `set` has no start to go back to, and is refused, unless it is in a
    /// [ping-pong](Chain::ping_pong) within what is reversed.
    pub fn reverse(self) -> Self {
        self.change_last("reverse", Action::reverse)
    }
}

/// `actions` as one action. A single one is not wrapped, since that would add to its depth.
fn one<H: Host>(mut actions: Vec<Action<H>>) -> Result<Action<H>, Error> {
    if actions.len() == 1 { Ok(actions.remove(0)) } else { Action::sequence(actions) }
}

/// Hooks. Each is given a [`Context`], with the host and all the chains.
impl<H: Host> Chain<H> {
    /// Runs `hook`, as an action that takes no time.
    pub fn call(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.push(Ok(Action::new(Kind::Call(Arc::new(hook)), 0, Bulk::ACTION)))
    }

    /// Runs `hook` whenever the action before begins, before it reads its start values.
    pub fn on_start(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked("on_start", Trigger::Start, hook)
    }

    /// Runs `hook` in each step that the action before plays in, the last included, once its values
    /// are written.
    pub fn on_update(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked("on_update", Trigger::Update, hook)
    }

    /// Runs `hook` whenever the action before ends, once its end values are written. Being stopped
    /// is not an end.
    pub fn on_complete(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked("on_complete", Trigger::Complete, hook)
    }

    fn hooked(
        self,
        method: &'static str,
        trigger: Trigger,
        hook: impl Fn(Context<'_, H>) + Send + Sync + 'static,
    ) -> Self {
        self.change_last(method, |mut action| {
            action.hooks.push((trigger, Arc::new(hook)));
            Ok(Action { bulk: action.bulk.plus(Bulk::ACTION)?, ..action })
        })
    }
}

impl<H: Host> Default for Chain<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Clone for Chain<H> {
    fn clone(&self) -> Self {
        Self { script: self.script.clone(), ..*self }
    }
}

/// A script is cloned only in order to change it, so the clone does not keep the compiled program.
impl<H: Host> Clone for Script<H> {
    fn clone(&self) -> Self {
        Self { actions: self.actions.clone(), count: self.count, program: OnceLock::new() }
    }
}

impl<H: Host> fmt::Debug for Chain<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actions = self.script.as_ref().map(|script| script.count);
        f.debug_struct("Chain")
            .field("actions", &actions)
            .field("tag", &self.tag)
            .finish_non_exhaustive()
    }
}
