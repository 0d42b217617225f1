//! The calls of `volley.c`, made on the core itself. The two must print the same.

use tweenswarm::{
    Buffer, Ease, Error, EventKind, Follower, Followers, Path, Tween, Tweens, Vec2, Vec3,
};

const BULLETS: u64 = 600;
const CREEPS: u64 = 40;
const FRAMES: u32 = 90;
const FRAME: f64 = 1.0 / 60.0;

fn draw(hash: u64, numbers: &[f32]) -> u64 {
    numbers
        .iter()
        .fold(hash, |hash, x| hash.wrapping_mul(1_000_003).wrapping_add(x.to_bits().into()))
}

fn report(name: &str, checksum: u64, events: usize, drawn: u64) {
    println!("{name}: {events} events, checksum {checksum:016x}, drawn {drawn:016x}");
}

fn bullet(tag: u64, delay: f64) -> Tween<Vec3> {
    let bend = [300.0, (tag % 25) as f32 * 40.0 - 480.0, (tag / 25) as f32 * 40.0 - 480.0];
    let target = [1000.0, (tag % 3) as f32 * 260.0 - 260.0, 0.0];
    Tween::quadratic(Vec3::ZERO, bend, target).ease(Ease::QUAD_OUT).delay(delay).tag(tag)
}

fn fly_the_volley() -> Result<(), Error> {
    let (mut pool, mut events) = (Tweens::new(), Vec::new());
    let volley = (0..BULLETS).map(|tag| bullet(tag, tag as f64 / BULLETS as f64));
    pool.spawn_batch(volley, &mut Vec::new())?;

    let (mut instances, mut hits, mut drawn) = ([[0.0_f32; 4]; BULLETS as usize], 0, 0);
    for _ in 0..FRAMES {
        pool.step(FRAME, &mut events)?;
        for event in &events {
            pool.spawn(bullet(event.tag(), -event.left_over()))?;
        }
        hits += events.len();
        let sample = pool.sample().instances(&mut instances, 16);
        let rows = sample.values(Buffer::field(0)).fractions(Buffer::field(12)).write()?;
        drawn = draw(drawn, instances[..rows].as_flattened());
    }
    report("volley", pool.checksum(), hits, drawn);
    Ok(())
}

fn walk_the_route() -> Result<(), Error> {
    let corners = [[100.0, -40.0], [550.0, 250.0], [200.0, 650.0], [900.0, 700.0]];
    let route = Path::catmull_rom(&corners).build()?.with_marks(&[300.0])?;
    let (mut pool, mut events) = (Followers::<Vec2>::new(), Vec::new());
    for tag in 0..CREEPS {
        let creep = Follower::new(&route).speed(200.0 + 10.0 * tag as f32).report_marks();
        pool.spawn(creep.offset(if tag % 2 == 1 { 12.0 } else { -12.0 }).tag(tag))?;
    }

    let (mut positions, mut passed, mut drawn) = ([[0.0_f32; 2]; CREEPS as usize], 0, 0);
    for _ in 0..FRAMES {
        pool.step(FRAME, &mut events)?;
        for event in events.iter().filter(|event| matches!(event.kind(), EventKind::Passed { .. }))
        {
            pool.set_speed(event.handle(), 80.0)?;
        }
        passed += events.len();
        let rows = pool.write_values(&mut positions)?;
        drawn = draw(drawn, positions[..rows].as_flattened());
    }
    report("route", pool.checksum(), passed, drawn);
    Ok(())
}

fn main() -> Result<(), Error> {
    fly_the_volley()?;
    walk_the_route()
}
