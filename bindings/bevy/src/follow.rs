//! Entities that follow paths.

use std::f32::consts::FRAC_PI_2;
use std::ops::{Deref, DerefMut};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Quat;
use bevy_transform::prelude::*;
use bytemuck::{Pod, Zeroable};
use tweenswarm::{Batch, Event, EventKind, Follower, Followers, Handle};

use crate::announce::announce;
use crate::error::{Cause, report, report_later};
use crate::interpolate;
use crate::{Space, ToBevy};

/// Moves an entity's `Transform` along a path. In 2D its z is left alone.
///
/// Removing it stops the entity where it is. It is removed at the end of the path, unless the follower holds there.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// fn send_creep(mut commands: Commands, road: &Path2d) {
///     commands.spawn(Follow::new(Follower::new(road).speed(160.0)).facing());
/// }
///
/// fn slow_all(creeps: Query<&Follow2d>, mut following: ResMut<Following2d>) -> Result {
///     for creep in creeps {
///         following.slow(creep.handle(), 0.5, 2.0)?; // half speed, for two seconds
///     }
///     Ok(())
/// }
/// ```
#[derive(Component, Clone)]
#[require(Transform)]
#[component(on_insert = Self::set_off, on_discard = Self::leave)]
pub struct Follow<V: Space> {
    follower: Follower<V>,
    faces: bool,
    handle: Handle,
}

/// A [`Follow`] of a path in 2D.
pub type Follow2d = Follow<tweenswarm::Vec2>;
/// A [`Follow`] of a path in 3D.
pub type Follow3d = Follow<tweenswarm::Vec3>;

impl<V: Space> Follow<V> {
    /// One that moves as `follower` says, and reports the path's marks.
    #[must_use]
    pub fn new(follower: Follower<V>) -> Self {
        Self { follower: follower.report_marks(), faces: false, handle: Handle::NULL }
    }

    /// Also turns the entity along the path: its +X in 2D, and its forward, which is -Z, in 3D.
    #[must_use]
    pub fn facing(self) -> Self {
        Self { faces: true, ..self }
    }

    /// Its handle in [`Following`], once it has been inserted.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    fn set_off(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(Self { follower, faces, .. }) = world.get::<Self>(entity).cloned() else { return };
        let spawned =
            world.get_resource_mut::<Following<V>>().ok_or(Cause::NoPlugin).and_then(|mut pool| {
                pool.spawn_with(follower, Rider { entity: entity.to_bits(), faces: faces.into() })
                    .map_err(Cause::Pool)
            });
        if let Some(mut follow) = world.get_mut::<Self>(entity) {
            follow.handle = *spawned.as_ref().unwrap_or(&Handle::NULL);
        }
        match spawned {
            Ok(handle) => {
                // It may be drawn or hit before the next step.
                let pool = world.resource::<Following<V>>();
                if let Some((value, direction)) = pool.value(handle).zip(pool.direction(handle))
                    && let Some(transform) = world.get_mut::<Transform>(entity)
                {
                    let rotation = faces.then(|| direction.facing(&transform));
                    place(transform, value, rotation);
                }
                world.commands().queue(move |world: &mut World| interpolate::enrol(world, entity))
            }
            Err(cause) => report_later(&mut world.commands(), entity, cause),
        }
    }

    fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        if let Some(handle) = world.get::<Self>(entity).map(Self::handle)
            && let Some(mut pool) = world.get_resource_mut::<Following<V>>()
        {
            pool.remove(handle);
        }
    }
}

/// The payload of each follower in [`Following`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rider {
    entity: u64,
    /// 1 if the entity faces along the path.
    faces: u64,
}

impl Rider {
    /// The entity that the follower moves.
    #[must_use]
    pub fn entity(self) -> Option<Entity> {
        Entity::try_from_bits(self.entity)
    }
}

/// The pool of all the entities that [`Follow`] a path, to slow them, knock them back or find the leader.
#[derive(Resource)]
pub struct Following<V: Space> {
    pool: Followers<V, Rider>,
    events: Vec<Event<V, Rider>>,
}

/// The pool of every [`Follow2d`].
pub type Following2d = Following<tweenswarm::Vec2>;
/// The pool of every [`Follow3d`].
pub type Following3d = Following<tweenswarm::Vec3>;

impl<V: Space> Following<V> {
    /// The entity that has this handle.
    #[must_use]
    pub fn entity(&self, handle: Handle) -> Option<Entity> {
        self.pool.payload(handle)?.entity()
    }
}

impl<V: Space> Default for Following<V> {
    fn default() -> Self {
        Self { pool: Followers::with_payload(), events: Vec::new() }
    }
}

