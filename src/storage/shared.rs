//! Tables that many rows refer to by number, kept for as long as any row does.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::make_room;
use crate::Error;

#[derive(Debug)]
pub(crate) struct Shared<T> {
    tables: Vec<Option<Arc<T>>>,
    users: Vec<u32>,
    vacant: Vec<u32>,
    /// The number acquired last. Spawns come many alike at a time, and this spares them the hashing.
    latest: u32,
    /// Never iterated, so addresses cannot affect results.
    by_address: HashMap<usize, u32, BuildHasherDefault<DefaultHasher>>,
}

impl<T> Shared<T> {
    pub fn new() -> Self {
        Self {
            tables: Vec::new(),
            users: Vec::new(),
            vacant: Vec::new(),
            latest: 0,
            by_address: HashMap::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<&Arc<T>> {
        self.tables.get(number as usize)?.as_ref()
    }

    #[inline]
    pub fn tables(&self) -> &[Option<Arc<T>>] {
        &self.tables
    }

    pub fn has_one_user(&self, number: u32) -> bool {
        self.users[number as usize] == 1
    }

    /// Counts one more user of `table` and returns its number.
    pub fn acquire(&mut self, table: &Arc<T>) -> u32 {
        if !self.get(self.latest).is_some_and(|latest| Arc::ptr_eq(latest, table)) {
            self.latest = self.number_of(table);
        }
        self.users[self.latest as usize] += 1;
        self.latest
    }

    /// Counts one more user of a table that has one already.
    pub fn retain(&mut self, number: u32) {
        self.users[number as usize] += 1;
    }

    fn number_of(&mut self, table: &Arc<T>) -> u32 {
        *self.by_address.entry(Arc::as_ptr(table).addr()).or_insert_with(|| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.tables.push(None);
                self.users.push(0);
                self.tables.len() as u32 - 1
            });
            self.tables[number as usize] = Some(Arc::clone(table));
            number
        })
    }

    pub fn release(&mut self, number: u32) {
        self.users[number as usize] -= 1;
        if self.users[number as usize] == 0
            && let Some(table) = self.tables[number as usize].take()
        {
            self.by_address.remove(&Arc::as_ptr(&table).addr());
            self.vacant.push(number);
        }
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.tables, other.tables.len())?;
        make_room(&mut self.users, other.tables.len())?;
        make_room(&mut self.vacant, other.tables.len())?;
        let more = other.by_address.len().saturating_sub(self.by_address.len());
        self.by_address.try_reserve(more).map_err(Error::out_of_memory)
    }

    /// It hashes and counts references only for the tables that differ.
    pub fn copy_from(&mut self, other: &Self) {
        for (number, place) in (0..).zip(&mut self.tables) {
            let is_kept = |own: &Arc<T>| other.get(number).is_some_and(|new| Arc::ptr_eq(own, new));
            if let Some(table) = place.take_if(|own| !is_kept(own)) {
                self.by_address.remove(&Arc::as_ptr(&table).addr());
            }
        }
        self.tables.resize(other.tables.len(), None);
        for ((number, place), new) in (0..).zip(&mut self.tables).zip(&other.tables) {
            if let (None, Some(table)) = (&place, new) {
                self.by_address.insert(Arc::as_ptr(table).addr(), number);
                *place = Some(Arc::clone(table));
            }
        }
        self.users.clone_from(&other.users);
        self.vacant.clone_from(&other.vacant);
    }

    /// Returns how many numbers are left.
    pub fn shrink(&mut self) -> usize {
        let len = self.users.iter().rposition(|&users| users > 0).map_or(0, |last| last + 1);
        super::shorten(&mut self.tables, len);
        super::shorten(&mut self.users, len);
        self.vacant.retain(|&number| (number as usize) < len);
        self.vacant.shrink_to_fit();
        self.by_address.shrink_to_fit();
        len
    }
}

// Derived, this would ask for `T: Clone`.
impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self {
            tables: self.tables.clone(),
            users: self.users.clone(),
            vacant: self.vacant.clone(),
            latest: self.latest,
            by_address: self.by_address.clone(),
        }
    }
}
