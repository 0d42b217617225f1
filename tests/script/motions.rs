//! For each kind of pool: what to spawn in it, and the calls that only it has.

use tweenswarm::glam::Mat4;
use tweenswarm::{
    Anchor, Blend, Ease, Effect, Error, Follower, Handle, Motion, Oriented, Path, Pool, Quat,
    Repeat, Smoothing, Spatial, Transform, Tween, Tweens, Value, Vec2, Vec3, Vec4, Vector, Wave,
};

use super::dice::Dice;
use super::hits::{Hits, hitbox, pick_followers};
use super::log::Log;
use super::patterns::{self, Arranged, Props};
use super::stock::{self, Place, log_directions};

/// `Ok(false)` is a stale handle.
pub type Done = Result<bool, Error>;

pub trait Subject: Motion + Clone {
    const HITS: Option<Hits<Self>>;

    fn make(props: &mut Props, d: &mut Dice, log: &mut Log) -> Self;
    fn steer(pool: &mut Pool<Self>, handles: &[Handle], d: &mut Dice, log: &mut Log) -> Done;
    /// A call on anchors or emitters.
    fn direct(pool: &mut Pool<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done;
    fn read(pool: &Pool<Self>, handle: Handle, d: &mut Dice, log: &mut Log);
}

/// What differs between the values of tweens.
pub trait Tweened: Value {
    const HITS: Option<Hits<Tween<Self>>> = None;

    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self>;
    fn read(_: &Tweens<Self>, _: Handle, _: &mut Dice, _: &mut Log) {}

    fn end_on(tween: Tween<Self>, _: Anchor) -> Tween<Self> {
        tween
    }

    fn direct(_: &mut Tweens<Self>, _: &mut Props, _: &mut Dice, _: &mut Log) -> Done {
        Ok(false)
    }
}

impl<V: Tweened> Subject for Tween<V> {
    const HITS: Option<Hits<Self>> = V::HITS;

    fn make(props: &mut Props, d: &mut Dice, log: &mut Log) -> Self {
        use Repeat::{Accumulate, PingPong, PingPongSwapped, Restart};
        let repeat = d.pick(&[Restart, PingPong, PingPongSwapped, Accumulate]);
        let tween = V::shape(d, log).tag(d.below(8) as u64);
        let tween = match props.anchor(d) {
            Some(anchor) if d.one_in(3) => V::end_on(tween, anchor),
            _ => tween,
        };
        let tween = match d.below(4) {
            0 | 1 => tween,
            2 => tween.laps(d.count(5), repeat),
            _ => tween.endless(repeat),
        };
        let tween = d.maybe(2, tween, |tween, d| tween.duration(d.wide(0.0, 2.0)));
        let tween = d.maybe(3, tween, |tween, d| tween.delay(d.number(-1.0, 1.0)));
        let tween = d.maybe(4, tween, |tween, d| tween.gap(d.wide(0.0, 0.5)));
        // A transform refuses any.
        let odds = if size_of::<V>() == size_of::<Transform>() { 64 } else { 4 };
        let tween = d.maybe(odds, tween, |tween, d| {
            let strength = d.value::<V>();
            let effect = d.pick(&[Effect::shake(strength), Effect::punch(strength)]);
            let effect = d.maybe(2, effect, |effect, d| effect.seed(d.byte().into()));
            tween.effect(d.maybe(2, effect, |effect, d| effect.swings(d.count(30))))
        });
        let tween = d.maybe(6, tween, |tween, _| tween.hold());
        let tween = d.maybe(3, tween, |tween, _| tween.report_start());
        let tween = d.maybe(3, tween, |tween, _| tween.report_laps());
        d.maybe(4, tween, |tween, d| {
            let forms = [
                Smoothing::interp_speed(d.number(-1.0, 30.0)),
                Smoothing::half_life(d.wide(0.0, 0.5)),
            ];
            let form = d.pick(&forms);
            let smoothing = d.maybe(2, form, |form, d| form.settle(d.number(0.0, 2.0)));
            d.maybe(2, tween.smooth(smoothing), |tween, d| tween.shown_from(d.value::<V>()))
        })
    }

