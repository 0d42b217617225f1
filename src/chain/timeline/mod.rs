//! Timelines: chains placed in time, whose values are a function of a playhead.
//!
//! - A *plan* is a timeline as it was described, and a *score* is that laid out flat. Runs share both.
//! - A *reel* is one run's playhead, with the values that the score's moves start from.
//! - A *warp* turns the time outside a timeline into the time within its lap. One that is nested and has no laps
//!   or ease needs none, since its items are just moved and stretched.
//! - A *cue* is something to do when the playhead crosses a time.
//!
//! All times are in ticks.

mod at;
mod stagger;
mod warp;

mod builder;

mod cues;
mod score;

mod compile;
mod cut;

mod easel;
mod values;

mod reel;

mod control;
mod play;
mod show;

pub use at::At;
pub use builder::{Timeline, timeline};
pub(super) use reel::Reels;
pub use stagger::Stagger;
