//! The peers, both as their docs show them and in the fastest arrangements that we found.

use std::hint::black_box;
use std::ops::{Add, Sub};

use bevy_curve::prelude::{
    CubicSegment, Curve, EaseFunction, EasingCurve, Interval, SampleAutoCurve,
};
use bevy_math::{Vec3, Vec3A, Vec4, VectorSpace};
use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, ParamCurveDeriv};
use lyon_algorithms::measure::{PathMeasurements, SampleType};
use slotmap::{DefaultKey, DenseSlotMap};
use tween::{Tween, TweenValue, Tweener};

use crate::inputs::{EASES, FLIGHT, Flight, ROUTE, Walker, next_shot, route};
use crate::side::{Boxed, Row, Side, row};

/// `Vec3`, which is smaller, or `Vec3A`, which is one SIMD register.
pub trait Vector: VectorSpace<Scalar = f32> + From<Vec3> + Into<Vec3> + Send + 'static {}
impl Vector for Vec3 {}
impl Vector for Vec3A {}

/// A `Vec` of entities. `advance` gives one's value and whether it has ended.
struct Plain<E, F, const N: usize> {
    entities: Vec<E>,
    advance: F,
    out: Vec<[f32; N]>,
}

impl<E: Send, F: FnMut(&mut E, f32) -> ([f32; N], bool) + Send, const N: usize> Side
    for Plain<E, F, N>
{
    fn frame(&mut self, dt: f32) {
        black_box(advance_all(&mut self.entities, black_box(&mut self.out), dt, &mut self.advance));
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        self.frame(dt);
        self.out.iter().enumerate().map(|(id, &value)| row(id, value)).collect()
    }
}

/// Returns how many have ended.
#[inline]
fn advance_all<E, const N: usize>(
    entities: &mut [E],
    out: &mut [[f32; N]],
    dt: f32,
    mut advance: impl FnMut(&mut E, f32) -> ([f32; N], bool),
) -> usize {
    let mut ended = 0;
    for (entity, out) in entities.iter_mut().zip(out) {
        let over;
        (*out, over) = advance(entity, dt);
        ended += usize::from(over);
    }
    ended
}

fn plain<E: Send + 'static, const N: usize>(
    entities: impl Iterator<Item = E>,
    advance: impl FnMut(&mut E, f32) -> ([f32; N], bool) + Send + 'static,
) -> Boxed {
    let entities: Vec<E> = entities.collect();
    Box::new(Plain { out: vec![[1.0; N]; entities.len()], entities, advance })
}

fn points(flight: &Flight) -> [Vec3; 4] {
    flight.points.map(|point| Vec3::from_array(point.to_array()))
}

/// For libraries that keep no time. `value` is given the fraction of the lap.
fn timed<C: Send + 'static>(
    flights: &[Flight],
    make: impl Fn(&Flight) -> C,
    value: impl Fn(&C, f32) -> Vec3 + Send + 'static,
) -> Boxed {
    let entities =
        flights.iter().map(|flight| (make(flight), flight.elapsed, 1.0 / flight.duration));
    plain(entities, move |(curve, elapsed, rate), dt| {
        *elapsed += dt;
        let t = *elapsed * *rate;
        (value(curve, t.min(1.0)).to_array(), t >= 1.0)
    })
}

// tween

#[derive(Clone, Copy, Debug)]
struct Point<P>(P);

impl<P: Vector> Add for Point<P> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<P: Vector> Sub for Point<P> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl<P: Vector> TweenValue for Point<P> {
    fn scale(self, scale: f32) -> Self {
        Self(self.0 * scale)
    }
}

fn tweener<P: Vector, T: Tween<Point<P>>>(flight: &Flight, ease: T) -> Tweener<Point<P>, f32, T> {
    let [from, _, _, to] = points(flight).map(P::from).map(Point);
    Tweener::new_at(from, to, flight.duration, ease, flight.elapsed)
}

#[inline(always)]
fn advance<P: Vector, T: Tween<Point<P>>>(
    tweener: &mut Tweener<Point<P>, f32, T>,
    dt: f32,
) -> ([f32; 3], bool) {
    (Into::<Vec3>::into(tweener.move_by(dt).0).to_array(), tweener.is_finished())
}

pub fn tween_static<P: Vector>(flights: &[Flight]) -> Boxed {
    plain(flights.iter().map(|flight| tweener::<P, _>(flight, tween::QuadOut)), advance)
}

