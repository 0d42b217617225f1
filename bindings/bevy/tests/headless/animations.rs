//! Starting, steering and ending animations.

use crate::*;

fn slide() -> Animation {
    tween().to(4.0, TRANSLATION_X, 40.0)
}

#[test]
fn a_move_reaches_the_global_transform_in_the_frame_that_it_starts() {
    let mut game = Game::new();
    let entity = game.spawn(Transform::default());
    let start = move |mut commands: Commands| {
        _ = commands.entity(entity).animate(tween().from(4.0, TRANSLATION_X, 40.0))
    };
    game.app.add_systems(Update, start.run_if(run_once));
    game.step(1.0);
    assert_eq!(game.get::<GlobalTransform>(entity).translation().x, 30.0);
}

#[test]
fn several_animations_on_one_entity_play_at_once_and_are_steered_by_tag() {
    let mut game = Game::new();
    let [first, second] = [(); 2].map(|()| game.spawn_with(slide().tag(1)));
    game.animate(first, tween().to(4.0, TRANSLATION_Y, 8.0).tag(2));
    game.step(1.0);
    game.command(|commands| _ = commands.entity(first).animations().tagged(1).pause());
    game.step(1.0);
    assert_eq!([game.at(first), game.at(second)], [vec3(10.0, 4.0, 0.0), vec3(20.0, 0.0, 0.0)]);
    let animations = game.world().resource::<Animations>();
    assert_eq!([1, 2, 3].map(|tag| animations.progress(first, tag)), [Some(0.25), Some(0.5), None]);
    assert_eq!((animations.running(first), animations.time(second, 1)), (2, Some(2.0)));

    game.command(|commands| _ = commands.animations().tagged(1).resume().set_rate(0.5));
    game.step(1.0);
    assert_eq!([game.at(first), game.at(second)], [vec3(15.0, 6.0, 0.0), vec3(25.0, 0.0, 0.0)]);
    game.command(|commands| _ = commands.entity(first).animations().finish());
    game.command(|commands| _ = commands.animations().stop());
    game.step(1.0);
    assert_eq!([game.at(first), game.at(second)], [vec3(40.0, 8.0, 0.0), vec3(25.0, 0.0, 0.0)]);
    let finished = game.messages::<AnimationFinished>();
    assert_eq!(
        finished.iter().map(|it| (it.entity, it.tag)).collect::<Vec<_>>(),
        [(first, 2), (first, 1)]
    );
}

#[test]
fn a_loop_of_a_sequence_loses_no_time() {
    let mut game = Game::new();
    let stair = tween().by(1.0, TRANSLATION_X, 10.0).by(0.5, TRANSLATION_Y, 1.0).mark("stair");
    let entity = game.spawn_with(stair.union().repeat_forever());
    (0..5).for_each(|_| game.step(0.1));
    game.step(4.5);
    assert_near(game.at(entity), vec3(35.0, 3.0, 0.0));
    assert_eq!(game.messages::<AnimationMark>().len(), 3);
}

#[test]
fn the_later_of_two_moves_has_the_say_and_a_replacing_one_stops_the_other() {
    let mut game = Game::new();
    let [kept, replaced] = [(); 2].map(|()| game.spawn_with(slide()));
    game.animate(kept, tween().to(2.0, TRANSLATION_X, -2.0));
    game.animate(replaced, tween().to(2.0, TRANSLATION_X, -2.0).replacing());
    game.step(1.0);
    assert_eq!([game.at(kept).x, game.at(replaced).x], [-1.0, -1.0]);
    game.step(2.0);
    assert_eq!([game.at(kept).x, game.at(replaced).x], [30.0, -2.0]);
}

