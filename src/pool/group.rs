//! The rows that share a key: their hot columns, and the cold ones that sampling leaves alone.

use prefetch_index::prefetch_index;

use crate::kernel::{Key, Rows, Tables, Timing};
use crate::lanes::BLOCK;
use crate::storage::{Checksum, Deadlines, grown, lengthen, shorten};
use crate::time::{Crossing, Moment, Notes, Phase, Playhead, Repeat, SECOND, Timetable};
use crate::{Error, Handle};

/// Every column is as long as the capacity, and the first `len` rows are live.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub rows: Rows,
    pub deadlines: Deadlines,
    /// Empty for brief rows, whose notes follow from their deadline.
    notes: Vec<Notes>,
    tags: Vec<u64>,
    handles: Vec<Handle>,
    len: usize,
}

impl Group {
    pub fn new(key: Key) -> Self {
        Self {
            rows: Rows::new(key),
            deadlines: Deadlines::EMPTY,
            notes: Vec::new(),
            tags: Vec::new(),
            handles: Vec::new(),
            len: 0,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.handles.len()
    }

    #[inline]
    pub fn tags(&self) -> &[u64] {
        &self.tags[..self.len]
    }

    pub fn set_tag(&mut self, row: usize, tag: u64) {
        self.tags[row] = tag;
    }

    #[inline]
    pub fn handles(&self) -> &[Handle] {
        &self.handles[..self.len]
    }

    #[inline]
    fn is_brief(&self) -> bool {
        self.rows.key.timing == Timing::Brief
    }

    /// Whether a row that settles is at its end, and its shown value is near enough.
    #[inline]
    pub fn has_settled(&self, row: usize) -> bool {
        self.rows.is_near_target(row) && self.notes[row].resting
    }

    /// Makes room for `rows` in all.
    pub fn reserve(&mut self, rows: usize) -> Result<(), Error> {
        let blocks = rows.div_ceil(BLOCK);
        self.rows.grow(blocks)?;
        self.deadlines.grow(blocks)?;
        if !self.is_brief() {
            lengthen(&mut self.notes, blocks * BLOCK, Notes::QUIET)?;
        }
        lengthen(&mut self.tags, blocks * BLOCK, 0)?;
        // Last, since this column's length is the capacity.
        lengthen(&mut self.handles, blocks * BLOCK, Handle::NULL)
    }

    /// As [`Self::reserve`], with some to spare if it has to grow.
    #[inline]
    pub fn make_room(&mut self, rows: usize) -> Result<(), Error> {
        if rows <= self.capacity() {
            Ok(())
        } else {
            self.reserve(rows.max(grown(self.capacity())))
        }
    }

    /// Takes the rows of a group with the same key, for which there must be room.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { rows, deadlines, notes, tags, handles, len } = other;
        let (blocks, used) = (len.div_ceil(BLOCK), self.len.div_ceil(BLOCK));
        self.rows.copy_from(rows, blocks);
        self.deadlines.copy_from(deadlines, blocks, used);
        if !self.is_brief() {
            self.notes[..*len].copy_from_slice(&notes[..*len]);
        }
        self.tags[..*len].copy_from_slice(&tags[..*len]);
        self.handles[..*len].copy_from_slice(&handles[..*len]);
        self.len = *len;
    }

    pub fn add_to(&self, checksum: &mut Checksum, tables: &Tables) {
        let Self { rows, deadlines, notes, tags, handles, len } = self;
        rows.add_to(checksum, *len, tables);
        deadlines.add_to(checksum, len.div_ceil(BLOCK));
        checksum.add_each(notes.iter().take(*len).map(Notes::bits));
        checksum.add(&tags[..*len]);
        checksum.add(&handles[..*len]);
    }

    pub fn shrink(&mut self) {
        let blocks = self.len.div_ceil(BLOCK);
        self.rows.shrink(blocks);
        self.deadlines.shrink(blocks);
        shorten(&mut self.notes, blocks * BLOCK);
        shorten(&mut self.tags, blocks * BLOCK);
        shorten(&mut self.handles, blocks * BLOCK);
    }

    /// Adds a row, for which there must be room. Its other columns are left for the caller to set.
    #[inline]
    pub fn push(&mut self, handle: Handle, tag: u64, playhead: &Playhead) -> usize {
        let row = self.len;
        self.len += 1;
        self.handles[row] = handle;
        self.tags[row] = tag;
        self.set_playhead(row, playhead);
        row
    }

    /// Asks for the cache lines that a row's event and removal touch.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        prefetch_index(&self.handles, row);
        prefetch_index(&self.tags, row);
        self.deadlines.prefetch(row);
        self.rows.prefetch(row);
    }

    /// Fills the gap with the last row, and returns that row's handle if it moved.
    #[inline]
    pub fn swap_remove(&mut self, row: usize) -> Option<Handle> {
        self.len -= 1;
        let last = self.len;
        let due = self.deadlines.get(last);
        self.deadlines.unset(last);
        if row == last {
            return None;
        }
        self.deadlines.set(row, due);
        self.rows.copy_row(last, row);
        if !self.is_brief() {
            self.notes[row] = self.notes[last];
        }
        self.tags[row] = self.tags[last];
        self.handles[row] = self.handles[last];
        Some(self.handles[last])
    }

    /// `recent` is a clock time at which the row was in the pool.
    #[inline]
    pub fn playhead(&self, row: usize, recent: f64) -> Playhead {
        let timetable = self.rows.timetable(row, recent);
        match self.rows.key.timing {
            Timing::Brief => {
                let report_start = self.has_start_to_report(row, &timetable);
                Playhead {
                    timetable,
                    repeat: Repeat::Restart,
                    notes: Notes { report_start, ..Notes::QUIET },
                }
            }
            Timing::Paced(repeat) => Playhead { timetable, repeat, notes: self.notes[row] },
        }
    }

    /// A brief row has no notes, and says so by falling due before its lap begins.
    #[inline]
    fn has_start_to_report(&self, row: usize, timetable: &Timetable) -> bool {
        self.deadlines.get(row) < timetable.anchor - timetable.base
    }

    /// A shortcut for most rows that fall due: what [`Playhead::catch_up`] would report for a brief
    /// one that has nothing to report but its end. `recent` is as for [`Self::playhead`].
    #[inline]
    pub fn plain_finish(&self, row: usize, recent: f64, now: f64) -> Option<Moment> {
        if !self.is_brief() {
            return None;
        }
        let timetable = self.rows.timetable(row, recent);
        let over = timetable.base + (now - recent) - timetable.duration;
        (over >= 0.0 && !self.has_start_to_report(row, &timetable)).then(|| Moment {
            crossing: Crossing::End,
            phase: Phase::at(0.0, 1.0),
            heading_back: false,
            left_over: over / SECOND,
        })
    }

    /// `playhead` must suit this group's timing.
    #[inline]
    pub fn set_playhead(&mut self, row: usize, playhead: &Playhead) {
        self.rows.set_pace(row, &playhead.timetable);
        if !self.is_brief() {
            self.notes[row] = playhead.notes;
        }
        self.deadlines.set(row, playhead.due());
    }
}
