//! A kernel that writes rows: turning homing shots towards their anchors.
//!
//! A turn limit has no closed form. So as each step begins, a homing shot turns by as much as the step
//! allows, and is given a straight flight from there. Sampling, looking back and events need nothing more.

use std::f32::consts::TAU;
use std::ops::Range;

use super::flight::{Flight, FlightColumns};
use super::prefetch::Prefetch;
use super::rows::Rows;
use super::scratch::{Scratch, Task, perform};
use super::section::{Sections, Stage};
use super::shot::{self, HOMING};
use super::source::Source;
use super::tables::Tables;
use super::tile::{Span, with_const};
use super::{anchor, phase};
use crate::Handle;
use crate::lanes::math::{if_positive, polynomial, sin_cos_turns};
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes, ones, vector};

/// All the stages that a homing shot can have: its leg has no turn, gravity or wave.
const THRUSTING: Sections = HOMING
    .with_stage(Stage::Residue)
    .with_stage(Stage::Acceleration)
    .with_stage(Stage::Drag)
    .with_stage(Stage::Limit);

/// One step of a group of homing shots.
pub(crate) struct Homing<'a> {
    pub rows: &'a mut Rows,
    pub tables: &'a Tables,
    pub prefetch: Prefetch,
    pub strips: &'a mut dyn Iterator<Item = Range<usize>>,
    /// The clock before the step, and after it.
    pub clock: [f64; 2],
    /// The low corner and the high one.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// Called with each shot that ends the step outside the bounds.
    pub outside: &'a mut dyn FnMut(Handle),
}

pub(crate) fn turn_homing_shots(engine: Engine, task: Homing<'_>) {
    perform(engine, task);
}

