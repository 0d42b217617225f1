//! Custom eases and curves as cubic pieces, and looking them up in lanes.
//!
//! The pieces are in *leaves*, which eight bounds divide. Each lane brings the bounds of its own
//! leaf into vectors and bisects them there, with no branch, so lanes on different tables cost
//! little more than lanes on one. A table with several leaves has an index over them.

use std::fmt;
use std::sync::Arc;

use super::{Ease, EaseKind, Spline};
use crate::knots::{Knots, WHOLE};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, Lanes, Line, array, common_bits, solve};
use crate::storage::{Shared, shorten};

/// Pieces in a leaf. The last leaf may have one more: the piece at 1, which needs no end.
const PIECES: usize = 7;
/// The bound that follows that piece.
const BEYOND: f32 = 2.0;

#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(32))]
struct Leaf {
    bounds: [[f32; 4]; 2],
    /// The coefficients of 1, u, u² and u³.
    cubics: [[f32; 4]; PIECES + 1],
}

#[derive(PartialEq)]
pub(crate) struct EaseTable {
    first: Leaf,
    /// All the leaves and where they start, if there is more than one.
    more: Option<(Box<[Leaf]>, Knots)>,
    /// The keys that it was made from, if it is a curve.
    pub spline: Option<Arc<Spline>>,
}

impl EaseTable {
    /// `starts` must rise strictly from 0 to 1, so that the last piece holds the exact end value.
    pub fn new(starts: &[f32], cubics: &[[f32; 4]], spline: Option<Arc<Spline>>) -> Self {
        let leaf = |first: usize| Leaf {
            bounds: bytemuck::cast::<[f32; 8], _>(std::array::from_fn(|i| {
                *starts.get(first + i).unwrap_or(&BEYOND)
            })),
            cubics: std::array::from_fn(|i| *cubics.get(first + i).unwrap_or(&[0.0; 4])),
        };
        let firsts = (0..starts.len() - 1).step_by(PIECES);
        let more = (firsts.len() > 1).then(|| {
            let knots = Knots::new(&firsts.clone().map(|first| starts[first]).collect::<Vec<_>>());
            (firsts.map(leaf).collect(), knots)
        });
        Self { first: leaf(0), more, spline }
    }

    pub fn kind(&self) -> EaseKind {
        EaseKind::Table { one_leaf: self.more.is_none() }
    }

    /// Each piece's start and coefficients.
    pub fn pieces(&self) -> impl Iterator<Item = (f32, [f32; 4])> {
        let leaves =
            self.more.as_ref().map_or(std::slice::from_ref(&self.first), |(leaves, _)| leaves);
        leaves.iter().flat_map(|leaf| {
            let pieces = leaf.bounds.into_iter().flatten().zip(leaf.cubics).enumerate();
            pieces
                .filter(|&(i, (start, _))| start == 1.0 || i < PIECES && start < 1.0)
                .map(|(_, piece)| piece)
        })
    }
}

impl fmt::Debug for EaseTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EaseTable({} pieces)", self.pieces().count())
    }
}

/// The tables that a pool's rows refer to by number.
#[derive(Clone, Debug)]
pub(crate) struct EaseTables {
    pub shared: Shared<EaseTable>,
    /// A copy of each one's first leaf. Side by side, thousands of small tables need no pointers
    /// and take few pages.
    firsts: Vec<Leaf>,
}

impl EaseTables {
    pub fn new() -> Self {
        Self { shared: Shared::new(), firsts: Vec::new() }
    }

    /// As [`Shared::acquire`].
    pub fn acquire(&mut self, table: &Arc<EaseTable>) -> u32 {
        let number = self.shared.acquire(table);
        match self.firsts.get_mut(number as usize) {
            None => self.firsts.push(table.first.clone()),
            Some(first) if self.shared.has_one_user(number) => first.clone_from(&table.first),
            Some(_) => {}
        }
        number
    }

    pub fn shrink(&mut self) {
        shorten(&mut self.firsts, self.shared.shrink());
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { tables: self.shared.tables(), firsts: &self.firsts }
    }
}

/// Tables by number. A lane that holds no row may have any number.
#[derive(Clone, Copy)]
pub(crate) struct View<'t> {
    tables: &'t [Option<Arc<EaseTable>>],
    firsts: &'t [Leaf],
}

impl<'t> View<'t> {
    /// With the ease's table, if it has one, as number 0.
    pub(super) fn of(ease: &'t Ease) -> Self {
        let firsts =
            ease.table.as_ref().map_or(&[][..], |table| std::slice::from_ref(&table.first));
        Self { tables: std::slice::from_ref(&ease.table), firsts }
    }
}

/// Blocks that go through each pass together. By the next pass the stores of the first have
/// landed, and its loads have had time to miss the cache.
const RUN: usize = 4;

/// The leaves of a block's lanes.
#[derive(Clone, Copy)]
struct Leaves<'t> {
    /// The one leaf of the one table that all are on, if they are.
    common: Option<&'t Leaf>,
    each: [&'t Leaf; BLOCK],
}

