//! A pool's rows, whatever their type: which group each is in, and how handles find them.

use std::sync::Arc;

use super::group::Group;
use crate::ease::{Ease, EaseTables};
use crate::geometry::Route;
use crate::kernel::{
    self, Extra, ExtraColumns, Extras, Key, Quantity, Shape, Source, Tables, Timing,
};
use crate::storage::{Address, Checksum, Shared, Slots};
use crate::time::Playhead;
use crate::{Error, Handle};

/// A checked entity, ready to be stored.
pub(crate) struct Entry<'a> {
    pub playhead: &'a Playhead,
    pub ease: &'a Ease,
    pub shape: Shape,
    pub dims: u8,
    /// Begins with the shape's columns.
    pub numbers: &'a [f32],
    /// In place of those, for a follower.
    pub route: Option<&'a Arc<Route>>,
    pub extra: &'a ExtraColumns,
    /// Where a smoothed value starts. If this is empty, it starts at the entity's own value.
    pub shown: &'a [f32],
    pub tag: u64,
}

impl Entry<'_> {
    #[inline]
    fn key(&self) -> Key {
        let Self { ease, shape, dims, extra, .. } = *self;
        Key { timing: Timing::Brief, ease: ease.kind, shape, extras: extra.extras, dims }
            .timed(self.playhead)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub slots: Slots,
    /// In the order they were first needed. Only a copy changes a group's index.
    pub groups: Vec<Group>,
    /// Each group's key code and index, by code. This is the row order, and so it does not depend
    /// on which groups were needed first, or on any that are empty.
    pub order: Vec<(u32, u32)>,
    pub tables: Tables,
}

impl Store {
    pub fn new(kind: u32) -> Self {
        let tables = Tables { eases: EaseTables::new(), routes: Shared::new() };
        Self { slots: Slots::new(kind), groups: Vec::new(), order: Vec::new(), tables }
    }

    /// The groups that have rows, in row order.
    #[inline]
    pub fn occupied(&self) -> impl Iterator<Item = &Group> {
        self.order
            .iter()
            .map(|&(_, index)| &self.groups[index as usize])
            .filter(|group| group.len() > 0)
    }

    #[inline]
    pub fn source<'a>(&'a self, group: &'a Group) -> Source<'a> {
        Source {
            rows: &group.rows,
            tags: group.tags(),
            handles: group.handles(),
            tables: &self.tables,
        }
    }

    #[inline]
    fn group_for(&mut self, key: Key) -> usize {
        match self.order.binary_search_by_key(&key.code(), |&(code, _)| code) {
            Ok(rank) => self.order[rank].1 as usize,
            Err(rank) => self.add_group(rank, key),
        }
    }

    #[cold]
    fn add_group(&mut self, rank: usize, key: Key) -> usize {
        self.order.insert(rank, (key.code(), self.groups.len() as u32));
        self.groups.push(Group::new(key));
        self.groups.len() - 1
    }

    pub fn reserve(&mut self, additional: usize, like: &Entry<'_>) -> Result<(), Error> {
        self.slots.check_room(additional)?;
        let index = self.group_for(like.key());
        let group = &mut self.groups[index];
        group.reserve(group.len() + additional).inspect_err(|_| group.shrink())?;
        // Once a table has been in, bringing it in again allocates nothing.
        if let Some(table) = &like.ease.table {
            let number = self.tables.eases.acquire(table);
            self.tables.eases.shared.release(number);
        }
        if let Some(route) = like.route {
            let number = self.tables.routes.acquire(route);
            self.tables.routes.release(number);
        }
        // For all groups, so that reservations for several kinds add up.
        self.slots.reserve(self.groups.iter().map(Group::capacity).sum())
    }

    pub fn shrink(&mut self) {
        self.slots.shrink();
        self.tables.eases.shrink();
        self.tables.routes.shrink();
        self.groups.iter_mut().for_each(Group::shrink);
    }

    /// Becomes what `other` is, in its own memory, or fails with its contents unchanged.
    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        for group in &other.groups {
            let index = self.group_for(group.rows.key);
            self.groups[index].make_room(group.len())?;
        }
        self.tables.eases.make_room_for(&other.tables.eases)?;
        self.tables.routes.make_room_for(&other.tables.routes)?;
        self.slots.copy_from(&other.slots)?;

