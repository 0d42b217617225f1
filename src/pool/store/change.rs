//! Changing the rows that handles name. None of this is generic, so it is compiled once for all types of pool.

use super::Store;
use crate::kernel::{self, Detail, Key, Rows, Section, Stage};
use crate::pool::group::Group;
use crate::pool::slows::Slows;
use crate::storage::{Address, Selection, Slots};
use crate::time::Playhead;
use crate::{Error, Handle};

/// Working memory, for picking out rows.
#[derive(Default)]
pub(in crate::pool) struct Picking {
    /// The rows of one group that a call is dealing with.
    pub selected: Vec<Selection>,
    /// The group and the block of each row that a batch of handles names.
    pub touched: Vec<(u32, u32)>,
}

/// It is given a row's playhead, the clock time, the row's group and its place there.
type Change<'a> = &'a mut dyn FnMut(&mut Playhead, f64, &mut Rows, usize) -> Result<(), Error>;

impl Store {
    /// As [`Pool::edit`](crate::Pool::edit), at the clock time `now`.
    #[inline(never)]
    pub(in crate::pool) fn edit(
        &mut self,
        slows: &mut Slows,
        handle: Handle,
        now: f64,
        change: Change<'_>,
    ) -> Result<bool, Error> {
        let Some(address) = self.slots.get(handle) else { return Ok(false) };
        let group = &mut self.groups[address.group];
        let mut playhead = group.playhead(address.row, now);
        let slowed = slows.find(handle);
        if let Some(index) = slowed {
            playhead.notes.rate = slows.slowed[index].own_rate;
        }
        change(&mut playhead, now, &mut group.rows, address.row)?;
        if group.rows.key.has(Detail::PointPath) {
            playhead.skip_laps(now);
        }
        if let Some(index) = slowed {
            slows.slowed[index].own_rate = playhead.notes.rate;
            playhead.set_rate(now, playhead.notes.rate * slows.factor(index));
        }
        let key = group.rows.key.with_playhead(&playhead);
        self.refile(address, key, &playhead, now);
        Ok(true)
    }

    /// As [`Pool::set_section`](crate::Pool::set_section), at the clock time `now`.
    #[inline(never)]
    pub fn set_section(
        &mut self,
        handle: Handle,
        section: Section,
        columns: Option<&[f32]>,
        now: f64,
    ) -> bool {
        let Some(mut address) = self.slots.get(handle) else { return false };
        let group = &self.groups[address.group];
        let key = group.key();
        if key.has(section) != columns.is_some() {
            let playhead = group.playhead(address.row, now);
            let sections = key.sections.with(section, columns.is_some());
            address = self.refile(address, Key { sections, ..key }, &playhead, now);
        }
        if let Some(columns) = columns {
            self.groups[address.group].rows.set_section(address.row, section, columns);
        }
        true
    }

    /// Has a tween that ends on an anchor end where that is at the clock time `now`.
    pub fn leave_anchor(&mut self, handle: Handle, now: f64) {
        let Some(address @ Address { group, row }) = self.slots.get(handle) else { return };
        let Some(number) = self.groups[group].rows.anchor(row) else { return };
        self.remember(address, now);
        kernel::fix_end(&mut self.groups[group].rows, &self.tables, row);
        self.tables.anchors.release(number);
        self.set_section(handle, Stage::Anchor.into(), None, now);
    }

    /// Calls `visit` for each group that `handles` name, with its index and those rows in rising order.
    /// Returns how many of the handles were live.
    #[inline(never)]
    pub(in crate::pool) fn by_group(
        &mut self,
        handles: &[Handle],
        Picking { selected, touched }: &mut Picking,
        visit: &mut dyn FnMut(&mut Self, usize, &mut Vec<Selection>),
    ) -> usize {
        let count = choose(&self.slots, &mut self.groups, handles, touched);
        // In row order. A group's index depends on what else has been in the pool, even before a rollback.
        let code = |group: u32| self.groups[group as usize].key().code();
        touched.sort_unstable_by(|one, other| {
            if one.0 == other.0 { one.1.cmp(&other.1) } else { code(one.0).cmp(&code(other.0)) }
        });
        for blocks in touched.chunk_by(|one, next| one.0 == next.0) {
            let group = &mut self.groups[blocks[0].0 as usize];
            selected.reserve(group.blocks.capacity());
            selected.extend(blocks.iter().map(|&(_, block)| Selection {
                block,
                lanes: std::mem::take(&mut group.chosen[block as usize]),
            }));
            visit(self, blocks[0].0 as usize, selected);
            selected.clear();
        }
        touched.clear();
        // The same entities may lie in a few more blocks next time.
        if count > 1 {
            touched.reserve(self.block_capacity());
        }
        count
    }

    /// Returns how many of the handles were live.
    pub(in crate::pool) fn remove_batch(
        &mut self,
        handles: &[Handle],
        picking: &mut Picking,
    ) -> usize {
        // With several rows to go from most blocks, it is faster to take them a block at a time.
        let before = self.slots.len();
        if handles.len() >= before.max(1 << 12) / 4 {
            self.by_group(handles, picking, &mut |store, group, gone| {
                gone.iter()
                    .flat_map(|rows| rows.rows())
                    .for_each(|row| store.release(Address { group, row }));
                store.close_gaps(group, gone);
            });
            return before - self.slots.len();
        }
        let mut count = 0;
        for (index, &handle) in handles.iter().enumerate() {
            // A row is found from its slot, and in a large pool neither is in the cache.
            let Self { slots, groups, .. } = &*self;
            if self.prefetches_single_rows() {
                if let Some(&later) = handles.get(index + 12) {
                    slots.prefetch(later);
                }
                if let Some(soon) = handles.get(index + 6).and_then(|&soon| slots.get(soon)) {
                    groups[soon.group].prefetch_for_removal(soon.row);
                }
            }
            if let Some(address) = self.slots.get(handle) {
                self.remove(address);
                count += 1;
            }
        }
        count
    }
}

/// Marks the rows that `handles` name as chosen, lists each of their blocks once, and counts the live handles.
/// It is a function of its own so that its loop keeps everything in registers.
#[inline(never)]
fn choose(
    slots: &Slots,
    groups: &mut [Group],
    handles: &[Handle],
    touched: &mut Vec<(u32, u32)>,
) -> usize {
    let mut count = 0;
    for (index, &handle) in handles.iter().enumerate() {
        if let Some(&later) = handles.get(index + 16) {
            slots.prefetch(later);
        }
        if let Some(Address { group, row }) = slots.get(handle) {
            let Selection { block, lanes } = Selection::of_row(row);
            let chosen = &mut groups[group].chosen[block as usize];
            if *chosen == 0 {
                touched.push((group as u32, block));
            }
            *chosen |= lanes;
            count += 1;
        }
    }
    count
}
