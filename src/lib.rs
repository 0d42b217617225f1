//! Moves very many things at once, in SIMD lanes and on every core.
//!
//! Describe a move with a [`Tween`], spawn it in a pool of [`Tweens`], and each frame call
//! [`Pool::step`] and then [`Pool::write_values`] or [`Pool::for_each_batch`]. To move at a
//! constant speed along a [`Path`], spawn a [`Follower`] in a pool of [`Followers`]. For bullets, fire a
//! [`Shot`] or a [`Pattern`] of them in a pool of [`Shots`]. To find what they hit, call
//! [`Pool::step_against`] with some [`Target`]s, and to find what is near a place, ask an [`Index`]. To move your own objects
//! by sequences of actions, as for a user interface, use the `chain` module.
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

// From the bottom up. Each module uses only those before it.
pub mod limits;

mod bound;
mod error;

mod lanes;
mod storage;
mod time;
mod value;

mod knots;

mod color;
mod ease;
mod hit;

mod flight;
mod geometry;

mod kernel;

mod pool;

mod path;

mod pattern;

mod follower;
mod shot;
mod tween;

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

pub use color::ColorSpace;
pub use ease::{Curve, CurveBuilder, Ease, EaseMode, Extrapolation, Jump, Keyframe};
pub use error::Error;
pub use flight::{Anchor, Place};
pub use follower::{Follower, Followers};
pub use glam::{self, Mat4, Quat, Vec2, Vec3, Vec4};
pub use hit::{Hitbox, Target};
pub use index::{Found, Index};
pub use lanes::{Backend, Blend};
pub use path::{Closest, Path, PathBuilder, PathSample};
pub use pattern::{IntoMotion, Pattern};
pub use pool::{
    Batch, Buffer, Emitter, Event, EventKind, Hit, Motion, Pool, Progress, Sample, Snapshot,
    Threads,
};
pub use shot::{Plan, Shot, Shots};
pub use storage::Handle;
pub use time::{Repeat, Seconds, TICKS_PER_SECOND};
pub use tween::{Effect, Smoothing, Tween, Tweens, Wave};
pub use value::{IntoValue, Oriented, Spatial, Transform, Value, Vector};

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/coming-from.md")]
#[doc = include_str!("../docs/pools.md")]
#[doc = include_str!("../docs/curves.md")]
#[doc = include_str!("../docs/springs.md")]
#[doc = include_str!("../docs/transforms.md")]
#[doc = include_str!("../docs/paths.md")]
#[doc = include_str!("../docs/bullets.md")]
#[doc = include_str!("../docs/hits.md")]
#[doc = include_str!("../docs/swarms.md")]
#[doc = include_str!("../docs/guarantees.md")]
#[doc = include_str!("../docs/embedding.md")]
#[cfg_attr(feature = "chain", doc = include_str!("../docs/chains.md"))]
#[cfg_attr(feature = "chain", doc = include_str!("../docs/timelines.md"))]
struct Manual;
