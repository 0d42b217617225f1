//! Random followers and operations, through the reference and through every backend.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tweenswarm::glam::DVec3;
use tweenswarm::{
    Ease, EventKind, Follower, Handle, Path, Quat, Repeat, Spatial, Vec2, Vec3, reference,
};

use crate::backends::Backends;
use crate::paths::{in_space, random_builder};
use crate::{assert_near, point, seeded};

#[derive(Clone, Debug)]
enum Op {
    Spawn(usize),
    Step(f64),
    Speed(f32),
    BaseSpeed(f32),
    Slow(f32, f64),
    SetDistance(f32),
    /// Against its heading, or else towards the start of its path.
    KnockBack(f32, bool),
    SetPath(f32),
    Remove,
    Search,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        5 => prop_oneof![8 => 1..20_usize, 1 => 260..300_usize].prop_map(Op::Spawn),
        10 => prop_oneof![8 => 0..40, 1 => 0..900].prop_map(|n| Op::Step(f64::from(n) / 100.0)),
        6 => prop_oneof![4 => -400.0..400.0_f32, 1 => Just(0.0)].prop_map(Op::Speed),
        3 => (-0.3..1.3_f32).prop_map(Op::SetDistance),
        2 => (20.0..400.0_f32).prop_map(Op::BaseSpeed),
        4 => (0..6_u8, 0..90).prop_map(|(quarters, n)| Op::Slow(f32::from(quarters) / 4.0, f64::from(n) / 100.0)),
        4 => (-150.0..300.0_f32, any::<bool>()).prop_map(|(distance, against)| Op::KnockBack(distance, against)),
        3 => (-0.3..1.3_f32).prop_map(Op::SetPath),
        1 => Just(Op::Remove),
        2 => Just(Op::Search),
    ]
}

struct Route<V> {
    baked: Path<V>,
    model: Arc<reference::Path>,
    marks: Vec<f32>,
}

struct Entity {
    model: reference::Follower,
    route: usize,
    eased: bool,
    /// Started, passed and looped events were asked for.
    reports: bool,
    offset: f64,
    scale: f64,
    /// The size of the speed that it was given, and each slow's factor and the seconds that it has left.
    speed: f64,
    slows: Vec<(f64, f64)>,
    /// How far, in laps, the rounding to ticks may have taken the pool from the reference.
    slack: f64,
}

/// What differs between 2D and 3D.
trait Space: Spatial {
    fn turn(follow: Follower<Self>, rng: &mut Rng) -> Follower<Self>;
    /// Checks each row's angle or rotation against its direction, and gives its up.
    fn ups(pools: &mut Backends<Follower<Self>>) -> Vec<DVec3>;
}

impl Space for Vec2 {
    fn turn(follow: Follower<Self>, rng: &mut Rng) -> Follower<Self> {
        follow.rotate(rng.f32() * 20.0 - 10.0)
    }

    fn ups(pools: &mut Backends<Follower<Self>>) -> Vec<DVec3> {
        let mut angles = vec![0.0; pools.first().len()];
        let angles = pools
            .all(|pool| pool.sample().angles(&mut angles).write().map(|_| angles.clone()))
            .unwrap();
        let check = |(handle, angle): (Handle, f32)| {
            assert_eq!(pools.first().angle(handle), Some(angle));
            assert!(
                Vec2::from_angle(angle).abs_diff_eq(pools.first().direction(handle).unwrap(), 1e-6)
            );
            DVec3::Z
        };
        pools.handles().into_iter().zip(angles).map(check).collect()
    }
}

impl Space for Vec3 {
    fn turn(follow: Follower<Self>, rng: &mut Rng) -> Follower<Self> {
        follow.rotate(Quat::from_vec4(point(rng)))
    }

    fn ups(pools: &mut Backends<Follower<Self>>) -> Vec<DVec3> {
        let mut turns = vec![Quat::IDENTITY; pools.first().len()];
        let turns = pools
            .all(|pool| pool.sample().rotations(&mut turns).write().map(|_| turns.clone()))
            .unwrap();
        let check = |(handle, turn): (Handle, Quat)| {
            assert_eq!(pools.first().rotation(handle), Some(turn));
            assert!((turn * Vec3::X).abs_diff_eq(pools.first().direction(handle).unwrap(), 3e-6));
            (turn * Vec3::Y).as_dvec3()
        };
        pools.handles().into_iter().zip(turns).map(check).collect()
    }
}

