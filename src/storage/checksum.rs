//! A hash of numbers by their bits.

use bytemuck::Pod;
use xxhash_rust::xxh3::Xxh3Default;

/// Give it no `usize`, whose size differs between platforms.
pub(crate) struct Checksum(Xxh3Default);

impl Checksum {
    pub fn of(fill: impl FnOnce(&mut Self)) -> u64 {
        let mut checksum = Self(Xxh3Default::new());
        fill(&mut checksum);
        checksum.0.digest()
    }

    /// For as many numbers as what came before implies.
    #[inline]
    pub fn add<T: Pod>(&mut self, numbers: &[T]) {
        self.add_bytes(bytemuck::cast_slice(numbers));
    }

    /// The hasher is large, and would otherwise be copied into each of a hundred callers.
    #[inline(never)]
    fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// For any number of them.
    pub fn add_list<T: Pod>(&mut self, numbers: &[T]) {
        self.add(&[numbers.len() as u64]);
        self.add(numbers);
    }

    /// For a number that may be missing.
    #[inline]
    pub fn add_option<T: Pod>(&mut self, number: Option<T>) {
        self.add_list(number.as_slice());
    }

    /// As [`Self::add`], gathering them first, since each call has a fixed cost.
    #[inline]
    pub fn add_each<T: Pod>(&mut self, numbers: impl IntoIterator<Item = T>) {
        let mut numbers = numbers.into_iter().peekable();
        while numbers.peek().is_some() {
            let mut strip = [T::zeroed(); 32];
            let count = strip.iter_mut().zip(&mut numbers).map(|(to, from)| *to = from).count();
            self.add(&strip[..count]);
        }
    }
}
