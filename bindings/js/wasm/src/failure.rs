//! Why a call was refused, in the form that JavaScript throws.

use tweenswarm::Error;

pub struct Failure {
    /// One of `ErrorCode` in `error.ts`.
    pub code: &'static str,
    pub message: String,
    /// The item of a batch, or the point of a path, that was refused.
    pub index: Option<usize>,
}

impl Failure {
    pub fn incompatible(message: &str) -> Self {
        Self { code: "incompatible", message: message.to_owned(), index: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (cause, index) = match &error {
            Error::Batch { index, cause, .. } | Error::Point { index, cause, .. } => {
                (&**cause, Some(*index))
            }
            other => (other, None),
        };
        let code = match cause {
            Error::Parse { .. } | Error::Svg { .. } => "parse",
            Error::Incompatible { .. } | Error::EndlessInstant => "incompatible",
            Error::OutOfMemory | Error::TooManyEntities => "memory",
            _ => "range",
        };
        Self { code, message: error.to_string(), index }
    }
}

impl From<std::collections::TryReserveError> for Failure {
    fn from(_: std::collections::TryReserveError) -> Self {
        Error::OutOfMemory.into()
    }
}
