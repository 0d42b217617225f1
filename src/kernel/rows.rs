//! The hot columns: all that sampling reads, and how rows are sorted by the loops they need.

use crate::Error;
use crate::ease::{EaseKind, EaseTable};
use crate::storage::{Columns, Shared};
use crate::time::{Pace, Repeat, Timeline};

/// How a row's phase is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// One lap at normal speed, near enough to the present for wrapping 32-bit ticks.
    Brief,
    /// Anything else, from a whole [`Pace`].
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
            && notes.speed == 1.0
            && !(notes.paused || notes.steered && notes.report_start && pace.base > 0.0)
            && (1.0..=Self::BRIEF_TICKS).contains(&pace.duration)
            && pace.base.abs() <= Self::BRIEF_TICKS;
        if brief { Self::Brief } else { Self::Paced(*repeat) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Line,
    Quadratic,
    Cubic,
}

impl Shape {
    #[inline]
    pub fn points(self) -> usize {
        self as usize + 2
    }
}

/// Rows with the same key run the same loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub timing: Timing,
    pub ease: EaseKind,
    pub shape: Shape,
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
        u32::from_be_bytes([0, self.shape as u8, self.ease.code(), timing])
    }
}

/// What rows refer to by number.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub eases: Shared<EaseTable>,
}

/// One stream per stage. A stage that needs nothing for this key has no columns.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub key: Key,
    /// The clock at the start, wrapped to 32 bits, and the duration.
    pub brief: Columns<i32>,
    /// The fields of a [`Pace`].
    pub paced: Columns<f64>,
    pub ease: Columns<f32>,
    /// The coordinates of each of the shape's vectors in turn.
    pub shape: Columns<f32>,
}

pub(super) const PACE_COLUMNS: usize = 6;

#[inline(always)]
pub(super) fn pace_from(columns: [f64; PACE_COLUMNS]) -> Pace {
    let [anchor, base, rate, duration, period, last_lap] = columns;
    Pace { anchor, base, rate, duration, period, last_lap }
}

#[inline(always)]
pub(super) fn wrapped(ticks: f64) -> i32 {
    ticks as i64 as i32
}

impl Rows {
    pub fn new(key: Key) -> Self {
        let brief = key.timing == Timing::Brief;
        Self {
            key,
            brief: Columns::new(if brief { 2 } else { 0 }),
            paced: Columns::new(if brief { 0 } else { PACE_COLUMNS }),
            ease: Columns::new(key.ease.columns()),
            shape: Columns::new(key.shape.points() * usize::from(key.dims)),
        }
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        self.brief.grow(blocks)?;
        self.paced.grow(blocks)?;
        self.ease.grow(blocks)?;
        self.shape.grow(blocks)
    }

    pub fn shrink(&mut self, blocks: usize) {
        self.brief.shrink(blocks);
        self.paced.shrink(blocks);
        self.ease.shrink(blocks);
        self.shape.shrink(blocks);
    }

    #[inline]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.brief.copy_row(from, to);
        self.paced.copy_row(from, to);
        self.ease.copy_row(from, to);
        self.shape.copy_row(from, to);
    }

    #[inline]
    pub fn set_pace(&mut self, row: usize, pace: &Pace) {
        let Pace { anchor, base, rate, duration, period, last_lap } = *pace;
        match self.key.timing {
            Timing::Brief => self.brief.set(row, [wrapped(anchor - base), wrapped(duration)]),
            Timing::Paced(_) => {
                self.paced.set(row, [anchor, base, rate, duration, period, last_lap])
            }
        }
    }

    /// `recent` is a clock time at which the row was in the pool. It unwraps a brief row's start.
    #[inline]
    pub fn pace(&self, row: usize, recent: f64) -> Pace {
        match self.key.timing {
            Timing::Brief => {
                let [start, duration] = self.brief.get(row, 0);
                let (base, duration) =
                    (wrapped(recent).wrapping_sub(start).into(), duration.into());
                Pace { anchor: recent, base, rate: 1.0, duration, period: duration, last_lap: 0.0 }
            }
            Timing::Paced(_) => pace_from(self.paced.get(row, 0)),
        }
    }

    /// The number of the row's ease table, if it has one.
    #[inline]
    pub fn ease_table(&self, row: usize) -> Option<u32> {
        (self.key.ease == EaseKind::Table).then(|| self.ease.get::<1>(row, 0)[0].to_bits())
    }
}
