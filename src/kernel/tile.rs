//! What the stages read, and what they hand each other.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{Extra, Key, Source};
use crate::lanes::{CacheLine, Lanes, array, vector};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// The phases of `N` blocks.
#[derive(Zeroable)]
pub(super) struct Tile<const N: usize> {
    /// The fraction of the lap; after the ease stage, of the way.
    pub fraction: [CacheLine; N],
    pub lap: [CacheLine; N],
    /// 1 on odd laps and 0 on even ones.
    pub odd: [CacheLine; N],
}

/// A line for each coordinate, for each of `N` blocks. Those that a value lacks hold anything.
pub(super) type Vectors<const N: usize> = [[CacheLine; MAX_DIMS]; N];

/// The same for any value.
pub(super) type Values<const N: usize> = [[CacheLine; MAX_COORDINATES]; N];

/// What rows need beyond a phase when they go through more than one shape stage.
#[derive(Zeroable)]
pub(super) struct Pose<const N: usize> {
    pub position: Values<N>,
    /// Along the direction of travel. It is made a unit vector only as it is written out, where
    /// the divisions overlap with the stores.
    pub direction: Vectors<N>,
    pub rotation: Vectors<N>,
    /// The shape's own parameter, where that is not the fraction of the way.
    pub parameter: [CacheLine; N],
    /// The parameter's derivative by the fraction of the way.
    pub stretch: [CacheLine; N],
    /// How much of the homing offset applies; negative before the moment of homing.
    pub homing: [CacheLine; N],
    /// How much of a spring's starting velocity applies.
    pub kick: [CacheLine; N],
    /// The share of the way to its target that a shown value covers, and the gap that is then left.
    pub pull: [CacheLine; N],
    pub gap: [CacheLine; N],
    /// A follower's cell on its route, and its place within that.
    pub cell: [CacheLine; N],
    pub place: [CacheLine; N],
}

/// The blocks of a group that one tile covers.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub source: Source<'a>,
    pub first: usize,
    pub count: usize,
}

impl<'a> Span<'a> {
    #[inline(always)]
    pub fn key(self) -> Key {
        self.source.rows.key
    }

    #[inline(always)]
    pub fn dims(self) -> usize {
        self.key().dims.into()
    }

    #[inline(always)]
    pub fn blocks(self) -> Range<usize> {
        self.first..self.first + self.count
    }

    /// A 2D or 3D vector in three dimensions.
    #[inline(always)]
    pub fn in_space<L: Lanes>(self, l: L, lines: &[CacheLine], part: usize) -> [L::F; 3] {
        let [x, y, z] = vector::load(l, lines, part);
        [x, y, if self.dims() == 2 { l.splat(0.0) } else { z }]
    }

    /// The columns of an extra that the rows have.
    #[inline]
    pub fn section(self, extra: Extra) -> Section<'a> {
        let lines = self.source.rows.extra.blocks(self.blocks());
        Section {
            lines: &lines[self.key().section(extra).start..],
            stride: lines.len() / self.count,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    lines: &'a [CacheLine],
    stride: usize,
}

impl<'a> Section<'a> {
    /// A block's first `N` columns.
    #[inline(always)]
    pub fn lines<const N: usize>(self, block: usize) -> [&'a CacheLine; N] {
        let lines = &self.lines[block * self.stride..][..N];
        array(
            &lines[0],
            #[inline(always)]
            |column| &lines[column],
        )
    }

    /// `N` columns from column `first`.
    #[inline(always)]
    pub fn load<L: Lanes, const N: usize>(
        self,
        l: L,
        block: usize,
        part: usize,
        first: usize,
    ) -> [L::F; N] {
        let lines = &self.lines[block * self.stride + first..][..N];
        array(
            l.splat(0.0),
            #[inline(always)]
            |column| l.load(&lines[column], part),
        )
    }
}

/// A stage's loop: runs the body for each part of each of `count` blocks, with `l` rebound to the
/// lanes that it must load and store through.
macro_rules! each_part {
    ($l:ident, $count:expr, |$block:ident, $part:ident| $body:expr) => {{
        let count = $count;
        $l.enter(
            #[inline(always)]
            |$l| {
                for $block in 0..count {
                    for $part in 0..L::PARTS {
                        $body
                    }
                }
            },
        )
    }};
}
pub(super) use each_part;

/// Evaluates the body with the constant `$name` set to `$value`, which is one of the listed numbers.
macro_rules! with_const {
    ($name:ident = $value:expr, [$($case:literal),*; $last:literal], $body:expr) => {
        match $value {
            $($case => {
                const $name: usize = $case;
                $body
            })*
            _ => {
                const $name: usize = $last;
                $body
            }
        }
    };
}
pub(super) use with_const;
