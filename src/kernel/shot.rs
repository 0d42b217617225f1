//! The stages of shots. Their phase is a time in seconds, and not a fraction of a lap.

use super::flight::{ANY, Flight, FlightColumns};
use super::key::{Key, Shape};
use super::phase::{each_compact, shot_overrun, shot_seconds};
use super::prefetch::{prefetch_ahead, prefetch_column, prefetch_output};
use super::rows::Rows;
use super::section::{Detail, Sections, Stage};
use super::tile::{Pose, Span, Tile, Wants, each_part, with_const};
use super::timing::Timing;
use crate::lanes::math::if_positive;
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, vector};
use crate::time::SECOND;
use crate::value::MAX_DIMS;

/// The commonest curved shots, which have a loop of their own.
const CURVING: Sections = Sections::NONE.with_stage(Stage::Acceleration).with_stage(Stage::Turning);
/// The same for homing shots.
pub(super) const HOMING: Sections =
    Sections::NONE.with_stage(Stage::Anchor).with_stage(Stage::Homing);

/// From the tile's times to the pose. The directions are unit vectors, and the velocities are per second of a
/// shot's own time.
pub(super) fn poses<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    Pose { position, direction, velocity, .. }: &mut Pose<N>,
) {
    let (rows, stages) = (span.source.rows, span.key().sections.stages());
    let prefetches = span.source.prefetch.pays();
    macro_rules! each_row {
        ($may:expr, $has:expr) => {
            l.enter(
                #[inline(always)]
                |l| {
                    let (has, wants) = ($has, wants);
                    for (block, lines) in (0..N).zip(blocks::<D>(rows, span)) {
                        if prefetches {
                            prefetch(lines, has);
                        }
                        for part in 0..L::PARTS {
                            let flight = Flight::<L::F, D, { $may }>::load(l, lines, has, part);
                            let state = flight
                                .at(l, flight.own_time(l, l.load(&tile.fraction[block], part)));
                            vector::store(
                                l,
                                flight.position::<L>(&state),
                                &mut position[block],
                                part,
                            );
                            if wants.direction {
                                vector::store(
                                    l,
                                    flight.direction(l, &state),
                                    &mut direction[block],
                                    part,
                                );
                            }
                            if wants.velocity {
                                vector::store(l, state.motion, &mut velocity[block], part);
                            }
                        }
                    }
                },
            )
        };
    }
    with_const!(
        D = span.dims(),
        [2; 3],
        match stages {
            Sections::NONE => each_row!(0, Sections::NONE),
            CURVING if D == 2 => each_row!(CURVING.bits(), CURVING),
            HOMING if D == 2 => each_row!(HOMING.bits(), HOMING),
            _ => each_row!(ANY, stages),
        }
    );
}

/// Whether the rows are shots that [`each_straight`] can visit.
#[inline(always)]
pub(super) fn are_straight(key: Key) -> bool {
    key.shape == Shape::Shot
        && key.timing == Timing::Compact
        && (!key.sections.has_stages() || key.sections.stages() == HOMING)
}

/// A straight shot is so little arithmetic that one loop, from the clock to its use, overlaps best with the memory.
/// This visits the parts of each block with their times at `now`, their positions and their directions.
#[inline(always)]
pub(super) fn each_straight<L: Lanes, const D: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    mut visit: impl FnMut(L, usize, usize, L::F, [[L::F; D]; 2]),
) {
    let (rows, overrun, prefetches) =
        (span.source.rows, shot_overrun(span.key()), span.source.prefetch.pays());
    let (shapes, stages, width) =
        (rows.shape.blocks(span.blocks()), rows.stages.blocks(span.blocks()), rows.stages.width());
    let since = (width > 0).then(|| &stages[rows.layout.columns(Stage::Homing.into()).start + 1..]);
    each_compact(
        l,
        span,
        span.count,
        now,
        #[inline(always)]
        move |l, block, part, elapsed, duration| {
            let shape = &shapes[block * (2 * D + 1)..][..2 * D + 1];
            if prefetches && part == 0 {
                prefetch_ahead(shape);
                if let Some(since) = since {
                    prefetch_column(&since[block * width], width);
                }
            }
            let mut flight = Flight::<L::F, D, { HOMING.bits() }>::load(
                l,
                FlightColumns { shape, stages: &[], layout: &rows.layout },
                Sections::NONE,
                part,
            );
            if let Some(since) = since {
                (flight.stages, flight.since) = (HOMING, l.load(&since[block * width], part));
            }
            let time = shot_seconds(l, elapsed, duration + overrun);
            let own = flight.own_time(l, time);
            flight.stages = Sections::NONE;
            let state = flight.at(l, own);
            visit(
                l,
                block,
                part,
                time,
                [flight.position::<L>(&state), flight.direction(l, &state)],
            );
        },
    );
}

