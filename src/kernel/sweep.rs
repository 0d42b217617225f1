//! Streaming rows through a step: past a grid of targets, or to become targets themselves.

use std::ops::Range;

use super::finder::{Arena, Finder};
use super::reach::{self};
use super::scratch::{Scratch, Task, perform};
use super::section::Detail;
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Reach, Runs, Span, with_const};
use super::trace::Tracer;
use super::traceable::Subject;
use crate::Handle;
use crate::hit::{Chord, Hitbox};
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes, vector};

/// Runs of rows, each with the lanes that count in all its blocks.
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
        for (run, lanes) in rows {
            for span in Span::cut::<N>(source, run) {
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

/// It is given an entity, the hitbox of its own that it had for a part of the step, and its way through that.
/// It returns whether to go on to the next entity.
type Visit<'a> = &'a mut dyn FnMut(Handle, Option<Hitbox>, &[Chord]) -> bool;

/// Calls `visit` with all of each entity's way through the latest step.
pub(crate) fn trace_all(
    engine: Engine,
    runs: Runs<'_, '_>,
    (step, tolerance): (StepTimes, f32),
    visit: Visit<'_>,
) {
    perform(engine, TraceAll { runs, step, tolerance, visit });
}

struct TraceAll<'a, 's> {
    runs: Runs<'a, 's>,
    step: StepTimes,
    tolerance: f32,
    visit: Visit<'a>,
}

impl Task for TraceAll<'_, '_> {
    fn run<L: Lanes, const N: usize>(
        self,
        l: L,
        Scratch { tile, pose, reaches, .. }: &mut Scratch<N>,
    ) {
        let (Self { runs, step, tolerance, visit }, mut tracer) = (self, Tracer::default());
        for span in runs.flat_map(|(source, run)| Span::cut::<N>(source, run)) {
            with_const!(D = span.dims(), [2; 3], {
                reach::find::<L, N, D>(l, span, step, (tile, pose), reaches);
                for index in 0..span.rows {
                    let row = span.first * BLOCK + index;
                    let (place, reach) = ((span.source, row), &reaches[index / BLOCK]);
                    if !trace_entity::<D>(&mut tracer, place, reach, (step, tolerance), visit) {
                        return;
                    }
                }
            });
        }
    }
}

/// Follows an entity through its present row, and through any that it has had since the step began.
#[inline(never)]
fn trace_entity<const D: usize>(
    tracer: &mut Tracer,
    (source, row): (Source<'_>, usize),
    reach: &Reach,
    (step, tolerance): (StepTimes, f32),
    visit: Visit<'_>,
) -> bool {
    let handle = source.rows.handles[row];
    let mut trace = |subject: Subject<'_>| {
        tracer.chords.clear();
        tracer.trace::<D>(subject, step, tolerance);
        visit(handle, subject.source.rows.hitbox(subject.row), &tracer.chords)
    };
    let mut subject = Subject { source, row, window: [step.before, step.now], reach: Some(reach) };
    if step.ticks() > 0.0 {
        for (rows, old_row, until) in source.tables.past.all(handle) {
            let end = subject.window[1];
            // Its present row counts even if that has had no time, since the entity is there now. But one that a
            // hit has ended only stands there to be drawn.
            let counts = match subject.reach {
                Some(_) => {
                    !source.rows.key.finished
                        || source.rows.timetables.get(row, step.recent).rate != 0.0
                }
                None => until < end,
            };
            if counts {
                trace(Subject { window: [until.clamp(step.before, end), end], ..subject });
            }
            let window = [step.before, until.clamp(step.before, end)];
            subject =
                Subject { source: Source { rows, ..source }, row: old_row, window, reach: None };
        }
    }
    trace(subject)
}
