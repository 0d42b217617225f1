//! The ease stage: from a fraction of the lap to a fraction of the way.

use super::key::{Key, Shape};
use super::phase;
use super::section::Stage;
use super::source::Source;
use super::tile::{Rates, Span, Tile, each_part};
use crate::ease::{EaseKind, formula, slope, spring};
use crate::lanes::math::one_minus;
use crate::lanes::{CacheLine, Lanes, vector};
use crate::time::Repeat::{Accumulate, PingPong, PingPongSwapped};

/// The ease, with what the laps put before or after it. A spring fills as many `kicks` as there are.
pub(super) fn ease<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &mut Tile<N>,
    kicks: &mut [CacheLine],
) {
    let Source { rows, tables, .. } = span.source;
    let Key { repeat, shape, ease, .. } = rows.key;
    if repeat == PingPong {
        phase::reflect_odd_laps(l, span.count, tile);
    }
    let (parameters, fractions) =
        (rows.ease.blocks(span.blocks()), &mut tile.fraction[..span.count]);
    if let EaseKind::Spring { rings } = ease {
        spring::apply(l, rings, parameters, fractions, kicks);
    } else {
        formula::apply(l, ease, parameters, tables.eases.view(), fractions);
    }
    match repeat {
        Accumulate | PingPongSwapped if shape == Shape::Keyframes => shift_keyframes(l, span, tile),
        PingPongSwapped => {
            phase::reflect_odd_laps(l, span.count, tile);
            each_part!(l, kicks.len(), |block, part| {
                let (odd, line) = (l.load(&tile.odd[block], part), &mut kicks[block]);
                l.store(l.load(line, part) * (l.splat(1.0) - odd - odd), line, part);
            });
        }
        _ => {}
    }
    if rows.key.has(Stage::Backwards) {
        each_part!(l, span.count.min(N), |block, part| {
            let line = &mut tile.fraction[block];
            l.store(one_minus(l, l.load(line, part)), line, part);
        });
    }
}

/// The rates of the way and of a spring's kick, from that of the time. The tile must not have been eased yet.
pub(super) fn rates<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    Rates { time, way, kick, .. }: &mut Rates<N>,
) {
    let (Source { rows, tables, .. }, count) = (span.source, span.count.min(N));
    let Key { repeat, ease, .. } = rows.key;
    // Until a spring has used them, the kicks' lines say which way each row is going along its ease.
    each_part!(l, count, |block, part| {
        let (fraction, rate) = (l.load(&tile.fraction[block], part), l.load(&time[block], part));
        let odd = if repeat.turns_back() { l.load(&tile.odd[block], part) } else { l.splat(0.0) };
        let sign = one_minus(l, odd + odd);
        let (t, heading) = if repeat == PingPong {
            (odd + fraction * sign, rate)
        } else {
            (fraction, rate * sign)
        };
        l.store(l.max(t, l.splat(0.0)), &mut way[block], part);
        l.store(heading, &mut kick[block], part);
    });
    let (parameters, view) = (rows.ease.blocks(span.blocks()), tables.eases.view());
    slope::apply(l, ease, parameters, view, &mut way[..count], &mut kick[..count]);
    let sign = if rows.key.has(Stage::Backwards) { -1.0 } else { 1.0 };
    each_part!(l, count, |block, part| {
        let rate = l.load(&time[block], part);
        l.store(l.load(&way[block], part) * rate * sign, &mut way[block], part);
        l.store(l.load(&kick[block], part) * rate, &mut kick[block], part);
    });
}

/// Does to a track's values what accumulating or swapping the ends does to a line's.
fn shift_keyframes<L: Lanes, const N: usize>(l: L, span: Span<'_>, tile: &mut Tile<N>) {
    let (ends, _) = span.source.rows.shape.blocks(span.blocks()).as_chunks::<2>();
    let accumulates = span.key().repeat == Accumulate;
    each_part!(l, span.count, |block, part| {
        let ([first, last], line) =
            (vector::load(l, &ends[block], part), &mut tile.fraction[block]);
        let value = l.load(line, part);
        let shifted = if accumulates {
            value + (last - first) * l.load(&tile.lap[block], part)
        } else {
            // From the nearer end, so that both are exact.
            let (early, late) = (first - value, last - value);
            let swapped = l.select(l.lt(l.abs(early), l.abs(late)), last + early, first + late);
            l.select(l.lt(l.splat(0.0), l.load(&tile.odd[block], part)), swapped, value)
        };
        l.store(shifted, line, part);
    });
}
