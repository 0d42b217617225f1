//! The access to one entity's row that the controls of tweens and followers are built on.

use std::sync::Arc;

use super::{Motion, Pool};
use crate::geometry::Route;
use crate::kernel::{self, Extra, Key, Quantity, Rows, Shown, Source};
use crate::storage::Address;
use crate::time::Playhead;
use crate::value::from_coordinates;
use crate::{Error, Handle, Value};

impl<M: Motion> Pool<M> {
    /// The clock, in ticks.
    pub(crate) fn now(&self) -> f64 {
        self.clock.now()
    }

    pub(crate) fn row(&self, handle: Handle) -> Option<(Source<'_>, usize, Playhead)> {
        let Address { group, row } = self.store.slots.get(handle)?;
        let group = &self.store.groups[group];
        Some((self.store.source(group), row, group.playhead(row, self.now())))
    }

    pub(crate) fn row_mut(&mut self, handle: Handle) -> Option<(&mut Rows, usize)> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some((&mut self.store.groups[group].rows, row))
    }

    pub(crate) fn read<T: Value>(&self, handle: Handle, quantity: Quantity) -> Option<T> {
        let Address { group, row } = self.store.slots.get(handle)?;
        Some(self.read_row(self.store.source(&self.store.groups[group]), row, quantity, self.now()))
    }

    /// The value that a sample at the clock time `time` shows.
    pub(super) fn shown(&self, handle: Handle, time: f64) -> Option<M::Value> {
        let Address { group, row } = self.store.slots.get(handle)?;
        let source = self.store.source(&self.store.groups[group]);
        Some(if source.rows.key.has(Extra::Smooth) {
            from_coordinates(&kernel::shown_row(source, row, Shown::at(self.clock.when(time))))
        } else {
            self.read_row(source, row, Quantity::VALUE, time)
        })
    }

    fn read_row<T: Value>(
        &self,
        source: Source<'_>,
        row: usize,
        quantity: Quantity,
        time: f64,
    ) -> T {
        let timetable = source.rows.timetable(row, self.now());
        from_coordinates(&kernel::sample_row(
            source,
            row,
            timetable.phase(timetable.elapsed(time)),
            quantity,
        ))
    }

    /// Lets `change` re-anchor an entity's playhead at the clock time that it is given.
    pub(crate) fn steer(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Playhead, f64),
    ) -> bool {
        self.edit(handle, |playhead, now, _, _| {
            change(playhead, now);
            Ok(())
        }) == Ok(true)
    }

    /// As [`Self::steer`], and `change` may rewrite the row. If it fails, it must have left it alone.
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Playhead, f64, &mut Rows, usize) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Some(place) = self.store.slots.get(handle) else { return Ok(false) };
        let (group, now) = (&mut self.store.groups[place.group], self.clock.now());
        let mut playhead = group.playhead(place.row, now);
        change(&mut playhead, now, &mut group.rows, place.row)?;
        let key = group.rows.key.timed(&playhead);
        self.store.refile(place, key, &playhead);
        Ok(true)
    }

    /// Gives an entity an extra with these columns, or takes it away.
    pub(crate) fn set_extra(
        &mut self,
        handle: Handle,
        extra: Extra,
        columns: Option<&[f32]>,
    ) -> bool {
        let Some(mut place) = self.store.slots.get(handle) else { return false };
        let group = &self.store.groups[place.group];
        let key = group.rows.key;
        if key.has(extra) != columns.is_some() {
            let playhead = group.playhead(place.row, self.now());
            let extras = key.extras.with(extra, columns.is_some());
            place = self.store.refile(place, Key { extras, ..key }, &playhead);
        }
        if let Some(columns) = columns {
            self.store.groups[place.group].rows.set_extra(place.row, extra, columns);
        }
        true
    }

    pub(crate) fn set_route(&mut self, handle: Handle, route: &Arc<Route>) {
        if let Some(place) = self.store.slots.get(handle) {
            self.store.set_route(place, route);
        }
    }
}
