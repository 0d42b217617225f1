//! Very many spawns through pools of a steady size.

use std::collections::{HashSet, VecDeque};

use allocation_counter::measure;
use fastrand::Rng;
use tweenswarm::{
    Curve, Ease, Event, EventKind, Follower, Handle, Hitbox, Keyframe, Motion, Path, Pattern, Pool,
    Repeat, Shot, Shots, Snapshot, Target, Tween, Vec2,
};

const SIZE: usize = 4096;

/// Each tag is a seat, and whoever leaves one is replaced at once.
struct Seats<M: Motion> {
    pool: Pool<M>,
    snapshot: Snapshot<M>,
    events: Vec<Event<M::Value>>,
    occupants: Vec<Handle>,
    /// Spawns, and then finishes, stops and removals.
    counts: [u64; 4],
}

impl<M: Motion> Seats<M> {
    fn new() -> Self {
        let (events, occupants) = (Vec::with_capacity(SIZE), vec![Handle::NULL; SIZE]);
        Self { pool: Pool::new(), snapshot: Snapshot::new(), events, occupants, counts: [0; 4] }
    }

    fn frame(&mut self, rng: &mut Rng, make: impl Fn(&mut Rng, u64) -> M) {
        for _ in 0..16 {
            let occupant = &mut self.occupants[rng.usize(..SIZE)];
            match rng.u8(..4) {
                0 => _ = self.pool.stop(*occupant),
                1 => _ = self.pool.finish(*occupant),
                2 => _ = self.pool.set_rate(*occupant, -2.0).unwrap(),
                _ if self.pool.remove(*occupant) => {
                    (*occupant, self.counts[3]) = (Handle::NULL, self.counts[3] + 1);
                }
                _ => {}
            }
        }
        self.pool.step(0.1, &mut self.events).unwrap();
        for event in &self.events {
            assert_eq!(std::mem::take(&mut self.occupants[event.tag() as usize]), event.handle());
            self.counts[if event.kind() == EventKind::Finished { 1 } else { 2 }] += 1;
        }
        for (seat, occupant) in (0..).zip(&mut self.occupants) {
            if *occupant == Handle::NULL {
                *occupant = self.pool.spawn(make(rng, seat)).unwrap();
                self.counts[0] += 1;
            }
        }
        if rng.u8(..16) == 0 {
            self.pool.save(&mut self.snapshot).unwrap();
        }
        let [spawns, finishes, stops, removals] = self.counts;
        assert_eq!(
            [self.pool.len() as u64, spawns - finishes - stops - removals],
            [SIZE as u64; 2]
        );
    }
}

/// Calls `frame` until it says that there have been `TWEENSWARM_SPAWNS` spawns, or else `usual`.
fn assert_flat_memory(usual: u64, mut frame: impl FnMut() -> u64) {
    let goal: u64 = std::env::var("TWEENSWARM_SPAWNS").map_or(usual, |n| n.parse().unwrap());
    let (mut bytes, mut levels) = (0, Vec::with_capacity(10));
    for tenth in 1..=10 {
        bytes += measure(|| while frame() < goal / 10 * tenth {}).bytes_current;
        levels.push(bytes);
    }
    println!("bytes after each tenth: {levels:?}");
    // A group may still outgrow its room once, by a quarter. A leak of a byte a spawn is far more.
    assert!(levels.iter().all(|&level| level <= levels[1] + levels[1] / 8), "{levels:?}");
}

