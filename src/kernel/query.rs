//! Finding rows by where they are, in lanes.

use super::scratch::{Scratch, Task, perform};
#[cfg(feature = "shots")]
use super::shot;
use super::tile::{Span, Strips, Wants, each_part, with_const};
use super::{ease, phase, progress, smooth};
use crate::Handle;
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes, array, ones, vector};
use crate::time::SampleTime;
use crate::value::MAX_COORDINATES;

/// In 2D every z is ignored.
#[derive(Clone, Copy)]
pub(crate) enum Region {
    Everywhere,
    /// The surface is inside.
    InSphere {
        center: [f32; 3],
        radius: f32,
    },
    /// The surface is not outside.
    OutsideBox {
        low: [f32; 3],
        high: [f32; 3],
    },
}

/// Which of the rows that have started to find.
#[derive(Clone, Copy)]
pub(crate) struct Filter {
    pub region: Region,
    /// For followers: only each row that has less distance left than this, which is then lowered.
    pub remaining: Option<f32>,
}

/// Calls `found` with each row of `strips` that passes `filter` at `when`, in order.
pub(crate) fn search(
    engine: Engine,
    strips: Strips<'_, '_>,
    when: SampleTime,
    filter: &mut Filter,
    found: &mut dyn FnMut(Handle),
) {
    perform(engine, Search { strips, when, filter, found });
}

struct Search<'a, 's> {
    strips: Strips<'a, 's>,
    when: SampleTime,
    filter: &'a mut Filter,
    found: &'a mut dyn FnMut(Handle),
}

impl Task for Search<'_, '_> {
    fn run<L: Lanes, const N: usize>(self, l: L, scratch: &mut Scratch<N>) {
        let (Self { strips, when, filter, found }, Scratch { tile, pose, readings, .. }) =
            (self, scratch);
        for span in strips.flat_map(|(source, strip)| Span::cut::<N>(source, strip)) {
            let mut passed = match filter.region {
                #[cfg(feature = "shots")]
                Region::InSphere { center, radius } if shot::are_straight(span.key()) => {
                    with_const!(
                        D = span.dims(),
                        [2; 3],
                        shots_within::<L, N, D>(l, span, when.time, center, radius)
                    )
                }
                region => {
                    phase::at_time(l, span, when.time, tile);
                    let mut passed = progress::started(l, span, when.time, tile);
                    if let Region::Everywhere = region {
                        ease::ease(l, span, tile, &mut []);
                    } else {
                        smooth::find_shown(l, span, when, Wants::POSITION, tile, pose);
                        let positions = &pose.position[..span.count];
                        let found = with_const!(
                            D = span.dims(),
                            [2; 3],
                            inside::<L, N, D>(l, region, positions)
                        );
                        passed.iter_mut().zip(found).for_each(|(passed, found)| *passed &= found);
                    }
                    passed
                }
            };
            if let Some(limit) = filter.remaining {
                progress::remaining(l, span, when.time, tile, &mut readings.remaining);
                each_part!(l, span.count.min(N), |block, part| {
                    let too_far = l.lt(l.splat(limit), l.load(&readings.remaining[block], part));
                    passed[block] &= !(l.bits(too_far) << l.first_lane(part)) as u16;
                });
            }
            let handles = &span.source.rows.handles[span.first * BLOCK..];
            let passed = span.in_use(passed);
            // Few blocks have any, and a branch for each would be unpredictable.
            for block in
                ones(passed.iter().rfold(0, |any, &lanes| any << 1 | u32::from(lanes != 0)))
            {
                for lane in ones(passed[block].into()) {
                    let remaining = readings.remaining[block].0[lane];
                    match &mut filter.remaining {
                        Some(limit) if remaining < *limit => *limit = remaining,
                        Some(_) => continue,
                        None => {}
                    }
                    found(handles[block * BLOCK + lane]);
                }
            }
        }
    }
}

/// A bit for each straight shot that has started and is in the sphere.
#[cfg(feature = "shots")]
fn shots_within<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    now: f64,
    center: [f32; 3],
    radius: f32,
) -> [u16; N] {
    let mut all = [0; N];
    let blocks = &mut all;
    shot::each_straight::<L, D>(
        l,
        span,
        now,
        #[inline(always)]
        move |l, block, part, time, [position, _]| {
            let inside = beyond(l, position, center, radius) ^ ((1 << L::WIDTH) - 1);
            // Few are.
            if inside != 0 {
                blocks[block] |=
                    ((inside & !l.bits(l.lt(time, l.splat(0.0)))) << l.first_lane(part)) as u16;
            }
        },
    );
    all
}

/// A bit for each position that is outside the sphere.
#[inline(always)]
fn beyond<L: Lanes, const D: usize>(
    l: L,
    position: [L::F; D],
    center: [f32; 3],
    radius: f32,
) -> u32 {
    let gap = array(
        position[0],
        #[inline(always)]
        |axis| position[axis] - center[axis],
    );
    l.bits(l.lt(l.splat(radius * radius), vector::dot::<L, D>(gap, gap)))
}

/// A bit for each position that is in the region.
fn inside<L: Lanes, const N: usize, const D: usize>(
    l: L,
    region: Region,
    positions: &[[CacheLine; MAX_COORDINATES]],
) -> [u16; N] {
    match region {
        Region::Everywhere => [u16::MAX; N],
        Region::InSphere { center, radius } => {
            let outside = positions_where::<L, N, D>(
                l,
                positions,
                #[inline(always)]
                move |l, position| beyond(l, position, center, radius),
            );
            outside.map(|lanes| !lanes)
        }
        Region::OutsideBox { low, high } => positions_where::<L, N, D>(
            l,
            positions,
            #[inline(always)]
            move |l, position| {
                let mut outside = 0;
                for (axis, coordinate) in position.into_iter().enumerate() {
                    outside |= l.bits(l.lt(coordinate, l.splat(low[axis])))
                        | l.bits(l.lt(l.splat(high[axis]), coordinate));
                }
                outside
            },
        ),
    }
}

/// The bits that `test` gives for each part of each block.
#[inline(always)]
fn positions_where<L: Lanes, const N: usize, const D: usize>(
    l: L,
    positions: &[[CacheLine; MAX_COORDINATES]],
    test: impl Fn(L, [L::F; D]) -> u32,
) -> [u16; N] {
    let mut all = [0; N];
    let blocks = &mut all;
    l.enter(
        #[inline(always)]
        move |l| {
            for (lanes, lines) in blocks.iter_mut().zip(positions) {
                let mut bits = 0;
                for part in 0..L::PARTS {
                    bits |= test(l, vector::load(l, lines, part)) << l.first_lane(part);
                }
                *lanes |= bits as u16;
            }
        },
    );
    all
}
