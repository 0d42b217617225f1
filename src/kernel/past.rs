//! Rows as they were before they were steered, so that looking back shows where an entity really was.
//!
//! A row holds only an entity's present motion. When that is replaced, by the host or by the next leg of a
//! plan, the old row is copied here until the next step.

use super::key::Key;
use super::rows::Rows;
use crate::lanes::{BLOCK, ones};
use crate::storage::{Checksum, Selection, grown, lengthen, make_room};
use crate::{Error, Handle};

const NONE: u32 = u32::MAX;

/// Rows that were copied together: one, or some of a block.
#[derive(Clone, Copy, Debug)]
struct Copied {
    /// The clock time at which they were replaced.
    until: f64,
    shelf: u32,
    /// The first row of the block that they are in there.
    first: u32,
}

/// One entity's old row.
#[derive(Clone, Copy, Debug)]
struct OldRow {
    handle: Handle,
    /// The index of its [`Copied`] times [`BLOCK`], and its lane.
    place: u32,
    /// The same entity's old row before this one.
    earlier: u32,
}

/// Rows with one key. Only those that an old row names mean anything.
#[derive(Clone, Debug)]
struct Shelf {
    rows: Rows,
    len: usize,
    /// In blocks.
    capacity: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    copies: Vec<Copied>,
    old_rows: Vec<OldRow>,
    /// For each slot, the latest old row of its entity. It is never cleared, so it counts only if that
    /// old row has the entity's handle.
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
        self.old_rows.is_empty()
    }

    #[inline(always)]
    fn latest(&self, handle: Handle) -> Option<(u32, &OldRow)> {
        let index = *self.latest.get(handle.slot() as usize)?;
        Some((index, self.old_rows.get(index as usize).filter(|old| old.handle == handle)?))
    }

    /// Whether the entity has any old row.
    #[cfg(feature = "hits")]
    #[inline(always)]
    pub fn has(&self, handle: Handle) -> bool {
        self.latest(handle).is_some()
    }

    /// Where an old row is stored, and the clock time at which that was replaced.
    #[inline]
    fn row(&self, old: &OldRow) -> (&Rows, usize, f64) {
        let Copied { until, shelf, first } = self.copies[old.place as usize / BLOCK];
        (&self.shelves[shelf as usize].rows, first as usize + old.place as usize % BLOCK, until)
    }

    /// An entity's old rows, the latest first, each with the clock time at which it was replaced.
    #[inline]
    pub fn all(&self, handle: Handle) -> impl Iterator<Item = (&Rows, usize, f64)> {
        let earlier = |old: &&OldRow| self.old_rows.get(old.earlier as usize);
        std::iter::successors(self.latest(handle).map(|(_, old)| old), earlier)
            .map(|old| self.row(old))
    }

    /// The row that the entity had at the clock time `time`, unless that is the one that it has now.
    #[inline]
    pub fn find(&self, handle: Handle, time: f64) -> Option<(&Rows, usize)> {
        self.all(handle)
            .take_while(|&(.., until)| time < until)
            .last()
            .map(|(rows, row, _)| (rows, row))
    }

    /// Copies rows that are about to be replaced at the clock time `until`, and calls `kept` with each block's.
    /// A row that itself began then is left out, since it was never seen. `slots` is their pool's extent.
    pub fn keep(
        &mut self,
        rows: &Rows,
        chosen: &[Selection],
        (until, slots): (f64, usize),
        mut kept: impl FnMut(Selection),
    ) -> Result<(), Error> {
        let (shelf, copies, old_rows) =
            (self.shelf_for(rows.key)?, self.copies.len(), self.old_rows.len());
        if copies + chosen.len() > NONE as usize / BLOCK {
            return Err(Error::TooManyEntities);
        }
        let len = self.shelves[shelf].len;
        self.shelves[shelf].make_room(len + (chosen.len() + 1) * BLOCK)?;
        make_room(&mut self.copies, copies + chosen.len())?;
        make_room(&mut self.old_rows, old_rows + chosen.len() * BLOCK)?;
        if slots > self.latest.len() {
            lengthen(&mut self.latest, grown(slots), NONE)?;
        }
        for &Selection { block, mut lanes } in chosen {
            let (first, len) = (block as usize * BLOCK, self.shelves[shelf].len);
            let (handles, place) = (
                &rows.handles.as_chunks::<BLOCK>().0[block as usize],
                (self.copies.len() * BLOCK) as u32,
            );
            // A lone row takes the next lane. Copying a whole block costs no more than copying two.
            let is_alone = lanes.is_power_of_two();
            let old = |lane: usize| OldRow {
                handle: handles[lane % BLOCK],
                place: place + if is_alone { len % BLOCK } else { lane } as u32,
                earlier: NONE,
            };
            let first_old = self.old_rows.len();
            // The usual large call is the first since a step, on whole blocks. No entity has an old
            // row yet, so there is none to look for.
            if old_rows == 0 && lanes == u16::MAX {
                self.old_rows.extend((0..BLOCK).map(old));
            } else {
                for lane in ones(lanes.into()) {
                    match self.latest(handles[lane % BLOCK]) {
                        Some((_, latest)) if self.row(latest).2 >= until => lanes ^= 1 << lane,
                        Some((earlier, _)) => self.old_rows.push(OldRow { earlier, ..old(lane) }),
                        None => self.old_rows.push(old(lane)),
                    }
                }
            }
            self.index_from(first_old);
            let own = &mut self.shelves[shelf];
            match lanes {
                0 => continue,
                _ if is_alone => {
                    own.rows.copy_motion::<1>(len, rows, first + lanes.trailing_zeros() as usize);
                    own.len += 1;
                }
                _ => {
                    own.rows.copy_motion::<BLOCK>(len.next_multiple_of(BLOCK), rows, first);
                    own.len = len.next_multiple_of(BLOCK) + BLOCK;
                }
            }
            self.copies.push(Copied {
                until,
                shelf: shelf as u32,
                first: ((own.len - 1) / BLOCK * BLOCK) as u32,
            });
            kept(Selection { block, lanes });
        }
        Ok(())
    }

    /// Makes each old row from number `first` on the latest of its entity.
    #[inline]
    fn index_from(&mut self, first: usize) {
        let latest = &mut self.latest[..];
        for (index, old) in (first as u32..).zip(&self.old_rows[first..]) {
            latest[old.handle.slot() as usize] = index;
        }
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
            for old in &self.old_rows {
                let (rows, row, _) = self.row(old);
                release(rows, row);
            }
        }
        self.copies.clear();
        self.old_rows.clear();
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
        make_room(&mut self.copies, other.copies.len())?;
        make_room(&mut self.old_rows, other.old_rows.len())?;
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
        self.copies.extend_from_slice(&other.copies);
        self.old_rows.extend_from_slice(&other.old_rows);
        self.index_from(0);
    }

    pub fn add_to(
        &self,
        checksum: &mut Checksum,
        mut add_row: impl FnMut(&mut Checksum, &Rows, usize),
    ) {
        checksum.add(&[self.old_rows.len() as u32]);
        for old in &self.old_rows {
            let (rows, row, until) = self.row(old);
            checksum.add(&[old.handle.into(), until.to_bits()]);
            add_row(checksum, rows, row);
        }
    }
}
