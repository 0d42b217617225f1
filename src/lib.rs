#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// From the bottom up. Each module uses only those before it, apart from `error` naming backends.
pub mod limits;

mod error;

mod lanes;
mod storage;
mod time;
mod value;

mod knots;

mod ease;

mod kernel;

mod pool;

mod tween;

pub mod reference;

pub use ease::{Ease, EaseMode, Jump};
pub use error::Error;
pub use glam::{self, Vec2, Vec3, Vec4};
pub use lanes::Backend;
pub use pool::{Batch, Buffer, Event, EventKind, Motion, Pool, Progress, Sample};
pub use storage::Handle;
pub use time::{Repeat, Seconds, TICKS_PER_SECOND};
pub use tween::{Tween, Tweens};
pub use value::{IntoValue, Value};
