//! The logic of `examples/boss/fight.rs`, as a game programmer would write it over `Vec`s.
//!
//! It relies on the script: every burst and every leg begins as a frame ends.

use std::f32::consts::TAU;

use tweenswarm::Vec2;

use super::stage::*;
use crate::frames::grid::{Grid, first_touch};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Petal,
    Dart,
    Shell,
    Spark,
    Missile,
    Spent,
}

struct Bullet {
    at: Vec2,
    heading: Vec2,
    angle: f32,
    speed: f32,
    /// Until its leg ends.
    ticks: u32,
    kind: Kind,
    has_grazed: bool,
    look: Look,
}

impl Bullet {
    fn new(kind: Kind, at: Vec2, angle: f32, speed: f32, ticks: u32, look: Look) -> Self {
        let heading = Vec2::from_angle(angle);
        Self { at, heading, angle, speed, ticks, kind, has_grazed: false, look }
    }
}

struct Shot {
    at: Vec2,
    velocity: Vec2,
    angle: f32,
}

pub struct Fight {
    pub score: Score,
    pub instances: Vec<Instance>,
    bullets: Vec<Bullet>,
    sparks: Vec<Bullet>,
    shots: Vec<Shot>,
    /// Where each began, and their age in ticks.
    items: Vec<Vec2>,
    item_ticks: u32,
    ticks: u32,
    grid: Grid,
}

fn ring(count: u32, first: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| first + TAU * index as f32 / count as f32)
}

fn fan(count: u32, width: f32, middle: f32) -> impl Iterator<Item = f32> {
    let gap = width / (count - 1).max(1) as f32;
    (0..count).map(move |index| middle + (index as f32 - (count - 1) as f32 / 2.0) * gap)
}

fn is_in_field(at: Vec2) -> bool {
    at.cmpge(Vec2::ZERO).all() && at.cmple(FIELD).all()
}

impl Fight {
    pub fn new(stage: &Stage) -> Self {
        let mut fight = Self {
            score: Score::default(),
            instances: Vec::new(),
            bullets: Vec::new(),
            sparks: Vec::new(),
            shots: Vec::new(),
            items: Vec::new(),
            item_ticks: 0,
            ticks: 0,
            grid: Grid::new(Vec2::ZERO, FIELD, 32.0),
        };
        fight.fire(stage);
        fight
    }

    fn fire(&mut self, stage: &Stage) {
        let (bullets, at) = (&mut self.bullets, stage.boss.at);
        if self.ticks.is_multiple_of(24) {
            let petals = ring(stage.scaled(96), 0.13 * (self.ticks / 24) as f32);
            bullets.extend(petals.map(|to| Bullet::new(Kind::Petal, at, to, 260.0, 240, PETAL)));
        }
        if self.ticks.is_multiple_of(24) && self.ticks >= 120 {
            let missiles = fan(stage.scaled(8), 4.0, 1.6);
            bullets
                .extend(missiles.map(|to| Bullet::new(Kind::Missile, at, to, 280.0, 480, MISSILE)));
        }
        if self.ticks.is_multiple_of(120) {
            let shells = ring(stage.scaled(4), 0.5 * (self.ticks / 120) as f32);
            bullets.extend(shells.map(|to| Bullet::new(Kind::Shell, at, to, 200.0, 240, SPARK)));
        }
        if self.ticks.is_multiple_of(4) {
            self.shots.extend(fan(stage.scaled(240), 2.0, -1.6).map(|angle| Shot {
                at: stage.player.at,
                velocity: Vec2::from_angle(angle) * 1500.0,
                angle,
            }));
        }
    }

