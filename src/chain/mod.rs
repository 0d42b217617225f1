//! Chains and timelines: tween APIs in the style of Cocos and GSAP, which move properties of your own objects.
//!
//! Say once what a target is, with [`Host`], and how to reach each [`Property`]. Then describe
//! [`Chain`]s, start them on a [`Chains`], and [step](Chains::step) that each frame. A [`Timeline`] places
//! chains in time, and can be reversed and sought.
//!
//! ```
//! use tweenswarm::chain::{Chains, Property, tween};
//!
//! struct Sprite {
//!     angle: f32,
//! }
//! const ANGLE: Property<Vec<Sprite>, f32> =
//!     Property::field(&|sprites: &mut Vec<Sprite>, id| Some(&mut sprites.get_mut(id)?.angle));
//!
//! let (mut sprites, coin) = (vec![Sprite { angle: 0.0 }], 0);
//! let mut tweens = Chains::new();
//! tween(coin).by(0.8, ANGLE, 360.0).repeat_forever().start(&mut tweens)?;
//!
//! tweens.step(1.0, &mut sprites)?;
//! assert_eq!(sprites[coin].angle, 450.0);
//! # Ok::<(), tweenswarm::chain::Error>(())
//! ```
//!
//! This module uses nothing of the crate but its public API.

// The private code has these words:
//
// - A *program* is a chain compiled into a flat list of *operations*.
// - A *run* is one playing of a program or a timeline. A `ChainHandle` names it.
// - A *branch* is a position in a run's program. Actions that play at once are on different ones.
// - A *row* is the entity in a pool that plays a branch's move or times its wait.
// - A *role* is the number of one of a run's targets, and a *seat* is a target's number among all the runs.
// - A *track* is one property of one target.
// - A *beat* is one step, or one call that finishes or seeks.
// - A *time* is in ticks on a run's own clock, and a *moment* is in ticks on the pools' clock.
mod action;
mod agenda;
mod beat;
mod branch;
mod builder;
mod cast;
mod checksum;
mod clock;
mod contest;
mod context;
mod control;
mod ended;
mod error;
mod execute;
mod failure;
mod handle;
mod hooks;
mod host;
mod launch;
mod layers;
mod lists;
mod moves;
mod numbers;
mod player;
mod pools;
mod program;
mod property;
mod reuse;
mod row_tag;
mod runs;
mod shape;
mod slab;
mod snapshot;
mod stroke;
mod timeline;
mod tracks;
mod verbs;
mod writes;

pub use builder::{Chain, tween};
pub use context::Context;
pub use control::Select;
pub use ended::Ended;
pub use error::Error;
pub use failure::Failure;
pub use handle::ChainHandle;
pub use host::Host;
pub use player::Chains;
pub use property::{Counter, Property};
pub use snapshot::ChainSnapshot;
pub use timeline::{At, Stagger, Timeline, timeline};
pub use writes::Writes;

#[doc(inline)]
pub use crate::chain_properties as properties;

/// Levels of actions within actions. A repeat, a ping-pong, a reversal and a group are one each. Timelines
/// nest as deep again.
pub const MAX_DEPTH: usize = 100;

/// Actions in a chain, where a ping-pong's count twice. A ping-pong may also make at most this many
/// moves on its way out, since it remembers where each began.
pub const MAX_ACTIONS: usize = 100_000;

/// Moves, delays and calls that one chain begins in one step. Any more wait for the next, and the
/// chain catches up then.
pub const MAX_ACTIONS_PER_STEP: u32 = 10_000;

/// Actions, hooks and labels in a timeline, with all that is in it. Each counts as often as a chain repeats it, and
/// a hook counts for each lap of a nested timeline.
pub const MAX_TIMELINE_ACTIONS: usize = 1 << 21;

/// The largest number that a [`Counter`] can be moved to or by, which is about 7e13.
pub const MAX_COUNT: i64 = 1 << 46;

/// Chains and timelines that are running at once.
pub const MAX_CHAINS: usize = 1 << 26;

const SECOND: f64 = crate::TICKS_PER_SECOND as f64;
