//! Sampling a path outside a pool, at distances that the host gives.

use super::output::{Outputs, Written};
use super::prefetch::Prefetch;
use super::scratch::{Scratch, Task, perform};
use super::tile::Wants;
use super::{pack, path};
use crate::geometry::Route;
use crate::lanes::{BLOCK, CacheLine, Engine, Lanes};

/// Writes the pose at each of `distances` along one route, through the followers' stages.
pub(crate) fn sample_distances(
    engine: Engine,
    route: &Route,
    distances: &[f32],
    outputs: &mut Outputs<'_>,
) {
    perform(engine, Distances { route, distances, outputs });
}

struct Distances<'a, 'b> {
    route: &'a Route,
    distances: &'a [f32],
    outputs: &'a mut Outputs<'b>,
}

impl Task for Distances<'_, '_> {
    fn run<L: Lanes, const N: usize>(self, l: L, scratch: &mut Scratch<N>) {
        let Self { route, distances, outputs } = self;
        let wants = Wants::of(|output| outputs.wants(output));
        let numbers = [CacheLine::default(); N];
        for distances in distances.chunks(N * BLOCK) {
            let pose = &mut scratch.pose;
            let (rows, blocks) = (distances.len(), distances.len().div_ceil(BLOCK));
            for (line, distances) in pose.parameter.iter_mut().zip(distances.chunks(BLOCK)) {
                line.0[..distances.len()].copy_from_slice(distances);
            }
            l.enter(
                #[inline(always)]
                |l| {
                    for line in &mut pose.parameter[..blocks] {
                        line.0[l.lanes()].iter_mut().for_each(
                            #[inline(always)]
                            |x| *x = route.fraction(*x),
                        );
                    }
                },
            );
            path::look_up(l, route.dims, &numbers[..blocks], &|_| Some(route), wants, pose);
            let written = Written { rows, only: None, prefetch: Prefetch::No };
            for leader in outputs.leaders() {
                pack::write(l, scratch, (route.dims, false), leader, written, outputs);
            }
            outputs.advance(written);
        }
    }
}
