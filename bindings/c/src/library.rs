//! What belongs to the library as a whole.

use crate::status::{TwsStatus, call};

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const TWS_VERSION: u32 = 1000;

/// The TWS_VERSION that the library was built with.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_version() -> u32 {
    TWS_VERSION
}

/// Rayon has one try in a process, and after a failed one every large pool panics. So it is given
/// only threads that have already started.
#[cfg(feature = "rayon")]
fn start_threads(count: usize) -> Result<(), Box<dyn std::error::Error>> {
    use std::sync::mpsc;

    let builder = rayon::ThreadPoolBuilder::new().num_threads(count);
    if count == 1 {
        // The core hands out no work when there is one thread, so none has to run.
        return Ok(builder.use_current_thread().build_global()?);
    }
    let (mut senders, mut threads) = (Vec::new(), Vec::new());
    let start = || {
        for _ in 0..count {
            let (sender, receiver) = mpsc::channel::<rayon::ThreadBuilder>();
            let wait = move || receiver.recv().map(rayon::ThreadBuilder::run);
            threads.push(std::thread::Builder::new().spawn(wait)?);
            senders.push(sender);
        }
        let builder = builder.spawn_handler(move |worker| {
            senders[worker.index()].send(worker).map_err(|_| std::io::ErrorKind::BrokenPipe.into())
        });
        Ok(builder.build_global()?)
    };
    // The senders are gone by now, so a thread that was given no worker ends.
    start().inspect_err(|_| threads.into_iter().for_each(|thread| drop(thread.join())))
}

/// Starts the process's worker threads: from 1 to 1024. With 1 it starts none, and all work stays on
/// the caller's.
///
/// It can succeed once. Otherwise the first pool that is large enough starts one for each core.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_start_threads(count: u32) -> TwsStatus {
    call(|| match count {
        #[cfg(feature = "rayon")]
        1..=1024 => start_threads(count as usize).map_err(|cause| {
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
