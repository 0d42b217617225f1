//! An ease that is written in JavaScript.

use std::ffi::c_void;

// SAFETY: the import takes and returns a plain number. It catches what the user's function throws,
// so nothing unwinds through Rust's frames.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn custom_ease(t: f64) -> f64;
}

/// The `TwsEaseFunction` that calls it.
#[unsafe(no_mangle)]
extern "C" fn custom_ease_pointer() -> extern "C" fn(f64, *mut c_void) -> f64 {
    extern "C" fn forward(t: f64, _context: *mut c_void) -> f64 {
        custom_ease(t)
    }
    forward
}
