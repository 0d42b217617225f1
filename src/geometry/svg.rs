//! SVG path data as an outline. `svgtypes` reads the text.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use svgtypes::{PathParser, PathSegment};

use super::pasted::{data_range, error_at, plain_characters};
use super::{Ellipse, Outline, Part};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::MAX_SVG_BYTES;

impl Outline {
    pub fn from_svg(text: &str) -> Self {
        let mut pen = Pen::default();
        if let Err(error) = pen.read(text) {
            pen.outline.fail(error);
        }
        if pen.just_closed && pen.outline.ends_meet() {
            pen.outline.close();
        }
        pen.outline
    }
}

/// Finds the place of an error of `svgtypes`, which saw only the plain characters, in `text`.
fn located(error: &svgtypes::Error, text: &str, data: Range<usize>) -> Error {
    use svgtypes::Error::{InvalidNumber, UnexpectedData};
    let (position, expected) = match *error {
        UnexpectedData(position) => (position, "a command (M comes first) or an arc's flag"),
        InvalidNumber(position) => (position, "a number"),
        _ => (usize::MAX, "more numbers"),
    };
    let character = plain_characters(text, data.clone()).nth(position.saturating_sub(1));
    error_at(text, character.map_or(data.end, |(offset, _)| offset), expected)
}

#[derive(Default)]
struct Pen {
    outline: Outline,
    at: DVec2,
    subpath_start: DVec2,
    /// The degree and last control point of the last segment, if it was a curve.
    last_control: Option<(usize, DVec2)>,
    just_closed: bool,
}

impl Pen {
    fn read(&mut self, text: &str) -> Result<(), Error> {
        in_range("the size of the SVG data", text.len() as f64, 0.0, MAX_SVG_BYTES as f64)?;
        let data = data_range(text)?;
        let plain: String = plain_characters(text, data.clone()).map(|(_, plain)| plain).collect();
        for segment in PathParser::from(plain.as_str()) {
            self.draw(segment.map_err(|error| located(&error, text, data.clone()))?);
        }
        Ok(())
    }

    fn draw(&mut self, segment: PathSegment) {
        let (at, last_control) = (self.at, self.last_control.take());
        let origin = if segment.is_abs() { DVec2::ZERO } else { at };
        let point = |x, y| origin + DVec2::new(x, y);
        let mirrored = |degree| match last_control {
            Some((last_degree, control)) if last_degree == degree => 2.0 * at - control,
            _ => at,
        };
        self.just_closed = matches!(segment, PathSegment::ClosePath { .. });
        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                self.subpath_start = point(x, y);
                self.push(Part::Move, &[point(x, y)]);
            }
            PathSegment::LineTo { x, y, .. } => self.bezier(&[point(x, y)]),
            PathSegment::HorizontalLineTo { x, .. } => self.bezier(&[at.with_x(origin.x + x)]),
            PathSegment::VerticalLineTo { y, .. } => self.bezier(&[at.with_y(origin.y + y)]),
            PathSegment::ClosePath { .. } => self.bezier(&[self.subpath_start]),
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                self.bezier(&[point(x1, y1), point(x, y)])
            }
            PathSegment::SmoothQuadratic { x, y, .. } => self.bezier(&[mirrored(2), point(x, y)]),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                self.bezier(&[point(x1, y1), point(x2, y2), point(x, y)])
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.bezier(&[mirrored(3), point(x2, y2), point(x, y)])
            }
            PathSegment::EllipticalArc {
                rx, ry, x_axis_rotation, large_arc, sweep, x, y, ..
            } => {
                let (to, radii) = (point(x, y), DVec2::new(rx, ry).abs());
                match ellipse(
                    at,
                    to,
                    radii,
                    (x_axis_rotation % 360.0).to_radians(),
                    large_arc,
                    sweep,
                ) {
                    Ok(Some(ellipse)) => self.push(Part::Arc(Box::new(ellipse)), &[to]),
                    Ok(None) => self.bezier(&[to]),
                    Err(error) => self.outline.fail(error),
                }
            }
        }
    }

    fn bezier(&mut self, points: &[DVec2]) {
        self.last_control = points.iter().rev().nth(1).map(|&control| (points.len(), control));
        self.push(Part::Bezier(points.len()), points);
    }

    fn push(&mut self, part: Part, points: &[DVec2]) {
        self.at = points[points.len() - 1];
        self.outline.push(part, points.iter().map(|point| point.extend(0.0)));
    }
}

/// The arc from its end points, as the SVG specification's implementation notes define it.
/// It is `None` if it is a line: a radius is 0, or the ends meet.
fn ellipse(
    from: DVec2,
    to: DVec2,
    radii: DVec2,
    tilt: f64,
    large: bool,
    positive: bool,
) -> Result<Option<Ellipse>, Error> {
    if from == to || radii.min_element() == 0.0 {
        return Ok(None);
    }
    let (sin, cos) = libm::sincos(tilt);
    let axis = DVec2::new(cos, sin);
    // Half the chord, in the space where the ellipse is the unit circle.
    let half = DVec2::new((to - from).dot(axis), (to - from).dot(axis.perp())) / 2.0 / radii;
    let reach = libm::hypot(half.x, half.y);
    let radii = radii * reach.at_least(1.0);
    let most = crate::limits::MAX_COORDINATE.into();
    for radius in radii.to_array() {
        in_range("an arc's radius", radius, 0.0, most)?;
    }
    let small = 2.0 * libm::asin(reach.at_most(1.0));
    let sweep = if large { TAU - small } else { small } * if positive { 1.0 } else { -1.0 };
    // Half-way round, the arc runs parallel to its chord. Measuring from there takes no angle, whose
    // rounding a very flat ellipse would magnify.
    let along = if reach > 0.0 { half / reach } else { DVec2::X } * sweep.signum();
    let stretch = |v: DVec2| axis.rotate(v * radii).extend(0.0);
    Ok(Some(Ellipse { a: stretch(-along.perp()), b: stretch(along), sweep }))
}
