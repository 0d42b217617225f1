//! The timelines that are running.

use std::sync::Arc;

use super::batcher::StrokeBatcher;
use super::score::Score;
use super::values::ScoreValues;
use super::warp::{BEFORE, Ramp, Warp};
use crate::chain::checksum::Checksum;
use crate::chain::numbers::Numbers;
use crate::chain::reuse::clone_fields;
use crate::chain::slab::NONE;
use crate::chain::stroke::Stroke;
use crate::chain::{ChainHandle, Host};

/// The most strokes that a timeline can have and be [simple](Playback::is_simple).
pub(super) const FEW: usize = 32;

/// What a step reads of every timeline. Its run has its clock.
#[repr(C)]
pub(super) struct Reel<H: Host> {
    /// Its run's, or [`NONE`] once that has ended.
    pub index: u32,
    pub target: H::Target,
    /// The playhead is `base + (moment - base_moment) * rate`. The rate is 0 while it rests.
    pub base_moment: f64,
    pub base: f64,
    pub rate: f64,
    /// The moment of its next cue, or of its end.
    pub due: f64,
    /// The time within its lap that the host shows.
    pub shown: f64,
    /// Turns a playhead within the present lap into the time within that lap, with no search.
    pub ramp: Ramp,
    /// The lap's length if it is simple, and otherwise 0.
    pub simple_length: f64,
    pub calm: Calm<H::Target>,
    /// For each beat, once it is laid out.
    pub strokes: Vec<Stroke<H::Target>>,
    pub playback: Box<Playback<H>>,
}
clone_fields!(Reel<H>: index, target, base_moment, base, rate, due, shown, ramp, simple_length, calm, strokes, playback);

/// Times within a lap between which no beat begins or ends, and the strokes that are all that changes then.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Calm<T> {
    pub times: [f64; 2],
    /// In a simple timeline, all the strokes before this one have ended.
    pub first: u32,
    pub len: u32,
    pub playing: [Stroke<T>; 3],
}

impl<T: Copy> Calm<T> {
    /// Narrows it so that `stroke`, which has begun by `time`, neither begins nor ends within it.
    #[inline]
    pub fn mind(&mut self, stroke: &Stroke<T>, time: f64) {
        let is_playing = time < stroke.end;
        self.since(if is_playing { stroke.start } else { stroke.end });
        if is_playing {
            self.until(stroke.end);
            match self.playing.get_mut(self.len as usize).filter(|_| stroke.batch_key.is_some()) {
                Some(room) => (*room, self.len) = (*stroke, self.len + 1),
                None => self.until(0.0),
            }
        }
    }

    #[inline]
    pub fn since(&mut self, time: f64) {
        self.times[0] = if time > self.times[0] { time } else { self.times[0] };
    }

    #[inline]
    pub fn until(&mut self, time: f64) {
        self.times[1] = if time < self.times[1] { time } else { self.times[1] };
    }
}

/// The offset of a track that has nothing but additive moves.
#[derive(Clone, Copy)]
pub(super) struct Overlay {
    /// Its index among the layers' offsets, while any of the moves is playing.
    pub offset: u32,
    /// What has been made a part of the host's own value.
    pub settled: Numbers,
    /// What the additive `by` moves have added beyond `settled`. It stays in the property if the timeline is
    /// stopped.
    pub lasting: Numbers,
}

/// The part of a reel that a step reads only when a cue is due, or when more than a few strokes change. It is
/// boxed, so that the reels themselves lie close together.
pub(super) struct Playback<H: Host> {
    pub values: ScoreValues<H>,
    /// The score's own, unless it has been told to finish.
    pub warp: Warp,
    /// For each role.
    pub targets: Vec<H::Target>,
    /// Whether its values have been read from the host.
    pub is_laid_out: bool,
    /// Whether it has only a few beats, each of which is a stroke that begins where its property is.
    pub is_simple: bool,
    pub has_cues: bool,
    /// For each node, if the score has additive moves.
    pub overlays: Vec<Overlay>,
    /// The tracks to work out one at a time, and a flag for each node that is among them.
    pub stale: Vec<u32>,
    pub is_stale: Vec<bool>,
    /// For each node, the value that a cue wrote for a hook to see, if any has since the node was last shown. The
    /// same value is not written again, since that would undo whatever the hook did. It is empty if there are no
    /// hooks.
    pub edges: Vec<Option<Numbers>>,
    pub cursor: u128,
    /// Where a seek is taking it, and whether that is backwards.
    pub seeking: Option<(f64, bool)>,
    /// Whether it has been moved with no hooks, and is yet to be shown.
    pub has_jumped: bool,
    /// Whether that jump was made between steps, so that hooks at the new place wait for the next step.
    pub jumped_between_steps: bool,
    pub holds: bool,
    /// Whether it has arrived at the end that it was heading for.
    pub has_arrived: bool,
}
clone_fields!(
    Playback<H>: values, warp, targets, is_laid_out, is_simple, has_cues, overlays, stale, is_stale, edges, cursor, seeking, has_jumped, jumped_between_steps,
    holds, has_arrived
);

