//! Stepping a pool, and its events as one reply for each field.

use tweenswarm::{EventKind, Motion, Pool};

use crate::host::{Outcome, Reply, call};
use crate::pool::with_pool;

/// Its number in `events.ts`, how many times it happened, and its mark.
fn describe(kind: EventKind) -> (u8, u64, u32) {
    match kind {
        EventKind::Started => (0, 1, 0),
        EventKind::Passed { mark, times } => (1, times, mark),
        EventKind::Looped { times } => (2, times, 0),
        EventKind::Arrived => (3, 1, 0),
        EventKind::Finished => (4, 1, 0),
        EventKind::Stopped => (5, 1, 0),
        _ => (u8::MAX, 1, 0),
    }
}

fn step<M: Motion>(pool: &mut Pool<M>, seconds: f64, replies: &mut [Reply; 8]) -> Outcome {
    let mut events = Vec::new();
    pool.step(seconds, &mut events)?;
    if !events.is_empty() {
        let [kinds, handles, tags, values, left_over, times, marks, heading_back] = replies;
        kinds.fill(events.iter().map(|event| describe(event.kind()).0))?;
        handles.fill(events.iter().map(|event| u64::from(event.handle())))?;
        tags.fill(events.iter().map(|event| event.tag() as u32))?;
        values.fill(events.iter().map(|event| event.value()))?;
        left_over.fill(events.iter().map(|event| event.left_over()))?;
        times.fill(events.iter().map(|event| describe(event.kind()).1 as f64))?;
        marks.fill(events.iter().map(|event| describe(event.kind()).2))?;
        heading_back.fill(events.iter().map(|event| u8::from(event.is_heading_back())))?;
    }
    Ok(events.len() as f64)
}

/// Returns the number of events.
#[unsafe(no_mangle)]
extern "C" fn pool_step(id: usize, seconds: f64) -> f64 {
    call(|host| with_pool!(host.objects.get(id)?, |pool| step(pool, seconds, &mut host.replies)))
}
