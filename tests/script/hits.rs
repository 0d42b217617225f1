//! Hitboxes, targets and the index, which every pool of places has.

use tweenswarm::{
    Error, Event, EventKind, Follower, Found, Handle, Hitbox, Index, Motion, Pool, Spatial, Target,
    Vec2, Vec3,
};

use super::dice::Dice;
use super::log::Log;
use super::motions::Done;

/// What differs between targets in 2D and in 3D.
pub trait Solid: Spatial {
    fn solid(id: u64, center: Self, d: &mut Dice) -> Target<Self>;
}

impl Solid for Vec2 {
    fn solid(id: u64, center: Self, d: &mut Dice) -> Target<Self> {
        if d.one_in(3) {
            Target::rectangle(id, center, size::<Self>(d), d.number(-7.0, 7.0))
        } else {
            Target::circle(id, center, d.number(0.0, 30.0))
        }
    }
}

impl Solid for Vec3 {
    fn solid(id: u64, center: Self, d: &mut Dice) -> Target<Self> {
        if d.one_in(3) {
            Target::cuboid(id, center, size::<Self>(d), d.value())
        } else {
            Target::sphere(id, center, d.number(0.0, 30.0))
        }
    }
}

type Events<M> = Vec<Event<<M as Motion>::Value>>;
type Step<M> = fn(&mut Pool<M>, f64, &mut Events<M>, &mut Dice, &mut Log) -> Result<(), Error>;

/// The calls, for code that also plays pools that lack them.
pub struct Hits<M: Motion> {
    pub step: Step<M>,
    pub arm: fn(&mut Pool<M>, Handle, &mut Dice) -> Done,
    pub read: fn(&Pool<M>, Handle, &mut Dice, &mut Log),
}

impl<V: Solid, M: Motion<Value = V>> Hits<M> {
    pub const ALL: Option<Self> = Some(Self { step, arm, read });
}

fn size<V: Spatial>(d: &mut Dice) -> V {
    let mut size = [V::zeroed()];
    bytemuck::cast_slice_mut(&mut size).fill_with(|| d.number(0.0, 60.0));
    size[0]
}

pub fn hitbox(d: &mut Dice) -> Hitbox {
    let hitbox = Hitbox::new(d.number(0.0, 9.0));
    let hitbox = d.maybe(4, hitbox, |hitbox, d| hitbox.layers(d.pick(&[0, 1, 6, 0x7f80_0001])));
    match d.below(4) {
        0 => hitbox,
        1 => hitbox.only_report(),
        _ => hitbox.pierce(d.pick(&[1, 3, u32::MAX])),
    }
}

fn target<V: Solid>(center: V, d: &mut Dice) -> Target<V> {
    let id = d.pick(&[0, 1, 2, 3, 4, u64::MAX]);
    let target = match d.below(16) {
        0..4 => Target::capsule(id, center, d.value::<V>(), d.number(0.0, 9.0)),
        4 => Target::outside(id, size::<V>(d) * -4.0, size::<V>(d) * 4.0),
        _ => V::solid(id, center, d),
    };
    let target = d.maybe(2, target, |target, d| target.moved_by(d.value::<V>()));
    let target = d.maybe(4, target, |target, d| target.mask(d.below(8) as u32));
    d.maybe(4, target, |target, d| target.graze(d.number(28.0, 60.0)))
}

/// Mostly against a few targets, of which some are on an entity. At times it is against its own last step.
fn step<V: Solid, M: Motion<Value = V>>(
    pool: &mut Pool<M>,
    dt: f64,
    events: &mut Events<M>,
    d: &mut Dice,
    log: &mut Log,
) -> Result<(), Error> {
    let (mut targets, mut hits, mut places) = (Vec::new(), Vec::new(), Vec::<V>::new());
    if d.one_in(6) && pool.len() < 100 {
        pool.write_targets(&mut targets).unwrap();
        targets.truncate(40);
    }
    pool.write_values(&mut places).unwrap();
    for _ in 0..d.below(4) {
        let on_one = places.iter().rev().nth(d.below(8)).copied();
        targets.push(target(on_one.unwrap_or_else(|| d.value()), d));
    }
    let began = pool.time();
    pool.step_against(dt, &targets, events, &mut hits)?;
    for hit in &hits {
        assert!((0.0..=pool.time() - began + 1e-5).contains(&hit.time()), "{hit:?}");
        let square: f32 = bytemuck::cast_slice(&[hit.normal()]).iter().map(|x: &f32| x * x).sum();
        assert!((square - 1.0).abs() < 1e-5, "{hit:?}");
        log.floats(&[hit.point(), hit.normal()]);
        log.bytes(&[hit.handle().into(), hit.tag(), hit.target(), hit.time().to_bits()]);
        log.note((hit.is_graze(), hit.is_last()));
    }
    let ends = events.iter().filter(|event| event.kind() == EventKind::Hit).map(Event::handle);
    assert!(ends.eq(hits.iter().filter(|hit| hit.is_last()).map(|hit| hit.handle())));
    Ok(())
}

fn arm<V: Solid, M: Motion<Value = V>>(pool: &mut Pool<M>, handle: Handle, d: &mut Dice) -> Done {
    match d.below(4) {
        0 => pool.set_default_hitbox(hitbox(d)).map(|()| true),
        1 => pool.set_hit_tolerance(d.number(0.0, 1.0)).map(|()| true),
        _ if d.one_in(4) => Ok(pool.forget_hits(handle)),
        _ => pool.set_hitbox(handle, hitbox(d)),
    }
}

fn read<V: Solid, M: Motion<Value = V>>(
    pool: &Pool<M>,
    handle: Handle,
    d: &mut Dice,
    log: &mut Log,
) {
    log.note(pool.hitbox(handle));
    if d.one_in(4) && pool.len() < 100 {
        let mut targets = Vec::new();
        log.outcome(pool.write_targets(&mut targets));
        log.note((targets.len(), targets.first(), targets.last()));
        // Another pool takes whatever they are.
        Pool::<M>::new().step_against(0.0, &targets, &mut Vec::new(), &mut Vec::new()).unwrap();
    }
    let mut index = Index::new();
    pool.write_index(&mut index).unwrap();
    let (at, range) = (d.value::<V>(), d.number(0.0, 150.0));
    let found: Result<Vec<Found<M>>, Error> = match d.below(5) {
        0 => index.within(at, range).map(Vec::from_iter),
        1 => index.within_box(at, at + size::<V>(d)).map(Vec::from_iter),
        2 => index.nearest(at, range, |one| one.tag() != 1).map(Vec::from_iter),
        3 => index.least(at, range, |one| Some(one.tag() as f32)).map(Vec::from_iter),
        _ => index.along(at, d.value::<V>(), range).map(|met| {
            met.inspect(|hit| log.floats(&[hit.distance()])).map(|hit| hit.found()).collect()
        }),
    };
    // Their order is not promised.
    let mut found = log.outcome(found).unwrap_or_default();
    found.sort_by_key(Found::handle);
    log.note((found.len(), found.first(), found.last()));
}

pub fn pick_followers<V: Spatial>(pool: &Pool<Follower<V>>, d: &mut Dice, log: &mut Log) {
    let (mut index, at, range) = (Index::new(), d.value::<V>(), d.number(0.0, 150.0));
    pool.write_index(&mut index).unwrap();
    for found in [index.nearest_end(at, range, |_| true), index.furthest_along(at, range, |_| true)]
    {
        let found = log.outcome(found).flatten();
        log.note(found.map(|one| (one, one.distance_along(), one.remaining())));
    }
}
