//! The rows that share a key: their columns, which lanes they are in, and when they fall due.

use std::ops::Range;

use super::notebook::Notebook;
use crate::kernel::{Key, Rows, Tables, Timing};
use crate::lanes::BLOCK;
use crate::storage::deadlines::NEVER;
use crate::storage::{
    Address, Blocks, Checksum, Deadlines, Selection, Slots, grown, lengthen, shorten,
};
use crate::time::Playhead;
use crate::{Error, Handle};

/// Every column has room for the capacity of `blocks`.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub rows: Rows,
    pub blocks: Blocks,
    pub deadlines: Deadlines,
    notebook: Option<Notebook>,
    /// Working memory: the lanes of each block that a batch of handles names. It is 0 between calls.
    pub chosen: Vec<u16>,
}

impl Group {
    pub fn new(key: Key, payload_size: usize) -> Self {
        Self {
            rows: Rows::new(key, payload_size),
            blocks: Blocks::default(),
            deadlines: Deadlines::EMPTY,
            notebook: key.has_notes.then(Notebook::default),
            chosen: Vec::new(),
        }
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.rows.key
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    /// All the rows, as strips with no gaps.
    #[inline]
    pub fn strips(&self) -> impl Iterator<Item = Range<usize>> {
        self.blocks.strips(0..self.blocks.extent())
    }

    /// Makes room for `blocks` in all, with some to spare if it has to grow.
    pub fn make_room(&mut self, blocks: usize) -> Result<(), Error> {
        if blocks <= self.blocks.capacity() {
            return Ok(());
        }
        let blocks = blocks.max(grown(self.blocks.capacity() * BLOCK) / BLOCK);
        self.rows.grow(blocks)?;
        self.deadlines.grow(blocks)?;
        if let Some(notebook) = &mut self.notebook {
            notebook.grow(blocks)?;
        }
        lengthen(&mut self.chosen, blocks, 0)?;
        // Last, since this holds the capacity.
        self.blocks.grow(blocks)
    }

    /// Frees the room after the last block that has rows.
    pub fn shrink(&mut self) {
        let blocks = self.blocks.extent();
        self.blocks.shrink();
        self.rows.shrink(blocks);
        self.deadlines.shrink(blocks);
        if let Some(notebook) = &mut self.notebook {
            notebook.shrink(blocks);
        }
        shorten(&mut self.chosen, blocks);
    }

    /// Takes the rows of a group with the same key, for which there must be room.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { rows, blocks, deadlines, notebook, chosen: _ } = other;
        self.rows.copy_from(rows, blocks.extent());
        self.blocks.copy_from(blocks);
        self.deadlines.copy_from(deadlines, blocks.extent());
        if let (Some(own), Some(notebook)) = (&mut self.notebook, notebook) {
            own.copy_from(notebook, blocks.extent());
        }
    }

    /// Forgets every row, and keeps the memory.
    pub fn empty(&mut self) {
        self.blocks.copy_from(&Blocks::default());
    }

    /// Leaves out the blocks' deadlines, which only save work.
    pub fn add_to(&self, checksum: &mut Checksum, tables: &Tables) {
        checksum.add(&[self.key().code()]);
        self.blocks.add_to(checksum);
        for strip in self.strips() {
            tables.add_rows(checksum, &self.rows, strip.clone());
            if let Some(notebook) = &self.notebook {
                notebook.add_to(checksum, strip);
            }
        }
    }

    /// Makes room for a row with `playhead` at the clock time `now`, and returns its cohort.
    #[inline(always)]
    pub fn prepare(&mut self, playhead: &Playhead, now: f64) -> Result<u16, Error> {
        self.prepare_until(playhead.leaves(), now)
    }

    /// The same for a row that will leave at the clock time `end`.
    #[inline(always)]
    pub fn prepare_until(&mut self, end: f64, now: f64) -> Result<u16, Error> {
        let cohort = self.blocks.cohort_for(now, end);
        if !self.blocks.has_room(cohort) {
            self.make_room(self.blocks.needed_for(1).max(self.blocks.capacity() + 1))?;
        }
        Ok(cohort)
    }

