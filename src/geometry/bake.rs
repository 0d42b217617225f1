//! Cutting segments into cubic pieces that are parameterised by arc length.
//!
//! A span of a segment becomes the cubic with its ends and unit tangents. It is halved until that
//! cubic is within the tolerance of the curve at equal distances along both. Joints between
//! segments are always knots, so corners are exact, and the halving closes in on cusps.

use glam::DVec3;

use super::Cubic;
use super::segment::{Segment, Segments};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_PATH_PIECES, MIN_PATH_TOLERANCE};

/// As a share of the length.
const DEFAULT_TOLERANCE: f64 = 1e-5;
/// Radians between a piece's direction and the curve's, at the default tolerance or a finer one.
const DIRECTION_TOLERANCE: f64 = 1e-3;
const LOOSEST_DIRECTION: f64 = 0.05;
/// The relative error allowed in each span's length.
const LENGTH_TOLERANCE: f64 = 1e-7;
/// A span shorter than this share of the length becomes a line: `f32` distances cannot see into it.
const SHORTEST: f64 = 1e-7;
/// A span is compared with its cubic at the joints of this many equal parts.
const PROBES: usize = 6;

pub(super) struct Baked {
    /// As fractions of the length, rising strictly from 0. The last piece is the end point.
    pub starts: Vec<f32>,
    pub pieces: Vec<Cubic>,
    pub length: f32,
    /// How far off the pieces were allowed to be, in position and in radians: half of what is promised.
    pub tolerance: f64,
    pub turn: f64,
}

pub(super) fn bake(segments: &Segments, tolerance: Option<f64>) -> Result<Baked, Error> {
    // A little short of the length, so shares of it err on the fine side.
    let scale: f64 = segments.iter().map(rough_length).sum();
    let curved = segments.iter().any(|segment| !segment.is_line());
    let finest = if curved { MIN_PATH_TOLERANCE * scale } else { 0.0 }
        .at_least(f64::from(f32::from_bits(1)));
    let default = DEFAULT_TOLERANCE * scale;
    let tolerance = tolerance
        .map_or(Ok(default), |given| in_range("the tolerance", given, finest, f32::MAX.into()))?;
    // Nothing finer than this survives the rounding of coordinates to `f32`.
    let extent = segments
        .iter()
        .fold(0.0, |extent, segment| segment.from.abs().max_element().at_least(extent));
    let grain = (1e-8 * extent).at_least(1e-46);
    let mut baker = Baker {
        // Half is kept for what lies between the probes.
        tolerance: tolerance / 2.0 + grain,
        turn: (DIRECTION_TOLERANCE * (tolerance / default).at_least(1.0))
            .at_most(LOOSEST_DIRECTION)
            / 2.0,
        shortest: (SHORTEST * scale).at_least(grain),
        distance: 0.0,
        pieces: Vec::new(),
        end: Cubic::line(segments.origin, DVec3::X),
    };
    for segment in segments.iter() {
        baker.add(segment)?;
    }

    let length = baker.distance as f32;
    let (mut starts, mut pieces) = (Vec::new(), Vec::new());
    if length == 0.0 {
        (starts, pieces) = (vec![0.0], vec![Cubic::line(baker.end.0[0], DVec3::ZERO)]);
    }
    let all = baker
        .pieces
        .iter()
        .filter(|_| length > 0.0)
        .map(|&(distance, piece)| (distance as f32 / length, piece));
    for (start, piece) in all.chain([(1.0, baker.end)]) {
        // A piece too short for an `f32` to fall in gives way to the next.
        if starts.last() == Some(&start) {
            starts.pop();
            pieces.pop();
        }
        starts.push(start);
        pieces.push(piece);
    }
    Ok(Baked { starts, pieces, length, tolerance: baker.tolerance, turn: baker.turn })
}

fn rough_length(segment: Segment<'_>) -> f64 {
    let count = if segment.is_line() { 1 } else { 8 * segment.spans() };
    let (mut last, mut sum) = (segment.from, 0.0);
    for step in 1..=count {
        let next = segment.position(step as f64 / count as f64);
        (last, sum) = (next, sum + next.distance(last));
    }
    sum
}

