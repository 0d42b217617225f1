//! The animations that are playing, and a step of them.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::mem;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use bytemuck::TransparentWrapper;
use tweenswarm::EventKind;
use tweenswarm::chain::{ChainHandle, Chains, Context, Select};

use crate::announce::announce;
use crate::error::{Cause, report};
use crate::properties::access::Stage;
use crate::properties::batch::Writers;

/// An animation has played to its end, or a timeline to the end that it was heading for. Being stopped is not that.
///
/// It is both a message and an event for observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationFinished {
    /// The entity that it was started on.
    pub entity: Entity,
    /// Its [tag](crate::Animation::tag).
    pub tag: u64,
    /// Whether it is a timeline that has come back to its start.
    pub is_heading_back: bool,
}

/// An animation has reached a [mark](crate::Animation::mark). It is both a message and an event for observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationMark {
    /// The target of the part that the mark is in.
    pub entity: Entity,
    /// The mark's name.
    pub name: &'static str,
    /// Whether a timeline is crossing it backwards.
    pub is_heading_back: bool,
}

/// The indices of the chains that run on the plugin's clock, and of those that run in real time.
pub(super) const OWN_CLOCK: usize = 0;
pub(super) const REAL_TIME: usize = 1;

type Missing = BTreeSet<(Entity, &'static str)>;

/// All the animations that are running, which includes those that are paused or that hold. To steer them, see
/// [`Control`](crate::Control).
#[derive(Resource, Default)]
pub struct Animations {
    pub(super) chains: [Chains<Stage>; 2],
    /// The index of the chains that were last taken out by [`with_chains`].
    taken: usize,
    /// Components that getters have found missing. A getter has only a shared world.
    missing: Mutex<Missing>,
    /// Those that the latest step of each clock reported, which are not reported again in the next.
    reported: [Missing; 2],
    pub(crate) writers: Writers,
    /// See [`shared_owner`].
    owner: Option<Entity>,
}

impl Animations {
    /// How many there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.chains.iter().map(Chains::len).sum()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many were started on `entity`.
    #[must_use]
    pub fn running(&self, entity: Entity) -> usize {
        self.chains.iter().map(|chains| chains.running(Select::Target(entity))).sum()
    }

    /// The seconds that the entity's latest animation with this tag has played. `None` if it has none.
    #[must_use]
    pub fn time(&self, entity: Entity, tag: u64) -> Option<f64> {
        self.latest(entity, tag).and_then(|(chains, handle)| chains.time(handle))
    }

    /// That [time](Animations::time) as a share of its duration. `None` also if it is endless.
    #[must_use]
    pub fn progress(&self, entity: Entity, tag: u64) -> Option<f32> {
        self.latest(entity, tag).and_then(|(chains, handle)| chains.progress(handle))
    }

    fn latest(&self, entity: Entity, tag: u64) -> Option<(&Chains<Stage>, ChainHandle)> {
        let select = Select::TargetAndTag(entity, tag);
        self.chains.iter().find_map(|chains| Some((chains, chains.latest(select)?)))
    }

    pub(crate) fn note_missing(&self, entity: Entity, name: &'static str) {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).insert((entity, name));
    }
}

/// The entity that owns the animations that were started on none. Hooks and observers are given it and may despawn
/// it, so it holds nothing else, and is spawned again when it is needed.
pub(super) fn shared_owner(world: &mut World) -> Entity {
    let Some(&Animations { owner, .. }) = world.get_resource() else { return Entity::PLACEHOLDER };
    let alive = owner.filter(|&owner| world.entities().contains_spawned(owner));
    let owner = alive.unwrap_or_else(|| world.spawn_empty().id());
    world.resource_mut::<Animations>().owner = Some(owner);
    owner
}

/// Takes one clock's chains out of the world for the time of `work`, so that they can be given that world.
pub(super) fn with_chains<R>(
    world: &mut World,
    clock: usize,
    work: impl FnOnce(&mut Chains<Stage>, &mut Stage) -> R,
) -> R {
    // A command that ran while they were out would not find them.
    world.flush();
    let mut animations = world.resource_mut::<Animations>();
    let outer = mem::replace(&mut animations.taken, clock);
    let mut chains = mem::take(&mut animations.chains[clock]);
    let result = work(&mut chains, Stage::wrap_mut(world));
    let mut animations = world.resource_mut::<Animations>();
    (animations.chains[clock], animations.taken) = (chains, outer);
    result
}

/// Puts the chains back in the world for the time of a hook, so that it and any observers can start and steer them.
pub(super) fn in_hook(cx: Context<'_, Stage>, hook: impl FnOnce(&mut World)) {
    let Context { host: Stage(world), chains, .. } = cx;
    let clock = world.resource::<Animations>().taken;
    mem::swap(chains, &mut world.resource_mut::<Animations>().chains[clock]);
    hook(world);
    world.flush();
    mem::swap(chains, &mut world.resource_mut::<Animations>().chains[clock]);
}

pub(crate) fn step(world: &mut World, seconds: f64) {
    step_clock(world, OWN_CLOCK, seconds);
}

pub(crate) fn step_real_time(world: &mut World) {
    step_clock(world, REAL_TIME, world.resource::<Time<Real>>().delta_secs_f64());
}

fn step_clock(world: &mut World, clock: usize, seconds: f64) {
    let (mut finished, mut errors) = (Vec::new(), Vec::new());
    with_chains(world, clock, |chains, stage| {
        if let Err(error) = chains.step(seconds, stage) {
            return errors.push((Entity::PLACEHOLDER, Cause::Animation(error)));
        }
        let failures = chains.failures().iter();
        errors.extend(failures.map(|it| (it.target(), Cause::Animation(it.error().clone()))));
        let ended = chains.ended().iter().filter(|ended| ended.kind() != EventKind::Stopped);
        finished.extend(ended.map(|ended| AnimationFinished {
            entity: ended.target(),
            tag: ended.tag(),
            is_heading_back: ended.is_heading_back(),
        }));
    });

    let animations = world.resource_mut::<Animations>().into_inner();
    let missing = mem::take(animations.missing.get_mut().unwrap_or_else(PoisonError::into_inner));
    let new = missing.difference(&animations.reported[clock]);
    errors.extend(new.map(|&(entity, name)| (entity, Cause::Missing(name))));
    animations.reported[clock] = missing;

    errors.into_iter().for_each(|(entity, cause)| report(world, entity, cause));
    // Looking an entity up misses the cache. In a loop of their own the misses overlap, and the next look finds it there.
    black_box(
        finished.iter().filter(|news| world.entities().contains_spawned(news.entity)).count(),
    );
    finished.into_iter().for_each(|news| announce(world, news));
}
