//! What each entity has pierced or grazed, so that it does so only once.

#[cfg(feature = "hits")]
use crate::storage::grown;
use crate::storage::{Checksum, Slots, lengthen, make_room};
use crate::{Error, Handle};

const NONE: u32 = u32::MAX;

/// An entity and the id of a target that it has touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub handle: Handle,
    pub target: u64,
    pub is_graze: bool,
}

/// A list for each entity. Those of entities that have gone stay until a [purge](Self::purge).
#[derive(Clone, Debug, Default)]
pub(crate) struct Struck {
    /// Each with the index of the same entity's pair before it.
    pairs: Vec<(Pair, u32)>,
    /// For each slot, its entity's latest pair. It is never cleared, so it counts only if that pair has the
    /// entity's handle.
    latest: Vec<u32>,
    /// How many pairs the latest purge kept.
    kept: usize,
}

impl Struck {
    #[inline]
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Drops the pairs of entities that are no longer in `slots`.
    pub fn purge(&mut self, slots: &Slots) {
        self.pairs.retain(|(pair, _)| slots.get(pair.handle).is_some());
        self.kept = self.len();
        self.pairs.iter().for_each(|(pair, _)| self.latest[pair.handle.slot() as usize] = NONE);
        for (index, (pair, earlier)) in (0..).zip(&mut self.pairs) {
            *earlier = std::mem::replace(&mut self.latest[pair.handle.slot() as usize], index);
        }
    }

    pub fn shrink(&mut self, slots: &Slots) {
        self.purge(slots);
        if self.pairs.is_empty() {
            *self = Self::default();
        }
        self.pairs.shrink_to_fit();
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.pairs, other.len())?;
        lengthen(&mut self.latest, other.latest.len(), NONE)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.pairs.clone_from(&other.pairs);
        self.latest[..other.latest.len()].copy_from_slice(&other.latest);
        self.kept = other.kept;
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(&[self.len() as u64, self.kept as u64]);
        let numbers =
            |(pair, _): &(Pair, _)| [pair.handle.into(), pair.target, pair.is_graze.into()];
        checksum.add_each(self.pairs.iter().map(numbers));
    }
}

#[cfg(feature = "hits")]
impl Struck {
    #[inline]
    fn latest(&self, handle: Handle) -> u32 {
        let index = self.latest.get(handle.slot() as usize).copied().unwrap_or(NONE);
        let is_own = self.pairs.get(index as usize).is_some_and(|(pair, _)| pair.handle == handle);
        if is_own { index } else { NONE }
    }

    #[inline]
    pub fn of(&self, handle: Handle) -> impl Iterator<Item = Pair> {
        let at = |index: u32| self.pairs.get(index as usize);
        std::iter::successors(at(self.latest(handle)), move |(_, earlier)| at(*earlier))
            .map(|entry| entry.0)
    }

    /// Lets [`Self::add`] take `count` more for the entities of `slots`.
    pub fn prepare(&mut self, count: usize, slots: &Slots) -> Result<(), Error> {
        if count > 0 && slots.extent() > self.latest.len() {
            lengthen(&mut self.latest, grown(slots.extent()), NONE)?;
        }
        let len = self.len();
        make_room(&mut self.pairs, len + count)
    }

    #[inline]
    pub fn add(&mut self, pair: Pair) {
        self.pairs.push((pair, self.latest(pair.handle)));
        self.latest[pair.handle.slot() as usize] = self.pairs.len() as u32 - 1;
    }

    pub fn forget(&mut self, handle: Handle) {
        let mut index = self.latest(handle);
        while let Some((pair, earlier)) = self.pairs.get_mut(index as usize) {
            (pair.handle, index) = (Handle::NULL, *earlier);
        }
    }

    /// Whether it has grown enough to pay for a purge.
    pub fn is_untidy(&self) -> bool {
        self.len() >= 2 * self.kept + 256
    }
}
