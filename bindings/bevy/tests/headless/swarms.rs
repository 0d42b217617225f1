//! Swarms, and what they hit.

use std::f32::consts::FRAC_PI_2;

use bevy_color::Color;

use crate::*;

const DOT: Look = Look { size: 1.0, color: [255; 4] };

/// One shot from the origin, at 100 a second along +X.
fn one_shot() -> ShotSwarm2d {
    let mut swarm = ShotSwarm2d::new();
    swarm.spawn_with(Shot::new().velocity(Vec2::X * 100.0).tag(5), DOT).unwrap();
    swarm
}

fn points(game: &mut Game) -> Vec<Vec3> {
    game.messages::<SwarmHit>().iter().map(|hit| hit.point).collect()
}

#[test]
fn a_swarm_is_stepped_takes_and_gives_bevys_vectors_and_reports_its_events() {
    let (mut game, mut swarm) = (Game::new(), TweenSwarm3d::new());
    let look = Look::new(2.0, Color::srgb_u8(1, 2, 3));
    let handle =
        swarm.spawn_with(Tween::line(Vec3::ZERO, vec3(2.0, 4.0, 6.0)).duration(2.0), look).unwrap();
    let entity = game.spawn((swarm, Transform::from_xyz(10.0, 0.0, 0.0)));
    game.step(1.0);
    let (swarm, mut places) = (game.get::<TweenSwarm3d>(entity), Vec::<Vec3>::new());
    swarm.write_values(&mut places).unwrap();
    assert_eq!([places[0], swarm.value(handle).unwrap().to_bevy()], [vec3(1.0, 2.0, 3.0); 2]);
    game.step(1.0);
    let [event] = game.messages::<SwarmEvent>()[..] else { panic!() };
    assert_eq!((event.swarm, event.kind, event.handle), (entity, EventKind::Finished, handle));
    assert_eq!((event.position, event.payload.color), (vec3(12.0, 4.0, 6.0), [1, 2, 3, 255]));
}

#[test]
fn a_hit_is_a_message_and_an_event_on_its_target() {
    let mut game = Game::new();
    let (swarm, target) = (
        game.spawn(one_shot()),
        game.spawn((Hurtbox::circle(5.0), Transform::from_xyz(50.0, 0.0, 9.0))),
    );
    game.world()
        .entity_mut(target)
        .observe(|hit: On<SwarmHit>, mut commands: Commands| commands.entity(hit.entity).despawn());
    game.step(1.0);
    let [hit] = game.messages::<SwarmHit>()[..] else { panic!() };
    assert_eq!(
        (hit.entity, hit.swarm, hit.tag, hit.payload, hit.is_graze),
        (target, swarm, 5, DOT, false)
    );
    assert_near(hit.point, Vec3::X * 45.0);
    assert_near(hit.normal, Vec3::NEG_X);
    assert!(game.get::<ShotSwarm2d>(swarm).is_empty() && game.world().get_entity(target).is_err());
}

#[test]
fn each_shape_turns_and_scales_with_its_entity_in_2d_and_3d() {
    let place = Transform::from_xyz(50.0, 0.0, 0.0).with_scale(vec3(1.0, 2.0, 1.0));
    let cases = [
        (Hurtbox::sphere(5.0), 40.0),
        (Hurtbox::capsule(1.0, 10.0), 39.0),
        (Hurtbox::cuboid(vec3(2.0, 20.0, 2.0)), 30.0),
        (Hurtbox::rectangle(vec2(2.0, 20.0)), 30.0),
    ];
    for (hurtbox, surface) in cases {
        let (mut game, mut in_3d) = (Game::new(), ShotSwarm3d::new());
        in_3d
            .spawn_with(Shot::new().velocity(Vec3::X * 100.0).hitbox(Hitbox::new(0.0001)), DOT)
            .unwrap();
        game.spawn(in_3d);
        game.spawn(one_shot());
        game.spawn((hurtbox, place.with_rotation(Quat::from_rotation_z(FRAC_PI_2))));
        game.step(1.0);
        let [first, second] = points(&mut game)[..] else { panic!("{hurtbox:?}") };
        [first, second].into_iter().for_each(|point| assert_near(point, Vec3::X * surface));
    }
}

