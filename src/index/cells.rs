//! Rows sorted into a grid of cells, so that those near a place are a few strips of one list.
//!
//! There are fewer cells than rows. The grid covers where most of the rows are, and the cells on its edges go
//! on for ever, so a stray row far away changes nothing.

use std::ops::Range;

use glam::Vec3;

use crate::Error;
use crate::bound::Bound;
use crate::knots::WHOLE;
use crate::storage::lengthen;

const ROWS_PER_CELL: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Axis {
    /// The middle of the first cell.
    origin: f32,
    /// Cells in a unit.
    scale: f32,
    /// The last cell's number.
    last: f32,
}

impl Axis {
    /// It never falls as `x` rises, whatever the rounding.
    #[inline(always)]
    fn cell(self, x: f32) -> u32 {
        (((x - self.origin) * self.scale).at_least(0.0).at_most(self.last) + WHOLE).to_bits()
            - WHOLE.to_bits()
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.last as u32 + 1
    }
}

#[derive(Debug, Default)]
pub(super) struct Cells {
    axes: [Axis; 3],
    /// Where each cell's rows begin, with x changing fastest, and then where the last one's end.
    starts: Vec<u32>,
    rows: Vec<u32>,
    /// Working memory: each row's cell.
    numbers: Vec<u32>,
}

