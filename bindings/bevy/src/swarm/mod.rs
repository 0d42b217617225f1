//! A pool of the core as one entity.

mod hurtbox;
mod look;
mod messages;
mod step;

use std::any::TypeId;
use std::ops::{Deref, DerefMut};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Affine3A;
use bevy_transform::prelude::*;
use tweenswarm::{Anchor, Follower, Motion, Pool, Shot, Tween, Vec2, Vec3};

use crate::Space;
use crate::error::{Cause, report_later};
pub use hurtbox::Hurtbox;
pub use look::{Look, Payload};
pub use messages::{SwarmEvent, SwarmHit};
pub(crate) use step::step_all;

/// What the members of a [`Swarm`] are: the core's `Shot`, `Tween` or `Follower`, in 2D or 3D.
pub trait Member: Motion<Value: Space> + Send + Sync + 'static {}

impl<M: Motion<Value: Space> + Send + Sync + 'static> Member for M {}

/// Up to millions of bullets or particles, as one entity. It derefs to the core's [`Pool`], which the plugin steps.
///
/// Its members' places are relative to the entity's `Transform`. Their targets are the entities with a [`Hurtbox`].
///
/// ```
/// # use bevy_color::Color;
/// # use bevy_ecs::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// fn fire(mut commands: Commands) -> Result {
///     let mut bullets = ShotSwarm2d::new();
///     let ring = Pattern::ring(64).of(Shot::new().speed(200.0).lasting(4.0)).every(0.1);
///     bullets.emit_with(ring, Look::new(8.0, Color::WHITE))?;
///     commands.spawn(bullets);
///     Ok(())
/// }
/// ```
#[derive(Component)]
#[require(Transform)]
#[component(on_add = Self::register)]
pub struct Swarm<M: Member, P: Payload = Look> {
    pool: Pool<M, P>,
    attached: Vec<Attachment>,
    /// The number of the latest step that it took, and the map from the world to its own space in that step.
    pub(crate) stepped: Option<(u64, Option<Affine3A>)>,
}

struct Attachment {
    anchor: Anchor,
    entity: Entity,
    is_new: bool,
}

/// A [`Swarm`] of shots in 2D.
pub type ShotSwarm2d<P = Look> = Swarm<Shot<Vec2>, P>;
/// A [`Swarm`] of shots in 3D.
pub type ShotSwarm3d<P = Look> = Swarm<Shot<Vec3>, P>;
/// A [`Swarm`] of tweens in 2D.
pub type TweenSwarm2d<P = Look> = Swarm<Tween<Vec2>, P>;
/// A [`Swarm`] of tweens in 3D.
pub type TweenSwarm3d<P = Look> = Swarm<Tween<Vec3>, P>;
/// A [`Swarm`] of path followers in 2D.
pub type FollowerSwarm2d<P = Look> = Swarm<Follower<Vec2>, P>;
/// A [`Swarm`] of path followers in 3D.
pub type FollowerSwarm3d<P = Look> = Swarm<Follower<Vec3>, P>;

impl<M: Member> Swarm<M> {
    /// An empty one whose members carry a [`Look`]. For a payload of your own, use `default`.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }
}

impl<M: Member, P: Payload> Swarm<M, P> {
    /// Has one of the pool's anchors go wherever `entity` does, from the next step on.
    ///
    /// The anchor is removed when the entity is despawned, so the emitters that fire from it stop.
    pub fn attach(&mut self, anchor: Anchor, entity: Entity) {
        self.attached.retain(|attachment| attachment.anchor != anchor);
        self.attached.push(Attachment { anchor, entity, is_new: true });
    }

    fn register(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(mut kinds) = world.get_resource_mut::<Kinds>() else {
            return report_later(&mut world.commands(), entity, Cause::NoPlugin);
        };
        if kinds.0.iter().all(|kind| kind.id != TypeId::of::<Self>()) {
            kinds.0.push(Kind {
                id: TypeId::of::<Self>(),
                step: |world| _ = world.run_system_cached(step::step::<M, P>),
                #[cfg(feature = "draw")]
                fill: |world| _ = world.run_system_cached(crate::draw::fill::<M, P>),
            });
        }
    }
}

impl<M: Member, P: Payload> Default for Swarm<M, P> {
    fn default() -> Self {
        Pool::with_payload().into()
    }
}

impl<M: Member, P: Payload> From<Pool<M, P>> for Swarm<M, P> {
    fn from(pool: Pool<M, P>) -> Self {
        Self { pool, attached: Vec::new(), stepped: None }
    }
}

impl<M: Member, P: Payload> Deref for Swarm<M, P> {
    type Target = Pool<M, P>;

    fn deref(&self) -> &Pool<M, P> {
        &self.pool
    }
}

impl<M: Member, P: Payload> DerefMut for Swarm<M, P> {
    fn deref_mut(&mut self) -> &mut Pool<M, P> {
        &mut self.pool
    }
}

/// The types of swarm that have been spawned. Each adds itself, so an app registers none and compiles only its own.
#[derive(Resource, Default)]
pub(crate) struct Kinds(pub Vec<Kind>);

/// The systems for one type of swarm.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    id: TypeId,
    step: fn(&mut World),
    #[cfg(feature = "draw")]
    pub fill: fn(&mut World),
}