    fn steer(pool: &mut Pool<Self>, handles: &[Handle], d: &mut Dice, _: &mut Log) -> Done {
        match d.below(3) {
            0 => pool.set_end(handles[0], d.value::<V>()),
            1 => pool.set_end_batch(handles, d.value::<V>()).map(|count| count > 0),
            _ => pool.retarget(handles[0], d.value::<V>(), d.wide(0.0, 2.0)),
        }
    }

    fn direct(pool: &mut Pool<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done {
        V::direct(pool, props, d, log)
    }

    fn read(pool: &Pool<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        V::read(pool, handle, d, log);
    }
}

fn bezier<V: Vector>(d: &mut Dice, log: &mut Log) -> Tween<V> {
    let tween = match d.below(3) {
        0 => Tween::line(d.value::<V>(), d.value::<V>()),
        1 => Tween::quadratic(d.value::<V>(), d.value::<V>(), d.value::<V>()),
        _ => Tween::cubic(d.value::<V>(), d.value::<V>(), d.value::<V>(), d.value::<V>()),
    };
    let ease = stock::ease(d, log);
    let odds = if ease.duration().is_some() { 2 } else { 64 };
    let tween = d.maybe(odds, tween.ease(ease), |tween, d| tween.spring_velocity(d.value::<V>()));
    let tween =
        d.maybe(8, tween, |tween, d| tween.effect(Effect::jump(d.value::<V>()).swings(d.count(5))));
    d.maybe(4, tween, |tween, _| tween.constant_speed())
}

fn waving<V: Spatial>(d: &mut Dice, log: &mut Log) -> Tween<V> {
    let tween = bezier(d, log);
    let tween = d.maybe(3, tween, |tween, d| tween.hitbox(hitbox(d)));
    d.maybe(3, tween, |tween, d| {
        let wave = Wave::new(d.number(0.0, 8.0), d.number(-20.0, 20.0));
        let wave = d.maybe(2, wave, |wave, d| wave.phase(d.number(-7.0, 7.0)));
        let wave = d.maybe(2, wave, |wave, d| wave.end_amplitude(d.number(-20.0, 20.0)));
        tween.wave(d.maybe(2, wave, |wave, d| wave.axis(d.value::<Vec3>())))
    })
}

fn rigid<V: Oriented>(d: &mut Dice, log: &mut Log) -> Tween<V> {
    let blend = d.pick(&[Blend::Slerp, Blend::Nlerp, Blend::DualQuat]);
    Tween::line(d.value::<V>(), d.value::<V>()).blend(blend).ease(stock::ease(d, log))
}

pub fn read_directions<M: Motion<Value: Vector>>(pool: &Pool<M>, handle: Handle, log: &mut Log) {
    log.note(pool.direction(handle));
    log.note(pool.velocity(handle));
    pool.for_each_batch(|batch| {
        log_directions(batch.directions(), log);
        log.floats(batch.velocities());
    });
}

fn read_vectors<V: Vector>(pool: &Tweens<V>, handle: Handle, log: &mut Log) {
    log.note(pool.spring_velocity(handle));
    read_directions(pool, handle, log);
}

pub fn search<V: Spatial>(pool: &Pool<impl Motion<Value = V>>, d: &mut Dice, log: &mut Log) {
    let mut found = Vec::new();
    log.outcome(if d.one_in(2) {
        pool.find_within(d.value::<V>(), d.number(0.0, 150.0), &mut found)
    } else {
        pool.find_outside(V::zeroed(), d.value::<V>(), &mut found)
    });
    log.note(found);
}

pub fn read_angles(pool: &Pool<impl Motion<Value = Vec2>>, handle: Handle, log: &mut Log) {
    let mut angles = vec![0.0; pool.len()];
    pool.sample().angles(&mut angles).write().unwrap();
    let mut lent: Vec<f32> = Vec::new();
    pool.for_each_batch(|batch| lent.extend(batch.angles()));
    assert_eq!(lent, angles);
    log.floats(&angles);
    log.note(pool.angle(handle));
}

impl Tweened for f32 {
    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        match d.below(6) {
            0 => Tween::radians(d.value(), d.value()).ease(stock::ease(d, log)),
            1 => Tween::degrees(d.value(), d.number(-900.0, 900.0)),
            2 | 3 => match stock::curve(d, log, 100.0) {
                Ok(curve) => {
                    d.maybe(32, Tween::track(&curve), |track, _| track.ease(Ease::SMOOTHERSTEP))
                }
                Err(_) => bezier(d, log),
            },
            _ => bezier(d, log),
        }
    }

