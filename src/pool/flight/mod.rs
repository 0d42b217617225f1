//! How a pool stores shots, and carries them from row to row.
//!
//! A shot's row holds one *stint*: a part of one leg, over which one closed form holds. The row's playhead
//! is a single lap that lasts until the shot needs attention, which is when its leg ends, when it leaves
//! the bounds, or when the stint must be *renewed* from where it has got to. So a shot is stored, stepped
//! and put in a cohort just as a tween is.

mod begin;
mod exit;
mod launch;
mod read;
mod steer;
mod step;
mod stint;

pub(super) use step::{Fate, catch_up};
use stint::{Stint, StintTime};
