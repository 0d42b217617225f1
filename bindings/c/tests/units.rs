//! Runs the unit tests of the two modules that have any. A test build of the whole crate would compile
//! the core again for every kind of pool.

#![allow(dead_code)]

#[path = "../src/library.rs"]
mod library;
#[path = "../src/status.rs"]
mod status;
