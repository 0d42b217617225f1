//! Generational handles and the table that turns them into rows.

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;

use super::{Checksum, make_room};
use crate::Error;
use crate::limits::MAX_ENTITIES;

/// Names one entity in the pool that spawned it.
///
/// Once the entity is gone the handle is *stale*: calls with it do nothing and say so, and it
/// never matches a later entity. It is also stale in any other *type* of pool: a follower's in
/// `Tweens`, or a `Vec2` tween's in `Tweens<f32>`. In another pool of its own type it may name an
/// unrelated entity, unless the two have different [ids](crate::Pool::set_id).
///
/// ```
/// use tweenswarm::{Handle, Tween, Tweens};
///
/// let mut pool = Tweens::new();
/// let handle = pool.spawn(Tween::line(0.0, 1.0))?;
/// let bits: u64 = handle.into();
/// assert!(pool.remove(Handle::from(bits)));
/// assert!(!pool.contains(handle));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Handle(u64);

/// A handle's low half is its slot, and above that the kind of its pool.
const SLOT_BITS: u32 = MAX_ENTITIES.ilog2();
/// Its high half is its generation: a count of the slot's occupants, and above that its pool's id.
const COUNT_BITS: u32 = 24;

/// Which of its slot's occupants a generation is, from 1. It is 0 for a slot that has used up its
/// generations, and is never filled again.
#[inline]
fn count(generation: u32) -> u32 {
    generation % (1 << COUNT_BITS)
}

impl Handle {
    /// The default handle, which is 0 as a `u64` and never names an entity.
    pub const NULL: Self = Self(0);

    #[inline]
    fn new(slot: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | u64::from(slot))
    }

    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.0 as u32 % (1 << SLOT_BITS)
    }

    /// The kind and the id of the pool that gave it out.
    #[inline]
    pub(crate) fn issuer(self) -> (u32, u32) {
        (self.0 as u32 >> SLOT_BITS, self.generation() >> COUNT_BITS)
    }

    #[inline]
    fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl std::fmt::Debug for Handle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Handle({}:{}v{})", self.0 as u32 >> SLOT_BITS, self.slot(), self.generation())
    }
}

impl From<Handle> for u64 {
    #[inline]
    fn from(handle: Handle) -> Self {
        handle.0
    }
}

/// Any number is accepted. One that no spawn returned is a stale handle.
impl From<u64> for Handle {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(bits)
    }
}

/// Where an entity's row is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub group: usize,
    pub row: usize,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    /// The occupant's generation, or the next occupant's.
    generation: u32,
    /// `NONE` while vacant.
    group: u32,
    /// While vacant, the next slot of the free list.
    row: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slots {
    slots: Vec<Slot>,
    /// The slot freed last, which is the likeliest to be in cache.
    free: u32,
    live: usize,
    /// Where new slots start counting: above every generation that shrinking has forgotten.
    first_generation: u32,
    /// In its place in a handle.
    kind: u32,
}

