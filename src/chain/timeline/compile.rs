//! Laying a draft out as a score.

use std::collections::HashMap;
use std::sync::Arc;

use super::cues::{self, Cue, CueAction, Cues};
use super::draft::{Content, Draft};
use super::score::{Child, Leaf, Node, Score, TrackSpan, Update};
use super::warp::Warp;
use crate::chain::action::{Action, Hook, Kind, Trigger};
use crate::chain::cast::Roles;
use crate::chain::moves::Gesture;
use crate::chain::property::PropertyId;
use crate::chain::shape::Mode;
use crate::chain::{Error, Host};

/// Where the times of a draft or a chain fall within a warp.
#[derive(Clone, Copy)]
struct Mapping {
    warp: u32,
    origin: f64,
    scale: f64,
    roles: Roles,
    /// For a chain's actions.
    backwards: bool,
    half: PingPongHalf,
}

/// Which part of a chain's ping-pong an action is in.
#[derive(Clone, Copy, PartialEq)]
enum PingPongHalf {
    None,
    Out,
    Back,
}

impl Mapping {
    fn place(&self, start: u64, duration: u64) -> [f64; 2] {
        [start, start + duration].map(|time| (self.origin + time as f64 * self.scale).round())
    }
}

/// In place of a warp, for a node that has only additive moves.
const OFFSETS: u32 = u32::MAX;

struct Compiler<'a, H: Host> {
    score: Score<H>,
    /// For each role, the first that has the same target.
    same: &'a [u32],
    /// By warp, role and property. The warp of a node of offsets is [`OFFSETS`].
    nodes: HashMap<(u32, u32, PropertyId), u32>,
    /// For each node, its first start and its last end.
    extents: Vec<[f64; 2]>,
    cues: Vec<Cue>,
    /// The leaves on the way out of a ping-pong that are yet to be retraced.
    outward: Vec<u32>,
}

impl<H: Host> Score<H> {
    pub fn new(draft: &Draft<H>, same: &[u32]) -> Result<Self, Error> {
        let times = [0.0, draft.duration()?.map_or(f64::INFINITY, |ticks| ticks as f64)];
        let (warps, labels) =
            (vec![Warp::new(&draft.options, draft.length(), times, 0)], Arc::clone(&draft.labels));
        let score = Self { warps, labels, ..Self::empty() };
        let (nodes, extents, cues, outward) = Default::default();
        let mut compiler = Compiler { score, same, nodes, extents, cues, outward };

        let closing = compiler.open_hooks(&draft.hooks, 0, None, times);
        let head = std::mem::take(&mut compiler.cues);
        let roles = Roles::default();
        compiler.items(
            draft,
            Mapping {
                warp: 0,
                origin: 0.0,
                scale: 1.0,
                roles,
                backwards: false,
                half: PingPongHalf::None,
            },
        )?;
        compiler.place_additives();

        let Compiler { mut score, cues: mut lap, .. } = compiler;
        if !lap.iter().any(Cue::is_hook) {
            lap = Vec::new();
        }
        cues::arrange(&mut lap, &score.warps[0]);
        score.cues = Cues { head, lap, tail: closing };
        score.cut();
        Ok(score)
    }
}

