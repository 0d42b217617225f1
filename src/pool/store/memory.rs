//! A store's room: reserving it, freeing it, and copying another store into it.

use super::Store;
use crate::Error;
use crate::kernel::Key;
use crate::lanes::BLOCK;
use crate::pool::entry::Entry;

impl Store {
    /// Returns the capacity, in blocks, of the group that such entities go to.
    pub fn reserve(&mut self, additional: usize, like: &Entry<'_>) -> Result<usize, Error> {
        self.slots.check_room(additional)?;
        if self.keeps_finished {
            self.reserve_rows(additional, Key { finished: true, ..like.key })?;
        }
        let blocks = self.reserve_rows(additional, like.key)?;
        // Once a table has been in, bringing it in again allocates nothing.
        if let Some(table) = &like.ease.table {
            let number = self.tables.eases.acquire(table);
            self.tables.eases.shared.release(number);
        }
        if let Some(route) = like.route {
            let number = self.tables.routes.acquire(route);
            self.tables.routes.release(number);
        }
        if let Some(orders) = like.orders {
            let number = self.tables.orders.acquire(orders);
            self.tables.orders.release(number);
        }
        // For all groups, so that reservations for several kinds add up.
        let live = self.groups.iter().filter(|group| !group.key().finished);
        self.slots.reserve(live.map(|group| group.blocks.capacity() * BLOCK).sum())?;
        Ok(blocks)
    }

    fn reserve_rows(&mut self, additional: usize, key: Key) -> Result<usize, Error> {
        let index = self.group_for(key);
        let group = &mut self.groups[index];
        group.make_room(group.blocks.needed_for(additional)).inspect_err(|_| group.shrink())?;
        Ok(group.blocks.capacity())
    }

    /// The blocks that all groups together have room for.
    pub fn block_capacity(&self) -> usize {
        self.groups.iter().map(|group| group.blocks.capacity()).sum()
    }

    pub fn shrink(&mut self) {
        self.slots.shrink();
        self.tables.shrink();
        #[cfg(feature = "shots")]
        drop(std::mem::take(&mut self.newcomers));
        for (index, group) in self.groups.iter_mut().enumerate() {
            if !group.key().finished {
                let (blocks, move_row) = group.rearrange(index, &mut self.slots);
                blocks.close_all_holes(move_row);
            }
            group.shrink();
        }
        self.groups.shrink_to_fit();
    }

    /// Becomes what `other` is, in its own memory, or fails with its contents unchanged.
    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        for group in &other.groups {
            let index = self.group_for(group.key());
            self.groups[index].make_room(group.blocks.extent())?;
        }
        self.tables.make_room_for(&other.tables)?;
        self.slots.copy_from(&other.slots)?;

        self.tables.copy_from(&other.tables)?;
        for (index, group) in other.groups.iter().enumerate() {
            self.move_group(group.key(), index);
            self.groups[index].copy_from(group);
        }
        self.groups[other.groups.len()..].iter_mut().for_each(|group| group.empty());
        self.occupied.clone_from(&other.occupied);
        (self.keeps_finished, self.bounds) = (other.keeps_finished, other.bounds);
        Ok(())
    }

    /// Gives a group another index. The slots and the list of occupied groups are left to the caller.
    fn move_group(&mut self, key: Key, to: usize) {
        let from = self.group_for(key);
        if from != to {
            self.groups.swap(from, to);
            self.latest = None;
            for index in [from, to] {
                let code = self.groups[index].key().code();
                let rank = self.by_code.partition_point(|&(other, _)| other < code);
                self.by_code[rank].1 = index as u32;
            }
        }
    }
}
