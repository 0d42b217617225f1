//! Additive moves: offsets on top of whatever else drives a property.
//!
//! Between steps the host has the sum. A step first *lifts* each layer off, so that all else sees and writes the
//! plain value, and at its end *lays* them on again. The plain value is put back as it was and not by a
//! subtraction, so nothing drifts.

use std::sync::Arc;

use super::Host;
use super::checksum::Checksum;
use super::moves::Move;
use super::numbers::Numbers;
use super::reuse::clone_fields;
use super::row_tag::Offset;
use super::slab::{NONE, Slab};
use super::tracks::Tracks;

/// All that is added to one track.
struct Layer<H: Host> {
    track: u32,
    /// Any move on the property.
    what: Arc<dyn Move<H>>,
    /// Its first offset and its last.
    offsets: [u32; 2],
    /// The sum of the additive moves that have ended. It is kept apart while a plain move or the host is driving
    /// the property, since they would overwrite it, and then becomes part of the plain value.
    carried: Numbers,
    /// From when the layer was last laid on: `plain` is the value without offsets, `sum` is all the offsets
    /// together, and `shown` is what the host had afterwards. If the host has anything else next time, it has moved
    /// the property itself.
    plain: Numbers,
    sum: Numbers,
    shown: Numbers,
    is_lifted: bool,
    /// Whether the plain value changed while it was last lifted.
    is_driven: bool,
}
clone_fields!(Layer<H>: track, what, offsets, carried, plain, sum, shown, is_lifted, is_driven);

pub(super) struct Layers<H: Host> {
    all: Vec<Layer<H>>,
    pub offsets: Slab<Offset>,
    /// The tracks whose layers are lifted.
    lifted: Vec<u32>,
}
clone_fields!(Layers<H>: all, offsets, lifted);

impl<H: Host> Layers<H> {
    pub fn new() -> Self {
        Self { all: Vec::new(), offsets: Slab::default(), lifted: Vec::new() }
    }

    /// How many layers are not lifted.
    pub fn laid(&self) -> usize {
        self.all.len() - self.lifted.len()
    }

    pub fn lift_all(&mut self, tracks: &Tracks<H>, host: &mut H) {
        for index in 0..self.all.len() {
            self.lift(tracks, self.all[index].track, host);
        }
    }

    /// Has the host hold the track's plain value, until [`Self::lay`].
    #[inline]
    pub fn lift(&mut self, tracks: &Tracks<H>, track: u32, host: &mut H) {
        let layer = self.all.get_mut(tracks.all[track].layer as usize);
        let Some(layer) = layer.filter(|layer| !layer.is_lifted) else { return };
        let target = tracks.target(track);
        if let Some(found) = layer.what.read(host, target) {
            let first = self.offsets.records.get(layer.offsets[0] as usize);
            let mut offsets = std::iter::successors(first, |offset| {
                self.offsets.records.get(offset.next as usize)
            });
            if found != layer.shown && first.is_some() && offsets.all(|offset| offset.is_over) {
                // The host has stopped every additive move and then written the property. It means exactly that
                // value, so nothing is taken off it.
                (layer.plain, layer.carried) = (found, layer.what.algebra().nothing());
            } else if found != layer.shown {
                // The host has moved it, and the offsets with it.
                layer.plain = layer.what.algebra().minus(&found, &layer.sum);
            }
            layer.what.write(host, target, &layer.plain);
        }
        layer.is_lifted = true;
        self.lifted.push(track);
    }

    /// Begins an offset of nothing, and returns its index.
    pub fn add(
        &mut self,
        tracks: &mut Tracks<H>,
        track: u32,
        what: &Arc<dyn Move<H>>,
        host: &mut H,
    ) -> u32 {
        let nothing = what.algebra().nothing();
        if tracks.all[track].layer == NONE {
            let plain = what.read(host, tracks.target(track)).unwrap_or(nothing);
            tracks.share(track);
            tracks.all[track].layer = self.all.len() as u32;
            self.all.push(Layer {
                track,
                what: Arc::clone(what),
                offsets: [NONE; 2],
                carried: nothing,
                plain,
                sum: nothing,
                shown: plain,
                is_lifted: false,
                is_driven: false,
            });
        }
        self.lift(tracks, track, host);
        let offset =
            self.offsets.insert(|_| Offset { value: nothing, track, next: NONE, is_over: false });
        let [first, last] = &mut self.all[tracks.all[track].layer as usize].offsets;
        *if *first == NONE { first } else { &mut self.offsets[*last].next } = offset;
        *last = offset;
        offset
    }

