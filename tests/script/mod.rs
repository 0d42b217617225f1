//! Calls to the whole public API, chosen by a string of bytes.
//!
//! The hardening tests give it seeded bytes, the fuzzer its own, and the platform check compares
//! all that it observes between builds. So it uses no maths that could differ between platforms.

pub mod chains;
pub mod dice;
pub mod hits;
pub mod log;
pub mod motions;
pub mod patterns;
pub mod pools;
pub mod scenario;
pub mod shots;
pub mod stock;
pub mod timelines;
