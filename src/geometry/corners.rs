//! Rounding the corners between an outline's straight legs into circular arcs.

use std::f64::consts::PI;

use glam::DVec3;

use super::frame::side_of;
use super::{Ellipse, Outline, Part};
use crate::Error;
use crate::bound::Bound;

/// A leg under this share of both the radius and the longest leg is merged into a neighbour. It
/// would otherwise shrink the arcs at its ends to nothing.
const SLIVER: f64 = 0.05;
/// The cosine of half of 150°, which is the sharpest turn that is a single arc.
const SHARPEST_ARC: f64 = 0.258_819_045_102_520_74;
/// Within this many radians of a full U-turn, the plane of two legs is only rounding.
const U_TURN: f64 = 1e-4;

#[derive(Clone, Copy)]
struct Edge<'o> {
    from: DVec3,
    to: DVec3,
    kind: EdgeKind<'o>,
}

#[derive(Clone, Copy)]
enum EdgeKind<'o> {
    Line,
    /// Turns anticlockwise about the unit `axis` by `sweep` radians.
    Arc {
        axis: DVec3,
        sweep: f64,
    },
    /// A curve or a jump, which stays as it is, with the points after its first.
    Kept(&'o Part, &'o [DVec3]),
}

impl Outline {
    /// The outline with arcs of up to `radius` where two straight legs meet. A U-turn is made in
    /// the plane that is level for `up`.
    pub fn rounded(&self, radius: f64, up: DVec3) -> Result<Self, Error> {
        let mut legs = self.edges()?;
        let lines = legs.iter().filter(|leg| leg.is_line());
        let longest = lines.fold(0.0, |longest, leg| leg.chord().length().at_least(longest));
        if longest == 0.0 {
            return Ok(self.clone());
        }
        let sliver = SLIVER * radius.at_most(longest);
        merge_legs(&mut legs, sliver);
        // A closed path can start part-way along a leg.
        let mut start = 0.0;
        if let [first, .., last] = &mut legs[..]
            && self.is_closed()
            && last.runs_on_into(first)
        {
            (start, first.from) = (last.chord().length(), last.from);
            legs.pop();
        }

        // Corner `i` is at the start of leg `i`.
        let count = legs.len();
        let (before, after) = (|i: usize| (i + count - 1) % count, |i: usize| (i + 1) % count);
        let corner = |i: usize| {
            let is_straight = |leg: &Edge<'_>| leg.is_line() && leg.chord().length() >= sliver;
            let (arriving, leaving) = (&legs[before(i)], &legs[i]);
            ((i > 0 || self.is_closed()) && is_straight(arriving) && is_straight(leaving))
                .then(|| Corner::between(arriving, leaving, up))
        };
        let corners: Vec<Option<Corner>> = (0..count).map(corner).collect();
        let reach = |i: usize| corners[i].map_or(0.0, |corner| corner.reach);
        // The largest radius that the corners at both ends of a leg can have.
        let room = |i: usize| legs[i].chord().length() / (reach(i) + reach(after(i)));
        let radius = |i: usize| room(i).at_most(room(before(i)).at_most(radius));

        let mut edges = Vec::new();
        for (i, leg) in legs.iter().enumerate() {
            let length = leg.chord().length();
            let [head, tail] = [i, after(i)].map(|i| reach(i) * radius(i));
            if let Some(corner) = corners[i] {
                corner.push_arcs(&legs[before(i)], leg, radius(i), &mut edges);
            }
            if !leg.is_line() {
                edges.push(*leg);
            } else if length - head - tail > 1e-9 * length {
                let (from, to) = (leg.along(head), leg.along(length - tail));
                edges.push(Edge { from, to, kind: EdgeKind::Line });
            }
        }
        if self.is_closed() && legs[0].is_line() {
            // The part of the first leg that a corner takes is mapped evenly onto half of that corner.
            let ends = [0, after(0)];
            let [head, tail] = ends.map(|i| reach(i) * radius(i));
            let [early, late] = ends.map(|i| corners[i].map_or(0.0, |it| it.half() * radius(i)));
            let straight = legs[0].chord().length() - head - tail;
            let share = |part: f64, whole: f64| (part / whole).at_least(0.0).at_most(1.0);
            let distance = early * (1.0 + share(start, head))
                + straight * share(start - head, straight)
                + late * share(start - head - straight, tail);
            start_at(&mut edges, distance);
        }
        Ok(self.redrawn(&edges))
    }

