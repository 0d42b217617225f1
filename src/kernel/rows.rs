//! The hot columns: all that sampling reads.

use super::phase::{phase_columns, steady_columns};
use super::{Extra, Extras, Key, Shape, Timing};
use crate::Error;
use crate::ease::{EaseKind, EaseTables};
use crate::geometry::Route;
use crate::storage::{Checksum, Columns, Shared};
use crate::time::{PathUnits, Timetable};
use crate::value::{Value, coordinates_mut, dims};

/// What rows refer to by number.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub eases: EaseTables,
    pub routes: Shared<Route>,
}

/// One stream per stage. A stage that needs nothing for this key has no columns.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub key: Key,
    /// The clock at the start, wrapped to 32 bits, and the duration.
    pub brief: Columns<i32>,
    /// The fields of a [`Timetable`].
    pub paced: Columns<f64>,
    pub ease: Columns<f32>,
    /// The coordinates of each of the shape's vectors in turn.
    pub shape: Columns<f32>,
    /// The columns of each of the key's extras in turn.
    pub extra: Columns<f32>,
    /// For smoothed rows, the only columns that change as time passes.
    pub state: Columns<f32>,
}

pub(super) const PACE_COLUMNS: usize = 7;

#[inline(always)]
pub(super) fn pace_from(columns: [f64; PACE_COLUMNS]) -> Timetable {
    let [anchor, base, rate, duration, period, last_lap, start] = columns;
    Timetable { anchor, base, rate, duration, period, last_lap, start }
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
            shape: Columns::new(key.shape.columns(key.dims.into())),
            state: Columns::new(key.state_columns()),
            extra: Columns::new(Extra::ALL.iter().map(|&extra| key.section(extra).len()).sum()),
        }
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        self.brief.grow(blocks)?;
        self.paced.grow(blocks)?;
        self.ease.grow(blocks)?;
        self.shape.grow(blocks)?;
        self.extra.grow(blocks)?;
        self.state.grow(blocks)
    }

    pub fn shrink(&mut self, blocks: usize) {
        self.brief.shrink(blocks);
        self.paced.shrink(blocks);
        self.ease.shrink(blocks);
        self.shape.shrink(blocks);
        self.extra.shrink(blocks);
        self.state.shrink(blocks);
    }

    /// Takes the first `blocks` from rows with the same key.
    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        let Self { key: _, brief, paced, ease, shape, extra, state } = other;
        self.brief.copy_from(brief, blocks);
        self.paced.copy_from(paced, blocks);
        self.ease.copy_from(ease, blocks);
        self.shape.copy_from(shape, blocks);
        self.extra.copy_from(extra, blocks);
        self.state.copy_from(state, blocks);
    }

    /// Adds the first `rows`. A table counts by its contents: its number depends on what else has
    /// been in the pool, even by a call that was refused.
    pub fn add_to(&self, checksum: &mut Checksum, rows: usize, tables: &Tables) {
        let Self { key, brief, paced, ease, shape, extra, state } = self;
        checksum.add(&[key.code(), rows as u32]);
        brief.add_to(checksum, rows);
        paced.add_to(checksum, rows);
        if let EaseKind::Table { .. } = key.ease {
            let table = |row| tables.eases.shared.get(self.ease_table(row)?);
            checksum.add_each((0..rows).filter_map(table).map(|table| table.checksum));
        } else {
            ease.add_to(checksum, rows);
        }
        if key.shape == Shape::Path {
            let route = |row| tables.routes.get(self.route(row)?);
            checksum.add_each((0..rows).filter_map(route).map(|route| route.checksums));
        } else {
            shape.add_to(checksum, rows);
        }
        extra.add_to(checksum, rows);
        state.add_to(checksum, rows);
    }

    /// Asks for the columns that most rows have.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        self.brief.prefetch(row);
        self.shape.prefetch(row);
        self.ease.prefetch(row);
    }

    #[inline]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        match self.key.timing {
            Timing::Brief => self.brief.copy_row(from, to),
            Timing::Paced(_) => self.paced.copy_row(from, to),
        }
        self.ease.copy_row(from, to);
        self.shape.copy_row(from, to);
        if self.key.extras != Extras::default() {
            self.extra.copy_row(from, to);
            self.state.copy_row(from, to);
        }
    }

    #[inline]
    pub fn set_pace(&mut self, row: usize, timetable: &Timetable) {
        let Timetable { anchor, base, rate, duration, period, last_lap, start } = *timetable;
        match self.key.timing {
            Timing::Brief => self.brief.set(row, [wrapped(anchor - base), wrapped(duration)]),
            Timing::Paced(_) => {
                self.paced.set(row, [anchor, base, rate, duration, period, last_lap, start]);
                self.repeat_pace(row, timetable);
            }
        }
    }

    /// Fills in the extra, if the rows have one, that sampling reads in place of the timetable.
    fn repeat_pace(&mut self, row: usize, timetable: &Timetable) {
        if self.key.has(Extra::Paused) {
            let phase = timetable.phase(timetable.elapsed(timetable.anchor));
            self.set_extra(row, Extra::Paused, &phase_columns(phase));
        } else if self.key.has(Extra::Steady) {
            self.set_extra(row, Extra::Steady, &steady_columns(timetable).unwrap_or_default());
        }
    }

    /// `recent` is a clock time at which the row was in the pool. It unwraps a brief row's start.
    #[inline(always)]
    pub fn timetable(&self, row: usize, recent: f64) -> Timetable {
        match self.key.timing {
            Timing::Brief => {
                let [start, duration] = self.brief.get(row, 0);
                let (base, duration) =
                    (wrapped(recent).wrapping_sub(start).into(), duration.into());
                Timetable {
                    anchor: recent,
                    base,
                    rate: 1.0,
                    duration,
                    period: duration,
                    last_lap: 0.0,
                    start: 0.0,
                }
            }
            Timing::Paced(_) => pace_from(self.paced.get(row, 0)),
        }
    }

    /// A tween's start, which is vector 0 of its shape, or its end, which is vector 1.
    #[inline]
    pub fn point<V: Value>(&self, row: usize, vector: usize) -> V {
        let (mut point, columns) = (V::zeroed(), self.shape.row(row).skip(vector * dims::<V>()));
        coordinates_mut(&mut point).iter_mut().zip(columns).for_each(|(to, from)| *to = from);
        point
    }

    /// The first `N` columns of an extra that the rows have.
    #[inline]
    pub fn extra<const N: usize>(&self, row: usize, extra: Extra) -> [f32; N] {
        self.extra.get(row, self.key.section(extra).start)
    }

    pub fn set_extra(&mut self, row: usize, extra: Extra, numbers: &[f32]) {
        self.extra.set_from(row, self.key.section(extra).start, numbers.iter().copied());
    }

    /// Whether a row that settles was within its tolerance after the latest step.
    #[inline]
    pub fn is_near_target(&self, row: usize) -> bool {
        self.state.get::<1>(row, 2 * usize::from(self.key.dims))[0] <= 0.0
    }

    pub fn units(&self, row: usize) -> PathUnits {
        if !self.key.has(Extra::PathUnits) {
            return PathUnits::TWEEN;
        }
        let [length, nominal] = self.extra(row, Extra::PathUnits);
        PathUnits { length, nominal }
    }

    /// The number of the row's route, if it is a follower.
    #[inline]
    pub fn route(&self, row: usize) -> Option<u32> {
        (self.key.shape == Shape::Path).then(|| self.shape.get::<1>(row, 0)[0].to_bits())
    }

    /// The number of the row's ease table, if it has one.
    #[inline]
    pub fn ease_table(&self, row: usize) -> Option<u32> {
        matches!(self.key.ease, EaseKind::Table { .. })
            .then(|| self.ease.get::<1>(row, 0)[0].to_bits())
    }
}
