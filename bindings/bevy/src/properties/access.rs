//! How properties reach the world. It is public only so that the macros can name it.

use std::any::type_name;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bytemuck::TransparentWrapper;
use tweenswarm::chain::{self, Host};

use super::{Counter, Property};
use crate::{Animations, Tweenable};

/// The world, as the host of the core's chains.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Stage(pub(crate) World);

impl Host for Stage {
    type Target = Entity;

    #[inline]
    fn exists(&self, entity: Entity) -> bool {
        self.0.entities().contains_spawned(entity)
    }
}

/// The first argument is there only to tie `T` to what the getter gives.
pub const fn property<T: Tweenable, G, S>(
    _: fn(&World, Entity) -> Option<T>,
    get: &'static G,
    set: &'static S,
) -> Property<T>
where
    G: Fn(&Stage, Entity) -> Option<T::Value> + Sync,
    S: Fn(&mut Stage, Entity, T::Value) -> Option<()> + Sync,
{
    Property(chain::Property::new(get, set))
}

pub type Writes<'a, V> = chain::Writes<'a, Stage, V>;

/// As [`property`], for a part of a component.
pub const fn component_property<C, T: Tweenable, G, S>(
    _: fn(&C) -> T,
    get: &'static G,
    set: &'static S,
) -> Property<T>
where
    G: Fn(&Stage, Entity) -> Option<T::Value> + Sync,
    S: Fn(&mut Stage, Writes<'_, T::Value>) + Sync,
{
    Property(chain::Property::batched(get, set))
}

#[inline]
pub fn get<T: Tweenable>(
    stage: &Stage,
    entity: Entity,
    get: impl Fn(&World, Entity) -> Option<T>,
) -> Option<T::Value> {
    get(&stage.0, entity).map(T::to_value)
}

/// The getter is there only to give the setter its type.
#[inline]
pub fn set<T: Tweenable>(
    stage: &mut Stage,
    entity: Entity,
    value: T::Value,
    _: impl Fn(&World, Entity) -> Option<T>,
    set: impl Fn(&mut World, Entity, T) -> Option<()>,
) -> Option<()> {
    set(&mut stage.0, entity, T::from_value(value))
}

#[inline]
pub fn read<C: Component, T>(world: &World, entity: Entity, get: impl Fn(&C) -> T) -> Option<T> {
    world.get(entity).or_else(|| missing::<C, _>(world, entity)).map(get)
}

pub fn read_resource<R: Resource, T>(
    world: &World,
    entity: Entity,
    get: impl Fn(&R) -> T,
) -> Option<T> {
    world.get_resource().or_else(|| missing::<R, _>(world, entity)).map(get)
}

#[inline]
pub fn read_value<C: Component, T: Tweenable>(
    stage: &Stage,
    entity: Entity,
    get: impl Fn(&C) -> T,
) -> Option<T::Value> {
    read(&stage.0, entity, get).map(T::to_value)
}

/// Writes only a value that differs, so that an entity at rest does not count as changed.
#[inline(always)]
pub(super) fn update<C, T: Tweenable>(
    mut component: Mut<C>,
    value: T,
    get: impl Fn(&C) -> T,
    set: impl Fn(&mut C, T),
) {
    let old = get(&component).to_value();
    if old != value.to_value() {
        set(component.bypass_change_detection(), value);
        // The setter may have clamped it to what it was.
        if old != get(&component).to_value() {
            component.set_changed();
        }
    }
}

pub fn write<C: Component<Mutability = Mutable>, T: Tweenable>(
    world: &mut World,
    entity: Entity,
    value: T,
    get: impl Fn(&C) -> T,
    set: impl Fn(&mut C, T),
) -> Option<()> {
    world.get_mut(entity).map(|component| update(component, value, get, set))
}

pub fn resource_entity<R: Resource>(world: &World) -> Option<Entity> {
    world.resource_entities().get(world.component_id::<R>()?)
}

/// The first argument is there only to tie `I` to the field.
pub const fn counter<C, I, G, S>(_: fn(&C) -> I, get: &'static G, set: &'static S) -> Counter
where
    I: Copy + TryFrom<i64> + TryInto<i64> + 'static,
    G: Fn(&Stage, Entity) -> Option<I> + Sync,
    S: Fn(&mut Stage, Entity, I) -> Option<()> + Sync,
{
    Counter(chain::Counter::new(get, set))
}

pub fn world(Stage(world): &Stage) -> &World {
    world
}

pub fn write_count<C: Component<Mutability = Mutable>, I: PartialEq>(
    Stage(world): &mut Stage,
    entity: Entity,
    count: I,
    field: impl Fn(&mut C) -> &mut I,
) -> Option<()> {
    world.get_mut::<C>(entity)?.map_unchanged(field).set_if_neq(count);
    Some(())
}

/// Notes that a living entity lacks a `C`, to be reported after the step.
#[cold]
fn missing<C, T>(world: &World, entity: Entity) -> Option<T> {
    if world.entities().contains_spawned(entity) {
        world.get_resource::<Animations>()?.note_missing(entity, type_name::<C>());
    }
    None
}