struct World<V: Space> {
    pools: Backends<Follower<V>>,
    routes: Vec<Route<V>>,
    entities: HashMap<Handle, Entity>,
    rng: Rng,
    spawned: usize,
    /// Those that were dropped because they came within rounding of a boundary, where either
    /// side is right.
    set_aside: usize,
}

/// How many of each event there were.
fn tally(kinds: impl Iterator<Item = EventKind>, reports: bool) -> BTreeMap<String, u64> {
    let mut tally = BTreeMap::new();
    for kind in
        kinds.filter(|kind| reports || matches!(kind, EventKind::Arrived | EventKind::Finished))
    {
        let (name, count) = match kind {
            EventKind::Passed { mark, times } => (format!("mark {mark}"), times),
            EventKind::Looped { times } => ("laps".into(), times),
            other => (format!("{other:?}"), 1),
        };
        *tally.entry(name).or_default() += count;
    }
    tally
}

impl<V: Space> World<V> {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let routes = (0..3).map(|_| {
            let builder = random_builder::<V>(&mut rng);
            let path = builder.build().unwrap();
            let marks: Vec<f32> =
                (0..rng.usize(..4)).map(|_| (0.02 + 0.96 * rng.f32()) * path.length()).collect();
            Route {
                baked: path.with_marks(&marks).unwrap(),
                model: Arc::new(reference::Path::new(&builder).unwrap()),
                marks,
            }
        });
        Self {
            pools: Backends::new(),
            routes: routes.collect(),
            entities: HashMap::new(),
            rng,
            spawned: 0,
            set_aside: 0,
        }
    }

    fn spawn(&mut self, count: usize) {
        self.spawned += count;
        let kind = self.rng.u64(..);
        for _ in 0..count {
            let (rng, mut kind) = (&mut self.rng, Rng::with_seed(kind));
            let route = rng.usize(..self.routes.len());
            let Route { baked, model, .. } = &self.routes[route];
            let mut follow =
                Follower::new(baked).delay([0.0, rng.f64(), -rng.f64()][rng.usize(..3)]);
            follow = if kind.bool() {
                follow.speed(20.0 + 2000.0 * rng.f32().powi(3))
            } else {
                follow.duration(0.3 + rng.f64())
            };
            follow = if kind.u8(..3) == 0 { follow.backwards() } else { follow };
            follow = follow.rate([1.0, 1.0, 1.0, 0.5, 0.0][kind.usize(..5)]);
            let repeat = if kind.bool() { Repeat::Restart } else { Repeat::PingPong };
            follow = match kind.u8(..5) {
                0 | 1 => follow,
                2 => follow.laps(rng.u32(2..5), repeat),
                _ => follow.endless(repeat),
            };
            follow = if kind.u8(..3) == 0 { follow.hold() } else { follow };
            let [eased, starts_on, sidesteps, placed, reports] =
                [(); 5].map(|()| kind.u8(..3) == 0);
            if eased {
                follow = follow.ease(if kind.bool() {
                    Ease::BACK_OUT
                } else {
                    Ease::cubic_bezier(0.4, 0.2, 0.6, 0.8).unwrap()
                });
            }
            let (offset, scale) = (
                if sidesteps { rng.f32() * 10.0 - 5.0 } else { 0.0 },
                if placed { rng.f32() * 2.0 } else { 1.0 },
            );
            follow = if starts_on { follow.start_at(rng.f32() * baked.length()) } else { follow };
            follow = if sidesteps { follow.offset(offset) } else { follow };
            follow = if placed {
                V::turn(follow, rng).scale(scale).translate(point::<V>(rng))
            } else {
                follow
            };
            follow =
                if reports { follow.report_start().report_laps().report_marks() } else { follow };
            let handle = self.pools.all(|pool| pool.spawn(follow.clone()).unwrap());
            let model = reference::Follower::new(&follow, Arc::clone(model)).unwrap();
            let entity = Entity {
                speed: model.speed(),
                slows: Vec::new(),
                model,
                route,
                eased,
                reports,
                offset: offset.into(),
                scale: scale.into(),
                slack: 2e-5,
            };
            self.entities.insert(handle, entity);
        }
    }

    /// Applies an operation to about a third of the followers.
    fn steer(
        &mut self,
        mut change: impl FnMut(&mut Backends<Follower<V>>, Handle, &mut Entity, &[Route<V>]),
    ) {
        for handle in self.pools.handles().into_iter().filter(|_| self.rng.u8(..3) == 0) {
            let entity = self.entities.get_mut(&handle).unwrap();
            change(&mut self.pools, handle, entity, &self.routes);
            entity.slack += 1e-5;
        }
    }

    fn apply(&mut self, op: Op) {
        match op {
            Op::Spawn(count) => self.spawn(count),
            Op::Step(dt) => self.step(dt),
            Op::Search => self.search(),
            Op::Speed(speed) => self.steer(|pools, handle, entity, _| {
                assert_eq!(pools.all(|pool| pool.set_speed(handle, speed)), Ok(true));
                entity.model.set_speed(speed);
                entity.speed = speed.abs().into();
                if entity.model.speed() == speed.into() {
                    assert_eq!(pools.first().speed(handle), Some(speed));
                }
            }),
            Op::BaseSpeed(speed) => self.steer(|pools, handle, entity, _| {
                let (rate, before) = (pools.first().rate(handle), pools.first().base_speed(handle));
                assert_eq!(pools.all(|pool| pool.set_base_speed(handle, speed)), Ok(true));
                assert_near(
                    pools.first().rate(handle).unwrap(),
                    rate.unwrap().into(),
                    1e-6 * f64::from(rate.unwrap().abs()),
                );
                entity.model.set_base_speed(speed);
                entity.speed *= f64::from(speed / before.unwrap());
                // A delay is kept in time, so the doubt about what is left of it is now more distance.
                if !entity.model.has_started() {
                    entity.slack *= f64::from(speed / before.unwrap()).max(1.0);
                }
            }),
            Op::Slow(factor, seconds) => self.steer(|pools, handle, entity, _| {
                assert_eq!(pools.all(|pool| pool.slow(handle, factor, seconds)), Ok(true));
                entity.model.slow(factor, seconds);
                entity.slows.push((factor.into(), seconds));
            }),
            Op::SetDistance(share) => self.steer(|pools, handle, entity, routes| {
                let distance = share * routes[entity.route].baked.length();
                assert_eq!(pools.all(|pool| pool.set_distance(handle, distance)), Ok(true));
                entity.model.set_distance(distance.into());
            }),
            Op::KnockBack(distance, against) => self.steer(|pools, handle, entity, _| {
                if against {
                    assert_eq!(pools.all(|pool| pool.knock_back(handle, distance)), Ok(true));
                    entity.model.knock_back(distance.into());
                } else {
                    assert_eq!(
                        pools.all(|pool| pool.knock_towards_start(handle, distance)),
                        Ok(true)
                    );
                    entity.model.knock_towards_start(distance.into());
                }
                // The ratio of the ease's greatest slope to its least, on the way up.
                entity.slack *= if entity.eased { 5.0 } else { 1.0 };
            }),
            Op::SetPath(share) => self.steer(|pools, handle, entity, routes| {
                let (old, speed) =
                    (routes[entity.route].model.length(), pools.first().speed(handle).unwrap());
                entity.route = (entity.route + 1) % routes.len();
                let Route { baked, model, .. } = &routes[entity.route];
                assert_eq!(
                    pools.all(|pool| pool.set_path(handle, baked, share * baked.length())),
                    Ok(true)
                );
                assert_near(
                    pools.first().speed(handle).unwrap(),
                    speed.into(),
                    1e-6 * f64::from(speed.abs()),
                );
                entity
                    .model
                    .set_path(baked, Arc::clone(model), (share * baked.length()).into())
                    .unwrap();
                entity.slack *= (old / model.length()).max(1.0);
            }),
            Op::Remove => {
                let gone: Vec<Handle> =
                    self.pools.handles().into_iter().filter(|_| self.rng.u8(..4) == 0).collect();
                self.remove(&gone);
            }
        }
    }

    fn remove(&mut self, handles: &[Handle]) {
        handles.iter().for_each(|handle| drop(self.entities.remove(handle)));
        self.pools.all(|pool| pool.remove_batch(handles));
    }

    fn step(&mut self, dt: f64) {
        let handles = self.pools.handles();
        let predict = |&handle: &Handle| self.pools.first().predict(handle, dt).unwrap();
        let predictions: Vec<_> = handles.iter().map(predict).collect();
        let events = self.pools.all(|pool| crate::step(pool, dt));
        let mut gone = Vec::new();
        for (handle, predicted) in handles.into_iter().zip(predictions) {
            let entity = self.entities.get_mut(&handle).unwrap();
            let own: Vec<_> = events.iter().filter(|event| event.handle() == handle).collect();
            assert!(self.pools.first().value(handle).is_none_or(|now| Some(now) == predicted));

            // Its speed in each part of the step between the ends of slows.
            let ends = entity.slows.iter().map(|slow| slow.1).filter(|&end| end < dt - 1e-9);
            let paces = ends.chain([0.0]).map(|from| {
                let factors = entity.slows.iter().filter(|slow| slow.1 > from + 1e-9);
                let speed = factors.fold(entity.speed, |speed, slow| speed * slow.0);
                speed / self.routes[entity.route].model.length()
            });
            let [least, most] = paces
                .filter(|&pace| pace > 0.0)
                .fold([f64::INFINITY, 0.0], |[least, most], pace| {
                    [least.min(pace), pace.max(most)]
                });
            entity.slack += 5e-6 * most * dt;
            entity.slows.iter_mut().for_each(|slow| slow.1 -= dt);
            let doubt = entity.slack / least;
            let after = |dt: f64| {
                tally(
                    entity.model.clone().step(dt).unwrap().iter().map(|crossing| crossing.kind),
                    true,
                )
            };
            if after((dt - doubt).max(0.0)) != after(dt + doubt) {
                self.set_aside += 1;
                gone.push(handle);
                continue;
            }
            let expected = entity.model.step(dt).unwrap();
            let wanted = tally(expected.iter().map(|crossing| crossing.kind), entity.reports);
            assert_eq!(
                tally(own.iter().map(|event| event.kind()), true),
                wanted,
                "{:?}",
                entity.model.laps()
            );
            for event in own {
                assert!(
                    expected.iter().any(|crossing| [
                        crossing.left_over,
                        crossing.left_over.min(dt)
                    ]
                    .iter()
                    .any(|left_over| (left_over - event.left_over()).abs() <= doubt)),
                    "{event:?} {expected:?}"
                );
                gone.extend((event.kind() == EventKind::Finished).then_some(handle));
            }
        }
        self.remove(&gone);
    }

    fn search(&mut self) {
        let (centre, radius, rows) =
            (point::<V>(&mut self.rng), self.rng.f32() * 120.0, self.pools.rows());
        crate::queries::check_queries(&mut self.pools, &rows, centre, radius);
        let mut near = Vec::new();
        self.pools.first().find_within(centre, radius, &mut near).unwrap();
        let started: Vec<Handle> =
            rows.iter().filter(|row| row.progress >= 0.0).map(|row| row.handle).collect();
        let leaders = self
            .pools
            .all(|pool| [pool.nearest_end(), pool.nearest_end_within(centre, radius).unwrap()]);
        for (leader, among) in leaders.into_iter().zip([started, near]) {
            let remaining = |&handle: &Handle| self.pools.first().remaining(handle).unwrap();
            assert_eq!(leader.is_some_and(|leader| among.contains(&leader)), !among.is_empty());
            assert!(
                among.iter().all(|other| remaining(&leader.unwrap()) <= remaining(other) + 0.02)
            );
        }
    }

    fn check(&mut self) {
        let (rows, ups, mut doubtful) = (self.pools.rows(), V::ups(&mut self.pools), Vec::new());
        assert_eq!(self.pools.velocities().len(), self.entities.len());
        for (row, up) in rows.into_iter().zip(ups) {
            let Entity { model, route, offset, scale, slack, eased, .. } =
                &self.entities[&row.handle];
            let (laps, Route { model: path, marks, .. }) = (model.laps(), &self.routes[*route]);
            let (distance, length) = (model.distance_at(laps), path.length());
            let reach = slack * length * if *eased { 5.0 } else { 1.0 };
            let wrapped = if path.is_closed() { distance.rem_euclid(length) } else { distance };
            let near_edge = laps.fract() != 0.0 && (laps - laps.round()).abs() < *slack;
            // A delay is none if it is less than half a tick, or less than the doubt about where the follower is.
            let starts_within = |speed: Option<f32>, dt: f64| {
                let mut model = model.clone();
                speed.into_iter().for_each(|speed| model.set_speed(speed));
                model.step(dt).unwrap().iter().any(|crossing| crossing.kind == EventKind::Started)
            };
            let starts_at_once = !model.has_started()
                && (starts_within(None, 7e-7) || starts_within(Some(1e6), slack * length / 1e6));
            if near_edge
                || starts_at_once
                || marks.iter().any(|&mark| (f64::from(mark) - wrapped).abs() < reach)
            {
                doubtful.push(row.handle);
                continue;
            }
            assert_eq!(row.progress >= 0.0, model.has_started());
            assert_near(
                self.pools.first().speed(row.handle).unwrap(),
                model.speed(),
                3e-5 * model.speed().abs(),
            );
            let got = f64::from(self.pools.first().distance(row.handle).unwrap());
            let error =
                (got - if path.is_closed() { wrapped } else { distance.clamp(0.0, length) }).abs();
            assert!(
                error.min(if path.is_closed() { length - error } else { error }) <= reach,
                "{got} is not {distance}"
            );

            // How much the frame turns within the doubt about where it is, which at a corner is a lot.
            let (pose, here) = (model.pose_at(laps), path.pose(distance));
            let turn = |share: f64| {
                let near = path.pose(distance + share * (reach + 2e-4 * length));
                near.direction.distance(here.direction) + near.up.distance(here.up)
            };
            let mut swing = turn(-1.0) + turn(1.0);
            // Just past a corner it can have turned further than at the edges of the doubt.
            if in_space(row.direction).distance(pose.direction).max(up.distance(pose.up))
                > swing + 2e-3
            {
                let shares = (1..=1000).map(|n| f64::from(n) / 1000.0).chain([1e-6]);
                let most =
                    |side: f64| shares.clone().map(|share| turn(side * share)).fold(0.0, f64::max);
                swing = most(-1.0) + most(1.0);
            }
            let tolerance = scale * (reach + 1e-5 * length + offset.abs() * (swing + 5e-3)) + 1e-4;
            assert_near(in_space(row.value).distance(pose.position), 0.0, tolerance);
            assert_near(in_space(row.direction).distance(pose.direction), 0.0, swing + 2e-3);
            assert_near(up.distance(pose.up), 0.0, swing + 5e-3);
        }
        self.set_aside += doubtful.len();
        self.remove(&doubtful);
    }
}

