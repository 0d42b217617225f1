//! The access to one entity's row that the controls of tweens and followers are built on.

use std::sync::Arc;

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::geometry::Route;
use crate::kernel::{self, Key, Quantity, Rows, Section, Shown, Source, Stage, Tables};
use crate::lanes::Engine;
use crate::storage::{Address, Selection};
use crate::time::Playhead;
use crate::value::from_coordinates;
use crate::{Error, Handle, Value};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// The clock, in ticks.
    pub(crate) fn now(&self) -> f64 {
        self.clock.now()
    }

    pub(crate) fn row(&self, handle: Handle) -> Option<(Source<'_>, usize, Playhead)> {
        let Address { group, row } = self.store.slots.get(handle)?;
        let group = &self.store.groups[group];
        Some((self.store.source(group), row, group.playhead(row, self.now())))
    }

    /// The key of each group that has rows.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.store.occupied(false).map(|group| group.key())
    }

    #[inline]
    pub(crate) fn key(&self, handle: Handle) -> Option<Key> {
        Some(self.store.groups[self.store.slots.get(handle)?.group].key())
    }

    /// Runs a kernel that writes rows: once for each group that `handles` name, with those rows in
    /// rising order. Returns how many of the handles were live.
    pub(crate) fn rewrite(
        &mut self,
        handles: &[Handle],
        mut kernel: impl FnMut(Engine, &mut Rows, &Tables, &[Selection]),
    ) -> usize {
        let (engine, now) = (self.engine, self.now());
        self.store.by_group(handles, &mut self.picking, &mut |store, group, rows| {
            store.tables.remember(&store.groups[group].rows, rows, now, &store.slots);
            kernel(engine, &mut store.groups[group].rows, &store.tables, rows)
        })
    }

    /// Keeps an entity's row for looking back, before a call changes its motion.
    pub(crate) fn remember(&mut self, handle: Handle) {
        if let Some(address) = self.store.slots.get(handle) {
            self.store.remember(address, self.now());
        }
    }

    /// Has a tween that ends on an anchor end where that is now.
    pub(crate) fn leave_anchor(&mut self, handle: Handle) {
        self.store.leave_anchor(handle, self.now());
    }

    pub(crate) fn read<T: Value>(&self, handle: Handle, quantity: Quantity) -> Option<T> {
        let Address { group, row } = self.store.slots.get(handle)?;
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            let pose =
                self.store.foresee(&self.store.groups[group].rows, row, self.now(), self.now());
            return Some(from_coordinates(&pose.read(quantity)));
        }
        Some(self.read_row(self.store.source(&self.store.groups[group]), row, quantity, self.now()))
    }

    /// The value that a sample at the clock time `time` shows.
    pub(super) fn shown(&self, handle: Handle, time: f64) -> Option<M::Value> {
        let Address { group, row } = self.store.slots.get(handle)?;
        let source = self.store.source(&self.store.groups[group]).ago(self.now() - time);
        let recalled = if time < self.now() { source.recall(row, time) } else { None };
        let (source, row) = recalled.unwrap_or((source, row));
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            let pose = self.store.foresee(source.rows, row, self.now(), time);
            return Some(from_coordinates(&pose.position));
        }
        Some(if source.rows.key.has(Stage::Smooth) {
            from_coordinates(&kernel::shown_row(source, row, Shown::at(self.clock.when(time))))
        } else if time > self.now()
            && let Some(timetable) = self.slowed_timetable(handle, time)
        {
            let phase = timetable.phase(timetable.elapsed(time));
            from_coordinates(&kernel::sample_row(source, row, phase, Quantity::VALUE))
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
        let timetable = source.rows.timetables.get(row, self.now());
        from_coordinates(&kernel::sample_row(
            source,
            row,
            timetable.phase(timetable.elapsed(time)),
            quantity,
        ))
    }

    /// Lets `change` steer an entity's playhead at the clock time that it is given.
    pub(crate) fn steer(
        &mut self,
        handle: Handle,
        mut change: impl FnMut(&mut Playhead, f64),
    ) -> bool {
        self.edit(handle, |playhead, now, _, _| {
            change(playhead, now);
            Ok(())
        }) == Ok(true)
    }

    /// As [`Self::steer`], and `change` may rewrite the row. If it fails, it must have left it alone. The
    /// rate that it sees and sets is that without any slows.
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        mut change: impl FnMut(&mut Playhead, f64, &mut Rows, usize) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            self.bring_up_to_date(handle);
        }
        self.store.edit(&mut self.slows, handle, self.clock.now(), &mut change)
    }

    /// Gives an entity a section that begins with these columns, or takes it away.
    pub(crate) fn set_section(
        &mut self,
        handle: Handle,
        section: impl Into<Section>,
        columns: Option<&[f32]>,
    ) -> bool {
        self.store.set_section(handle, section.into(), columns, self.now())
    }

    pub(crate) fn set_route(&mut self, handle: Handle, route: &Arc<Route>) {
        if let Some(address) = self.store.slots.get(handle) {
            self.store.set_route(address, route);
        }
    }
}
