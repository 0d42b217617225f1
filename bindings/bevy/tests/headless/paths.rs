//! Entities that follow paths.

use crate::*;

/// 100 along +X and then 100 along +Y, with marks at 50 and 150.
fn corner() -> Path2d {
    let path =
        Path2d::polyline(&[Vec2::ZERO, vec2(100.0, 0.0), vec2(100.0, 100.0)]).build().unwrap();
    path.with_marks(&[50.0, 150.0]).unwrap()
}

fn creep(game: &mut Game) -> Entity {
    game.spawn((
        Transform::from_xyz(0.0, 0.0, 3.0),
        Follow::new(Follower::new(&corner()).speed(10.0).tag(9)).facing(),
    ))
}

#[test]
fn a_chain_follows_a_path_by_distance() {
    let mut game = Game::new();
    let entity = game.spawn_with(tween().follow(4.0, TRANSLATION_XY, &corner()));
    game.step(3.0);
    assert_near(game.at(entity), vec3(100.0, 50.0, 0.0));
}

#[test]
fn a_follower_faces_its_way_passes_marks_and_finishes_on_the_end() {
    let mut game = Game::new();
    let entity = creep(&mut game);
    game.step(16.0);
    assert_near(game.at(entity), vec3(100.0, 60.0, 3.0));
    assert_near(*game.get::<Transform>(entity).right(), Vec3::Y);
    let marks = game.messages::<PathMark>();
    assert_eq!(
        marks.iter().map(|it| (it.entity, it.mark)).collect::<Vec<_>>(),
        [(entity, 0), (entity, 1)]
    );
    game.step(5.0);
    assert_near(game.at(entity), vec3(100.0, 100.0, 3.0));
    let [end] = game.messages::<PathFinished>()[..] else { panic!() };
    assert_eq!((end.entity, end.tag, end.is_heading_back), (entity, 9, false));
    assert!(!game.world().entity(entity).contains::<Follow2d>());
}

#[test]
fn in_3d_a_follower_looks_forward_along_its_path() {
    let mut game = Game::new();
    let path = Path3d::polyline(&[Vec3::ZERO, vec3(30.0, 0.0, 40.0)]).build().unwrap();
    let entity = game.spawn(Follow::new(Follower::new(&path).duration(2.0)).facing());
    for place in [vec3(15.0, 0.0, 20.0), vec3(30.0, 0.0, 40.0)] {
        game.step(1.0);
        assert_near(game.at(entity), place);
        assert_near(*game.get::<Transform>(entity).forward(), vec3(0.6, 0.0, 0.8));
        assert_near(*game.get::<Transform>(entity).up(), Vec3::Y);
    }
}

#[test]
fn a_follower_is_steered_through_the_pool_and_rests_unchanged() {
    let mut game = Game::new();
    let entity = creep(&mut game);
    game.step(4.0);
    let handle = game.get::<Follow2d>(entity).handle();
    let mut following = game.world().resource_mut::<Following2d>();
    assert_eq!(following.entity(following.nearest_end().unwrap()), Some(entity));
    following.knock_back(handle, 15.0).unwrap();
    following.pause(handle);
    game.step(1.0);
    assert_near(game.at(entity), vec3(25.0, 0.0, 3.0));
    assert!(!game.step_changes::<Transform>(1.0, entity));
}

#[test]
fn despawning_a_follower_or_removing_a_component_takes_it_out_of_the_pool() {
    let mut game = Game::new();
    let [despawned, halted, bare, _kept] = [(); 4].map(|()| creep(&mut game));
    game.step(1.0);
    game.world().despawn(despawned);
    game.world().entity_mut(halted).remove::<Follow2d>();
    game.world().entity_mut(bare).remove::<Transform>();
    game.step(1.0);
    assert_eq!(game.world().resource::<Following2d>().len(), 1);
    assert_near(game.at(halted), vec3(10.0, 0.0, 3.0));
}

#[test]
fn an_observer_of_a_mark_can_send_a_follower_along_another_path() {
    let mut game = Game::new();
    let entity = creep(&mut game);
    game.app.add_observer(|mark: On<PathMark>, mut commands: Commands| {
        let detour = Path2d::polyline(&[Vec2::ZERO, Vec2::NEG_Y * 100.0]).build().unwrap();
        commands.entity(mark.entity).insert(Follow::new(Follower::new(&detour).speed(1.0)));
    });
    game.step(30.0);
    assert_eq!((game.messages::<PathMark>().len(), game.messages::<PathFinished>().len()), (1, 0));
    game.step(2.0);
    assert_near(game.at(entity), vec3(0.0, -2.0, 3.0));
}

#[test]
fn a_new_follower_is_at_its_start_before_any_step() {
    let mut game = Game::new();
    let path = Path2d::polyline(&[vec2(50.0, 20.0), vec2(50.0, 90.0)]).build().unwrap();
    let entity = game
        .spawn((Follow::new(Follower::new(&path)).facing(), Transform::from_xyz(0.0, 0.0, 3.0)));
    assert_near(game.at(entity), vec3(50.0, 20.0, 3.0));
    assert_near(game.get::<Transform>(entity).rotation * Vec3::X, Vec3::Y);
}
