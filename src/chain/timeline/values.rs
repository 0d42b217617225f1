//! The value of a track at any time.

use std::sync::Arc;

use super::score::{Child, Leaf, Score};
use super::warp::{BEFORE, REWOUND};
use crate::chain::moves::{VELOCITY_REACH, set_start_velocity, velocity_between};
use crate::chain::numbers::Numbers;
use crate::chain::pools::{Pools, RowTiming};
use crate::chain::reuse::clone_fields;
use crate::chain::shape::Mode;
use crate::chain::{Error, Host};

/// A track's value, and the start time of the move that gave it. Additive moves that ended by `since` are already
/// in the value, since that move started from them. Later ones must still be added.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub value: Numbers,
    pub since: f64,
}

/// What a leaf finds as it begins, and its start.
#[derive(Clone, Copy, Default)]
pub(super) struct Outset {
    pub found: Numbers,
    pub start: Numbers,
}

/// A score, with the values that one run of it began from.
pub(super) struct ScoreValues<H: Host> {
    pub score: Arc<Score<H>>,
    /// For each leaf.
    pub outsets: Vec<Outset>,
    /// For each node, what it finds as it begins. It is `None` if the target lacks the property.
    pub entries: Vec<Option<Reading>>,
}
clone_fields!(ScoreValues<H>: score, outsets, entries);

impl<H: Host> ScoreValues<H> {
    /// Works out where all the moves of a node start from, in the order of time.
    pub fn lay_out(
        &mut self,
        pools: &mut Pools<H>,
        score: &Score<H>,
        node: u32,
        entry: Reading,
    ) -> Result<(), Error> {
        self.entries[node as usize] = Some(entry);
        let node = &score.nodes[node as usize];
        for &leaf in &score.additives[node.additives.clone()] {
            let gesture = &score.leaves[leaf as usize].gesture;
            self.outsets[leaf as usize].start = gesture.start(&gesture.what.algebra().nothing());
        }
        for span in &score.spans[node.spans.clone()] {
            let time = span.times[0];
            let found = span.from.map_or(entry, |from| self.of_span(pools, from, time));
            let (index, leaf) = match span.child {
                Child::Leaf(index) => (index as usize, &score.leaves[index as usize]),
                Child::Node(inner) => {
                    self.lay_out(pools, score, inner, found)?;
                    continue;
                }
            };
            let (gesture, additives) = (&leaf.gesture, self.additives(leaf.track, found.since));
            let ended = additives
                .iter()
                .take_while(|&&other| score.leaves[other as usize].first_end <= leaf.reach[0]);
            let found = self.sum(pools, found.value, ended, leaf.reach[0]);
            let mut start = gesture.start(&found);
            if let Some(twin) = leaf.twin {
                start = self.outsets[twin as usize].start;
            } else if let Some(from) =
                span.from.filter(|_| gesture.manner.keeps_velocity && !gesture.backwards)
            {
                let is_playing = time + VELOCITY_REACH <= score.spans[from as usize].times[1];
                let times =
                    [time - VELOCITY_REACH, if is_playing { time + VELOCITY_REACH } else { time }];
                let stretch = (leaf.times[1] - time) / gesture.duration as f64;
                let velocity =
                    velocity_between(times, stretch, |time| self.of_span(pools, from, time).value);
                set_start_velocity(&mut start, velocity);
            }
            gesture.what.check(&start, &gesture.ease, &RowTiming::bare(gesture.duration))?;
            self.outsets[index] = Outset { found, start };
        }
        Ok(())
    }

    /// A leaf's own value at a time within its warp.
    pub fn of_leaf(&self, pools: &mut Pools<H>, index: u32, time: f64) -> Numbers {
        let Leaf { ref gesture, times: [start, end], twin, .. } = self.score.leaves[index as usize];
        let (outset, duration) = (&self.outsets[index as usize], gesture.duration as f64);
        match twin {
            _ if time < end => {
                gesture.value(pools, &outset.start, (time - start) * (duration / (end - start)))
            }
            // These come back to the very value, whatever their rounding and their ease.
            Some(twin) => self.outsets[twin as usize].found,
            None if gesture.backwards && gesture.what.mode() == Mode::By => outset.start,
            None => gesture.value(pools, &outset.start, duration),
        }
    }

    fn of_span(&self, pools: &mut Pools<H>, span: u32, time: f64) -> Reading {
        match self.score.spans[span as usize].child {
            Child::Leaf(leaf) => {
                // The way back of a ping-pong has only those offsets in it that the way out had.
                let first = self.score.leaves[leaf as usize].twin.unwrap_or(leaf);
                let since = self.score.leaves[first as usize].reach[0];
                Reading { value: self.of_leaf(pools, leaf, time), since }
            }
            Child::Node(node) => {
                let warp = &self.score.warps[self.score.nodes[node as usize].warp as usize];
                self.of_node(pools, node, warp.inner(time))
            }
        }
    }

    fn of_node(&self, pools: &mut Pools<H>, index: u32, time: f64) -> Reading {
        let (score, node) = (&self.score, &self.score.nodes[index as usize]);
        let pieces = &score.pieces[node.pieces.clone()];
        if let Some(piece) = pieces[..pieces.partition_point(|piece| piece.start <= time)].last() {
            return self.of_span(pools, piece.span, time);
        }
        let (first, number) = (&score.spans[node.spans.start], node.spans.start as u32);
        let (is_shown, is_from) = match first.child {
            Child::Node(_) => (true, false),
            Child::Leaf(leaf) => {
                let is_from = score.leaves[leaf as usize].gesture.what.mode() == Mode::From;
                let is_rewound = time == REWOUND && first.times[0] == 0.0;
                (first.times[0] < first.times[1] && (is_rewound || is_from), is_from)
            }
        };
        match self.entries[index as usize] {
            Some(entry) if !is_shown => entry,
            // A `from` that is shown early has taken over no offset yet.
            Some(Reading { since, .. }) if is_from => {
                Reading { since, ..self.of_span(pools, number, time) }
            }
            _ => self.of_span(pools, number, time),
        }
    }

    /// A track's additive leaves that first end after `since`.
    fn additives(&self, track: u32, since: f64) -> &[u32] {
        let all = &self.score.additives[self.score.nodes[track as usize].additives.clone()];
        &all[all.partition_point(|&leaf| self.score.leaves[leaf as usize].first_end <= since)..]
    }

    /// `value` with the offsets that some additive leaves have at a time.
    pub fn sum<'a>(
        &self,
        pools: &mut Pools<H>,
        value: Numbers,
        leaves: impl Iterator<Item = &'a u32>,
        time: f64,
    ) -> Numbers {
        leaves.fold(value, |value, &index| {
            let leaf = &self.score.leaves[index as usize];
            let own =
                if time < leaf.reach[0] { BEFORE } else { self.score.time_in(leaf.warp, time) };
            let is_spent = own >= leaf.times[1] && leaf.gesture.what.mode() == Mode::Effect;
            if own < leaf.times[0] || is_spent {
                return value;
            }
            leaf.gesture.what.algebra().plus(&value, &self.of_leaf(pools, index, own))
        })
    }

    /// For a track that has spans.
    pub fn of_track(&self, pools: &mut Pools<H>, track: u32, time: f64) -> Numbers {
        let Reading { value, since } = self.of_node(pools, track, time);
        self.sum(pools, value, self.additives(track, since).iter(), time)
    }
}
