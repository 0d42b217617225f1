//! All that a script observes, checked to be finite and folded into one hash.

use std::fmt::{self, Debug, Write};

use bytemuck::Pod;
use tweenswarm::{Event, Value};
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Default)]
pub struct Log(Xxh3Default);

impl Write for Log {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        assert!(!matches!(text, "NaN" | "inf"), "an output is not finite");
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl Log {
    pub fn hash(&self) -> u64 {
        self.0.digest()
    }

    /// A float prints differently for any other bits.
    pub fn note(&mut self, seen: impl Debug) {
        write!(self, "{seen:?};").unwrap();
    }

    /// For anything made of `f32`s.
    pub fn floats<T: Pod>(&mut self, values: &[T]) {
        let numbers: &[f32] = bytemuck::cast_slice(values);
        assert!(numbers.iter().all(|x| x.is_finite()), "an output is not finite");
        self.bytes(numbers);
    }

    pub fn bytes<T: Pod>(&mut self, values: &[T]) {
        self.0.update(bytemuck::cast_slice(values));
    }

    pub fn event<V: Value>(&mut self, event: &Event<V>) {
        assert!((0.0..f64::INFINITY).contains(&event.left_over()), "{event:?}");
        self.note((event.kind(), event.is_heading_back()));
        self.bytes(&[event.handle().into(), event.tag(), event.left_over().to_bits()]);
        self.floats(&[event.value()]);
    }

    /// Notes only whether it was refused, so that a message can be reworded.
    pub fn outcome<T>(&mut self, result: Result<T, impl std::error::Error>) -> Option<T> {
        self.note(result.is_ok());
        result.inspect_err(|error| assert!(error.to_string().contains(' '))).ok()
    }
}

#[test]
fn the_log_notices_a_number_that_is_not_finite() {
    for x in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let notices = |note: fn(&mut Log, f32)| {
            std::panic::catch_unwind(|| note(&mut Log::default(), x)).is_err()
        };
        assert!(notices(|log, x| log.floats(&[0.0, x])));
        assert!(notices(|log, x| log.note(Some(tweenswarm::Vec2::new(0.0, x)))));
        assert!(notices(|log, x| log.note(f64::from(x))));
    }
}
