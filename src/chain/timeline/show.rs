//! Bringing the host up to date with a timeline's playhead.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::batcher::StrokeBatcher;
use super::reel::{FEW, Overlay, Playback, Reel};
use super::score::Beat;
use super::values::{Outset, Reading};
use super::warp::{BEFORE, REWOUND};
use crate::chain::shape::Mode;
use crate::chain::slab::NONE;
use crate::chain::stroke::Stroke;
use crate::chain::writes::CHUNK;
use crate::chain::{Chains, Error, Host};

impl<H: Host> Reel<H> {
    /// The fast way to show a timeline at `time` within its lap. It applies within the present calm, where the same
    /// strokes are playing, or anywhere inside the lap of a simple timeline. Returns `false`, and writes nothing,
    /// otherwise.
    #[inline(always)]
    pub fn show_simply(&mut self, batcher: &mut StrokeBatcher<H>, time: f64) -> bool {
        let Self { shown, calm, strokes, simple_length, .. } = self;
        if calm.times[0] < time && time < calm.times[1] {
            calm.playing[..calm.len as usize].iter().for_each(|stroke| batcher.add(stroke, time));
        } else if 0.0 < time && time < *simple_length {
            // Where several are on one property, the one that is nearest to the playhead is written last.
            if time < *shown {
                let undone = strokes.iter().rev().take_while(|stroke| stroke.start > time);
                undone
                    .filter(|stroke| stroke.start <= *shown)
                    .for_each(|stroke| batcher.add(stroke, time));
            }
            let first = if time < *shown { 0 } else { calm.first };
            let since = if first == 0 { 0.0 } else { *shown };
            (calm.times, calm.first, calm.len) = ([since, *simple_length], first, 0);
            for (rank, stroke) in (first..).zip(&strokes[first as usize..]) {
                if stroke.start > time {
                    calm.until(stroke.start);
                    break;
                }
                if stroke.end > *shown || stroke.end > time {
                    batcher.add(stroke, time);
                }
                calm.first += u32::from(rank == calm.first && stroke.end <= time);
                calm.mind(stroke, time);
            }
        } else {
            return false;
        }
        *shown = time;
        true
    }

    /// Asks for the strokes that it will read at this moment, if it has left its calm by then.
    #[inline(always)]
    fn prefetch(&self, moment: f64) {
        let time = self.ramp.inner(self.base + (moment - self.base_moment) * self.rate);
        if time >= self.calm.times[1] {
            (0..4)
                .for_each(|ahead| prefetch_index(&self.strokes, self.calm.first as usize + ahead));
        }
    }

    /// Finds the calm around `time` from its score, if that is quick.
    fn find_calm(&mut self, time: f64) {
        let (score, calm) = (&self.playback.values.score, &mut self.calm);
        let range = score.beats_within([time; 2]);
        if range.len() <= FEW {
            let low = range.start.checked_sub(1).map_or(0.0, |before| score.beats[before].latest);
            let high =
                self.strokes.get(range.end).map_or(self.playback.warp.length, |next| next.start);
            (calm.times, calm.len) = ([low, high], 0);
            self.strokes[range].iter().for_each(|stroke| calm.mind(stroke, time));
        }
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
        let playback = &mut *self.reels.all[reel].playback;
        let score = Arc::clone(&playback.values.score);
        let nodes = score.nodes.len();
        refill(&mut playback.values.outsets, score.leaves.len(), Outset::default());
        refill(&mut playback.values.entries, nodes, None);
        refill(&mut playback.is_stale, nodes, false);
        refill(&mut playback.edges, if playback.has_cues { nodes } else { 0 }, None);
        playback.stale.clear();
        playback.overlays.clear();
        for (track, node) in (0..).zip(&score.nodes) {
            let leaf = &score.leaves[node.leaf as usize];
            if !score.additives.is_empty() {
                let nothing = leaf.gesture.what.algebra().nothing();
                playback.overlays.push(Overlay {
                    offset: NONE,
                    settled: nothing,
                    lasting: nothing,
                });
            }
            if leaf.track == track
                && let Some(value) =
                    leaf.gesture.what.read(host, playback.targets[leaf.role as usize])
            {
                playback.values.lay_out(
                    &mut self.pools,
                    &score,
                    track,
                    Reading { value, since: BEFORE },
                )?;
            }
        }
        for leaf in score.leaves.iter().filter(|leaf| leaf.gesture.what.mode() == Mode::From) {
            playback.mark_stale(leaf.track);
        }

        let (reel, mut is_simple) = (&mut self.reels.all[reel], score.beats.len() <= FEW);
        reel.strokes.clear();
        reel.strokes.reserve_exact(score.beats.len());
        for &Beat { times: [start, end], track, whole, .. } in &score.beats {
            let (playback, target) = (&reel.playback, reel.target);
            let mut stroke = Stroke {
                start,
                end,
                line: [[0.0; 4]; 2],
                target,
                batch_key: None,
                rules: [false; 2],
            };
            let mut is_seamless = false;
            if let (Some((index, [is_first, is_last])), Some(_)) =
                (whole, playback.values.entries[track as usize])
                && let leaf = &score.leaves[index as usize]
                && let Some(line) =
                    leaf.gesture.what.line(&playback.values.outsets[index as usize].start)
                && (start < end && !leaf.gesture.backwards && leaf.twin.is_none())
            {
                is_seamless = match leaf.gesture.what.mode() {
                    Mode::To | Mode::By => leaf.gesture.ease.sample(0.0) == 0.0,
                    mode => mode == Mode::From && is_first,
                };
                let (target, batch_key) = (
                    playback.targets[leaf.role as usize],
                    self.reels.batcher.batch_key(&leaf.gesture),
                );
                stroke = Stroke {
                    line,
                    target,
                    batch_key,
                    rules: [is_first && is_seamless, is_last],
                    ..stroke
                };
            }
            is_simple &= is_seamless && stroke.batch_key.is_some();
            reel.strokes.push(stroke);
        }
        (reel.playback.is_simple, reel.playback.is_laid_out) = (is_simple, true);
        Ok(())
    }