#[test]
fn marks_and_the_end_reach_observers_in_order_and_readers_once() {
    #[derive(Resource, Default)]
    struct Log(Vec<&'static str>);

    let mut game = Game::new();
    let entity = game.spawn_with(tween().mark("go").then(slide()).mark("there").tag(7));
    game.spawn_with(tween().delay(9.0).mark("another's"));
    game.world().init_resource::<Log>();
    (game.world().entity_mut(entity))
        .observe(|mark: On<AnimationMark>, mut log: ResMut<Log>| log.0.push(mark.name))
        .observe(|_: On<AnimationFinished>, mut log: ResMut<Log>| log.0.push("end"));
    game.step(5.0);
    let [finished] = game.messages::<AnimationFinished>()[..] else { panic!() };
    assert_eq!((finished.entity, finished.tag, finished.is_heading_back), (entity, 7, false));
    assert_eq!(
        game.messages::<AnimationMark>().iter().map(|it| it.name).collect::<Vec<_>>(),
        ["go", "there"]
    );
    game.step(5.0);
    assert_eq!(game.world().resource::<Log>().0, ["go", "there", "end"]);
}

#[test]
fn an_observer_pauses_an_animation_at_the_time_of_its_mark() {
    let mut game = Game::new();
    let entity = game.spawn_with(tween().by(1.0, TRANSLATION_X, 1.0).mark("wait").by(
        1.0,
        TRANSLATION_X,
        1.0,
    ));
    game.app.add_observer(|mark: On<AnimationMark>, mut commands: Commands| {
        commands.entity(mark.entity).animations().pause();
    });
    game.step(1.5);
    assert_eq!((game.at(entity).x, game.running()), (1.0, 1));
}

#[test]
fn a_hook_changes_the_world_for_the_next_action_starts_animations_and_despawns() {
    let mut game = Game::new();
    let hook = |mut entity: EntityWorldMut| {
        entity.insert(Transform::from_xyz(100.0, 0.0, 0.0));
        entity
            .animate(tween().to(1.0, TRANSLATION_Y, 5.0))
            .animate(tween().set(TRANSLATION_Z, 2.0).real_time());
    };
    let entity = game.spawn_with(
        tween().call(hook).by(4.0, TRANSLATION_X, 4.0).call(|it| it.despawn()).mark("late"),
    );
    game.step(1.0);
    game.step(1.0);
    assert_eq!(game.at(entity), vec3(102.0, 5.0, 2.0));
    game.step(2.0);
    assert!(game.world().get_entity(entity).is_err());
    assert_eq!((game.running(), game.messages::<AnimationMark>().len()), (0, 0));
}

#[test]
fn parts_move_their_own_targets_and_the_rest_move_the_owner() {
    let mut game = Game::new();
    let [door, key, lamp] = [(); 3].map(|()| game.spawn(Transform::default()));
    let up = || tween().by(1.0, TRANSLATION_Y, 1.0);
    let owner = game.spawn_with(tween().then(slide().target(door).then(up())).then(up()));
    let bystander = game.spawn_with(slide().target(key));
    game.command(|commands| _ = commands.animate(up().target(lamp)));
    assert_eq!(game.world().resource::<Animations>().running(lamp), 1);
    game.step(9.0);
    let expected = [vec3(40.0, 1.0, 0.0), Vec3::Y, Vec3::X * 40.0, Vec3::ZERO, Vec3::Y];
    assert_eq!([door, owner, key, bystander, lamp].map(|entity| game.at(entity)), expected);
}

#[test]
fn despawning_or_removing_the_animator_ends_animations_at_once_and_in_silence() {
    let mut game = Game::new();
    let waits = || tween().delay(1.0).mark("never");
    let [despawned, stripped] = [(); 2].map(|()| game.spawn_with(slide()));
    game.animate(despawned, waits().real_time());
    game.animate(stripped, timeline().then(waits()).hold());
    game.step(0.5);
    game.world().despawn(despawned);
    game.world().entity_mut(stripped).remove::<Animator>();
    assert_eq!(game.running(), 0);
    game.step(9.0);
    assert_eq!(game.at(stripped).x, 5.0);
    assert!(
        game.messages::<AnimationMark>().is_empty()
            && game.messages::<AnimationFinished>().is_empty()
    );
}

#[test]
fn removing_the_component_that_is_moving_ends_its_animation() {
    let mut game = Game::new();
    let entity = game.spawn_with(slide());
    game.step(1.0);
    game.world().entity_mut(entity).remove::<Transform>();
    game.step(1.0);
    assert_eq!(game.running(), 0);
    game.world().entity_mut(entity).insert(Transform::default());
    game.step(9.0);
    assert_eq!((game.at(entity).x, game.messages::<AnimationFinished>().len()), (0.0, 0));
}

#[test]
fn an_animator_in_a_bundle_starts_and_a_new_one_replaces_it() {
    let mut game = Game::new();
    let parent = game
        .spawn((Transform::default(), children![(Transform::default(), Animator::new(slide()))]));
    let child = game.get::<Children>(parent)[0];
    game.step(1.0);
    game.world().entity_mut(child).insert(Animator::new(tween().to(2.0, TRANSLATION_Y, 2.0)));
    game.step(1.0);
    assert_eq!(game.at(child), vec3(10.0, 1.0, 0.0));
}

#[test]
fn an_entity_at_rest_does_not_trip_change_detection() {
    let mut game = Game::new();
    let still = tween().to(1.0, TRANSLATION, Vec3::X).and(ROTATION_Z, 0.0).and(SCALE_XY, Vec2::ONE);
    let entity = game.spawn_with(tween().to(1.0, TRANSLATION, Vec3::X).delay(1.0).then(still));
    let changes = [(); 8].map(|()| game.step_changes::<Transform>(0.5, entity));
    assert_eq!(changes, [true, true, false, false, false, false, false, false]);

    game.animate(entity, slide());
    game.step(1.0);
    game.command(|commands| _ = commands.entity(entity).animations().pause());
    assert!(!game.step_changes::<Transform>(1.0, entity));
}

#[test]
fn in_a_crowd_each_entity_is_moved_overruled_lost_or_left_unchanged_as_it_would_be_alone() {
    let mut game = Game::new();
    let goal = |index: usize| tween().to(4.0, TRANSLATION_X, 4.0 * index as f32);
    let crowd: Vec<_> = (0..200).map(|index| game.spawn_with(goal(index))).collect();
    assert!(!game.step_changes::<Transform>(1.0, crowd[0]));
    game.world().entity_mut(crowd[70]).remove::<Transform>();
    game.world().entity_mut(crowd[71]).insert(bevy_ecs::entity_disabling::Disabled);
    game.animate(crowd[150], tween().from_to(2.0, TRANSLATION_X, 0.0, -2.0));
    game.step(1.0);
    assert_eq!(game.running(), 200);
    for (index, &entity) in crowd.iter().enumerate().filter(|&(index, _)| index != 70) {
        assert_eq!(game.at(entity).x, if index == 150 { -1.0 } else { 2.0 * index as f32 });
    }
}
