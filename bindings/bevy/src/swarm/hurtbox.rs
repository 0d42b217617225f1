//! Entities as the targets of swarms.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::{Affine3A, Vec2, Vec3};
use bevy_transform::prelude::*;
use tweenswarm::Target;

use crate::Space;

/// Makes an entity a target of swarms, which send a [`SwarmHit`](crate::SwarmHit) when they touch it.
///
/// The shape moves, turns and scales with the entity. It is swept from where it was in the step before, so a fast
/// entity cannot pass through a bullet. To jump without that, insert the hurtbox again as you move the entity.
///
/// A bullet's own radius and layers are its [`Hitbox`](tweenswarm::Hitbox).
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Trail)]
#[component(on_insert = forget_trail)]
#[must_use]
pub struct Hurtbox {
    shape: Shape,
    mask: u32,
    graze: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Round { radius: f32 },
    Capsule { radius: f32, length: f32 },
    Box { size: Vec3 },
}

/// Where a hurtbox is in the world.
#[derive(Component, Default)]
pub(crate) struct Trail {
    pub now: Option<Affine3A>,
    /// Its center in the step before.
    pub before: Option<Vec3>,
    /// Whether it has been reported as bad, since it was inserted.
    pub is_reported: bool,
}

fn forget_trail(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut trail) = world.get_mut::<Trail>(entity) {
        *trail = Trail::default();
    }
}

impl Hurtbox {
    const fn new(shape: Shape) -> Self {
        Self { shape, mask: u32::MAX, graze: None }
    }

    /// A circle.
    pub const fn circle(radius: f32) -> Self {
        Self::new(Shape::Round { radius })
    }

    /// A sphere. To a swarm in 2D it is a circle.
    pub const fn sphere(radius: f32) -> Self {
        Self::circle(radius)
    }

    /// All that is within `radius` of a line along the entity's Y, as in Bevy's `Capsule2d` and `Capsule3d`.
    pub const fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Shape::Capsule { radius, length })
    }

    /// A box with this whole width and height.
    pub const fn rectangle(size: Vec2) -> Self {
        Self::cuboid(size.extend(0.0))
    }

    /// A box with this whole width, height and depth.
    pub const fn cuboid(size: Vec3) -> Self {
        Self::new(Shape::Box { size })
    }

    /// Only bullets with one of these bits in their [layers](tweenswarm::Hitbox::layers) touch it.
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// A second, larger radius. A bullet that comes within it is reported once, as a graze.
    pub const fn graze(self, radius: f32) -> Self {
        Self { graze: Some(radius), ..self }
    }

    /// The core's target, given the hurtbox's place in a swarm's space and how far it has moved there.
    pub(super) fn target<V: Space>(
        &self,
        entity: Entity,
        place: Affine3A,
        moved: Vec3,
    ) -> Target<V> {
        let (id, center) = (entity.to_bits(), Vec3::from(place.translation));
        let axes = [place.x_axis, place.y_axis, place.z_axis].map(Vec3::from);
        let scale = Vec3::from(axes.map(Vec3::length));
        let widest = V::from_3d(scale).in_3d().max_element();
        let capsule = |half: Vec3, radius: f32| {
            Target::capsule(id, V::from_3d(center - half), V::from_3d(center + half), radius)
        };
        let target = match self.shape {
            Shape::Round { radius } => V::round(id, center, radius * widest),
            Shape::Capsule { radius, length } => capsule(
                axes[1] * length / 2.0,
                radius * V::from_3d(scale.with_y(0.0)).in_3d().max_element(),
            ),
            Shape::Box { size } => V::cuboid(id, center, size * scale, axes),
        };
        let target = target.mask(self.mask).moved_by(V::from_3d(moved));
        self.graze.map_or(target, |radius| target.graze(radius * widest))
    }
}
