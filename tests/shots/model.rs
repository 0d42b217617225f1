//! Random operations on shots, through the reference and every backend.

use bytemuck::{bytes_of, cast_slice};
use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::reference::{self, ShotEvent, ShotState};
use tweenswarm::{Event, EventKind, Handle, Shot, Shots, Vec2, Vec3};

use crate::random::{
    Space, Stage, TICK, assert_near, between, each_seed, maybe, point, seconds, tolerances, wide,
};

struct Entity {
    handle: Handle,
    model: reference::Shot,
    homes: bool,
    rate: f64,
    top_speed: f64,
    /// It has not been stepped, and may have begun part-way.
    is_new: bool,
    began_early: bool,
    /// Its pace has changed since the last step, so looking back does not show where it was.
    is_retimed: bool,
}

struct World<V: Space> {
    stage: Stage<Shot<V>>,
    entities: Vec<Entity>,
    bounds: Option<[DVec3; 2]>,
    last_step: f64,
}

/// Every output of a sample.
struct Rows<V> {
    handles: Vec<Handle>,
    tags: Vec<u64>,
    ages: Vec<f32>,
    /// Positions, directions and velocities.
    vectors: [Vec<V>; 3],
}

impl<V: Space> Rows<V> {
    fn of(pool: &Shots<V>, offset: f64) -> Self {
        let (mut handles, mut tags, mut ages) = (Vec::new(), Vec::new(), Vec::new());
        let mut vectors = [(); 3].map(|()| Vec::new());
        let [positions, directions, velocities] = &mut vectors;
        let sample = pool.sample().at(offset).handles(&mut handles).tags(&mut tags).ages(&mut ages);
        sample.values(positions).directions(directions).velocities(velocities).write().unwrap();
        Self { handles, tags, ages, vectors }
    }

    fn bits(&self) -> Vec<u32> {
        let vectors = self.vectors.iter().flat_map(|vectors| cast_slice::<V, u32>(vectors));
        vectors.chain(cast_slice(&self.ages)).copied().collect()
    }
}

impl Entity {
    /// For its velocity, its position and its direction, which is less certain the slower it moves.
    fn tolerances(&mut self, state: &ShotState) -> [f64; 3] {
        self.top_speed = self.top_speed.max(state.motion.length());
        let [velocity, position] = tolerances(self.top_speed, state.age);
        let speed = if state.motion == DVec3::ZERO { 50.0 } else { state.motion.length() };
        [velocity, position, velocity / speed]
    }

    /// How far off, in its own seconds, a pool may be about when it leaves `bounds`. The search for that takes
    /// up to 1/120 s of a curve to be straight, which is off by 9e-6 of its acceleration. Here that acceleration
    /// is at most some 20 times its top speed.
    fn exit_slack(&mut self, state: &ShotState, bounds: Option<[DVec3; 2]>) -> f64 {
        let Some([low, high]) = bounds else { return 0.0 };
        let (at, motion) = (state.position, state.motion);
        let gap = self.tolerances(state)[1] + 2e-4 * self.top_speed.max(100.0);
        let beyond = |axis: usize| {
            if motion[axis] > 0.0 { at[axis] - high[axis] } else { low[axis] - at[axis] }
        };
        let faces = (0..3).filter(|&axis| motion[axis] != 0.0 && beyond(axis) > -gap);
        faces
            .map(|axis| (gap / motion[axis].abs()).min(1.0 / 240.0) + 2.0 * TICK)
            .fold(0.0, f64::max)
    }

    fn check_event<V: Space>(
        &mut self,
        got: &Event<V>,
        wanted: &ShotEvent,
        bounds: Option<[DVec3; 2]>,
    ) {
        let state = &wanted.state;
        assert_eq!((got.kind(), got.tag()), (wanted.kind, state.tag));
        let [_, position, direction] = self.tolerances(state);
        let late = (wanted.left_over - got.left_over()) * self.rate;
        if wanted.kind == EventKind::LeftBounds {
            let slack = self.exit_slack(state, bounds) + self.rate * TICK;
            assert_near("time of leaving", DVec3::X * late, DVec3::ZERO, slack);
            // Over that time it has accelerated by under 10,000, and its time is rounded to a tick.
            let tick = self.rate.max(1.0) * TICK;
            let position = position + 5e3 * late * late + state.motion.length() * tick;
            assert_near("exit", wide(got.value()), state.position + state.motion * late, position);
        } else {
            assert!(late.abs() < 1e-12, "{got:?} is not {wanted:?}");
            // Homing rewrites the shot from the present, and so forgets a start that was before its spawn.
            if self.homes
                && self.began_early
                && wanted.kind == EventKind::Started
                && state.age == 0.0
            {
                return;
            }
            assert_near("event's value", wide(got.value()), state.position, position);
            assert_near("event's direction", wide(got.direction()), state.direction, direction);
        }
    }
}

