//! A kernel that writes rows: moving the [shown values](super::smooth) on by a step.

use super::scratch::{Scratch, Task, perform};
use super::section::Detail;
use super::smooth::{Shown, show};
use super::source::Source;
use super::tile::{Span, each_part};
use crate::lanes::{CacheLine, Engine, Lanes};
use crate::time::SampleTime;
use std::ops::Range;

/// Moves the state of `strips` on by the clock's latest step. `state` is that of the blocks from `first`.
pub(crate) fn advance(
    engine: Engine,
    source: Source<'_>,
    strips: &mut dyn Iterator<Item = Range<usize>>,
    first: usize,
    state: &mut [CacheLine],
    when: SampleTime,
) {
    perform(engine, Advance { source, strips, first, state, when });
}

struct Advance<'a> {
    source: Source<'a>,
    strips: &'a mut dyn Iterator<Item = Range<usize>>,
    first: usize,
    state: &'a mut [CacheLine],
    when: SampleTime,
}

impl Task for Advance<'_> {
    fn run<L: Lanes, const N: usize>(self, l: L, Scratch { tile, pose, .. }: &mut Scratch<N>) {
        let Self { source, strips, first, state, when } = self;
        let (dims, width) = (usize::from(source.rows.key.dims), source.rows.layout.state_columns);
        let step = Shown::Stepped { end: when.time, ticks: when.last_step, in_place: false };
        for span in strips.flat_map(|strip| Span::cut::<N>(source, strip)) {
            let state = &mut state[(span.first - first) * width..][..span.count * width];
            show(l, span, state, step, tile, pose);
            let tolerances = span.section(Detail::Settle);
            each_part!(l, span.count, |block, part| {
                let (shown, rest) = state[block * width..][..width].split_at_mut(dims);
                let (previous, excess) = rest.split_at_mut(dims);
                for ((new, shown), previous) in pose.position[block].iter().zip(shown).zip(previous)
                {
                    l.store(l.load(shown, part), previous, part);
                    l.store(l.load(new, part), shown, part);
                }
                if let [excess] = excess {
                    let [tolerance] = tolerances.load(l, block, part, 0);
                    l.store(l.load(&pose.gap[block], part) - tolerance, excess, part);
                }
            });
        }
    }
}
