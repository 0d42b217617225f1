//! How a row names the chain that it plays for.

/// The tag of a row in a pool, which is not the tag that a user gives a chain. The low 32 bits are
/// its run's index, the next 31 its branch, and the top bit whether it is [muted](super::contest).
#[derive(Clone, Copy)]
pub(super) struct RowTag(pub u64);

impl RowTag {
    #[inline]
    pub fn new(run: u32, branch: u32, muted: bool) -> Self {
        Self(u64::from(muted) << 63 | u64::from(branch) << 32 | u64::from(run))
    }

    #[inline]
    pub fn run(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn branch(self) -> u32 {
        (self.0 << 1 >> 33) as u32
    }

    #[inline]
    pub fn is_muted(self) -> bool {
        self.0 >> 63 == 1
    }
}
