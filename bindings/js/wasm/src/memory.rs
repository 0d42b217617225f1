//! Lending the heap to JavaScript, and counting it.

use std::alloc::System;
use std::mem::MaybeUninit;
use std::ptr;

use cap::Cap;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Blocks are made of these, so that they are aligned for any struct.
type Word = MaybeUninit<u64>;

/// A block of at least so many bytes, or null if there is no room for one.
#[unsafe(no_mangle)]
extern "C" fn allocate(bytes: usize) -> *mut Word {
    let (mut block, words) = (Vec::new(), bytes.div_ceil(size_of::<Word>()));
    if block.try_reserve_exact(words).is_err() {
        return ptr::null_mut();
    }
    // SAFETY: There is room for so many, and a `Word` may be uninitialised.
    unsafe { block.set_len(words) };
    Box::<[Word]>::into_raw(block.into_boxed_slice()).cast()
}

/// # Safety
/// `allocate(bytes)` gave the block, and it is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn deallocate(block: *mut Word, bytes: usize) {
    let block = ptr::slice_from_raw_parts_mut(block, bytes.div_ceil(size_of::<Word>()));
    // SAFETY: The caller vouches that this is the box that `allocate` made.
    drop(unsafe { Box::from_raw(block) });
}

/// The bytes that are in use.
#[unsafe(no_mangle)]
extern "C" fn heap_bytes() -> usize {
    HEAP.allocated()
}
