//! The smoothing stage: a shown value that chases the tween's.
//!
//! It is the one stage with a state. A row's state columns are its shown value, what that was
//! before the latest step, and, if it settles, how far it is from having settled.

use super::key::Shape;
use super::phase::{self, each_compact, each_general};
use super::pose;
use super::section::Stage;
use super::tile::{Pose, Span, Tile, Wants, each_lane, each_part, with_const};
use super::timing::{SHORT_TICKS, Timing};
use crate::Blend;
use crate::bound::Bound;
use crate::lanes::math::{clamp, decay, if_positive, one_minus, polynomial};
use crate::lanes::{BLOCK, CacheLine, Lanes, rigid, vector};
use crate::time::{SECOND, SampleTime};

/// Which shown value is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shown {
    Stored,
    /// This share of the way through the latest step.
    Between(f32),
    /// After a step of `ticks` that ends at the clock time `end`. That step follows the latest one,
    /// or with `in_place` it starts from the value before the latest one, as an event within that
    /// needs.
    Stepped {
        end: f64,
        ticks: f64,
        in_place: bool,
    },
}

impl Shown {
    pub fn at(SampleTime { time, lead, last_step }: SampleTime) -> Self {
        if lead > 0.0 {
            Self::Stepped { end: time, ticks: lead, in_place: false }
        } else if lead < 0.0 && last_step > 0.0 {
            Self::Between((1.0 + lead / last_step).at_least(0.0) as f32)
        } else {
            Self::Stored
        }
    }
}

/// As [`pose::find`] for phases at `when`, with the shown values of smoothed rows.
#[inline]
pub(super) fn find_shown<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    wants: Wants,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    if !(wants.position && span.key().has(Stage::Smooth)) {
        return pose::find(l, span, wants, tile, pose);
    }
    // A row that has finished chases no further.
    let shown =
        if span.key().finished && when.lead > 0.0 { Shown::Stored } else { Shown::at(when) };
    show(l, span, span.source.rows.state.blocks(span.blocks()), shown, tile, pose);
    if wants.direction {
        phase::at_time(l, span, when.time, tile);
        pose::find(l, span, Wants { position: false, ..wants }, tile, pose);
    }
}

/// How fast the shown values move. The tile must hold the phases at `when`.
///
/// Each velocity is a rate times the gap between two values. With a half-life, they are the tween's own value and the
/// shown one. An interpolation speed gives a value only for each step, with a straight line in between, so there they
/// are the two ends of the step that `when` is in.
pub(super) fn velocities<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    let (rates, dims) = (span.section(Stage::Smooth), span.dims());
    let chasing = chasing_at(l, span, when, tile);
    let step_ticks = if when.lead > 0.0 { when.lead } else { when.last_step };
    let is_stepwise = !span.key().has(Stage::HalfLife) && step_ticks > 0.0;
    // The first of the two values waits in the velocities while the second is found.
    let set_aside = |pose: &mut Pose<N>| {
        for block in 0..span.count {
            pose.velocity[block][..dims].copy_from_slice(&pose.position[block][..dims]);
        }
    };
    if is_stepwise {
        let state = span.source.rows.state.blocks(span.blocks());
        let (earlier, later) = match Shown::at(when) {
            ahead @ Shown::Stepped { .. } => (Shown::Stored, ahead),
            _ => (Shown::Between(0.0), Shown::Stored),
        };
        show(l, span, state, later, tile, pose);
        set_aside(pose);
        show(l, span, state, earlier, tile, pose);
    } else {
        pose::find(l, span, Wants::POSITION, tile, pose);
        set_aside(pose);
        find_shown(l, span, when, Wants::POSITION, tile, pose);
    }
    each_part!(l, span.count.min(N), |block, part| {
        let ([rate, unpaused], zero) = (rates.load(l, block, part, 0), l.splat(0.0));
        let rate = if is_stepwise { l.splat((SECOND / step_ticks) as f32) } else { rate };
        let pull = l.select(l.lt(l.load(&chasing[block], part), zero), zero, rate * unpaused);
        for (own, shown) in pose.velocity[block][..dims].iter_mut().zip(&pose.position[block]) {
            l.store((l.load(own, part) - l.load(shown, part)) * pull, own, part);
        }
    });
}

