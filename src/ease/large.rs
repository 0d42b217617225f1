//! Looking up a table that has too many pieces for lanes to bisect.
//!
//! Pieces have any widths, so finding the one that holds a fraction is work for one lane at a time.
//! To avoid that, a large table is also cut into equal *cells*, as a path is, and a vector finds
//! its cells with one multiplication. A cell within one piece holds that part of the piece's cubic,
//! so nothing is approximated a second time. A cell inside which a piece starts is *marked*, and
//! the few lanes that land in one go on to the pieces. That keeps jumps and keys where they are.

use super::piece::{CHUNK, Cubic, DELAY, reframed};
use crate::knots::{Knots, WHOLE};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, common_bits, solve};

/// The cells are doubled until at most one in this many is marked, or there are too many.
const CELLS_PER_MARKED: usize = 128;
/// Bounds the memory of a table, before the count is rounded up to a power of two.
const MOST_CELLS_PER_PIECE: usize = 8;
/// 512 KB of cells. A cell's index must fit in 16 bits.
const MOST_CELLS: usize = 1 << 15;

/// What a marked cell holds. Not NaN, since tables are compared for equality.
const MARKED: Cubic = [f32::INFINITY, 0.0, 0.0, 0.0];

/// All the pieces of a large table, and the cells over them.
#[derive(PartialEq)]
pub(super) struct Large {
    cells: Cells,
    knots: Knots,
    cubics: Box<[Cubic]>,
}

#[derive(PartialEq)]
struct Cells {
    /// How many cover `0..1`. It is a power of two, so a fraction's place in its cell is exact.
    count: f32,
    /// A level cell for fractions below 0, then those that cover `0..1`, then a level one for 1.
    /// The first keeps rows in their delay out of the cell at 0, which is often marked.
    cubics: Box<[Cubic]>,
}

impl Large {
    /// `starts` must rise strictly from 0 to 1, after any at [`DELAY`].
    pub fn new(starts: &[f32], cubics: &[Cubic]) -> Self {
        let (delay, first) = (cubics[0], usize::from(starts[0] == DELAY));
        let (starts, cubics) = (&starts[first..], &cubics[first..]);
        Self {
            cells: Cells::new(starts, cubics, delay),
            knots: Knots::new(starts),
            cubics: cubics.into(),
        }
    }

    /// The start and coefficients of each piece from 0 on.
    pub fn pieces(&self) -> impl Iterator<Item = (f32, Cubic)> {
        self.knots.starts().zip(self.cubics.iter().copied())
    }

    /// The value at any `fraction`, from the piece that holds it. One in a marked cell is in `0..1`,
    /// but a lane that holds no row may have any.
    #[inline(always)]
    fn value_from_pieces(&self, fraction: f32) -> f32 {
        let (piece, place) = self.knots.locate(clamp(Scalar::ALL, fraction, 0.0, 1.0));
        let [c0, c1, c2, c3] = self.cubics[piece];
        c0 + solve::value::<Scalar, 3>([c1, c2, c3], place)
    }

    /// Replaces a block's fractions with what [`Self::value_from_pieces`] gives, in less time.
    #[inline(always)]
    fn whole_block_from_pieces<L: Lanes>(&self, l: L, fractions: &mut CacheLine) {
        let mut pieces = [&MARKED; BLOCK];
        for (piece, x) in pieces.iter_mut().zip(&mut fractions.0) {
            let (index, place) = self.knots.locate(*x);
            (*piece, *x) = (&self.cubics[index], place);
        }
        for part in 0..L::PARTS {
            let [c0, c1, c2, c3] = l.transpose(
                #[inline(always)]
                |lane| *pieces[l.first_lane(part) + lane],
            );
            let value = c0 + solve::value::<L, 3>([c1, c2, c3], l.load(fractions, part));
            l.store(value, fractions, part);
        }
    }
}