impl<H: Host> Compiler<'_, H> {
    fn items(&mut self, draft: &Draft<H>, mapping: Mapping) -> Result<(), Error> {
        for item in &draft.items {
            let mapping = Mapping { roles: mapping.roles.within(item.roles), ..mapping };
            match &item.part {
                Content::Chain(script) => self.sequence(&script.actions, item.start, mapping)?,
                Content::Timeline(draft) => {
                    let duration = draft.options.duration(draft.length()) as u64;
                    self.nested(draft, mapping.place(item.start, duration), mapping)?;
                }
            }
        }
        Ok(())
    }

    fn nested(&mut self, draft: &Draft<H>, times: [f64; 2], outer: Mapping) -> Result<(), Error> {
        let closing = self.open_hooks(&draft.hooks, outer.roles.own, Some(outer.warp), times);
        if draft.options.is_even() {
            let scale = (times[1] - times[0]) / draft.length().max(1) as f64;
            self.items(draft, Mapping { origin: times[0], scale, ..outer })?;
        } else {
            let (warp, first_cue, first_node) =
                (self.score.warps.len() as u32, self.cues.len(), self.extents.len());
            let own = Warp::new(&draft.options, draft.length(), times, outer.warp);
            self.score.warps.push(own.clone());
            self.items(draft, Mapping { warp, origin: 0.0, scale: 1.0, ..outer })?;
            cues::unroll(&mut self.cues, first_cue, &own)?;
            for inner in first_node..self.extents.len() {
                let Node { warp: its_warp, leaf, .. } = self.score.nodes[inner];
                if its_warp == warp {
                    self.add_span(
                        outer.warp,
                        leaf,
                        own.around(self.extents[inner]),
                        Child::Node(inner as u32),
                    )?;
                }
            }
        }
        self.cues.extend(closing);
        Ok(())
    }

    /// Adds the cues at the start of something with these hooks, and returns those at its end.
    fn open_hooks(
        &mut self,
        hooks: &[(Trigger, Hook<H>)],
        role: u32,
        warp: Option<u32>,
        times: [f64; 2],
    ) -> Vec<Cue> {
        let mut closing = Vec::new();
        for trigger in [Trigger::Start, Trigger::Update, Trigger::Complete] {
            for (_, hook) in hooks.iter().filter(|hook| hook.0 == trigger) {
                self.score.hooks.push(Arc::clone(hook));
                let hook = self.score.hooks.len() as u32 - 1;
                let cue = |end: usize, ways| {
                    let action = CueAction::Hook { hook, role, fraction: end as f32 };
                    Cue { time: times[end], action, ways, is_mirrored: false }
                };
                match trigger {
                    Trigger::Start => self.cues.push(cue(0, [true; 2])),
                    Trigger::Complete => closing.push(cue(1, [true; 2])),
                    Trigger::Update => {
                        self.cues.push(cue(0, [false, true]));
                        closing.push(cue(1, [true, false]));
                        self.score.updates.push(Update { hook, role, warp, times });
                    }
                }
            }
        }
        closing
    }

    fn sequence(
        &mut self,
        actions: &[Action<H>],
        mut start: u64,
        mapping: Mapping,
    ) -> Result<(), Error> {
        for action in in_order(actions, mapping.backwards) {
            self.action(action, start, mapping)?;
            start += action.duration;
        }
        Ok(())
    }

    fn action(&mut self, action: &Action<H>, start: u64, mapping: Mapping) -> Result<(), Error> {
        let (times, role) = (mapping.place(start, action.duration), mapping.roles.own);
        let closing = self.open_hooks(&action.hooks, role, Some(mapping.warp), times);
        // The way back takes the leaves of the way out from a stack, so it must meet them in the opposite order.
        let backwards = mapping.backwards;
        match &action.kind {
            &Kind::Moves { ref moves, ref ease, manner, .. } => {
                for what in in_order(moves, backwards) {
                    let (what, ease, duration) = (Arc::clone(what), ease.clone(), action.duration);
                    self.add_leaf(
                        Gesture { what, ease, duration, backwards, manner },
                        times,
                        mapping,
                    )?;
                }
            }
            Kind::Delay => {}
            Kind::Call(hook) => {
                let cue =
                    self.open_hooks(&[(Trigger::Complete, Arc::clone(hook))], role, None, times);
                self.cues.extend(cue);
            }
            Kind::Sequence(actions) => self.sequence(actions, start, mapping)?,
            Kind::Parallel(actions) => {
                let first = self.cues.len();
                for part in in_order(actions, backwards) {
                    let wait = if backwards { action.duration - part.duration } else { 0 };
                    let own = self.cues.len();
                    self.action(part, start + wait, mapping)?;
                    if backwards {
                        self.cues[own..].reverse();
                    }
                }
                // At one time, the hooks of the parts run in the order that those were written in, as in a chain.
                if backwards {
                    self.cues[first..].reverse();
                }
            }
            Kind::Repeat(body, count) => {
                for lap in 0..count.unwrap_or(0) {
                    self.action(body, start + u64::from(lap) * body.duration, mapping)?;
                }
            }
            Kind::PingPong(body) => {
                self.action(
                    body,
                    start,
                    Mapping { backwards: false, half: PingPongHalf::Out, ..mapping },
                )?;
                self.action(
                    body,
                    start + body.duration,
                    Mapping { backwards: true, half: PingPongHalf::Back, ..mapping },
                )?;
            }
            Kind::Reverse(body) => {
                self.action(body, start, Mapping { backwards: !backwards, ..mapping })?
            }
            Kind::Recast(body, roles) => {
                self.action(
                    body,
                    start,
                    Mapping { roles: mapping.roles.within(*roles), ..mapping },
                )?;
            }
        }
        self.cues.extend(closing);
        Ok(())
    }

    fn add_leaf(
        &mut self,
        gesture: Gesture<H>,
        times: [f64; 2],
        mapping: Mapping,
    ) -> Result<(), Error> {
        let (leaf, is_additive) = (self.score.leaves.len() as u32, gesture.manner.is_additive);
        gesture.check(mapping.half == PingPongHalf::Back)?;
        let (mut reach, mut first_end, mut warp) = (times, times[1], mapping.warp);
        while warp != 0 {
            let own = &self.score.warps[warp as usize];
            (reach, first_end, warp) =
                (own.around(reach), own.around([first_end; 2])[0], own.parent);
        }
        let role = self.same[mapping.roles.own as usize];
        self.score.leaves.push(Leaf {
            gesture,
            role,
            times,
            warp: mapping.warp,
            reach,
            first_end,
            track: 0,
            twin: None,
        });
        if is_additive {
            self.score.additives.push(leaf);
            return Ok(());
        }
        let twin = if mapping.half == PingPongHalf::Back { self.outward.pop() } else { None };
        if mapping.half == PingPongHalf::Out {
            self.outward.push(leaf);
        }
        let node = self.add_span(mapping.warp, leaf, times, Child::Leaf(leaf))?;
        let track = if mapping.warp == 0 { node } else { self.node(0, leaf) };
        (self.score.leaves[leaf as usize].track, self.score.leaves[leaf as usize].twin) =
            (track, twin);
        let edge =
            |time, ways| Cue { time, action: CueAction::Edge { leaf }, ways, is_mirrored: false };
        self.cues.extend([edge(times[0], [false, true]), edge(times[1], [true, false])]);
        Ok(())
    }

    fn key(&self, warp: u32, leaf: u32) -> (u32, u32, PropertyId) {
        let leaf = &self.score.leaves[leaf as usize];
        (warp, leaf.role, leaf.gesture.what.property())
    }

    /// The node of a leaf's track in a warp.
    fn node(&mut self, warp: u32, leaf: u32) -> u32 {
        let key = self.key(warp, leaf);
        *self.nodes.entry(key).or_insert_with(|| {
            self.score.nodes.push(Node { warp, leaf, spans: 0..0, pieces: 0..0, additives: 0..0 });
            self.extents.push([f64::INFINITY, 0.0]);
            self.extents.len() as u32 - 1
        })
    }

    /// Returns its node.
    fn add_span(
        &mut self,
        warp: u32,
        leaf: u32,
        times: [f64; 2],
        child: Child,
    ) -> Result<u32, Error> {
        // A move has a span in each warp that it is within.
        if self.score.spans.len() >= 2 * crate::chain::MAX_TIMELINE_ACTIONS {
            return Err(Error::TimelineTooLarge);
        }
        let node = self.node(warp, leaf);
        let [first, last] = &mut self.extents[node as usize];
        (*first, *last) = (times[0].clamp(0.0, *first), times[1].clamp(*last, f64::INFINITY));
        self.score.spans.push(TrackSpan { node, times, child, from: None });
        Ok(node)
    }

    /// An additive `by` on a track that the timeline writes is a part of that value, since a later move starts from
    /// the sum. Any other additive move lies on top of whatever the host has.
    fn place_additives(&mut self) {
        for rank in 0..self.score.additives.len() {
            let leaf = self.score.additives[rank];
            let is_by = self.score.leaves[leaf as usize].gesture.what.mode() == Mode::By;
            let written = self.nodes.get(&self.key(0, leaf)).copied().filter(|_| is_by);
            self.score.leaves[leaf as usize].track =
                written.unwrap_or_else(|| self.node(OFFSETS, leaf));
        }
    }
}

fn in_order<T>(items: &[T], backwards: bool) -> impl Iterator<Item = &T> {
    (0..items.len()).map(move |rank| &items[if backwards { items.len() - 1 - rank } else { rank }])
}
