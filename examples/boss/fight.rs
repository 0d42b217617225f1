//! The game's logic: everything that flies, and what it hits.

use tweenswarm::{
    Anchor, Buffer, Ease, Error, Event, Hit, Hitbox, Motion, Pattern, Pool, Shot, Shots, Target,
    Tween, Tweens, Vec2,
};

use super::stage::*;

pub struct Fight {
    pub score: Score,
    pub instances: Vec<Instance>,
    bullets: Shots<Vec2, Look>,
    shots: Shots<Vec2, Look>,
    items: Tweens<Vec2, Look>,
    /// The boss and the player among the bullets, and the player among the shots and the items.
    anchors: [Anchor; 4],
    targets: Vec<Target<Vec2>>,
    events: Vec<Event<Vec2, Look>>,
    hits: Vec<Hit<Vec2, Look>>,
}

impl Fight {
    pub fn new(stage: &Stage) -> Result<Self, Error> {
        let (mut bullets, mut shots) = (Shots::with_payload(), Shots::with_payload());
        for (pool, radius) in [(&mut bullets, BULLET_RADIUS), (&mut shots, SHOT_RADIUS)] {
            pool.set_bounds(Vec2::ZERO, FIELD)?;
            pool.set_default_hitbox(Hitbox::new(radius))?;
        }
        let (mut items, at) = (Tweens::with_payload(), stage.player.at);
        let (boss, player) = (bullets.add_anchor(stage.boss.at)?, bullets.add_anchor(at)?);
        let gun = shots.add_anchor(at)?;
        let anchors = [boss, player, gun, items.add_anchor(at)?];

        let petal = (Shot::new().speed(260.0).accelerate(-260.0).lasting(1.0))
            .then(Shot::new().aimed_at(player).speed(80.0).accelerate(200.0).turn(0.4));
        let petals = Pattern::ring(stage.scaled(96)).of(petal).spin(0.13);
        bullets.emit_with(petals.every(0.1).from(boss), PETAL)?;

        let sparks = Pattern::ring(80).of(Shot::new().speed(130.0).lasting(1.5));
        let shell = Shot::new().speed(200.0).lasting(1.0).split(sparks);
        let shells = Pattern::ring(stage.scaled(4)).of(shell).spin(0.5);
        bullets.emit_with(shells.every(0.5).from(boss), SPARK)?;

        let missile = Shot::new().speed(280.0).homing(player, 1.3).lasting(2.0).then(Shot::new());
        let missiles = Pattern::fan(stage.scaled(8), 4.0).of(missile).angle(1.6);
        bullets.emit_with(missiles.every(0.1).delay(0.5).from(boss), MISSILE)?;

        let spray = Pattern::fan(stage.scaled(240), 2.0).of(Shot::new().speed(1500.0)).angle(-1.6);
        shots.emit_with(spray.every(1.0 / 60.0).from(gun), SHOT)?;

        let (score, instances, targets, events, hits) = Default::default();
        Ok(Self { score, instances, bullets, shots, items, anchors, targets, events, hits })
    }

    pub fn frame(&mut self, stage: &Stage) -> Result<(), Error> {
        let Self { score, instances, bullets, shots, items, targets, events, hits, .. } = self;
        let ([boss, player, gun, magnet], dt) = (self.anchors, stage.dt());
        bullets.move_anchor(boss, stage.boss.at)?;
        bullets.move_anchor(player, stage.player.at)?;
        shots.move_anchor(gun, stage.player.at)?;
        items.move_anchor(magnet, stage.player.at)?;

        let target = |id, ship: &Ship, size| Target::circle(id, ship.at, size).moved_by(ship.moved);
        let ship = target(0, &stage.player, PLAYER_RADIUS).graze(GRAZE_RADIUS);
        bullets.step_against(dt, &[ship], events, hits)?;
        score.grazes += hits.iter().filter(|hit| hit.is_graze()).count();
        score.player_hit += hits.iter().filter(|hit| !hit.is_graze()).count();

        targets.clear();
        targets.extend((0..).zip(&stage.enemies).map(|(id, ship)| target(id, ship, ENEMY_RADIUS)));
        shots.step_against(dt, targets, events, hits)?;
        score.enemies_hit += hits.len();

        items.step(dt, events)?;
        score.items += events.len();
        if stage.is_bomb() {
            let mut places = Vec::<Vec2>::new();
            bullets.write_values(&mut places)?;
            bullets.clear();
            for at in places {
                items.spawn_with(Tween::line_to(at, magnet).ease(Ease::QUAD_IN), ITEM)?;
            }
        }

        let rows = draw(bullets, instances, 0)?;
        let rows = draw(shots, instances, rows)?;
        draw(items, instances, rows).map(drop)
    }
}

fn draw<M: Motion<Value = Vec2>>(
    pool: &Pool<M, Look>,
    instances: &mut Vec<Instance>,
    rows: usize,
) -> Result<usize, Error> {
    let sample = pool.sample().instance_vec(instances).after(rows);
    sample.values(Buffer::field(0)).angles(Buffer::field(8)).payloads(Buffer::field(12)).write()
}
