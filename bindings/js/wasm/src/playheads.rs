//! The pool under the tween.js API. Each of its tweens is one row that goes from 0 to 1, and has a
//! reading at a place of its own, which JavaScript looks at directly. Times are in ticks.

use slab::Slab;
use tweenswarm::{Event, EventKind, Handle, Repeat, TICKS_PER_SECOND, Tween, Tweens};

use crate::host::call;

/// The fractions of a row that is in its delay, and of one that has finished.
const WAITING: f64 = -1.0;
const FINISHED: f64 = 2.0;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Reading {
    eased: f64,
    /// Of the lap's time.
    fraction: f64,
    lap: f64,
}

#[derive(Default)]
struct Playheads {
    pool: Tweens<f32>,
    events: Vec<Event<f32>>,
    /// A row's tag is its place in both of these.
    handles: Slab<Handle>,
    readings: Vec<Reading>,
}

impl Playheads {
    fn read(&self, handle: Handle) -> Option<Reading> {
        let (progress, eased) = (self.pool.progress(handle)?, self.pool.value(handle)?);
        let fraction = if !progress.has_started() {
            WAITING
        } else if progress.total().is_some_and(|total| progress.elapsed() >= total) {
            FINISHED
        } else {
            progress.fraction().into()
        };
        Some(Reading { eased: eased.into(), fraction, lap: progress.lap() as f64 })
    }
}

fn seconds(ticks: f64) -> f64 {
    ticks / f64::from(TICKS_PER_SECOND)
}

#[unsafe(no_mangle)]
extern "C" fn playheads_new() -> f64 {
    call(|host| Ok(host.objects.add(Playheads::default())))
}

/// Where the readings are, until the next row is added.
#[unsafe(no_mangle)]
extern "C" fn playheads_address(id: usize) -> f64 {
    call(|host| Ok(host.objects.get::<Playheads>(id)?.readings.as_ptr().expose_provenance() as f64))
}

/// Returns the place of the row's reading, which is up to date. 0 laps are endless.
#[unsafe(no_mangle)]
extern "C" fn playheads_add(
    id: usize,
    ease: isize,
    delay: f64,
    duration: f64,
    gap: f64,
    laps: u32,
) -> f64 {
    call(|host| {
        let ease = host.objects.ease(ease)?;
        let all = host.objects.get::<Playheads>(id)?;
        let place = all.handles.vacant_key();
        let lap = Tween::line(0.0, 1.0).ease(ease).duration(seconds(duration)).gap(seconds(gap));
        let tween = match laps {
            0 => lap.endless(Repeat::Restart),
            laps => lap.laps(laps, Repeat::Restart),
        };
        let handle = all.pool.spawn(tween.delay(seconds(delay)).report_laps().tag(place as u64))?;
        all.handles.insert(handle);
        all.readings.resize(all.readings.len().max(place + 1), Reading::default());
        all.readings[place] = all.read(handle).unwrap_or_default();
        Ok(place as f64)
    })
}

#[unsafe(no_mangle)]
extern "C" fn playheads_remove(id: usize, place: usize) -> f64 {
    call(|host| {
        let all = host.objects.get::<Playheads>(id)?;
        Ok(all.handles.try_remove(place).is_some_and(|handle| all.pool.remove(handle)).into())
    })
}

/// Brings every reading up to date. That of a row which finishes stays until it is removed.
#[unsafe(no_mangle)]
extern "C" fn playheads_step(id: usize, ticks: f64) -> f64 {
    call(|host| {
        let Playheads { pool, events, readings, .. } = host.objects.get(id)?;
        pool.step(seconds(ticks), events)?;
        for event in events {
            let reading = &mut readings[event.tag() as usize];
            if event.kind() == EventKind::Finished {
                (reading.eased, reading.fraction) = (event.value().into(), FINISHED);
            } else if let Some(progress) = pool.progress(event.handle()) {
                reading.lap = progress.lap() as f64;
            }
        }
        pool.for_each_batch(|batch| {
            let rows = batch.values().iter().zip(batch.fractions());
            for (&place, (&eased, &fraction)) in batch.tags().iter().zip(rows) {
                let reading = &mut readings[place as usize];
                (reading.eased, reading.fraction) = (eased.into(), fraction.into());
            }
        });
        Ok(0.0)
    })
}
