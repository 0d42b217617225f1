//! How rows are sorted by the loops that they need.

use std::ops::Range;

use crate::ease::EaseKind;
use crate::time::{Repeat, Timeline};

/// How a row's phase is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// One plain lap at normal speed, near enough to the present for wrapping 32-bit ticks.
    Brief,
    /// Anything else, from a whole [`Pace`](crate::time::Pace).
    Paced(Repeat),
}

impl Timing {
    /// The most ticks in a brief row's lap, and between its start and the clock: 12 minutes.
    /// A brief row is gone by the end of its lap, so even with a sample's offset added, its
    /// distance from the clock never wraps.
    const BRIEF_TICKS: f64 = (1 << 29) as f64;

    /// `timeline` must be anchored at the present.
    #[inline]
    pub fn of(timeline: &Timeline) -> Self {
        let Timeline { pace, notes, repeat } = timeline;
        let brief = pace.last_lap == 0.0
            && pace.rate == 1.0
            && pace.start == 0.0
            && !(notes.holds || notes.marks.is_some())
            && !(notes.steered && notes.report_start && pace.base > 0.0)
            && (1.0..=Self::BRIEF_TICKS).contains(&pace.duration)
            && pace.base.abs() <= Self::BRIEF_TICKS;
        if brief { Self::Brief } else { Self::Paced(*repeat) }
    }

    #[inline]
    pub fn turns_back(self) -> bool {
        matches!(self, Self::Paced(repeat) if repeat.turns_back())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Line,
    Quadratic,
    Cubic,
    /// Its one column is the number of a shared route.
    Path,
}

impl Shape {
    /// A Bézier's control points.
    #[inline]
    pub fn points(self) -> usize {
        self as usize + 2
    }
}

/// An optional stage, or optional numbers. Only the rows that have it have its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extra {
    /// A Bézier's arc length as a polynomial, to even out its speed.
    Even,
    /// Cycles, phase in turns, the two amplitudes, and the axis.
    Wave,
    /// The lap and fraction at which the end was last moved, and the offset that hid the jump. With
    /// a wave, a second offset hides the wave's own.
    Homing,
    /// A follower's path's length, and its speed when it was spawned.
    Gait,
    /// No columns: the path wraps.
    Closed,
    /// The distance to the left of the path.
    Offset,
    /// Scale, translation, and then a cosine and sine or a quaternion.
    Placement,
}

impl Extra {
    pub const ALL: [Self; 7] = [
        Self::Even,
        Self::Wave,
        Self::Homing,
        Self::Gait,
        Self::Closed,
        Self::Offset,
        Self::Placement,
    ];

    #[inline]
    fn columns(self, key: Key) -> usize {
        let dims = usize::from(key.dims);
        match self {
            Self::Even => 6,
            Self::Wave => 7,
            Self::Homing if key.has(Self::Wave) => 2 + 2 * dims,
            Self::Homing => 2 + dims,
            Self::Gait => 2,
            Self::Closed => 0,
            Self::Offset => 1,
            Self::Placement => 3 * dims - 1,
        }
    }
}

/// A set of [`Extra`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras(u8);

impl Extras {
    #[inline]
    pub fn has(self, extra: Extra) -> bool {
        self.0 >> extra as u8 & 1 == 1
    }

    #[inline]
    pub fn with(self, extra: Extra, present: bool) -> Self {
        Self(self.0 & !(1 << extra as u8) | u8::from(present) << extra as u8)
    }
}

/// The extras of a row that is about to be stored, and their columns.
#[derive(Debug, Default)]
pub(crate) struct ExtraColumns {
    pub extras: Extras,
    pub numbers: [f32; 13],
    len: usize,
}

impl ExtraColumns {
    /// Extras must be added in the order of their declaration.
    #[inline]
    pub fn add(&mut self, extra: Extra, numbers: &[f32]) {
        self.extras = self.extras.with(extra, true);
        self.numbers[self.len..][..numbers.len()].copy_from_slice(numbers);
        self.len += numbers.len();
    }
}

/// Rows with the same key run the same loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub timing: Timing,
    pub ease: EaseKind,
    pub shape: Shape,
    pub extras: Extras,
    /// Coordinates in a value. The same throughout a pool.
    pub dims: u8,
}

impl Key {
    /// Differs between any two keys of one pool, and orders its groups.
    #[inline]
    pub fn code(self) -> u32 {
        let timing = match self.timing {
            Timing::Brief => 0,
            Timing::Paced(repeat) => 1 + repeat as u8,
        };
        u32::from_be_bytes([self.extras.0, self.shape as u8, self.ease.code(), timing])
    }

    #[inline]
    pub fn has(self, extra: Extra) -> bool {
        self.extras.has(extra)
    }

    /// Whether the value is a Bézier's and nothing more.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.extras == Extras::default()
    }

    /// Where `extra` is among the extra columns. The range is empty if the rows lack it.
    #[inline]
    pub fn section(self, extra: Extra) -> Range<usize> {
        let width = |&extra: &Extra| if self.has(extra) { extra.columns(self) } else { 0 };
        let first = Extra::ALL[..extra as usize].iter().map(width).sum();
        first..first + width(&extra)
    }
}