/// An array of the expression for each of the eases, in the order of their numbers.
macro_rules! each_ease {
    (|$ease:ident| $body:expr) => {
        each_ease!($ease, $body, Linear QuadIn QuadOut QuadInOut CubicIn CubicOut CubicInOut QuartIn QuartOut
            QuartInOut QuintIn QuintOut QuintInOut SineIn SineOut SineInOut ExpoIn ExpoOut ExpoInOut CircIn
            CircOut CircInOut BackIn BackOut BackInOut ElasticIn ElasticOut ElasticInOut BounceIn BounceOut BounceInOut)
    };
    ($ease:ident, $body:expr, $($name:ident)*) => {
        [$({ let $ease = || tween::$name; $body }),*]
    };
}

pub fn tween_boxed<P: Vector>(flights: &[Flight]) -> Boxed {
    type Erased<P> = Box<dyn Tween<Point<P>> + Send>;
    let eases: [Box<dyn Fn() -> Erased<P>>; EASES] =
        each_ease!(|ease| Box::new(move || Box::new(ease())));
    plain(flights.iter().map(|flight| tweener::<P, _>(flight, eases[flight.ease]())), advance)
}

type Advance = Box<dyn FnMut(&mut [[f32; 3]], f32) -> usize + Send>;

/// One `Vec` for each ease, with its entities' numbers.
struct Grouped {
    groups: [(Vec<usize>, Advance); EASES],
    out: Vec<[f32; 3]>,
}

impl Side for Grouped {
    fn frame(&mut self, dt: f32) {
        let mut rest = black_box(&mut self.out[..]);
        for (ids, advance) in &mut self.groups {
            black_box(advance(rest.split_off_mut(..ids.len()).unwrap(), dt));
        }
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        self.frame(dt);
        self.groups
            .iter()
            .flat_map(|(ids, _)| ids)
            .zip(&self.out)
            .map(|(&id, &value)| row(id, value))
            .collect()
    }
}

pub fn tween_grouped<P: Vector>(flights: &[Flight]) -> Boxed {
    let mut numbers = 0..;
    let groups = each_ease!(|ease| {
        let number = numbers.next();
        let ids: Vec<usize> =
            (0..flights.len()).filter(|&id| Some(flights[id].ease) == number).collect();
        let mut group: Vec<_> =
            ids.iter().map(|&id| tweener::<P, _>(&flights[id], ease())).collect();
        (
            ids,
            Box::new(move |out: &mut [[f32; 3]], dt| advance_all(&mut group, out, dt, advance))
                as Advance,
        )
    });
    Box::new(Grouped { groups, out: vec![[1.0; 3]; flights.len()] })
}

#[inline(always)]
fn quad_out(t: f32) -> f32 {
    t * (2.0 - t)
}

/// A quadratic Bézier as a custom tween: what a closure over its first leg would be.
struct Bend<P>(P);

impl<P: Vector> Tween<Point<P>> for Bend<P> {
    #[inline(always)]
    fn tween(&mut self, chord: Point<P>, t: f32) -> Point<P> {
        let u = quad_out(t);
        Point(self.0 * (2.0 * u * (1.0 - u)) + chord.0 * (u * u))
    }
}

type Bullet<P> = Tweener<Point<P>, f32, Bend<P>>;

fn bullet<P: Vector>(flight: &Flight) -> Bullet<P> {
    tweener::<P, _>(flight, Bend((points(flight)[1] - points(flight)[0]).into()))
}

pub fn tween_quadratic<P: Vector>(flights: &[Flight]) -> Boxed {
    plain(flights.iter().map(bullet::<P>), advance)
}

#[inline]
fn fired_again<P: Vector>(old: &Bullet<P>) -> Bullet<P> {
    let [from, bend, to] = next_shot(Into::<Vec3>::into(old.final_value().0).to_array().into())
        .map(|point| P::from(Vec3::from_array(point.to_array())));
    Tweener::new_at(
        Point(from),
        Point(to),
        FLIGHT,
        Bend(bend - from),
        old.current_time - old.duration,
    )
}

pub fn tween_in_place<P: Vector>(flights: &[Flight]) -> Boxed {
    plain(flights.iter().map(bullet::<P>), |bullet, dt| {
        let (value, ended) = advance(bullet, dt);
        if !ended {
            return (value, false);
        }
        *bullet = fired_again(bullet);
        advance(bullet, 0.0)
    })
}

struct Slotted<P> {
    bullets: DenseSlotMap<DefaultKey, (Bullet<P>, u64)>,
    /// Each with its place in the buffer.
    ended: Vec<(DefaultKey, usize)>,
    out: Vec<[f32; 3]>,
}

