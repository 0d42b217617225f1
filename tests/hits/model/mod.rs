//! Random entities against random targets, through the reference and every backend.

mod motions;

use motions::{follower, shot, tween};
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::reference::{self, Placing, Scene};
use tweenswarm::{
    Anchor, Curve, Ease, EaseMode, Effect, Event, EventKind, Follower, Handle, Jump, Keyframe,
    Motion, Path, Pattern, Repeat, Shot, Smoothing, Tween, Vec2, Vec3, Wave,
};

use crate::judge::{Bullet, Mark, Solid, Trial, Way, narrow};
use crate::random::{Stage, TICK, between, each_seed, maybe, point, seconds, wide, within};
use crate::step;

/// How far a pool's entity may be from the reference's, by the rounding of `f32`s and of ticks.
const DRIFT: f64 = 0.01;

#[derive(Clone)]
enum Model {
    Shot(Box<reference::Shot>),
    Tween(Box<reference::Tween>, Option<Anchor>),
    Smoothed(Box<reference::Smoothed>),
    /// With its speed at a rate of 1.
    Follower(Box<reference::Follower>, f32),
    /// One that a pattern has fired within the step that is being taken, or before it.
    Placed(Box<Model>, Placing),
    Gone,
}

/// What a model needs to know of a step.
struct Frame<'a> {
    dt: f64,
    scene: &'a Rc<Scene>,
    /// Where an anchor is as it begins and ends.
    anchor: &'a dyn Fn(Anchor) -> [DVec3; 2],
}

/// When a fired entity started, as seconds left over, and its place and heading then if those are known.
type Start = (f64, Option<[DVec3; 2]>);

fn vector(value: &[f64]) -> DVec3 {
    DVec3::new(value[0], value[1], value.get(2).copied().unwrap_or(0.0))
}

fn overran(events: &[reference::Event]) -> Option<f64> {
    events.iter().find(|event| event.kind == EventKind::Finished).map(|event| event.left_over)
}

impl Model {
    fn step(&mut self, frame: &Frame, young: &mut Vec<reference::Shot>) -> (Way, Option<Start>) {
        let dt = frame.dt;
        let way = match self {
            Self::Shot(shot) => {
                let had_ended = shot.has_ended();
                let events = shot.step(frame.scene, young);
                let start = events.iter().find(|event| event.kind == EventKind::Started);
                let start = start.map(|start| {
                    (start.left_over, Some([start.state.position, start.state.direction]))
                });
                let end = events.iter().find(|event| event.kind != EventKind::Started);
                let unflown = end.map_or(if had_ended { 9.0 } else { 0.0 }, |end| end.left_over);
                let (shot, scene) = (shot.clone(), Rc::clone(frame.scene));
                let at = move |share: f64| {
                    let back = Some((1.0 - share) * dt).filter(|&back| back >= unflown)?;
                    let state = shot.predict(-back, &scene).unwrap();
                    (state.age >= 0.0).then_some(state.position)
                };
                return (Way::new(at), start);
            }
            Self::Tween(tween, anchor) => {
                let (before, glide) = (tween.clone(), anchor.map(frame.anchor));
                tween.playhead.step(dt).unwrap();
                if tween.playhead.is_finished() {
                    *self = Self::Gone;
                }
                Way::new(move |share| {
                    let mut tween = before.clone();
                    let over = overran(&tween.playhead.step(share * dt).unwrap());
                    if let Some([from, to]) = glide {
                        let at = from.lerp(to, share).as_vec3();
                        match tween.value().len() {
                            2 => tween.end_on(at.truncate()),
                            _ => tween.end_on(at),
                        }
                    }
                    let has_started = tween.playhead.phase().fraction >= 0.0;
                    (has_started && over.unwrap_or(0.0) == 0.0).then(|| vector(&tween.value()))
                })
            }
            // It goes evenly from one shown value to the next, in the time that it is under way.
            Self::Smoothed(smoothed) => {
                let (mut playhead, from) =
                    (smoothed.tween.playhead.clone(), vector(smoothed.value()));
                let was_waiting = playhead.phase().fraction < 0.0;
                let events = playhead.step(dt).unwrap();
                let start = events.iter().find(|event| event.kind == EventKind::Started);
                let first = match start {
                    _ if !was_waiting => 0.0,
                    Some(start) => 1.0 - start.left_over / dt,
                    None => 9.0,
                };
                let last = 1.0 - overran(&events).unwrap_or(0.0) / dt;
                let has_ended = smoothed.step(dt).unwrap().is_some();
                let to = vector(smoothed.value());
                if has_ended {
                    *self = Self::Gone;
                }
                Way::new(move |share| {
                    let along = if first < last { (share - first) / (last - first) } else { 1.0 };
                    (first..=last).contains(&share).then(|| from.lerp(to, along))
                })
            }
            Self::Follower(follower, _) => {
                let before = follower.clone();
                if overran(&follower.step(dt).unwrap()).is_some() {
                    *self = Self::Gone;
                }
                Way::new(move |share| {
                    let mut follower = before.clone();
                    // It does not count in ticks, so its own rounding would decide whether it is at an end of a lap.
                    let over = overran(&follower.step(share * dt + 5e-14).unwrap());
                    let laps = (follower.laps() * 1e12).round() / 1e12;
                    (follower.has_started() && over.unwrap_or(0.0) < 1e-12)
                        .then(|| follower.pose_at(laps).position)
                })
            }
            Self::Placed(inner, placing) => {
                let Placing { position, rotation, left_over, .. } = *placing;
                let flown = left_over.min(dt);
                placing.left_over = f64::INFINITY;
                let (way, _) = inner.step(&Frame { dt: flown, ..*frame }, young);
                let at = move |share: f64| {
                    let back = Some((1.0 - share) * dt).filter(|&back| back <= flown + 1e-12)?;
                    Some(position + rotation * way.at(1.0 - back.min(flown) / flown.max(TICK))?)
                };
                return (Way::new(at), Some((left_over, None)));
            }
            Self::Gone => Way::new(|_| None),
        };
        (way, None)
    }
}

