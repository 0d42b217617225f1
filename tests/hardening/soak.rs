//! Very many spawns through pools of a steady size.

use allocation_counter::measure;
use fastrand::Rng;
use tweenswarm::{
    Curve, Ease, Event, EventKind, Follower, Handle, Keyframe, Motion, Path, Pool, Repeat,
    Snapshot, Tween, Vec2,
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

/// `TWEENSWARM_SPAWNS` sets the length of the run.
#[test]
fn memory_stays_flat_and_every_spawn_ends_exactly_once() {
    let goal: u64 = std::env::var("TWEENSWARM_SPAWNS").map_or(2_000_000, |n| n.parse().unwrap());
    let (mut tweens, mut followers, mut rng) = (Seats::new(), Seats::new(), Rng::with_seed(1));
    let (mut bytes, mut levels) = (0, Vec::with_capacity(10));
    for tenth in 1..=10 {
        let frames = || {
            while tweens.counts[0] + followers.counts[0] < goal / 10 * tenth {
                // These live only as long as the entities of one frame.
                let (a, b) = (rng.f32(), rng.f64());
                let curve =
                    Curve::through(&[Keyframe::cubic(0.0, a), Keyframe::cubic(0.1 + b, 1.0)]);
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
            }
        };
        bytes += measure(frames).bytes_current;
        levels.push(bytes);
    }
    println!("bytes after each tenth: {levels:?}");
    println!("spawns, finishes, stops and removals: {:?} {:?}", tweens.counts, followers.counts);
    // A group may still outgrow its room once, by a quarter. A leak of a byte a spawn is far more.
    assert!(levels.iter().all(|&level| level <= levels[1] + levels[1] / 8));
}
