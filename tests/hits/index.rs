//! Every question of an index, against a plain scan.

use std::cell::Cell;
use std::collections::HashMap;

use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::limits::MAX_COORDINATE;
use tweenswarm::{
    Follower, Followers, Found, Handle, Hitbox, Index, Motion, Path, Pool, Repeat, Shot, Spatial,
    Vec2, Vec3,
};

use crate::judge::{Solid, narrow};
use crate::random::{each_seed, point, wide};
use crate::{pool_of, shot};

/// Whole numbers times a power of two, so that no rounding decides a touch and many things tie.
#[derive(Clone, Copy)]
struct Lattice {
    unit: f64,
    reach: [i32; 3],
}

impl Lattice {
    fn random(rng: &mut Rng) -> Self {
        let unit = 2.0_f64.powi([0, 0, 0, -9, 45, -60][rng.usize(..6)]);
        Self { unit, reach: [(); 3].map(|()| [0, 3, 40, 40, 500][rng.usize(..5)]) }
    }

    /// A few are far from the rest.
    fn point<V: Solid>(self, rng: &mut Rng) -> V {
        let reach = if rng.u8(..30) == 0 { [900; 3] } else { self.reach };
        narrow(DVec3::from_array(reach.map(|reach| rng.i32(-reach..=reach).into())) * self.unit)
    }

    fn length(self, rng: &mut Rng, most: u32) -> f32 {
        let most = rng.u32(..=most);
        (f64::from(rng.u32(..=most)) * self.unit) as f32
    }
}

/// An entity that has started.
#[derive(Clone, Copy)]
struct Row {
    handle: Handle,
    tag: u64,
    at: DVec3,
    radius: f64,
}

fn rows<M: Motion<Value: Spatial>>(pool: &Pool<M>) -> Vec<Row> {
    let mut handles = Vec::new();
    pool.sample().only_started().handles(&mut handles).write().unwrap();
    let row = |handle| {
        let tag = pool.tag(handle).unwrap();
        Row { handle, tag, at: wide(pool.value(handle).unwrap()), radius: 0.0 }
    };
    handles.into_iter().map(row).collect()
}

/// The first with the least key.
fn least(rows: &[Row], key: impl Fn(&Row) -> Option<f64>) -> Option<Handle> {
    let keyed = rows.iter().filter_map(|row| Some((key(row)?, row.handle)));
    keyed.min_by(|one, other| one.0.partial_cmp(&other.0).unwrap()).map(|best| best.1)
}

fn sorted(handles: impl Iterator<Item = Handle>) -> Vec<Handle> {
    let mut handles = Vec::from_iter(handles);
    handles.sort();
    handles
}

/// Returns how many entities the beam met.
fn check_beam<V: Solid>(
    index: &Index<Shot<V>>,
    rows: &[Row],
    ends: [V; 2],
    radius: f32,
    unit: f64,
) -> usize {
    let met: Vec<_> = index
        .along(ends[0], ends[1], radius)
        .unwrap()
        .map(|hit| (hit.found(), hit.distance()))
        .collect();
    let (start, way) = (wide(ends[0]), wide(ends[1]) - wide(ends[0]));
    let (out, mut count) = (way.normalize_or_zero(), 0);
    for (rank, row) in rows.iter().enumerate() {
        let gap = |gone: f64| row.at.distance(start + out * gone) - row.radius - f64::from(radius);
        let closest = (row.at - start).dot(out).clamp(0.0, way.length());
        let place = met.iter().position(|(found, _)| found.handle() == row.handle);
        let Some(place) = place else {
            // One that is exactly tangent can go either way, unless it is a point on a ray.
            let is_point = row.radius + f64::from(radius) == 0.0;
            assert!(gap(closest) > if is_point { 1e-9 } else { -1e-9 } * unit, "missed {}", row.at);
            continue;
        };
        let gone = f64::from(met[place].1);
        assert!(gap(closest) < 1e-8 * unit && gone <= closest + 1e-3 * unit);
        assert!(if gap(0.0) <= 0.0 { gone == 0.0 } else { gap(gone).abs() < 1e-3 * unit });
        if let Some((next, further)) = met.get(place + 1) {
            let is_later = || rows[rank..].iter().any(|row| row.handle == next.handle());
            assert!(met[place].1 < *further || met[place].1 == *further && is_later());
        }
        count += 1;
    }
    assert_eq!(count, met.len());
    count
}

