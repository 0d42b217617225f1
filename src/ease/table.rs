//! Custom eases and curves as cubic pieces, and looking them up in lanes.
//!
//! In a *small* table, each lane brings all the bounds into vectors and bisects them there with no
//! branch, so lanes on different tables cost little more than lanes on one. A *large* table has
//! an index, which the lanes consult one at a time.

use std::fmt;
use std::sync::Arc;

use super::{Ease, EaseKind, Spline};
use crate::Error;
use crate::knots::{Knots, WHOLE};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, common_bits, solve};
use crate::storage::{Checksum, Shared, make_room, shorten};

/// The coefficients of 1, u, u² and u³.
type Cubic = [f32; 4];

/// The most pieces in a small table.
const SMALL: usize = 8;
/// The bound that follows the last piece.
const BEYOND: f32 = 2.0;

#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(32))]
struct Small {
    starts: [[f32; 4]; 2],
    cubics: [Cubic; SMALL],
}

#[derive(PartialEq)]
pub(crate) struct EaseTable {
    /// The first pieces, which are all of them unless it is large.
    small: Small,
    large: Option<(Knots, Box<[Cubic]>)>,
    /// The keys that it was made from, if it is a curve.
    pub spline: Option<Arc<Spline>>,
    /// Of all that a pool reads of it.
    pub checksum: u64,
}

impl EaseTable {
    /// `starts` must rise strictly from 0 to 1, so that the last piece holds the exact end value.
    pub fn new(starts: &[f32], cubics: &[Cubic], spline: Option<Arc<Spline>>) -> Self {
        let first: [f32; SMALL] = std::array::from_fn(|i| *starts.get(i).unwrap_or(&BEYOND));
        let small = Small {
            starts: bytemuck::cast(first),
            cubics: std::array::from_fn(|i| *cubics.get(i).unwrap_or(&[0.0; 4])),
        };
        let checksum = Checksum::of(|checksum| {
            checksum.add_list(starts);
            checksum.add(cubics);
            checksum.add_list(spline.as_ref().map_or(&[][..], |spline| &spline.span));
        });
        Self {
            checksum,
            small,
            large: (starts.len() > SMALL).then(|| (Knots::new(starts), cubics.into())),
            spline,
        }
    }

    pub fn kind(&self) -> EaseKind {
        EaseKind::Table { small: self.large.is_none() }
    }

    /// Each piece's start and coefficients.
    pub fn pieces(&self) -> Vec<(f32, Cubic)> {
        let Small { starts, cubics } = self.small;
        match &self.large {
            Some((knots, cubics)) => knots.starts().zip(cubics.iter().copied()).collect(),
            None => {
                starts.into_iter().flatten().take_while(|&start| start <= 1.0).zip(cubics).collect()
            }
        }
    }
}

impl fmt::Debug for EaseTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EaseTable({} pieces)", self.pieces().len())
    }
}

/// The tables that a pool's rows refer to by number.
#[derive(Clone, Debug)]
pub(crate) struct EaseTables {
    pub shared: Shared<EaseTable>,
    /// A copy of each. Side by side, thousands of them need no pointers and take few pages.
    smalls: Vec<Small>,
}

impl EaseTables {
    pub fn new() -> Self {
        Self { shared: Shared::new(), smalls: Vec::new() }
    }

    /// As [`Shared::acquire`].
    pub fn acquire(&mut self, table: &Arc<EaseTable>) -> u32 {
        let number = self.shared.acquire(table);
        match self.smalls.get_mut(number as usize) {
            None => self.smalls.push(table.small.clone()),
            Some(small) if self.shared.has_one_user(number) => small.clone_from(&table.small),
            Some(_) => {}
        }
        number
    }

    /// As [`Shared::make_room_for`].
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.smalls, other.smalls.len())?;
        self.shared.make_room_for(&other.shared)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.shared.copy_from(&other.shared);
        self.smalls.clone_from(&other.smalls);
    }

    pub fn shrink(&mut self) {
        shorten(&mut self.smalls, self.shared.shrink());
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { tables: self.shared.tables(), smalls: &self.smalls }
    }
}

/// Tables by number. A lane that holds no row may have any number.
#[derive(Clone, Copy)]
pub(crate) struct View<'t> {
    tables: &'t [Option<Arc<EaseTable>>],
    smalls: &'t [Small],
}