    /// The parts, with an edge for each line that has a length, the closing one included.
    fn edges(&self) -> Result<Vec<Edge<'_>>, Error> {
        let line = |from, to| (from != to).then_some(Edge { from, to, kind: EdgeKind::Line });
        let mut edges = Vec::new();
        for (part, points) in self.parts()? {
            if matches!(part, Part::Lines(_) | Part::Bezier(1)) {
                edges.extend(points.windows(2).filter_map(|pair| line(pair[0], pair[1])));
            } else if points.iter().any(|&point| point != points[0]) {
                let (from, to) = (points[0], points[points.len() - 1]);
                edges.push(Edge { from, to, kind: EdgeKind::Kept(part, &points[1..]) });
            }
        }
        if self.is_closed() && !self.is_ring() {
            let (first, last) = self.ends();
            edges.extend(line(last, first));
        }
        Ok(edges)
    }

    /// An outline of `edges`, closed if this one is. Each goes on from exactly where the last ended.
    fn redrawn(&self, edges: &[Edge<'_>]) -> Self {
        let mut at = match edges {
            [.., last] if self.is_closed() => last.to,
            _ => self.ends().0,
        };
        let mut outline = Self::default();
        outline.push_unchecked(Part::Move, &[at]);
        for edge in edges {
            match edge.kind {
                EdgeKind::Kept(part, points) => outline.push_unchecked(part.clone(), points),
                EdgeKind::Arc { axis, sweep } if at != edge.to => {
                    let b = (edge.to - at) / (2.0 * libm::sin(sweep / 2.0));
                    let ellipse = Ellipse { a: b.cross(axis), b, sweep };
                    outline.push_unchecked(Part::Arc(Box::new(ellipse)), &[edge.to]);
                }
                EdgeKind::Arc { .. } | EdgeKind::Line => {
                    outline.push_unchecked(Part::Lines(1), &[edge.to]);
                }
            }
            at = edge.to;
        }
        if edges.is_empty() {
            outline.push_unchecked(Part::Lines(1), &[at]);
        }
        if self.is_closed() {
            outline.close();
        }
        outline
    }
}

/// Drops the points that are no real corners, so that the real ones have whole legs to use.
fn merge_legs(legs: &mut Vec<Edge<'_>>, sliver: f64) {
    let mut merge = |is_one_leg: &dyn Fn(&Edge<'_>, &Edge<'_>) -> bool| {
        legs.dedup_by(|next, leg| {
            let merges = leg.is_line() && next.is_line() && is_one_leg(leg, next);
            if merges {
                leg.to = next.to;
            }
            merges
        });
    };
    // Slivers add up until they are a leg. One that is left has no line after it, and joins the one before.
    merge(&|leg, _| leg.chord().length() < sliver);
    merge(&|_, next| next.chord().length() < sliver);
    merge(&|leg, next| leg.runs_on_into(next));
}

/// Moves the start of a ring of edges on by `distance`, which must not pass a kept part.
fn start_at(edges: &mut Vec<Edge<'_>>, mut distance: f64) {
    let mut passed = 0;
    while let Some(&edge) = edges.get(passed) {
        let (length, slack) = (edge.length(), 1e-6 * edge.length());
        if distance <= slack {
            break;
        }
        passed += 1;
        if distance < length - slack {
            edges.splice(passed - 1..passed, edge.split(distance / length));
        }
        distance -= length;
    }
    edges.rotate_left(passed);
}

