//! What the stages read, and what they hand each other.

use std::ops::Range;

use bytemuck::Zeroable;

use super::key::Key;
use super::output::Output;
use super::section::Section;
use super::source::Source;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, vector};
use crate::time::{SampleTime, Timetable};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// The phases of `N` blocks.
#[derive(Zeroable)]
pub(super) struct Tile<const N: usize> {
    /// The fraction of the lap; after the ease stage, of the way. For a shot it is its time in seconds.
    pub fraction: [CacheLine; N],
    pub lap: [CacheLine; N],
    /// What rounding to an `f32` took from the lap. Only a correction and rotations that accumulate need it.
    pub lap_residue: [CacheLine; N],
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
    pub velocity: Vectors<N>,
    /// Where each row's anchor is.
    pub anchor: Vectors<N>,
    /// 1 towards the shape's end and -1 back, if the rows may head back.
    pub sense: [CacheLine; N],
    /// The shape's own parameter, where that is not the fraction of the way.
    pub parameter: [CacheLine; N],
    /// The parameter's derivative by the fraction of the way.
    pub parameter_slope: [CacheLine; N],
    /// How much of the correction applies; negative before the moment of the new end.
    pub correction: [CacheLine; N],
    /// The fraction of the lap as an effect reads it.
    pub time: [CacheLine; N],
    /// How much of a spring's starting velocity applies.
    pub kick: [CacheLine; N],
    /// The share of the way to its target that a shown value covers, and the gap that is then left.
    pub pull: [CacheLine; N],
    pub gap: [CacheLine; N],
    /// A follower's cell on its route, and its place within that.
    pub cell: [CacheLine; N],
    pub place: [CacheLine; N],
}

/// How fast the stages' inputs change, for each second on the clock.
#[derive(Zeroable)]
pub(super) struct Rates<const N: usize> {
    /// Of the fraction of the lap; for a shot, of its own time.
    pub fraction: [CacheLine; N],
    /// The same, mirrored in laps that go back.
    pub time: [CacheLine; N],
    pub way: [CacheLine; N],
    pub kick: [CacheLine; N],
    /// Of the size of the pose's `correction`.
    pub correction: [CacheLine; N],
    /// A Bézier's derivative over its degree, and the rate of that.
    pub tangent: Vectors<N>,
    pub swerve: Vectors<N>,
}

/// Where the rows of one block can be during a step.
#[cfg(feature = "hits")]
#[derive(Zeroable)]
pub(super) struct Reach {
    /// Each stays within `slack` of the line from `center - stride` to `center + stride`.
    pub center: [CacheLine; 3],
    pub stride: [CacheLine; 3],
    pub slack: CacheLine,
    /// In a sweep, its center's cell of the [grid](crate::hit::Grid). Its slack then includes its radius.
    pub cells: CacheLine<u32>,
    /// For tweens and followers that may curve: where they begin and end the step, their fractions of the way
    /// then, and how far they can be from going steadily from the one place to the other.
    pub ends: [[CacheLine; 3]; 2],
    pub ways: [CacheLine; 2],
    pub error: CacheLine,
    /// Their fractions of a lap at those two times.
    pub phases: [CacheLine; 2],
}

/// The parts of a pose that are needed. A rotation needs a direction.
#[derive(Clone, Copy)]
pub(super) struct Wants {
    pub position: bool,
    pub direction: bool,
    pub rotation: bool,
    pub velocity: bool,
    /// Whether the position includes any wave.
    pub wave: bool,
    /// Whether it includes any shake, punch or jump.
    pub effect: bool,
}

impl Wants {
    pub const NOTHING: Self = Self {
        position: false,
        direction: false,
        rotation: false,
        velocity: false,
        wave: true,
        effect: true,
    };
    pub const POSITION: Self = Self { position: true, ..Self::NOTHING };
    /// The position without any wave or effect.
    pub const CURVE: Self = Self { wave: false, effect: false, ..Self::POSITION };
    /// The curve with its wave.
    pub const WAVING: Self = Self { wave: true, ..Self::CURVE };

