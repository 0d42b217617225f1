//! The timelines that are running.

use std::collections::HashMap;
use std::sync::Arc;

use super::score::Score;
use super::values::Values;
use super::warp::{BEFORE, Ramp, Warp};
use crate::Ease;
use crate::chain::moves::{Gesture, Move};
use crate::chain::numbers::Numbers;
use crate::chain::property::PropertyId;
use crate::chain::reuse::{Checksum, clone_fields};
use crate::chain::slab::NONE;
use crate::chain::stroke::Stroke;
use crate::chain::{ChainHandle, Host};

/// What a step reads of every timeline. Its run has its clock.
pub(super) struct Reel<H: Host> {
    /// Its run's, or [`NONE`] once that has ended.
    pub index: u32,
    pub target: H::Target,
    /// The playhead is `base + (moment - anchor) * rate`. The rate is 0 while it rests.
    pub anchor: f64,
    pub base: f64,
    pub rate: f64,
    /// The moment of its next cue, or of its end.
    pub due: f64,
    /// The time within its lap that the host shows.
    pub shown: f64,
    /// While the time that the ramp gives is between these, the strokes in `playing` are all that changes, and none begins or ends.
    pub calm: [f64; 2],
    pub ramp: Ramp,
    pub playing: Vec<Stroke<H::Target>>,
    pub rest: Box<Playback<H>>,
}
clone_fields!(Reel<H>: index, target, anchor, base, rate, due, shown, calm, ramp, playing, rest);

/// The offset of a track that has nothing but additive moves.
#[derive(Clone, Copy)]
pub(super) struct Overlay {
    /// Its index among the layers' offsets, while any of the moves is playing.
    pub offset: u32,
    /// What has been made a part of the host's own value.
    pub settled: Numbers,
    /// What else would stay, if it were stopped.
    pub lasting: Numbers,
}

/// The rest of a reel.
pub(super) struct Playback<H: Host> {
    pub values: Values<H>,
    /// The score's own, unless it has been told to finish.
    pub warp: Warp,
    /// For each role.
    pub targets: Vec<H::Target>,
    /// For each beat. There are none until the values have been read from the host.
    pub strokes: Vec<Stroke<H::Target>>,
    pub is_laid_out: bool,
    /// For each node, if the score has additive moves.
    pub overlays: Vec<Overlay>,
    /// The tracks to work out one at a time, and a flag for each node that is among them.
    pub stale: Vec<u32>,
    pub is_stale: Vec<bool>,
    pub cursor: u128,
    /// Where a seek is taking it, and whether that is backwards.
    pub seeking: Option<(f64, bool)>,
    /// Whether it has been moved with no hooks, and is yet to be shown.
    pub has_jumped: bool,
    pub holds: bool,
    /// Whether it has arrived at the end that it was heading for.
    pub rests: bool,
}
clone_fields!(
    Playback<H>: values, warp, targets, strokes, is_laid_out, overlays, stale, is_stale, cursor, seeking, has_jumped,
    holds, rests
);

/// A property and an ease, which the strokes of all the timelines share.
pub(super) struct Brush<H: Host> {
    pub what: Arc<dyn Move<H>>,
    pub ease: Ease,
}
clone_fields!(Brush<H>: what, ease);

pub(in crate::chain) struct Reels<H: Host> {
    /// In the order that they were started in.
    pub(super) all: Vec<Reel<H>>,
    /// How many of those have ended.
    pub(super) gone: usize,
    pub(super) brushes: Vec<Brush<H>>,
    /// By property and a few of the ease's values. Never iterated, so its order cannot affect results.
    brush_numbers: HashMap<(PropertyId, [u32; 3]), u32>,
    /// Those that have moved in this round and have update hooks.
    pub(super) updating: Vec<ChainHandle>,
    pub(super) spare: Spare<H>,
}
clone_fields!(Reels<H>: all, gone, brushes, brush_numbers, updating, spare);

/// Reels that have ended, kept for their memory. A copy has none.
pub(super) struct Spare<H: Host>(pub Vec<Reel<H>>);

