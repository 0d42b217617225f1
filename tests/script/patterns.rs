//! Anchors and emitters, which every pool of places has.

use tweenswarm::limits::MIN_BURST_INTERVAL;
use tweenswarm::{Anchor, Emitter, Motion, Pattern, Pool, Spatial, Vec2, Vec3};

use super::dice::Dice;
use super::hits::Solid;
use super::log::Log;
use super::motions::{Done, Subject};

/// The host's own account of a pool's anchors and emitters.
#[derive(Clone, Default)]
pub struct Props {
    anchors: Vec<Anchor>,
    removed: Vec<Anchor>,
    emitters: Vec<Emitter>,
    /// Whether the pool may make entities that the host did not spawn.
    pub may_fire: bool,
}

impl Props {
    /// One that may have been removed.
    pub fn anchor(&self, d: &mut Dice) -> Option<Anchor> {
        recent(&self.anchors, d)
    }

    pub fn live_anchor(&self, d: &mut Dice) -> Option<Anchor> {
        self.anchor(d).filter(|anchor| !self.removed.contains(anchor))
    }
}

fn recent<T: Copy>(all: &[T], d: &mut Dice) -> Option<T> {
    all.iter().rev().nth(d.below(3) % all.len().max(1)).copied()
}

/// What differs between patterns in 2D and in 3D.
pub trait Arranged: Solid {
    fn figure<M: Motion<Value = Self>>(count: u32, d: &mut Dice) -> Pattern<M>;
}

fn flat<M: Motion<Value: Spatial>>(count: u32, d: &mut Dice) -> Pattern<M> {
    if d.one_in(2) { Pattern::fan(count, d.number(-6.0, 6.0)) } else { Pattern::ring(count) }
}

impl Arranged for Vec2 {
    fn figure<M: Motion<Value = Self>>(count: u32, d: &mut Dice) -> Pattern<M> {
        let pattern = flat(count, d);
        d.maybe(3, pattern, |pattern, d| pattern.angle(d.number(-7.0, 7.0)))
    }
}

impl Arranged for Vec3 {
    fn figure<M: Motion<Value = Self>>(count: u32, d: &mut Dice) -> Pattern<M> {
        let pattern = match d.below(4) {
            0 => Pattern::cone(count, d.number(-6.0, 6.0)),
            1 => Pattern::sphere(count),
            _ => flat(count, d),
        };
        d.maybe(3, pattern, |pattern, d| pattern.axis(d.value::<Self>()))
    }
}

/// It has no muzzle. However wild the numbers are, it fires at most 18 entities, or so many that it must hold
/// its fire.
pub fn pattern<V: Arranged, M: Motion<Value = V>>(
    motion: M,
    props: &Props,
    d: &mut Dice,
) -> Pattern<M> {
    if d.one_in(32) {
        return V::figure(1 << 16, d).of(motion).every(MIN_BURST_INTERVAL);
    }
    let count = d.pick(&[1, 2, 3, 1, 2, 3, 0, u32::MAX]);
    let all = V::figure(count, d).of(motion);
    let all = match (d.below(5), props.anchor(d)) {
        (0, _) => all.heading(d.value::<V>()),
        (1, _) => all.aimed_at(d.value::<V>()),
        (2, Some(anchor)) => all.aimed_at(anchor),
        _ => all,
    };
    let all =
        d.maybe(4, all, |all, d| all.stack(d.pick(&[2, 2, 1, 0, u32::MAX]), d.number(0.1, 3.0)));
    let all = d.maybe(4, all, |all, d| all.radius(d.number(-20.0, 20.0)));
    let all = d.maybe(4, all, |all, d| all.spin(d.number(-7.0, 7.0)));
    let all = d.maybe(4, all, |all, d| all.scatter(d.number(0.0, 6.0)));
    let all = d.maybe(4, all, |all, d| all.scatter_speed(d.number(0.0, 1.0)));
    let all = d.maybe(4, all, |all, d| all.seed(d.byte().into()));
    let all = d.maybe(4, all, |all, d| all.delay(d.wide(0.0, 1.0)));
    d.maybe(2, all, |all, d| all.every(d.wide(0.01, 0.6)).bursts(d.pick(&[2, 3, 3, 0])))
}

/// One call on the pool's anchors or emitters.
pub fn direct<V: Arranged, M: Subject<Value = V>>(
    pool: &mut Pool<M>,
    props: &mut Props,
    d: &mut Dice,
    log: &mut Log,
) -> Done {
    let (anchor, emitter, point) = (props.anchor(d), recent(&props.emitters, d), d.value::<V>());
    log.note((anchor.map(|one| pool.anchor(one)), emitter.map(|one| pool.has_emitter(one))));
    match (d.below(16), anchor, emitter) {
        (0, ..) | (1..7, None, _) => {
            pool.add_anchor(point).map(|anchor| props.anchors.push(anchor)).map(|()| true)
        }
        (1..5, Some(anchor), _) => pool.move_anchor(anchor, point),
        (5, Some(anchor), _) => pool.teleport_anchor(anchor, point),
        (6, Some(anchor), _) => {
            let was_there = pool.remove_anchor(anchor);
            assert_ne!(was_there, props.removed.contains(&anchor));
            props.removed.push(anchor);
            Ok(was_there)
        }
        (7, _, Some(emitter)) => Ok(pool.pause_emitter(emitter)),
        (8, _, Some(emitter)) => Ok(pool.resume_emitter(emitter)),
        (9, _, Some(emitter)) => Ok(pool.stop_emitter(emitter)),
        (10, Some(anchor), Some(emitter)) => pool.move_emitter(emitter, anchor),
        (11, _, Some(emitter)) => pool.move_emitter(emitter, point),
        _ => {
            let pattern = pattern(M::make(props, d, log), props, d);
            let pattern = match (d.below(3), anchor) {
                (0, Some(anchor)) => pattern.from(anchor),
                (1, _) => pattern,
                _ => pattern.from(point),
            };
            props.emitters.push(pool.emit(pattern)?);
            props.may_fire = true;
            Ok(true)
        }
    }
}
