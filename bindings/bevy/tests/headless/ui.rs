//! The properties of sprites, text and UI nodes.

use bevy_color::{Alpha, Color, ColorToPacked, Srgba};
use bevy_sprite::Sprite;
use bevy_text::TextColor;
use bevy_ui::{BackgroundColor, ComputedNode, Node, UiTransform, Val, percent, px};

use crate::*;

#[test]
fn each_colour_and_each_alpha_moves() {
    let mut game = Game::new();
    let entity = game.spawn((Sprite::default(), TextColor::WHITE, BackgroundColor(Color::BLACK)));
    let tint = tween()
        .to(1.0, SPRITE_COLOR, Srgba::RED)
        .and(TEXT_COLOR, Srgba::GREEN)
        .and(BACKGROUND_COLOR, Srgba::BLUE);
    game.animate(
        entity,
        tint.to(1.0, SPRITE_ALPHA, 0.0).and(TEXT_ALPHA, 0.2).and(BACKGROUND_ALPHA, 0.4),
    );
    game.step(2.0);
    let colors = [
        game.get::<Sprite>(entity).color,
        game.get::<TextColor>(entity).0,
        game.get::<BackgroundColor>(entity).0,
    ];
    assert_eq!(
        colors.map(|color| color.to_srgba().to_u8_array()),
        [[255, 0, 0, 0], [0, 255, 0, 51], [0, 0, 255, 102]]
    );
}

#[test]
fn an_ease_that_overshoots_keeps_an_alpha_in_range() {
    let mut game = Game::new();
    let entity = game.spawn(Sprite::default());
    game.animate(entity, tween().to(1.0, SPRITE_ALPHA, 0.0).ease(EaseFunction::BackOut));
    game.step(0.6);
    assert_eq!(game.get::<Sprite>(entity).color.alpha(), 0.0);
    assert!(!game.step_changes::<Sprite>(0.1, entity));
}

#[test]
fn lengths_keep_their_unit_and_move_between_units() {
    let mut game = Game::new();
    // Sizes are in physical pixels, of which there are two to a logical one here.
    let sized = |x, y| ComputedNode {
        size: vec2(x, y),
        inverse_scale_factor: 0.5,
        ..ComputedNode::default()
    };
    let parent = game.spawn((Node::default(), sized(800.0, 400.0)));
    let node = Node {
        left: px(10),
        top: px(20),
        right: percent(10),
        width: percent(50),
        ..Node::default()
    };
    let entity = game.spawn((node, sized(100.0, 60.0), ChildOf(parent)));
    let moves = tween()
        .to(2.0, LEFT, px(30))
        .and(TOP, percent(50))
        .and(RIGHT, percent(30))
        .and(BOTTOM, px(8));
    game.animate(
        entity,
        moves.and(WIDTH, px(100)).and(HEIGHT, px(50)).and(UI_SCALE, vec2(3.0, 5.0)),
    );
    let lengths = |game: &Game| {
        let node = game.get::<Node>(entity);
        [node.left, node.top, node.right, node.bottom, node.width, node.height]
    };
    game.step(1.0);
    assert_eq!(lengths(&game), [px(20), px(60), percent(20), px(4), px(150), px(40)]);
    assert_eq!(game.get::<UiTransform>(entity).scale, vec2(2.0, 3.0));
    game.step(1.0);
    assert_eq!(lengths(&game), [px(30), percent(50), percent(30), px(8), px(100), px(50)]);

    game.animate(entity, tween().to(2.0, LEFT, px(30)));
    assert!(!game.step_changes::<Node>(1.0, entity));
}

#[test]
fn a_move_to_auto_is_refused() {
    let mut game = Game::new();
    let entity = game.spawn(Node::default());
    game.animate(entity, tween().then(tween().to(1.0, WIDTH, Val::Auto)));
    assert!(matches!(&errors()[..], [error] if error.contains("`Auto`")));
    assert_eq!(game.running(), 0);
}

#[test]
fn a_move_back_to_an_auto_with_no_size_neither_pins_nor_collapses_the_node() {
    let mut game = Game::new();
    let entity = game.spawn(Node::default());
    game.animate(entity, tween().from(1.0, LEFT, px(-40)));
    game.animate(entity, tween().from(1.0, HEIGHT, px(0)));
    game.animate(entity, tween().by(1.0, TOP, px(8)));
    game.step(0.5);
    assert_eq!(game.get::<Node>(entity).left, px(-20));
    game.step(0.5);
    let node = game.get::<Node>(entity);
    assert_eq!([node.left, node.height, node.top], [Val::Auto, Val::Auto, px(8)]);
}
