//! The pools as a wasm module. Its only caller is the TypeScript in `../src`, where
//! `engine/exports.ts` declares the same functions.
//!
//! A call takes plain numbers as its arguments, and any arrays as *columns* that were pushed just
//! before it. It returns a number, and leaves any arrays as *replies*. NaN means that it failed,
//! and the replies then say why. Objects are named by ids, so no address that comes from JavaScript
//! is ever followed, and there is no `unsafe` block.

mod column;
mod ease;
mod events;
mod failure;
mod host;
mod memory;
mod path;
mod pool;
mod sample;
mod spawn;
mod steer;
