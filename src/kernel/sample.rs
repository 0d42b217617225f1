//! Sampling: strips of rows through the whole pipeline, into the host's buffers.

use bytemuck::{Zeroable, cast_slice};

use super::key::Shape;
use super::output::{Output, Outputs, Written};
use super::scratch::{Scratch, Task, perform};
#[cfg(feature = "shots")]
use super::shot;
use super::tile::{Span, Strips, Wants};
use super::{bezier, ease, pack, phase, pose, progress, smooth, velocity};
use crate::lanes::{BLOCK, Engine, Lanes, Scalar};
use crate::time::SampleTime;

/// Writes each of `strips` in turn, as it is at `when`. With `only_started`, it leaves out the rows that
/// are in their delay.
pub(crate) fn sample(
    engine: Engine,
    strips: Strips<'_, '_>,
    when: SampleTime,
    only_started: bool,
    outputs: &mut Outputs<'_>,
) {
    perform(engine, Sampling { strips, when, only_started, outputs });
}

struct Sampling<'a, 's, 'o> {
    strips: Strips<'a, 's>,
    when: SampleTime,
    only_started: bool,
    outputs: &'a mut Outputs<'o>,
}

impl Task for Sampling<'_, '_, '_> {
    fn run<L: Lanes, const N: usize>(self, l: L, scratch: &mut Scratch<N>) {
        let Self { strips, when, only_started, outputs } = self;
        let wants = Wants::of(|output| outputs.wants(output));
        // The commonest samples need no pose, and go straight from the shape to the buffer: values, and
        // in 2D values with their directions right after them.
        let values_alone = !wants.direction && outputs.joined(Output::Values).len() == 1;
        let with_directions = outputs.joined(Output::Values)
            == [Output::Values, Output::Directions]
            && !outputs.wants(Output::Angles);
        let has_readings = outputs.wants(Output::Fractions) || outputs.wants(Output::Ages);
        for (source, strip) in strips {
            let key = source.rows.key;
            let (is_shot, recalls) = (key.shape == Shape::Shot, source.may_recall());
            let flat_poses = with_directions && key.dims == 2 && !key.may_head_back();
            let direct = !(recalls || wants.velocity)
                && match key.shape {
                    #[cfg(feature = "shots")]
                    Shape::Shot => flat_poses && shot::are_straight(key),
                    _ => key.is_plain() && (values_alone || flat_poses),
                };
            for span in Span::cut::<N>(source, strip) {
                if !(direct && is_shot) || only_started || has_readings {
                    phase::at_time(l, span, when.time, &mut scratch.tile);
                }
                let started;
                let mut written =
                    Written { rows: span.rows, only: None, prefetch: source.prefetch };
                if only_started {
                    started = span.in_use(progress::started(l, span, when.time, &scratch.tile));
                    written.only = (started != span.in_use([u16::MAX; N])).then_some(&started[..]);
                }

                if !direct || has_readings {
                    measure(
                        l,
                        span,
                        when,
                        if direct { Wants::NOTHING } else { wants },
                        scratch,
                        outputs,
                    );
                }
                if recalls {
                    recall(span, when, wants, scratch, outputs);
                }
                let (rows, first) = (source.rows, span.first * BLOCK);
                for leader in outputs.leaders() {
                    match leader {
                        Output::Tags => {
                            outputs.copy(leader, written, cast_slice(&rows.tags[first..]))
                        }
                        Output::Handles => {
                            outputs.copy(leader, written, cast_slice(&rows.handles[first..]))
                        }
                        Output::Payloads => outputs.copy(
                            leader,
                            written,
                            rows.payloads.get(first..first + span.rows),
                        ),
                        Output::Values if direct => {
                            let Scratch { tile, staging, .. } = scratch;

                            outputs.fill(leader, written, staging.as_flattened_mut(), |out| {
                                #[cfg(feature = "shots")]
                                if is_shot {
                                    return shot::packed_poses(l, span, when.time, out);
                                }
                                if values_alone {
                                    return pose::plain_values(l, span, tile, out);
                                }
                                ease::ease(l, span, tile, &mut []);
                                bezier::packed_poses(l, span, tile, out);
                            });
                        }
                        _ => pack::write(
                            l,
                            scratch,
                            (span.dims(), is_shot),
                            leader,
                            written,
                            outputs,
                        ),
                    }
                }
                outputs.advance(written);
            }
        }
    }
}

