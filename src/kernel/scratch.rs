//! The kernels' working memory.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::TILE;
use super::tile::{Pose, Tile};
use crate::lanes::BLOCK;

/// Numbers in the widest output: a matrix.
const WIDEST: usize = 16;

/// Each thread has one, since clearing it for every call would cost more than a small pool does.
/// Nothing that one call leaves in it can reach another's results.
#[derive(Zeroable)]
pub(crate) struct Scratch {
    tile: Tile<TILE>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    staging: [f32; TILE * BLOCK * WIDEST],
    pose: Pose<TILE>,
}

impl Scratch {
    #[inline]
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
            // On the heap, or it would come out of the stack of every thread in the process.
            static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
        }
        // A thread that is ending may have lost its own already.
        let mut scratch =
            SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_else(bytemuck::zeroed_box);
        if cfg!(debug_assertions) {
            scratch.spoil();
        }
        work(&mut scratch);
        SCRATCH.try_with(|own| own.set(Some(scratch))).unwrap_or_default();
    }

    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Tile<TILE>, &mut Pose<TILE>, &mut [f32]) {
        (&mut self.tile, &mut self.pose, &mut self.staging)
    }

    /// Makes a stage that reads what it did not write fail the tests.
    fn spoil(&mut self) {
        let Tile { fraction, lap, odd } = &mut self.tile;
        let Pose {
            position,
            direction,
            rotation,
            parameter,
            stretch,
            homing,
            kick,
            pull,
            gap,
            cell,
            place,
        } = &mut self.pose;
        let lines = [fraction, lap, odd, parameter, stretch, homing, kick, pull, gap, cell, place];
        let vectors = position[0].iter_mut().chain(&mut direction[0]).chain(&mut rotation[0]);
        for line in lines.into_iter().map(|lines| &mut lines[0]).chain(vectors) {
            line.0.as_chunks_mut().0.fill([f32::NAN, f32::MAX]);
        }
    }
}
