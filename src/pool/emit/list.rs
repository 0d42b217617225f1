//! The patterns that a pool is firing.

use std::sync::Arc;

use bytemuck::{Pod, bytes_of};
use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::AnySalvo;
use crate::anchors::{Anchors, Glide};
use crate::hit::Hitbox;
use crate::storage::{Address, Checksum, Slots, make_room};
use crate::time::{SECOND, round};
use crate::{Anchor, Error, Handle};

#[derive(Clone, Copy)]
pub(super) enum Muzzle {
    Own(Glide),
    On(Anchor),
}

impl Muzzle {
    pub fn glide(self, anchors: &Anchors) -> Option<Glide> {
        match self {
            Self::Own(glide) => Some(glide),
            Self::On(anchor) => anchors.get(anchor).copied(),
        }
    }
}

#[derive(Clone)]
pub(super) struct RunningPattern<P> {
    pub salvo: Arc<AnySalvo>,
    /// `None` for a split, which the host cannot name.
    pub handle: Option<Handle>,
    pub muzzle: Muzzle,
    /// Where it faces if its pattern does not say, or has nothing to aim at.
    pub facing: Vec3,
    /// For a split, the speed and the hitbox of the shot that made it.
    pub speed: f32,
    pub hitbox: Option<Hitbox>,
    /// The clock time of its first burst, made later by its pauses.
    pub start: f64,
    pub paused_at: Option<f64>,
    /// The number of its next burst.
    pub next: f64,
    /// The most that there can be of its entities, with all that they will split into.
    pub fired: f64,
    pub seed: u64,
    pub tag: u64,
    pub payload: P,
}

impl<P> RunningPattern<P> {
    /// For a pattern that is begun at the clock time `time`. `salt` tells it from others that begin then.
    pub fn new(salvo: Arc<AnySalvo>, muzzle: Muzzle, time: f64, salt: &[u8], payload: P) -> Self {
        let (firing, tag) = (salvo.firing, salvo.motion.tag());
        let start = time + round(firing.delay * SECOND);
        Self {
            salvo,
            handle: None,
            muzzle,
            facing: Vec3::X,
            speed: 0.0,
            hitbox: None,
            start,
            paused_at: None,
            next: 0.0,
            fired: 0.0,
            seed: firing.seed.unwrap_or_else(|| xxh3_64_with_seed(salt, start.to_bits())),
            tag,
            payload,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Emitters<P> {
    /// An emitter's row is its place in the list.
    pub slots: Slots,
    pub(super) list: Vec<RunningPattern<P>>,
}

impl<P: Pod> Emitters<P> {
    pub const fn new(kind: u32) -> Self {
        Self { slots: Slots::new(kind), list: Vec::new() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Makes sure that one more fits.
    pub(super) fn prepare(&mut self) -> Result<(), Error> {
        let len = self.list.len();
        make_room(&mut self.list, len + 1)
    }

    pub(super) fn remove(&mut self, index: usize) {
        if let Some(gone) = self.list.swap_remove(index).handle {
            self.slots.remove(gone);
        }
        if let Some(moved) = self.list.get(index).and_then(|moved| moved.handle) {
            self.slots.set_address(moved, Address { group: 0, row: index });
        }
    }

    fn drop_where(&mut self, goes: impl Fn(&RunningPattern<P>) -> bool) {
        for index in (0..self.list.len()).rev() {
            if goes(&self.list[index]) {
                self.remove(index);
            }
        }
    }

    pub fn drop_splits(&mut self) {
        self.drop_where(|running| running.handle.is_none());
    }

    pub fn drop_those_on(&mut self, anchor: Anchor) {
        self.drop_where(|running| matches!(running.muzzle, Muzzle::On(own) if own == anchor));
    }

    #[inline]
    pub fn move_muzzles(&mut self, takes_time: bool) {
        for running in &mut self.list {
            if let Muzzle::Own(glide) = &mut running.muzzle {
                glide.step(takes_time);
            }
        }
    }

    /// Lets [`Self::copy_from`] allocate nothing, and so not fail.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        self.slots.reserve(other.slots.extent())?;
        make_room(&mut self.list, other.list.len())
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        self.list.clone_from(&other.list);
        self.slots.copy_from(&other.slots)
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        self.slots.add_to(checksum);
        checksum.add(&[self.list.len() as u64]);
        for running in &self.list {
            let RunningPattern {
                ref salvo,
                handle,
                muzzle,
                facing,
                speed,
                hitbox,
                start,
                paused_at,
                next,
                fired,
                seed,
                tag,
                payload,
            } = *running;
            salvo.firing.add_to(checksum);
            salvo.motion.add_to(checksum);
            match muzzle {
                Muzzle::Own(glide) => glide.add_to(checksum),
                Muzzle::On(anchor) => checksum.add(&[anchor.0]),
            }
            checksum.add(&[facing.extend(speed)]);
            checksum.add_option(hitbox.map(Hitbox::columns));
            checksum.add(&[start, paused_at.unwrap_or(-1.0), next, fired]);
            checksum.add(&[handle.unwrap_or(Handle::NULL).into(), seed, tag]);
            checksum.add(bytes_of(&payload));
        }
    }
}