/// A number for each row that is negative unless it is chasing at `when`: one that is in its delay or has finished is
/// not. The tile must hold the phases at `when`.
fn chasing_at<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    tile: &Tile<N>,
) -> [CacheLine; N] {
    let mut chasing = tile.fraction;
    if !span.key().holds {
        each_lane(l, span.count, |block, lane| {
            if span.timetable(block, lane, when).until_goal(when.time) < when.time {
                chasing[block].0[lane] = -1.0;
            }
        });
    }
    chasing
}

/// Puts the shown values in the pose's positions. It may overwrite the rest, and the tile.
pub(super) fn show<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    state: &[CacheLine],
    shown: Shown,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    let (dims, width) = (span.dims(), span.source.rows.layout.state_columns);
    if let Shown::Stepped { end, ticks, in_place } = shown {
        aim(l, span, end, ticks, tile, pose);
        return chase(l, span, &state[if in_place { dims } else { 0 }..], pose);
    }
    for (position, state) in pose.position.iter_mut().zip(state.chunks_exact(width)) {
        position[..dims].copy_from_slice(&state[..dims]);
    }
    if let Shown::Between(share) = shown {
        pose.pull[..span.count].fill(CacheLine([share; BLOCK]));
        chase(l, span, &state[dims..], pose);
    }
}

/// Finds the target of a step, and the share of the way to it that the step covers.
///
/// With a half-life, the exact answer is a mean of where the tween was, with weights that decay
/// into the past. The target is where it was at the centre of those weights, which gives that mean
/// for a tween that is still or moving steadily, however long the step.
fn aim<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    end: f64,
    ticks: f64,
    tile: &mut Tile<N>,
    pose: &mut Pose<N>,
) {
    let (key, rates) = (span.key(), span.section(Stage::Smooth));
    // A compact row's 32 bits would wrap in a very long step. It is over within twice
    // `SHORT_TICKS`, so the step is cut short there.
    let is_compact = key.timing == Timing::Compact;
    let excess = if is_compact { (ticks - 2.0 * SHORT_TICKS).at_least(0.0) } else { 0.0 };
    let end = end - excess;
    let mut lags = time_to_chase::<L, N>(l, span, end, ticks - excess);
    each_part!(l, span.count, |block, part| {
        let ([rate, unpaused], zero, one) =
            (rates.load(l, block, part, 0), l.splat(0.0), l.splat(1.0));
        let ticks = l.max(l.load(&lags[block], part), zero) * unpaused;
        let x = ticks * rate / l.splat(SECOND as f32);
        let (pull, lag) = if key.has(Stage::HalfLife) {
            // The centre is `1/x - 1/(eˣ - 1)` of the step before its end. Below 1, that is its series.
            const SERIES: [f32; 4] = [1.0 / 12.0, -1.0 / 720.0, 1.0 / 30240.0, -1.0 / 1_209_600.0];
            let (left, mean) = decay(l, x);
            let short = l.splat(0.5) - x * polynomial(l, x * x, SERIES);
            let pull = l.select(l.lt(x, one), x * mean, one_minus(l, left));
            (pull, ticks * l.select(l.lt(x, one), short, (mean - left) / pull))
        } else {
            (l.min(x, one), zero)
        };
        l.store(pull, &mut pose.pull[block], part);
        l.store(lag, &mut lags[block], part);
    });
    lagging(l, span, end, &lags, tile);
    pose::find(l, span, Wants::POSITION, tile, pose);
}

/// Whether the rows stop chasing at the moment when they finish, and not at the end of that step.
#[inline]
fn stop_at_end(span: Span<'_>) -> bool {
    span.key().has(Stage::HalfLife) && !span.key().holds
}

