//! Finding rows by where they are, in lanes.

use super::scratch::{Scratch, Task, perform};
use super::tile::{Runs, Span, Wants, each_part, with_const};
use super::{ease, phase, progress, smooth};
use crate::Handle;
use crate::lanes::{BLOCK, Engine, Lanes, array, ones, vector};
use crate::time::SampleTime;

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

/// Calls `found` with each row of `runs` that passes `filter` at `when`, in order.
pub(crate) fn search(
    engine: Engine,
    runs: Runs<'_, '_>,
    when: SampleTime,
    filter: &mut Filter,
    found: &mut dyn FnMut(Handle),
) {
    perform(engine, Search { runs, when, filter, found });
}

struct Search<'a, 's> {
    runs: Runs<'a, 's>,
    when: SampleTime,
    filter: &'a mut Filter,
    found: &'a mut dyn FnMut(Handle),
}

impl Task for Search<'_, '_> {
    fn run<L: Lanes, const N: usize>(self, l: L, scratch: &mut Scratch<N>) {
        let (Self { runs, when, filter, found }, Scratch { tile, pose, readings, .. }) =
            (self, scratch);
        for span in runs.flat_map(|(source, run)| Span::cut::<N>(source, run)) {
            phase::at_time(l, span, when.time, tile);
            let (started, mut passed) = (progress::started(l, span, when.time, tile), [0; N]);
            if let Region::Everywhere = filter.region {
                ease::ease(l, span, tile, &mut []);
                passed = started;
            } else {
                smooth::find_shown(l, span, when, Wants::POSITION, tile, pose);
                let (region, positions) = (filter.region, &pose.position);
                with_const!(
                    D = span.dims(),
                    [2; 3],
                    each_part!(l, span.count.min(N), |block, part| {
                        let inside =
                            contains::<L, D>(l, region, vector::load(l, &positions[block], part));
                        passed[block] |= (inside << l.first_lane(part)) as u16 & started[block];
                    })
                );
            }
            if let Some(limit) = filter.remaining {
                progress::remaining(l, span, when.time, tile, &mut readings.remaining);
                each_part!(l, span.count.min(N), |block, part| {
                    let too_far = l.lt(l.splat(limit), l.load(&readings.remaining[block], part));
                    passed[block] &= !(l.bits(too_far) << l.first_lane(part)) as u16;
                });
            }
            let handles = &span.source.rows.handles[span.first * BLOCK..];
            for (block, &lanes) in span.in_use(passed)[..span.count].iter().enumerate() {
                for lane in ones(lanes.into()) {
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

/// A bit for each lane whose position is in the region.
#[inline(always)]
fn contains<L: Lanes, const D: usize>(l: L, region: Region, position: [L::F; D]) -> u32 {
    let all = (1 << L::WIDTH) - 1;
    match region {
        Region::Everywhere => all,
        Region::InSphere { center, radius } => {
            let gap = array(
                position[0],
                #[inline(always)]
                |axis| position[axis] - center[axis],
            );
            all ^ l.bits(l.lt(l.splat(radius * radius), vector::dot::<L, D>(gap, gap)))
        }
        Region::OutsideBox { low, high } => {
            let mut outside = 0;
            for (axis, coordinate) in position.into_iter().enumerate() {
                outside |= l.bits(l.lt(coordinate, l.splat(low[axis])))
                    | l.bits(l.lt(l.splat(high[axis]), coordinate));
            }
            outside
        }
    }
}
