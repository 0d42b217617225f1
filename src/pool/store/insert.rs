//! Writing rows from their entries: for a new entity, or for one that has a new motion.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, bytes_of};

use super::Store;
use crate::geometry::Route;
use crate::kernel::{self, Detail, Key, Quantity, Rows, Sections, Shown, Stage, Tables};
use crate::lanes::BLOCK;
use crate::pool::Describe;
use crate::pool::entry::Entry;
use crate::storage::{Address, Selection};
use crate::time::{Playhead, SECOND};
use crate::{Error, Handle};

/// Counts a new row, whose sections are set, as a user of its orders and its anchor.
#[inline(always)]
pub(super) fn use_tables(rows: &mut Rows, row: usize, entry: &Entry<'_>, tables: &mut Tables) {
    if let Some(orders) = entry.orders {
        rows.set_section(row, Detail::Plan, &[f32::from_bits(tables.orders.acquire(orders))]);
    }
    if let Some(anchor) = rows.anchor(row) {
        tables.anchors.retain(anchor);
    }
}

impl Store {
    /// Checking and storing are compiled as one function for each type of pool, since most of the work
    /// folds away for the commonest entities. `payload` must have the pool's size of payload.
    #[inline(never)]
    pub fn spawn(
        &mut self,
        motion: &impl Describe,
        payload: &impl Pod,
        now: f64,
    ) -> Result<Handle, Error> {
        motion.describe(
            self,
            now,
            #[inline(always)]
            |store, entry| store.insert(entry, bytes_of(payload), now),
        )
    }

    #[inline(always)]
    pub fn insert(&mut self, entry: &Entry<'_>, payload: &[u8], now: f64) -> Result<Handle, Error> {
        let index = self.group_for(entry.key);
        let cohort = self.groups[index].prepare(entry.playhead, now)?;
        self.slots.prepare()?;
        let address = self.push(index, cohort);
        let handle = self.slots.insert(address);
        self.write(address, handle, entry);
        self.groups[index].rows.payloads.set(address.row, payload);
        Ok(handle)
    }

    /// Has the entity start on `motion` at the clock time `now`, paused if it was. Returns whether it was there.
    #[inline(never)]
    pub fn set_motion(
        &mut self,
        handle: Handle,
        motion: &impl Describe,
        now: f64,
    ) -> Result<bool, Error> {
        motion.describe_to(self, now, &mut |store, entry| {
            let Some(old) = store.slots.get(handle) else { return Ok(()) };
            let mut playhead = *entry.playhead;
            if store.groups[old.group].playhead(old.row, now).notes.paused {
                playhead.set_paused(now, true);
            }
            let entry =
                Entry { key: entry.key.with_playhead(&playhead), playhead: &playhead, ..*entry };
            store.replace(old, &entry, now, now)
        })?;
        Ok(self.slots.get(handle).is_some())
    }

    /// Gives the entity at `old` a new row, written from `entry`, from the clock time `since` on. It keeps
    /// its handle and payload, and its tag and hitbox unless `entry` has them.
    pub fn replace(
        &mut self,
        old: Address,
        entry: &Entry<'_>,
        since: f64,
        now: f64,
    ) -> Result<(), Error> {
        if !entry.key.has(Detail::Hitbox)
            && let Some(hitbox) = self.groups[old.group].rows.hitbox(old.row)
        {
            let mut optional = entry.optional.clone();
            optional.add(Detail::Hitbox, &hitbox.columns());
            let key = Key { sections: optional.sections, ..entry.key };
            return self.replace(old, &Entry { key, optional: &optional, ..*entry }, since, now);
        }
        let (index, handle) = (self.group_for(entry.key), self.groups[old.group].handle(old.row));
        let cohort = self.groups[index].prepare(entry.playhead, now)?;
        let address = self.push(index, cohort);
        self.slots.set_address(handle, address);
        self.write(address, handle, entry);
        match self.groups.get_disjoint_mut([old.group, index]) {
            Ok([from, to]) => {
                to.rows.payloads.set(address.row, from.rows.payloads.get(old.row..old.row + 1))
            }
            Err(_) => self.groups[index].rows.payloads.copy_row(old.row, address.row),
        }
        if entry.tag == 0 {
            self.groups[index].rows.tags[address.row] = self.groups[old.group].rows.tags[old.row];
        }
        // The old row is kept for samples that look back. A long step can replace an entity's row
        // very many times, so only those of its last second are kept.
        if now - since < SECOND {
            self.remember(old, since);
        }
        self.release_tables(old);
        self.close_gap(old);
        Ok(())
    }