/// How many of the `ticks` before the clock time `now` each row chases for: those after its delay, and before any
/// [stop](stop_at_end). It is negative if there are none. Smoothed rows are compact or general.
fn time_to_chase<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    ticks: f64,
) -> [CacheLine; N] {
    let (mut lines, stops) = ([CacheLine::default(); N], stop_at_end(span));
    each_compact(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, _| {
            l.store(l.min(elapsed, l.splat(ticks as f32)), &mut lines[block], part)
        },
    );
    if stops {
        each_compact(
            l,
            span,
            N,
            now - ticks,
            #[inline(always)]
            |l, block, part, elapsed, duration| {
                let to_go = duration - l.max(elapsed, l.splat(0.0));
                l.store(l.min(l.load(&lines[block], part), to_go), &mut lines[block], part);
            },
        );
    }
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let end = if stops { timetable.until_goal(now) } else { now };
            // One that stands still at its very start gives 0/0, and chases throughout.
            let since_start =
                (timetable.exact_elapsed(end) - timetable.start) / timetable.rate.abs();
            let most = ticks - (now - end);
            lines[block].0[lane] = if since_start < most { since_start } else { most } as f32;
        },
    );
    lines
}

/// As [`phase::at_time`], with each row some ticks before `now`, or before any earlier [stop](stop_at_end).
fn lagging<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    lags: &[CacheLine; N],
    tile: &mut Tile<N>,
) {
    let stops = stop_at_end(span);
    each_compact(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            let elapsed = if stops { l.min(elapsed, duration) } else { elapsed };
            let fraction = (elapsed - l.load(&lags[block], part)) / duration;
            l.store(l.min(fraction, l.splat(1.0)), &mut tile.fraction[block], part);
        },
    );
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let end = if stops { timetable.until_goal(now) } else { now };
            let then = end - f64::from(lags[block].0[lane]);
            phase::put(tile, block, lane, timetable.phase(timetable.elapsed(then)));
        },
    );
}

/// Replaces each position with the value that is its pull of the way to it from `current`, and
/// records the largest gap that is left in any coordinate.
fn chase<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    current: &[CacheLine],
    pose: &mut Pose<N>,
) {
    let (dims, width) = (span.dims(), span.source.rows.layout.state_columns);
    let Pose { position, pull: pulls, gap: gaps, .. } = pose;
    if let Shape::Rigid(kind) = span.key().shape {
        with_const!(
            D = dims,
            [4; 10],
            each_part!(l, span.count, |block, part| {
                let (pull, zero) = (l.load(&pulls[block], part), l.splat(0.0));
                let from = vector::load::<L, D>(l, &current[block * width..][..D], part);
                let to = rigid::aligned(
                    l,
                    vector::load(l, &position[block], part),
                    rigid::rotation(from),
                );
                let arc = match kind {
                    Blend::Slerp => rigid::arc(l, rigid::rotation(from), rigid::rotation(to)),
                    _ => [zero; 3],
                };
                let (value, mut gap) =
                    (rigid::blend(l, kind, [from, to], arc, pull, [zero; 2]), zero);
                for axis in 0..D {
                    let value = unstalled(l, from[axis], value[axis], to[axis], pull, &mut gap);
                    l.store(value, &mut position[block][axis], part);
                }
                l.store(gap, &mut gaps[block], part);
            })
        );
    } else {
        each_part!(l, span.count, |block, part| {
            let (pull, mut gap) = (l.load(&pulls[block], part), l.splat(0.0));
            for (from, line) in current[block * width..][..dims].iter().zip(&mut position[block]) {
                let (from, to) = (l.load(from, part), l.load(line, part));
                let value = l.select(l.lt(pull, l.splat(1.0)), from + (to - from) * pull, to);
                l.store(unstalled(l, from, value, to, pull, &mut gap), line, part);
            }
            l.store(gap, &mut gaps[block], part);
        });
    }
}

/// The coordinate `value`, but if there was a pull and it is still `from`, one last bit nearer `to`.
/// Rounding would otherwise stall it short of there for ever. It raises `gap` to what is left.
#[inline(always)]
fn unstalled<L: Lanes>(
    l: L,
    from: L::F,
    value: L::F,
    to: L::F,
    pull: L::F,
    gap: &mut L::F,
) -> L::F {
    // A move of less than this counts as none, so that nothing decays into subnormal numbers.
    const TINY: f32 = 1e-30;
    let bit = if_positive(l, pull, l.abs(from) * (0.6 * f32::EPSILON) + TINY);
    let nudged = from + clamp(l, to - from, l.splat(0.0) - bit, bit);
    let value = l.select(l.lt(l.abs(value - from), l.splat(TINY)), nudged, value);
    *gap = l.max(*gap, l.abs(to - value));
    value
}
