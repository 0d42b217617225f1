//! Random targets that all but miss, and whether a step's hits are those of the reference.
//!
//! A pool may be off by some slack. So it must report each touch that goes deeper than that, no later than
//! it does so, and each hit that it reports must be within that of a touch.

use std::collections::HashSet;

use bytemuck::cast_slice;
use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::reference::{distance_to, first_touch};
use tweenswarm::{Event, EventKind, Hit, Hitbox, Quat, Target, Vec2, Vec3};

use crate::random::{Space, TICK, between, maybe, point, wide, within};

/// Of a step, at whose ends the reference looks.
pub const PARTS: u32 = 64;

/// The reference rounds the clock to a tick, and then an entity's own time. At a rate of 1/4 that is 2.5 in all.
const TICKS_OFF: i32 = 3;

pub trait Solid: Space {
    fn ball(id: u64, center: Self, radius: f32) -> Target<Self>;
    fn block(id: u64, center: Self, size: Self, turn: Quat) -> Target<Self>;
}

impl Solid for Vec2 {
    fn ball(id: u64, center: Self, radius: f32) -> Target<Self> {
        Target::circle(id, center, radius)
    }

    fn block(id: u64, center: Self, size: Self, turn: Quat) -> Target<Self> {
        Target::rectangle(id, center, size, turn.x * 7.0)
    }
}

impl Solid for Vec3 {
    fn ball(id: u64, center: Self, radius: f32) -> Target<Self> {
        Target::sphere(id, center, radius)
    }

    fn block(id: u64, center: Self, size: Self, turn: Quat) -> Target<Self> {
        Target::cuboid(id, center, size, turn)
    }
}

pub fn narrow<V: Space>(point: DVec3) -> V {
    bytemuck::pod_read_unaligned(&cast_slice(&point.as_vec3().to_array())[..size_of::<V>()])
}

/// Where an entity is at each share of one step, if it is under way.
pub struct Way {
    exact: Box<dyn Fn(f64) -> Option<DVec3>>,
    looks: Vec<Option<DVec3>>,
}

impl Way {
    pub fn new(exact: impl Fn(f64) -> Option<DVec3> + 'static) -> Self {
        let looks = (0..=PARTS).map(|part| exact(f64::from(part) / f64::from(PARTS))).collect();
        Self { exact: Box::new(exact), looks }
    }

    pub fn at(&self, share: f64) -> Option<DVec3> {
        let look = share * f64::from(PARTS);
        if f64::from(look as u32) == look { self.looks[look as usize] } else { (self.exact)(share) }
    }

    /// Its places on the ticks near `share`, and how far it goes from one to the next unless it leaps.
    fn around(&self, share: f64, dt: f64) -> (Vec<DVec3>, f64) {
        let tick = (share * dt / TICK).round();
        let at = |ticks: i32| self.at(((tick + f64::from(ticks)) * TICK / dt).clamp(0.0, 1.0));
        let places: Vec<DVec3> = (-TICKS_OFF..=TICKS_OFF).filter_map(at).collect();
        let strides = places.windows(2).map(|pair| pair[0].distance(pair[1]));
        let stride = strides.filter(|&stride| stride < 2.0).fold(0.0, f64::max);
        (places, stride)
    }
}

/// A hitbox, and what it has touched.
#[derive(Clone, Debug)]
pub struct Bullet {
    radius: f32,
    layers: u32,
    /// `None` if it only reports.
    pierces: Option<u32>,
    /// Ids, each with whether it was only grazed.
    struck: HashSet<(u64, bool)>,
}

impl Bullet {
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            radius: maybe(rng, 2, 0.0, |_, rng| between(rng, 0.0, 2.5).powi(2)),
            layers: maybe(rng, 4, u32::MAX, |_, rng| rng.u32(..8) << 29),
            pierces: [None, None, None, Some(0), Some(2), Some(u32::MAX)][rng.usize(..6)],
            struck: HashSet::new(),
        }
    }

    pub fn fresh(&self) -> Self {
        Self { struck: HashSet::new(), ..*self }
    }

    pub fn hitbox(&self) -> Hitbox {
        let hitbox = Hitbox::new(self.radius).layers(self.layers);
        self.pierces.map_or(hitbox.only_report(), |count| hitbox.pierce(count))
    }
}

/// A target, with the numbers that it does not give back.
#[derive(Debug)]
pub struct Mark<V> {
    pub target: Target<V>,
    id: u64,
    mask: u32,
    /// How far beyond its surface it is grazed.
    graze: Option<f64>,
    /// For the outside of a box: that box's corners as the step ends, and how far it has moved.
    outside: Option<[DVec3; 3]>,
}

