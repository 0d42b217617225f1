//! A bullet-hell game. Arrows or WASD move, Shift slows, Z or Space shoots, X bombs, and M raises the count of
//! bullets to a million.

mod boss;
mod hud;
mod pictures;
mod player;

use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

/// Half the size of the field, whose middle is the origin.
const EDGE: Vec2 = Vec2::new(640.0, 360.0);

/// The layers of the two sides' bullets.
const HURTS_PLAYER: u32 = 0b01;
const HURTS_BOSS: u32 = 0b10;

fn main() -> AppExit {
    let window = Window { title: "Bullet hell".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((TweenswarmPlugin::default(), boss::plugin, player::plugin, hud::plugin))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.03, 0.08)))
        .add_systems(Startup, add_camera)
        .run()
}

fn add_camera(mut commands: Commands) {
    let scaling_mode =
        bevy::camera::ScalingMode::AutoMin { min_width: 2.0 * EDGE.x, min_height: 2.0 * EDGE.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    // The bullets smooth their own edges.
    commands.spawn((Camera2d, Projection::from(projection), Msaa::Off));
}

/// An empty swarm whose shots have this radius and layer, and end beyond the field.
fn bullets(radius: f32, layer: u32) -> Result<ShotSwarm2d> {
    let mut swarm = ShotSwarm2d::new();
    swarm.set_bounds(-EDGE - 20.0, EDGE + 20.0)?;
    swarm.set_default_hitbox(Hitbox::new(radius).layers(layer))?;
    Ok(swarm)
}
