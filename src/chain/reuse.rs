//! Copying state into memory that is already there, and hashing it alike on every platform.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

/// Implements `Clone` for a struct with these fields. Unlike a derived one, it does not ask that the host be
/// `Clone`, and its `clone_from` reuses each field's memory.
macro_rules! clone_fields {
    ($name:ident $(<$host:ident>)?: $($field:ident),+ $(,)?) => {
        impl$(<$host: $crate::chain::Host>)? Clone for $name$(<$host>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, other: &Self) {
                $(self.$field.clone_from(&other.$field);)+
            }
        }
    };
}
pub(super) use clone_fields;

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
