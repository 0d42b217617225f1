//! When a shot leaves the bounds: when it is beyond one of their faces, and its velocity, without that
//! of any wave, takes it further away.

use std::f32::consts::TAU;

use crate::bound::Bound;
use crate::kernel::{Flight, Stage, State};
use crate::lanes::{Scalar, vector};

/// What a search found. Times are the flight's own.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    At(f32),
    /// It does not leave before this time. The search gave up there, or was asked to go no further.
    NotBefore(f32),
}

/// How far inside a face a shot is, and how fast it is moving out, with its wave and without.
#[derive(Clone, Copy)]
struct Approach {
    gap: f32,
    speed: f32,
    steady_speed: f32,
}

impl Approach {
    fn is_leaving(self) -> bool {
        self.gap < 0.0 && self.steady_speed > 0.0
    }

    /// The least time until it could be leaving, with an acceleration of at most `most`, or `steady_most`
    /// without its wave.
    #[inline]
    fn safe_time(self, [most, steady_most]: [f32; 2]) -> f32 {
        let Self { gap, speed, steady_speed } = self;
        let time = if gap < 0.0 {
            -steady_speed / steady_most
        } else {
            let root = (speed * speed + 2.0 * most * gap).sqrt();
            if speed > 0.0 { 2.0 * gap / (speed + root) } else { (root - speed) / most }
        };
        // A face at infinity, or a shot that never moves, gives NaN.
        time.at_most(f32::INFINITY)
    }
}

impl<const D: usize> Flight<f32, D> {
    /// Searches from the time `start` to `end`. A curved flight that pokes out for less than `stride` may be
    /// missed.
    #[inline(always)]
    pub(super) fn exit(&self, bounds: &[[f32; 3]; 2], [start, end]: [f32; 2], stride: f32) -> Exit {
        if self.stages.with(Stage::Residue, false).has_stages() {
            return self.curved_exit(bounds, [start, end], stride);
        }
        let mut soonest = f32::INFINITY;
        for (axis, velocity) in self.heading.map(|x| x * self.speed).into_iter().enumerate() {
            let face = bounds[usize::from(velocity > 0.0)][axis];
            if velocity != 0.0 {
                soonest =
                    soonest.at_most((face - self.origin[axis] - self.residue[axis]) / velocity);
            }
        }
        if soonest < end { Exit::At(soonest.at_least(start)) } else { Exit::NotBefore(end) }
    }

    /// Takes steps that are certain not to pass the exit, from a bound on the acceleration. Near an exit they
    /// converge as Newton's method does.
    #[inline(never)]
    fn curved_exit(&self, bounds: &[[f32; 3]; 2], [start, end]: [f32; 2], stride: f32) -> Exit {
        /// A shot that circles inside the bounds would take steps for ever, so it is searched a part at a time.
        const MOST_STEPS: usize = 24;
        let look = |time| {
            let state = self.at(Scalar::ALL, time);
            (self.approaches(bounds, &state), state)
        };
        let leaves =
            |faces: &[[Approach; 2]; D]| faces.as_flattened().iter().any(|face| face.is_leaving());
        let (mut time, (mut faces, mut state)) = (start, look(start));
        if leaves(&faces) {
            return Exit::At(start);
        }
        for _ in 0..MOST_STEPS {
            let window = time.at_least(2.0).at_most(end - time);
            let most = self.most_acceleration(&state, time, window);
            let safe = faces
                .as_flattened()
                .iter()
                .fold(window, |safe, face| safe.at_most(face.safe_time(most)));
            let next = (time + safe.at_least(stride).at_least(time * 1e-6)).at_most(end);
            if next <= time + safe && next >= end {
                return Exit::NotBefore(end);
            }
            let (later, later_state) = look(next);
            if leaves(&later) {
                return Exit::At(if next <= time + safe {
                    next
                } else {
                    crossing((time, faces), (next, later), |time| look(time).0)
                });
            }
            (time, faces, state) = (next, later, later_state);
            if time >= end {
                break;
            }
        }
        Exit::NotBefore(time)
    }

    #[inline(always)]
    fn approaches(&self, [low, high]: &[[f32; 3]; 2], state: &State<f32, D>) -> [[Approach; 2]; D] {
        std::array::from_fn(|axis| {
            let (origin, offset) = (self.origin[axis], state.offset[axis]);
            let (speed, steady_speed) = (state.motion[axis], state.velocity[axis]);
            [
                Approach {
                    gap: offset - (low[axis] - origin),
                    speed: -speed,
                    steady_speed: -steady_speed,
                },
                Approach { gap: (high[axis] - origin) - offset, speed, steady_speed },
            ]
        })
    }

    /// A bound on the acceleration along any axis, for `window` seconds from `time`: with the wave, and without.
    #[inline(always)]
    fn most_acceleration(&self, state: &State<f32, D>, time: f32, window: f32) -> [f32; 2] {
        let largest = |vector| vector::largest::<Scalar, D>(Scalar::ALL, vector);
        let is_limited = self.stages.has(Stage::Limit) && time >= self.limit_time;
        // With drag, a rate of change only decays.
        let thrust =
            if is_limited { 0.0 } else { (self.acceleration - self.drag * state.speed).abs() };
        let bend = self.turn.abs() * (state.speed.abs() + thrust * window);
        let fall = largest(vector::add_scaled::<Scalar, D>(self.gravity, state.drift, -self.drag))
            + largest(self.jerk) * (time + window);
        let sway = self.frequency * TAU + self.turn.abs();
        let steady = thrust + bend + fall;
        [steady + self.amplitude.abs() * sway * sway, steady]
    }
}

/// When a shot begins to leave, between a time at which it is not leaving and one at which it is.
fn crossing<const D: usize>(
    mut inside: (f32, [[Approach; 2]; D]),
    mut outside: (f32, [[Approach; 2]; D]),
    look: impl Fn(f32) -> [[Approach; 2]; D],
) -> f32 {
    /// Over less time than this, the flight is taken to be straight.
    const STRAIGHT: f32 = 1.0 / 120.0;
    while outside.0 - inside.0 > STRAIGHT.at_least(outside.0 * 1e-6) {
        let middle = (inside.0 + outside.0) / 2.0;
        let faces = look(middle);
        let leaves = faces.as_flattened().iter().any(|face| face.is_leaving());
        *(if leaves { &mut outside } else { &mut inside }) = (middle, faces);
    }
    let pairs = inside.1.as_flattened().iter().zip(outside.1.as_flattened());
    let share =
        pairs.filter(|(_, after)| after.is_leaving()).fold(1.0, |share: f32, (before, after)| {
            // It begins to leave once it is both outside and heading away.
            let sign_changes =
                [[before.gap, after.gap], [-before.steady_speed, -after.steady_speed]];
            let shares =
                sign_changes.map(|[from, to]| if from > 0.0 { from / (from - to) } else { 0.0 });
            shares[0].at_least(shares[1]).at_most(share)
        });
    inside.0 + (outside.0 - inside.0) * share
}
