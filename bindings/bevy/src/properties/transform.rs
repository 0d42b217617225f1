//! Properties of a `Transform`.

use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Quat, Vec2, Vec3};
use bevy_transform::prelude::*;

use super::{Property, access};
use crate::property;

/// The whole `Transform`.
pub const TRANSFORM: Property<Transform> =
    property!(@ Transform, |it| *it, |it, value| *it = value);

/// `Transform::translation`.
pub const TRANSLATION: Property<Vec3> = property!(Transform, translation);
/// The x of the translation.
pub const TRANSLATION_X: Property<f32> = property!(Transform, translation.x);
/// The y of the translation.
pub const TRANSLATION_Y: Property<f32> = property!(Transform, translation.y);
/// The z of the translation.
pub const TRANSLATION_Z: Property<f32> = property!(Transform, translation.z);
/// `Transform::scale`.
pub const SCALE: Property<Vec3> = property!(Transform, scale);
/// `Transform::rotation`, which turns the short way.
pub const ROTATION: Property<Quat> = property!(Transform, rotation);

macro_rules! xy {
    ($field:ident) => {
        property!(@ Transform, |it| it.$field.truncate(), |it, xy| it.$field = xy.extend(it.$field.z))
    };
}

/// The x and y of the translation. The z, which orders sprites, is left alone.
pub const TRANSLATION_XY: Property<Vec2> = xy!(translation);
/// The x and y of the scale.
pub const SCALE_XY: Property<Vec2> = xy!(scale);

macro_rules! angle {
    ($axis:literal) => {
        property!(
            get: |world, entity| Some(bounded(angles(world, entity)?[$axis])),
            set: |world, entity, angle| set_angle(world, entity, $axis, angle),
        )
    };
}

/// The pitch in radians. See [`ROTATION_Z`].
pub const ROTATION_X: Property<f32> = angle!(0);
/// The yaw in radians. See [`ROTATION_Z`].
pub const ROTATION_Y: Property<f32> = angle!(1);
/// The roll in radians, which is the angle of a sprite.
///
/// The three angles are those of `EulerRot::YXZ`. They count whole turns, until something else sets the rotation.
pub const ROTATION_Z: Property<f32> = angle!(2);

/// The angles that a rotation was made from. A quaternion forgets whole turns, and many angles give the same one.
#[derive(Component)]
struct Angles {
    angles: Vec3,
    rotation: Quat,
}

fn angles(world: &World, entity: Entity) -> Option<Vec3> {
    access::read(world, entity, |transform: &Transform| match world.get::<Angles>(entity) {
        Some(known) if known.rotation == transform.rotation => known.angles,
        _ => {
            let (y, x, z) = transform.rotation.to_euler(EulerRot::YXZ);
            Vec3::new(x, y, z)
        }
    })
}

/// Drops the whole turns of a large angle, so that an endless spin keeps its precision.
fn bounded(angle: f32) -> f32 {
    if angle.abs() > 1024.0 * TAU { angle % TAU } else { angle }
}

fn set_angle(world: &mut World, entity: Entity, axis: usize, angle: f32) -> Option<()> {
    world.get::<Transform>(entity)?;
    let mut angles = angles(world, entity)?;
    if angles[axis] == angle {
        return Some(());
    }
    angles[axis] = angle;
    let rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    let mut entity = world.get_entity_mut(entity).ok()?;
    entity.get_mut::<Transform>()?.rotation = rotation;
    if let Some(mut known) = entity.get_mut::<Angles>() {
        *known = Angles { angles, rotation };
    } else {
        entity.insert(Angles { angles, rotation });
    }
    Some(())
}
