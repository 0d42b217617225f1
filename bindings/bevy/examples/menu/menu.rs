//! The menu is one timeline in real time. Closing it, even half-way, plays that backwards.

use bevy::color::palettes::tailwind::{AMBER_600, SLATE_700, SLATE_900};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

use crate::scene::Scene;

#[derive(Component)]
struct Menu;

#[derive(Component, Clone, Copy)]
enum Choice {
    Play,
    Restart,
    Quit,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (press, toggle.run_if(input_just_pressed(KeyCode::Escape))));
}

fn spawn(mut commands: Commands, mut time: ResMut<Time<Virtual>>) {
    let column = Node {
        position_type: PositionType::Absolute,
        width: px(360),
        height: percent(100),
        padding: px(40).all(),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        row_gap: px(16),
        ..default()
    };
    let panel = commands
        .spawn((Menu, column, BackgroundColor(SLATE_900.with_alpha(0.95).into()), GlobalZIndex(1)))
        .id();
    let title = commands
        .spawn((Text::new("The Gate"), TextFont::from_font_size(52.0), ChildOf(panel)))
        .id();
    let buttons = [("Play", Choice::Play), ("Restart", Choice::Restart), ("Quit", Choice::Quit)]
        .map(|(name, choice)| {
            let node = Node {
                padding: px(16).all(),
                border_radius: BorderRadius::all(px(8)),
                ..default()
            };
            let look = (node, BackgroundColor(SLATE_700.into()), children![Text::new(name)]);
            commands.spawn((Button, choice, look, ChildOf(panel))).id()
        });

    let slide_in = tween().from(0.4, LEFT, px(-340)).ease(EaseFunction::BackOut);
    let opening = timeline()
        .then(tween().from(0.4, LEFT, px(-360)).ease(EaseFunction::CubicOut))
        .then(tween().target(title).from(0.4, TEXT_ALPHA, 0.0))
        .at(0.2)
        .stagger(buttons, Stagger::each(0.08), slide_in)
        .at(At::WITH_LAST);
    commands.entity(panel).animate(opening.hold().real_time());
    time.pause();
}

fn toggle(
    mut commands: Commands,
    menu: Single<Entity, With<Menu>>,
    mut time: ResMut<Time<Virtual>>,
) {
    if time.is_paused() {
        commands.entity(*menu).animations().reverse();
        time.unpause();
    } else {
        commands.entity(*menu).animations().play();
        time.pause();
    }
}

fn press(
    mut commands: Commands,
    buttons: Query<(Entity, &Interaction, &Choice), Changed<Interaction>>,
    scene: Single<Entity, With<Scene>>,
    mut exit: MessageWriter<AppExit>,
) {
    for (button, &interaction, choice) in buttons {
        let (color, scale) =
            if interaction == Interaction::None { (SLATE_700, 1.0) } else { (AMBER_600, 1.06) };
        let highlight = tween().to(0.15, BACKGROUND_COLOR, color).and(UI_SCALE, Vec2::splat(scale));
        commands.entity(button).animate(highlight.replacing().real_time());
        if interaction == Interaction::Pressed {
            match choice {
                Choice::Play => {}
                Choice::Restart => _ = commands.entity(*scene).animations().seek(0.0).play(),
                Choice::Quit => _ = exit.write(AppExit::Success),
            }
            commands.run_system_cached(toggle);
        }
    }
}