    fn read(pool: &Tweens<Self>, handle: Handle, _: &mut Dice, log: &mut Log) {
        read_vectors(pool, handle, log);
    }
}

impl Tweened for Vec2 {
    const HITS: Option<Hits<Tween<Self>>> = Hits::ALL;

    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        waving(d, log)
    }

    fn end_on(tween: Tween<Self>, anchor: Anchor) -> Tween<Self> {
        tween.end_on(anchor)
    }

    fn direct(pool: &mut Tweens<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done {
        patterns::direct(pool, props, d, log)
    }

    fn read(pool: &Tweens<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        read_vectors(pool, handle, log);
        read_angles(pool, handle, log);
        search(pool, d, log);
    }
}

impl Tweened for Vec3 {
    const HITS: Option<Hits<Tween<Self>>> = Hits::ALL;

    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        waving(d, log)
    }

    fn end_on(tween: Tween<Self>, anchor: Anchor) -> Tween<Self> {
        tween.end_on(anchor)
    }

    fn direct(pool: &mut Tweens<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done {
        patterns::direct(pool, props, d, log)
    }

    fn read(pool: &Tweens<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        read_vectors(pool, handle, log);
        search(pool, d, log);
    }
}

impl Tweened for Vec4 {
    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        bezier(d, log)
    }

    fn read(pool: &Tweens<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        read_vectors(pool, handle, log);
        stock::colors(d, log);
    }
}

impl Tweened for Quat {
    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        rigid(d, log)
    }

    fn read(pool: &Tweens<Self>, _: Handle, _: &mut Dice, _: &mut Log) {
        pool.for_each_batch(|batch| assert!(batch.values().iter().all(|q| q.is_normalized())));
    }
}

impl Tweened for Transform {
    fn shape(d: &mut Dice, log: &mut Log) -> Tween<Self> {
        rigid(d, log)
    }

    fn read(pool: &Tweens<Self>, handle: Handle, _: &mut Dice, log: &mut Log) {
        let mut matrices = vec![Mat4::ZERO; pool.len()];
        pool.sample().matrices(&mut matrices).write().unwrap();
        let mut lent: Vec<Mat4> = Vec::new();
        pool.for_each_batch(|batch| lent.extend(batch.matrices()));
        assert_eq!(lent, matrices);
        matrices.extend(pool.value(handle).map(|transform| transform.to_matrix()));
        log.floats(&matrices);
    }
}

/// What differs between followers in 2D and in 3D.
pub trait Followed: Place + Arranged {
    fn turned(follow: Follower<Self>, d: &mut Dice) -> Follower<Self>;
    fn read(pool: &Pool<Follower<Self>>, handle: Handle, log: &mut Log);
}

impl Followed for Vec2 {
    fn turned(follow: Follower<Self>, d: &mut Dice) -> Follower<Self> {
        follow.rotate(d.number(-7.0, 7.0))
    }

    fn read(pool: &Pool<Follower<Self>>, handle: Handle, log: &mut Log) {
        read_angles(pool, handle, log);
    }
}

impl Followed for Vec3 {
    fn turned(follow: Follower<Self>, d: &mut Dice) -> Follower<Self> {
        follow.rotate(d.value())
    }

    fn read(pool: &Pool<Follower<Self>>, handle: Handle, log: &mut Log) {
        let mut rotations = vec![Quat::IDENTITY; pool.len()];
        pool.sample().rotations(&mut rotations).write().unwrap();
        let mut lent: Vec<Quat> = Vec::new();
        pool.for_each_batch(|batch| lent.extend(batch.rotations()));
        assert_eq!(lent, rotations);
        rotations.extend(pool.rotation(handle));
        log.floats(&rotations);
    }
}

