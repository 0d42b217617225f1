//! Why a call was refused.

use std::collections::TryReserveError;
use std::fmt;

use crate::limits::{
    MAX_CLOCK_SECONDS, MAX_EASE_PIECES, MAX_ENTITIES, MAX_HITS, MAX_PATH_PIECES, MAX_PIERCED,
    MIN_KEY_SPACING,
};

/// Why a call was refused. A refused call changes nothing.
///
/// Its message says what to change. The wording may differ between versions, so match on the variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// What the number was given as, in words for a person, such as `"the duration"`.
        what: &'static str,
        /// The number.
        value: f64,
        /// The least that is accepted.
        min: f64,
        /// The most that is accepted.
        max: f64,
    },
    /// An endless loop whose laps and gaps take no time.
    EndlessInstant,
    /// Two things that make no sense together.
    #[non_exhaustive]
    Incompatible {
        /// What was asked for, in words for a person.
        what: &'static str,
        /// What it needs, and the entity lacks.
        needs: &'static str,
    },
    /// Text that was not understood.
    #[non_exhaustive]
    Parse {
        /// The part that was not understood, cut short if it is long.
        found: String,
        /// What would have been understood in its place.
        expected: &'static str,
    },
    /// A custom ease that no table within the size limit follows closely enough.
    #[non_exhaustive]
    EaseTooRough {
        /// The tolerance that was asked for.
        tolerance: f64,
    },
    /// One of many things was refused, and so was the whole call.
    #[non_exhaustive]
    Item {
        /// What it was, in words for a person, such as `"key"` or `"point"`.
        what: &'static str,
        /// Its place among those given, from 0.
        index: usize,
        /// Why it was refused.
        cause: Box<Error>,
    },
    /// A key's time is not at least [`MIN_KEY_SPACING`] after that of the key before it.
    #[non_exhaustive]
    KeyOrder {
        /// The key's time.
        time: f64,
        /// The time of the key before it.
        previous: f64,
    },
    /// SVG path data that was not understood.
    #[non_exhaustive]
    Svg {
        /// The character at which it went wrong, counting from 1.
        position: usize,
        /// The text from there, cut short. It is empty at the end of the data.
        found: String,
        /// What would have been understood in its place.
        expected: &'static str,
    },
    /// A path whose table would have more than [`MAX_PATH_PIECES`].
    PathTooDetailed,
    /// An output buffer has room for fewer rows than the pool holds.
    #[non_exhaustive]
    BufferTooShort {
        /// Rows in the pool.
        needed: usize,
        /// Rows that fit in the buffer.
        room: usize,
    },
    /// A strided buffer's rows would overlap.
    #[non_exhaustive]
    StrideTooSmall {
        /// Bytes from one row to the next.
        stride: usize,
        /// Bytes that are written for each row.
        size: usize,
    },
    /// The backend is not in this build, or this processor lacks its instructions.
    #[non_exhaustive]
    BackendUnavailable {
        /// The name of the one that was asked for.
        backend: &'static str,
        /// The names of those that could be used.
        available: Vec<&'static str>,
    },
    /// The pool would hold more than [`MAX_ENTITIES`].
    TooManyEntities,
    /// The allocator refused the memory.
    OutOfMemory,
    /// The step would take the pool's clock past [`MAX_CLOCK_SECONDS`].
    ClockExhausted,
    /// A step would find more than [`MAX_HITS`], or leave more than [`MAX_PIERCED`] to be remembered. Unlike
    /// other errors, it comes after [the step](crate::Pool::step_against) has been taken.
    TooManyHits,
}

impl Error {
    pub(crate) fn parse(found: &str, expected: &'static str) -> Self {
        Self::Parse { found: found.chars().take(64).collect(), expected }
    }

    pub(crate) fn in_item(self, what: &'static str, index: usize) -> Self {
        Self::Item { what, index, cause: Box::new(self) }
    }