/// For straight 2D shots: each position and its direction, straight to `out`, packed, in whole blocks.
pub(super) fn packed_poses<L: Lanes>(l: L, span: Span<'_>, now: f64, out: &mut [f32]) {
    let (prefetches, (out, _)) =
        (span.source.prefetch.pays(), out.as_chunks_mut::<{ BLOCK * 4 }>());
    each_straight(
        l,
        span,
        now,
        #[inline(always)]
        move |l, block, part, _, [[x, y], [dx, dy]]| {
            let out = &mut out[block];
            if prefetches && part == 0 {
                prefetch_output(out);
            }
            l.interleave([x, y, dx, dy], &mut out[l.first_lane(part) * 4..][..L::WIDTH * 4]);
        },
    );
}

#[inline(always)]
fn blocks<'a, const D: usize>(
    rows: &'a Rows,
    span: Span<'_>,
) -> impl Iterator<Item = FlightColumns<'a>> {
    let (mut stages, width) = (rows.stages.blocks(span.blocks()), rows.stages.width());
    rows.shape.blocks(span.blocks()).chunks_exact(2 * D + 1).map(
        #[inline(always)]
        move |shape| FlightColumns {
            shape,
            stages: stages.split_off(..width).unwrap_or_default(),
            layout: &rows.layout,
        },
    )
}

#[inline(always)]
pub(super) fn prefetch(lines: FlightColumns<'_>, has: Sections) {
    prefetch_ahead(lines.shape);
    if has != Sections::NONE {
        prefetch_ahead(lines.stages);
    }
}

/// Each shot's age in seconds, from the tile's times.
pub(super) fn ages<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    out: &mut [CacheLine; N],
) {
    out[..span.count].copy_from_slice(&tile.fraction[..span.count]);
    if span.key().has(Detail::Flown) {
        let flown = span.section(Detail::Flown);
        each_part!(l, span.count.min(N), |block, part| {
            let [before] = flown.load(l, block, part, 0);
            l.store(l.load(&out[block], part) + before, &mut out[block], part);
        });
    }
}

/// How much of its whole life each shot has lived: 0 if that has no end, and -1 in its delay.
pub(super) fn fractions<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    out: &mut [CacheLine; N],
) {
    let section = |detail| span.key().has(detail).then(|| span.section(detail));
    let [flown, leg_ticks, plan] = [Detail::Flown, Detail::LegTicks, Detail::Plan].map(section);
    each_part!(l, span.count.min(N), |block, part| {
        let (time, zero) = (l.load(&tile.fraction[block], part), l.splat(0.0));
        let [mut before, mut ticks] = [zero, l.splat(f32::INFINITY)];
        if let Some(flown) = flown {
            [before] = flown.load(l, block, part, 0);
        }
        if let Some(leg_ticks) = leg_ticks {
            [ticks] = leg_ticks.load(l, block, part, 0);
        }
        if let Some(plan) = plan {
            ticks = ticks + plan.load::<L, 1>(l, block, part, 2)[0];
        }
        let (age, whole) = (before + time, before + ticks / l.splat(SECOND as f32));
        let fraction = l.select(l.lt(age, whole), if_positive(l, age, age / whole), l.splat(1.0));
        l.store(l.select(l.lt(time, zero), l.splat(-1.0), fraction), &mut out[block], part);
    });
}

/// One shot's position and direction, with the bits that a sample gives, and its own velocity.
#[derive(Clone, Copy)]
pub(crate) struct ShotPose {
    pub position: [f32; MAX_DIMS],
    pub direction: [f32; MAX_DIMS],
    pub velocity: [f32; MAX_DIMS],
}

impl ShotPose {
    /// At `ticks` from the row's start.
    #[inline(always)]
    pub fn of_row(rows: &Rows, row: usize, dims: usize, ticks: f64) -> Self {
        #[inline(never)]
        fn curved<const D: usize>(rows: &Rows, row: usize, ticks: f64) -> ShotPose {
            ShotPose::of(&Flight::<f32, D>::of_row(rows, row, rows.key.sections), ticks)
        }
        with_const!(
            D = dims,
            [2; 3],
            if rows.key.sections.has_stages() {
                curved::<D>(rows, row, ticks)
            } else {
                Self::of(&Flight::<f32, D, 0>::of_row(rows, row, Sections::NONE), ticks)
            }
        )
    }

    #[inline(always)]
    pub fn of<const D: usize, const MAY: u64>(flight: &Flight<f32, D, MAY>, ticks: f64) -> Self {
        let l = Scalar::ALL;
        let state = flight.at(l, flight.time_at(ticks));
        let pad = |v: [f32; D]| std::array::from_fn(|axis| if axis < D { v[axis] } else { 0.0 });
        Self {
            position: pad(flight.position::<Scalar>(&state)),
            direction: pad(flight.direction(l, &state)),
            velocity: pad(state.velocity),
        }
    }
}

impl<const D: usize, const MAY: u64> Flight<f32, D, MAY> {
    /// The time for [`Self::at`] that is `ticks` from the row's start.
    #[inline(always)]
    pub fn time_at(&self, ticks: f64) -> f32 {
        self.own_time(Scalar::ALL, shot_seconds(Scalar::ALL, ticks as f32, f32::INFINITY))
    }
}
