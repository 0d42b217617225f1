//! Telling the app that something has happened.

use bevy_ecs::prelude::*;

/// Writes `news` as a message, if the app has added that type, and triggers its observers.
pub(crate) fn announce<N>(world: &mut World, news: N)
where
    N: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    if let Some(mut messages) = world.get_resource_mut::<Messages<N>>() {
        messages.write(news.clone());
    }
    world.trigger(news);
    // So that an entity that an observer despawns is gone before anything more happens to it.
    world.flush();
}
