//! A timeline laid out flat, which its runs share.
//!
//! Each track has a *node* for the timeline itself, and one for each warp within which it is moved. A node's
//! *spans* are its moves and the nodes within it. Where those overlap they are cut into *pieces*, so that one search
//! finds the span that wins.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::cues::Cues;
use super::warp::Warp;
use crate::chain::Host;
use crate::chain::action::Hook;
use crate::chain::moves::Gesture;

/// A move at its place.
pub(super) struct Leaf<H: Host> {
    pub gesture: Gesture<H>,
    pub role: u32,
    /// Its start and its end, within this warp.
    pub times: [f64; 2],
    pub warp: u32,
    /// Within the timeline's own lap: its first start and its last end.
    pub reach: [f64; 2],
    /// Its first end there.
    pub first_end: f64,
    /// The outermost node of its track.
    pub track: u32,
    /// On the way back of a chain's ping-pong, the leaf whose way it retraces.
    pub twin: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Child {
    Leaf(u32),
    Node(u32),
}

#[derive(Clone, Copy)]
pub(super) struct TrackSpan {
    pub node: u32,
    pub times: [f64; 2],
    pub child: Child,
    /// The span that is winning as this one starts, and so gives it the value to start from.
    pub from: Option<u32>,
}

/// A span wins from this time until the next piece's.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub start: f64,
    pub span: u32,
}

#[derive(Clone)]
pub(super) struct Node {
    pub warp: u32,
    /// Any leaf of its track, for the property and the role.
    pub leaf: u32,
    /// In the order of their starts. A node with none is of offsets that lie on top of what others write.
    pub spans: Range<usize>,
    pub pieces: Range<usize>,
    /// Those of the score's `additives` that are added to it.
    pub additives: Range<usize>,
}

/// A time within which a track changes.
#[derive(Clone, Copy)]
pub(super) struct Beat {
    pub times: [f64; 2],
    /// The latest end of this beat and all before it.
    pub latest: f64,
    pub track: u32,
    /// If this beat is exactly one whole move, with no offsets on it: that leaf, and whether it is its track's
    /// first move and whether its last. Only such a beat can become a stroke.
    pub whole: Option<(u32, [bool; 2])>,
}

/// An update hook, which runs while the time within a warp is between two times.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub hook: u32,
    pub role: u32,
    /// `None` is the time outside the whole timeline.
    pub warp: Option<u32>,
    pub times: [f64; 2],
}

pub(super) struct Score<H: Host> {
    /// The first is the timeline's own.
    pub warps: Vec<Warp>,
    pub leaves: Vec<Leaf<H>>,
    pub nodes: Vec<Node>,
    pub spans: Vec<TrackSpan>,
    pub pieces: Vec<Piece>,
    /// The additive leaves, by track and then in the order of their first ends.
    pub additives: Vec<u32>,
    /// In the order of their starts.
    pub beats: Vec<Beat>,
    pub hooks: Vec<Hook<H>>,
    pub cues: Cues,
    pub updates: Vec<Update>,
    pub labels: Arc<HashMap<String, u64>>,
}

impl<H: Host> Score<H> {
    pub fn empty() -> Self {
        let (warps, leaves, nodes, spans, pieces, additives, beats, hooks, cues, updates, labels) =
            Default::default();
        Self { warps, leaves, nodes, spans, pieces, additives, beats, hooks, cues, updates, labels }
    }

    /// The time within a warp, for a time within the timeline's own lap.
    pub fn time_in(&self, warp: u32, time: f64) -> f64 {
        if warp == 0 {
            return time;
        }
        let warp = &self.warps[warp as usize];
        warp.inner(self.time_in(warp.parent, time))
    }

    /// The beats that may touch the times from `low` to `high`.
    pub fn beats_within(&self, [low, high]: [f64; 2]) -> Range<usize> {
        let end = self.beats.partition_point(|beat| beat.times[0] <= high);
        self.beats[..end].partition_point(|beat| beat.latest < low)..end
    }
}