    pub(crate) fn out_of_memory(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Passes `value` on if it lies in `min..=max`.
#[inline]
pub(crate) fn in_range<T>(what: &'static str, value: T, min: T, max: T) -> Result<T, Error>
where
    T: Copy + PartialOrd + Into<f64>,
{
    if min <= value && value <= max {
        Ok(value)
    } else {
        Err(Error::OutOfRange { what, value: value.into(), min: min.into(), max: max.into() })
    }
}

/// Refuses the option `what` if it is idle for the lack of what it `needs`.
#[inline]
pub(crate) fn refuse_idle(
    is_idle: bool,
    what: &'static str,
    needs: &'static str,
) -> Result<(), Error> {
    if is_idle { Err(Error::Incompatible { what, needs }) } else { Ok(()) }
}

/// Prints a number as it was probably typed.
struct Typed(f64);

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wide, narrow) = (self.0, self.0 as f32);
        // Powers of ten are typed with an exponent, and counts are not.
        let is_count = wide.abs() < 1e10 && wide % 1.0 == 0.0 && wide % 1e5 != 0.0;
        let plain = wide == 0.0 || is_count || (1e-3..1e6).contains(&wide.abs());
        match (f64::from(narrow) == wide && !is_count, plain) {
            (true, true) => write!(f, "{narrow}"),
            (true, false) => write!(f, "{narrow:e}"),
            (false, true) => write!(f, "{wide}"),
            (false, false) => write!(f, "{wide:e}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { what, value, min, max } => {
                let [value, min, max] = [*value, *min, *max].map(Typed);
                write!(f, "{what} is {value}, but must be from {min} to {max}")
            }
            Self::EndlessInstant => {
                f.write_str("an endless loop must take time: give it a duration or a gap")
            }
            Self::Parse { found, expected } => {
                write!(f, "did not understand {found:?}: expected {expected}")
            }
            Self::EaseTooRough { tolerance } => write!(
                f,
                "the ease needs more than {MAX_EASE_PIECES} pieces to stay within {}: \
                 make it smoother or allow a larger tolerance",
                Typed(*tolerance)
            ),
            Self::Incompatible { what, needs } => write!(f, "{what} needs {needs}"),
            Self::Item { what, index, cause } => write!(f, "{what} {index}: {cause}"),
            Self::KeyOrder { time, previous } if time < previous => write!(
                f,
                "its time, {}, is before that of the key before it, {}: sort the keys by time",
                Typed(*time),
                Typed(*previous)
            ),
            Self::KeyOrder { time, .. } => write!(
                f,
                "its time, {}, is within {} of that of the key before it: to make a jump, use a constant segment",
                Typed(*time),
                Typed(MIN_KEY_SPACING)
            ),
            Self::Svg { position, found, expected } if found.is_empty() => {
                write!(f, "the SVG path data ends at character {position}: expected {expected}")
            }
            Self::Svg { position, found, expected } => write!(
                f,
                "did not understand {found:?} at character {position} of the SVG path data: expected {expected}"
            ),
            Self::PathTooDetailed => write!(
                f,
                "the path needs more than {MAX_PATH_PIECES} pieces: split it or allow a larger tolerance"
            ),
            Self::BufferTooShort { needed, room } => {
                write!(
                    f,
                    "the buffer has room for {room} rows, but {needed} are needed: lengthen it first, \
                     or give a `Vec` of instances to `instance_vec`, which resizes it"
                )
            }
            Self::StrideTooSmall { stride, size } => {
                write!(
                    f,
                    "the stride is {stride} bytes, but must be at least the {size} that a row takes, with any offsets of its fields"
                )
            }
            Self::BackendUnavailable { backend, available } => write!(
                f,
                "this build or processor lacks the {backend} backend: choose from {}",
                available.join(", ")
            ),
            Self::TooManyEntities => {
                write!(
                    f,
                    "a pool holds at most {MAX_ENTITIES} entities: remove some, or use another pool"
                )
            }
            Self::OutOfMemory => {
                f.write_str("the allocator refused the memory: hold fewer entities")
            }
            Self::TooManyHits => write!(
                f,
                "the step has over {MAX_HITS} hits, or over {MAX_PIERCED} targets have been pierced or grazed: \
                 use layers, or let hits end their entities"
            ),
            Self::ClockExhausted => write!(
                f,
                "the pool's clock would pass {} seconds: start a new pool",
                Typed(MAX_CLOCK_SECONDS)
            ),
        }
    }
}

impl std::error::Error for Error {}
