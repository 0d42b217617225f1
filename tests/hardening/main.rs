//! The promises of `docs/guarantees.md`, one topic a module.

mod determinism;
mod hostile;
mod panics;
mod rollback;
#[path = "../script/mod.rs"]
mod script;
mod soak;
mod stack;
