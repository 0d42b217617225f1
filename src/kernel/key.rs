//! How rows are sorted by the loops that they need.

use std::ops::Range;

use super::phase::steady_columns;
use crate::Blend;
use crate::ease::EaseKind;
use crate::time::{Playhead, Repeat};

/// How a row's phase is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// One plain lap at a rate of 1, near enough to the present for wrapping 32-bit ticks.
    Brief,
    /// Anything else, from a whole [`Timetable`](crate::time::Timetable).
    Paced(Repeat),
}

impl Timing {
    /// The most ticks in a brief row's lap, and between its start and the clock: 12 minutes.
    /// A brief row is gone by the end of its lap, so even with a sample's offset added, its
    /// distance from the clock never wraps.
    pub(super) const BRIEF_TICKS: f64 = (1 << 29) as f64;

    /// `playhead` must be anchored at the present.
    #[inline]
    fn of(playhead: &Playhead) -> Self {
        let Playhead { timetable, notes, repeat } = playhead;
        let brief = timetable.last_lap == 0.0
            && timetable.rate == 1.0
            && timetable.start == 0.0
            && !(notes.holds || notes.marks.is_some())
            && !(notes.steered && notes.report_start && timetable.base > 0.0)
            && (1.0..=Self::BRIEF_TICKS).contains(&timetable.duration)
            && timetable.base.abs() <= Self::BRIEF_TICKS;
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
    /// The ease's output is the value. The columns are that at the start and at the end of a lap.
    Track,
    /// A rotation or a transform.
    Rigid(Blend),
}

impl Shape {
    /// A Bézier's control points, or the two ends of anything else.
    #[inline]
    pub fn points(self) -> usize {
        match self {
            Self::Quadratic => 3,
            Self::Cubic => 4,
            _ => 2,
        }
    }

    #[inline]
    pub fn columns(self, dims: usize) -> usize {
        match self {
            Self::Path => 1,
            Self::Rigid(Blend::Slerp) => 2 * dims + 3,
            _ => self.points() * dims,
        }
    }

    #[inline]
    fn code(self) -> u8 {
        match self {
            Self::Line => 0,
            Self::Quadratic => 1,
            Self::Cubic => 2,
            Self::Path => 3,
            Self::Track => 4,
            Self::Rigid(blend) => 5 + blend as u8,
        }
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
    PathUnits,
    /// No columns: the path wraps.
    Closed,
    /// The distance to the left of the path.
    Offset,
    /// Scale, translation, and then a cosine and sine or a quaternion.
    Placement,
    /// The size of a whole turn, for an angle that goes the short way. Only steering reads it.
    Turn,
    /// A spring's velocity at the start, per lap.
    Velocity,
    /// The rate per second at which the shown value chases. The rows have a state too.
    Smooth,
    /// No columns: the chase is an exponential decay.
    HalfLife,
    /// How near its end the shown value must get to finish.
    Settle,
    /// What the phase stage would find each time, which is cheaper to copy.
    Paused,
    /// A short form of a timetable at a rate of 1, which is cheaper to read.
    Steady,
}

impl Extra {
    pub const ALL: [Self; 14] = [
        Self::Even,
        Self::Wave,
        Self::Homing,
        Self::PathUnits,
        Self::Closed,
        Self::Offset,
        Self::Placement,
        Self::Turn,
        Self::Velocity,
        Self::Smooth,
        Self::HalfLife,
        Self::Settle,
        Self::Paused,
        Self::Steady,
    ];

    #[inline]
    fn columns(self, key: Key) -> usize {
        let dims = usize::from(key.dims);
        match self {
            Self::Even => 6,
            Self::Wave => 7,
            Self::Homing if key.has(Self::Wave) => 2 + 2 * dims,
            Self::Homing => 2 + dims,
            Self::PathUnits => 2,
            Self::Closed | Self::HalfLife => 0,
            Self::Paused => 3,
            Self::Steady => 5,
            Self::Offset | Self::Turn | Self::Smooth | Self::Settle => 1,
            Self::Velocity => dims,
            Self::Placement => 3 * dims - 1,
        }
    }
}

/// A set of [`Extra`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras(u16);

impl Extras {
    #[inline]
    pub fn has(self, extra: Extra) -> bool {
        self.0 >> extra as u8 & 1 == 1
    }

    #[inline]
    pub fn with(self, extra: Extra, present: bool) -> Self {
        Self(self.0 & !(1 << extra as u8) | u16::from(present) << extra as u8)
    }

    /// Without those that only repeat the row's timetable.
    #[inline]
    pub fn untimed(self) -> Self {
        self.with(Extra::Paused, false).with(Extra::Steady, false)
    }
}

/// The extras of a row that is about to be stored, and their columns.
#[derive(Debug, Default)]
pub(crate) struct ExtraColumns {
    pub extras: Extras,
    numbers: [f32; 18],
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

    #[inline]
    pub fn numbers(&self) -> &[f32] {
        &self.numbers[..self.len]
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
    /// The key of such a row once it has `playhead`, which must be anchored at the present.
    #[inline]
    pub fn timed(self, playhead: &Playhead) -> Self {
        let (Playhead { timetable, notes, .. }, timing) = (playhead, Timing::of(playhead));
        // A step brings a row that holds to rest without moving it to another group.
        let steady = timing != Timing::Brief && !notes.holds && steady_columns(timetable).is_some();
        let extras = self.extras.with(Extra::Paused, notes.paused).with(Extra::Steady, steady);
        Self { timing, extras, ..self }
    }

    /// Differs between any two keys of one pool, and orders its groups.
    #[inline]
    pub fn code(self) -> u32 {
        let timing = match self.timing {
            Timing::Brief => 0,
            Timing::Paced(repeat) => 1 + repeat as u8,
        };
        let [high, low] = self.extras.0.to_be_bytes();
        u32::from_be_bytes([high, low, self.shape.code() << 4 | timing, self.ease.code()])
    }

    #[inline]
    pub fn has(self, extra: Extra) -> bool {
        self.extras.has(extra)
    }

    /// Whether the value is a Bézier's or a track's, and nothing more.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.is_bare() && !matches!(self.shape, Shape::Rigid(_))
    }

    /// Whether the value is the shape's and nothing more.
    #[inline]
    pub fn is_bare(self) -> bool {
        self.extras.untimed().with(Extra::Turn, false) == Extras::default()
    }

    /// The columns of the [state](super::smooth) that a step writes.
    #[inline]
    pub fn state_columns(self) -> usize {
        usize::from(self.has(Extra::Smooth)) * 2 * usize::from(self.dims)
            + usize::from(self.has(Extra::Settle))
    }

    /// Where `extra` is among the extra columns. The range is empty if the rows lack it.
    #[inline]
    pub fn section(self, extra: Extra) -> Range<usize> {
        let width = |&extra: &Extra| if self.has(extra) { extra.columns(self) } else { 0 };
        let first = Extra::ALL[..extra as usize].iter().map(width).sum();
        first..first + width(&extra)
    }
}
