//! The player's ship.

use std::f32::consts::FRAC_PI_2;

use bevy::color::palettes::css::{LIGHT_SKY_BLUE, TOMATO};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;
use bevy_tweenswarm::tweenswarm::Emitter;

use crate::boss::{Hostile, Storm};
use crate::hud::Score;
use crate::{EDGE, HURTS_BOSS, HURTS_PLAYER, bullets, pictures};

#[derive(Component)]
pub struct Player {
    pub lives: u32,
    pub bombs: u32,
}

const NEW_PLAYER: Player = Player { lives: 3, bombs: 3 };

/// On the player for a while after a hit.
#[derive(Component)]
struct Safe;

/// The swarm of the player's shots.
#[derive(Component)]
struct Gun(Emitter);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (steer, shoot, bomb.run_if(input_just_pressed(KeyCode::KeyX))));
}

pub fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) -> Result {
    let start = vec2(0.0, -260.0);
    let player = commands
        .spawn((
            NEW_PLAYER,
            Sprite::from_image(images.add(pictures::ship())),
            Transform::from_translation(start.extend(4.0)),
            Hurtbox::circle(3.0).graze(20.0).mask(HURTS_PLAYER),
            children![(
                Sprite::from_color(TOMATO, Vec2::splat(6.0)),
                Transform::from_xyz(0.0, 0.0, 1.0)
            )],
        ))
        .observe(take_hit)
        .id();

    let mut shots = bullets(5.0, HURTS_BOSS)?;
    let muzzle = shots.add_anchor(start)?;
    shots.attach(muzzle, player);
    let spread = Pattern::fan(3, 0.12)
        .of(Shot::new().speed(900.0))
        .from(muzzle)
        .radius(24.0)
        .angle(FRAC_PI_2);
    let emitter = shots.emit_with(spread.every(0.07), Look::new(9.0, LIGHT_SKY_BLUE))?;
    commands.spawn((
        Gun(emitter),
        shots,
        SwarmSprite::from_image(images.add(pictures::dart())).facing(),
    ));
    Ok(())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut ship: Single<&mut Transform, With<Player>>,
) {
    use KeyCode::*;
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let way = vec2(
        held([ArrowRight, KeyD]) - held([ArrowLeft, KeyA]),
        held([ArrowUp, KeyW]) - held([ArrowDown, KeyS]),
    );
    let speed = if keys.any_pressed([ShiftLeft, ShiftRight]) { 130.0 } else { 340.0 };
    let place = ship.translation.xy() + way.normalize_or_zero() * speed * time.delta_secs();
    ship.translation = place.clamp(20.0 - EDGE, EDGE - 20.0).extend(ship.translation.z);
}

fn shoot(keys: Res<ButtonInput<KeyCode>>, gun: Single<(&Gun, &mut ShotSwarm2d)>) {
    let (&Gun(emitter), mut shots) = gun.into_inner();
    if keys.any_pressed([KeyCode::KeyZ, KeyCode::Space]) {
        shots.resume_emitter(emitter);
    } else {
        shots.pause_emitter(emitter);
    }
}

/// The blast is a hurtbox that grows, and so ends every bullet that it reaches.
fn bomb(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    player: Single<(&mut Player, &Transform)>,
) {
    let (mut player, &place) = player.into_inner();
    let Some(left) = player.bombs.checked_sub(1) else { return };
    player.bombs = left;
    let grow = tween()
        .from_to(1.0, SCALE_XY, Vec2::splat(0.1), Vec2::splat(3.5))
        .ease(EaseFunction::CubicOut);
    commands
        .spawn((
            Sprite::from_image(images.add(pictures::ring())),
            place,
            Hurtbox::circle(122.0).mask(HURTS_PLAYER),
        ))
        .animate(grow.to(0.3, SPRITE_ALPHA, 0.0).call(|blast| blast.despawn()));
}

fn take_hit(
    hit: On<SwarmHit>,
    player: Single<(&mut Player, Has<Safe>)>,
    deadly: Query<(), (With<Hostile>, Without<Storm>)>,
    camera: Single<Entity, With<Camera>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let (mut player, is_safe) = player.into_inner();
    // Nobody could dodge the storm, so its bullets only score.
    if hit.is_graze || !deadly.contains(hit.swarm) {
        score.points += 1;
    } else if !is_safe {
        player.lives -= 1;
        if player.lives == 0 {
            (*player, score.points) = (NEW_PLAYER, 0);
        }
        let blink = tween().to(0.1, SPRITE_ALPHA, 0.2).ping_pong().repeat(10);
        commands
            .entity(hit.entity)
            .insert(Safe)
            .animate(blink.call(|mut ship| _ = ship.remove::<Safe>()));
        commands.entity(*camera).animate(tween().effect(
            0.4,
            TRANSLATION_XY,
            Effect::shake(Vec2::splat(10.0)),
        ));
    }
}
