//! Why a call was refused, in the form that JavaScript throws.

use tweenswarm::Error;

pub struct Failure {
    /// One of `ErrorCode` in `error.ts`.
    pub code: &'static str,
    pub message: String,
    /// The item of a batch, or the point or mark of a path, that was refused.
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
            Error::Item { index, cause, .. } => (&**cause, Some(*index)),
            other => (other, None),
        };
        let code = match cause {
            Error::Parse { .. } | Error::Svg { .. } => "parse",
            Error::Incompatible { .. } | Error::EndlessInstant => "incompatible",
            Error::OutOfMemory => "memory",
            _ => "range",
        };
        let message = match error {
            // The core also advises a larger tolerance, which `Ease.fromFunction` does not take.
            Error::EaseTooRough { .. } => {
                "the ease is too rough to be followed to within 1e-5: make it smoother".to_owned()
            }
            other => other.to_string(),
        };
        Self { code, message, index }
    }
}

impl From<std::collections::TryReserveError> for Failure {
    fn from(_: std::collections::TryReserveError) -> Self {
        Error::OutOfMemory.into()
    }
}
