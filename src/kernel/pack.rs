//! The output stage: from a line for each number to a row for each entity.

use super::output::{MOST_JOINED, Output, Outputs, Written};
use super::prefetch::prefetch_output;
use super::rigid;
use super::scratch::Scratch;
use super::tile::each_part;
use crate::lanes::math::atan2;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, vector};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// One number of a tile's rows: the first of `lines`, and then every `stride`th.
#[derive(Clone, Copy)]
struct Number<'a> {
    lines: &'a [CacheLine],
    stride: usize,
}

/// Writes the outlet of `leader` from the pose and the readings.
pub(super) fn write<L: Lanes, const N: usize>(
    l: L,
    Scratch { pose, readings, staging, .. }: &mut Scratch<N>,
    (dims, has_unit_directions): (usize, bool),
    leader: Output,
    written: Written<'_>,
    outputs: &mut Outputs<'_>,
) {
    let (blocks, staging) = (written.rows.div_ceil(BLOCK), staging.as_flattened_mut());
    let transforms = &pose.position[..blocks];
    if leader == Output::Matrices {
        return outputs
            .fill(leader, written, staging, |out| rigid::pack::<L, 16>(l, transforms, out));
    }
    if leader == Output::Values && dims == MAX_COORDINATES {
        return outputs.fill(leader, written, staging, |out| {
            rigid::pack::<L, MAX_COORDINATES>(l, transforms, out)
        });
    }
    if outputs.joined(leader).contains(&Output::Angles) {
        each_part!(l, blocks.min(N), |block, part| {
            let along = vector::load(l, &pose.direction[block], part);
            let [x, y] = if has_unit_directions { along } else { vector::normalize(l, along) };
            l.store(atan2(l, y, x), &mut readings.angle[block], part);
        });
    }
    let (mut numbers, mut count) = ([Number { lines: &[], stride: 0 }; MOST_JOINED], 0);
    for output in outputs.joined(leader) {
        let (lines, stride, width) = match output {
            Output::Values => (pose.position.as_flattened(), MAX_COORDINATES, dims),
            Output::Directions => (pose.direction.as_flattened(), MAX_DIMS, dims),
            Output::Rotations => (pose.rotation.as_flattened(), MAX_DIMS, 4),
            Output::Velocities => (pose.velocity.as_flattened(), MAX_DIMS, dims),
            Output::Angles => (&readings.angle[..], 1, 1),
            Output::Fractions => (&readings.fraction[..], 1, 1),
            Output::Ages => (&readings.age[..], 1, 1),
            Output::Distances => (&readings.distance[..], 1, 1),
            _ => (&readings.remaining[..], 1, 1),
        };
        for axis in 0..width {
            numbers[count] = Number { lines: &lines[axis..], stride };
            count += 1;
        }
    }
    let ends_in_direction = outputs.joined(leader).last() == Some(&Output::Directions);
    let unit = if ends_in_direction && !has_unit_directions { dims } else { 0 };
    outputs.fill(leader, written, staging, |out| match (count, unit) {
        (1, 0) => interleave::<L, 1, 0>(l, numbers, written, out),
        (2, 0) => interleave::<L, 2, 0>(l, numbers, written, out),
        (3, 0) => interleave::<L, 3, 0>(l, numbers, written, out),
        (_, 0) => interleave::<L, 4, 0>(l, numbers, written, out),
        (1, _) => interleave::<L, 1, 1>(l, numbers, written, out),
        (2, 1) => interleave::<L, 2, 1>(l, numbers, written, out),
        (2, _) => interleave::<L, 2, 2>(l, numbers, written, out),
        (3, 1) => interleave::<L, 3, 1>(l, numbers, written, out),
        (3, 2) => interleave::<L, 3, 2>(l, numbers, written, out),
        (3, _) => interleave::<L, 3, 3>(l, numbers, written, out),
        (_, 1) => interleave::<L, 4, 1>(l, numbers, written, out),
        (_, 2) => interleave::<L, 4, 2>(l, numbers, written, out),
        (_, 3) => interleave::<L, 4, 3>(l, numbers, written, out),
        _ => interleave::<L, 4, 4>(l, numbers, written, out),
    });
}

/// Writes the first `D` numbers as packed rows, with the last `UNIT` of those as a unit vector.
fn interleave<L: Lanes, const D: usize, const UNIT: usize>(
    l: L,
    numbers: [Number<'_>; MOST_JOINED],
    written: Written<'_>,
    out: &mut [f32],
) {
    l.enter(
        #[inline(always)]
        |l| {
            let (numbers, zero) = (numbers, l.splat(0.0));
            for (block, out) in
                (0..written.rows.div_ceil(BLOCK)).zip(out.chunks_exact_mut(BLOCK * D))
            {
                if written.prefetch.pays() {
                    prefetch_output(out);
                }
                let lines: [&CacheLine; D] = array(
                    &numbers[0].lines[0],
                    #[inline(always)]
                    |index| &numbers[index].lines[block * numbers[index].stride],
                );
                for part in 0..L::PARTS {
                    let mut columns: [L::F; D] = array(
                        zero,
                        #[inline(always)]
                        |index| l.load(lines[index], part),
                    );
                    if UNIT > 0
                        && let Some(direction) = columns.last_chunk_mut::<UNIT>()
                    {
                        *direction = vector::normalize(l, *direction);
                    }
                    l.interleave(columns, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
                }
            }
        },
    );
}
