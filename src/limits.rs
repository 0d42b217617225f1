//! The largest inputs that the crate accepts. Anything beyond them gets an [`Error`](crate::Error).

/// Entities in one pool.
pub const MAX_ENTITIES: usize = 1 << 28;

/// The magnitude of any coordinate. It leaves room for overshoot and for accumulated laps, so
/// that no output overflows.
pub const MAX_COORDINATE: f32 = 1e18;

/// Seconds in a duration, delay, gap, seek or step: about 31 years.
pub const MAX_SECONDS: f64 = 1e9;

/// Seconds that a pool's clock can run for, after time scaling: about 95 years.
pub const MAX_CLOCK_SECONDS: f64 = 3e9;

/// Seconds, after time scaling, between a pool's clock and a [sample](crate::Sample::at).
pub const MAX_SAMPLE_OFFSET: f64 = 600.0;

/// The magnitude of an entity's speed or a pool's time scale.
pub const MAX_SPEED: f32 = 1e6;

/// The magnitude of an ease's output, and of its overshoot or control points.
pub const MAX_EASE_OUTPUT: f32 = 1e3;

/// Cubic pieces in the table of a [custom ease](crate::Ease::from_fn).
pub const MAX_EASE_PIECES: usize = 1 << 14;

/// Bytes in the name of an ease.
pub const MAX_NAME_BYTES: usize = 256;
