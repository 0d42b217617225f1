//! Structs that can gain fields without breaking hosts that were compiled before they did.
//!
//! The host says how large its struct is, and only that many bytes are read or written. To grow one:
//! add fields at its end, leave no padding, and have zero mean what the library did without them.
//! Leave `FIRST_SIZE` alone.

use std::ptr;

use crate::pointer::{In, Out, check, check_count};
use crate::status::{Result, TwsStatus};

/// Bytes. A larger size is taken to be garbage.
const MAX_SIZE: usize = 4096;
/// All that is asked of a pointer or a size, since a new field may raise the struct's own alignment.
const ALIGNMENT: usize = 4;

/// # Safety
/// The type is `repr(C)` with no padding, and all zeros are a valid value of it.
pub unsafe trait Growable: Sized {
    const NAME: &str;
    /// Bytes in its first version.
    const FIRST_SIZE: usize;

    fn zeroed() -> Self {
        // SAFETY: The trait demands that this is valid.
        unsafe { std::mem::zeroed() }
    }
}

/// A struct that the host fills in.
///
/// # Safety
/// It begins with its size as a `u32`, and any bits are a valid value of it.
pub unsafe trait Definition: Growable {
    /// Apart from the size.
    fn defaults() -> Self;
}

#[inline]
pub fn check_size<T: Growable>(size: usize) -> Result {
    if (T::FIRST_SIZE..=MAX_SIZE).contains(&size) && size.is_multiple_of(ALIGNMENT) {
        return Ok(());
    }
    Err(TwsStatus::BadSize.because(format_args!(
        "a {} has {} bytes in this version, and in none has {size}: was it initialised?",
        T::NAME,
        size_of::<T>()
    )))
}

/// Checks a field that fills what would be padding, so that it can be given a meaning later.
pub fn check_reserved(reserved: u32) -> Result {
    if reserved == 0 { Ok(()) } else { Err(TwsStatus::BadSize.because("`reserved` is not 0")) }
}

/// Writes `value` as a struct of `size` bytes: cut short, or with zeros for the fields it lacks.
///
/// # Safety
/// `to` has room for `size` bytes.
#[inline]
pub unsafe fn write<T: Growable>(value: &T, to: *mut u8, size: usize) {
    let shared = size.min(size_of::<T>());
    // SAFETY: Both have `shared` bytes, `value` is ours and so elsewhere, and the zeros end at `size`.
    unsafe {
        ptr::copy_nonoverlapping(ptr::from_ref(value).cast(), to, shared);
        to.add(shared).write_bytes(0, size - shared);
    }
}

impl<T: Growable> Out<T> {
    /// # Safety
    /// `size` is the one that the host gave with this pointer.
    pub unsafe fn fill(&self, name: &str, size: usize, value: &T) -> Result {
        check(name, self.raw().addr(), ALIGNMENT)?;
        check_size::<T>(size)?;
        // SAFETY: The host promises `size` bytes.
        unsafe { write(value, self.raw().cast(), size) };
        Ok(())
    }
}

impl<T: Definition> Out<T> {
    /// # Safety
    /// `size` is the one that the host gave with this pointer.
    pub unsafe fn initialise(&self, size: usize) -> Result {
        // SAFETY: The caller vouches for `size`. Once `fill` has accepted it and the pointer, there
        // is an aligned `u32` at the start.
        unsafe {
            self.fill("def", size, &T::defaults())?;
            self.raw().cast::<u32>().write(size as u32);
        }
        Ok(())
    }
}

/// An array of definitions whose stride is the size in the first.
pub struct Definitions<'a, T> {
    first: &'a In<T>,
    stride: usize,
    count: usize,
}

impl<T: Definition> In<T> {
    #[inline(always)]
    pub fn definition(&self, name: &str) -> Result<T> {
        // SAFETY: The host promises one definition.
        unsafe { self.definitions(name, 1, 1) }?.get(0)
    }

    /// # Safety
    /// `count` is the one that the host gave with this pointer, and is not 0.
    #[inline(always)]
    pub unsafe fn definitions(
        &self,
        name: &str,
        count: usize,
        limit: usize,
    ) -> Result<Definitions<'_, T>> {
        check(name, self.raw().addr(), ALIGNMENT)?;
        // SAFETY: It is aligned, and a definition of any version begins with its size.
        let stride = unsafe { self.raw().cast::<u32>().read() } as usize;
        check_size::<T>(stride)?;
        check_count(name, self.raw().addr(), stride, count, limit)?;
        Ok(Definitions { first: self, stride, count })
    }
}

impl<T: Definition> Definitions<'_, T> {
    /// A copy in this version's layout.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<T> {
        assert!(index < self.count);
        let (stride, shared) = (self.stride, self.stride.min(size_of::<T>()));
        let mut definition = T::zeroed();
        // SAFETY: The host promises `count` structs of `stride` bytes, each aligned for the `u32`
        // that it begins with. The copy fits both sides, and any bits make a `T`.
        let (size, unknown) = unsafe {
            let from = self.first.raw().cast::<u8>().add(index * stride);
            ptr::copy_nonoverlapping(from, ptr::from_mut(&mut definition).cast(), shared);
            (
                from.cast::<u32>().read(),
                std::slice::from_raw_parts(from.add(shared), stride - shared),
            )
        };
        if size as usize != stride {
            return Err(TwsStatus::BadSize.because(format_args!(
                "its size is {size}, but that of the first is {stride}: was it initialised?"
            )));
        }
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(TwsStatus::BadSize.because(format_args!(
                "the {} uses a field past the {shared} bytes that this version knows",
                T::NAME
            )));
        }
        Ok(definition)
    }
}
