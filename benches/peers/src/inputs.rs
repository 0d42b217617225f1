//! The entities that every side is given.

use fastrand::Rng;
use tweenswarm::{Path, Vec2, Vec3};

/// Linear, and then each classic family in, out and in-out.
pub const EASES: usize = 31;
pub const QUAD_OUT: usize = 2;

/// Under churn, a bullet flies for this many seconds: 100 frames.
pub const FLIGHT: f32 = 100.0 * FRAME;
pub const FRAME: f32 = 1.0 / 60.0;

#[derive(Clone, Copy)]
pub struct Flight {
    /// The start, two control points and the end. A quadratic leaves out the second control point.
    pub points: [Vec3; 4],
    pub duration: f32,
    pub elapsed: f32,
    pub ease: usize,
}

/// Long flights, spread over their laps.
pub fn flights(count: usize, mixed: bool) -> Vec<Flight> {
    let mut rng = Rng::with_seed(1);
    let flight = |_| {
        let points = [(); 4].map(|()| Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 1000.0);
        let (duration, ease) =
            (f32::from(rng.u16(400..600)), if mixed { rng.usize(..EASES) } else { QUAD_OUT });
        Flight { points, duration, elapsed: (duration * 0.9 * rng.f32()).round(), ease }
    };
    (0..count).map(flight).collect()
}

/// One in a hundred ends in each frame, half-way through it.
pub fn bullets(count: usize) -> Vec<Flight> {
    let mut frames: Vec<f32> = (0..count).map(|index| (index % 100) as f32 + 0.5).collect();
    Rng::with_seed(2).shuffle(&mut frames);
    let timed = |(flight, frames)| Flight { duration: FLIGHT, elapsed: FRAME * frames, ..flight };
    flights(count, false).into_iter().zip::<Vec<f32>>(frames).map(timed).collect()
}

/// The points of the quadratic that is fired when one ends at `end`.
#[inline]
pub fn next_shot(end: Vec3) -> [Vec3; 3] {
    [end, Vec3::ONE, Vec3::new(end.y, end.z, end.x)]
}

/// Three cubic Béziers that join smoothly, which every library can be given as they are.
pub const ROUTE: [[f32; 2]; 10] = [
    [100.0, -40.0],
    [300.0, 40.0],
    [560.0, 100.0],
    [550.0, 250.0],
    [540.0, 400.0],
    [200.0, 450.0],
    [200.0, 650.0],
    [200.0, 850.0],
    [600.0, 950.0],
    [375.0, 1300.0],
];

pub fn route() -> Path<Vec2> {
    let curves = ROUTE[1..].as_chunks().0.iter();
    curves
        .fold(Path::starting_at(ROUTE[0]), |path, &[a, b, c]| path.cubic_to(a, b, c))
        .build()
        .unwrap()
}

#[derive(Clone, Copy)]
pub struct Walker {
    pub distance: f32,
    pub speed: f32,
}

pub fn walkers(count: usize) -> Vec<Walker> {
    let (mut rng, length) = (Rng::with_seed(1), route().length());
    (0..count)
        .map(|_| Walker { distance: 0.8 * length * rng.f32(), speed: 3.0 + 3.0 * rng.f32() })
        .collect()
}
