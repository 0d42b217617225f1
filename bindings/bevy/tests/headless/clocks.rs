//! Clocks, schedules, system sets, and drawing between fixed steps.

use crate::*;

fn walk() -> Animation {
    tween().by(10.0, TRANSLATION_X, 100.0)
}

fn fixed() -> TweenswarmPlugin {
    TweenswarmPlugin::default().clock(Clock::Fixed)
}

fn drawn(game: &Game, entity: Entity) -> Vec3 {
    game.get::<GlobalTransform>(entity).translation()
}

#[test]
fn each_clock_gives_its_own_time_in_any_schedule() {
    // The game runs at half speed, so 1.2 real seconds are 0.6 virtual ones, and two fixed steps of 0.25.
    for (clock, expected) in [(Clock::Virtual, 6.0), (Clock::Real, 12.0), (Clock::Fixed, 5.0)] {
        let plugin = TweenswarmPlugin::default().clock(clock);
        for plugin in
            [plugin.clone(), plugin.clone().in_schedule(Update), plugin.in_schedule(FixedUpdate)]
        {
            let mut game = Game::with(plugin);
            game.world().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
            let entity = game.spawn_with(walk());
            game.step(0.1);
            game.step(1.1);
            assert_near(game.at(entity), Vec3::X * expected);
        }
    }
}

#[test]
fn a_real_time_animation_plays_while_the_game_is_paused() {
    for plugin in [TweenswarmPlugin::default(), fixed()] {
        let mut game = Game::with(plugin);
        let (enemy, menu) = (game.spawn_with(walk()), game.spawn_with(walk().real_time()));
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.step(1.0);
        assert_eq!([drawn(&game, enemy).x, drawn(&game, menu).x], [0.0, 10.0]);
    }
}

#[derive(Resource)]
struct Frozen;

#[test]
fn a_run_condition_holds_things_still_and_the_time_is_not_made_up() {
    let mut game = Game::with(fixed());
    game.app.configure_sets(
        FixedPostUpdate,
        TweenswarmSystems::Animate.run_if(not(resource_exists::<Frozen>)),
    );
    let entity = game.spawn_with(walk());
    game.step(1.0);
    game.world().insert_resource(Frozen);
    for seconds in [0.3, 0.1, 0.6] {
        game.step(seconds);
        assert_eq!(drawn(&game, entity).x, 10.0);
    }
    game.world().remove_resource::<Frozen>();
    game.step(1.0);
    assert_eq!(game.at(entity).x, 20.0);
}

#[test]
fn systems_can_be_ordered_round_the_sets() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);

    let mut game = Game::with(TweenswarmPlugin::default().in_schedule(Update));
    let look = || |at: Single<&Transform>, mut seen: ResMut<Seen>| seen.0.push(at.translation.x);
    let set = TweenswarmSystems::Animate;
    game.app.init_resource::<Seen>().add_systems(Update, (look().after(set), look().before(set)));
    game.spawn_with(walk());
    game.step(1.0);
    assert_eq!(game.world().resource::<Seen>().0, [0.0, 10.0]);
}

#[test]
fn with_a_fixed_clock_entities_are_drawn_one_step_behind_and_move_evenly() {
    for plugin in [fixed(), fixed().in_schedule(Update)] {
        let mut game = Game::with(plugin);
        let road = Path2d::polyline(&[Vec2::ZERO, Vec2::X * 100.0]).build().unwrap();
        let follower = game.spawn(Follow::new(Follower::new(&road).speed(10.0)));
        let part = game.spawn(Transform::default());
        let walker = game.spawn_with(timeline().then(walk()).then(walk().target(part)).at(0.0));
        let child = game.spawn((Transform::default(), ChildOf(walker)));
        let mut time = 0.0;
        for seconds in [0.3, 0.1, 0.05, 0.1, 0.6, 0.05] {
            game.step(seconds);
            time += seconds as f32;
            for entity in [walker, child, part, follower] {
                assert_near(drawn(&game, entity), Vec3::X * 10.0 * (time - 0.25));
            }
            assert_near(game.at(walker), Vec3::X * 2.5 * (time / 0.25).floor());
        }
    }
}

#[test]
fn a_blend_keeps_what_the_game_changed_and_comes_to_rest_on_the_end() {
    let mut game = Game::with(fixed());
    let entity = game.spawn_with(
        tween().to(0.25, TRANSLATION_X, 10.0).and(ROTATION_Z, 1.0).and(SCALE, Vec3::splat(3.0)),
    );
    game.step(0.25);
    game.world().get_mut::<Transform>(entity).unwrap().translation.y = 50.0;
    game.step(0.125);
    assert_near(drawn(&game, entity), vec3(5.0, 50.0, 0.0));
    assert_near(
        game.get::<GlobalTransform>(entity).affine().x_axis.into(),
        Vec2::from_angle(0.5).extend(0.0) * 2.0,
    );
    game.step(0.125);
    assert_eq!(drawn(&game, entity), vec3(10.0, 50.0, 0.0));
    assert!(
        !game.step_changes::<Transform>(0.3, entity)
            && !game.step_changes::<GlobalTransform>(0.3, entity)
    );
}

#[test]
fn a_blend_is_no_change_while_time_stands_still() {
    let mut game = Game::with(fixed());
    let entity = game.spawn_with(walk());
    assert!(game.step_changes::<Transform>(0.3, entity));
    let blend = drawn(&game, entity);
    assert!(!game.step_changes::<Transform>(0.0, entity));
    assert!(drawn(&game, entity) == blend && blend != game.at(entity));
    assert!(game.step_changes::<Transform>(0.1, entity));
}
