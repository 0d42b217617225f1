//! The promises of `docs/guarantees.md`, one topic a module.

mod determinism;
mod hostile;
#[path = "../script/mod.rs"]
mod script;
