//! Linked lists of runs.

use super::reuse::clone_fields;
use super::slab::{NONE, Slab};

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

    #[inline]
    pub fn prefetch(&self, link: u32) {
        self.links.prefetch(link);
    }

    pub fn runs(&self, head: u32) -> impl Iterator<Item = u32> {
        let at = |link: u32| self.links.records.get(link as usize);
        std::iter::successors(at(head), move |link| at(link.older)).map(|link| link.run)
    }
}