    /// Returns whether it flies on.
    #[inline]
    fn fly(&mut self, index: usize, Stage { player, ticks, .. }: &Stage, dt: f32) -> bool {
        let bullet = &mut self.bullets[index];
        let mut acceleration = 0.0;
        match bullet.kind {
            Kind::Petal => acceleration = -260.0,
            Kind::Dart => {
                acceleration = 200.0;
                bullet.heading = Vec2::from_angle(bullet.angle + 0.2 * dt);
                bullet.angle += 0.4 * dt;
            }
            Kind::Missile => {
                // A small angle is its own sine, and a larger one is past the limit anyway.
                let wanted = (player.at - bullet.at).normalize();
                let (sine, is_ahead) =
                    (bullet.heading.perp_dot(wanted), bullet.heading.dot(wanted) > 0.0);
                bullet.angle +=
                    if is_ahead { sine } else { sine.signum() }.clamp(-1.3 * dt, 1.3 * dt);
                bullet.heading = Vec2::from_angle(bullet.angle);
            }
            _ => {}
        }
        let way = bullet.heading * ((bullet.speed + acceleration * dt / 2.0) * dt);
        let (gap, closing) = (bullet.at - (player.at - player.moved), way - player.moved);
        bullet.at += way;
        bullet.speed += acceleration * dt;
        if first_touch(gap, closing, GRAZE_RADIUS + BULLET_RADIUS).is_some() {
            self.score.grazes += usize::from(!bullet.has_grazed);
            bullet.has_grazed = true;
            if first_touch(gap, closing, PLAYER_RADIUS + BULLET_RADIUS).is_some() {
                self.score.player_hit += 1;
                return false;
            }
        }

        bullet.ticks -= ticks;
        if bullet.ticks == 0 {
            bullet.ticks = u32::MAX;
            match bullet.kind {
                Kind::Petal => {
                    (bullet.kind, bullet.speed) = (Kind::Dart, 80.0);
                    bullet.angle = (player.at - bullet.at).to_angle();
                }
                Kind::Missile => bullet.kind = Kind::Spent,
                Kind::Shell => {
                    let spark = |to| Bullet::new(Kind::Spark, bullet.at, to, 130.0, 360, SPARK);
                    self.sparks.extend(ring(80, bullet.angle).map(spark));
                    return false;
                }
                _ => return false,
            }
        }
        is_in_field(bullet.at)
    }

    pub fn frame(&mut self, stage: &Stage) {
        let (dt, mut index) = (stage.dt() as f32, 0);
        while index < self.bullets.len() {
            if self.fly(index, stage, dt) {
                index += 1;
            } else {
                self.bullets.swap_remove(index);
            }
        }
        self.bullets.append(&mut self.sparks);

        // An enemy is in every cell in which the middle of a shot's way could be, if that touches it.
        let reach = ENEMY_RADIUS + SHOT_RADIUS + 750.0 * dt;
        self.grid.fill(stage.enemies.iter().map(|enemy| (enemy.at, enemy.moved, reach)));
        let mut index = 0;
        while let Some(shot) = self.shots.get_mut(index) {
            let way = shot.velocity * dt;
            let touches = self.grid.near(shot.at + way / 2.0).filter_map(|enemy| {
                let Ship { at, moved, .. } = stage.enemies[enemy];
                first_touch(shot.at - (at - moved), way - moved, ENEMY_RADIUS + SHOT_RADIUS)
            });
            let has_hit = touches.reduce(f32::min).is_some();
            self.score.enemies_hit += usize::from(has_hit);
            shot.at += way;
            if has_hit || !is_in_field(shot.at) {
                self.shots.swap_remove(index);
            } else {
                index += 1;
            }
        }

        self.ticks += stage.ticks;
        self.fire(stage);
        self.item_ticks += stage.ticks;
        if self.item_ticks >= TICKS {
            self.score.items += self.items.drain(..).count();
        }
        if stage.is_bomb() {
            self.items.extend(self.bullets.drain(..).map(|bullet| bullet.at));
            self.item_ticks = 0;
        }

        let instance = |at: Vec2, angle, look| Instance { at: at.into(), angle, look };
        let (eased, goal) = ((self.item_ticks as f32 / TICKS as f32).powi(2), stage.player.at);
        let item = |&from: &Vec2| instance(from.lerp(goal, eased), (goal - from).to_angle(), ITEM);
        self.instances.clear();
        self.instances.extend(self.bullets.iter().map(|it| instance(it.at, it.angle, it.look)));
        self.instances.extend(self.shots.iter().map(|it| instance(it.at, it.angle, SHOT)));
        self.instances.extend(self.items.iter().map(item));
    }
}
