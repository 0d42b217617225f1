//! Any text as the name of an ease or of a backend.

#![no_main]

use script::dice::Dice;
use script::log::Log;
use script::stock::read_ease;
use tweenswarm::limits::MAX_NAME_BYTES;
use tweenswarm::{Backend, Ease};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let log = &mut Log::default();
    log.outcome(text.parse::<Backend>());
    let Some(ease) = log.outcome(text.parse::<Ease>()) else { return };
    read_ease(&ease, &mut Dice::new(text.as_bytes(), 128), log);
    log.floats(&(0..=64_u8).map(|i| ease.sample(f32::from(i) / 64.0)).collect::<Vec<_>>());
    assert_eq!(ease.to_string().parse().as_ref(), Ok(&ease));
    for typed in [format!("\u{feff} \"{text}\";\r\n"), text.to_ascii_uppercase()] {
        assert!(typed.len() > MAX_NAME_BYTES || typed.parse().as_ref() == Ok(&ease), "{typed:?}");
    }
});
