//! The ease tables that a pool's rows share.

use std::sync::Arc;

use super::EaseTable;
use super::large::Large;
use super::small::Small;
use crate::Error;
use crate::storage::{Shared, make_room, shorten};

/// The tables that a pool's rows refer to by number.
#[derive(Clone, Debug)]
pub(crate) struct EaseTables {
    pub shared: Shared<EaseTable>,
    /// A copy of each table's `small`, by number. Reaching thousands of tables through their
    /// pointers would miss the cache more often than reading them side by side does.
    smalls: Vec<Small>,
}

impl EaseTables {
    pub fn new() -> Self {
        Self { shared: Shared::new(), smalls: Vec::new() }
    }

    /// As [`Shared::acquire`].
    pub fn acquire(&mut self, table: &Arc<EaseTable>) -> u32 {
        let number = self.shared.acquire(table);
        match self.smalls.get_mut(number as usize) {
            None => self.smalls.push(table.small.clone()),
            // The table is new to the pool, and may have taken the number of one that is gone.
            Some(small) if self.shared.has_one_user(number) => small.clone_from(&table.small),
            Some(_) => {}
        }
        number
    }

    /// As [`Shared::make_room_for`].
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.smalls, other.smalls.len())?;
        self.shared.make_room_for(&other.shared)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.shared.copy_from(&other.shared);
        self.smalls.clone_from(&other.smalls);
    }

    pub fn shrink(&mut self) {
        shorten(&mut self.smalls, self.shared.shrink());
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { tables: self.shared.tables(), smalls: &self.smalls }
    }
}

/// A pool's tables as kernels read them. A lane that holds no row may have any number, so a lookup
/// must accept one that names no table.
#[derive(Clone, Copy)]
pub(crate) struct View<'t> {
    tables: &'t [Option<Arc<EaseTable>>],
    pub(super) smalls: &'t [Small],
}

impl<'t> View<'t> {
    /// A view for sampling one ease outside a pool. Its table, if it has one, is number 0.
    pub(super) fn of(table: &'t Option<Arc<EaseTable>>) -> Self {
        let smalls = table.as_ref().map_or(&[][..], |table| std::slice::from_ref(&table.small));
        Self { tables: std::slice::from_ref(table), smalls }
    }

    #[inline(always)]
    pub(super) fn get(self, number: u32) -> Option<&'t EaseTable> {
        self.tables.get(number as usize)?.as_deref()
    }

    /// The table with this number, if there is one and it is large.
    #[inline(always)]
    pub(super) fn large(self, number: u32) -> Option<&'t Large> {
        self.get(number)?.large.as_ref()
    }
}
