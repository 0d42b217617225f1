//! Firing one burst of a pattern, whatever it is a pattern of.

use std::panic::RefUnwindSafe;

use glam::Vec3;

use crate::Error;
use crate::flight::{Firing, Frame, Placing, Salvo};
use crate::pool::{Entry, Store};
use crate::storage::Checksum;

/// What the entities of a burst have in common.
pub(crate) struct Discharge<'a> {
    /// The clock, and the ticks before that at which they were fired.
    pub now: f64,
    pub lag: f64,
    /// How far [back](crate::flight::Anchors::back) in the latest step that is.
    pub back: f32,
    /// These two are for entities that have none of their own.
    pub speed: f32,
    pub tag: u64,
    pub payload: &'a [u8],
}

impl Discharge<'_> {
    #[inline(always)]
    pub fn insert(&self, store: &mut Store, entry: &Entry<'_>) -> Result<(), Error> {
        let tag = if entry.tag == 0 { self.tag } else { entry.tag };
        store.insert(&Entry { tag, ..*entry }, self.payload, self.now).map(drop)
    }
}

/// A description that a pattern can fire.
pub(crate) trait Ammunition: Send + Sync + RefUnwindSafe {
    fn dims(&self) -> usize;

    fn tag(&self) -> u64;

    /// Checks its numbers, and that its anchors are the store's.
    fn check(&self, store: &Store) -> Result<(), Error>;

    /// The entities that one becomes, itself included.
    fn family(&self) -> f64 {
        1.0
    }

    /// Spawns one. It must have been checked, and `D` is its dimensions.
    fn fire<const D: usize>(
        &self,
        store: &mut Store,
        placing: &Placing,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error>;

    fn add_to(&self, checksum: &mut Checksum);
}

/// One burst of a pattern.
pub(crate) struct Burst<'a> {
    /// From 0.
    pub number: f64,
    pub seed: u64,
    pub muzzle: Vec3,
    /// A unit vector.
    pub facing: Vec3,
    pub discharge: Discharge<'a>,
}

/// A pattern with its type erased.
pub(crate) trait Gun: Send + Sync + RefUnwindSafe {
    fn firing(&self) -> &Firing;

    /// As those of [`Ammunition`].
    fn tag(&self) -> u64;
    fn family(&self) -> f64;
    fn check(&self, store: &Store) -> Result<(), Error>;
    fn add_to(&self, checksum: &mut Checksum);

    /// Stops at the first entity that the store refuses.
    fn fire(&self, store: &mut Store, burst: &Burst<'_>) -> Result<(), Error>;
}

impl<A: Ammunition> Gun for Salvo<A> {
    fn firing(&self) -> &Firing {
        &self.firing
    }

    fn tag(&self) -> u64 {
        self.motion.tag()
    }

    fn family(&self) -> f64 {
        self.motion.family()
    }

    fn check(&self, store: &Store) -> Result<(), Error> {
        self.motion.check(store)?;
        store.tables.anchors.check(self.firing.check(self.family())?)
    }

    fn add_to(&self, checksum: &mut Checksum) {
        checksum.add_fields(&self.firing);
        self.motion.add_to(checksum);
    }

    fn fire(&self, store: &mut Store, burst: &Burst<'_>) -> Result<(), Error> {
        if self.motion.dims() == 2 {
            self.fire_in::<2>(store, burst)
        } else {
            self.fire_in::<3>(store, burst)
        }
    }
}

impl<A: Ammunition> Salvo<A> {
    fn fire_in<const D: usize>(&self, store: &mut Store, burst: &Burst<'_>) -> Result<(), Error> {
        let frame = Frame::facing(burst.facing, self.firing.axis);
        self.firing.formation.each::<D, _>(
            burst.muzzle,
            frame,
            (burst.number, burst.seed),
            #[inline(always)]
            |placing| self.motion.fire::<D>(store, placing, &burst.discharge),
        )
    }
}
