//! What belongs to the library as a whole.

use crate::status::{TwsStatus, call};

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const TWS_VERSION: u32 = 1000;

/// The TWS_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn tws_version() -> u32 {
    TWS_VERSION
}

/// Starts the process's worker threads: from 1 to 1024, and with 1 all work stays on the caller's.
///
/// It can be done once. Otherwise the first pool that is large enough starts one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn tws_start_threads(count: u32) -> TwsStatus {
    call(|| match count {
        #[cfg(feature = "rayon")]
        1..=1024 => (rayon::ThreadPoolBuilder::new().num_threads(count as usize).build_global())
            .map_err(|cause| {
                TwsStatus::Unavailable.because(format_args!("cannot start threads: {cause}"))
            }),
        #[cfg(not(feature = "rayon"))]
        1 => Ok(()),
        #[cfg(not(feature = "rayon"))]
        2..=1024 => Err(TwsStatus::Unavailable.because("this build has no threads")),
        _ => Err(TwsStatus::OutOfRange
            .because(format_args!("the number of threads is {count}, but must be from 1 to 1024"))),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_crates() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(super::tws_version(), parts.fold(0, |version, part| version * 1000 + part));
    }
}
