//! The slows that are in force in a pool. Only followers that have one take any room.

use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_FACTOR, MAX_SLOWS};
use crate::storage::{Checksum, grown, lengthen, make_room};
use crate::{Error, Handle};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Slow {
    factor: f32,
    /// The clock time at which it ends.
    until: f64,
    /// A follower has at most one slow from each source.
    source: Option<u32>,
    /// The same follower's slow that ends next after it, or the next that is vacant.
    next: u32,
}

/// A follower that has slows, or had until it left the pool.
#[derive(Clone, Copy, Debug)]
pub(in crate::pool) struct Slowed {
    pub handle: Handle,
    /// Its playhead's rate without them.
    pub own_rate: f64,
    /// When the first of them ends.
    pub due: f64,
    first: u32,
}

#[derive(Clone, Debug)]
pub(in crate::pool) struct Slows {
    pub slowed: Vec<Slowed>,
    /// For each slot, the index of its follower in `slowed`. It counts only if that has the same slot.
    by_slot: Vec<u32>,
    slows: Vec<Slow>,
    vacant: u32,
}

impl Slows {
    pub const fn new() -> Self {
        Self { slowed: Vec::new(), by_slot: Vec::new(), slows: Vec::new(), vacant: NONE }
    }

    #[inline]
    fn in_slot(&self, handle: Handle) -> Option<usize> {
        let index = *self.by_slot.get(handle.slot() as usize)? as usize;
        (self.slowed.get(index)?.handle.slot() == handle.slot()).then_some(index)
    }

