//! The ready properties of a `Transform`, the user's own, and Bevy's eases.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy_color::{Color, Mix, Oklaba, Srgba};
use bevy_ecs::entity_disabling::Disabled;
use bevy_tweenswarm::Tweenable;

use crate::*;

#[track_caller]
fn assert_turned(game: &Game, entity: Entity, expected: Quat) {
    let rotation = game.get::<Transform>(entity).rotation;
    [Vec3::X, Vec3::Y].into_iter().for_each(|axis| assert_near(rotation * axis, expected * axis));
}

#[test]
fn each_property_of_a_transform_moves_only_its_own_part() {
    let start = Transform::from_xyz(1.0, 1.0, 1.0).with_scale(Vec3::splat(3.0));
    let (quarter, eighth) = (Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_x(PI / 4.0));
    let moved = |x, y, z| start.with_translation(vec3(x, y, z));
    let cases = [
        (tween().to(2.0, TRANSLATION, vec3(3.0, 5.0, 7.0)), moved(2.0, 3.0, 4.0)),
        (tween().to(2.0, TRANSLATION_XY, vec2(3.0, 5.0)), moved(2.0, 3.0, 1.0)),
        (tween().from_to(2.0, TRANSLATION_Z, 2.0, 8.0), moved(1.0, 1.0, 5.0)),
        (
            tween().bezier_by(2.0, TRANSLATION_XY, &[vec2(0.0, 8.0), vec2(4.0, 0.0)]),
            moved(2.0, 5.0, 1.0),
        ),
        (tween().bezier_to(2.0, TRANSLATION_X, &[5.0, 1.0]), moved(3.0, 1.0, 1.0)),
        (tween().effect(2.0, TRANSLATION, Effect::jump(Vec3::Y * 6.0)), moved(1.0, 7.0, 1.0)),
        (tween().to(2.0, SCALE, Vec3::ONE), start.with_scale(Vec3::splat(2.0))),
        (tween().to(2.0, SCALE_XY, Vec2::ONE), start.with_scale(vec3(2.0, 2.0, 3.0))),
        (tween().to(2.0, ROTATION, quarter), start.with_rotation(eighth)),
        (tween().to(2.0, ROTATION_X, FRAC_PI_2), start.with_rotation(eighth)),
        (
            tween().to(2.0, TRANSFORM, Transform::from_rotation(quarter)),
            moved(0.5, 0.5, 0.5).with_rotation(eighth).with_scale(Vec3::splat(2.0)),
        ),
    ];
    let mut game = Game::new();
    for (animation, expected) in cases {
        let entity = game.spawn((start, Animator::new(animation)));
        game.step(1.0);
        assert_near(game.at(entity), expected.translation);
        assert_near(game.get::<Transform>(entity).scale, expected.scale);
        assert_turned(&game, entity, expected.rotation);
    }
}

#[test]
fn a_coin_spins_whole_turns_for_ever() {
    let mut game = Game::new();
    let coin = game.spawn_with(tween().by(0.8, ROTATION_Z, TAU).repeat_forever());
    game.step(1.0);
    assert_turned(&game, coin, Quat::from_rotation_z(FRAC_PI_2));

    // After 100,000 turns an angle that kept them all would move in steps of 0.06.
    let coin = game
        .spawn_with(tween().set(ROTATION_Z, 1e5 * TAU).by(0.8, ROTATION_Z, TAU).repeat_forever());
    game.step(1.0);
    let before = game.get::<Transform>(coin).rotation;
    game.step(0.002);
    assert_turned(&game, coin, before * Quat::from_rotation_z(TAU / 400.0));
}

