//! Sequences of calls on any kind of pool, or on chains.

#![no_main]

use script::dice::Dice;
use script::{chains, pools};
use tweenswarm::Backend;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [kind, wildness, rest @ ..] = bytes else { return };
    let kind = usize::from(*kind) % (pools::KINDS.len() + 1);
    let play = pools::KINDS.get(kind).copied().unwrap_or(chains::play);
    play(Dice::new(rest, *wildness), Backend::best());
});
