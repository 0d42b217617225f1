//! The ease stage: from a fraction of the lap to a fraction of the way.

use super::key::{Key, Shape};
use super::phase;
use super::tables::Source;
use super::tile::{Span, Tile, each_part};
use crate::ease::{EaseKind, formula, spring};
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
        Accumulate | PingPongSwapped if shape == Shape::Track => shift_track(l, span, tile),
        PingPongSwapped => {
            phase::reflect_odd_laps(l, span.count, tile);
            each_part!(l, kicks.len(), |block, part| {
                let (odd, line) = (l.load(&tile.odd[block], part), &mut kicks[block]);
                l.store(l.load(line, part) * (l.splat(1.0) - odd - odd), line, part);
            });
        }
        _ => {}
    }
}

/// Does to a track's values what accumulating or swapping the ends does to a line's.
fn shift_track<L: Lanes, const N: usize>(l: L, span: Span<'_>, tile: &mut Tile<N>) {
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
