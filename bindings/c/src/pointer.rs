//! The host's pointers, and the checks that come before any use of one.

use std::ffi::{CStr, c_char};

use bytemuck::Pod;

use crate::status::{Result, TwsStatus};

/// A `const T *` from the host.
#[repr(transparent)]
pub struct In<T>(*const T);

/// A `T *` from the host, to memory that may be uninitialised.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// Where a result will go. It is checked before a call changes anything, and filled last, so it may
/// be the same memory as an input.
pub struct Slot<T>(Option<*mut T>);

pub fn check(name: &str, address: usize, alignment: usize) -> Result {
    if address == 0 {
        Err(TwsStatus::NullPointer.because(format_args!("`{name}` is null")))
    } else if !address.is_multiple_of(alignment) {
        Err(TwsStatus::BadPointer
            .because(format_args!("`{name}` is not aligned to {alignment} bytes")))
    } else {
        Ok(())
    }
}

/// Checks that `count` is within its limit, and that so many elements can start at `address`.
pub fn check_count(name: &str, address: usize, size: usize, count: usize, limit: usize) -> Result {
    let limit = limit.min((isize::MAX as usize).min(usize::MAX - address) / size);
    if count > limit {
        return Err(TwsStatus::OutOfRange
            .because(format_args!("`{name}` has a count of {count}, but the most is {limit}")));
    }
    Ok(())
}

/// Checks an array with room for `capacity` elements, which is to take `found` of them.
pub fn check_room(
    name: &str,
    address: usize,
    size: usize,
    capacity: usize,
    found: usize,
) -> Result {
    check_count(name, address, size, capacity, usize::MAX)?;
    if found > capacity {
        return Err(TwsStatus::ShortBuffer
            .because(format_args!("`{name}` has room for {capacity}, but {found} were found")));
    }
    Ok(())
}

impl<T> In<T> {
    pub fn raw(&self) -> *const T {
        self.0
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Copies the `U` that a `T` begins with. The rest of a union may never have been written.
    pub fn read_start<U: Pod>(&self, name: &str) -> Result<U> {
        const { assert!(size_of::<U>() <= size_of::<T>()) };
        check(name, self.0.addr(), align_of::<T>())?;
        // SAFETY: The host promises a `T` here, a `U` is no larger, and any bits make a `U`.
        Ok(unsafe { self.0.cast::<U>().read_unaligned() })
    }

    /// An array of `U`, each of which is one or more `T`. It may be null if it is empty.
    ///
    /// # Safety
    /// `count` is the one that the host gave with this pointer.
    pub unsafe fn array<U: Pod>(&self, name: &str, count: usize, limit: usize) -> Result<&[U]> {
        if count == 0 {
            return Ok(&[]);
        }
        check(name, self.0.addr(), align_of::<U>())?;
        check_count(name, self.0.addr(), size_of::<U>(), count, limit)?;
        // SAFETY: It is aligned, not null and not too long for a slice. The host promises `count`
        // elements that stay as they are, and any bits make a `U`.
        Ok(unsafe { std::slice::from_raw_parts(self.0.cast(), count) })
    }
}

impl In<c_char> {
    pub fn text(&self, name: &str) -> Result<&str> {
        check(name, self.0.addr(), 1)?;
        // SAFETY: It is not null, and the host promises a string that ends in a zero.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|error| {
            let good = error.valid_up_to();
            TwsStatus::BadText.because(format_args!("`{name}` is not UTF-8 after {good} bytes"))
        })
    }
}

impl<T> Out<T> {
    pub fn raw(&self) -> *mut T {
        self.0
    }

    pub fn required(&self, name: &str) -> Result<Slot<T>> {
        check(name, self.0.addr(), align_of::<T>()).map(|()| Slot(Some(self.0)))
    }

    /// For a result that the host may decline by passing null.
    pub fn optional(&self, name: &str) -> Result<Slot<T>> {
        if self.0.is_null() { Ok(Slot(None)) } else { self.required(name) }
    }
}

impl<T> Slot<T> {
    pub fn put(self, value: T) -> Result {
        // SAFETY: The host promises room for a `T`.
        unsafe { self.put_all([value]) }
    }

    /// # Safety
    /// The host has promised room for this many.
    pub unsafe fn put_all(self, values: impl IntoIterator<Item = T>) -> Result {
        if let Some(first) = self.0 {
            for (index, value) in values.into_iter().enumerate() {
                // SAFETY: It was checked to be aligned, the caller vouches for the room, and `write`
                // does not read what was there.
                unsafe { first.add(index).write(value) };
            }
        }
        Ok(())
    }
}