impl Cells {
    /// Fractions below 0 get the value that `delay` starts with.
    fn new(starts: &[f32], pieces: &[Cubic], delay: Cubic) -> Self {
        let count = cell_count(starts);
        let level = |[value, ..]: Cubic| [value, 0.0, 0.0, 0.0];
        let mut cubics = Vec::with_capacity(count + 2);
        cubics.push(level(delay));
        let mut piece = 0;
        for cell in 0..count {
            let [from, to] = [cell, cell + 1].map(|edge| edge as f64 / count as f64);
            while f64::from(starts[piece + 1]) <= from {
                piece += 1;
            }
            let [start, end] = [starts[piece], starts[piece + 1]].map(f64::from);
            cubics.push(if end < to {
                MARKED
            } else {
                part_of(pieces[piece], (from - start) / (end - start), (to - from) / (end - start))
            });
        }
        cubics.push(level(pieces[pieces.len() - 1]));
        Self { count: count as f32, cubics: cubics.into() }
    }

    /// The cell that holds a fraction, given the `index` that it would have among [`MOST_CELLS`].
    #[inline(always)]
    fn holding_finest(&self, index: usize) -> &Cubic {
        // Index 0 is the cell below 0 at either size, so the division rounds up. `div_ceil` would
        // take three more instructions, to guard against an overflow that cannot happen.
        let count = self.cubics.len() - 2;
        &self.cubics[(index * count + (MOST_CELLS - 1)) >> MOST_CELLS.ilog2()]
    }
}

/// The fewest cells of which few enough are marked, within the bounds on memory.
fn cell_count(starts: &[f32]) -> usize {
    let most = (MOST_CELLS_PER_PIECE * starts.len()).next_power_of_two().min(MOST_CELLS);
    let mut count = 1;
    while count < most && marked_cells(starts, count) * CELLS_PER_MARKED > count {
        count *= 2;
    }
    // Cells that are mostly marked would take memory and save no time.
    if marked_cells(starts, count) * 2 > count { 1 } else { count }
}

/// How many of `count` equal cells have one of `starts` strictly inside them.
fn marked_cells(starts: &[f32], count: usize) -> usize {
    let (mut marked, mut latest) = (0, None);
    for start in starts {
        let scaled = start * count as f32;
        let cell = scaled as u32;
        if scaled > cell as f32 && latest.replace(cell) != Some(cell) {
            marked += 1;
        }
    }
    marked
}

/// The cubic that does over `0..=1` what `cubic` does over `from..=from + width`.
fn part_of(cubic: Cubic, from: f64, width: f64) -> Cubic {
    reframed(cubic.map(f64::from), from, width).map(|coefficient| coefficient as f32)
}

/// Which of `count` cells holds each fraction, from -1 for one below 0 to `count` for 1, and how far
/// across that cell the fraction is.
#[inline(always)]
fn split<L: Lanes>(l: L, fraction: L::F, count: L::F) -> (L::F, L::F) {
    let scaled = clamp(l, fraction * count, l.splat(-1.0), count);
    let cell = l.floor(scaled);
    (cell, scaled - cell)
}

/// Where the lanes of a block are.
#[derive(Clone, Copy)]
struct Located<'t> {
    /// The table that all the lanes are on, if there is one.
    common: Option<&'t Large>,
    /// On a common table, the index of each lane's cell, in the low 16 bits.
    indices: CacheLine,
    /// On a common table, how far across its cell each lane is.
    places: CacheLine,
    /// On several tables, each lane's cell. A lane that holds no row may have no table, and keeps
    /// whichever cell it had.
    cells: [&'t Cubic; BLOCK],
    /// On several tables, the [`Cells::count`] of each lane's.
    counts: CacheLine,
}