    /// Keeps a row that is about to be changed at the clock time `until`, for looking back.
    pub fn remember(&mut self, Address { group, row }: Address, until: f64) {
        self.tables.remember(
            &self.groups[group].rows,
            &[Selection::of_row(row)],
            until,
            &self.slots,
        );
    }

    /// Adds a row to a group that has been [prepared](Group::prepare). Its columns are not set.
    #[inline(always)]
    pub(super) fn push(&mut self, group: usize, cohort: u16) -> Address {
        let row = self.groups[group].blocks.push(cohort);
        self.note_new_rows(group, row..row + 1);
        Address { group, row }
    }

    /// Follows the pushing of some rows of one block.
    #[inline(always)]
    pub(super) fn note_new_rows(&mut self, group: usize, rows: Range<usize>) {
        if self.groups[group].len() == rows.len() {
            self.update_occupied(group);
        }
        // The block that is opened next is not in the cache, and its first spawn would wait for it.
        if rows.start.is_multiple_of(BLOCK) && self.prefetches_single_rows() {
            self.groups[group].prefetch_next_block();
        }
    }

    #[inline(always)]
    fn write(
        &mut self,
        address @ Address { group, row }: Address,
        handle: Handle,
        entry: &Entry<'_>,
    ) {
        let group = &mut self.groups[group];
        let rows = &mut group.rows;
        (rows.handles[row], rows.tags[row]) = (handle, entry.tag);
        if entry.ease.kind.columns() > 0 {
            let mut parameters = entry.ease.parameters;
            if let Some(table) = &entry.ease.table {
                parameters[0] = f32::from_bits(self.tables.eases.acquire(table));
            }
            rows.ease.set(row, parameters);
        }
        match entry.route {
            Some(route) => rows.shape.put(row, [f32::from_bits(self.tables.routes.acquire(route))]),
            None => rows
                .shape
                .set_all(row, &entry.numbers[..entry.key.shape.columns(entry.key.dims.into())]),
        }
        if entry.key.sections != Sections::NONE {
            rows.set_sections(row..row + 1, entry.optional);
            use_tables(rows, row, entry, &mut self.tables);
        }
        group.set_playhead(entry.key, row, entry.playhead);
        if entry.key.sections.has(Stage::Smooth) {
            self.start_showing(address, *entry.playhead, entry.shown, 0.0);
        }
    }

    /// Sets the state of a smoothed row that was spawned `lag` ticks before its timetable's epoch, showing
    /// `shown`, or its own value if that is empty.
    pub fn start_showing(
        &mut self,
        Address { group, row }: Address,
        Playhead { timetable, .. }: Playhead,
        shown: &[f32],
        lag: f64,
    ) {
        let (source, now) = (self.source(&self.groups[group]), timetable.epoch);
        let dims = usize::from(source.rows.key.dims);
        let own;
        let shown = if shown.is_empty() {
            let phase = timetable.phase(timetable.elapsed(now - lag));
            own = kernel::sample_row(source, row, phase, Quantity::VALUE);
            &own[..dims]
        } else {
            shown
        };
        self.groups[group].rows.state.set(row, shown.iter().chain(shown).copied().chain([1.0]));
        if lag > 0.0 {
            let step = Shown::Stepped { end: now, ticks: lag, in_place: false };
            let chased = kernel::shown_row(self.source(&self.groups[group]), row, step);
            self.groups[group].rows.state.set(row, chased[..dims].iter().copied());
        }
    }

    /// Takes back the latest insertions. `extent` is the slots' extent before them.
    pub fn undo_inserts(&mut self, handles: &[Handle], extent: usize) {
        for &handle in handles.iter().rev() {
            if let Some(address) = self.slots.get(handle) {
                self.slots.undo_insert(handle, extent);
                self.release_tables(address);
                self.groups[address.group].blocks.undo_push(address.row);
                self.unlist_if_empty(address.group);
            }
        }
    }

    /// Puts a follower on another route.
    pub fn set_route(&mut self, Address { group, row }: Address, route: &Arc<Route>) {
        let (rows, new) = (&mut self.groups[group].rows, self.tables.routes.acquire(route));
        if let Some(old) = rows.route(row) {
            self.tables.routes.release(old);
        }
        rows.shape.put(row, [f32::from_bits(new)]);
    }
}
