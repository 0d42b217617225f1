//! Chains: a tween API in the style of Cocos, which moves properties of your own objects.
//!
//! Say once what a target is, with [`Host`], and how to reach each [`Property`]. Then describe
//! [`Chain`]s, start them on a [`Chains`], and [step](Chains::step) that each frame.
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
// - A *run* is one playing of a program on one target. A `ChainHandle` names it.
// - A *branch* is a position in a run's program. Actions that play at once are on different ones.
// - A *row* is the entity in a pool that plays a branch's move or times its wait.
// - A *round* is one step, or one call to finish chains.
// - A *time* is in ticks on a run's own clock, and a *moment* is in ticks on the pools' clock.
//
// The modules go from the bottom up: what a chain is, and then how it is played.
mod error;
mod host;
mod row_tag;

mod property;

mod moves;
mod pools;

mod action;
mod builder;
mod program;

mod runs;

mod agenda;
mod failure;

mod contest;
mod context;
mod control;
mod execute;
mod player;

pub use builder::{Chain, tween};
pub use context::Context;
pub use control::Select;
pub use error::Error;
pub use failure::Failure;
pub use host::Host;
pub use player::Chains;
pub use property::Property;
pub use runs::ChainHandle;

/// Levels of actions within actions. A repeat, a ping-pong, a reversal and a group are one each.
pub const MAX_DEPTH: usize = 100;

/// Actions in a chain, where a ping-pong's count twice. A ping-pong may also make at most this many
/// moves on its way out, since it remembers where each began.
pub const MAX_ACTIONS: usize = 100_000;

/// Moves, delays and calls that one chain begins in one step. Any more wait for the next, and the
/// chain catches up then.
pub const MAX_ACTIONS_PER_STEP: u32 = 10_000;

/// Chains that are running at once.
pub const MAX_CHAINS: usize = 1 << 26;

const SECOND: f64 = crate::TICKS_PER_SECOND as f64;