/// From the tile's phases to the parts of the pose that it `wants`, and the readings that `outputs` do.
#[inline]
fn measure<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    when: SampleTime,
    wants: Wants,
    Scratch { tile, pose, readings, rates, .. }: &mut Scratch<N>,
    outputs: &Outputs<'_>,
) {
    if wants.velocity {
        velocity::find(l, span, when, (tile, pose), rates);
        phase::at_time(l, span, when.time, tile);
    }
    let wants = Wants { velocity: false, ..wants };
    match (outputs.wants(Output::Fractions), span.key().shape) {
        (false, _) => {}
        #[cfg(feature = "shots")]
        (true, Shape::Shot) => shot::fractions(l, span, tile, &mut readings.fraction),
        (true, _) => progress::fractions(l, span, when.time, tile, &mut readings.fraction),
    }
    match (outputs.wants(Output::Ages), span.key().shape) {
        (false, _) => {}
        #[cfg(feature = "shots")]
        (true, Shape::Shot) => shot::ages(l, span, tile, &mut readings.age),
        (true, _) => progress::ages(l, span, when.time, &mut readings.age),
    }
    let (distances, remaining) =
        (outputs.wants(Output::Distances), outputs.wants(Output::Remaining));
    if wants.position || wants.direction {
        smooth::find_shown(l, span, when, wants, tile, pose);
    } else if distances || remaining {
        ease::ease(l, span, tile, &mut []);
    }
    if distances {
        progress::distances(l, span, tile, &mut readings.distance);
    }
    if remaining {
        progress::remaining(l, span, when.time, tile, &mut readings.remaining);
    }
}

/// [Measures](measure) again, one at a time, the entities that had other rows at the time looked back to.
#[inline(never)]
fn recall<const N: usize>(
    span: Span<'_>,
    when: SampleTime,
    wants: Wants,
    scratch: &mut Scratch<N>,
    outputs: &Outputs<'_>,
) {
    let mut own = Scratch::<1>::zeroed();
    for index in 0..span.rows {
        if let Some((source, row)) = span.source.recall(span.first * BLOCK + index, when.time) {
            let (l, then) = (Scalar::of_row(row), Span::whole(source, row / BLOCK, 1));
            phase::at_time(l, then, when.time, &mut own.tile);
            measure(l, then, when, wants, &mut own, outputs);
            for (to, from) in scratch.results(index / BLOCK).zip(own.results(0)) {
                to.0[index % BLOCK] = from.0[row % BLOCK];
            }
        }
    }
}

/// How many of the rows in `strips` are past their delay at the clock time `now`.
pub(crate) fn count_started(engine: Engine, strips: Strips<'_, '_>, now: f64) -> usize {
    let mut count = 0;
    perform(engine, Counting { strips, now, count: &mut count });
    count
}

struct Counting<'a, 's> {
    strips: Strips<'a, 's>,
    now: f64,
    count: &'a mut usize,
}

impl Task for Counting<'_, '_> {
    fn run<L: Lanes, const N: usize>(self, l: L, Scratch { tile, .. }: &mut Scratch<N>) {
        for span in self.strips.flat_map(|(source, strip)| Span::cut::<N>(source, strip)) {
            phase::at_time(l, span, self.now, tile);
            let started = span.in_use(progress::started(l, span, self.now, tile));
            *self.count += started.iter().map(|lanes| lanes.count_ones() as usize).sum::<usize>();
        }
    }
}