struct Entity {
    /// Unknown until one that was fired reports its start.
    handle: Option<Handle>,
    model: Model,
    bullet: Bullet,
    /// Its own number, and that of the shot that split into it.
    family: [usize; 2],
    /// The tag of the gun that fired it.
    gun: Option<u64>,
    description: Rc<str>,
}

type Fire = Box<dyn Fn(&Placing, &Scene) -> Model>;

struct Gun {
    emitter: reference::Emitter,
    fire: Fire,
    bullet: Bullet,
    description: Rc<str>,
}

struct World<M: Motion> {
    stage: Stage<M>,
    entities: Vec<Entity>,
    guns: Vec<Gun>,
    spawned: usize,
    /// For those with no hitbox of their own.
    common: Bullet,
    slack: f64,
    /// Hits that ended nothing, those that did, and grazes.
    counts: [usize; 3],
}

impl<V: Solid, M: Motion<Value = V> + Clone + std::fmt::Debug> World<M> {
    fn new(rng: &mut Rng) -> Self {
        let (mut stage, common) = (Stage::new(rng), Bullet::random(rng));
        let tolerance = [0.005, 0.01, 0.01, 0.2][rng.usize(..4)];
        stage.all(|pool| pool.set_default_hitbox(common.hitbox())).unwrap();
        stage.all(|pool| pool.set_hit_tolerance(tolerance)).unwrap();
        let keeps = rng.bool();
        stage.all(|pool| pool.keep_finished(keeps));
        let (entities, guns, slack) = (Vec::new(), Vec::new(), f64::from(tolerance) + DRIFT);
        Self { stage, entities, guns, spawned: 0, common, slack, counts: [0; 3] }
    }

    fn add(&mut self, handle: Option<Handle>, model: Model, bullet: Bullet, description: Rc<str>) {
        self.spawned += 1;
        self.entities.push(Entity {
            handle,
            model,
            bullet,
            family: [self.spawned, 0],
            gun: None,
            description,
        });
    }

    /// Half of the time, gives `motion` a hitbox of its own.
    fn arm(&self, motion: M, give: fn(M, tweenswarm::Hitbox) -> M, rng: &mut Rng) -> (M, Bullet) {
        let own = Bullet::random(rng);
        if rng.bool() { (give(motion, own.hitbox()), own) } else { (motion, self.common.fresh()) }
    }

    fn spawn(&mut self, (motion, bullet): (M, Bullet), model: Model) {
        let handle = self.stage.all(|pool| pool.spawn(motion.clone()).unwrap());
        self.add(Some(handle), model, bullet, format!("{motion:?}").into());
    }

    /// Two guns can fire at once, so a tag tells whose a start is.
    fn next_gun(&self) -> u64 {
        self.guns.len() as u64 + 1
    }