impl<H: Host> Clone for Spare<H> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl<H: Host> Reels<H> {
    pub fn new() -> Self {
        let (all, gone, brushes, brush_numbers, updating) = Default::default();
        Self { all, gone, brushes, brush_numbers, updating, spare: Spare(Vec::new()) }
    }

    /// A timeline's duration, or infinity.
    pub fn total(&self, reel: u32) -> f64 {
        self.all[reel as usize].rest.warp.end
    }

    /// Adds one that is yet to be laid out, and returns its index.
    pub(super) fn insert(
        &mut self,
        (index, target): (u32, H::Target),
        score: Arc<Score<H>>,
        others: &[H::Target],
        holds: bool,
    ) -> u32 {
        let (playing, outsets, entries, mut targets, strokes, overlays, stale, is_stale, room) =
            self.spare.0.pop().map_or_else(
                Default::default,
                |Reel { playing, mut rest, .. }| {
                    use std::mem::take;
                    let Playback { values, targets, strokes, overlays, stale, is_stale, .. } =
                        &mut *rest;
                    let (outsets, entries) = (take(&mut values.outsets), take(&mut values.entries));
                    let lists =
                        (take(targets), take(strokes), take(overlays), take(stale), take(is_stale));
                    (
                        playing,
                        outsets,
                        entries,
                        lists.0,
                        lists.1,
                        lists.2,
                        lists.3,
                        lists.4,
                        Some(rest),
                    )
                },
            );
        Vec::clear(&mut targets);
        targets.extend([target].iter().chain(others));
        let playback = Playback {
            warp: score.warps[0].clone(),
            values: Values { score, outsets, entries },
            targets,
            strokes,
            is_laid_out: false,
            overlays,
            stale,
            is_stale,
            cursor: 0,
            seeking: None,
            has_jumped: false,
            holds,
            rests: false,
        };
        let rest = match room {
            Some(mut room) => {
                *room = playback;
                room
            }
            None => Box::new(playback),
        };
        let (anchor, base, rate, due, calm) = (0.0, 0.0, 0.0, f64::INFINITY, [0.0; 2]);
        self.all.push(Reel {
            index,
            target,
            anchor,
            base,
            rate,
            due,
            shown: BEFORE,
            calm,
            ramp: Ramp::default(),
            playing,
            rest,
        });
        self.all.len() as u32 - 1
    }

    /// The number of the brush for a straight move, or [`NONE`] if there are too many.
    pub(super) fn brush(&mut self, Gesture { what, ease, .. }: &Gesture<H>) -> u32 {
        const MOST: usize = 1 << 12;
        let key = (
            what.property(),
            [0.137, 0.521, 0.883].map(|fraction| ease.sample(fraction).to_bits()),
        );
        if let Some(&number) = self.brush_numbers.get(&key) {
            return if self.brushes[number as usize].ease == *ease { number } else { NONE };
        }
        if self.brushes.len() == MOST {
            return NONE;
        }
        self.brush_numbers.insert(key, self.brushes.len() as u32);
        self.brushes.push(Brush { what: Arc::clone(what), ease: ease.clone() });
        self.brushes.len() as u32 - 1
    }

    /// Lets go of eases that may never be used again. No reel may be running.
    pub(super) fn drop_brushes(&mut self) {
        if self.brushes.len() > 256 {
            self.brushes.clear();
            self.brush_numbers.clear();
        }
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        for Reel { index, shown, rest, .. } in self.all.iter().filter(|reel| reel.index != NONE) {
            checksum.add((index, rest.cursor, rest.is_laid_out, rest.holds, rest.rests));
            checksum.add_floats(&[*shown, rest.warp.end]);
            rest.targets.iter().for_each(|target| checksum.add(target));
            if rest.is_laid_out {
                rest.values.outsets.iter().for_each(|outset| checksum.add_floats(&outset.start));
                rest.strokes
                    .iter()
                    .for_each(|stroke| checksum.add_floats(stroke.line.as_flattened()));
                rest.strokes
                    .iter()
                    .for_each(|stroke| checksum.add_floats(&[stroke.start, stroke.end]));
            }
        }
    }
}
