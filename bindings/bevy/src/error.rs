//! Why something was refused, and how the app is told.

use std::fmt;

use bevy_ecs::error::ErrorContext;
use bevy_ecs::prelude::*;

/// Something that the plugin could not do for an entity.
///
/// It goes to the app's error handler as a [`BevyError`] whose severity is `Error`, which Bevy logs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// The entity that it was for, or `Entity::PLACEHOLDER` if it was for none.
    pub entity: Entity,
    /// What was wrong.
    pub cause: Cause,
}

/// What was wrong, in an [`Error`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// An animation was refused, or a call about one.
    Animation(tweenswarm::chain::Error),
    /// A follower was refused, or a swarm's step.
    Pool(tweenswarm::Error),
    /// A [`Hurtbox`](crate::Hurtbox) was refused, and is no target until it is put right.
    Hurtbox(tweenswarm::Error),
    /// A property is part of the component or resource with this name, which is not there.
    Missing(&'static str),
    /// The plugin cannot use what it was given. The text says what to do instead.
    Unsupported(&'static str),
    /// The entity had been despawned.
    Despawned,
    /// The app has no [`TweenswarmPlugin`](crate::TweenswarmPlugin).
    NoPlugin,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            entity if entity == Entity::PLACEHOLDER => write!(f, "tweenswarm: ")?,
            entity => write!(f, "tweenswarm, for entity {entity}: ")?,
        }
        match &self.cause {
            Cause::Animation(error) => error.fmt(f),
            Cause::Pool(error) => error.fmt(f),
            Cause::Hurtbox(error) => write!(f, "its `Hurtbox` is ignored: {error}"),
            Cause::Missing(name) => write!(f, "there is no `{name}` to animate"),
            Cause::Unsupported(advice) => f.write_str(advice),
            Cause::Despawned => f.write_str("it has been despawned"),
            Cause::NoPlugin => f.write_str("add `TweenswarmPlugin` to the app first"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn report(world: &World, entity: Entity, cause: Cause) {
    let context = ErrorContext::Command { name: "bevy_tweenswarm".into() };
    world.fallback_error_handler()(BevyError::error(Error { entity, cause }), context);
}

/// As [`report`], from a system or a component's hook.
pub(crate) fn report_later(commands: &mut Commands, entity: Entity, cause: Cause) {
    commands.queue(move |world: &mut World| report(world, entity, cause));
}
