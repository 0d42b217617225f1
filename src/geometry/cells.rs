//! A second table over a route's pieces, of equal cells that lanes can index directly.
//!
//! Each cell is one cubic that follows the pieces under it. A cell where none does, as at a corner
//! or a cusp, is marked, and lookups there go on to the pieces themselves.

use super::bake::Baked;
use super::frame::through_thirds;
use super::{Cubic, row_width};

/// To begin with. They are doubled until no more than one in [`CELLS_PER_MARKED`] is marked.
const CELLS_PER_PIECE: usize = 4;
const CELLS_PER_MARKED: usize = 128;
/// More would not stay in the cache, and then the pieces are as fast.
const MOST_CELLS: usize = 1 << 13;
const MOST_CELLS_FOR_FEW_PIECES: usize = 1 << 9;

/// As every coefficient of a cell.
const MARKED: f32 = f32::NAN;

/// The rows of a power of two of cells, and one more for the end. `rows` are the pieces'.
///
/// A frame that does not twist is as smooth as its curve. An `upright` one can roll suddenly, so
/// its cells must be seen to follow the frame as well.
pub(super) fn cells(baked: &Baked, rows: &[[f32; 4]], dims: usize, upright: bool) -> Vec<[f32; 4]> {
    let pieces = baked.pieces.len() - 1;
    let mut count = (CELLS_PER_PIECE * pieces).next_power_of_two().min(MOST_CELLS);
    let most = (4 * count).clamp(MOST_CELLS_FOR_FEW_PIECES, MOST_CELLS);
    loop {
        let cells = fit(baked, rows, dims, upright, count);
        let marked =
            cells.iter().step_by(row_width(dims)).filter(|cubic| cubic[0].is_nan()).count();
        if marked * CELLS_PER_MARKED <= count || count == most {
            return cells;
        }
        count *= 2;
    }
}

fn fit(
    baked: &Baked,
    rows: &[[f32; 4]],
    dims: usize,
    upright: bool,
    count: usize,
) -> Vec<[f32; 4]> {
    let (Baked { starts, pieces, .. }, width) = (baked, row_width(dims));
    let is_corner = |pair: &[Cubic]| pair[0].is_line() || pair[1].is_line();
    let mut cells = Vec::with_capacity((count + 1) * width);
    let mut first = 0;
    for cell in 0..count {
        let (from, to) = (cell as f64 / count as f64, (cell + 1) as f64 / count as f64);
        first += starts[first + 1..].iter().take_while(|&&start| f64::from(start) <= from).count();
        let last =
            first + starts[first + 1..].iter().take_while(|&&start| f64::from(start) < to).count();
        // The piece at `u` in the cell, the place in it, and that place's derivative by `u`.
        let under = |u: f64| {
            let x = from + (to - from) * u;
            let piece =
                (first..=last).rfind(|&piece| f64::from(starts[piece]) <= x).unwrap_or(first);
            let (start, end) = (f64::from(starts[piece]), f64::from(starts[piece + 1]));
            (piece, (x - start) / (end - start), (to - from) / (end - start))
        };
        let pose = |u: f64| {
            let (piece, place, rate) = under(u);
            (pieces[piece].position(place), pieces[piece].velocity(place) * rate)
        };
        let ((start, leaving), (end, arriving)) = (pose(0.0), pose(1.0));
        let cubic = if pieces[first].is_line() {
            Cubic::line(start, leaving)
        } else {
            Cubic::hermite(start, leaving, end, arriving)
        };
        let frame_under = |column: usize, u: f64| {
            let (piece, place, _) = under(u);
            evaluate(rows[piece * width + column], place)
        };
        let frame: [[f32; 4]; 4] = std::array::from_fn(|axis| {
            let at = |third: f64| frame_under(dims + axis, third / 3.0);
            if dims == 3 { through_thirds([0.0, 1.0, 2.0, 3.0].map(at)) } else { [0.0; 4] }
        });
        let follows = |u: f64| {
            let (position, velocity) = pose(u);
            let turn = cubic.velocity(u).normalize_or_zero().distance(velocity.normalize_or_zero());
            let frame_error = |axis: usize| evaluate(frame[axis], u) - frame_under(dims + axis, u);
            cubic.position(u).distance(position) <= baked.tolerance / 4.0
                && turn <= baked.turn * 0.8
                && (!upright || (0..4).all(|axis| frame_error(axis).abs() <= baked.turn / 4.0))
        };
        let knots =
            starts[first + 1..=last].iter().map(|&start| (f64::from(start) - from) / (to - from));
        let smooth = last - first <= 4 && !pieces[first..=last].windows(2).any(is_corner);
        if first == last || smooth && knots.chain([0.2, 0.5, 0.8]).all(follows) {
            cells.extend(cubic.rows(dims));
            cells.extend(&frame[..width - dims]);
        } else {
            cells.extend(std::iter::repeat_n([MARKED; 4], width));
        }
    }
    cells.extend_from_slice(&rows[rows.len() - width..]);
    cells
}

fn evaluate(cubic: [f32; 4], u: f64) -> f64 {
    cubic.iter().rfold(0.0, |sum, &coefficient| sum * u + f64::from(coefficient))
}