/// Returns how many followers were spawned, and how many of them were set aside.
fn run<V: Space>(seed: u64, ops: Vec<Op>) -> (usize, usize) {
    let mut world = World::<V>::new(seed);
    for op in [Op::Spawn(5)].into_iter().chain(ops) {
        world.apply(op);
        world.check();
    }
    (world.spawned, world.set_aside)
}

/// The least share of all followers that must be compared for as long as they live. Without it,
/// a slack that set them all aside would pass.
const LEAST_COMPARED: f64 = 0.95;

#[test]
fn every_backend_does_what_the_reference_does() {
    let (spawned, set_aside) = (Cell::new(0), Cell::new(0));
    let cases = (any::<bool>(), any::<u64>(), prop::collection::vec(op(), 1..40));
    let outcome = TestRunner::new(seeded()).run(&cases, |(flat, seed, ops)| {
        let counts = if flat { run::<Vec2>(seed, ops) } else { run::<Vec3>(seed, ops) };
        spawned.update(|sum| sum + counts.0);
        set_aside.update(|sum| sum + counts.1);
        Ok(())
    });
    outcome.unwrap();
    let compared = 1.0 - set_aside.get() as f64 / spawned.get() as f64;
    println!("compared {compared:.4} of {} followers", spawned.get());
    assert!(compared >= LEAST_COMPARED, "only {compared:.4} of the followers were compared");
}
