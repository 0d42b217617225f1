//! Paths as very many short chords.

use glam::{DQuat, DVec3};

use super::tween::de_casteljau;
use crate::geometry::Part;
use crate::{Error, PathBuilder, Spatial};

/// Chords in each span of a curve.
const CHORDS: usize = 2048;

/// A place on a path. In 2D every z is 0 and `up` is +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where it is.
    pub position: DVec3,
    /// The unit direction.
    pub direction: DVec3,
    /// The frame's unit up.
    pub up: DVec3,
}

/// One path. It takes about 200 kB for each span of a curve.
#[derive(Clone, Debug)]
pub struct Path {
    /// Each chord's distance from the start, and its pose there. The last is the end point.
    chords: Vec<(f64, Pose)>,
    closed: bool,
    /// For each chord, a turn about its direction: at its start, and more for each unit along it.
    rolls: Vec<[f64; 2]>,
}

impl Path {
    /// The path that `builder` describes. Its tolerance plays no part.
    ///
    /// # Errors
    /// If the description would be refused.
    pub fn new<V: Spatial>(builder: &PathBuilder<V>) -> Result<Self, Error> {
        let (outline, fixed_up) = builder.resolve()?;
        let vertical = fixed_up.unwrap_or(DVec3::Y);
        let mut lines: Vec<Vec<DVec3>> = Vec::new();
        for (part, points) in outline.parts()? {
            let curve = |at: &dyn Fn(f64) -> DVec3| {
                {
                    // A very short chord at each end gives a corner its true directions.
                    let inner = (1..CHORDS).map(|i| i as f64 / CHORDS as f64);
                    [0.0, 1e-6].into_iter().chain(inner).chain([1.0 - 1e-6, 1.0]).map(at).collect()
                }
            };
            match part {
                Part::Move => {}
                Part::Lines(_) | Part::Bezier(1) => lines.push(points.to_vec()),
                Part::Bezier(_) => {
                    let axes = [0, 1, 2]
                        .map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
                    lines
                        .push(curve(&|t| axes.each_ref().map(|axis| de_casteljau(axis, t)).into()));
                }
                Part::Arc(arc) => {
                    let on = |angle: f64| arc.a * libm::cos(angle) + arc.b * libm::sin(angle);
                    lines.push(curve(&|t| {
                        points[0] - on(-arc.sweep / 2.0) + on(arc.sweep * (t - 0.5))
                    }));
                }
                Part::Spline(_) => {
                    let padded = padded(points, outline.is_ring());
                    lines.extend(padded.windows(4).map(|span| curve(&|t| barry_goldman(span, t))));
                }
            }
        }
        let (first, last) = outline.ends();
        if outline.is_closed() && !outline.is_ring() {
            lines.push(vec![last, first]);
        }

        let flat = size_of::<V>() == size_of::<[f32; 2]>();
        let mut end = Pose {
            position: first,
            direction: DVec3::X,
            up: if flat { DVec3::Z } else { upright(DVec3::X, vertical) },
        };
        let (mut chords, mut distance) = (Vec::new(), 0.0);
        let pairs = lines.iter().flat_map(|line| line.windows(2));
        // Chords that are only rounding have no direction.
        for pair in pairs.filter(|pair| pair[0].distance(pair[1]) > 1e-14 * pair[0].length()) {
            let direction = (pair[1] - pair[0]).normalize();
            let up = match chords.is_empty() {
                _ if flat => DVec3::Z,
                true => upright(direction, vertical),
                false => carry(end, direction),
            };
            chords.push((distance, Pose { position: pair[0], direction, up }));
            end = Pose { position: pair[1], direction, up };
            distance += pair[0].distance(pair[1]);
        }
        chords.push((distance, end));
        let (start, closed) = (chords[0].1, outline.is_closed());
        let back = if flat || !closed { start.up } else { carry(end, start.direction) };
        // A closed path spreads the roll that a lap leaves over its length.
        let rate = if distance > 0.0 { roll(back, start) / distance } else { 0.0 };
        let rolls = chords.iter().map(|chord| [rate * chord.0, rate]).collect();
        let mut path = Self { chords, closed, rolls };
        if let Some(up) = fixed_up {
            path.stand_upright(up);
        }
        Ok(path)
    }

