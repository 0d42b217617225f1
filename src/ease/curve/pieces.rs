//! A curve's span as the table of cubic pieces that pools read.

use std::sync::Arc;

use super::spline::{Spline, Stretch};
use crate::Error;
use crate::bound::Bound;
use crate::ease::EaseTable;
use crate::ease::piece::Cubic;
use crate::ease::table::Corners;
use crate::error::in_range;
use crate::limits::{MAX_COORDINATE, MAX_WEIGHTED_PIECES};
use crate::time::SECOND;

/// The share of the span below which a weighted segment is cut no further. It is the gap between
/// `f32` fractions near 1.
const NARROWEST: f64 = f32::EPSILON as f64 / 2.0;

#[derive(Default)]
struct Pieces {
    starts: Vec<f32>,
    cubics: Vec<Cubic>,
    /// The fraction at which the last piece ends.
    covered: f32,
    /// A bound on the size of the values.
    reach: f64,
}

impl Pieces {
    fn push(&mut self, cubic @ [a, b, c, d]: [f64; 4]) {
        // A cubic stays within its Bézier control points.
        let hull = [a, a + b / 3.0, a + (2.0 * b + c) / 3.0, a + b + c + d];
        self.reach = hull.iter().fold(self.reach, |reach, point| point.abs().at_least(reach));
        self.starts.push(self.covered);
        self.cubics.push(cubic.map(|coefficient| coefficient as f32));
    }

    /// Adds a piece that ends at the fraction `end`, unless it is too narrow to hold an `f32` one.
    fn extend_to(&mut self, end: f32, cubic: [f64; 4]) {
        if end > self.covered {
            self.push(cubic);
            self.covered = end;
        }
    }
}

/// The table of a checked spline, and a bound on the size of its values.
pub(super) fn table(spline: &Arc<Spline>) -> Result<(EaseTable, f32), Error> {
    let [start, end] = spline.span;
    // A key that falls on a tick must be reached on that tick. So its fraction is rounded just
    // as a pool rounds that of a lap as long as the span: ticks as `f32`, then a division.
    let fraction = |time: f64| ((time - start) * SECOND) as f32 / ((end - start) * SECOND) as f32;
    let joints = spline.joints()?;
    let (mut pieces, mut corners, mut fitted) = (Pieces::default(), vec![0.0], 0_u32);
    for (&from, &to) in joints.iter().zip(joints[1..].iter().chain([&end])) {
        if fraction(to) > pieces.covered {
            match spline.at(f64::midpoint(from, to)) {
                Stretch::Cubic(cubic) => {
                    pieces.extend_to(fraction(to), cubic.over(from, to - from))
                }
                Stretch::Weighted(weighted) => {
                    weighted.cover([from, to], (end - start) * NARROWEST, &mut |end, cubic| {
                        fitted += 1;
                        pieces.extend_to(fraction(end), cubic);
                        let what = "the number of pieces in weighted segments";
                        in_range(what, fitted, 0, MAX_WEIGHTED_PIECES as u32).map(drop)
                    })?;
                }
            }
            corners.push(pieces.covered);
        }
    }
    let last = [spline.at(end).value_and_slope(end)[0], 0.0, 0.0, 0.0];
    // A span of no length has no piece yet.
    pieces.extend_to(1.0, last);
    pieces.push(last);
    if corners.len() == 1 {
        corners.push(1.0);
    }
    let reach = in_range("the reach of the curve", pieces.reach as f32, 0.0, MAX_COORDINATE)?;
    let spline = Some(Arc::clone(spline));
    Ok((EaseTable::new(&pieces.starts, &pieces.cubics, Corners::At(&corners), spline), reach))
}
