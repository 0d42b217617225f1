//! Firing one burst of a pattern, whatever it is a pattern of.

use std::panic::RefUnwindSafe;

use crate::Error;
use crate::flight::{Burst, Salvo};
use crate::hit::Hitbox;
use crate::kernel::Stage;
use crate::pool::{Entry, Store};
use crate::storage::Checksum;

/// What the entities of a burst have in common.
pub(crate) struct Discharge<'a> {
    /// The clock, and the ticks before that at which they were fired.
    pub now: f64,
    pub lag: f64,
    /// How far [back](crate::anchors::Anchors::back) in the latest step that is.
    pub back: f32,
    /// The speed, the tag and the hitbox of entities that have none of their own.
    pub speed: f32,
    pub tag: u64,
    pub hitbox: Option<Hitbox>,
    pub payload: &'a [u8],
}

impl Discharge<'_> {
    #[inline(always)]
    pub fn tag_for(&self, entry: &Entry<'_>) -> u64 {
        if entry.tag == 0 { self.tag } else { entry.tag }
    }

    #[inline(always)]
    pub fn insert(&self, store: &mut Store, entry: &Entry<'_>) -> Result<(), Error> {
        let entry = &Entry { tag: self.tag_for(entry), ..*entry };
        let handle = store.insert(entry, self.payload, self.now)?;
        store.newcomers.note_fired(&[handle], entry.playhead);
        if entry.key.has(Stage::Smooth)
            && let Some(address) = store.slots.get(handle)
        {
            store.start_showing(address, *entry.playhead, entry.shown, self.lag);
        }
        Ok(())
    }
}

/// A description that a pattern can fire.
pub(crate) trait Ammunition: Send + Sync + RefUnwindSafe {
    fn tag(&self) -> u64;

    /// Checks its numbers, and that its anchors are the store's.
    fn check(&self, store: &Store) -> Result<(), Error>;

    /// The entities that one becomes, itself included.
    fn family(&self) -> f64 {
        1.0
    }

    /// Spawns a burst, as far as the first that the store refuses. It must have been checked.
    fn fire(
        &self,
        store: &mut Store,
        burst: Burst<'_>,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error>;

    fn add_to(&self, checksum: &mut Checksum);
}

/// A pattern, with the type of what it fires erased.
pub(crate) type AnySalvo = Salvo<dyn Ammunition>;
