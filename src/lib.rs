//! Moves very many things at once, in SIMD lanes: bullets, tweens and followers of paths.
//!
//! Describe a move with a [`Tween`], spawn it in a pool of [`Tweens`], and each frame call
//! [`Pool::step`] and then [`Pool::write_values`] or [`Pool::for_each_batch`]. To move at a
//! constant speed along a [`Path`], spawn a [`Follower`] in a pool of [`Followers`]. For bullets, fire a
//! [`Shot`] or a [`Pattern`] of them in a pool of [`Shots`]. To find what they hit, call
//! [`Pool::step_against`] with some [`Target`]s, and to find what is near a place, ask an [`Index`]. To move your own objects
//! by sequences of actions, as for a user interface, use the `chain` module.
//! The default features `shots`, `hits` and `chain` add those three parts.
//!
//! ```
//! use tweenswarm::{Ease, Tween, Tweens, Vec2};
//!
//! let mut sparks = Tweens::<Vec2>::new();
//! sparks.spawn(Tween::line([0.0, 0.0], [0.0, 40.0]).duration(0.5).ease(Ease::QUAD_OUT))?;
//!
//! let (mut events, mut positions) = (Vec::new(), Vec::<Vec2>::new());
//! sparks.step(0.25, &mut events)?;
//! sparks.write_values(&mut positions)?;
//! assert_eq!(positions, [Vec2::new(0.0, 30.0)]);
//! # Ok::<(), tweenswarm::Error>(())
//! ```
//!
//! Every [`Backend`] and platform gives the same bits, and a [`Snapshot`] rolls a pool back.
//! Bad input gets an [`Error`] and changes nothing.
//!
//! Vectors are those of [`glam`], which is re-exported. Plain arrays work too, in and out.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]
// The docs of what every build has link to shots and hits. A build with `hits` checks all the links.
#![cfg_attr(not(feature = "hits"), allow(rustdoc::broken_intra_doc_links))]

// From the bottom up. Each module uses only those before it.
pub mod limits;

mod bound;
mod error;

mod lanes;
mod storage;
mod time;
mod value;

mod knots;

mod anchors;
mod color;
mod ease;
mod hit;

#[cfg_attr(not(feature = "shots"), path = "flight/absent.rs")]
mod flight;
mod geometry;

mod kernel;

mod pool;

mod path;

#[cfg(feature = "shots")]
mod pattern;

mod follower;
#[cfg(feature = "shots")]
mod shot;
mod tween;

#[cfg(feature = "hits")]
mod index;

#[cfg(feature = "chain")]
pub mod chain;
#[cfg(feature = "reference")]
#[expect(
    clippy::disallowed_methods,
    reason = "it is compared within a tolerance, and not by its bits"
)]
pub mod reference;

#[cfg(test)]
mod kinds;

pub use anchors::Anchor;
pub use color::ColorSpace;
pub use ease::{Curve, CurveBuilder, Ease, EaseMode, Extrapolation, Jump, Keyframe};
pub use error::Error;
#[cfg(feature = "shots")]
pub use flight::Place;
pub use follower::{Follower, Followers};
pub use glam::{self, Mat4, Quat, Vec2, Vec3, Vec4};
#[cfg(feature = "hits")]
pub use hit::{Hitbox, Target};
#[cfg(feature = "hits")]
pub use index::{BeamHit, Found, Index};
pub use lanes::{Backend, Blend};
pub use path::{Closest, Path, PathBuilder, PathSample};
#[cfg(feature = "shots")]
pub use pattern::{IntoMotion, Pattern};
#[cfg(feature = "shots")]
pub use pool::Emitter;
#[cfg(feature = "hits")]
pub use pool::Hit;
pub use pool::{
    Batch, Buffer, Event, EventKind, Motion, Pool, Progress, Sample, Snapshot, Threads,
};
#[cfg(feature = "shots")]
pub use shot::{Plan, Shot, Shots};
pub use storage::Handle;
pub use time::{Repeat, Seconds, TICKS_PER_SECOND};
pub use tween::{Effect, Smoothing, Tween, Tweens, Wave};
pub use value::{IntoValue, Oriented, Spatial, Transform, Value, Vector};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[cfg_attr(feature = "hits", doc = include_str!("../README.md"))]
#[cfg_attr(feature = "hits", doc = include_str!("../docs/tutorial.md"))]
#[cfg_attr(all(feature = "chain", feature = "hits"), doc = include_str!("../docs/recipes.md"))]
#[doc = include_str!("../docs/choosing.md")]
#[doc = include_str!("../docs/coming-from.md")]
#[doc = include_str!("../docs/pools.md")]
#[doc = include_str!("../docs/curves.md")]
#[doc = include_str!("../docs/springs.md")]
#[doc = include_str!("../docs/transforms.md")]
#[doc = include_str!("../docs/paths.md")]
#[cfg_attr(feature = "hits", doc = include_str!("../docs/bullets.md"))]
#[cfg_attr(feature = "hits", doc = include_str!("../docs/hits.md"))]
#[doc = include_str!("../docs/swarms.md")]
#[doc = include_str!("../docs/guarantees.md")]
#[doc = include_str!("../docs/embedding.md")]
#[cfg_attr(feature = "chain", doc = include_str!("../docs/chains.md"))]
#[cfg_attr(feature = "chain", doc = include_str!("../docs/timelines.md"))]
struct Manual;
