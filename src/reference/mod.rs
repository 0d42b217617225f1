//! The same behaviour of tweens and followers, one at a time, in `f64`, from the textbook formulas.
//!
//! It shares no arithmetic with the pools, which are tested against it. Read it as the
//! specification, or test your own front end with it. It is slow, and needs the `reference`
//! feature.
//!
//! ```
//! use tweenswarm::{Ease, Tween, reference};
//!
//! let mut tween = reference::Tween::new(&Tween::line(0.0, 100.0).ease(Ease::QUAD_IN))?;
//! tween.playhead.step(0.5)?;
//! assert_eq!(tween.value(), [25.0]);
//! # Ok::<(), tweenswarm::Error>(())
//! ```

mod curve;
mod ease;
mod effect;
#[cfg(feature = "shots")]
mod emitter;
#[cfg(feature = "shots")]
mod flight;
mod follower;
#[cfg(feature = "hits")]
mod hits;
mod path;
mod playhead;
mod rigid;
#[cfg(feature = "shots")]
mod scene;
#[cfg(feature = "shots")]
mod shot;
mod smoothed;
mod tween;

// The hidden models serve only this crate's tests, and may change in any version.
pub use ease::ease;
#[cfg(feature = "shots")]
#[doc(hidden)]
pub use emitter::{Emitter, Placing};
pub use follower::Follower;
#[cfg(feature = "hits")]
#[doc(hidden)]
pub use hits::{distance_to, first_touch};
pub use path::{Path, Pose};
pub use playhead::{Event, Phase, Playhead};
#[cfg(feature = "shots")]
#[doc(hidden)]
pub use scene::Scene;
#[cfg(feature = "shots")]
#[doc(hidden)]
pub use shot::{Shot, ShotEvent, ShotState};
pub use smoothed::Smoothed;
pub use tween::Tween;
