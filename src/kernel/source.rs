//! What a kernel reads: rows, together with the tables that they refer to.

use super::prefetch::Prefetch;
use super::rows::Rows;
use super::section::Stage;
use super::tables::Tables;
use crate::ease::Ease;
use crate::geometry::{Mark, Route};

/// Rows, and the tables that they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub rows: &'a Rows,
    pub tables: &'a Tables,
    pub prefetch: Prefetch,
    /// How far [back](crate::anchors::Anchors::back) in the latest step the rows are being looked at.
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