        self.tables.eases.copy_from(&other.tables.eases);
        self.tables.routes.copy_from(&other.tables.routes);
        for (index, group) in other.groups.iter().enumerate() {
            self.move_group(group.rows.key, index);
            self.groups[index].copy_from(group);
        }
        for group in &mut self.groups[other.groups.len()..] {
            group.copy_from(&Group::new(group.rows.key));
        }
        Ok(())
    }

    /// Gives a group another index. The slots are left to the caller.
    fn move_group(&mut self, key: Key, to: usize) {
        let from = self.group_for(key);
        if from != to {
            self.groups.swap(from, to);
            for index in [from, to] {
                let code = self.groups[index].rows.key.code();
                let rank = self.order.partition_point(|&(other, _)| other < code);
                self.order[rank].1 = index as u32;
            }
        }
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        self.slots.add_to(checksum);
        self.occupied().for_each(|group| group.add_to(checksum, &self.tables));
    }

    #[inline]
    pub fn insert(&mut self, entry: &Entry<'_>) -> Result<Handle, Error> {
        let index = self.group_for(entry.key());
        let group = &mut self.groups[index];
        group.make_room(group.len() + 1)?;
        let handle = self.slots.insert(Address { group: index, row: group.len() })?;
        let mut parameters = entry.ease.parameters;
        if let Some(table) = &entry.ease.table {
            parameters[0] = f32::from_bits(self.tables.eases.acquire(table));
        }
        let row = group.push(handle, entry.tag, entry.playhead);
        group.rows.ease.set(row, parameters);
        if entry.extra.extras != Extras::default() {
            group.rows.extra.set(row, entry.extra.numbers().iter().copied());
        }
        match entry.route {
            Some(route) => {
                group.rows.shape.set(row, [f32::from_bits(self.tables.routes.acquire(route))])
            }
            None => group.rows.shape.set(row, entry.numbers.iter().copied()),
        }
        if entry.extra.extras.has(Extra::Smooth) {
            self.start_showing(Address { group: index, row }, entry);
        }
        Ok(handle)
    }

    fn start_showing(&mut self, Address { group, row }: Address, entry: &Entry<'_>) {
        let timetable = entry.playhead.timetable;
        let own;
        let shown = if entry.shown.is_empty() {
            let phase = timetable.phase(timetable.elapsed(timetable.anchor));
            own = kernel::sample_row(self.source(&self.groups[group]), row, phase, Quantity::VALUE);
            &own[..entry.dims.into()]
        } else {
            entry.shown
        };
        self.groups[group].rows.state.set(row, shown.iter().chain(shown).copied().chain([1.0]));
    }

    /// Takes back the latest insertions. `extent` is the slots' extent before them.
    pub fn undo_inserts(&mut self, handles: &[Handle], extent: usize) {
        for &handle in handles.iter().rev() {
            if let Some(place) = self.slots.get(handle) {
                self.slots.undo_insert(handle, extent);
                self.drop_row(place);
            }
        }
    }

    /// Moves only the group's last row, so rows before `place` stay where they are.
    #[inline(always)]
    pub fn remove(&mut self, place: Address) {
        self.slots.remove(self.groups[place.group].handles()[place.row]);
        self.drop_row(place);
    }

    /// Removes the rows whose tag passes `test`, and counts them.
    pub fn remove_tagged(&mut self, test: impl Fn(u64) -> bool) -> usize {
        let before = self.slots.len();
        for rank in 0..self.order.len() {
            let group = self.order[rank].1 as usize;
            let mut end = self.groups[group].len();
            while let Some(row) =
                self.groups[group].tags()[..end].iter().rposition(|&tag| test(tag))
            {
                self.remove(Address { group, row });
                end = row;
            }
        }
        before - self.slots.len()
    }

    #[inline]
    fn drop_row(&mut self, place: Address) {
        let rows = &self.groups[place.group].rows;
        rows.ease_table(place.row)
            .into_iter()
            .for_each(|table| self.tables.eases.shared.release(table));
        rows.route(place.row).into_iter().for_each(|route| self.tables.routes.release(route));
        self.close_gap(place);
    }

    #[inline]
    fn close_gap(&mut self, place: Address) {
        if let Some(moved) = self.groups[place.group].swap_remove(place.row) {
            self.slots.set_place(moved, place);
        }
    }

    /// Puts a follower on another route.
    pub fn set_route(&mut self, Address { group, row }: Address, route: &Arc<Route>) {
        let (rows, new) = (&mut self.groups[group].rows, self.tables.routes.acquire(route));
        rows.route(row).into_iter().for_each(|old| self.tables.routes.release(old));
        rows.shape.set(row, [f32::from_bits(new)]);
    }

    /// Gives a row `playhead` and the key `new`, which must suit it. If that is another key, the
    /// row moves, and the columns of extras that it gains are left for the caller to set.
    pub fn refile(&mut self, place: Address, new: Key, playhead: &Playhead) -> Address {
        let old = self.groups[place.group].rows.key;
        if new == old {
            self.groups[place.group].set_playhead(place.row, playhead);
            return place;
        }
        let index = self.group_for(new);
        let [from, to] =
            self.groups.get_disjoint_mut([place.group, index]).expect("the keys differ");
        if to.make_room(to.len() + 1).is_err() {
            // Pausing has no other way to fail, so it ends as a `Vec` that cannot grow does.
            std::alloc::handle_alloc_error(std::alloc::Layout::new::<Group>());
        }
        let handle = from.handles()[place.row];
        let row = to.push(handle, from.tags()[place.row], playhead);
        to.rows.ease.set(row, from.rows.ease.row(place.row));
        to.rows.shape.set(row, from.rows.shape.row(place.row));
        to.rows.state.set(row, from.rows.state.row(place.row));
        let kept = |&extra: &Extra| old.has(extra) && new.extras.untimed().has(extra);
        for extra in Extra::ALL.into_iter().filter(kept) {
            let section = old.section(extra);
            let numbers = from.rows.extra.row(place.row).take(section.end).skip(section.start);
            to.rows.extra.set_from(row, new.section(extra).start, numbers);
        }
        let moved = Address { group: index, row };
        self.slots.set_place(handle, moved);
        self.close_gap(place);
        moved
    }
}
