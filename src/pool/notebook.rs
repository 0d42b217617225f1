//! What a group keeps of its rows' playheads beyond their timetables, if their key says that it must.

use std::ops::Range;

use prefetch_index::prefetch_index;

use crate::Error;
use crate::lanes::BLOCK;
use crate::storage::deadlines::{NEVER, due_mask, earliest};
use crate::storage::{Checksum, lengthen, shorten};
use crate::time::{Notes, Playhead};

#[derive(Clone, Debug, Default)]
pub(super) struct Notebook {
    /// Each with its timetable's epoch, which the shorter timings do not store.
    notes: Vec<(Notes, f64)>,
    /// When each row next needs a step's attention. Apart, so that a block's can be compared at once.
    dues: Vec<f64>,
}

impl Notebook {
    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        lengthen(&mut self.notes, blocks * BLOCK, (Notes::QUIET, 0.0))?;
        lengthen(&mut self.dues, blocks * BLOCK, NEVER)
    }

    pub fn shrink(&mut self, blocks: usize) {
        shorten(&mut self.notes, blocks * BLOCK);
        shorten(&mut self.dues, blocks * BLOCK);
    }

    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        self.notes[..blocks * BLOCK].copy_from_slice(&other.notes[..blocks * BLOCK]);
        self.dues[..blocks * BLOCK].copy_from_slice(&other.dues[..blocks * BLOCK]);
    }

    pub fn add_to(&self, checksum: &mut Checksum, rows: Range<usize>) {
        let notes = &self.notes[rows.clone()];
        checksum.add_each(notes.iter().map(|(notes, _)| notes.bits()));
        checksum.add_each(notes.iter().map(|&(_, epoch)| epoch));
        checksum.add(&self.dues[rows]);
    }

    /// A row's notes and epoch.
    #[inline]
    pub fn get(&self, row: usize) -> (Notes, f64) {
        self.notes[row]
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, playhead: &Playhead, due: f64) {
        self.notes[row] = (playhead.notes, playhead.timetable.epoch);
        self.dues[row] = due;
    }

    /// For the first `count` rows of a block: a bit for each that is due by `now`, and when the first of
    /// the rest is.
    #[inline]
    pub fn due(&self, block: usize, count: usize, now: f64) -> (u16, f64) {
        let mut dues: [f64; BLOCK] = self.dues.as_chunks().0[block];
        dues[count..].fill(NEVER);
        (
            due_mask(&dues, now) as u16,
            earliest(&dues.map(|due| if due <= now { NEVER } else { due })),
        )
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        prefetch_index(&self.notes, row);
        prefetch_index(&self.dues, row);
    }

    #[inline]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.notes[to] = self.notes[from];
        self.dues[to] = self.dues[from];
    }
}
