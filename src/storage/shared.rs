//! Tables that many rows refer to by number, kept for as long as any row does.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Shared<T> {
    tables: Vec<Option<Arc<T>>>,
    users: Vec<u32>,
    vacant: Vec<u32>,
    /// The number acquired last. Spawns come in runs, and this spares them the hashing.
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
