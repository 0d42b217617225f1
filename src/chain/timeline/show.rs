//! Bringing the host up to date with a timeline's playhead.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::easel::Easel;
use super::reel::{FEW, Overlay, Playback, Reel};
use super::score::Beat;
use super::values::{Outset, Reading};
use super::warp::{BEFORE, REWOUND};
use crate::chain::course::Mode;
use crate::chain::property::WRITES;
use crate::chain::slab::NONE;
use crate::chain::stroke::Stroke;
use crate::chain::{Chains, Error, Host};

impl<H: Host> Reel<H> {
    /// Shows it at a time that its ramp has given, if that needs nothing but its strokes.
    #[inline(always)]
    pub fn show_simply(&mut self, easel: &mut Easel<H>, time: f64) -> bool {
        let Self { shown, calm, strokes, simple_length, .. } = self;
        if calm.times[0] < time && time < calm.times[1] {
            calm.playing[..calm.len as usize].iter().for_each(|stroke| easel.add(stroke, time));
        } else if 0.0 < time && time < *simple_length {
            // Where several are on one property, the one that is nearest to the playhead is written last.
            if time < *shown {
                let undone = strokes.iter().rev().take_while(|stroke| stroke.start > time);
                undone
                    .filter(|stroke| stroke.start <= *shown)
                    .for_each(|stroke| easel.add(stroke, time));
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
                    easel.add(stroke, time);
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
        let time = self.ramp.inner(self.base + (moment - self.anchor) * self.rate);
        if time >= self.calm.times[1] {
            (0..4)
                .for_each(|ahead| prefetch_index(&self.strokes, self.calm.first as usize + ahead));
        }
    }

    /// Finds the calm around `time` from its score, if that is quick.
    fn find_calm(&mut self, time: f64) {
        let (score, calm) = (&self.rest.values.score, &mut self.calm);
        let range = score.beats_within([time; 2]);
        if range.len() <= FEW {
            let low = range.start.checked_sub(1).map_or(0.0, |before| score.beats[before].latest);
            let high = self.strokes.get(range.end).map_or(self.rest.warp.length, |next| next.start);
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
        let rest = &mut *self.reels.all[reel].rest;
        let score = Arc::clone(&rest.values.score);
        let nodes = score.nodes.len();
        refill(&mut rest.values.outsets, score.leaves.len(), Outset::default());
        refill(&mut rest.values.entries, nodes, None);
        refill(&mut rest.is_stale, nodes, false);
        refill(&mut rest.edges, if rest.has_cues { nodes } else { 0 }, None);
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

        let (reel, mut is_simple) = (&mut self.reels.all[reel], score.beats.len() <= FEW);
        reel.strokes.clear();
        reel.strokes.reserve_exact(score.beats.len());
        for &Beat { times: [start, end], track, whole, .. } in &score.beats {
            let (rest, target) = (&reel.rest, reel.target);
            let mut stroke =
                Stroke { start, end, line: [[0.0; 4]; 2], target, brush: None, rules: [false; 2] };
            let mut is_seamless = false;
            if let (Some((index, [is_first, is_last])), Some(_)) =
                (whole, rest.values.entries[track as usize])
                && let leaf = &score.leaves[index as usize]
                && let Some(line) =
                    leaf.gesture.what.line(&rest.values.outsets[index as usize].start)
                && (start < end && !leaf.gesture.backwards && leaf.twin.is_none())
            {
                is_seamless = match leaf.gesture.what.mode() {
                    Mode::To | Mode::By => leaf.gesture.ease.sample(0.0) == 0.0,
                    mode => mode == Mode::From && is_first,
                };
                let (target, brush) =
                    (rest.targets[leaf.role as usize], self.reels.easel.brush(&leaf.gesture));
                stroke = Stroke {
                    line,
                    target,
                    brush,
                    rules: [is_first && is_seamless, is_last],
                    ..stroke
                };
            }
            is_simple &= is_seamless && stroke.brush.is_some();
            reel.strokes.push(stroke);
        }
        (reel.rest.is_simple, reel.rest.is_laid_out) = (is_simple, true);
        Ok(())
    }

    /// Shows every timeline that is playing, as it is at the end of the step.
    pub(in crate::chain) fn show_reels(&mut self, host: &mut H) {
        for number in 0..self.reels.all.len() {
            if let Some(later) = self.reels.all.get(number + 24) {
                // `anchor` is near its start, and eight of its size make a cache line.
                (0..4)
                    .for_each(|line| prefetch_index(std::slice::from_ref(&later.anchor), 8 * line));
                self.reels.all[number + 12].prefetch(self.round.now);
            }
            let reel = &mut self.reels.all[number];
            if reel.rate == 0.0 {
                continue;
            }
            let playhead = reel.base + (self.round.now - reel.anchor) * reel.rate;
            if !host.exists(reel.target) {
                let index = reel.index;
                self.lose(index, host);
            } else if reel.show_simply(&mut self.reels.easel, reel.ramp.inner(playhead)) {
                self.reels.easel.flush_if_full(host);
            } else {
                self.show_reel(number, playhead, host);
                self.note_update(number);
            }
        }
        self.reels.easel.flush(host);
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
        let (reel, easel) = (&mut self.reels.all[number], &mut self.reels.easel);
        let Reel { shown, strokes, rest, .. } = reel;
        let time = rest.warp.inner(playhead.clamp(REWOUND, f64::INFINITY));
        let (low, high) = if *shown < time { (*shown, time) } else { (time, *shown) };
        let range = rest.values.score.beats_within([low, high]);

        // Runs of strokes are painted. Any other beat has its whole track worked out.
        let is_ruled = |&Stroke { start, end, brush, rules, .. }: &Stroke<H::Target>| {
            (end > low) & brush.is_some() & (rules[0] | (start <= time)) & (rules[1] | (time < end))
        };
        let mut first = range.start;
        while first < range.end {
            let next = &strokes[first..range.end.min(first + WRITES)];
            let mut len = next.iter().take_while(|stroke| is_ruled(stroke)).count();
            if rest.has_cues {
                let beats = rest.values.score.beats[first..][..len].iter();
                len = beats.take_while(|beat| !rest.is_stale[beat.track as usize]).count();
            }
            if len > 0 {
                (0..len).for_each(|rank| prefetch_index(next, 2 * WRITES + rank));
                easel.paint(host, &next[..len], time);
            } else if next[0].end > low {
                rest.mark_stale(rest.values.score.beats[first].track);
            }
            first += len.max(1);
        }
        easel.flush(host);

        (reel.calm.times, reel.calm.first, reel.simple_length) = ([0.0; 2], 0, 0.0);
        let rest = &reel.rest;
        if let Some(ramp) =
            rest.warp.ramp(playhead).filter(|_| rest.values.score.updates.is_empty())
        {
            (reel.ramp, reel.simple_length) =
                (ramp, if rest.is_simple { rest.warp.length } else { 0.0 });
            reel.find_calm(time);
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
        let Playback { values, targets, overlays, edges, .. } = &mut *self.reels.all[reel].rest;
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
