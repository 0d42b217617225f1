//! Bringing the host up to date with a timeline's playhead.

use std::sync::Arc;

use super::reel::{Brush, Overlay, Playback, Reel};
use super::score::Beat;
use super::values::{Outset, Reading};
use super::warp::{BEFORE, REWOUND};
use crate::chain::course::Mode;
use crate::chain::property::WRITES;
use crate::chain::slab::NONE;
use crate::chain::stroke::Stroke;
use crate::chain::{Chains, Error, Host};

/// Writes strokes that all have a brush.
#[inline]
fn paint<H: Host>(brushes: &[Brush<H>], host: &mut H, strokes: &[Stroke<H::Target>], time: f64) {
    for alike in strokes.chunk_by(|one, next| one.brush == next.brush) {
        let Brush { what, ease } = &brushes[alike[0].brush as usize];
        alike.chunks(WRITES).for_each(|strokes| what.paint(host, strokes, ease, time));
    }
}

impl<H: Host> Playback<H> {
    pub fn mark_stale(&mut self, track: u32) {
        if !std::mem::replace(&mut self.is_stale[track as usize], true) {
            self.stale.push(track);
        }
    }
}

impl<H: Host> Chains<H> {
    /// Reads from the host what each track begins at, and works out where every move starts from.
    pub(super) fn lay_out_reel(&mut self, reel: usize, host: &mut H) -> Result<(), Error> {
        fn refill<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
            list.clear();
            list.resize(len, value);
        }
        let rest = &mut *self.reels.all[reel].rest;
        let score = Arc::clone(&rest.values.score);
        let nodes = score.nodes.len();
        refill(&mut rest.values.outsets, score.leaves.len(), Outset::default());
        refill(&mut rest.values.entries, nodes, None);
        refill(&mut rest.is_stale, nodes, false);
        rest.stale.clear();
        rest.overlays.clear();
        for (track, node) in (0..).zip(&score.nodes) {
            let leaf = &score.leaves[node.leaf as usize];
            if !score.additives.is_empty() {
                let nothing = leaf.gesture.what.algebra().nothing();
                rest.overlays.push(Overlay { offset: NONE, settled: nothing, lasting: nothing });
            }
            if leaf.track == track
                && let Some(value) = leaf.gesture.what.read(host, rest.targets[leaf.role as usize])
            {
                rest.values.lay_out(
                    &mut self.pools,
                    &score,
                    track,
                    Reading { value, since: BEFORE },
                )?;
            }
        }
        for leaf in score.leaves.iter().filter(|leaf| leaf.gesture.what.mode() == Mode::From) {
            rest.mark_stale(leaf.track);
        }

