//! The phase of a shot, which is its time in seconds.

use super::forms::{ForwardRows, each_compact, each_general};
use crate::kernel::key::Key;
use crate::kernel::tile::{Span, each_part};
use crate::lanes::{CacheLine, Lanes, Scalar};
use crate::limits::MAX_SAMPLE_OFFSET;
use crate::time::SECOND;

/// The ticks past its end for which a sample that looks ahead follows a row. Another row will carry
/// the shot on from there, which the sample cannot know. A shot that ends with its row stays there.
#[inline(always)]
pub(in crate::kernel) fn shot_overrun(key: Key) -> f32 {
    if key.may_fly_on() { (MAX_SAMPLE_OFFSET * SECOND) as f32 } else { 0.0 }
}

/// A row's time in seconds, from its elapsed ticks and the most that they can be.
#[inline(always)]
pub(in crate::kernel) fn shot_seconds<L: Lanes>(l: L, elapsed: L::F, most: L::F) -> L::F {
    l.min(elapsed, most) / l.splat(SECOND as f32)
}

/// Each shot's seconds since its row began, up to `overrun` ticks past its end.
pub(in crate::kernel) fn shot_times<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    overrun: f32,
    out: &mut [CacheLine; N],
) {
    each_compact(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            l.store(shot_seconds(l, elapsed, duration + overrun), &mut out[block], part);
        },
    );
    if let Some(rows) = ForwardRows::of(span) {
        each_part!(l, span.count.min(N), |block, part| {
            let elapsed = l.narrow(rows.elapsed(l, block, part, now));
            let most = l.to_float(rows.duration(l, block, part)) + overrun;
            l.store(shot_seconds(l, elapsed, most), &mut out[block], part);
        });
    }
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let (elapsed, most) =
                (timetable.elapsed(now) as f32, timetable.duration as f32 + overrun);
            out[block].0[lane] = shot_seconds(Scalar::ALL, elapsed, most);
        },
    );
}