impl<V: Space> Deref for Following<V> {
    type Target = Followers<V, Rider>;

    fn deref(&self) -> &Self::Target {
        &self.pool
    }
}

impl<V: Space> DerefMut for Following<V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pool
    }
}

/// An entity that [`Follow`]s a path has reached its end. It is both a message and an event for observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFinished {
    /// That entity.
    pub entity: Entity,
    /// Its follower's tag.
    pub tag: u64,
    /// Whether it has come back to the start.
    pub is_heading_back: bool,
}

/// An entity that [`Follow`]s a path has passed one of its marks. It is both a message and an event for observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathMark {
    /// That entity.
    pub entity: Entity,
    /// The mark's index among those given to `Path::with_marks`.
    pub mark: u32,
    /// How often it did so in this step, which is more than once if the step held several laps.
    pub times: u64,
    /// Whether it was moving towards the start.
    pub is_heading_back: bool,
}

/// How the facing of a batch's follower becomes a `Transform`'s.
trait Pose: Space {
    fn rotation(batch: &Batch<'_, Follower<Self>, Rider>, row: usize) -> Quat;
}

impl Pose for tweenswarm::Vec2 {
    fn rotation(batch: &Batch<'_, Follower<Self>, Rider>, row: usize) -> Quat {
        Quat::from_rotation_z(batch.angles()[row])
    }
}

impl Pose for tweenswarm::Vec3 {
    fn rotation(batch: &Batch<'_, Follower<Self>, Rider>, row: usize) -> Quat {
        // The core turns +X along the path.
        batch.rotations()[row].to_bevy() * Quat::from_rotation_y(-FRAC_PI_2)
    }
}

pub(crate) fn step(world: &mut World, seconds: f64) {
    step_pool::<tweenswarm::Vec2>(world, seconds);
    step_pool::<tweenswarm::Vec3>(world, seconds);
}

fn step_pool<V: Pose>(world: &mut World, seconds: f64) {
    let Following { pool, events } = world.resource_mut::<Following<V>>().into_inner();
    if let Err(error) = pool.step(seconds, events) {
        return report(world, Entity::PLACEHOLDER, Cause::Pool(error));
    }
    if pool.is_empty() && events.is_empty() {
        return;
    }
    // The pool is out of the world only while no hook or observer can run.
    let Following { pool, mut events } = std::mem::take(&mut *world.resource_mut::<Following<V>>());
    let mut without_transform = Vec::new();
    pool.for_each_batch(|batch| {
        for (row, (&value, rider)) in batch.values().iter().zip(batch.payloads()).enumerate() {
            let Some(entity) = rider.entity() else { continue };
            match world.get_mut::<Transform>(entity) {
                Some(transform) => {
                    place(transform, value, (rider.faces == 1).then(|| V::rotation(batch, row)))
                }
                None => without_transform.push(entity),
            }
        }
    });
    world.resource_mut::<Following<V>>().pool = pool;

    for entity in without_transform {
        _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<Follow<V>>());
    }
    events.drain(..).for_each(|event| deliver(world, &event));
    world.resource_mut::<Following<V>>().events = events;
}

fn place<V: Space>(mut transform: Mut<Transform>, value: V, rotation: Option<Quat>) {
    let translation = value.translation(transform.translation);
    let rotation = rotation.unwrap_or(transform.rotation);
    transform.set_if_neq(Transform { translation, rotation, ..*transform });
}

fn deliver<V: Pose>(world: &mut World, event: &Event<V, Rider>) {
    let (rider, kind, is_heading_back) = (event.payload(), event.kind(), event.is_heading_back());
    let Some(entity) = rider.entity() else { return };
    // An observer of an earlier event may have despawned the entity, or sent it along another path.
    if world.get::<Follow<V>>(entity).is_none_or(|follow| follow.handle != event.handle()) {
        return;
    }
    if matches!(kind, EventKind::Finished | EventKind::Stopped) {
        if let Some(transform) = world.get_mut::<Transform>(entity) {
            let rotation = (rider.faces == 1).then(|| event.direction().facing(&transform));
            place(transform, event.value(), rotation);
        }
        world.entity_mut(entity).remove::<Follow<V>>();
    }
    match kind {
        EventKind::Finished | EventKind::Arrived => {
            announce(world, PathFinished { entity, tag: event.tag(), is_heading_back });
        }
        EventKind::Passed { mark, times } => {
            announce(world, PathMark { entity, mark, times, is_heading_back })
        }
        _ => {}
    }
}
