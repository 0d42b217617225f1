//! The workloads, and a comparison of one.

use std::cell::RefCell;

use bevy_math::{Vec3, Vec3A};

use crate::inputs::{FRAME, Flight, Walker, bullets, flights, walkers};
use crate::ours::{self, CUBIC, LINE, QUADRATIC, Shape};
use crate::side::Boxed;
use crate::stream::stream;
use crate::theirs;
use crate::timing::{Timed, alternate, on_first, thread_pool, time};

pub const NAMES: [&str; 8] =
    ["vec3", "mixed", "quadratic", "cubic", "follow", "follow_lyon", "churn", "churn_in_place"];

/// So short that nothing ends while it is measured.
pub const STEADY: f32 = 1e-5;

struct Contest {
    ours: Boxed,
    peers: Vec<(&'static str, Boxed)>,
    /// Reads and writes the bytes that we do, and nothing more.
    stream: Option<Box<dyn FnMut() + Send>>,
    dt: f32,
    /// The step with which the sides are compared, and how near their positions must be.
    check: (f32, f32),
}

type Peer<I> = (&'static str, fn(&[I]) -> Boxed);

fn tweens(
    flights: &[Flight],
    shape: Shape,
    stream: Option<Box<dyn FnMut() + Send>>,
    peers: &[Peer<Flight>],
) -> Contest {
    let peers = peers.iter().map(|&(name, make)| (name, make(flights))).collect();
    let (dt, check) = if stream.is_some() { (STEADY, 1.0) } else { (FRAME, FRAME) };
    Contest { ours: ours::swarm(flights, shape), peers, stream, dt, check: (check, 0.05) }
}

fn followers(count: usize, peers: &[Peer<Walker>]) -> Contest {
    let walkers = walkers(count);
    let peers = peers.iter().map(|&(name, make)| (name, make(&walkers))).collect();
    Contest { ours: ours::crowd(&walkers), peers, stream: None, dt: STEADY, check: (1.0, 0.25) }
}

fn contest(workload: &str, count: usize) -> Contest {
    // A row's hot numbers are its start, its duration and its control points.
    fn hot<const NUMBERS: usize>(count: usize) -> Option<Box<dyn FnMut() + Send>> {
        Some(Box::new(stream::<NUMBERS, 3>(count)))
    }
    macro_rules! both {
        ($name:literal, $make:ident) => {
            [
                (concat!($name, ", Vec3"), theirs::$make::<Vec3> as _),
                (concat!($name, ", Vec3A"), theirs::$make::<Vec3A> as _),
            ]
        };
    }
    let steady = || flights(count, workload == "mixed");
    match workload {
        "vec3" => {
            let [a, b] = both!("tween, static easing", tween_static);
            tweens(
                &steady(),
                LINE,
                hot::<8>(count),
                &[
                    a,
                    b,
                    ("bevy_curve EasingCurve", theirs::bevy_easing),
                    #[cfg(feature = "ecs")]
                    ("bevy_tweening", crate::ecs::bevy_tweening),
                ],
            )
        }
        "mixed" => {
            let [a, b] = both!("tween, a Vec per easing", tween_grouped);
            tweens(
                &steady(),
                LINE,
                hot::<8>(count),
                &[a, b, ("tween, boxed", theirs::tween_boxed::<Vec3>)],
            )
        }
        "quadratic" => tweens(
            &steady(),
            QUADRATIC,
            hot::<11>(count),
            &both!("tween, custom tween", tween_quadratic),
        ),
        "cubic" => tweens(
            &steady(),
            CUBIC,
            hot::<14>(count),
            &both!("bevy_curve CubicSegment", bevy_cubic),
        ),
        "follow" => followers(count, &[("bevy SampleAutoCurve, pre-baked", theirs::bevy_table)]),
        "follow_lyon" => followers(
            count,
            &[("lyon PathSampler", theirs::lyon), ("kurbo inv_arclen", theirs::kurbo)],
        ),
        "churn" => tweens(
            &bullets(count),
            QUADRATIC,
            None,
            &both!("tween in a DenseSlotMap", tween_slotted),
        ),
        _ => tweens(
            &bullets(count),
            QUADRATIC,
            None,
            &both!("tween, in place with no handles", tween_in_place),
        ),
    }
}

impl Contest {
    /// Panics unless every side writes the same values for two frames.
    fn check(&mut self, count: usize) {
        let (dt, tolerance) = self.check;
        let sorted = |side: &mut Boxed| {
            let mut rows = side.checked_frame(dt);
            rows.sort_unstable_by_key(|&(id, _)| id);
            assert!(rows.iter().map(|&(id, _)| id).eq(0..count));
            rows
        };
        for _ in 0..2 {
            let expected = sorted(&mut self.ours);
            for (name, peer) in &mut self.peers {
                for ((id, ours), (_, theirs)) in expected.iter().zip(sorted(peer)) {
                    // A heading is a unit vector, and has a tolerance of its own.
                    let most =
                        |axis: usize| if axis >= 2 && ours[3] != 0.0 { 2e-3 } else { tolerance };
                    let agree = (0..4).all(|axis| (ours[axis] - theirs[axis]).abs() <= most(axis));
                    assert!(agree, "for entity {id}, {name} gives {theirs:?} and we give {ours:?}");
                }
            }
        }
    }
}

/// Times are nanoseconds per entity per frame.
pub struct Outcome {
    pub workload: &'static str,
    pub entities: usize,
    /// On one thread and on two.
    pub ours: [f64; 2],
    /// The fastest first.
    pub peers: Vec<(&'static str, f64)>,
    pub stream: Option<f64>,
}

pub fn compare(workload: &'static str, entities: usize, seconds: f64) -> Outcome {
    let mut contest = contest(workload, entities);
    contest.check(entities);
    let Contest { ours, mut peers, mut stream, dt, .. } = contest;
    let (ours, pools, names) = (
        RefCell::new(ours),
        [1, 2].map(thread_pool),
        peers.iter().map(|peer| peer.0).collect::<Vec<_>>(),
    );

    // A peer comes between our two turns, so that neither finds the caches as the other left them.
    let on = |pool| -> Timed<'_> {
        let ours = &ours;
        Box::new(move |runs| {
            let ours = &mut **ours.borrow_mut();
            on_first(pool, || time(runs, || ours.frame(dt)))
        })
    };
    let mut all = vec![on(&pools[0])];
    for (_, peer) in &mut peers {
        all.push(Box::new(|runs| on_first(&pools[0], || time(runs, || peer.frame(dt)))));
    }
    if let Some(stream) = &mut stream {
        all.push(Box::new(|runs| on_first(&pools[0], || time(runs, &mut *stream))));
    }
    all.insert(2, on(&pools[1]));
    let mut times: Vec<f64> =
        alternate(seconds, &mut all).iter().map(|each| each * 1e9 / entities as f64).collect();
    let (two, mut times) = (times.remove(2), times.into_iter());
    let ours = [times.next().unwrap(), two];
    let mut peers: Vec<_> = names.into_iter().zip(&mut times).collect();
    peers.sort_by(|a, b| a.1.total_cmp(&b.1));
    Outcome { workload, entities, ours, peers, stream: times.next() }
}