impl Cells {
    pub fn clear(&mut self) {
        self.starts.clear();
        self.rows.clear();
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// It must have been cleared. Rows with a negative fraction are left out.
    pub fn fill(
        &mut self,
        coordinates: &[f32],
        dims: usize,
        fractions: &[f32],
    ) -> Result<(), Error> {
        let filled = match dims {
            2 => self.fill_with::<2>(coordinates.as_chunks().0, fractions),
            _ => self.fill_with::<3>(coordinates.as_chunks().0, fractions),
        };
        filled.inspect_err(|_| self.clear())
    }

    fn fill_with<const D: usize>(
        &mut self,
        points: &[[f32; D]],
        fractions: &[f32],
    ) -> Result<(), Error> {
        self.lay_out(points, fractions);
        let (axes, lens) = (self.axes, self.axes.map(Axis::len));
        let cells: u32 = lens.iter().product();
        lengthen(&mut self.numbers, points.len(), 0)?;
        lengthen(&mut self.starts, cells as usize + 1, 0)?;
        lengthen(&mut self.rows, points.len(), 0)?;
        let (numbers, starts) = (&mut self.numbers[..points.len()], &mut self.starts[..]);
        for ((number, point), &fraction) in numbers.iter_mut().zip(points).zip(fractions) {
            let cell =
                (0..D).rfold(0, |cell, axis| cell * lens[axis] + axes[axis].cell(point[axis]));
            // Those that are left out go after the last cell.
            *number = if fraction < 0.0 { cells } else { cell };
        }
        numbers.iter().for_each(|&cell| starts[cell as usize] += 1);
        let mut end = 0;
        for count in starts.iter_mut() {
            end += *count;
            *count = end;
        }
        for (row, &cell) in numbers.iter().enumerate().rev() {
            starts[cell as usize] -= 1;
            self.rows[starts[cell as usize] as usize] = row as u32;
        }
        self.rows.truncate(starts[cells as usize] as usize);
        Ok(())
    }

    /// Fits cells that are about square to a sample of the points, without its outermost.
    fn lay_out<const D: usize>(&mut self, points: &[[f32; D]], fractions: &[f32]) {
        const SAMPLES: usize = 48;
        let spread = (0..SAMPLES)
            .map(|index| (index as u64 * points.len() as u64 / SAMPLES as u64) as usize);
        let started =
            spread.filter(|&row| fractions.get(row).is_some_and(|&fraction| fraction >= 0.0));
        let [mut lows, mut widths] = [[0.0; D]; 2];
        for axis in 0..D {
            let mut sample = [0.0; SAMPLES];
            let len = sample
                .iter_mut()
                .zip(started.clone())
                .map(|(to, row)| *to = points[row][axis])
                .count()
                .max(1);
            let mut ranked =
                |rank: usize| *sample[..len].select_nth_unstable_by(rank, f32::total_cmp).1;
            lows[axis] = ranked(len / 24);
            widths[axis] = ranked(len - 1 - len / 24) - lows[axis];
        }
        let mut lens = [1_u32; D];
        for _ in 0..(points.len() / ROWS_PER_CELL).clamp(1, 1 << 22).ilog2() {
            let widest =
                (1..D).fold(0, |best, axis| if widths[axis] > widths[best] { axis } else { best });
            (lens[widest], widths[widest]) = (lens[widest] * 2, widths[widest] / 2.0);
        }
        self.axes = [Axis::default(); 3];
        for axis in 0..D {
            let width = widths[axis].at_least(1e-20);
            self.axes[axis] = Axis {
                origin: lows[axis] + width / 2.0,
                scale: 1.0 / width,
                last: (lens[axis] - 1) as f32,
            };
        }
    }

    /// The cells, along each axis, that are within `radius` of a box.
    #[inline(always)]
    fn cover(&self, [low, high]: [Vec3; 2], radius: f32) -> [Range<u32>; 3] {
        std::array::from_fn(|index| {
            let (axis, low, high) = (self.axes[index], low[index], high[index]);
            let pad = |x: f32| radius + (radius + x.abs().at_most(f32::MAX)) * 1e-6;
            axis.cell(low - pad(low))..axis.cell(high + pad(high)) + 1
        })
    }

    /// The rows of some cells that are side by side along x.
    #[inline(always)]
    fn run(&self, columns: Range<u32>, line: u32, layer: u32) -> &[u32] {
        let first = (layer * self.axes[1].len() + line) * self.axes[0].len();
        let start = |column: u32| {
            self.starts.get((first + column) as usize).map_or(0, |&start| start as usize)
        };
        self.rows.get(start(columns.start)..start(columns.end)).unwrap_or_default()
    }

    /// At least the rows that are within `radius` of a box.
    #[inline(always)]
    pub fn strips_near(&self, corners: [Vec3; 2], radius: f32) -> impl Iterator<Item = &[u32]> {
        let [columns, lines, layers] = self.cover(corners, radius);
        let lines = layers.flat_map(move |layer| lines.clone().map(move |line| (line, layer)));
        lines.map(move |(line, layer)| self.run(columns.clone(), line, layer))
    }

    /// At least the rows that are within `radius` of the line between two points. Each line of cells is searched
    /// only where that passes it.
    pub fn near_line(&self, [start, end]: [Vec3; 2], radius: f32) -> impl Iterator<Item = u32> {
        let radius = radius + start.abs().max(end.abs()).max_element() * 1e-5;
        let [_, lines, layers] = self.cover([start.min(end), start.max(end)], radius);
        let clip = move |[first, last]: [f32; 2], index: usize, cell: u32| {
            let (axis, cell, way) = (self.axes[index], cell as f32, end[index] - start[index]);
            if way == 0.0 {
                return [first, last];
            }
            let slack = radius + axis.origin.abs() * 1e-6;
            let low = if cell > 0.0 {
                axis.origin + (cell - 1.0) / axis.scale - slack
            } else {
                f32::NEG_INFINITY
            };
            let high = if cell < axis.last {
                axis.origin + (cell + 1.0) / axis.scale + slack
            } else {
                f32::INFINITY
            };
            let [enters, leaves] = if way > 0.0 { [low, high] } else { [high, low] }
                .map(|edge| (edge - start[index]) / way);
            [enters.at_least(first), leaves.at_most(last)]
        };
        let lines = layers.flat_map(move |layer| lines.clone().map(move |line| (line, layer)));
        let strip = move |(line, layer)| {
            let [first, last] = clip(clip([0.0, 1.0], 1, line), 2, layer);
            if first > last {
                return &[][..];
            }
            let [from, to] = [first, last].map(|share| start.lerp(end, share));
            let [columns, ..] = self.cover([from.min(to), from.max(to)], radius);
            self.run(columns, line, layer)
        };
        lines.flat_map(strip).copied()
    }

    /// A distance from `point` within which a few rows are likely to be.
    pub fn first_radius(&self, point: Vec3) -> f32 {
        let reach = |index: usize| {
            let Axis { origin, scale, last } = self.axes[index];
            let width = if last > 0.0 { 1.0 / scale } else { 0.0 };
            width
                + (origin - point[index])
                    .at_least(point[index] - origin - last * width)
                    .at_least(0.0)
        };
        (0..3).map(reach).fold(1e-20, Bound::at_least)
    }

    /// Whether every cell is within `radius` of `point`, along each axis.
    pub fn are_all_near(&self, point: Vec3, radius: f32) -> bool {
        self.cover([point; 2], radius)
            .into_iter()
            .zip(self.axes)
            .all(|(cells, axis)| cells == (0..axis.len()))
    }
}
