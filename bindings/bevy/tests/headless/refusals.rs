//! Bad input is reported once, names its cause, and harms nothing else.

use crate::*;

#[track_caller]
fn assert_reported(entity: Entity, words: &str) {
    let errors = errors();
    let is_right =
        |error: &String| error.contains(words) && error.contains(&format!("entity {entity}:"));
    assert!(
        matches!(&errors[..], [error] if is_right(error)),
        "{errors:?} is not one about {words:?}"
    );
}

#[test]
fn a_mistake_in_an_animation_is_reported_as_it_is_started() {
    let slide = || tween().to(1.0, TRANSLATION_X, 1.0);
    let mut game = Game::new();
    let other = game.spawn(Transform::default());
    let cases: [(bevy_tweenswarm::Playable, _); 8] = [
        (tween().to(-1.0, TRANSLATION_X, 1.0).into(), "duration"),
        (tween().to(1.0, TRANSLATION, Vec3::NAN).into(), "NaN"),
        (tween().repeat_forever().into(), "repeat_forever"),
        (slide().ease(EaseFunction::Steps(0, JumpAt::End)).into(), "steps"),
        (timeline().then(slide().ease(EaseFunction::Elastic(f32::NAN))).into(), "NaN"),
        (timeline().then(slide().repeat_forever()).into(), "must end"),
        (timeline().then(slide()).at("nowhere").into(), "nowhere"),
        (timeline().then(slide()).target(other).into(), "started on that entity"),
    ];
    for (animation, words) in cases {
        let entity = game.spawn_with(animation);
        assert_reported(entity, words);
    }
    assert_eq!(game.running(), 0);
}

#[test]
fn a_move_from_nan_is_reported_and_the_others_play_on() {
    let mut game = Game::new();
    let slide = tween().to(2.0, TRANSLATION_X, 2.0);
    let (bad, good) =
        (game.spawn(Transform::from_translation(Vec3::NAN)), game.spawn_with(slide.clone()));
    game.animate(bad, slide);
    game.step(1.0);
    assert_reported(bad, "NaN");
    assert_eq!((game.at(good).x, game.running()), (1.0, 1));
}

#[test]
fn a_property_that_the_entity_lacks_is_reported_by_name() {
    let mut game = Game::new();
    for animation in
        [tween().to(1.0, SCALE, Vec3::ONE), tween().effect(9.0, SCALE, Effect::shake(Vec3::ONE))]
    {
        for playable in
            [bevy_tweenswarm::Playable::from(animation.clone()), Timeline::from(animation).into()]
        {
            let entity = game.spawn(Animator::new(playable));
            (0..3).for_each(|_| game.step(0.5));
            assert_reported(entity, "Transform");
        }
    }
}

#[test]
fn an_entity_that_is_despawned_before_its_command_is_reported() {
    let mut game = Game::new();
    let entity = game.spawn(Transform::default());
    game.command(|commands| {
        commands.entity(entity).despawn();
        commands.entity(entity).animate(tween().delay(1.0)).animations().stop();
    });
    assert_reported(entity, "despawned");
}

#[test]
fn steering_that_cannot_apply_is_reported() {
    let mut game = Game::new();
    let (chain, scene) =
        (game.spawn_with(tween().delay(9.0)), game.spawn_with(timeline().then(tween().delay(9.0))));
    game.command(|commands| _ = commands.entity(chain).animations().reverse());
    assert_reported(chain, "only a timeline");
    game.command(|commands| _ = commands.entity(chain).animations().set_rate(f32::NAN));
    assert_reported(chain, "rate");
    game.command(|commands| _ = commands.entity(scene).animations().seek_label("finale"));
    assert_reported(scene, "finale");
}

#[test]
fn a_bad_follower_is_reported() {
    let mut game = Game::new();
    let road = Path2d::polyline(&[Vec2::ZERO, Vec2::X]).build().unwrap();
    let entity = game.spawn(Follow::new(Follower::new(&road).speed(f32::NAN)));
    game.step(1.0);
    assert_reported(entity, "speed");
}

#[test]
fn a_bad_hurtbox_is_reported_once_and_the_others_are_still_hit() {
    let nowhere = Transform::from_translation(Vec3::NAN);
    for (hurtbox, place, words) in [
        (Hurtbox::circle(-1.0), Transform::default(), "radius"),
        (Hurtbox::circle(1.0), nowhere, "NaN"),
    ] {
        let (mut game, mut swarm) = (Game::new(), ShotSwarm2d::new());
        swarm.spawn_with(Shot::new().speed(10.0), Look { size: 1.0, color: [0; 4] }).unwrap();
        game.spawn(swarm);
        let (bad, good) = (
            game.spawn((hurtbox, place)),
            game.spawn((Hurtbox::circle(1.0), Transform::from_xyz(15.0, 0.0, 0.0))),
        );
        game.step(1.0);
        game.step(1.0);
        assert_reported(bad, words);
        assert_eq!(
            game.messages::<SwarmHit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(),
            [good]
        );
    }
}

#[test]
fn a_swarm_that_is_scaled_to_nothing_flies_on_and_hits_nothing() {
    let (mut game, mut swarm) = (Game::new(), ShotSwarm2d::new());
    swarm.spawn_with(Shot::new(), Look { size: 1.0, color: [0; 4] }).unwrap();
    let swarm = game.spawn((swarm, Transform::from_scale(Vec3::ZERO)));
    game.spawn(Hurtbox::circle(1.0));
    game.step(1.0);
    let swarm = game.get::<ShotSwarm2d>(swarm);
    assert_eq!((swarm.len(), swarm.time()), (1, 1.0));
}

#[test]
fn an_app_without_the_plugin_is_told_so() {
    let mut game = Game::with(());
    let road = Path2d::polyline(&[Vec2::ZERO, Vec2::X]).build().unwrap();
    assert_reported(game.spawn_with(tween().delay(1.0)), "TweenswarmPlugin");
    assert_reported(game.spawn(Follow::new(Follower::new(&road))), "TweenswarmPlugin");
    assert_reported(game.spawn(ShotSwarm2d::new()), "TweenswarmPlugin");
}

#[test]
fn despawning_the_owner_of_animations_with_no_entity_does_no_harm() {
    let mut game = Game::new();
    let entity = game.spawn(Transform::default());
    for x in [1.0, 2.0] {
        let shift = tween().then(tween().to(0.5, TRANSLATION_X, x).target(entity));
        game.command(|commands| _ = commands.animate(shift.call(|owner| owner.despawn())));
        game.step(1.0);
        assert_eq!((game.at(entity).x, game.running()), (x, 0));
    }
}

#[test]
fn setting_a_missing_component_is_reported() {
    let mut game = Game::new();
    let entity = game.spawn(());
    game.animate(entity, tween().set(TRANSLATION_X, 1.0));
    game.step(1.0);
    assert!(matches!(&errors()[..], [error] if error.contains("Transform")));
}
