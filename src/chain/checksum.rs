//! Hashing state alike on every platform.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

#[derive(Default)]
pub(super) struct Checksum(Xxh3Default);

impl Checksum {
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }

    pub fn add_floats<T: bytemuck::Pod>(&mut self, numbers: &[T]) {
        self.write(bytemuck::cast_slice(numbers));
    }
}

impl Hasher for Checksum {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }
}
