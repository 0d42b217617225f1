//! Each row's velocity: the derivative of its value by the clock, through every stage by the chain rule.

use super::key::Shape;
use super::phase::each_compact;
use super::section::Stage;
#[cfg(feature = "shots")]
use super::shot;
use super::smooth;
use super::tile::{Pose, Rates, Span, Tile, Wants, each_lane, each_part};
use super::timing::Timing;
use super::{anchor, bezier, correction, ease, effect, path, phase, pose, wave};
use crate::lanes::Lanes;
use crate::lanes::math::{clamp, one_minus};
use crate::time::{SECOND, SampleTime};

/// Sets the pose's velocities at `when`. It overwrites the tile and the rest of the pose. The rows must not be
/// rotations.
#[inline(never)]
pub(super) fn find<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    (tile, pose): (&mut Tile<N>, &mut Pose<N>),
    rates: &mut Rates<N>,
) {
    phase::at_time(l, span, when.time, tile);
    if span.key().has(Stage::Smooth) {
        smooth::velocities(l, span, when, tile, pose);
    } else if span.key().shape == Shape::Shot {
        of_timing(l, span, when, rates);
        #[cfg(feature = "shots")]
        shot::poses(l, span, Wants { velocity: true, ..Wants::NOTHING }, tile, pose);
        each_part!(l, span.count.min(N), |block, part| {
            for line in &mut pose.velocity[block][..span.dims()] {
                l.store(l.load(line, part) * l.load(&rates.fraction[block], part), line, part);
            }
        });
    } else {
        of_timing(l, span, when, rates);
        of_stages(l, span, tile, pose, rates);
    }
    // The steepest ease of the longest tween at the highest rate is beyond an `f32`.
    each_part!(l, span.count.min(N), |block, part| {
        for line in &mut pose.velocity[block][..span.dims()] {
            let (x, zero) = (l.load(line, part), l.splat(0.0));
            let finite = clamp(l, x, l.splat(f32::MIN), l.splat(f32::MAX));
            l.store(l.select(l.lt(zero, l.abs(x)), finite, zero), line, part);
        }
    });
}

/// Sets the rate of each row's fraction.
fn of_timing<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    Rates { fraction: out, .. }: &mut Rates<N>,
) {
    /// The reader of compact rows does not say whether one is paused, so each is also read this
    /// many ticks later. One that is moving has then moved on, even as an `f32` tells it.
    const LATER: f64 = 1024.0;
    let key = span.key();
    let (is_shot, flies_on) = (key.shape == Shape::Shot, key.may_fly_on());
    if key.timing != Timing::Compact {
        each_lane(l, span.count, |block, lane| {
            let timetable = span.timetable(block, lane, when);
            let elapsed = timetable.elapsed(when.time);
            out[block].0[lane] = if !is_shot {
                timetable.laps_per_second(when.time)
            } else if elapsed < 0.0 || elapsed >= timetable.duration && !flies_on {
                0.0
            } else {
                timetable.rate as f32
            };
        });
        return;
    }
    each_compact(
        l,
        span,
        N,
        when.time + LATER,
        #[inline(always)]
        |l, block, part, elapsed, _| l.store(elapsed, &mut out[block], part),
    );
    each_compact(
        l,
        span,
        N,
        when.time,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            let zero = l.splat(0.0);
            let mut rate = if is_shot { l.splat(1.0) } else { l.splat(SECOND as f32) / duration };
            if !flies_on {
                rate = l.select(l.lt(elapsed, duration), rate, zero);
            }
            rate = l.select(l.lt(elapsed, l.load(&out[block], part)), rate, zero);
            l.store(l.select(l.lt(elapsed, zero), zero, rate), &mut out[block], part);
        },
    );
}

/// For a tween or a follower, in the order of [`pose::find`].
fn of_stages<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
    rates: &mut Rates<N>,
) {
    let (key, count) = (span.key(), span.count.min(N));
    each_part!(l, count, |block, part| {
        let odd =
            if key.repeat.turns_back() { l.load(&tile.odd[block], part) } else { l.splat(0.0) };
        let rate = l.load(&rates.fraction[block], part) * one_minus(l, odd + odd);
        l.store(rate, &mut rates.time[block], part);
    });
    if key.has(Stage::Correction) {
        correction::weigh(l, span, tile, &mut pose.correction, Some(rates));
    }
    ease::rates(l, span, tile, rates);
    pose::ease(l, span, tile, pose);
    match key.shape {
        Shape::Path => return path::velocities(l, span, tile, pose, rates),
        Shape::Keyframes => (0..count).for_each(|block| pose.velocity[block][0] = rates.way[block]),
        _ => {
            let wants = if key.has(Stage::Wave) { Wants::WAVING } else { Wants::NOTHING };
            if key.sections.has_stages() {
                pose::shape(l, span, wants, tile, pose);
            }
            bezier::rates(l, span, tile, pose, rates);
        }
    }
    if key.has(Stage::Anchor) {
        anchor::add_rates(l, span, tile, pose, rates);
    }
    if key.has(Stage::Kick) {
        pose::add_kicks(l, span, &rates.kick, &mut pose.velocity);
    }
    if key.has(Stage::Correction) {
        correction::add_rates(l, span, tile, pose, rates);
    }
    if key.has(Stage::Wave) {
        wave::add_rates(l, span, tile, pose, rates);
    }
    if let Some(stage) = key.effect() {
        if key.has(Stage::Remnant) {
            let remnants = span.section(Stage::Remnant);
            each_part!(l, count, |block, part| {
                let share = effect::share_in_lap(l, span, remnants, tile, (block, part));
                let line = &mut rates.time[block];
                l.store(l.load(line, part) * share, line, part);
            });
        }
        effect::add(l, span, stage, pose, Some(&rates.time));
    }
}