    /// Asks for the cache lines that a row's event and removal touch.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        self.rows.prefetch(row);
        if let Some(notebook) = &self.notebook {
            notebook.prefetch(row);
        }
    }

    /// As [`Self::prefetch`], for a row whose block no step has just looked at.
    #[inline]
    pub fn prefetch_for_removal(&self, row: usize) {
        self.prefetch(row);
        self.blocks.prefetch(row / BLOCK);
        self.deadlines.prefetch(row / BLOCK);
    }

    #[inline(never)]
    pub fn prefetch_next_block(&self) {
        let first = self.blocks.next_free() * BLOCK;
        self.prefetch(first);
        self.rows.prefetch_labels(first + BLOCK - 1);
    }

    /// The blocks, and what carries out the moves that they report. `index` is this group's.
    #[inline(always)]
    pub fn rearrange(
        &mut self,
        index: usize,
        slots: &mut Slots,
    ) -> (&mut Blocks, impl FnMut(usize, usize)) {
        let Self { rows, blocks, deadlines, notebook, .. } = self;
        (blocks, move |from: usize, to: usize| {
            slots.set_address(rows.handles[from], Address { group: index, row: to });
            // The row before it fills this cohort's next gap, and its slot is anywhere in the table.
            slots.prefetch(rows.handles[from.saturating_sub(1)]);
            rows.copy_row(from, to);
            deadlines.follow(from / BLOCK, to / BLOCK);
            if let Some(notebook) = notebook {
                notebook.copy_row(from, to);
            }
        })
    }

    #[inline]
    pub fn handle(&self, row: usize) -> Handle {
        self.rows.handles[row]
    }

    /// `recent` is a clock time at which the row was in the pool with this playhead.
    #[inline]
    pub fn playhead(&self, row: usize, recent: f64) -> Playhead {
        let (Key { repeat, holds, .. }, timetables) = (self.key(), &self.rows.timetables);
        let (notes, epoch) = match &self.notebook {
            Some(notebook) => notebook.get(row),
            None => (timetables.notes(row, holds), recent),
        };
        Playhead { timetable: timetables.get(row, epoch), repeat, notes }
    }

    /// As [`Rows::set_playhead`].
    #[inline(always)]
    pub fn set_playhead(&mut self, key: Key, row: usize, playhead: &Playhead) {
        let due = playhead.due();
        self.rows.set_playhead(key, row, playhead);
        self.deadlines.lower(row / BLOCK, due);
        if key.has_notes
            && let Some(notebook) = &mut self.notebook
        {
            notebook.set(row, playhead, due);
        }
    }

    /// Fills `due` with the rows that need a step from the clock time `before` to `now`, in order.
    /// The caller must remove each of them or [set its playhead](Self::set_playhead). With `settles`,
    /// they include those that have settled.
    pub fn take_due(&mut self, [before, now]: [f64; 2], settles: bool, due: &mut Vec<Selection>) {
        /// How many blocks ahead memory is asked for.
        const AHEAD: usize = 8;
        // For as many as there can be, so that no later step needs more.
        due.reserve(self.blocks.capacity());
        // A row that settles can finish in any step, so all their blocks are looked at.
        self.deadlines.take_due(if settles { NEVER } else { now }, self.blocks.extent(), due);
        for index in 0..due.len() {
            if let Some(later) = due.get(index + AHEAD) {
                self.rows.timetables.prefetch(later.block as usize * BLOCK);
            }
            let block = due[index].block as usize;
            let (whole, count) = (self.blocks.whole(block), self.blocks.rows_in(block..block + 1));
            let (mut lanes, next) = match &self.notebook {
                Some(notebook) => notebook.due(block, count, now),
                None if self.key().timing == Timing::Compact => {
                    self.rows.timetables.compact_due(block, count, before, now)
                }
                None => (0, NEVER),
            };
            self.deadlines.lower(block, next);
            if settles {
                for row in whole.rows().filter(|&row| self.has_settled(row)) {
                    lanes |= Selection::of_row(row).lanes;
                }
            }
            due[index].lanes = lanes;
        }
        due.retain(|rows| rows.lanes != 0);
    }

    /// Whether a row that settles is at its end, and its shown value is near enough.
    fn has_settled(&self, row: usize) -> bool {
        self.rows.is_near_target(row)
            && self.notebook.as_ref().is_some_and(|notebook| notebook.get(row).0.resting)
    }
}