impl Edge<'_> {
    fn is_line(&self) -> bool {
        matches!(self.kind, EdgeKind::Line)
    }

    fn chord(&self) -> DVec3 {
        self.to - self.from
    }

    /// A kept part is not measured, and counts as endless.
    fn length(&self) -> f64 {
        match self.kind {
            EdgeKind::Line => self.chord().length(),
            EdgeKind::Arc { sweep, .. } => {
                self.chord().length() * (sweep / 2.0) / libm::sin(sweep / 2.0)
            }
            EdgeKind::Kept(..) => f64::INFINITY,
        }
    }

    /// The point at `distance` along a line. It is exact at both ends.
    fn along(&self, distance: f64) -> DVec3 {
        let share = distance / self.chord().length();
        if share < 1.0 - 1e-9 { self.from + self.chord() * share } else { self.to }
    }

    /// Whether this and `next` are one straight line, but for the `f32` rounding of their points.
    fn runs_on_into(&self, next: &Self) -> bool {
        let (a, b) = (self.chord(), next.chord());
        let area = a.cross(b).length();
        let rounding = 4.0 * f64::from(f32::EPSILON) * self.to.length();
        self.is_line()
            && next.is_line()
            && area < 1e-3 * a.dot(b)
            && area <= (rounding + 1e-9 * a.length()) * (a + b).length()
    }

    /// The parts of a line or an arc before and after `share` of it.
    fn split(self, share: f64) -> [Self; 2] {
        let (middle, kinds) = match self.kind {
            EdgeKind::Arc { axis, sweep } => {
                // The first part's chord is the whole chord, shortened and turned back by half of the rest.
                let (sin, cos) = libm::sincos(sweep * (1.0 - share) / 2.0);
                let scale = libm::sin(sweep * share / 2.0) / libm::sin(sweep / 2.0);
                let chord = (self.chord() * cos + self.chord().cross(axis) * sin) * scale;
                let arc = |share: f64| EdgeKind::Arc { axis, sweep: sweep * share };
                (self.from + chord, [arc(share), arc(1.0 - share)])
            }
            kind => (self.from + self.chord() * share, [kind; 2]),
        };
        [Self { to: middle, kind: kinds[0], ..self }, Self { from: middle, kind: kinds[1], ..self }]
    }
}

/// The way round a corner, for a radius of 1.
///
/// One arc that touches both legs needs ever more of them as the turn sharpens, and for a U-turn
/// there is none. So a sharp turn first swings out the other way, like a lorry, and swings back at
/// the end. The centre of its main arc moves towards the corner, until a U-turn's tip is on it.
#[derive(Clone, Copy)]
struct Corner {
    /// It turns anticlockwise about this.
    axis: DVec3,
    /// Radians between the legs' directions, and of each swing.
    turn: f64,
    swing: f64,
    /// How much of each leg it takes.
    reach: f64,
}

impl Corner {
    fn between(arriving: &Edge<'_>, leaving: &Edge<'_>, up: DVec3) -> Self {
        let [a, b] = [arriving, leaving].map(|leg| leg.chord().normalize_or(DVec3::X));
        let turn = libm::atan2(a.cross(b).length(), a.dot(b));
        let level = side_of(a, up).cross(a).normalize();
        let (axis, turn) =
            if turn > PI - U_TURN { (level, PI) } else { (a.cross(b).normalize_or(level), turn) };
        let (sin, cos) = libm::sincos(turn / 2.0);
        if cos >= SHARPEST_ARC - 1e-6 {
            return Self { axis, turn, swing: 0.0, reach: sin / cos };
        }
        // From the corner to the main arc's centre, which is 2 from the centre of each swing.
        let depth = 1.0 + (1.0 / SHARPEST_ARC - 1.0) * cos / SHARPEST_ARC;
        let swing = libm::acos(f64::midpoint(1.0, depth * cos));
        Self { axis, turn, swing, reach: depth * sin + 2.0 * libm::sin(swing) }
    }

    /// Half of its length.
    fn half(self) -> f64 {
        self.turn / 2.0 + 2.0 * self.swing
    }

    fn push_arcs(
        self,
        arriving: &Edge<'_>,
        leaving: &Edge<'_>,
        radius: f64,
        edges: &mut Vec<Edge<'_>>,
    ) {
        let Self { axis, turn, swing, reach } = self;
        let from = arriving.along(arriving.chord().length() - reach * radius);
        let to = leaving.along(reach * radius);
        let mut push = |from, to, axis, sweep: f64| {
            edges.extend((sweep > 0.0).then_some(Edge {
                from,
                to,
                kind: EdgeKind::Arc { axis, sweep },
            }));
        };
        let (sin, cos) = libm::sincos(swing);
        // From a leg to where a swing meets the main arc. `ahead` is 1 towards the leg's end, or -1.
        let swung = |leg: &Edge<'_>, ahead: f64| {
            let direction = leg.chord().normalize_or(DVec3::X);
            (direction * (ahead * sin) + direction.cross(axis) * (1.0 - cos)) * radius
        };
        let (entry, exit) = (from + swung(arriving, 1.0), to + swung(leaving, -1.0));
        push(from, entry, -axis, swing);
        push(entry, exit, axis, turn + 2.0 * swing);
        push(exit, to, -axis, swing);
    }
}