impl Task for Homing<'_> {
    fn run<L: Lanes, const N: usize>(self, l: L, Scratch { tile, pose, .. }: &mut Scratch<N>) {
        let Self { rows, tables, prefetch, strips, clock: [before, now], bounds, outside } = self;
        // A compact row's 32 bits would wrap in a very long step. It is over within twice
        // `SHORT_TICKS`, so the step is cut short there.
        let now = if rows.key.timing == super::Timing::Compact
            && now - before > 2.0 * super::SHORT_TICKS
        {
            before + 2.0 * super::SHORT_TICKS
        } else {
            now
        };
        for strip in strips {
            for first in strip.clone().step_by(N * BLOCK) {
                let (source, count) =
                    (Source::new(rows, tables, prefetch), (strip.end - first).min(N * BLOCK));
                let span = Span {
                    source,
                    first: first / BLOCK,
                    count: count.div_ceil(BLOCK),
                    rows: count,
                };
                phase::shot_times(l, span, before, 0.0, &mut tile.lap);
                phase::shot_times(l, span, now, 0.0, &mut tile.fraction);
                anchor::look_up(l, span, &mut pose.anchor);
                let (blocks, in_use) = (span.blocks(), span.in_use([u16::MAX; N]));
                let step = Turns {
                    times: [&tile.lap, &tile.fraction],
                    targets: &pose.anchor,
                    bounds,
                    prefetch,
                };
                let lanes = with_const!(
                    D = rows.key.dims,
                    [2; 3],
                    match rows.key.sections.stages() {
                        HOMING => step.turn::<L, D, { HOMING.bits() }>(l, rows, blocks),
                        _ => step.turn::<L, D, { THRUSTING.bits() }>(l, rows, blocks),
                    }
                );
                for (block, (lanes, in_use)) in lanes.into_iter().zip(in_use).enumerate() {
                    ones((lanes & in_use).into())
                        .for_each(|lane| outside(rows.handles[first + block * BLOCK + lane]));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Turns<'a, const N: usize> {
    /// Each row's time before the step, and after it.
    times: [&'a [CacheLine; N]; 2],
    targets: &'a anchor::Points<N>,
    bounds: Option<[[f32; 3]; 2]>,
    prefetch: Prefetch,
}

impl<const N: usize> Turns<'_, N> {
    /// Rewrites the rows, and returns a bit for each that ends the step outside the bounds.
    fn turn<L: Lanes, const D: usize, const MAY: u64>(
        self,
        l: L,
        rows: &mut Rows,
        blocks: Range<usize>,
    ) -> [u16; N] {
        let (layout, stages, width) =
            (rows.layout, rows.key.sections.stages(), rows.stages.width());
        let column = |stage: Stage| layout.columns(stage.into()).start;
        let (since, limit, residue) =
            (column(Stage::Homing) + 1, column(Stage::Limit), column(Stage::Residue));
        let (shapes, others) =
            (rows.shape.blocks_mut(blocks.clone()), rows.stages.blocks_mut(blocks));
        let mut outside = [0; N];
        l.enter(
            #[inline(always)]
            |l| {
                let (has, zero): (Sections, _) =
                    (if MAY == HOMING.bits() { HOMING } else { stages }, l.splat(0.0));
                let blocks = shapes.chunks_exact_mut(2 * D + 1).zip(others.chunks_exact_mut(width));
                for (block, (shape, stages)) in (0..N).zip(blocks) {
                    if self.prefetch.pays() {
                        shot::prefetch(FlightColumns { shape, stages, layout: &layout }, has);
                    }
                    for part in 0..L::PARTS {
                        let mut flight = Flight::<L::F, D, MAY>::load(
                            l,
                            FlightColumns { shape, stages, layout: &layout },
                            has,
                            part,
                        );
                        let start = l.max(l.load(&self.times[0][block], part), flight.since);
                        let ahead = l.max(l.load(&self.times[1][block], part) - start, zero);
                        let flown = start - flight.since;
                        let state = flight.at(l, flown);
                        (flight.origin, flight.speed) = (flight.position::<L>(&state), state.speed);
                        (flight.limit_time, flight.residue) =
                            (l.max(flight.limit_time - flown, zero), [zero; D]);

                        let targets = &self.targets[block];
                        let gap =
                            vector::subtract::<L, D>(vector::load(l, targets, part), flight.origin);
                        let angle =
                            flight.turn_limit * ahead * l.load(&targets[anchor::IS_THERE], part);
                        flight.heading = towards(l, flight.heading, gap, angle);

                        vector::store(l, flight.origin, shape, part);
                        vector::store(l, flight.heading, &mut shape[D..], part);
                        l.store(start, &mut stages[since], part);
                        if MAY != HOMING.bits() {
                            l.store(flight.speed, &mut shape[2 * D], part);
                        }
                        if has.has(Stage::Limit) {
                            l.store(flight.limit_time, &mut stages[limit], part);
                        }
                        if has.has(Stage::Residue) {
                            vector::store(l, flight.residue, &mut stages[residue..], part);
                        }
                        if let Some([low, high]) = self.bounds {
                            let end = flight.position::<L>(&flight.at(l, ahead));
                            let mut lanes = 0;
                            for (axis, x) in end.into_iter().enumerate() {
                                lanes |= l.bits(l.lt(x, l.splat(low[axis])))
                                    | l.bits(l.lt(l.splat(high[axis]), x));
                            }
                            outside[block] |= (lanes << l.first_lane(part)) as u16;
                        }
                    }
                }
            },
        );
        outside
    }
}

/// Of an angle that is not negative, or of π if it is more. A frame's turn is nearly always small enough for
/// the start of the Taylor series, which is within 2e-8.
#[inline(always)]
fn sin_cos<L: Lanes>(l: L, angle: L::F) -> (L::F, L::F) {
    let (square, is_large) = (angle * angle, l.lt(l.splat(0.15), angle));
    let sin = angle * polynomial(l, square, [1.0, -1.0 / 6.0, 1.0 / 120.0]);
    let cos = polynomial(l, square, [1.0, -0.5, 1.0 / 24.0]);
    if l.bits(is_large) == 0 {
        return (sin, cos);
    }
    let large = sin_cos_turns(l, l.min(angle * (1.0 / TAU), l.splat(0.5)));
    (l.select(is_large, large.0, sin), l.select(is_large, large.1, cos))
}

/// The unit vector `heading`, turned towards `gap` by at most `angle`.
#[inline(always)]
fn towards<L: Lanes, const D: usize>(
    l: L,
    heading: [L::F; D],
    gap: [L::F; D],
    angle: L::F,
) -> [L::F; D] {
    let zero = l.splat(0.0);
    let (sin, cos) = sin_cos(l, angle);
    // The unit vector across the heading on the target's side, and how far along it the target is.
    let mut side = heading;
    let across = if D == 2 {
        let (left, to_left) =
            ([zero - heading[1], heading[0]], heading[0] * gap[1] - heading[1] * gap[0]);
        let sign = l.select(l.lt(to_left, zero), l.splat(-1.0), l.splat(1.0));
        side.copy_from_slice(&vector::scale::<L, 2>(left, sign));
        l.abs(to_left)
    } else {
        let (heading, gap) =
            ([heading[0], heading[1], heading[D - 1]], [gap[0], gap[1], gap[D - 1]]);
        let off = vector::cross::<L>(vector::cross::<L>(heading, gap), heading);
        let any = vector::across(l, heading, [zero, zero, l.splat(1.0)]);
        let unit =
            vector::normalize(l, vector::select(l, l.lt(zero, vector::largest(l, off)), off, any));
        side.copy_from_slice(&unit);
        vector::dot::<L, 3>(off, unit)
    };
    // This is the sine of the angle that would be left. Comparing cosines would lose small angles.
    let falls_short = l.lt(vector::dot::<L, D>(heading, gap) * sin, across * cos);
    let turned = vector::add_scaled::<L, D>(vector::scale::<L, D>(heading, cos), side, sin);
    let turns = l.lt(zero, if_positive(l, angle, vector::largest(l, gap)));
    vector::select(
        l,
        turns,
        vector::normalize(l, vector::select(l, falls_short, turned, gap)),
        heading,
    )
}
