//! Copying state into memory that is already there.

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
