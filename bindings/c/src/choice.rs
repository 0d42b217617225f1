//! Enums, flags and optional numbers, as the host gives them.

use std::marker::PhantomData;

use replace_with::replace_with_or_abort;

use crate::status::{Result, TwsStatus};

/// Marks a `float` or `double` of a definition as not given. It is -2^64, which no field accepts.
pub const TWS_UNSET: f32 = -18446744073709551616.0;

/// An enum of the header.
pub trait Choice: Sized + 'static {
    type Meaning: Copy;
    const NAME: &str;
    /// Every variant, in the order of their values from 0.
    const ALL: &[(Self, Self::Meaning)];
}

/// An `E` from the host, which may be any number and so must not be a Rust enum.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Raw<E>(u32, PhantomData<E>);

impl<E: Choice> Raw<E> {
    pub fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }

    #[inline]
    pub fn get(&self, name: &str) -> Result<E::Meaning> {
        E::ALL.get(self.0 as usize).map(|&(_, meaning)| meaning).ok_or_else(|| {
            let (number, kind, last) = (self.0, E::NAME, E::ALL.len() - 1);
            TwsStatus::BadEnum
                .because(format_args!("`{name}` is {number}, but a {kind} is from 0 to {last}"))
        })
    }
}

/// Whether each of the `known` flags is set. Any other is refused.
#[inline]
pub fn flags<const N: usize>(flags: u32, known: [u32; N]) -> Result<[bool; N]> {
    match known.iter().fold(flags, |rest, flag| rest & !flag) {
        0 => Ok(known.map(|flag| flags & flag != 0)),
        unknown => {
            Err(TwsStatus::BadEnum
                .because(format_args!("`flags` has the unknown bits {unknown:#x}")))
        }
    }
}

/// `flag` if it is `set`.
pub fn flag(flag: u32, set: bool) -> u32 {
    if set { flag } else { 0 }
}

#[inline]
pub fn given<T: From<f32> + PartialEq>(number: T) -> Option<T> {
    (number != TWS_UNSET.into()).then_some(number)
}

/// The number, unless it is its type's default: zero, or no rotation.
#[inline]
pub fn nonzero<T: Default + PartialEq>(number: T) -> Option<T> {
    (number != T::default()).then_some(number)
}

/// Builder calls that depend on what a definition holds. Unless they are inlined, each copies the
/// whole builder.
pub trait Maybe: Sized {
    #[inline(always)]
    fn when(self, asked: bool, apply: impl FnOnce(Self) -> Self) -> Self {
        if asked { apply(self) } else { self }
    }

    #[inline(always)]
    fn maybe<T>(self, option: Option<T>, apply: impl FnOnce(Self, T) -> Self) -> Self {
        match option {
            Some(value) => apply(self, value),
            None => self,
        }
    }

    /// As [`Maybe::maybe`], in place. A shot is too large for the compiler to keep in registers, so a
    /// chain of calls by value copies it at each link, even for an option that is not given.
    #[inline(always)]
    fn set<T>(&mut self, option: Option<T>, apply: impl FnOnce(Self, T) -> Self) -> &mut Self {
        if let Some(value) = option {
            replace_with_or_abort(
                self,
                #[inline(always)]
                |builder| apply(builder, value),
            );
        }
        self
    }
}

impl<T> Maybe for T {}
