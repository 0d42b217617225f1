//! Segments with weighted tangents: Bézier curves in the plane of time and value.
//!
//! Such a segment is no polynomial in time. It is evaluated by solving for the Bézier's parameter
//! `u`, and a table follows it with several cubic pieces.

use crate::Error;
use crate::bound::Bound;

/// How far a piece may be from the segment, as a share of the range of its control values.
const TOLERANCE: f64 = 2.5e-7;
/// A piece is compared with the segment at the ends of this many equal parts.
const PROBES: u32 = 12;

#[derive(Clone, Copy)]
pub(super) struct Weighted {
    /// The time of the left key.
    pub start: f64,
    /// The seconds to the right key.
    pub width: f64,
    /// The control points' times, as shares of the width. All are in `0..=1`, so time never runs back.
    pub shares: [f64; 4],
    /// The control points' values.
    pub values: [f64; 4],
}

fn bezier([a, b, c, d]: [f64; 4], u: f64) -> f64 {
    let v = 1.0 - u;
    v * v * (v * a + 3.0 * u * b) + u * u * (3.0 * v * c + u * d)
}

/// A third of the derivative of [`bezier`].
fn pace([a, b, c, d]: [f64; 4], u: f64) -> f64 {
    let v = 1.0 - u;
    v * v * (b - a) + 2.0 * u * v * (c - b) + u * u * (d - c)
}

impl Weighted {
    /// The segment moved so that what it had at `local` is at `time`, and mirrored there if `backwards`.
    pub fn moved(mut self, local: f64, time: f64, backwards: bool) -> Self {
        let mut passed = local - self.start;
        if backwards {
            passed = self.width - passed;
            self.shares = [0.0, 1.0 - self.shares[2], 1.0 - self.shares[1], 1.0];
            self.values.reverse();
        }
        Self { start: time - passed, ..self }
    }

    fn parameter(&self, time: f64) -> f64 {
        let share = (time - self.start) / self.width;
        if share <= 0.0 || share >= 1.0 {
            return share.clamp(0.0, 1.0);
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = f64::midpoint(low, high);
            if bezier(self.shares, middle) < share { low = middle } else { high = middle }
        }
        high
    }

    /// The value at `time`, and the slope there. Where the segment is vertical, the slope is only huge.
    pub fn value_and_slope(&self, time: f64) -> [f64; 2] {
        let u = self.parameter(time);
        // At a key whose weight is 0, both paces are 0. Their ratio just inside is the slope.
        let inside = u.clamp(1e-12, 1.0 - 1e-12);
        let run = pace(self.shares, inside).at_least(1e-30) * self.width;
        [bezier(self.values, u), pace(self.values, inside) / run]
    }

    /// Gives `add` the end time and the cubic of each piece that covers the times `from..=to`, in
    /// order. Pieces are not cut further once they are `narrowest` seconds wide.
    pub fn cover(
        &self,
        [from, to]: [f64; 2],
        narrowest: f64,
        add: &mut dyn FnMut(f64, [f64; 4]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let most = |of: [f64; 4]| of.into_iter().fold(0.0, |most, x| x.abs().at_least(most));
        let range = most(self.values.map(|value| value - self.values[0]));
        // Nothing is gained by being closer than an `f32` can tell.
        let tolerance = TOLERANCE * range + most(self.values) * f64::from(f32::EPSILON) / 2.0;
        let mut low = self.parameter(from);
        // The parameter and time at which each piece that is still to be fitted ends, last first.
        let mut ends = vec![(self.parameter(to), to)];
        while let Some(&(high, end)) = ends.last() {
            let seconds = (bezier(self.shares, high) - bezier(self.shares, low)) * self.width;
            let cubic = if seconds <= narrowest || high - low < 1e-12 {
                let [first, last] = [low, high].map(|u| bezier(self.values, u));
                Some([first, last - first, 0.0, 0.0])
            } else {
                self.fit(low, high, tolerance)
            };
            if let Some(cubic) = cubic {
                add(end, cubic)?;
                low = high;
                ends.pop();
            } else {
                let middle = f64::midpoint(low, high);
                let time = self.start + bezier(self.shares, middle) * self.width;
                ends.push((middle, time.clamp(from, end)));
            }
        }
        Ok(())
    }

    /// The cubic in time through four points between two parameters, if it is within `tolerance`.
    fn fit(&self, low: f64, high: f64, tolerance: f64) -> Option<[f64; 4]> {
        let [start, end] = [low, high].map(|u| bezier(self.shares, u));
        let point = |part: f64| {
            let u = low + (high - low) * part;
            ((bezier(self.shares, u) - start) / (end - start), bezier(self.values, u))
        };
        let [(_, a), (x1, y1), (x2, y2), (_, y3)] = [0.0, 0.25, 0.75, 1.0].map(point);
        // Divided differences give the quadratic that is `(y - a) / x` at x1, x2 and 1.
        let [q1, q2, q3] = [(y1 - a) / x1, (y2 - a) / x2, y3 - a];
        let early = (q2 - q1) / (x2 - x1);
        let d = ((q3 - q2) / (1.0 - x2) - early) / (1.0 - x1);
        let (b, c) = (q1 - early * x1 + d * x1 * x2, early - d * (x1 + x2));
        let mut probes = (1..PROBES).map(|probe| point(f64::from(probe) / f64::from(PROBES)));
        probes
            .all(|(x, y)| (a + (b + (c + d * x) * x) * x - y).abs() <= tolerance)
            .then_some([a, b, c, d])
    }
}