impl Slots {
    pub const fn new(kind: u32) -> Self {
        Self {
            slots: Vec::new(),
            free: NONE,
            live: 0,
            first_generation: 1,
            kind: kind << SLOT_BITS,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.live
    }

    /// Slots in use, vacant or retired.
    pub fn extent(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<Address> {
        // Any other kind gives an index past the end.
        let slot = self.slots.get((handle.0 as u32 ^ self.kind) as usize)?;
        (slot.generation == handle.generation() && slot.group != NONE)
            .then_some(Address { group: slot.group as usize, row: slot.row as usize })
    }

    #[inline]
    pub fn prefetch(&self, handle: Handle) {
        prefetch_index(&self.slots, handle.slot() as usize);
    }

    pub fn check_room(&self, additional: usize) -> Result<(), Error> {
        if additional <= MAX_ENTITIES - self.live { Ok(()) } else { Err(Error::TooManyEntities) }
    }

    pub fn id(&self) -> u8 {
        (self.first_generation >> COUNT_BITS) as u8
    }

    /// The [`Handle::issuer`] of its handles.
    #[inline]
    pub fn issuer(&self) -> (u32, u32) {
        Handle::new(self.kind, self.first_generation).issuer()
    }

    /// Whether it has never given out a handle.
    pub fn is_new(&self) -> bool {
        self.slots.is_empty() && count(self.first_generation) == 1
    }

    /// It must be [new](Self::is_new).
    pub fn set_id(&mut self, id: u8) {
        self.first_generation = u32::from(id) << COUNT_BITS | 1;
    }

    /// Makes room for `total` entities in all.
    pub fn reserve(&mut self, total: usize) -> Result<(), Error> {
        make_room(&mut self.slots, total)
    }

    /// Makes sure that a slot is vacant.
    #[inline]
    pub fn prepare(&mut self) -> Result<(), Error> {
        if self.free == NONE { self.add_slot() } else { Ok(()) }
    }

    /// Makes room for [a strip](Self::insert_strip) of `count`.
    #[cfg(feature = "shots")]
    pub fn prepare_for(&mut self, count: usize) -> Result<(), Error> {
        let most = self.slots.len() + count;
        if most > MAX_ENTITIES { Err(Error::TooManyEntities) } else { self.reserve(most) }
    }

    /// A slot must have been [prepared](Self::prepare).
    #[inline(always)]
    pub fn insert(&mut self, address: Address) -> Handle {
        let index = self.free;
        let slot = &mut self.slots[index as usize];
        let handle = Handle::new(self.kind | index, slot.generation);
        self.free = slot.row;
        (slot.group, slot.row) = (address.group as u32, address.row as u32);
        prefetch_index(&self.slots, self.free as usize);
        self.live += 1;
        handle
    }

    /// Fills `handles` for the rows from `first` on. There must be [room](Self::prepare_for).
    #[cfg(feature = "shots")]
    #[inline(always)]
    pub fn insert_strip(&mut self, first: Address, handles: &mut [Handle]) {
        let (group, mut free, kind) = (first.group as u32, self.free, self.kind);
        self.live += handles.len();
        for (handle, row) in handles.iter_mut().zip(first.row as u32..) {
            if let Some(slot) = self.slots.get_mut(free as usize) {
                *handle = Handle::new(kind | free, slot.generation);
                (free, slot.group, slot.row) = (slot.row, group, row);
            } else {
                *handle = Handle::new(kind | self.slots.len() as u32, self.first_generation);
                self.slots.push(Slot { generation: self.first_generation, group, row });
            }
        }
        self.free = free;
    }

    fn add_slot(&mut self) -> Result<(), Error> {
        self.check_room(1)?;
        let len = self.slots.len();
        if len == MAX_ENTITIES {
            return Err(Error::TooManyEntities);
        }
        make_room(&mut self.slots, len + 1)?;
        self.slots.push(Slot { generation: self.first_generation, group: NONE, row: NONE });
        self.free = len as u32;
        Ok(())
    }

    /// `handle` must be live.
    #[inline]
    pub fn set_address(&mut self, handle: Handle, address: Address) {
        self.slots[handle.slot() as usize] = Slot {
            generation: handle.generation(),
            group: address.group as u32,
            row: address.row as u32,
        };
    }

    /// `handle` must be live.
    #[inline]
    pub fn remove(&mut self, handle: Handle) {
        self.vacate(handle.slot(), handle.generation().wrapping_add(1));
    }

    /// Takes back the latest insertion as if it had not happened. `extent` is what
    /// [`Self::extent`] gave before the insertions that are being taken back.
    pub fn undo_insert(&mut self, handle: Handle, extent: usize) {
        if (handle.slot() as usize) < extent {
            self.vacate(handle.slot(), handle.generation());
        } else {
            self.slots.pop();
            self.live -= 1;
        }
    }

    #[inline]
    fn vacate(&mut self, index: u32, generation: u32) {
        self.slots[index as usize] = Slot { generation, group: NONE, row: self.free };
        self.live -= 1;
        if count(generation) != 0 {
            self.free = index;
        }
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        make_room(&mut self.slots, other.slots.len())?;
        let mut slots = std::mem::take(&mut self.slots);
        slots.clear();
        slots.extend_from_slice(&other.slots);
        *self = Self { slots, ..*other };
        Ok(())
    }

    /// Adds what decides the handles to come. Those in use are added with their rows.
    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(&[self.slots.len() as u32, self.free, self.first_generation]);
        let vacancy =
            |slot: &Slot| if slot.group == NONE { [slot.generation, slot.row] } else { [0; 2] };
        checksum.add_each(self.slots.iter().map(vacancy));
    }

    /// Drops the vacant slots at the end, and has the rest refilled from the front.
    pub fn shrink(&mut self) {
        // A well-worn slot stays, or every new slot would inherit its short life.
        while let Some(slot) = self.slots.pop_if(|slot| {
            slot.group == NONE && (1..1 << (COUNT_BITS - 1)).contains(&count(slot.generation))
        }) {
            self.first_generation = self.first_generation.max(slot.generation);
        }
        self.slots.shrink_to_fit();
        self.free = NONE;
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if slot.group == NONE && count(slot.generation) != 0 {
                slot.row = std::mem::replace(&mut self.free, index as u32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOMEWHERE: Address = Address { group: 0, row: 0 };

    fn insert(slots: &mut Slots) -> Result<Handle, Error> {
        slots.prepare().map(|()| slots.insert(SOMEWHERE))
    }

    #[test]
    fn a_slot_whose_generations_run_out_is_never_used_again() {
        let mut slots = Slots { first_generation: u32::MAX - 2, ..Slots::new(0) };
        let mut old = vec![Handle::NULL, Handle::new(0, 1)];
        for round in 0..10 {
            let handle = insert(&mut slots).unwrap();
            assert_eq!(handle.slot(), round / 3);
            assert!(old.iter().all(|&stale| slots.get(stale).is_none()));
            slots.remove(handle);
            slots.shrink();
            old.push(handle);
        }
    }

    #[test]
    fn undone_insertions_leave_no_trace() {
        let mut slots = Slots::new(0);
        let handles = [(); 4].map(|()| insert(&mut slots).unwrap());
        slots.remove(handles[2]);
        slots.remove(handles[0]);
        let before = slots.clone();
        let batch = [(); 5].map(|()| insert(&mut slots).unwrap());
        batch.iter().rev().for_each(|&handle| slots.undo_insert(handle, before.extent()));
        assert_eq!(slots, before);
    }

    #[test]
    fn a_full_table_refuses_one_more() {
        let mut slots = Slots { live: MAX_ENTITIES - 1, ..Slots::new(0) };
        assert!(insert(&mut slots).is_ok());
        assert_eq!(insert(&mut slots), Err(Error::TooManyEntities));
    }
}
