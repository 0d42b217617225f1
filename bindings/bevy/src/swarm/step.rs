//! A step of the swarms.

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::helper::TransformHelper;
use tweenswarm::{Event, Hit, Pool, Target};

use super::hurtbox::Trail;
use super::{Hurtbox, Kinds, Member, Payload, Swarm, SwarmEvent, SwarmHit};
use crate::Space;
use crate::announce::announce;
use crate::clock::Step;
use crate::error::{Cause, report_later};

pub(crate) fn step_all(world: &mut World) {
    let kinds = world.resource::<Kinds>().0.clone();
    if !kinds.is_empty() && world.resource::<Step>().due.is_some() {
        _ = world.run_system_cached(locate_hurtboxes);
        kinds.iter().for_each(|kind| (kind.step)(world));
    }
}

/// An entity's place in the world. Its `GlobalTransform` would be a frame old, or blended between fixed steps.
fn locate(transforms: &TransformHelper, entity: Entity) -> Option<Affine3A> {
    Some(transforms.compute_global_transform(entity).ok()?.affine())
}

fn locate_hurtboxes(
    mut trails: Query<(Entity, &mut Trail), With<Hurtbox>>,
    transforms: TransformHelper,
) {
    for (entity, mut trail) in &mut trails {
        trail.before =
            trail.now.map(|place| place.translation.into()).filter(|at: &Vec3| at.is_finite());
        trail.now = locate(&transforms, entity);
    }
}

pub(super) fn step<M: Member, P: Payload>(
    mut commands: Commands,
    clock: Res<Step>,
    mut swarms: Query<(Entity, &mut Swarm<M, P>)>,
    mut hurtboxes: Query<(Entity, &Hurtbox, &mut Trail)>,
    transforms: TransformHelper,
    mut messages: Option<ResMut<Messages<SwarmEvent<P>>>>,
    mut targets: Local<Vec<Target<M::Value>>>,
    mut events: Local<Vec<Event<M::Value, P>>>,
    mut hits: Local<Vec<Hit<M::Value, P>>>,
) {
    for (entity, swarm) in &mut swarms {
        let swarm = swarm.into_inner();
        let to_world = locate(&transforms, entity).unwrap_or_default();
        // A swarm that is scaled to nothing has no space of its own, and so no targets.
        let from_world = invert::<M::Value>(to_world);
        let from_world_before = swarm.stepped.and_then(|(_, map)| map).or(from_world);
        swarm.stepped = Some((clock.number, from_world));

        let target = |entity, hurtbox: &Hurtbox, trail: &Trail| {
            let (place, map_before) = (from_world? * trail.now?, from_world_before?);
            let moved = trail
                .before
                .map(|at| Vec3::from(place.translation) - map_before.transform_point3(at));
            Some(hurtbox.target(entity, place, moved.unwrap_or_default()))
        };
        targets.clear();
        targets.extend(
            hurtboxes.iter().filter_map(|(entity, hurtbox, trail)| target(entity, hurtbox, trail)),
        );
        if let Some(from_world) = from_world {
            move_anchors(swarm, from_world, &transforms, &mut commands);
        }

        events.clear();
        hits.clear();
        let mut result = swarm.step_against(clock.seconds, &targets, &mut events, &mut hits);
        // A bad target has refused the step. An empty pool finds all that are bad, and the rest go on.
        if matches!(result, Err(tweenswarm::Error::Item { .. })) {
            let mut judge = Pool::<M, P>::with_payload();
            targets.clear();
            for (entity, hurtbox, mut trail) in &mut hurtboxes {
                let Some(target) = target(entity, hurtbox, &trail) else { continue };
                match judge.step_against(0.0, &[target], &mut events, &mut hits) {
                    Ok(()) => targets.push(target),
                    Err(tweenswarm::Error::Item { cause, .. }) if !trail.is_reported => {
                        trail.is_reported = true;
                        report_later(&mut commands, entity, Cause::Hurtbox(*cause));
                    }
                    Err(_) => {}
                }
            }
            result = swarm.step_against(clock.seconds, &targets, &mut events, &mut hits);
        }
        if let Err(error) = result {
            report_later(&mut commands, entity, Cause::Pool(error));
        }

        if let Some(messages) = &mut messages {
            messages.write_batch(events.iter().map(|event| SwarmEvent {
                swarm: entity,
                kind: event.kind(),
                handle: event.handle(),
                tag: event.tag(),
                payload: event.payload(),
                position: to_world.transform_point3(event.value().in_3d()),
            }));
        }
        hits.sort_by(|a, b| a.time().total_cmp(&b.time()));
        for hit in hits.iter() {
            let hit = SwarmHit {
                entity: Entity::from_bits(hit.target()),
                swarm: entity,
                handle: hit.handle(),
                tag: hit.tag(),
                payload: hit.payload(),
                point: to_world.transform_point3(hit.point().in_3d()),
                normal: to_world.transform_vector3(hit.normal().in_3d()).normalize_or_zero(),
                is_graze: hit.is_graze(),
            };
            commands.queue(move |world: &mut World| announce(world, hit));
        }
    }
}

/// The inverse of a swarm's transform, if it has one. In 2D the scale of z does not count, and is often left at 0.
fn invert<V: Space>(mut place: Affine3A) -> Option<Affine3A> {
    if V::from_3d(Vec3::Z).in_3d() == Vec3::ZERO {
        place.matrix3.z_axis = place.x_axis.cross(place.y_axis).normalize_or_zero();
    }
    (place.matrix3.determinant().abs() > 1e-18).then(|| place.inverse()).filter(Affine3A::is_finite)
}

fn move_anchors<M: Member, P: Payload>(
    Swarm { pool, attached, .. }: &mut Swarm<M, P>,
    from_world: Affine3A,
    transforms: &TransformHelper,
    commands: &mut Commands,
) {
    attached.retain_mut(|attachment| {
        let Some(place) = locate(transforms, attachment.entity) else {
            pool.remove_anchor(attachment.anchor);
            return false;
        };
        let to = M::Value::from_3d(from_world.transform_point3(place.translation.into()));
        let moved = if std::mem::take(&mut attachment.is_new) {
            pool.teleport_anchor(attachment.anchor, to)
        } else {
            pool.move_anchor(attachment.anchor, to)
        };
        moved.unwrap_or_else(|error| {
            report_later(commands, attachment.entity, Cause::Pool(error));
            false
        })
    });
}
