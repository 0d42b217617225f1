//! Values on their way to the host.

use std::fmt;

use super::Host;
use crate::Value;

/// The most values in a [`Chunk`].
pub(super) const CHUNK: usize = 64;

/// Some values of one property, each with its target.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a, T, V> {
    /// Either of these two may go on past the last write.
    pub targets: &'a [T],
    pub values: &'a [V],
    /// A bit for each that is not to be written.
    pub skipped: u64,
}

impl<T: Copy, V: Value> Chunk<'_, T, V> {
    #[inline]
    pub fn len(self) -> usize {
        self.targets.len().min(self.values.len())
    }

    /// Returns a bit for each target for which `write` gave `None`.
    #[inline(always)]
    pub fn each(self, mut write: impl FnMut(T, V) -> Option<()>) -> u64 {
        let mut failed = 0;
        // With a single call of `write`, that is inlined however large it is.
        for (bit, (&target, &value)) in self.targets.iter().zip(self.values).enumerate() {
            if self.skipped >> bit & 1 == 0 && write(target, value).is_none() {
                failed |= 1 << bit;
            }
        }
        failed
    }

    /// As [`Self::each`], for a `write` that is so small that the test for a skipped value would slow it.
    #[inline]
    pub fn each_small(self, mut write: impl FnMut(T, V) -> Option<()>) -> u64 {
        if self.skipped == 0 {
            Self { skipped: 0, ..self }.each(&mut write)
        } else {
            self.each(&mut write)
        }
    }
}

/// Writes a chunk, and returns a bit for each target that lacks the property.
pub(super) type Sink<'a, T, V> = dyn FnMut(Chunk<'_, T, V>) -> u64 + 'a;

/// Hands all its chunks to a sink, and notes which writes failed. A later call forgets what an earlier one noted.
pub(super) type Source<'a, T, V> = dyn FnMut(&mut Sink<'_, T, V>) + 'a;

/// Many values of one property, on their way to the host. See [`Property::batched`](super::Property::batched).
pub struct Writes<'a, H: Host, V> {
    pub(super) count: usize,
    pub(super) source: &'a mut Source<'a, H::Target, V>,
}

impl<H: Host, V: Value> Writes<'_, H, V> {
    /// The most calls that [`Writes::each`] will make.
    #[inline]
    #[must_use]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Hands `write` each target and its value. It gives `None` if the target is gone or lacks the property.
    ///
    /// You may call this again, and only the last call's `None`s count.
    #[inline]
    pub fn each(&mut self, mut write: impl FnMut(H::Target, V) -> Option<()>) {
        (self.source)(&mut |chunk| chunk.each(&mut write));
    }
}

impl<H: Host, V: Value> fmt::Debug for Writes<'_, H, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writes").field("count", &self.count).finish_non_exhaustive()
    }
}
