//! Records that keep their indices, and linked lists of runs.

use std::ops::{Index, IndexMut};

use super::reuse::clone_fields;

/// In place of an index, where there is none.
pub(super) const NONE: u32 = u32::MAX;

/// A record that is freed stays as it is, until another takes its index.
pub(super) struct Slab<T> {
    pub all: Vec<T>,
    vacant: Vec<u32>,
}

impl<T> Slab<T> {
    /// `make` is given the record that it replaces, to take memory from.
    #[inline]
    pub fn insert(&mut self, make: impl FnOnce(Option<&mut T>) -> T) -> u32 {
        let Some(index) = self.vacant.pop() else {
            self.all.push(make(None));
            return self.all.len() as u32 - 1;
        };
        self[index] = make(Some(&mut self[index]));
        index
    }

    #[inline]
    pub fn free(&mut self, index: u32) {
        self.vacant.push(index);
    }

    pub fn len(&self) -> usize {
        self.all.len() - self.vacant.len()
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { all: Vec::new(), vacant: Vec::new() }
    }
}

impl<T: Clone> Clone for Slab<T> {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), vacant: self.vacant.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.all.clone_from(&other.all);
        self.vacant.clone_from(&other.vacant);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.all[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.all[index as usize]
    }
}

#[derive(Clone, Copy)]
struct Link {
    run: u32,
    newer: u32,
    older: u32,
}

/// Lists of runs, newest first. Whoever owns a list keeps its `head`, which is [`NONE`] while it is empty.
#[derive(Default)]
pub(super) struct Lists {
    links: Slab<Link>,
}
clone_fields!(Lists: links);

impl Lists {
    /// Returns the link to remove it by.
    pub fn push(&mut self, head: &mut u32, run: u32) -> u32 {
        let link = self.links.insert(|_| Link { run, newer: NONE, older: *head });
        if *head != NONE {
            self.links[*head].newer = link;
        }
        *head = link;
        link
    }

    pub fn remove(&mut self, head: &mut u32, link: u32) {
        let Link { newer, older, .. } = self.links[link];
        *if newer == NONE { head } else { &mut self.links[newer].older } = older;
        if older != NONE {
            self.links[older].newer = newer;
        }
        self.links.free(link);
    }

    pub fn runs(&self, head: u32) -> impl Iterator<Item = u32> {
        let at = |link: u32| self.links.all.get(link as usize);
        std::iter::successors(at(head), move |link| at(link.older)).map(|link| link.run)
    }
}
