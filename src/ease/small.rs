//! Looking up a table of up to eight pieces.
//!
//! Each lane brings the starts of all its table's pieces into vectors, and bisects them there with
//! no branch. So lanes on different tables cost little more than lanes on one.

use super::piece::{CHUNK, Cubic};
use crate::knots::WHOLE;
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, common_bits, solve};

/// The most pieces in a small table.
pub(super) const SMALL: usize = 8;
/// The start of each piece that a table lacks, and the end of its last. No fraction reaches it.
const BEYOND: f32 = 2.0;

/// The first [`SMALL`] pieces of a table.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(32))]
pub(super) struct Small {
    /// In two rows of four, which is what [`Lanes::transpose`] takes.
    starts: [[f32; 4]; 2],
    cubics: [Cubic; SMALL],
}

impl Small {
    pub fn new(starts: &[f32], cubics: &[Cubic]) -> Self {
        let starts: [f32; SMALL] = std::array::from_fn(|i| *starts.get(i).unwrap_or(&BEYOND));
        Self {
            starts: bytemuck::cast(starts),
            cubics: std::array::from_fn(|i| *cubics.get(i).unwrap_or(&[0.0; 4])),
        }
    }

    /// Each piece's start and coefficients.
    pub fn pieces(&self) -> impl Iterator<Item = (f32, Cubic)> {
        self.starts.into_iter().flatten().take_while(|&start| start <= 1.0).zip(self.cubics)
    }
}

/// For each lane in one part of a block, replaces its place with the value of its `cubic` there.
#[inline(always)]
fn evaluate<L: Lanes>(l: L, places: &mut CacheLine, part: usize, cubic: impl Fn(usize) -> Cubic) {
    let [c0, c1, c2, c3] = l.transpose(
        #[inline(always)]
        |lane| cubic(l.first_lane(part) + lane),
    );
    l.store(c0 + solve::value::<L, 3>([c1, c2, c3], l.load(places, part)), places, part);
}

/// The small tables of a block's lanes, and the piece that each lane is in.
#[derive(Clone, Copy)]
struct Located<'t> {
    /// The index of each lane's piece plus [`WHOLE`], which leaves the index in the low bits.
    pieces: CacheLine,
    /// The table that all the lanes are on, if there is one. `each` is then out of date.
    common: Option<&'t Small>,
    each: [&'t Small; BLOCK],
}

/// As [`super::formula::apply`]. `numbers` are those of each lane's table.
pub(super) fn apply<L: Lanes>(
    l: L,
    numbers: &[CacheLine],
    tables: &[Small],
    fractions: &mut [CacheLine],
) {
    let [any, ..] = tables else { return };
    let chunk =
        &mut [Located { pieces: CacheLine::default(), common: None, each: [any; BLOCK] }; CHUNK];
    l.enter(
        #[inline(always)]
        move |l| {
            for (numbers, fractions) in numbers.chunks(CHUNK).zip(fractions.chunks_mut(CHUNK)) {
                for ((numbers, line), located) in
                    numbers.iter().zip(&mut *fractions).zip(&mut *chunk)
                {
                    locate(l, tables, numbers, line, located);
                }
                for (line, Located { pieces, common, each }) in fractions.iter_mut().zip(&*chunk) {
                    let piece = |lane: usize| pieces.0[lane].to_bits() as usize % SMALL;
                    for part in 0..L::PARTS {
                        match common {
                            Some(table) => evaluate(
                                l,
                                line,
                                part,
                                #[inline(always)]
                                |lane| table.cubics[piece(lane)],
                            ),
                            None => evaluate(
                                l,
                                line,
                                part,
                                #[inline(always)]
                                |lane| each[lane].cubics[piece(lane)],
                            ),
                        }
                    }
                }
            }
        },
    );
}

/// Finds each lane's table and piece, and replaces its fraction with its place in that piece.
#[inline(always)]
fn locate<'t, L: Lanes>(
    l: L,
    tables: &'t [Small],
    numbers: &CacheLine,
    fractions: &mut CacheLine,
    located: &mut Located<'t>,
) {
    let (zero, any) = (l.splat(0.0), &tables[0]);
    located.common = common_bits(l, numbers).and_then(|number| tables.get(number as usize));
    for part in 0..L::PARTS {
        let starts = if let Some(table) = located.common {
            array(
                [zero; 4],
                #[inline(always)]
                |half| {
                    array(
                        zero,
                        #[inline(always)]
                        |i| l.splat(table.starts[half][i]),
                    )
                },
            )
        } else {
            let each = &mut located.each[l.first_lane(part)..][..L::WIDTH];
            for (table, number) in each.iter_mut().zip(&numbers.0[l.first_lane(part)..]) {
                *table = tables.get(number.to_bits() as usize).unwrap_or(any);
            }
            array(
                [zero; 4],
                #[inline(always)]
                |half| {
                    l.transpose(
                        #[inline(always)]
                        |lane| each[lane].starts[half],
                    )
                },
            )
        };
        // The first piece starts at 0, unless the table has one for rows in their delay.
        let fraction = clamp(l, l.load(fractions, part), starts[0][0], l.splat(1.0));
        let (piece, place) = bisect(l, starts, fraction);
        l.store(piece + WHOLE, &mut located.pieces, part);
        l.store(place, fractions, part);
    }
}

/// The piece that holds `x`, and how far across it `x` is. Each round keeps the half of the bounds
/// that holds `x`, and moves it to the front, until two bounds are left.
#[inline(always)]
fn bisect<L: Lanes>(l: L, [low, high]: [[L::F; 4]; 2], x: L::F) -> (L::F, L::F) {
    let mut bounds =
        [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3], l.splat(BEYOND)];
    let mut piece = l.splat(0.0);
    for half in [4, 2, 1] {
        let early = l.lt(x, bounds[half]);
        piece = piece + l.select(early, l.splat(0.0), l.splat(half as f32));
        for i in 0..half + 1 {
            bounds[i] = l.select(early, bounds[i], bounds[i + half]);
        }
    }
    (piece, (x - bounds[0]) / (bounds[1] - bounds[0]))
}
