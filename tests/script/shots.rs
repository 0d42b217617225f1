//! Shots: their legs and plans, and the calls that only their pools have.

use tweenswarm::{Handle, Pool, Shot, Shots, Vec2, Vec3};

use super::dice::Dice;
use super::hits::{Hits, hitbox};
use super::log::Log;
use super::motions::{Done, Subject, read_angles, read_directions, search};
use super::patterns::{self, Arranged, Props};

/// What differs between shots in 2D and in 3D.
pub trait Flown: Arranged {
    fn turned(leg: Shot<Self>, d: &mut Dice) -> Shot<Self>;
    fn read(_: &Shots<Self>, _: Handle, _: &mut Log) {}
}

impl Flown for Vec2 {
    fn turned(leg: Shot<Self>, d: &mut Dice) -> Shot<Self> {
        leg.angle(d.number(-7.0, 7.0))
    }

    fn read(pool: &Shots<Self>, handle: Handle, log: &mut Log) {
        read_angles(pool, handle, log);
    }
}

impl Flown for Vec3 {
    fn turned(leg: Shot<Self>, d: &mut Dice) -> Shot<Self> {
        leg.axis(d.value::<Self>())
    }
}

fn leg<V: Flown>(props: &Props, d: &mut Dice) -> Shot<V> {
    let (leg, anchor) = (d.maybe(4, Shot::new(), V::turned), props.anchor(d));
    let leg = match (d.below(6), anchor) {
        (0, _) => leg.velocity(d.value::<V>()),
        (1, _) => leg.heading(d.value::<V>()),
        (2, _) => leg.aimed_at(d.value::<V>()),
        (3, Some(anchor)) => leg.aimed_at(anchor),
        _ => leg,
    };
    let leg = d.maybe(2, leg, |leg, d| leg.speed(d.number(-100.0, 300.0)));
    let leg = d.maybe(6, leg, |leg, d| leg.veer(d.number(-7.0, 7.0)));
    let leg = d.maybe(3, leg, |leg, _| leg.report_start()).tag(d.below(8) as u64);
    let leg = d.maybe(4, leg, |leg, d| leg.hitbox(hitbox(d)));
    let leg = match (d.below(8), anchor) {
        (0, _) => leg,
        (1, _) => {
            let leg = match anchor.filter(|_| d.one_in(2)) {
                Some(anchor) => leg.fly_to(anchor),
                None => leg.fly_to(d.value::<V>()),
            };
            d.maybe(2, leg, |leg, d| leg.arriving(d.value::<V>()))
        }
        (2 | 3, Some(anchor)) => driven(leg, d).homing(anchor, d.number(0.0, 8.0)),
        _ => bent(driven(leg, d), d),
    };
    // Some of these cannot go together.
    d.maybe(32, leg, bent)
}

fn driven<V: Flown>(leg: Shot<V>, d: &mut Dice) -> Shot<V> {
    let leg = d.maybe(2, leg, |leg, d| leg.accelerate(d.number(-300.0, 300.0)));
    let leg = d.maybe(4, leg, |leg, d| leg.drag(d.number(0.0, 4.0)));
    let leg = d.maybe(4, leg, |leg, d| leg.min_speed(d.number(-60.0, 60.0)));
    d.maybe(4, leg, |leg, d| leg.max_speed(d.number(40.0, 300.0)))
}

fn bent<V: Flown>(leg: Shot<V>, d: &mut Dice) -> Shot<V> {
    let leg = d.maybe(2, leg, |leg, d| leg.turn(d.number(-8.0, 8.0)));
    let leg = d.maybe(4, leg, |leg, d| leg.gravity(d.value::<V>()));
    let leg = d.maybe(6, leg, |leg, d| leg.drift(d.value::<V>()));
    let leg = d.maybe(4, leg, |leg, d| leg.wave(d.number(0.0, 8.0), d.number(-20.0, 20.0)));
    d.maybe(12, leg, |leg, d| leg.wave_phase(d.number(-7.0, 7.0)))
}

/// A leg, and what may follow it. Its splits are of shots that do not split.
fn plan<V: Flown>(props: &mut Props, may_split: bool, d: &mut Dice) -> Shot<V> {
    let timed = |props: &Props, endless_one_in, d: &mut Dice| {
        let leg = leg::<V>(props, d);
        if d.one_in(endless_one_in) { leg } else { leg.lasting(d.wide(0.0, 1.5)) }
    };
    let orders = d.pick(&[0, 0, 0, 1, 1, 3]);
    let mut shot = timed(props, if orders == 0 { 3 } else { 32 }, d);
    for _ in 0..orders {
        shot = if may_split && d.one_in(6) {
            props.may_fire = true;
            shot.split(patterns::pattern(plan(props, false, d), props, d)).into()
        } else {
            shot.then(timed(props, 12, d)).into()
        };
    }
    d.maybe(4, shot, |shot, d| shot.delay(d.wide(-1.0, 1.0)))
}

impl<V: Flown> Subject for Shot<V> {
    const HITS: Option<Hits<Self>> = Hits::ALL;

    fn make(props: &mut Props, d: &mut Dice, _: &mut Log) -> Self {
        let shot = plan(props, true, d);
        match (d.below(4), props.live_anchor(d)) {
            (0, _) => shot,
            (1, Some(anchor)) => shot.from(anchor),
            _ => shot.from(d.value::<V>()),
        }
    }

    fn steer(pool: &mut Pool<Self>, handles: &[Handle], d: &mut Dice, _: &mut Log) -> Done {
        let (handle, vector) = (handles[0], d.value::<V>());
        match d.below(6) {
            0 => pool.set_velocity(handle, vector),
            1 => {
                let velocities = [vector, V::zeroed(), d.value()];
                let count = if d.one_in(8) { 2 } else { 3 };
                pool.set_velocity_batch(handles, &velocities[..count]).map(|count| count > 0)
            }
            2 => pool.bounce(handle, vector, d.number(0.0, 1.5)),
            3 => pool.reflect(handle, vector),
            _ => {
                let [mut low, mut high] = [[V::zeroed()]; 2];
                bytemuck::cast_slice_mut(&mut low).fill_with(|| -d.number(0.0, 400.0));
                bytemuck::cast_slice_mut(&mut high).fill_with(|| d.number(0.0, 400.0));
                pool.set_bounds(low[0], high[0]).map(|()| true)
            }
        }
    }

    fn direct(pool: &mut Pool<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done {
        patterns::direct(pool, props, d, log)
    }

    fn read(pool: &Pool<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        log.note(pool.own_velocity(handle));
        read_directions(pool, handle, log);
        search(pool, d, log);
        V::read(pool, handle, log);
    }
}
