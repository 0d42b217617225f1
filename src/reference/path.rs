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
    /// The turn about the direction that a whole lap adds, to close the seam.
    roll: f64,
}

impl Path {
    /// The path that `builder` describes. Its tolerance plays no part.
    ///
    /// # Errors
    /// If the description would be refused.
    pub fn new<V: Spatial>(builder: &PathBuilder<V>) -> Result<Self, Error> {
        let outline = &builder.outline;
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
            up: if flat { DVec3::Z } else { DVec3::Y },
        };
        let (mut chords, mut distance) = (Vec::new(), 0.0);
        let pairs = lines.iter().flat_map(|line| line.windows(2));
        // Chords that are only rounding have no direction.
        for pair in pairs.filter(|pair| pair[0].distance(pair[1]) > 1e-14 * pair[0].length()) {
            let direction = (pair[1] - pair[0]).normalize();
            let up = match chords.is_empty() {
                _ if flat => DVec3::Z,
                true => DVec3::Y
                    .reject_from(direction)
                    .try_normalize()
                    .unwrap_or(DVec3::Z.cross(direction)),
                false => carry(end, direction),
            };
            chords.push((distance, Pose { position: pair[0], direction, up }));
            end = Pose { position: pair[1], direction, up };
            distance += pair[0].distance(pair[1]);
        }
        chords.push((distance, end));
        let (start, closed) = (chords[0].1, outline.is_closed());
        let back = if flat || !closed { start.up } else { carry(end, start.direction) };
        Ok(Self {
            chords,
            closed,
            roll: libm::atan2(back.cross(start.up).dot(start.direction), back.dot(start.up)),
        })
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
        let (start, Pose { position, direction, up }) =
            self.chords[self.chords.partition_point(|chord| chord.0 <= distance) - 1];
        let (sin, cos) = libm::sincos(self.roll * distance / length);
        Pose {
            position: position + direction * (distance - start),
            direction,
            up: up * cos + direction.cross(up) * sin,
        }
    }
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
