//! Finding rows by where they are, in lanes.

use super::pose::{self, Wants};
use super::tile::each_part;
use super::{Extra, Scratch, Source, TILE, Timing, phase};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, Engine, Job, Lanes, ones, vector};
use crate::time::SampleTime;

/// In 2D every z is 0.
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
pub(crate) struct Filter {
    pub region: Region,
    /// For followers: only each row that has less distance left than this, which is then lowered.
    pub remaining: Option<f32>,
}

/// Calls `found` with each row that passes `filter` at `when`, in order.
pub(crate) fn search(
    engine: Engine,
    source: Source<'_>,
    when: SampleTime,
    filter: &mut Filter,
    found: &mut dyn FnMut(usize),
) {
    Scratch::with(|scratch| engine.run(Search { source, when, filter, scratch, found }));
}

struct Search<'a> {
    source: Source<'a>,
    when: SampleTime,
    filter: &'a mut Filter,
    scratch: &'a mut Scratch,
    found: &'a mut dyn FnMut(usize),
}

impl Job for Search<'_> {
    fn run<L: Lanes>(self, l: L) {
        let Self { source, when, filter, scratch, found } = self;
        let (tile, pose, staging) = scratch.parts();
        let (region, len) = (filter.region, source.tags.len());
        for (span, _) in source.spans(0..len) {
            phase::at_time(l, span, when.time, tile);
            phase::fractions(l, span, when.time, tile, staging);
            if matches!(region, Region::Everywhere) {
                super::ease(l, span, tile, &mut []);
            } else {
                pose::show(l, span, when, Wants::POSITION, tile, pose);
            }

            let mut passed = [0; TILE];
            each_part!(l, span.count, |block, part| {
                let fraction = l.read(&staging[block * BLOCK + l.first_lane(part)..][..L::WIDTH]);
                let position = span.in_space(l, &pose.position[block], part);
                let started = l.bits(l.lt(l.splat(-0.5), fraction));
                passed[block] |= (started & contains(l, region, position)) << l.first_lane(part);
            });
            if let Some(limit) = filter.remaining {
                let (gaits, turns_back) =
                    (span.section(Extra::PathUnits), span.key().timing.turns_back());

                each_part!(l, span.count, |block, part| {
                    let ([length], zero, one) =
                        (gaits.load(l, block, part, 0), l.splat(0.0), l.splat(1.0));
                    let goal = if turns_back { one - l.load(&tile.odd[block], part) } else { one };
                    let way = clamp(l, l.load(&tile.fraction[block], part), zero, one);
                    // In this lap. Later ones only add to it, so they are left to the rows that pass.
                    let remaining = l.abs(goal - way) * length;
                    l.store(remaining, &mut pose.parameter[block], part);
                    passed[block] &=
                        !(l.bits(l.lt(l.splat(limit), remaining)) << l.first_lane(part));
                });
            }

            for (block, lane) in
                (0..span.count).flat_map(|block| ones(passed[block]).map(move |lane| (block, lane)))
            {
                let (row, remaining) =
                    ((span.first + block) * BLOCK + lane, pose.parameter[block].0[lane]);
                match &mut filter.remaining {
                    _ if row >= len => {}
                    None => found(row),
                    Some(limit) if remaining < *limit => {
                        let remaining = remaining + in_later_laps(source, row, when.time);
                        if remaining < *limit {
                            *limit = remaining;
                            found(row);
                        }
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

/// The distance that a follower has to go after its present lap.
fn in_later_laps(source: Source<'_>, row: usize, now: f64) -> f32 {
    if source.rows.key.timing == Timing::Brief {
        return 0.0;
    }
    let timetable = source.rows.timetable(row, now);
    let laps = timetable.laps_after(timetable.phase(timetable.elapsed(now)).lap);
    (laps * f64::from(source.rows.units(row).length)) as f32
}

/// A bit for each lane, and perhaps more set bits above them.
#[inline(always)]
fn contains<L: Lanes>(l: L, region: Region, [x, y, z]: [L::F; 3]) -> u32 {
    match region {
        Region::Everywhere => u32::MAX,
        Region::InSphere { center, radius } => {
            let gap = [x - center[0], y - center[1], z - center[2]];
            !l.bits(l.lt(l.splat(radius * radius), vector::dot::<L, 3>(gap, gap)))
        }
        Region::OutsideBox { low, high } => {
            let mut outside = 0;
            for (axis, coordinate) in [x, y, z].into_iter().enumerate() {
                outside |= l.bits(l.lt(coordinate, l.splat(low[axis])))
                    | l.bits(l.lt(l.splat(high[axis]), coordinate));
            }
            outside
        }
    }
}
