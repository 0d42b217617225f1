//! How every entity travelled in the latest step, so that it can be a target.
//!
//! Most go straight through the whole step, and lanes find their two ends. The rest are traced one at a time.

use std::ops::Range;

use super::key::Shape;
use super::reach;
use super::rows::Rows;
use super::scratch::{Scratch, Task, perform};
use super::section::Stage;
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Pose, Reach, Span, Strips, Tile, each_part, with_const};
use super::timing::Timing;
use super::trace::{Tracer, only_chord};
use super::traceable::{Subject, may_hide_bend};
use super::{phase, shot};
use crate::Handle;
use crate::hit::{Chord, Hitbox};
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes, ones, vector};
use crate::limits::MAX_COORDINATE;

pub(crate) enum Travel<'a> {
    /// Neighbouring rows of one block, each of which went straight from its first end to its second throughout
    /// the step. Those, and the move between them, are in range for a target.
    Straight { rows: &'a Rows, range: Range<usize>, ends: &'a [[CacheLine; 3]; 2] },
    /// One entity, for a part of the step, with the hitbox of its own that it had then.
    Traced { handle: Handle, hitbox: Option<Hitbox>, chords: &'a [Chord] },
}

/// It returns whether to go on.
type Visit<'a> = &'a mut dyn FnMut(Travel<'_>) -> bool;

/// Calls `visit` with all of each entity's travel in the latest step, in row order.
pub(crate) fn each_travel(
    engine: Engine,
    strips: Strips<'_, '_>,
    (step, tolerance): (StepTimes, f32),
    visit: Visit<'_>,
) {
    perform(engine, EachTravel { strips, step, tolerance, visit });
}

struct EachTravel<'a, 's> {
    strips: Strips<'a, 's>,
    step: StepTimes,
    tolerance: f32,
    visit: Visit<'a>,
}

impl Task for EachTravel<'_, '_> {
    fn run<L: Lanes, const N: usize>(
        self,
        l: L,
        Scratch { tile, pose, reaches, .. }: &mut Scratch<N>,
    ) {
        let (Self { strips, step, tolerance, visit }, mut tracer) = (self, Tracer::default());
        let rules = (step, tolerance);
        for span in strips.flat_map(|(source, strip)| Span::cut::<N>(source, strip)) {
            let goes_on = with_const!(D = span.dims(), [2; 3], {
                let straight = find_straight::<L, N, D>(l, span, rules, (tile, pose), reaches);
                visit_span::<D>(&mut tracer, span, (reaches, &straight), rules, visit)
            });
            if !goes_on {
                return;
            }
        }
    }
}

/// Returns a bit for each row that is under way throughout the step, and straight as far as lanes can tell. It sets
/// the ends of those, and all of a reach that the tracer reads.
fn find_straight<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    (step, tolerance): (StepTimes, f32),
    scratch: (&mut Tile<N>, &mut Pose<N>),
    reaches: &mut [Reach; N],
) -> [u16; N] {
    let (key, mut straight) = (span.key(), [0; N]);
    if step.is_long() || key.has(Stage::Smooth) {
        return straight;
    } else if shot::are_straight(key) {
        straight = ends_of_shots::<L, N, D>(l, span, step, reaches);
    } else if key.shape != Shape::Shot {
        reach::curves::<L, N, D>(l, span, step, scratch, reaches);
        // With general timing, a fraction does not show whether the row is under way.
        if key.timing != Timing::General {
            each_part!(l, span.count.min(N), |block, part| {
                let Reach { phases: [first, last], error, .. } = &reaches[block];
                let has_started = l.bits(l.lt(l.splat(0.0), l.load(first, part)));
                let has_not_ended = l.bits(l.lt(l.load(last, part), l.splat(1.0)));
                let stays = if key.holds { u32::MAX } else { has_not_ended };
                let curves = l.bits(l.lt(l.splat(tolerance), l.load(error, part)));
                straight[block] |= ((has_started & stays & !curves) << l.first_lane(part)) as u16;
            });
        }
    }
    if key.finished || straight == [0; N] {
        return [0; N];
    }
    each_part!(l, span.count.min(N), |block, part| {
        let [from, to] = &reaches[block].ends;
        let from = vector::largest(l, vector::load::<L, D>(l, from, part));
        let to = vector::largest(l, vector::load::<L, D>(l, to, part));
        let too_far = l.bits(l.lt(l.splat(MAX_COORDINATE / 2.0), l.max(from, to)));
        straight[block] &= !(too_far << l.first_lane(part)) as u16;
    });
    straight
}

/// Sets the ends of straight shots, and returns a bit for each that flies throughout the step.
fn ends_of_shots<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    reaches: &mut [Reach; N],
) -> [u16; N] {
    let mut flying = [0; N];
    phase::each_compact(
        l,
        span,
        N,
        step.now,
        #[inline(always)]
        |l, block, part, elapsed, duration| {
            flying[block] |= (l.bits(l.lt(elapsed, duration)) << l.first_lane(part)) as u16;
        },
    );
    for (end, time) in [step.before, step.now].into_iter().enumerate() {
        shot::each_straight::<L, D>(
            l,
            span,
            time,
            #[inline(always)]
            |l, block, part, age, [position, _]| {
                vector::store(l, position, &mut reaches[block].ends[end], part);
                flying[block] &= !(l.bits(l.lt(age, l.splat(0.0))) << l.first_lane(part)) as u16;
            },
        );
    }
    flying
}

/// Returns whether to go on.
#[inline(never)]
fn visit_span<const D: usize>(
    tracer: &mut Tracer,
    span @ Span { source, .. }: Span<'_>,
    (reaches, straight): (&[Reach], &[u16]),
    (step, tolerance): (StepTimes, f32),
    visit: Visit<'_>,
) -> bool {
    let (rows, past, may_bend) = (source.rows, &source.tables.past, may_hide_bend(span.key()));
    for (block, (reach, &lanes)) in reaches[..span.count].iter().zip(straight).enumerate() {
        let (first, count) = ((span.first + block) * BLOCK, (span.rows - block * BLOCK).min(BLOCK));
        let mut lanes = u32::from(lanes) & ((1 << count) - 1);
        if !past.is_empty() {
            for (lane, &handle) in rows.handles[first..][..count].iter().enumerate() {
                lanes &= !(u32::from(past.has(handle)) << lane);
            }
        }
        if may_bend {
            for lane in ones(lanes) {
                let bends =
                    only_chord::<D>(source, first + lane, reach, tolerance.into()).is_none();
                lanes &= !(u32::from(bends) << lane);
            }
        }
        let mut lane = 0;
        while lane < count {
            let (row, strip) = (first + lane, (lanes >> lane).trailing_ones() as usize);
            let goes_on = match strip {
                0 => trace_entity::<D>(tracer, (source, row), reach, (step, tolerance), visit),
                _ => visit(Travel::Straight { rows, range: row..row + strip, ends: &reach.ends }),
            };
            if !goes_on {
                return false;
            }
            lane += strip.max(1);
        }
    }
    true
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
        let hitbox = subject.source.rows.hitbox(subject.row);
        visit(Travel::Traced { handle, hitbox, chords: &tracer.chords })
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
