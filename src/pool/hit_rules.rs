//! The part of a pool's state that only hits read.

use crate::Error;
use crate::hit::{Hitbox, Struck};
use crate::storage::Checksum;

#[derive(Clone, Debug)]
pub(crate) struct HitRules {
    /// For entities with none of their own.
    pub hitbox: Hitbox,
    pub tolerance: f32,
    pub struck: Struck,
}

impl HitRules {
    pub fn new() -> Self {
        Self { hitbox: Hitbox::POINT, tolerance: 0.01, struck: Struck::default() }
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        self.struck.make_room_for(&other.struck)
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.hitbox, self.tolerance) = (other.hitbox, other.tolerance);
        self.struck.copy_from(&other.struck);
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(&self.hitbox.columns());
        checksum.add(&[self.tolerance]);
        self.struck.add_to(checksum);
    }
}
