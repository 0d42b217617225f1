//! Describing a chain.

use std::fmt;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::action::{Action, ActionSize, ENDLESS, Kind, Trigger};
use super::cast::Cast;
use super::context::stored;
use super::program::Program;
use super::{Context, Error, Host, SECOND};
use crate::{Motion, Seconds, Tween};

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
    pub(super) script: Result<Arc<Script<H>>, Error>,
    pub(super) cast: Cast<H::Target>,
    pub(super) tag: u64,
    pub(super) replaces: bool,
}

/// A chain's actions, which its clones share.
pub(super) struct Script<H: Host> {
    pub actions: SmallVec<[Action<H>; 1]>,
    /// The sum of [`ActionSize::actions`] over `actions`.
    count: usize,
    /// Compiled when the chain is first started.
    program: OnceLock<Result<Program<H>, Error>>,
}

/// Checks a duration as the pools would, and rounds it to ticks as they do.
pub(super) fn ticks(duration: impl Seconds) -> Result<u64, Error> {
    Tween::line(0.0, 0.0).duration(duration).check()?;
    Ok((duration.to_seconds() * SECOND).round_ties_even() as u64)
}

/// `None` for [`ENDLESS`].
pub(super) fn seconds(ticks: u64) -> Option<f64> {
    (ticks != ENDLESS).then(|| ticks as f64 / SECOND)
}

/// Building.
impl<H: Host> Chain<H> {
    /// A chain with no target yet, to be part of another or to be given one later.
    pub fn new() -> Self {
        let script = Script { actions: SmallVec::new(), count: 0, program: OnceLock::new() };
        Self { script: Ok(Arc::new(script)), cast: Cast::new(), tag: 0, replaces: false }
    }

    /// The same actions for another target. Any parts that were given other targets keep those.
    pub fn target(mut self, target: H::Target) -> Self {
        self.cast.own = Some(target);
        self
    }

    /// Your own number, to [select](super::Select::Tag) it by. It is 0 unless given, and may repeat.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// When it is started, stops the other chains that have a move on any property of a target that this has one
    /// on. Plain moves replace only plain ones, and [additive](Chain::additive) ones only additive ones.
    pub fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// How many seconds it takes, or `None` if it never ends.
    ///
    /// # Errors
    /// The first mistake in building it, if there was one.
    pub fn duration(&self) -> Result<Option<f64>, Error> {
        Ok(seconds(Action::total(&self.script.as_ref().map_err(Error::clone)?.actions)))
    }

    pub(super) fn program(&self) -> Result<&Program<H>, Error> {
        let script = self.script.as_ref().map_err(Error::clone)?;
        script.program.get_or_init(|| Program::new(&script.actions)).as_ref().map_err(Error::clone)
    }

    /// Adds the action that `make` gives. It may take actions off the end of the script to make that of.
    fn append(self, make: impl FnOnce(&mut Script<H>) -> Result<Action<H>, Error>) -> Self {
        let script = self.script.and_then(|mut shared| {
            let script = Arc::make_mut(&mut shared);
            let new = make(script)?;
            script.count = ActionSize { actions: script.count, ..ActionSize::default() }
                .plus(new.bulk)?
                .actions;
            script.actions.push(new);
            script.program.take();
            Ok(shared)
        });
        Self { script, ..self }
    }

    pub(super) fn push(self, action: Result<Action<H>, Error>) -> Self {
        self.append(|_| action)
    }

    pub(super) fn change_last(
        self,
        method: &'static str,
        change: impl FnOnce(Action<H>) -> Result<Action<H>, Error>,
    ) -> Self {
        self.append(|script| {
            let last =
                script.actions.pop().ok_or(Error::Misplaced { method, after: "an action" })?;
            script.count -= last.bulk.actions;
            change(last)
        })
    }
}

/// Waiting, grouping and repeating.
impl<H: Host> Chain<H> {
    /// Waits.
    pub fn delay(self, duration: impl Seconds) -> Self {
        self.push(
            ticks(duration).map(|duration| Action::new(Kind::Delay, duration, ActionSize::ACTION)),
        )
    }

    /// Plays all of `chain`, as one action. Its tag is ignored, and so is [`replacing`](Chain::replacing): call
    /// those on the whole chain.
    ///
    /// If it has no target it takes this chain's. If it has another and that goes away, its actions only take
    /// their time. If this chain has no target yet, it takes that of `chain` as its own.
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
        let mut bulk = ActionSize::default();
        let part = |chain: Self| {
            self.cast.own = self.cast.own.or(chain.cast.own);
            let (roles, mut action) = (
                self.cast.join(&chain.cast),
                one(Arc::unwrap_or_clone(chain.script?).actions.into_vec())?,
            );
            if roles.own != 0 || !chain.cast.others.is_empty() {
                action = action.recast(roles)?;
            }
            // The limit is checked for each chain, since the iterator may be endless.
            bulk = bulk.plus(action.bulk)?;
            Ok(action)
        };
        let group = chains.into_iter().map(part).collect::<Result<Vec<_>, _>>();
        self.push(group.and_then(make))
    }

    /// Makes all the actions so far into one, so that what follows repeats, reverses or hooks them all.
    pub fn union(self) -> Self {
        self.append(|script| {
            script.count = 0;
            Action::sequence(script.actions.drain(..).collect())
        })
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
        self.push(Ok(Action::new(Kind::Call(stored(hook)), 0, ActionSize::ACTION)))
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
            action.hooks.push((trigger, stored(hook)));
            Ok(Action { bulk: action.bulk.plus(ActionSize::ACTION)?, ..action })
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
        Self { script: self.script.clone(), cast: self.cast.clone(), ..*self }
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