impl<P: Vector> Side for Slotted<P> {
    fn frame(&mut self, dt: f32) {
        let (out, (keys, bullets)) = (black_box(&mut self.out), self.bullets.as_mut_slices());
        for (place, ((bullet, _), out)) in bullets.iter_mut().zip(out.iter_mut()).enumerate() {
            let ended;
            (*out, ended) = advance(bullet, dt);
            if ended {
                self.ended.push((keys[place], place));
            }
        }
        for (key, place) in self.ended.drain(..) {
            let (old, tag) = self.bullets.remove(key).unwrap();
            let mut new = fired_again(&old);
            out[place] = advance(&mut new, 0.0).0;
            self.bullets.insert((new, tag));
        }
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        let tags: Vec<u64> = self.bullets.values().map(|&(_, tag)| tag).collect();
        self.frame(dt);
        tags.into_iter().zip(&self.out).map(|(tag, &value)| row(tag as usize, value)).collect()
    }
}

pub fn tween_slotted<P: Vector>(flights: &[Flight]) -> Boxed {
    let mut bullets = DenseSlotMap::new();
    for (tag, flight) in (0..).zip(flights) {
        bullets.insert((bullet::<P>(flight), tag));
    }
    Box::new(Slotted { bullets, ended: Vec::new(), out: vec![[1.0; 3]; flights.len()] })
}

// Bevy

pub fn bevy_easing(flights: &[Flight]) -> Boxed {
    let curve = |flight: &Flight| {
        EasingCurve::new(points(flight)[0], points(flight)[3], EaseFunction::QuadraticOut)
    };
    timed(flights, curve, |curve, t| curve.sample_clamped(t))
}

pub fn bevy_cubic<P: Vector>(flights: &[Flight]) -> Boxed {
    let curve = |flight: &Flight| CubicSegment::new_bezier(points(flight).map(P::from));
    timed(flights, curve, |curve, t| curve.position(quad_out(t)).into())
}

// Paths

/// What our own path is baked to by default.
fn tolerance() -> f32 {
    1e-5 * route().length()
}

/// `pose` is given a distance, and gives the position and the heading.
fn walking(walkers: &[Walker], mut pose: impl FnMut(f32) -> [f32; 4] + Send + 'static) -> Boxed {
    let length = route().length();
    plain(walkers.iter().copied(), move |walker, dt| {
        walker.distance += walker.speed * dt;
        (pose(walker.distance), walker.distance >= length)
    })
}

/// A position and a heading every 2 units, in one vector so that one lookup finds both.
pub fn bevy_table(walkers: &[Walker]) -> Boxed {
    let (route, count) = (route(), (route().length() / 2.0) as u16);
    let sample = |step| {
        let distance = route.length() * f32::from(step) / f32::from(count);
        let (at, to) = (route.position(distance), route.direction(distance));
        Vec4::new(at.x, at.y, to.x, to.y)
    };
    let table =
        SampleAutoCurve::new(Interval::new(0.0, route.length()).unwrap(), (0..=count).map(sample))
            .unwrap();
    walking(walkers, move |distance| table.sample_clamped(distance).to_array())
}

pub fn lyon(walkers: &[Walker]) -> Boxed {
    let mut builder = lyon_algorithms::path::Path::builder();
    builder.begin(ROUTE[0].into());
    for &[a, b, c] in ROUTE[1..].as_chunks().0 {
        builder.cubic_bezier_to(a.into(), b.into(), c.into());
    }
    builder.end(false);
    // The sampler borrows both, for as long as the program runs.
    let path = Box::leak(Box::new(builder.build()));
    let measurements = Box::leak(Box::new(PathMeasurements::from_path(path, tolerance())));
    let mut sampler = measurements.create_sampler(path, SampleType::Distance);
    walking(walkers, move |distance| {
        let sample = sampler.sample(distance);
        [sample.position().x, sample.position().y, sample.tangent().x, sample.tangent().y]
    })
}

pub fn kurbo(walkers: &[Walker]) -> Boxed {
    let accuracy = f64::from(tolerance());
    let point = |index: usize| (f64::from(ROUTE[index][0]), f64::from(ROUTE[index][1]));
    let curves =
        [0, 3, 6].map(|i| CubicBez::new(point(i), point(i + 1), point(i + 2), point(i + 3)));
    let lengths = curves.map(|curve| curve.arclen(accuracy));
    walking(walkers, move |distance| {
        let (mut index, mut distance) = (0, f64::from(distance));
        while index < 2 && distance > lengths[index] {
            (index, distance) = (index + 1, distance - lengths[index]);
        }
        let t = curves[index].inv_arclen(distance, accuracy);
        let (at, to) = (curves[index].eval(t), curves[index].deriv().eval(t).to_vec2().normalize());
        [at.x, at.y, to.x, to.y].map(|x| x as f32)
    })
}
