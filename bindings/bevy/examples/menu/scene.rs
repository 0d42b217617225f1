//! The cut-scene is one timeline of sprites, the camera, text and a resource.

use std::f32::consts::TAU;

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

/// Owns the timeline, and is the bar that shows its progress.
#[derive(Component)]
pub struct Scene;

const SKY: Property<Color> = property!(resource ClearColor, 0);
const GROUND: f32 = -180.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(INDIGO_950.into()))
        .add_systems(Startup, spawn)
        .add_systems(Update, scrub);
}

fn spawn(mut commands: Commands) -> Result {
    let camera = commands.spawn(Camera2d).id();
    let mut block = |color: Srgba, size: Vec2, at: Vec3| {
        commands.spawn((Sprite::from_color(color, size), Transform::from_translation(at))).id()
    };
    block(EMERALD_900, vec2(4000.0, 600.0), vec3(0.0, GROUND - 300.0, 3.0));
    block(STONE_500, vec2(260.0, 320.0), vec3(400.0, GROUND + 160.0, 0.0));
    block(STONE_950, vec2(120.0, 160.0), vec3(400.0, GROUND + 80.0, 0.5));
    let gate = block(AMBER_800, vec2(120.0, 160.0), vec3(400.0, GROUND + 80.0, 2.0));
    let sun = block(AMBER_200, Vec2::splat(90.0), vec3(-80.0, GROUND - 90.0, -1.0));
    let hero = block(SKY_400, Vec2::splat(50.0), vec3(-200.0, GROUND + 25.0, 1.0));
    let coins = [0.0, 1.0, 2.0, 3.0].map(|place| {
        block(YELLOW_400, Vec2::splat(22.0), vec3(60.0 * place - 60.0, GROUND + 130.0, 1.0))
    });
    for coin in coins {
        commands.entity(coin).animate(tween().by(0.8, ROTATION_Z, TAU).repeat_forever());
    }

    let along_the_bottom = |bottom| Node {
        position_type: PositionType::Absolute,
        bottom,
        width: percent(100),
        ..default()
    };
    let mut line = |words: &str, size: f32, bottom: Val| {
        let text = (
            Text::new(words),
            TextFont::from_font_size(size),
            TextLayout::justify(Justify::Center),
        );
        commands.spawn((text, along_the_bottom(bottom))).id()
    };
    line("Escape: menu    Left and Right: scrub    R: rewind", 16.0, px(20));
    let captions = ["At dawn, a traveller came to the gate.", "And the gate opened."]
        .map(|words| line(words, 32.0, px(80)));
    let say = |caption| {
        tween().target(caption).from(0.4, TEXT_ALPHA, 0.0).delay(2.0).to(0.4, TEXT_ALPHA, 0.0)
    };

    let leap = [vec2(-200.0, 25.0), vec2(-60.0, 125.0), vec2(120.0, 125.0), vec2(260.0, 25.0)];
    let leap = Path2d::catmull_rom(&leap.map(|point| point + Vec2::Y * GROUND)).build()?;
    let script = timeline()
        .then(tween().to(3.0, SKY, SKY_700))
        .then(
            tween()
                .target(sun)
                .to(3.0, TRANSLATION_Y, 105.0)
                .and(ROTATION_Z, TAU / 8.0)
                .ease(EaseFunction::SineOut),
        )
        .at(0.0)
        .then(say(captions[0]))
        .at(0.3)
        .label("leap")
        .at(2.0)
        .then(tween().target(hero).follow(1.6, TRANSLATION_XY, &leap).and(ROTATION_Z, -TAU))
        .at("leap")
        .stagger(
            coins,
            Stagger::each(0.19),
            tween().by(0.4, TRANSLATION_Y, 70.0).and(SPRITE_ALPHA, -1.0),
        )
        .at(At::label("leap").plus(0.5))
        .mark("landed")
        .then(
            tween()
                .target(camera)
                .to(1.2, TRANSLATION_XY, vec2(260.0, -70.0))
                .and(SCALE_XY, Vec2::splat(0.7))
                .ease(EaseFunction::SmoothStep),
        )
        .then(tween().target(gate).by(1.0, TRANSLATION_Y, 140.0).ease(EaseFunction::BounceOut))
        .then(say(captions[1]))
        .at(At::WITH_LAST)
        .then(tween().target(hero).to(1.0, TRANSLATION_X, 400.0).to(0.5, SPRITE_ALPHA, 0.0))
        .at(At::WITH_LAST.plus(1.0));

    let bar =
        (Node { height: px(6), ..along_the_bottom(px(0)) }, BackgroundColor(AMBER_400.into()));
    commands.spawn((Scene, bar)).animate(script.hold()).observe(
        move |mark: On<AnimationMark>, mut commands: Commands| {
            if mark.name == "landed" && !mark.is_heading_back {
                commands.entity(hero).animate(tween().effect(
                    0.4,
                    SCALE_XY,
                    Effect::punch(vec2(0.5, -0.4)),
                ));
            }
        },
    );
    Ok(())
}

fn scrub(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    animations: Res<Animations>,
    scene: Single<(Entity, &mut Node), With<Scene>>,
) {
    let (scene, mut bar) = scene.into_inner();
    let (Some(now), Some(progress)) = (animations.time(scene, 0), animations.progress(scene, 0))
    else {
        return;
    };
    bar.width = percent(100.0 * progress);

    let way =
        f64::from(keys.pressed(KeyCode::ArrowRight)) - f64::from(keys.pressed(KeyCode::ArrowLeft));
    let mut scene = commands.entity(scene);
    if way != 0.0 {
        scene.animations().pause().seek(now + 3.0 * way * time.delta_secs_f64());
    } else if keys.any_just_released([KeyCode::ArrowLeft, KeyCode::ArrowRight]) {
        scene.animations().play();
    } else if keys.just_pressed(KeyCode::KeyR) {
        scene.animations().reverse();
    }
}
