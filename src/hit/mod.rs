//! Hits, apart from any pool: what can touch what, when it does, and which pairs are worth testing.

#[cfg(feature = "hits")]
mod aabb;
#[cfg(feature = "hits")]
mod contact;
#[cfg(feature = "hits")]
mod grid;
mod hitbox;
#[cfg(feature = "hits")]
mod shortlist;
mod struck;
#[cfg(feature = "hits")]
mod target;

#[cfg(feature = "hits")]
pub(crate) use aabb::Aabb;
#[cfg(feature = "hits")]
pub(crate) use contact::{Chord, Touch, entry};
#[cfg(feature = "hits")]
pub(crate) use grid::{Grid, check_count};
pub use hitbox::Hitbox;
#[cfg(feature = "hits")]
pub(crate) use shortlist::Shortlist;
#[cfg(feature = "hits")]
pub(crate) use struck::Pair;
pub(crate) use struck::Struck;
#[cfg(feature = "hits")]
pub(crate) use target::Body;
#[cfg(all(feature = "hits", feature = "reference"))]
pub(crate) use target::Core;
#[cfg(feature = "hits")]
pub use target::Target;
