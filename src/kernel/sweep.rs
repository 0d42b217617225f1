//! Streaming rows through a step, past a grid of targets.

use std::ops::Range;

use super::finder::{Arena, Finder};
use super::reach;
use super::scratch::{Scratch, Task, perform};
use super::section::Detail;
use super::source::Source;
use super::tile::{Reach, Span, with_const};
use crate::lanes::{CacheLine, Engine, Lanes, vector};

/// Strips of rows, each with the lanes that count in all its blocks.
pub(crate) type Chosen<'a> = &'a mut dyn Iterator<Item = (Range<usize>, u16)>;

/// Adds the contacts of some rows of one group to `finder`.
pub(crate) fn sweep(
    engine: Engine,
    source: Source<'_>,
    rows: Chosen<'_>,
    arena: &Arena<'_>,
    finder: &mut Finder,
) {
    perform(engine, Sweep { source, rows, arena, finder });
    finder.count_contacts(arena);
}

struct Sweep<'a, 'b> {
    source: Source<'a>,
    rows: Chosen<'a>,
    arena: &'a Arena<'b>,
    finder: &'a mut Finder,
}

impl Task for Sweep<'_, '_> {
    fn run<L: Lanes, const N: usize>(
        self,
        l: L,
        Scratch { tile, pose, reaches, .. }: &mut Scratch<N>,
    ) {
        let Self { source, rows, arena, finder } = self;
        for (strip, lanes) in rows {
            for span in Span::cut::<N>(source, strip) {
                if finder.failure.is_some() {
                    return;
                }
                with_const!(D = span.dims(), [2; 3], {
                    reach::find::<L, N, D>(l, span, arena.step, (tile, pose), reaches);
                    let [near, wide] = locate::<L, N, D>(l, span, arena, reaches);
                    let chosen = span.in_use([lanes; N]);
                    finder.test::<D>(arena, span, [&chosen, &near, &wide], reaches);
                });
            }
        }
    }
}

/// Adds each row's radius to its slack, and finds its cell. Returns a bit for each row that may be near a
/// target, and one for each that must look in more than that cell.
fn locate<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    arena: &Arena<'_>,
    reaches: &mut [Reach; N],
) -> [[u16; N]; 2] {
    let (grid, radius) = (arena.grid, arena.hitbox.radius);
    let radii = span.key().has(Detail::Hitbox).then(|| span.section(Detail::Hitbox));
    let [low, high, clear_low, clear_high] =
        [grid.all.low, grid.all.high, grid.clear.low, grid.clear.high]
            .map(|corner| corner.to_array());
    let (axes, margin, has_outsides) = (grid.axes, grid.margin, !grid.outsides.is_empty());
    let (mut sorted, prefetches) = ([[0; N]; 2], span.source.prefetch.pays());
    let [all_near, all_wide] = &mut sorted;
    l.enter(
        #[inline(always)]
        move |l| {
            let all = (1 << L::WIDTH) - 1;
            for (block, reach) in reaches[..span.count.min(N)].iter_mut().enumerate() {
                let (mut near, mut wide, mut counts) = (0, 0, [CacheLine::default(); D]);
                for part in 0..L::PARTS {
                    let center = vector::load::<L, D>(l, &reach.center, part);
                    let own = match radii {
                        Some(radii) => {
                            if prefetches && part == 0 {
                                radii.prefetch_first(block);
                            }
                            radii.load::<L, 1>(l, block, part, 0)[0]
                        }
                        None => l.splat(radius),
                    };
                    let stride = vector::largest(l, vector::load::<L, D>(l, &reach.stride, part));
                    let slack = (l.load(&reach.slack, part) + own) * 1.001 + stride * 0.001;
                    let size = slack + stride;
                    l.store(slack, &mut reach.slack, part);
                    let is_near = !l.bits(l.lt(size, beyond(l, center, [low, high]))) & all;
                    let mut is_wide = is_near & l.bits(l.lt(l.splat(margin), size));
                    if has_outsides {
                        let room = beyond(l, center, [clear_low, clear_high]);
                        is_wide |= !l.bits(l.lt(room + size, l.splat(0.0))) & all;
                    }
                    near |= is_near << l.first_lane(part);
                    wide |= is_wide << l.first_lane(part);
                    for axis in 0..D {
                        l.store(axes[axis].count(l, center[axis]), &mut counts[axis], part);
                    }
                }
                for lane in l.lanes() {
                    let mut cell = 0;
                    for axis in 0..D {
                        cell |= axes[axis].part(counts[axis].0[lane].to_bits());
                    }
                    reach.cells.0[lane] = cell;
                }
                all_near[block] |= near as u16;
                all_wide[block] |= wide as u16;
            }
        },
    );
    sorted
}

/// How far each point is outside a box, along the axis on which that is furthest. It is negative inside.
#[inline(always)]
fn beyond<L: Lanes, const D: usize>(l: L, point: [L::F; D], [low, high]: [[f32; 3]; 2]) -> L::F {
    let mut gap = l.max(l.splat(low[0]) - point[0], point[0] - high[0]);
    for axis in 1..D {
        gap = l.max(gap, l.max(l.splat(low[axis]) - point[axis], point[axis] - high[axis]));
    }
    gap
}
