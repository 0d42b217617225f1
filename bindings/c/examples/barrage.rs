//! The calls of `barrage.c`, made on the core itself. The two must print the same.

use tweenswarm::{
    Error, Follower, Followers, Hitbox, Index, Path, Pattern, Shot, Shots, Target, Tween, Tweens,
    Vec2, Vec3,
};

const FRAMES: u32 = 180;
const TRUCKS: u64 = 8;
const FRAME: f64 = 1.0 / 60.0;

fn fight_the_boss() -> Result<(), Error> {
    // A payload of the C library has four words. The first is the damage.
    let mut pool = Shots::<Vec2, [u32; 4]>::with_payload();
    pool.set_bounds([0.0, 0.0], [1280.0, 720.0])?;
    pool.set_default_hitbox(Hitbox::new(2.0))?;
    let (mut at, moved) = (Vec2::new(600.0, 600.0), Vec2::new(0.5, 0.0));
    let (boss, player) = (pool.add_anchor([640.0, 200.0])?, pool.add_anchor(at)?);

    let darts = Pattern::fan(3, 0.4).aimed_at(player).of(Shot::new().speed(300.0).wave(2.0, 6.0));
    let petal =
        Shot::new().speed(260.0).accelerate(-260.0).min_speed(0.0).lasting(1.0).split(darts);
    pool.emit_with(Pattern::ring(12).every(0.25).spin(0.13).from(boss).of(petal), [1, 0, 0, 0])?;
    let missile = Shot::new().speed(320.0).homing(player, 2.0).hitbox(Hitbox::new(6.0));
    let salvo = Pattern::ring(4).angle(1.5).scatter(0.5).seed(7).every(0.5).bursts(3);
    pool.emit_with(salvo.from(boss).of(missile), [10, 0, 0, 0])?;

    let (mut events, mut hits) = (Vec::new(), Vec::new());
    let (mut struck, mut grazed, mut damage) = (0, 0, 0);
    for _ in 0..FRAMES {
        at += moved;
        pool.move_anchor(player, at)?;
        let ship = Target::circle(0, at, 20.0).graze(50.0).moved_by(moved);
        pool.step_against(FRAME, &[ship], &mut events, &mut hits)?;
        for hit in &hits {
            if hit.is_graze() {
                grazed += 1;
            } else {
                struck += 1;
                damage += hit.payload()[0];
            }
        }
    }
    let checksum = pool.checksum();
    println!("boss: {struck} hits, {grazed} grazes, {damage} damage, checksum {checksum:016x}");
    Ok(())
}

fn shell_the_convoy() -> Result<(), Error> {
    let corners = [[400.0, -200.0, 0.0], [400.0, 0.0, 0.0], [500.0, 200.0, 0.0]];
    let road = Path::polyline(&corners).rounded(50.0).build()?;
    let (mut convoy, mut shells) = (Followers::new(), Tweens::new());
    for tag in 0..TRUCKS {
        let truck = Follower::new(&road).speed(60.0).hitbox(Hitbox::new(15.0));
        convoy.spawn(truck.start_at(30.0 * tag as f32).tag(tag))?;
    }
    let arc = Tween::quadratic(Vec3::ZERO, [200.0, 60.0, 0.0], [450.0, 0.0, 0.0]);
    shells
        .emit(Pattern::cone(6, 0.1).every(0.1).spin(0.3).aimed_at([400.0, -50.0, 0.0]).of(arc))?;

    let (mut trucks, mut events, mut hits, mut struck) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for _ in 0..FRAMES {
        convoy.step(FRAME, &mut events)?;
        convoy.write_targets(&mut trucks)?;
        shells.step_against(FRAME, &trucks, &mut events, &mut hits)?;
        for hit in &hits {
            convoy.slow(hit.target().into(), 0.8, 0.5)?;
        }
        struck += hits.len();
    }

    let mut index = Index::new();
    convoy.write_index(&mut index)?;
    let leader =
        index.nearest_end([400.0, 0.0, 0.0], 80.0, |_| true)?.map_or(TRUCKS, |it| it.tag());
    let (convoy, shells) = (convoy.checksum(), shells.checksum());
    println!("convoy: {struck} hits, truck {leader} leads, checksums {convoy:016x} {shells:016x}");
    Ok(())
}

fn main() -> Result<(), Error> {
    fight_the_boss()?;
    shell_the_convoy()
}
