//! Rows as they were before they were steered, so that looking back shows where an entity really was.
//!
//! A row holds only an entity's present motion. When that is replaced, by the host or by the next leg of a
//! plan, the old row is copied here until the next step.

use super::key::Key;
use super::rows::Rows;
use crate::lanes::BLOCK;
use crate::storage::{Checksum, Selection, grown, lengthen, make_room};
use crate::{Error, Handle};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Record {
    handle: Handle,
    /// The clock time at which the row was replaced.
    until: f64,
    shelf: u32,
    row: u32,
    /// The same entity's record before this one.
    earlier: u32,
}

/// Rows with one key. Only those that a record names mean anything.
#[derive(Clone, Debug)]
struct Shelf {
    rows: Rows,
    len: usize,
    /// In blocks.
    capacity: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    records: Vec<Record>,
    /// For each slot, the latest record of its entity. It is never cleared, so it counts only if that
    /// record has the entity's handle.
    latest: Vec<u32>,
    shelves: Vec<Shelf>,
}

impl Shelf {
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        if len > self.capacity * BLOCK {
            let blocks = len.max(grown(self.capacity * BLOCK)).div_ceil(BLOCK);
            self.rows.grow_motion(blocks)?;
            self.capacity = blocks;
        }
        Ok(())
    }
}

impl Past {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    #[inline]
    fn latest(&self, handle: Handle) -> Option<(u32, &Record)> {
        let index = *self.latest.get(handle.slot() as usize)?;
        Some((index, self.records.get(index as usize).filter(|record| record.handle == handle)?))
    }

    /// The row that the entity had at the clock time `time`, unless that is the one that it has now.
    #[inline]
    pub fn find(&self, handle: Handle, time: f64) -> Option<(&Rows, usize)> {
        let earlier = |record: &&Record| self.records.get(record.earlier as usize);
        let record = std::iter::successors(Some(self.latest(handle)?.1), earlier)
            .take_while(|record| time < record.until)
            .last()?;
        Some((&self.shelves[record.shelf as usize].rows, record.row as usize))
    }

    /// Copies rows that are about to be replaced at the clock time `until`, and calls `kept` with each. A
    /// row that itself began then is left out, since it was never seen.
    pub fn keep(
        &mut self,
        rows: &Rows,
        chosen: Selection,
        until: f64,
        mut kept: impl FnMut(usize),
    ) -> Result<(), Error> {
        let (shelf, first) = (self.shelf_for(rows.key)?, chosen.block as usize * BLOCK);
        let (len, records) = (self.shelves[shelf].len, self.records.len());
        self.shelves[shelf].make_room(len + 2 * BLOCK)?;
        make_room(&mut self.records, records + BLOCK)?;
        // Copying a whole block costs about as much as copying two of its rows.
        let whole = (chosen.lanes.count_ones() > 2).then(|| len.next_multiple_of(BLOCK));
        for from in chosen.rows() {
            let handle = rows.handles[from];
            let (earlier, slot) = (self.latest(handle), handle.slot() as usize);
            if earlier.is_some_and(|(_, record)| record.until >= until) {
                continue;
            }
            let earlier = earlier.map_or(NONE, |(index, _)| index);
            if slot >= self.latest.len() {
                lengthen(&mut self.latest, grown(slot + 1), NONE)?;
            }
            let Shelf { rows: own, len, .. } = &mut self.shelves[shelf];
            let row = whole.map_or(*len, |start| start + from - first);
            match whole {
                Some(start) if *len > start => {}
                Some(start) => {
                    own.copy_motion::<BLOCK>(start, rows, first);
                    *len = start + BLOCK;
                }
                None => {
                    own.copy_motion::<1>(row, rows, from);
                    *len += 1;
                }
            }
            self.latest[slot] = self.records.len() as u32;
            self.records.push(Record {
                handle,
                until,
                shelf: shelf as u32,
                row: row as u32,
                earlier,
            });
            kept(from);
        }
        Ok(())
    }

    fn shelf_for(&mut self, key: Key) -> Result<usize, Error> {
        let len = self.shelves.len();
        if let Some(index) = self.shelves.iter().position(|shelf| shelf.rows.key == key) {
            return Ok(index);
        }
        self.shelves.try_reserve(1).map_err(Error::out_of_memory)?;
        self.shelves.push(Shelf { rows: Rows::new(key, 0), len: 0, capacity: 0 });
        Ok(len)
    }

    /// Forgets every row. Those that refer to tables are given to `release` first.
    pub fn clear(&mut self, mut release: impl FnMut(&Rows, usize)) {
        if self.shelves.iter().any(|shelf| shelf.len > 0 && shelf.rows.uses_tables()) {
            for record in &self.records {
                release(&self.shelves[record.shelf as usize].rows, record.row as usize);
            }
        }
        self.records.clear();
        self.shelves.iter_mut().for_each(|shelf| shelf.len = 0);
    }

    pub fn shrink(&mut self) {
        if self.is_empty() {
            *self = Self::default();
        }
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        if other.is_empty() {
            return Ok(());
        }
        for shelf in &other.shelves {
            let index = self.shelf_for(shelf.rows.key)?;
            self.shelves[index].make_room(shelf.len)?;
        }
        make_room(&mut self.records, other.records.len())?;
        lengthen(&mut self.latest, other.latest.len(), NONE)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.clear(|_, _| {});
        if other.is_empty() {
            return;
        }
        for (index, shelf) in other.shelves.iter().enumerate() {
            let own = self.shelves.iter().position(|own| own.rows.key == shelf.rows.key);
            self.shelves.swap(index, own.unwrap_or(index));
            for first in (0..shelf.len).step_by(BLOCK) {
                self.shelves[index].rows.copy_motion::<BLOCK>(first, &shelf.rows, first);
            }
            self.shelves[index].len = shelf.len;
        }
        self.records.extend_from_slice(&other.records);
        for (index, record) in (0..).zip(&self.records) {
            self.latest[record.handle.slot() as usize] = index;
        }
    }

    pub fn add_to(
        &self,
        checksum: &mut Checksum,
        mut add_row: impl FnMut(&mut Checksum, &Rows, usize),
    ) {
        checksum.add(&[self.records.len() as u32]);
        for &Record { handle, until, shelf, row, .. } in &self.records {
            checksum.add(&[handle.into(), until.to_bits()]);
            add_row(checksum, &self.shelves[shelf as usize].rows, row as usize);
        }
    }
}
