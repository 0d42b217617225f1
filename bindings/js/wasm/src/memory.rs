//! Counting the heap, and keeping the end of it free.
//!
//! The core reports a lack of memory for entities and snapshots, but aborts if it has none for small
//! things, such as a step's events. So what is large must not take the last of the memory.

use std::alloc::System;
use std::hint::black_box;

use cap::Cap;

use crate::host::{Host, Outcome, call};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Bytes that stay free for later calls: the events of some 30,000 entities.
const SPARE: usize = 4 << 20;

/// Bytes that must be free for the small things of the call itself.
const WORKING: usize = 1 << 20;

fn block(bytes: usize) -> Outcome<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes)?;
    // Or the compiler would remove an allocation that nothing uses.
    Ok(black_box(block))
}

/// As `call`, for a body that keeps what it allocates. It fails rather than leave less than `SPARE`.
pub fn growing_call(body: impl FnOnce(&mut Host) -> Outcome) -> f64 {
    call(|host| {
        let _spare = block(SPARE)?;
        drop(block(WORKING)?);
        body(host)
    })
}

/// The bytes that are in use.
#[unsafe(no_mangle)]
extern "C" fn heap_bytes() -> f64 {
    HEAP.allocated() as f64
}
