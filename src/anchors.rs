//! A pool's movable points. Rows refer to one by number, so moving it touches no row.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::bound::Bound;
use crate::storage::{Address, Checksum, Slots, make_room};
use crate::time::SECOND;
use crate::{Error, Handle};

/// Names a movable point in one pool, such as the player: see [`Pool::add_anchor`](crate::Pool::add_anchor).
///
/// Once it is removed it is stale, as a [`Handle`] is. A pool of another type, or with another
/// [id](crate::Pool::set_id), refuses anything that refers to it.
///
/// The default is stale in every pool. Like a handle, it can be part of a [payload](crate::Pool::with_payload).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Anchor(pub(crate) Handle);

impl Anchor {
    fn was_issued(&self) -> bool {
        self.0 != Handle::NULL
    }
}

impl From<Anchor> for u64 {
    #[inline]
    fn from(anchor: Anchor) -> Self {
        anchor.0.into()
    }
}

/// Any number is accepted, as for a [`Handle`].
impl From<u64> for Anchor {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(bits.into())
    }
}

/// A point that moves in a straight line during each step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    /// Where it was before the latest step, and after it.
    from: Vec3,
    to: Vec3,
    /// Where it will be after the next.
    pub next: Vec3,
}

impl Glide {
    pub const fn resting(at: Vec3) -> Self {
        Self { from: at, to: at, next: at }
    }

    /// A step that takes no time moves nothing.
    pub fn step(&mut self, takes_time: bool) {
        (self.from, self.to) = (self.to, if takes_time { self.next } else { self.to });
    }

    /// Where it was `back` ago, as a share of the latest step.
    #[inline]
    pub fn at(&self, back: f32) -> Vec3 {
        if back < 1.0 { self.to + (self.from - self.to) * back } else { self.from }
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(&[self.from, self.to, self.next]);
    }
}

#[derive(Clone, Copy, Debug)]
struct Point {
    glide: Glide,
    /// The rows that refer to it. A point that has been removed keeps its number until they have gone.
    users: u32,
    is_removed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Anchors {
    /// An anchor's row is its number.
    pub slots: Slots,
    points: Vec<Point>,
    vacant: Vec<u32>,
    /// The ticks of the latest step.
    last_step: f64,
}

impl Anchors {
    pub const fn new(kind: u32) -> Self {
        Self { slots: Slots::new(kind), points: Vec::new(), vacant: Vec::new(), last_step: 0.0 }
    }

    pub fn add(&mut self, at: Vec3) -> Result<Anchor, Error> {
        self.slots.prepare()?;
        let point = Point { glide: Glide::resting(at), users: 0, is_removed: false };
        let row = if let Some(number) = self.vacant.pop() {
            self.points[number as usize] = point;
            number as usize
        } else {
            let len = self.points.len();
            make_room(&mut self.points, len + 1)?;
            make_room(&mut self.vacant, len + 1)?;
            self.points.push(point);
            len
        };
        Ok(Anchor(self.slots.insert(Address { group: 0, row })))
    }

    pub fn remove(&mut self, anchor: Anchor) -> bool {
        let Some(number) = self.number(anchor) else { return false };
        self.slots.remove(anchor.0);
        self.points[number as usize].is_removed = true;
        self.retain(number);
        self.release(number);
        true
    }

    /// Refuses an anchor that cannot be this pool's. One that is only stale, or the default, is routine.
    #[inline]
    pub fn check(&self, anchor: Option<Anchor>) -> Result<(), Error> {
        match anchor.filter(Anchor::was_issued) {
            Some(Anchor(handle)) if handle.issuer() != self.slots.issuer() => Err(FOREIGN),
            _ => Ok(()),
        }
    }

    /// Lets a new table accept `anchor`, as a stale one, for checking a description without its pool.
    pub fn pose_as_owner_of(&mut self, anchor: Anchor) {
        let (kind, id) = anchor.0.issuer();
        self.slots = Slots::new(kind);
        self.slots.set_id(id as u8);
    }

    /// `None` if it is stale.
    #[inline]
    pub fn number(&self, anchor: Anchor) -> Option<u32> {
        Some(self.slots.get(anchor.0)?.row as u32)
    }

    pub fn get(&self, anchor: Anchor) -> Option<&Glide> {
        Some(&self.points[self.number(anchor)? as usize].glide)
    }

    pub fn get_mut(&mut self, anchor: Anchor) -> Option<&mut Glide> {
        let number = self.number(anchor)?;
        Some(&mut self.points[number as usize].glide)
    }

    /// Where a row's anchor [was](Glide::at), and whether it is still in the pool. A lane that holds no
    /// row may have any number.
    #[inline]
    pub fn by_number(&self, number: u32, back: f32) -> (Vec3, bool) {
        let point = self.points.get(number as usize);
        point.map_or((Vec3::ZERO, false), |point| (point.glide.at(back), !point.is_removed))
    }

    /// How fast a row's anchor moved in the latest step, per second.
    #[inline]
    pub fn velocity(&self, number: u32) -> Vec3 {
        let point = self.points.get(number as usize).filter(|_| self.last_step > 0.0);
        point.map_or(Vec3::ZERO, |point| {
            (point.glide.to - point.glide.from) * (SECOND / self.last_step) as f32
        })
    }

    pub fn retain(&mut self, number: u32) {
        self.points[number as usize].users += 1;
    }

    pub fn release(&mut self, number: u32) {
        let point = &mut self.points[number as usize];
        point.users -= 1;
        if point.users == 0 && point.is_removed {
            self.vacant.push(number);
        }
    }

    #[inline]
    pub fn step(&mut self, ticks: f64) {
        self.last_step = ticks;
        self.points.iter_mut().for_each(|point| point.glide.step(ticks > 0.0));
    }

    /// A time that is `ticks` before the present, as a share of the latest step from 0 to 1.
    #[inline]
    pub fn back(&self, ticks: f64) -> f32 {
        if ticks > 0.0 { (ticks / self.last_step).at_most(1.0) as f32 } else { 0.0 }
    }

    /// Lets [`Self::copy_from`] allocate nothing.
    pub fn make_room_for(&mut self, other: &Self) -> Result<(), Error> {
        self.slots.reserve(other.slots.extent())?;
        make_room(&mut self.points, other.points.len())?;
        make_room(&mut self.vacant, other.points.len())
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        self.slots.copy_from(&other.slots)?;
        self.points.clone_from(&other.points);
        self.vacant.clone_from(&other.vacant);
        self.last_step = other.last_step;
        Ok(())
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        self.slots.add_to(checksum);
        checksum.add_list(&self.vacant);
        for point in &self.points {
            point.glide.add_to(checksum);
            checksum.add(&[u8::from(point.is_removed)]);
        }
    }
}

const FOREIGN: Error = Error::Incompatible {
    what: "an anchor",
    needs: "the pool that it was added to: give each pool an anchor of its own",
};

/// Keeps one of the anchors that a description refers to, to stand for all when a pool checks them.
#[cfg(feature = "shots")]
pub(crate) fn note(sample: &mut Option<Anchor>, anchor: Option<Anchor>) -> Result<(), Error> {
    let anchor = anchor.filter(Anchor::was_issued);
    match (*sample, anchor) {
        (Some(one), Some(other)) if one.0.issuer() != other.0.issuer() => return Err(FOREIGN),
        (None, _) => *sample = anchor,
        _ => {}
    }
    Ok(())
}

#[cfg(feature = "shots")]
pub(crate) const NO_MUZZLE: Error =
    Error::Incompatible { what: "firing from an anchor", needs: "one that has not been removed" };
