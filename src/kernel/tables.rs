//! What rows refer to by number.

use std::ops::Range;

use super::key::Shape;
use super::past::Past;
use super::rows::Rows;
use super::section::Detail;
use crate::Error;
use crate::anchors::Anchors;
use crate::ease::{EaseKind, EaseTables};
use crate::flight::Orders;
use crate::geometry::Route;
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

    /// Adds a strip of rows that starts at a block.
    pub fn add_rows(&self, checksum: &mut Checksum, rows: &Rows, strip: Range<usize>) {
        rows.timetables.add_to(checksum, strip.clone());
        self.add_tables(checksum, rows, strip.clone());
        let add = |checksum: &mut Checksum, columns: &Columns<f32>| {
            columns.add_to(checksum, strip.clone())
        };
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
            checksum.add_each(strip.clone().flat_map(others).map(|(_, x)| x));
        } else {
            add(checksum, &rows.details);
        }
        checksum.add(&rows.tags[strip.clone()]);
        checksum.add(&rows.handles[strip.clone()]);
        checksum.add(rows.payloads.get(strip));
    }

    /// A table counts by its contents: its number depends on what else has been in the pool, even by a call
    /// that was refused.
    fn add_tables(&self, checksum: &mut Checksum, rows: &Rows, strip: Range<usize>) {
        if rows.uses_tables() {
            let ease = |row| Some(self.eases.shared.get(rows.ease_table(row)?)?.checksum);
            let route = |row| Some(self.routes.get(rows.route(row)?)?.checksums);
            let orders = |row| Some(self.orders.get(rows.orders(row)?)?.checksum());
            checksum.add_each(strip.clone().map_while(ease));
            checksum.add_each(strip.clone().map_while(route));
            checksum.add_each(strip.map_while(orders));
        }
    }
}