#[test]
fn angles_go_on_past_half_a_turn_and_are_read_afresh_after_the_game_sets_the_rotation() {
    let mut game = Game::new();
    let entity = game
        .spawn_with(tween().to(1.0, ROTATION_X, 4.0).to(2.0, ROTATION_X, 5.0).and(ROTATION_Y, 6.0));
    game.step(1.0);
    game.step(1.0);
    assert_turned(&game, entity, Quat::from_rotation_y(3.0) * Quat::from_rotation_x(4.5));
    game.step(1.0);
    game.world().entity_mut(entity).insert(Transform::from_rotation(Quat::from_rotation_z(1.0)));
    game.animate(entity, tween().to(2.0, ROTATION_Z, 0.0));
    game.step(1.0);
    assert_turned(&game, entity, Quat::from_rotation_z(0.5));
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Metres(f32);

impl Tweenable for Metres {
    type Value = f32;

    fn to_value(self) -> f32 {
        self.0
    }

    fn from_value(value: f32) -> Self {
        Self(value)
    }
}

#[derive(Component)]
struct Lamp {
    beam: (Metres, Vec2),
    color: Color,
    flashes: u8,
}

#[derive(Resource, Debug, PartialEq)]
struct Hud(f32, u64);

#[test]
fn one_line_declares_a_field_of_a_component() {
    const REACH: Property<Metres> = property!(Lamp, beam.0);
    const SPREAD: Property<f32> = property!(Lamp, beam.1.y);
    const COLOR: Property<Color> = property!(Lamp, color);
    const FLASHES: Counter = counter!(Lamp, flashes);

    let mut game = Game::new();
    let lamp =
        game.spawn(Lamp { beam: (Metres(2.0), Vec2::ONE), color: Srgba::RED.into(), flashes: 10 });
    game.animate(
        lamp,
        tween().to(2.0, REACH, Metres(4.0)).and(SPREAD, 9.0).and(COLOR, Srgba::BLUE),
    );
    game.animate(lamp, tween().count_by(2.0, FLASHES, 100));
    game.step(1.0);
    let Lamp { beam, color, flashes } = *game.get(lamp);
    assert_eq!((beam, flashes), ((Metres(3.0), vec2(1.0, 5.0)), 60));
    let rgb = |color: Srgba| vec3(color.red, color.green, color.blue);
    assert_near(
        rgb(color.into()),
        rgb(Oklaba::from(Srgba::RED).mix(&Srgba::BLUE.into(), 0.5).into()),
    );
    game.step(1.0);
    assert_near(rgb(game.get::<Lamp>(lamp).color.into()), Vec3::Z);
}

#[test]
fn a_count_trips_change_detection_only_when_its_number_changes() {
    let mut game = Game::new();
    let lamp =
        game.spawn(Lamp { beam: (Metres(0.0), Vec2::ZERO), color: Color::WHITE, flashes: 0 });
    game.animate(lamp, tween().count_to(4.0, counter!(Lamp, flashes), 4));
    let changes = [1.0, 0.0, 0.125, 0.875].map(|seconds| game.step_changes::<Lamp>(seconds, lamp));
    assert_eq!((changes, game.get::<Lamp>(lamp).flashes), ([true, false, false, true], 2));
}

#[test]
fn one_line_declares_a_field_of_a_resource_and_removing_that_ends_its_animation() {
    const FADE: Property<f32> = property!(resource Hud, 0);
    const SCORE: Counter = counter!(resource Hud, 1);

    let mut game = Game::new();
    game.world().insert_resource(Hud(1.0, 0));
    game.command(|commands| _ = commands.animate(tween().to(4.0, FADE, 0.0)));
    game.spawn_with(tween().count_to(1.0, SCORE, 123_456_789_012));
    game.step(1.0);
    assert_eq!(game.world().remove_resource(), Some(Hud(0.75, 123_456_789_012)));
    game.step(1.0);
    assert_eq!(game.running(), 0);
}

#[test]
fn every_ease_function_has_the_shape_that_bevy_gives_it_and_exact_ends() {
    use EaseFunction::*;

    #[rustfmt::skip]
    let functions = [
        Linear, QuadraticIn, QuadraticOut, QuadraticInOut, CubicIn, CubicOut, CubicInOut, QuarticIn, QuarticOut,
        QuarticInOut, QuinticIn, QuinticOut, QuinticInOut, SmoothStepIn, SmoothStepOut, SmoothStep, SmootherStepIn,
        SmootherStepOut, SmootherStep, SineIn, SineOut, SineInOut, CircularIn, CircularOut, CircularInOut,
        ExponentialIn, ExponentialOut, ExponentialInOut, ElasticIn, ElasticOut, ElasticInOut, BackIn, BackOut,
        BackInOut, BounceIn, BounceOut, BounceInOut, Elastic(20.0), Elastic(50.0), Steps(4, JumpAt::Start),
        Steps(4, JumpAt::End), Steps(4, JumpAt::None), Steps(4, JumpAt::Both),
    ];
    for function in functions {
        let ease = function.into_ease().unwrap_or_else(|error| panic!("{function:?}: {error}"));
        assert_eq!(ease.sample(1.0), 1.0, "{function:?}");
        for t in (1..101).map(|step| step as f32 / 101.0) {
            // Bevy shifts its exponential eases by up to 1/1023.
            assert!(
                (ease.sample(t) - function.sample_unchecked(t)).abs() < 1e-3,
                "{function:?} at {t}"
            );
        }
    }
}

#[test]
fn a_crowd_is_written_whether_it_is_most_of_the_world_or_a_little_of_it() {
    for bystanders in [0, 1000] {
        let mut game = Game::new();
        game.world().spawn_batch(vec![Transform::default(); bystanders]);
        let slide = |end| tween().to(4.0, TRANSLATION_X, end as f32 * 4.0);
        let crowd: Vec<_> = (0..40).map(|end| game.spawn_with(slide(end))).collect();
        game.step(1.0);
        game.world().entity_mut(crowd[3]).insert(Disabled);
        game.world().entity_mut(crowd[5]).remove::<Transform>();
        game.step(1.0);
        game.world().entity_mut(crowd[5]).insert(Transform::default());
        game.step(1.0);

        let found: Vec<_> = crowd.iter().map(|&entity| game.at(entity).x).collect();
        let expected = (0..40).map(|end| if end == 5 { 0.0 } else { end as f32 * 3.0 });
        assert_eq!((found, game.running()), (expected.collect(), 39));
    }
}