    /// Shows every timeline that is playing, as it is at the end of the step.
    pub(in crate::chain) fn show_reels(&mut self, host: &mut H) {
        for number in 0..self.reels.all.len() {
            if let Some(later) = self.reels.all.get(number + 24) {
                // `base_moment` is near its start, and eight of its size make a cache line.
                (0..4).for_each(|line| {
                    prefetch_index(std::slice::from_ref(&later.base_moment), 8 * line)
                });
                self.reels.all[number + 12].prefetch(self.beat.now);
            }
            let reel = &mut self.reels.all[number];
            if reel.rate == 0.0 {
                continue;
            }
            let playhead = reel.base + (self.beat.now - reel.base_moment) * reel.rate;
            if !host.exists(reel.target) {
                let index = reel.index;
                self.lose(index, host);
            } else if reel.show_simply(&mut self.reels.batcher, reel.ramp.inner(playhead)) {
                self.reels.batcher.flush_if_full(host);
            } else {
                self.show_reel(number, playhead, host);
                self.note_update(number);
            }
        }
        self.reels.batcher.flush(host);
    }

    /// Has its update hooks run, once the beat's values are written.
    pub(super) fn note_update(&mut self, reel: usize) {
        let Reel { index, ref playback, .. } = self.reels.all[reel];
        if !playback.values.score.updates.is_empty() {
            self.reels.updating.extend(self.runs.handle(index));
        }
    }

    /// Writes each track that may differ, with the playhead at `playhead`, from what the host shows.
    pub(super) fn show_reel(&mut self, number: usize, playhead: f64, host: &mut H) {
        let (reel, batcher) = (&mut self.reels.all[number], &mut self.reels.batcher);
        let Reel { shown, strokes, playback, .. } = reel;
        let time = playback.warp.inner(playhead.clamp(REWOUND, f64::INFINITY));
        let (low, high) = if *shown < time { (*shown, time) } else { (time, *shown) };
        let range = playback.values.score.beats_within([low, high]);

        // Runs of strokes are painted. Any other beat has its whole track worked out.
        let is_ruled = |&Stroke { start, end, batch_key, rules, .. }: &Stroke<H::Target>| {
            (end > low)
                & batch_key.is_some()
                & (rules[0] | (start <= time))
                & (rules[1] | (time < end))
        };
        let mut first = range.start;
        while first < range.end {
            let next = &strokes[first..range.end.min(first + CHUNK)];
            let mut len = next.iter().take_while(|stroke| is_ruled(stroke)).count();
            if playback.has_cues {
                let beats = playback.values.score.beats[first..][..len].iter();
                len = beats.take_while(|beat| !playback.is_stale[beat.track as usize]).count();
            }
            if len > 0 {
                (0..len).for_each(|rank| prefetch_index(next, 2 * CHUNK + rank));
                batcher.paint(host, &next[..len], time);
            } else if next[0].end > low {
                playback.mark_stale(playback.values.score.beats[first].track);
            }
            first += len.max(1);
        }
        batcher.flush(host);

        (reel.calm.times, reel.calm.first, reel.simple_length) = ([0.0; 2], 0, 0.0);
        let playback = &reel.playback;
        if let Some(ramp) =
            playback.warp.ramp(playhead).filter(|_| playback.values.score.updates.is_empty())
        {
            (reel.ramp, reel.simple_length) =
                (ramp, if playback.is_simple { playback.warp.length } else { 0.0 });
            reel.find_calm(time);
        }
        while let Some(&track) = self.reels.all[number].playback.stale.last() {
            self.show_track(number, track, time, host);
            let playback = &mut self.reels.all[number].playback;
            playback.is_stale[track as usize] = false;
            playback.stale.pop();
        }
        self.reels.all[number].shown = time;
    }

    fn show_track(&mut self, reel: usize, track: u32, time: f64, host: &mut H) {
        let Playback { values, targets, overlays, edges, .. } = &mut *self.reels.all[reel].playback;
        let (score, node) = (&*values.score, &values.score.nodes[track as usize]);
        let leaf = &score.leaves[node.leaf as usize];
        let (what, target) = (&leaf.gesture.what, targets[leaf.role as usize]);
        if values.entries[track as usize].is_none() {
            return;
        }
        if !node.spans.is_empty() {
            let value = values.of_track(&mut self.pools, track, time);
            if edges.get_mut(track as usize).and_then(Option::take) != Some(value) {
                what.write(host, target, &value);
            }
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
        let Playback { values, targets, .. } = &*self.reels.all[reel].playback;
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
