//! The boss and its attacks.

use std::f32::consts::TAU;

use bevy::color::palettes::css::{DEEP_PINK, GOLD, ORANGE, TURQUOISE};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

use crate::hud::{SCORE, Score};
use crate::player::{self, Player};
use crate::{HURTS_BOSS, HURTS_PLAYER, bullets, pictures};

pub const FULL_HEALTH: u32 = 600;

#[derive(Component)]
pub struct Boss {
    pub health: u32,
}

/// A swarm of the boss's.
#[derive(Component)]
pub struct Hostile;

/// The swarm of a million.
#[derive(Component)]
pub struct Storm;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn.after(player::spawn))
        .add_systems(Update, toggle_storm.run_if(input_just_pressed(KeyCode::KeyM)));
}

fn spawn(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    player: Single<Entity, With<Player>>,
) -> Result {
    let corners = [
        vec2(0.0, 170.0),
        vec2(260.0, 230.0),
        vec2(260.0, 120.0),
        vec2(-260.0, 230.0),
        vec2(-260.0, 120.0),
    ];
    let patrol = Path2d::catmull_rom(&corners).closed().build()?;
    let boss = commands
        .spawn((
            Boss { health: FULL_HEALTH },
            Sprite { color: GOLD.into(), ..Sprite::from_image(images.add(pictures::star())) },
            Transform::from_translation(corners[0].extend(3.0)),
            Hurtbox::circle(52.0).mask(HURTS_BOSS),
            Follow::new(Follower::new(&patrol).speed(60.0).endless(Repeat::Restart)),
        ))
        .animate(tween().by(6.0, ROTATION_Z, TAU).repeat_forever())
        .observe(take_hit)
        .id();

    let mut orbs = bullets(3.5, HURTS_PLAYER)?;
    let muzzle = orbs.add_anchor(corners[0])?;
    orbs.attach(muzzle, boss);
    for (turn, color) in [(0.25, DEEP_PINK), (-0.25, TURQUOISE)] {
        let petal = Shot::new()
            .speed(200.0)
            .accelerate(-90.0)
            .min_speed(80.0)
            .turn(turn)
            .lasting(3.0)
            .then(Shot::new());
        orbs.emit_with(
            Pattern::ring(18).of(petal).from(muzzle).every(0.35).spin(turn / 3.0),
            Look::new(11.0, color),
        )?;
    }
    commands.spawn((Hostile, orbs, SwarmSprite::default(), Transform::from_xyz(0.0, 0.0, 1.0)));

    let mut darts = bullets(3.0, HURTS_PLAYER)?;
    let (muzzle, prey) = (darts.add_anchor(corners[0])?, darts.add_anchor(Vec2::ZERO)?);
    darts.attach(muzzle, boss);
    darts.attach(prey, *player);
    let volley = Pattern::fan(5, 0.7).of(Shot::new().speed(170.0)).stack(3, 1.4);
    darts.emit_with(
        volley.from(muzzle).aimed_at(prey).delay(1.0).every(1.6),
        Look::new(11.0, ORANGE),
    )?;
    let sprite = SwarmSprite::from_image(images.add(pictures::dart())).facing();
    commands.spawn((Hostile, darts, sprite, Transform::from_xyz(0.0, 0.0, 2.0)));
    Ok(())
}

fn take_hit(
    hit: On<SwarmHit>,
    mut boss: Single<&mut Boss>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let mut entity = commands.entity(hit.entity);
    boss.health -= 1;
    score.points += 10;
    entity.animate(tween().from_to(0.15, SPRITE_COLOR, Color::WHITE, GOLD).replacing());
    if boss.health == 0 {
        boss.health = FULL_HEALTH;
        entity.animate(
            tween().from_to(1.5, SCALE_XY, Vec2::ZERO, Vec2::ONE).ease(EaseFunction::ElasticOut),
        );
        entity.animate(tween().count_by(1.5, SCORE, 50_000));
    }
}

/// Five emitters each fire 520 shots 100 times a second, and those last 4 seconds: 1,040,000 at once.
fn toggle_storm(mut commands: Commands, storm: Option<Single<Entity, With<Storm>>>) -> Result {
    if let Some(storm) = storm {
        commands.entity(*storm).despawn();
        return Ok(());
    }
    let mut swarm = ShotSwarm2d::new();
    swarm.set_default_hitbox(Hitbox::new(0.5).layers(HURTS_PLAYER))?;
    for arm in 0..5 {
        let share = arm as f32 / 5.0;
        let shot = Shot::new().speed(150.0).turn(0.35).lasting(4.0);
        let spray = Pattern::ring(4).of(shot).radius(40.0).stack(130, 1.25).scatter(0.1).seed(arm);
        let look = Look::new(1.5, Color::hsla(360.0 * share, 0.9, 0.55, 0.2));
        swarm.emit_with(spray.angle(share * TAU / 4.0).every(0.01).spin(0.006), look)?;
    }
    commands.spawn((Hostile, Storm, swarm, SwarmSprite::default().additive()));
    Ok(())
}