impl<'t> View<'t> {
    /// With the ease's table, if it has one, as number 0.
    pub(super) fn of(ease: &'t Ease) -> Self {
        let smalls =
            ease.table.as_ref().map_or(&[][..], |table| std::slice::from_ref(&table.small));
        Self { tables: std::slice::from_ref(&ease.table), smalls }
    }
}

/// Blocks that are located before any is evaluated. By then the stores of the first have landed,
/// and loads of another width do not stall on them.
const RUN: usize = 4;

#[inline(always)]
fn load_clamped<L: Lanes>(l: L, line: &CacheLine, part: usize) -> L::F {
    clamp(l, l.load(line, part), l.splat(0.0), l.splat(1.0))
}

/// Replaces a part of `places` with the value there of each of its lanes' `cubic`s.
#[inline(always)]
fn evaluate<L: Lanes>(l: L, places: &mut CacheLine, part: usize, cubic: impl Fn(usize) -> Cubic) {
    let [c0, c1, c2, c3] = l.transpose(
        #[inline(always)]
        |lane| cubic(l.first_lane(part) + lane),
    );
    l.store(c0 + solve::value::<L, 3>([c1, c2, c3], l.load(places, part)), places, part);
}

/// As [`super::formula::apply`].
pub(super) fn apply_large<L: Lanes>(
    l: L,
    numbers: &[CacheLine],
    view: View<'_>,
    fractions: &mut [CacheLine],
) {
    let mut rows = [[&[0.0; 4]; BLOCK]; RUN];
    let table = |number: u32| view.tables.get(number as usize)?.as_ref()?.large.as_ref();
    l.enter(
        #[inline(always)]
        |l| {
            for (numbers, fractions) in numbers.chunks(RUN).zip(fractions.chunks_mut(RUN)) {
                for ((numbers, line), rows) in numbers.iter().zip(&mut *fractions).zip(&mut rows) {
                    for part in 0..L::PARTS {
                        l.store(load_clamped(l, line, part), line, part);
                    }
                    let common = common_bits(l, numbers).and_then(table);
                    for lane in l.lanes() {
                        if let Some((knots, cubics)) =
                            common.or_else(|| table(numbers.0[lane].to_bits()))
                        {
                            let (piece, place) = knots.locate(line.0[lane]);
                            (rows[lane], line.0[lane]) = (&cubics[piece], place);
                        }
                    }
                }
                for (line, rows) in fractions.iter_mut().zip(&rows) {
                    for part in 0..L::PARTS {
                        evaluate(
                            l,
                            line,
                            part,
                            #[inline(always)]
                            |lane| *rows[lane],
                        );
                    }
                }
            }
        },
    );
}

/// The small tables of a block's lanes, and the piece that each lane is in.
#[derive(Clone, Copy)]
struct Located<'t> {
    /// In the low bits.
    pieces: CacheLine,
    /// The table that all are on, if they are. `each` is then left as it was.
    common: Option<&'t Small>,
    each: [&'t Small; BLOCK],
}

/// As [`super::formula::apply`].
pub(super) fn apply_small<L: Lanes>(
    l: L,
    numbers: &[CacheLine],
    view: View<'_>,
    fractions: &mut [CacheLine],
) {
    let tables @ [any, ..] = view.smalls else { return };
    let run =
        &mut [Located { pieces: CacheLine::default(), common: None, each: [any; BLOCK] }; RUN];
    l.enter(
        #[inline(always)]
        move |l| {
            for (numbers, fractions) in numbers.chunks(RUN).zip(fractions.chunks_mut(RUN)) {
                for ((numbers, line), located) in numbers.iter().zip(&mut *fractions).zip(&mut *run)
                {
                    locate(l, tables, numbers, line, located);
                }
                for (line, Located { pieces, common, each }) in fractions.iter_mut().zip(&*run) {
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

/// Replaces each fraction with its place within its piece.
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
        let (piece, place) = bisect(l, starts, load_clamped(l, fractions, part));
        l.store(piece + WHOLE, &mut located.pieces, part);
        l.store(place, fractions, part);
    }
}

/// The piece that holds `x`, and how far across it `x` is.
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
