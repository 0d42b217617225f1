//! Drawing entities between two fixed steps.
//!
//! A `Transform` is blended just before it is propagated, and put back just after. So only `GlobalTransform`
//! shows the blend, and the game reads and writes the state of the latest step.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;

use crate::clock::{Clock, Step};

/// What the plugin did to an entity's `Transform` in a fixed step.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct LastStep {
    number: u64,
    before: Transform,
    after: Transform,
    /// It is there if a blend took the transform's place in the latest frame.
    swap: Option<Swap>,
}

#[derive(Clone, Copy)]
struct Swap {
    real: Transform,
    blended: Transform,
}

/// Has `entity` drawn between steps from now on, if the clock is fixed.
pub(crate) fn enrol(world: &mut World, entity: Entity) {
    if world.resource::<Step>().clock == Clock::Fixed
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        entity.insert_if_new(LastStep::default());
    }
}

pub(crate) fn note_before(step: Res<Step>, mut entities: Query<(&Transform, &mut LastStep)>) {
    if step.due.is_some() {
        for (&transform, mut last) in &mut entities {
            (last.number, last.before) = (step.number, transform);
        }
    }
}

pub(crate) fn note_after(step: Res<Step>, mut entities: Query<(&Transform, &mut LastStep)>) {
    if step.due.is_some() {
        for (&transform, mut last) in &mut entities {
            last.after = transform;
        }
    }
}

/// Takes back a share of the last step's change. Whatever else has moved the entity since is kept.
pub(crate) fn blend(
    step: Res<Step>,
    fixed: Res<Time<Fixed>>,
    mut entities: Query<(&mut Transform, &mut LastStep)>,
) {
    for (mut transform, mut last) in &mut entities {
        let (LastStep { before, after, .. }, lag) = (*last, step.lag(last.number, &fixed));
        if lag > 0.0 && before != after {
            let share = (lag / step.seconds) as f32;
            let real = *transform;
            let turn = after.rotation.slerp(before.rotation, share) * after.rotation.conjugate();
            let blended = Transform {
                translation: real.translation + (before.translation - after.translation) * share,
                rotation: (turn * real.rotation).normalize(),
                scale: real.scale + (before.scale - after.scale) * share,
            };
            *transform.bypass_change_detection() = blended;
            // While time stands still, each frame has the same blend.
            if last.swap.replace(Swap { real, blended }).is_none_or(|old| old.blended != blended) {
                transform.set_changed();
            }
        } else if last.swap.take().is_some() {
            // The `GlobalTransform` still has the last blend.
            transform.set_changed();
        }
    }
}

pub(crate) fn restore(mut entities: Query<(&mut Transform, &LastStep)>) {
    for (mut transform, last) in &mut entities {
        if let Some(Swap { real, .. }) = last.swap {
            *transform.bypass_change_detection() = real;
        }
    }
}