impl<V: Solid> Mark<V> {
    /// At some moment the bullet is mostly just inside it or just clear of it, by a little more than `slack`.
    pub fn near(way: &Way, bullet: &Bullet, slack: f64, rng: &mut Rng) -> Option<Self> {
        let share = f64::from(rng.u32(..=PARTS)) / f64::from(PARTS);
        let (at, id, kind) = (way.at(share)?, rng.u64(..40), rng.u8(..60));
        let is_outside = kind == 0;
        let id = if is_outside { id + 40 } else { id };
        let moved = point::<V>(rng, 1.0) * [0.0, 0.0, 5.0, 300.0][rng.usize(..4)];
        let reach = if is_outside { 900.0 } else { [0.3, 4.0, 25.0][rng.usize(..3)] };
        let span = narrow::<V>(wide(point::<V>(rng, reach)).abs());
        let radius = if (1..40).contains(&kind) { between(rng, 0.0, reach) } else { 0.0 };
        let turn = Quat::from_array([(); 4].map(|()| within(rng, 1.0)));
        let along = point::<V>(rng, 3.0 * reach);
        let last_place = |center: DVec3| narrow::<V>(center + wide(moved) * (1.0 - share));
        let make = |center: DVec3| {
            let center = last_place(center);
            let target = match kind {
                0 => Target::outside(id, center - span, center + span),
                1..25 => V::ball(id, center, radius),
                25..40 => Target::capsule(id, center - along, center + along, radius),
                _ => V::block(id, center, span, turn),
            };
            target.moved_by(moved)
        };

        let depth = [1.5 * slack, 1.5 * slack, -2.0 * slack, rng.f64() * 3.0][rng.usize(..4)];
        let (centered, out) = (make(at), wide(point::<V>(rng, 1.0)).normalize());
        let (mut near, mut far) = (0.0, 2000.0);
        for _ in 0..24 {
            let middle = (near + far) / 2.0;
            let radius = f64::from(if is_outside { -bullet.radius } else { bullet.radius });
            let gap = distance_to(&centered, share, at + out * middle) - radius;
            *if (gap < -depth) != is_outside { &mut near } else { &mut far } = middle;
        }
        let mask = maybe(rng, 4, u32::MAX, |_, rng| rng.u32(..8) << 29);
        let target = make(at - out * near).mask(mask);
        let graze = (!is_outside && rng.u8(..4) == 0).then(|| radius + between(rng, 0.0, 9.0));
        let target = graze.map_or(target, |graze| target.graze(graze));
        let graze = graze.map(|graze| f64::from(graze) - f64::from(radius));
        let center = last_place(at - out * near);
        let outside = is_outside.then(|| [center - span, center + span, moved].map(wide));
        Some(Self { target, id, mask, graze, outside })
    }

    /// How far `at` is beyond the face of an outside's box that looks along the axis `out`.
    fn beyond(&self, out: DVec3, share: f64, at: DVec3) -> f64 {
        let [low, high, moved] = self.outside.unwrap();
        let face = if out.element_sum() < 0.0 { low } else { high };
        (at + moved * (1.0 - share) - face).dot(out)
    }

    /// A share of the step by which a ball has surely been culled: it is beyond a face, and going steadily on.
    fn first_exit(&self, way: &Way, radius: f64, slack: f64) -> Option<f64> {
        let shares =
            |part: u32| [part - 2, part - 1, part].map(|at| f64::from(at) / f64::from(PARTS));
        let leaves = |shares: [f64; 3], out: DVec3| {
            let depths = shares.map(|share| Some(self.beyond(out, share, way.at(share)?)));
            let [Some(first), Some(middle), Some(last)] = depths else { return false };
            let strides = [middle - first, last - middle];
            first > radius + slack
                && strides[0] > 2.0 * slack
                && (0.8..1.25).contains(&(strides[1] / strides[0]))
        };
        let faces = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let found = (2..=PARTS).map(shares).find(|&shares| faces().any(|out| leaves(shares, out)));
        found.map(|shares| shares[2])
    }

    /// How far beyond its surface a hit or a graze happens.
    fn skin(&self, is_graze: bool) -> Option<f64> {
        if is_graze { self.graze } else { Some(0.0) }
    }

