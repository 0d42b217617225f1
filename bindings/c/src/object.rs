//! The opaque objects that the host creates and destroys.

use crate::pointer::{In, check};
use crate::status::{Result, TwsStatus};

/// A type that the host sees only as a pointer.
pub trait Object: Send + Sync {
    const NAME: &str;
    /// Differs between any two types. Hosts such as C# keep every object as an untyped pointer.
    const LABEL: [u8; 8];
}

/// What a pointer to a `T` really leads to.
#[repr(C, align(8))]
struct Labelled<T> {
    label: [u8; 8],
    object: T,
}

/// A `T *` from the host, to an object that the call has to itself.
#[repr(transparent)]
pub struct Mut<T>(*mut T);

/// Hands `object` over to the host.
pub fn create<T: Object>(object: T) -> *mut T {
    Box::into_raw(Box::new(Labelled { label: T::LABEL, object })).cast()
}

/// # Safety
/// `pointer` is the host's.
#[inline]
unsafe fn labelled<T: Object>(name: &str, pointer: *const T) -> Result<*mut Labelled<T>> {
    check(name, pointer.addr(), 8)?;
    // SAFETY: The host promises a live object, and one of any type begins with its label.
    if unsafe { pointer.cast::<[u8; 8]>().read() } != T::LABEL {
        return Err(TwsStatus::BadPointer.because(format_args!("`{name}` is not a {}", T::NAME)));
    }
    Ok(pointer.cast_mut().cast())
}

impl<T: Object> In<T> {
    #[inline]
    pub fn object(&self, name: &str) -> Result<&T> {
        // SAFETY: The pointer is the host's, the label shows that `create::<T>` made it, and the
        // host promises that nothing changes it during the call.
        Ok(unsafe { &(*labelled(name, self.raw())?).object })
    }

    #[inline]
    pub fn optional_object(&self, name: &str) -> Result<Option<&T>> {
        (!self.is_null()).then(|| self.object(name)).transpose()
    }
}

impl<T: Object> Mut<T> {
    #[inline]
    pub fn object(&mut self, name: &str) -> Result<&mut T> {
        // SAFETY: The pointer is the host's, and the label shows that `create::<T>` made it. No
        // function borrows an object twice at once, and the host keeps other threads away.
        Ok(unsafe { &mut (*labelled(name, self.0)?).object })
    }

    pub fn address(&self) -> usize {
        self.0.addr()
    }

    /// Null is nothing to destroy, as for `free`.
    pub fn destroy(self, name: &str) -> Result {
        if !self.0.is_null() {
            // SAFETY: The pointer is the host's, the label shows that it is the box that
            // `create::<T>` made, and the host promises not to use it again.
            drop(unsafe { Box::from_raw(labelled(name, self.0)?) });
        }
        Ok(())
    }
}
