//! The C library as a wasm module. Its only caller is the TypeScript in `../src`.
//!
//! The module exports the `tws_` functions that it calls. This crate adds what a C program has and JavaScript
//! lacks: memory to pass pointers to, a pointer to a function of its own, and cheap loops over
//! structs and handles. `engine/exports.ts` declares those.

use tweenswarm_c as _;

mod each;
mod ease;
mod memory;
mod rows;