impl<V: Space> World<V> {
    fn spawn(&mut self, rng: &mut Rng) {
        let (cast, homes) = (self.stage.cast, rng.u8(..3) == 0);
        let shot = cast.aimed(cast.plan::<V>(rng, homes, false), rng);
        let shot =
            if rng.u8(..4) == 0 { shot.from(cast.base) } else { shot.from(point::<V>(rng, 200.0)) };
        let delay = maybe(rng, 3, 0.0, |_, rng| seconds(rng, -0.2, 0.4));
        let shot = shot.delay(delay);
        self.entities.push(Entity {
            handle: self.stage.all(|pool| pool.spawn(shot.clone()).unwrap()),
            model: reference::Shot::new(&shot, &self.stage.scene).unwrap(),
            homes,
            rate: 1.0,
            top_speed: 0.0,
            is_new: true,
            began_early: delay < 0.0,
            is_retimed: false,
        });
    }

    fn steer(&mut self, rng: &mut Rng) {
        let (stage, index) = (&mut self.stage, rng.usize(..self.entities.len().max(1)));
        let Some(entity) =
            self.entities.get_mut(index).filter(|one| !(one.is_new && one.began_early))
        else {
            return;
        };
        let (handle, model, vector) = (entity.handle, &mut entity.model, point::<V>(rng, 150.0));
        let was_there = match rng.u8(..10) {
            0..3 => {
                let velocity = vector * f32::from(rng.u8(..6) > 0);
                model.set_velocity(velocity);
                stage.all(|pool| pool.set_velocity(handle, velocity))
            }
            3 | 4 => {
                let restitution = between(rng, 0.3, 1.2);
                model.bounce(vector, restitution);
                stage.all(|pool| pool.bounce(handle, vector, restitution))
            }
            5 => {
                model.reflect(vector);
                stage.all(|pool| pool.reflect(handle, vector))
            }
            6 | 7 if !entity.is_new => {
                let rate = [0.0, 0.25, 0.5, 1.0, 2.0, 2.0][rng.usize(..6)];
                model.set_rate(rate).unwrap();
                (entity.rate, entity.is_retimed) = (rate.into(), true);
                stage.all(|pool| pool.set_rate(handle, rate))
            }
            _ => {
                (model.paused, entity.is_retimed) = (rng.bool(), true);
                Ok(stage.all(
                    |pool| if model.paused { pool.pause(handle) } else { pool.resume(handle) },
                ))
            }
        };
        assert_eq!(was_there, Ok(true));
    }

    fn set_bounds(&mut self, rng: &mut Rng) {
        let reach = between(rng, 150.0, 400.0);
        let half: V = bytemuck::pod_read_unaligned(&cast_slice(&[reach; 3])[..size_of::<V>()]);
        let centre = point::<V>(rng, 50.0);
        let (low, high) = (centre - half, centre + half);
        self.stage.all(|pool| pool.set_bounds(low, high)).unwrap();
        self.stage.scene.set_bounds(low, high);
        self.bounds = Some([low, high].map(wide));
    }

    /// Removes the homing shots that will pass close to their target, or have it straight behind them. Which
    /// way those turn depends on the last bit.
    fn drop_the_chaotic(&mut self, dt: f64) {
        let Some(target) = self.stage.pools[0].anchor(self.stage.cast.targets[0]) else { return };
        for entity in self.entities.extract_if(.., |entity| {
            let state = entity.model.state();
            let (gap, travel) = (wide(target) - state.position, state.velocity.length() * dt);
            let is_in_line = gap.normalize().cross(state.direction).length() < 0.1;
            let is_behind = gap.dot(state.direction) < 0.0;
            entity.homes && (gap.length() < 20.0 + travel.min(40.0) || is_in_line && is_behind)
        }) {
            assert!(self.stage.all(|pool| pool.remove(entity.handle)));
        }
    }

    fn step(&mut self, dt: f64) {
        self.drop_the_chaotic(dt);
        let (events, mut seen) = (self.stage.step(dt), 0);
        self.last_step = dt;
        self.entities.retain_mut(|entity| {
            let wanted = entity.model.step(&self.stage.scene, &mut Vec::new());
            let got: Vec<_> =
                events.iter().filter(|event| event.handle() == entity.handle).collect();
            seen += got.len();
            (entity.is_new, entity.is_retimed) = (false, false);
            for (got, wanted) in got.iter().zip(&wanted) {
                entity.check_event(got, wanted, self.bounds);
            }
            if got.len() == wanted.len() {
                return !entity.model.has_ended();
            }
            // They may disagree only about which side of the step's end it leaves on.
            let (kind, left_over) = match wanted.get(got.len()) {
                Some(event) => (event.kind, event.left_over),
                None => (got[wanted.len()].kind(), got[wanted.len()].left_over()),
            };
            let slack = entity.exit_slack(&entity.model.state(), self.bounds);
            let is_close = kind == EventKind::LeftBounds && left_over * entity.rate <= slack;
            assert!(is_close, "{got:?} is not {wanted:?}");
            self.stage.all(|pool| pool.remove(entity.handle));
            false
        });
        assert_eq!(seen, events.len());
    }