    /// The motion must report its start, and have the [next gun's](Self::next_gun) tag.
    fn emit(
        &mut self,
        (motion, bullet): (M, Bullet),
        count: u32,
        fire: impl Fn(&Placing, &Scene) -> Model + 'static,
        rng: &mut Rng,
    ) where
        M: tweenswarm::IntoMotion<Motion = M>,
    {
        let description = format!("fired {motion:?}").into();
        // Shots with no speed of their own set off in one direction, so only their places tell their starts apart.
        let pattern = Pattern::ring(count).of(motion).radius(1.0).from(self.stage.cast.base);
        let delay = seconds(rng, 0.01, 0.3) + 16.0 * TICK * self.guns.len() as f64;
        let pattern = pattern.spin(within(rng, 3.0)).delay(delay);
        let pattern = pattern.every(seconds(rng, 0.02, 0.1)).bursts(3);
        let emitter = reference::Emitter::new(&pattern, &self.stage.scene).unwrap();
        self.stage.all(|pool| pool.emit(pattern.clone()).unwrap());
        self.guns.push(Gun { emitter, fire: Box::new(fire), bullet, description });
    }

    fn steer(&mut self, rng: &mut Rng) {
        let (stage, index) = (&mut self.stage, rng.usize(..self.entities.len().max(1)));
        let Some(Entity { handle: Some(handle), model, description, .. }) =
            self.entities.get_mut(index)
        else {
            return;
        };
        let (handle, is_paused) = (*handle, rng.u8(..3) == 0);
        let rate = [0.0, 0.25, 0.5, 2.0, -1.0, -2.0][rng.usize(..6)];
        *description = format!("{description}, rate {rate}, paused {is_paused}").into();
        let rate = match model {
            Model::Shot(shot) => {
                shot.paused = is_paused;
                shot.set_rate(f32::abs(rate)).map(|()| rate.abs())
            }
            Model::Tween(tween, _) => {
                tween.playhead.set_rate(rate).unwrap();
                tween.playhead.set_paused(is_paused);
                Ok(rate)
            }
            Model::Smoothed(smoothed) => {
                smoothed.tween.playhead.set_rate(rate).unwrap();
                smoothed.tween.playhead.set_paused(is_paused);
                Ok(rate)
            }
            Model::Follower(follower, speed) => {
                follower.set_speed(if is_paused { 0.0 } else { rate * *speed });
                Ok(rate)
            }
            _ => return,
        };
        stage.all(|pool| pool.set_rate(handle, rate.clone().unwrap())).unwrap();
        stage.all(|pool| if is_paused { pool.pause(handle) } else { pool.resume(handle) });
    }

    /// Removes the shots that have what they may home on straight behind them. Which way those turn depends on
    /// the last bit.
    fn drop_the_chaotic(&mut self) {
        let goal = wide(self.stage.pools[0].anchor(self.stage.cast.targets[0]).unwrap());
        self.entities.retain(|entity| {
            let (Model::Shot(shot), Some(handle)) = (&entity.model, entity.handle) else {
                return true;
            };
            let state = shot.state();
            let is_chaotic = (goal - state.position).normalize().dot(state.direction) < -0.995;
            !(is_chaotic && self.stage.all(|pool| pool.remove(handle)))
        });
    }

