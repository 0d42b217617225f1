//! Hits, apart from any pool: what can touch what, when it does, and which pairs are worth testing.

mod contact;
mod grid;
mod hitbox;
mod struck;
mod target;

pub(crate) use contact::{Chord, Touch, entry};
pub(crate) use grid::{Extent, Grid};
pub use hitbox::Hitbox;
pub(crate) use struck::{Pair, Struck};
pub(crate) use target::Body;
#[cfg(feature = "reference")]
pub(crate) use target::Core;
pub use target::Target;