pub(in crate::chain) struct Reels<H: Host> {
    /// In the order that they were started in.
    pub(super) all: Vec<Reel<H>>,
    /// How many of those have ended.
    pub(super) gone: usize,
    /// None is due before this moment.
    pub(super) due: f64,
    pub(super) batcher: StrokeBatcher<H>,
    /// Those that have moved in this beat and have update hooks.
    pub(super) updating: Vec<ChainHandle>,
    pub(super) spare: Spare<H>,
}
clone_fields!(Reels<H>: all, gone, due, batcher, updating, spare);

/// Reels that have ended, kept for their memory. A copy has none.
///
/// Each has an empty score in place of its own, so that no hook outlives its timeline.
pub(super) struct Spare<H: Host> {
    reels: Vec<Reel<H>>,
    empty_score: Option<Arc<Score<H>>>,
}

impl<H: Host> Spare<H> {
    const EMPTY: Self = Self { reels: Vec::new(), empty_score: None };

    /// Keeps a reel, unless it is large.
    pub fn keep(&mut self, mut reel: Reel<H>) {
        if reel.strokes.capacity() <= 1024 {
            let empty = self.empty_score.get_or_insert_with(|| Arc::new(Score::empty()));
            reel.playback.values.score = Arc::clone(empty);
            self.reels.push(reel);
        }
    }
}

impl<H: Host> Clone for Spare<H> {
    fn clone(&self) -> Self {
        Self::EMPTY
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl<H: Host> Reels<H> {
    pub fn new() -> Self {
        let (all, gone, due, updating) = Default::default();
        Self { all, gone, due, batcher: StrokeBatcher::new(), updating, spare: Spare::EMPTY }
    }

    /// Writes the values that are waiting.
    pub fn flush(&mut self, host: &mut H) {
        self.batcher.flush(host);
    }

    /// A timeline's duration, or infinity.
    pub fn total(&self, reel: u32) -> f64 {
        self.all[reel as usize].playback.warp.end
    }

    /// Adds one that is yet to be laid out, and returns its index.
    pub(super) fn insert(
        &mut self,
        (index, target): (u32, H::Target),
        score: Arc<Score<H>>,
        others: &[H::Target],
        holds: bool,
    ) -> u32 {
        let (warp, has_cues) = (score.warps[0].clone(), !score.hooks.is_empty());
        let (outsets, entries, targets, overlays, stale, is_stale) = Default::default();
        let mut new = Playback {
            values: ScoreValues { score, outsets, entries },
            warp,
            targets,
            is_laid_out: false,
            is_simple: false,
            has_cues,
            overlays,
            stale,
            is_stale,
            cursor: 0,
            seeking: None,
            has_jumped: false,
            jumped_between_steps: false,
            edges: Vec::new(),
            holds,
            has_arrived: false,
        };
        let (strokes, mut playback) = match self.spare.reels.pop() {
            None => (Vec::new(), Box::new(new)),
            Some(Reel { strokes, playback: mut old, .. }) => {
                macro_rules! reuse {
                    ($($($field:ident).+),+) => { $(new.$($field).+ = std::mem::take(&mut old.$($field).+);)+ };
                }
                reuse!(values.outsets, values.entries, targets, overlays, stale, is_stale, edges);
                *old = new;
                (strokes, old)
            }
        };
        playback.targets.clear();
        playback.targets.extend([target].iter().chain(others));
        let none = Stroke {
            start: 0.0,
            end: 0.0,
            line: [[0.0; 4]; 2],
            target,
            batch_key: None,
            rules: [false; 2],
        };
        self.all.push(Reel {
            index,
            target,
            base_moment: 0.0,
            base: 0.0,
            rate: 0.0,
            due: f64::INFINITY,
            shown: BEFORE,
            ramp: Ramp::default(),
            simple_length: 0.0,
            calm: Calm { times: [0.0; 2], first: 0, len: 0, playing: [none; 3] },
            strokes,
            playback,
        });
        self.all.len() as u32 - 1
    }

    /// Has a reel woken in the step that reaches this moment.
    pub(super) fn wake_at(&mut self, reel: usize, moment: f64) {
        self.all[reel].due = moment;
        self.due = if moment < self.due { moment } else { self.due };
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        for Reel { index, shown, strokes, playback, .. } in
            self.all.iter().filter(|reel| reel.index != NONE)
        {
            checksum.add((
                index,
                playback.cursor,
                playback.is_laid_out,
                playback.holds,
                playback.has_arrived,
            ));
            checksum.add_floats(&[*shown, playback.warp.end]);
            playback.targets.iter().for_each(|target| checksum.add(target));
            if playback.is_laid_out {
                playback
                    .values
                    .outsets
                    .iter()
                    .for_each(|outset| checksum.add_floats(&outset.start));
                strokes.iter().for_each(|stroke| checksum.add_floats(stroke.line.as_flattened()));
                strokes.iter().for_each(|stroke| checksum.add_floats(&[stroke.start, stroke.end]));
            }
        }
    }
}
