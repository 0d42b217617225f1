//! Describing a chain of actions in Bevy's types.

use bevy_ecs::prelude::*;
use tweenswarm::chain::{self, Chain};
use tweenswarm::{Effect, Path, Seconds, Spatial, Vector};

use super::player::{AnimationMark, in_hook};
use crate::announce::announce;
use crate::properties::access::Stage;
use crate::{Cause, Counter, IntoEase, Property, Tweenable, ValueOf};

/// The target of every chain and timeline while it is being built.
///
/// One with no target would adopt that of its first part. With this one, parts that were given other targets keep
/// them, and the rest follow the whole.
pub(super) const UNBOUND: Entity = Entity::PLACEHOLDER;

/// Begins an [`Animation`].
pub fn tween() -> Animation {
    Animation { chain: Chain::new().target(UNBOUND), notes: Notes::default(), replaces: false }
}

/// Actions to be played one after another. Begin one with [`tween`], and [`animate`](crate::Animate) an entity
/// with it.
///
/// It is the core's [`Chain`], whose methods of the same names say more. Times are seconds or `Duration`s. A clone
/// shares its actions, and a mistake is reported when it is started.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_math::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// fn hop(mut commands: Commands, frog: Entity) {
///     let up = tween().by(0.3, TRANSLATION_Y, 40.0).ease(EaseFunction::QuadraticOut);
///     commands.entity(frog).animate(up.ping_pong().delay(1.0).union().repeat_forever());
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an animation does nothing until it is given to `animate`"]
pub struct Animation {
    pub(super) chain: Chain<Stage>,
    pub(super) notes: Notes,
    pub(super) replaces: bool,
}

/// What the plugin keeps beside a chain or a timeline until it is started.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    pub target: Option<Entity>,
    /// The targets of its parts.
    pub others: Vec<Entity>,
    pub tag: u64,
    pub is_real_time: bool,
    /// The first that the core cannot know of.
    pub mistake: Option<Box<Cause>>,
}

impl Notes {
    /// Takes in those of a part, and returns the target to give that part.
    pub fn join(&mut self, part: Self) -> Entity {
        self.others.extend(part.others.into_iter().chain(part.target));
        self.is_real_time |= part.is_real_time;
        self.mistake = self.mistake.take().or(part.mistake);
        part.target.unwrap_or(UNBOUND)
    }

    pub fn accept<T>(&mut self, result: Result<T, Cause>) -> Option<T> {
        result.map_err(|cause| _ = self.mistake.get_or_insert(Box::new(cause))).ok()
    }
}

impl Animation {
    fn change(self, change: impl FnOnce(Chain<Stage>) -> Chain<Stage>) -> Self {
        Self { chain: change(self.chain), ..self }
    }

    fn change_with<T>(
        mut self,
        given: Result<T, Cause>,
        change: impl FnOnce(Chain<Stage>, T) -> Chain<Stage>,
    ) -> Self {
        match self.notes.accept(given) {
            Some(given) => self.change(|chain| change(chain, given)),
            None => self,
        }
    }

    /// Moves this entity, and not the one that it is started on. That is for the parts of a larger whole.
    pub fn target(mut self, entity: Entity) -> Self {
        self.notes.target = Some(entity);
        self
    }

    /// Your own number, to [steer](crate::Control::tagged) it by and to tell its messages apart. It is 0 unless given.
    pub fn tag(mut self, tag: u64) -> Self {
        self.notes.tag = tag;
        self
    }

    /// Plays on the real clock, so that a pause menu moves while the game stands still.
    ///
    /// If a part has this, the whole has. Animations on different clocks do not overrule or replace each other.
    pub fn real_time(mut self) -> Self {
        self.notes.is_real_time = true;
        self
    }

    /// When it is started, stops the other animations that move any property that it does.
    pub fn replacing(self) -> Self {
        Self { chain: self.chain.replacing(), replaces: true, ..self }
    }
}

