//! The kernels' working memory, and running a task with it.

use std::cell::Cell;

use bytemuck::Zeroable;

#[cfg(feature = "hits")]
use super::tile::Reach;
use super::tile::{Pose, Rates, Tile};
use crate::lanes::{BLOCK, CacheLine, Engine, Job, Lanes, Scalar};

/// Blocks in a tile. A `u32` has a bit for each.
pub(super) const TILE: usize = 32;
/// Numbers in the widest output: a matrix.
const WIDEST: usize = 16;

/// The outputs that are one number for each row.
#[derive(Zeroable)]
pub(super) struct Readings<const N: usize> {
    pub angle: [CacheLine; N],
    pub fraction: [CacheLine; N],
    pub age: [CacheLine; N],
    pub distance: [CacheLine; N],
    pub remaining: [CacheLine; N],
}

/// Room for a tile of `N` blocks. Nothing that one task leaves in it can reach another's results.
#[derive(Zeroable)]
pub(super) struct Scratch<const N: usize> {
    pub tile: Tile<N>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    pub staging: [[f32; BLOCK * WIDEST]; N],
    pub pose: Pose<N>,
    pub readings: Readings<N>,
    pub rates: Rates<N>,
    #[cfg(feature = "hits")]
    pub reaches: [Reach; N],
}

/// Work on rows, which it takes `N` blocks at a time.
pub(super) trait Task {
    fn run<L: Lanes, const N: usize>(self, l: L, scratch: &mut Scratch<N>);
}

thread_local! {
    /// Each thread keeps one, since clearing it for every task would cost more than a small pool does.
    /// It is on the heap, or it would come out of the stack of every thread in the process.
    static SCRATCH: Cell<Option<Box<Scratch<TILE>>>> = const { Cell::new(None) };
}

/// Takes this thread's scratch, allocating it if need be. A thread that is ending may have lost its own.
#[inline]
fn take() -> Option<Box<Scratch<TILE>>> {
    SCRATCH.try_with(Cell::take).ok().flatten().or_else(|| bytemuck::try_zeroed_box().ok())
}

#[inline]
fn give_back(scratch: Option<Box<Scratch<TILE>>>) {
    SCRATCH.try_with(|own| own.set(scratch)).unwrap_or_default();
}

/// Allocates this thread's scratch ahead of its first task.
pub(crate) fn warm_up() {
    give_back(take());
}

/// Runs a task. It cannot fail: with no memory for a tile, it goes a block at a time on the stack.
#[inline]
pub(super) fn perform(engine: Engine, task: impl Task) {
    let Some(mut scratch) = take() else { return perform_on_stack(task) };
    if cfg!(debug_assertions) {
        scratch.spoil();
    }
    engine.run(WithScratch(task, &mut scratch));
    give_back(Some(scratch));
}

#[inline(never)]
fn perform_on_stack(task: impl Task) {
    task.run(Scalar::ALL, &mut Scratch::<1>::zeroed());
}

struct WithScratch<'a, T>(T, &'a mut Scratch<TILE>);

impl<T: Task> Job for WithScratch<'_, T> {
    fn run<L: Lanes>(self, l: L) {
        // Reading one entity needs the scalar stages for one block anyway, so they are not also compiled for a tile.
        if const { L::WIDTH == 1 } { perform_on_stack(self.0) } else { self.0.run(l, self.1) }
    }
}

impl<const N: usize> Scratch<N> {
    /// The lines of one block that outputs are made from.
    pub fn results(&mut self, block: usize) -> impl Iterator<Item = &mut CacheLine> {
        let Pose { position, direction, rotation, velocity, .. } = &mut self.pose;
        let Readings { fraction, age, distance, remaining, .. } = &mut self.readings;
        let vectors =
            [direction, rotation, velocity].into_iter().flat_map(move |lines| &mut lines[block]);
        let readings = [fraction, age, distance, remaining].map(|lines| &mut lines[block]);
        position[block].iter_mut().chain(vectors).chain(readings)
    }
}

impl Scratch<TILE> {
    /// Makes a stage that reads what it did not write fail the tests.
    fn spoil(&mut self) {
        let Tile { fraction, lap, lap_residue, odd } = &mut self.tile;
        let Readings { angle, fraction: shown, age, distance, remaining } = &mut self.readings;
        let Pose {
            position,
            direction,
            rotation,
            velocity,
            anchor,
            sense,
            parameter,
            parameter_slope,
            correction,
            time,
            kick,
            pull,
            gap,
            cell,
            place,
        } = &mut self.pose;
        let lines = [fraction, lap, lap_residue, odd, angle, shown, age, distance, remaining]
            .into_iter()
            .chain([
                sense,
                parameter,
                parameter_slope,
                correction,
                time,
                kick,
                pull,
                gap,
                cell,
                place,
            ]);
        let Rates { fraction, time, way, kick, correction, tangent, swerve } = &mut self.rates;
        let lines = lines.chain([fraction, time, way, kick, correction]);
        let vectors = [direction, rotation, velocity, anchor, tangent, swerve]
            .into_iter()
            .flat_map(|lines| &mut lines[0]);
        let vectors = vectors.chain(&mut position[0]);
        #[cfg(feature = "hits")]
        let vectors = {
            let Reach { center, stride, slack, ends, ways, error, .. } = &mut self.reaches[0];
            let ends = ends.as_flattened_mut();
            vectors.chain(center).chain(stride).chain(ends).chain(ways).chain([slack, error])
        };
        for line in lines.map(|lines| &mut lines[0]).chain(vectors) {
            line.0.as_chunks_mut().0.fill([f32::NAN, f32::MAX]);
        }
    }
}