fn shots_against_a_scan<V: Solid>() {
    let (index, totals) = (Cell::new(Index::<Shot<V>>::new()), Cell::new([0; 3]));
    each_seed(40, |rng| {
        let (lattice, mut pool, mut radii) = (Lattice::random(rng), Pool::new(), Vec::new());
        let (common, has_own) = (lattice.length(rng, 5), rng.bool());
        pool.set_default_hitbox(Hitbox::new(common)).unwrap();
        for tag in 0..[0, 1, 9, 200, 200, 900][rng.usize(..6)] {
            let shot = Shot::new()
                .from(lattice.point::<V>(rng))
                .delay(f64::from(rng.u8(..9) / 8))
                .tag(tag);
            let own = (has_own && rng.bool()).then(|| lattice.length(rng, 12));
            pool.spawn(own.map(Hitbox::new).into_iter().fold(shot, Shot::hitbox)).unwrap();
            radii.push(f64::from(own.unwrap_or(common)));
        }
        let mut rows = rows(&pool);
        rows.iter_mut().for_each(|row| row.radius = radii[row.tag as usize]);
        // It still holds the case before.
        let mut own = index.take();
        pool.write_index(&mut own).unwrap();

        let (handle, mut counts) = (|found: Found<_>| found.handle(), totals.get());
        for _ in 0..25 {
            let [center, other] = [(); 2].map(|()| lattice.point::<V>(rng));
            let range = if rng.u8(..9) == 0 { f32::INFINITY } else { lattice.length(rng, 90) };
            let square = |row: &Row, point: DVec3| row.at.distance_squared(point);
            let is_near =
                |row: &&Row| square(row, wide(center)) <= (f64::from(range) + row.radius).powi(2);
            let near: Vec<Row> = rows.iter().filter(is_near).copied().collect();
            let found = own.within(center, range).unwrap().map(handle);
            assert_eq!(sorted(found), sorted(near.iter().map(|row| row.handle)));

            let every = [1, 3, 150][rng.usize(..3)];
            let nearest = own.nearest(center, range, |found| found.tag() % every == 0).unwrap();
            let wanted =
                least(&near, |row| (row.tag % every == 0).then(|| square(row, wide(center))));
            assert_eq!(nearest.map(handle), wanted);

            let keys =
                [None, Some(f32::NAN), Some(f32::INFINITY), Some(0.0), Some(-0.0), Some(2.0)];
            let best = own.least(center, range, |found| keys[found.tag() as usize % 6]).unwrap();
            let key =
                |row: &Row| keys[row.tag as usize % 6].filter(|key| !key.is_nan()).map(f64::from);
            assert_eq!(best.map(handle), least(&near, key));

            let (mut low, mut high) =
                (wide(center).min(wide(other)), wide(center).max(wide(other)));
            match rng.usize(..9) {
                axis @ 0..2 => low[axis] = f64::NEG_INFINITY,
                2 => high.y = f64::INFINITY,
                _ => {}
            }
            let boxed =
                sorted(own.within_box(narrow::<V>(low), narrow::<V>(high)).unwrap().map(handle));
            let touches = |row: &&Row| square(row, row.at.clamp(low, high)) <= row.radius.powi(2);
            assert_eq!(boxed, sorted(rows.iter().filter(touches).map(|row| row.handle)));

            let met =
                check_beam(&own, &rows, [center, other], lattice.length(rng, 4), lattice.unit);
            counts = [counts[0] + near.len(), counts[1] + boxed.len(), counts[2] + met];
        }
        totals.set(counts);
        index.set(own);
    });
    assert!(totals.get().iter().all(|&count| count > 2000), "{totals:?}");
}

#[test]
fn questions_in_2d() {
    shots_against_a_scan::<Vec2>();
}

#[test]
fn questions_in_3d() {
    shots_against_a_scan::<Vec3>();
}