    /// `offset` is 0, or looks back.
    fn check_sample(&mut self, offset: f64) {
        self.stage.all(|pool| Rows::of(pool, offset).bits());
        let pool = self.stage.pools.last().unwrap();
        let rows = Rows::of(pool, offset);
        assert_eq!(rows.handles.len(), self.entities.len());
        for entity in &mut self.entities {
            let handle = entity.handle;
            let row = rows.handles.iter().position(|&one| one == handle).unwrap();
            let got = rows.vectors.each_ref().map(|vectors| vectors[row]);
            if offset == 0.0 {
                let read = [pool.value(handle), pool.direction(handle), pool.velocity(handle)];
                assert_eq!(
                    cast_slice::<V, u32>(&read.map(Option::unwrap)),
                    cast_slice::<V, u32>(&got)
                );
                assert_eq!(rows.tags[row], entity.model.state().tag);
            } else {
                let looked_back = pool.predict(handle, offset).unwrap().unwrap();
                assert_eq!(bytes_of(&looked_back), bytes_of(&got[0]), "{looked_back:?} {got:?}");
            }
            if entity.model.has_ended() || offset < 0.0 && entity.is_retimed {
                continue;
            }
            let state = entity.model.predict(offset, &self.stage.scene).unwrap();
            let [velocity, position, direction] = entity.tolerances(&state);
            assert_near("position", wide(got[0]), state.position, position);
            assert_near("direction", wide(got[1]), state.direction, direction);
            if offset == 0.0 {
                let own = pool.own_velocity(handle).unwrap();
                assert_near("own velocity", wide(own), state.velocity, velocity);
            }
            let rate = if entity.model.paused || state.age < 0.0 { 0.0 } else { entity.rate };
            assert_near("velocity", wide(got[2]), state.motion * rate, velocity * rate);
            let [age, wanted] = [rows.ages[row].into(), state.age].map(|age| DVec3::X * age);
            assert_near("age", age, wanted, 5e-7 * (1.0 + state.age.abs()));
            if offset == 0.0 {
                let elapsed = DVec3::X * pool.progress(handle).unwrap().elapsed();
                assert_near("elapsed time", elapsed, wanted, 5e-7 * (1.0 + state.age.abs()));
            }
        }
    }

    fn check_prediction(&mut self, rng: &mut Rng) {
        let (index, ahead) = (rng.usize(..self.entities.len().max(1)), seconds(rng, 0.02, 1.0));
        let Some(entity) = self.entities.get_mut(index) else { return };
        let state = entity.model.predict(ahead, &self.stage.scene).unwrap();
        let got = self.stage.all(|pool| pool.predict(entity.handle, ahead)).unwrap().unwrap();
        let slack = entity.exit_slack(&state, self.bounds);
        let tolerance =
            entity.tolerances(&state)[1] + state.motion.length() * slack + 5e3 * slack * slack;
        assert_near("prediction", wide(got), state.position, tolerance);
    }
}

fn random_operations<V: Space>(rng: &mut Rng) {
    let stage = Stage::new(rng);
    let mut world = World::<V> { stage, entities: Vec::new(), bounds: None, last_step: 0.0 };
    let has_bounds = rng.bool();
    (0..20).for_each(|_| world.spawn(rng));
    for _ in 0..80 {
        match rng.u8(..20) {
            0..3 => world.spawn(rng),
            3..8 => world.steer(rng),
            8..11 => world.stage.disturb_anchor(rng),
            11 if has_bounds => world.set_bounds(rng),
            12 => world.step(seconds(rng, 0.0, 0.8) * f64::from(rng.bool())),
            _ => world.step(seconds(rng, 0.0, 0.1)),
        }
        world.check_sample(0.0);
        V::check_angles(&world.stage.pools[0]);
        world.check_prediction(rng);
        // An odd number of 4 ticks is never just as a leg ends.
        let back = (world.last_step * rng.f64() / (8.0 * TICK)).floor() * 8.0 * TICK + 4.0 * TICK;
        if back < world.last_step {
            world.check_sample(-back);
        }
    }
}

#[test]
fn shots_in_2d_follow_the_reference_on_every_backend() {
    each_seed(24, random_operations::<Vec2>);
}

#[test]
fn shots_in_3d_follow_the_reference_on_every_backend() {
    each_seed(24, random_operations::<Vec3>);
}