    /// Whether `hit` is a touch of this by a ball at `at`, with the right point and normal.
    fn explains(&self, hit: &Hit<V>, share: f64, (at, radius): (DVec3, f32), slack: f64) -> bool {
        let Some(skin) = self.skin(hit.is_graze()) else { return false };
        let gap = |point: DVec3| distance_to(&self.target, share, point) - skin;
        let (point, normal) = (wide(hit.point()), wide(hit.normal()));
        let rounding = 1e-4 + 3e-7 * point.length();
        if self.outside.is_some() {
            return self.beyond(-normal, share, at) >= f64::from(radius) - slack
                && self.beyond(-normal, share, point).abs() < rounding
                && gap(point).abs() < rounding
                && DVec3::AXES.contains(&normal.abs());
        }
        gap(at) <= f64::from(radius) + slack
            && gap(point).abs() < rounding
            && (gap(point + normal) - 1.0).abs() < rounding
            && (normal.length() - 1.0).abs() < 1e-6
            && at.distance(point + normal * gap(at)) <= 2.0 * slack
    }
}

/// One step, as a pool took it.
pub struct Trial<'a, V: Solid> {
    pub dt: f64,
    pub slack: f64,
    pub marks: &'a [Mark<V>],
}

impl<V: Solid> Trial<'_, V> {
    /// Checks one entity's hits and events, and returns whether they ended it.
    pub fn judge(
        &self,
        way: &Way,
        bullet: &mut Bullet,
        hits: &[Hit<V>],
        events: &[Event<V>],
    ) -> Result<bool, String> {
        let Self { dt, slack, marks } = *self;
        let marks = || marks.iter().filter(|mark| mark.mask & bullet.layers != 0);
        let last = hits.last().filter(|hit| hit.is_last());
        let until = last.map_or(f64::INFINITY, Hit::time);
        for (mark, is_graze) in marks().flat_map(|mark| [(mark, false), (mark, true)]) {
            let is_new = !bullet.struck.contains(&(mark.id, is_graze));
            let Some(skin) = mark.skin(is_graze).filter(|_| is_new) else { continue };
            let deep = f64::from(bullet.radius) + skin - slack;
            let share = match mark.outside {
                Some(_) => mark.first_exit(way, bullet.radius.into(), slack),
                None => first_touch(&mark.target, deep, PARTS, |share| way.at(share)),
            };
            let Some(share) = share else { continue };
            let by = share * dt + f64::from(TICKS_OFF) * TICK;
            let is_it = |hit: &Hit<V>| (hit.target(), hit.is_graze()) == (mark.id, is_graze);
            if by < until && !hits.iter().any(|hit| is_it(hit) && hit.time() <= by) {
                let at = way.at(share);
                return Err(format!("missed at {by} s, {at:?}, graze {is_graze}: {mark:?}"));
            }
        }

        let (mut reported, mut earliest) = (HashSet::new(), 0.0);
        for (index, hit) in hits.iter().enumerate() {
            let (share, what) = (hit.time() / dt, (hit.target(), hit.is_graze()));
            let (places, stride) = way.around(share, dt);
            let parts = || marks().filter(|mark| mark.id == hit.target());
            let explains = |at| {
                parts().any(|mark| mark.explains(hit, share, (at, bullet.radius), slack + stride))
            };
            if !places.iter().copied().any(explains) {
                let parts: Vec<_> = parts().collect();
                return Err(format!("false: {hit:?} from {places:?} on {parts:?}"));
            }
            let is_kept = hit.is_graze() || bullet.pierces.is_some();
            if !(if is_kept { &mut bullet.struck } else { &mut reported }).insert(what) {
                return Err(format!("twice: {hit:?}"));
            }
            let count = bullet.struck.iter().filter(|(_, is_graze)| !is_graze).count() as u32;
            let ends = bullet.pierces.is_some_and(|pierces| count > pierces)
                || parts().any(|mark| mark.outside.is_some());
            if hit.is_last() != ends || ends && index + 1 < hits.len() {
                return Err(format!("wrong end: {hit:?}"));
            }
            if !(earliest..=dt + 1e-12).contains(&hit.time()) {
                return Err(format!("out of order: {hit:?}"));
            }
            earliest = hit.time();
        }

        let is_end = |event: &&Event<V>| {
            matches!(event.kind(), EventKind::Hit | EventKind::Finished | EventKind::LeftBounds)
        };
        let ends: Vec<_> = events.iter().filter(is_end).collect();
        let is_sound = match (last, &ends[..]) {
            (Some(hit), [end]) => {
                let (places, stride) = way.around(hit.time() / dt, dt);
                let is_there = |at: &DVec3| at.distance(wide(end.value())) <= slack + stride;
                end.kind() == EventKind::Hit
                    && (dt - end.left_over() - hit.time()).abs() < 1.01 * TICK
                    && places.iter().any(is_there)
                    && events.last() == Some(*end)
            }
            (Some(_), _) => false,
            (None, _) => ends.iter().all(|end| end.kind() != EventKind::Hit),
        };
        if is_sound { Ok(last.is_some()) } else { Err(format!("wrong events: {events:?}")) }
    }
}
