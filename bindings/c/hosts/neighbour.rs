//! Another Rust static library, with a runtime of its own.

use std::panic::{catch_unwind, resume_unwind};

/// Returns `number` by way of a panic, which takes an allocator and an unwinder that work.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_echo(number: u32) -> u32 {
    let panic = catch_unwind(|| resume_unwind(Box::new(number))).unwrap_err();
    panic.downcast().map_or(0, |number| *number)
}
