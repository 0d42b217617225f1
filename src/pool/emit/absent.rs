//! Stands in for this module without the `shots` feature: a list of emitters that stays empty.

use std::marker::PhantomData;

use crate::storage::{Checksum, Slots};
use crate::{Anchor, Error};

#[derive(Clone)]
pub(crate) struct Emitters<P> {
    pub slots: Slots,
    payload: PhantomData<P>,
}

impl<P> Emitters<P> {
    pub const fn new(kind: u32) -> Self {
        Self { slots: Slots::new(kind), payload: PhantomData }
    }

    pub fn drop_splits(&mut self) {}

    pub fn drop_those_on(&mut self, _: Anchor) {}

    pub fn make_room_for(&mut self, _: &Self) -> Result<(), Error> {
        Ok(())
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        self.slots.copy_from(&other.slots)
    }

    /// Adds what an empty list does with the feature, so that builds agree on a pool's checksum.
    pub fn add_to(&self, checksum: &mut Checksum) {
        self.slots.add_to(checksum);
        checksum.add(&[0_u64]);
    }
}
