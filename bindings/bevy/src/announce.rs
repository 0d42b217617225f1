//! Telling the app that something has happened.

use bevy_ecs::prelude::*;

/// Writes `news` as a message, if the app has added that type, and triggers its observers.
///
/// An observer of earlier news in the same step may have despawned the entity. Observers then hear no more of it.
pub(crate) fn announce<N>(world: &mut World, news: N)
where
    N: Message + Clone + EntityEvent + for<'a> Event<Trigger<'a>: Default>,
{
    if let Some(mut messages) = world.get_resource_mut::<Messages<N>>() {
        messages.write(news.clone());
    }
    if world.entities().contains_spawned(news.event_target()) {
        world.trigger(news);
        world.flush();
    }
}