#[test]
fn a_swarm_that_is_moved_turned_and_scaled_hits_a_child_where_that_is_in_the_world() {
    let mut game = Game::new();
    let turned = Transform::from_xyz(7.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    game.spawn((one_shot(), turned.with_scale(vec3(2.0, 2.0, 0.0))));
    let child = (Hurtbox::circle(5.0), Transform::from_xyz(7.0, 50.0, 0.0));
    game.spawn((Transform::from_xyz(0.0, 100.0, 0.0), children![child]));
    game.step(1.0);
    let [hit] = game.messages::<SwarmHit>()[..] else { panic!() };
    assert_near(hit.point, vec3(7.0, 145.0, 0.0));
    assert_near(hit.normal, Vec3::NEG_Y);
}

#[test]
fn a_fast_target_is_swept_unless_its_hurtbox_is_inserted_again() {
    for jumps in [false, true] {
        let (mut game, mut mine) = (Game::new(), ShotSwarm2d::new());
        mine.spawn_with(Shot::new(), DOT).unwrap();
        game.spawn(mine);
        let target = game.spawn((Hurtbox::circle(1.0), Transform::from_xyz(-500.0, 0.0, 0.0)));
        game.step(0.1);
        game.animate(target, tween().set(TRANSLATION_X, 500.0));
        if jumps {
            game.world().entity_mut(target).insert(Hurtbox::circle(1.0));
        }
        game.step(0.1);
        assert_eq!(points(&mut game).len(), usize::from(!jumps));
    }
}

#[test]
fn masks_choose_targets_and_hits_and_grazes_come_in_the_order_of_time() {
    let (mut game, mut swarm) = (Game::new(), one_shot());
    swarm.set_default_hitbox(Hitbox::new(0.0).layers(0b10)).unwrap();
    game.spawn(swarm);
    let hit = game.spawn((Hurtbox::circle(1.0).mask(0b10), Transform::from_xyz(90.0, 0.0, 0.0)));
    game.spawn((Hurtbox::circle(1.0).mask(0b01), Transform::from_xyz(20.0, 0.0, 0.0)));
    let grazed = game.spawn((Hurtbox::circle(1.0).graze(9.0), Transform::from_xyz(50.0, 5.0, 0.0)));
    game.step(1.0);
    let hits = game.messages::<SwarmHit>();
    assert_eq!(
        hits.iter().map(|it| (it.entity, it.is_graze)).collect::<Vec<_>>(),
        [(grazed, true), (hit, false)]
    );
}

#[test]
fn an_attached_anchor_goes_with_its_entity_and_ends_with_it() {
    let (mut game, mut swarm) = (Game::new(), ShotSwarm2d::new());
    let (boss, anchor) =
        (game.spawn(Transform::from_xyz(10.0, 0.0, 0.0)), swarm.add_anchor(Vec2::ZERO).unwrap());
    swarm.attach(anchor, boss);
    swarm
        .emit_with(Pattern::ring(1).of(Shot::new()).from(anchor).delay(0.5).every(1.0), DOT)
        .unwrap();
    let swarm = game.spawn((swarm, Transform::from_xyz(0.0, 3.0, 0.0)));
    game.step(1.0);
    game.animate(boss, tween().by(1.0, TRANSLATION_X, 10.0));
    game.step(1.0);
    game.world().despawn(boss);
    game.step(5.0);
    let mut places = Vec::<Vec2>::new();
    game.get::<ShotSwarm2d>(swarm).write_values(&mut places).unwrap();
    assert_eq!(places, [vec2(10.0, -3.0), vec2(15.0, -3.0)]);
}

#[test]
fn a_payload_of_the_users_own_comes_back_with_a_hit() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Round(u32, Look);

    impl Payload for Round {
        const LOOK_OFFSET: usize = std::mem::offset_of!(Round, 1);
    }

    let (mut game, mut swarm) = (Game::new(), ShotSwarm2d::<Round>::default());
    game.app.add_message::<SwarmHit<Round>>();
    swarm.spawn_with(Shot::new().speed(100.0), Round(25, DOT)).unwrap();
    game.spawn(swarm);
    game.spawn((Hurtbox::circle(5.0), Transform::from_xyz(50.0, 0.0, 0.0)));
    game.step(1.0);
    assert_eq!(game.messages::<SwarmHit<Round>>().iter().map(|hit| hit.payload.0).sum::<u32>(), 25);
}

#[test]
fn with_a_fixed_clock_a_swarm_takes_whole_steps() {
    let mut game = Game::with(TweenswarmPlugin::default().clock(Clock::Fixed));
    let swarm = game.spawn(one_shot());
    game.step(0.6);
    assert_eq!(game.get::<ShotSwarm2d>(swarm).time(), 0.5);
}

#[test]
fn observers_hear_no_more_of_a_target_once_one_has_despawned_it() {
    let mut game = Game::new();
    game.spawn(one_shot());
    game.spawn(one_shot());
    game.spawn((Hurtbox::circle(5.0), Transform::from_xyz(50.0, 0.0, 0.0)));
    game.app.add_observer(|hit: On<SwarmHit>, mut commands: Commands| {
        // On an entity that is gone, this is an error.
        commands.entity(hit.entity).insert(Transform::default()).despawn();
    });
    game.step(1.0);
    assert_eq!((points(&mut game).len(), errors().len()), (2, 0));
}