    #[inline]
    pub fn of(wanted: impl Fn(Output) -> bool) -> Self {
        let rotation = wanted(Output::Rotations);
        let direction = rotation || wanted(Output::Directions) || wanted(Output::Angles);
        let position = wanted(Output::Values) || wanted(Output::Matrices);
        Self {
            position,
            direction,
            rotation,
            velocity: wanted(Output::Velocities),
            ..Self::NOTHING
        }
    }
}

/// Strips of rows with no gaps, each of which starts at a block.
pub(crate) type Strips<'a, 's> = &'a mut dyn Iterator<Item = (Source<'s>, Range<usize>)>;

/// The blocks of a group that one tile covers.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub source: Source<'a>,
    pub first: usize,
    pub count: usize,
    /// The rows in those blocks, of which only the last can have unused lanes.
    pub rows: usize,
}

impl<'a> Span<'a> {
    /// Cuts a strip of rows into spans of at most `N` blocks.
    #[inline]
    pub fn cut<const N: usize>(
        source: Source<'a>,
        strip: Range<usize>,
    ) -> impl Iterator<Item = Self> {
        let Range { mut start, end } = strip;
        std::iter::from_fn(move || {
            let (first, rows) = (start / BLOCK, end.saturating_sub(start).min(N * BLOCK));
            start += rows;
            (rows > 0).then_some(Self { source, first, count: rows.div_ceil(BLOCK), rows })
        })
    }

    #[inline]
    pub fn whole(source: Source<'a>, first: usize, count: usize) -> Self {
        Self { source, first, count, rows: count * BLOCK }
    }

    /// Of a bit for each lane of each block, those of the lanes that hold rows.
    #[inline]
    pub fn in_use<const N: usize>(self, mut lanes: [u16; N]) -> [u16; N] {
        lanes[self.count..].fill(0);
        lanes[self.count - 1] &= u16::MAX >> (self.count * BLOCK - self.rows);
        lanes
    }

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

    /// A row's timetable, for a sample at `when`.
    #[inline(always)]
    pub fn timetable(self, block: usize, lane: usize, when: SampleTime) -> Timetable {
        self.source.rows.timetables.get((self.first + block) * BLOCK + lane, when.time - when.lead)
    }

    /// A 2D or 3D vector in three dimensions.
    #[inline(always)]
    pub fn in_space<L: Lanes>(self, l: L, lines: &[CacheLine], part: usize) -> [L::F; 3] {
        let [x, y, z] = vector::load(l, lines, part);
        [x, y, if self.dims() == 2 { l.splat(0.0) } else { z }]
    }

    /// The columns of a section that the rows have.
    #[inline]
    pub fn section(self, section: impl Into<Section>) -> SectionColumns<'a> {
        let (rows, section) = (self.source.rows, section.into());
        let stream = rows.stream(section);
        let lines = &stream.blocks(self.blocks())[rows.layout.columns(section).start..];
        SectionColumns { lines, stride: stream.width() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SectionColumns<'a> {
    lines: &'a [CacheLine],
    stride: usize,
}

impl<'a> SectionColumns<'a> {
    /// A block's first column.
    #[inline(always)]
    pub fn line(self, block: usize) -> &'a CacheLine {
        &self.lines[block * self.stride]
    }

    #[inline(always)]
    pub fn column(self, block: usize, column: usize) -> &'a CacheLine {
        &self.lines[block * self.stride + column]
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

    /// Asks for the first column of a later block.
    #[cfg(feature = "hits")]
    #[inline(always)]
    pub fn prefetch_first(self, block: usize) {
        super::prefetch::prefetch_column(&self.lines[block * self.stride], self.stride);
    }
}

/// One lane of the first `D` lines.
#[cfg(feature = "hits")]
#[inline(always)]
pub(super) fn lane_of<const D: usize>(lines: &[CacheLine], lane: usize) -> [f32; D] {
    std::array::from_fn(|axis| lines[axis].0[lane])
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

/// For work that cannot be done in lanes: visits each lane of each of `count` blocks.
#[inline(always)]
pub(super) fn each_lane<L: Lanes>(l: L, count: usize, mut visit: impl FnMut(usize, usize)) {
    l.enter(
        #[inline(always)]
        |l| (0..count).for_each(|block| l.lanes().for_each(|lane| visit(block, lane))),
    );
}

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
