//! The scenes of `test/twin.test.js`, on the core itself. The two must print the same.

use tweenswarm::{
    Blend, Curve, Ease, Error, Follower, Followers, Hitbox, Keyframe, Motion, Path, Pattern, Pool,
    Quat, Shot, Shots, Smoothing, Spatial, Target, Transform, Tween, Tweens, Vec2, Vec3,
};

const FRAMES: u32 = 90;
const FRAME: f64 = 1.0 / 60.0;

/// Steps a pool against the targets that `prepare` gives for each frame, and prints how it ended.
fn play<M: Motion<Value: Spatial>, P: bytemuck::Pod>(
    name: &str,
    pool: &mut Pool<M, P>,
    mut prepare: impl FnMut(&mut Pool<M, P>, f32) -> Result<Vec<Target<M::Value>>, Error>,
) -> Result<(), Error> {
    let (mut events, mut hits, mut counts) = (Vec::new(), Vec::new(), (0, 0));
    for frame in 0..FRAMES {
        let targets = prepare(pool, frame as f32)?;
        pool.step_against(FRAME, &targets, &mut events, &mut hits)?;
        counts = (counts.0 + events.len(), counts.1 + hits.len());
    }
    println!("{name}: {} events, {} hits, checksum {}", counts.0, counts.1, pool.checksum());
    Ok(())
}

fn boss() -> Result<(), Error> {
    let mut pool = Pool::<Shot<Vec2>, [u32; 4]>::with_payload();
    pool.set_default_hitbox(Hitbox::new(2.0))?;
    pool.set_bounds([-300.0, -200.0], [300.0, 200.0])?;
    let (boss, player) = (pool.add_anchor([0.0, -100.0])?, pool.add_anchor([0.0, 100.0])?);
    let payload = [1.5_f32, 7.0, 0.0, 0.0].map(f32::to_bits);

    let dart = Shot::new().aimed_at(player).speed(80.0).accelerate(400.0).max_speed(300.0);
    let petal = Shot::new().speed(260.0).accelerate(-600.0).min_speed(0.0).lasting(0.5).tag(3);
    let petals = Pattern::ring(16).of(petal.then(dart.turn(0.25))).every(0.125).spin(0.25);
    pool.emit_with(petals.from(boss).radius(8.0), payload)?;

    let shard = Shot::new().wave(2.0, 6.0).wave_phase(1.0).hitbox(Hitbox::new(5.0).pierce(1));
    let shards = Pattern::fan(5, 1.5).of(shard).stack(2, 0.5);
    let shell = Shot::new().speed(200.0).gravity([0.0, 90.0]).drag(0.5).lasting(0.25).tag(4);
    let shells = Pattern::fan(3, 1.0).of(shell.split(shards).then(Shot::new().veer(1.0)));
    let shells = shells.aimed_at(player).every(0.25).bursts(4).delay(0.125);
    pool.emit_with(shells.scatter(0.5).scatter_speed(0.25).seed(9), [0; 4])?;

    let lone = Shot::new().from([-50.0, 0.0]).report_start();
    pool.spawn_with(lone.clone().angle(2.0).speed(150.0).homing(player, 3.0), payload)?;
    pool.spawn_with(lone.clone().velocity([9.0, 9.0]).drift([0.0, 50.0]).delay(0.25), payload)?;
    pool.spawn_with(lone.fly_to(player).arriving([0.0, 40.0]).lasting(1.25), payload)?;

    play("boss", &mut pool, |pool, frame| {
        pool.move_anchor(player, [frame, 100.0])?;
        Ok(vec![
            Target::circle(1, [frame, 100.0], 8.0).moved_by([1.0, 0.0]).graze(30.0),
            Target::capsule(2, [-150.0, -150.0], [-150.0, 0.0], 3.0),
            Target::rectangle(3, [80.0, 20.0], [40.0, 10.0], 0.5),
        ])
    })
}

fn space() -> Result<(), Error> {
    let mut pool = Shots::<Vec3>::new();
    let shot = Shot::new().speed(100.0).hitbox(Hitbox::new(1.0).layers(2).only_report());
    pool.emit(Pattern::sphere(60).of(shot))?;
    let curl = Shot::new().speed(90.0).turn(0.5).axis([0.0, 1.0, 0.0]);
    pool.emit(Pattern::cone(9, 0.5).of(curl).heading([1.0, 0.0, 0.0]).axis([0.0, 1.0, 1.0]))?;
    let turned = Quat::from_xyzw(0.5, 0.5, 0.5, 0.5);
    let wall = Target::cuboid(5, [60.0, 0.0, 0.0], [90.0, 70.0, 4.0], turned).mask(6);
    play("space", &mut pool, |_, _| Ok(vec![wall, Target::outside(6, [-120.0; 3], [120.0; 3])]))
}

fn siege() -> Result<(), Error> {
    let road = Path::polyline(&[[0.0, 0.0], [200.0, 0.0]]).build()?;
    let (mut creeps, mut arrows) = (Followers::<Vec2>::new(), Tweens::<Vec2>::new());
    creeps.set_id(1)?;
    let creep = Follower::new(&road).speed(60.0).hitbox(Hitbox::new(9.0));
    creeps.emit(Pattern::ring(1).of(creep).every(0.25).angle(0.125))?;
    let gate = arrows.add_anchor([30.0, -40.0])?;
    let arrow = Tween::quadratic([0.0, 0.0], [40.0, 20.0], [80.0, 0.0]).duration(0.5).end_on(gate);
    arrows.emit(Pattern::fan(3, 0.5).of(arrow).from([20.0, 50.0]).every(0.125))?;
    play("siege", &mut arrows, |_, _| {
        let mut targets = Vec::new();
        creeps.step(FRAME, &mut Vec::new())?;
        creeps.write_targets(&mut targets)?;
        Ok(targets)
    })?;
    println!("creeps: checksum {}", creeps.checksum());
    Ok(())
}

fn doors() -> Result<(), Error> {
    let keys = [Keyframe::cubic(0.0, 0.0).tangents(0.0, 3.0), Keyframe::cubic(2.0, 1.0)];
    let ease = Ease::curve(&Curve::through(&keys).build()?)?;
    let open = Transform::new([4.0, 0.0, 1.0], Quat::from_xyzw(0.0, 1.0, 0.0, 1.0), [2.0; 3]);
    let swing = Tween::line(Transform::IDENTITY, open).blend(Blend::DualQuat).ease(ease);
    let mut pool = Tweens::new();
    pool.spawn(swing.smooth(Smoothing::half_life(0.125)))?;
    pool.step(0.75, &mut Vec::new())?;
    println!("doors: checksum {}", pool.checksum());
    Ok(())
}

fn main() -> Result<(), Error> {
    boss()?;
    space()?;
    siege()?;
    doors()
}
