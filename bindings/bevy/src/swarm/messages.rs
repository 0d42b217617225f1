//! What a swarm tells the app.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use tweenswarm::{EventKind, Handle};

use super::{Look, Payload};

/// A member of a swarm has touched a [`Hurtbox`](crate::Hurtbox). It is both a message and an event for observers.
///
/// One swarm's hits in one step come in the order of time.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SwarmHit<P: Payload = Look> {
    /// The entity with the hurtbox.
    pub entity: Entity,
    /// The entity with the swarm.
    pub swarm: Entity,
    /// The member, which has left the pool unless it pierces, only reports or only grazed.
    pub handle: Handle,
    /// Its tag.
    pub tag: u64,
    /// What it carries.
    pub payload: P,
    /// The point on the hurtbox's surface, in the world.
    pub point: Vec3,
    /// The surface's unit normal there, in the world.
    pub normal: Vec3,
    /// Whether it only came within the [radius that grazes](crate::Hurtbox::graze).
    pub is_graze: bool,
}

/// A message for each of the core's [`Event`](tweenswarm::Event)s in a swarm: a member has finished, left the
/// bounds or passed a mark, for instance.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SwarmEvent<P: Payload = Look> {
    /// The entity with the swarm.
    pub swarm: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The member.
    pub handle: Handle,
    /// Its tag.
    pub tag: u64,
    /// What it carries.
    pub payload: P,
    /// Where it was, in the world.
    pub position: Vec3,
}