    /// Ends an offset. What it has come to stays in the property, if that is given.
    pub fn end(&mut self, tracks: &Tracks<H>, offset: u32, value: Option<&Numbers>) {
        self.offsets[offset].is_over = true;
        let layer = &mut self.all[tracks.all[self.offsets[offset].track].layer as usize];
        if let Some(value) = value {
            layer.carried = layer.what.algebra().plus(&layer.carried, value);
        }
    }

    /// Makes what ended moves have added a part of the plain value, unless something would write over that.
    pub fn settle(&mut self, tracks: &Tracks<H>, track: u32, host: &mut H) {
        self.lift(tracks, track, host);
        let layer = &mut self.all[tracks.all[track].layer as usize];
        let (algebra, target) = (layer.what.algebra(), tracks.target(track));
        if !tracks.all[track].is_moved()
            && !layer.is_driven
            && layer.carried != algebra.nothing()
            && let Some(found) = layer.what.read(host, target)
        {
            let value = algebra.plus(&found, &layer.carried);
            layer.what.write(host, target, &value);
            layer.plain = algebra.plus(&layer.plain, &layer.carried);
            layer.carried = algebra.nothing();
        }
    }

    /// Adds what ended additive moves have left on the track to `found`, the value that a plain move is about to
    /// start from, and clears it from the layer. The move then carries it, with no jump.
    #[inline]
    pub fn absorb(&mut self, tracks: &Tracks<H>, track: u32, found: &mut Numbers) {
        if let Some(layer) = self.all.get_mut(tracks.all[track].layer as usize) {
            let algebra = layer.what.algebra();
            *found = algebra.plus(found, &std::mem::replace(&mut layer.carried, algebra.nothing()));
        }
    }

    /// Lays on every layer that is lifted, and drops those that have nothing more to do.
    pub fn lay(&mut self, tracks: &mut Tracks<H>, host: &mut H) {
        while let Some(&track) = self.lifted.last() {
            let (index, target) = (tracks.all[track].layer as usize, tracks.target(track));
            self.drop_ended_offsets(index);
            let layer = &mut self.all[index];
            let (algebra, mut next) = (layer.what.algebra(), layer.offsets[0]);
            layer.sum = layer.carried;
            while let Some(offset) = self.offsets.records.get(next as usize) {
                (layer.sum, next) = (algebra.plus(&layer.sum, &offset.value), offset.next);
            }
            if let Some(plain) = layer.what.read(host, target) {
                let shown = algebra.plus(&plain, &layer.sum);
                // A change that overflows is left out.
                let is_written =
                    layer.sum != algebra.nothing() && shown.iter().all(|x| x.is_finite());
                if is_written {
                    layer.what.write(host, target, &shown);
                } else {
                    layer.sum = algebra.nothing();
                }
                (layer.is_driven, layer.plain, layer.is_lifted) =
                    (plain != layer.plain, plain, false);
                layer.shown = if is_written { shown } else { plain };
                self.lifted.pop();
                // A setter may round it or clamp it.
                layer.shown = layer.what.read(host, target).unwrap_or(layer.shown);
            } else {
                (layer.is_driven, layer.is_lifted) = (false, false);
                self.lifted.pop();
            }

            let is_wanted = layer.is_driven || tracks.all[track].is_moved();
            if layer.offsets[0] == NONE && !(is_wanted && layer.carried != algebra.nothing()) {
                self.all.swap_remove(index);
                if let Some(moved) = self.all.get(index) {
                    tracks.all[moved.track].layer = index as u32;
                }
                tracks.all[track].layer = NONE;
                tracks.leave(track);
            }
        }
    }

    fn drop_ended_offsets(&mut self, layer: usize) {
        let [first, last] = &mut self.all[layer].offsets;
        let mut index = std::mem::replace(first, NONE);
        while let Some(&Offset { next, is_over, .. }) = self.offsets.records.get(index as usize) {
            if is_over {
                self.offsets.free(index);
            } else {
                *if *first == NONE { &mut *first } else { &mut self.offsets[*last].next } = index;
                (*last, self.offsets[index].next) = (index, NONE);
            }
            index = next;
        }
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        for layer in &self.all {
            checksum.add((layer.track, layer.is_lifted, layer.is_driven));
            checksum.add_floats(&[layer.carried, layer.plain, layer.sum, layer.shown]);
        }
    }
}
