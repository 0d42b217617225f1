//! The C interface of tweenswarm. It checks and translates, and the core does the rest.
//!
//! Documentation comments on exported items become those of `include/tweenswarm.h`.
//!
//! The JavaScript package builds these sources with the feature `js`. That leaves out the functions
//! which it never calls, since a wasm module keeps the code of all that it exports.
//!
//! # The host's promise
//! No check can tell whether a pointer leads to real memory, so the `unsafe` here rests on what the
//! header asks of the host. For the length of a call:
//!
//! - a pointer that is aligned and not null leads to what its type says, with as many elements or
//!   bytes as the count or size that goes with it;
//! - an object has not been destroyed;
//! - no other thread writes what the call reads, or touches what it writes.
//!
//! `In`, `Out` and `Mut` carry that promise: only the host can make one that is not null. A
//! function is `unsafe` when it also has to trust a count or a size.

// The boundary.
mod buffer;
mod choice;
#[cfg(any(feature = "js", clippy))]
mod columns;
mod growth;
mod object;
mod pointer;
mod space;
mod spawn;
mod status;

// The interface. `header` lists these in the order of the header.
mod anchor;
mod curve;
mod ease;
mod entity;
mod event;
mod follower;
mod hitbox;
mod index;
mod library;
mod path;
mod pattern;
mod payload;
mod plan;
mod play;
mod pool;
mod query;
mod sample;
mod shot;
mod shot_def;
mod snapshot;
mod sweep;
mod target;
mod tween;
mod tween_def;
mod value;
