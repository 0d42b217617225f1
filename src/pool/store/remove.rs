//! Taking rows out.

use super::Store;
use crate::lanes::BLOCK;
use crate::storage::{Address, Selection};

impl Store {
    /// Any other row of its group may move.
    #[inline]
    pub fn remove(&mut self, address: Address) {
        self.release(address);
        self.close_gap(address);
    }

    /// Frees a row's handle and tables. The row itself stays until its gap is closed.
    #[inline(always)]
    pub fn release(&mut self, address: Address) {
        self.slots.remove(self.groups[address.group].handle(address.row));
        if self.groups[address.group].rows.uses_tables() {
            self.release_tables(address);
        }
    }

    pub(super) fn release_tables(&mut self, Address { group, row }: Address) {
        self.tables.release(&self.groups[group].rows, row);
    }

    #[inline]
    pub fn close_gap(&mut self, Address { group, row }: Address) {
        let (blocks, mut move_row) = self.groups[group].rearrange(group, &mut self.slots);
        blocks.remove(Selection::of_row(row), &mut move_row);
        blocks.tidy(move_row);
        self.unlist_if_empty(group);
    }

    /// Takes rows that have been [released](Self::release) out of a group, and empties `gone`, which
    /// must be in rising order.
    pub fn close_gaps(&mut self, group: usize, gone: &mut Vec<Selection>) {
        gone.retain(|rows| rows.lanes != 0);
        if !gone.is_empty() {
            let (blocks, mut move_row) = self.groups[group].rearrange(group, &mut self.slots);
            blocks.remove_all(gone, &mut move_row);
            blocks.tidy(move_row);
        }
        self.unlist_if_empty(group);
    }

    #[inline]
    pub(super) fn unlist_if_empty(&mut self, group: usize) {
        if self.groups[group].len() == 0 {
            self.update_occupied(group);
        }
    }

    /// Removes the rows with this tag, and counts them. `gone` is working memory.
    pub fn remove_tagged(&mut self, tag: u64, gone: &mut Vec<Selection>) -> usize {
        let before = self.slots.len();
        // From the back, since a group that empties leaves the list.
        for rank in (0..self.occupied(false).count()).rev() {
            let group = self.occupied[rank] as usize;
            for block in 0..self.groups[group].blocks.extent() {
                let tags = &self.groups[group].rows.tags.as_chunks::<BLOCK>().0[block];
                if tags.contains(&tag) {
                    let mut rows = self.groups[group].blocks.whole(block);
                    rows.lanes &=
                        tags.iter().rfold(0, |lanes, &own| lanes << 1 | u16::from(own == tag));
                    rows.rows().for_each(|row| self.release(Address { group, row }));
                    gone.push(rows);
                }
            }
            self.close_gaps(group, gone);
        }
        before - self.slots.len()
    }

    /// Removes every row.
    pub fn clear(&mut self) {
        self.tables.forget();
        while !self.occupied.is_empty() {
            self.empty_last_group();
        }
    }

    /// Drops the rows that were kept when they finished.
    #[inline]
    pub fn drop_finished(&mut self) {
        while self.occupied.last().is_some_and(|&last| self.groups[last as usize].key().finished) {
            self.empty_last_group();
        }
    }

    fn empty_last_group(&mut self) {
        let Some(group) = self.occupied.pop().map(|index| index as usize) else { return };
        let has_handles = !self.groups[group].key().finished;
        // From the back, so that the slots are given out again in the order of the rows.
        for block in (0..self.groups[group].blocks.extent()).rev() {
            let count = self.groups[group].blocks.rows_in(block..block + 1);
            for row in (block * BLOCK..block * BLOCK + count).rev() {
                if has_handles {
                    self.release(Address { group, row });
                } else {
                    self.release_tables(Address { group, row });
                }
            }
        }
        self.groups[group].empty();
    }
}
