//! The smooth stretches of a path, each with a parameter from 0 to 1.

use std::ops::Range;

use glam::DVec3;

/// The arc `a cos θ + b sin θ` for θ from `-sweep / 2` to `sweep / 2`, moved to where its part starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ellipse {
    pub a: DVec3,
    pub b: DVec3,
    pub sweep: f64,
}

#[derive(Clone, Debug)]
enum SegmentKind {
    /// The differences of neighbouring control points, as a range of [`Segments::legs`].
    Bezier(Range<usize>),
    Arc(Box<Ellipse>),
}

#[derive(Debug)]
pub(super) struct Segments {
    /// Where the path starts if it has no length.
    pub origin: DVec3,
    list: Vec<(DVec3, DVec3, SegmentKind)>,
    /// For control point `i + 1` of a Bézier of degree `n`: its offset from the start times
    /// `C(n, i + 1)`, and its offset from point `i` times `n C(n - 1, i)`.
    legs: Vec<[DVec3; 2]>,
}

impl Segments {
    pub fn new(origin: DVec3) -> Self {
        Self { origin, list: Vec::new(), legs: Vec::new() }
    }

    /// Leaves out a curve that is a single point.
    pub fn push_bezier(&mut self, points: &[DVec3]) {
        if points.iter().all(|&point| point == points[0]) {
            return;
        }
        let (degree, first) = (points.len() - 1, self.legs.len());
        let mut binomial = 1.0;
        for (i, pair) in points.windows(2).enumerate() {
            let slope = binomial * (degree - i) as f64;
            binomial = slope / (i + 1) as f64;
            self.legs.push([(pair[1] - points[0]) * binomial, (pair[1] - pair[0]) * slope]);
        }
        self.list.push((points[0], points[degree], SegmentKind::Bezier(first..first + degree)));
    }

    pub fn push_arc(&mut self, ellipse: Ellipse, from: DVec3, to: DVec3) {
        self.list.push((from, to, SegmentKind::Arc(Box::new(ellipse))));
    }

    pub fn iter(&self) -> impl Iterator<Item = Segment<'_>> {
        self.list.iter().map(|(from, to, curve)| match curve {
            SegmentKind::Bezier(legs) => {
                Segment { from: *from, to: *to, legs: &self.legs[legs.clone()], arc: None }
            }
            SegmentKind::Arc(ellipse) => {
                Segment { from: *from, to: *to, legs: &[], arc: Some(ellipse) }
            }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub from: DVec3,
    pub to: DVec3,
    legs: &'a [[DVec3; 2]],
    arc: Option<&'a Ellipse>,
}

impl Segment<'_> {
    pub fn is_line(&self) -> bool {
        self.legs.len() == 1
    }

    /// Into how many equal spans to cut it so that none hides a wiggle.
    pub fn spans(&self) -> usize {
        if self.arc.is_some() { 4 } else { self.legs.len().div_ceil(3) }
    }

    /// Exact at both ends.
    pub fn position(&self, t: f64) -> DVec3 {
        if t >= 1.0 {
            return self.to;
        }
        let Some(arc) = self.arc else { return self.from + self.bernstein(0, t) * t };
        // From the start and not the centre, which may be very far away.
        let (sin, cos) = libm::sincos(arc.sweep * (t - 1.0) / 2.0);
        self.from + (arc.b * cos - arc.a * sin) * (2.0 * libm::sin(arc.sweep * t / 2.0))
    }

    #[inline]
    pub fn velocity(&self, t: f64) -> DVec3 {
        let Some(arc) = self.arc else { return self.bernstein(1, t) };
        let (sin, cos) = libm::sincos(arc.sweep * (t - 0.5));
        (arc.b * cos - arc.a * sin) * arc.sweep
    }

    /// The sum of `legs[i][column] t^i (1 - t)^(n - 1 - i)`, in time linear in the degree.
    #[inline]
    fn bernstein(&self, column: usize, t: f64) -> DVec3 {
        let (mut sum, mut power) = (DVec3::ZERO, 1.0);
        for leg in self.legs {
            sum = sum * (1.0 - t) + leg[column] * power;
            power *= t;
        }
        sum
    }
}
