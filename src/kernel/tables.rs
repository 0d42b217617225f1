//! What rows refer to by number, and rows together with that.

use std::ops::Range;

use super::key::Shape;
use super::past::Past;
use super::rows::Rows;
use super::section::{Detail, Stage};
use crate::Error;
use crate::anchors::Anchors;
use crate::ease::{Ease, EaseKind, EaseTables};
use crate::flight::Orders;
use crate::geometry::{Mark, Route};
use crate::storage::{Checksum, Columns, Selection, Shared, Slots};

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub eases: EaseTables,
    pub routes: Shared<Route>,
    pub orders: Shared<Orders>,
    pub anchors: Anchors,
    /// Its rows count as users of the other tables.
    pub past: Past,
}

impl Tables {
    pub fn new(kind: u32) -> Self {
        Self {
            eases: EaseTables::new(),
            routes: Shared::new(),
            orders: Shared::new(),
            anchors: Anchors::new(kind),
            past: Past::default(),
        }
    }

    /// Counts one user fewer of any table that a row refers to.
    pub fn release(&mut self, rows: &Rows, row: usize) {
        if let Some(table) = rows.ease_table(row) {
            self.eases.shared.release(table);
        }
        if let Some(route) = rows.route(row) {
            self.routes.release(route);
        }
        if let Some(orders) = rows.orders(row) {
            self.orders.release(orders);
        }
        if let Some(anchor) = rows.anchor(row) {
            self.anchors.release(anchor);
        }
    }

    /// Keeps rows that are about to be replaced at the clock time `until`. With no memory for that, looking
    /// back shows their new motion.
    pub fn remember(&mut self, rows: &Rows, chosen: &[Selection], until: f64, slots: &Slots) {
        let Self { eases, routes, orders, anchors, past } = self;
        let mut retain = |row| {
            if let Some(table) = rows.ease_table(row) {
                eases.shared.retain(table);
            }
            if let Some(route) = rows.route(row) {
                routes.retain(route);
            }
            if let Some(number) = rows.orders(row) {
                orders.retain(number);
            }
            if let Some(anchor) = rows.anchor(row) {
                anchors.retain(anchor);
            }
        };
        let kept = |kept: Selection| {
            if rows.uses_tables() {
                kept.rows().for_each(&mut retain);
            }
        };
        past.keep(rows, chosen, (until, slots.extent()), kept).unwrap_or_default();
    }

    /// Drops the rows that were [remembered](Self::remember).
    #[inline]
    pub fn forget(&mut self) {
        if !self.past.is_empty() {
            let mut past = std::mem::take(&mut self.past);
            past.clear(|rows, row| self.release(rows, row));
            self.past = past;
        }
    }

    pub fn shrink(&mut self) {
        self.eases.shrink();
        self.routes.shrink();
        self.orders.shrink();
        self.past.shrink();
    }

    /// Lets [`Self::copy_from`] allocate nothing, and so not fail.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        self.eases.make_room_for(&other.eases)?;
        self.routes.make_room_for(&other.routes)?;
        self.orders.make_room_for(&other.orders)?;
        self.anchors.make_room_for(&other.anchors)?;
        self.past.make_room_for(&other.past)
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        self.eases.copy_from(&other.eases);
        self.routes.copy_from(&other.routes);
        self.orders.copy_from(&other.orders);
        self.past.copy_from(&other.past);
        self.anchors.copy_from(&other.anchors)
    }

    /// Adds the anchors and the past. The other tables count through the rows that use them.
    pub fn add_to(&self, checksum: &mut Checksum, now: f64) {
        self.anchors.add_to(checksum);
        self.past.add_to(checksum, |checksum, rows, row| {
            let timetable = rows.timetables.get(row, now);
            checksum.add(&[rows.key.code()]);
            checksum.add(&[timetable.exact_elapsed(now), timetable.rate, timetable.duration]);
            self.add_tables(checksum, rows, row..row + 1);
            let shape = rows.shape.row(row).filter(|_| rows.key.shape != Shape::Path);
            checksum.add_each(shape.chain(rows.stages.row(row)));
        });
    }

    /// Adds a run of rows that starts at a block.
    pub fn add_rows(&self, checksum: &mut Checksum, rows: &Rows, run: Range<usize>) {
        rows.timetables.add_to(checksum, run.clone());
        self.add_tables(checksum, rows, run.clone());
        let add =
            |checksum: &mut Checksum, columns: &Columns<f32>| columns.add_to(checksum, run.clone());
        if !matches!(rows.key.ease, EaseKind::Table { .. }) {
            add(checksum, &rows.ease);
        }
        if rows.key.shape != Shape::Path {
            add(checksum, &rows.shape);
        }
        add(checksum, &rows.stages);
        add(checksum, &rows.state);
        if rows.key.has(Detail::Plan) {
            let number = rows.layout.columns(Detail::Plan.into()).start;
            let others =
                |row| rows.details.row(row).enumerate().filter(|&(column, _)| column != number);
            checksum.add_each(run.clone().flat_map(others).map(|(_, x)| x));
        } else {
            add(checksum, &rows.details);
        }
        checksum.add(&rows.tags[run.clone()]);
        checksum.add(&rows.handles[run.clone()]);
        checksum.add(rows.payloads.get(run));
    }

    /// A table counts by its contents: its number depends on what else has been in the pool, even by a call
    /// that was refused.
    fn add_tables(&self, checksum: &mut Checksum, rows: &Rows, run: Range<usize>) {
        if rows.uses_tables() {
            let ease = |row| Some(self.eases.shared.get(rows.ease_table(row)?)?.checksum);
            let route = |row| Some(self.routes.get(rows.route(row)?)?.checksums);
            let orders = |row| Some(self.orders.get(rows.orders(row)?)?.checksum());
            checksum.add_each(run.clone().map_while(ease));
            checksum.add_each(run.clone().map_while(route));
            checksum.add_each(run.map_while(orders));
        }
    }
}

