//! The C library as a wasm module. Its only caller is the TypeScript in `../src`.
//!
//! The module exports every `tws_` function. This crate adds the two things that a C program has and
//! JavaScript lacks: memory to pass pointers to, and a pointer to a function of its own.

use tweenswarm_c as _;

mod ease;
mod memory;
