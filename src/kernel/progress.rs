//! How far along each row is: whether it has started, its fraction, its age and its distance.

use super::phase::{ForwardRows, each_compact, each_general};
use super::section::{Detail, Stage};
use super::tile::{Span, Tile, each_part};
use super::timing::Laps;
use crate::lanes::math::{clamp, one_minus};
use crate::lanes::{BLOCK, CacheLine, Lanes};
use crate::time::AgeScale;

/// A bit for each row whose delay is over. The tile must hold the phases at `now`.
pub(super) fn started<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &Tile<N>,
) -> [u16; N] {
    let mut started = [u16::MAX; N];
    each_part!(l, span.count.min(N), |block, part| {
        let waiting = l.bits(l.lt(l.load(&tile.fraction[block], part), l.splat(0.0)));
        started[block] &= !(waiting << l.first_lane(part)) as u16;
    });
    // A follower can wait part-way along its path, where its fraction does not show it.
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            started[block] &= !(u16::from(timetable.elapsed(now) < timetable.start) << lane);
        },
    );
    if span.source.may_recall() {
        for index in 0..span.rows {
            if let Some((source, row)) = span.source.recall(span.first * BLOCK + index, now) {
                let (timetable, lanes) =
                    (source.rows.timetables.get(row, now), &mut started[index / BLOCK]);
                let has_started = u16::from(timetable.elapsed(now) >= timetable.start);
                *lanes = *lanes & !(1 << (index % BLOCK)) | has_started << (index % BLOCK);
            }
        }
    }
    started
}

/// The tile's fractions as the host sees them, with -1 for rows in their delay.
pub(super) fn fractions<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &Tile<N>,
    out: &mut [CacheLine; N],
) {
    each_part!(l, span.count.min(N), |block, part| {
        let fraction = l.load(&tile.fraction[block], part);
        let shown = l.select(l.lt(fraction, l.splat(0.0)), l.splat(-1.0), fraction);
        l.store(shown, &mut out[block], part);
    });
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let fraction = &mut out[block].0[lane];
            *fraction = if timetable.elapsed(now) < timetable.start { -1.0 } else { *fraction };
        },
    );
}

/// Each row's age in seconds, which stops at the end of its last lap.
pub(super) fn ages<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    out: &mut [CacheLine; N],
) {
    each_compact(
        l,
        span,
        N,
        now,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            l.store(l.min(elapsed, duration), &mut out[block], part)
        },
    );
    if let (Some(rows), Some(laps)) = (ForwardRows::of(span), span.key().timing.laps()) {
        each_part!(l, span.count.min(N), |block, part| {
            let duration = l.to_double(rows.duration(l, block, part));
            let end = match laps {
                Laps::One => duration,
                Laps::Endless => l.splat_double(f64::INFINITY),
                Laps::Any => {
                    rows.last_lap(l, block, part) * l.to_double(rows.period(l, block, part))
                        + duration
                }
            };
            let ticks = l.narrow(l.min_double(rows.elapsed(l, block, part, now), end));
            let most = l.splat(AgeScale::MOST_TICKS);
            l.store(clamp(l, ticks, l.splat(0.0) - most, most), &mut out[block], part);
        });
    }
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            out[block].0[lane] = AgeScale::ticks(timetable.within_laps(timetable.elapsed(now)));
        },
    );
    let scales = span.key().has(Detail::Age).then(|| span.section(Detail::Age));
    each_part!(l, span.count.min(N), |block, part| {
        let [second, head_start] = match scales {
            Some(scales) => scales.load(l, block, part, 0),
            None => [l.splat(AgeScale::TWEEN.second), l.splat(AgeScale::TWEEN.head_start)],
        };
        l.store(l.load(&out[block], part) / second - head_start, &mut out[block], part);
    });
}

/// How far each follower is along its path. The tile must have been eased.
pub(super) fn distances<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    out: &mut [CacheLine; N],
) {
    let (units, wraps) = (span.section(Detail::Units), span.key().has(Stage::Wrap));
    each_part!(l, span.count.min(N), |block, part| {
        let ([length], way) = (units.load(l, block, part, 0), l.load(&tile.fraction[block], part));
        let mut confined = clamp(l, way, l.splat(0.0), l.splat(1.0));
        if wraps {
            let is_outside = l.lt(l.splat(0.0), l.abs(way - confined));
            confined = l.select(is_outside, way - l.floor(way), confined);
        }
        l.store(confined * length, &mut out[block], part);
    });
}

/// How far each follower has to go, to the end of its last lap or of an endless one's present lap.
/// The tile must have been eased.
pub(super) fn remaining<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    tile: &Tile<N>,
    out: &mut [CacheLine; N],
) {
    // First the whole laps that are still to come.
    out[..span.count].fill(CacheLine::default());
    if span.key().timing.laps() == Some(Laps::Any)
        && let Some(rows) = ForwardRows::of(span)
    {
        each_part!(l, span.count.min(N), |block, part| {
            let lap = rows.lap(l, block, part, rows.elapsed(l, block, part, now));
            let later = l.narrow(rows.last_lap(l, block, part) - lap);
            let is_finite = l.lt(later, l.splat(f32::INFINITY));
            l.store(l.select(is_finite, later, l.splat(0.0)), &mut out[block], part);
        });
    }
    each_general(
        l,
        span,
        N,
        #[inline(always)]
        |block, lane, timetable| {
            let lap = timetable.lap_of(timetable.after_delay(timetable.elapsed(now)));
            out[block].0[lane] = timetable.laps_after(lap) as f32;
        },
    );
    let (units, turns_back) = (span.section(Detail::Units), span.key().repeat.turns_back());
    let backwards = span.key().has(Stage::Backwards);
    each_part!(l, span.count.min(N), |block, part| {
        let ([length], zero, one) = (units.load(l, block, part, 0), l.splat(0.0), l.splat(1.0));
        let goal = if turns_back { one_minus(l, l.load(&tile.odd[block], part)) } else { one };
        let goal = if backwards { one_minus(l, goal) } else { goal };
        let in_this_lap = l.abs(goal - clamp(l, l.load(&tile.fraction[block], part), zero, one));
        l.store((in_this_lap + l.load(&out[block], part)) * length, &mut out[block], part);
    });
}
