//! Statuses and their messages, and the guard that every call runs in.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tweenswarm::Error;

/// What a call returns. Later versions may add reasons, so treat any but 0 as a refusal.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwsStatus {
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// A pointer is misaligned, or leads to another type of object.
    BadPointer = 2,
    /// A struct has a size that no version gave it, or uses a field that this version lacks.
    BadSize = 3,
    /// An enum or a set of flags has a value that this version does not know.
    BadEnum = 4,
    /// A number or a count is NaN or past a limit.
    OutOfRange = 5,
    /// Things that make no sense together, such as a wave in a pool of floats.
    Incompatible = 6,
    /// An ease's name or SVG path data was not understood.
    BadText = 7,
    /// A buffer's capacity or stride is too small.
    ShortBuffer = 8,
    /// Two buffers share bytes.
    Overlap = 9,
    /// A handle, an anchor or an emitter is null, or is gone, or is from another kind of pool.
    StaleHandle = 10,
    /// This build, processor or process cannot do it.
    Unavailable = 11,
    OutOfMemory = 12,
    /// A bug in the library. The pool may be half changed: restore it or destroy it.
    Internal = 13,
    /// tws_pool_step_against() ran out of room for hits. It has finished the step as if the targets
    /// had gone part-way through, and has written its events and the hits that took effect.
    TooManyHits = 14,
}

/// Why a call was refused.
#[derive(Debug)]
pub struct Refusal {
    pub status: TwsStatus,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

impl TwsStatus {
    #[cold]
    pub fn because(self, message: impl Display) -> Refusal {
        Refusal { status: self, message: message.to_string() }
    }

    fn of(error: &Error) -> Self {
        match error {
            Error::Item { cause, .. } => Self::of(cause),
            Error::Incompatible { .. } | Error::EndlessInstant => Self::Incompatible,
            Error::Parse { .. } | Error::Svg { .. } => Self::BadText,
            Error::BufferTooShort { .. } | Error::StrideTooSmall { .. } => Self::ShortBuffer,
            Error::BackendUnavailable { .. } => Self::Unavailable,
            Error::OutOfMemory => Self::OutOfMemory,
            _ => Self::OutOfRange,
        }
    }
}

impl Refusal {
    /// Says which part of the input it is about.
    pub fn within(self, part: impl Display) -> Self {
        self.status.because(format_args!("{part}: {}", self.message))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match TwsStatus::of(&error) {
            // The core's advice names the builder call to make, and a host has a field to set.
            status @ TwsStatus::Incompatible => status.because(
                error.to_string().replace(": call `", ": set `").replace("`lasting`", "`duration`"),
            ),
            status => status.because(error),
        }
    }
}

/// Refuses `what` if it was `asked` for.
pub fn forbid(asked: bool, what: &str, needs: &str) -> Result {
    if asked { Err(incompatible(what, needs)) } else { Ok(()) }
}

pub fn incompatible(what: &str, needs: impl Display) -> Refusal {
    TwsStatus::Incompatible.because(format_args!("{what} needs {needs}"))
}

/// An empty list with room for a number of items that the host chose.
pub fn list<T>(room: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(room).map_err(|_| Error::OutOfMemory)?;
    Ok(list)
}

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // An array has no destructor, which would keep a shared library from being unloaded.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Runs the body of an exported function.
#[inline]
pub fn call(body: impl FnOnce() -> Result) -> TwsStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => TwsStatus::Ok,
        Ok(Err(refusal)) => report(&refusal),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            report(&TwsStatus::Internal.because(format_args!("a bug in tweenswarm: {text}")))
        }
    }
}

#[cold]
fn report(Refusal { status, message }: &Refusal) -> TwsStatus {
    let length = (0..MESSAGE_BYTES).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0);
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..length].copy_from_slice(&message.as_bytes()[..length]);
    MESSAGE.set(bytes);
    *status
}

/// Why this thread's latest refused call was refused, in UTF-8, or "" if none has been. The text is
/// the library's, and changes at the thread's next refusal.
#[unsafe(no_mangle)]
pub extern "C" fn tws_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> String {
        let bytes = MESSAGE.get();
        std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap().to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(call(|| panic!("plain")), TwsStatus::Internal);
        assert_eq!(message(), "a bug in tweenswarm: plain");
        let row = std::hint::black_box(7);
        assert_eq!(call(|| panic!("row {row}")), TwsStatus::Internal);
        assert_eq!(message(), "a bug in tweenswarm: row 7");
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        call(|| Err(TwsStatus::BadText.because("é".repeat(MESSAGE_BYTES))));
        assert_eq!(message(), "é".repeat(MESSAGE_BYTES / 2 - 1));
    }

    #[test]
    fn each_thread_has_its_own_message() {
        call(|| Err(TwsStatus::BadText.because("mine")));
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
        assert_eq!(message(), "mine");
    }

    #[test]
    fn a_list_too_large_for_memory_is_refused() {
        assert_eq!(list::<u64>(usize::MAX / 8).unwrap_err().status, TwsStatus::OutOfMemory);
    }
}