/// Moves.
impl Animation {
    /// Moves the property to `value`, from whatever it is when the action begins.
    pub fn to<T: Tweenable>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        value: impl ValueOf<T>,
    ) -> Self {
        self.change_with(value.value_of(), |chain, value| chain.to(duration, property.0, value))
    }

    /// Moves the property by `change`. So repeated, it keeps going.
    pub fn by<T: Tweenable>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        change: impl ValueOf<T>,
    ) -> Self {
        self.change_with(change.value_of(), |chain, change| chain.by(duration, property.0, change))
    }

    /// Moves the property from `value` back to whatever it is when the action begins.
    pub fn from<T: Tweenable>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        value: impl ValueOf<T>,
    ) -> Self {
        self.change_with(value.value_of(), |chain, value| chain.from(duration, property.0, value))
    }

    /// Moves the property from one value to another, whatever it was.
    pub fn from_to<T: Tweenable>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        from: impl ValueOf<T>,
        to: impl ValueOf<T>,
    ) -> Self {
        let ends = from.value_of().and_then(|from| Ok((from, to.value_of()?)));
        self.change_with(ends, |chain, (from, to)| chain.from_to(duration, property.0, from, to))
    }

    /// Sets the property at once.
    pub fn set<T: Tweenable>(self, property: Property<T>, value: impl ValueOf<T>) -> Self {
        // The core's `set` calls no getter, and it is getters that report a missing component.
        self.to(0.0, property, value)
    }

    /// Adds a property to the move before, with the same duration and ease.
    pub fn and<T: Tweenable>(self, property: Property<T>, value: impl ValueOf<T>) -> Self {
        self.change_with(value.value_of(), |chain, value| chain.and(property.0, value))
    }

    /// As [`Animation::to`], for a whole number.
    pub fn count_to(self, duration: impl Seconds, counter: Counter, value: i64) -> Self {
        self.change(|chain| chain.count_to(duration, counter.0, value))
    }

    /// As [`Animation::by`], for a whole number.
    pub fn count_by(self, duration: impl Seconds, counter: Counter, change: i64) -> Self {
        self.change(|chain| chain.count_by(duration, counter.0, change))
    }

    /// Shakes the property, punches it or has it jump, on top of whatever else moves it. It leaves nothing behind.
    pub fn effect<T: Tweenable>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        effect: Effect<T::Value>,
    ) -> Self {
        self.change(|chain| chain.effect(duration, property.0, effect))
    }

    /// As [`Animation::to`], along a Bézier. `points` are one or two control points and then the end.
    pub fn bezier_to<T: Tweenable<Value: Vector>>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        points: &[T],
    ) -> Self {
        self.change(|chain| chain.bezier_to(duration, property.0, &values(points)))
    }

    /// As [`Animation::bezier_to`], with every point relative to where it begins.
    pub fn bezier_by<T: Tweenable<Value: Vector>>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        points: &[T],
    ) -> Self {
        self.change(|chain| chain.bezier_by(duration, property.0, &values(points)))
    }

    /// Moves the property from the start of `path` to its end. For a speed, a facing or the path's marks, use
    /// [`Follow`](crate::Follow).
    pub fn follow<T: Tweenable<Value: Spatial>>(
        self,
        duration: impl Seconds,
        property: Property<T>,
        path: &Path<T::Value>,
    ) -> Self {
        self.change(|chain| chain.follow(duration, property.0, path))
    }

    /// The ease of the move before, which is linear otherwise.
    pub fn ease(self, ease: impl IntoEase) -> Self {
        self.change_with(
            ease.into_ease().map_err(|error| Cause::Animation(error.into())),
            Chain::ease,
        )
    }

    /// Makes the `by` before an offset, on top of whatever else moves the property.
    pub fn additive(self) -> Self {
        self.change(Chain::additive)
    }

    /// Has the move before, whose ease must be a spring, set off at the velocity of the one that it takes over from.
    pub fn keep_velocity(self) -> Self {
        self.change(Chain::keep_velocity)
    }
}

fn values<T: Tweenable>(points: &[T]) -> Vec<T::Value> {
    points.iter().map(|point| point.to_value()).collect()
}

/// Waiting, grouping and repeating.
impl Animation {
    /// Waits.
    pub fn delay(self, duration: impl Seconds) -> Self {
        self.change(|chain| chain.delay(duration))
    }

    /// Plays all of `part`, as one action.
    pub fn then(self, part: Self) -> Self {
        self.sequence([part])
    }

    /// Plays `parts` one after another, as one action.
    pub fn sequence(mut self, parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = parts.into_iter().map(|part| part.chain.target(self.notes.join(part.notes)));
        Self { chain: self.chain.sequence(parts), ..self }
    }

    /// Plays `parts` at once, as one action that lasts until all have ended.
    pub fn parallel(mut self, parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = parts.into_iter().map(|part| part.chain.target(self.notes.join(part.notes)));
        Self { chain: self.chain.parallel(parts), ..self }
    }

    /// Makes all the actions so far into one, so that what follows repeats or reverses them all.
    pub fn union(self) -> Self {
        self.change(Chain::union)
    }

    /// Plays the action before `times` in all.
    pub fn repeat(self, times: u32) -> Self {
        self.change(|chain| chain.repeat(times))
    }

    /// Plays the action before until it is stopped.
    pub fn repeat_forever(self) -> Self {
        self.change(Chain::repeat_forever)
    }

    /// Plays the action before, and then backwards to the values that it began from.
    pub fn ping_pong(self) -> Self {
        self.change(Chain::ping_pong)
    }

    /// Plays the action before backwards and not forwards.
    pub fn reverse(self) -> Self {
        self.change(Chain::reverse)
    }
}

/// Marks and hooks, which are actions that take no time.
impl Animation {
    /// Sends an [`AnimationMark`] with this name.
    pub fn mark(self, name: &'static str) -> Self {
        let hook = move |cx: chain::Context<'_, Stage>| {
            let mark =
                AnimationMark { entity: cx.target, name, is_heading_back: cx.is_heading_back };
            in_hook(cx, |world| announce(world, mark));
        };
        self.change(|chain| chain.call(hook))
    }

    /// Runs `hook` on the entity. It may change the world, despawn the entity and start animations, and the actions
    /// after it see what it did.
    pub fn call(self, hook: impl Fn(EntityWorldMut<'_>) + Send + Sync + 'static) -> Self {
        let hook = move |cx: chain::Context<'_, Stage>| {
            let target = cx.target;
            in_hook(cx, |world| _ = world.get_entity_mut(target).map(&hook));
        };
        self.change(|chain| chain.call(hook))
    }
}
