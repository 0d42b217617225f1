//! A menu that slides in and out, and a cut-scene that can be scrubbed. Escape opens and closes the menu, and the
//! game stands still behind it.

mod menu;
mod scene;

use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

fn main() -> AppExit {
    let window = Window { title: "A menu and a cut-scene".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((TweenswarmPlugin::default(), menu::plugin, scene::plugin))
        .run()
}
