//! Entities that animate themselves: the core's chains and timelines, with the world as their host.

mod builder;
mod control;
mod player;
mod start;
mod timeline;

pub use builder::{Animation, tween};
pub use control::{Control, ControlAnimations};
pub use player::{AnimationFinished, AnimationMark, Animations};
pub(crate) use player::{step, step_real_time};
pub use start::{Animate, Animator, Playable};
pub use timeline::{Timeline, timeline};
