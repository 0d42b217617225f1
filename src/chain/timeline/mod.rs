//! Timelines: chains placed in time, whose values are a function of a playhead.
//!
//! - A *draft* is a timeline as it was described, and a *score* is that laid out flat. Runs share both.
//! - A *reel* is one run's playhead, with the values that the score's moves start from.
//! - A *warp* turns the time outside a timeline into the time within its lap. A nested timeline with one lap and no
//!   ease needs none, since its items are just moved and stretched.
//! - A *cue* is something to do when the playhead crosses a time.
//! - A *leaf* is one move at its place in the score.
//! - A *beat* is an interval in which one track changes, and a *stroke* is a beat that is one straight move.
//! - A *calm* is an interval in which no beat begins or ends, so that a step need only redo the same few strokes.
//! - To *show* a timeline is to write its values at some time to the host.
//!
//! All times are in ticks.

mod at;
mod stagger;
mod warp;

mod builder;
mod draft;

mod cues;
mod score;

mod compile;
mod cut;

mod batcher;
mod values;

mod reel;

mod control;
mod play;
mod show;

pub use at::At;
pub use builder::{Timeline, timeline};
pub(super) use reel::Reels;
pub use stagger::Stagger;