    /// Stands each chord upright, unless it is within 15° of vertical. A run of those is carried on
    /// from the chord before it, and rolls evenly to meet the chord after it.
    fn stand_upright(&mut self, up: DVec3) {
        let count = self.chords.len();
        let steep: Vec<bool> = (self.chords.iter())
            .map(|chord| chord.1.direction.dot(up).abs() > libm::cos(15_f64.to_radians()))
            .collect();
        if !steep.contains(&false) {
            return;
        }
        for index in (0..count).filter(|&index| !steep[index]) {
            let pose = &mut self.chords[index].1;
            (pose.up, self.rolls[index]) = (upright(pose.direction, up), [0.0; 2]);
        }
        let closed = self.closed;
        let before = |index: usize| index.checked_sub(1).or(closed.then_some(count - 1));
        let after = |index: usize| (closed || index + 1 < count).then_some((index + 1) % count);
        for first in (0..count).filter(|&i| steep[i] && before(i).is_none_or(|i| !steep[i])) {
            // Each chord of the run, with how far into the run it starts.
            let (mut run, mut length, mut next) = (Vec::new(), 0.0, Some(first));
            let mut last = self.chords[before(first).unwrap_or(first)].1;
            while let Some(index) = next.filter(|&index| steep[index]) {
                let (start, pose) = &mut self.chords[index];
                pose.up = carry(last, pose.direction);
                last = *pose;
                run.push((index, length));
                length += -*start + self.chords[(index + 1).min(count - 1)].0;
                next = after(index);
            }
            let exit = next.map(|index| self.chords[index].1);
            let whole = exit.map_or(0.0, |exit| roll(carry(last, exit.direction), exit));
            for (index, along) in run {
                self.rolls[index] = match before(first) {
                    Some(_) if length > 0.0 => [whole * along / length, whole / length],
                    _ => [whole, 0.0],
                };
            }
        }
    }

    /// The arc length.
    #[must_use]
    pub fn length(&self) -> f64 {
        self.chords[self.chords.len() - 1].0
    }

    /// Whether distances wrap.
    #[must_use]
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The pose at `distance`, wrapped or clamped. One that is not finite counts as 0.
    #[must_use]
    pub fn pose(&self, distance: f64) -> Pose {
        let length = self.length();
        if length == 0.0 || !distance.is_finite() {
            return self.chords[0].1;
        }
        let distance =
            if self.closed { distance.rem_euclid(length) } else { distance.clamp(0.0, length) };
        let index = self.chords.partition_point(|chord| chord.0 <= distance) - 1;
        let ((start, Pose { position, direction, up }), [roll, rate]) =
            (self.chords[index], self.rolls[index]);
        let (sin, cos) = libm::sincos(roll + rate * (distance - start));
        Pose {
            position: position + direction * (distance - start),
            direction,
            up: up * cos + direction.cross(up) * sin,
        }
    }
}

/// The up that is nearest to `vertical`. Going straight up or down, it is that of having pitched from +X.
fn upright(direction: DVec3, vertical: DVec3) -> DVec3 {
    let pitched = DVec3::X.cross(vertical).normalize_or(DVec3::Z).cross(direction);
    vertical.reject_from(direction).normalize_or(pitched)
}

/// The turn about `pose`'s direction that takes `up` to its own.
fn roll(up: DVec3, pose: Pose) -> f64 {
    libm::atan2(up.cross(pose.up).dot(pose.direction), up.dot(pose.up))
}

/// The up after the least turn from `pose`'s direction to `direction`.
fn carry(pose: Pose, direction: DVec3) -> DVec3 {
    let (axis, cos) = (pose.direction.cross(direction), pose.direction.dot(direction));
    let turn = if cos > -1.0 + 1e-12 {
        DQuat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + cos).normalize()
    } else {
        DQuat::IDENTITY
    };
    (turn * pose.up).reject_from(direction).normalize()
}

/// A spline's distinct points, with a neighbour before the first span and after the last.
fn padded(points: &[DVec3], ring: bool) -> Vec<DVec3> {
    let mut points = points.to_vec();
    points.extend(ring.then_some(points[0]));
    points.dedup();
    match points[..] {
        [_, second, ..] if ring => [&[points[points.len() - 2]], &points[..], &[second]].concat(),
        [first, second, ..] => {
            let (last, before) = (points[points.len() - 1], points[points.len() - 2]);
            [&[first + (first - second)], &points[..], &[last + (last - before)]].concat()
        }
        _ => Vec::new(),
    }
}

/// The middle span of a centripetal Catmull-Rom spline, by Barry and Goldman's pyramid.
fn barry_goldman(p: &[DVec3], fraction: f64) -> DVec3 {
    let mut knots = [0.0; 4];
    (1..4).for_each(|i| knots[i] = knots[i - 1] + p[i].distance(p[i - 1]).sqrt());
    let t = knots[1] + (knots[2] - knots[1]) * fraction;
    let mix = |a: DVec3, b: DVec3, from: usize, to: usize| {
        a + (b - a) * ((t - knots[from]) / (knots[to] - knots[from]))
    };
    let [a, b, c] = [0, 1, 2].map(|i| mix(p[i], p[i + 1], i, i + 1));
    mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
}
