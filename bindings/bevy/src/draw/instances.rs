//! Sampling a pool into the bytes of its instance buffer.

use bevy_camera::visibility::InheritedVisibility;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use tweenswarm::Buffer;

use super::SwarmSprite;
use crate::clock::Step;
use crate::error::{Cause, report_later};
use crate::swarm::Kinds;
use crate::{Look, Member, Payload, Swarm};

/// An instance is a position, then a direction if it faces one, and then the whole payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    /// The bytes in a position or a direction.
    pub vector: usize,
    pub is_facing: bool,
    pub look_offset: usize,
    pub stride: usize,
}

impl Layout {
    fn of<M: Member, P: Payload>(is_facing: bool) -> (Self, usize) {
        const {
            assert!(
                P::LOOK_OFFSET % 4 == 0 && P::LOOK_OFFSET + size_of::<Look>() <= size_of::<P>(),
                "`Payload::LOOK_OFFSET` must be the offset of a `Look` in the payload"
            );
        }
        let vector = size_of::<M::Value>();
        let payload_offset = if is_facing { 2 * vector } else { vector };
        let stride = (payload_offset + size_of::<P>()).next_multiple_of(4);
        (
            Self { vector, is_facing, look_offset: payload_offset + P::LOOK_OFFSET, stride },
            payload_offset,
        )
    }

    pub fn is_3d(self) -> bool {
        self.vector == size_of::<[f32; 3]>()
    }
}

/// What a swarm draws in this frame. The memory is kept from frame to frame.
#[derive(Component, Default)]
pub(crate) struct Instances {
    pub(super) bytes: Vec<u8>,
    pub(super) count: usize,
    pub(super) layout: Layout,
}

pub(super) fn fill_all(world: &mut World, all: &mut QueryState<&mut Instances>) {
    // For a sprite whose swarm is hidden, or has been removed.
    all.iter_mut(world).for_each(|mut instances| instances.count = 0);
    world.resource::<Kinds>().0.clone().iter().for_each(|kind| (kind.fill)(world));
}

pub(crate) fn fill<M: Member, P: Payload>(
    mut commands: Commands,
    step: Res<Step>,
    fixed: Res<Time<Fixed>>,
    mut swarms: Query<(Entity, &Swarm<M, P>, &SwarmSprite, &InheritedVisibility, &mut Instances)>,
) {
    for (entity, swarm, sprite, visibility, instances) in &mut swarms {
        if !visibility.get() {
            continue;
        }
        let Instances { bytes, count, layout } = instances.into_inner();
        let payload_offset;
        (*layout, payload_offset) = Layout::of::<M, P>(sprite.facing);
        bytes.resize(bytes.len().max(swarm.len() * layout.stride), 0);

        let lag = swarm.stepped.map_or(0.0, |(number, _)| step.lag(number, &fixed));
        let sample = swarm.sample().at(-lag).only_started().instances(bytes, layout.stride);
        let sample = sample.values(Buffer::field(0)).payloads(Buffer::field(payload_offset));
        let sample =
            if sprite.facing { sample.directions(Buffer::field(layout.vector)) } else { sample };
        match sample.write() {
            Ok(rows) => *count = rows,
            Err(error) => report_later(&mut commands, entity, Cause::Pool(error)),
        }
    }
}