/// Three-point Gauss-Legendre quadrature of the speed.
fn arc_length(segment: Segment<'_>, from: f64, to: f64) -> f64 {
    let (middle, reach) = (f64::midpoint(from, to), (to - from) / 2.0);
    let speed = |node: f64| segment.velocity(middle + reach * node).length();
    let node = 0.6_f64.sqrt();
    (8.0 * speed(0.0) + 5.0 * (speed(-node) + speed(node))) / 9.0 * reach
}

/// The unit tangent at `t`. Where the curve halts, it is the limit from the side of `inside`.
fn tangent(segment: Segment<'_>, t: f64, inside: f64) -> DVec3 {
    let (here, typical) = (segment.velocity(t), segment.velocity(inside));
    let halts = here.length_squared() <= 1e-20 * typical.length_squared();
    let limit =
        || segment.velocity(t + (inside - t) * 1e-5).normalize_or(typical.normalize_or(DVec3::X));
    if halts { limit() } else { here.normalize_or(DVec3::X) }
}

struct Baker {
    tolerance: f64,
    turn: f64,
    shortest: f64,
    /// The length of the pieces so far.
    distance: f64,
    /// Each with the distance at which it starts.
    pieces: Vec<(f64, Cubic)>,
    /// Where the pieces so far end, and their direction there.
    end: Cubic,
}

impl Baker {
    fn add(&mut self, segment: Segment<'_>) -> Result<(), Error> {
        if segment.is_line() {
            let chord = segment.to - segment.from;
            // A line that only closes a rounding error has no direction to speak of.
            let direction =
                if chord.length() > self.shortest * 1e-3 { chord } else { self.end.0[1] };
            self.end = Cubic::line(segment.to, direction);
            return self.push(Cubic::line(segment.from, chord), chord.length());
        }
        let spans = segment.spans();
        self.end = Cubic::line(segment.to, tangent(segment, 1.0, 1.0 - 0.4 / spans as f64));
        (0..spans).try_for_each(|span| {
            self.cover(segment, span as f64 / spans as f64, (span + 1) as f64 / spans as f64)
        })
    }

    fn push(&mut self, piece: Cubic, length: f64) -> Result<(), Error> {
        if self.pieces.len() == MAX_PATH_PIECES {
            return Err(Error::PathTooDetailed);
        }
        self.pieces.push((self.distance, piece));
        self.distance += length;
        Ok(())
    }

    fn cover(&mut self, segment: Segment<'_>, from: f64, to: f64) -> Result<(), Error> {
        let joint = |index: usize| from + (to - from) * index as f64 / PROBES as f64;
        let mut distances = [0.0; PROBES + 1];
        for index in 0..PROBES {
            distances[index + 1] =
                distances[index] + arc_length(segment, joint(index), joint(index + 1));
        }
        let (length, middle) = (distances[PROBES], f64::midpoint(from, to));
        let (start, end) = (segment.position(from), segment.position(to));
        let leaving = tangent(segment, from, middle);
        if length <= self.shortest || to - from < 1e-12 {
            return self
                .push(Cubic::line(start, (end - start).normalize_or(leaving) * length), length);
        }

        let piece =
            Cubic::hermite(start, leaving * length, end, tangent(segment, to, middle) * length);
        // Within the tolerance it hardly matters where along the curve a direction is taken.
        let most_turn = if length <= self.tolerance { LOOSEST_DIRECTION / 2.0 } else { self.turn };
        let follows = |index: usize| {
            let (t, u) = (joint(index), distances[index] / length);
            let turn = piece.velocity(u).normalize_or_zero().distance(tangent(
                segment,
                t,
                joint(index + 1),
            ));
            piece.position(u).distance(segment.position(t)) <= self.tolerance && turn <= most_turn
        };
        // The finer sum is some 700 times as accurate as this one.
        let coarse = || arc_length(segment, from, middle) + arc_length(segment, middle, to);
        if (1..PROBES).all(follows)
            && (coarse() - length).abs() <= 100.0 * LENGTH_TOLERANCE * length
        {
            self.push(piece, length)
        } else {
            self.cover(segment, from, middle)?;
            self.cover(segment, middle, to)
        }
    }
}
