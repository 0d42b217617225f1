//! The point of a route that is closest to another.

use glam::DVec3;

use super::{Cubic, Route, row_width};

impl Route {
    /// The distance along the path, and the position, of its closest point to `target`.
    pub fn closest(&self, target: DVec3) -> (f32, DVec3) {
        let length = f64::from(self.length);
        let pieces = || {
            let ends = self.knots.starts().skip(1).chain([1.0]);
            let rows =
                self.cubics.chunks_exact(row_width(self.dims)).zip(self.knots.starts().zip(ends));
            rows.map(|(row, (from, to))| {
                let coordinate = |axis: usize, power: usize| {
                    if axis < self.dims { row[axis][power].into() } else { 0.0 }
                };
                let piece = Cubic(std::array::from_fn(|power| {
                    std::array::from_fn(|axis| coordinate(axis, power)).into()
                }));
                (piece, f64::from(from) * length, (f64::from(to) - f64::from(from)) * length)
            })
        };
        // The nearest knot first, so that most pieces are ruled out by their length alone.
        let mut best = (f64::INFINITY, 0.0, target);
        for refine in [false, true] {
            for (piece, start, width) in pieces() {
                let reach = piece.0[1..]
                    .iter()
                    .map(|coefficient| coefficient.abs().element_sum())
                    .sum::<f64>();
                let promising =
                    refine && width > 0.0 && piece.0[0].distance(target) - reach < best.0;
                let u = if promising { closest_on(&piece, target) } else { 0.0 };
                let point = piece.position(u);
                if point.distance(target) < best.0 {
                    best = (point.distance(target), start + u * width, point);
                }
            }
        }
        (best.1 as f32, best.2)
    }
}

/// Finds each place where the curve stops approaching `target`, by bisection, and keeps the best.
fn closest_on(piece: &Cubic, target: DVec3) -> f64 {
    const SPANS: u8 = 8;
    let recedes = |u: f64| (piece.position(u) - target).dot(piece.velocity(u)) >= 0.0;
    let spans = (0..SPANS)
        .map(|span| (f64::from(span) / f64::from(SPANS), f64::from(span + 1) / f64::from(SPANS)));
    let minima =
        spans.filter(|&(low, high)| !recedes(low) && recedes(high)).map(|(mut low, mut high)| {
            for _ in 0..30 {
                let middle = f64::midpoint(low, high);
                if recedes(middle) { high = middle } else { low = middle }
            }
            high
        });
    let gap = |u: &f64| piece.position(*u).distance_squared(target);
    [0.0]
        .into_iter()
        .chain(minima)
        .chain([1.0])
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(0.0)
}