/// As [`super::formula::apply`]. `numbers` are those of each lane's table, and `find` gives the table
/// with a number.
pub(super) fn apply<'t, L: Lanes>(
    l: L,
    numbers: &[CacheLine],
    find: impl Fn(u32) -> Option<&'t Large> + Copy,
    fractions: &mut [CacheLine],
) {
    let (indices, places, counts) = Default::default();
    let chunk =
        &mut [Located { common: None, indices, places, cells: [&[0.0; 4]; BLOCK], counts }; CHUNK];
    l.enter(
        #[inline(always)]
        move |l| {
            for (numbers, fractions) in numbers.chunks(CHUNK).zip(fractions.chunks_mut(CHUNK)) {
                for ((numbers, line), located) in numbers.iter().zip(&*fractions).zip(&mut *chunk) {
                    locate(l, find, numbers, line, located);
                }
                // A loop over a mask ends on a mispredicted branch, so the blocks share one mask.
                let mut marked = 0_u64;
                for (block, (line, located)) in fractions.iter_mut().zip(&*chunk).enumerate() {
                    let lanes = evaluate(l, located, line);
                    match located.common {
                        // Tweens that started together land in a marked cell together.
                        Some(table) if lanes == u32::from(u16::MAX) => {
                            table.whole_block_from_pieces(l, line);
                        }
                        _ => marked |= u64::from(lanes) << (block * BLOCK),
                    }
                }
                while marked != 0 {
                    let row = marked.trailing_zeros() as usize;
                    marked &= marked - 1;
                    let (block, lane) = (row / BLOCK, row % BLOCK);
                    if let Some(table) = find(numbers[block].0[lane].to_bits()) {
                        let fraction = &mut fractions[block].0[lane];
                        *fraction = table.value_from_pieces(*fraction);
                    }
                }
            }
        },
    );
}

/// Finds each lane's cell.
#[inline(always)]
fn locate<'t, L: Lanes>(
    l: L,
    find: impl Fn(u32) -> Option<&'t Large> + Copy,
    numbers: &CacheLine,
    fractions: &CacheLine,
    located: &mut Located<'t>,
) {
    located.common = common_bits(l, numbers).and_then(find);
    // On several tables, lanes are first placed among the finest cells that any table can have.
    let count = l.splat(located.common.map_or(MOST_CELLS as f32, |table| table.cells.count));
    for part in 0..L::PARTS {
        let (cell, place) = split(l, l.load(fractions, part), count);
        l.store(cell + (WHOLE + 1.0), &mut located.indices, part);
        l.store(place, &mut located.places, part);
    }
    if located.common.is_none() {
        for lane in l.lanes() {
            if let Some(Large { cells, .. }) = find(numbers.0[lane].to_bits()) {
                located.cells[lane] = cells.holding_finest(index(&located.indices, lane));
                located.counts.0[lane] = cells.count;
            }
        }
    }
}

/// A lane's whole number, from a line to which [`WHOLE`] was added.
#[inline(always)]
fn index(indices: &CacheLine, lane: usize) -> usize {
    usize::from(indices.0[lane].to_bits() as u16)
}

/// Replaces each of `fractions` with the value of its cell. A lane whose cell is marked keeps its
/// fraction, and has its bit set in the result.
#[inline(always)]
fn evaluate<L: Lanes>(l: L, located: &Located<'_>, fractions: &mut CacheLine) -> u32 {
    let mut lanes = 0;
    for part in 0..L::PARTS {
        let (first, fraction) = (l.first_lane(part), l.load(fractions, part));
        let ([c0, c1, c2, c3], place) = if let Some(table) = located.common {
            let cubics = l.transpose(
                #[inline(always)]
                |lane| table.cells.cubics[index(&located.indices, first + lane)],
            );
            (cubics, l.load(&located.places, part))
        } else {
            let cubics = l.transpose(
                #[inline(always)]
                |lane| *located.cells[first + lane],
            );
            (cubics, split(l, fraction, l.load(&located.counts, part)).1)
        };
        let value = c0 + solve::value::<L, 3>([c1, c2, c3], place);
        let marked = l.lt(l.splat(f32::MAX), c0);
        l.store(l.select(marked, fraction, value), fractions, part);
        lanes |= l.bits(marked) << first;
    }
    lanes
}
