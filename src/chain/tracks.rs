//! The targets that are in use, and the properties of each that are being moved.

use std::collections::BinaryHeap;

use foldhash::HashMap;
use prefetch_index::prefetch_index;

use super::Host;
use super::property::PropertyId;
use super::reuse::clone_fields;
use super::slab::{NONE, Slab, prefetch_lines};
use crate::Vec4;

/// A target's place in the tables.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    /// The list of the runs whose own target it is.
    pub runs: u32,
    /// Its first track.
    tracks: u32,
    /// The runs and tracks that refer to it.
    users: u32,
}

/// A move's wish to write a track. The greatest wins: that of the later run, and within a run the later move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub serial: u64,
    /// The operation after the move.
    pub next: u32,
    pub index: u32,
    pub branch: u32,
}

/// One property of one target.
#[repr(C)]
pub(super) struct Track {
    /// The serial number of the run that last ended a move on it, and the moment of that. It comes first, since a
    /// prefetch of the whole track starts from it.
    pub ended: (u64, i64),
    property: PropertyId,
    pub seat: u32,
    /// The next track of the same target.
    sibling: u32,
    users: u32,
    /// The lists of the chains that have a plain move on it, and of those that have an additive one.
    pub chains: [u32; 2],
    pub holder: Option<Claim>,
    /// The other claims, among some that have lapsed.
    pub waiting: BinaryHeap<Claim>,
    pub claims: u32,
    /// The plain moves on it that are paused, and so make no claim.
    pub paused: u32,
    /// `keepers` counts the chains on it that have a `keep_velocity`. While there are any, `parting` records when
    /// the last move let go of the track and how fast it was going, for a spring that begins at that moment.
    pub keepers: u32,
    pub parting: (i64, Vec4),
    /// The index of its layer, if it has one.
    pub layer: u32,
}
clone_fields!(Track: property, seat, sibling, users, chains, holder, waiting, claims, paused, ended, keepers, parting, layer);

impl Track {
    /// Whether a chain is in the middle of a plain move on it.
    pub fn is_moved(&self) -> bool {
        self.claims + self.paused > 0
    }
}

pub(super) struct Tracks<H: Host> {
    pub all: Slab<Track>,
    pub seats: Slab<Seat>,
    /// Each seat's target. Writing values reads nothing else, so these are packed together.
    pub targets: Vec<H::Target>,
    /// Never iterated, so its order cannot affect results.
    by_target: HashMap<H::Target, u32>,
}
clone_fields!(Tracks<H>: all, seats, targets, by_target);

impl<H: Host> Tracks<H> {
    pub fn new() -> Self {
        let (all, seats, targets, by_target) = Default::default();
        Self { all, seats, targets, by_target }
    }

    pub fn seat_of(&self, target: H::Target) -> Option<Seat> {
        Some(self.seats[*self.by_target.get(&target)?])
    }

    #[inline]
    pub fn target(&self, track: u32) -> H::Target {
        self.targets[self.all[track].seat as usize]
    }

    /// The target's seat, which it keeps until each such call has its [`Self::leave_seat`].
    pub fn take_seat(&mut self, target: H::Target) -> u32 {
        let seat = *self.by_target.entry(target).or_insert_with(|| {
            let seat = self.seats.insert(|_| Seat { runs: NONE, tracks: NONE, users: 0 });
            self.targets.resize(self.seats.records.len(), target);
            self.targets[seat as usize] = target;
            seat
        });
        self.seats[seat].users += 1;
        seat
    }

    pub fn leave_seat(&mut self, seat: u32) {
        self.seats[seat].users -= 1;
        if self.seats[seat].users == 0 {
            self.by_target.remove(&self.targets[seat as usize]);
            self.seats.free(seat);
        }
    }

    /// Asks for what leaving a seat and a track will read to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, seat: u32, track: Option<u32>) {
        self.seats.prefetch(seat);
        prefetch_index(&self.targets, seat as usize);
        if let Some(track) = track {
            self.prefetch_track(track);
        }
    }

    #[inline]
    fn prefetch_track(&self, track: u32) {
        prefetch_lines(&self.all[track].ended.0, size_of::<Track>());
    }

    fn on_seat(&self, seat: Seat, property: PropertyId) -> u32 {
        let mut track = seat.tracks;
        while track != NONE && self.all[track].property != property {
            track = self.all[track].sibling;
        }
        track
    }

    pub fn find(&self, target: H::Target, property: PropertyId) -> Option<u32> {
        Some(self.on_seat(self.seat_of(target)?, property)).filter(|&track| track != NONE)
    }

    /// A track, which stays until each such call has its [`Self::leave`].
    pub fn take(&mut self, seat: u32, property: PropertyId) -> u32 {
        let mut track = self.on_seat(self.seats[seat], property);
        if track == NONE {
            self.all.upcoming_vacancies().iter().for_each(|&later| self.prefetch_track(later));
            track = self.all.insert(|old| Track {
                property,
                seat,
                sibling: self.seats[seat].tracks,
                users: 0,
                chains: [NONE; 2],
                holder: None,
                waiting: old.map(|old| std::mem::take(&mut old.waiting)).unwrap_or_default(),
                claims: 0,
                paused: 0,
                ended: (0, 0),
                keepers: 0,
                parting: (0, Vec4::ZERO),
                layer: NONE,
            });
            self.seats[seat].tracks = track;
            self.seats[seat].users += 1;
        }
        self.share(track);
        track
    }

    /// As another [`Self::take`] of it.
    pub fn share(&mut self, track: u32) {
        self.all[track].users += 1;
    }

    pub fn leave(&mut self, track: u32) {
        self.all[track].users -= 1;
        let Track { users: 0, seat, sibling, .. } = self.all[track] else { return };
        let mut link = &mut self.seats[seat].tracks;
        while *link != track {
            let earlier = *link;
            link = &mut self.all[earlier].sibling;
        }
        *link = sibling;
        self.all[track].waiting.clear();
        self.all.free(track);
        self.leave_seat(seat);
    }
}