    /// The follower's index in `slowed`.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<usize> {
        self.in_slot(handle).filter(|&index| self.slowed[index].handle == handle)
    }

    /// The slows from number `first` on, with their numbers, in the order in which they end.
    fn chain(&self, first: u32) -> impl Iterator<Item = (u32, Slow)> {
        let numbered = |number: u32| Some((number, *self.slows.get(number as usize)?));
        std::iter::successors(numbered(first), move |(_, slow)| numbered(slow.next))
    }

    fn product(&self, first: u32) -> f64 {
        let factors = self.chain(first).map(|(_, slow)| f64::from(slow.factor));
        factors.fold(1.0, |all, factor| (all * factor).at_most(1e300)).at_most(MAX_FACTOR.into())
    }

    /// What a follower's slows multiply its speed by.
    pub fn factor(&self, index: usize) -> f64 {
        self.product(self.slowed[index].first)
    }

    /// A follower's time from the clock time `from` on, cut where its slows end: each part's ticks and factor. The
    /// last is endless.
    pub fn parts(&self, index: usize, mut from: f64) -> impl Iterator<Item = (f64, f64)> {
        let ends = self.chain(self.slowed[index].first).map(|(number, slow)| (number, slow.until));
        ends.chain([(NONE, f64::INFINITY)]).filter_map(move |(number, until)| {
            let ticks = until - std::mem::replace(&mut from, until);
            (ticks > 0.0).then(|| (ticks, self.product(number)))
        })
    }

    /// A follower's mean factor over some `ticks`, above 0, from the clock time `from`.
    pub fn mean(&self, index: usize, from: f64, ticks: f64) -> f64 {
        let (mut left, mut sum) = (ticks, 0.0);
        for (part, factor) in self.parts(index, from) {
            sum += part.at_most(left) * factor;
            left -= part;
            if left <= 0.0 {
                break;
            }
        }
        sum / ticks
    }

    /// `own_rate` is the playhead's, and is read only for a follower's first slow. A refusal changes nothing.
    pub fn add(
        &mut self,
        handle: Handle,
        own_rate: f64,
        factor: f32,
        until: f64,
        source: Option<u32>,
    ) -> Result<(), Error> {
        let stays = |(_, slow): &(u32, Slow)| source.is_none() || slow.source != source;
        let count = self
            .find(handle)
            .map_or(0, |index| self.chain(self.slowed[index].first).filter(stays).count());
        in_range("the number of slows on a follower", count as f64 + 1.0, 0.0, MAX_SLOWS as f64)?;
        let (slot, followers, slows) =
            (handle.slot() as usize, self.slowed.len(), self.slows.len());
        if slot >= self.by_slot.len() {
            lengthen(&mut self.by_slot, grown(slot + 1), NONE)?;
        }
        make_room(&mut self.slowed, followers + 1)?;
        if self.vacant == NONE {
            in_range("the number of slows in a pool", slows as f64, 0.0, f64::from(NONE - 1))?;
            make_room(&mut self.slows, slows + 1)?;
            self.slows.push(Slow { factor, until, source, next: NONE });
            self.vacant = slows as u32;
        }
        let index = self.find(handle).unwrap_or_else(|| {
            // One that has left the pool gives way to the next in its slot.
            if let Some(gone) = self.in_slot(handle) {
                self.end(gone, f64::INFINITY);
            }
            self.by_slot[slot] = self.slowed.len() as u32;
            self.slowed.push(Slowed { handle, own_rate, due: until, first: NONE });
            self.slowed.len() - 1
        });

        let replaced = self.chain(self.slowed[index].first).find(|slow| !stays(slow));
        if let Some((old, _)) = replaced {
            self.unlink(index, old);
            self.slows[old as usize].next = std::mem::replace(&mut self.vacant, old);
        }
        let (number, slow) = (self.vacant, Slow { factor, until, source, next: NONE });
        self.vacant = std::mem::replace(&mut self.slows[number as usize], slow).next;
        self.link(index, number);
        Ok(())
    }

    /// If the follower has a slow from `source` with this factor, has that end at the clock time `until`, and
    /// returns `true`. Its speed is then what it was, so its row can stay as it is.
    #[inline]
    pub fn move_end(&mut self, handle: Handle, source: u32, factor: f32, until: f64) -> bool {
        let Some(index) = self.find(handle) else { return false };
        let first = self.slowed[index].first;
        let is_same =
            |(_, slow): &(u32, Slow)| (slow.source, slow.factor) == (Some(source), factor);
        let Some((number, slow)) = self.chain(first).find(is_same) else { return false };
        self.slows[number as usize].until = until;
        if (number, slow.next) == (first, NONE) {
            self.slowed[index].due = until;
        } else {
            self.unlink(index, number);
            self.link(index, number);
        }
        true
    }

    /// Takes a slow out of its follower's chain.
    fn unlink(&mut self, index: usize, number: u32) {
        let earlier = self.chain(self.slowed[index].first).take_while(|it| it.0 != number).last();
        *self.link_after(index, earlier) = self.slows[number as usize].next;
    }

    /// Puts a slow in a follower's chain, after those that end no later.
    fn link(&mut self, index: usize, number: u32) {
        let (first, until) = (self.slowed[index].first, self.slows[number as usize].until);
        let earlier = self.chain(first).take_while(|it| it.1.until <= until).last();
        self.slows[number as usize].next =
            std::mem::replace(self.link_after(index, earlier), number);
        self.slowed[index].due = self.slows[self.slowed[index].first as usize].until;
    }

    /// Where the number of the slow after `earlier` is kept, or without one, that of the follower's first.
    fn link_after(&mut self, index: usize, earlier: Option<(u32, Slow)>) -> &mut u32 {
        match earlier {
            Some((number, _)) => &mut self.slows[number as usize].next,
            None => &mut self.slowed[index].first,
        }
    }

    /// Drops a follower's slows that end by the clock time `now`, and returns the factor of the rest. If there are
    /// none, the last follower takes its index.
    pub fn end(&mut self, index: usize, now: f64) -> f64 {
        let Slowed { first, due, .. } = &mut self.slowed[index];
        while let Some(slow) = self.slows.get_mut(*first as usize) {
            if slow.until > now {
                *due = slow.until;
                return self.factor(index);
            }
            let next = std::mem::replace(&mut slow.next, self.vacant);
            self.vacant = std::mem::replace(first, next);
        }
        self.slowed.swap_remove(index);
        if let Some(moved) = self.slowed.get(index) {
            self.by_slot[moved.handle.slot() as usize] = index as u32;
        }
        1.0
    }

    pub fn clear(&mut self) {
        self.slowed.clear();
        self.slows.clear();
        self.vacant = NONE;
    }

    pub fn shrink(&mut self) {
        if self.slowed.is_empty() {
            *self = Self::new();
        }
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.slowed, other.slowed.len())?;
        make_room(&mut self.by_slot, other.by_slot.len())?;
        make_room(&mut self.slows, other.slows.len())
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.slowed.clone_from(&other.slowed);
        self.by_slot.clone_from(&other.by_slot);
        self.slows.clone_from(&other.slows);
        self.vacant = other.vacant;
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        for &Slowed { handle, own_rate, first, .. } in &self.slowed {
            checksum.add(&[handle.into(), own_rate.to_bits()]);
            checksum.add_each(self.chain(first).map(|(_, slow)| {
                [slow.factor.into(), slow.until, slow.source.map_or(-1.0, f64::from)]
            }));
        }
    }
}