#[test]
fn memory_stays_flat_and_every_spawn_ends_exactly_once() {
    let (mut tweens, mut followers, mut rng) = (Seats::new(), Seats::new(), Rng::with_seed(1));
    assert_flat_memory(2_000_000, || {
        // These live only as long as the entities of one frame.
        let (a, b) = (rng.f32(), rng.f64());
        let curve = Curve::through(&[Keyframe::cubic(0.0, a), Keyframe::cubic(0.1 + b, 1.0)]);
        let curve = curve.build().unwrap();
        let custom = Ease::from_fn_within(1e-3, |t| t * (b + t).sqrt()).unwrap();
        let eases = [Ease::QUAD_OUT, custom, Ease::curve(&curve).unwrap()];
        let path = Path::<Vec2>::catmull_rom(&[[0.0, 0.0], [5.0, a], [9.0, 0.0]]);
        let path = path.build().unwrap();

        let ease = |rng: &mut Rng| rng.choice(&eases).unwrap().clone();
        tweens.frame(&mut rng, |rng, tag| {
            let tween = if rng.bool() {
                Tween::track(&curve)
            } else {
                Tween::line(0.0, 1.0).ease(ease(rng))
            };
            tween.duration(rng.f64() * 0.3).laps(rng.u32(1..3), Repeat::PingPong).tag(tag)
        });
        followers.frame(&mut rng, |rng, tag| {
            Follower::new(&path).ease(ease(rng)).speed(20.0 + 80.0 * rng.f32()).tag(tag)
        });
        tweens.counts[0] + followers.counts[0]
    });
}

/// In every frame an emitter, its plan and its anchor are replaced, and the targets get new ids.
#[test]
fn memory_stays_flat_and_every_shot_ends_exactly_once_among_emitters_and_hits() {
    let (mut pool, mut snapshot, mut rng) = (Shots::new(), Snapshot::new(), Rng::with_seed(2));
    let (mut events, mut hits) = (Vec::with_capacity(8 * SIZE), Vec::with_capacity(8 * SIZE));
    let (mut guns, mut live) = (VecDeque::new(), HashSet::with_capacity(8 * SIZE));
    let (mut spawns, mut grazes, mut ends) = (0, 0, HashSet::new());
    pool.set_bounds([-100.0, -100.0], [100.0, 100.0]).unwrap();
    pool.set_default_hitbox(Hitbox::new(1.0).pierce(1)).unwrap();
    // Its many groups take half a million spawns to reach their sizes.
    assert_flat_memory(2_500_000, || {
        let mut point = || Vec2::new(rng.f32(), rng.f32()) * 160.0 - 80.0;
        let muzzle = pool.add_anchor(point()).unwrap();
        let shot = |speed, seconds| Shot::new().speed(speed).lasting(seconds).report_start();
        let shards = Pattern::fan(3, 1.0).of(shot(150.0, 0.3).turn(2.0));
        let plan =
            shot(120.0, 0.15).split(shards).then(Shot::new().homing(muzzle, 3.0).lasting(0.2));
        let emitter = pool.emit(Pattern::ring(16).of(&plan).every(0.03).spin(0.1).from(muzzle));
        guns.push_back((emitter.unwrap(), muzzle));
        if guns.len() > 4 {
            let (emitter, muzzle) = guns.pop_front().unwrap();
            assert!(pool.stop_emitter(emitter) && pool.remove_anchor(muzzle));
        }

        let targets: [_; 24] = std::array::from_fn(|number| {
            Target::circle(spawns + number as u64, point(), 6.0).graze(9.0).moved_by(point() / 20.0)
        });
        pool.step_against(0.1, &targets, &mut events, &mut hits).unwrap();
        grazes += hits.iter().filter(|hit| hit.is_graze()).count();
        for event in &events {
            if event.kind() == EventKind::Started {
                assert!(live.insert(event.handle()));
                spawns += 1;
            } else {
                assert!(live.remove(&event.handle()), "{event:?}");
                ends.insert(event.kind());
            }
        }
        assert_eq!(pool.len(), live.len());
        if rng.u8(..16) == 0 {
            pool.save(&mut snapshot).unwrap();
        }
        spawns
    });
    assert_eq!(ends, HashSet::from([EventKind::Finished, EventKind::LeftBounds, EventKind::Hit]));
    assert!(grazes > 0);
}
