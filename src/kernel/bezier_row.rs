//! Making, changing and reading the [columns](super::bezier) of one Bézier.

use super::even::fit_even;
use super::key::Shape;
use super::rows::Rows;
use super::section::Stage;
use crate::lanes::BLOCK;
use crate::value::{MAX_DIMS, Value, coordinates, coordinates_mut, dims};

/// The columns of the Bézier with these control points, of which `shape` uses the first few.
#[inline]
pub(crate) fn bezier_columns<V: Value>(shape: Shape, points: &[V; 4]) -> [f32; 4 * MAX_DIMS] {
    let (points, dims, mut columns) = (coordinates(points), dims::<V>(), [0.0; 4 * MAX_DIMS]);
    for axis in 0..dims {
        let [a, b, c, d] = std::array::from_fn(|point| points[point * dims + axis]);
        let end = match shape {
            Shape::Quadratic => c,
            Shape::Cubic => d,
            _ => b,
        };
        for (vector, number) in [a, end, b - a, d - c].into_iter().enumerate() {
            columns[vector * dims + axis] = number;
        }
    }
    columns
}

/// Replaces a Bézier with its part from the parameter `cut` on, and gives that new ends by adding
/// a straight-line motion to it, so that it keeps its bend. With no `from`, the start stays.
pub(crate) fn move_ends<V: Value>(rows: &mut Rows, row: usize, cut: f32, from: Option<V>, to: V) {
    let (dims, degree) = (dims::<V>(), rows.key.shape.points() - 1);
    let (u, v) = (cut, 1.0 - cut);
    let mut numbers = [0.0; 4 * MAX_DIMS];
    numbers.iter_mut().zip(rows.shape.row(row)).for_each(|(number, old)| *number = old);
    for (axis, &to) in coordinates(&[to]).iter().enumerate() {
        let [start, end, a, z] = std::array::from_fn(|vector| numbers[vector * dims + axis]);
        let from = from.map_or(start, |from| coordinates(&[from])[axis]);
        // The legs of the part that is kept, by de Casteljau's construction.
        let (first, last, chord) = if degree == 3 {
            let middle = end - start - a - z;
            let late = middle * v + z * u;
            let first = (a * v + middle * u) * v + late * u;
            (first * v, z * v, (first + late + z) * v)
        } else {
            let z = end - start - a;
            ((a * v + z * u) * v, z * v, (a * v + z * u + z) * v)
        };
        let stretch = (to - from - chord) / degree as f32;
        for (vector, number) in [from, to, first + stretch, last + stretch].into_iter().enumerate()
        {
            numbers[vector * dims + axis] = number;
        }
    }
    rows.shape.set(row, numbers);
    if rows.key.has(Stage::Even) {
        rows.set_section(row, Stage::Even, &fit_even(&numbers, dims, degree));
    }
}

/// A shortcut for most finishes: the value and the direction at the end of the first lap of a row that
/// [ends on its end](super::Key::ends_on_its_end). The direction is not a unit vector. It is `None` if
/// the curve comes to a halt there, where the direction is a limit.
#[inline(always)]
pub(crate) fn end_pose<V: Value>(rows: &Rows, row: usize) -> Option<(V, V)> {
    let (shape, end, mut along) = (rows.key.shape, rows.point::<V>(row, 1), V::zeroed());
    if shape.is_bezier() {
        let lines = rows.shape.blocks(row / BLOCK..row / BLOCK + 1);
        for (axis, along) in coordinates_mut(&mut along).iter_mut().enumerate() {
            let column = |vector: usize| lines[vector * dims::<V>() + axis].0[row % BLOCK];
            *along = match shape {
                Shape::Line => column(1) - column(0),
                Shape::Quadratic => column(1) - column(0) - column(2),
                _ => column(3),
            };
        }
    }
    (shape.points() == 2 || along != V::zeroed()).then_some((end, along))
}
