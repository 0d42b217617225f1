//! Choosing a backend and running a job on it.

use std::fmt;
use std::str::FromStr;

use super::Lanes;
use super::portable::Portable;
use super::scalar::Scalar;
#[cfg(all(feature = "avx", target_arch = "x86_64"))]
use super::x86::{Avx2, Avx512};
use crate::Error;

/// The instructions that a pool's kernels run on. Every backend gives the same bits.
///
/// ```
/// use tweenswarm::{Backend, Tweens};
///
/// let mut pool = Tweens::<f32>::new();
/// assert_eq!(pool.backend(), Backend::best());
/// pool.set_backend("scalar".parse()?)?;
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// One lane at a time. Always available.
    Scalar,
    /// Four lanes of SSE2, NEON or wasm simd128, as the build targets. Always available.
    Portable,
    /// Eight lanes. Needs the `avx` feature and an x86-64-v3 processor.
    Avx2,
    /// Sixteen lanes. Needs the `avx` feature and Ice Lake, Zen 4 or later.
    Avx512,
}

impl Backend {
    const ALL: [Self; 4] = [Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

    /// The backends that this build can run on this processor, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&backend| Engine::new(backend).is_some())
    }

    /// The widest available backend, which new pools use.
    #[must_use]
    pub fn best() -> Self {
        Engine::best().backend()
    }

    pub(crate) fn refusal(self) -> Error {
        let available = Self::available().map(Self::name).collect();
        Error::BackendUnavailable { backend: self.name(), available }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    /// Reads `scalar`, `portable`, `avx2` or `avx512`, ignoring case, spaces and punctuation.
    fn from_str(text: &str) -> Result<Self, Error> {
        let letters =
            || text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
        Self::ALL
            .into_iter()
            .find(|backend| letters().eq(backend.name().chars()))
            .ok_or_else(|| Error::parse(text, "a backend: scalar, portable, avx2 or avx512"))
    }
}

/// Work that can run on any lanes.
pub(crate) trait Job {
    fn run<L: Lanes>(self, lanes: L);
}

/// A backend that is known to be available.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Scalar,
    Portable,
    #[cfg(all(feature = "avx", target_arch = "x86_64"))]
    Avx2(Avx2),
    #[cfg(all(feature = "avx", target_arch = "x86_64"))]
    Avx512(Avx512),
}

impl Engine {
    pub fn new(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Scalar => Some(Self::Scalar),
            Backend::Portable => Some(Self::Portable),
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Backend::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Backend::Avx512 => Avx512::detect().map(Self::Avx512),
            #[cfg(not(all(feature = "avx", target_arch = "x86_64")))]
            Backend::Avx2 | Backend::Avx512 => None,
        }
    }

    pub fn best() -> Self {
        Self::new(Backend::Avx512).or_else(|| Self::new(Backend::Avx2)).unwrap_or(Self::Portable)
    }

    pub fn backend(self) -> Backend {
        match self {
            Self::Scalar => Backend::Scalar,
            Self::Portable => Backend::Portable,
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Self::Avx2(_) => Backend::Avx2,
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Self::Avx512(_) => Backend::Avx512,
        }
    }

    pub fn run(self, job: impl Job) {
        match self {
            Self::Scalar => job.run(Scalar::ALL),
            Self::Portable => job.run(Portable),
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Self::Avx2(lanes) => job.run(lanes),
            #[cfg(all(feature = "avx", target_arch = "x86_64"))]
            Self::Avx512(lanes) => job.run(lanes),
        }
    }
}