        let mut strokes = std::mem::take(&mut rest.strokes);
        strokes.clear();
        strokes.extend(score.beats.iter().map(|beat| self.stroke(reel, beat)));
        let rest = &mut *self.reels.all[reel].rest;
        (rest.strokes, rest.is_laid_out) = (strokes, true);
        Ok(())
    }

    fn stroke(
        &mut self,
        reel: usize,
        &Beat { times: [start, end], track, whole, .. }: &Beat,
    ) -> Stroke<H::Target> {
        let Reel { target, ref rest, .. } = self.reels.all[reel];
        let none =
            Stroke { start, end, line: [[0.0; 4]; 2], target, brush: NONE, rules: [false; 2] };
        let (Some((index, [is_first, is_last])), Some(_)) =
            (whole, rest.values.entries[track as usize])
        else {
            return none;
        };
        let score = Arc::clone(&rest.values.score);
        let (leaf, gesture) =
            (&score.leaves[index as usize], &score.leaves[index as usize].gesture);
        let line = gesture.what.line(&rest.values.outsets[index as usize].start);
        let Some(line) = line.filter(|_| start < end && !gesture.backwards && leaf.twin.is_none())
        else {
            return none;
        };
        let is_seamless = match gesture.what.mode() {
            Mode::To | Mode::By => gesture.ease.sample(0.0) == 0.0,
            mode => mode == Mode::From,
        };
        let (target, rules) =
            (rest.targets[leaf.role as usize], [is_first && is_seamless, is_last]);
        Stroke { line, target, brush: self.reels.brush(gesture), rules, ..none }
    }

    /// Shows every timeline that is playing, as it is at the end of the step.
    pub(in crate::chain) fn show_reels(&mut self, host: &mut H) {
        for number in 0..self.reels.all.len() {
            let reel = &mut self.reels.all[number];
            if reel.rate == 0.0 {
                continue;
            }
            let playhead = reel.base + (self.round.now - reel.anchor) * reel.rate;
            let (time, index) = (reel.ramp.inner(playhead), reel.index);
            if !host.exists(reel.target) {
                self.lose(index, host);
            } else if reel.calm[0] < time && time < reel.calm[1] {
                reel.shown = time;
                paint(&self.reels.brushes, host, &reel.playing, time);
            } else {
                self.show_reel(number, playhead, host);
                self.note_update(number);
            }
        }
    }

    /// Has its update hooks run, once the round's values are written.
    pub(super) fn note_update(&mut self, reel: usize) {
        let Reel { index, ref rest, .. } = self.reels.all[reel];
        if !rest.values.score.updates.is_empty() {
            self.reels.updating.extend(self.runs.handle(index));
        }
    }

    /// Writes each track that may differ, with the playhead at `playhead`, from what the host shows.
    pub(super) fn show_reel(&mut self, number: usize, playhead: f64, host: &mut H) {
        let Reel { shown, calm, ramp, playing, rest, .. } = &mut self.reels.all[number];
        let time = rest.warp.inner(playhead.clamp(REWOUND, f64::INFINITY));
        let (low, high) = if *shown < time { (*shown, time) } else { (time, *shown) };
        let range = rest.values.score.beats_within([low, high]);

        // A run of strokes is painted in place. Any other beat has its whole track worked out.
        let mut first = range.start;
        for index in range.clone() {
            let Stroke { start, end, brush, rules, .. } = rest.strokes[index];
            let is_touched = end >= low;
            let is_simple =
                (brush != NONE) & (rules[0] | (start <= time)) & (rules[1] | (time < end));
            if !(is_touched & is_simple) {
                paint(&self.reels.brushes, host, &rest.strokes[first..index], time);
                first = index + 1;
                if is_touched {
                    rest.mark_stale(rest.values.score.beats[index].track);
                }
            } else if index + 1 - first == WRITES {
                paint(&self.reels.brushes, host, &rest.strokes[first..=index], time);
                first = index + 1;
            }
        }
        paint(&self.reels.brushes, host, &rest.strokes[first..range.end], time);

        *calm = [0.0; 2];
        if let Some(own) = rest.warp.ramp(playhead).filter(|_| rest.values.score.updates.is_empty())
        {
            (*ramp, *calm) = (own, calm_around(rest, time, playing).unwrap_or_default());
        }
        while let Some(&track) = self.reels.all[number].rest.stale.last() {
            self.show_track(number, track, time, host);
            let rest = &mut self.reels.all[number].rest;
            rest.is_stale[track as usize] = false;
            rest.stale.pop();
        }
        self.reels.all[number].shown = time;
    }

    fn show_track(&mut self, reel: usize, track: u32, time: f64, host: &mut H) {
        let Playback { values, targets, overlays, .. } = &mut *self.reels.all[reel].rest;
        let (score, node) = (&*values.score, &values.score.nodes[track as usize]);
        let leaf = &score.leaves[node.leaf as usize];
        let (what, target) = (&leaf.gesture.what, targets[leaf.role as usize]);
        if values.entries[track as usize].is_none() {
            return;
        }
        if !node.spans.is_empty() {
            what.write(host, target, &values.of_track(&mut self.pools, track, time));
            return;
        }

        let (algebra, overlay) = (what.algebra(), &mut overlays[track as usize]);
        let (all, leaf) = (&score.additives[node.additives.clone()], |index: &u32| {
            &score.leaves[*index as usize]
        });
        let of_mode =
            |mode| all.iter().filter(move |index| leaf(index).gesture.what.mode() == mode);
        let is_playing =
            all.iter().any(|index| leaf(index).reach[0] <= time && time < leaf(index).reach[1]);
        let moved = values.sum(&mut self.pools, algebra.nothing(), of_mode(Mode::By), time);
        if !is_playing && overlay.offset == NONE && moved == overlay.settled {
            return;
        }
        overlay.lasting =
            algebra.plus(&algebra.minus(&algebra.nothing(), &overlay.settled), &moved);
        let mut others = [None; 2];
        if overlay.offset == NONE {
            let seat = self.tracks.take_seat(target);
            let shared = self.tracks.take(seat, what.property());
            overlay.offset = self.layers.add(&mut self.tracks, shared, what, host);
            others = self.tracks.all[shared].chains.map(|list| self.runs.lists.runs(list).next());
            self.tracks.leave(shared);
            self.tracks.leave_seat(seat);
        }
        let (offset, shared) = (overlay.offset, self.layers.offsets[overlay.offset].track);
        self.layers.lift(&self.tracks, shared, host);
        self.layers.offsets[offset].value =
            values.sum(&mut self.pools, overlay.lasting, of_mode(Mode::Effect), time);
        if !is_playing {
            self.layers.end(&self.tracks, offset, Some(&overlay.lasting));
            (overlay.offset, overlay.settled) = (NONE, moved);
        }
        others.into_iter().flatten().for_each(|other| self.meet_rival(other));
        if !is_playing {
            self.layers.settle(&self.tracks, shared, host);
        }
    }

    /// Lifts the layers of the tracks that a timeline is about to read or write.
    pub(super) fn lift_for_reel(&mut self, reel: usize, host: &mut H) {
        let Playback { values, targets, .. } = &*self.reels.all[reel].rest;
        match self.layers.laid() {
            0 => {}
            laid if laid <= values.score.nodes.len() => self.layers.lift_all(&self.tracks, host),
            _ => {
                for leaf in
                    values.score.nodes.iter().map(|node| &values.score.leaves[node.leaf as usize])
                {
                    if let Some(track) =
                        self.tracks.find(targets[leaf.role as usize], leaf.gesture.what.property())
                    {
                        self.layers.lift(&self.tracks, track, host);
                    }
                }
            }
        }
    }
}

/// The times either side of `time` between which no beat begins or ends, if those that are playing are a few strokes.
/// Those are put in `playing`.
fn calm_around<H: Host>(
    rest: &Playback<H>,
    time: f64,
    playing: &mut Vec<Stroke<H::Target>>,
) -> Option<[f64; 2]> {
    const FEW: usize = 32;
    let (score, range) = (&rest.values.score, rest.values.score.beats_within([time; 2]));
    let mut low = range.start.checked_sub(1).map_or(0.0, |before| score.beats[before].latest);
    let mut high = rest.strokes.get(range.end).map_or(rest.warp.length, |next| next.start);
    playing.clear();
    for stroke in rest.strokes.get(range).filter(|strokes| strokes.len() <= FEW)? {
        let is_playing = time < stroke.end;
        low = if is_playing { stroke.start } else { stroke.end }.clamp(low, f64::INFINITY);
        if is_playing {
            high = stroke.end.clamp(0.0, high);
            playing.push(Some(*stroke).filter(|stroke| stroke.brush != NONE)?);
        }
    }
    Some([low, high])
}