#[test]
fn towers_pick_the_followers_that_a_scan_does() {
    let picked = Cell::new(0);
    each_seed(12, |rng| {
        let mut road =
            || Path::polyline(&[(); 5].map(|()| point::<Vec2>(rng, 300.0))).build().unwrap();
        let (roads, mut pool, mut index) = ([road(), road()], Followers::new(), Index::new());
        for tag in 0..300 {
            let creep =
                Follower::new(&roads[rng.usize(..2)]).start_at(rng.u8(..40) as f32 * 9.0).tag(tag);
            let creep = if tag % 7 == 0 { creep.endless(Repeat::PingPong) } else { creep };
            pool.spawn(creep.speed(50.0).delay(f64::from(rng.u8(..4)))).unwrap();
        }
        pool.step(2.5, &mut Vec::new()).unwrap();
        pool.write_index(&mut index).unwrap();
        let rows = rows(&pool);
        let (mut handles, mut gone, mut left) = (Vec::new(), Vec::<f32>::new(), Vec::<f32>::new());
        pool.sample()
            .handles(&mut handles)
            .distances(&mut gone)
            .remaining(&mut left)
            .write()
            .unwrap();
        let ways: HashMap<Handle, (f32, f32)> =
            handles.into_iter().zip(gone.into_iter().zip(left)).collect();
        for found in index.within([0.0; 2], f32::INFINITY).unwrap() {
            let handle = found.handle();
            assert_eq!(
                (Some(found.value()), Some(found.tag())),
                (pool.value(handle), pool.tag(handle))
            );
            assert_eq!((found.distance_along(), found.remaining()), ways[&handle]);
        }
        for _ in 0..30 {
            let (tower, range) =
                (point::<Vec2>(rng, 300.0), [90.0, 200.0, f32::INFINITY][rng.usize(..3)]);
            let counts = |row: &Row| {
                !row.tag.is_multiple_of(3) && row.at.distance(wide(tower)) <= range.into()
            };
            let first = index.nearest_end(tower, range, |creep| creep.tag() % 3 > 0).unwrap();
            let left = |row: &Row| counts(row).then(|| ways[&row.handle].1.into());
            assert_eq!(first.map(|creep| creep.handle()), least(&rows, left));
            let furthest = index.furthest_along(tower, range, |creep| creep.tag() % 3 > 0).unwrap();
            let gone = |row: &Row| counts(row).then(|| -f64::from(ways[&row.handle].0));
            assert_eq!(furthest.map(|creep| creep.handle()), least(&rows, gone));
            picked.set(picked.get() + usize::from(first.is_some()));
        }
    });
    assert!(picked.get() > 200);
}

#[test]
fn an_index_outlives_its_entities_with_their_payloads() {
    let (mut pool, mut index) = (Pool::<Shot<Vec2>, u32>::with_payload(), Index::new());
    let handle = pool.spawn_with(shot(0.0).from([3.0, 4.0]), 77).unwrap();
    pool.write_index(&mut index).unwrap();
    pool.clear();
    let found = index.nearest([0.0; 2], 5.0, |_| true).unwrap().unwrap();
    assert_eq!((found.handle(), found.payload()), (handle, 77));
    pool.write_index(&mut index).unwrap();
    assert!(index.nearest([0.0; 2], f32::INFINITY, |_| true).unwrap().is_none());
}

#[test]
fn an_index_that_was_never_written_is_empty() {
    let index = Index::<Follower<Vec2>>::new();
    assert_eq!(index.within([0.0; 2], f32::INFINITY).unwrap().count(), 0);
    assert_eq!(index.within_box([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]).unwrap().count(), 0);
    assert_eq!(index.along([-9.0; 2], [9.0; 2], 9.0).unwrap().count(), 0);
    assert!(index.nearest([5.0; 2], f32::INFINITY, |_| true).unwrap().is_none());
    assert!(index.nearest_end([5.0; 2], 9.0, |_| true).unwrap().is_none());
}

#[test]
fn the_corners_of_the_world_are_found() {
    let (mut pool, mut index) =
        (pool_of(shot(0.0).from([MAX_COORDINATE; 2]).tag(1)).0, Index::new());
    (0..99).for_each(|x| _ = pool.spawn(shot(0.0).from([x as f32 * 1e-9, 1.0])).unwrap());
    pool.write_index(&mut index).unwrap();
    let far = [-MAX_COORDINATE; 2];
    assert_eq!(index.within(far, 3.0 * MAX_COORDINATE).unwrap().count(), 100);
    assert_eq!(index.within(far, 2.0 * MAX_COORDINATE).unwrap().count(), 99);
    assert!(index.nearest(far, f32::INFINITY, |found| found.tag() == 1).unwrap().is_some());
    assert_eq!(
        index.along(far, [MAX_COORDINATE; 2], 9.0).unwrap().last().unwrap().found().tag(),
        1
    );
    assert_eq!(index.within_box([f32::INFINITY; 2], [f32::INFINITY; 2]).unwrap().count(), 0);
}

#[test]
fn bad_questions_are_refused() {
    let index = Index::<Follower<Vec2>>::new();
    let places = [f32::NAN, f32::INFINITY, -2.0 * MAX_COORDINATE].map(|y| ([0.0, y], 1.0));
    for (at, range) in places.into_iter().chain([([0.0; 2], -1.0), ([0.0; 2], f32::NAN)]) {
        assert!(index.within(at, range).is_err() && index.least(at, range, |_| None).is_err());
        assert!(
            index.along(at, [0.0; 2], range).is_err() && index.along([0.0; 2], at, range).is_err()
        );
        assert!(index.nearest(at, range, |_| true).is_err());
        assert!(index.nearest_end(at, range, |_| true).is_err());
        assert!(index.furthest_along(at, range, |_| true).is_err());
    }
    assert!(index.along([0.0; 2], [1.0; 2], f32::INFINITY).is_err());
    assert!(index.within_box([0.0, f32::NAN], [1.0; 2]).is_err());
    assert!(index.within_box([0.0, 2.0], [1.0; 2]).is_err());
}
