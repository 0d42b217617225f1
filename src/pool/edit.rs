//! The access to one entity's row that the controls of tweens and followers are built on.

use std::sync::Arc;

use bytemuck::Pod;

use super::{Motion, Pool, Store};
use crate::geometry::Route;
use crate::kernel::{self, Detail, Key, Quantity, Rows, Section, Shown, Source, Stage, Tables};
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
        self.by_group(handles, |store, group, rows| {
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
        let Some(Address { group, row }) = self.store.slots.get(handle) else { return };
        let Some(number) = self.store.groups[group].rows.anchor(row) else { return };
        self.remember(handle);
        kernel::fix_end(&mut self.store.groups[group].rows, &self.store.tables, row);
        self.store.tables.anchors.release(number);
        self.set_section(handle, Stage::Anchor, None);
    }

    /// Calls `visit` for each group that `handles` name, with its index and those rows in rising order.
    /// Returns how many of the handles were live.
    pub(super) fn by_group(
        &mut self,
        handles: &[Handle],
        mut visit: impl FnMut(&mut Store, usize, &mut Vec<Selection>),
    ) -> usize {
        let (Self { store, selected, touched, .. }, mut count) = (self, 0);
        for (index, &handle) in handles.iter().enumerate() {
            if let Some(&later) = handles.get(index + 16) {
                store.slots.prefetch(later);
            }
            if let Some(Address { group, row }) = store.slots.get(handle) {
                let Selection { block, lanes } = Selection::of_row(row);
                let chosen = &mut store.groups[group].chosen[block as usize];
                if *chosen == 0 {
                    touched.push((group as u32, block));
                }
                *chosen |= lanes;
                count += 1;
            }
        }
        // In row order. A group's index depends on what else has been in the pool, even before a rollback.
        let code = |group: u32| store.groups[group as usize].key().code();
        touched.sort_unstable_by(|one, other| {
            if one.0 == other.0 { one.1.cmp(&other.1) } else { code(one.0).cmp(&code(other.0)) }
        });
        for blocks in touched.chunk_by(|one, next| one.0 == next.0) {
            let group = &mut store.groups[blocks[0].0 as usize];
            selected.reserve(group.blocks.capacity());
            selected.extend(blocks.iter().map(|&(_, block)| Selection {
                block,
                lanes: std::mem::take(&mut group.chosen[block as usize]),
            }));
            visit(store, blocks[0].0 as usize, selected);
            selected.clear();
        }
        touched.clear();
        // The same entities may lie in a few more blocks next time.
        if count > 1 {
            touched.reserve(store.block_capacity());
        }
        count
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
        let (source, row) = source.recall(row, time).unwrap_or((source, row));
        #[cfg(feature = "shots")]
        if M::IS_SHOT {
            let pose = self.store.foresee(source.rows, row, self.now(), time);
            return Some(from_coordinates(&pose.position));
        }
        Some(if source.rows.key.has(Stage::Smooth) {
            from_coordinates(&kernel::shown_row(source, row, Shown::at(self.clock.when(time))))
        } else if let Some(timetable) = self.slowed_timetable(handle, time) {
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

    /// As [`Self::steer`], and `change` may rewrite the row. If it fails, it must have left it alone. The
    /// rate that it sees and sets is that without any slows.
    pub(crate) fn edit(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Playhead, f64, &mut Rows, usize) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Some(address) = self.store.slots.get(handle) else { return Ok(false) };
        let (group, now) = (&mut self.store.groups[address.group], self.clock.now());
        let mut playhead = group.playhead(address.row, now);
        let slowed = if M::IS_FOLLOWER { self.slows.find(handle) } else { None };
        if let Some(index) = slowed {
            playhead.notes.rate = self.slows.slowed[index].own_rate;
        }
        change(&mut playhead, now, &mut group.rows, address.row)?;
        if M::IS_FOLLOWER && group.rows.key.has(Detail::NoWay) {
            playhead.skip_laps(now);
        }
        if let Some(index) = slowed {
            self.slows.slowed[index].own_rate = playhead.notes.rate;
            playhead.set_rate(now, playhead.notes.rate * self.slows.factor(index));
        }
        let key = group.rows.key.timed(&playhead);
        self.store.refile(address, key, &playhead, now);
        Ok(true)
    }

    /// Gives an entity a section that begins with these columns, or takes it away.
    pub(crate) fn set_section(
        &mut self,
        handle: Handle,
        section: impl Into<Section>,
        columns: Option<&[f32]>,
    ) -> bool {
        let Some(mut address) = self.store.slots.get(handle) else { return false };
        let (section, group) = (section.into(), &self.store.groups[address.group]);
        let (key, now) = (group.key(), self.now());
        if key.has(section) != columns.is_some() {
            let playhead = group.playhead(address.row, now);
            let sections = key.sections.with(section, columns.is_some());
            address = self.store.refile(address, Key { sections, ..key }, &playhead, now);
        }
        if let Some(columns) = columns {
            self.store.groups[address.group].rows.set_section(address.row, section, columns);
        }
        true
    }

    pub(crate) fn set_route(&mut self, handle: Handle, route: &Arc<Route>) {
        if let Some(address) = self.store.slots.get(handle) {
            self.store.set_route(address, route);
        }
    }
}