/// As [`super::formula::apply`].
pub(super) fn apply<L: Lanes>(
    l: L,
    one_leaf: bool,
    numbers: &[Line],
    view: View<'_>,
    fractions: &mut [Line],
) {
    let Some(any) = view.firsts.first() else { return };
    let (mut leaves, mut pieces) =
        ([Leaves { common: None, each: [any; BLOCK] }; RUN], [Line::default(); RUN]);
    let (leaves, pieces) = (&mut leaves, &mut pieces);
    l.enter(
        #[inline(always)]
        move |l| {
            let view = view;
            for (numbers, fractions) in numbers.chunks(RUN).zip(fractions.chunks_mut(RUN)) {
                for ((numbers, line), leaves) in
                    numbers.iter().zip(&mut *fractions).zip(&mut *leaves)
                {
                    find_leaves(l, one_leaf, view, numbers, line, leaves);
                }
                for (block, (numbers, line)) in (0..RUN).zip(numbers.iter().zip(&mut *fractions)) {
                    let firsts = one_leaf.then_some((view.firsts, numbers));
                    find_pieces(l, firsts, &mut leaves[block], line, &mut pieces[block]);
                }
                for (block, line) in (0..RUN).zip(fractions) {
                    evaluate(l, &leaves[block], &pieces[block], line);
                }
            }
        },
    );
}

/// Clamps the fractions. It leaves different tables of one leaf to [`find_pieces`], where looking
/// them up overlaps with the vector work.
#[inline(always)]
fn find_leaves<'t, L: Lanes>(
    l: L,
    one_leaf: bool,
    view: View<'t>,
    numbers: &Line,
    fractions: &mut Line,
    leaves: &mut Leaves<'t>,
) {
    for part in 0..L::PARTS {
        l.store(clamp(l, l.load(fractions, part), l.splat(0.0), l.splat(1.0)), fractions, part);
    }
    let table = |number: u32| view.tables.get(number as usize).and_then(Option::as_deref);
    let common = common_bits(l, numbers).and_then(table);
    leaves.common = common.filter(|_| one_leaf).map(|table| &table.first);
    if let Some((all, knots)) = common.and_then(|table| table.more.as_ref()) {
        let (all, find) = (&all[..], knots.finder());
        for lane in l.lanes() {
            leaves.each[lane] = &all[find(fractions.0[lane])];
        }
    } else if !one_leaf {
        for lane in l.lanes() {
            if let Some((all, knots)) =
                table(numbers.0[lane].to_bits()).and_then(|table| table.more.as_ref())
            {
                leaves.each[lane] = &all[knots.finder()(fractions.0[lane])];
            }
        }
    }
}

/// Turns each fraction into a piece of its leaf, in the low bits, and a place within that.
#[inline(always)]
fn find_pieces<'t, L: Lanes>(
    l: L,
    firsts: Option<(&'t [Leaf], &Line)>,
    leaves: &mut Leaves<'t>,
    fractions: &mut Line,
    pieces: &mut Line,
) {
    for part in 0..L::PARTS {
        let (first, zero) = (l.first_lane(part), l.splat(0.0));
        let bounds = if let Some(leaf) = leaves.common {
            array(
                [zero; 4],
                #[inline(always)]
                |half| {
                    array(
                        zero,
                        #[inline(always)]
                        |i| l.splat(leaf.bounds[half][i]),
                    )
                },
            )
        } else {
            let each = &mut leaves.each[first..][..L::WIDTH];
            if let Some((firsts @ [any, ..], numbers)) = firsts {
                for (leaf, number) in each.iter_mut().zip(&numbers.0[first..]) {
                    *leaf = firsts.get(number.to_bits() as usize).unwrap_or(any);
                }
            }
            array(
                [zero; 4],
                #[inline(always)]
                |half| {
                    l.transpose(
                        #[inline(always)]
                        |lane| each[lane].bounds[half],
                    )
                },
            )
        };
        let (piece, place) = bisect(l, bounds, l.load(fractions, part));
        l.store(piece + WHOLE, pieces, part);
        l.store(place, fractions, part);
    }
}

#[inline(always)]
fn evaluate<L: Lanes>(l: L, leaves: &Leaves<'_>, pieces: &Line, places: &mut Line) {
    for part in 0..L::PARTS {
        let first = l.first_lane(part);
        let piece = |lane: usize| pieces.0[first + lane].to_bits() as usize % (PIECES + 1);
        let [c0, c1, c2, c3] = match leaves.common {
            Some(leaf) => l.transpose(
                #[inline(always)]
                |lane| leaf.cubics[piece(lane)],
            ),
            None => l.transpose(
                #[inline(always)]
                |lane| leaves.each[first + lane].cubics[piece(lane)],
            ),
        };
        l.store(c0 + solve::value::<L, 3>([c1, c2, c3], l.load(places, part)), places, part);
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
