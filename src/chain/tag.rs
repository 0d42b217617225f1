//! How a row names the chain that it plays for.

/// What a row's tag holds: its run, its thread there, and whether another row has the say.
#[derive(Clone, Copy)]
pub(super) struct Tag(pub u64);

impl Tag {
    #[inline]
    pub fn new(run: u32, thread: u32, muted: bool) -> Self {
        Self(u64::from(muted) << 63 | u64::from(thread) << 32 | u64::from(run))
    }

    #[inline]
    pub fn run(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn thread(self) -> u32 {
        (self.0 << 1 >> 33) as u32
    }

    #[inline]
    pub fn is_muted(self) -> bool {
        self.0 >> 63 == 1
    }
}
