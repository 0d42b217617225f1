//! How far a curve can be from a chord whose ends and middle are known.
//!
//! Three points say nothing of a curve that swings back and forth between them. So each row has a
//! count of *wiggles*: how many times its ease, laps, shape, wave and effect could turn it back
//! within the chord. The points are trusted only where that is below [`MOST_WIGGLES`].

use super::key::Shape;
use super::phase::{ForwardRows, each_compact, each_general};
use super::step_times::StepTimes;
use super::tile::{Reach, Span, each_part, lane_of};
use crate::ease::EaseKind;
use crate::lanes::{BLOCK, CacheLine, Lanes};

/// A curve is judged by its two ends and its middle only over at most this many [wiggles](shape_wiggles).
pub(super) const MOST_WIGGLES: f32 = 0.5;

/// How far a curve can be from its chord, in lanes or not. `deviation` is that of its middle: a corner near one
/// end can be twice as far. The second term is an S-bend, which leaves the middle where it is.
macro_rules! straying {
    ($deviation:expr, $chord:expr, $wiggles:expr) => {
        $deviation * 2.0 + $chord * $wiggles * $wiggles * 0.5
    };
}
pub(super) use straying;

/// From a cubic's columns, how far its cubic term takes it from its chord, which its middle does not show. For a
/// part of it, multiply by the cube of that part's share.
macro_rules! s_bend {
    ($start:expr, $end:expr, $first_leg:expr, $last_leg:expr) => {
        (($first_leg + $last_leg) * 3.0 - ($end - $start) * 2.0) * 0.05
    };
}
pub(super) use s_bend;

/// How many times a shape can bend one way and back, from its start to its end, apart from any wave. A path
/// is judged by its pieces.
#[inline]
pub(super) fn shape_wiggles(shape: Shape) -> f32 {
    match shape {
        Shape::Quadratic => 0.25,
        Shape::Cubic => 0.5,
        _ => 0.0,
    }
}

/// Gives endless wiggles to each row whose timing may have a corner within the step, so that it is
/// always traced.
///
/// There is a corner where a row sets off, arrives or begins a lap, and where pieces of its ease
/// meet. A row can go any distance and come back between two of the three samples there.
pub(super) fn mark_corners<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    reaches: &[Reach; N],
    wiggles: &mut [CacheLine; N],
) {
    let key = span.key();
    let is_line = key.shape == Shape::Line && !key.sections.has_stages();
    // A row that only goes forwards along a line or a path stays between its two ends within a lap,
    // so its corners hide nothing. If its speed is steady too, `straying` covers the start of a new
    // lap.
    let stays_between = key.ease.only_rises() && (is_line || key.shape == Shape::Path);
    let has_laps = key.timing.has_laps() && !(is_line && key.ease == EaseKind::Linear);
    if has_laps || !stays_between {
        each_part!(l, span.count.min(N), |block, part| {
            let [from, to] = &reaches[block].phases;
            let (from, to) = (l.load(from, part), l.load(to, part));
            let (zero, one, endless) = (l.splat(0.0), l.splat(1.0), l.splat(f32::INFINITY));
            // A change of half a lap or more is taken for the start of a new lap. A row that really
            // plays that much in a step has too many wiggles anyway.
            let change = l.abs(to - from);
            let mut marked =
                if has_laps { l.select(l.lt(change, l.splat(0.5)), zero, endless) } else { zero };
            marked = l.select(l.lt(from, zero), endless, marked);
            marked = l.select(l.lt(zero, to), marked, endless);
            marked = l.select(l.lt(l.max(from, to), one), marked, endless);
            let own = l.load(&wiggles[block], part);
            l.store(own + l.select(l.lt(zero, change), marked, zero), &mut wiggles[block], part);
        });
    }
    if key.ease.has_pieces() {
        for index in 0..span.rows {
            let (block, lane) = (index / BLOCK, index % BLOCK);
            let fractions = lane_of(&reaches[block].phases, lane);
            if span.source.ease_may_turn(span.first * BLOCK + index, fractions) {
                wiggles[block].0[lane] = f32::INFINITY;
            }
        }
    }
}

/// How many times each row's ease and laps can turn it back and forth during the step.
pub(super) fn timed_wiggles<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    out: &mut [CacheLine; N],
) {
    let key = span.key();
    let of_laps = f32::from(key.timing.has_laps());
    let common = if key.ease.columns() == 0 { span.source.ease_wiggles(0) + of_laps } else { 1.0 };
    laps_in_step(l, span, step, common, out);
    if key.ease.columns() > 0 {
        let (mut latest, width) = (None, key.ease.columns());
        let lines = span.source.rows.ease.blocks(span.blocks());
        for index in 0..span.rows {
            // Neighbours mostly have the same ease.
            let numbers = [0, width - 1]
                .map(|column| lines[index / BLOCK * width + column].0[index % BLOCK].to_bits());
            let wiggles = match latest {
                Some((same, wiggles)) if same == numbers => wiggles,
                _ => span.source.ease_wiggles(span.first * BLOCK + index) + of_laps,
            };
            latest = Some((numbers, wiggles));
            out[index / BLOCK].0[index % BLOCK] *= wiggles;
        }
    }
}

/// How many laps each row can play during the step, times `factor`.
#[inline]
pub(super) fn laps_in_step<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    factor: f32,
    out: &mut [CacheLine; N],
) {
    let ticks = step.ticks();
    each_compact(
        l,
        span,
        N,
        step.now,
        #[inline(always)]
        |l, block, part, _, duration| {
            l.store(l.splat(ticks as f32 * factor) / duration, &mut out[block], part)
        },
    );
    if let Some(rows) = ForwardRows::of(span) {
        each_part!(l, span.count.min(N), |block, part| {
            let gone =
                rows.elapsed(l, block, part, step.now) - rows.elapsed(l, block, part, step.before);
            let laps = l.narrow(gone) / l.to_float(rows.duration(l, block, part));
            l.store(laps * factor, &mut out[block], part);
        });
    }
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            out[block].0[lane] =
                (ticks * timetable.rate.abs() / (timetable.duration + 1.0)) as f32 * factor;
        },
    );
}
