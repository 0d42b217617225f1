//! The largest inputs that the crate accepts. Anything beyond them gets an [`Error`](crate::Error).
//!
//! A later version may accept more, and never less.

/// Entities in one pool.
pub const MAX_ENTITIES: usize = 1 << 28;

/// Bytes in an entity's [payload](crate::Pool::with_payload).
pub const MAX_PAYLOAD_BYTES: usize = 256;

/// The magnitude of any coordinate, distance or speed. It leaves room for overshoot and for accumulated laps, so
/// that no output overflows.
pub const MAX_COORDINATE: f32 = 1e18;

/// Seconds in a duration, delay, gap, seek or step: about 31 years.
pub const MAX_SECONDS: f64 = 1e9;

/// Seconds that a pool's clock can run for, after time scaling: about 95 years.
pub const MAX_CLOCK_SECONDS: f64 = 3e9;

/// Seconds, after time scaling, between a pool's clock and a [sample](crate::Sample::at).
pub const MAX_SAMPLE_OFFSET: f64 = 600.0;

/// The magnitude of an entity's rate, a pool's time scale or a follower's scale.
pub const MAX_FACTOR: f32 = 1e6;

/// The magnitude of an ease's output, and of its overshoot or control points.
pub const MAX_EASE_OUTPUT: f32 = 1e3;

/// Cubic pieces in the table of a [custom ease](crate::Ease::from_fn).
pub const MAX_EASE_PIECES: usize = 1 << 14;

/// Bytes in the name of an ease, unless it is a CSS `linear()`.
pub const MAX_NAME_BYTES: usize = 256;

/// Bytes in the text of a CSS `linear()`.
pub const MAX_LINEAR_BYTES: usize = 1 << 23;

/// Stops in a CSS `linear()`.
pub const MAX_LINEAR_STOPS: usize = 1 << 16;

/// Points in the description of a path, control points included.
pub const MAX_PATH_POINTS: usize = 400_000;

/// Points in one Bézier curve of a path.
pub const MAX_BEZIER_POINTS: usize = 512;

/// The finest tolerance of a path with curves, as a share of its length. It is finer than an `f32`
/// distance can tell.
pub const MIN_PATH_TOLERANCE: f64 = 1e-8;

/// Cubic pieces in the table of a path.
pub const MAX_PATH_PIECES: usize = 1 << 21;

/// Bytes of SVG path data.
pub const MAX_SVG_BYTES: usize = 1 << 24;

/// Marks on one path.
pub const MAX_MARKS: usize = 1 << 16;

/// [Slows](crate::Followers::slow) on one follower at a time.
pub const MAX_SLOWS: usize = 1 << 10;

/// Cycles in a [wave](crate::Wave).
pub const MAX_WAVE_CYCLES: f32 = 1e3;

/// [Swings](crate::Effect::swings) or hops in one lap of an effect.
pub const MAX_SWINGS: u32 = 100_000;

/// Keys in a [curve](crate::Curve), and in the whole cycles of its span.
pub const MAX_KEYS: usize = 1 << 20;

/// Cubic pieces that follow the [weighted](crate::Keyframe::weights) segments in a curve's span.
pub const MAX_WEIGHTED_PIECES: usize = 1 << 20;

/// The least seconds from one key of a curve to the next.
pub const MIN_KEY_SPACING: f64 = 1e-9;

/// The least damping ratio of a spring, at which it rings 1,500 times. Critical damping is 1.
pub const MIN_DAMPING_RATIO: f64 = 1e-3;

/// The greatest damping ratio of a spring.
pub const MAX_DAMPING_RATIO: f64 = 1e3;

/// The magnitude of a coordinate of a colour that is [converted](crate::ColorSpace::convert).
pub const MAX_COLOR: f32 = 1e6;

/// The magnitude of a [shot's](crate::Shot) speed, acceleration, gravity or wave amplitude.
pub const MAX_SHOT_SPEED: f32 = 1e12;

/// The magnitude of a shot's turn rate, turn limit, drag or wave frequency.
pub const MAX_SHOT_RATE: f32 = 1e6;

/// Legs and splits in one [plan](crate::Plan).
pub const MAX_LEGS: usize = 1 << 10;

/// Generations of shots that one can [split](crate::Shot::split) into.
pub const MAX_SPLIT_DEPTH: usize = 32;

/// Entities in one burst of a [pattern](crate::Pattern), counting all that they will split into. It is also
/// where an emitter [holds its fire](crate::EventKind::Overflowed).
pub const MAX_PATTERN_ENTITIES: usize = 1 << 22;

/// The least seconds from one burst of a pattern to the next.
pub const MIN_BURST_INTERVAL: f64 = 1e-9;

/// [Targets](crate::Target) in one step.
pub const MAX_TARGETS: usize = 1 << 22;

/// [Hits](crate::Hit) in one step, grazes included.
pub const MAX_HITS: usize = 1 << 22;

/// Targets that a pool's live entities have [pierced](crate::Hitbox::pierce) or grazed, in all.
pub const MAX_PIERCED: usize = 1 << 23;

/// Straight parts that one entity's way through one step is cut into, to find its hits. Nothing is refused for
/// this: a way that needs more is followed less closely than the [tolerance](crate::Pool::set_hit_tolerance) asks.
pub const MAX_CHORDS: usize = 1 << 12;
