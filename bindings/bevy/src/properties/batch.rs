//! Writing one property of many entities. It is public only so that the macros can name it.

use std::any::Any;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use tweenswarm::Value;

use super::access::{Stage, Writes, update, write};
use crate::{Animations, Tweenable};

/// A query reaches an entity several times as fast as `World::get_mut` does, but fetching the query takes time too.
const FEWEST_FOR_A_QUERY: usize = 8;

/// Visiting this many entities in the order of their tables takes about as long as looking one up.
const VISITS_FOR_A_LOOKUP: usize = 4;

/// A [`Writer`] for each type of component and of value.
#[derive(Default)]
pub(crate) struct Writers(Vec<Box<dyn Any + Send + Sync>>);

struct Writer<C: Component<Mutability = Mutable>, V> {
    query: QueryState<(Entity, &'static mut C)>,
    /// At an entity's index, its generation and the value that waits for it. Other places have [`EMPTY`].
    mailboxes: Vec<(u32, V)>,
}

/// An entity that really is of this generation counts as missing, and so is written the slow way.
const EMPTY: u32 = u32::MAX;

pub fn write_batch<C: Component<Mutability = Mutable>, T: Tweenable>(
    Stage(world): &mut Stage,
    mut writes: Writes<'_, T::Value>,
    get: impl Fn(&C) -> T,
    set: impl Fn(&mut C, T),
) {
    if writes.count() >= FEWEST_FOR_A_QUERY {
        // It is taken out, since its query borrows the whole world.
        let Writers(writers) = &mut world.resource_mut::<Animations>().into_inner().writers;
        let known = writers.iter().position(|writer| writer.is::<Writer<C, T::Value>>());
        let known = known.and_then(|index| writers.swap_remove(index).downcast().ok());
        let mut writer: Box<Writer<C, T::Value>> = known
            .unwrap_or_else(|| Box::new(Writer { query: world.query(), mailboxes: Vec::new() }));
        let found_all = writer.write(world, &mut writes, |component, value| {
            update(component, T::from_value(value), &get, &set);
        });
        world.resource_mut::<Animations>().writers.0.push(writer);
        // A query also misses an entity that is only disabled, so the slow way has the last word.
        if found_all {
            return;
        }
    }
    writes.each(|entity, value| write(world, entity, T::from_value(value), &get, &set));
}

impl<C: Component<Mutability = Mutable>, V: Value> Writer<C, V> {
    /// Returns whether the query found every entity.
    ///
    /// Values come in no useful order, and looking an entity up misses the cache three times. So when there are values for
    /// many of the entities, each is left in a mailbox, and then the entities collect them in the order of their tables.
    #[inline]
    fn write(
        &mut self,
        world: &mut World,
        writes: &mut Writes<'_, V>,
        update: impl Fn(Mut<C>, V),
    ) -> bool {
        let indices = world.entities().len() as usize;
        let (mut query, mut missing) = (self.query.query_mut(world), 0_usize);
        if query.iter().len() > writes.count() * VISITS_FOR_A_LOOKUP {
            writes.each(|entity, value| {
                match query.get_mut(entity) {
                    Ok((_, component)) => update(component, value),
                    Err(_) => missing += 1,
                }
                Some(())
            });
            return missing == 0;
        }

        let empty = (EMPTY, V::zeroed());
        self.mailboxes.resize(indices, empty);
        let mailboxes = &mut self.mailboxes[..];
        writes.each(|entity, value| {
            if let Some(mailbox) = mailboxes.get_mut(entity.index_u32() as usize) {
                (mailbox.0, mailbox.1) = (entity.generation().to_bits(), value);
            }
            missing += 1;
            Some(())
        });
        query.iter_mut().for_each(|(entity, component)| {
            if let Some((owner, value)) = mailboxes.get_mut(entity.index_u32() as usize)
                && *owner == entity.generation().to_bits()
                && *owner != EMPTY
            {
                *owner = EMPTY;
                update(component, *value);
                missing -= 1;
            }
        });
        if missing > 0 {
            mailboxes.fill(empty);
        }
        missing == 0
    }
}