    fn step(&mut self, rng: &mut Rng) {
        self.drop_the_chaotic();
        let dt = [1.0 / 60.0, 1.0 / 60.0, 0.1, 0.4][rng.usize(..4)];
        let (base, other) = (self.stage.cast.base, self.stage.cast.targets[1]);
        let glides = [base, other].map(|anchor| {
            let from = self.stage.pools[0].anchor(anchor).unwrap();
            let to = from + point::<V>(rng, 20.0);
            self.stage.all(|pool| pool.move_anchor(anchor, to)).unwrap();
            self.stage.scene.move_anchor(anchor, to);
            [from, to].map(wide)
        });
        self.stage.scene.step(dt).unwrap();
        let scene = &Rc::new(self.stage.scene.clone());
        let mut guns = std::mem::take(&mut self.guns);
        for (tag, Gun { emitter, fire, bullet, description }) in (1..).zip(&mut guns) {
            for placing in emitter.step(scene) {
                self.add(None, fire(&placing, scene), bullet.fresh(), Rc::clone(description));
                self.entities.last_mut().unwrap().gun = Some(tag);
            }
        }
        self.guns = guns;
        let frame = Frame { dt, scene, anchor: &|anchor| glides[usize::from(anchor != base)] };
        let mut ways = Vec::new();
        while let Some(entity) = self.entities.get_mut(ways.len()) {
            let mut young = Vec::new();
            ways.push(entity.model.step(&frame, &mut young));
            let (bullet, parent) = (entity.bullet.fresh(), entity.family[0]);
            let description: Rc<str> = Rc::clone(&entity.description);
            for shot in young {
                self.add(None, Model::Shot(shot.into()), bullet.fresh(), Rc::clone(&description));
                self.entities.last_mut().unwrap().family[1] = parent;
            }
        }

        let marks: Vec<Mark<V>> = (0..rng.usize(1..24))
            .filter_map(|_| {
                let index = rng.usize(..ways.len().max(1));
                Mark::near(&ways.get(index)?.0, &self.entities[index].bullet, self.slack, rng)
            })
            .collect();
        let targets: Vec<_> = marks.iter().map(|mark| mark.target).collect();
        // A clone has learnt nothing from earlier steps. Floats print differently for any other bits.
        let mut clone = self.stage.pools[0].clone();
        // With so many more targets than entities, it also leaves out those that it takes to be far from them all.
        let decoys = targets.iter().map(|target| target.mask(0)).cycle().take(40 + 4 * clone.len());
        let outcome = step(&mut clone, dt, &Vec::from_iter(decoys.chain(targets.clone())));
        let printed =
            self.stage.all(|pool| (format!("{:?}", step(pool, dt, &targets)), pool.checksum()));
        assert_eq!(printed, (format!("{outcome:?}"), clone.checksum()));
        let (hits, events) = outcome;

        let (trial, mut ended) = (Trial { dt, slack: self.slack, marks: &marks }, HashSet::new());
        let mut known: HashSet<Handle> =
            self.entities.iter().filter_map(|one| one.handle).collect();
        for (entity, (way, start)) in self.entities.iter_mut().zip(&ways) {
            if ended.contains(&entity.family[1]) {
                ended.insert(entity.family[0]);
                continue;
            }
            if let (None, Some(start)) = (entity.handle, start) {
                let mut new = events.iter().filter(|event| {
                    !known.contains(&event.handle())
                        && entity.gun.is_none_or(|tag| tag == event.tag())
                });
                entity.handle = Some(new.find(|event| is_start(event, *start)).unwrap().handle());
                known.extend(entity.handle);
            }
            let is_own = |handle| Some(handle) == entity.handle;
            let own: Vec<_> = hits.iter().copied().filter(|hit| is_own(hit.handle())).collect();
            let told: Vec<_> = events.iter().copied().filter(|one| is_own(one.handle())).collect();
            let has_ended = trial.judge(way, &mut entity.bullet, &own, &told).unwrap_or_else(|why| {
                let Entity { handle, bullet, description, .. } = entity;
                let now = handle.map(|handle| (clone.value(handle), clone.hitbox(handle)));
                let (time, slack) = (clone.time(), self.slack);
                panic!("{why}\n{dt} s to {time} s, slack {slack}, {handle:?} at {now:?}\n{description}\n{bullet:?}\n{own:?}")
            });
            if has_ended {
                assert!(!clone.contains(entity.handle.unwrap()));
                ended.insert(entity.family[0]);
            }
        }
        for hit in &hits {
            assert!(known.contains(&hit.handle()), "nothing made {hit:?}");
            self.counts[if hit.is_graze() { 2 } else { hit.is_last().into() }] += 1;
        }
        self.entities.retain(|entity| {
            !ended.contains(&entity.family[0])
                && entity.handle.is_none_or(|one| clone.contains(one))
        });
    }
}

fn is_start<V: Solid>(event: &Event<V>, (left_over, pose): Start) -> bool {
    let is_at = |[at, heading]: [DVec3; 2]| {
        at.distance(wide(event.value())) < DRIFT && heading.distance(wide(event.direction())) < 1e-3
    };
    event.kind() == EventKind::Started
        && (event.left_over() - left_over).abs() < 4.0 * TICK
        && pose.is_none_or(is_at)
}

fn play<V: Solid, M: Motion<Value = V> + Clone + std::fmt::Debug>(
    cases: u32,
    spawn: fn(&mut World<M>, &mut Rng),
) {
    let totals = std::cell::Cell::new([0; 3]);
    each_seed(cases, |rng| {
        let mut world = World::new(rng);
        for frame in 0..14 {
            (0..if frame == 0 { 10 } else { 2 }).for_each(|_| spawn(&mut world, rng));
            world.step(rng);
            world.steer(rng);
        }
        totals.set(std::array::from_fn(|kind| totals.get()[kind] + world.counts[kind]));
    });
    assert!(totals.get().iter().all(|&count| count > 3 * cases as usize), "{totals:?}");
}

#[test]
fn shots_in_2d() {
    play::<Vec2, _>(16, shot);
}

#[test]
fn shots_in_3d() {
    play::<Vec3, _>(12, shot);
}

#[test]
fn tweens_in_2d() {
    play::<Vec2, _>(24, tween);
}

#[test]
fn tweens_in_3d() {
    play::<Vec3, _>(12, tween);
}

#[test]
fn followers_in_2d() {
    play::<Vec2, _>(12, follower);
}

#[test]
fn followers_in_3d() {
    play::<Vec3, _>(8, follower);
}
