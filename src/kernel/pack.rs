//! The output stage: from a line for each number to a row for each entity.

use super::output::{Output, Outputs, STRIP, Written};
use super::rigid;
use super::scratch::Scratch;
use super::tile::{each_part, with_const};
use crate::lanes::math::atan2;
use crate::lanes::{BLOCK, CacheLine, Lanes, array, vector};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// One number of a tile's rows: the first of `lines`, and then every `stride`th.
#[derive(Clone, Copy)]
struct Number<'a> {
    lines: &'a [CacheLine],
    stride: usize,
}

/// Writes the target of `leader` from the pose and the readings.
pub(super) fn write<L: Lanes, const N: usize>(
    l: L,
    Scratch { pose, readings, staging, .. }: &mut Scratch<N>,
    dims: usize,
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
            let [x, y] = vector::load(l, &pose.direction[block], part);
            l.store(atan2(l, y, x), &mut readings.angle[block], part);
        });
    }
    let (mut numbers, mut count) = ([Number { lines: &[], stride: 0 }; STRIP], 0);
    for output in outputs.joined(leader) {
        let (lines, stride, width) = match output {
            Output::Values => (pose.position.as_flattened(), MAX_COORDINATES, dims),
            Output::Directions => (pose.direction.as_flattened(), MAX_DIMS, dims),
            Output::Rotations => (pose.rotation.as_flattened(), MAX_DIMS, 4),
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
    outputs.fill(leader, written, staging, |out| interleave(l, &numbers[..count], blocks, out));
}

/// Writes one to four numbers as packed rows.
fn interleave<L: Lanes>(l: L, numbers: &[Number<'_>], blocks: usize, out: &mut [f32]) {
    with_const!(D = numbers.len(), [1, 2, 3; 4], l.enter(#[inline(always)] |l| {
        let numbers: [Number<'_>; D] = array(numbers[0], #[inline(always)] |index| numbers[index]);
        for (block, out) in (0..blocks).zip(out.chunks_exact_mut(BLOCK * D)) {
            let lines: [&CacheLine; D] = array(&numbers[0].lines[0], #[inline(always)] |index| {
                &numbers[index].lines[block * numbers[index].stride]
            });
            for part in 0..L::PARTS {
                let columns: [L::F; D] =
                    array(l.splat(0.0), #[inline(always)] |index| l.load(lines[index], part));
                l.interleave(columns, &mut out[l.first_lane(part) * D..][..L::WIDTH * D]);
            }
        }
    }));
}
