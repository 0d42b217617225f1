//! Storing many entities that differ only in their shapes and durations, a strip of lanes at a time.

use std::ops::Range;

use super::Store;
use super::insert::use_tables;
use crate::Error;
use crate::kernel::{Sections, Timing};
use crate::lanes::BLOCK;
use crate::pool::Entry;
use crate::pool::group::Group;
use crate::storage::Address;
use crate::storage::deadlines::earliest;
use crate::time::{Notes, Playhead};

/// The most columns that their shape can have.
const MOST_COLUMNS: usize = 7;

/// Gathers a block of entities like one [`Entry`], and then stores them.
pub(crate) struct Mould<'a> {
    entry: &'a Entry<'a>,
    payload: &'a [u8],
    /// The shapes and the durations of the first `len`, which wait to be stored.
    shapes: [[f32; BLOCK]; MOST_COLUMNS],
    durations: [f64; BLOCK],
    len: usize,
}

impl<'a> Mould<'a> {
    /// `None` unless `entry` is a compact row with no ease, that is moving and has nothing to report but its end.
    pub fn of(entry: &'a Entry<'a>, payload: &'a [u8]) -> Option<Self> {
        let suits = entry.key.timing == Timing::Compact
            && entry.playhead.notes == Notes::QUIET
            && entry.key.ease.columns() == 0;
        suits.then_some(Self {
            entry,
            payload,
            shapes: [[0.0; BLOCK]; MOST_COLUMNS],
            durations: [0.0; BLOCK],
            len: 0,
        })
    }

    /// `duration` must be one that a compact row can have. Call [`Self::empty_into`] after the last.
    #[inline(always)]
    pub fn add(&mut self, store: &mut Store, shape: &[f32], duration: f64) -> Result<(), Error> {
        let lane = self.len % BLOCK;
        self.shapes.iter_mut().zip(shape).for_each(|(column, &x)| column[lane] = x);
        (self.durations[lane], self.len) = (duration, lane + 1);
        if self.len == BLOCK { self.empty_into(store) } else { Ok(()) }
    }

    #[inline(never)]
    pub fn empty_into(&mut self, store: &mut Store) -> Result<(), Error> {
        /// Neighbours whose durations differ by no more than this share go to the same cohort.
        const ALIKE: f64 = 1.0 / 16.0;
        let Playhead { timetable, .. } = self.entry.playhead;
        let (start, now) = (timetable.epoch - timetable.base, timetable.epoch);
        let (mut lanes, group) =
            (0..std::mem::take(&mut self.len), store.group_for(self.entry.key));
        store.slots.prepare_for(lanes.len())?;
        while let Some((&first, others)) = self.durations[lanes.clone()].split_first() {
            let alike = others.iter().take_while(|&&other| (other - first).abs() <= first * ALIKE);
            let cohort = store.groups[group].prepare_until(start + first, now)?;
            let blocks = &mut store.groups[group].blocks;
            let rows = blocks.push_some(
                cohort,
                if blocks.has_cohorts() { 1 + alike.count() } else { lanes.len() },
            );
            store.note_new_rows(group, rows.clone());
            self.write(store, group, rows.clone(), lanes.start, start);
            let handles = &store.groups[group].rows.handles[rows.clone()];
            store.newcomers.note_fired(handles, self.entry.playhead);
            lanes.start += rows.len();
        }
        Ok(())
    }

    /// Writes `new` rows, which are in one block, from its own lanes from `first` on.
    #[inline(always)]
    fn write(&self, store: &mut Store, group: usize, new: Range<usize>, first: usize, start: f64) {
        let (Group { rows, deadlines, .. }, block) = (&mut store.groups[group], new.start / BLOCK);
        let (durations, lane) = (&self.durations[first..][..new.len()], new.start % BLOCK);
        store.slots.insert_strip(Address { group, row: new.start }, &mut rows.handles[new.clone()]);
        rows.tags[new.clone()].fill(self.entry.tag);
        for (line, column) in rows.shape.blocks_mut(block..block + 1).iter_mut().zip(&self.shapes) {
            line.0[lane..][..new.len()].copy_from_slice(&column[first..][..new.len()]);
        }
        rows.timetables.set_compact_strip(new.start, start, durations);
        deadlines.lower(block, start + earliest(durations));
        if !self.payload.is_empty() {
            new.clone().for_each(|row| rows.payloads.set(row, self.payload));
        }
        if self.entry.key.sections != Sections::NONE {
            rows.set_sections(new.clone(), self.entry.optional);
            if rows.uses_tables() {
                new.for_each(|row| use_tables(rows, row, self.entry, &mut store.tables));
            }
        }
    }
}
