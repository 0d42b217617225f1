//! Timelines of several entities.

use crate::*;

/// Three entities that each rise by 8 in 2 s, a second apart, and the entity that owns their timeline.
fn staircase(game: &mut Game) -> (Entity, [Entity; 3]) {
    let (owner, steps) = (game.spawn(()), [(); 3].map(|()| game.spawn(Transform::default())));
    let rise = timeline().stagger(steps, Stagger::each(1.0), tween().to(2.0, TRANSLATION_Y, 8.0));
    game.animate(owner, rise.label("middle").at(2.0).mark("half").at("middle").hold());
    (owner, steps)
}

#[test]
fn a_timeline_reverses_and_says_which_way_it_crossed_a_mark_and_arrived() {
    let mut game = Game::new();
    let (owner, steps) = staircase(&mut game);
    for backwards in [false, true] {
        game.step(2.5);
        let expected = if backwards { [6.0, 2.0, 0.0] } else { [8.0, 6.0, 2.0] };
        assert_eq!(steps.map(|step| game.at(step).y), expected);
        let [mark] = game.messages::<AnimationMark>()[..] else { panic!() };
        assert_eq!((mark.entity, mark.name, mark.is_heading_back), (owner, "half", backwards));
        game.step(2.5);
        let [end] = game.messages::<AnimationFinished>()[..] else { panic!() };
        assert_eq!((end.entity, end.is_heading_back), (owner, backwards));
        assert!(!game.step_changes::<Transform>(1.0, steps[0]));
        game.command(|commands| _ = commands.entity(owner).animations().reverse());
    }
}

#[test]
fn a_seek_writes_its_values_at_once_and_sends_no_mark() {
    let mut game = Game::new();
    let (owner, steps) = staircase(&mut game);
    game.command(|commands| _ = commands.entity(owner).animations().pause().seek(3.0));
    assert_eq!(steps.map(|step| game.at(step).y), [8.0, 8.0, 4.0]);
    game.command(|commands| _ = commands.entity(owner).animations().seek_label("middle"));
    assert_eq!(steps.map(|step| game.at(step).y), [8.0, 4.0, 0.0]);
    assert!(game.messages::<AnimationMark>().is_empty());
    game.command(|commands| _ = commands.entity(owner).animations().play());
    game.step(0.5);
    assert_eq!(game.at(steps[2]).y, 2.0);
}

#[test]
fn a_timeline_outlives_its_other_targets_and_not_its_owner() {
    let mut game = Game::new();
    let (owner, steps) = staircase(&mut game);
    game.step(1.0);
    game.world().despawn(steps[1]);
    game.step(2.0);
    game.world().despawn(owner);
    game.step(2.0);
    assert_eq!((game.at(steps[2]).y, game.running()), (4.0, 0));
}

#[test]
fn a_timeline_has_laps_a_gap_a_rate_and_an_ease() {
    let mut game = Game::new();
    let lap =
        Timeline::from(tween().to(2.0, TRANSLATION_X, 16.0)).ease_laps(EaseFunction::QuadraticIn);
    let entity = game.spawn_with(lap.laps(2, Repeat::Restart).gap(1.0).rate(2.0));
    game.step(2.0);
    assert_near(game.at(entity), Vec3::X * 4.0);
    game.step(0.5);
    assert_eq!((game.at(entity).x, game.running()), (16.0, 0));
}
