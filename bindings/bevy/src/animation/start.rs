//! Starting animations.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use tweenswarm::chain::{self, Chain, Select};

use super::builder::{Animation, Notes, tween};
use super::player::{Animations, OWN_CLOCK, REAL_TIME, shared_owner};
use super::timeline::Timeline;
use crate::error::{Cause, report};
use crate::interpolate;
use crate::properties::access::Stage;

/// An [`Animation`] or a [`Timeline`].
#[derive(Clone, Debug)]
pub struct Playable {
    script: Script,
    notes: Notes,
}

#[derive(Clone, Debug)]
enum Script {
    Chain(Chain<Stage>),
    Timeline(chain::Timeline<Stage>),
}

impl From<Animation> for Playable {
    fn from(mut animation: Animation) -> Self {
        // The entity that it is started on becomes the chain's target, so another target must be that of a part.
        if let Notes { target: Some(target), tag, .. } = animation.notes {
            let whole = if animation.replaces { tween().replacing() } else { tween() };
            animation = whole.then(animation).target(target).tag(tag);
        }
        Self { script: Script::Chain(animation.chain), notes: animation.notes }
    }
}

impl From<Timeline> for Playable {
    fn from(Timeline { inner, notes }: Timeline) -> Self {
        Self { script: Script::Timeline(inner), notes }
    }
}

impl Playable {
    fn start_on(self, world: &mut World, owner: Entity) {
        if let Err(cause) = self.try_start_on(world, owner) {
            report(world, owner, cause);
        }
    }

    fn start_alone(self, world: &mut World) {
        let owner = self.notes.target.unwrap_or_else(|| shared_owner(world));
        self.start_on(world, owner);
    }

    fn try_start_on(self, world: &mut World, owner: Entity) -> Result<(), Cause> {
        let Notes { target, others, tag, is_real_time, mistake } = self.notes;
        let clock = if is_real_time { REAL_TIME } else { OWN_CLOCK };
        if let Some(mistake) = mistake {
            return Err(*mistake);
        }
        if !world.contains_resource::<Animations>() {
            return Err(Cause::NoPlugin);
        }
        let mut entity = world.get_entity_mut(owner).map_err(|_| Cause::Despawned)?;
        if !entity.contains::<Animator>() {
            entity.insert(Animator::default());
        }

        let chains = &mut world.resource_mut::<Animations>().into_inner().chains[clock];
        let started = match self.script {
            Script::Chain(chain) => chain.target(owner).tag(tag).start(chains),
            Script::Timeline(_) if target.is_some_and(|target| target != owner) => {
                let advice = "a timeline with a `target` must be started on that entity, or be part of another";
                return Err(Cause::Unsupported(advice));
            }
            Script::Timeline(timeline) => timeline.target(owner).tag(tag).start(chains),
        };
        started.map_err(Cause::Animation)?;
        if !is_real_time {
            others.into_iter().chain([owner]).for_each(|entity| interpolate::enrol(world, entity));
        }
        Ok(())
    }
}

/// Starts animations. An entity can have any number at once.
///
/// On `Commands` or a `World` it is for those that need no entity, as one of a resource does.
pub trait Animate {
    /// Starts an [`Animation`] or a [`Timeline`]. Where two move one property, the later wins.
    fn animate(&mut self, animation: impl Into<Playable>) -> &mut Self;
}

impl Animate for EntityCommands<'_> {
    fn animate(&mut self, animation: impl Into<Playable>) -> &mut Self {
        let (playable, entity) = (animation.into(), self.id());
        self.commands().queue(move |world: &mut World| playable.start_on(world, entity));
        self
    }
}

impl Animate for EntityWorldMut<'_> {
    fn animate(&mut self, animation: impl Into<Playable>) -> &mut Self {
        let entity = self.id();
        self.world_scope(|world| animation.into().start_on(world, entity));
        self
    }
}

impl Animate for Commands<'_, '_> {
    fn animate(&mut self, animation: impl Into<Playable>) -> &mut Self {
        let playable = animation.into();
        self.queue(move |world: &mut World| playable.start_alone(world));
        self
    }
}

impl Animate for World {
    fn animate(&mut self, animation: impl Into<Playable>) -> &mut Self {
        animation.into().start_alone(self);
        self
    }
}

/// Owns an entity's animations: removing or replacing it stops them all. [`Animate`] adds it, and it stays after they end.
///
/// Insert one yourself to start an animation from a bundle, as in `children![]`.
#[derive(Component, Clone, Debug, Default)]
#[component(on_insert = start_first, on_discard = stop_all)]
pub struct Animator {
    first: Option<Box<Playable>>,
}

impl Animator {
    /// One that starts `animation` when it is inserted.
    pub fn new(animation: impl Into<Playable>) -> Self {
        Self { first: Some(Box::new(animation.into())) }
    }
}

fn start_first(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(first) = world.get_mut::<Animator>(entity).and_then(|mut it| it.first.take()) {
        world.commands().queue(move |world: &mut World| first.start_on(world, entity));
    }
}

fn stop_all(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut animations) = world.get_resource_mut::<Animations>() {
        animations.chains.iter_mut().for_each(|chains| _ = chains.stop(Select::Target(entity)));
    }
}