/// Whether to ask for memory ahead of its use. For rows that are in the cache, that only costs time.
// Four bytes, since copying the padding after a `bool` stalled each tile.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub(crate) enum Prefetch {
    No,
    Yes,
}

impl Prefetch {
    /// For work on a pool of this many rows.
    #[inline(always)]
    pub fn for_rows(rows: usize) -> Self {
        if rows >= 1 << 14 { Self::Yes } else { Self::No }
    }

    #[inline(always)]
    pub fn pays(self) -> bool {
        self == Self::Yes
    }
}

/// Rows, and the tables that they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub rows: &'a Rows,
    pub tables: &'a Tables,
    pub prefetch: Prefetch,
    /// How far [back](Anchors::back) in the latest step the rows are being looked at.
    pub back: f32,
}

impl<'a> Source<'a> {
    /// At the present.
    #[inline(always)]
    pub fn new(rows: &'a Rows, tables: &'a Tables, prefetch: Prefetch) -> Self {
        Self { rows, tables, prefetch, back: 0.0 }
    }

    /// As it was `ticks` before the present.
    #[inline(always)]
    pub fn ago(self, ticks: f64) -> Self {
        Self { back: self.tables.anchors.back(ticks), ..self }
    }

    /// Whether any entity may have had another row at the time that is being looked at.
    #[inline(always)]
    pub(super) fn may_recall(self) -> bool {
        self.back > 0.0 && !self.tables.past.is_empty()
    }

    /// The row that an entity had at the clock time `time`, unless that is `row` itself.
    #[inline]
    pub fn recall(self, row: usize, time: f64) -> Option<(Self, usize)> {
        let (rows, row) = self.tables.past.find(self.rows.handles[row], time)?;
        Some((Self { rows, ..self }, row))
    }

    pub fn ease(self, row: usize) -> Ease {
        let mut parameters = [0.0; 4];
        parameters.iter_mut().zip(self.rows.ease.row(row)).for_each(|(to, from)| *to = from);
        let table =
            self.rows.ease_table(row).and_then(|number| self.tables.eases.shared.get(number));
        Ease { kind: self.rows.key.ease, parameters, table: table.cloned() }
    }

    /// As [`EaseKind::wiggles`]. If the ease has no parameters, `row` is not read.
    #[cfg(feature = "hits")]
    pub fn ease_wiggles(self, row: usize) -> f32 {
        match self.rows.ease_table(row) {
            Some(number) => self.tables.eases.shared.get(number).map_or(0.0, |table| table.wiggles),
            None => self.rows.key.ease.wiggles(self.rows.ease.row(row)),
        }
    }

    /// Whether the row's ease may have a corner or a spike between two fractions of a lap, which their middle need
    /// not show.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn ease_may_turn(self, row: usize, [from, to]: [f32; 2]) -> bool {
        // Half the gap at which a function is probed when it is baked.
        const NARROWEST: f32 = 1.0 / 8192.0;
        let key = self.rows.key;
        let may_turn = |fractions| match self.rows.ease_table(row) {
            Some(number) => (self.tables.eases.shared.get(number))
                .is_some_and(|table| table.may_turn_between(fractions)),
            None => key.ease.lands_between(fractions),
        };
        (to - from).abs() > NARROWEST
            && (may_turn([from, to]) || key.repeat.turns_back() && may_turn([1.0 - from, 1.0 - to]))
    }

    /// The mark of a follower's route that its first lap comes to after `index` others.
    pub fn mark(self, row: usize, index: usize) -> Option<&'a Mark> {
        let mut marks = self.route(row)?.marks.iter();
        if self.rows.key.has(Stage::Backwards) { marks.nth_back(index) } else { marks.nth(index) }
    }

    pub fn route(self, row: usize) -> Option<&'a Route> {
        Some(self.tables.routes.get(self.rows.route(row)?)?)
    }
}
