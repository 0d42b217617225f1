//! A pool's rows, whatever their type: which group each is in, and how handles find them.

mod change;
mod insert;
mod memory;
#[cfg(feature = "shots")]
mod mould;
#[cfg(feature = "shots")]
mod newcomers;
mod refile;
mod remove;

pub(super) use change::Picking;
#[cfg(feature = "shots")]
pub(super) use mould::Mould;
#[cfg(feature = "shots")]
use newcomers::Newcomers;

use super::group::Group;
use crate::kernel::{Key, Prefetch, Source, Tables};
use crate::storage::{Checksum, Slots};

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub slots: Slots,
    /// In the order they were first needed. Only a copy changes a group's index.
    pub groups: Vec<Group>,
    /// Each group's key code and index, by code.
    by_code: Vec<(u64, u32)>,
    /// The entry of `by_code` that was looked up last. Spawns come many of one kind at a time.
    latest: Option<(u64, u32)>,
    /// The indices of the groups that have rows, in the order of their keys' codes. This is the row
    /// order, so that does not depend on which groups were needed first.
    pub occupied: Vec<u32>,
    pub tables: Tables,
    /// The low corner and the high one of the box that shots end on leaving.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// In bytes.
    payload_size: usize,
    /// Whether a step keeps the rows that finish, in groups of their own, until the next step.
    pub keeps_finished: bool,
    #[cfg(feature = "shots")]
    pub newcomers: Newcomers,
}

impl Store {
    pub fn new(kind: u32, payload_size: usize) -> Self {
        Self {
            slots: Slots::new(kind),
            groups: Vec::new(),
            by_code: Vec::new(),
            latest: None,
            occupied: Vec::new(),
            tables: Tables::new(kind),
            bounds: None,
            payload_size,
            keeps_finished: false,
            #[cfg(feature = "shots")]
            newcomers: Newcomers::default(),
        }
    }

    /// The groups that have rows, in row order, `with_finished` ones or not.
    #[inline]
    pub fn occupied(&self, with_finished: bool) -> impl Iterator<Item = &Group> + Clone {
        let groups = self.occupied.iter().map(|&index| &self.groups[index as usize]);
        groups.take_while(move |group| with_finished || !group.rows.key.finished)
    }

    #[inline]
    pub fn source<'a>(&'a self, group: &'a Group) -> Source<'a> {
        Source::new(&group.rows, &self.tables, Prefetch::for_rows(self.slots.len()))
    }

    /// Whether rows here and there are worth prefetching. That pays in smaller pools than it does for a
    /// sample, since it includes the columns that no sample has brought into the cache.
    #[inline(always)]
    pub fn prefetches_single_rows(&self) -> bool {
        self.slots.len() >= 1 << 12
    }

    pub fn add_to(&self, checksum: &mut Checksum, now: f64) {
        self.slots.add_to(checksum);
        self.tables.add_to(checksum, now);
        checksum.add_option(self.bounds);
        checksum.add(&[u8::from(self.keeps_finished)]);
        self.occupied(true).for_each(|group| group.add_to(checksum, &self.tables));
    }

    /// The index of the group with this key, which is added if there is none.
    #[inline(always)]
    fn group_for(&mut self, key: Key) -> usize {
        match self.latest {
            Some((code, index)) if code == key.code() => index as usize,
            _ => self.find_group(key),
        }
    }

    #[inline(never)]
    fn find_group(&mut self, key: Key) -> usize {
        let code = key.code();
        let rank =
            self.by_code.binary_search_by_key(&code, |&(code, _)| code).unwrap_or_else(|rank| {
                self.by_code.insert(rank, (code, self.groups.len() as u32));
                self.groups.push(Group::new(key, self.payload_size));
                self.occupied.reserve(self.groups.len() - self.occupied.len());
                rank
            });
        self.latest = Some(self.by_code[rank]);
        self.by_code[rank].1 as usize
    }

    /// Lists a group that has got its first row, or unlists one that has lost its last.
    #[inline(never)]
    fn update_occupied(&mut self, index: usize) {
        let code = |index: u32| self.groups[index as usize].key().code();
        let found = self.occupied.binary_search_by_key(&code(index as u32), |&other| code(other));
        match (found, self.groups[index].len()) {
            (Ok(rank), 0) => {
                self.occupied.remove(rank);
            }
            (Err(rank), 1..) => {
                self.occupied.insert(rank, index as u32);
                self.groups[index].rows.timetables.forget_periods();
            }
            _ => {}
        }
    }
}