fn some_path<V: Place>(d: &mut Dice, log: &mut Log) -> Path<V> {
    stock::path(d, log).unwrap_or_else(|| Path::polyline(&[V::zeroed(); 2]).build().unwrap())
}

impl<V: Followed> Subject for Follower<V> {
    const HITS: Option<Hits<Self>> = Hits::ALL;

    fn make(_: &mut Props, d: &mut Dice, log: &mut Log) -> Self {
        let repeat = d.pick(&[Repeat::Restart, Repeat::PingPong]);
        let repeat = d.maybe(32, repeat, |_, _| Repeat::Accumulate);
        let follow = Follower::new(&some_path(d, log)).tag(d.below(8) as u64);
        let follow = match d.below(5) {
            0 | 1 => follow,
            2 => follow.laps(d.count(5), repeat),
            _ => follow.endless(repeat),
        };
        let follow = d.maybe(3, follow, |follow, _| follow.hold());
        let follow = d.maybe(2, follow, |follow, d| follow.ease(stock::ease(d, log)));
        let follow = match d.below(3) {
            0 => follow,
            1 => follow.speed(d.number(0.0, 400.0)),
            _ => follow.duration(d.wide(0.0, 2.0)),
        };
        let follow = d.maybe(3, follow, |follow, d| follow.delay(d.wide(-1.0, 1.0)));
        let follow = d.maybe(4, follow, |follow, _| follow.backwards());
        let follow = d.maybe(6, follow, |follow, d| follow.rate(d.number(0.0, 2.0)));
        let follow = d.maybe(3, follow, |follow, d| follow.start_at(d.number(-50.0, 300.0)));
        let follow = d.maybe(3, follow, |follow, d| follow.offset(d.number(-9.0, 9.0)));
        let follow = d.maybe(4, follow, |follow, d| follow.translate(d.value::<V>()));
        let follow = d.maybe(4, follow, |follow, d| follow.scale(d.number(0.0, 3.0)));
        let follow = d.maybe(4, follow, V::turned);
        let follow = d.maybe(3, follow, |follow, d| follow.hitbox(hitbox(d)));
        let follow = d.maybe(2, follow, |follow, _| follow.report_marks());
        d.maybe(2, follow, |follow, _| follow.report_start().report_laps())
    }

    fn steer(pool: &mut Pool<Self>, handles: &[Handle], d: &mut Dice, log: &mut Log) -> Done {
        let (handle, distance) = (handles[0], d.number(-100.0, 300.0));
        match d.below(10) {
            4 => pool.set_speed(handle, distance),
            5 => pool.set_base_speed(handle, distance),
            6 => pool.slow(handle, d.number(0.0, 1.5), d.wide(0.0, 1.0)),
            7 => pool.renew_slow(handle, d.below(2) as u32, d.number(0.0, 1.5), d.wide(0.0, 1.0)),
            8 => Ok(pool.clear_slows(handle)),
            9 => pool.knock_towards_start(handle, distance),
            0 => pool.set_distance(handle, distance),
            1 => pool.knock_back(handle, distance),
            2 => pool.set_offset(handle, distance),
            _ => pool.set_path(handle, &some_path(d, log), distance),
        }
    }

    fn direct(pool: &mut Pool<Self>, props: &mut Props, d: &mut Dice, log: &mut Log) -> Done {
        patterns::direct(pool, props, d, log)
    }

    fn read(pool: &Pool<Self>, handle: Handle, d: &mut Dice, log: &mut Log) {
        pool.for_each_batch(|batch| {
            log.floats(batch.distances());
            log.floats(batch.remaining());
        });
        log.note((pool.speed(handle), pool.base_speed(handle)));
        log.note((pool.distance(handle), pool.remaining(handle), pool.nearest_end()));
        let near = log.outcome(pool.nearest_end_within(d.value::<V>(), d.number(0.0, 150.0)));
        log.note(near);
        pick_followers(pool, d, log);
        read_directions(pool, handle, log);
        search(pool, d, log);
        V::read(pool, handle, log);
    }
}
