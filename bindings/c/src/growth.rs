//! Structs that can gain fields without breaking hosts that were compiled before they did.
//!
//! The host says how large its struct is, and only that many bytes are read or written. To grow one:
//! add fields at its end, leave no padding, and have zero mean what the library did without them.
//! Leave `FIRST_SIZE` alone.

use std::ptr;

use crate::pointer::{In, Out, Slot, check, check_count, check_room};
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
pub fn check_reserved<T: Default + PartialEq>(reserved: T) -> Result {
    if reserved == T::default() {
        Ok(())
    } else {
        Err(TwsStatus::BadSize.because("`reserved` is not 0"))
    }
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

/// Where the host is to be told of a list that the library lends it.
pub struct Loan<T> {
    first: Slot<*const T>,
    count: Slot<usize>,
    /// Bytes in the host's own struct.
    pub size: usize,
}

impl<T: Growable> Loan<T> {
    /// It is `None` if the host declines the list, with two nulls.
    pub fn new(
        first: (&str, &Out<*const T>),
        count: (&str, &Out<usize>),
        size: usize,
    ) -> Result<Option<Self>> {
        if first.1.raw().is_null() && count.1.raw().is_null() {
            return Ok(None);
        }
        let loan =
            Self { first: first.1.required(first.0)?, count: count.1.required(count.0)?, size };
        check_size::<T>(size).map(|()| Some(loan))
    }

    /// Lays `items` out as an array of the host's own struct. The memory is made of `u64`s for their
    /// alignment.
    pub fn lend(
        self,
        items: impl ExactSizeIterator<Item = Result<T>>,
        memory: &mut Vec<u64>,
    ) -> Result {
        let count = items.len();
        // The step has happened, so a refusal would be untrue. This aborts as the core's own list does.
        memory.resize(count.saturating_mul(self.size).div_ceil(8), 0);
        let places = bytemuck::cast_slice_mut::<u64, u8>(memory).chunks_exact_mut(self.size);
        for (item, place) in items.zip(places) {
            // SAFETY: `place` has `size` bytes, and a `T` has no padding to leave uninitialised there.
            unsafe { write(&item?, place.as_mut_ptr(), self.size) };
        }
        self.count.put(count)?;
        self.first.put(memory.as_ptr().cast())
    }
}

impl<T: Growable> Out<T> {
    /// Writes an array of the host's own struct, if there is room for all of it. It may be null if
    /// it has none.
    ///
    /// # Safety
    /// `capacity` and `size` are those that the host gave with this pointer.
    pub unsafe fn fill_all(
        &self,
        name: &str,
        capacity: usize,
        size: usize,
        values: &[T],
    ) -> Result {
        check_size::<T>(size)?;
        if capacity > 0 {
            check(name, self.raw().addr(), ALIGNMENT)?;
        }
        check_room(name, self.raw().addr(), size, capacity, values.len())?;
        for (index, value) in values.iter().enumerate() {
            // SAFETY: The host promises `capacity` structs of `size` bytes, and these are no more.
            unsafe { write(value, self.raw().cast::<u8>().add(index * size), size) };
        }
        Ok(())
    }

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
    pub fn len(&self) -> usize {
        self.count
    }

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
