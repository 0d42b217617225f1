//! A path as it was described.

use glam::DVec3;

use super::segment::{Ellipse, Segments};
use crate::Error;
use crate::error::in_range;
use crate::limits::{MAX_BEZIER_POINTS, MAX_COORDINATE, MAX_PATH_POINTS};

/// Each part goes on from where the last one ended, by way of the next few points.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// A jump to one point, which adds no length. The first part is one.
    Move,
    /// A line to each of this many points.
    Lines(usize),
    /// A Bézier curve of this degree.
    Bezier(usize),
    /// A centripetal Catmull-Rom spline through this many points.
    Spline(usize),
    /// An arc to one point.
    Arc(Box<Ellipse>),
}

impl Part {
    fn points(&self) -> usize {
        match *self {
            Self::Move | Self::Arc(_) => 1,
            Self::Lines(count) | Self::Bezier(count) | Self::Spline(count) => count,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    points: Vec<DVec3>,
    parts: Vec<Part>,
    /// Whether the end is to be joined to the start.
    closes: bool,
    /// The first thing that was wrong with the description.
    error: Option<Error>,
}

impl Outline {
    /// Adds `part`, whose points are the first that `points` yields.
    pub fn push(&mut self, part: Part, points: impl IntoIterator<Item = DVec3>) {
        if self.error.is_none() {
            self.error = self.try_push(part, points.into_iter()).err();
        }
    }

    fn try_push(&mut self, part: Part, points: impl Iterator<Item = DVec3>) -> Result<(), Error> {
        if matches!((&part, &self.parts[..]), (Part::Move, [Part::Move])) {
            (self.points, self.parts) = (Vec::new(), Vec::new());
        }
        if let Part::Bezier(degree) = part {
            in_range(
                "the number of the Bézier's points",
                degree as f64 + 1.0,
                2.0,
                MAX_BEZIER_POINTS as f64,
            )?;
        }
        enough((self.points.len() + part.points()).max(2))?;
        for point in points.take(part.points()) {
            let (index, most) = (self.points.len(), f64::from(MAX_COORDINATE));
            for coordinate in point.to_array() {
                in_range("a coordinate", coordinate, -most, most)
                    .map_err(|cause| cause.in_item("point", index))?;
            }
            self.points.push(point);
        }
        self.parts.push(part);
        Ok(())
    }

    /// Adds a part that was made from checked ones, and so does not count towards the limits.
    pub(super) fn push_unchecked(&mut self, part: Part, points: &[DVec3]) {
        self.points.extend(points);
        self.parts.push(part);
    }

    /// Fails unless a path can have `count` points.
    pub fn check_count(&mut self, count: usize) {
        self.error = self.error.take().or(enough(count).err());
    }

    #[cfg(feature = "svg")]
    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub fn close(&mut self) {
        self.closes = true;
    }

    #[cfg(feature = "svg")]
    pub fn ends_meet(&self) -> bool {
        self.points.first() == self.points.last()
    }

    pub fn is_closed(&self) -> bool {
        self.closes
    }

    /// Whether it is one spline that is closed, and so has no ends.
    pub fn is_ring(&self) -> bool {
        self.closes && matches!(self.parts[..], [Part::Move, Part::Spline(_)])
    }

    /// Each part with its points, starting with the one that it goes on from. A closed outline
    /// that is not a ring ends with a line back to its start, which is not among them.
    pub fn parts(&self) -> Result<impl Iterator<Item = (&Part, &[DVec3])>, Error> {
        self.error.clone().map_or(Ok(()), Err)?;
        // Too many were refused as they were pushed.
        enough(self.points.len().min(2))?;
        let mut from = 0;
        Ok(self.parts[1..].iter().map(move |part| {
            from += part.points();
            (part, &self.points[from - part.points()..=from])
        }))
    }

    /// The first and last points. [`Self::parts`] must have succeeded.
    pub fn ends(&self) -> (DVec3, DVec3) {
        (self.points[0], self.points[self.points.len() - 1])
    }

    pub(super) fn segments(&self) -> Result<Segments, Error> {
        let parts = self.parts()?;
        let (first, last) = self.ends();
        let mut segments = Segments::new(first);
        for (part, points) in parts {
            match part {
                Part::Move => {}
                Part::Lines(_) => points.windows(2).for_each(|pair| segments.push_bezier(pair)),
                Part::Bezier(_) => segments.push_bezier(points),
                Part::Spline(_) => push_spline(&mut segments, points, self.is_ring()),
                Part::Arc(ellipse) => segments.push_arc(**ellipse, points[0], points[1]),
            }
        }
        if self.closes && !self.is_ring() {
            segments.push_bezier(&[last, first]);
        }
        Ok(segments)
    }
}

fn enough(points: usize) -> Result<f64, Error> {
    in_range("the number of the path's points", points as f64, 2.0, MAX_PATH_POINTS as f64)
}

/// Each span of a centripetal Catmull-Rom spline is a cubic Bézier. An open spline's ends are
/// mirrored to stand in for the missing neighbours.
fn push_spline(segments: &mut Segments, points: &[DVec3], ring: bool) {
    let mut points = points.to_vec();
    points.dedup();
    if ring && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let n = points.len();
    if n < 2 {
        return;
    }
    let (before, after) = if ring {
        (points[n - 1], vec![points[0], points[1]])
    } else {
        (2.0 * points[0] - points[1], vec![2.0 * points[n - 1] - points[n - 2]])
    };
    for span in [&[before], &points[..], &after].concat().windows(4) {
        let chords = [span[1] - span[0], span[2] - span[1], span[3] - span[2]];
        let times = chords.map(|chord| chord.length().sqrt());
        // The velocity at a point is the mean of the two chords' velocities, each weighted by the
        // other's time.
        let leg = |i: usize| {
            let (early, late) = (times[i], times[i + 1]);
            (chords[i] * (late / early) + chords[i + 1] * (early / late))
                * (times[1] / (early + late) / 3.0)
        };
        segments.push_bezier(&[span[1], span[1] + leg(0), span[2] - leg(1), span[2]]);
    }
}
